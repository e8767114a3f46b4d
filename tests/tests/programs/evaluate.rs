//! What a program means.

use std::ops::Range;

use crate::tree::{Argument, Expr, LoopKind, Place, Program, Step, Stmt};

struct Machine<'a> {
    program: &'a Program,
    variables: Vec<Vec<u32>>,
    evaluations: u32,
}

enum Jump {
    Break,
    Continue,
    Return(Vec<u32>),
}

/// The result of the last function, the statics, and how often a `Count` was evaluated.
pub fn program(program: &Program, input: u32) -> Vec<u32> {
    let mut machine =
        Machine { program, variables: vec![Vec::new(); program.variable_count], evaluations: 0 };
    for variable in &program.statics {
        machine.variables[variable.id] = vec![0; variable.ty.size()];
    }
    let mut words = machine.call(program.functions.len() - 1, vec![vec![input]]);
    words.extend(program.statics.iter().flat_map(|variable| &machine.variables[variable.id]));
    words.push(machine.evaluations);
    words
}

impl Machine<'_> {
    fn call(&mut self, function: usize, args: Vec<Vec<u32>>) -> Vec<u32> {
        let function = &self.program.functions[function];
        for ((param, _), arg) in function.params.iter().zip(args) {
            self.variables[param.id] = arg;
        }
        match self.block(&function.body) {
            Err(Jump::Return(value)) => value,
            _ => unreachable!("a function ends with a return"),
        }
    }

    fn block(&mut self, body: &[Stmt]) -> Result<(), Jump> {
        body.iter().try_for_each(|stmt| self.statement(stmt))
    }

    fn statement(&mut self, stmt: &Stmt) -> Result<(), Jump> {
        match stmt {
            Stmt::Let(variable, first) => {
                self.variables[variable.id] = vec![self.expr(first); variable.ty.size()]
            }
            Stmt::Update(target, op, value) => {
                let (value, old) = (self.expr(value), self.read(target)[0]);
                self.part(target)[0] =
                    if op.is_empty() { value } else { binary(op, false, old, value) };
            }
            Stmt::Copy(target, source) => {
                let value = self.read(source);
                self.part(target).copy_from_slice(&value);
            }
            Stmt::Swizzle(target, written, source, read, addend) => {
                let (source, addend) = (self.read(source), self.expr(addend));
                let target = self.part(target);
                for (&to, &from) in written.iter().zip(read) {
                    target[to] = source[from].wrapping_add(addend);
                }
            }
            Stmt::If(condition, then, otherwise) => {
                let taken = if self.expr(condition) != 0 { then } else { otherwise };
                self.block(taken)?;
            }
            Stmt::Loop { kind, counter, bound, body, .. } => {
                self.repeat(*kind, counter.id, bound, body)?
            }
            Stmt::Switch(selector, cases) => self.switch(selector, cases)?,
            Stmt::Break => return Err(Jump::Break),
            Stmt::Continue => return Err(Jump::Continue),
            Stmt::Return(value) => return Err(Jump::Return(self.read(value))),
            Stmt::Call(result, function, args) => {
                self.variables[result.id] = self.call_with(*function, args)
            }
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        kind: LoopKind,
        counter: usize,
        bound: &Expr,
        body: &[Stmt],
    ) -> Result<(), Jump> {
        let mut iteration = 0;
        while (iteration == 0 && kind == LoopKind::Do) || iteration < self.expr(bound) & 3 {
            self.variables[counter] = vec![iteration];
            match self.block(body) {
                Ok(()) | Err(Jump::Continue) => iteration += 1,
                Err(Jump::Break) => break,
                leaving => return leaving,
            }
        }
        Ok(())
    }

    fn switch(&mut self, selector: &Expr, cases: &[(Option<u32>, Vec<Stmt>)]) -> Result<(), Jump> {
        let selector = Some(self.expr(selector) % 6);
        let find = |label| cases.iter().position(|case| case.0 == label);
        let first = find(selector).or(find(None)).unwrap_or(cases.len());
        match cases[first..].iter().try_for_each(|case| self.block(&case.1)) {
            Err(Jump::Break) => Ok(()),
            other => other,
        }
    }

    /// `inout` arguments are located once, copied in, and copied out from left to right.
    fn call_with(&mut self, function: usize, args: &[Argument]) -> Vec<u32> {
        let places: Vec<&Place> =
            args.iter().map(|(Argument::In(place) | Argument::InOut(place))| place).collect();
        let ranges: Vec<Range<usize>> = places.iter().map(|place| self.locate(place)).collect();
        let values = places.iter().map(|place| self.read(place)).collect();
        let result = self.call(function, values);
        for ((place, range), (param, inout)) in
            places.iter().zip(ranges).zip(&self.program.functions[function].params)
        {
            if *inout {
                let value = self.variables[param.id].clone();
                self.variables[place.variable.id][range].copy_from_slice(&value);
            }
        }
        result
    }

    fn locate(&mut self, place: &Place) -> Range<usize> {
        let offset = |step: &Step| match step {
            Step::Member { offset, .. } => *offset,
            Step::Index { index, count, stride } => self.expr(index) as usize % count * stride,
        };
        let start: usize = place.steps.iter().map(offset).sum();
        start..start + place.ty.size()
    }

    fn part(&mut self, place: &Place) -> &mut [u32] {
        let range = self.locate(place);
        &mut self.variables[place.variable.id][range]
    }

    fn read(&mut self, place: &Place) -> Vec<u32> {
        self.part(place).to_vec()
    }

    fn expr(&mut self, expr: &Expr) -> u32 {
        match expr {
            Expr::Number(number) => *number,
            Expr::Read(place) => self.read(place)[0],
            Expr::Binary("&&", _, parts) => {
                (self.expr(&parts[0]) != 0 && self.expr(&parts[1]) != 0) as u32
            }
            Expr::Binary("||", _, parts) => {
                (self.expr(&parts[0]) != 0 || self.expr(&parts[1]) != 0) as u32
            }
            Expr::Binary(op, signed, parts) => {
                binary(op, *signed, self.expr(&parts[0]), self.expr(&parts[1]))
            }
            Expr::Choose(parts) => {
                let taken = if self.expr(&parts[0]) != 0 { 1 } else { 2 };
                self.expr(&parts[taken])
            }
            Expr::FloatProduct(parts) => {
                (self.expr(&parts[0]) & 255) * (self.expr(&parts[1]) & 255)
            }
            Expr::Count(inner) => {
                self.evaluations += 1;
                self.expr(inner)
            }
        }
    }
}

fn binary(op: &str, signed: bool, x: u32, y: u32) -> u32 {
    let widen = |bits: u32| if signed { bits as i32 as i64 } else { bits as i64 };
    let (x, divisor, y) = (widen(x), widen((y | 2) & !1), widen(y));
    let result = match op {
        "+" => x + y,
        "-" => x - y,
        "*" => x.wrapping_mul(y),
        "/" => x / divisor,
        "%" => x % divisor,
        "<<" => x << (y & 31),
        ">>" => x >> (y & 31),
        "&" => x & y,
        "|" => x | y,
        "^" => x ^ y,
        "<" => (x < y) as i64,
        "<=" => (x <= y) as i64,
        "==" => (x == y) as i64,
        "!=" => (x != y) as i64,
        "min" => x.min(y),
        "max" => x.max(y),
        _ => unreachable!("no operator {op}"),
    };
    result as u32
}
