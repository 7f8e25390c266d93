//! An export as the files that a user takes away, with the few lines that call it.

mod arduino;
mod calls;
mod esphome;

use super::{Export, ExportOptions, Language, c};
use crate::Destination;
use crate::error::{Error, Result, ensure};
use crate::model::Model;
use crate::text::{Lines, block, quoted};
use calls::Calls;
use std::io::{self, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

/// The files of an export, and how to use them. [`Model::package`] returns it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Package {
    /// The name and the bytes of each file. The first is the one that was asked for.
    pub files: Vec<(String, Vec<u8>)>,
    /// A few lines that show how to use the export, with the names of the model's columns.
    pub usage: String,
    /// The source that the files hold, with its size, its accuracy and its report.
    pub export: Export,
}

impl Model {
    /// Exports the model as the files that suit this file name, whose ending replaces the language of the `options`.
    /// The name may end as for [`Language::of_file`], in `.zip` for an Arduino library, or in `.yaml` for an ESPHome
    /// package.
    ///
    /// # Errors
    /// [`Error::UnknownEnding`], and those of [`export`](Self::export).
    pub fn package(&self, path: &Path, options: &ExportOptions) -> Result<Package> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let [stem, file] = [path.file_stem(), path.file_name()]
            .map(|it| it.unwrap_or_default().to_string_lossy().into_owned());
        let (name, is_for_a_platform) =
            (c::identifier(&stem), ["zip", "yaml", "yml"].contains(&ending.as_str()));
        ensure(!is_for_a_platform || self.outputs().len() == 1, Error::NeedsOneTarget("output"))?;
        let language = if is_for_a_platform {
            Language::C { name: name.clone() }
        } else {
            Language::of_file(path)?
        };
        let export =
            self.export(&ExportOptions { language: language.clone(), ..options.clone() })?;

        let (calls, source) =
            (Calls::new(self, name, options, export.is_f64), export.source.clone());
        let (files, usage) = match ending.as_str() {
            "zip" => (
                vec![(file, zipped(&arduino::library(&calls, source)))],
                calls.in_c(&format!("<{}.h>", calls.name)),
            ),
            "yaml" | "yml" => esphome::package(&calls, file, &source),
            _ if language == Language::Rust => (vec![(file, source.into())], calls.in_rust()),
            _ => (vec![(file.clone(), source.into())], calls.in_c(&quoted(&file))),
        };
        Ok(Package { files, usage, export })
    }
}

impl Package {
    /// Returns the export's report, followed by the lines that show how to use it.
    pub fn report(&self) -> Lines {
        let mut lines = self.export.report.clone();
        lines.extend(
            self.files[1..]
                .iter()
                .map(|(name, _)| ("also", format!("{name}, which must lie beside it"))),
        );
        lines.extend(block(
            "use it so",
            self.usage.lines().filter(|line| !line.is_empty()).map(String::from),
        ));
        lines
    }

    /// Returns all the package's files as one zip archive.
    pub fn zipped(&self) -> Vec<u8> {
        zipped(&self.files)
    }

    /// Writes the first file to this `path`, and any other beside it. Each is replaced whole or not at all.
    ///
    /// # Errors
    /// Any error of the file system. It also refuses to replace an ESPHome configuration that was written by hand.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        let is_ours = |bytes: &[u8]| bytes.starts_with(esphome::HEADING.as_bytes());
        if is_ours(&self.files[0].1) && path.is_file() && !is_ours(&std::fs::read(path)?) {
            return Err(io::Error::other(
                "picogp did not write that file, so it may be your own: choose another name",
            ));
        }
        for (name, bytes) in &self.files[1..] {
            Destination::new(&path.with_file_name(name))?.write(bytes)?;
        }
        Destination::new(path)?.write(&self.files[0].1)
    }
}

/// Packs files into a zip archive. The same files always give the same bytes.
fn zipped(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let options = options.last_modified_time(DateTime::default()).system(System::Unix);
    let write = || {
        let mut archive = ZipWriter::new(io::Cursor::new(Vec::new()));
        for (name, bytes) in files {
            archive.start_file(name, options)?;
            archive.write_all(bytes)?;
        }
        archive.finish()
    };
    write().expect("an archive in memory has no file to fail").into_inner()
}
