//! Fixed values.

use super::{Bits, Builder, Global, GlobalId, Op, ResourceId, Value, flag};
use crate::base::intern::Name;
use crate::types::{Scalar, TypeId, eval};

impl Builder<'_, '_> {
    /// A scalar constant from its bits.
    pub fn scalar(&mut self, scalar: Scalar, bits: u64) -> Value {
        let op = Op::Constant(Bits { low: bits as u32, high: (bits >> 32) as u32 });
        self.fixed(op, flag::CONSTANT, TypeId::scalar(scalar.machine()), &[])
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.scalar(Scalar::Bool, value as u64)
    }

    pub fn uint(&mut self, value: u32) -> Value {
        self.scalar(Scalar::U32, value as u64)
    }

    pub fn int(&mut self, value: i32) -> Value {
        self.scalar(Scalar::I32, value as u32 as u64)
    }

    /// A scalar, vector or matrix with these bits in every element.
    pub fn bits(&mut self, ty: TypeId, bits: u64) -> Value {
        let ty = self.machine(ty);
        let element = self.scalar(ty.element(), eval::wrap(ty.element(), bits));
        self.fill(ty, element)
    }

    /// A scalar, vector or matrix with this number in every element.
    pub fn number(&mut self, ty: TypeId, value: f64) -> Value {
        self.bits(ty, eval::from_f64(self.machine(ty).element(), value))
    }

    /// Of any type. The resources in it are undefined.
    pub fn zero(&mut self, ty: TypeId) -> Value {
        let ty = self.machine(ty);
        if ty.is_scalar() || ty.is_vector() {
            self.bits(ty, 0)
        } else if self.cx.types.as_object(ty).is_some() {
            self.undefined(ty)
        } else {
            self.fixed(Op::Zero, flag::CONSTANT, ty, &[])
        }
    }

    pub fn undefined(&mut self, ty: TypeId) -> Value {
        self.fixed(Op::Undefined, 0, self.machine(ty), &[])
    }

    /// An operand that is written as this word rather than as an id.
    pub fn literal(&mut self, word: u32) -> Value {
        self.fixed(Op::Literal(word), 0, TypeId::VOID, &[])
    }

    pub fn string(&mut self, text: Name) -> Value {
        self.fixed(Op::String(text), 0, TypeId::STRING, &[])
    }

    /// Adds a global to the module and returns a pointer to it.
    pub fn add_global(&mut self, mut global: Global) -> Value {
        global.ty = self.machine(global.ty);
        let flags = if global.class == spirv::StorageClass::Input { flag::READ_ONLY } else { 0 };
        let id = GlobalId(self.module.globals.len() as u32);
        let pointer = self.fixed(Op::Global(id), flags, global.ty, &[]);
        self.module.globals.push(global);
        pointer
    }

    /// The resource at `index` in the module. `ty` is its object type, within any array dimensions.
    pub fn resource(&mut self, index: u32, ty: TypeId) -> Value {
        self.fixed(Op::Resource(ResourceId(index)), 0, ty, &[])
    }

    /// The bits of one lane of a constant scalar or vector. A scalar has them in every lane.
    #[inline(always)]
    pub fn constant_lane(&self, value: Value, lane: u32) -> Option<u64> {
        match self.module.op(value) {
            Op::Composite => self.module.constant(self.module.arg(value, lane)),
            _ => self.module.constant(value),
        }
    }

    /// The bits that every lane of a constant scalar or vector has, if they are the same.
    pub fn constant_splat(&self, value: Value) -> Option<u64> {
        let inst = self.module.inst(value);
        if let Op::Composite = inst.op {
            let first = self.module.arg(value, 0);
            let same = self.module.args(value).iter().all(|lane| lane.0 == first.0);
            return if same { self.module.constant(first) } else { None };
        }
        self.module.constant(value)
    }

    /// A constant scalar or vector of type `ty`, if `lane` gives every lane's bits.
    pub(super) fn fold_lanes(
        &mut self,
        ty: TypeId,
        lane: &dyn Fn(&Self, u32) -> Option<u64>,
    ) -> Option<Value> {
        if ty.is_scalar() {
            return Some(self.scalar(ty.element(), lane(self, 0)?));
        }
        let mut lanes = [Value::NONE; 4];
        for index in 0..ty.columns() {
            lanes[index as usize] = self.scalar(ty.element(), lane(self, index)?);
        }
        Some(self.fixed(Op::Composite, flag::CONSTANT, ty, &lanes[..ty.columns() as usize]))
    }
}
