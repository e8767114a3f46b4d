//! Checks a program and builds its HIR, pulling one piece at a time from the parser.
//!
//! An expression or type that had an error is `ExprId::ERROR` or `TypeId::ERROR`, and whatever
//! meets one stays silent. A template's text is parsed again for each instance, with its parameters
//! bound, so nothing here has a dependent type but the patterns that deduction matches.

mod constant;
mod decl;

mod exported;
mod expr;
mod flat;
mod flow;

mod lookup;
mod report;
mod scope;
mod spirv;
mod stmt;
mod suggest;
mod table;
mod template;
mod ty;

use crate::base::hash::{FastMap, FastSet};
use crate::base::intern::Name;
use crate::base::options::HlslVersion;
use crate::base::pool::Pool;
use crate::base::report::Report;
use crate::base::source::Loc;
use crate::base::token::{Token, TokenKind};
use crate::builtins;
use crate::context::Context;
use crate::hir::{Expr, ExprId, ExprKind, FunctionId, List, Program, StmtId};
use crate::syntax::ast::NodeId;
use crate::syntax::{BraceFault, Host, Meaning, Parser, Syntax, names};
use crate::types::TypeId;
pub use exported::number;
use scope::{Entity, ScopeId, Scopes, Want};
use template::InstantiationId;

pub fn check(cx: &mut Context, mut tokens: Vec<Token>) -> Program {
    let packings = if cx.has_pragma_tokens { take_pragmas(cx, &mut tokens) } else { Vec::new() };
    let mut sema = Sema::new(cx, Syntax::new(tokens), packings);
    sema.file();
    sema.check_requested_bodies();
    sema.check_undefined_statics();
    sema.check_specialized_uses();
    sema.finish_loose_globals();
    sema.resolve_patch_functions();
    sema.program
}

/// Removes the pragmas. Returns where each `pack_matrix` takes effect, and the modifier it implies.
fn take_pragmas(cx: &mut Context, tokens: &mut Vec<Token>) -> Vec<(usize, Name)> {
    let all = &tokens[..];
    let mut first = 0;
    let count = all.len();
    while first < count && !matches!(all[first].kind, TokenKind::Pragma) {
        first += 1;
    }
    let mut packings = Vec::new();
    let mut kept = first;
    for index in first..count {
        let token = tokens[index];
        if !matches!(token.kind, TokenKind::Pragma) {
            tokens[kept] = token;
            kept += 1;
            continue;
        }
        match cx.names.text(token.name).replace(' ', "").to_ascii_lowercase().as_str() {
            "pack_matrix(row_major)" => packings.push((kept, names::ROW_MAJOR)),
            "pack_matrix(column_major)" => packings.push((kept, names::COLUMN_MAJOR)),
            _ => {
                let message = "`pack_matrix` takes `row_major` or `column_major`; it is ignored";
                cx.reporter.warning(report::IGNORED_PRAGMA, token.loc, message);
            }
        }
    }
    tokens.truncate(kept);
    packings
}

/// What depends on where in the program the checker is.
#[derive(Clone, Copy)]
struct Frame {
    scope: ScopeId,
    /// The first local binding that is visible, and the first of the innermost block.
    floor: u32,
    block: u32,
    function: Option<FunctionId>,
    /// The locals from this one on are `function`'s.
    first_local: u32,
    /// The struct whose members are being declared.
    record: Option<TypeId>,
    /// The `cbuffer` or `tbuffer` whose members are being declared, in `Declarations::blocks`.
    buffer: Option<usize>,
    /// Whether a body declared here belongs to a template, and is checked only if it is called.
    lazy: bool,
    /// The token after the template that is being instantiated.
    horizon: u32,
    /// The innermost instantiation.
    instantiation: InstantiationId,
    /// While a failure is only to be noted, as in a substitution: whether there has been one.
    quiet: Option<bool>,
    /// Within `sizeof` or `decltype`.
    is_unevaluated: bool,
    flow: flow::Flow,
}

impl Frame {
    const FILE: Frame = Frame {
        scope: ScopeId::FILE,
        floor: 1,
        block: 1,
        function: None,
        first_local: u32::MAX,
        record: None,
        buffer: None,
        lazy: false,
        horizon: u32::MAX,
        instantiation: InstantiationId::NONE,
        quiet: None,
        is_unevaluated: false,
        flow: flow::Flow::NONE,
    };
}

struct Sema<'a, 'o> {
    cx: &'a mut Context<'o>,
    version: HlslVersion,
    syntax: Syntax,
    packings: Vec<(usize, Name)>,
    program: Program,
    frame: Frame,
    scopes: Scopes,
    declarations: decl::Declarations,
    templates: template::Templates,
    instantiations: template::Instantiations,
    /// What the node of a path was found to name, seen from a scope.
    paths: FastMap<(u32, ScopeId), Option<ScopeId>>,
    /// The names that have been reported as undeclared.
    undeclared: FastSet<Name>,
    spellings: expr::Spellings,
    shortlists: expr::Shortlists,
    /// By the two types of a conversion.
    numeric_costs: table::Memo<Option<expr::Cost>>,
    /// Whether any `vk::offset` has been read.
    has_offsets: bool,
    constants: constant::Constants,
    /// The members of the structs that have been flattened.
    parts: FastMap<TypeId, Vec<flat::Part>>,
    elements_spent: u64,
    /// The types that `vk::ext_type` names, by their id.
    spirv_types: FastMap<u32, TypeId>,
    /// The types of the two descriptor heaps' elements, until they are converted.
    heap_types: [TypeId; 2],
    /// The operands and statements of the lists that are still open.
    operands: Pool<ExprId>,
    statements: Pool<StmtId>,
    /// Kept between calls of built-in functions, to spare allocations.
    argument_types: Vec<TypeId>,
    signature: builtins::Signature,
    /// How many blocks, structs and namespaces are open.
    nesting: usize,
    /// How many expressions are open, those of the templates that led here included.
    depth: usize,
    /// Receives the details of a report that is not made.
    unreported: Report,
    /// Sought at the first error.
    brace_fault: Option<Option<BraceFault>>,
    /// Whether it is pointless to go on.
    stopped: bool,
}

impl ExprId {
    const ERROR: ExprId = ExprId(0);
}

impl<'a, 'o> Sema<'a, 'o> {
    fn new(cx: &'a mut Context<'o>, syntax: Syntax, packings: Vec<(usize, Name)>) -> Self {
        let tokens = syntax.token_count();
        let error = Expr { kind: ExprKind::Error, ty: TypeId::ERROR, loc: Loc::NONE };
        let mut program = Program { exprs: Pool::of(error, tokens / 2), ..Program::default() };
        // Growing copies, while room that stays unused is never touched.
        program.stmts.reserve(tokens / 8);
        program.locals.reserve(tokens / 16);
        program.functions.reserve(tokens / 32);
        program.globals.reserve(64);
        program.params.reserve(tokens / 16);
        let mut declarations = decl::Declarations::default();
        declarations.locals.reserve(tokens / 16);
        declarations.functions.reserve(tokens / 32);
        Sema {
            version: cx.options.hlsl,
            scopes: Scopes::new(cx.names.count()),
            cx,
            syntax,
            packings,
            program,
            frame: Frame::FILE,
            declarations,
            templates: Default::default(),
            instantiations: Default::default(),
            paths: Default::default(),
            undeclared: Default::default(),
            spellings: Default::default(),
            shortlists: Default::default(),
            numeric_costs: Default::default(),
            has_offsets: false,
            constants: Default::default(),
            parts: Default::default(),
            elements_spent: 0,
            depth: 0,
            spirv_types: Default::default(),
            heap_types: [TypeId::ERROR; 2],
            operands: Pool::default(),
            statements: Pool::default(),
            argument_types: Vec::new(),
            signature: Default::default(),
            nesting: 0,
            unreported: report::blank(),
            brace_fault: None,
            stopped: false,
        }
    }

    #[inline(always)]
    fn parser(&mut self) -> Parser<'_, Self> {
        Parser(self)
    }

    /// Whether this is HLSL 2018 or earlier.
    #[inline(always)]
    fn is_legacy(&self) -> bool {
        (self.version as u8) < HlslVersion::V2021 as u8
    }

    fn text(&self, name: Name) -> &str {
        self.cx.names.text(name)
    }

    /// A frame for checking something in `scope`, which sees no locals.
    fn frame_in(&self, scope: ScopeId) -> Frame {
        let floor = self.scopes.local_count();
        Frame { scope, floor, block: floor, instantiation: self.frame.instantiation, ..Frame::FILE }
    }

    fn within<T>(&mut self, frame: Frame, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = work(self);
        self.frame = outer;
        result
    }

    /// Works on the tokens from `position`, then comes back.
    fn replay<T>(&mut self, frame: Frame, position: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let cursor = self.syntax.at;
        self.syntax.seek(position);
        let result = self.within(frame, work);
        self.syntax.at = cursor;
        result
    }

    #[inline(always)]
    fn push(&mut self, kind: ExprKind, ty: TypeId, loc: Loc) -> ExprId {
        let id = ExprId(self.program.exprs.len as u32);
        self.program.exprs.push_another(Expr { kind, ty, loc });
        id
    }

    #[inline(always)]
    fn get(&self, id: ExprId) -> Expr {
        self.program.exprs.items[id.0 as usize]
    }

    #[inline(always)]
    fn type_of(&self, id: ExprId) -> TypeId {
        self.program.exprs.items[id.0 as usize].ty
    }

    /// Makes a list of the operands from `mark` on.
    fn close_operands(&mut self, mark: usize) -> List {
        let start = self.program.expr_lists.len as u32;
        let len = (self.operands.len - mark) as u32;
        self.program.expr_lists.take_from(&mut self.operands, mark);
        List { start, len }
    }
}

impl Host for Sema<'_, '_> {
    #[inline(always)]
    fn syntax(&mut self) -> &mut Syntax {
        &mut self.syntax
    }

    fn context(&self) -> &Context<'_> {
        self.cx
    }

    fn intern(&mut self, text: &str) -> Name {
        let name = self.cx.names.intern(text);
        self.scopes.make_room(name);
        name
    }

    fn report(&mut self, loc: Loc, message: String) -> &mut Report {
        self.error(loc, message)
    }

    fn meaning(&mut self, path: NodeId) -> Meaning {
        self.meaning_of(path)
    }

    fn is_variable(&mut self, name: Name) -> bool {
        matches!(self.lookup(name, Want::Any), Entity::Local(id) if !self.declarations.locals[id.0 as usize].is_const)
    }
}
