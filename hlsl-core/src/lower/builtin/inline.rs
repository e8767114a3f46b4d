//! Inline SPIR-V: instructions and execution modes that the shader spells out.

use spirv::GlslStd450Op::{InterpolateAtCentroid, InterpolateAtOffset};
use spirv::Op;

use super::implied::{instruction_capability, mode_capability};
use super::{Lowerer, Place, inline_check};
use crate::base::lists::CollectVec;
use crate::builtins::Direction;
use crate::hir::{self, Attribute, Expr, ExprId, ExprKind};
use crate::ir::{self, Builder, Decoration, Need, Value, flag};
use crate::types::TypeId;

/// The instructions that end a block.
const TERMINATORS: [Op; 6] = [
    Op::Kill,
    Op::Unreachable,
    Op::TerminateInvocation,
    Op::IgnoreIntersectionKHR,
    Op::TerminateRayKHR,
    Op::EmitMeshTasksEXT,
];

#[derive(Default)]
struct Operands {
    /// Only an atomic instruction can point at a texel.
    is_atomic: bool,
    values: Vec<Value>,
    /// The variables that stand in for places, to be written back.
    copies: Vec<(Value, Place, ExprId)>,
}

/// A call to a function with `[[vk::ext_instruction]]`.
pub(in crate::lower) fn inline_instruction(
    l: &mut Lowerer,
    function: &hir::Function,
    args: &[ExprId],
    expr: &Expr,
) -> Value {
    let Some((opcode, set)) = function.annotations.find(|attribute| match *attribute {
        Attribute::ExtInstruction { opcode, set } => Some((opcode, set)),
        _ => None,
    }) else {
        return Value::NONE;
    };
    let name = set.map(|set| l.b.cx.names.text(set).to_owned());
    let has_result = expr.ty != TypeId::VOID;
    l.b.loc = expr.loc;
    let instruction = (opcode, name.as_deref());
    let op = match inline_check::instruction(l.b.cx, function.loc, instruction, has_result) {
        Ok(op) => op,
        Err(message) => return l.b.fail(expr.ty, message),
    };
    let mut operands = Operands { is_atomic: op.is_some_and(ir::is_atomic), ..Default::default() };
    let skipped = function.this.is_some() as usize;
    for (param, &arg) in l.hir.params(function).iter().zip(&args[skipped..]) {
        if let Err(message) = operands.add(l, param, arg) {
            l.b.loc = l.hir.expr(arg).loc;
            return l.b.fail(expr.ty, message);
        }
    }
    l.b.loc = expr.loc;
    for need in l.inline_needs(&function.annotations) {
        l.b.need(need);
    }
    if let Some(capability) = op.and_then(instruction_capability) {
        l.b.need(Need::Capability(capability));
    }
    let interpolations = InterpolateAtCentroid as u32..=InterpolateAtOffset as u32;
    if name.as_deref() == Some("GLSL.std.450") && interpolations.contains(&opcode) {
        l.b.need(Need::Capability(spirv::Capability::InterpolationFunction));
    }
    let result = match (set, op.filter(|op| TERMINATORS.contains(op))) {
        (Some(set), _) => l.b.effect(ir::Op::Extended(set, opcode), expr.ty, &operands.values),
        (None, Some(op)) => {
            l.b.terminate(ir::Terminator::Spirv(op), &operands.values);
            l.b.undefined(expr.ty)
        }
        (None, None) => l.b.effect(ir::Op::Spirv(opcode), expr.ty, &operands.values),
    };
    for (variable, place, arg) in operands.copies {
        let value = l.b.load(variable);
        l.store_argument(&place, arg, value, l.b.ty(value));
    }
    if has_result { decorate(l, function, result) } else { Value::NONE }
}

/// The IR can say only these things of a value.
fn decorate(l: &mut Lowerer, function: &hir::Function, result: Value) -> Value {
    use spirv::Decoration::{NoContraction, NonUniform, RelaxedPrecision};
    l.inline_decorations(&function.annotations).into_iter().fold(result, |result, decoration| {
        let (Decoration::Literals(kind, _)
        | Decoration::Ids(kind, _)
        | Decoration::Strings(kind, _)) = decoration;
        match spirv::Decoration::from_u32(kind) {
            Some(NonUniform) => l.b.non_uniform(result),
            Some(NoContraction) => l.b.precise(result),
            Some(RelaxedPrecision) => result,
            _ => {
                let message = format!("decoration {kind} cannot be put on an instruction's result");
                l.b.fail(l.b.ty(result), message)
            }
        }
    })
}

impl Operands {
    fn add(
        &mut self,
        l: &mut Lowerer,
        param: &hir::Param,
        arg: ExprId,
    ) -> Result<(), &'static str> {
        if param.annotations.has(&Attribute::ExtLiteral) {
            let value = l.value(arg);
            let words =
                literal_words(&l.b, value).ok_or("a `vk::ext_literal` must be a constant")?;
            self.values.extend(words.into_iter().map(|word| l.b.literal(word)));
        } else if param.direction != Direction::In
            || param.annotations.has(&Attribute::ExtReference)
        {
            let pointer = self.reference(l, arg)?;
            self.values.push(pointer);
        } else {
            self.values.push(l.value(arg));
        }
        Ok(())
    }

    /// A local that is held as a value is copied into memory for the instruction.
    fn reference(&mut self, l: &mut Lowerer, arg: ExprId) -> Result<Value, &'static str> {
        let place = l.place(arg);
        let ty = l.b.machine(l.hir.expr(arg).ty);
        match place {
            // The value of a ray query or a buffer is already a pointer.
            _ if l.b.cx.types.as_object(ty).is_some() => Ok(l.load(&place)),
            Place::Texel { image, position, level } if self.is_atomic && ty.is_scalar() => {
                let sample = level.unwrap_or_else(|| l.b.uint(0));
                Ok(l.b.texel(ty, image, position, sample))
            }
            Place::Pointer(pointer) => {
                let root = l.b.module.root(pointer);
                match l.b.module.op(root) {
                    ir::Op::Variable { zeroed, .. } => {
                        l.b.module.inst_mut(root).op = ir::Op::Variable { zeroed, pinned: true }
                    }
                    ir::Op::Static(_) => return Ok(self.copy(l, place, arg)),
                    _ => {}
                }
                Ok(pointer)
            }
            Place::Value(value) if l.b.cx.types.has_handle(l.b.ty(value)) => Ok(value),
            Place::Value(_) if !is_variable(l.hir, arg) => {
                Err("a `vk::ext_reference` must be a variable")
            }
            _ => Ok(self.copy(l, place, arg)),
        }
    }

    fn copy(&mut self, l: &mut Lowerer, place: Place, arg: ExprId) -> Value {
        let value = l.load(&place);
        let variable = l.b.pinned_variable(l.b.ty(value));
        l.b.store(variable, value);
        if !matches!(place, Place::Value(_)) {
            self.copies.push((variable, place, arg));
        }
        variable
    }
}

fn is_variable(program: &hir::Program, expr: ExprId) -> bool {
    match program.expr(expr).kind {
        ExprKind::Local(_) | ExprKind::Global(_) => true,
        ExprKind::Field(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle { base, .. } => {
            is_variable(program, base)
        }
        _ => false,
    }
}

/// A constant or a string, as SPIR-V writes literals.
fn literal_words(b: &Builder, value: Value) -> Option<Vec<u32>> {
    let inst = b.module.inst(value);
    if let ir::Op::String(text) = inst.op {
        let text = b.cx.names.text(text).as_bytes();
        let mut words = vec![0; text.len() / 4 + 1];
        for (at, &byte) in text.iter().enumerate() {
            words[at / 4] |= (byte as u32) << (at % 4 * 8);
        }
        return Some(words);
    }
    let bits = b.module.constant(value)?;
    let count = if inst.ty.element().bits() == 64 { 2 } else { 1 };
    Some([bits as u32, (bits >> 32) as u32][..count].to_vec())
}

/// `vk::ext_execution_mode`, or with `ids` `vk::ext_execution_mode_id`.
pub(super) fn execution_mode(l: &mut Lowerer, args: &[ExprId], ids: bool) -> Value {
    let loc = l.b.loc;
    let values = args.iter().map(|&arg| l.value(arg)).collect_vec();
    let b = &mut l.b;
    b.loc = loc;
    let word = |value: &Value| b.module.constant(*value).map(|bits| bits as u32);
    let mode = word(&values[0]);
    let check = |mode| inline_check::mode(b.cx, loc, mode, values.len() - 1, ids).err();
    if let Some(message) = mode.and_then(check) {
        return b.fail(TypeId::VOID, message);
    }
    let need = mode.and_then(|mode| {
        let operands = &values[1..];
        if ids {
            let are_fixed = operands.iter().all(|&value| b.module.has(value, flag::FIXED));
            are_fixed.then(|| Need::ModeId(mode, operands.to_vec()))
        } else {
            Some(Need::Mode(mode, operands.iter().map(word).collect::<Option<_>>()?))
        }
    });
    let message = || Need::Error("an execution mode and its operands must be constants".to_owned());
    b.need(need.unwrap_or_else(message));
    if let Some(capability) = mode.and_then(mode_capability) {
        b.need(Need::Capability(capability));
    }
    if mode == Some(spirv::ExecutionMode::LocalSizeId as u32) && b.cx.options.target.is_none() {
        b.need(Need::Version(6));
    }
    Value::NONE
}
