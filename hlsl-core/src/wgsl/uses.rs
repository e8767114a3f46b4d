//! Where each value is used, which decides how it is written.
//!
//! In the IR a value is visible wherever its definition has surely run, and in WGSL only within its
//! braces. One that is used beyond them is *hoisted*: it is a `var`, declared before the construct.

use super::tree::{Arm, Construct, Moves, Node};
use crate::base::hash::FastMap;
use crate::base::lists::sort_by_key;
use crate::ir::{Module, Op, Value, ValueMap, flag};

#[derive(Clone, Copy)]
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
    const NONE: Use = Use {
        count: 0,
        is_far: false,
        is_late: false,
        feeds_phi: false,
        outlives: None,
        arm: 0,
        time: 0,
    };

    pub fn is_hoisted(self) -> bool {
        self.outlives.is_some()
    }
}

#[derive(Default)]
pub(super) struct Uses {
    by_value: ValueMap<Use>,
    /// By the marker of the construct that they are declared before. No loop's own phis are here.
    hoisted: FastMap<Value, Vec<Value>>,
}

impl Uses {
    /// `size` is the number of instructions in `body`.
    pub fn of(module: &Module, body: &Arm, size: usize) -> Uses {
        let mut finder = Finder {
            module,
            by_value: ValueMap::with_room(module.next_value(), size),
            hoisted: Vec::new(),
            arms: Vec::new(),
            current: 0,
            time: 0,
        };
        finder.arm(body, Value::NONE, &[]);
        let mut hoisted: FastMap<Value, Vec<Value>> = FastMap::default();
        sort_by_key(&mut finder.hoisted, |value| value.0);
        for value in finder.hoisted {
            let Some(arm) = finder.by_value.get(value).and_then(|it| it.outlives) else { continue };
            let marker = finder.arms[arm].marker;
            if module.op(value) != Op::Phi(marker) {
                hoisted.get_or_default(marker).push(value);
            }
        }
        Uses { by_value: finder.by_value, hoisted }
    }

    pub fn get(&self, value: Value) -> Use {
        self.find(value).unwrap_or(Use::NONE)
    }

    /// `None` for what is fixed or [made at each use](is_made_at_use).
    pub fn find(&self, value: Value) -> Option<Use> {
        self.by_value.get(value).copied()
    }

    pub fn take_hoisted(&mut self, marker: Value) -> Vec<Value> {
        self.hoisted.remove(&marker).unwrap_or_default()
    }
}

/// Whether each use spells it out: it is a pointer or a resource, or as short as a name would be.
pub(super) fn is_made_at_use(module: &Module, value: Value) -> bool {
    match module.op(value) {
        Op::Element | Op::SampledImage | Op::NewQuery => true,
        Op::Extract(_) => !module.has_name(value),
        Op::Lanes(_) => is_repetition(module.args(value)) && !module.has_name(value),
        Op::Load => {
            let mut pointer = module.arg(value, 0);
            while let Op::Access = module.op(pointer)
                && module.has(module.arg(pointer, 1), flag::FIXED)
            {
                pointer = module.arg(pointer, 0);
            }
            module.has(pointer, flag::READ_ONLY)
                && match module.op(pointer) {
                    Op::Global(_) => true,
                    Op::Contents => {
                        module.has(module.arg(pointer, 0), flag::FIXED) && !module.has_name(value)
                    }
                    _ => false,
                }
        }
        op => op.is_pointer(),
    }
}

/// Whether all are the same.
pub(super) fn is_repetition(mut values: &[Value]) -> bool {
    while let [first, later @ ..] = values
        && let [second, ..] = later
    {
        if first.0 != second.0 {
            return false;
        }
        values = later;
    }
    true
}

struct Scope {
    parent: usize,
    marker: Value,
    is_open: bool,
}

struct Finder<'a> {
    module: &'a Module,
    by_value: ValueMap<Use>,
    /// Each value that outlives its arm, once.
    hoisted: Vec<Value>,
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
                    self.time += matches!(self.module.op(*value), Op::Store) as u32;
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
        self.by_value.insert(value, Use { arm: self.current, time: self.time, ..Use::NONE });
    }

    fn operands(&mut self, value: Value) {
        let args = self.module.args(value);
        let is_vector = matches!(self.module.op(value), Op::Lanes(_));
        let mut at = 0;
        while at < args.len() {
            let arg = args[at];
            // Adjacent lanes of one vector are one swizzle, and a scalar in every lane a splat.
            let joins = is_vector
                && at > 0
                && args[at - 1].0 == arg.0
                && (self.module.ty(arg).is_vector() || is_repetition(args));
            if !joins {
                self.note(arg, false);
            }
            at += 1;
        }
    }

    fn note(&mut self, value: Value, feeds_phi: bool) {
        let value = self.module.unwrapped(value);
        if self.module.has(value, flag::FIXED) {
            return;
        }
        let Some(known) = self.by_value.get_mut(value) else { return self.operands(value) };
        known.count += 1;
        known.feeds_phi |= feeds_phi;
        known.is_late |= known.time != self.time;
        if known.arm == self.current {
            return;
        }
        known.is_far = true;
        let mut arm = known.outlives.unwrap_or(known.arm);
        while !self.arms[arm].is_open {
            if known.outlives.replace(arm).is_none() {
                self.hoisted.push(value);
            }
            arm = self.arms[arm].parent;
        }
    }
}
