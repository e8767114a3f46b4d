//! The names whose ids are known at compile time.

/// `KNOWN[i]` is `Name(i)`.
pub static KNOWN: &[&str] = &[""];
