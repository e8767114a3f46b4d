//! Appends instructions to a function, folding and value-numbering them on the way.
//!
//! The other files of this module add the methods for constants, arithmetic, aggregates, memory
//! and control. A method that takes a type accepts an HLSL type as well as a machine type.

use spirv::GlslStd450Op;

use super::{
    FunctionId, Inst, Interpolation, Intrinsic, Mark, Module, Need, NeedId, Op, Pool, Value, flag,
};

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
    /// Whether this is the final copy. Only then is it worth numbering values.
    pub specializing: bool,
    /// Whether merging two declarations gives a `Choice`, and not a `Conflict`.
    pub merges_declarations: bool,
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
        Builder {
            cx,
            module,
            loc: Loc::NONE,
            relaxed: false,
            specializing: false,
            merges_declarations: false,
            body,
        }
    }

    /// Starts a function. Returns the one that was being built, for [`Self::end_function`].
    pub fn begin_function(&mut self) -> Body {
        let fresh = Body { insts: Pool::default(), scope: Value::NONE, params: Vec::new() };
        let outer = std::mem::replace(&mut self.body, fresh);
        self.body.scope = self.detached(Op::Function, 0, TypeId::VOID, &[]);
        outer
    }

    /// Goes back to `outer`, and returns what was built.
    pub fn leave_function(&mut self, outer: Body) -> Body {
        let built = std::mem::replace(&mut self.body, outer);
        self.module.mark(built.scope, Mark::Closed);
        built
    }

    /// Makes what was built the body of `id`, and goes back to `outer`.
    pub fn end_function(&mut self, id: FunctionId, result: Value, outer: Body) {
        let built = self.leave_function(outer);
        let function = &mut self.module[id];
        function.params = built.params;
        function.body = built.insts;
        function.result = result;
    }

    /// The next parameter: a value of type `ty`, or a pointer to one, as the callers see fit.
    pub fn param(&mut self, ty: TypeId) -> Value {
        self.add_param(ty, false)
    }

    /// The pointer to a method's object.
    pub fn this_param(&mut self, ty: TypeId) -> Value {
        self.add_param(ty, true)
    }

    fn add_param(&mut self, ty: TypeId, is_this: bool) -> Value {
        let param = self.detached(Op::Param { is_this }, 0, self.machine(ty), &[]);
        self.body.params.push(param);
        param
    }

    /// A function as a value, which may travel through variables and parameters.
    pub fn callee(&mut self, function: FunctionId, ty: TypeId) -> Value {
        self.fixed(Op::Callee(function), 0, ty, &[])
    }

    pub fn call(&mut self, function: FunctionId, result: TypeId, args: &[Value]) -> Value {
        let callee = self.callee(function, TypeId::VOID);
        self.call_value(callee, result, args)
    }

    /// Calls a [`Self::callee`]. One that is not known until inlining may write no variable.
    pub fn call_value(&mut self, callee: Value, result: TypeId, args: &[Value]) -> Value {
        let call = self.append(Op::Call, flag::EFFECT, self.machine(result), &[callee]);
        self.add_operands(call, args);
        call
    }

    #[inline(always)]
    pub fn ty(&self, value: Value) -> TypeId {
        self.module.ty(value)
    }

    #[inline(always)]
    pub fn machine(&self, ty: TypeId) -> TypeId {
        self.cx.types.machine(ty)
    }

    /// An operation whose result depends on its operands alone.
    pub(super) fn pure(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        let ty = self.machine(ty);
        self.numbered(op, self.precision(ty), ty, args)
    }

    /// An operation that is dropped if unused but never shared with an equal one: it reads
    /// writable memory, or depends on which invocations are active.
    pub fn observe(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        self.append(op, 0, self.machine(ty), args)
    }

    /// An operation that is always kept. It has a result unless `ty` is `void`.
    pub fn effect(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        self.append(op, flag::EFFECT, self.machine(ty), args)
    }

    pub fn intrinsic(&mut self, op: Intrinsic, ty: TypeId, args: &[Value]) -> Value {
        match self.fold_intrinsic(op, self.machine(ty), args) {
            Some(folded) => folded,
            None => self.pure(Op::Intrinsic(op), ty, args),
        }
    }

    pub fn math(&mut self, op: GlslStd450Op, ty: TypeId, args: &[Value]) -> Value {
        match self.fold_math(op, self.machine(ty), args) {
            Some(folded) => folded,
            None => self.pure(Op::Math(op), ty, args),
        }
    }

    /// `sampler` is `None` for an image that carries its own.
    pub fn sampled_image(&mut self, image: Value, sampler: Option<Value>) -> Value {
        let args = [image, sampler.unwrap_or(Value::NONE)];
        self.numbered(Op::SampledImage, 0, self.ty(image), &args[..1 + sampler.is_some() as usize])
    }

    /// Evaluates again the stage input that `input` was read from. Any other `input` is an error.
    pub fn interpolate(
        &mut self,
        at: Interpolation,
        input: Value,
        operand: Option<Value>,
    ) -> Value {
        let args = [input, operand.unwrap_or(Value::NONE)];
        self.observe(Op::Interpolate(at), self.ty(input), &args[..1 + operand.is_some() as usize])
    }

    /// Declares `need` if control can reach this point.
    pub fn need(&mut self, need: Need) {
        let need = self.need_id(need);
        self.append(Op::Need(need), flag::EFFECT, TypeId::VOID, &[]);
    }

    /// Yields `value`, and declares `need` if the result is used.
    pub fn needing(&mut self, value: Value, need: Need) -> Value {
        let need = self.need_id(need);
        self.numbered(Op::Need(need), 0, self.ty(value), &[value])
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
        let need = self.need_id(Need::Error(message.to_owned()));
        self.append(Op::RequireConstant(need), 0, self.ty(value), &[value])
    }

    /// A `bool` that is decided during compilation, so a branch on it leaves no trace.
    pub fn is_constant(&mut self, value: Value) -> Value {
        let known = self.module.has(value, flag::CONSTANT);
        if known || self.specializing {
            return self.bool(known);
        }
        self.append(Op::IsConstant, 0, TypeId::BOOL, &[value])
    }

    /// Yields `value`. A resource indexed by anything computed from it is marked non-uniform.
    pub fn non_uniform(&mut self, value: Value) -> Value {
        if self.module.has(value, flag::FIXED | flag::NON_UNIFORM) {
            return value;
        }
        if self.cx.types.has_handle(self.ty(value)) && self.specializing {
            let (Op::Element | Op::Choice) = self.module.op(value) else { return value };
            let mut choice = self.as_choice(value);
            choice.index = self.non_uniform(choice.index);
            return self.choice(self.ty(value), &choice);
        }
        self.numbered(Op::NonUniform, flag::NON_UNIFORM, self.ty(value), &[value])
    }

    /// Yields `value`, and keeps the arithmetic behind it from being fused or reordered.
    pub fn precise(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        if self.module.has(value, flag::FIXED) || (ty.is_numeric() && !ty.element().is_float()) {
            value
        } else if ty.is_numeric() {
            self.numbered(Op::Precise, 0, ty, &[value])
        } else if self.cx.types.part_count(ty) == 0 {
            value
        } else {
            self.map_parts(ty, &mut |b, index| {
                let part = b.extract(value, index);
                b.precise(part)
            })
        }
    }

    fn need_id(&mut self, need: Need) -> NeedId {
        let needs = &mut self.module.needs;
        let recent = needs.len().saturating_sub(16);
        let known = needs[recent..].iter().position(|known| *known == need).map(|at| recent + at);
        let index = known.unwrap_or_else(|| {
            needs.push(need);
            needs.len() - 1
        });
        NeedId(index as u32)
    }

    /// What follows has minimum precision if this HLSL type has, until `relaxed` is cleared.
    #[inline(always)]
    pub fn relax_for(&mut self, ty: TypeId) {
        self.relaxed = ty.is_numeric() && ty.element().is_min_precision();
    }

    #[inline(always)]
    pub(super) fn precision(&self, ty: TypeId) -> u16 {
        if self.relaxed && ty.is_numeric() && ty.element().is_float() { flag::RELAXED } else { 0 }
    }

    /// For what only picks among these values: minimum precision, if that loses nothing of any.
    pub fn precision_of(&self, values: &[Value]) -> u16 {
        let mut flags = 0;
        let mut at = 0;
        while at < values.len() {
            let inst = self.module.inst(values[at]);
            if inst.flags & flag::CONSTANT == 0 {
                // A comparison has the flag for its operands' sake.
                if inst.flags & flag::RELAXED == 0 || !inst.ty.element().is_float() {
                    return 0;
                }
                flags = flag::RELAXED;
            }
            at += 1;
        }
        // `RelaxedPrecision` promises ten bits of mantissa, and magnitudes between 2^-14 and 2^14.
        let is_short = |bits: u64| {
            bits == 0 || (bits & 0x1FFF == 0 && (114..141).contains(&(bits >> 23 & 0xFF)))
        };
        let fits = |&value: &Value| {
            self.module.has(value, flag::RELAXED)
                || (0..self.ty(value).columns())
                    .all(|lane| self.constant_lane(value, lane).is_some_and(is_short))
        };
        if flags != 0 && values.iter().all(fits) { flags } else { 0 }
    }

    /// A new instruction that is in no body.
    pub fn detached(&mut self, op: Op, mut flags: u16, ty: TypeId, args: &[Value]) -> Value {
        let module = &mut *self.module;
        let start = module.operands.len as u32;
        let mut at = 0;
        while at < args.len() {
            flags |= module.inst(args[at]).flags & flag::NON_UNIFORM;
            module.operands.push(args[at]);
            at += 1;
        }
        let scope = if flags & flag::FIXED == 0 { self.body.scope } else { Value::NONE };
        module.insts.push_another(Inst {
            op,
            flags,
            ty,
            start,
            len: at as u32,
            scope,
            loc: self.loc,
        });
        Value(module.insts.len as u32 - 1)
    }

    /// `value` is the latest instruction.
    fn add_operands(&mut self, value: Value, mut args: &[Value]) {
        while let [arg, later @ ..] = args {
            let flags = self.module.inst(*arg).flags & flag::NON_UNIFORM;
            self.module.operands.push(*arg);
            let inst = self.module.inst_mut(value);
            inst.flags |= flags;
            inst.len += 1;
            args = later;
        }
    }

    /// A new instruction at the end of the body.
    #[inline(always)]
    pub fn append(&mut self, op: Op, flags: u16, ty: TypeId, args: &[Value]) -> Value {
        let value = self.detached(op, flags, ty, args);
        self.body.insts.push(value);
        value
    }
}
