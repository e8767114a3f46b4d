//! Variables that outlive a call: statics, and the globals that a host or a pipeline provides.

use super::variable::{STORED, Variable};
use crate::base::hash::FastSet;
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::hir::{Annotations, Attribute, ExprId, ExprKind, Global, GlobalId, StmtKind, Storage};
use crate::sema::scope::{Entity, ScopeKind, Want};
use crate::sema::ty::Ty;
use crate::sema::{Frame, Sema, report};
use crate::syntax::ast::{NodeId, Specifiers};
use crate::syntax::names::{self, bit};
use crate::types::{BufferKind, ObjectKind, Type, TypeId};

impl Sema<'_, '_> {
    pub fn global_variable(&mut self, mut variable: Variable) {
        let name = variable.name;
        let loc = variable.loc;
        let ty = variable.ty.id;
        if self.cx.types.innermost(ty) == TypeId::STRING {
            return self.string_variable(name, variable.init, loc);
        }
        let annotations = &variable.decorations.annotations;
        let is_block =
            annotations.has(&Attribute::PushConstant) || annotations.has(&Attribute::ShaderRecord);
        let storage = self.storage_of(&variable);
        let is_in_buffer = storage.is_none()
            || storage == Some(Storage::GroupShared) && self.frame.buffer.is_some();
        if variable.decorations.offset.is_some() && !is_in_buffer {
            self.warn(
                report::IGNORED_ATTRIBUTE,
                loc,
                "this variable lies in no buffer, so its offset is ignored",
            );
        }
        if ty != TypeId::ERROR && !is_block {
            self.check_global_attributes(&variable, storage);
        }
        let entity = match storage {
            _ if ty == TypeId::ERROR => Entity::Error,
            _ if is_block => self.unbound_block(variable),
            None => self.buffer_member(variable),
            Some(Storage::SpecConstant) => {
                self.keep_place_in_buffer(&variable, "a specialisation constant");
                self.specialization_constant(variable)
            }
            Some(storage @ (Storage::Static | Storage::StaticLocal)) => {
                self.static_variable(variable, storage)
            }
            Some(storage) => {
                if storage == Storage::GroupShared && self.check_storable(ty, loc) {
                    self.keep_place_in_buffer(&variable, "`groupshared`");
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

    pub fn check_global_attributes(&mut self, variable: &Variable, storage: Option<Storage>) {
        use BufferKind::{Append, Consume, Structured};
        let types = &self.cx.types;
        let kind = types.as_object(types.innermost(variable.ty.id)).map(|object| object.kind);
        let is_bound = matches!(storage, Some(Storage::Resource | Storage::Spirv));
        let is_image = matches!(kind, Some(ObjectKind::Image(_)));
        let is_counted = match kind {
            Some(ObjectKind::Buffer(Structured | Append | Consume, access)) => access.writable(),
            _ => false,
        };
        let annotations = &variable.decorations.annotations;
        let is_input = annotations
            .find(|one| matches!(one, Attribute::ExtBuiltinInput(_)).then_some(()))
            .is_some();
        let is_static = variable.modifiers & bit(names::STATIC) != 0;
        let is_sampler = matches!(kind, Some(ObjectKind::Sampler | ObjectKind::ComparisonSampler));
        let may_specialize =
            self.frame.function.is_none() && variable.modifiers & bit(names::GROUPSHARED) == 0;
        for (attribute, loc) in &annotations.attributes {
            let message = match attribute {
                Attribute::Binding { .. } if is_static => {
                    self.warn(
                        report::IGNORED_ATTRIBUTE,
                        *loc,
                        "a `static` variable has no binding",
                    );
                    continue;
                }
                Attribute::Binding { .. } if !is_bound => {
                    "only a resource that the host binds can have a binding"
                }
                Attribute::CounterBinding(_) if !is_counted => {
                    "only a structured buffer that can be written has a counter"
                }
                Attribute::InputAttachmentIndex(_) if !is_image => {
                    "only a `SubpassInput` can have an attachment index"
                }
                Attribute::InputAttachmentIndex(_) if is_static => {
                    "an input attachment cannot be `static`"
                }
                Attribute::CombinedImageSampler if !is_image && !is_sampler => {
                    "only a texture and a sampler can be combined"
                }
                Attribute::ConstantId(_) if !may_specialize => {
                    "a specialisation constant must be a global that is not `groupshared`"
                }
                Attribute::ImageFormat(_) if !is_image => {
                    "only a texture or a typed buffer can have a format"
                }
                Attribute::ExtBuiltinInput(_) if !is_static || !variable.ty.is_const() => {
                    "a built-in input must be `static const`"
                }
                Attribute::ExtBuiltinOutput(_) if is_input => {
                    "a built-in cannot be both an input and an output"
                }
                Attribute::ExtBuiltinOutput(_) if !is_static || variable.ty.is_const() => {
                    "a built-in output must be `static`, and not `const`"
                }
                _ => continue,
            };
            self.error(*loc, message).note(variable.loc, "on this variable");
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
            // As in DXC, a struct without members is one of resources, and no part of `$Globals`.
            0 if self.frame.buffer.is_none()
                && variable.init.is_none()
                && self.is_empty_struct(variable.ty.id) =>
            {
                Some(Storage::Resource)
            }
            0 => None,
            stored if stored & bit(names::GROUPSHARED) != 0 => Some(Storage::GroupShared),
            _ if self.frame.function.is_some() => Some(Storage::StaticLocal),
            _ => Some(Storage::Static),
        })
    }

    fn is_empty_struct(&self, ty: TypeId) -> bool {
        let ty = self.cx.types.innermost(ty);
        matches!(self.cx.types.get(ty), Type::Struct(_)) && self.cx.types.scalar_count(ty) == 0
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
                self.declarations.has_spec_constants = true;
                return Entity::Global(self.add_global(variable, Storage::SpecConstant));
            }
        };
        self.error(variable.loc, format!("a specialisation constant {problem}"));
        Entity::Error
    }

    fn static_variable(&mut self, variable: Variable, storage: Storage) -> Entity {
        let ty = variable.ty;
        let loc = variable.loc;
        let init = variable.init;
        let awaits_definition = self.frame.record.is_some() && init.is_none();
        if !awaits_definition && !self.check_storable(ty.id, loc) {
            return Entity::Error;
        }
        self.note_coherence(ty);
        let id = self.add_global(variable, storage);
        if awaits_definition {
            self.declarations.undefined_statics.push(id);
        }
        let constant = init.filter(|_| ty.is_const());
        self.declarations.global_constants[id.0 as usize] = constant;
        let is_scalar = self.scalar_of(ty.id).is_some();
        let value = constant
            .filter(|_| is_scalar || ty.id.is_vector() || self.cx.options.is_shared_header)
            .and_then(|c| self.try_evaluate(c));
        if storage == Storage::StaticLocal {
            self.emit(StmtKind::Static(id), loc);
        } else if !self.frame.lazy && self.scopes.local_count() == 1 {
            let bits =
                value.as_ref().map(|value| value.elements().iter().map(|e| e.1).collect_vec());
            self.program.globals[id.0 as usize].exported_value = bits;
        }
        match value {
            Some(value) if is_scalar => Entity::Constant(ty.id, value.elements()[0].1),
            _ if constant == Some(ExprId::ERROR) => Entity::Error,
            _ => Entity::Global(id),
        }
    }

    pub fn add_global(&mut self, variable: Variable, storage: Storage) -> GlobalId {
        let Variable { name, loc, ty, init, decorations, .. } = variable;
        let name = self.qualify(self.frame.scope, name);
        self.push_global(name, ty, loc, storage, init, decorations.annotations)
    }

    pub fn push_global(
        &mut self,
        name: Name,
        ty: Ty,
        loc: Loc,
        storage: Storage,
        init: Option<ExprId>,
        annotations: Annotations,
    ) -> GlobalId {
        let is_const = ty.is_const();
        let exported_value = None;
        let block = None;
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
    pub fn member_definition(
        &mut self,
        specifiers: &Specifiers,
        mut variable: Variable,
        scope: NodeId,
    ) {
        let name = variable.name;
        let loc = variable.loc;
        let Some(scope) = self.scope_named(scope) else {
            variable.ty = Ty::ERROR;
            self.declared_value(specifiers, &mut variable.ty);
            return;
        };
        let earlier = self.scopes.own(scope, name, Want::Any);
        let declared = match earlier {
            Entity::Global(id) => Some((id, self.program.global(id).ty)),
            _ => None,
        };
        if let (Some((_, ty)), Type::Array(_, 0)) = (declared, self.cx.types.get(variable.ty.id)) {
            variable.ty.id = ty;
        }
        let frame = Frame { scope: self.member_scope(scope), ..self.frame };
        variable.init =
            self.within(frame, |sema| sema.declared_value(specifiers, &mut variable.ty));
        let is_member = matches!(self.scopes.kind(scope), ScopeKind::Record(_));
        if let Some((id, _)) = declared {
            self.declarations.undefined_statics.retain(|&other| other != id);
        }
        match declared {
            _ if variable.init.is_none() && earlier != Entity::None => {}
            Some((old, ty)) if is_member && self.program.global(old).storage == Storage::Static => {
                let is_unsized = matches!(self.cx.types.get(ty), Type::Array(_, 0));
                if ty != variable.ty.id && !is_unsized && !variable.ty.is_error() {
                    self.error(loc, format!("this member was declared as `{}`", self.show(ty)));
                    return;
                }
                let new = GlobalId(self.program.globals.len() as u32);
                let entity =
                    self.within(frame, |sema| sema.static_variable(variable, Storage::Static));
                self.scopes.rebind(scope, name, entity);
                if !matches!(entity, Entity::Error) {
                    self.declarations.defined_later.insert(old, new);
                }
            }
            // An explicit specialisation replaces what the template defines.
            None if matches!(earlier, Entity::Constant(..)) && !variable.ty.is_error() => {
                let entity =
                    self.within(frame, |sema| sema.static_variable(variable, Storage::Static));
                self.scopes.rebind(scope, name, entity);
            }
            _ => {
                let owner = self.text(self.scopes.name(scope));
                self.error(loc, format!("`{owner}` has no static member `{}`", self.text(name)));
            }
        }
    }

    /// Runs once every template has been instantiated.
    pub fn check_undefined_statics(&mut self) {
        let mut undefined: FastSet<_> = self.declarations.undefined_statics.drain(..).collect();
        for index in 0..if undefined.is_empty() { 0 } else { self.program.exprs.len } {
            let used = self.program.exprs[index];
            if let ExprKind::Global(id) = used.kind
                && undefined.remove(&id)
            {
                let Global { name, loc, .. } = *self.program.global(id);
                let message =
                    format!("`{}` is never defined, so it starts as zero", self.text(name));
                self.warn(report::UNDEFINED_STATIC, used.loc, message).note(loc, "declared here");
            }
        }
    }

    /// Points the uses of static members that precede their definitions at those.
    pub fn redirect_static_members(&mut self) {
        let moves = &self.declarations.defined_later;
        if moves.is_empty() {
            return;
        }
        for expr in self.program.exprs.tail_mut(0) {
            while let ExprKind::Global(id) = expr.kind
                && let Some(&new) = moves.get(&id)
            {
                expr.kind = ExprKind::Global(new);
                expr.ty = self.program.globals[new.0 as usize].ty;
            }
        }
    }
}
