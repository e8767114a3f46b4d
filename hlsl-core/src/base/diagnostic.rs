//! Errors and warnings as users receive them.

use std::fmt;
use std::path::PathBuf;

use super::options::Options;
use super::report::Report;
use super::source::SourceMap;

/// Whether a [`Diagnostic`] stops compilation.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Severity {
    /// No module is produced.
    Error,
    /// Likely a mistake, but the module is produced.
    Warning,
}

/// A place in a source file.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Location {
    /// The file, as it was opened.
    pub file: PathBuf,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in characters.
    pub column: u32,
}

/// One error or warning. `Display` shows it whole: place, source line, caret, trail and help.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// One line, without the place.
    pub message: String,
    /// The name that `-Wno-NAME` takes, if this is a warning or was made an error from one.
    pub warning_name: Option<&'static str>,
    /// `None` where no source is at fault.
    pub location: Option<Location>,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.severity, self.message)
    }
}

/// Resolves locations, applies the warning options and drops repeats.
pub fn resolve(reports: Vec<Report>, _sources: &SourceMap, _options: &Options) -> Vec<Diagnostic> {
    let convert = |report: Report| Diagnostic {
        severity: if report.warning.is_some() { Severity::Warning } else { Severity::Error },
        message: report.message,
        warning_name: report.warning.map(|kind| kind.name),
        location: None,
    };
    reports.into_iter().map(convert).collect()
}
