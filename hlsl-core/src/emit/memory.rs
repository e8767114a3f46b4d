//! Access chains, loads and stores. A value is converted to and from its layout here, a part at a time.

use spirv::{Capability, MemoryAccess, Op as Spv, StorageClass};

use super::layout::{Stored, without_bool};
use super::{Emitter, Id, Key};
use crate::base::limits;
use crate::ir::{Op, Value, flag};
use crate::types::layout::Rule;
use crate::types::{Type, TypeId};

/// Where a pointer leads. The indices that get there are in `Emitter::chain`.
#[derive(Clone, Copy)]
pub(super) struct Location {
    base: Id,
    class: StorageClass,
    /// With a layout, an HLSL type.
    ty: TypeId,
    /// The rule, and whether a matrix is row-major.
    layout: Option<(Rule, bool)>,
    /// This is a row of a matrix that is stored as an array of columns. Its index comes last.
    row: Option<Id>,
    /// The resource, for whether it is uniform.
    handle: Value,
    /// What a device address is known to be aligned to.
    alignment: u32,
    lanes_as_arrays: bool,
    /// What the chain starts from, for the memory model.
    root: Value,
}

impl Location {
    fn plain(base: Id, class: StorageClass, ty: TypeId) -> Self {
        Location {
            base,
            class,
            ty,
            layout: None,
            row: None,
            handle: Value::NONE,
            alignment: 0,
            lanes_as_arrays: false,
            root: Value::NONE,
        }
    }

    fn laid_out(base: Id, class: StorageClass, stored: Stored) -> Self {
        Location {
            layout: Some((stored.rule, stored.row_major)),
            ..Location::plain(base, class, stored.ty)
        }
    }

    fn stored(&self) -> Option<Stored> {
        self.layout.map(|(rule, row_major)| Stored { ty: self.ty, rule, row_major })
    }
}

impl Emitter<'_> {
    /// Starts a new chain. `vertex` picks from an input that is kept for each vertex.
    pub(super) fn locate(&mut self, pointer: Value, vertex: Option<Id>) -> Location {
        let inst = self.module.inst(pointer);
        if let Op::Access = inst.op {
            let step = self.module.arg(pointer, 1);
            let index = self.id(step);
            let at = self.locate(self.module.arg(pointer, 0), vertex);
            return self.step(at, index, self.module.constant(step).unwrap_or(0) as u32);
        }
        self.chain.clear();
        Location { root: pointer, ..self.locate_root(pointer, vertex) }
    }

    fn locate_root(&mut self, pointer: Value, vertex: Option<Id>) -> Location {
        let inst = self.module.inst(pointer);
        match inst.op {
            Op::Global(id) => {
                let global = &self.module[id];
                if global.per_vertex {
                    let vertex = vertex.unwrap_or_else(|| self.uint(0));
                    self.chain.push(vertex);
                }
                let at = Location::plain(self.global(id), global.class, inst.ty);
                Location {
                    layout: global.rule.map(|rule| (rule, false)),
                    lanes_as_arrays: self.is_declared_by_shape(global),
                    ..at
                }
            }
            Op::Contents | Op::LongWords | Op::Counter => self.locate_in_buffer(pointer),
            Op::Address { alignment, row_major } => {
                self.locate_address(pointer, alignment, row_major)
            }
            Op::Spill => {
                let (variable, class) = self.spill(self.module.arg(pointer, 0));
                Location::plain(variable, class, inst.ty)
            }
            Op::Texel => {
                let args = self.module.args(pointer);
                let operands =
                    [self.descriptor_pointer(args[0]).0, self.id(args[1]), self.id(args[2])];
                let texel = self.ty(inst.ty);
                let ty = self.pointer_type(StorageClass::Image, texel);
                Location::plain(
                    self.derived(args[0], Spv::ImageTexelPointer, ty, &operands),
                    StorageClass::Image,
                    inst.ty,
                )
            }
            _ => Location::plain(self.local(pointer), StorageClass::Function, inst.ty),
        }
    }

    fn locate_in_buffer(&mut self, pointer: Value) -> Location {
        let handle = self.module.arg(pointer, 0);
        let (index, element) = self.split_handle(handle);
        let (at, wrapped) = match self.module.op(pointer) {
            Op::Counter => {
                let (variable, class) = self.counter_variable(index);
                (Location::plain(variable, class, TypeId::UINT), true)
            }
            Op::LongWords => {
                let stored =
                    Stored { ty: self.module.ty(pointer), rule: Rule::Scalar, row_major: false };
                (
                    Location::laid_out(
                        self.long_words_variable(index, stored),
                        self.resource_class(index),
                        stored,
                    ),
                    true,
                )
            }
            _ => {
                let (stored, wrapped) = self.buffer_contents(index);
                (
                    Location::laid_out(
                        self.resource_variable(index),
                        self.resource_class(index),
                        stored,
                    ),
                    wrapped,
                )
            }
        };
        self.chain.extend(element);
        if wrapped {
            let first = self.uint(0);
            self.chain.push(first);
        }
        Location { handle, ..at }
    }

    fn locate_address(&mut self, pointer: Value, alignment: u32, row_major: bool) -> Location {
        let inst = self.module.inst(pointer);
        let class = StorageClass::PhysicalStorageBuffer;
        let stored = Stored { ty: inst.ty, rule: Rule::storage(self.cx.options.layout), row_major };
        self.capability(Capability::PhysicalStorageBufferAddresses);
        if self.has_16_bits(inst.ty) {
            self.capability(Capability::StorageBuffer16BitAccess);
        }
        // Only a member can say how a matrix is stored.
        let wrapped = self.cx.types.innermost(inst.ty).is_matrix();
        let pointee = if wrapped {
            let key = Key::AddressBlock(inst.ty, stored.row_major);
            self.once(key, &mut |e| e.wrapper("@data", stored))
        } else if self.cx.types.fields(inst.ty).last().is_some_and(|last| self.is_unsized(last)) {
            self.once(Key::AddressBlock(inst.ty, false), &mut |e| {
                let block = e.stored_struct(inst.ty, stored.rule, true);
                e.decorate(block, spirv::Decoration::Block, &[]);
                block
            })
        } else {
            self.stored_type(stored)
        };
        let ty = self.pointer_type(class, pointee);
        let address = self.id(self.module.arg(pointer, 0));
        let base = self
            .copy_in_block(pointer, 2, &mut |e| e.instruction(Spv::ConvertUToPtr, ty, &[address]));
        if wrapped {
            let first = self.uint(0);
            self.chain.push(first);
        }
        Location { alignment, ..Location::laid_out(base, class, stored) }
    }

    /// Goes to a part. `field` is the index's value, which matters in a struct.
    fn step(&mut self, at: Location, index: Id, field: u32) -> Location {
        let types = &self.cx.types;
        let mut next =
            Location { ty: types.part(types.machine(at.ty), field), row: None, alignment: 0, ..at };
        if let Some(stored) = at.stored() {
            match types.get(at.ty) {
                Type::Struct(id) => {
                    let field = &types.record(id).fields[field as usize];
                    next.ty = field.ty;
                    next.layout = Some((stored.rule, field.row_major));
                }
                Type::Array(element, _) => next.ty = element,
                Type::Matrix(_, 2.., _)
                    if !stored.row_major && self.is_array_of_vectors(stored) =>
                {
                    return Location { row: Some(index), ..next };
                }
                _ => {}
            }
        }
        self.chain.push(index);
        self.chain.extend(at.row);
        next
    }

    /// The pointer, and the type of what it points to.
    pub(super) fn chain_to(&mut self, at: &Location) -> (Id, Id) {
        let pointee = match at.stored() {
            Some(stored) => self.stored_type(stored),
            None if at.lanes_as_arrays => self.type_without_vectors(at.ty),
            None => self.ty(at.ty),
        };
        if self.chain.is_empty() {
            return (at.base, pointee);
        }
        let ty = self.pointer_type(at.class, pointee);
        let id = self.fresh();
        self.function.code.put_parts(Spv::AccessChain as u32, &[ty, id, at.base], &self.chain);
        if self.module.has(at.handle, flag::NON_UNIFORM) {
            self.decorate(id, spirv::Decoration::NonUniform, &[]);
        }
        (id, pointee)
    }

    /// Whether memory holds the value in a type that one instruction can move.
    fn moves_whole(&mut self, at: &Location) -> bool {
        let Some(stored) = at.stored() else { return !at.lanes_as_arrays || at.ty.is_scalar() };
        let types = &self.cx.types;
        if types.scalar_count(at.ty) > limits::ELEMENTS as u64
            || matches!(types.get(at.ty), Type::Array(_, 0))
        {
            self.error(format!(
                "a `{}` cannot be copied whole: it is unsized or passes the limit of {} elements",
                self.cx.type_name(at.ty),
                limits::ELEMENTS
            ));
            return true;
        }
        let is_leaf =
            types.machine(at.ty).is_numeric() || matches!(types.get(at.ty), Type::Spirv(_));
        is_leaf && at.row.is_none() && !self.is_array_of_vectors(stored)
    }

    fn for_each_part(&mut self, at: &Location, f: &mut dyn FnMut(&mut Self, u32, Location)) {
        let depth = self.chain.len();
        for index in 0..self.cx.types.part_count(self.cx.types.machine(at.ty)) {
            if self.next_id > super::header::ID_LIMIT {
                return;
            }
            let id = self.uint(index);
            let part = self.step(*at, id, index);
            f(self, index, part);
            self.chain.truncate(depth);
        }
    }

    /// The operands that follow the pointer and value of a load or store.
    fn memory_operands(&mut self, op: Spv, at: &Location) -> Vec<u32> {
        let mut operands = Vec::new();
        if at.class == StorageClass::PhysicalStorageBuffer {
            let natural = self.cx.types.layout(at.ty, Rule::Scalar, false).align;
            operands.extend([MemoryAccess::ALIGNED.bits(), at.alignment.max(natural)]);
        }
        if self.has_vulkan_model {
            self.describe_access(op, at.root, &mut operands, 0);
        }
        operands
    }

    fn holds_bool(&self, at: &Location) -> bool {
        at.layout.is_some() && at.ty.is_numeric() && at.ty.element().is_bool()
    }

    /// The instructions that convert a scalar from and to the type that it is stored as.
    fn casts(&self, at: &Location) -> Option<[Spv; 2]> {
        at.layout.filter(|_| !at.ty.is_numeric())?;
        match self.cx.types.get(at.ty) {
            Type::Object(_) => Some([Spv::ConvertPtrToU, Spv::ConvertUToPtr]),
            Type::Enum(_) if self.cx.types.machine(at.ty) == TypeId::UINT => {
                Some([Spv::Bitcast; 2])
            }
            _ => None,
        }
    }

    pub(super) fn load(&mut self, at: &Location) -> Id {
        let machine = self.cx.types.machine(at.ty);
        if at.stored().is_some_and(|stored| self.takes_no_bytes(stored)) {
            return self.zero(machine);
        } else if !self.moves_whole(at) {
            let mut parts = Vec::new();
            self.for_each_part(at, &mut |e, _, part| parts.push(e.load(&part)));

            let ty = self.ty(machine);
            return self.instruction(Spv::CompositeConstruct, ty, &parts);
        }
        let (pointer, ty) = self.chain_to(at);
        let id = self.fresh();
        let extra = self.memory_operands(Spv::Load, at);
        self.function.code.put_parts(Spv::Load as u32, &[ty, id, pointer], &extra);
        if let Some([from_memory, _]) = self.casts(at) {
            let ty = self.ty(machine);
            return self.instruction(from_memory, ty, &[id]);
        } else if !self.holds_bool(at) {
            return id;
        }
        let ty = self.ty(machine);
        let zero = self.zero(without_bool(machine));
        self.instruction(Spv::INotEqual, ty, &[id, zero])
    }

    pub(super) fn store(&mut self, at: &Location, mut value: Id) {
        let machine = self.cx.types.machine(at.ty);
        if at.stored().is_some_and(|stored| self.takes_no_bytes(stored)) {
            return;
        } else if !self.moves_whole(at) {
            return self.for_each_part(at, &mut |e, index, part| {
                let ty = e.ty(part.ty);
                let piece = e.instruction(Spv::CompositeExtract, ty, &[value, index]);
                e.store(&part, piece);
            });
        }
        let (pointer, ty) = self.chain_to(at);
        if self.holds_bool(at) {
            let words = without_bool(machine);
            let operands = [value, self.splat_constant(words, 1), self.zero(words)];
            value = self.instruction(Spv::Select, ty, &operands);
        } else if let Some([_, to_memory]) = self.casts(at) {
            value = self.instruction(to_memory, ty, &[value]);
        }
        let extra = self.memory_operands(Spv::Store, at);
        self.function.code.put_parts(Spv::Store as u32, &[pointer, value], &extra);
    }

    /// A pointer as an operand.
    pub(super) fn pointer(&mut self, pointer: Value) -> Id {
        let at = self.locate(pointer, None);
        if self.holds_bool(&at) || self.casts(&at) == Some([Spv::Bitcast; 2]) {
            let name = self.cx.type_name(at.ty);
            self.error(format!(
                "a `{name}` in a buffer cannot be changed in place; declare it as a `uint`"
            ));
        }
        self.chain_to(&at).0
    }
}
