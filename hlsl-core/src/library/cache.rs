//! Asks the files each question once for all the members of a library, which so see the same text
//! even if it is saved meanwhile.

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
    /// Those first spellings, by the length of their files.
    originals: Mutex<FastMap<usize, Vec<PathBuf>>>,
    listings: Mutex<FastMap<OsString, Vec<OsString>>>,
    pairs: Mutex<FastMap<(OsString, OsString), bool>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Cache<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Cache {
            files,
            contents: Mutex::default(),
            identities: Mutex::default(),
            originals: Mutex::default(),
            listings: Mutex::default(),
            pairs: Mutex::default(),
        }
    }

    /// A path that is equal for all the spellings of one file.
    pub fn identity(&self, path: &Path) -> PathBuf {
        let mut identities = lock(&self.identities);
        if let Some(known) = identities.get(path.as_os_str()) {
            return known.clone();
        }
        let length = lock(&self.contents)
            .get(path.as_os_str())
            .and_then(|it| it.as_ref().ok().map(Vec::len));
        let first = length.map(|length| {
            let mut originals = lock(&self.originals);
            let alike = originals.get_or_default(length);
            let is_same = |other: &&PathBuf| {
                let contents = lock(&self.contents);
                contents[other.as_os_str()] == contents[path.as_os_str()]
                    && self.same_file(other, path)
            };
            alike.iter().find(is_same).cloned().unwrap_or_else(|| {
                alike.push(path.to_owned());
                path.to_owned()
            })
        });
        let first = first.unwrap_or_else(|| path.to_owned());
        identities.insert(path.into(), first.clone());
        first
    }
}

impl Files for Cache<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let read = || self.files.read(path).map_err(|error| (error.kind(), error.to_string()));
        let result = lock(&self.contents).get_or_insert_with(path.into(), read).clone();
        result.map_err(|(kind, message)| io::Error::new(kind, message))
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        lock(&self.listings).get_or_insert_with(folder.into(), || self.files.list(folder)).clone()
    }

    fn same_file(&self, a: &Path, b: &Path) -> bool {
        *lock(&self.pairs).get_or_insert_with((a.into(), b.into()), || self.files.same_file(a, b))
    }
}
