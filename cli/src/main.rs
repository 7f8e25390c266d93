//! The desktop tool: from a CSV file to a model in flash.

// Each module uses only those above it.
mod output;
mod progress;

mod arguments;
mod input;
mod model_file;

mod check;
mod export;
mod fit;
mod invert;
mod plot;
mod predict;

use arguments::Command;
use clap::Parser;
use std::io;
use std::process::ExitCode;

fn main() -> ExitCode {
    let succeeded = |()| ExitCode::SUCCESS;
    let result = match Command::parse() {
        Command::Fit(arguments) => fit::run(&arguments).map(succeeded),
        Command::Predict(arguments) => predict::run(&arguments).map(succeeded),
        Command::Invert(arguments) => invert::run(&arguments).map(succeeded),
        Command::Check(arguments) => check::run(&arguments),
        Command::Export(arguments) => export::run(&arguments).map(succeeded),
        Command::Plot(arguments) => plot::run(&arguments).map(succeeded),
    };
    match result {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::tell_error(&error);
            ExitCode::FAILURE
        }
    }
}

/// Returns whether the output's reader has gone, as `head` does once it has seen all that it wants.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
