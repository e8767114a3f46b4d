//! Holds a call's arguments against the forms of its function.

use super::form::{Elements, Form, MAX_PARAMS, Param, has_levels};
use super::type_names::{ray_description, texel_scalar};
use super::unify::{as_number, common_shape, concrete, is_flat};
use super::{Builtin, Call, Direction, Mismatch, Signature, TemplateArgument};
use super::{index, irregular};
use crate::base::lists::CollectVec;
use crate::context::Context;
use crate::types::{Object, ObjectKind, Scalar, Type, TypeId};

/// What a form's parameters are relative to.
struct Bound {
    object: Option<Object>,
    t: TypeId,
    data: Option<TypeId>,
}

/// Fills `signature`, and returns the operation and its result type.
pub fn resolve(
    cx: &mut Context,
    call: &Call,
    signature: &mut Signature,
) -> Result<(Builtin, TypeId), Mismatch> {
    signature.params.clear();
    let is_method = index::form(call.family.0).is_method();
    let object = if is_method { cx.types.as_object(call.arguments[0]) } else { None };
    let kind = object.map(|object| object.kind);
    let first = is_method as usize;
    let chosen = choose_form(call.family.0, kind, call.arguments.len() - first)?;
    let form = index::form(chosen);
    let mut builtin = Builtin { form: chosen, row_major: cx.options.row_major };

    if let Some(result) = irregular::resolve(cx, form, call, signature) {
        return Ok((builtin, result?.as_built()));
    }
    let mut bound = Bound { object, t: TypeId::VOID, data: None };
    match *call.template_arguments {
        [] => {}
        [TemplateArgument::Type(ty, row_major)] if takes_data(form) => {
            bound.data = Some(ty);
            builtin.row_major = row_major;
        }
        _ => return Err(Mismatch::new(format!("wrong template arguments for `{}`", form.name))),
    }
    let params = form.arrange(kind);
    bound.t = unify(cx, form, &params[..call.arguments.len().min(MAX_PARAMS)], call.arguments)?;
    if is_method {
        signature.params.push((call.arguments[0], Direction::In));
    }
    for position in first..call.arguments.len() {
        let param = params[position.min(MAX_PARAMS - 1)];
        let ty = bound.param(cx, param, call.arguments[position]).map_err(|e| e.at(position))?;
        signature.params.push((ty, param.direction()));
    }
    let result = bound.param(cx, form.result, TypeId::UINT)?;
    // What is loaded or sampled has the type that the source names for it.
    let is_named = matches!(form.result, Param::Data)
        || object
            .is_some_and(|it| it.element == result && !matches!(form.result, Param::FourTexels));
    Ok((builtin, if is_named { result } else { result.as_built() }))
}

fn takes_data(form: &Form) -> bool {
    matches!(form.result, Param::Data) || form.params.iter().any(|p| matches!(p, Param::Data))
}

/// The least and most arguments that the form takes.
fn arity(form: &Form, object: Option<ObjectKind>) -> (usize, usize) {
    let mut least = None;
    let mut most = 0;
    for &param in form.params {
        match param {
            Param::Optional => least = Some(most),
            Param::Rest(_) => return (most, usize::MAX),
            _ => most += param.is_present(object) as usize,
        }
    }
    (least.unwrap_or(most), most)
}

/// The forms of one name differ in their number of arguments.
fn choose_form(first: u16, object: Option<ObjectKind>, given: usize) -> Result<u16, Mismatch> {
    let mut next = Some(first);
    while let Some(current) = next {
        let (least, most) = arity(index::form(current), object);
        if least <= given && given <= most {
            return Ok(current);
        }
        next = index::next_form(current, object);
    }
    let mut counts = std::iter::successors(Some(first), |&i| index::next_form(i, object))
        .map(|current| match arity(index::form(current), object) {
            (least, usize::MAX) => format!("at least {least}"),
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least} to {most}"),
        })
        .collect_vec();
    counts.dedup();
    let name = index::form(first).name;
    let counts = counts.join(" or ");
    let noun = if counts == "1" { "argument" } else { "arguments" };
    Err(Mismatch::new(format!("`{name}` takes {counts} {noun}, not {given}")))
}

pub(super) fn number(
    cx: &Context,
    form: &Form,
    arguments: &[TypeId],
    position: usize,
) -> Result<TypeId, Mismatch> {
    as_number(&cx.types, arguments[position]).ok_or_else(|| {
        needs(cx, form, "a scalar, vector or matrix", arguments[position]).at(position)
    })
}

pub(super) fn needs(cx: &Context, form: &Form, what: &str, given: TypeId) -> Mismatch {
    Mismatch::new(format!("`{}` needs {what}, not `{}`", form.name, cx.type_name(given)))
}

/// The form's `T`, or `void` if it has none.
fn unify(
    cx: &Context,
    form: &Form,
    params: &[Param],
    arguments: &[TypeId],
) -> Result<TypeId, Mismatch> {
    if form.elements.is_place() {
        let place = as_number(&cx.types, arguments[0]).filter(|ty| ty.components() == 1);
        return match place.and_then(|ty| form.elements.choose(ty.element())) {
            Some(_) => Ok(arguments[0]),
            None => Err(needs(cx, form, form.elements.describe(), arguments[0]).at(0)),
        };
    }
    let mut element: Option<Scalar> = None;
    let mut shape = TypeId::BOOL;
    let mut found = None;
    for (position, &param) in params.iter().enumerate() {
        if matches!((param, form.elements), (Param::Out(Param::T), Elements::Float)) {
            // `sincos` is as precise as its outputs.
            let output = number(cx, form, arguments, position)?.element();
            element = element.map(|so_far| so_far.meet(output));
        }
        if !matches!(param, Param::T | Param::Vector | Param::Shaped(_) | Param::Lanes(_)) {
            continue;
        }
        let mut ty = number(cx, form, arguments, position)?;
        found = Some(position);
        if !matches!(param, Param::Shaped(_)) {
            element = Some(match element {
                Some(so_far) => so_far.meet(ty.element()),
                None => ty.element(),
            });
        }
        if matches!(param, Param::Vector) && ty.is_matrix() {
            if !is_flat(ty) {
                return Err(needs(cx, form, "a scalar or vector", ty).at(position));
            }
            ty = TypeId::vector(ty.element(), ty.components());
        }
        if !matches!(param, Param::Lanes(_)) {
            shape = common_shape(shape, ty)
                .ok_or_else(|| needs(cx, form, "arguments of one shape", ty).at(position))?;
        }
    }
    let Some(position) = found else { return Ok(TypeId::VOID) };
    match form.elements.choose(element.unwrap_or(Scalar::Bool)) {
        Some(element) => Ok(shape.with_element(element)),
        None => Err(needs(cx, form, form.elements.describe(), arguments[position]).at(position)),
    }
    .and_then(|t| irregular::check_width(cx, form, t))
}

impl Bound {
    /// The type of a parameter whose argument has the type `given`.
    fn param(&self, cx: &mut Context, param: Param, given: TypeId) -> Result<TypeId, Mismatch> {
        Ok(match param {
            Param::T | Param::Vector => self.t,
            Param::Shaped(scalar) => self.t.with_element(scalar),
            Param::Lanes(count) => TypeId::lanes(self.t.element(), count),
            Param::Fixed(ty) if ty.is_numeric() && ty.element().bits() == 16 => narrow(cx, ty)?,
            Param::Fixed(ty) => ty,
            Param::Given => concrete(given),
            Param::Data => plain_data(cx, self.data.unwrap_or(concrete(given)))?,
            Param::RayDesc => ray_description(cx),
            Param::Object(kind @ ObjectKind::Image(_)) => match cx.types.as_object(given) {
                Some(object) if object.kind == kind => given,
                _ => cx.types.object(Object::legacy_sampler(kind)),
            },
            Param::Object(kind) => cx.types.object(Object::new(kind, TypeId::VOID)),
            Param::Out(inner) | Param::InOut(inner) | Param::Rest(inner) => {
                self.param(cx, *inner, given)?
            }
            _ => self.object.map_or(TypeId::ERROR, |object| object_param(cx, object, param, given)),
        })
    }
}

fn object_param(cx: &mut Context, object: Object, param: Param, given: TypeId) -> TypeId {
    let ObjectKind::Image(shape) = object.kind else { return object.element };
    let mut sampler = |kind| cx.types.object(Object::new(kind, TypeId::VOID));
    match param {
        Param::Sampler => sampler(ObjectKind::Sampler),
        Param::ComparisonSampler => sampler(ObjectKind::ComparisonSampler),
        Param::EitherSampler if given == sampler(ObjectKind::ComparisonSampler) => given,
        Param::EitherSampler => sampler(ObjectKind::Sampler),
        Param::Position => TypeId::lanes(Scalar::F32, shape.coordinates()),
        Param::Direction | Param::Gradient => TypeId::lanes(Scalar::F32, shape.axes()),
        Param::Location => {
            // Either sign addresses the same texels, so the argument keeps its own.
            let unsigned = given.is_numeric() && given.element() == Scalar::U32;
            let count = shape.coordinates() + has_levels(shape) as u32;
            TypeId::lanes(Scalar::integer(32, !unsigned), count)
        }
        Param::Offset => TypeId::lanes(Scalar::I32, shape.axes()),
        Param::SampleIndex => TypeId::INT,
        Param::Reference | Param::Bias | Param::Level | Param::Clamp => TypeId::FLOAT,
        Param::Status | Param::Extent(_) | Param::SampleCount => TypeId::UINT,
        Param::FourTexels => {
            TypeId::vector(texel_scalar(&cx.types, object.element).unwrap_or(Scalar::F32), 4)
        }
        _ => object.element,
    }
}

/// A 16-bit parameter or result. `half` is wider where those types are off; the integers are not.
fn narrow(cx: &Context, ty: TypeId) -> Result<TypeId, Mismatch> {
    match ty.element() {
        _ if cx.options.enable_16bit_types => Ok(ty),
        Scalar::F16 => Ok(ty.with_element(Scalar::Half)),
        _ => Err(irregular::needs_16bit_types()),
    }
}

/// What can be moved to and from raw memory.
fn plain_data(cx: &Context, ty: TypeId) -> Result<TypeId, Mismatch> {
    let sizeless = matches!(cx.types.get(ty), Type::Void | Type::String | Type::Array(_, 0));
    if sizeless || cx.types.has_handle(ty) {
        return Err(Mismatch::new(format!("raw memory cannot hold `{}`", cx.type_name(ty))));
    }
    Ok(ty)
}
