//! Errors and warnings as users receive them: each report with its places resolved and its trail.

use std::fmt;
use std::path::PathBuf;

use super::hash::{FastMap, FastSet};
use super::intern::Interner;
use super::limits;
use super::options::Options;
use super::render::{Excerpt, token_width};
use super::report::{Report, Subject};
use super::source::{Loc, SourceMap};
use super::warnings::Level;
use crate::base::lists::CollectVec;

/// Whether a [`Diagnostic`] stops compilation.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Severity {
    /// No module is produced.
    Error,
    /// Likely a mistake, but the module is produced.
    Warning,
}

/// A token in a source file.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Location {
    /// The file, as it was opened or as `#line` renamed it.
    pub file: PathBuf,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in characters.
    pub column: u32,
    /// The column after its last character, on the same line.
    pub end_column: u32,
    pub(super) excerpt: Option<Excerpt>,
}

/// Context for a [`Diagnostic`]: a related declaration, or a step of the trail that led there.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Note {
    /// One line, without the place.
    pub message: String,
    /// `None` where the note is about no source.
    pub location: Option<Location>,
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
    /// The macro trail, related places, then the include trail.
    pub notes: Vec<Note>,
    /// What might mend it.
    pub help: Option<String>,
    /// The option at fault, where no source is.
    pub subject: Option<Subject>,
    /// The first member of a library that gave it. `None` for a shared header, and outside a library.
    pub member: Option<usize>,
}

impl Diagnostic {
    /// An error that is about no source, for a tool to show among the compiler's.
    pub fn error(message: impl Into<String>) -> Self {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            warning_name: None,
            location: None,
            notes: Vec::new(),
            help: None,
            subject: None,
            member: None,
        }
    }

    pub(crate) fn about(subject: Subject, message: impl Into<String>) -> Self {
        Diagnostic { subject: Some(subject), ..Diagnostic::error(message) }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Why there is no module. `Display` shows every diagnostic.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    /// The errors and warnings, in the order they were found. At least one is an error.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that was read, so that a build can be repeated when one is mended.
    pub dependencies: Vec<PathBuf>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n\n" })?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Error { diagnostics: vec![diagnostic], dependencies: Vec::new() }
    }
}

/// The steps of a trail that are shown at each end.
const TRAIL_ENDS: usize = 4;

/// Resolves locations, applies the warning options and drops repeats.
pub fn resolve(
    reports: Vec<Report>,
    sources: &SourceMap,
    names: &Interner,
    options: &Options,
) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut pragmas = FastMap::default();
    let mut seen = FastSet::default();
    let mut errors = 0;
    let mut warnings = 0;
    for report in reports {
        let level = report.warning.map_or(Level::Deny, |warning| {
            let levels =
                pragmas.get_or_insert_with(warning.name, || sources.pragma_rules.levels(warning));
            options.warnings.level(warning, levels[sources.pragma_state(report.loc) as usize])
        });
        let (severity, count) = match level {
            Level::Ignore => continue,
            Level::Warn => (Severity::Warning, &mut warnings),
            Level::Deny => (Severity::Error, &mut errors),
        };
        let key = || (sources.position(report.loc), report.message.clone());
        if *count > limits::ERRORS || !seen.insert(key()) {
            continue;
        }
        *count += 1;
        diagnostics.push(if *count > limits::ERRORS {
            let message =
                format!("the limit is {} {severity}s; more are not shown", limits::ERRORS);
            Diagnostic { severity, ..Diagnostic::error(message) }
        } else {
            convert(report, severity, sources, names)
        });
    }
    diagnostics
}

pub fn convert(
    report: Report,
    severity: Severity,
    sources: &SourceMap,
    names: &Interner,
) -> Diagnostic {
    let note = |(loc, message)| Note { message, location: location(sources, loc, true) };
    let mut notes = shorten(macro_trail(sources, names, report.loc), "macros", note);
    notes.extend(report.notes.into_iter().map(note));
    let brief = |(loc, message)| Note { message, location: location(sources, loc, false) };
    notes.extend(shorten(include_trail(sources, report.loc), "files", brief));
    Diagnostic {
        severity,
        message: report.message,
        warning_name: report.warning.map(|kind| kind.name),
        location: location(sources, report.loc, true),
        notes,
        help: report.help,
        subject: report.subject,
        member: None,
    }
}

type Step = (Loc, String);

/// From the macro that the source names to the one that holds the token.
fn macro_trail(sources: &SourceMap, names: &Interner, mut loc: Loc) -> Vec<Step> {
    let mut trail = Vec::new();
    while let Some((expansion, spelled)) = sources.expansion(loc) {
        trail.push((spelled, format!("in the macro `{}`", names.text(expansion.name))));
        loc = expansion.call;
    }
    trail.reverse();
    trail
}

fn include_trail(sources: &SourceMap, loc: Loc) -> Vec<Step> {
    let includer = |&loc: &Loc| Some(sources.locate(loc)?.0.from).filter(|&from| from != Loc::NONE);
    let includers = std::iter::successors(includer(&loc), includer);
    includers.map(|from| (from, "included from".to_owned())).collect_vec()
}

fn shorten(mut trail: Vec<Step>, what: &str, note: impl Fn(Step) -> Note) -> Vec<Note> {
    if trail.len() > 2 * TRAIL_ENDS + 1 {
        let middle = TRAIL_ENDS..trail.len() - TRAIL_ENDS;
        let message = format!("and {} more {what}", middle.len());
        trail.splice(middle, [(Loc::NONE, message)]);
    }
    trail.into_iter().map(note).collect_vec()
}

pub fn location(sources: &SourceMap, loc: Loc, with_excerpt: bool) -> Option<Location> {
    let position = sources.position(loc)?;
    let (file, line) = sources.claimed_line(loc)?;
    let text = sources.files[position.file].line(position.line);
    let excerpt = with_excerpt.then(|| Excerpt::new(text, position.column));
    let end_column = position.column + token_width(text, position.column);
    Some(Location { file: file.clone(), line, column: position.column, end_column, excerpt })
}
