//! `min`, `max` and `clamp` of floats. In HLSL a NaN loses to any number, which WGSL's own do not
//! promise, so the module gets functions that do.

use super::Writer;
use super::syntax::Expr;
use crate::ir::Value;
use crate::types::{Scalar, TypeId, eval};

impl Writer<'_> {
    /// `name` is `min` or `max`.
    pub(super) fn extreme(&mut self, name: &str, mut x: Value, mut y: Value) -> Expr {
        // A driver can drop the test of a constant.
        if self.is_literal(y) {
            std::mem::swap(&mut x, &mut y);
        }
        let key = (name == "min", self.module.ty(x));
        if !self.extremes.contains_key(&key) {
            let function = self.extreme_function(name, key.1);
            self.extremes.insert(key, function);
        }
        let operands = [self.operand(x), self.operand(y)];
        Expr::call(&self.extremes[&key], &operands)
    }

    /// The bounds are constants, and in order.
    pub(super) fn clamp(&mut self, x: Value, low: Value, high: Value) -> Expr {
        let ty = self.ty(self.module.ty(x));
        let mut operands = vec![self.operand(x)];
        let saturates = self.is_splat_of(low, 0.0) && self.is_splat_of(high, 1.0);
        let (name, bounds, low, high) = if saturates {
            ("saturate", String::new(), format!("{ty}(0)"), format!("{ty}(1)"))
        } else {
            operands.extend([self.operand(low), self.operand(high)]);
            ("clamp", format!(", low: {ty}, high: {ty}"), "low".to_owned(), "high".to_owned())
        };
        let (function, is_new) = self.share(format!("{name} {ty}"), &format!("hlsl_{name}_{ty}"));
        if is_new {
            self.out.helpers += &format!(
                "fn {function}(x: {ty}{bounds}) -> {ty} {{\n    \
                     let raised = select({low}, x, x > {low});\n    \
                     return select({high}, raised, raised < {high});\n\
                 }}\n\n"
            );
        }
        Expr::call(&function, &operands)
    }

    /// The test is of bits, since a driver may assume that `x != x` is false.
    fn extreme_function(&mut self, name: &str, ty: TypeId) -> String {
        let [ty, floats, words] =
            [ty.element(), Scalar::F32, Scalar::U32].map(|it| self.ty(ty.with_element(it)));
        let beats = if name == "min" { '<' } else { '>' };
        let (function, is_new) = self.share(format!("{name} {ty}"), &format!("hlsl_{name}_{ty}"));
        if is_new {
            self.out.helpers += &format!(
                "fn {function}(x: {ty}, y: {ty}) -> {ty} {{\n    \
                     let magnitude = bitcast<{words}>({floats}(x)) & {words}(0x7fffffff);\n    \
                     return select(x, y, (y {beats} x) | (magnitude > {words}(0x7f800000)));\n\
                 }}\n\n"
            );
        }
        function
    }

    fn is_splat_of(&self, value: Value, number: f64) -> bool {
        let bits = eval::from_f64(self.module.ty(value).element(), number);
        let is_number = |&lane: &Value| self.module.constant(lane) == Some(bits);
        match self.module.args(value) {
            [] => is_number(&value),
            lanes => self.is_literal(value) && lanes.iter().all(is_number),
        }
    }
}
