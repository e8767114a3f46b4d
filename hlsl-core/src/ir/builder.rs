//! Appends instructions to a function, folding and merging them on the way.
//!
//! The other files of this module add the methods for constants, arithmetic, aggregates, memory
//! and control. A method that takes a type accepts an HLSL type as well as a machine type.

use spirv::GlslStd450Op;

use super::{FunctionId, Inst, Module, Need, Op, Pool, Value, flag};
use crate::base::hash::mix;
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::context::Context;
use crate::types::TypeId;

pub struct Builder<'a, 'o> {
    pub cx: &'a mut Context<'o>,
    pub module: &'a mut Module,
    /// Given to each new instruction.
    pub loc: Loc,
    /// Whether new float arithmetic is of minimum precision.
    pub relaxed: bool,
    /// Whether this is the final copy. Only then is it worth merging equal instructions.
    pub specializing: bool,
    pub body: Body,
}

/// A function that is being built.
pub struct Body {
    pub insts: Pool<Value>,
    /// The marker of the innermost open region.
    pub scope: Value,
    pub params: Vec<Value>,
}

impl<'a, 'o> Builder<'a, 'o> {
    pub fn new(cx: &'a mut Context<'o>, module: &'a mut Module) -> Self {
        let body = Body { insts: Pool::default(), scope: Value::NONE, params: Vec::new() };
        Builder { cx, module, loc: Loc::NONE, relaxed: false, specializing: false, body }
    }

    /// Starts a function. Returns the one that was being built, for [`Self::end_function`].
    pub fn begin_function(&mut self) -> Body {
        let fresh = Body { insts: Pool::default(), scope: Value::NONE, params: Vec::new() };
        let outer = std::mem::replace(&mut self.body, fresh);
        self.body.scope = self.detached(Op::Function, flag::OPEN, TypeId::VOID, 0, &[]);
        outer
    }

    /// Goes back to `outer`, and returns what was built.
    pub fn leave_function(&mut self, outer: Body) -> Body {
        let built = std::mem::replace(&mut self.body, outer);
        self.module.inst_mut(built.scope).flags &= !flag::OPEN;
        built
    }

    /// Makes what was built the body of `id`, and goes back to `outer`.
    pub fn end_function(&mut self, id: FunctionId, result: Value, outer: Body) {
        let built = self.leave_function(outer);
        let function = &mut self.module.functions[id.0 as usize];
        (function.params, function.body, function.result) = (built.params, built.insts, result);
    }

    /// The next parameter: a value of type `ty`, or a pointer to one, as the callers see fit.
    pub fn param(&mut self, ty: TypeId) -> Value {
        let param = self.detached(Op::Param, 0, self.machine(ty), 0, &[]);
        self.body.params.push(param);
        param
    }

    /// A function as a value, which may travel through variables and parameters.
    pub fn callee(&mut self, function: FunctionId, ty: TypeId) -> Value {
        self.fixed(Op::Callee, 0, ty, function.0, &[])
    }

    pub fn call(&mut self, function: FunctionId, result: TypeId, args: &[Value]) -> Value {
        let callee = self.callee(function, TypeId::VOID);
        self.call_value(callee, result, args)
    }

    /// Calls a [`Self::callee`]. One that is not known until inlining may write no variable.
    pub fn call_value(&mut self, callee: Value, result: TypeId, args: &[Value]) -> Value {
        self.append(Op::Call, flag::EFFECT, self.machine(result), 0, &[&[callee], args].concat())
    }

    #[inline(always)]
    pub fn ty(&self, value: Value) -> TypeId {
        self.module.ty(value)
    }

    #[inline(always)]
    pub fn machine(&self, ty: TypeId) -> TypeId {
        self.cx.types.machine(ty)
    }

    /// A SPIR-V instruction whose result depends on its operands alone.
    ///
    /// Here and below, an operand may be a value, a [`Self::literal`], a pointer, a resource or a
    /// [`Self::sampled_image`].
    pub fn pure(&mut self, op: spirv::Op, ty: TypeId, args: &[Value]) -> Value {
        let ty = self.machine(ty);
        match self.fold_spirv(op, ty, args) {
            Some(folded) => folded,
            None => self.merge(Op::Spirv, self.precision(ty), ty, op as u32, args),
        }
    }

    /// A SPIR-V instruction that is dropped if unused but never merged with another: it reads
    /// writable memory, or depends on which invocations are active.
    pub fn observe(&mut self, op: spirv::Op, ty: TypeId, args: &[Value]) -> Value {
        self.append(Op::Spirv, 0, self.machine(ty), op as u32, args)
    }

    /// A SPIR-V instruction that is always kept. It has a result unless `ty` is `void`.
    pub fn effect(&mut self, op: spirv::Op, ty: TypeId, args: &[Value]) -> Value {
        self.raw_effect(op as u32, ty, args)
    }

    /// As [`Self::effect`], by number.
    pub fn raw_effect(&mut self, opcode: u32, ty: TypeId, args: &[Value]) -> Value {
        self.append(Op::Spirv, flag::EFFECT, self.machine(ty), opcode, args)
    }

    /// An instruction of GLSL.std.450.
    pub fn glsl(&mut self, op: GlslStd450Op, ty: TypeId, args: &[Value]) -> Value {
        let ty = self.machine(ty);
        match self.fold_glsl(op, ty, args) {
            Some(folded) => folded,
            None => self.merge(Op::Glsl, self.precision(ty), ty, op as u32, args),
        }
    }

    /// An instruction of any extended set. It is always kept.
    pub fn extended(&mut self, set: Name, instruction: u32, ty: TypeId, args: &[Value]) -> Value {
        let set = self.string(set);
        self.append(
            Op::Extended,
            flag::EFFECT,
            self.machine(ty),
            instruction,
            &[&[set], args].concat(),
        )
    }

    /// `sampler` is `None` for an image that carries its own.
    pub fn sampled_image(&mut self, image: Value, sampler: Option<Value>) -> Value {
        let args = [image, sampler.unwrap_or(Value::NONE)];
        self.merge(Op::SampledImage, 0, self.ty(image), 0, &args[..1 + sampler.is_some() as usize])
    }

    /// Evaluates again the stage input that `input` was read from: with one of the `InterpolateAt`
    /// instructions, or with `None` at the vertex `operand`. Any other `input` is an error.
    pub fn interpolate(
        &mut self,
        how: Option<GlslStd450Op>,
        input: Value,
        operand: Option<Value>,
    ) -> Value {
        let args = [input, operand.unwrap_or(Value::NONE)];
        let how = how.map_or(0, |op| op as u32);
        self.append(
            Op::Interpolate,
            0,
            self.ty(input),
            how,
            &args[..1 + operand.is_some() as usize],
        )
    }

    /// Declares `need` if control can reach this point.
    pub fn need(&mut self, need: Need) {
        let index = self.need_index(need);
        self.append(Op::Need, flag::EFFECT, TypeId::VOID, index, &[]);
    }

    /// Yields `value`, and declares `need` if the result is used.
    pub fn needing(&mut self, value: Value, need: Need) -> Value {
        let index = self.need_index(need);
        self.merge(Op::Need, 0, self.ty(value), index, &[value])
    }

    /// An error at the current location if control can reach this point. Yields a stand-in.
    pub fn fail(&mut self, ty: TypeId, message: impl Into<String>) -> Value {
        self.need(Need::Error(message.into()));
        self.undefined(ty)
    }

    /// Yields `value`, which must be a constant once calls are inlined and loops unrolled.
    pub fn require_constant(&mut self, value: Value, message: &str) -> Value {
        if self.module.has(value, flag::CONSTANT) {
            return value;
        }
        let index = self.need_index(Need::Error(message.to_owned()));
        self.append(Op::RequireConstant, 0, self.ty(value), index, &[value])
    }

    /// A `bool` that is decided during compilation, so a branch on it leaves no trace.
    pub fn is_constant(&mut self, value: Value) -> Value {
        let known = self.module.has(value, flag::CONSTANT);
        if known || self.specializing {
            return self.bool(known);
        }
        self.append(Op::IsConstant, 0, TypeId::BOOL, 0, &[value])
    }

    /// Yields `value`. A resource indexed by anything computed from it is marked non-uniform.
    pub fn non_uniform(&mut self, value: Value) -> Value {
        if self.module.has(value, flag::FIXED | flag::NON_UNIFORM) {
            return value;
        }
        if self.cx.types.has_handle(self.ty(value)) && self.specializing {
            let Op::Element = self.module.op(value) else { return value };
            let index = self.non_uniform(self.module.arg(value, 1));
            return self.merge(
                Op::Element,
                0,
                self.ty(value),
                0,
                &[self.module.arg(value, 0), index],
            );
        }
        self.merge(Op::NonUniform, flag::NON_UNIFORM, self.ty(value), 0, &[value])
    }

    /// Yields `value`, and keeps the arithmetic behind it from being fused or reordered.
    pub fn precise(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        if self.module.has(value, flag::FIXED) || (ty.is_numeric() && !ty.element().is_float()) {
            value
        } else if ty.is_numeric() {
            self.merge(Op::Precise, 0, ty, 0, &[value])
        } else if self.cx.types.part_count(ty) == 0 {
            value
        } else {
            self.map_parts(ty, &mut |b, index| {
                let part = b.extract(value, index);
                b.precise(part)
            })
        }
    }

    fn need_index(&mut self, need: Need) -> u32 {
        let needs = &mut self.module.needs;
        let recent = needs.len().saturating_sub(16);
        let known = needs[recent..].iter().position(|known| *known == need).map(|at| recent + at);
        known.unwrap_or_else(|| {
            needs.push(need);
            needs.len() - 1
        }) as u32
    }

    #[inline(always)]
    pub(super) fn precision(&self, ty: TypeId) -> u16 {
        if self.relaxed && ty.is_numeric() && ty.element().is_float() { flag::RELAXED } else { 0 }
    }

    /// A new instruction that is in no body.
    pub fn detached(
        &mut self,
        op: Op,
        mut flags: u16,
        ty: TypeId,
        imm: u32,
        args: &[Value],
    ) -> Value {
        let module = &mut *self.module;
        let start = module.operands.len as u32;
        let mut at = 0;
        while at < args.len() {
            flags |= module.inst(args[at]).flags & flag::NON_UNIFORM;
            module.operands.push(args[at]);
            at += 1;
        }
        let scope = if flags & flag::FIXED == 0 { self.body.scope } else { Value::NONE };
        module.insts.push(Inst { op, flags, ty, imm, start, len: at as u32, scope, loc: self.loc });
        Value(module.insts.len as u32 - 1)
    }

    /// A new instruction at the end of the body.
    #[inline(always)]
    pub fn append(&mut self, op: Op, flags: u16, ty: TypeId, imm: u32, args: &[Value]) -> Value {
        let value = self.detached(op, flags, ty, imm, args);
        self.body.insts.push(value);
        value
    }

    /// A pure instruction: an equal one that is still visible, or else a new one.
    pub fn merge(&mut self, op: Op, flags: u16, ty: TypeId, imm: u32, args: &[Value]) -> Value {
        if !self.specializing {
            return self.append(op, flags | flag::PURE, ty, imm, args);
        }
        let (slot, found) = self.find(op, ty, imm, 0, args);
        if !found.is_none() && self.module.has(self.module.inst(found).scope, flag::OPEN) {
            // Full precision serves a use that wanted less, but not the other way round.
            self.module.inst_mut(found).flags &= flags | !flag::RELAXED;
            return found;
        }
        let value = self.detached(op, flags | flag::PURE, ty, imm, args);
        if !op.is_pointer() {
            self.body.insts.push(value);
        }
        self.remember(slot, value);
        value
    }

    /// The module's one instruction of this form.
    pub fn fixed(&mut self, op: Op, flags: u16, ty: TypeId, imm: u32, args: &[Value]) -> Value {
        let (slot, found) = self.find(op, ty, imm, 0, args);
        if !found.is_none() {
            return found;
        }
        let value = self.detached(op, flags | flag::FIXED, ty, imm, args);
        self.remember(slot, value);
        value
    }

    /// The slot of the table that holds such an instruction, or that would.
    pub(super) fn find(
        &self,
        op: Op,
        ty: TypeId,
        imm: u32,
        high: u32,
        args: &[Value],
    ) -> (usize, Value) {
        let module = &*self.module;
        let table = &*module.merged.0;
        let mut slot = hash(op, ty, imm, high, args);
        loop {
            slot &= table.len() - 1;
            let value = table[slot];
            if value.is_none() {
                return (slot, value);
            }
            let inst = module.inst(value);
            if inst.op as u8 == op as u8
                && inst.imm == imm
                && inst.ty.0 == ty.0
                && inst.len as usize == args.len()
            {
                let mut at = 0;
                while at < args.len()
                    && module.operands.items[inst.start as usize + at].0 == args[at].0
                {
                    at += 1;
                }
                if at == args.len() && (!matches!(op, Op::Constant) || inst.start == high) {
                    return (slot, value);
                }
            }
            slot += 1;
        }
    }

    pub(super) fn remember(&mut self, slot: usize, value: Value) {
        let (table, count) = &mut self.module.merged;
        *count += table[slot].is_none() as usize;
        table[slot] = value;
        if *count * 2 > table.len() {
            self.rehash();
        }
    }

    /// Also forgets what is no longer visible.
    fn rehash(&mut self) {
        let module = &*self.module;
        let old = &*module.merged.0;
        let mut visible = Pool::default();
        let mut at = 0;
        while at < old.len() {
            if !old[at].is_none() && module.has(module.inst(old[at]).scope, flag::OPEN) {
                visible.push(old[at]);
            }
            at += 1;
        }
        let mut table = [Value::NONE]
            .repeat((visible.len * 4).next_power_of_two().max(old.len()))
            .into_boxed_slice();
        for &value in visible.as_slice() {
            let inst = module.inst(value);
            let high = if let Op::Constant = inst.op { inst.start } else { 0 };
            let mut slot =
                hash(inst.op, inst.ty, inst.imm, high, module.args(value)) & (table.len() - 1);
            while !table[slot].is_none() {
                slot = (slot + 1) & (table.len() - 1);
            }
            table[slot] = value;
        }
        self.module.merged = (table, visible.len);
    }
}

#[inline(always)]
fn hash(op: Op, ty: TypeId, imm: u32, high: u32, args: &[Value]) -> usize {
    let mut hash = mix(op as u64 | (ty.0 as u64) << 8, (imm ^ high) as u64);
    let mut at = 0;
    while at < args.len() {
        hash = mix(hash, args[at].0 as u64);
        at += 1;
    }
    (hash >> 32) as usize
}
