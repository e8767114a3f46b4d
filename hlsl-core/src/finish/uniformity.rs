//! WGSL's rule that a whole group reaches each barrier together, as far as the text shows it.
//! It also holds for wgpu's SPIR-V, whose memory barriers wait once they are translated for Metal.
//!
//! This is the analysis of WGSL's specification, on the IR. A graph says what each value, and being
//! at each point of the code, depends on. Nothing that may differ between invocations may be
//! reachable from a barrier.
//!
//! A load of groupshared memory counts as differing, unless it is a `workgroupUniformLoad`. That is a
//! barrier itself, and needs a uniform address. So such a load is made one where a barrier depends
//! on it, and the search goes on through it.

use spirv::{BuiltIn, StorageClass};

use crate::base::hash::{FastMap, FastSet};
use crate::context::Context;
use crate::ir::tree::{Arm, Construct, Moves, Node};
use crate::ir::{EntryPoint, ImageKind, Module, Op, Value, flag};
use crate::target::Feature;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Vertex {
    Value(Value),
    /// Being at a point of the code.
    Point(u32),
}

/// Reports each barrier that breaks the rule. Gives the loads that must be uniform ones.
pub fn check(cx: &mut Context, module: &Module, body: &Arm) -> FastSet<Value> {
    let checks_all = cx.target.lacks(Feature::DivergentBarriers);
    let mut graph = Graph { module, edges: FastMap::default(), points: 0, barriers: Vec::new() };
    let start = graph.point(&[]);
    graph.arm(body, start);
    let mut seen = FastSet::default();
    let mut uniform_loads = FastSet::default();
    for &(barrier, point) in &graph.barriers {
        if !is_checked(module.op(barrier), checks_all) {
            continue;
        }
        let Some((source, why)) = graph.search(point, &mut seen, &mut uniform_loads) else {
            continue;
        };
        let feature =
            if checks_all { Feature::DivergentBarriers } else { Feature::DivergentMemoryBarriers };
        let Some(message) = cx.target.refusal(feature, "") else { break };
        let report = cx.reporter.error(module.inst(barrier).loc, message);
        report.note(module.inst(source).loc, format!("whether one does depends on {why}")).help(
            "move the barrier out of the branch or loop, or let that depend only on constants, \
             `SV_GroupID`, read-only resources and `groupshared` memory",
        );
        break;
    }
    uniform_loads
}

/// A barrier that does not wait in HLSL does in WGSL, which is safe only where all threads reach it.
#[inline(always)]
fn is_checked(op: Op, checks_all: bool) -> bool {
    matches!(op, Op::Barrier(barrier) if checks_all || !barrier.syncs)
}

/// Whether the rule applies to any barrier of an entry point.
pub fn applies(cx: &Context, module: &Module, entry: &EntryPoint) -> bool {
    let checks_all = cx.target.lacks(Feature::DivergentBarriers);
    let mut rest = module[entry.function].body.as_slice();
    while let [value, later @ ..] = rest {
        if is_checked(module.op(*value), checks_all) {
            return true;
        }
        rest = later;
    }
    false
}

struct Graph<'a> {
    module: &'a Module,
    /// What each vertex depends on, besides a value's operands.
    edges: FastMap<Vertex, Vec<Vertex>>,
    points: u32,
    barriers: Vec<(Value, Vertex)>,
}

/// Where an arm ends, and in which other ways it can be left.
#[derive(Clone, Copy)]
struct Flow {
    point: Vertex,
    breaks: bool,
    returns: bool,
}

impl Graph<'_> {
    fn point(&mut self, causes: &[Vertex]) -> Vertex {
        self.points += 1;
        self.edges.insert(Vertex::Point(self.points), causes.to_vec());
        Vertex::Point(self.points)
    }

    fn depend(&mut self, vertex: Vertex, cause: Vertex) {
        self.edges.get_or_default(vertex).push(cause);
    }

    fn moves(&mut self, moves: &Moves, point: Vertex) {
        moves.iter().for_each(|&(phi, _)| self.depend(Vertex::Value(phi), point));
    }

    fn arm(&mut self, arm: &Arm, point: Vertex) -> Flow {
        let mut flow = Flow { point, breaks: false, returns: false };
        for node in &arm.nodes {
            match node {
                Node::Instruction(value) => self.instruction(*value, &mut flow),
                Node::Construct(construct) => self.construct(construct, &mut flow),
                Node::Exit(_, moves) => {
                    self.moves(moves, flow.point);
                    flow.breaks = true;
                }
                Node::Test(condition, moves) => {
                    flow.point = self.point(&[flow.point, Vertex::Value(*condition)]);
                    self.moves(moves, flow.point);
                    flow.breaks = true;
                }
            }
        }
        arm.end.iter().for_each(|moves| self.moves(moves, flow.point));
        flow
    }

    fn instruction(&mut self, value: Value, flow: &mut Flow) {
        self.depend(Vertex::Value(value), flow.point);
        match self.module.op(value) {
            Op::Barrier(_) => self.barriers.push((value, flow.point)),
            Op::Terminate(_) => flow.returns = true,
            Op::Store => {
                let root = self.module.root(self.module.arg(value, 0));
                if let Op::Variable { .. } = self.module.op(root) {
                    self.depend(Vertex::Value(root), Vertex::Value(value));
                }
            }
            _ => {}
        }
    }

    /// Invocations meet again behind a construct, unless some may have left it for further away.
    fn construct(&mut self, construct: &Construct, flow: &mut Flow) {
        let op = self.module.op(construct.marker);
        self.moves(&construct.entry, flow.point);
        let inside = self.point(&[flow.point, Vertex::Value(construct.marker)]);
        let mut ends = Vec::new();
        let mut scatters = false;
        for arm in &construct.arms {
            let end = self.arm(arm, inside);
            let breaks = end.breaks && matches!(op, Op::If(_));
            flow.breaks |= breaks;
            flow.returns |= end.returns;
            scatters |= breaks || end.returns;
            ends.push(end.point);
        }
        if let Op::Loop(_) = op {
            self.depend(inside, ends[0]);
        }
        if scatters {
            flow.point = self.point(&ends);
        }
    }

    /// A value that may differ between invocations and that `start` depends on, and what it is.
    fn search(
        &self,
        start: Vertex,
        seen: &mut FastSet<Vertex>,
        uniform_loads: &mut FastSet<Value>,
    ) -> Option<(Value, &'static str)> {
        let mut work = std::collections::VecDeque::from([start]);
        while let Some(vertex) = work.pop_front() {
            if !seen.insert(vertex) {
                continue;
            }
            if let Vertex::Value(value) = vertex {
                if let Some(why) = self.why_it_differs(value, uniform_loads) {
                    return Some((value, why));
                }
                work.extend(self.module.args(value).iter().map(|&arg| Vertex::Value(arg)));
            }
            work.extend(self.edges.get(&vertex).into_iter().flatten());
        }
        None
    }

    fn why_it_differs(&self, value: Value, uniform: &mut FastSet<Value>) -> Option<&'static str> {
        let module = self.module;
        match module.op(value) {
            Op::Atomic(_) => Some("the result of this atomic operation"),
            Op::Wave(_) => Some("this wave operation"),
            Op::Query(_) => Some("this ray query"),
            Op::Image(op) if op.kind == ImageKind::Read => {
                let image = module.resource_of(module.arg(value, 0))?;
                module[image].usage.written.then_some("this read of a writable texture")
            }
            Op::Load | Op::LoadVolatile => {
                let root = module.root(module.arg(value, 0));
                match module.op(root) {
                    Op::Global(id) if module[id].class == StorageClass::Workgroup => {
                        uniform.insert(value);
                        None
                    }
                    Op::Global(id) => match module[id].builtin() {
                        Some(BuiltIn::WorkgroupId | BuiltIn::NumWorkgroups) => None,
                        Some(BuiltIn::SubgroupSize | BuiltIn::NumSubgroups) => None,
                        _ => Some("this input, which differs between threads"),
                    },
                    Op::Variable { .. } | Op::Spill => None,
                    _ if module.has(root, flag::READ_ONLY) => None,
                    _ => Some("this read of a writable buffer"),
                }
            }
            _ => None,
        }
    }
}
