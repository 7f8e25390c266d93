//! The desktop tool: from a CSV file to a model in flash.

// Each module uses only those above it.
mod limits;

mod output;
mod sample;
mod text;

mod table;

mod kernel;

mod model;

mod arguments;

mod export;
mod fit;
mod plot;
mod predict;

use arguments::Command;
use clap::Parser;
use std::process::ExitCode;
use std::{io, thread};

/// Frozen models of the largest capacity are returned by value.
const STACK_BYTES: usize = 256 << 20;

fn main() -> ExitCode {
    let command = Command::parse();
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || match command {
        Command::Fit(arguments) => fit::run(&arguments),
        Command::Predict(arguments) => predict::run(&arguments),
        Command::Export(arguments) => export::run(&arguments),
        Command::Plot(arguments) => plot::run(&arguments),
    });
    let result = worker
        .map_err(anyhow::Error::from)
        .and_then(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            output::tell("error", format_args!("{error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// A reader such as `head` has seen all that it wants.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
