//! Calls to the shader's own functions.
//!
//! `out` and `inout` arguments are copied in and out. A pointer is passed instead where no one
//! could tell the difference, and for groupshared and buffer memory, which atomics must reach;
//! `specialize` still copies such memory if the callee could tell.

use super::{Lowerer, Place, builtin};
use crate::builtins::Direction;
use crate::hir::{Attribute, Expr, ExprId, FunctionId};
use crate::ir::{Op, Value, flag};
use crate::types::TypeId;

/// An argument to write back after the call.
struct CopyOut {
    temporary: Value,
    ty: TypeId,
    place: Place,
    arg: ExprId,
}

impl Lowerer<'_, '_> {
    pub(super) fn call(&mut self, expr: &Expr, id: FunctionId, args: &[ExprId]) -> Value {
        let function = self.hir.function(id);
        if function
            .annotations
            .find(|attribute| matches!(attribute, Attribute::ExtInstruction { .. }).then_some(()))
            .is_some()
        {
            return builtin::inline_instruction(self, function, args, expr);
        }
        if function.body.is_none() {
            let name = self.b.cx.names.text(function.name);
            return self.b.fail(expr.ty, format!("`{name}` is declared but never defined"));
        }
        let mut values = Vec::with_capacity(args.len());
        // The variables that earlier arguments write. Those must be written first.
        let mut written = Vec::new();
        let mut copies = Vec::new();
        if function.this.is_some() {
            let object = self.object(args[0]);
            written.push(self.b.module.root(object));
            values.push(object);
        }
        for (param, &arg) in self.hir.params(function).iter().zip(&args[values.len()..]) {
            let ty = self.hir.local(param.local).ty;
            if let Direction::In = param.direction {
                values.push(self.value(arg));
                continue;
            }
            let place = self.place(arg);
            let root = place.any_pointer().map(|pointer| self.b.module.root(pointer));
            let can_lend = root.is_some_and(|root| self.can_lend(root, &written));
            written.extend(root);
            if let Place::Pointer(pointer) = place
                && can_lend
                && self.b.ty(pointer) == self.b.machine(ty)
            {
                values.push(pointer);
                if self.is_precise(arg)
                    && root
                        .is_some_and(|root| matches!(self.b.module.op(root), Op::Variable { .. }))
                {
                    // Storing the result again marks it.
                    copies.push(CopyOut { temporary: pointer, ty, place, arg });
                }
                continue;
            }
            let temporary = self.copy_in(&place, self.hir.expr(arg).ty, ty, param.direction);
            values.push(temporary);
            // A global resource may be passed as `inout`, though it cannot change.
            if !matches!(place, Place::Value(_)) {
                copies.push(CopyOut { temporary, ty, place, arg });
            }
        }
        self.b.loc = expr.loc;
        for need in self.inline_needs(&function.annotations) {
            self.b.need(need);
        }
        let target = self.function(id);
        let result = self.b.call(target, expr.ty, &values);
        for copy in copies {
            let value = self.b.load(copy.temporary);
            self.store_argument(&copy.place, copy.arg, value, copy.ty);
        }
        if expr.ty == TypeId::VOID { Value::NONE } else { result }
    }

    /// A pointer to the object of a method, or to a copy if it cannot be written.
    fn object(&mut self, object: ExprId) -> Value {
        match self.place(object) {
            Place::Pointer(pointer) if !self.b.module.has(pointer, flag::READ_ONLY) => pointer,
            place => {
                let ty = self.hir.expr(object).ty;
                self.copy_in(&place, ty, ty, Direction::InOut)
            }
        }
    }

    fn can_lend(&self, root: Value, written: &[Value]) -> bool {
        match self.b.module.op(root) {
            // The callee can name a static, and our own object may be one.
            Op::Static(_) => false,
            Op::Variable { .. } | Op::Param { .. } => {
                root != self.frame.this && !written.contains(&root)
            }
            _ => true,
        }
    }

    /// Like DXC, an `out` argument of the parameter's type keeps what the callee does not write.
    fn copy_in(&mut self, place: &Place, from: TypeId, to: TypeId, direction: Direction) -> Value {
        let temporary = self.b.variable(to);
        let keeps = from == to && matches!(place, Place::Pointer(_) | Place::Scalars(_));
        if direction == Direction::InOut || keeps {
            let value = self.load(place);
            let value = self.convert(value, from, to);
            self.b.store(temporary, value);
        }
        temporary
    }
}
