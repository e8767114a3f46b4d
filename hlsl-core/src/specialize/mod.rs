//! Copies an entry point through the folding builder. That one walk inlines every call, turns
//! variables into SSA values, drops constant branches, and unrolls loops if it is asked to.
//!
//! The walk is an interpreter whose values are instructions of the result:
//!
//! - `map` says what each *source* instruction stands for just now. A call sets the entries of the
//!   callee's parameters and walks its body, and that is all that inlining takes.
//! - A variable is a *slot*, which holds the value last stored. A load makes no instruction.
//! - Writes in a branch go on an *undo log*, so that the other arm starts from the old values. Each
//!   way to a construct's end is an *edge*, and a slot that differs between edges gets a phi.
//!
//! ```text
//! source                 slot of x    result
//! x = 1                  1
//! If c                                If c
//!   x = x + f(y)         %2             %2 = Add 1, y      (f returns its argument)
//! End                    %3           Else, End; %3 = Phi %2, 1
//! out = x * 1                         Store @out, %3
//! ```
//!
//! The source functions are never changed, so the walk can be repeated with another [`Strategy`].

mod aliasing;
mod bounds;
mod branch;
mod calls;
mod choice;
mod debug;
mod discard;
mod edges;
mod guards;
mod indexing;
mod interpolate;
mod loops;
mod memory;
mod origins;
mod texels;
mod variables;
mod view;
mod walk;
mod writes;

pub use calls::Calls;

use std::rc::Rc;

use crate::base::hash::FastMap;
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::context::Context;
use crate::ir::{Builder, Function, FunctionId, Module, Need, Op, Pool, ScopeId, Site, Value};
use crate::target::Rewrite;

/// How hard to try to turn values into constants.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Strategy {
    /// Whether variables that hold no resource become values too.
    pub promote: bool,
    pub unroll: Unroll,
    /// Whether a resource may be one of several declarations, with a branch at each use.
    pub chooses: bool,
    /// Whether a discarded pixel runs on as a helper.
    pub defers_discards: bool,
    pub calls: Calls,
    /// Whether many variables may be joined over many edges, which takes a phi operand for each pair.
    pub joins_widely: bool,
}

impl Strategy {
    /// Whether what is written at a dynamic index may stay in memory, where nothing folds.
    fn keeps_indices(self) -> bool {
        matches!(self.unroll, Unroll::Nothing | Unroll::Marked)
    }
}

pub struct Specialized {
    pub function: FunctionId,
    /// The variable that is not zero in a discarded pixel, if discards are deferred.
    pub discards: Option<Value>,
    pub has_calls: bool,
}

/// Drivers unroll by themselves, so we do it only where a resource or a constant depends on it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Unroll {
    Nothing,
    /// The loops with `[unroll]`.
    Marked,
    Everything,
    /// Also some iterations of the loops with `[unroll]` whose test does not fold, in case
    /// another part of it, or a `break`, ends them.
    Hopeful,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// Recursion, or nesting past its limit.
    Depth,
    Size,
    /// See [`Strategy::joins_widely`].
    WideJoin,
}

/// Why the walk stopped.
pub struct Abort {
    pub cause: Cause,
    pub loc: Loc,
    pub message: String,
}

/// What all the walks over one module share.
pub struct Source {
    /// What each lowered instruction stands for. A walk sets an entry before it reads it.
    map: Box<[Value]>,
    indexing: indexing::Indexing,
    /// Whether buffers hold integer vectors as scalars, for `Rewrite::ScalarAtomics`.
    splits_integers: bool,
}

impl Source {
    /// Call once everything is lowered.
    pub fn new(cx: &mut Context, module: &mut Module) -> Self {
        let source = Source {
            map: identity(module.next_value().0 as usize),
            indexing: indexing::Indexing::new(module),
            splits_integers: cx.target.rewrites(Rewrite::ScalarAtomics)
                && module.has_any(Op::is_atomic),
        };
        let mut b = Builder::new(cx, module);
        b.specializing = true;
        view::declare_physical_types(&mut b, source.splits_integers);
        source
    }
}

struct Specializer<'a, 'o> {
    b: Builder<'a, 'o>,
    functions: &'a [Function],
    strategy: Strategy,
    /// What each source instruction stands for at this point of the walk.
    map: &'a mut [Value],
    variables: variables::Variables,
    indexing: &'a indexing::Indexing,
    constructs: edges::Constructs,
    writes: writes::Writes,
    views: view::Views,
    /// For a debugger: the scope of the function that is being made.
    own_scope: Option<ScopeId>,
    kept: calls::Kept,
    /// Tells apart the copies of one source instruction: a hash of the calls and turns around it.
    path: u64,
    lessons: loops::Lessons,
    draft: loops::Draft,
    frame: debug::Frame,
    reaches: FastMap<FunctionId, Rc<aliasing::Reach>>,
    discards: Option<discard::Discards>,
    /// Whether an instruction may need a guard even if there is no `Choice`.
    has_guards: bool,
    /// How many reads of `globallycoherent` resources the result has so far.
    coherent_reads: u32,
    has_write_only_outputs: bool,
    /// Whether control can get to where the builder is.
    reachable: bool,
    /// By function: whether it is being inlined.
    active: Vec<bool>,
    depth: usize,
    visited: usize,
    abort: Option<Abort>,
    /// The scope of the whole result.
    outermost: Value,
}

/// Adds a function without promotable variables that does what the entry point does, and one for
/// each call that it keeps.
pub fn specialize(
    cx: &mut Context,
    module: &mut Module,
    entry: usize,
    source: &mut Source,
    strategy: Strategy,
) -> Result<Specialized, Abort> {
    let root = module.entries[entry].function;
    let statics = module.entries[entry].statics.clone();
    let has_write_only_outputs = module.entries[entry].model == spirv::ExecutionModel::MeshEXT;
    let checks_buffers = cx.target.rewrites(Rewrite::CheckedBuffers);
    let functions = std::mem::take(&mut module.functions);
    let scope = module.debug.as_ref().map(|debug| debug.entries[entry]);
    module.set_site(scope.map(|scope| Site { scope, call: None }));
    let mut b = Builder::new(cx, module);
    b.specializing = true;
    b.merges_declarations = strategy.chooses;
    let outer = b.begin_function();
    let mut s = Specializer {
        variables: variables::Variables::new(&b, &source.indexing.types, strategy),
        indexing: &source.indexing,
        views: view::Views::new(source.splits_integers),
        outermost: b.body.scope,
        b,
        functions: &functions,
        strategy,
        map: &mut source.map,
        constructs: edges::Constructs::default(),
        writes: writes::Writes::default(),
        reaches: FastMap::default(),
        discards: None,
        has_guards: strategy.defers_discards || checks_buffers,
        coherent_reads: 0,
        has_write_only_outputs,
        own_scope: scope,
        kept: calls::Kept::default(),
        path: 0,
        lessons: loops::Lessons::default(),
        draft: loops::Draft::None,
        frame: debug::Frame::default(),
        reachable: true,
        active: vec![false; functions.len()],
        depth: 0,
        visited: 0,
        abort: None,
    };
    for variable in statics {
        s.map[variable.0 as usize] = s.declare_for(variable);
        s.pass_name_on(variable);
    }
    if strategy.defers_discards {
        s.defer_discards();
    }
    s.inline(root);
    s.kill_if_discarded();
    s.place_edge_code();
    let body = s.b.leave_function(outer);
    let kept = s.copy_kept_functions();
    let Specializer { abort, discards, .. } = s;
    let has_calls = !kept.is_empty();
    module.functions = functions;
    module.functions.extend(kept);
    let function = module.declare_function(Name::EMPTY);
    module[function].body = body.insts;
    let discards = discards.map(|it| it.count);
    abort.map_or(Ok(Specialized { function, discards, has_calls }), Err)
}

/// Fixed values stand for themselves.
fn identity(count: usize) -> Box<[Value]> {
    let mut map = [Value::NONE].repeat(count).into_boxed_slice();
    let mut at = 0;
    while at < count {
        map[at] = Value(at as u32);
        at += 1;
    }
    map
}

impl Specializer<'_, '_> {
    /// Ends the walk as soon as it can unwind.
    fn give_up(&mut self, cause: Cause, message: String) {
        self.abort.get_or_insert(Abort { cause, loc: self.b.loc, message });
        self.reachable = false;
    }

    /// An error, if control can reach this point.
    fn refuse(&mut self, message: &str) {
        self.b.need(Need::Error(message.to_owned()));
    }

    /// Runs `f` with the builder in another scope. Returns what it appended to the body.
    fn aside(&mut self, scope: Value, f: &mut dyn FnMut(&mut Self)) -> Pool<Value> {
        let insts = std::mem::take(&mut self.b.body.insts);
        let scope = std::mem::replace(&mut self.b.body.scope, scope);
        f(self);
        self.b.body.scope = scope;
        std::mem::replace(&mut self.b.body.insts, insts)
    }
}
