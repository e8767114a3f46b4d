//! Tells the module's debug information of scopes and variables, if it has any.

use super::Lowerer;
use crate::base::hash::FastMap;
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::hir::{self, StmtId};
use crate::ir::{LexicalScope, Op, ScopeId, Site, SourceVariable, Value, VariableId};
use crate::types::TypeId;

#[derive(Default)]
pub(super) struct Described {
    functions: FastMap<hir::FunctionId, ScopeId>,
    /// A `static` is shown as a variable of each function that names it.
    statics: FastMap<(ScopeId, Value), VariableId>,
}

impl Lowerer<'_, '_> {
    fn function_scope(&mut self, id: hir::FunctionId) -> Option<ScopeId> {
        let debug = self.b.module.debug.as_mut()?;
        let function = self.hir.function(id);
        let scope = self.described.functions.get_or_insert_with(id, || {
            debug.add_scope(LexicalScope::Function {
                name: function.name,
                loc: function.loc,
                result: function.result,
                params: self
                    .hir
                    .params(function)
                    .iter()
                    .map(|it| self.hir.local(it.local).ty)
                    .collect_vec(),
            })
        });
        Some(*scope)
    }

    /// Call once for each entry of the module, in their order.
    pub(super) fn describe_entry(&mut self, id: hir::FunctionId) {
        if let (Some(scope), Some(debug)) = (self.function_scope(id), &mut self.b.module.debug) {
            debug.entries.push(scope);
        }
    }

    /// Puts the instructions that follow into a function's scope, or with `None` into none.
    pub(super) fn enter_function(&mut self, id: Option<hir::FunctionId>) {
        let scope = id.and_then(|id| self.function_scope(id));
        self.b.module.set_site(scope.map(|scope| Site { scope, call: None }));
    }

    /// Puts the instructions that follow into a new scope. Returns the site to go back to.
    pub(super) fn enter_block(&mut self, loc: Loc) -> Option<Site> {
        let outer = self.b.module.site()?;
        let block = LexicalScope::Block { loc, parent: outer.scope };
        let scope = self.b.module.debug.as_mut()?.add_scope(block);
        self.b.module.set_site(Some(Site { scope, call: None }));
        Some(outer)
    }

    /// Lowers statements whose locals end with them.
    pub(super) fn scoped(&mut self, statements: &[StmtId], loc: Loc) {
        let outer = self.enter_block(loc);
        statements.iter().for_each(|&statement| self.statement(statement));
        self.b.module.set_site(outer);
    }

    /// `value` is the local's for good, or a pointer to it.
    pub(super) fn describe_local(&mut self, id: hir::LocalId, value: Value, position: Option<u32>) {
        let hir::Local { name, ty, loc, .. } = *self.hir.local(id);
        self.describe(name, ty, loc, value, position);
    }

    pub(super) fn describe(
        &mut self,
        name: Name,
        ty: TypeId,
        loc: Loc,
        value: Value,
        position: Option<u32>,
    ) {
        let Some(Site { scope, .. }) = self.b.module.site() else { return };
        if let Some(debug) = self.b.module.debug.as_mut().filter(|_| name != Name::EMPTY) {
            let variable = debug.add_variable(SourceVariable { name, ty, loc, scope, position });
            self.b.observe(Op::Describe(variable), TypeId::VOID, &[value]);
        }
    }

    pub(super) fn describe_static(&mut self, global: &hir::Global, pointer: Value) {
        let (Some(site), Some(debug)) = (self.b.module.site(), &mut self.b.module.debug) else {
            return;
        };
        let scope = debug.enclosing(site.scope).last().unwrap_or(site.scope);
        let hir::Global { name, ty, loc, .. } = *global;
        let variable = *self.described.statics.get_or_insert_with((scope, pointer), || {
            debug.add_variable(SourceVariable { name, ty, loc, scope, position: None })
        });
        self.b.observe(Op::Describe(variable), TypeId::VOID, &[pointer]);
    }
}
