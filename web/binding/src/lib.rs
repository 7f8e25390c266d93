//! The page's way into `picogp-fit`. It only passes things on, as the tool and the Python package do.

mod chart;
mod fitted;
mod table;
mod wording;
