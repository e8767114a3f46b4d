//! HLSL's types, shared by every phase from sema on, with their constants and layouts.

pub mod eval;
mod id;
pub mod layout;
mod object;
mod record;
mod scalar;
mod table;

pub use id::TypeId;
pub use object::{Access, BufferKind, Dimension, ImageShape, Norm, Object, ObjectKind, Topology};
pub use record::{BitField, Enum, EnumId, Field, SpirvOperand, SpirvType, Struct, StructId};
pub use scalar::Scalar;
pub use table::{Type, Types};
