//! The tool as its users run it. One binary, so that it links once.

mod accuracy;
mod awkward_data;
mod export;
mod files;
mod golden;
mod plot;
mod support;
