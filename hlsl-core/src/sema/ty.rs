//! From the syntax of a type to the type.

use super::Sema;
use super::lookup::Found;
use super::scope::{Entity, Want};
use super::template::Argument;
use crate::base::limits;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::builtins::{self, Mismatch, TemplateArgument, TypeName};
use crate::syntax::Meaning;
use crate::syntax::ast::{NodeId, NodeKind, Nodes};
use crate::syntax::names::{self, bit};
use crate::types::layout::Rule;
use crate::types::{Norm, ObjectKind, Scalar, Type, TypeId};

pub const CONST: u32 = bit(names::CONST) as u32;
/// Only `decltype` makes a reference, and only templates can tell one. No type has this modifier.
pub const REFERENCE: u32 = bit(names::TYPEDEF) as u32;
const ROW_MAJOR: u32 = bit(names::ROW_MAJOR) as u32;
const MAJORNESS: u32 = ROW_MAJOR | bit(names::COLUMN_MAJOR) as u32;
const UNORM: u32 = bit(names::UNORM) as u32;
const SNORM: u32 = bit(names::SNORM) as u32;
const QUALIFIERS: u32 =
    CONST | MAJORNESS | UNORM | SNORM | (bit(names::GLOBALLYCOHERENT) | bit(names::PRECISE)) as u32;

/// A type with what typedefs and template arguments carry along, but values do not.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Ty {
    pub id: TypeId,
    /// A set of `names::bit`.
    pub qualifiers: u32,
}

impl Ty {
    pub const ERROR: Ty = Ty::new(TypeId::ERROR);

    #[inline(always)]
    pub const fn new(id: TypeId) -> Ty {
        Ty { id, qualifiers: 0 }
    }

    #[inline(always)]
    pub fn is_error(self) -> bool {
        matches!(self.id, TypeId::ERROR)
    }

    /// Without what only says how it is stored.
    pub fn plain(self) -> Ty {
        Ty { qualifiers: self.qualifiers & (CONST | REFERENCE), ..self }
    }

    #[inline(always)]
    pub fn is_const(self) -> bool {
        self.qualifiers & CONST != 0
    }
}

impl Sema<'_, '_> {
    /// For a type that values will have: an instance of a struct template gets its members.
    #[inline(always)]
    pub fn resolve_type(&mut self, node: NodeId) -> Ty {
        let ty = self.name_type(node);
        if !ty.id.is_numeric() {
            self.instantiate_record(ty.id, self.syntax.node(node).loc);
        }
        ty
    }

    /// For a type that is only named, as by a typedef or a template argument.
    pub fn name_type(&mut self, id: NodeId) -> Ty {
        let node = self.syntax.node(id);
        match node.kind {
            NodeKind::Name(name) => {
                if let Entity::Type(ty) = self.lookup(name, Want::Type) {
                    return ty;
                }
            }
            NodeKind::Template(..) | NodeKind::Scoped(..) | NodeKind::Error => {}
            NodeKind::Modified(base, modifiers) => {
                let base = self.name_type(base);
                return self.modify(base, modifiers as u64, node.loc);
            }
            NodeKind::Elaborated(name) => return self.elaborated(name, node.loc),
            NodeKind::Index(..) => return self.array_type(id),
            NodeKind::Decltype(operand) => return self.declared_type(operand),
            _ => {
                self.error(node.loc, "expected a type");
                return Ty::ERROR;
            }
        }
        let found = self.find_path(id, Want::Type);
        self.type_named(&found)
    }

    /// Whether a node that may be either is a type rather than an expression.
    pub fn is_type(&mut self, mut id: NodeId) -> bool {
        loop {
            match self.syntax.node(id).kind {
                NodeKind::Index(element, _) => id = element,
                NodeKind::Modified(..) | NodeKind::Decltype(_) => return true,
                NodeKind::Name(_) | NodeKind::Template(..) | NodeKind::Scoped(..) => {
                    return matches!(self.meaning_of(id), Meaning::Type);
                }
                _ => return false,
            }
        }
    }

    pub fn type_named(&mut self, found: &Found) -> Ty {
        let arguments = found.arguments.unwrap_or(Nodes::EMPTY);
        match found.entity {
            Entity::Type(ty) if found.arguments.is_none() || ty.is_error() => return ty,
            Entity::Type(ty) => match self.templates.origin(ty.id) {
                Some((template, _)) => return self.type_instance(template, arguments, found.loc),
                None => {
                    self.error(found.loc, format!("`{}` is no template", self.text(found.name)));
                }
            },
            Entity::TypeTemplate(template) => {
                return self.type_instance(template, arguments, found.loc);
            }
            Entity::Generic(generic) => return self.generic_type(generic, arguments, found.loc),
            Entity::Spirv(generic) => return self.spirv_type(generic, arguments, found.loc),
            Entity::Ambiguous(rivals, _) => self.ambiguous(rivals, found.name, found.loc),
            Entity::Error => {}
            Entity::None => self.not_a_type(found),
            _ => {
                self.error(found.loc, format!("`{}` is not a type", self.text(found.name)));
            }
        }
        Ty::ERROR
    }

    fn not_a_type(&mut self, found: &Found) {
        if found.scope.is_none() && !matches!(self.lookup(found.name, Want::Any), Entity::None) {
            self.error(found.loc, format!("`{}` is not a type", self.text(found.name)));
        } else {
            self.undeclared(found, "type", Want::Type);
        }
    }

    #[inline(always)]
    pub fn modify(&mut self, mut ty: Ty, modifiers: u64, loc: Loc) -> Ty {
        let mut added = modifiers as u32 & QUALIFIERS;
        if ty.qualifiers & REFERENCE != 0 {
            added &= !CONST;
        }
        if added & MAJORNESS != 0 {
            ty.qualifiers &= !MAJORNESS;
        }
        ty.qualifiers |= added;
        if modifiers & bit(names::UNSIGNED) != 0 {
            ty.id = self.unsigned(ty.id, loc);
        }
        ty
    }

    fn unsigned(&mut self, ty: TypeId, loc: Loc) -> TypeId {
        match ty.is_numeric().then(|| ty.element()) {
            Some(Scalar::Min12Int | Scalar::Min16Int | Scalar::Min16Uint) => {
                ty.with_element(Scalar::Min16Uint)
            }
            Some(scalar) if scalar.is_integer() => {
                ty.with_element(Scalar::integer(scalar.bits(), false))
            }
            _ if ty == TypeId::ERROR => ty,
            _ => {
                self.error(loc, format!("`{}` cannot be `unsigned`", self.show(ty)));
                TypeId::ERROR
            }
        }
    }

    /// Gives a matrix the order of the `pack_matrix` in force, unless it has one.
    pub fn with_packing(&self, mut ty: Ty) -> Ty {
        let before = self.packings.partition_point(|&(at, _)| at < self.syntax.at.position);
        if before > 0 && ty.qualifiers & MAJORNESS == 0 && self.holds_matrix(ty.id) {
            ty.qualifiers |= bit(self.packings[before - 1].1) as u32;
        }
        ty
    }

    fn holds_matrix(&self, ty: TypeId) -> bool {
        self.cx.types.innermost(ty).is_matrix()
    }

    /// Whether this is a matrix, or an array of them, that is stored by rows if declared here.
    pub fn is_row_major(&self, ty: Ty) -> bool {
        self.holds_matrix(ty.id)
            && match self.with_packing(ty).qualifiers & MAJORNESS {
                0 => self.cx.options.row_major,
                order => order & ROW_MAJOR != 0,
            }
    }

    /// The qualifiers that make a matrix of this order.
    pub fn with_order(&self, id: TypeId, row_major: bool) -> Ty {
        let differs = self.holds_matrix(id) && row_major != self.cx.options.row_major;
        let order = if row_major { ROW_MAJOR } else { MAJORNESS - ROW_MAJOR };
        Ty { id, qualifiers: if differs { order } else { 0 } }
    }

    fn array_type(&mut self, mut id: NodeId) -> Ty {
        let mut lengths = Vec::new();
        while let NodeKind::Index(element, length) = self.syntax.node(id).kind {
            lengths.push(length);
            id = element;
        }
        let element = self.resolve_type(id);
        lengths.into_iter().fold(element, |element, length| self.array_of(element, length))
    }

    /// Applies a declarator's dimensions.
    #[inline(always)]
    pub fn with_dimensions(&mut self, mut ty: Ty, dimensions: Nodes) -> Ty {
        let mut index = dimensions.len;
        while index > 0 {
            index -= 1;
            ty = self.array_of(ty, self.syntax.item(dimensions, index));
        }
        ty
    }

    fn array_of(&mut self, element: Ty, length: NodeId) -> Ty {
        let node = self.syntax.node(length);
        let length = match node.kind {
            NodeKind::Missing => 0,
            _ => match self.integer_constant(length, "the length of an array") {
                Some(length @ 1..) => length as u64,
                Some(length) => {
                    self.error(node.loc, format!("an array cannot have {length} elements"));
                    return Ty::ERROR;
                }
                None => return Ty::ERROR,
            },
        };
        if !self.require_value_type(element.id, node.loc) {
            return Ty::ERROR;
        }
        if element.qualifiers & REFERENCE != 0 {
            self.error(node.loc, "there are no arrays of references");
            return Ty::ERROR;
        }
        if let Type::Array(_, 0) = self.cx.types.get(element.id) {
            self.error(node.loc, "only an array's first dimension can be left without a length");
            return Ty::ERROR;
        }
        let id = self.cx.types.array(element.id, length.min(u32::MAX as u64) as u32);
        if self.check_size(id, node.loc) { Ty { id, ..element } } else { Ty::ERROR }
    }

    /// Keeps every size in bytes within 32 bits, and every walk over a type shallow.
    pub fn check_size(&mut self, ty: TypeId, loc: Loc) -> bool {
        const SCALARS: u64 = 1 << 27;
        let types = &self.cx.types;
        let scalars = match types.get(ty) {
            Type::Array(_, length) => types.scalar_count(ty).max(length as u64),
            _ => types.scalar_count(ty),
        };
        if scalars > SCALARS {
            let message = format!("the size of this type exceeds the limit of {SCALARS} scalars");
            self.error(loc, message);
        } else if types.depth(ty) as usize > limits::NESTING {
            self.stop(loc, "the nesting of structs and arrays", limits::NESTING);
        // Explicit offsets can make a type of few scalars large. No rule pads more than std140.
        } else if self.has_offsets && types.layout(ty, Rule::Std140, false).size > 1 << 31 {
            self.error(loc, "its offsets take this type past the limit of 2 GiB");
        } else {
            return true;
        }
        false
    }

    /// Whether a variable can have this type. If not, that has been reported.
    #[inline(always)]
    pub fn require_value_type(&mut self, ty: TypeId, loc: Loc) -> bool {
        ty.is_numeric() || self.require_complete(ty, loc)
    }

    /// `vector`, `matrix` or an object.
    pub fn generic_type(&mut self, generic: TypeName, nodes: Nodes, loc: Loc) -> Ty {
        let Some(arguments) = self.loose_arguments(nodes) else { return Ty::ERROR };
        let TypeName::Object(kind) = generic else {
            return self.numeric_type(generic == TypeName::Matrix, &arguments, loc);
        };
        let mut norm = Norm::None;
        if let Some(&Argument::Type(element)) = arguments.first() {
            let may_be_incomplete = kind == ObjectKind::BufferPointer;
            if !may_be_incomplete && !self.require_value_type(element.id, loc) {
                return Ty::ERROR;
            }
            norm = match element.qualifiers & (UNORM | SNORM) {
                0 => Norm::None,
                SNORM => Norm::Signed,
                _ => Norm::Unsigned,
            };
        }
        let arguments = self.for_builtins(&arguments);
        match builtins::instantiate(self.cx, kind, &arguments, norm) {
            Ok(id) => Ty::new(id),
            Err(Mismatch { message, help, .. }) => {
                self.error(loc, message).help = help;
                Ty::ERROR
            }
        }
    }

    pub fn for_builtins(&self, arguments: &[Argument]) -> Vec<TemplateArgument> {
        let translate = |argument: &Argument| match *argument {
            Argument::Type(ty) => TemplateArgument::Type(ty.id, self.is_row_major(ty)),
            Argument::Value(value) => TemplateArgument::Integer(value),
            Argument::Template(_) | Argument::Builtin(_) => {
                TemplateArgument::Type(TypeId::VOID, false)
            }
        };
        arguments.iter().map(translate).collect_vec()
    }

    fn numeric_type(&mut self, is_matrix: bool, arguments: &[Argument], loc: Loc) -> Ty {
        let size = |index| match arguments.get(index) {
            None => Some(4),
            Some(&Argument::Value(size @ 1..=4)) => Some(size as u32),
            Some(_) => None,
        };
        let element = match arguments.first() {
            None => Some(Ty::new(TypeId::FLOAT)),
            Some(&Argument::Type(ty)) if ty.id.is_scalar() => Some(ty),
            Some(_) => None,
        };
        match (element, size(1), size(2)) {
            (Some(ty), Some(rows), Some(columns)) if is_matrix && arguments.len() <= 3 => {
                Ty { id: TypeId::matrix(ty.id.element(), rows, columns), qualifiers: 0 }
            }
            (Some(ty), Some(count), _) if !is_matrix && arguments.len() <= 2 => Ty {
                id: TypeId::vector(ty.id.element(), count),
                qualifiers: ty.qualifiers & !CONST,
            },
            _ => {
                let takes = match is_matrix {
                    true => "`matrix` takes a scalar type and two sizes from 1 to 4",
                    false => "`vector` takes a scalar type and a size from 1 to 4",
                };
                self.error(loc, takes);
                Ty::ERROR
            }
        }
    }

    /// For what can be given an element of a descriptor heap.
    #[inline(always)]
    pub fn note_coherence(&mut self, ty: Ty) {
        if ty.qualifiers & bit(names::GLOBALLYCOHERENT) as u32 != 0 {
            self.program.coherent_types.push(self.cx.types.innermost(ty.id));
        }
    }

    pub fn is_query(&self, ty: TypeId) -> bool {
        self.cx.types.as_object(ty).is_some_and(|object| object.kind == ObjectKind::RayQuery)
    }

    /// The scalar that a scalar or enum is held as.
    #[inline(always)]
    pub fn scalar_of(&self, ty: TypeId) -> Option<Scalar> {
        if ty.is_scalar() {
            return Some(ty.element());
        }
        match self.cx.types.get(ty) {
            Type::Enum(id) => Some(self.cx.types.enumeration(id).scalar),
            _ => None,
        }
    }
}
