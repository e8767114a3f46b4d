//! Calls that stay calls: where the shader says `[noinline]`, and where inlining would pass the limit.
//!
//! A kept function is copied once, after its caller, and takes and gives only values. Its `inout`
//! arguments, and the statics that it names, go in as parameters and come back with the result, so
//! the caller's variables can still be slots. A call is inlined after all if a resource or a pointer
//! to memory would cross it, or if it may end the invocation.

use std::rc::Rc;

use super::{Specializer, view};
use crate::base::hash::FastMap;
use crate::base::limits;
use crate::base::lists::{CollectVec, sort_by_key};
use crate::ir::{Function, FunctionId, Inst, Op, Site, Terminator, Value, flag};
use crate::types::{Field, TypeId};

/// Which calls are kept, if they can be.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Calls {
    None,
    Marked,
    /// Also those of each function that is long once its own calls are inlined.
    Long,
}

/// In instructions. A shorter function is hardly longer than a call of it.
const LONG: usize = 64;
/// Copying more than this many scalars in and out would cost more than the call saves.
const MOST_SCALARS: u64 = 1024;

/// SPIR-V's limit.
const MOST_PARAMETERS: usize = 255;

#[derive(Default)]
pub(super) struct Kept {
    /// By source function. `None` if it cannot be kept.
    summaries: FastMap<FunctionId, Option<Rc<Summary>>>,
    by_source: FastMap<FunctionId, usize>,
    /// In the order of the ids that their copies get.
    plans: Vec<Rc<Plan>>,
}

/// Of a function together with all that it calls.
struct Summary {
    length: usize,
    statics: Vec<Value>,
}

struct Plan {
    source: FunctionId,
    /// The source's parameters and then its statics, each with whether it is a pointer.
    inputs: Vec<(Value, bool)>,
    /// A struct of the result, if there is one, and what each pointer is left holding.
    output: TypeId,
}

impl Specializer<'_, '_> {
    /// The result of a call whose parameters are mapped already, unless it must be inlined.
    pub(super) fn keep_call(&mut self, callee: FunctionId, call: &Inst) -> Option<Value> {
        let function = &self.functions[callee.0 as usize];
        let summary = self.summary(callee)?;
        if summary.length > limits::INLINED_BY_DRIVER
            || !(function.is_noinline || summary.length >= LONG)
        {
            return None;
        }
        let module = &*self.b.module;
        let types = &self.b.cx.types;
        let sources = function.params.iter().chain(&summary.statics);
        let args = sources.clone().map(|it| self.map[it.0 as usize]).collect_vec();
        let can_cross = |ty| !types.has_handle(ty) && types.scalar_count(ty) <= MOST_SCALARS;
        let is_value = |&arg: &Value| {
            can_cross(module.ty(arg))
                && (!module.op(arg).is_pointer() || module.has(arg, flag::IN_SLOT))
        };
        // The object of a method may be one of the statics.
        let is_method =
            function.params.first().map(|&it| module.op(it)) == Some(Op::Param { is_this: true });
        if !can_cross(call.ty)
            || args.len() > MOST_PARAMETERS
            || !args.iter().all(is_value)
            || (is_method && !summary.statics.is_empty())
        {
            return None;
        }
        let inputs =
            sources.zip(&args).map(|(&source, &arg)| (source, module.has(arg, flag::IN_SLOT)));
        let (copy, plan) = self.plan(callee, inputs.collect_vec(), call.ty);
        Some(self.call_kept(copy, &plan, &args, call.ty))
    }

    fn call_kept(
        &mut self,
        copy: FunctionId,
        plan: &Plan,
        args: &[Value],
        result: TypeId,
    ) -> Value {
        let mut pointers = args.to_vec();
        pointers.retain(|&it| self.b.module.has(it, flag::IN_SLOT));
        let mut values = args.to_vec();
        for value in &mut values {
            if self.b.module.has(*value, flag::IN_SLOT) {
                *value = self.read(*value);
            }
        }
        let output = self.b.call(copy, plan.output, &values);
        if pointers.is_empty() {
            return if result == TypeId::VOID { Value::NONE } else { output };
        }
        let first = (result != TypeId::VOID) as u32;
        for (index, pointer) in (first..).zip(pointers) {
            let value = self.b.extract(output, index);
            self.store(pointer, value);
        }
        if first == 0 { Value::NONE } else { self.b.extract(output, 0) }
    }

    fn plan(
        &mut self,
        source: FunctionId,
        inputs: Vec<(Value, bool)>,
        result: TypeId,
    ) -> (FunctionId, Rc<Plan>) {
        let next = self.kept.plans.len();
        let index = *self.kept.by_source.get_or_insert_with(source, || next);
        if index == next {
            let written = inputs.iter().filter(|input| input.1).map(|input| self.b.ty(input.0));
            let mut parts = written.collect_vec();
            let mut output = result;
            if !parts.is_empty() {
                parts.splice(..0, (result != TypeId::VOID).then_some(result));
                let name = self.functions[source.0 as usize].name;
                output = self.b.cx.types.new_struct(name, self.b.loc).1;
                for ty in parts {
                    self.b
                        .cx
                        .types
                        .add_field(output, Field::new(Default::default(), ty, self.b.loc));
                }
            }
            self.kept.plans.push(Rc::new(Plan { source, inputs, output }));
        }
        (FunctionId((self.functions.len() + index) as u32), self.kept.plans[index].clone())
    }

    fn summary(&mut self, function: FunctionId) -> Option<Rc<Summary>> {
        if let Some(known) = self.kept.summaries.get(&function) {
            return known.clone();
        }
        // Recursion and too deep calls find this, and are refused when they are inlined.
        self.kept.summaries.insert(function, None);
        self.depth += 1;
        let is_in_bounds = self.depth <= limits::CALL_DEPTH && self.visited <= limits::INSTRUCTIONS;
        let summary = is_in_bounds.then(|| self.summarize_callee(function)).flatten().map(Rc::new);
        self.depth -= 1;
        self.kept.summaries.insert(function, summary.clone());
        summary
    }

    fn summarize_callee(&mut self, function: FunctionId) -> Option<Summary> {
        let body = self.functions[function.0 as usize].body.as_slice();
        let mut summary = Summary { length: body.len(), statics: Vec::new() };
        for &value in body {
            let module = &*self.b.module;
            let args = module.args(value);
            summary
                .statics
                .extend(args.iter().filter(|&&it| matches!(module.op(it), Op::Static(_))));
            match module.op(value) {
                Op::Terminate(_) => return None,
                Op::Call => {
                    let Op::Callee(callee) = module.op(args[0]) else { return None };
                    let inner = self.summary(callee)?;
                    self.visited += inner.statics.len() / 8;
                    summary.length = summary.length.saturating_add(inner.length);
                    summary.statics.extend(&inner.statics);
                }
                _ => {}
            }
        }
        sort_by_key(&mut summary.statics, |it| it.0);
        summary.statics.dedup();
        Some(summary)
    }

    /// Copies each function that a kept call names. Their callers must be complete, so that no value
    /// of theirs is visible.
    pub(super) fn copy_kept_functions(&mut self) -> Vec<Function> {
        let mut copies = Vec::new();
        while let Some(plan) =
            self.kept.plans.get(copies.len()).cloned().filter(|_| self.abort.is_none())
        {
            copies.push(self.copy_kept(&plan));
        }
        copies
    }

    fn copy_kept(&mut self, plan: &Plan) -> Function {
        let source = &self.functions[plan.source.0 as usize];
        if let (Some(debug), Some(&first)) = (&self.b.module.debug, source.body.as_slice().first())
        {
            let scope = debug.site_of(first).and_then(|site| debug.enclosing(site.scope).last());
            self.own_scope = scope;
            self.b.module.set_site(scope.map(|scope| Site { scope, call: None }));
        }
        let outer = self.b.begin_function();
        self.outermost = self.b.body.scope;
        self.views = view::Views::new(self.views.splits_integers);
        self.variables.slots.len = 0;
        self.reachable = true;
        let mut pointers = Vec::new();
        for &(input, is_pointer) in &plan.inputs {
            let mut value = self.b.param(self.b.ty(input));
            if is_pointer {
                let pointer = self.declare(self.b.ty(input));
                self.store(pointer, value);
                pointers.push(pointer);
                value = pointer;
            }
            self.map[input.0 as usize] = value;
        }
        let mut output = self.inline(plan.source);
        if self.reachable {
            if !pointers.is_empty() {
                let mut parts = pointers.into_iter().map(|it| self.read(it)).collect_vec();
                parts.splice(..0, (!output.is_none()).then_some(output));
                output = self.b.construct(plan.output, &parts);
            }
            self.b.terminate(Terminator::Return, &[output][..!output.is_none() as usize]);
        }
        self.place_edge_code();
        let body = self.b.leave_function(outer);
        Function { params: body.params, body: body.insts, ..Function::new(source.name) }
    }
}
