//! What the weight view and the sparse model share, tested through the weight view.

mod evidence;
mod forgetting;
mod leave_one_out;
