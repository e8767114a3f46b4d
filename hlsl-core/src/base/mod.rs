//! What every phase needs: names, locations, tokens, options and diagnostics.

pub mod args;
pub mod diagnostic;
pub mod files;
pub mod hash;
pub mod intern;
pub mod limits;
pub mod lists;
mod map;
pub mod options;
pub mod pool;
mod render;
pub mod report;
pub mod search;
pub mod source;
pub mod stack;
pub mod stored;
pub mod token;
pub mod warnings;
