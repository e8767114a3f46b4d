//! Wave and quad operations.
//!
//! Those that only a vendor's extension has, and those that the target lacks, are built from the
//! core ones.

use spirv::{BuiltIn, Capability};

use super::{Call, Lowerer, asked_for, branch, capable, linear, map_elements, using};
use crate::base::options::Stage;
use crate::builtins::operation::{Combine, Wave};
use crate::ir::{self, Builder, Hint, Intrinsic, Need, Op, Scan, Value};
use crate::lower::entry;
use crate::target::{Feature, Rewrite};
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
        Wave::IsFirstLane if is_basic(b) => {
            let rank = rank(b);
            b.with_bits(Eq, rank, 0)
        }
        Wave::IsFirstLane => group(b, ir::Wave::Elect, TypeId::BOOL, &[]),
        Wave::AnyTrue => group(b, ir::Wave::Any, TypeId::BOOL, &[x]),
        Wave::AllTrue => group(b, ir::Wave::All, TypeId::BOOL, &[x]),
        Wave::AllEqual => map_elements(b, call.ty, &[x], &mut |b, x| all_equal(b, x[0])),
        Wave::Ballot => ballot(b, x),
        Wave::ReadFirst => read_first(b, x),
        Wave::ReadAt => exchange(b, ir::Wave::Shuffle, x, Some(y)),
        Wave::Match => matching_lanes(b, x, lane),
        Wave::Active(how) => combine(b, how, Scan::All, x, None),
        Wave::Prefix(how) => combine(b, how, Scan::Earlier, x, None),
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
    entry::global_mut(l, pointer).needs = vec![Need::Capability(Capability::GroupNonUniform)];
    let value = l.b.load(pointer);
    if l.stage != Stage::Vertex {
        return value;
    }
    using(&mut l.b, value, Feature::LanesInVertexShaders)
}

/// How many active lanes lie before this one.
fn rank(b: &mut Builder) -> Value {
    let one = b.uint(1);
    combine(b, Combine::Sum, Scan::Earlier, one, None)
}

/// Where the target has no input for it, the index is found by a search for
/// this lane's bit in the ballot, knowing how many are set below it.
fn lane_index(l: &mut Lowerer) -> Value {
    let [_, height, depth] = l.entry.workgroup_size;
    if !l.b.cx.target.rewrites(Rewrite::LaneIndexByBallot) || (height <= 1 && depth <= 1) {
        return input(l, BuiltIn::SubgroupLocalInvocationId);
    }
    let b = &mut l.b;
    let yes = b.bool(true);
    let active = ballot(b, yes);
    let mut below = rank(b);
    let mut word = b.extract(active, 0);
    let mut index = b.uint(0);
    for (next_word, width) in (1..).zip([32, 32, 32, 16, 8, 4, 2, 1]) {
        let low = b.with_bits(And, word, (1 << width) - 1);
        let count = b.intrinsic(Intrinsic::BitCount, TypeId::UINT, &[low]);
        let is_higher = b.binary(Ge, below, count);
        let high =
            if width == 32 { b.extract(active, next_word) } else { b.with_bits(Shr, word, width) };
        let fewer = b.sub(below, count);
        let further = b.with_bits(Add, index, width);
        word = b.select(is_higher, high, word);
        below = b.select(is_higher, fewer, below);
        index = b.select(is_higher, further, index);
    }
    index
}

fn is_basic(b: &Builder) -> bool {
    b.cx.target.rewrites(Rewrite::BasicWaveOperations)
}

/// An operation over the active lanes, with the capability that it needs.
fn group(b: &mut Builder, op: ir::Wave, ty: TypeId, args: &[Value]) -> Value {
    use ir::Wave::*;
    let capability = match op {
        Elect => Capability::GroupNonUniform,
        Any | All | AllEqual => Capability::GroupNonUniformVote,
        Ballot | CountBits(_) | ReadFirst => Capability::GroupNonUniformBallot,
        Shuffle | ShuffleXor => Capability::GroupNonUniformShuffle,
        QuadSwap(_) | QuadBroadcast => Capability::GroupNonUniformQuad,
        Combine(..) => Capability::GroupNonUniformArithmetic,
        Partition => Capability::GroupNonUniformPartitionedEXT,
    };
    let value = b.observe(Op::Wave(op), ty, args);
    capable(b, value, capability)
}

fn ballot(b: &mut Builder, condition: Value) -> Value {
    group(b, ir::Wave::Ballot, MASK, &[condition])
}

/// Reads `x` in another lane. A basic operation passes no `bool`.
fn exchange(b: &mut Builder, op: ir::Wave, x: Value, lane: Option<Value>) -> Value {
    let scalar = b.ty(x).element();
    let carried = if scalar.is_bool() && is_basic(b) { b.convert(x, Scalar::U32) } else { x };
    let read = b.map_rows(b.ty(carried), &[carried], &mut |b, row| {
        let args = [row[0], lane.unwrap_or(Value::NONE)];
        group(b, op, b.ty(row[0]), &args[..1 + lane.is_some() as usize])
    });
    b.convert(read, scalar)
}

fn read_first(b: &mut Builder, x: Value) -> Value {
    exchange(b, ir::Wave::ReadFirst, x, None)
}

fn all_equal(b: &mut Builder, x: Value) -> Value {
    if !is_basic(b) {
        return group(b, ir::Wave::AllEqual, TypeId::BOOL, &[x]);
    }
    let first = read_first(b, x);
    let same = b.binary(Eq, x, first);
    group(b, ir::Wave::All, TypeId::BOOL, &[same])
}

/// A quad is four lanes in a row.
fn quad_swap(b: &mut Builder, x: Value, bits: u32) -> Value {
    if !is_basic(b) {
        return exchange(b, ir::Wave::QuadSwap(bits as u8), x, None);
    }
    let bits = b.uint(bits);
    exchange(b, ir::Wave::ShuffleXor, x, Some(bits))
}

/// The quad instruction needs a constant index.
fn quad_read(b: &mut Builder, x: Value, index: Value, lane: Value) -> Value {
    let index = b.with_bits(And, index, 3);
    let is_direct = if is_basic(b) { b.bool(false) } else { b.is_constant(index) };
    branch(b, is_direct, b.ty(x), &mut |b, is_direct| {
        if is_direct {
            return exchange(b, ir::Wave::QuadBroadcast, x, Some(index));
        }
        let quad = b.with_bits(And, lane, !3);
        let source = b.binary(Or, quad, index);
        exchange(b, ir::Wave::Shuffle, x, Some(source))
    })
}

fn combine(
    b: &mut Builder,
    how: Combine,
    extent: Scan,
    mut x: Value,
    mask: Option<Value>,
) -> Value {
    let scalar = b.ty(x).element();
    if is_basic(b)
        && scalar.bits() == 16
        && matches!(how, Combine::And | Combine::Or | Combine::Xor)
    {
        let word = b.convert(x, Scalar::U32);
        let combined = combine(b, how, extent, word, mask);
        return b.convert(combined, scalar);
    }

    if how == Combine::CountBits {
        if mask.is_none() && !is_basic(b) {
            let lanes = ballot(b, x);
            return group(b, ir::Wave::CountBits(extent), TypeId::UINT, &[lanes]);
        }
        x = b.convert(x, Scalar::U32);
    }
    let op = ir::Wave::Combine(if how == Combine::CountBits { Combine::Sum } else { how }, extent);
    b.map_rows(b.ty(x), &[x], &mut |b, row| {
        let args = [row[0], mask.unwrap_or(Value::NONE)];
        group(b, op, b.ty(row[0]), &args[..1 + mask.is_some() as usize])
    })
}

fn matching_lanes(b: &mut Builder, x: Value, lane: Value) -> Value {
    if asked_for(b, PARTITIONED) && !b.ty(x).is_matrix() {
        return group(b, ir::Wave::Partition, MASK, &[x]);
    }
    for_each_partition(b, x, lane, MASK, &mut ballot)
}

fn multi_prefix(b: &mut Builder, how: Combine, x: Value, mask: Value, lane: Value) -> Value {
    let yes = b.bool(true);
    let active = ballot(b, yes);
    let mask = b.binary(And, mask, active);
    if asked_for(b, PARTITIONED) {
        let result = combine(b, how, Scan::EarlierInPartition, x, Some(mask));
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
        combine(b, how, Scan::Earlier, term, None)
    });
    match how {
        Combine::And | Combine::Or | Combine::Xor => using(b, result, Feature::BitwisePrefixes),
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
    let result = b.variable(ty);
    let waiting = b.variable(TypeId::UINT);
    let served = b.uint(u32::MAX);
    let nothing = b.zero(ty);
    b.store(result, nothing);
    b.store(waiting, lane);

    let turns = b.open(Op::Loop, Hint::None, &[]);
    let ticket = b.load(waiting);
    let leader = combine(b, Combine::Min, Scan::All, ticket, None);
    let goes_on = b.binary(Ne, leader, served);
    b.exit_unless(goes_on, turns);
    let leaders_key = exchange(b, ir::Wave::Shuffle, key, Some(leader));
    let differs = b.binary(Ne, key, leaders_key);
    let differs = linear::any(b, differs);
    // A NaN differs even from itself.
    let same = b.unary(UnaryOp::Not, differs);
    let leads = b.binary(Eq, lane, leader);
    let is_member = b.binary(Or, same, leads);
    let ours = f(b, is_member);
    let earlier = b.load(result);
    let kept = b.select(is_member, ours, earlier);
    let ticket = b.select(is_member, served, ticket);
    b.store(result, kept);
    b.store(waiting, ticket);
    b.end();
    b.load(result)
}
