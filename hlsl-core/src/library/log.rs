//! Gathers the diagnostics and dependencies of all a library's programs, each once.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Shader;
use super::cache::Cache;
use crate::base::diagnostic::{Diagnostic, Error, Note};
use crate::base::hash::FastSet;

/// A file, a line and a column; or, for a diagnostic without a place, its member.
type Origin = Result<(PathBuf, u32, u32), Option<usize>>;

pub struct Log<'a> {
    cache: &'a Cache<'a>,
    pub diagnostics: Vec<Diagnostic>,
    pub dependencies: Vec<PathBuf>,
    seen_diagnostics: FastSet<(Origin, bool, String)>,
    seen_files: FastSet<OsString>,
}

impl<'a> Log<'a> {
    pub fn new(cache: &'a Cache<'a>) -> Self {
        Log {
            cache,
            diagnostics: Vec::new(),
            dependencies: Vec::new(),
            seen_diagnostics: FastSet::default(),
            seen_files: FastSet::default(),
        }
    }

    pub fn report(&mut self, member: Option<usize>, mut diagnostic: Diagnostic) {
        super::headers::tidy(&mut diagnostic);
        let origin = match &diagnostic.location {
            Some(at) => Ok((self.cache.identity(&at.file), at.line, at.column)),
            None => Err(member),
        };
        if self.seen_diagnostics.insert((origin, diagnostic.is_error(), diagnostic.message.clone()))
        {
            self.diagnostics.push(Diagnostic { member, ..diagnostic });
        }
    }

    pub fn record(&mut self, member: Option<usize>, reported: &[Diagnostic], read: &[PathBuf]) {
        for diagnostic in reported {
            self.report(member, diagnostic.clone());
        }
        for path in read {
            if !self.seen_files.contains(path.as_os_str()) {
                self.seen_files.insert(path.into());
                self.dependencies.push(path.clone());
            }
        }
    }

    /// Records why a variant failed.
    pub fn fail(&mut self, member: usize, shader: &Shader, key: &[usize], mut error: Error) {
        for diagnostic in error.diagnostics.iter_mut().filter(|it| it.is_error() && !key.is_empty())
        {
            let message = format!("in the variant {}", shader.describe(key));
            diagnostic.notes.push(Note { message, location: None });
        }
        self.record(Some(member), &error.diagnostics, &error.dependencies);
    }

    /// Ends a step.
    pub fn check(&self) -> Result<(), Error> {
        if !self.diagnostics.iter().any(Diagnostic::is_error) {
            return Ok(());
        }
        Err(Error {
            diagnostics: self.diagnostics.clone(),
            dependencies: self.dependencies.clone(),
        })
    }
}
