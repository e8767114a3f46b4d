//! Makes a program from a seed.

use hlsl_tests::Random;

use crate::tree::{Argument, Expr, Function, LoopKind, Place, Program, Step, Stmt, Type, Variable};

const OPERATORS: [&str; 18] = [
    "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", "<=", "==", "!=", "&&", "||", "min",
    "max",
];

struct Generator<'a> {
    random: &'a mut Random,
    program: Program,
    visible: Vec<Variable>,
    result: Type,
    can_break: bool,
    can_continue: bool,
    /// How many more calls the current function may make, which bounds the inlined size.
    calls: usize,
}

pub fn number(random: &mut Random) -> u32 {
    match random.below(4) {
        0 => random.bits() as u32,
        1 => (random.below(9) as u32).wrapping_neg(),
        _ => random.below(7) as u32,
    }
}

pub fn program(random: &mut Random) -> Program {
    let program = Program { statics: Vec::new(), functions: Vec::new(), variable_count: 0 };
    let mut g = Generator {
        random,
        program,
        visible: Vec::new(),
        result: Type::Uint,
        can_break: false,
        can_continue: false,
        calls: 0,
    };
    g.program.statics = vec![g.variable(Type::Uint, true), g.variable(Type::Outer, true)];
    for _ in 0..3 {
        let params = (0..3).map(|_| (g.random.pick(&Type::ALL), g.random.below(2) == 0)).collect();
        let result = g.random.pick(&[Type::Uint, Type::Vector, Type::Inner, Type::Outer]);
        g.function(params, result);
    }
    g.function(vec![(Type::Uint, false)], Type::Outer);
    g.program
}

impl Generator<'_> {
    fn variable(&mut self, ty: Type, writable: bool) -> Variable {
        let variable = Variable { id: self.program.variable_count, ty, writable };
        self.program.variable_count += 1;
        self.visible.push(variable);
        variable
    }

    fn function(&mut self, params: Vec<(Type, bool)>, result: Type) {
        self.visible = self.program.statics.clone();
        (self.result, self.calls) = (result, 2);
        let params: Vec<_> =
            params.into_iter().map(|(ty, inout)| (self.variable(ty, true), inout)).collect();
        let seed = Expr::Read(Box::new(self.part_of(params[0].0, Type::Uint, 0)));
        let mut body = vec![Stmt::Let(self.variable(Type::Outer, true), seed)];
        for _ in 0..7 {
            body.push(self.statement(3));
        }
        body.push(Stmt::Return(self.place(result, false, 1)));
        self.program.functions.push(Function { params, result, body });
    }

    fn place(&mut self, ty: Type, writable: bool, depth: usize) -> Place {
        let fits =
            |variable: &Variable| variable.ty.contains(ty) && (variable.writable || !writable);
        let candidates: Vec<Variable> = self.visible.iter().copied().filter(fits).collect();
        let variable = self.random.pick(&candidates);
        self.part_of(variable, ty, depth)
    }

    fn part_of(&mut self, variable: Variable, ty: Type, depth: usize) -> Place {
        let (mut steps, mut current) = (Vec::new(), variable.ty);
        while current != ty {
            if let Some(element) = current.element() {
                let dynamic = depth > 0 && self.random.below(4) == 0;
                let index = if dynamic {
                    self.leaf(depth - 1)
                } else {
                    Expr::Number(self.random.below(4) as u32)
                };
                steps.push(Step::Index {
                    index,
                    count: current.size() / element.size(),
                    stride: element.size(),
                });
                current = element;
                continue;
            }
            let (members, at) = (current.members(), self.random.below(current.members().len()));
            if members[at].1.contains(ty) {
                let offset = members[..at].iter().map(|member| member.1.size()).sum();
                steps.push(Step::Member { name: members[at].0, offset });
                current = members[at].1;
            }
        }
        Place { variable, steps, ty }
    }

    fn leaf(&mut self, depth: usize) -> Expr {
        match self.random.below(4) {
            0 => Expr::Number(number(self.random)),
            _ => Expr::Read(Box::new(self.place(Type::Uint, false, depth))),
        }
    }

    fn expr(&mut self, depth: usize) -> Expr {
        if depth == 0 {
            return self.leaf(1);
        }
        match self.random.below(10) {
            0 | 1 => self.leaf(1),
            2 => Expr::Choose(Box::new([(); 3].map(|()| self.expr(depth - 1)))),
            3 => Expr::FloatProduct(Box::new([(); 2].map(|()| self.expr(depth - 1)))),
            4 => Expr::Count(Box::new(self.expr(depth - 1))),
            _ => {
                let (op, signed) = (self.random.pick(&OPERATORS), self.random.below(2) == 0);
                Expr::Binary(op, signed, Box::new([(); 2].map(|()| self.expr(depth - 1))))
            }
        }
    }

    /// True about half the time.
    fn condition(&mut self) -> Expr {
        Expr::Binary("&", false, Box::new([self.expr(2), Expr::Number(1 << self.random.below(2))]))
    }

    fn block(&mut self, depth: usize) -> Vec<Stmt> {
        let visible = self.visible.len();
        let mut body: Vec<Stmt> =
            (0..self.random.below(4)).map(|_| self.statement(depth)).collect();
        match self.random.below(12) {
            0 => body.push(Stmt::Return(self.place(self.result, false, 1))),
            1..=3 if self.can_break => body.push(Stmt::Break),
            4 | 5 if self.can_continue => body.push(Stmt::Continue),
            _ => {}
        }
        self.visible.truncate(visible);
        body
    }

    fn statement(&mut self, depth: usize) -> Stmt {
        let ty = self.random.pick(&Type::ALL);
        match self.random.below(if depth == 0 { 7 } else { 13 }) {
            0 => {
                let first = self.expr(2);
                Stmt::Let(self.variable(ty, true), first)
            }
            1 => Stmt::Copy(self.place(ty, true, 1), self.place(ty, false, 1)),
            2 => {
                let first = self.random.below(3);
                let written = [first, (first + 1 + self.random.below(2)) % 3];
                let read = [self.random.below(3), self.random.below(3)];
                Stmt::Swizzle(
                    self.place(Type::Vector, true, 1),
                    written,
                    self.place(Type::Vector, false, 1),
                    read,
                    self.expr(1),
                )
            }
            3 if self.calls > 0 && !self.program.functions.is_empty() => self.call(),
            7..=9 => Stmt::If(self.condition(), self.block(depth - 1), self.block(depth - 1)),
            10 | 11 => self.repeat(depth - 1),
            12 => self.switch(depth - 1),
            _ => Stmt::Update(
                self.place(Type::Uint, true, 1),
                self.random.pick(&["", "+", "+", "^", "-"]),
                self.expr(2),
            ),
        }
    }

    fn call(&mut self) -> Stmt {
        self.calls -= 1;
        let index = self.random.below(self.program.functions.len());
        let (params, result) =
            (self.program.functions[index].params.clone(), self.program.functions[index].result);
        let argument = |(param, inout): (Variable, bool)| {
            let place = self.place(param.ty, inout, 1);
            if inout { Argument::InOut(place) } else { Argument::In(place) }
        };
        let args = params.into_iter().map(argument).collect();
        Stmt::Call(self.variable(result, true), index, args)
    }

    fn repeat(&mut self, depth: usize) -> Stmt {
        let (outer, bound) = ((self.can_break, self.can_continue), self.leaf(0));
        (self.can_break, self.can_continue) = (true, true);
        let (counter, body) = (self.variable(Type::Uint, false), self.block(depth));
        self.visible.pop();
        (self.can_break, self.can_continue) = outer;
        let kind = self.random.pick(&[LoopKind::For, LoopKind::For, LoopKind::While, LoopKind::Do]);
        Stmt::Loop {
            kind,
            attribute: self.random.pick(&["", "[unroll] ", "[unroll] ", "[loop] "]),
            counter,
            bound,
            body,
        }
    }

    fn switch(&mut self, depth: usize) -> Stmt {
        let (selector, outer) = (self.expr(1), std::mem::replace(&mut self.can_break, true));
        let mut labels = vec![None, Some(0), Some(1), Some(2), Some(4), Some(5)];
        let mut cases = Vec::new();
        for _ in 0..=self.random.below(5) {
            cases.push((labels.swap_remove(self.random.below(labels.len())), self.block(depth)));
        }
        self.can_break = outer;
        Stmt::Switch(selector, cases)
    }
}
