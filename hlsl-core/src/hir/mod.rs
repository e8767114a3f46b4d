//! The checked program: what sema produces and `lower` reads.
//!
//! Every name is resolved, every template instantiated and every implicit conversion written
//! out. No literal type and no error type remains in a program that had no errors.

mod attribute;
mod decl;
mod expr;
#[cfg(feature = "inspect")]
pub mod print;
mod stmt;

pub use attribute::*;
pub use decl::*;
pub use expr::*;
pub use stmt::*;

use crate::base::hash::FastMap;
use crate::base::intern::Name;
use crate::base::pool::Pool;
use crate::base::source::Loc;
use crate::types::{EnumId, StructId, TypeId};

#[derive(Default)]
pub struct Program {
    pub functions: Vec<Function>,
    pub params: Vec<Param>,
    /// In declaration order, static locals and static members included.
    pub globals: Vec<Global>,
    pub locals: Vec<Local>,
    pub exprs: Pool<Expr>,
    pub expr_lists: Pool<ExprId>,
    pub stmts: Vec<Stmt>,
    pub stmt_lists: Pool<StmtId>,
    /// By struct and field index, for the fields that have any.
    pub field_annotations: FastMap<(StructId, u32), Annotations>,
    /// By a uniform's name and place: the bits of each scalar of its initialiser, if that is constant.
    pub initializers: FastMap<(Name, Loc), Option<Vec<u64>>>,
    /// In a shared header, the macros that are numbers.
    pub numbers: Vec<(Name, Loc, TypeId, u64)>,
    /// Whether it may move a struct through an address or a byte address buffer.
    pub has_raw_accesses: bool,
    /// The named structs declared outside functions and templates.
    pub structs: Vec<TypeId>,
    /// The enums declared outside functions and templates.
    pub enums: Vec<EnumId>,
    /// The type of whatever is `globallycoherent` and may be given an element of a descriptor heap.
    pub coherent_types: Vec<TypeId>,
    /// The lengths of the outer dimensions of each array that a specialisation constant sizes,
    /// which its type leaves unsized. Each is made of `Constant`, `Global`, `Unary`, `Binary`,
    /// `Select` and `Convert` on `bool`, `int` and `uint`.
    pub specialized_lengths: FastMap<GlobalId, Vec<ExprId>>,
}

/// A run of `params`, `expr_lists` or `stmt_lists`.
#[derive(Clone, Copy, Debug, Default)]
pub struct List {
    pub start: u32,
    pub len: u32,
}

/// Unoptimised, `as_slice` halves the cost of indexing a `Vec`.
impl Program {
    #[inline(always)]
    pub fn expr(&self, id: ExprId) -> &Expr {
        &self.exprs.items[id.0 as usize]
    }

    #[inline(always)]
    pub fn stmt(&self, id: StmtId) -> &Stmt {
        &self.stmts.as_slice()[id.0 as usize]
    }

    #[inline(always)]
    pub fn local(&self, id: LocalId) -> &Local {
        &self.locals.as_slice()[id.0 as usize]
    }

    #[inline(always)]
    pub fn global(&self, id: GlobalId) -> &Global {
        &self.globals.as_slice()[id.0 as usize]
    }

    #[inline(always)]
    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions.as_slice()[id.0 as usize]
    }

    pub fn params(&self, function: &Function) -> &[Param] {
        let List { start, len } = function.params;
        &self.params.as_slice()[start as usize..(start + len) as usize]
    }

    #[inline(always)]
    pub fn param(&self, function: FunctionId, index: usize) -> &Param {
        &self.params.as_slice()[self.function(function).params.start as usize + index]
    }

    pub fn expr_list(&self, list: List) -> &[ExprId] {
        &self.expr_lists.items[list.start as usize..(list.start + list.len) as usize]
    }

    pub fn stmt_list(&self, list: List) -> &[StmtId] {
        &self.stmt_lists.items[list.start as usize..(list.start + list.len) as usize]
    }
}
