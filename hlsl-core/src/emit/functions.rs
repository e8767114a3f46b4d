//! Entry points, exported functions, and the functions of calls that were kept.

use spirv::{FunctionControl, Op as Spv, StorageClass};

use super::section::Section;
use super::{Emitter, Function, Id, Key};
use crate::ir::{EntryPoint, Export, FunctionId, Mark, Op, Value};
use crate::types::TypeId;

impl Emitter<'_> {
    pub(super) fn entry_point(
        &mut self,
        index: usize,
        entry: &EntryPoint,
        export: Option<&Export>,
    ) {
        self.loc = entry.loc;
        let id = self.fresh();
        let first_block = self.fresh();
        self.function = Function { block: first_block, ..Function::default() };
        self.name(id, &entry.name);
        self.declare_needs(entry, id);
        for &global in &entry.globals {
            self.global(global);
        }
        self.keep_resources();
        match export {
            Some(export) => {
                self.begin_function(id, export.result, &export.params, FunctionControl::NONE)
            }
            None => self.begin_function(id, TypeId::VOID, &[], FunctionControl::NONE),
        }
        if self.module.debug.is_some() {
            self.describe_entry(index, id);
        }
        self.finish_function(entry.function, first_block);
        while let Some((function, id, result)) = self.callees.pop() {
            self.callee(function, id, result);
        }
        self.loc = entry.loc;
        match export {
            Some(_) => self.declare_export(entry, id),
            None => self.declare_entry_point(entry, id),
        }
    }

    fn callee(&mut self, function: FunctionId, id: Id, result: TypeId) {
        let first_block = self.fresh();
        // Its globals are the entry point's.
        let interface = std::mem::take(&mut self.function.interface);
        self.function = Function { block: first_block, interface, ..Function::default() };
        self.name(id, self.cx.names.text(self.module[function].name));
        self.begin_function(
            id,
            result,
            &self.module[function].params,
            FunctionControl::DONT_INLINE,
        );
        for &param in &self.module[function].params {
            if self.module.is(param, Mark::Spilled) {
                self.store_spill(param);
            }
        }
        self.finish_function(function, first_block);
    }

    pub(super) fn call(&mut self, args: &[Value], result: TypeId) -> Id {
        let Op::Callee(function) = self.module.op(args[0]) else {
            unreachable!("a call that is kept names its function")
        };
        let callee = self.once(Key::Function(function), &mut |e| {
            let id = e.fresh();
            e.callees.push((function, id, result));
            id
        });
        let mut operands = vec![callee];
        operands.extend(args[1..].iter().map(|&arg| self.id(arg)));
        let ty = self.ty(result);
        self.instruction(Spv::FunctionCall, ty, &operands)
    }

    fn begin_function(
        &mut self,
        id: Id,
        result: TypeId,
        params: &[Value],
        control: FunctionControl,
    ) {
        let mut types = vec![self.ty(result)];
        for &param in params {
            let mut ty = self.ty(self.module.ty(param));
            if self.module.op(param).is_pointer() {
                ty = self.pointer_type(StorageClass::Function, ty);
            }
            types.push(ty);
        }
        let signature = self.function_type(&types);
        self.out.functions.put(Spv::Function, &[types[0], id, control.bits(), signature]);
        for (&param, &ty) in params.iter().zip(&types[1..]) {
            self.ids[param.0 as usize] = self.fresh();
            self.out.functions.put(Spv::FunctionParameter, &[ty, self.ids[param.0 as usize]]);
        }
    }

    fn finish_function(&mut self, function: FunctionId, first_block: Id) {
        let body = self.module[function].body.as_slice();
        let so_far = std::mem::replace(&mut self.function.code, Section::with_room(6 * body.len()));
        self.function.code.append(&so_far);
        self.body(body);
        if self.function.block != 0 {
            self.function.code.put(Spv::Return, &[]);
        }
        let functions = &mut self.out.functions;
        let written = &self.function;
        functions.put(Spv::Label, &[first_block]);
        for part in [&written.variables, &written.prologue, &written.code] {
            functions.append(part);
        }
        functions.put(Spv::FunctionEnd, &[]);
    }
}
