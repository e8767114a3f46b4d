//! NonSemantic.Shader.DebugInfo.100: sources, scopes, inlined calls, and the values of variables.
//!
//! Every operand is an id, so a number is a constant. A scope and a line last to the end of a block.

use spirv::{NonsemanticShaderDebuginfo100Op as Info, Op as Spv, SourceLanguage};

use super::{SOURCE_CHUNK, prefix};
use crate::base::hash::FastSet;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::emit::{Emitter, Id, Key};
use crate::ir::{
    CallId, DebugInfo, Global, LexicalScope, Mark, Op, ScopeId, Site, Value, VariableId, flag,
};
use crate::types::TypeId;

pub(super) const IS_PUBLIC: u32 = 0x3;
const IS_LOCAL: u32 = 0x4;
const IS_DEFINITION: u32 = 0x8;

/// What is declared once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::emit) enum DebugKey {
    Import,
    Unit,
    Source(usize),
    Scope(ScopeId),
    Call(CallId),
    Variable(VariableId),
    Type(TypeId),
    /// Whether it dereferences.
    Expression(bool),
    Undefined(TypeId),
}

/// What the function that is being written has said so far.
#[derive(Default)]
pub(in crate::emit) struct Said {
    /// With the block.
    site: Option<(Site, Id)>,
    variables: FastSet<VariableId>,
}

impl<'a> Emitter<'a> {
    fn info(&self) -> &'a DebugInfo {
        self.module.debug.as_ref().expect("the module has debug information")
    }

    pub(super) fn debug_once(
        &mut self,
        key: DebugKey,
        declare: &mut dyn FnMut(&mut Self) -> Id,
    ) -> Id {
        self.once(Key::Debug(key), declare)
    }

    /// The words of an instruction, up to its own operands.
    fn debug_head(&mut self, op: Info) -> [u32; 4] {
        let set = self.import(Key::Debug(DebugKey::Import), "NonSemantic.Shader.DebugInfo.100");
        [self.ty(TypeId::VOID), self.fresh(), set, op as u32]
    }

    pub(super) fn debug_declaration(&mut self, op: Info, operands: &[Id]) -> Id {
        let head = self.debug_head(op);
        self.out.globals.put_parts(Spv::ExtInst as u32, &head, operands);
        head[1]
    }

    fn debug_statement(&mut self, op: Info, operands: &[Id]) {
        let head = self.debug_head(op);
        self.function.code.put_parts(Spv::ExtInst as u32, &head, operands);
    }

    fn debug_source(&mut self, index: usize) -> Id {
        self.debug_once(DebugKey::Source(index), &mut |e| {
            let file = &e.cx.sources.files[index];
            let mut chunk = prefix(&file.text, SOURCE_CHUNK);
            let mut rest = &file.text[chunk.len()..];
            let operands = [e.string(&file.path.to_string_lossy()), e.string(chunk)];
            let source = e.debug_declaration(Info::DebugSource, &operands);
            while !rest.is_empty() {
                chunk = prefix(rest, SOURCE_CHUNK);
                rest = &rest[chunk.len()..];
                let text = e.string(chunk);
                e.debug_declaration(Info::DebugSourceContinued, &[text]);
            }
            source
        })
    }

    pub(super) fn debug_unit(&mut self) -> Id {
        const VERSION: u32 = 100;
        const DWARF_VERSION: u32 = 4;
        self.debug_once(DebugKey::Unit, &mut |e| {
            let language = SourceLanguage::HLSL as u32;
            let operands =
                [e.uint(VERSION), e.uint(DWARF_VERSION), e.debug_source(0), e.uint(language)];
            e.debug_declaration(Info::DebugCompilationUnit, &operands)
        })
    }

    /// The source, line and column. What the compiler made up lies at the top of the main file.
    pub(super) fn debug_place(&mut self, loc: Loc) -> [Id; 3] {
        let position = self.cx.sources.position(loc);
        let (file, line, column) = position.map_or((0, 1, 1), |it| (it.file, it.line, it.column));
        [self.debug_source(file), self.uint(line), self.uint(column)]
    }

    fn debug_scope(&mut self, id: ScopeId) -> Id {
        self.debug_once(DebugKey::Scope(id), &mut |e| match *e.info().scope(id) {
            LexicalScope::Block { loc, parent } => {
                let parent = e.debug_scope(parent);
                let [source, line, column] = e.debug_place(loc);
                e.debug_declaration(Info::DebugLexicalBlock, &[source, line, column, parent])
            }
            LexicalScope::Function { name, loc, result, ref params } => {
                let flags = e.uint(IS_PUBLIC);
                let mut signature = vec![flags];
                signature.extend([result].iter().chain(params).map(|&ty| e.debug_type(ty)));
                let ty = e.debug_declaration(Info::DebugTypeFunction, &signature);
                let name = e.debug_name(e.cx.names.text(name));
                let unit = e.debug_unit();
                let [source, line, column] = e.debug_place(loc);
                let operands = [name, ty, source, line, column, unit, name, flags, line];
                e.debug_declaration(Info::DebugFunction, &operands)
            }
        })
    }

    /// A scope, and the call that it was inlined at if there is one.
    fn debug_site(&mut self, site: Site) -> Vec<Id> {
        let call = site.call.map(|id| {
            self.debug_once(DebugKey::Call(id), &mut |e| {
                let call = e.info().call(id);
                let operands = [vec![e.debug_place(call.loc)[1]], e.debug_site(call.caller)];
                e.debug_declaration(Info::DebugInlinedAt, &operands.concat())
            })
        });
        [self.debug_scope(site.scope)].into_iter().chain(call).collect_vec()
    }

    /// Ties the function that has just begun to the shader's own.
    pub(in crate::emit) fn describe_entry(&mut self, index: usize, function: Id) {
        let scope = self.debug_scope(self.info().entries[index]);
        let compiler = concat!("hlsl-core ", env!("CARGO_PKG_VERSION"));
        let operands = [scope, self.debug_unit(), self.string(compiler), self.string("")];
        self.debug_declaration(Info::DebugEntryPoint, &operands);
        self.debug_statement(Info::DebugScope, &[scope]);
        self.debug_statement(Info::DebugFunctionDefinition, &[scope, function]);
    }

    pub(in crate::emit) fn describe_global(&mut self, global: &Global, variable: Id) {
        let name = self.debug_name(self.cx.names.text(global.name));
        let ty = self.debug_type(global.ty);
        let [source, line, column] = self.debug_place(global.loc);
        let unit = self.debug_unit();
        let flags = self.uint(IS_DEFINITION);
        let operands = [name, ty, source, line, column, unit, name, variable, flags];
        self.debug_declaration(Info::DebugGlobalVariable, &operands);
    }

    pub(super) fn enter_site_of(&mut self, value: Value) {
        let Some(site) = self.info().site_of(value) else { return };
        let here = Some((site, self.function.block));
        if std::mem::replace(&mut self.function.said.site, here) != here {
            let operands = self.debug_site(site);
            self.debug_statement(Info::DebugScope, &operands);
        }
    }

    pub(super) fn debug_line(&mut self, loc: Loc) {
        let [source, line, column] = self.debug_place(loc);
        self.debug_statement(Info::DebugLine, &[source, line, line, column, column]);
    }

    fn debug_variable(&mut self, id: VariableId) -> Id {
        self.debug_once(DebugKey::Variable(id), &mut |e| {
            let variable = e.info().variable(id);
            let mut operands =
                vec![e.debug_name(e.cx.names.text(variable.name)), e.debug_type(variable.ty)];
            operands.extend(e.debug_place(variable.loc));
            operands.extend([e.debug_scope(variable.scope), e.uint(IS_LOCAL)]);
            operands.extend(variable.position.map(|position| e.uint(position)));
            e.debug_declaration(Info::DebugLocalVariable, &operands)
        })
    }

    fn debug_expression(&mut self, dereferences: bool) -> Id {
        const DEREF: u32 = 0;
        self.debug_once(DebugKey::Expression(dereferences), &mut |e| {
            let operation = dereferences.then(|| {
                let code = e.uint(DEREF);
                e.debug_declaration(Info::DebugOperation, &[code])
            });
            e.debug_declaration(Info::DebugExpression, operation.as_slice())
        })
    }

    /// An `Op::Describe`. A value that was optimised away is undefined, so that no older one shows.
    pub(in crate::emit) fn describe(&mut self, variable: VariableId, args: &[Value]) {
        let subject = self.module.unwrapped(args[0]);
        let inst = self.module.inst(subject);
        // Another type might need a capability.
        let is_declared = self.type_ids[inst.ty.0 as usize] != 0
            || (inst.ty.is_numeric() && matches!(inst.ty.element().bits(), 1 | 32));
        let id = if self.module.is(subject, Mark::Live)
            || (inst.flags & flag::CONSTANT != 0 && is_declared)
        {
            self.function.said.variables.insert(variable);
            self.id(subject)
        } else if self.function.said.variables.contains(&variable)
            && is_declared
            && !inst.op.is_pointer()
        {
            self.debug_once(DebugKey::Undefined(inst.ty), &mut |e| {
                let ty = e.ty(inst.ty);
                let id = e.fresh();
                e.out.globals.put_result(Spv::Undef as u32, ty, id, &[]);
                id
            })
        } else {
            return;
        };
        let is_variable = matches!(inst.op, Op::Variable { .. });
        let expression = self.debug_expression(inst.op.is_pointer() && !is_variable);
        let mut operands = vec![self.debug_variable(variable), id, expression];
        operands.extend(args[1..].iter().map(|&index| self.id(index)));
        self.debug_statement(
            if is_variable { Info::DebugDeclare } else { Info::DebugValue },
            &operands,
        );
    }
}
