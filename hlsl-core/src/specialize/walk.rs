//! The walk over source instructions, and inlining.

use spirv::GlslStd450Op;

use super::Specializer;
use crate::base::limits;
use crate::ir::{FunctionId, Inst, Op, Value, flag};
use crate::types::eval::{BinaryOp, UnaryOp};

static BINARY_OPS: [BinaryOp; 16] = BinaryOp::ALL;

impl Specializer<'_, '_> {
    /// Copies the body of a function whose parameters are mapped already. Returns its result.
    pub(super) fn inline(&mut self, id: FunctionId) -> Value {
        let function = &self.functions[id.0 as usize];
        if std::mem::replace(&mut self.active[id.0 as usize], true) {
            let name = self.b.cx.names.text(function.name);
            self.give_up(format!("recursive call to `{name}`: shaders cannot recurse"));
            return Value::NONE;
        }
        let slots = self.variables.slots.len;
        self.region(function.body.as_slice(), 0);
        self.variables.slots.len = slots;
        self.active[id.0 as usize] = false;
        self.map[function.result.0 as usize]
    }

    /// Copies from `at` to the `Else`, `Case` or `End` that ends the region, and returns its place.
    pub(super) fn region(&mut self, body: &[Value], mut at: usize) -> usize {
        self.depth += 1;
        self.visited += 1;
        if self.depth > limits::CALL_DEPTH {
            self.give_up(format!(
                "calls and branches nest deeper than the limit of {}",
                limits::CALL_DEPTH
            ));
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
                || self.b.module.operands.len > 16 * limits::INSTRUCTIONS
            {
                self.too_large();
            }
            match inst.op {
                Op::Else | Op::Case | Op::End => break,
                Op::If => at = self.branch(body, at, &inst),
                Op::Block => at = self.block(body, at),
                Op::Switch => at = self.switch(body, at, &inst),
                Op::Loop => at = self.repeat(body, at, &inst),
                Op::Call => self.map[source.0 as usize] = self.call(&inst),
                _ => self.map[source.0 as usize] = self.instruction(&inst),
            }
            at += 1;
        }
        self.depth -= 1;
        at
    }

    #[cold]
    fn too_large(&mut self) {
        let limit = limits::INSTRUCTIONS;
        self.give_up(format!(
            "with its calls inlined, the shader passes the limit of {limit} instructions"
        ));
    }

    /// As [`Self::region`], copying nothing.
    pub(super) fn skip(&mut self, body: &[Value], mut at: usize) -> usize {
        let (mut depth, start) = (0, at);
        while at < body.len() {
            match self.b.module.op(body[at]) {
                Op::Else | Op::Case | Op::End if depth == 0 => break,
                Op::End => depth -= 1,
                Op::If | Op::Block | Op::Switch | Op::Loop => depth += 1,
                _ => {}
            }
            at += 1;
        }
        self.visited += (at - start) / 8;
        at
    }

    #[inline(always)]
    pub(super) fn operand(&self, inst: &Inst, index: u32) -> Value {
        self.map[self.b.module.operands.items[(inst.start + index) as usize].0 as usize]
    }

    fn call(&mut self, inst: &Inst) -> Value {
        let callee = *self.b.module.inst(self.operand(inst, 0));
        if !matches!(callee.op, Op::Callee) {
            return self.b.fail(inst.ty, "cannot tell which stream this is");
        }
        let params = &*self.functions[callee.imm as usize].params;
        let (mut at, mut passes_memory) = (0, false);
        while at < params.len() {
            let arg = self.operand(inst, at as u32 + 1);
            self.map[params[at].0 as usize] = arg;
            passes_memory |=
                self.b.module.op(arg).is_pointer() && !self.b.module.has(arg, flag::IN_SLOT);
            at += 1;
        }
        if !passes_memory {
            return self.inline(FunctionId(callee.imm));
        }
        let copies = self.copy_aliased_arguments(callee.imm);
        let result = self.inline(FunctionId(callee.imm));
        for (copy, place) in copies {
            if self.reachable {
                let value = self.read(copy);
                self.store(place, value);
            }
        }
        result
    }

    /// The frequent instructions. The rest are apart, so that this stays cheap unoptimised.
    fn instruction(&mut self, inst: &Inst) -> Value {
        let x = if inst.len > 0 { self.operand(inst, 0) } else { Value::NONE };
        let y = if inst.len > 1 { self.operand(inst, 1) } else { Value::NONE };
        self.b.relaxed = inst.flags & flag::RELAXED != 0;
        if self.b.module.has_choices
            && let Some(value) = self.chosen_use(inst)
        {
            return value;
        }
        match inst.op {
            Op::Binary => self.b.binary(BINARY_OPS[inst.imm as usize], x, y),
            Op::Load => self.load_as(x, inst.ty),
            Op::Store => {
                self.store(x, y);
                Value::NONE
            }
            Op::Access => self.b.access(x, y),
            Op::Extract => self.b.extract(x, inst.imm),
            Op::Convert => self.b.convert(x, inst.ty.element()),
            Op::Bitcast => self.b.bitcast(x, inst.ty),
            Op::Lanes => self.lanes(inst),
            Op::Variable if inst.flags & flag::PINNED == 0 => self.declare(inst.ty, false),
            Op::Contents => self.contents(x),
            _ => self.other_instruction(inst, x, y),
        }
    }

    fn lanes(&mut self, inst: &Inst) -> Value {
        let (mut lanes, mut at) = ([(Value::NONE, 0); 4], 0);
        while at < inst.len {
            lanes[at as usize] = (self.operand(inst, at), inst.imm >> (2 * at) & 3);
            at += 1;
        }
        self.b.gather(&lanes[..at as usize])
    }

    fn other_instruction(&mut self, inst: &Inst, x: Value, y: Value) -> Value {
        match inst.op {
            Op::Unary => {
                self.b.unary(if inst.imm == 0 { UnaryOp::Negate } else { UnaryOp::Not }, x)
            }
            Op::Select => self.b.select(x, y, self.operand(inst, 2)),
            Op::Index => self.b.index(x, y),
            Op::Variable => self.cell(inst.ty, false),
            Op::NonUniform => self.b.non_uniform(x),
            Op::Precise => self.b.precise(x),
            Op::IsConstant => self.b.is_constant(x),
            Op::RequireConstant if self.b.module.has(x, flag::CONSTANT) => x,
            Op::Interpolate => self.interpolate(inst.imm, x, y),
            Op::Exit => self.exit(Value(inst.imm)),
            Op::ExitUnless => self.loop_test(x, Value(inst.imm)),
            Op::Element if self.b.module.has(y, flag::CONSTANT) => {
                self.b.fixed(Op::Element, 0, inst.ty, 0, &[x, y])
            }
            _ => self.copy(inst),
        }
    }

    fn copy(&mut self, inst: &Inst) -> Value {
        let (mut few, mut many) = ([Value::NONE; 8], Vec::new());
        let args = if inst.len <= 8 {
            &mut few[..inst.len as usize]
        } else {
            many.resize(inst.len as usize, Value::NONE);
            &mut many[..]
        };
        let (mut operand_flags, mut at) = (0, 0);
        while at < args.len() {
            args[at] = self.operand(inst, at as u32);
            operand_flags |= self.b.module.inst(args[at]).flags;
            at += 1;
        }
        self.rebuild(inst, args, operand_flags)
    }

    /// `operand_flags` has the flags of all the `args`; it only opens the way to folding and checks.
    pub(super) fn rebuild(&mut self, inst: &Inst, args: &mut [Value], operand_flags: u16) -> Value {
        let takes_pointers = matches!(inst.op, Op::Spirv | Op::Glsl | Op::Extended);
        if takes_pointers && operand_flags & (flag::IN_SLOT | flag::SCATTERED) != 0 {
            return self.through_memory(inst, args);
        }
        let flags = inst.flags & !flag::NON_UNIFORM;
        match inst.op {
            Op::Construct => self.b.construct(inst.ty, args),
            Op::ArrayLength => self.array_length(args[0]),
            Op::Glsl if operand_flags & flag::CONSTANT != 0 => {
                match GlslStd450Op::from_u32(inst.imm) {
                    Some(op) => self.b.glsl(op, inst.ty, args),
                    None => self.b.merge(inst.op, flags, inst.ty, inst.imm, args),
                }
            }
            Op::Spirv if operand_flags & flag::CONSTANT != 0 && flags & flag::PURE != 0 => {
                match spirv::Op::from_u32(inst.imm) {
                    Some(op) => self.b.pure(op, inst.ty, args),
                    None => self.b.merge(inst.op, flags, inst.ty, inst.imm, args),
                }
            }
            _ if flags & flag::PURE != 0 => self.b.merge(inst.op, flags, inst.ty, inst.imm, args),
            _ => {
                self.reachable &= !matches!(inst.op, Op::Terminate);
                if matches!(inst.op, Op::Spirv)
                    && inst.imm == spirv::Op::ImageRead as u32
                    && !args.is_empty()
                {
                    self.note_read(args[0]);
                }
                self.b.append(inst.op, flags, inst.ty, inst.imm, args)
            }
        }
    }
}
