//! Writing files without ever damaging one, and messages without ever panicking.

use anyhow::{Context, Result, ensure};
use picogp_fit::text::{Wording, labelled};
use picogp_fit::{Destination, Model, Notice};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Where a command writes its result.
pub struct Output {
    path: PathBuf,
    destination: Destination,
}

impl Output {
    /// Checks the path before any long work, and refuses one of the command's `inputs`.
    pub fn new(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let name = path.display();
        let is_input = |input: &&Path| {
            path.is_file()
                && input.is_file()
                && same_file::is_same_file(path, input).unwrap_or(false)
        };
        ensure!(
            !inputs.iter().any(is_input),
            "the output {name} is also an input: choose another name"
        );
        let destination = Destination::new(path).with_context(|| format!("cannot write {name}"))?;
        Ok(Self { path: path.into(), destination })
    }

    pub fn write(&self, text: &str) -> Result<()> {
        self.destination
            .write(text)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// Prints labelled lines to standard output.
pub fn print_report(lines: &[(&str, String)]) -> Result<()> {
    Ok(io::stdout().write_all(labelled(lines).as_bytes())?)
}

/// Prints a line of CSV, at full precision.
pub fn print_row(to: &mut impl Write, values: impl IntoIterator<Item = f64>) -> io::Result<()> {
    for (index, value) in values.into_iter().enumerate() {
        write!(to, "{}{value:?}", if index > 0 { "," } else { "" })?;
    }
    writeln!(to)
}

pub fn warn(message: impl Display) {
    tell("warning", message);
}

pub fn warn_of(notices: &[Notice], lines: &[usize]) {
    notices.iter().for_each(|notice| warn(notice.message(&FlagsAndLines(lines))));
}

/// Does as [`warn_of`] for one output of a model, and names that output if there are several.
pub fn warn_of_output(model: &Model, output: usize, notices: &[Notice], lines: &[usize]) {
    notices.iter().for_each(|notice| warn(model.warning(output, notice, &FlagsAndLines(lines))));
}

/// Prints an error, preceded by its context, such as the file in which it arose.
pub fn tell_error(error: &anyhow::Error) {
    let part = |cause: &(dyn std::error::Error + 'static)| match cause
        .downcast_ref::<picogp_fit::Error>()
    {
        Some(error) => error.message(&FlagsAndLines(&[])),
        None => cause.to_string(),
    };
    tell("error", error.chain().map(part).collect::<Vec<_>>().join(": "));
}

/// The tool's wording, in which options are flags and rows are lines. It holds each row's line in the file.
pub struct FlagsAndLines<'a>(pub &'a [usize]);

impl Wording for FlagsAndLines<'_> {
    fn option(&self, name: &str) -> String {
        format!("--{name}")
    }

    fn row(&self, index: usize) -> String {
        self.0.get(index).map_or_else(|| "a row".into(), |line| format!("line {line}"))
    }
}

fn tell(level: &str, message: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{level}: {message}");
}
