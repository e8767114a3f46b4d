//! The live IR of each entry point as text, for `--emit ir`.

use std::fmt::Write;

use super::{Module, Op, Value, flag};
use crate::base::intern::Name;
use crate::context::Context;
use crate::types::eval::{self, BinaryOp};
use crate::types::{Scalar, TypeId};

pub fn print(cx: &Context, module: &Module) -> String {
    let mut printer = Printer { cx, module, text: String::new(), depth: 1 };
    for entry in &module.entries {
        let _ = writeln!(printer.text, "entry {} ({:?})", entry.name, entry.stage);
        for &value in module.functions[entry.function.0 as usize].body.as_slice() {
            printer.statement(value);
        }
    }
    printer.text
}

struct Printer<'a> {
    cx: &'a Context<'a>,
    module: &'a Module,
    text: String,
    depth: usize,
}

impl Printer<'_> {
    fn statement(&mut self, value: Value) {
        let module = self.module;
        let inst = module.inst(value);
        let continues = matches!(inst.op, Op::Else | Op::Case | Op::End);
        if !module.has(if continues { inst.scope } else { value }, flag::LIVE) {
            return;
        }
        self.depth -= continues as usize;
        self.line(value);
        self.depth +=
            (inst.op.opens_construct() || matches!(inst.op, Op::Else | Op::Case)) as usize;
        match inst.op {
            Op::Loop => module.region(value).loop_phis.iter().for_each(|&phi| self.statement(phi)),
            Op::End => module.region(inst.scope).phis.iter().for_each(|&phi| self.statement(phi)),
            _ => {}
        }
    }

    fn line(&mut self, value: Value) {
        let inst = self.module.inst(value);
        let result = match inst.ty {
            TypeId::VOID if inst.op.opens_construct() => format!("%{}: ", value.0),
            TypeId::VOID => String::new(),
            ty => format!("%{}: {} = ", value.0, self.cx.type_name(ty)),
        };
        let (operation, operands) = (self.operation(value), self.operands(value));
        let line = format!("{:indent$}{result}{operation} {operands}", "", indent = self.depth * 2);
        let _ = writeln!(self.text, "{}", line.trim_end());
    }

    fn operation(&self, value: Value) -> String {
        let inst = self.module.inst(value);
        let name = match inst.op {
            Op::Binary => Some(format!("{:?}", BinaryOp::ALL[inst.imm as usize])),
            Op::Unary => Some(if inst.imm == 0 { "Negate" } else { "Not" }.to_owned()),
            Op::Spirv | Op::Terminate => {
                spirv::Op::from_u32(inst.imm).map(|op| format!("Op{op:?}"))
            }
            Op::Glsl => spirv::GlslStd450Op::from_u32(inst.imm).map(|op| format!("{op:?}")),
            Op::Need => Some(format!("Need {:?}", self.module.needs[inst.imm as usize])),
            Op::Extract | Op::Extended | Op::Interpolate => {
                Some(format!("{:?}[{}]", inst.op, inst.imm))
            }
            Op::Exit | Op::ExitUnless => Some(format!("{:?} %{}", inst.op, inst.imm)),
            _ => None,
        };
        name.unwrap_or_else(|| format!("{:?}", inst.op))
    }

    fn operands(&self, value: Value) -> String {
        let inst = self.module.inst(value);
        let show = |(at, &arg): (usize, &Value)| match inst.op {
            Op::Lanes if self.module.ty(arg).is_vector() => {
                format!(
                    "{}.{}",
                    self.operand(arg),
                    ['x', 'y', 'z', 'w'][(inst.imm >> (2 * at) & 3) as usize]
                )
            }
            _ => self.operand(arg),
        };
        self.module.args(value).iter().enumerate().map(show).collect::<Vec<_>>().join(", ")
    }

    fn operand(&self, value: Value) -> String {
        let (module, names) = (self.module, &self.cx.names);
        let inst = module.inst(value);
        if let Some(bits) = module.constant(value) {
            return match inst.ty.element() {
                Scalar::Bool => (bits != 0).to_string(),
                Scalar::F32 => format!("{:?}", f32::from_bits(bits as u32)),
                scalar if scalar.is_float() => format!("{:?}", eval::to_f64(scalar, bits)),
                scalar if scalar.is_signed() => eval::to_i64(scalar, bits).to_string(),
                _ => format!("{bits}u"),
            };
        }
        match inst.op {
            Op::Literal => format!("#{}", inst.imm),
            Op::String => format!("{:?}", names.text(Name(inst.imm))),
            Op::Global => format!("@{}", names.text(module.globals[inst.imm as usize].name)),
            Op::Resource => format!("@{}", names.text(module.resources[inst.imm as usize].name)),
            Op::SpecConstant => {
                format!("@{}", names.text(module.spec_constants[inst.imm as usize].name))
            }
            Op::Access | Op::Element => {
                format!(
                    "{}[{}]",
                    self.operand(module.arg(value, 0)),
                    self.operand(module.arg(value, 1))
                )
            }
            Op::Variable => format!("%{}", value.0),
            op if op.is_pointer() || inst.flags & flag::FIXED != 0 => {
                format!("{op:?}({})", self.operands(value))
            }
            _ => format!("%{}", value.0),
        }
    }
}
