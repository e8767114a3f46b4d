//! Where source text comes from.

use std::io;
use std::path::{Path, PathBuf};

/// The main file of a compilation.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) path: PathBuf,
    pub(crate) text: Option<String>,
}

impl Source {
    /// A file, to be read through [`Files`].
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Source { path: path.into(), text: None }
    }

    /// Text in memory. Diagnostics call it `path`, and its includes are sought beside `path`.
    pub fn text(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Source { path: path.into(), text: Some(text.into()) }
    }
}

/// Supplies the files that a shader includes.
pub trait Files: Sync {
    /// The file's bytes, in whatever encoding it was saved.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

/// The machine's own files.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileSystem;

impl Files for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        std::fs::read(path)
    }
}
