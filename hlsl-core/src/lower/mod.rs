//! HIR to IR, plainly: each reached function once per entry point, with variables and calls.
//!
//! This is the last phase that reads HIR. It reports few errors itself: what is wrong only in code
//! that runs goes through `Builder::fail`, and is reported if it is still there after folding.

mod builtin;
mod call;
mod convert;
mod debug;
pub mod entry;
mod export;
mod expr;
mod function;
mod global;
mod length;
mod place;
mod stmt;
mod switch;

use std::rc::Rc;

use crate::base::hash::FastMap;
use crate::base::options::Stage;
use crate::context::Context;
use crate::hir::{self, Program};
use crate::ir::{self, Builder, Module, Value};
use place::Place;

/// What the entry points of one program share.
#[derive(Default)]
pub struct Shared {
    /// By `GlobalId`. `entry` fills in the resources beforehand, each a fixed value; the others
    /// are made on first use.
    pub globals: Vec<Value>,
    /// By `LocalId`: a pointer if the local is mutated or passed by reference, else its value.
    locals: Box<[(Value, bool)]>,
    /// Those that the current entry point has set, perhaps more than once.
    set_locals: Vec<u32>,
    /// The statics whose initialisers have effects, once an entry point has sought them.
    statics_with_effects: Option<Rc<[hir::GlobalId]>>,
}

/// Lowers one entry point and all that it reaches.
pub struct Lowerer<'a, 'o> {
    pub b: Builder<'a, 'o>,
    pub hir: &'a Program,
    pub stage: Stage,
    pub shared: &'a mut Shared,
    /// What the wrapper leaves for built-ins, and what they declare as they go.
    pub entry: entry::State,
    functions: FastMap<hir::FunctionId, ir::FunctionId>,
    pending: Vec<(hir::FunctionId, ir::FunctionId)>,
    statics: global::Statics,
    frame: function::Frame,
    described: debug::Described,
}

impl<'a, 'o> Lowerer<'a, 'o> {
    pub fn new(
        cx: &'a mut Context<'o>,
        module: &'a mut Module,
        hir: &'a Program,
        stage: Stage,
        shared: &'a mut Shared,
    ) -> Self {
        const UNSET: (Value, bool) = (Value::NONE, false);
        if shared.locals.is_empty() {
            shared.locals = [UNSET].repeat(hir.locals.len()).into_boxed_slice();
        }
        shared.set_locals.drain(..).for_each(|local| shared.locals[local as usize] = UNSET);
        Lowerer {
            b: Builder::new(cx, module),
            hir,
            stage,
            shared,
            entry: entry::State::default(),
            functions: FastMap::default(),
            pending: Vec::new(),
            statics: global::Statics::default(),
            frame: function::Frame::default(),
            described: debug::Described::default(),
        }
    }

    /// Lowers everything that has been referred to. Returns a function that initialises the statics
    /// and then calls `wrapper`, and the statics: `function` and `statics` of an `ir::EntryPoint`.
    pub fn finish(&mut self, wrapper: ir::FunctionId) -> (ir::FunctionId, Vec<Value>) {
        if self.shared.statics_with_effects.is_none() {
            self.decorate_members();
        }
        self.keep_initializers_with_effects();
        while let Some((source, target)) = self.pending.pop() {
            self.define(source, target);
        }
        self.start_up(wrapper)
    }
}
