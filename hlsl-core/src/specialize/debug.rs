//! Follows the shader's variables through the walk, for a debugger.
//!
//! In the source, one `Describe` ties a variable to a value or a pointer. In the result, one says
//! what a variable, or the part of it that the further operands index, holds from there on. A new
//! one comes before the first instruction at which that has changed, also at the start of an arm,
//! because debuggers read them in the module's order and not along the control flow.

use super::Specializer;
use crate::base::lists::CollectVec;
use crate::ir::{CallId, FunctionId, InlinedCall, Op, Site, Value, VariableId, flag};
use crate::types::TypeId;

/// The function that is being copied.
#[derive(Default)]
pub(super) struct Frame {
    call: Option<CallId>,
    watched: Vec<Watched>,
    /// Whether any slot may have changed since they were looked at.
    pub is_stale: bool,
}

struct Watched {
    variable: VariableId,
    /// Into a slot.
    pointer: Value,
    shown: Value,
}

impl Specializer<'_, '_> {
    /// Returns the caller's frame.
    pub(super) fn enter_frame(&mut self, callee: FunctionId) -> Frame {
        let mut call = self.frame.call;
        let first = self.functions[callee.0 as usize].body.as_slice().first();
        let caller = self.b.module.site();
        if let (Some(debug), Some(caller), Some(&first)) = (&mut self.b.module.debug, caller, first)
            && let Some(site) = debug.site_of(first)
            && debug.enclosing(site.scope).last() != self.own_scope
        {
            call = Some(debug.add_call(InlinedCall { loc: self.b.loc, caller }));
        }
        std::mem::replace(&mut self.frame, Frame { call, ..Frame::default() })
    }

    pub(super) fn leave_frame(&mut self, caller: Frame) {
        self.frame = Frame { is_stale: true, ..caller };
    }

    /// Prepares for the copy of a source instruction.
    pub(super) fn arrive_at(&mut self, source: Value) {
        let Some(debug) = &self.b.module.debug else { return };
        let Some(Site { scope, .. }) = debug.site_of(source) else { return };
        self.b.module.set_site(Some(Site { scope, call: self.frame.call }));
        if !std::mem::take(&mut self.frame.is_stale) {
            return;
        }
        let mut watched = std::mem::take(&mut self.frame.watched);
        self.visited += watched.len() / 64;
        let module = &*self.b.module;
        let Some(debug) = &module.debug else { return };
        let open = debug.enclosing(scope).collect_vec();
        watched.retain(|it| {
            let root = module.op(module.root(it.pointer));
            matches!(root, Op::Slot(id) if (id.0 as usize) < self.variables.slots.len)
                && open.contains(&debug.variable(it.variable).scope)
        });
        for it in &mut watched {
            let value = self.resolve(it.pointer);
            self.show(it.variable, std::mem::replace(&mut it.shown, value), value, &mut Vec::new());
        }
        self.frame.watched = watched;
    }

    /// After code was thrown away, with its descriptions.
    pub(super) fn show_again(&mut self) {
        self.frame.watched.iter_mut().for_each(|it| it.shown = Value::NONE);
        self.frame.is_stale = true;
    }

    /// The copy of a source `Describe`.
    pub(super) fn watch(&mut self, variable: VariableId, subject: Value) -> Value {
        if !self.b.module.has(subject, flag::IN_SLOT) {
            self.show(variable, Value::NONE, subject, &mut Vec::new());
        } else if !self
            .frame
            .watched
            .iter()
            .any(|it| it.variable == variable && it.pointer == subject)
        {
            self.frame.watched.retain(|it| it.variable != variable);
            self.frame.watched.push(Watched { variable, pointer: subject, shown: Value::NONE });
            self.frame.is_stale = true;
        }
        Value::NONE
    }

    /// Describes the parts that differ. `path` leads to them from the whole variable.
    fn show(&mut self, variable: VariableId, old: Value, new: Value, path: &mut Vec<Value>) {
        let inst = *self.b.module.inst(new);
        if old == new {
            return;
        }
        // Such a list of parts is seldom emitted as a whole.
        if matches!(inst.op, Op::Construct | Op::Composite) && !inst.ty.is_numeric() {
            let has_parts = matches!(self.b.module.op(old), Op::Construct | Op::Composite);
            for index in 0..inst.len {
                let old = if has_parts { self.b.module.arg(old, index) } else { Value::NONE };
                path.push(self.b.uint(index));
                self.show(variable, old, self.b.module.arg(new, index), path);
                path.pop();
            }
            return;
        }
        let root = self.b.module.op(self.b.module.root(new));
        let is_local = !inst.op.is_pointer() || matches!(root, Op::Variable { .. });
        if is_local && !new.is_none() && !self.b.cx.types.has_handle(inst.ty) {
            let args = [&[new], &path[..]].concat();
            self.b.observe(Op::Describe(variable), TypeId::VOID, &args);
        }
    }
}
