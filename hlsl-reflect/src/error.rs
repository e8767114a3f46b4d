//! The crate's one error type.

use std::fmt;

/// Why an interface could not be read or written. `Display` gives the reason.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Error {
    message: String,
    blame: Blame,
}

/// What an error is about, so that the macro can point at its token.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Blame {
    /// An index into the library's members.
    pub member: Option<usize>,
    /// The option at fault.
    pub subject: Option<Subject>,
}

/// An option, or an entry within it.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Subject {
    /// The option's name in the macro.
    pub option: &'static str,
    /// The name that the entry gives; empty for the option itself.
    pub name: String,
}

/// What the error is about.
pub fn blame(error: &Error) -> &Blame {
    &error.blame
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Error { message: message.into(), blame: Blame::default() }
    }

    pub(crate) fn about(option: &'static str, name: &str, message: String) -> Self {
        let subject = Some(Subject { option, name: name.to_owned() });
        Error { message, blame: Blame { member: None, subject } }
    }

    pub(crate) fn in_member(mut self, member: Option<usize>) -> Self {
        self.blame.member = self.blame.member.or(member);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
