//! The intermediate representation: a list of instructions in which markers open and close nested
//! regions. There is no control-flow graph.
//!
//! `lower` builds each function plainly, with variables and calls. `specialize` copies from an
//! entry point through the same folding [`Builder`], and leaves one function with neither.
//!
//! - Every value has a machine type (`Types::machine`). A pointer's type is that of what it points
//!   to; its root decides the storage class and the layout.
//! - A resource is a value like any other until `emit`, which loads it at each use.
//! - A value is visible from its definition to the end of its region.
//! - Evaluation order is list order. Nothing is ever moved, except loads from read-only memory.

mod aggregate;
mod arithmetic;
mod builder;
pub mod capability;
mod constant;
mod control;
mod fold;
mod inst;
mod machine;
mod memory;
mod module;
mod pool;
pub mod print;

pub use builder::Builder;
pub use inst::*;
pub use module::*;
pub use pool::Pool;
