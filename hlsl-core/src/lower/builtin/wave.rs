//! Wave and quad operations.
//!
//! Those that only a vendor's extension has, and those that wgpu cannot read, are built from the
//! core ones.

use spirv::{BuiltIn, Capability, GroupOperation, Op, Scope};

use super::{
    Call, Lowerer, asked_for, branch, capable, for_wgpu, linear, map_elements, observe, unless_wgpu,
};
use crate::builtins::operation::{Combine, Wave};
use crate::ir::{self, Builder, Need, Value};
use crate::lower::entry;
use crate::types::eval::{BinaryOp::*, UnaryOp};
use crate::types::{Scalar, TypeId};

const MASK: TypeId = TypeId::vector(Scalar::U32, 4);
const PARTITIONED: &str = "SPV_NV_shader_subgroup_partitioned";

pub(super) fn lower(l: &mut Lowerer, op: Wave, call: &Call) -> Value {
    let [x, y, ..] = call.values;
    let needs_lane =
        matches!(op, Wave::LaneIndex | Wave::Match | Wave::MultiPrefix(_) | Wave::QuadReadAt);
    let lane = if needs_lane { lane_index(l) } else { Value::NONE };
    let b = &mut l.b;
    match op {
        Wave::LaneIndex => lane,
        Wave::LaneCount => input(l, BuiltIn::SubgroupSize),
        Wave::IsFirstLane if for_wgpu(b) => {
            let rank = rank(b);
            b.with_bits(Eq, rank, 0)
        }
        Wave::IsFirstLane => group(b, Op::GroupNonUniformElect, TypeId::BOOL, &[]),
        Wave::AnyTrue => group(b, Op::GroupNonUniformAny, TypeId::BOOL, &[x]),
        Wave::AllTrue => group(b, Op::GroupNonUniformAll, TypeId::BOOL, &[x]),
        Wave::AllEqual => map_elements(b, call.ty, &[x], &mut |b, x| all_equal(b, x[0])),
        Wave::Ballot => ballot(b, x),
        Wave::ReadFirst => read_first(b, x),
        Wave::ReadAt => exchange(b, Op::GroupNonUniformShuffle, x, Some(y)),
        Wave::Match => matching_lanes(b, x, lane),
        Wave::Active(how) => combine(b, how, GroupOperation::Reduce, x, None),
        Wave::Prefix(how) => combine(b, how, GroupOperation::ExclusiveScan, x, None),
        Wave::MultiPrefix(how) => multi_prefix(b, how, x, y, lane),
        Wave::QuadSwap(bits) => quad_swap(b, x, bits),
        Wave::QuadReadAt => quad_read(b, x, y, lane),
        Wave::QuadAny | Wave::QuadAll => [1, 2].into_iter().fold(x, |so_far, bits| {
            let other = quad_swap(b, so_far, bits);
            b.binary(if let Wave::QuadAny = op { Or } else { And }, so_far, other)
        }),
    }
}

fn input(l: &mut Lowerer, builtin: BuiltIn) -> Value {
    let pointer = entry::builtin_input(l, builtin, TypeId::UINT);
    let index = l.b.module.inst(pointer).imm as usize;
    l.b.module.globals[index].needs = vec![Need::Capability(Capability::GroupNonUniform)];
    let value = l.b.load(pointer);
    if l.stage != crate::Stage::Vertex {
        return value;
    }
    unless_wgpu(&mut l.b, value, "a lane's index or the number of lanes in a vertex shader")
}

/// How many active lanes lie before this one.
fn rank(b: &mut Builder) -> Value {
    let one = b.uint(1);
    combine(b, Combine::Sum, GroupOperation::ExclusiveScan, one, None)
}

/// wgpu has the input only for groups of one row. Elsewhere the index is found by a search for
/// this lane's bit in the ballot, knowing how many are set below it.
fn lane_index(l: &mut Lowerer) -> Value {
    let [_, height, depth] = l.entry.workgroup_size;
    if !for_wgpu(&l.b) || (height <= 1 && depth <= 1) {
        return input(l, BuiltIn::SubgroupLocalInvocationId);
    }
    let b = &mut l.b;
    let yes = b.bool(true);
    let (active, mut below) = (ballot(b, yes), rank(b));
    let (mut word, mut index) = (b.extract(active, 0), b.uint(0));
    for (next_word, width) in (1..).zip([32, 32, 32, 16, 8, 4, 2, 1]) {
        let low = b.with_bits(And, word, (1 << width) - 1);
        let count = b.pure(Op::BitCount, TypeId::UINT, &[low]);
        let is_higher = b.binary(Ge, below, count);
        let high =
            if width == 32 { b.extract(active, next_word) } else { b.with_bits(Shr, word, width) };
        let (fewer, further) = (b.sub(below, count), b.with_bits(Add, index, width));
        word = b.select(is_higher, high, word);
        below = b.select(is_higher, fewer, below);
        index = b.select(is_higher, further, index);
    }
    index
}

/// An instruction over the active lanes.
fn group(b: &mut Builder, op: Op, ty: TypeId, args: &[Value]) -> Value {
    let scope = b.uint(Scope::Subgroup as u32);
    observe(b, op, ty, &[&[scope], args].concat())
}

fn ballot(b: &mut Builder, condition: Value) -> Value {
    group(b, Op::GroupNonUniformBallot, MASK, &[condition])
}

/// Reads `x` in another lane. wgpu passes no `bool` between lanes.
fn exchange(b: &mut Builder, op: Op, x: Value, lane: Option<Value>) -> Value {
    let scalar = b.ty(x).element();
    let carried = if scalar.is_bool() && for_wgpu(b) { b.convert(x, Scalar::U32) } else { x };
    let read = b.map_rows(b.ty(carried), &[carried], &mut |b, row| {
        let args = [row[0], lane.unwrap_or(Value::NONE)];
        group(b, op, b.ty(row[0]), &args[..1 + lane.is_some() as usize])
    });
    b.convert(read, scalar)
}

fn read_first(b: &mut Builder, x: Value) -> Value {
    exchange(b, Op::GroupNonUniformBroadcastFirst, x, None)
}

fn all_equal(b: &mut Builder, x: Value) -> Value {
    if !for_wgpu(b) {
        return group(b, Op::GroupNonUniformAllEqual, TypeId::BOOL, &[x]);
    }
    let first = read_first(b, x);
    let same = b.binary(Eq, x, first);
    group(b, Op::GroupNonUniformAll, TypeId::BOOL, &[same])
}

/// A quad is four lanes in a row.
fn quad_swap(b: &mut Builder, x: Value, bits: u32) -> Value {
    let (op, operand) = if for_wgpu(b) {
        (Op::GroupNonUniformShuffleXor, b.uint(bits))
    } else {
        (Op::GroupNonUniformQuadSwap, b.uint(bits - 1))
    };
    exchange(b, op, x, Some(operand))
}

/// The quad instruction needs a constant index.
fn quad_read(b: &mut Builder, x: Value, index: Value, lane: Value) -> Value {
    let index = b.with_bits(And, index, 3);
    let is_direct = if for_wgpu(b) { b.bool(false) } else { b.is_constant(index) };
    branch(b, is_direct, b.ty(x), &mut |b, is_direct| {
        if is_direct {
            return exchange(b, Op::GroupNonUniformQuadBroadcast, x, Some(index));
        }
        let quad = b.with_bits(And, lane, !3);
        let source = b.binary(Or, quad, index);
        exchange(b, Op::GroupNonUniformShuffle, x, Some(source))
    })
}

fn combine(
    b: &mut Builder,
    how: Combine,
    extent: GroupOperation,
    mut x: Value,
    mask: Option<Value>,
) -> Value {
    let scalar = b.ty(x).element();
    if for_wgpu(b)
        && scalar.bits() == 16
        && matches!(how, Combine::And | Combine::Or | Combine::Xor)
    {
        // wgpu has these only for wider integers.
        let word = b.convert(x, Scalar::U32);
        let combined = combine(b, how, extent, word, mask);
        return b.convert(combined, scalar);
    }
    let operation = b.literal(extent as u32);
    if how == Combine::CountBits {
        if mask.is_none() && !for_wgpu(b) {
            let lanes = ballot(b, x);
            return group(b, Op::GroupNonUniformBallotBitCount, TypeId::UINT, &[operation, lanes]);
        }
        x = b.convert(x, Scalar::U32);
    }
    let op = arithmetic(how, b.ty(x).element());
    b.map_rows(b.ty(x), &[x], &mut |b, row| {
        let args = [operation, row[0], mask.unwrap_or(Value::NONE)];
        group(b, op, b.ty(row[0]), &args[..2 + mask.is_some() as usize])
    })
}

fn arithmetic(how: Combine, scalar: Scalar) -> Op {
    match (how, scalar.is_float(), scalar.is_signed()) {
        (Combine::Sum, true, _) => Op::GroupNonUniformFAdd,
        (Combine::Sum | Combine::CountBits, ..) => Op::GroupNonUniformIAdd,
        (Combine::Product, true, _) => Op::GroupNonUniformFMul,
        (Combine::Product, ..) => Op::GroupNonUniformIMul,
        (Combine::Min, true, _) => Op::GroupNonUniformFMin,
        (Combine::Min, _, true) => Op::GroupNonUniformSMin,
        (Combine::Min, ..) => Op::GroupNonUniformUMin,
        (Combine::Max, true, _) => Op::GroupNonUniformFMax,
        (Combine::Max, _, true) => Op::GroupNonUniformSMax,
        (Combine::Max, ..) => Op::GroupNonUniformUMax,
        (Combine::And, ..) => Op::GroupNonUniformBitwiseAnd,
        (Combine::Or, ..) => Op::GroupNonUniformBitwiseOr,
        (Combine::Xor, ..) => Op::GroupNonUniformBitwiseXor,
    }
}

fn matching_lanes(b: &mut Builder, x: Value, lane: Value) -> Value {
    if asked_for(b, PARTITIONED) && !b.ty(x).is_matrix() {
        return observe(b, Op::GroupNonUniformPartitionEXT, MASK, &[x]);
    }
    for_each_partition(b, x, lane, MASK, &mut ballot)
}

fn multi_prefix(b: &mut Builder, how: Combine, x: Value, mask: Value, lane: Value) -> Value {
    let yes = b.bool(true);
    let active = ballot(b, yes);
    let mask = b.binary(And, mask, active);
    if asked_for(b, PARTITIONED) {
        let result = combine(b, how, GroupOperation::PartitionedExclusiveScanEXT, x, Some(mask));
        return capable(b, result, Capability::GroupNonUniformPartitionedEXT);
    }
    let identity = match how {
        Combine::Product => b.number(b.ty(x), 1.0),
        Combine::And => b.bits(b.ty(x), u64::MAX),
        _ => b.bits(b.ty(x), 0),
    };
    let ty = if how == Combine::CountBits { TypeId::UINT } else { b.ty(x) };
    let result = for_each_partition(b, mask, lane, ty, &mut |b, is_member| {
        let term = b.select(is_member, x, identity);
        combine(b, how, GroupOperation::ExclusiveScan, term, None)
    });
    match how {
        Combine::And | Combine::Or | Combine::Xor => unless_wgpu(b, result, "bitwise prefixes"),
        _ => result,
    }
}

/// Runs `f` once for each set of lanes that share a `key`, telling it whether this lane is in the
/// set, and gives each lane the result of its own. All lanes take every turn, so nothing depends on
/// where the device reconverges.
fn for_each_partition(
    b: &mut Builder,
    key: Value,
    lane: Value,
    ty: TypeId,
    f: &mut dyn FnMut(&mut Builder, Value) -> Value,
) -> Value {
    let (result, waiting, served) = (b.variable(ty), b.variable(TypeId::UINT), b.uint(u32::MAX));
    let nothing = b.zero(ty);
    b.store(result, nothing);
    b.store(waiting, lane);

    let turns = b.open(ir::Op::Loop, 0, &[]);
    let ticket = b.load(waiting);
    let leader = combine(b, Combine::Min, GroupOperation::Reduce, ticket, None);
    let goes_on = b.binary(Ne, leader, served);
    b.exit_unless(goes_on, turns);
    let leaders_key = exchange(b, Op::GroupNonUniformShuffle, key, Some(leader));
    let differs = b.binary(Ne, key, leaders_key);
    let differs = linear::any(b, differs);
    // A NaN differs even from itself.
    let (same, leads) = (b.unary(UnaryOp::Not, differs), b.binary(Eq, lane, leader));
    let is_member = b.binary(Or, same, leads);
    let (ours, earlier) = (f(b, is_member), b.load(result));
    let (kept, ticket) = (b.select(is_member, ours, earlier), b.select(is_member, served, ticket));
    b.store(result, kept);
    b.store(waiting, ticket);
    b.end();
    b.load(result)
}
