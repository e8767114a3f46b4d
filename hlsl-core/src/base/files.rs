//! Where source text comes from.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::limits;
use crate::base::lists::CollectVec;

/// The main file of a compilation.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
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
    /// The file's bytes, in whatever encoding it was saved. [`io::ErrorKind::NotFound`] sends the
    /// search on to the next folder.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names in a folder. They serve only to find an include that is written in the wrong
    /// letter case, so the default is none.
    fn list(&self, _folder: &Path) -> Vec<OsString> {
        Vec::new()
    }

    /// Whether two paths that hold the same text are one file, as `#pragma once` must know. The
    /// default compares them after resolving `.` and `..`.
    fn same_file(&self, a: &Path, b: &Path) -> bool {
        normalize(a) == normalize(b)
    }
}

/// The machine's own files.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileSystem;

impl Files for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // One byte past the limit is enough to refuse a file, even an endless one.
        let most = limits::FILE_BYTES as u64 + 1;
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        let mut bytes = Vec::with_capacity(metadata.len().min(most) as usize + 2);
        file.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
        entries.flatten().map(|entry| entry.file_name()).collect_vec()
    }

    fn same_file(&self, a: &Path, b: &Path) -> bool {
        matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
    }
}

/// Resolves `.` and `..` by spelling alone.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}

/// Reads a file as people save it: UTF-8 or UTF-16, with or without a byte-order mark, or in a
/// legacy code page, whose letters matter only in comments and are taken as Latin-1.
pub fn decode(bytes: Vec<u8>) -> String {
    let text = match *bytes {
        [0xFF, 0xFE, ..] | [1..=255, 0, _, 0, ..] => decode_utf16(&bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=255, 0, ..] => decode_utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| {
            let mut text = String::with_capacity(error.as_bytes().len() + 64);
            for chunk in error.as_bytes().utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().map(|&byte| byte as char));
            }
            text
        }),
    };
    tidy(text)
}

/// Drops a byte-order mark, and mends the line endings of a file that has only carriage returns.
pub fn tidy(mut text: String) -> String {
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    if text.contains('\n') { text } else { text.replace('\r', "\n") }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect_vec();
    String::from_utf16_lossy(&units)
}
