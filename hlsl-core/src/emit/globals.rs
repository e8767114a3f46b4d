//! Variables that have no layout: stage variables, groupshared memory, locals and constant tables.

use spirv::{Capability, Decoration as Kind, Op as Spv, StorageClass};

use super::section::text_words;
use super::{Emitter, Id, Key};
use crate::base::lists::CollectVec;
use crate::ir::{Decoration, Global, GlobalId, Op, Value};
use crate::types::{Type, TypeId};

impl Emitter<'_> {
    pub(super) fn new_global(
        &mut self,
        class: StorageClass,
        ty: Id,
        initializer: Option<Id>,
    ) -> Id {
        let pointer = self.pointer_type(class, ty);
        let id = self.fresh();
        let operands = [class as u32, initializer.unwrap_or(0)];
        self.out.globals.put_result(
            Spv::Variable as u32,
            pointer,
            id,
            &operands[..1 + initializer.is_some() as usize],
        );
        id
    }

    /// The variable of a global, which joins the entry point's interface.
    pub(super) fn global(&mut self, index: GlobalId) -> Id {
        let id = self.once(Key::Global(index), &mut |e| e.declare_global(index));
        self.function.interface.insert(id, self.module[index].class);
        id
    }

    /// Whether its type is [`Self::type_without_vectors`]. That makes each lane a scalar, and gives
    /// stages that are compiled together, each with its own structs, one type of task payload.
    pub(super) fn is_declared_by_shape(&self, global: &Global) -> bool {
        global.has_atomic_lanes
            || (global.class == StorageClass::TaskPayloadWorkgroupEXT
                && self.module.entries.len() > 1)
    }

    fn declare_global(&mut self, index: GlobalId) -> Id {
        let global = &self.module[index];
        if !global.lengths.is_empty() {
            return self.specialized_variable(global);
        }
        let mut ty = match global.rule {
            Some(rule) => {
                let block = self.stored_struct(global.ty, rule, false);
                self.decorate(block, Kind::Block, &[]);
                block
            }
            None if self.is_declared_by_shape(global) => self.type_without_vectors(global.ty),
            None => self.ty(global.ty),
        };
        if global.per_vertex {
            ty = self.array_type(ty, 3, 0);
        }
        if matches!(global.class, StorageClass::Input | StorageClass::Output)
            && self.has_16_bits(global.ty)
        {
            self.capability(Capability::StorageInputOutput16);
        }
        let id = match global.class {
            StorageClass::TaskPayloadWorkgroupEXT => self.task_payload(ty),
            class => self.new_global(class, ty, None),
        };
        self.name(id, self.cx.names.text(global.name));
        for decoration in &global.decorations {
            self.apply(id, decoration);
        }
        if global.class == StorageClass::Workgroup && self.module.debug.is_some() {
            self.describe_global(global, id);
        }
        if global.per_vertex {
            self.decorate(id, Kind::PerVertexKHR, &[]);
        }
        id
    }

    /// NVIDIA's driver gives each payload variable of a module its own memory, so a mesh shader
    /// sees what the amplification shader wrote only if both use the same one.
    fn task_payload(&mut self, ty: Id) -> Id {
        let class = StorageClass::TaskPayloadWorkgroupEXT;
        let first = self.once(Key::FirstPayloadType, &mut |_| ty);
        if first != ty && !self.cx.options.library {
            self.error(
                "the mesh shader's payload has another type than the amplification shader's"
                    .to_owned(),
            );
        }
        self.once(Key::Payload(ty), &mut |e| e.new_global(class, ty, None))
    }

    /// The inline decorations of the fields of `ty`. A struct with a layout has its own offsets.
    pub(super) fn apply_to_members(&mut self, id: Id, ty: TypeId, with_offsets: bool) {
        let Type::Struct(record) = self.cx.types.get(ty) else { return };
        for (_, index, decoration) in
            self.module.member_decorations.iter().filter(|entry| entry.0 == record)
        {
            if with_offsets || !decoration.is(Kind::Offset) {
                self.apply_to(&[id, *index], decoration);
            }
        }
    }

    pub(super) fn apply(&mut self, id: Id, decoration: &Decoration) {
        // The Vulkan model says these of each access.
        let is_restated = decoration.is(Kind::Coherent) || decoration.is(Kind::Volatile);
        if !(is_restated && self.has_vulkan_model) {
            self.apply_to(&[id], decoration);
        }
    }

    /// `target` is an id, or a struct and a member.
    fn apply_to(&mut self, target: &[u32], decoration: &Decoration) {
        let (op, kind, operands) = match decoration {
            Decoration::Literals(kind, words) => (Spv::Decorate, kind, words.clone()),
            Decoration::Ids(kind, values) => {
                (Spv::DecorateId, kind, values.iter().map(|&value| self.id(value)).collect_vec())
            }
            Decoration::Strings(kind, texts) => (
                Spv::DecorateString,
                kind,
                texts.iter().flat_map(|&text| text_words(self.cx.names.text(text))).collect_vec(),
            ),
        };
        if *kind == Kind::UserTypeGOOGLE as u32 {
            self.extension("SPV_GOOGLE_user_type");
        }
        let is_semantic = *kind == Kind::UserSemantic as u32;
        if (is_semantic || op == Spv::DecorateId)
            && self.module.version < if is_semantic { 4 } else { 2 }
        {
            self.extension("SPV_GOOGLE_hlsl_functionality1");
        } else if op == Spv::DecorateString && self.module.version < 4 {
            self.extension("SPV_GOOGLE_decorate_string");
        }
        let op = match (op, target.len()) {
            (_, 1) => op,
            (Spv::DecorateString, _) => Spv::MemberDecorateString,
            _ => Spv::MemberDecorate,
        };
        self.out.decorations.put_parts(op as u32, &[target, &[*kind]].concat(), &operands);
    }

    pub(super) fn new_local(&mut self, ty: TypeId, zeroed: bool) -> Id {
        let operands = [StorageClass::Function as u32, if zeroed { self.zero(ty) } else { 0 }];
        let ty = self.ty(ty);
        let pointer = self.pointer_type(StorageClass::Function, ty);
        let id = self.fresh();
        self.function.variables.put_result(
            Spv::Variable as u32,
            pointer,
            id,
            &operands[..1 + zeroed as usize],
        );
        id
    }

    /// The variable of a `Variable` or a `NewQuery`.
    pub(super) fn local(&mut self, value: Value) -> Id {
        if self.ids[value.0 as usize] == 0 {
            self.ids[value.0 as usize] = self.new_local(
                self.module.ty(value),
                matches!(self.module.op(value), Op::Variable { zeroed: true, .. }),
            );
            if let Some(name) = self.module.name_of(value).filter(|_| self.has_lines()) {
                self.name(self.ids[value.0 as usize], self.cx.names.text(name));
            }
        }
        self.ids[value.0 as usize]
    }

    /// The variable that holds a copy of a value. One that is computed was stored where it was made.
    pub(super) fn spill(&mut self, value: Value) -> (Id, StorageClass) {
        let (value, ty) = (self.module.unwrapped(value), self.module.ty(value));
        let key = Key::Table(value);
        if let Some(&variable) = self.function.spills.get(&value) {
            return (variable, StorageClass::Function);
        } else if self.declared.contains_key(&key) || self.is_declarable(value) {
            let id = self.once(key, &mut |e| {
                let ty = e.ty(ty);
                let table = e.id(value);
                e.new_global(StorageClass::Private, ty, Some(table))
            });
            self.function.interface.insert(id, StorageClass::Private);
            return (id, StorageClass::Private);
        }
        let variable = self.new_local(ty, false);
        let contents = self.id(value);
        self.function.prologue.put(Spv::Store, &[variable, contents]);
        self.function.spills.insert(value, variable);
        (variable, StorageClass::Function)
    }

    /// Copies a value that was just computed into a variable.
    pub(super) fn store_spill(&mut self, value: Value) {
        let variable = self.new_local(self.module.ty(value), false);
        self.function.code.put(Spv::Store, &[variable, self.ids[value.0 as usize]]);
        self.function.spills.insert(value, variable);
    }
}
