//! Variables: locals, statics and the globals that a host or a pipeline provides.

use super::LocalInfo;
use super::attribute::{Decorations, Target};
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::hir::{
    Annotations, Attribute, ExprId, ExprKind, Global, GlobalId, Local, LocalId, StmtKind, Storage,
};
use crate::sema::flow::FirstUse;
use crate::sema::scope::{Entity, ScopeKind, Want};
use crate::sema::ty::Ty;
use crate::sema::{Frame, Sema, report};
use crate::syntax::ast::{Declarator, NodeId, NodeKind, Nodes, Specifiers};
use crate::syntax::names::{self, bit};
use crate::types::{BufferKind, ObjectKind, Type, TypeId};

/// A variable that has been parsed, up to and with its initialiser.
pub(super) struct Variable {
    pub name: Name,
    pub loc: Loc,
    pub ty: Ty,
    pub modifiers: u64,
    pub decorations: Decorations,
    pub init: Option<ExprId>,
}

const DIRECTIONS: u64 = bit(names::IN) | bit(names::OUT) | bit(names::INOUT);
const STORED: u64 = bit(names::STATIC) | bit(names::GROUPSHARED);

impl Sema<'_, '_> {
    pub(in crate::sema) fn variable(
        &mut self,
        specifiers: &Specifiers,
        base: Ty,
        declarator: &Declarator,
    ) {
        let (modifiers, loc) = (specifiers.modifiers, declarator.loc);
        let mut ty = self.with_dimensions(base, declarator.dimensions);
        if !self.require_value_type(ty.id, loc) {
            ty = Ty::ERROR;
        }
        if modifiers & bit(names::CONSTEXPR) != 0 {
            ty.qualifiers |= crate::sema::ty::CONST;
        }
        if modifiers & DIRECTIONS != 0 {
            let word = self.text(names::first_modifier(modifiers & DIRECTIONS));
            self.error(specifiers.loc, format!("only a parameter can be `{word}`"));
        }
        let target = match self.frame {
            Frame { function: Some(_), .. } if modifiers & STORED == 0 => {
                return self.local_variable(specifiers, ty, declarator);
            }
            Frame { record: Some(_), .. } if modifiers & STORED == 0 => Target::Field,
            _ => Target::Global,
        };
        let attributes = [specifiers.attributes, declarator.suffixes];
        let decorations = self.annotate(attributes, modifiers | ty.qualifiers as u64, loc, target);
        let mut variable =
            Variable { name: declarator.name, loc, ty, modifiers, decorations, init: None };
        if let Some(scope) = declarator.scope {
            return self.member_definition(specifiers, variable, scope);
        }
        variable.init = self.declared_value(specifiers, &mut variable.ty);
        match self.frame.record {
            Some(owner) if matches!(target, Target::Field) => self.field(owner, variable),
            _ => self.global_variable(variable),
        }
    }

    /// Any initialiser, which may settle the length of an array or the type of an `auto`.
    fn declared_value(&mut self, specifiers: &Specifiers, ty: &mut Ty) -> Option<ExprId> {
        let node = match self.syntax.at.token.kind {
            TokenKind::Equal | TokenKind::OpenBrace => self.initializer_syntax(ty.id),
            _ => None,
        };
        if ty.is_error() && self.is_auto(specifiers.ty) {
            let Some(node) = node else {
                return Some(self.fail(specifiers.loc, "an `auto` variable needs a value"));
            };
            let value = self.expr(node);
            let value = self.with_own_type(value);
            ty.id = self.type_of(value);
            return Some(
                self.require_value_type(ty.id, specifiers.loc)
                    .then_some(value)
                    .unwrap_or(ExprId::ERROR),
            );
        }
        let value = self.initializer(node?, ty.id);
        if !ty.id.is_numeric() && matches!(self.cx.types.get(ty.id), Type::Array(_, 0)) {
            ty.id = self.type_of(value);
        }
        Some(value)
    }

    fn initializer_syntax(&mut self, ty: TypeId) -> Option<NodeId> {
        let has_equal = self.syntax.eat(TokenKind::Equal);
        let (start, loc) = (self.syntax.at.position, self.syntax.at.token.loc);
        let is_state = match has_equal {
            true => self.syntax.eat_word(names::SAMPLER_STATE),
            false => self.cx.types.has_handle(ty) || ty == TypeId::ERROR,
        };
        if is_state {
            self.parser().skip_braces();
            self.warn(report::EFFECT_SYNTAX, loc, "an effect's state block is ignored")
                .help("the host must create this state");
        }
        if is_state || !has_equal {
            return None;
        }
        let node = self.parser().initializer();
        if self.syntax.failed() {
            self.syntax.recover_in_list(start);
            return Some(NodeId::ERROR);
        }
        Some(node)
    }

    #[inline(always)]
    pub(super) fn new_local(&mut self, name: Name, ty: Ty, loc: Loc) -> LocalId {
        let precise = ty.qualifiers & bit(names::PRECISE) as u32 != 0;
        self.note_coherence(ty);
        let id = LocalId(self.program.locals.len() as u32);
        self.program.locals.push(Local { name, ty: ty.id, loc, mutated: false, precise });
        self.declarations.locals.push(LocalInfo {
            is_const: ty.is_const(),
            constant: None,
            first_use: FirstUse::Harmless,
            outlives_loop: false,
        });
        id
    }

    fn local_variable(&mut self, specifiers: &Specifiers, mut ty: Ty, declarator: &Declarator) {
        let (name, loc) = (declarator.name, declarator.loc);
        if specifiers.attributes.len + declarator.suffixes.len != 0 {
            self.local_attributes([specifiers.attributes, declarator.suffixes], loc);
        }
        if let TypeId::STRING = ty.id {
            let init = self.declared_value(specifiers, &mut ty);
            return self.string_variable(name, init, loc);
        }
        let id = self.new_local(name, ty, loc);
        self.declare(name, Entity::Local(id), loc);
        let mut init = self.declared_value(specifiers, &mut ty);
        if !ty.id.is_numeric() {
            ty = if self.check_storable(ty.id, loc) { ty } else { Ty::ERROR };
            // `RayQuery<…>()` is a query that has not begun, as one without a value is.
            init.take_if(|init| {
                self.is_query(ty.id) && matches!(self.get(*init).kind, ExprKind::Convert(_))
            });
        }
        self.program.locals[id.0 as usize].ty = ty.id;
        let info = &mut self.declarations.locals[id.0 as usize];
        match init {
            Some(_) if info.is_const => info.constant = init,
            Some(_) => {}
            None => info.first_use = FirstUse::Unused(self.frame.flow.loops),
        }
        self.emit(StmtKind::Let(id, init), loc);
    }

    /// What a local asks of the module, its function asks.
    fn local_attributes(&mut self, attributes: [Nodes; 2], loc: Loc) {
        let mut all = self.annotate(attributes, 0, loc, Target::Local).annotations.attributes;
        all.retain(|(one, _)| {
            matches!(one, Attribute::ExtCapability(_) | Attribute::ExtExtension(_))
        });
        if let Some(function) = self.frame.function {
            self.program.functions[function.0 as usize].annotations.attributes.extend(all);
        }
    }

    /// The variable in the condition of a branch or loop.
    pub(in crate::sema) fn tested_variable(&mut self) -> ExprId {
        let specifiers = self.parser().specifiers(Nodes::EMPTY);
        if let NodeKind::Definition = self.syntax.node(specifiers.ty).kind {
            self.parser().expected("a condition");
        }
        let Some(base) = self.base_type(&specifiers) else { return ExprId::ERROR };
        let declarator = self.parser().declarator(false, false);
        if !self.syntax.is(TokenKind::Equal) {
            self.parser().expect(TokenKind::Equal);
        }
        self.variable(&specifiers, base, &declarator);
        match self.declared_here(declarator.name, Want::Any) {
            Entity::None => ExprId::ERROR,
            entity => self.value_of(entity, declarator.name, declarator.loc),
        }
    }

    /// Whether the shader itself can hold a value of this type. If not, that has been reported.
    fn check_storable(&mut self, ty: TypeId, loc: Loc) -> bool {
        let is_unsized = matches!(self.cx.types.get(ty), Type::Array(_, 0));
        if is_unsized && !self.cx.types.has_handle(ty) {
            self.error(loc, "this array needs a length or an initialiser");
        } else if self.has_unsized_member(ty) {
            self.error(
                loc,
                format!(
                    "`{}` holds an array without a length, so it can only lie in a buffer",
                    self.show(ty)
                ),
            );
        } else if self.cx.types.scalar_count(ty) > limits::ELEMENTS as u64 {
            let limit = limits::ELEMENTS;
            self.error(
                loc,
                format!("the size of this variable exceeds the limit of {limit} scalars"),
            );
        } else {
            return true;
        }
        false
    }

    fn string_variable(&mut self, name: Name, init: Option<ExprId>, loc: Loc) {
        let entity = match init.map(|value| self.get(value).kind) {
            Some(ExprKind::String(text)) => Entity::Text(text),
            None => Entity::Text(Name::EMPTY),
            Some(ExprKind::Error) => Entity::Error,
            Some(_) => {
                self.error(loc, "a `string` can only be given a literal");
                Entity::Error
            }
        };
        self.declare(name, entity, loc);
    }

    fn global_variable(&mut self, mut variable: Variable) {
        let (name, loc, ty) = (variable.name, variable.loc, variable.ty.id);
        if self.cx.types.innermost(ty) == TypeId::STRING {
            return self.string_variable(name, variable.init, loc);
        }
        let annotations = &variable.decorations.annotations;
        let is_block =
            annotations.has(&Attribute::PushConstant) || annotations.has(&Attribute::ShaderRecord);
        let storage = self.storage_of(&variable);
        if ty != TypeId::ERROR && !is_block {
            self.check_resource_attributes(&variable, storage);
        }
        let entity = match storage {
            _ if ty == TypeId::ERROR => Entity::Error,
            _ if is_block => self.unbound_block(variable),
            None => self.buffer_member(variable),
            Some(Storage::SpecConstant) => self.specialization_constant(variable),
            Some(storage @ (Storage::Static | Storage::StaticLocal)) => {
                self.static_variable(variable, storage)
            }
            Some(storage) => {
                if let Storage::GroupShared = storage {
                    self.check_storable(ty, loc);
                }
                self.check_initializer_ignored(&mut variable, storage);
                let id = self.add_global(variable, storage);
                self.program.globals[id.0 as usize].block =
                    self.open_block_global().filter(|_| storage == Storage::Resource);
                Entity::Global(id)
            }
        };
        self.declare(name, entity, loc);
    }

    fn check_resource_attributes(&mut self, variable: &Variable, storage: Option<Storage>) {
        use BufferKind::{Append, Consume, Structured};
        let types = &self.cx.types;
        let kind = types.as_object(types.innermost(variable.ty.id)).map(|object| object.kind);
        let is_bound = matches!(storage, Some(Storage::Resource | Storage::Spirv));
        let is_image = matches!(kind, Some(ObjectKind::Image(_)));
        let is_counted = matches!(kind, Some(ObjectKind::Buffer(Structured | Append | Consume, access)) if access.writable());
        for (attribute, loc) in &variable.decorations.annotations.attributes {
            let message = match attribute {
                Attribute::Binding { .. } if !is_bound => {
                    "only a resource that the host binds can have a binding"
                }
                Attribute::CounterBinding(_) if !is_counted => {
                    "only a structured buffer that can be written has a counter"
                }
                Attribute::InputAttachmentIndex(_) if !is_image => {
                    "only a `SubpassInput` can have an attachment index"
                }
                Attribute::ImageFormat(_) if !is_image => {
                    "only a texture or a typed buffer can have a format"
                }
                _ => continue,
            };
            self.error(*loc, message);
        }
    }

    /// `None` for what lies in a constant buffer.
    fn storage_of(&self, variable: &Variable) -> Option<Storage> {
        let by_attribute = variable.decorations.annotations.find(|attribute| match attribute {
            Attribute::ConstantId(_) => Some(Storage::SpecConstant),
            Attribute::ExtBuiltinInput(_)
            | Attribute::ExtBuiltinOutput(_)
            | Attribute::ExtStorageClass(_) => Some(Storage::Spirv),
            _ => None,
        });
        let types = &self.cx.types;
        let is_opaque = matches!(types.get(types.innermost(variable.ty.id)),
            Type::Spirv(index) if types.spirv(index).layout.is_none());
        by_attribute.or(match variable.modifiers & STORED {
            0 if is_opaque || types.has_handle(variable.ty.id) => Some(Storage::Resource),
            0 => None,
            stored if stored & bit(names::GROUPSHARED) != 0 => Some(Storage::GroupShared),
            _ if self.frame.function.is_some() => Some(Storage::StaticLocal),
            _ => Some(Storage::Static),
        })
    }

    fn check_initializer_ignored(&mut self, variable: &mut Variable, storage: Storage) {
        let types = &self.cx.types;
        let object = types.as_object(types.innermost(variable.ty.id));
        let is_bound = |kind: ObjectKind| kind.is_resource();
        if storage == Storage::Resource && object.is_some_and(|object| !is_bound(object.kind)) {
            let message = format!("a global `{}` must be `static`", self.show(variable.ty.id));
            self.error(variable.loc, message);
        }
        match (variable.init.take(), storage) {
            (None | Some(ExprId::ERROR), _) => {}
            (_, Storage::Resource) => {
                self.error(variable.loc, "a resource that the host binds cannot be initialised")
                    .help("make it `static` to give it a value in the shader");
            }
            _ => {
                let message =
                    format!("the initialiser of `{}` is ignored", self.text(variable.name));
                self.warn(report::IGNORED_INITIALIZER, variable.loc, message);
            }
        }
    }

    fn specialization_constant(&mut self, mut variable: Variable) -> Entity {
        let problem = match variable.init.map(|init| (init, self.scalar_constant(init))) {
            _ if self.scalar_of(variable.ty.id).is_none() => "must be a scalar",
            None => "needs a default value",
            Some((ExprId::ERROR, _)) => return Entity::Error,
            Some((_, None)) => "needs a default value that is a constant",
            Some((_, Some((_, bits)))) => {
                variable.init =
                    Some(self.push(ExprKind::Constant(bits), variable.ty.id, variable.loc));
                return Entity::Global(self.add_global(variable, Storage::SpecConstant));
            }
        };
        self.error(variable.loc, format!("a specialisation constant {problem}"));
        Entity::Error
    }

    fn static_variable(&mut self, variable: Variable, storage: Storage) -> Entity {
        let (ty, loc, init) = (variable.ty, variable.loc, variable.init);
        let awaits_definition = self.frame.record.is_some() && init.is_none();
        if !awaits_definition && !self.check_storable(ty.id, loc) {
            return Entity::Error;
        }
        self.note_coherence(ty);
        let id = self.add_global(variable, storage);
        let constant = init.filter(|_| ty.is_const());
        self.declarations.global_constants[id.0 as usize] = constant;
        let is_scalar = self.scalar_of(ty.id).is_some();
        let value =
            constant.filter(|_| is_scalar || ty.id.is_vector()).and_then(|c| self.evaluate(c));
        if storage == Storage::StaticLocal {
            self.emit(StmtKind::Static(id), loc);
        } else if !self.frame.lazy && self.scopes.local_count() == 1 {
            let bits = value.as_ref().map(|value| value.elements().iter().map(|e| e.1).collect());
            self.program.globals[id.0 as usize].exported_value = bits;
        }
        match value {
            Some(value) if is_scalar => Entity::Constant(ty.id, value.elements()[0].1),
            _ if constant == Some(ExprId::ERROR) => Entity::Error,
            _ => Entity::Global(id),
        }
    }

    pub(super) fn add_global(&mut self, variable: Variable, storage: Storage) -> GlobalId {
        let Variable { name, loc, ty, init, decorations, .. } = variable;
        let name = self.qualify(self.frame.scope, name);
        self.push_global(name, ty, loc, storage, init, decorations.annotations)
    }

    pub(super) fn push_global(
        &mut self,
        name: Name,
        ty: Ty,
        loc: Loc,
        storage: Storage,
        init: Option<ExprId>,
        annotations: Annotations,
    ) -> GlobalId {
        let (is_const, exported_value, block) = (ty.is_const(), None, None);
        let global = Global {
            name,
            ty: ty.id,
            loc,
            storage,
            init,
            is_const,
            exported_value,
            block,
            annotations,
        };
        self.program.globals.push(global);
        self.declarations.global_constants.push(None);
        GlobalId(self.program.globals.len() as u32 - 1)
    }

    /// `float S::member = …`.
    fn member_definition(
        &mut self,
        specifiers: &Specifiers,
        mut variable: Variable,
        scope: NodeId,
    ) {
        let (name, loc) = (variable.name, variable.loc);
        let Some(scope) = self.scope_named(scope) else {
            self.declared_value(specifiers, &mut { Ty::ERROR });
            return;
        };
        let binding = self.scopes.own(scope, name, Want::Any);
        let declared = match self.scopes.entity(binding) {
            Entity::Global(id) => Some((id, self.program.global(id).ty)),
            _ => None,
        };
        if let (Some((_, ty)), Type::Array(_, 0)) = (declared, self.cx.types.get(variable.ty.id)) {
            variable.ty.id = ty;
        }
        let frame = Frame { scope: self.member_scope(scope), ..self.frame };
        variable.init =
            self.within(frame, |sema| sema.declared_value(specifiers, &mut variable.ty));
        let is_member = matches!(self.scopes.get(scope).kind, ScopeKind::Record(_));
        match declared {
            _ if variable.init.is_none() && binding != 0 => {}
            Some((old, ty)) if is_member && self.program.global(old).storage == Storage::Static => {
                let is_unsized = matches!(self.cx.types.get(ty), Type::Array(_, 0));
                if ty != variable.ty.id && !is_unsized && !variable.ty.is_error() {
                    self.error(loc, format!("this member was declared as `{}`", self.show(ty)));
                    return;
                }
                let new = GlobalId(self.program.globals.len() as u32);
                let entity =
                    self.within(frame, |sema| sema.static_variable(variable, Storage::Static));
                self.scopes.bindings[binding as usize].entity = entity;
                if !matches!(entity, Entity::Error) {
                    self.declarations.defined_later.insert(old, new);
                }
            }
            // An explicit specialisation replaces what the template defines.
            None if matches!(self.scopes.entity(binding), Entity::Constant(..))
                && !variable.ty.is_error() =>
            {
                let entity =
                    self.within(frame, |sema| sema.static_variable(variable, Storage::Static));
                self.scopes.bindings[binding as usize].entity = entity;
            }
            _ => {
                let owner = self.text(self.scopes.get(scope).name);
                self.error(loc, format!("`{owner}` has no static member `{}`", self.text(name)));
            }
        }
    }

    /// Points the uses of static members that precede their definitions at those.
    pub(super) fn redirect_static_members(&mut self) {
        let moves = &self.declarations.defined_later;
        if moves.is_empty() {
            return;
        }
        for expr in &mut self.program.exprs {
            while let ExprKind::Global(id) = expr.kind
                && let Some(&new) = moves.get(&id)
            {
                expr.kind = ExprKind::Global(new);
                expr.ty = self.program.globals[new.0 as usize].ty;
            }
        }
    }
}
