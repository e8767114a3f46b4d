//! The parser.

pub mod names;
