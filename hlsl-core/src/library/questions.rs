//! All that a compilation learns from outside. With the same source and options, one that would get
//! the same answers gives the same result.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::cache::Cache;
use super::headers::Headers;
use crate::base::files::Files;
use crate::base::stored::stored_enums;

/// Paths are as they were spelled.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Question {
    Read(OsString),
    List(OsString),
    SameFile(OsString, OsString),
    /// Whether a file that was read is one of the shared headers'.
    IsShared(OsString),
}

#[derive(PartialEq)]
pub enum Answer {
    Contents(Vec<u8>),
    Failure(String),
    Names(Vec<OsString>),
    Truth(bool),
}

stored_enums! {
    Question { Read(path) List(folder) SameFile(first second) IsShared(path) }
    Answer { Contents(contents) Failure(message) Names(names) Truth(truth) }
}

impl Question {
    /// `cache` answers each in one way for as long as it lives.
    pub fn answer(&self, cache: &Cache, headers: Option<&Headers>) -> Answer {
        match self {
            Question::Read(path) => match cache.read(path.as_ref()) {
                Ok(contents) => Answer::Contents(contents),
                Err(error) => Answer::Failure(format!("{:?}", error.kind())),
            },
            Question::List(folder) => Answer::Names(cache.list(folder.as_ref())),
            Question::SameFile(a, b) => Answer::Truth(cache.same_file(a.as_ref(), b.as_ref())),
            Question::IsShared(path) => {
                Answer::Truth(headers.is_some_and(|it| it.has_file(path.as_ref(), cache)))
            }
        }
    }
}

/// Files that note what they are asked.
pub struct Asked<'a> {
    cache: &'a Cache<'a>,
    questions: Mutex<Vec<Question>>,
}

impl<'a> Asked<'a> {
    pub fn new(cache: &'a Cache<'a>) -> Self {
        Asked { cache, questions: Mutex::default() }
    }

    pub fn into_questions(self) -> Vec<Question> {
        self.questions.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, question: Question) {
        self.questions.lock().unwrap_or_else(PoisonError::into_inner).push(question);
    }
}

impl Files for Asked<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.note(Question::Read(path.into()));
        self.cache.read(path)
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        self.note(Question::List(folder.into()));
        self.cache.list(folder)
    }

    fn same_file(&self, a: &Path, b: &Path) -> bool {
        self.note(Question::SameFile(a.into(), b.into()));
        self.cache.same_file(a, b)
    }
}
