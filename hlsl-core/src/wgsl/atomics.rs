//! Atomics. WGSL has them only on memory that is declared `atomic`, so each variable has a tree of
//! the paths into it that one takes. All elements of an array share a path.

use super::Writer;
use super::resources::is_writable_buffer;
use super::syntax::{Expr, Statement};
use crate::base::hash::FastMap;
use crate::context::Context;
use crate::ir::{AtomicOp, GlobalId, Module, Op, ResourceId, Value};
use crate::model::Need;
use crate::target::Rewrite;
use crate::types::TypeId;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Path(usize);

impl Path {
    /// Into memory in which every number is an atomic word.
    pub const EVERYWHERE: Path = Path(usize::MAX);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Way {
    Buffer(ResourceId),
    Counter,
    Global(GlobalId),
    Part(Path, u32),
}

pub(super) struct Atomics(FastMap<Way, Path>);

impl Atomics {
    pub fn of(cx: &Context, module: &Module) -> Self {
        let mut atomics = Atomics(FastMap::default());
        atomics.add(Way::Counter);
        if cx.target.rewrites(Rewrite::CoherenceByAtomics) {
            let coherent = (0..).zip(&module.resources).filter(|it| it.1.is_coherent());
            let writable = coherent.filter(|it| is_writable_buffer(cx, it.1));
            for (index, _) in writable {
                atomics.0.insert(Way::Buffer(ResourceId(index)), Path::EVERYWHERE);
            }
        }
        for entry in &module.entries {
            for &value in module[entry.function].body.as_slice() {
                if let Op::Atomic(_) = module.op(value) {
                    atomics.follow(cx, module, module.arg(value, 0));
                }
            }
        }
        atomics
    }

    fn add(&mut self, way: Way) -> Path {
        let next = Path(self.0.len());
        *self.0.get_or_insert_with(way, || next)
    }

    fn follow(&mut self, cx: &Context, module: &Module, pointer: Value) -> Option<Path> {
        let way = match module.op(pointer) {
            Op::Global(id) => Way::Global(id),
            Op::Contents => Way::Buffer(module.resource_of(module.arg(pointer, 0))?),
            Op::Access => {
                let base = module.arg(pointer, 0);
                let index = module.constant(module.arg(pointer, 1)).unwrap_or(0);
                part(cx, self.follow(cx, module, base)?, module.ty(base), index as u32)
            }
            _ => return None,
        };
        Some(self.add(way))
    }

    pub fn find(&self, way: Way) -> Option<Path> {
        self.0.get(&way).copied()
    }

    /// From a `ty` at `path` to one of its parts.
    pub fn step(&self, cx: &Context, path: Path, ty: TypeId, index: u32) -> Option<Path> {
        if path == Path::EVERYWHERE { Some(path) } else { self.find(part(cx, path, ty, index)) }
    }
}

fn part(cx: &Context, path: Path, ty: TypeId, index: u32) -> Way {
    Way::Part(path, if cx.types.fields(ty).is_empty() { 0 } else { index })
}

impl Writer<'_> {
    pub(super) fn atomic(&mut self, value: Value, op: AtomicOp) -> Option<Expr> {
        let args = self.module.args(value);
        let name = match op {
            AtomicOp::Add => "Add",
            AtomicOp::Subtract => "Sub",
            AtomicOp::And => "And",
            AtomicOp::Or => "Or",
            AtomicOp::Xor => "Xor",
            AtomicOp::SignedMin | AtomicOp::UnsignedMin => "Min",
            AtomicOp::SignedMax | AtomicOp::UnsignedMax => "Max",
            AtomicOp::Exchange => "Exchange",
            AtomicOp::CompareExchange => "CompareExchangeWeak",
        };
        if self.module.op(args[0]) == Op::Texel {
            let texel = self.module.args(args[0]);
            let scalar = self.module.ty(value).element();
            if scalar.bits() == 64 && !matches!(name, "Min" | "Max") {
                self.refuse("has only `InterlockedMin` and `InterlockedMax` on 64-bit texels");
            }
            let mut operands = vec![self.handle(texel[0])];
            self.push_position(&mut operands, texel[0], texel[1]);
            operands.push(self.operand(args[1]));
            self.line(Expr::call(&format!("textureAtomic{name}"), &operands).text);
            self.needs.push(Need::TextureAtomics);
            return None;
        }
        if op == AtomicOp::CompareExchange {
            return self.compare_exchange(value);
        }
        let name = format!("atomic{name}");
        let place = self.place(args[0]).expr.address();
        let operand = self.operand(args[1]);
        if self.module.ty(value) != TypeId::FLOAT {
            return Some(Expr::call(&name, &[place, operand]));
        }
        // A float is only ever exchanged.
        let old = Expr::call(&name, &[place, Expr::call("bitcast<u32>", &[operand])]);
        let is_used = self.function.uses.get(value).count > 0;
        Some(if is_used { Expr::call("bitcast<f32>", &[old]) } else { old })
    }

    /// WGSL's may fail although the memory holds what is expected, and is then tried again.
    fn compare_exchange(&mut self, value: Value) -> Option<Expr> {
        let args = self.module.args(value);
        args.iter().for_each(|&arg| self.pin(arg));
        let expected = self.operand(args[2]);
        let operands =
            [self.place(args[0]).expr.address(), expected.clone(), self.operand(args[1])];
        let old = self.names.local("old");
        let attempt = self.names.local("attempt");
        let ty = self.ty(self.module.ty(value));
        self.line(format!("var {old}: {ty}"));
        let old = Expr::primary(old);
        let differs = Expr::binary(old.clone(), "!=", &expected);
        let is_done = Expr::binary(Expr::primary(&attempt).dot("exchanged"), "|", &differs);
        let call = Expr::call("atomicCompareExchangeWeak", &operands);
        let body = vec![
            Statement::Line(format!("let {attempt} = {call}")),
            Statement::Line(format!("{old} = {attempt}.old_value")),
            Statement::If(is_done, vec![Statement::Line("break".to_owned())], Vec::new()),
        ];
        self.function.block.push(Statement::Braces("loop".to_owned(), body));
        (self.function.uses.get(value).count > 0).then_some(old)
    }
}
