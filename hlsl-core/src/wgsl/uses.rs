//! Where each value is used, which decides how it is written.
//!
//! In the IR a value is visible wherever its definition has surely run, and in WGSL only within its
//! braces. One that is used beyond them is *hoisted*: it is a `var`, declared before the construct.

use super::tree::{Arm, Construct, Moves, Node};
use crate::base::hash::FastMap;
use crate::ir::{Module, Op, Value, flag};

#[derive(Clone, Copy, Default)]
pub(super) struct Use {
    pub count: u32,
    /// It is used in another arm than its own.
    pub is_far: bool,
    /// It is used after an effect or a construct that follows it.
    pub is_late: bool,
    pub feeds_phi: bool,
    /// The outermost arm that it outlives.
    outlives: Option<usize>,
    arm: usize,
    time: u32,
}

impl Use {
    pub fn is_hoisted(self) -> bool {
        self.outlives.is_some()
    }
}

#[derive(Default)]
pub(super) struct Uses {
    by_value: FastMap<Value, Use>,
    /// By the marker of the construct that they are declared before. No loop's own phis are here.
    hoisted: FastMap<Value, Vec<Value>>,
}

impl Uses {
    /// `size` is the number of instructions in `body`.
    pub fn of(module: &Module, body: &Arm, size: usize) -> Uses {
        let mut finder = Finder {
            module,
            by_value: FastMap::with_capacity(size),
            defined: Vec::new(),
            arms: Vec::new(),
            current: 0,
            time: 0,
        };
        finder.arm(body, Value::NONE, &[]);
        let mut hoisted: FastMap<Value, Vec<Value>> = FastMap::default();
        for value in finder.defined {
            let Some(arm) = finder.by_value[&value].outlives else { continue };
            let marker = finder.arms[arm].marker;
            if module.op(value) != Op::Phi(marker) {
                hoisted.get_or_default(marker).push(value);
            }
        }
        Uses { by_value: finder.by_value, hoisted }
    }

    pub fn get(&self, value: Value) -> Use {
        self.by_value.get(&value).copied().unwrap_or_default()
    }

    pub fn take_hoisted(&mut self, marker: Value) -> Vec<Value> {
        self.hoisted.remove(&marker).unwrap_or_default()
    }
}

/// Whether each use spells it out: it is a pointer or a resource, or as short as a name would be.
pub(super) fn is_made_at_use(module: &Module, value: Value) -> bool {
    let args = module.args(value);
    let is_nameless = || module.name_of(value).is_none();
    match module.op(value) {
        Op::Element | Op::SampledImage | Op::NewQuery => true,
        Op::Extract(_) => is_nameless(),
        Op::Lanes(_) => args.iter().all(|&source| source == args[0]) && is_nameless(),
        Op::Load => {
            let mut pointer = args[0];
            while module.op(pointer) == Op::Access
                && module.has(module.arg(pointer, 1), flag::FIXED)
            {
                pointer = module.arg(pointer, 0);
            }
            module.has(pointer, flag::READ_ONLY)
                && match module.op(pointer) {
                    Op::Global(_) => true,
                    Op::Contents => {
                        module.has(module.arg(pointer, 0), flag::FIXED) && is_nameless()
                    }
                    _ => false,
                }
        }
        op => op.is_pointer(),
    }
}

struct Scope {
    parent: usize,
    marker: Value,
    is_open: bool,
}

struct Finder<'a> {
    module: &'a Module,
    by_value: FastMap<Value, Use>,
    defined: Vec<Value>,
    arms: Vec<Scope>,
    current: usize,
    /// Counts the effects and the constructs so far.
    time: u32,
}

impl Finder<'_> {
    fn arm(&mut self, arm: &Arm, marker: Value, at_top: &[(Value, Value)]) {
        self.open(marker);
        at_top.iter().for_each(|&(phi, _)| self.define(phi));
        for node in &arm.nodes {
            match node {
                Node::Instruction(value) if is_made_at_use(self.module, *value) => {}
                Node::Instruction(value) => {
                    self.operands(*value);
                    self.time += self.module.has(*value, flag::EFFECT) as u32;
                    self.time += (self.module.op(*value) == Op::Store) as u32;
                    self.define(*value);
                }
                Node::Construct(construct) => self.construct(construct),
                Node::Exit(_, moves) => self.moves(moves),
                Node::Test(condition, moves) => {
                    self.note(*condition, false);
                    self.open(Value::NONE);
                    self.moves(moves);
                    self.close();
                }
            }
        }
        arm.end.iter().for_each(|moves| self.moves(moves));
        self.close();
    }

    fn open(&mut self, marker: Value) {
        self.arms.push(Scope { parent: self.current, marker, is_open: true });
        self.current = self.arms.len() - 1;
        self.time += 1;
    }

    fn close(&mut self) {
        self.arms[self.current].is_open = false;
        self.current = self.arms[self.current].parent;
        self.time += 1;
    }

    fn construct(&mut self, construct: &Construct) {
        self.operands(construct.marker);
        self.moves(&construct.entry);
        construct.phis.iter().for_each(|&phi| self.define(phi));
        for arm in &construct.arms {
            self.arm(arm, construct.marker, &construct.entry);
        }
    }

    fn moves(&mut self, moves: &Moves) {
        moves.iter().for_each(|&(_, value)| self.note(value, true));
    }

    fn define(&mut self, value: Value) {
        self.by_value.insert(value, Use { arm: self.current, time: self.time, ..Use::default() });
        self.defined.push(value);
    }

    fn operands(&mut self, value: Value) {
        let args = self.module.args(value);
        let is_vector = matches!(self.module.op(value), Op::Lanes(_));
        for (at, &arg) in args.iter().enumerate() {
            // Adjacent lanes of one vector are one swizzle, and a scalar in every lane a splat.
            let joins = is_vector
                && at > 0
                && args[at - 1] == arg
                && (self.module.ty(arg).is_vector() || args.iter().all(|&it| it == arg));
            if !joins {
                self.note(arg, false);
            }
        }
    }

    fn note(&mut self, value: Value, feeds_phi: bool) {
        let value = self.module.unwrapped(value);
        if self.module.has(value, flag::FIXED) {
            return;
        }
        let Some(known) = self.by_value.get_mut(&value) else { return self.operands(value) };
        known.count += 1;
        known.feeds_phi |= feeds_phi;
        known.is_far |= known.arm != self.current;
        known.is_late |= known.time != self.time;
        let mut arm = known.outlives.unwrap_or(known.arm);
        while !self.arms[arm].is_open {
            known.outlives = Some(arm);
            arm = self.arms[arm].parent;
        }
    }
}
