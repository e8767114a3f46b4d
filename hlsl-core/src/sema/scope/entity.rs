//! What a name can stand for.

use super::{OverloadId, Rivals, ScopeId};
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::builtins::{Family, TypeName};
use crate::hir::{GlobalId, LocalId};
use crate::sema::spirv;
use crate::sema::template::{PatternId, TemplateId};
use crate::sema::ty::Ty;
use crate::types::TypeId;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Entity {
    None,
    /// Something whose declaration had an error.
    Error,
    Local(LocalId),
    Global(GlobalId),
    /// A push constant or shader record, which is used as the struct that it holds.
    Contents(GlobalId),
    /// A member of a `cbuffer`, a `tbuffer` or the loose globals.
    Member(GlobalId, u32, TypeId),
    /// The struct, the field's index and its type.
    Field(TypeId, u32, TypeId),
    /// The struct, the field's index and the index among its bit-fields.
    Bits(TypeId, u32, u32),
    Constant(TypeId, u64),
    Text(Name),
    /// A `string` that was declared here without a value.
    NoText(Loc),
    /// `SamplerDescriptorHeap` if true, else `ResourceDescriptorHeap`.
    Heap(bool),
    /// The latest of the functions of a name.
    Overloads(OverloadId),
    Intrinsic(Family),
    VariableTemplate(TemplateId),
    /// A value parameter of a template that is being declared.
    ValuePattern(PatternId),
    Type(Ty),
    /// A struct or alias template.
    TypeTemplate(TemplateId),
    /// `vector`, `Texture2D` and the like.
    Generic(TypeName),
    Spirv(spirv::Generic),
    /// As `ValuePattern`, for a type or template parameter.
    TypePattern(PatternId),
    Namespace(ScopeId),
    /// What a look-up found in two places, and whether both are types.
    Ambiguous(Rivals, bool),
}

/// Which declarations a look-up sees.
#[derive(Clone, Copy)]
pub enum Want {
    Any,
    /// Types, their templates and namespaces.
    Type,
    /// Whatever is no variable.
    Callable,
}

impl Entity {
    #[inline(always)]
    pub fn is_type(self) -> bool {
        use Entity::*;
        matches!(
            self,
            Type(_) | TypeTemplate(_) | Generic(_) | Spirv(_) | TypePattern(_) | Ambiguous(_, true)
        )
    }

    #[inline(always)]
    pub fn fits(self, want: Want) -> bool {
        use Entity::*;
        match want {
            Want::Any => true,
            Want::Type => self.is_type() || matches!(self, Namespace(_) | Error),
            Want::Callable => {
                self.is_type()
                    || matches!(self, Overloads(_) | Intrinsic(_) | VariableTemplate(_) | Error)
            }
        }
    }
}
