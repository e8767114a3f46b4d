//! What a host sees of a module.

pub mod model;
