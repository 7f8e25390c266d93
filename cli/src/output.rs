//! Writing files without ever damaging one, and messages without ever panicking.

use anyhow::{Context, Result, ensure};
use picogp_fit::text::{Wording, labelled, quoted};
use picogp_fit::{Model, Notice};
use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A file that is replaced whole or not at all.
pub struct Output(PathBuf);

impl Output {
    /// Checks the path before any long work, and refuses one of the command's `inputs`.
    pub fn new(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let name = path.display();
        let output = Self(behind_links(path).with_context(|| format!("cannot write {name}"))?);
        let is_input = |input: &&Path| {
            path.is_file()
                && input.is_file()
                && same_file::is_same_file(path, input).unwrap_or(false)
        };
        ensure!(
            !inputs.iter().any(is_input),
            "the output {name} is also an input: choose another name"
        );
        ensure!(!path.is_dir(), "cannot write {name}: it is a folder");
        ensure!(output.folder().is_dir(), "cannot write {name}: its folder does not exist");
        Ok(output)
    }

    pub fn write(&self, text: &str) -> Result<()> {
        self.replace(text).with_context(|| format!("cannot write {}", self.0.display()))
    }

    fn folder(&self) -> &Path {
        self.0.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn replace(&self, text: &str) -> io::Result<()> {
        let existing = fs::metadata(&self.0).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            // A device or a pipe must stay what it is.
            return fs::write(&self.0, text);
        }
        // Made by hand, it has a new file's usual permissions and not a temporary file's.
        let mut draft =
            tempfile::Builder::new().make_in(self.folder(), |path| fs::File::create_new(path))?;
        draft.write_all(text.as_bytes())?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&self.0)?;
        Ok(())
    }
}

/// A symbolic link is written through, not replaced, even if its target is yet to be made.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    match fs::read_link(path) {
        // `try_exists` fails on a loop of links, which ends the recursion.
        Ok(target) if !path.try_exists()? => behind_links(&path.with_file_name("").join(target)),
        _ => Ok(path.canonicalize().unwrap_or_else(|_| path.to_owned())),
    }
}

/// Prints labelled lines to standard output.
pub fn print_report(lines: &[(&str, String)]) -> Result<()> {
    Ok(io::stdout().write_all(labelled(lines).as_bytes())?)
}

/// A line of CSV, at full precision.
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

/// [`warn_of`] for one output of a model, which is named if there are several.
pub fn warn_of_output(model: &Model, output: usize, notices: &[Notice], lines: &[usize]) {
    if model.outputs().len() == 1 {
        return warn_of(notices, lines);
    }
    let target = quoted(&model.outputs()[output].target().name);
    for notice in notices {
        warn(format_args!("{target}: {}", notice.message(&FlagsAndLines(lines))));
    }
}

/// Prints an error after the places where it arose.
pub fn tell_error(error: &anyhow::Error) {
    let part = |cause: &(dyn std::error::Error + 'static)| match cause
        .downcast_ref::<picogp_fit::Error>()
    {
        Some(error) => error.message(&FlagsAndLines(&[])),
        None => cause.to_string(),
    };
    tell("error", error.chain().map(part).collect::<Vec<_>>().join(": "));
}

/// The tool's wording. It holds the line in the file of each row.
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
