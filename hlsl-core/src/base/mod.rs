//! What every phase needs: names, locations, tokens, options and diagnostics.

pub mod diagnostic;
pub mod files;
pub mod hash;
pub mod intern;
pub mod limits;
pub mod options;
pub mod report;
pub mod source;
pub mod token;
