//! Passing arguments to a function that has been chosen.

use super::place::Use;
use crate::base::report::Warning;
use crate::base::source::Loc;
use crate::builtins::Direction;
use crate::hir::{Attribute, ExprId, ExprKind, FunctionId};
use crate::sema::{Sema, report};
use crate::types::TypeId;

impl Sema<'_, '_> {
    /// Converts the arguments and adds the defaults, for a function that has been chosen.
    pub fn finish_call(
        &mut self,
        id: FunctionId,
        object: Option<ExprId>,
        mark: usize,
        loc: Loc,
    ) -> ExprId {
        let signature = &self.declarations.functions[id.0 as usize];
        let first = signature.first as usize;
        let count = signature.count as usize;
        let is_dormant = signature.is_dormant;
        let is_spirv = signature.is_spirv;
        let mut index = 0;
        let mut failed = false;
        let mut effects = None;
        while index < count {
            let parameter = self.declarations.parameters[first + index];
            if mark + index < self.operands.len {
                let mut value = self.operands[mark + index];
                if !matches!(parameter.direction, Direction::In)
                    && let (Some(first), place) = self.split_place(value)
                {
                    effects = Some(self.after(effects, first));
                    value = place;
                }
                self.operands[mark + index] =
                    self.pass(value, parameter.ty, parameter.direction, report::TRUNCATION);
            } else {
                let value = self.default_argument(id, index);
                self.operands.push(value);
            }
            failed |= matches!(self.operands[mark + index], ExprId::ERROR);
            index += 1;
        }
        if is_spirv && !failed && !self.frame.is_unevaluated {
            self.check_spirv_call(id, mark);
            if self.declarations.functions[id.0 as usize].defines_type.is_some() {
                // The call has defined the type, and does nothing when it runs.
                self.operands.truncate(mark);
                let nothing = self.push(ExprKind::Constant(0), TypeId::BOOL, loc);
                return self.push(ExprKind::Convert(nothing), TypeId::VOID, loc);
            }
        }
        let this = self.program.function(id).this;
        let result = self.program.function(id).result;
        if let Some(this) = this {
            let object = object.map(|object| {
                let (first, place) = self.split_object(object);
                effects = match effects {
                    Some(later) => Some(self.after(first, later)),
                    None => first,
                };
                place
            });
            let object = self.method_object(id, object, this, loc);
            failed |= matches!(object, ExprId::ERROR);
            self.operands.push(object);
            self.operands.tail_mut(mark).rotate_right(1);
        }
        if is_dormant {
            self.wake(id, loc);
        }
        if failed || !matches!(result, TypeId::VOID) && !self.require_value_type(result, loc) {
            return self.drop_arguments(mark);
        }
        let arguments = self.close_operands(mark);
        let call = self.push(ExprKind::Call(id, arguments), result, loc);
        let call = self.after(effects, call);
        match object {
            Some(object) if this.is_none() => self.after_effects_of(object, call),
            _ => call,
        }
    }

    fn method_object(
        &mut self,
        id: FunctionId,
        object: Option<ExprId>,
        this: TypeId,
        loc: Loc,
    ) -> ExprId {
        let object = object.or_else(|| self.this(loc));
        let Some(object) = object.and_then(|object| self.upcast(object, this)) else {
            // glslang needs no object for the method of a struct that has no data.
            if self.cx.types.fields(this).is_empty() {
                return self.push(ExprKind::Construct(Default::default()), this, loc);
            }
            return self.needs_object(self.program.function(id).name, loc);
        };
        // As in DXC, any method can be called on what cannot be written.
        _ = self.mark_written(object, Use::Pass);
        object
    }

    /// An argument as its parameter takes it.
    #[inline(always)]
    pub fn pass(
        &mut self,
        value: ExprId,
        ty: TypeId,
        direction: Direction,
        truncation: Warning,
    ) -> ExprId {
        match direction {
            Direction::In => self.convert_or_warn(value, ty, truncation),
            _ => self.pass_place(value, ty, direction),
        }
    }

    fn pass_place(&mut self, value: ExprId, ty: TypeId, direction: Direction) -> ExprId {
        let value = self.upcast(value, ty).unwrap_or(value);
        let from = self.type_of(value);
        if self.argument_cost(from, ty, direction).is_none() {
            let message = format!(
                "cannot pass `{}` for an `out` parameter of type `{}`",
                self.show(from),
                self.show(ty)
            );
            return self.fail(self.get(value).loc, message);
        }
        if from.is_numeric() && ty.is_numeric() && from.components() != ty.components() {
            let message = format!(
                "`{}` is passed for an `out` parameter of type `{}`",
                self.show(from),
                self.show(ty)
            );
            self.warn(report::OPERAND_TRUNCATION, self.get(value).loc, message)
                .help("pass as many elements as the parameter has");
        }
        if self.frame.is_unevaluated || self.require_writable(value, Use::Pass) {
            value
        } else {
            ExprId::ERROR
        }
    }

    fn check_spirv_call(&mut self, id: FunctionId, mark: usize) {
        let arguments = self.operands.tail(mark).to_vec();
        for (index, &argument) in arguments.iter().enumerate() {
            if self.program.param(id, index).annotations.has(&Attribute::ExtReference) {
                // Whether the instruction writes through the pointer is not known.
                _ = self.mark_written(argument, Use::Pass);
                if !self.is_place(argument) {
                    self.error(
                        self.get(argument).loc,
                        "a `vk::ext_reference` parameter needs a variable of its type",
                    );
                }
            }
        }
        self.define_ext_type(id, &arguments);
    }

    pub fn is_place(&self, id: ExprId) -> bool {
        match self.get(id).kind {
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This | ExprKind::Contents(_) => {
                true
            }
            ExprKind::Index(base, _) if self.cx.types.has_handle(self.type_of(base)) => true,
            ExprKind::Field(base, _)
            | ExprKind::Index(base, _)
            | ExprKind::Swizzle { base, .. } => self.is_place(base),
            _ => false,
        }
    }
}
