//! The walk over source instructions, and inlining.

use super::{Calls, Cause, Specializer};
use crate::base::hash::mix;
use crate::base::limits;
use crate::ir::{FunctionId, ImageKind, ImageOp, Inst, Op, Picks, Value, flag};
use crate::types::TypeId;

impl Specializer<'_, '_> {
    /// Copies the body of a function whose parameters are mapped already. Returns its result.
    pub(super) fn inline(&mut self, id: FunctionId) -> Value {
        let function = &self.functions[id.0 as usize];
        if std::mem::replace(&mut self.active[id.0 as usize], true) {
            let name = self.b.cx.names.text(function.name);
            self.give_up(
                Cause::Depth,
                format!("recursive call to `{name}`: shaders cannot recurse"),
            );
            return Value::NONE;
        }
        let slots = self.variables.slots.len;
        if self.b.module.debug.is_some() {
            let site = self.b.module.site();
            let caller = self.enter_frame(id);
            self.region(function.body.as_slice(), 0);
            self.leave_frame(caller);
            self.b.module.set_site(site);
        } else {
            self.region(function.body.as_slice(), 0);
        }
        self.variables.slots.len = slots;
        self.active[id.0 as usize] = false;
        self.map[function.result.0 as usize]
    }

    /// Copies from `at` to the `Else`, `Case` or `End` that ends the region, and returns its place.
    pub(super) fn region(&mut self, body: &[Value], mut at: usize) -> usize {
        self.depth += 1;
        self.visited += 1;
        if self.depth > limits::CALL_DEPTH {
            self.give_up(
                Cause::Depth,
                format!("calls and branches nest deeper than the limit of {}", limits::CALL_DEPTH),
            );
        }
        while at < body.len() {
            if !self.reachable {
                at = self.skip(body, at);
                break;
            }
            let source = body[at];
            let inst = *self.b.module.inst(source);
            self.b.loc = inst.loc;
            self.visited += 1;
            if self.visited > limits::INSTRUCTIONS
                || self.b.module.operand_count() > 16 * limits::INSTRUCTIONS
            {
                self.too_large();
            }
            if self.b.module.keeps_names && !inst.op.ends_arm() {
                self.arrive_at(source);
            }
            match inst.op {
                Op::Else | Op::Case | Op::End => break,
                Op::If(header) => at = self.branch(body, at, &inst, header.hint),
                Op::Block(_) => at = self.block(body, at),
                Op::Switch(header) => at = self.switch(body, at, &inst, header.hint),
                Op::Loop(header) => at = self.repeat(body, at, header.hint),
                Op::Variable { pinned: false, .. } => {
                    self.map[source.0 as usize] = self.declare_for(source)
                }
                Op::Call => {
                    let path = self.path;
                    self.path = mix(path, source.0 as u64);
                    self.map[source.0 as usize] = self.call(&inst);
                    self.path = path;
                }
                _ => self.map[source.0 as usize] = self.instruction(&inst),
            }
            if self.b.module.keeps_names {
                self.pass_name_on(source);
            }
            at += 1;
        }
        self.depth -= 1;
        at
    }

    #[cold]
    fn too_large(&mut self) {
        let limit = limits::INSTRUCTIONS;
        self.give_up(
            Cause::Size,
            format!("with its calls inlined, the shader passes the limit of {limit} instructions"),
        );
    }

    /// As [`Self::region`], copying nothing.
    pub(super) fn skip(&mut self, body: &[Value], mut at: usize) -> usize {
        let mut depth = 0;
        let start = at;
        while at < body.len() {
            match self.b.module.op(body[at]) {
                Op::Else | Op::Case | Op::End if depth == 0 => break,
                Op::End => depth -= 1,
                Op::If(_) | Op::Block(_) | Op::Switch(_) | Op::Loop(_) => depth += 1,
                _ => {}
            }
            at += 1;
        }
        self.visited += (at - start) / 8;
        at
    }

    #[inline(always)]
    pub(super) fn operand(&self, inst: &Inst, index: u32) -> Value {
        self.map[self.b.module.operand(inst, index).0 as usize]
    }

    fn call(&mut self, inst: &Inst) -> Value {
        let Op::Callee(callee) = self.b.module.op(self.operand(inst, 0)) else {
            return self.b.fail(inst.ty, "cannot tell which stream this is");
        };
        let params = &*self.functions[callee.0 as usize].params;
        let mut at = 0;
        let mut passes_memory = false;
        while at < params.len() {
            let arg = self.operand(inst, at as u32 + 1);
            self.map[params[at].0 as usize] = arg;
            passes_memory |=
                self.b.module.op(arg).is_pointer() && !self.b.module.has(arg, flag::IN_SLOT);
            at += 1;
        }
        let may_keep = match self.strategy.calls {
            Calls::None => false,
            Calls::Marked => self.functions[callee.0 as usize].is_noinline,
            Calls::Long => true,
        };
        if may_keep && let Some(result) = self.keep_call(callee, inst) {
            return result;
        }
        if !passes_memory {
            return self.inline(callee);
        }
        let copies = self.copy_aliased_arguments(callee);
        let result = self.inline(callee);
        for (copy, place) in copies {
            if self.reachable {
                let value = self.read(copy);
                self.access_memory(Op::Store, TypeId::VOID, &mut [place, value]);
            }
        }
        result
    }

    /// The frequent instructions. The rest are apart, so that this stays cheap unoptimised.
    fn instruction(&mut self, inst: &Inst) -> Value {
        let x = if inst.len > 0 { self.operand(inst, 0) } else { Value::NONE };
        let y = if inst.len > 1 { self.operand(inst, 1) } else { Value::NONE };
        self.b.relaxed = inst.flags & flag::RELAXED != 0;
        if (self.b.module.has_choices || self.has_guards)
            && let Some(value) = self.guarded_copy(inst)
        {
            return value;
        }
        match inst.op {
            Op::Binary(op) => self.b.binary(op, x, y),
            Op::Load => self.load_as(x, inst.ty),
            Op::Store => {
                self.store(x, y);
                Value::NONE
            }
            Op::Access => self.b.access(x, y),
            Op::Extract(index) => self.b.extract(x, index),
            Op::Convert => self.b.convert(x, inst.ty.element()),
            Op::Bitcast => self.b.bitcast(x, inst.ty),
            Op::Lanes(picks) => self.lanes(inst, picks),
            Op::Contents => self.contents(x),
            _ => self.other_instruction(inst, x, y),
        }
    }

    fn lanes(&mut self, inst: &Inst, picks: Picks) -> Value {
        let mut lanes = [(Value::NONE, 0); 4];
        let mut at = 0;
        while at < inst.len {
            lanes[at as usize] = (self.operand(inst, at), picks.lane(at));
            at += 1;
        }
        self.b.gather(&lanes[..at as usize])
    }

    fn other_instruction(&mut self, inst: &Inst, x: Value, y: Value) -> Value {
        match inst.op {
            Op::Unary(op) => self.b.unary(op, x),
            Op::Select => self.b.select(x, y, self.operand(inst, 2)),
            Op::Describe(variable) => self.watch(variable, x),
            Op::Index => self.b.index(x, y),
            Op::Variable { .. } => self.cell(inst.ty, false),
            Op::NonUniform => self.b.non_uniform(x),
            Op::Precise => self.b.precise(x),
            Op::IsConstant => self.b.is_constant(x),
            Op::RequireConstant(_) if self.b.module.has(x, flag::CONSTANT) => x,
            Op::Interpolate(at) => self.interpolate(at, x, y),
            Op::Exit(target) => self.exit(target),
            Op::ExitUnless(target) => self.loop_test(x, target),
            Op::Element if self.b.module.has(y, flag::CONSTANT) => {
                self.b.fixed(Op::Element, 0, inst.ty, &[x, y])
            }
            _ => self.copy(inst),
        }
    }

    fn copy(&mut self, inst: &Inst) -> Value {
        let mut few = [Value::NONE; 8];
        let mut many = Vec::new();
        let args = if inst.len <= 8 {
            &mut few[..inst.len as usize]
        } else {
            many.resize(inst.len as usize, Value::NONE);
            &mut many[..]
        };
        let mut operand_flags = 0;
        let mut at = 0;
        while at < args.len() {
            args[at] = self.operand(inst, at as u32);
            operand_flags |= self.b.module.inst(args[at]).flags;
            at += 1;
        }
        self.rebuild(inst, args, operand_flags)
    }

    /// `operand_flags` has the flags of all the `args`; it only opens the way to folding and checks.
    pub(super) fn rebuild(&mut self, inst: &Inst, args: &mut [Value], operand_flags: u16) -> Value {
        if operand_flags & (flag::IN_SLOT | flag::SCATTERED) != 0
            && matches!(inst.op, Op::Atomic(_) | Op::Spirv(_) | Op::Extended(..))
        {
            return self.through_memory(inst, args);
        }
        let flags = inst.flags & !flag::NON_UNIFORM;
        match inst.op {
            Op::Construct => self.b.construct(inst.ty, args),
            Op::ArrayLength => self.array_length(args[0]),
            Op::Math(op) if operand_flags & flag::CONSTANT != 0 => self.b.math(op, inst.ty, args),
            Op::Intrinsic(op) if operand_flags & flag::CONSTANT != 0 => {
                self.b.intrinsic(op, inst.ty, args)
            }
            _ if flags & flag::PURE != 0 => self.b.numbered(inst.op, flags, inst.ty, args),
            _ => {
                self.reachable &= !matches!(inst.op, Op::Terminate(_));
                const INLINE_READ: u32 = spirv::Op::ImageRead as u32;
                if let Op::Image(ImageOp { kind: ImageKind::Read, .. }) | Op::Spirv(INLINE_READ) =
                    inst.op
                    && !args.is_empty()
                {
                    self.note_read(args[0]);
                } else if let Op::Image(write @ ImageOp { kind: ImageKind::Write, .. }) = inst.op {
                    self.trim_texel(write, args);
                }
                self.b.append(inst.op, flags, inst.ty, args)
            }
        }
    }
}
