//! What can be known to be wrong with inline SPIR-V, without SPIR-V's grammar.
//!
//! A number that we do not know is only a warning: inline SPIR-V is there for extensions that are
//! newer than the compiler.

use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, GlslStd450Op, Op};

use crate::base::report::Warning;
use crate::base::source::Loc;
use crate::context::Context;
use crate::hir::{Annotations, Attribute};

const UNKNOWN: Warning = Warning { name: "unknown-spirv", shared_with_dxc: false };

fn unknown(cx: &mut Context, loc: Loc, what: &str, number: u32) {
    cx.reporter.warning(UNKNOWN, loc, format!("{what} {number} is unknown, and is not checked"));
}

fn counted(wanted: usize, given: usize) -> String {
    format!("{wanted} operand{}, not {given}", if wanted == 1 { "" } else { "s" })
}

/// Returns the instruction, if it is a known one of SPIR-V's own.
pub(super) fn instruction(
    cx: &mut Context,
    loc: Loc,
    (opcode, set): (u32, Option<&str>),
    has_result: bool,
) -> Result<Option<Op>, String> {
    match (set, Op::from_u32(opcode)) {
        (Some("GLSL.std.450"), _) if GlslStd450Op::from_u32(opcode).is_none() => {
            Err(format!("GLSL.std.450 has no instruction {opcode}"))
        }
        (Some(_), _) => Ok(None),
        (None, None) if opcode > 0xFFFF => Err(format!("the opcode {opcode} is past 16 bits")),
        (None, None) => {
            unknown(cx, loc, "the opcode", opcode);
            Ok(None)
        }
        (None, Some(op)) if is_structural(op) => {
            Err(format!("`Op{op:?}` cannot be written as a call"))
        }
        (None, Some(op)) => match core_has_result(op) {
            Some(true) if !has_result => {
                Err(format!("`Op{op:?}` has a result, so it is not `void`"))
            }
            Some(false) if has_result => Err(format!("`Op{op:?}` has no result, so it is `void`")),
            _ => Ok(Some(op)),
        },
    }
}

/// Whether it belongs to the module's outline or to control flow, which the compiler writes.
fn is_structural(op: Op) -> bool {
    op.is_type()
        || op.is_annotation()
        || matches!(op, Op::Extension | Op::ExtInstImport | Op::ExecutionModeId)
        || (Op::SourceContinued..=Op::String).contains(&op)
        || (Op::MemoryModel..=Op::Capability).contains(&op)
        || (Op::Function..=Op::Variable).contains(&op)
        || (Op::Phi..=Op::Switch).contains(&op)
        || matches!(op, Op::Return | Op::ReturnValue)
}

/// `None` for the instructions of extensions and of OpenCL.
fn core_has_result(op: Op) -> Option<bool> {
    match op {
        Op::Nop | Op::Line | Op::NoLine | Op::Kill | Op::Unreachable => Some(false),
        Op::Store | Op::CopyMemory | Op::CopyMemorySized | Op::ImageWrite => Some(false),
        Op::EmitVertex | Op::EndPrimitive | Op::EmitStreamVertex | Op::EndStreamPrimitive => {
            Some(false)
        }
        Op::ControlBarrier | Op::MemoryBarrier | Op::AtomicStore => Some(false),
        _ => (op <= Op::AtomicXor || (Op::GroupNonUniformElect..=Op::PtrDiff).contains(&op))
            .then_some(true),
    }
}

/// `are_ids` is for the operands of `vk::ext_execution_mode_id`.
pub(super) fn mode(
    cx: &mut Context,
    loc: Loc,
    number: u32,
    operands: usize,
    are_ids: bool,
) -> Result<(), String> {
    use ExecutionMode::*;
    let Some(mode) = ExecutionMode::from_u32(number) else {
        unknown(cx, loc, "the execution mode", number);
        return Ok(());
    };
    let (count, takes_ids) = match mode {
        LocalSize => (3, false),
        LocalSizeId => (3, true),
        FPFastMathDefault => (2, true),
        Invocations | OutputVertices | OutputPrimitivesEXT => (1, false),
        _ if (DenormPreserve..=RoundingModeRTZ).contains(&mode) => (1, false),
        _ if mode <= OutputTriangleStrip || super::implied::mode_capability(number).is_some() => {
            (0, false)
        }
        _ => return Ok(()),
    };
    if operands != count {
        return Err(format!("the execution mode `{mode:?}` has {}", counted(count, operands)));
    } else if takes_ids != are_ids {
        let suffix = if takes_ids { "_id" } else { "" };
        return Err(format!(
            "the execution mode `{mode:?}` needs `vk::ext_execution_mode{suffix}`"
        ));
    }
    Ok(())
}

/// Checks the numbers in the attributes of something that is being lowered.
pub(in crate::lower) fn attributes(cx: &mut Context, annotations: &Annotations) {
    for &(ref attribute, loc) in &annotations.attributes {
        match *attribute {
            Attribute::ExtCapability(number) if Capability::from_u32(number).is_none() => {
                unknown(cx, loc, "the capability", number)
            }
            Attribute::ExtBuiltinInput(number) | Attribute::ExtBuiltinOutput(number)
                if BuiltIn::from_u32(number).is_none() =>
            {
                unknown(cx, loc, "the built-in", number)
            }
            Attribute::ExtExecutionMode(number, ref operands) => {
                if let Err(message) = mode(cx, loc, number, operands.len(), false) {
                    cx.reporter.error(loc, message);
                }
            }
            Attribute::ExtDecorate(number, ref operands) => match Decoration::from_u32(number) {
                None => unknown(cx, loc, "the decoration", number),
                Some(kind) => decoration(cx, loc, kind, operands.len()),
            },
            _ => {}
        }
    }
}

fn decoration(cx: &mut Context, loc: Loc, kind: Decoration, operands: usize) {
    use Decoration::*;
    let count = match kind {
        SpecId | ArrayStride | MatrixStride | BuiltIn | InputAttachmentIndex => 1,
        _ if (Stream..=FPFastMathMode).contains(&kind) => 1,
        _ if kind <= Uniform || kind == NoContraction || kind == NonUniform => 0,
        _ => return,
    };
    if operands != count {
        let message = format!("the decoration `{kind:?}` has {}", counted(count, operands));
        cx.reporter.error(loc, message);
    }
}
