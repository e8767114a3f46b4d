//! Fixed values: numbers, tables and overrides, and the ways to keep WGSL from evaluating them early.

use super::Writer;
use super::syntax::{Expr, Statement};
use super::types::Form;
use super::uses::is_repetition;
use crate::ir::{Op, Value, flag};
use crate::target::Feature;
use crate::types::{Scalar, TypeId, eval};

impl Writer<'_> {
    /// Whether it is written as a const-expression.
    pub(super) fn is_literal(&self, value: Value) -> bool {
        let value = self.module.unwrapped(value);
        if !self.module.has(value, flag::FIXED) {
            return false;
        }
        match self.module.op(value) {
            Op::Constant(_) => {
                let bits = self.module.constant(value).unwrap_or(0);
                eval::to_f64(self.module.ty(value).element(), bits).is_finite()
            }
            Op::Composite => {
                self.tables.contains_key(&value)
                    || self.module.args(value).iter().all(|&part| self.is_literal(part))
            }
            op => matches!(op, Op::Zero | Op::Undefined),
        }
    }

    /// Whether there are any, and all are written so.
    pub(super) fn are_literals(&self, mut values: &[Value]) -> bool {
        while let [first, later @ ..] = values
            && self.is_literal(*first)
        {
            if later.is_empty() {
                return true;
            }
            values = later;
        }
        false
    }

    pub(super) fn fixed(&mut self, value: Value) -> Expr {
        let ty = self.module.ty(value);
        match self.module.op(value) {
            Op::Constant(_) => self.number(ty.element(), self.module.constant(value).unwrap_or(0)),
            Op::Composite if ty.is_numeric() => self.composite(value),
            Op::Composite if self.is_literal(value) => self.table(value),
            Op::Composite => {
                let composite = self.composite(value);
                self.at_top("let", "table", composite)
            }
            // An expression of overrides is evaluated as strictly as one of constants.
            Op::SpecConstant(id) => {
                let name = self.overrides[id.0 as usize].clone();
                self.at_top("var", &format!("{name}_value"), Expr::primary(name))
            }
            Op::Zero | Op::Undefined if ty.is_scalar() => self.number(ty.element(), 0),
            Op::Zero | Op::Undefined => Expr::call(&self.ty(ty), &[]),
            _ => self.refuse("takes no inline SPIR-V in WGSL"),
        }
    }

    fn at_top(&mut self, keyword: &str, wanted: &str, initial: Expr) -> Expr {
        let name = self.names.local(wanted);
        self.function.prologue.push(Statement::Line(format!("{keyword} {name} = {initial}")));
        Expr::primary(name)
    }

    /// A resource among the parts is never read from there, so a zero takes its place.
    pub(super) fn composite(&mut self, value: Value) -> Expr {
        let ty = self.module.ty(value);
        let mut args = self.module.args(value);
        if ty.is_vector() && is_repetition(args) {
            args = &args[..1];
        }
        let mut parts = Vec::new();
        for &arg in args {
            parts.push(match self.cx.types.as_object(self.module.ty(arg)) {
                Some(_) => self.number(Scalar::U32, 0),
                None => self.operand(arg),
            });
        }
        Expr::call(&self.ty(ty), &parts)
    }

    fn table(&mut self, value: Value) -> Expr {
        if !self.tables.contains_key(&value) {
            let composite = self.composite(value);
            let name = self.names.global("table");
            self.out.constants += &format!("const {name} = {composite};\n");
            self.tables.insert(value, name);
        }
        Expr::primary(&self.tables[&value])
    }

    pub(super) fn number(&mut self, scalar: Scalar, bits: u64) -> Expr {
        let ty = self.scalar(scalar.machine(), Form::default());
        let signed = eval::to_i64(scalar, bits);
        let float = eval::to_f64(scalar, bits);
        Expr::primary(match scalar {
            Scalar::Bool => (bits != 0).to_string(),
            // A literal has no sign, so the least number is out of its range.
            Scalar::I32 if signed == i32::MIN as i64 => format!("i32({signed})"),
            Scalar::I64 if signed == i64::MIN => format!("({}li - 1li)", signed + 1),
            Scalar::I32 => format!("{signed}i"),
            Scalar::I64 => format!("{signed}li"),
            Scalar::U32 if bits > 0xFFFF => format!("{bits:#x}u"),
            Scalar::U32 => format!("{bits}u"),
            Scalar::U64 => format!("{bits}lu"),
            Scalar::I16 => format!("{ty}({signed})"),
            Scalar::U16 => format!("{ty}({bits})"),
            _ if !float.is_finite() => {
                let word = self.number(Scalar::U32, eval::convert(scalar, Scalar::F32, bits));
                let single = format!("bitcast<f32>({})", self.at_run_time(word, TypeId::UINT));
                if scalar == Scalar::F32 { single } else { format!("{ty}({single})") }
            }
            Scalar::F16 => format!("{float:?}h"),
            Scalar::F64 => format!("{float:?}lf"),
            _ => single(float as f32),
        })
    }

    /// The same value, but no const-expression.
    pub(super) fn at_run_time(&mut self, value: Expr, ty: TypeId) -> Expr {
        let ty = self.ty(ty);
        let (name, is_new) = self.share(format!("identity {ty}"), &format!("runtime_{ty}"));
        if is_new {
            self.out.helpers += &format!("fn {name}(value: {ty}) -> {ty} {{ return value; }}\n\n");
        }
        Expr::call(&name, &[value])
    }

    pub(super) fn declare_overrides(&mut self) {
        let module = self.module;
        for (index, constant) in module.spec_constants.iter().enumerate() {
            let wanted = self.cx.names.text(constant.name);
            if !constant.live {
                self.overrides.push(String::new());
                continue;
            }
            let mut earlier = module.spec_constants[..index].iter();
            if let Some(twin) = earlier.find(|it| it.live && it.id == constant.id) {
                let first = self.cx.names.text(twin.name);
                let clash = format!("`{first}` and `{wanted}` share {}", constant.id);
                self.require(Feature::SharedSpecIds, &clash);
            }
            let name = self.names.global(wanted);
            let ty = self.ty(module.ty(constant.default));
            if !self.is_literal(constant.default) {
                self.refuse(&format!("needs a finite default for `{wanted}`"));
            }
            let default = self.fixed(constant.default);
            let id = constant.id;
            self.out.constants += &format!("@id({id}) override {name}: {ty} = {default};\n");
            self.overrides.push(name);
        }
        // A `bool` takes any value.
        for id in &module.unread_spec_ids {
            let name = self.names.global(&format!("unread_{id}"));
            self.out.constants += &format!("@id({id}) override {name}: bool = false;\n");
        }
    }
}

/// The shortest digits, unless a reader that goes by way of a double would round them to another
/// number, or find them out of range.
fn single(value: f32) -> String {
    let short = format!("{value:?}");
    match short.parse::<f64>() {
        Ok(read) if read as f32 == value && read.abs() <= f32::MAX as f64 => short + "f",
        _ => format!("{:?}f", value as f64),
    }
}
