//! What the language provides without a declaration: type names, constants, functions and methods.
//!
//! Everything here is a question about names and types. Nothing is registered at start-up, and
//! nothing knows of syntax or HIR: sema asks, then converts the arguments as for any other call.

mod constants;
mod fold;
mod form;
mod functions;
mod index;
mod irregular;
mod methods;
pub mod operation;
mod resolve;
mod type_names;
mod unify;

pub use constants::constant;
pub use fold::{fold, fold_extended};
pub use form::{MAX_PARAMS, Param, extents, has_levels};
pub use index::{function, method, names};
pub use resolve::resolve;
pub use type_names::{
    TRIANGLE_HIT, instantiate, ray_description, record, texel_scalar, triangle_hit, type_name,
};
pub use unify::concrete;

use crate::types::{ObjectKind, TypeId, Types};
use operation::Operation;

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
pub struct Builtin {
    form: u16,
    /// How a matrix that it moves to or from raw memory is stored there.
    pub row_major: bool,
}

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
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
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

impl Family {
    /// For hashing.
    pub fn number(self) -> u32 {
        self.0.into()
    }

    /// Whether it is an atomic on raw memory, which is unsigned unless the value says otherwise.
    pub fn takes_words(self) -> bool {
        matches!(index::form(self.0).elements, form::Elements::Word | form::Elements::Long)
    }

    /// How many of its first arguments take no part in deciding the type of its result, if all the
    /// others meet in one type as an operator's do.
    pub fn first_operand(self) -> Option<usize> {
        match index::form(self.0).operation {
            Operation::Math(operation::Math::Select) => Some(1),
            Operation::Math(_) | Operation::Linear(_) => Some(0),
            _ => None,
        }
    }

    /// Whether Vulkan can do it at all.
    pub fn is_supported(self) -> bool {
        !matches!(index::form(self.0).operation, Operation::Refused(_))
    }
}

impl Builtin {
    pub fn name(self) -> &'static str {
        index::form(self.form).name
    }

    pub fn operation(self) -> Operation {
        index::form(self.form).operation
    }

    /// What each argument is for. `first` is the type of the first, which a method's object is.
    pub fn params(self, types: &Types, first: TypeId) -> [Param; MAX_PARAMS] {
        let form = index::form(self.form);
        form.arrange(if form.is_method() { types.as_object(first).map(|o| o.kind) } else { None })
    }

    pub fn writes_arguments(self) -> bool {
        index::form(self.form).params.iter().any(|param| param.direction() != Direction::In)
    }
}

impl Mismatch {
    fn new(message: impl Into<String>) -> Self {
        Mismatch { message: message.into(), argument: None, help: None }
    }

    fn at(self, argument: usize) -> Self {
        Mismatch { argument: Some(argument), ..self }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Mismatch { help: Some(help.into()), ..self }
    }
}
