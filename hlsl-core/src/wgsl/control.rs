//! Constructs as statements, and phis as variables.
//!
//! A `Block` is a `switch` with only a default, unless leaving it is a `return` or a `continue`.

use super::Writer;
use super::syntax::{Expr, Statement};
use super::tree::{Arm, Construct, Node};
use super::uses::is_made_at_use;
use crate::base::hash::FastMap;
use crate::ir::{Op, Value, flag};
use crate::types::eval::{self, BinaryOp};
use crate::types::{Scalar, TypeId};

/// How deep statements may nest. A construct is one statement, and its braces are another.
const DEEPEST: u32 = 127;

impl Writer<'_> {
    /// The statements of a whole entry point.
    pub(super) fn body(&mut self, body: &Arm) -> Vec<Statement> {
        let ending = self.function.ending.clone();
        if let Some(Node::Construct(last)) = body.nodes.last()
            && matches!(self.module.op(last.marker), Op::Block(_))
        {
            self.function.exits.insert(last.marker, ending.clone());
        }
        self.braces(&mut |w| {
            w.nodes(&body.nodes);
            if ending != "return" && !w.ends_with_return() {
                w.line(ending.clone());
            }
        })
    }

    fn ends_with_return(&self) -> bool {
        matches!(self.function.block.last(), Some(Statement::Line(it)) if it.starts_with("return "))
    }

    /// What `fill` writes.
    pub(super) fn braces(&mut self, fill: &mut dyn FnMut(&mut Self)) -> Vec<Statement> {
        let outer = std::mem::take(&mut self.function.block);
        self.function.depth += 2;
        if self.function.depth > DEEPEST {
            self.refuse(&format!("takes no statements that nest deeper than {DEEPEST}"));
        }
        fill(self);
        self.function.depth -= 2;
        std::mem::replace(&mut self.function.block, outer)
    }

    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Instruction(value) => self.instruction(*value),
                Node::Construct(construct) => self.construct(construct),
                Node::Exit(target, moves) => {
                    self.moves(moves);
                    let exit = self.function.exits.get(target).map_or("break", String::as_str);
                    self.line(exit.to_owned());
                }
                Node::Test(condition, moves) => {
                    let condition = self.operand(*condition);
                    let leave = self.braces(&mut |w| {
                        w.moves(moves);
                        w.line("break".to_owned());
                    });
                    self.function.block.push(Statement::If(condition.not(), leave, Vec::new()));
                }
            }
        }
    }

    fn arm(&mut self, arm: &Arm) {
        self.nodes(&arm.nodes);
        self.moves(arm.end.as_deref().unwrap_or_default());
    }

    fn construct(&mut self, construct: &Construct) {
        self.loc = self.module.inst(construct.marker).loc;
        for value in self.function.uses.take_hoisted(construct.marker) {
            self.declare(value, None);
        }
        if let Op::If(_) = self.module.op(construct.marker) {
            return self.branch(construct);
        }
        construct.phis.iter().for_each(|&phi| self.declare(phi, None));
        match self.module.op(construct.marker) {
            Op::Loop(_) => self.repeat(construct),
            Op::Switch(_) => self.switch(construct),
            _ if self.function.exits.contains_key(&construct.marker) => {
                self.arm(&construct.arms[0])
            }
            _ => {
                let default = self.braces(&mut |w| w.case("default", &construct.arms[0]));
                self.function.block.push(Statement::Braces("switch 0u".to_owned(), default));
            }
        }
    }

    /// Makes a `var` hold `value`, which may have one already.
    fn declare(&mut self, value: Value, initial: Option<Value>) {
        if let Some(declaration) = self.declaration(value, initial) {
            self.line(declaration);
        }
    }

    fn declaration(&mut self, value: Value, initial: Option<Value>) -> Option<String> {
        let initial = initial.map(|initial| self.operand(initial));
        if let Some(known) = self.function.known.get(value) {
            return initial.map(|initial| format!("{} = {initial}", known.expr));
        }
        let name = self.name_value(value);
        Some(match initial {
            Some(initial) => format!("var {name} = {initial}"),
            None => format!("var {name}: {}", self.ty(self.module.ty(value))),
        })
    }

    /// An arm that only passes on older values becomes the first values of the phis.
    fn branch(&mut self, construct: &Construct) {
        let idle = construct.arms.iter().rposition(|arm| arm.nodes.is_empty());
        let defaults = idle.and_then(|idle| construct.arms[idle].end.as_ref());
        match defaults {
            Some(moves) => moves.iter().for_each(|&(phi, value)| self.declare(phi, Some(value))),
            None => construct.phis.iter().for_each(|&phi| self.declare(phi, None)),
        }
        let condition = self.operand(self.module.arg(construct.marker, 0));
        let [then, otherwise] = [0, 1].map(|at| match idle {
            Some(idle) if idle == at => Vec::new(),
            _ => self.braces(&mut |w| w.arm(&construct.arms[at])),
        });
        self.function.block.push(match then.is_empty() {
            true => Statement::If(condition.not(), otherwise, then),
            false => Statement::If(condition, then, otherwise),
        });
    }

    fn switch(&mut self, construct: &Construct) {
        let selector = self.module.arg(construct.marker, 0);
        let scalar = self.module.ty(selector).element();
        let word = Scalar::integer(32, scalar.is_signed());
        let selector = self.operand_as(selector, TypeId::scalar(word));
        let cases = self.braces(&mut |w| {
            for arm in &construct.arms {
                let mut labels = Vec::new();
                for &label in w.module.args(arm.head) {
                    let bits = eval::convert(scalar, word, w.module.constant(label).unwrap_or(0));
                    labels.push(w.number(word, bits).text);
                }
                match labels.is_empty() {
                    true => w.case("default", arm),
                    false => w.case(&format!("case {}", labels.join(", ")), arm),
                }
            }
        });
        self.function.block.push(Statement::Braces(format!("switch {selector}"), cases));
    }

    fn case(&mut self, head: &str, arm: &Arm) {
        let mut body = self.braces(&mut |w| w.arm(arm));
        body.pop_if(|last| matches!(last, Statement::Line(text) if text == "break"));
        self.function.block.push(Statement::Braces(head.to_owned(), body));
    }

    fn repeat(&mut self, construct: &Construct) {
        let arm = &construct.arms[0];
        let mut moves = arm.end.clone().unwrap_or_default();
        let step = moves.iter().rposition(|&(phi, next)| self.is_step(construct.marker, phi, next));
        let step = step.map(|at| moves.remove(at));
        let mut start = None;
        for &(phi, first) in &construct.entry {
            if step.is_some_and(|it| it.0 == phi) && !self.function.uses.get(phi).is_hoisted() {
                start = self.declaration(phi, Some(first));
            } else {
                self.declare(phi, Some(first));
            }
        }
        let continued = self.continued_block(arm);
        let (head, tail) = arm.nodes.split_at(continued.map_or(arm.nodes.len(), |at| at + 1));
        let mut body = self.braces(&mut |w| w.nodes(head));
        let mut update = None;
        let mut continuing = self.braces(&mut |w| {
            w.nodes(tail);
            w.moves(&moves);
            update = step.map(|(phi, next)| w.assignment(phi, next));
        });
        if construct.edges == 0 {
            // WGSL refuses a loop that nothing leaves.
            let leave = vec![Statement::Line("break".to_owned())];
            body.insert(0, Statement::If(Expr::primary("false"), leave, Vec::new()));
        }
        if continued.is_some() && !continuing.is_empty() {
            self.function.block.extend(start.map(Statement::Line));
            continuing.extend(update.map(Statement::Line));
            body.push(Statement::Braces("continuing".to_owned(), continuing));
            return self.function.block.push(Statement::Braces("loop".to_owned(), body));
        }
        let test = take_test(&mut body);
        body.append(&mut continuing);
        let head = match (update, test) {
            (Some(update), test) => {
                format!(
                    "for ({}; {}; {update})",
                    start.unwrap_or_default(),
                    test.unwrap_or_default()
                )
            }
            (None, Some(test)) => format!("while {test}"),
            (None, None) => "loop".to_owned(),
        };
        self.function.block.push(Statement::Braces(head, body));
    }

    /// Whether `next` only moves `phi` by something from outside the loop, as a `for` can.
    fn is_step(&self, marker: Value, phi: Value, next: Value) -> bool {
        let module = self.module;
        let uses = self.function.uses.get(next);
        matches!(module.op(next), Op::Binary(_))
            && uses.count == 1
            && !uses.is_far
            && module.arg(next, 0) == phi
            && {
                let amount = module.unwrapped(module.arg(next, 1));
                module.has(amount, flag::FIXED)
                    || (amount.0 < marker.0 && !matches!(module.op(amount), Op::Phi(_)))
            }
    }

    /// The place of a `Block` behind which the loop only prepares its next turn, and whose exits
    /// are thus `continue`s. To WGSL, invocations that part at one never meet again at a barrier.
    fn continued_block(&mut self, body: &Arm) -> Option<usize> {
        let at = body.nodes.iter().rposition(|node| !matches!(node, Node::Instruction(_)))?;
        let Node::Construct(block) = &body.nodes[at] else { return None };
        let is_block = matches!(self.module.op(block.marker), Op::Block(_));
        if !is_block || body.end.is_none() || self.function.has_barriers {
            return None;
        }
        self.function.exits.insert(block.marker, "continue".to_owned());
        Some(at)
    }

    /// A phi that a later move reads is written last, from a copy of its new value.
    fn moves(&mut self, moves: &[(Value, Value)]) {
        let mut last_reads = FastMap::default();
        if moves.len() > 1 {
            for (at, &(_, value)) in moves.iter().enumerate() {
                self.note_reads(value, at, &mut last_reads);
            }
        }
        let mut deferred = Vec::new();
        for (at, &(phi, value)) in moves.iter().enumerate() {
            if last_reads.get(&phi).is_some_and(|&last| last > at) {
                let variable = self.operand(phi);
                let value = self.operand(value);
                let copy = self.names.local(&format!("next_{variable}"));
                self.line(format!("let {copy} = {value}"));
                deferred.push(format!("{variable} = {copy}"));
            } else {
                let assignment = self.assignment(phi, value);
                self.line(assignment);
            }
        }
        deferred.into_iter().for_each(|assignment| self.line(assignment));
    }

    fn note_reads(&self, value: Value, at: usize, last_reads: &mut FastMap<Value, usize>) {
        let value = self.module.unwrapped(value);
        if let Op::Phi(_) = self.module.op(value) {
            last_reads.insert(value, at);
        } else if !self.module.has(value, flag::FIXED)
            && (self.is_pending(value) || is_made_at_use(self.module, value))
        {
            self.module.args(value).iter().for_each(|&arg| self.note_reads(arg, at, last_reads));
        }
    }

    fn assignment(&mut self, phi: Value, value: Value) -> String {
        use BinaryOp::*;
        let variable = self.operand(phi);
        let text = self.operand(value).text;
        if let Op::Binary(op @ (Add | Sub | Mul | Div | Shl | Shr | And | Or | Xor)) =
            self.module.op(value)
            && self.module.arg(value, 0) == phi
            && let Some(amount) = text.strip_prefix(&format!("{variable} {} ", op.symbol()))
        {
            return match (op, amount) {
                (Add, "1i" | "1u") => format!("{variable}++"),
                (Sub, "1i" | "1u") => format!("{variable}--"),
                _ => format!("{variable} {}= {amount}", op.symbol()),
            };
        }
        format!("{variable} = {text}")
    }
}

/// Takes `if !test { break; }` from the top of a loop.
fn take_test(body: &mut Vec<Statement>) -> Option<String> {
    let Statement::If(stops, then, otherwise) = body.first()? else { return None };
    let only_leaves = matches!(&then[..], [Statement::Line(text)] if text == "break");
    if !only_leaves || !otherwise.is_empty() {
        return None;
    }
    let test = stops.not().text;
    body.remove(0);
    Some(test)
}
