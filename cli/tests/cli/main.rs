//! The tool as its users run it. One binary, so that it links once.

mod accuracy;
mod awkward_data;
mod calibration;
mod export;
mod files;
mod fleet;
mod golden;
mod golden_units;
mod golden_v2;
mod golden_v3;
mod invert;
mod misleading;
mod plot;
mod reading;
mod support;
mod targets;
mod tracker;
