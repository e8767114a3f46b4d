//! Buffers whose own type cannot be declared: all of them under `Rewrite::NaturalLayouts`, and
//! otherwise those in which a vector straddles 16 bytes.
//!
//! A buffer is declared with a type whose undecorated WGSL layout already has the right bytes:
//! structs flattened and padded, matrices as vectors, misaligned vectors as scalars, and arrays
//! that WGSL cannot describe as separate members. The shader's own type is a view of pointers
//! into that one.

use super::Specializer;
use crate::base::lists::{CollectVec, sort, sort_by_key};

use crate::base::hash::FastMap;
use crate::ir::{Builder, Need, Op, Resource, ResourceClass, ResourceId, Value, flag};
use crate::target::Rewrite;
use crate::types::layout::Rule;
use crate::types::{BufferKind, Field, ObjectKind, Scalar, Type, TypeId};

/// Of members in one flattened struct.
const MOST_MEMBERS: usize = 4096;

pub(super) struct Views {
    by_handle: FastMap<Value, Value>,
    pub splits_integers: bool,
}

impl Views {
    pub fn new(splits_integers: bool) -> Self {
        Views { by_handle: FastMap::default(), splits_integers }
    }
}

/// Where a value of the shader's type lies among the members of a flattened struct.
enum Plan {
    /// The member at this offset.
    Member(u32),
    /// Takes no bytes.
    Nothing,
    Parts(Vec<Plan>),
    Columns(Vec<Plan>),
    /// The member at this offset is an array of flattened structs, or of bare scalars or vectors.
    Array(u32, Box<Plan>),
}

/// The members of one flattened struct.
struct Members {
    fields: Vec<Field>,
    /// What the struct's address is known to be a multiple of.
    align: u32,
}

struct Planner<'p, 'a, 'o> {
    b: &'p mut Builder<'a, 'o>,
    rule: Rule,
    space: Space,
    split_integers: bool,
    too_large: bool,
    /// What the shader calls the part that is being placed, from the flattened struct down.
    path: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Space {
    Uniform,
    Storage,
    Immediate,
}

fn common_align(a: u32, b: u32) -> u32 {
    1 << (a | b | 32).trailing_zeros()
}

impl Planner<'_, '_, '_> {
    /// Plans a `ty` at `offset`. The next member, or the end of the struct, is at `limit`.
    fn place(
        &mut self,
        ty: TypeId,
        row_major: bool,
        offset: u32,
        limit: u32,
        members: &mut Members,
    ) -> Plan {
        let types = &self.b.cx.types;
        let machine = types.machine(ty);
        let layout = types.layout(ty, self.rule, row_major);
        self.too_large |= members.fields.len() > MOST_MEMBERS;
        match types.get(machine) {
            _ if layout.size == 0
                || types.scalar_count(types.innermost(ty)) == 0
                || self.too_large =>
            {
                Plan::Nothing
            }
            _ if types.is_strided_matrix(ty, self.rule, row_major) => {
                let (count, length) =
                    if row_major { (ty.rows(), ty.columns()) } else { (ty.columns(), ty.rows()) };
                let vector = TypeId::lanes(machine.element(), length);
                let vectors = (0..count)
                    .map(|at| {
                        self.within(&at.to_string(), &mut |p| {
                            p.vector(vector, offset + at * layout.stride, members)
                        })
                    })
                    .collect_vec();
                if row_major || length == 1 { Plan::Parts(vectors) } else { Plan::Columns(vectors) }
            }
            Type::Array(element, count) => {
                self.array(element, count, row_major, offset, limit, members)
            }
            Type::Struct(_) => {
                let fields = types.fields(ty).to_vec();
                let offsets = types.offsets(ty, self.rule);
                let mut sorted = offsets.clone();
                sort(&mut sorted);
                let place = |(field, &at): (&Field, &u32)| {
                    let next = sorted.get(sorted.partition_point(|&other| other <= at));
                    let limit = next.map_or(limit, |next| offset + next);
                    let name = if field.is_base { "" } else { self.b.cx.names.text(field.name) };
                    let name = name.to_owned();
                    self.within(&name, &mut |p| {
                        p.place(field.ty, field.row_major, offset + at, limit, members)
                    })
                };
                Plan::Parts(fields.iter().zip(&offsets).map(place).collect_vec())
            }
            _ if machine.is_numeric() => self.vector(machine, offset, members),
            _ => Plan::Nothing,
        }
    }

    fn vector(&mut self, ty: TypeId, offset: u32, members: &mut Members) -> Plan {
        let scalar = ty.element();
        let size = ty.element().bits() / 8;
        let aligned =
            common_align(offset, members.align) >= size * ty.columns().next_power_of_two();
        if ty.is_vector() && (!aligned || (self.split_integers && scalar.is_integer())) {
            if self.space == Space::Storage {
                let lanes = self.b.cx.types.array(TypeId::scalar(scalar), ty.columns());
                members.fields.push(self.field(lanes, offset));
                return Plan::Array(offset, Box::new(Plan::Member(0)));
            }
            let lane = |at| {
                self.within(["x", "y", "z", "w"][at as usize], &mut |p| {
                    p.vector(TypeId::scalar(scalar), offset + at * size, members)
                })
            };
            return Plan::Parts((0..ty.columns()).map(lane).collect_vec());
        }
        members.fields.push(self.field(ty, offset));
        Plan::Member(offset)
    }

    /// Runs `place` with `name` at the end of the path.
    fn within(&mut self, name: &str, place: &mut dyn FnMut(&mut Self) -> Plan) -> Plan {
        let length = self.path.len();
        if length > 0 && !name.is_empty() {
            self.path.push('_');
        }
        self.path += name;
        let plan = place(self);
        self.path.truncate(length);
        plan
    }

    fn field(&mut self, ty: TypeId, offset: u32) -> Field {
        let name = self.b.cx.names.intern(if self.path.is_empty() { "value" } else { &self.path });
        Field { offset: Some(offset), ..Field::new(name, ty, self.b.loc) }
    }

    fn array(
        &mut self,
        element: TypeId,
        count: u32,
        row_major: bool,
        offset: u32,
        limit: u32,
        members: &mut Members,
    ) -> Plan {
        let array = self.b.cx.types.array(element, count);
        let stride = self.b.cx.types.layout(array, self.rule, row_major).stride;
        let align = common_align(common_align(offset, stride), members.align);
        let describable = match self.space {
            Space::Uniform => align >= 16,
            Space::Storage => true,
            Space::Immediate => false,
        };
        if count > 0
            && (!describable || offset as u64 + stride as u64 * count as u64 > limit as u64)
        {
            self.too_large |= count as usize > MOST_MEMBERS;
            let place = |at: u32| {
                let limit = limit.min(offset + (at + 1) * stride);
                self.within(&at.to_string(), &mut |p| {
                    p.place(element, row_major, offset + at * stride, limit, members)
                })
            };
            return Plan::Parts((0..count.min(MOST_MEMBERS as u32)).map(place).collect_vec());
        }
        let mut inner = Members { fields: Vec::new(), align };
        let outer = std::mem::replace(
            &mut self.path,
            if element.is_numeric() { "value".to_owned() } else { String::new() },
        );
        let plan = self.place(element, row_major, 0, stride, &mut inner);
        self.path = outer;
        let physical = match &inner.fields[..] {
            [only] if only.ty.is_numeric() && self.size_of(only) == stride => only.ty,
            _ => {
                let prefix =
                    if self.b.cx.types.fields(element).is_empty() { "element." } else { "" };
                self.finish(inner, stride, &format!("{prefix}{}", self.b.cx.type_name(element)))
            }
        };
        let physical = self.b.cx.types.array(physical, count);
        members.fields.push(self.field(physical, offset));
        Plan::Array(offset, Box::new(plan))
    }

    fn size_of(&self, field: &Field) -> u32 {
        self.b.cx.types.layout(field.ty, Rule::Scalar, false).size
    }

    /// The struct of `members`, with every gap up to `size` filled.
    fn finish(&mut self, mut members: Members, size: u32, name: &str) -> TypeId {
        let name = self.b.cx.names.intern(name);
        let (_, ty) = self.b.cx.types.new_struct(name, self.b.loc);
        sort_by_key(&mut members.fields, |field| field.offset);
        let mut end = 0;
        for field in members.fields {
            self.pad(ty, end, field.offset.unwrap_or(0), members.align);
            end = field.offset.unwrap_or(0).saturating_add(self.size_of(&field));
            self.b.cx.types.add_field(ty, field);
        }
        self.pad(ty, end, size, members.align);
        ty
    }

    fn pad(&mut self, owner: TypeId, mut from: u32, to: u32, align: u32) {
        while from < to && !self.too_large {
            let (ty, size) = match common_align(from, align).min(to - from) {
                16.. => (TypeId::vector(Scalar::U32, 4), 16),
                4.. => (TypeId::UINT, 4),
                _ => (TypeId::scalar(Scalar::F16), 2),
            };
            let name = self.b.cx.names.intern(&format!("pad{from}"));
            let field = Field { name, ..self.field(ty, from) };
            self.too_large |= self.b.cx.types.add_field(owner, field) as usize > 2 * MOST_MEMBERS;
            from += size;
        }
    }

    /// A pointer to a value of the machine type `ty`, made of pointers into the struct at `base`.
    fn view(&mut self, plan: &Plan, ty: TypeId, base: Value, depth: u32) -> Value {
        match plan {
            Plan::Nothing => self.b.undefined(ty),
            Plan::Member(offset) => self.member(base, *offset),
            Plan::Parts(plans) => {
                let part =
                    |(index, plan)| self.view(plan, self.b.cx.types.part(ty, index), base, depth);
                let parts = (0..).zip(plans).map(part).collect_vec();
                self.b.scattered(ty, &parts)
            }
            Plan::Columns(plans) => {
                let column = TypeId::vector(ty.element(), ty.rows());
                let columns =
                    plans.iter().map(|plan| self.view(plan, column, base, depth)).collect_vec();
                self.b.numbered(Op::Columns, flag::SCATTERED, ty, &columns)
            }
            Plan::Array(offset, plan) => {
                let array = self.member(base, *offset);
                let hole = self.b.fixed(Op::Hole(depth), 0, TypeId::UINT, &[]);
                let element = self.b.access(array, hole);
                let element = self.view(plan, self.b.cx.types.part(ty, 0), element, depth + 1);
                self.b.numbered(Op::Indexed, flag::SCATTERED, ty, &[element, hole])
            }
        }
    }

    /// What is no struct is its own only member.
    fn member(&mut self, base: Value, offset: u32) -> Value {
        let fields = self.b.cx.types.fields(self.b.ty(base));
        match fields.binary_search_by_key(&Some(offset), |field| field.offset) {
            Ok(index) => self.b.field(base, index as u32),
            Err(_) => base,
        }
    }
}

fn space_of(resource: &Resource, kind: ObjectKind) -> Space {
    match (resource.class, kind) {
        (ResourceClass::PushConstant, _) => Space::Immediate,
        (_, ObjectKind::Buffer(BufferKind::Constant, _)) => Space::Uniform,
        _ => Space::Storage,
    }
}

/// Gives their physical types to the buffers that need one whether or not code uses them.
///
/// DXC's relaxed layout places a vector without regard to where its struct will lie. Such a
/// buffer keeps DXC's offsets, and is marked by having a physical type.
pub(super) fn declare_physical_types(b: &mut Builder, splits_integers: bool) {
    let outer = b.begin_function();
    for index in 0..b.module.resources.len() {
        let cx = &*b.cx;
        let resource = &b.module.resources[index];
        let kind = cx.types.as_object(resource.ty).map(|object| object.kind);
        let is_buffer = matches!(kind, Some(ObjectKind::Buffer(..)));
        if (is_buffer
            && cx.target.rewrites(Rewrite::NaturalLayouts)
            && cx.options.preserve_bindings)
            || (resource.rule(&cx.types, cx.options) == Rule::Relaxed430
                && cx.types.straddles(resource.contents, 0))
        {
            let buffer = b.resource(index as u32, resource.ty);
            let plain = b.contents(buffer);
            build_view(b, buffer, index, plain, splits_integers);
        }
    }
    b.leave_function(outer);
}

impl Specializer<'_, '_> {
    /// The length depends on the stride, so this too needs the buffer's physical type.
    pub(super) fn array_length(&mut self, buffer: Value) -> Value {
        let contents = self.contents(buffer);
        let length = self.b.array_length(buffer);
        if self.b.module.op(contents) != Op::Undefined {
            return length;
        }
        let message = self.b.cx.target.says("cannot count elements that take no bytes");
        self.b.needing(length, Need::Error(message))
    }

    /// A pointer to what a buffer holds.
    pub(super) fn contents(&mut self, buffer: Value) -> Value {
        let has_view = |id: ResourceId| self.b.module[id].physical.is_some();
        if !self.b.cx.target.rewrites(Rewrite::NaturalLayouts)
            && !self.b.module.resource_of(buffer).is_some_and(has_view)
        {
            return self.b.contents(buffer);
        }
        if let Some(&view) = self.views.by_handle.get(&buffer) {
            return view;
        }
        let (plain, Some(index)) = (self.b.contents(buffer), self.b.module.resource_of(buffer))
        else {
            return self.b.contents(buffer);
        };
        let mut view = None;
        self.aside(self.outermost, &mut |s| {
            view = build_view(&mut s.b, buffer, index.0 as usize, plain, s.views.splits_integers)
        });
        let Some(view) = view else {
            let why = "cannot describe the layout of this buffer: it has too many parts that it \
                       cannot hold as an array";
            self.refuse(&self.b.cx.target.says(why));
            return plain;
        };
        self.views.by_handle.insert(buffer, view);
        view
    }
}

fn build_view(
    b: &mut Builder,
    buffer: Value,
    index: usize,
    plain: Value,
    splits_integers: bool,
) -> Option<Value> {
    let cx = &*b.cx;
    let resource = &b.module.resources[index];
    let object = cx.types.as_object(resource.ty)?;
    let rule = resource.rule(&cx.types, cx.options);
    let space = space_of(resource, object.kind);
    let known = resource.physical;
    let name = format!("type.{}", cx.names.text(resource.name));
    let logical = b.ty(plain);
    let read_only = b.module.inst(plain).flags & flag::READ_ONLY;
    let is_block =
        matches!(object.kind, ObjectKind::Buffer(BufferKind::Constant | BufferKind::Texture, _));
    let stored = if is_block { object.element } else { logical };
    let mut size = cx.types.layout(stored, rule, object.row_major).size;
    if space == Space::Uniform {
        size = size.checked_next_multiple_of(16)?;
    }
    let split_integers = splits_integers && read_only == 0;
    let mut planner =
        Planner { b, rule, space, split_integers, too_large: false, path: String::new() };
    // WGSL rounds a struct's size up to its alignment, and the host's buffer may not be longer.
    let mut members = Members { fields: Vec::new(), align: common_align(size, 0) };
    let plan = planner.place(stored, object.row_major, 0, size, &mut members);
    let physical = match (known, members.fields.first()) {
        (Some(known), _) => known,
        (None, Some(array)) if !is_block => array.ty,
        (None, _) => planner.finish(members, size.max(4), &name),
    };
    if planner.too_large {
        return None;
    }
    planner.b.module.resources[index].physical = Some(physical);
    let root = planner.b.numbered(Op::Contents, read_only, physical, &[buffer]);
    Some(planner.view(&plan, logical, root, 1))
}
