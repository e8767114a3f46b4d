//! Globals other than resources, and the order in which statics are initialised.

use spirv::StorageClass;

use super::{Lowerer, Place};
use crate::base::hash::FastMap;
use crate::base::intern::Name;
use crate::base::lists::{CollectVec, sort_by_key};
use crate::hir::{self, Attribute, ExprId, ExprKind, GlobalId, Storage};
use crate::ir::{self, Decoration, Need, Op, Value, flag};
use crate::target::Feature;
use crate::types::eval::{self, UnaryOp};
use crate::types::{Scalar, TypeId};

#[derive(Default)]
pub(super) struct Statics {
    /// An `Op::Static`, or the value itself of a constant.
    values: FastMap<GlobalId, Value>,
    variables: Vec<Value>,
    /// Each returns the first value of its variable.
    initializers: Vec<(GlobalId, Value, ir::FunctionId)>,
    /// A function that puts them all back as they began, if anything calls it.
    restart: Option<ir::FunctionId>,
}

impl Lowerer<'_, '_> {
    pub(super) fn global(&mut self, id: GlobalId) -> Place {
        let global = self.hir.global(id);
        if global.storage == Storage::Spirv
            && let Some(place) = super::entry::inline_input(self, global)
        {
            return place;
        }
        let value = match global.storage {
            Storage::Static | Storage::StaticLocal => match self.statics.values.get(&id) {
                Some(&known) => known,
                None => self.declare_static(id),
            },
            _ if !self.shared.globals[id.0 as usize].is_none() => {
                self.shared.globals[id.0 as usize]
            }
            _ => {
                let value = self.declare_shared(global);
                if let Some(variable) = self.b.module.global_of(value) {
                    self.b.module[variable].lengths = self.lengths(id);
                }
                self.shared.globals[id.0 as usize] = value;
                value
            }
        };
        if let Op::Static(_) = self.b.module.op(value) {
            self.describe_static(global, value);
        }
        if self.b.module.op(value).is_pointer() {
            Place::Pointer(value)
        } else {
            Place::Value(value)
        }
    }

    fn declare_shared(&mut self, global: &hir::Global) -> Value {
        match global.storage {
            Storage::SpecConstant => self.declare_spec_constant(global),
            Storage::GroupShared | Storage::Private | Storage::Spirv => {
                self.declare_variable(global)
            }
            _ => self.b.undefined(global.ty),
        }
    }

    fn declare_spec_constant(&mut self, global: &hir::Global) -> Value {
        let id = global.annotations.find(|attribute| match attribute {
            Attribute::ConstantId(id) => Some(*id),
            _ => None,
        });
        let default = match global.init {
            Some(init) => self.value(init),
            None => self.b.zero(global.ty),
        };
        let scalar = self.b.ty(default).element();
        let number = self.b.module.constant(default).map(|bits| eval::to_f64(scalar, bits));
        let feature = match scalar {
            Scalar::I16 | Scalar::U16 => Some(Feature::ShortSpecConstants),
            Scalar::I64 | Scalar::U64 => Some(Feature::LongSpecConstants),
            _ => number.is_some_and(|it| !it.is_finite()).then_some(Feature::InfiniteSpecConstants),
        };
        let cx = &mut *self.b.cx;
        if let Some(feature) = feature {
            cx.target.require(feature, global.loc, &mut cx.reporter);
        }
        let largest = cx.target.limits.largest_spec_id;
        if id > Some(largest) {
            let why = format!("takes no id above {largest} for a constant");
            cx.reporter.error(global.loc, cx.target.says(&why));
        }
        let wanted =
            ir::SpecConstant { name: global.name, id: id.unwrap_or(0), default, live: false };
        let key = (wanted.name, wanted.id, default);
        let module = &mut *self.b.module;
        let index = *module.spec_constant_indices.get_or_insert_with(key, || {
            module.spec_constants.push(wanted);
            module.spec_constants.len() - 1
        });
        self.b.fixed(Op::SpecConstant(ir::SpecConstantId(index as u32)), 0, self.b.ty(default), &[])
    }

    fn declare_variable(&mut self, global: &hir::Global) -> Value {
        let is_private = global.storage == Storage::Private;
        let class = if is_private { StorageClass::Private } else { StorageClass::Workgroup };
        let mut variable = ir::Global::new(global.name, global.ty, class, global.loc);
        for (attribute, _) in &global.annotations.attributes {
            match *attribute {
                Attribute::ExtBuiltinInput(builtin) | Attribute::ExtBuiltinOutput(builtin) => {
                    let is_input = matches!(attribute, Attribute::ExtBuiltinInput(_));
                    super::entry::make_builtin(self, &mut variable, builtin, is_input);
                }
                Attribute::ExtStorageClass(class) => match StorageClass::from_u32(class) {
                    Some(class) => variable.class = class,
                    None => {
                        variable.needs.push(Need::Error(format!("unknown storage class {class}")))
                    }
                },
                _ => {}
            }
        }
        variable.decorations.extend(self.inline_decorations(&global.annotations));
        variable.needs.extend(self.inline_needs(&global.annotations));
        self.b.add_global(variable)
    }

    /// What `vk::ext_decorate` and its kin ask for.
    pub fn inline_decorations(&mut self, annotations: &hir::Annotations) -> Vec<Decoration> {
        let decoration = |(attribute, _): &(Attribute, _)| match attribute {
            Attribute::ExtDecorate(kind, words) => Some(Decoration::Literals(*kind, words.clone())),
            Attribute::ExtDecorateString(kind, texts) => {
                Some(Decoration::Strings(*kind, texts.clone()))
            }
            Attribute::ExtDecorateId(kind, operands) => Some(Decoration::Ids(
                *kind,
                operands.iter().map(|&operand| self.value(operand)).collect_vec(),
            )),
            _ => None,
        };
        annotations.attributes.iter().filter_map(decoration).collect_vec()
    }

    pub(super) fn decorate_members(&mut self) {
        for (&(record, index), annotations) in self.hir.field_annotations.iter() {
            super::builtin::check_inline_attributes(self.b.cx, annotations);
            for decoration in self.inline_decorations(annotations) {
                if !self.b.module.member_decorations.contains(&(record, index, decoration.clone()))
                {
                    self.b.module.member_decorations.push((record, index, decoration));
                }
            }
        }
    }

    /// What `vk::ext_capability`, `vk::ext_extension` and `vk::spvexecutionmode` ask for.
    pub fn inline_needs(&mut self, annotations: &hir::Annotations) -> Vec<Need> {
        super::builtin::check_inline_attributes(self.b.cx, annotations);
        let need = |(attribute, _): &(Attribute, _)| match attribute {
            Attribute::ExtCapability(capability) => Some(Need::RawCapability(*capability)),
            Attribute::ExtExtension(name) => {
                Some(Need::Extension(self.b.cx.names.text(*name).to_owned().into()))
            }
            Attribute::ExtExecutionMode(mode, operands) => {
                Some(Need::Mode(*mode, operands.clone()))
            }
            _ => None,
        };
        let implied = |(attribute, _): &(Attribute, _)| match *attribute {
            Attribute::ExtExecutionMode(mode, _) => super::builtin::mode_capability(mode),
            _ => None,
        };
        let attributes = annotations.attributes.iter();
        attributes
            .clone()
            .filter_map(need)
            .chain(attributes.filter_map(implied).map(Need::Capability))
            .collect_vec()
    }

    fn new_static(&mut self, name: Name, ty: TypeId) -> Value {
        let index = self.b.module.static_count;
        self.b.module.static_count += 1;
        let variable = self.b.fixed(Op::Static(index), 0, self.b.machine(ty), &[]);
        self.b.module.name(variable, name);
        self.statics.variables.push(variable);
        variable
    }

    /// A static at file scope, or a static local that is used before its declaration is lowered.
    fn declare_static(&mut self, id: GlobalId) -> Value {
        let global = self.hir.global(id);
        // An initialiser that reads its own variable sees zero.
        let mut value = self.b.zero(global.ty);
        self.statics.values.insert(id, value);
        match global.init {
            Some(init) if global.storage == Storage::Static => {
                let function = self.b.module.declare_function(global.name);
                let loc = self.b.loc;
                let outer = self.b.begin_function();
                let site = self.b.module.site();
                self.enter_function(None);
                let first = self.value(init);
                self.b.module.set_site(site);
                let is_constant = global.is_const
                    && self.b.module.has(first, flag::FIXED)
                    && !self.has_effects(init);
                self.b.end_function(function, first, outer);
                self.b.loc = loc;
                value = if is_constant { first } else { self.new_static(global.name, global.ty) };
                if !is_constant {
                    self.statics.initializers.push((id, value, function));
                }
            }
            _ => value = self.new_static(global.name, global.ty),
        }
        self.statics.values.insert(id, value);
        value
    }

    /// The declaration of a static local.
    pub(super) fn static_local(&mut self, id: GlobalId) {
        let global = self.hir.global(id);
        let Some(init) = global.init else { return };
        let before = self.b.body.insts.len;
        if !self.has_effects(init) {
            let first = self.value(init);
            if self.b.module.has(first, flag::FIXED) {
                return self.constant_static_local(id, first);
            }
            self.b.body.insts.len = before;
        }
        let variable = self.new_static(global.name, global.ty);
        let done = self.new_static(Name::EMPTY, TypeId::BOOL);
        self.statics.values.insert(id, variable);
        let was_done = self.b.load(done);
        let first_time = self.b.unary(UnaryOp::Not, was_done);
        self.b.begin_if(first_time);
        let first = self.value(init);
        self.b.store(variable, first);
        self.b.end();
        let yes = self.b.bool(true);
        self.b.store(done, yes);
    }

    fn constant_static_local(&mut self, id: GlobalId, first: Value) {
        let global = self.hir.global(id);
        let value = if global.is_const { first } else { self.new_static(global.name, global.ty) };
        self.statics.values.insert(id, value);
        if !global.is_const {
            let function = self.b.module.declare_function(global.name);
            self.b.module[function].result = first;
            self.statics.initializers.push((id, value, function));
        }
    }

    /// Such an initialiser runs even if nothing uses its variable.
    pub(super) fn keep_initializers_with_effects(&mut self) {
        let has_effects = |global: &hir::Global| {
            matches!((global.storage, global.init, &global.exported_value),
                (Storage::Static, Some(init), None) if self.has_effects(init))
        };
        let statics = self.shared.statics_with_effects.clone().unwrap_or_else(|| {
            let all = (0..).map(GlobalId).zip(&self.hir.globals);
            all.filter(|(_, global)| has_effects(global)).map(|(id, _)| id).collect()
        });
        for &id in statics.iter() {
            self.global(id);
        }
        self.shared.statics_with_effects = Some(statics);
    }

    pub(super) fn has_mutable_statics(&self) -> bool {
        self.statics.values.keys().any(|&id| !self.hir.global(id).is_const)
    }

    /// Errs towards yes.
    pub(super) fn has_effects(&self, expr: ExprId) -> bool {
        use ExprKind::*;
        let any = |list| self.hir.expr_list(list).iter().any(|&operand| self.has_effects(operand));
        match self.hir.expr(expr).kind {
            Error | Constant(_) | String(_) | Local(_) | Global(_) | This => false,
            Contents(x) | Field(x, _) | Bits { word: x, .. } | Swizzle { base: x, .. } => {
                self.has_effects(x)
            }
            Heap(x) | Unary(_, x) | Convert(x) => self.has_effects(x),
            Index(x, y) | Binary(_, x, y) | Comma(x, y) => {
                self.has_effects(x) || self.has_effects(y)
            }
            Conditional(x, y, z) | Select(x, y, z) | Sample { image: x, level: y, position: z } => {
                self.has_effects(x) || self.has_effects(y) || self.has_effects(z)
            }
            Construct(list) => any(list),
            Builtin(builtin, list) => !super::builtin::is_pure(builtin) || any(list),
            _ => true,
        }
    }

    /// Gives every static its first value again, for code that is a phase of its own.
    pub(super) fn restart_statics(&mut self) {
        let module = &mut *self.b.module;
        let restart =
            *self.statics.restart.get_or_insert_with(|| module.declare_function(Name::EMPTY));
        self.b.call(restart, TypeId::VOID, &[]);
    }

    pub(super) fn start_up(&mut self, wrapper: ir::FunctionId) -> (ir::FunctionId, Vec<Value>) {
        let variables = std::mem::take(&mut self.statics.variables);
        let mut initializers = std::mem::take(&mut self.statics.initializers);
        // Constants come first, as in C++: an earlier initialiser's calls may read them.
        sort_by_key(&mut initializers, |&(id, _, function)| {
            let first = self.b.module[function].result;
            let has_effects = self.hir.global(id).init.is_some_and(|init| self.has_effects(init));
            (has_effects || !self.b.module.has(first, flag::FIXED), id.0)
        });
        if let Some(restart) = self.statics.restart {
            let outer = self.b.begin_function();
            for &variable in &variables {
                if !self.b.cx.types.has_handle(self.b.ty(variable)) {
                    let zero = self.b.zero(self.b.ty(variable));
                    self.b.store(variable, zero);
                }
            }
            self.run_initializers(&initializers);
            self.b.end_function(restart, Value::NONE, outer);
        }
        let root = self.b.module.declare_function(Name::EMPTY);
        let outer = self.b.begin_function();
        self.run_initializers(&initializers);
        self.b.call(wrapper, TypeId::VOID, &[]);
        self.b.end_function(root, Value::NONE, outer);
        (root, variables)
    }

    fn run_initializers(&mut self, initializers: &[(GlobalId, Value, ir::FunctionId)]) {
        for &(id, variable, function) in initializers {
            self.b.loc = self.hir.global(id).loc;
            let first = self.b.call(function, self.b.ty(variable), &[]);
            self.b.store(variable, first);
        }
    }
}
