//! The machine's files, with standard input in the place of one.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hlsl_core::{FileSystem, Files};

/// More than the compiler takes, so that it refuses an endless input.
const MOST_BYTES: u64 = 17 << 20;

pub struct Inputs {
    /// What standard input is called, and its bytes.
    piped: Option<(PathBuf, Vec<u8>)>,
}

impl Inputs {
    pub fn new(piped_as: Option<&Path>) -> Result<Self, String> {
        let Some(path) = piped_as else { return Ok(Inputs { piped: None }) };
        let mut bytes = Vec::new();
        match io::stdin().take(MOST_BYTES).read_to_end(&mut bytes) {
            Ok(_) => Ok(Inputs { piped: Some((path.to_owned(), bytes)) }),
            Err(error) => Err(format!("cannot read standard input: {error}")),
        }
    }

    pub fn piped(&self, path: &Path) -> Option<&[u8]> {
        let (name, bytes) = self.piped.as_ref()?;
        (name == path || FileSystem.same_file(name, path)).then_some(bytes)
    }
}

impl Files for Inputs {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.piped(path).map_or_else(|| FileSystem.read(path), |bytes| Ok(bytes.to_vec()))
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        FileSystem.list(folder)
    }

    fn same_file(&self, a: &Path, b: &Path) -> bool {
        FileSystem.same_file(a, b)
    }
}
