//! What holds of every model, whatever its readings.

mod conversion;
mod extremes;
mod recovery;
mod time;
mod tuning;
