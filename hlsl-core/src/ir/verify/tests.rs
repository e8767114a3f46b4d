//! Each test breaks one rule by hand, since no shader should be able to.

use super::{Form, Verifier};
use crate::base::intern::Name;
use crate::base::options::Options;
use crate::context::{Context, Tables};
use crate::ir::{Builder, Hint, Mark, Module, Op, Value};
use crate::types::TypeId;
use crate::types::eval::BinaryOp;

/// The rule that the function which `build` makes breaks, if any. `build` gets a `bool`.
fn broken_rule(form: Form, build: fn(&mut Builder, Value)) -> Option<&'static str> {
    let options = Options::default();
    let mut cx = Context::new(&options, Tables::new(&crate::base::intern::Known::new(&[""])));
    let mut module = Module::default();
    let function = module.declare_function(Name::EMPTY);
    let mut b = Builder::new(&mut cx, &mut module);
    b.specializing = form == Form::Specialized;
    let outer = b.begin_function();
    let condition = b.observe(Op::Wave(crate::ir::Wave::Elect), TypeId::BOOL, &[]);
    build(&mut b, condition);
    b.end_function(function, Value::NONE, outer);
    Verifier::new(&cx, &module, form).function(&module[function]).err().map(|(_, rule)| rule)
}

fn use_after_branch(b: &mut Builder, condition: Value, other_arm_ends: bool) {
    b.begin_if(condition);
    let inner = b.convert(condition, crate::types::Scalar::U32);
    b.begin_else();
    if other_arm_ends {
        b.terminate(crate::ir::Terminator::Kill, &[]);
    }
    b.end();
    b.add(inner, inner);
}

#[test]
fn a_value_is_visible_only_where_it_has_surely_run() {
    const RULE: Option<&str> = Some("uses a value whose definition may not have run");
    assert_eq!(broken_rule(Form::Specialized, |b, c| use_after_branch(b, c, false)), RULE);
    assert_eq!(broken_rule(Form::Specialized, |b, c| use_after_branch(b, c, true)), None);
    assert_eq!(broken_rule(Form::Lowered, |b, c| use_after_branch(b, c, true)), RULE);
}

#[test]
fn constructs_are_whole() {
    assert_eq!(broken_rule(Form::Lowered, |b, c| b.begin_if(c)), Some("has no `End`"));
    let exit_from_outside = |b: &mut Builder, _| {
        let block = b.open(Op::Block, Hint::None, &[]);
        b.end();
        b.exit(block);
    };
    assert_eq!(
        broken_rule(Form::Lowered, exit_from_outside),
        Some("leaves no construct that it is in")
    );
}

#[test]
fn only_lowered_code_leaves_two_constructs_at_once() {
    let far_exit = |b: &mut Builder, _| {
        let outer = b.open(Op::Block, Hint::None, &[]);
        b.open(Op::Loop, Hint::None, &[]);
        b.exit(outer);
        b.end();
        b.end();
    };
    assert_eq!(broken_rule(Form::Lowered, far_exit), None);
    assert_eq!(broken_rule(Form::Specialized, far_exit), Some("leaves several constructs"));
}

#[test]
fn a_phi_has_an_operand_for_each_edge() {
    let short_phi = |b: &mut Builder, condition| {
        let marker = b.open(Op::If, Hint::None, &[condition]);
        b.begin_else();
        b.end();
        let phi = b.detached(Op::Phi(marker), 0, TypeId::BOOL, &[condition]);
        b.module.region_mut(marker).phis.push(phi);
        b.module.mark(phi, Mark::Live);
    };
    assert_eq!(broken_rule(Form::Specialized, short_phi), Some("has a phi with too few operands"));
}

#[test]
fn operands_have_their_types() {
    let mixed_sum = |b: &mut Builder, _| {
        let operands = [b.uint(1), b.int(1)];
        b.append(Op::Binary(BinaryOp::Add), 0, TypeId::UINT, &operands);
    };
    assert_eq!(broken_rule(Form::Lowered, mixed_sum), Some("has an operand of the wrong type"));
    let store_to_value = |b: &mut Builder, condition| b.store(condition, condition);
    assert_eq!(broken_rule(Form::Lowered, store_to_value), Some("needs a pointer"));
}
