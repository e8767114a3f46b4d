//! Reads each file once for all the members of a library, which so see the same text even if it is
//! saved meanwhile.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::base::files::Files;
use crate::base::hash::FastMap;

/// `io::Error` cannot be cloned.
type Contents = Result<Vec<u8>, (io::ErrorKind, String)>;

pub struct Cache<'a> {
    files: &'a dyn Files,
    /// By every path that was tried.
    contents: Mutex<FastMap<OsString, Contents>>,
    /// By path: the first spelling of the same file.
    identities: Mutex<FastMap<OsString, PathBuf>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Cache<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Cache { files, contents: Mutex::default(), identities: Mutex::default() }
    }

    /// A path that is equal for all the spellings of one file.
    pub fn identity(&self, path: &Path) -> PathBuf {
        let mut identities = lock(&self.identities);
        if let Some(known) = identities.get(path.as_os_str()) {
            return known.clone();
        }
        let contents = lock(&self.contents);
        let text = |path: &Path| contents.get(path.as_os_str()).and_then(|it| it.as_ref().ok());
        let own = text(path);
        let is_same =
            |other: &&PathBuf| own.is_some() && own == text(other) && self.same_file(other, path);
        let first = identities.values().find(is_same).map_or(path, PathBuf::as_path).to_owned();
        identities.insert(path.into(), first.clone());
        first
    }
}

impl Files for Cache<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let read = || self.files.read(path).map_err(|error| (error.kind(), error.to_string()));
        let result = lock(&self.contents).entry(path.into()).or_insert_with(read).clone();
        result.map_err(|(kind, message)| io::Error::new(kind, message))
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        self.files.list(folder)
    }

    fn same_file(&self, a: &Path, b: &Path) -> bool {
        self.files.same_file(a, b)
    }
}
