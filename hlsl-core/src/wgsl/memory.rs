//! Pointers as references, and loads and stores.

use super::Writer;
use super::atomics::Way;
use super::resources::Part;
use super::stages::Variable;
use super::syntax::{Expr, Statement};
use super::types::Form;
use crate::ir::{Op, Value};
use crate::types::{Scalar, TypeId};

/// Where a pointer leads.
#[derive(Clone)]
pub(super) struct Place {
    pub expr: Expr,
    ty: TypeId,
    form: Form,
    shape: Shape,
}

/// How an array of the IR's lies in WGSL.
#[derive(Clone)]
pub(super) enum Shape {
    Plain,
    /// It has one element, which is all that WGSL has.
    Unboxed,
    /// Each element is this member of an array of structs.
    Member(String),
}

impl Place {
    /// Whether no one load or store can move it.
    fn goes_by_parts(&self) -> bool {
        !self.ty.is_scalar() && (self.form.atomic.is_some() || !matches!(self.shape, Shape::Plain))
    }

    fn holds_bits(&self) -> bool {
        self.ty == TypeId::FLOAT && self.form.atomic.is_some()
    }

    fn holds_bools(&self) -> bool {
        self.form.is_in_buffer && self.ty.is_numeric() && self.ty.element().is_bool()
    }
}

impl Writer<'_> {
    pub(super) fn place(&mut self, pointer: Value) -> Place {
        let module = self.module;
        let ty = module.ty(pointer);
        let args = module.args(pointer);
        let mut form = Form::default();
        let mut shape = Shape::Plain;
        let expr = match module.op(pointer) {
            Op::Access => {
                let base = self.place(args[0]);
                return self.access(base, args[1]);
            }
            Op::Global(id) => {
                let variable = self.global(id);
                form.atomic = self.atomics.find(Way::Global(id));
                shape = variable.shape;
                if module[id].per_vertex { variable.expr.at(0) } else { variable.expr }
            }
            Op::Contents => {
                let id = self.declaration_of(args[0]);
                form = Form { is_in_buffer: true, atomic: self.atomics.find(Way::Buffer(id)) };
                self.contents(args[0])
            }
            Op::Counter => {
                form = Form { is_in_buffer: true, atomic: self.atomics.find(Way::Counter) };
                self.buffer(args[0], Part::Counter)
            }
            // WGSL can index a value.
            Op::Spill => self.operand(args[0]),
            Op::Variable { .. } => self.local(pointer),
            _ => self.refuse("cannot reach this memory in WGSL"),
        };
        Place { expr, ty, form, shape }
    }

    /// The variable of a `Variable` or a `NewQuery`.
    pub(super) fn local(&mut self, value: Value) -> Expr {
        if !self.function.known.contains(value) {
            let name = self.name_value(value);
            let ty = match self.module.op(value) {
                Op::NewQuery => "ray_query".to_owned(),
                _ => self.ty(self.module.ty(value)),
            };
            self.function.prologue.push(Statement::Line(format!("var {name}: {ty}")));
        }
        self.operand(value)
    }

    fn access(&mut self, base: Place, index: Value) -> Place {
        let count = self.cx.types.part_count(base.ty) as u64;
        match self.module.constant(self.module.unwrapped(index)) {
            Some(at) if at < count || (count == 0 && at <= u16::MAX as u64) => {
                self.field(base, at as u32)
            }
            _ => {
                let index = self.index(index);
                self.step(base, 0, &mut |_, whole| whole.at(&index))
            }
        }
    }

    fn field(&mut self, base: Place, index: u32) -> Place {
        let ty = base.ty;
        let is_array = ty.is_vector() && base.form.atomic.is_some();
        self.step(base, index, &mut |w, whole| {
            if is_array { whole.at(index) } else { w.part(whole, ty, index) }
        })
    }

    /// `reach` gives the part as it would be reached in a place of the plain shape.
    fn step(
        &mut self,
        base: Place,
        index: u32,
        reach: &mut dyn FnMut(&mut Self, Expr) -> Expr,
    ) -> Place {
        Place {
            expr: match &base.shape {
                Shape::Plain => reach(self, base.expr),
                Shape::Unboxed => base.expr,
                Shape::Member(member) => reach(self, base.expr).dot(member),
            },
            ty: self.cx.types.part(base.ty, index),
            form: self.form_of_part(base.ty, base.form, index),
            shape: Shape::Plain,
        }
    }

    pub(super) fn load(&mut self, load: Value) -> Expr {
        let pointer = self.module.arg(load, 0);
        let is_uniform = self.is_uniform_load(load);
        if is_uniform && self.module.op(pointer) == Op::Access {
            // No pointer leads to a vector's lane.
            let whole = self.place(self.module.arg(pointer, 0));
            if whole.ty.is_vector() && !whole.goes_by_parts() {
                let vector = Place { expr: self.read(whole.clone(), true), ..whole };
                return self.access(vector, self.module.arg(pointer, 1)).expr;
            }
        }
        let place = self.settled_place(pointer);
        self.read(place, is_uniform)
    }

    /// One that is reached by parts has nothing left to evaluate.
    fn settled_place(&mut self, pointer: Value) -> Place {
        let place = self.place(pointer);
        if !place.goes_by_parts() {
            return place;
        }
        self.pin(pointer);
        self.place(pointer)
    }

    /// `GetAttributeAtVertex`.
    pub(super) fn load_at_vertex(&mut self, pointer: Value, vertex: Value) -> Expr {
        match self.module.op(pointer) {
            Op::Global(id) => {
                let Variable { expr, .. } = self.global(id);
                match self.module.constant(vertex) {
                    Some(vertex @ 0..3) => expr.at(vertex),
                    _ => expr.at(self.index(vertex)),
                }
            }
            _ => {
                let whole = self.module.arg(pointer, 0);
                let expr = self.load_at_vertex(whole, vertex);
                let ty = self.module.ty(whole);
                let base = Place { expr, ty, form: Form::default(), shape: Shape::Plain };
                self.access(base, self.module.arg(pointer, 1)).expr
            }
        }
    }

    fn read(&mut self, place: Place, is_uniform: bool) -> Expr {
        if place.goes_by_parts() {
            let mut parts = Vec::new();
            for index in 0..self.cx.types.part_count(place.ty) {
                let part = self.field(place.clone(), index);
                parts.push(self.read(part, is_uniform));
            }
            return Expr::call(&self.ty(place.ty), &parts);
        }
        let (holds_bits, holds_bools) = (place.holds_bits(), place.holds_bools());
        let stored = match place.form.atomic {
            _ if is_uniform => Expr::call("workgroupUniformLoad", &[place.expr.address()]),
            Some(_) => Expr::call("atomicLoad", &[place.expr.address()]),
            None => place.expr,
        };
        if holds_bits {
            return Expr::call("bitcast<f32>", &[stored]);
        }
        if holds_bools { Expr::call(&self.ty(place.ty), &[stored]) } else { stored }
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) {
        let place = self.settled_place(pointer);
        if place.goes_by_parts() {
            self.pin(value);
        }
        let value = self.operand(value);
        self.assign(&place, value);
    }

    fn assign(&mut self, place: &Place, mut value: Expr) {
        if place.goes_by_parts() {
            for index in 0..self.cx.types.part_count(place.ty) {
                let target = self.field(place.clone(), index);
                let part = self.part(value.clone(), place.ty, index);
                self.assign(&target, part);
            }
            return;
        }
        if place.holds_bools() {
            value = Expr::call(&self.ty(place.ty.with_element(Scalar::U32)), &[value]);
        } else if place.holds_bits() {
            value = Expr::call("bitcast<u32>", &[value]);
        }
        self.line(match place.form.atomic {
            Some(_) => Expr::call("atomicStore", &[place.expr.address(), value]).text,
            None => format!("{} = {value}", place.expr),
        });
    }
}
