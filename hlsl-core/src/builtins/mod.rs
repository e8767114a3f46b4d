//! What the language provides without a declaration: type names, constants, functions and methods.
//!
//! Everything here is a question about names and types. Nothing is registered at start-up, and
//! nothing knows of syntax or HIR: sema asks, then converts the arguments as for any other call.

use crate::context::Context;
use crate::types::{ObjectKind, Scalar, TypeId};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// A function or method by its name, before its arguments are known.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Family(u16);

/// One resolved operation, with whatever `lower` needs beyond the operands. At most four bytes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Builtin(u32);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TemplateArgument {
    /// With whether a matrix in it is row-major.
    Type(TypeId, bool),
    Integer(i64),
}

pub struct Call<'a> {
    pub family: Family,
    pub template_arguments: &'a [TemplateArgument],
    /// The object first, if this is a method. Literal types are still literal.
    pub arguments: &'a [TypeId],
}

/// What a call turned out to be. Sema keeps one and has it refilled for each call.
#[derive(Default)]
pub struct Signature {
    /// One for each argument. Never a literal type.
    pub params: Vec<(TypeId, Direction)>,
}

/// Why a call fits no form of its function.
pub struct Mismatch {
    pub message: String,
    /// The argument at fault.
    pub argument: Option<usize>,
    /// The forms that exist, or the option that turns the feature on.
    pub help: Option<String>,
}

/// A built-in type, before its template arguments.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TypeName {
    /// `float`, `uint3`, `half4x4`, `RayDesc`, `SamplerState`, `ByteAddressBuffer`.
    Complete(TypeId),
    /// `vector`, with or without arguments.
    Vector,
    /// `matrix`, with or without arguments.
    Matrix,
    /// `Texture2D`, `StructuredBuffer`: see [`instantiate`].
    Object(ObjectKind),
}

/// Names in the namespace `vk` are passed with their `vk::`, here and below.
pub fn type_name(_cx: &mut Context, _name: &str) -> Option<TypeName> {
    None
}

/// Applies defaults and checks the arguments. `norm` is that of the first.
pub fn instantiate(
    _cx: &mut Context,
    _kind: ObjectKind,
    _arguments: &[TemplateArgument],
    _norm: crate::types::Norm,
) -> Result<TypeId, Mismatch> {
    Ok(TypeId::ERROR)
}

/// `RAY_FLAG_NONE`, `vk::DeviceScope` and the like.
pub fn constant(_name: &str) -> Option<(Scalar, u64)> {
    None
}

pub fn function(_name: &str) -> Option<Family> {
    None
}

/// Also `vk::BufferPointer`'s, except `Get`, which is a place.
pub fn method(_object: ObjectKind, _name: &str) -> Option<Family> {
    None
}

/// Fills `signature`, and returns the operation and its result type.
pub fn resolve(
    _cx: &mut Context,
    _call: &Call,
    _signature: &mut Signature,
) -> Result<(Builtin, TypeId), Mismatch> {
    Ok((Builtin(0), TypeId::ERROR))
}

/// One element of an element-wise function of constants, for constant expressions. `operands`
/// have the element types of the signature.
pub fn fold(_builtin: Builtin, _operands: &[(Scalar, u64)]) -> Option<u64> {
    None
}

/// The names of the methods of `object`, or of all functions and types, for "did you mean".
pub fn names(_object: Option<ObjectKind>) -> Vec<&'static str> {
    Vec::new()
}

impl Builtin {
    pub fn name(self) -> &'static str {
        ""
    }
}
