//! Statements.

use super::{ExprId, GlobalId, List, LocalId};
use crate::base::source::Loc;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct StmtId(pub u32);

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub loc: Loc,
}

/// Every condition is a scalar `bool`.
#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Expr(ExprId),
    /// Declares a local. Its initialiser has its type.
    Let(LocalId, Option<ExprId>),
    /// Where a static local is declared: it is initialised when control first passes here.
    Static(GlobalId),
    /// Only groups statements, and opens no scope: `for (a; b; c) d` is a block of `a` and a loop.
    Block(List),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
        hint: Hint,
    },
    Loop(Loop),
    /// The selector is an `int`, `uint` or 64-bit integer. Labels are direct members of `body`.
    Switch {
        selector: ExprId,
        body: List,
        hint: Hint,
    },
    /// A label of the enclosing switch, with a constant of the selector's type; `None` is `default`.
    Case(Option<u64>),
    Break,
    Continue,
    /// The value has the function's result type, which may be `void`.
    Return(Option<ExprId>),
    Discard,
}

#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: StmtId,
    /// False for `do … while`.
    pub test_first: bool,
    /// Whether a `continue` belongs to this loop.
    pub has_continue: bool,
    pub hint: Hint,
}

/// An attribute of a branch or loop.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Hint {
    None,
    /// `[flatten]` or `[unroll]`.
    Expand,
    /// `[branch]`, `[forcecase]`, `[loop]` or `[fastopt]`.
    Keep,
}
