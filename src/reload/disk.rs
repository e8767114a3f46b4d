//! The files of the machine, as a compilation saw them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::vec::Vec;

use hlsl_core::{FileSystem, Files};

/// By a path as the compiler spells it. `None` is a file that was sought, and could not be read.
pub type Contents = BTreeMap<PathBuf, Option<Vec<u8>>>;

/// Reads relative paths from the folder of the build, wherever the program runs, and remembers all
/// that it read.
pub struct Disk<'a> {
    folder: &'a Path,
    seen: Mutex<Contents>,
}

impl<'a> Disk<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Disk { folder, seen: Mutex::default() }
    }

    pub fn into_contents(self) -> Contents {
        self.seen.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Disk<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let result = FileSystem.read(&self.folder.join(path));
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.insert(path.to_path_buf(), result.as_ref().ok().cloned());
        result
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        FileSystem.list(&self.folder.join(folder))
    }

    fn same_file(&self, a: &Path, b: &Path) -> bool {
        FileSystem.same_file(&self.folder.join(a), &self.folder.join(b))
    }
}
