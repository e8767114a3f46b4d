//! The intermediate representation: a list of instructions in which markers open and close nested
//! regions. There is no control-flow graph.
//!
//! `lower` builds each function plainly, with variables and calls. `specialize` copies from an
//! entry point through the same folding [`Builder`], and leaves one function with neither, but for
//! the few calls that it keeps.
//! `verify` holds both to these rules:
//!
//! - Every value has a machine type (`Types::machine`). A pointer's type is that of what it points
//!   to; its root decides the storage class and the layout.
//! - A resource is a value like any other until a back end, which loads it at each use.
//! - A value is visible wherever its definition has surely run. That is to the end of its region,
//!   and after `specialize` also behind a construct that cannot be left without passing it.
//! - Evaluation order is list order. Nothing is ever moved, except loads from read-only memory.

mod aggregate;
mod analysis;
mod arithmetic;
mod builder;
pub mod capability;
mod constant;
mod control;
mod debug;
mod declaration;
mod fold;
mod handles;
mod ids;
mod image;
mod inst;
mod length;
mod machine;
mod memory;
mod module;
mod numbering;
mod op;
mod operation;
#[cfg(feature = "inspect")]
pub mod print;
pub mod tree;
mod value_map;
#[cfg(feature = "inspect")]
pub mod verify;

pub use crate::base::pool::Pool;
pub use analysis::Mark;
pub use builder::Builder;
pub use debug::*;
pub use declaration::*;
pub use handles::Choice;
pub use ids::*;
pub use image::*;
pub use inst::*;
pub use length::{Length, LengthOp};
pub use module::*;
pub use op::*;
pub use operation::*;
pub use value_map::ValueMap;
