//! Expressions.

mod access;
mod argument;
mod call;
mod cast;
mod convert;
mod cost;
mod enums;
mod init;
mod intrinsic;
mod literal;
mod logic;
mod objection;
mod operator;
mod overload;
mod place;
mod rank;
mod shortlist;
mod subscript;

pub use cost::Cost;
pub use shortlist::Shortlists;

use super::Sema;
use super::flow::FirstUse;
use super::scope::{Entity, Want};
use super::table::Memo;
use super::ty::{CONST, REFERENCE, Ty};
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::hir::{ExprId, ExprKind, GlobalId, LocalId};
use crate::syntax::ast::{NodeId, NodeKind};
use crate::types::layout::Rule;
use crate::types::{BufferKind, Object, ObjectKind, Type, TypeId};

/// What the spellings in expressions have been read as. Most recur often.
#[derive(Default)]
pub struct Spellings {
    numbers: Memo<literal::Literal>,
    swizzles: Memo<Option<u16>>,
    /// By a built-in object's type and a name.
    methods: Memo<Entity>,
    /// By a built-in function and the types of its arguments, if those are a few numbers.
    calls: Memo<intrinsic::Resolved>,
}

impl Sema<'_, '_> {
    pub fn expr(&mut self, id: NodeId) -> ExprId {
        let node = self.syntax.node(id);
        let loc = node.loc;
        self.depth += 1;
        let value = match node.kind {
            NodeKind::Name(name) => match self.lookup(name, Want::Any) {
                Entity::Local(local) => self.local_value(local, loc),
                Entity::None | Entity::VariableTemplate(_) => self.path_value(id),
                entity => self.value_of(entity, name, loc),
            },
            NodeKind::Number(text) => self.number(text, loc),
            NodeKind::Binary(token, left, right) => self.binary(token, left, right, loc),
            NodeKind::Member(base, name) => {
                let base = self.expr(base);
                self.member(base, name, loc)
            }
            NodeKind::Call(callee, arguments) => self.call(callee, arguments, loc),
            NodeKind::Assign(token, place, value) => self.assignment(token, place, value, loc),
            NodeKind::Index(base, index) => self.subscript(base, index, loc),
            NodeKind::Prefix(token, operand) => self.prefix(token, operand, loc),
            NodeKind::Postfix(token, operand) => self.step_by_one(token, operand, true, loc),
            NodeKind::Conditional(condition, then, otherwise) => {
                self.conditional(condition, then, otherwise, loc)
            }
            NodeKind::Cast(ty, operand) => self.cast(ty, operand, loc),
            _ => self.rare_expr(id),
        };
        self.depth -= 1;
        value
    }

    fn rare_expr(&mut self, id: NodeId) -> ExprId {
        let node = self.syntax.node(id);
        let loc = node.loc;
        match node.kind {
            NodeKind::Error => ExprId::ERROR,
            NodeKind::Bool(value) => self.push(ExprKind::Constant(value as u64), TypeId::BOOL, loc),
            NodeKind::String(text) => self.push(ExprKind::String(text), TypeId::STRING, loc),
            NodeKind::Character(text) => self.character(text, loc),
            NodeKind::This => match self.this(loc) {
                Some(this) => this,
                None => self.fail(loc, "only a method that is not `static` has a `this`"),
            },
            NodeKind::Template(..) | NodeKind::Scoped(..) => self.path_value(id),
            NodeKind::MemberPath(base, path) => {
                let base = self.expr(base);
                let found = self.find_member_path(base, path);
                self.member_value(base, &found)
            }
            NodeKind::SizeOf(operand) => self.size_of(operand, loc),
            NodeKind::Braces(_) => self.fail(loc, "a list in braces can only initialise something"),
            NodeKind::Missing => self.fail(loc, "expected an index"),
            _ => self.fail(loc, "expected a value, found a type"),
        }
    }

    fn path_value(&mut self, path: NodeId) -> ExprId {
        let mut found = self.find_path(path, Want::Any);
        match (found.entity, found.arguments) {
            (Entity::None, _) => {
                self.undeclared(&found, "name", Want::Any);
                return ExprId::ERROR;
            }
            (Entity::VariableTemplate(id), Some(arguments)) => {
                found.entity = self.instance(id, arguments, found.loc);
            }
            _ => {}
        }
        self.value_of(found.entity, found.name, found.loc)
    }

    #[inline(always)]
    fn local_value(&mut self, id: LocalId, loc: Loc) -> ExprId {
        let ty = self.program.local(id).ty;
        let info = &self.declarations.locals.as_slice()[id.0 as usize];
        let first_use = info.first_use;
        if let Some(value) = info.constant
            && let ExprKind::Constant(bits) = self.get(value).kind
        {
            return self.push(ExprKind::Constant(bits), ty, loc);
        }
        if id.0 < self.frame.first_local && !self.frame.is_unevaluated {
            return self.fail(loc, "this variable belongs to the function around this one");
        }
        if matches!(ty, TypeId::ERROR) {
            return ExprId::ERROR;
        }
        let value = self.push(ExprKind::Local(id), ty, loc);
        if let FirstUse::Unused(loops) = first_use {
            let first_use = FirstUse::Read(value, self.frame.flow.loops > loops);
            self.declarations.locals[id.0 as usize].first_use = first_use;
        }
        value
    }

    pub fn value_of(&mut self, entity: Entity, name: Name, loc: Loc) -> ExprId {
        match entity {
            Entity::Local(id) => self.local_value(id, loc),
            Entity::Global(id) => self.push(ExprKind::Global(id), self.program.global(id).ty, loc),
            Entity::Constant(ty, bits) => self.push(ExprKind::Constant(bits), ty, loc),
            Entity::Contents(id) => self.block_contents(id, loc),
            Entity::Member(block, index, ty) => {
                let contents = self.block_contents(block, loc);
                self.push(ExprKind::Field(contents, index), ty, loc)
            }
            Entity::Field(..) | Entity::Bits(..) => match self.this(loc) {
                Some(this) => self.field_of(this, entity, name, loc),
                None => match entity {
                    Entity::Field(.., ty) if self.frame.is_unevaluated => {
                        self.push(ExprKind::This, ty, loc)
                    }
                    _ => self.needs_object(name, loc),
                },
            },
            Entity::Text(text) => self.push(ExprKind::String(text), TypeId::STRING, loc),
            Entity::NoText(declared) => {
                self.error(loc, format!("the string `{}` has no value", self.text(name)))
                    .note(declared, "it can only get one here");
                ExprId::ERROR
            }
            Entity::Ambiguous(rivals, _) => {
                self.ambiguous(rivals, name, loc);
                ExprId::ERROR
            }
            Entity::Error => ExprId::ERROR,
            _ => self.not_a_value(entity, name, loc),
        }
    }

    fn needs_object(&mut self, name: Name, loc: Loc) -> ExprId {
        self.fail(loc, format!("`{}` is not `static`, so it needs an object", self.text(name)))
    }

    #[cold]
    fn not_a_value(&mut self, entity: Entity, name: Name, loc: Loc) -> ExprId {
        let what = match entity {
            Entity::Overloads(_) | Entity::Intrinsic(_) => "a function, and must be called",
            Entity::Heap(_) => "a heap, and must be indexed",
            Entity::Namespace(_) => "a namespace, not a value",
            Entity::VariableTemplate(_) => "a template, and needs its arguments",
            _ if entity.is_type() => "a type, not a value",
            _ => "not a value",
        };
        self.fail(loc, format!("`{}` is {what}", self.text(name)))
    }

    fn block_contents(&mut self, block: GlobalId, loc: Loc) -> ExprId {
        let buffer = self.push(ExprKind::Global(block), self.program.global(block).ty, loc);
        self.contents(buffer)
    }

    fn this(&mut self, loc: Loc) -> Option<ExprId> {
        let ty = self.program.function(self.frame.function?).this?;
        Some(self.push(ExprKind::This, ty, loc))
    }

    /// The `T` of a `ConstantBuffer<T>` or `TextureBuffer<T>`.
    fn held_type(&self, ty: TypeId) -> Option<TypeId> {
        match self.cx.types.get(ty) {
            Type::Object(Object {
                kind: ObjectKind::Buffer(BufferKind::Constant | BufferKind::Texture, _),
                element,
                ..
            }) => Some(element),
            _ => None,
        }
    }

    /// What a constant buffer holds; any other value itself.
    fn contents(&mut self, value: ExprId) -> ExprId {
        let expr = self.get(value);
        match self.held_type(expr.ty) {
            Some(held) => self.push(ExprKind::Contents(value), held, expr.loc),
            None => value,
        }
    }

    /// A value as operators see it: an enum is its integer, a constant buffer what it holds, and
    /// a struct with one `operator T()` its `T`.
    #[inline(always)]
    pub fn operand(&mut self, value: ExprId) -> ExprId {
        if self.type_of(value).is_numeric() {
            return value;
        }
        self.check_scoped_enum(value);
        self.as_number(value)
    }

    /// As `operand`, where an `enum class` may stand.
    pub fn as_number(&mut self, value: ExprId) -> ExprId {
        if self.type_of(value).is_numeric() {
            return value;
        }
        let value = self.contents(value);
        let ty = self.type_of(value);
        match (self.scalar_of(ty), &self.conversion_methods(ty)[..]) {
            (Some(scalar), _) => self.change_type(value, TypeId::scalar(scalar)),
            (_, &[only]) if self.program.function(only).result.is_numeric() => {
                self.convert(value, self.program.function(only).result)
            }
            _ => value,
        }
    }

    /// A value that nothing converts: a literal takes its default type.
    pub fn with_own_type(&mut self, value: ExprId) -> ExprId {
        let expr = self.get(value);
        if expr.ty.is_numeric() {
            if !expr.ty.element().is_literal() {
                return value;
            }
            let scalar = self.default_scalar(value);
            return self.change_type(value, expr.ty.with_element(scalar));
        }
        if !matches!(expr.ty, TypeId::ERROR | TypeId::VOID) && self.heap_types.contains(&expr.ty) {
            self.error(expr.loc, "the type of this element of a descriptor heap is not known")
                .help("assign it to a variable of the resource's type first");
            return ExprId::ERROR;
        }
        value
    }

    /// An expression that is evaluated only for its effects.
    #[inline(always)]
    pub fn discarded(&mut self, value: ExprId) -> ExprId {
        match self.get(value).kind {
            ExprKind::Assign { .. } | ExprKind::Update { .. } | ExprKind::Call(..) => value,
            ExprKind::Heap(index) => index,
            _ => self.with_own_type(value),
        }
    }

    fn unevaluated(&mut self, node: NodeId) -> ExprId {
        let first = self.program.exprs.len;
        let outer = std::mem::replace(&mut self.frame.is_unevaluated, true);
        let value = self.expr(node);
        self.frame.is_unevaluated = outer;
        let value = self.with_own_type(value);
        for index in first..self.program.exprs.len {
            self.mark_unread(ExprId(index as u32));
        }
        value
    }

    /// `decltype`: a variable's type as declared, a reference for any other place.
    pub fn declared_type(&mut self, node: NodeId) -> Ty {
        let value = self.unevaluated(node);
        let is_name = matches!(
            self.syntax.node(node).kind,
            NodeKind::Name(_) | NodeKind::Scoped(..) | NodeKind::Template(..)
        );
        let mut root = value;
        let id = self.type_of(value);
        while let ExprKind::Index(base, _) | ExprKind::Field(base, _) = self.get(root).kind {
            root = base;
        }
        let is_const = match self.get(root).kind {
            ExprKind::Local(local) => self.declarations.locals[local.0 as usize].is_const,
            ExprKind::Global(global) => self.program.global(global).is_const,
            ExprKind::Constant(_) => is_name && id.is_numeric(),
            _ => false,
        };
        let constness = if is_const { CONST } else { 0 };
        let qualifiers = match self.get(value).kind {
            _ if is_name => constness,
            ExprKind::Index(..) if self.is_place(value) => constness | REFERENCE,
            _ => 0,
        };
        Ty { id, qualifiers }
    }

    fn size_of(&mut self, operand: NodeId, loc: Loc) -> ExprId {
        let ty = match self.is_type(operand) {
            true => self.resolve_type(operand).id,
            false => {
                let value = self.unevaluated(operand);
                self.type_of(value)
            }
        };
        if !self.require_value_type(ty, loc) {
            return ExprId::ERROR;
        }
        let is_unsized = matches!(self.cx.types.get(ty), Type::Array(_, 0) | Type::String);
        if is_unsized || self.has_unsized_member(ty) || self.cx.types.has_handle(ty) {
            return self.fail(loc, format!("`{}` has no size", self.show(ty)));
        }
        let size = self.cx.types.layout(ty, Rule::Scalar, false).size;
        self.push(ExprKind::Constant(size as u64), TypeId::UINT, loc)
    }
}
