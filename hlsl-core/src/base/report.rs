//! How the phases report problems. Locations stay unresolved until compilation ends.

use std::path::PathBuf;

use super::source::Loc;

/// The option that a diagnostic is about, so that a tool can point at where it was given.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Subject {
    /// A main file, an entry point's own file or a shared header, by the path that was given.
    File(PathBuf),
    /// An entry point, by the name that was given.
    EntryPoint(String),
    /// A name in `Options::image_formats`.
    StorageImage(String),
    /// A format in `Options::image_formats`.
    ImageFormat(String),
    /// A shader's variants as a whole.
    Variants,
    /// One macro that the variants set.
    Axis(String),
    /// The running program, which a reloaded shader no longer fits.
    Program,
}

/// A kind of warning. Each phase declares its own as constants.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Warning {
    /// What follows `-W` and `-Wno-`; DXC's name where it has the warning.
    pub name: &'static str,
    /// `-WX` makes only these errors, so that a project that is clean under DXC stays clean.
    pub shared_with_dxc: bool,
}

#[derive(Default)]
pub struct Report {
    /// `None` for an error.
    pub warning: Option<Warning>,
    pub loc: Loc,
    pub message: String,
    pub notes: Vec<(Loc, String)>,
    pub help: Option<String>,
    pub subject: Option<Subject>,
}

impl Report {
    pub fn note(&mut self, loc: Loc, message: impl Into<String>) -> &mut Self {
        self.notes.push((loc, message.into()));
        self
    }

    pub fn help(&mut self, message: impl Into<String>) -> &mut Self {
        self.help = Some(message.into());
        self
    }
}

#[derive(Default)]
pub struct Reporter {
    pub reports: Vec<Report>,
    errors: usize,
}

impl Reporter {
    pub fn error(&mut self, loc: Loc, message: impl Into<String>) -> &mut Report {
        self.errors += 1;
        self.push(None, loc, message.into())
    }

    pub fn warning(&mut self, kind: Warning, loc: Loc, message: impl Into<String>) -> &mut Report {
        self.push(Some(kind), loc, message.into())
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// Forgets all but the first `count` reports, as a failed substitution must.
    pub fn truncate(&mut self, count: usize) {
        self.errors -= self.reports.drain(count..).filter(|r| r.warning.is_none()).count();
    }

    fn push(&mut self, warning: Option<Warning>, loc: Loc, message: String) -> &mut Report {
        let index = self.reports.len();
        self.reports.push(Report { warning, loc, message, ..Report::default() });
        &mut self.reports[index]
    }
}
