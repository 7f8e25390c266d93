//! Writing a file without ever damaging the one that is there.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Linux follows at most this many symbolic links in a row.
const MOST_LINKS: usize = 40;

/// A file that is replaced whole or not at all. A device or a pipe is written to, and stays what it is.
#[derive(Clone, Debug)]
pub struct Destination(PathBuf);

impl Destination {
    /// Checks the path, so that a fault shows before any long work.
    ///
    /// # Errors
    /// The path is a folder, its folder does not exist, or it names an open stream that goes to a file.
    pub fn new(path: &Path) -> io::Result<Self> {
        if path.is_dir() {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder"));
        }
        if path.try_exists()? && !path.is_file() {
            return Ok(Self(path.into()));
        }
        // A symbolic link is written through, and not replaced, even if its target is yet to be made.
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let folder = folder_of(&path).canonicalize().map_err(|cause| match cause.kind() {
                io::ErrorKind::NotFound => {
                    io::Error::new(cause.kind(), "its folder does not exist")
                }
                _ => cause,
            })?;
            if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
                return Err(io::Error::other(
                    "it is an open stream, whose file would be replaced: name a file of its own",
                ));
            }
            let Ok(target) = fs::read_link(&path) else { break };
            path = folder.join(target);
        }
        Ok(Self(path))
    }

    /// Writes `contents` to the destination.
    ///
    /// # Errors
    /// Any error of the file system. An existing file is then left as it was.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> io::Result<()> {
        let existing = fs::metadata(&self.0).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return fs::write(&self.0, contents);
        }
        // Creating the draft here gives it a new file's usual permissions, and not a temporary file's.
        let mut draft = tempfile::Builder::new()
            .make_in(folder_of(&self.0), |path| fs::File::create_new(path))?;
        draft.write_all(contents.as_ref())?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&self.0)?;
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
