//! Functions and variables.

use super::{Annotations, ExprId, List, StmtId};
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::builtins::Direction;
use crate::types::TypeId;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FunctionId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct GlobalId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct LocalId(pub u32);

pub struct Function {
    /// Without its namespace or class.
    pub name: Name,
    /// With its namespaces, if `is_free`.
    pub qualified: Name,
    /// Whether it is an ordinary function at file or namespace scope, as an entry point must be.
    pub is_free: bool,
    pub is_export: bool,
    pub loc: Loc,
    /// The object's type, if this is a method that is not static.
    pub this: Option<TypeId>,
    /// A run of `Program::params`.
    pub params: List,
    pub result: TypeId,
    /// The function's attributes, and the result's semantic and modifiers.
    pub annotations: Annotations,
    /// `None` if it is only declared.
    pub body: Option<StmtId>,
}

pub struct Param {
    pub local: LocalId,
    pub direction: Direction,
    /// The order of a matrix, which counts only for a vertex input.
    pub row_major: bool,
    pub annotations: Annotations,
}

#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub name: Name,
    pub ty: TypeId,
    pub loc: Loc,
    /// Whether any part of it is ever assigned, passed as `out` or `inout`, or the object of a
    /// method of the shader's own. If not, it is lowered as a plain value.
    pub mutated: bool,
    pub precise: bool,
}

pub struct Global {
    /// With its namespaces. The block of loose globals is `$Globals`.
    pub name: Name,
    pub ty: TypeId,
    pub loc: Loc,
    pub storage: Storage,
    /// Has the global's type.
    pub init: Option<ExprId>,
    pub is_const: bool,
    /// The bits of each element, if this is a `static const` scalar, vector or enum that sema
    /// could evaluate and that lies outside functions and templates.
    pub exported_value: Option<Vec<u64>>,
    /// The `cbuffer` or `tbuffer` that a resource is declared in.
    pub block: Option<GlobalId>,
    pub annotations: Annotations,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Storage {
    /// A resource, or an array or struct of them. A `cbuffer`, a `tbuffer`, the loose globals, a
    /// push constant and a shader record are each a `ConstantBuffer` or `TextureBuffer` of a struct;
    /// attributes tell the last two apart.
    Resource,
    /// `static` at file, namespace or class scope. One without an initialiser is zero.
    Static,
    /// `static` in a function.
    StaticLocal,
    GroupShared,
    /// A `static` or local that is in `Program::specialized_lengths`. It starts as zero.
    Private,
    /// A scalar with `[[vk::constant_id]]`. Its `init` is a `Constant`.
    SpecConstant,
    /// Declared by `[[vk::ext_builtin_input]]`, `ext_builtin_output` or `ext_storage_class`.
    Spirv,
}
