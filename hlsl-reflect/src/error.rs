//! The crate's one error type.

use std::fmt;

/// Why an interface could not be read or written. `Display` gives the reason.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Error {
    message: String,
    subject: Option<Subject>,
}

/// The entry of an option that an error is about, so that the macro can point at its token.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Subject {
    /// The option's name in the macro.
    pub option: &'static str,
    /// The name that the entry gives.
    pub name: String,
}

/// What the error is about, if an option is at fault.
pub fn subject(error: &Error) -> Option<&Subject> {
    error.subject.as_ref()
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Error { message: message.into(), subject: None }
    }

    pub(crate) fn about(option: &'static str, name: &str, message: String) -> Self {
        Error { message, subject: Some(Subject { option, name: name.to_owned() }) }
    }

    /// Fails unless `name`, given to `option`, is among `choices`. `what` says what those are.
    pub(crate) fn check_choice(
        option: &'static str,
        name: &str,
        what: &str,
        choices: &[&str],
    ) -> Result<(), Self> {
        if choices.contains(&name) {
            return Ok(());
        }
        let choices = match choices {
            [] => "it has none".to_owned(),
            _ => format!("it has `{}`", choices.join("`, `")),
        };
        Err(Self::about(
            option,
            name,
            format!("the shader has no {what} named `{name}`; {choices}"),
        ))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
