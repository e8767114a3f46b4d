//! Variables as values. A slot holds a variable's current value, and an undo log lets a branch be undone.
//!
//! An array that is written at a dynamic index stays in memory, unless it is short. Its place in
//! the value, which may be deep in a struct, holds a pointer to that memory instead: a cell.
//!
//! A vector that a loop writes at a dynamic index is a cell too. NVIDIA's driver runs that faster than
//! a selection for each lane.

use super::indexing::Written;
use super::{Specializer, Strategy};
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::ir::{Builder, Op, Pool, SlotId, Value, flag};
use crate::target::Rewrite;
use crate::types::eval::BinaryOp;
use crate::types::{ObjectKind, Type, TypeId};

/// Each write to a longer array, or to a struct with more fields, would copy too much.
const LONGEST_PROMOTED: u32 = 64;
const WIDEST_PROMOTED: u32 = 512;

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub value: Value,
    /// The region that has put its old value on the undo log.
    pub saved_in: Value,
    /// Scratch for merging.
    pub column: u32,
    /// The variable's, if the module keeps names.
    name: Name,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    Unknown,
    /// A cell, once asked.
    DynamicallyWritten,
    Value,
    Cell,
    /// A struct with cells in it.
    Mixed,
}

pub(super) struct Variables {
    pub slots: Pool<Slot>,
    /// Slots as they were before the open regions wrote them.
    pub undo_log: Pool<(SlotId, Slot)>,
    /// The slots from here on are local to the innermost construct, and are never saved.
    pub outer_count: usize,
    /// By type, for the variables that may have cells.
    storage: Vec<Storage>,
}

impl Variables {
    pub fn new(b: &Builder, indexed_types: &[TypeId], strategy: Strategy) -> Self {
        let mut storage = [Storage::Unknown].repeat(b.cx.types.count());
        if strategy.keeps_indices() {
            for ty in indexed_types {
                storage[ty.0 as usize] = Storage::DynamicallyWritten;
            }
        }
        Variables { slots: Pool::default(), undo_log: Pool::default(), outer_count: 0, storage }
    }
}

impl Specializer<'_, '_> {
    #[inline(always)]
    fn storage(&mut self, ty: TypeId) -> Storage {
        if ty.is_numeric() && self.strategy.promote {
            Storage::Value
        } else {
            self.aggregate_storage(ty)
        }
    }

    fn aggregate_storage(&mut self, ty: TypeId) -> Storage {
        let known = self.variables.storage.get(ty.0 as usize).copied().unwrap_or(Storage::Value);
        if !matches!(known, Storage::Unknown | Storage::DynamicallyWritten) {
            return known;
        }
        let has_handle = self.b.cx.types.has_handle(ty);
        let storage = match self.b.cx.types.get(ty) {
            _ if !has_handle && !self.strategy.promote => Storage::Cell,
            Type::Array(element, length) if !has_handle => {
                let inner = self.storage(self.b.machine(element));
                let scalars = self.b.cx.types.scalar_count(ty);
                // Selections among so few elements keep them out of memory, where they can crash a driver.
                let is_short = length <= 4 && scalars <= 16;
                let stays = (known == Storage::DynamicallyWritten && !is_short)
                    || length > LONGEST_PROMOTED
                    || inner != Storage::Value;
                if stays || scalars > 1024 { Storage::Cell } else { Storage::Value }
            }
            Type::Struct(_) if !has_handle && self.b.cx.types.part_count(ty) > WIDEST_PROMOTED => {
                Storage::Cell
            }
            Type::Struct(_) => {
                let mut fields = 0..self.b.cx.types.part_count(ty);
                let mixed = fields
                    .any(|index| self.storage(self.b.cx.types.part(ty, index)) != Storage::Value);
                if mixed { Storage::Mixed } else { Storage::Value }
            }
            _ => Storage::Value,
        };
        self.variables.storage[ty.0 as usize] = storage;
        storage
    }

    /// A pointer to a new variable that stands for a source `Variable`, `Param` or `Static`.
    pub(super) fn declare_for(&mut self, source: Value) -> Value {
        let ty = self.b.ty(source);
        let op = self.b.module.op(source);
        if ty.is_vector()
            && matches!(self.indexing.written(source), Written::AtDynamicIndex)
            && self.strategy.keeps_indices()
            && !self.b.cx.target.rewrites(Rewrite::SelectWrittenLanes)
        {
            let cell = self.cell(ty, false);
            return self.new_slot(ty, cell);
        }
        let cells = ty.is_numeric()
            || !self.strategy.promote
            || match self.indexing.written(source) {
                Written::Once if matches!(op, Op::Variable { .. }) => false,
                Written::AtDynamicIndex => true,
                _ => self.b.cx.types.scalar_count(ty) > LONGEST_PROMOTED as u64,
            };
        self.declare_with(ty, matches!(op, Op::Static(_)), cells)
    }

    /// A pointer to a new variable that the source does not have.
    pub(super) fn declare(&mut self, ty: TypeId) -> Value {
        self.declare_with(ty, false, true)
    }

    fn declare_with(&mut self, ty: TypeId, zeroed: bool, cells: bool) -> Value {
        let value = self.first_value(ty, zeroed, cells);
        self.new_slot(ty, value)
    }

    #[inline(always)]
    fn new_slot(&mut self, ty: TypeId, value: Value) -> Value {
        let id = SlotId(self.variables.slots.len as u32);
        self.variables.slots.push(Slot {
            value,
            saved_in: Value::NONE,
            column: 0,
            name: Name::EMPTY,
        });
        self.b.detached(Op::Slot(id), flag::IN_SLOT, ty, &[])
    }

    fn first_value(&mut self, ty: TypeId, zeroed: bool, cells: bool) -> Value {
        let storage = if cells { self.storage(ty) } else { Storage::Value };
        if let Storage::Cell = storage {
            return self.cell(ty, zeroed);
        }
        if matches!(storage, Storage::Value)
            && !(self.b.cx.types.has_handle(ty) && self.has_query(ty))
        {
            return if zeroed { self.b.zero(ty) } else { self.b.undefined(ty) };
        }
        if self.b.cx.types.as_object(ty).is_some() {
            let query = self.b.detached(Op::NewQuery, 0, ty, &[]);
            self.b.module.inst_mut(query).scope = self.outermost;
            return query;
        }
        let count = self.b.cx.types.part_count(ty);
        self.visited += count as usize;
        if self.visited > crate::base::limits::INSTRUCTIONS {
            return self.b.undefined(ty);
        }
        let part = |index| {
            self.first_value(self.b.cx.types.part(ty, index), zeroed, storage == Storage::Mixed)
        };
        let parts = (0..count).map(part).collect_vec();
        self.b.construct(ty, &parts)
    }

    fn has_query(&self, ty: TypeId) -> bool {
        let types = &self.b.cx.types;
        let ty = types.innermost(ty);
        match types.as_object(ty) {
            Some(object) => object.kind == ObjectKind::RayQuery,
            None => {
                types.has_handle(ty)
                    && types.fields(ty).iter().any(|field| self.has_query(field.ty))
            }
        }
    }

    pub(super) fn cell(&mut self, ty: TypeId, zeroed: bool) -> Value {
        let cell = self.b.detached(Op::Variable { zeroed, pinned: false }, 0, ty, &[]);
        self.b.module.inst_mut(cell).scope = self.outermost;
        cell
    }

    pub(super) fn set_slot(&mut self, id: SlotId, value: Value) {
        let variables = &mut self.variables;
        let scope = self.b.body.scope;
        let slot = &mut variables.slots.items[id.0 as usize];
        if (id.0 as usize) < variables.outer_count && slot.saved_in.0 != scope.0 {
            variables.undo_log.push((id, *slot));
            slot.saved_in = scope;
        }
        slot.value = value;
        self.frame.is_stale = true;
        self.b.module.name(value, slot.name);
    }

    /// Gives the name of a source instruction to its copy. A variable's goes to all that it holds.
    pub(super) fn pass_name_on(&mut self, source: Value) {
        let Some(name) = self.b.module.name_of(source) else { return };
        let mut copy = self.map[source.0 as usize];
        if let Op::Slot(id) = self.b.module.op(copy) {
            let slot = &mut self.variables.slots.items[id.0 as usize];
            slot.name = name;
            copy = slot.value;
        }
        self.b.module.name(copy, name);
    }

    /// What a pointer into a slot leads to: a value, or a pointer into a cell.
    pub(super) fn resolve(&mut self, pointer: Value) -> Value {
        if let Op::Slot(id) = self.b.module.op(pointer) {
            return self.variables.slots.items[id.0 as usize].value;
        }
        let whole = self.resolve(self.b.module.arg(pointer, 0));
        let index = self.b.module.arg(pointer, 1);
        if self.b.module.op(whole).is_pointer() {
            self.b.access(whole, index)
        } else {
            self.b.index(whole, index)
        }
    }

    pub(super) fn read(&mut self, pointer: Value) -> Value {
        let found = self.resolve(pointer);
        self.without_cells(found)
    }

    fn without_cells(&mut self, found: Value) -> Value {
        let inst = *self.b.module.inst(found);
        if inst.op.is_pointer() {
            return self.b.load(found);
        }
        if !matches!(inst.op, Op::Construct) || !matches!(self.storage(inst.ty), Storage::Mixed) {
            return found;
        }
        let mut parts = self.b.parts(found);
        // NVIDIA's driver 580.178.04 can crash if a branch loads an array of structs, and then one
        // of numbers.
        for of_numbers in [true, false] {
            for part in &mut parts {
                if self.b.cx.types.innermost(self.b.ty(*part)).is_numeric() == of_numbers {
                    *part = self.without_cells(*part);
                }
            }
        }
        self.b.construct(inst.ty, &parts)
    }

    pub(super) fn write(&mut self, pointer: Value, value: Value) {
        let module = &*self.b.module;
        let root = module.inst(module.root(pointer));
        let is_cell = matches!(root.op, Op::Slot(id)
            if matches!(module.op(self.variables.slots.items[id.0 as usize].value), Op::Variable { .. }));
        if !is_cell && let Storage::Value = self.storage(root.ty) {
            return self.replace(pointer, value);
        }
        let found = self.resolve(pointer);
        let ty = self.b.ty(pointer);
        if self.b.module.op(found).is_pointer() {
            // Only a read makes this live.
            self.b.append(Op::Store, 0, TypeId::VOID, &[found, value]);
        } else if self.storage(ty) == Storage::Mixed {
            for index in 0..self.b.cx.types.part_count(ty) {
                let field = self.b.field(pointer, index);
                let part = self.b.extract(value, index);
                self.write(field, part);
            }
        } else {
            self.replace(pointer, value);
        }
    }

    fn replace(&mut self, pointer: Value, value: Value) {
        if let Op::Slot(id) = self.b.module.op(pointer) {
            return self.set_slot(id, value);
        }
        let root = *self.b.module.inst(self.b.module.root(pointer));
        if let Op::Slot(id) = root.op
            && !root.ty.is_numeric()
            && (self.b.cx.types.has_handle(root.ty) || self.indexes_an_array(pointer))
        {
            let whole = self.variables.slots.items[id.0 as usize].value;
            let whole = self.replaced(whole, &self.indices(pointer), value);
            return self.set_slot(id, whole);
        }
        let base = self.b.module.arg(pointer, 0);
        let index = self.b.module.arg(pointer, 1);
        let whole = self.resolve(base);
        let whole = self.b.insert_at(whole, index, value);
        self.replace(base, whole);
    }

    /// Whether the way to `pointer` takes a dynamic index into an array.
    fn indexes_an_array(&self, mut pointer: Value) -> bool {
        let module = &*self.b.module;
        while let Op::Access = module.op(pointer) {
            let base = module.arg(pointer, 0);
            if !module.ty(base).is_numeric() && module.constant(module.arg(pointer, 1)).is_none() {
                return true;
            }
            pointer = base;
        }
        false
    }

    /// The indices of a chain of `Access`es, last first.
    pub(super) fn indices(&self, mut pointer: Value) -> Vec<Value> {
        let mut path = Vec::new();
        while let Op::Access = self.b.module.op(pointer) {
            path.push(self.b.module.arg(pointer, 1));
            pointer = self.b.module.arg(pointer, 0);
        }
        path
    }

    /// `whole` with `value` at the end of `path`. A dynamic index is tried on each element by
    /// itself, so what lies beside the written part, resources included, stays known.
    fn replaced(&mut self, whole: Value, path: &[Value], value: Value) -> Value {
        let Some((&index, rest)) = path.split_last() else { return value };
        let ty = self.b.ty(whole);
        if self.b.module.constant(index).is_some() || ty.is_numeric() {
            let old = if rest.is_empty() { value } else { self.b.index(whole, index) };
            let new = self.replaced(old, rest, value);
            return self.b.insert_at(whole, index, new);
        }
        let mut parts = self.b.parts(whole);
        self.visited += parts.len();
        for (at, old) in (0..).zip(&mut parts) {
            let here = self.b.with_bits(BinaryOp::Eq, index, at);
            let new = self.replaced(*old, rest, value);
            *old = self.b.select(here, new, *old);
        }
        self.b.construct(ty, &parts)
    }
}
