//! The few signatures that no form can describe.

use super::form::{Elements, Form};
use super::operation::{Linear, Math, Operation, Vulkan};
use super::resolve::{needs, number};
use super::unify::as_number;
use super::{Call, Direction, Mismatch, Signature, TemplateArgument, instantiate};
use crate::context::Context;
use crate::types::layout::Rule;
use crate::types::{Norm, ObjectKind, Scalar, TypeId};

type Resolved = Result<TypeId, Mismatch>;

/// `None` if the form's own parameters apply. The number of arguments has been checked.
pub fn resolve(
    cx: &mut Context,
    form: &Form,
    call: &Call,
    signature: &mut Signature,
) -> Option<Resolved> {
    let params = &mut signature.params;
    let arguments = call.arguments;
    Some(match form.operation {
        Operation::Linear(Linear::Mul) => mul(cx, form, arguments, params),
        Operation::Linear(Linear::Transpose) => matrix(cx, form, arguments).map(|ty| {
            params.push((ty, Direction::In));
            TypeId::matrix(ty.element(), ty.columns(), ty.rows())
        }),
        Operation::Linear(Linear::Determinant) => matrix(cx, form, arguments).and_then(|ty| {
            if ty.rows() != ty.columns() {
                return Err(needs(cx, form, "a square matrix", ty).at(0));
            }
            params.push((ty, Direction::In));
            Ok(TypeId::scalar(ty.element()))
        }),
        Operation::Math(Math::Select) if as_number(&cx.types, arguments[1]).is_none() => {
            let types = [TypeId::BOOL, arguments[1], arguments[1]];
            params.extend(types.map(|ty| (ty, Direction::In)));
            Ok(arguments[1])
        }
        Operation::Vulkan(Vulkan::PointerCast { checked }) => {
            params.push((arguments[0], Direction::In));
            pointer_cast(cx, form, call, checked)
        }
        _ => return None,
    })
}

pub fn needs_16bit_types() -> Mismatch {
    Mismatch::new("this function needs 16-bit types").help("pass `-enable-16bit-types`")
}

pub fn check_width(cx: &Context, form: &Form, t: TypeId) -> Resolved {
    let refused = matches!(form.elements, Elements::Bits16) && !cx.options.enable_16bit_types;
    if refused { Err(needs_16bit_types()) } else { Ok(t) }
}

fn element(form: &Form, given: Scalar) -> Scalar {
    form.elements.choose(given).unwrap_or(given)
}

/// The first argument as a matrix. A vector is one row.
fn matrix(cx: &Context, form: &Form, arguments: &[TypeId]) -> Resolved {
    let ty = number(cx, form, arguments, 0)?;
    Ok(TypeId::matrix(element(form, ty.element()), ty.rows(), ty.columns()))
}

/// A vector is a row on the left and a column on the right. The longer inner side is cut.
fn mul(
    cx: &Context,
    form: &Form,
    arguments: &[TypeId],
    params: &mut Vec<(TypeId, Direction)>,
) -> Resolved {
    let a = number(cx, form, arguments, 0)?;
    let b = number(cx, form, arguments, 1)?;
    let element = element(form, a.element().meet(b.element()));
    let a = a.with_element(element);
    let b = b.with_element(element);
    let scalar = TypeId::scalar(element);
    let b_rows = if b.is_matrix() { b.rows() } else { b.columns() };
    let inner = a.columns().min(b_rows);
    let vector = |count| TypeId::vector(element, count);
    let matrix = |rows, columns| TypeId::matrix(element, rows, columns);
    let (left, right, result) = match (a.is_matrix(), b.is_matrix()) {
        _ if a.is_scalar() => (scalar, b, b),
        _ if b.is_scalar() => (a, scalar, a),
        (false, false) => (vector(inner), vector(inner), scalar),
        (false, true) => (vector(inner), matrix(inner, b.columns()), vector(b.columns())),
        (true, false) => (matrix(a.rows(), inner), vector(inner), vector(a.rows())),
        (true, true) => {
            (matrix(a.rows(), inner), matrix(inner, b.columns()), matrix(a.rows(), b.columns()))
        }
    };
    params.push((left, Direction::In));
    params.push((right, Direction::In));
    Ok(result)
}

/// `checked` allows only a cast to the same type or a first base class.
fn pointer_cast(cx: &mut Context, form: &Form, call: &Call, checked: bool) -> Resolved {
    let source = cx.types.as_object(call.arguments[0]);
    let Some(source) = source.filter(|object| object.kind == ObjectKind::BufferPointer) else {
        return Err(needs(cx, form, "a `vk::BufferPointer`", call.arguments[0]).at(0));
    };
    let result = instantiate(cx, ObjectKind::BufferPointer, call.template_arguments, Norm::None)
        .map_err(|mismatch| Mismatch { argument: None, ..mismatch })?;
    if let (true, Some(&TemplateArgument::Type(target, _))) =
        (checked, call.template_arguments.first())
    {
        let first_base = |&ty: &TypeId| {
            cx.types.fields(ty).first().filter(|field| field.is_base).map(|field| field.ty)
        };
        if !std::iter::successors(Some(source.element), first_base).any(|ty| ty == target) {
            let what = format!("a base class of `{}`", cx.type_name(source.element));
            return Err(needs(cx, form, &what, target).help("use `vk::reinterpret_pointer_cast`"));
        }
    }
    let promised = match source.count {
        0 => cx.types.layout(source.element, Rule::Std430, source.row_major).align,
        count => count,
    };
    if cx.types.as_object(result).is_some_and(|target| target.count > promised) {
        return Err(Mismatch::new(format!(
            "a cast cannot raise a pointer's alignment of {promised}"
        )));
    }
    Ok(result)
}
