//! Instructions as expressions, and whether each gets a name.

use std::borrow::Cow;

use spirv::GlslStd450Op as Glsl;

use super::syntax::{Call, Expr, Statement};
use super::uses::{is_made_at_use, is_repetition};
use super::{Known, Writer, add_once};
use crate::base::lists::CollectVec;
use crate::ir::{Derivative, Intrinsic, Op, Picks, Value, flag};
use crate::types::eval::{self, BinaryOp, UnaryOp};
use crate::types::{Scalar, Type, TypeId};

/// A longer expression gets a name, which also bounds how deep they nest.
const LONGEST: usize = 72;

impl Writer<'_> {
    pub(super) fn instruction(&mut self, value: Value) {
        let inst = self.module.inst(value);
        self.loc = inst.loc;
        let Some(uses) = self.function.uses.find(value) else { return };
        self.function.is_timed = inst.flags & flag::PURE == 0;
        let Some(expr) = self.statement_or_expression(value) else { return };
        let is_timed = self.function.is_timed;
        let has_effect = inst.flags & flag::EFFECT != 0 || self.is_uniform_load(value);
        let would_change = has_effect || (is_timed && uses.is_late);
        let can_wait = uses.count == 1 && !uses.is_far && !would_change;
        let is_minor = expr.text.len() <= LONGEST && !self.module.has_name(value);
        if uses.is_hoisted() {
            let variable = self.operand(value);
            self.line(format!("{variable} = {expr}"));
        } else if can_wait && (is_minor || uses.feeds_phi) {
            self.function.known.insert(value, Known { expr, is_pending: true, is_timed });
        } else if uses.count == 0 && matches!(inst.op, Op::Atomic(_)) {
            self.line(expr.text);
        } else {
            self.bind_value(value, expr);
        }
    }

    fn bind_value(&mut self, value: Value, expr: Expr) {
        let name = self.name_value(value);
        self.function.block.push(Statement::Let(name, expr));
    }

    /// A new name, which stands for `value` from here on.
    pub(super) fn name_value(&mut self, value: Value) -> String {
        let name = match self.module.name_of(value) {
            Some(name) => self.names.local(self.cx.names.text(name)),
            None => self.names.temporary(),
        };
        self.settle(value, Expr::primary(name.clone()));
        name
    }

    /// `expr` stands for `value` from here on, and may be repeated.
    fn settle(&mut self, value: Value, expr: Expr) {
        self.function.known.insert(value, Known { expr, is_pending: false, is_timed: false });
    }

    pub(super) fn is_uniform_load(&self, value: Value) -> bool {
        self.function.has_barriers && self.function.uniform_loads.contains(&value)
    }

    pub(super) fn is_pending(&self, value: Value) -> bool {
        self.function.known.get(value).is_some_and(|known| known.is_pending)
    }

    /// Evaluates now what `value` still has to compute, so that its text can be repeated.
    pub(super) fn pin(&mut self, value: Value) {
        let value = self.module.unwrapped(value);
        if self.is_pending(value) {
            let expr = self.operand(value);
            self.bind_value(value, expr);
        } else if !self.module.has(value, flag::FIXED) && is_made_at_use(self.module, value) {
            self.module.args(value).iter().for_each(|&arg| self.pin(arg));
        }
    }

    pub(super) fn operand(&mut self, value: Value) -> Expr {
        match self.lent_operand(value) {
            Cow::Borrowed(expr) => expr.clone(),
            Cow::Owned(expr) => expr,
        }
    }

    /// For an instruction that is spelled only once. What is pending has no other use.
    fn last_operand(&mut self, value: Value) -> Expr {
        match self.function.known.get_mut(self.module.unwrapped(value)) {
            Some(known) if known.is_pending => {
                self.function.is_timed |= known.is_timed;
                known.expr.take()
            }
            _ => self.operand(value),
        }
    }

    /// For one that is only copied into a longer expression.
    fn lent_operand(&mut self, value: Value) -> Cow<'_, Expr> {
        let value = self.module.unwrapped(value);
        if !self.function.known.contains(value) {
            if !self.module.has(value, flag::FIXED) {
                return Cow::Owned(self.expression(value));
            }
            let expr = self.fixed(value);
            self.settle(value, expr);
        }
        let Some(known) = self.function.known.get(value) else {
            unreachable!("it is known by now")
        };
        self.function.is_timed |= known.is_timed;
        Cow::Borrowed(&known.expr)
    }

    /// Completes `call` with the operands of `value`.
    fn with_operands(&mut self, mut call: Call, value: Value) -> Expr {
        let mut rest = self.module.args(value);
        if self.are_literals(rest) {
            call.add(&self.run_time_operand(rest[0]), rest.len() == 1);
            rest = &rest[1..];
        }
        while let [arg, later @ ..] = rest {
            call.add(&self.lent_operand(*arg), later.is_empty());
            rest = later;
        }
        call.close()
    }

    /// Converted to `ty`, if it has another.
    pub(super) fn operand_as(&mut self, value: Value, ty: TypeId) -> Expr {
        let from = self.module.ty(value);
        match self.module.constant(value) {
            _ if from == ty => self.operand(value),
            Some(bits) => {
                self.number(ty.element(), eval::convert(from.element(), ty.element(), bits))
            }
            None => {
                let operand = self.run_time_operand(value);
                Expr::call(&self.ty(ty), &[operand])
            }
        }
    }

    /// No const-expression, even if `value` is a constant.
    pub(super) fn run_time_operand(&mut self, value: Value) -> Expr {
        let operand = self.operand(value);
        if self.is_literal(value) {
            self.at_run_time(operand, self.module.ty(value))
        } else {
            operand
        }
    }

    /// Not all of them are const-expressions.
    fn operands(&mut self, value: Value) -> Vec<Expr> {
        let args = self.module.args(value);
        let mut operands = Vec::with_capacity(args.len());
        while operands.len() < args.len() {
            operands.push(self.operand(args[operands.len()]));
        }
        if self.are_literals(args) {
            operands[0] = self.run_time_operand(args[0]);
        }
        operands
    }

    /// Writes an instruction that has no result.
    fn statement_or_expression(&mut self, value: Value) -> Option<Expr> {
        let args = self.module.args(value);
        match self.module.op(value) {
            Op::Store => self.store(args[0], args[1]),
            Op::Barrier(barrier) => self.barrier(barrier),
            Op::Stage(op) => self.stage_operation(op, args),
            Op::Terminate(how) => self.terminate(how, args),
            Op::Print => self.print(args),
            Op::Atomic(atomic) => return self.atomic(value, atomic.op),
            Op::Image(op) => return self.image_operation(value, op),
            Op::Query(op) => return self.query(op, args),
            _ => return Some(self.expression(value)),
        }
        None
    }

    fn expression(&mut self, value: Value) -> Expr {
        let args = self.module.args(value);
        let ty = self.module.ty(value);
        match self.module.op(value) {
            Op::Binary(op) => self.binary(op, value),
            Op::Unary(op) => {
                let symbol = match op {
                    UnaryOp::Negate => '-',
                    UnaryOp::Not if ty.element().is_bool() => '!',
                    UnaryOp::Not => '~',
                };
                Expr::unary(symbol, &self.run_time_operand(args[0]))
            }
            Op::Load | Op::LoadVolatile => self.load(value),
            Op::Lanes(picks) => self.lanes(value, picks),
            Op::Extract(index) => {
                let whole = self.run_time_operand(args[0]);
                self.part(whole, self.module.ty(args[0]), index)
            }
            Op::Index => self.operand(args[0]).at(self.index(args[1])),
            Op::Construct if self.cx.types.has_handle(ty) => self.composite(value),
            Op::Convert | Op::Construct => {
                let call = Call::of(&self.ty(ty));
                self.with_operands(call, value)
            }
            Op::Bitcast => {
                let call = Call::of(&format!("bitcast<{}>", self.ty(ty)));
                self.with_operands(call, value)
            }
            Op::Select => {
                let mut operands = self.operands(value);
                operands.reverse();
                Expr::call("select", &operands)
            }
            Op::Math(Glsl::NMin) => self.extreme("min", args[0], args[1]),
            Op::Math(Glsl::NMax) => self.extreme("max", args[0], args[1]),
            Op::Math(Glsl::NClamp) => self.clamp(args[0], args[1], args[2]),
            Op::Math(op) => self.math(op, value),
            Op::Intrinsic(op) => self.intrinsic(op, value),
            Op::Derivative(op) => {
                self.takes_derivatives();
                self.with_operands(Call::of(derivative(op)), value)
            }
            Op::Interpolate(_) => self.load_at_vertex(args[0], args[1]),
            Op::ArrayLength => self.buffer_length(args[0]),
            Op::Wave(op) => self.wave(op, args),
            Op::Spirv(_) | Op::Extended(..) => self.refuse("takes no inline SPIR-V in WGSL"),
            op => self.refuse(&format!("has no WGSL for the operation {op:?}")),
        }
    }

    /// HLSL lets a shader take them under any branch.
    pub(super) fn takes_derivatives(&mut self) {
        add_once(&mut self.out.silenced, "derivative_uniformity");
    }

    fn binary(&mut self, op: BinaryOp, value: Value) -> Expr {
        let x = self.module.arg(value, 0);
        let y = self.module.arg(value, 1);
        let ty = self.module.ty(x);
        let left = if self.are_literals(&[x, y]) {
            self.run_time_operand(x)
        } else {
            self.last_operand(x)
        };
        let right = match op {
            BinaryOp::Shl | BinaryOp::Shr => {
                Cow::Owned(self.operand_as(y, ty.with_element(Scalar::U32)))
            }
            BinaryOp::Div | BinaryOp::Rem if ty.element().is_integer() && self.has_zero(y) => {
                let divisor = self.operand(y);
                Cow::Owned(self.at_run_time(divisor, ty))
            }
            _ => self.lent_operand(y),
        };
        let is_unequal = matches!(op, BinaryOp::Xor) && ty.element().is_bool();
        Expr::binary(left, if is_unequal { "!=" } else { op.symbol() }, &right)
    }

    /// Whether a lane is written as a zero.
    fn has_zero(&self, value: Value) -> bool {
        let value = self.module.unwrapped(value);
        match self.module.op(value) {
            Op::Composite | Op::Lanes(_) => {
                let mut lanes = self.module.args(value).iter();
                lanes.any(|&lane| self.module.has(lane, flag::FIXED) && self.has_zero(lane))
            }
            Op::Undefined | Op::Zero => true,
            _ => self.module.constant(value) == Some(0),
        }
    }

    /// The lane, row, element or field at a constant place.
    pub(super) fn part(&mut self, whole: Expr, ty: TypeId, index: u32) -> Expr {
        match self.cx.types.get(ty) {
            Type::Vector(..) => whole.lane(index),
            Type::Struct(_) => whole.dot(&self.members(ty)[index as usize]),
            _ => whole.at(index),
        }
    }

    /// WGSL indexes only by words.
    pub(super) fn index(&mut self, index: Value) -> Expr {
        let signed = self.module.ty(index).element().is_signed();
        let word = TypeId::scalar(Scalar::integer(32, signed));
        if !self.is_literal(index) {
            return self.operand_as(index, word);
        }
        let index = self.operand_as(index, word);
        self.at_run_time(index, word)
    }

    fn lanes(&mut self, value: Value, picks: Picks) -> Expr {
        let args = self.module.args(value);
        let is_splat = is_repetition(args);
        let is_literal = self.are_literals(args);
        let mut parts = Vec::new();
        let mut at = 0;
        while at < args.len() {
            let source = args[at];
            let ty = self.module.ty(source);
            let operand =
                if is_literal { self.run_time_operand(source) } else { self.operand(source) };
            if !ty.is_vector() {
                parts.push(operand);
                at += if is_splat { args.len() } else { 1 };
                continue;
            }
            let first = at;
            let mut in_order = true;
            while at < args.len() && args[at].0 == source.0 {
                in_order &= picks.lane(at as u32) as usize == at - first;
                at += 1;
            }
            let is_whole = in_order && at - first == ty.columns() as usize;
            let mut part = operand;
            if !is_whole {
                part = part.lane(picks.lane(first as u32));
                for later in first + 1..at {
                    part.add_lane(picks.lane(later as u32));
                }
            }
            if is_splat {
                return part;
            }
            parts.push(part);
        }
        Expr::call(&self.ty(self.module.ty(value)), &parts)
    }

    fn math(&mut self, op: Glsl, value: Value) -> Expr {
        let Some(name) = function(op) else {
            return self.refuse(&format!("has no WGSL for the function {op:?}"));
        };
        let ty = self.module.ty(value);
        match op {
            // WGSL has these only for vectors.
            Glsl::Normalize | Glsl::Reflect | Glsl::Refract | Glsl::FaceForward
                if ty.is_scalar() =>
            {
                let mut operands = self.operands(value);
                let pair = self.ty(TypeId::vector(ty.element(), 2));
                let zero = self.number(ty.element(), 0);
                let vectors = if op == Glsl::Refract { 2 } else { operands.len() };
                for operand in &mut operands[..vectors] {
                    *operand = Expr::call(&pair, &[operand.clone(), zero.clone()]);
                }
                Expr::call(name, &operands).dot("x")
            }
            _ => self.with_operands(Call::of(name), value),
        }
    }

    fn intrinsic(&mut self, op: Intrinsic, value: Value) -> Expr {
        let ty = self.module.ty(value);
        let name = match op {
            Intrinsic::Any => "any",
            Intrinsic::All => "all",
            Intrinsic::Dot => "dot",
            Intrinsic::DotBytes if ty.element().is_signed() => "dot4I8Packed",
            Intrinsic::DotBytes => "dot4U8Packed",
            Intrinsic::Transpose => "transpose",
            Intrinsic::BitCount => "countOneBits",
            Intrinsic::BitReverse => "reverseBits",
            Intrinsic::MatrixTimesScalar
            | Intrinsic::VectorTimesMatrix
            | Intrinsic::MatrixTimesVector
            | Intrinsic::MatrixTimesMatrix => {
                return self.binary(BinaryOp::Mul, value);
            }
            Intrinsic::InsertLane => {
                let operands = self.operands(value);
                let words = self.ty(ty.with_element(Scalar::U32));
                let places = (0..ty.columns())
                    .map(|lane| self.number(Scalar::U32, lane as u64))
                    .collect_vec();
                let index = self.operand_as(self.module.arg(value, 2), TypeId::UINT);
                let chosen =
                    Expr::binary(Expr::call(&words, &places), "==", &Expr::call(&words, &[index]));
                let splat = Expr::call(&self.ty(ty), &operands[1..2]);
                return Expr::call("select", &[operands[0].clone(), splat, chosen]);
            }
            Intrinsic::IsNan | Intrinsic::IsInf | Intrinsic::IsResident => {
                unreachable!("a target that writes WGSL rewrites or lacks {op:?}")
            }
        };
        self.with_operands(Call::of(name), value)
    }
}

fn derivative(op: Derivative) -> &'static str {
    match op {
        Derivative::X => "dpdx",
        Derivative::Y => "dpdy",
        Derivative::CoarseX => "dpdxCoarse",
        Derivative::CoarseY => "dpdyCoarse",
        Derivative::FineX => "dpdxFine",
        Derivative::FineY => "dpdyFine",
        Derivative::Width => "fwidth",
    }
}

fn function(op: Glsl) -> Option<&'static str> {
    use Glsl::*;
    Some(match op {
        Acos => "acos",
        Asin => "asin",
        Atan => "atan",
        Atan2 => "atan2",
        Ceil => "ceil",
        Cos => "cos",
        Cosh => "cosh",
        Cross => "cross",
        Degrees => "degrees",
        Determinant => "determinant",
        Distance => "distance",
        Exp => "exp",
        Exp2 => "exp2",
        FAbs | SAbs => "abs",
        FClamp | SClamp | UClamp => "clamp",
        FMax | SMax | UMax => "max",
        FMin | SMin | UMin => "min",
        FMix => "mix",
        FSign | SSign => "sign",
        FaceForward => "faceForward",
        FindILsb => "firstTrailingBit",
        FindSMsb | FindUMsb => "firstLeadingBit",
        Floor => "floor",
        Fma => "fma",
        Fract => "fract",
        InverseSqrt => "inverseSqrt",
        Length => "length",
        Log => "log",
        Log2 => "log2",
        Normalize => "normalize",
        PackHalf2x16 => "pack2x16float",
        Pow => "pow",
        Radians => "radians",
        Reflect => "reflect",
        Refract => "refract",
        RoundEven => "round",
        Sin => "sin",
        Sinh => "sinh",
        SmoothStep => "smoothstep",
        Sqrt => "sqrt",
        Step => "step",
        Tan => "tan",
        Tanh => "tanh",
        Trunc => "trunc",
        UnpackHalf2x16 => "unpack2x16float",
        _ => return None,
    })
}
