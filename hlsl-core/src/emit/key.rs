//! The names of what a module declares once.

use super::Id;
use crate::base::intern::Name;
use crate::ir::{FunctionId, GlobalId, ResourceId, Value};
use crate::types::layout::Rule;
use crate::types::{Scalar, TypeId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// An opcode and up to three operands.
    Type([u32; 4]),
    Array {
        element: Id,
        length: u32,
        stride: u32,
    },
    StoredStruct(TypeId, Rule),
    StructWithoutVectors(TypeId),
    /// What a device address points to, where that needs a block; with whether it is row-major.
    AddressBlock(TypeId, bool),
    DescriptorType(ResourceId),
    CounterBlock,
    /// A type that inline SPIR-V builds on, which has had its members decorated.
    InlineOperand(TypeId),

    Scalar(Scalar, u64),
    Splat(TypeId, Id),
    Zero(Id),
    Undefined(Id),

    Function(FunctionId),
    Global(GlobalId),
    Resource(ResourceId),
    Counter(ResourceId),
    LongWords(ResourceId),
    Payload(Id),
    /// The variable that holds a constant aggregate.
    Table(Value),

    /// An index into the source files.
    File(usize),
    /// An extended instruction set. Those that the compiler itself uses have keys of their own.
    Import(Name),
    MathImport,
    PrintImport,
    Debug(super::debug::DebugKey),

    /// Not ids but the first of their kind, which later ones are held against.
    FirstWithSpecId(u32),
    SpecConstant(u32),
    FirstPayloadType,
}
