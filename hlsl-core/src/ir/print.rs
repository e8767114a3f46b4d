//! The IR as text, for `--emit lowered` and `--emit ir`.
//!
//! Values are numbered in the order in which they are shown, so that a listing changes only where
//! its code does.

use std::fmt::Write;

use super::{Function, Hint, Mark, Module, Op, Value, flag};
use crate::base::hash::FastMap;
use crate::base::lists::CollectVec;
use crate::context::Context;
use crate::types::{Scalar, TypeId, eval};

/// Every function as `lower` leaves it.
pub fn lowered(cx: &Context, module: &Module) -> String {
    let mut printer = Printer::new(cx, module, false);
    for (index, function) in (0..).zip(&module.functions) {
        let entry = module.entries.iter().find(|entry| entry.function.0 == index);
        printer.numbers = FastMap::default();
        match entry {
            Some(entry) => printer.heading(&format!("entry {} ({:?})", entry.name, entry.stage)),
            None => printer.signature(index, function),
        }
        printer.body(function);
    }
    printer.text
}

/// The live code of each entry point, after `finish`.
pub fn specialized(cx: &Context, module: &Module) -> String {
    let mut printer = Printer::new(cx, module, true);
    for entry in &module.entries {
        printer.numbers = FastMap::default();
        printer.heading(&format!("entry {} ({:?})", entry.name, entry.stage));
        printer.body(&module[entry.function]);
        for &callee in &module.with_callees(entry.function)[1..] {
            printer.numbers = FastMap::default();
            printer.signature(callee.0, &module[callee]);
            printer.body(&module[callee]);
        }
    }
    printer.text
}

struct Printer<'a> {
    cx: &'a Context<'a>,
    module: &'a Module,
    is_specialized: bool,
    numbers: FastMap<Value, usize>,
    text: String,
    depth: usize,
}

impl<'a> Printer<'a> {
    fn new(cx: &'a Context, module: &'a Module, is_specialized: bool) -> Self {
        let numbers = FastMap::default();
        Printer { cx, module, is_specialized, numbers, text: String::new(), depth: 1 }
    }

    fn heading(&mut self, heading: &str) {
        let gap = if self.text.is_empty() { "" } else { "\n" };
        let _ = writeln!(self.text, "{gap}{heading}");
    }

    fn signature(&mut self, index: u32, function: &Function) {
        let params = function.params.iter().map(|&it| self.declared(it)).collect_vec();
        let name = self.cx.names.text(function.name);
        self.heading(&format!("function {name}#{index}({})", params.join(", ")));
    }

    fn body(&mut self, function: &Function) {
        for &value in function.body.as_slice() {
            self.statement(value);
        }
        if !function.result.is_none() {
            let result = self.operand(function.result);
            let _ = writeln!(self.text, "  yields {result}");
        }
    }

    fn statement(&mut self, value: Value) {
        let module = self.module;
        let inst = module.inst(value);
        self.depth -= inst.op.ends_arm() as usize;
        self.line(value);
        self.depth +=
            (inst.op.opens_construct() || matches!(inst.op, Op::Else | Op::Case)) as usize;
        let phis = match inst.op {
            Op::Loop(_) if self.is_specialized => &module.region(value).loop_phis,
            Op::End if self.is_specialized => &module.region(inst.scope).phis,
            _ => return,
        };
        for &phi in phis.iter().filter(|&&phi| module.is(phi, Mark::Live)) {
            self.line(phi);
        }
    }

    fn line(&mut self, value: Value) {
        let inst = self.module.inst(value);
        let result = match inst.op {
            Op::Block(_) | Op::Switch(_) | Op::Loop(_) => format!("{}: ", self.label(value)),
            _ if inst.ty == TypeId::VOID => String::new(),
            _ => format!("{} = ", self.declared(value)),
        };
        let operation = self.operation(value);
        let operands = self.operands(value);
        let precise = if self.module.is(value, Mark::Precise) { " (precise)" } else { "" };
        let line = format!("{result}{operation} {operands}");
        let _ = writeln!(self.text, "{}{}{precise}", "  ".repeat(self.depth), line.trim_end());
    }

    fn label(&mut self, value: Value) -> String {
        let next = self.numbers.len();
        let number = *self.numbers.get_or_insert_with(value, || next);
        match self.module.name_of(value) {
            Some(name) => format!("%{}.{number}", self.cx.names.text(name)),
            None => format!("%{number}"),
        }
    }

    fn declared(&mut self, value: Value) -> String {
        format!("{}: {}", self.label(value), self.cx.type_name(self.module.ty(value)))
    }

    fn operation(&mut self, value: Value) -> String {
        let hinted = |name: &str, hint| match hint {
            Hint::None => name.to_owned(),
            hint => format!("{name} [{hint:?}]"),
        };
        match self.module.op(value) {
            Op::Unary(op) => format!("{op:?}"),
            Op::Binary(op) => format!("{op:?}"),
            Op::Math(op) => format!("{op:?}"),
            Op::Intrinsic(op) => format!("{op:?}"),
            Op::Describe(id) => match &self.module.debug {
                Some(debug) => format!("Describe {}:", self.cx.names.text(debug.variable(id).name)),
                None => "Describe".to_owned(),
            },
            Op::Lanes(_) => "Lanes".to_owned(),
            Op::Variable { .. } => "Variable".to_owned(),
            Op::Phi(_) => "Phi".to_owned(),
            Op::Image(op) if op.sparse => format!("Sparse {:?}", op.kind),
            Op::Image(op) => format!("{:?}", op.kind),
            Op::Atomic(atomic) => format!("Atomic({:?}, {:?})", atomic.op, atomic.scope),
            Op::Barrier(barrier) => format!("{barrier:?}"),
            Op::Spirv(opcode) => match spirv::Op::from_u32(opcode) {
                Some(op) => format!("Op{op:?}"),
                None => format!("Op{opcode}"),
            },
            Op::Extended(set, number) => format!("{}[{number}]", self.cx.names.text(set)),
            Op::Need(need) => format!("Need {:?}", self.module[need]),
            Op::RequireConstant(_) => "RequireConstant".to_owned(),
            Op::If(header) => hinted("If", header.hint),
            Op::Block(_) => "Block".to_owned(),
            Op::Switch(header) => hinted("Switch", header.hint),
            Op::Loop(header) => hinted("Loop", header.hint),
            Op::Exit(target) => format!("Exit {}", self.label(target)),
            Op::ExitUnless(target) => format!("Exit {} unless", self.label(target)),
            op => format!("{op:?}"),
        }
    }

    fn operands(&mut self, value: Value) -> String {
        let module = self.module;
        let args = module.args(value);
        let mut shown = args.iter().map(|&arg| self.operand(arg)).collect_vec();
        match module.op(value) {
            Op::Lanes(picks) => {
                for ((at, text), &arg) in (0..).zip(&mut shown).zip(args) {
                    if module.ty(arg).is_vector() {
                        *text += [".x", ".y", ".z", ".w"][picks.lane(at) as usize];
                    }
                }
            }
            Op::Image(op) => {
                for (text, name) in shown[1..].iter_mut().zip(op.operand_names()) {
                    *text = format!("{name} {text}");
                }
            }
            _ => {}
        }
        shown.join(", ")
    }

    /// What is in no body is spelled out where it is used.
    fn operand(&mut self, value: Value) -> String {
        let module = self.module;
        let names = &self.cx.names;
        let inst = module.inst(value);
        if let Some(bits) = module.constant(value) {
            return number(inst.ty.element(), bits);
        }
        match inst.op {
            Op::Literal(word) => format!("#{word}"),
            Op::String(text) => format!("{:?}", names.text(text)),
            Op::Global(id) => format!("@{}", names.text(module[id].name)),
            Op::Resource(id) => format!("@{}", names.text(module[id].name)),
            Op::SpecConstant(id) => format!("@{}", names.text(module[id].name)),
            Op::Callee(id) => format!("{}#{}", names.text(module[id].name), id.0),
            Op::Static(number) => match module.name_of(value) {
                Some(name) => format!("@{}", names.text(name)),
                None => format!("@{number}"),
            },
            Op::Variable { .. } => self.label(value),
            _ if !self.is_specialized && inst.flags & flag::FIXED == 0 => self.label(value),
            Op::Access | Op::Element => {
                let base = self.operand(module.arg(value, 0));
                format!("{base}[{}]", self.operand(module.arg(value, 1)))
            }
            Op::Need(_) | Op::Copy | Op::Precise => self.operand(module.arg(value, 0)),
            Op::Composite => format!("({})", self.operands(value)),
            Op::SampledImage | Op::NonUniform => format!("{:?}({})", inst.op, self.operands(value)),
            op if op.is_pointer() || inst.flags & flag::FIXED != 0 => {
                format!("{op:?}({})", self.operands(value))
            }
            _ => self.label(value),
        }
    }
}

fn number(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::F32 => format!("{:?}", f32::from_bits(bits as u32)),
        _ if scalar.is_float() => format!("{:?}", eval::to_f64(scalar, bits)),
        _ if scalar.is_signed() => eval::to_i64(scalar, bits).to_string(),
        _ => format!("{bits}u"),
    }
}
