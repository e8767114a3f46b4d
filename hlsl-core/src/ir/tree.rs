//! A body as a tree, in which each edge says what it gives to the phis at its end.

use super::{EntryPoint, Mark, Module, Op, Value};

/// Phis with their values, all of which are read before any is written.
pub type Moves = Vec<(Value, Value)>;

pub enum Node {
    Instruction(Value),
    Construct(Box<Construct>),
    /// To the end of the innermost construct that is no `If`, whose marker this has.
    Exit(Value, Moves),
    /// The condition on which a loop goes on, and the moves if it does not.
    Test(Value, Moves),
}

pub struct Construct {
    pub marker: Value,
    /// What a loop's phis start with.
    pub entry: Moves,
    pub arms: Vec<Arm>,
    /// The live phis at its end.
    pub phis: Vec<Value>,
    /// How many edges reach its end.
    pub edges: u32,
}

pub struct Arm {
    /// The instruction that begins it, whose operands are the labels of a case.
    pub head: Value,
    pub nodes: Vec<Node>,
    /// The moves for running off its end, if that can happen. In a loop they go to the top.
    pub end: Option<Moves>,
}

pub fn build(module: &Module, entry: &EntryPoint) -> Arm {
    let body = module[entry.function].body.as_slice();
    Reader { module, body, at: 0, open: Vec::new() }.arm(Value::NONE)
}

struct Reader<'a> {
    module: &'a Module,
    body: &'a [Value],
    at: usize,
    open: Vec<Construct>,
}

impl Reader<'_> {
    /// Reads up to the instruction that ends the arm, and leaves its moves empty.
    fn arm(&mut self, head: Value) -> Arm {
        let mut nodes = Vec::new();
        let mut goes_on = true;
        while self.at < self.body.len() {
            let value = self.body[self.at];
            let op = self.module.op(value);
            if op.ends_arm() {
                break;
            }
            self.at += 1;
            goes_on = !matches!(op, Op::Exit(_) | Op::Terminate(_));
            nodes.push(match op {
                Op::Exit(target) => Node::Exit(target, self.edge(target)),
                Op::ExitUnless(target) => Node::Test(self.module.arg(value, 0), self.edge(target)),
                _ if op.opens_construct() => {
                    let construct = self.construct(value);
                    goes_on = construct.edges > 0;
                    Node::Construct(Box::new(construct))
                }
                _ => Node::Instruction(value),
            });
        }
        Arm { head, nodes, end: goes_on.then(Vec::new) }
    }

    fn construct(&mut self, marker: Value) -> Construct {
        let module = self.module;
        let region = module.region(marker);
        let at_top = self.live(&region.loop_phis);
        let entry = self.moves(&at_top, 0);
        let phis = self.live(&region.phis);
        self.open.push(Construct { marker, entry, arms: Vec::new(), phis, edges: 0 });
        let mut arms = Vec::new();
        let mut head = marker;
        while module.op(head) != Op::End {
            let mut arm = self.arm(head);
            match module.op(head) {
                // Nothing lies before the first case.
                Op::Switch(_) => {}
                Op::Loop(_) => {
                    arm.end = arm.end.map(|_| self.moves(&at_top, 1));
                    arms.push(arm);
                }
                _ => {
                    arm.end = arm.end.map(|_| self.edge(marker));
                    arms.push(arm);
                }
            }
            head = self.body[self.at];
            self.at += 1;
        }
        Construct { arms, ..self.open.pop().expect("it was pushed above") }
    }

    fn live(&self, phis: &[Value]) -> Vec<Value> {
        let mut live = Vec::new();
        for &phi in phis {
            if self.module.is(phi, Mark::Live) {
                live.push(phi);
            }
        }
        live
    }

    fn moves(&self, phis: &[Value], edge: u32) -> Moves {
        let mut moves = Vec::new();
        for &phi in phis {
            let value = self.module.unwrapped(self.module.arg(phi, edge));
            if phi != value {
                moves.push((phi, value));
            }
        }
        moves
    }

    fn edge(&mut self, target: Value) -> Moves {
        let index = self.open.iter().rposition(|it| it.marker == target);
        let index = index.expect("an exit is inside its target");
        self.open[index].edges += 1;
        self.moves(&self.open[index].phis, self.open[index].edges - 1)
    }
}
