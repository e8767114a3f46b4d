//! Declares resources. A struct of resources, and an array that is flattened, becomes one resource
//! for each part. Their bindings are assigned later, by `interface::bindings`.

use spirv::{Decoration as Kind, ImageFormat, StorageClass};

use super::{decoration, error, format, keep};
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::hir::{self, Annotations, Attribute, ExprKind, Storage};
use crate::interface::{Declaration, Declared};
use crate::ir::{self, Decoration, ResourceClass, Value};
use crate::lower::Lowerer;
use crate::model::Count;
use crate::target::Rewrite;
use crate::types::{
    Access, BufferKind, Dimension, Field, Object, ObjectKind, StructId, Type, TypeId, Types,
};

/// The most elements and members that one declaration may be split into.
const PARTS: u64 = 65_536;

/// Does nothing for a program whose globals are already declared.
pub fn declare_globals(l: &mut Lowerer, declared: &mut Declared) {
    if !l.shared.globals.is_empty() {
        return;
    }
    l.shared.globals = vec![Value::NONE; l.hir.globals.len()];
    for (index, global) in l.hir.globals.iter().enumerate() {
        if !matches!(global.storage, Storage::Resource | Storage::Spirv) {
            continue;
        }
        let types = &l.b.cx.types;
        let is_inline = matches!(types.get(types.innermost(global.ty)), Type::Spirv(_));
        if global.storage == Storage::Spirv || is_inline {
            declare_inline(l, declared, hir::GlobalId(index as u32));
        } else if let Some(block) = global.block {
            l.shared.globals[index] = declare_in_block(l, declared, index, block);
        } else {
            l.shared.globals[index] = declare_global(l, declared, index);
        }
    }
}

fn declare_global(l: &mut Lowerer, declared: &mut Declared, index: usize) -> Value {
    let global = &l.hir.globals[index];
    let value = declare(l, declared, global.name, global.ty, global.loc, &global.annotations);
    if let (Some(length), Some(id)) =
        (l.lengths(hir::GlobalId(index as u32)).pop(), l.b.module.resource_of(value))
    {
        l.b.module[id].length = Some(length);
    }
    value
}

/// A resource within a `cbuffer` is numbered before it, and takes nothing from its register.
fn declare_in_block(
    l: &mut Lowerer,
    declared: &mut Declared,
    index: usize,
    id: hir::GlobalId,
) -> Value {
    let block = l.hir.global(id);
    let own = declared.declarations.pop_if(|last| last.loc == block.loc);
    let value = declare_global(l, declared, index);
    declared.declarations.extend(own);
    value
}

/// A variable of inline SPIR-V is bound like any resource, if its storage class is a descriptor's.
fn declare_inline(l: &mut Lowerer, declared: &mut Declared, id: hir::GlobalId) {
    use StorageClass::{StorageBuffer, Uniform, UniformConstant};
    let hir::Global { name, ty, loc, storage, ref annotations, .. } = *l.hir.global(id);
    let class = annotations.find(|attribute| match attribute {
        Attribute::ExtStorageClass(class) => StorageClass::from_u32(*class),
        _ => None,
    });
    let class = class.or((storage == Storage::Resource).then_some(UniformConstant));
    let Some(class @ (UniformConstant | Uniform | StorageBuffer)) = class else { return };
    let mut variable = ir::Global::new(name, ty, class, loc);
    variable.decorations = l.inline_decorations(annotations);
    variable.needs = l.inline_needs(annotations);
    const BINDING: u32 = Kind::Binding as u32;
    let is_binding = |it: &Decoration| matches!(it, Decoration::Literals(BINDING, _));
    if !variable.decorations.iter().any(is_binding) {
        let resources = &mut l.b.module.resources;
        let global = l.b.module.globals.len() as u32;
        let mut declaration = Declaration::new(name, loc, annotations, false);
        declaration.add_part(resources.len() as u32, Count::One);
        declared.declarations.push(declaration);
        declared.inline_globals.push((resources.len() as u32, global));
        resources.push(ir::Resource::new(name, ty, Count::One, loc));
    }
    let pointer = l.b.add_global(variable);
    l.shared.globals[id.0 as usize] = pointer;
    if l.b.cx.options.preserve_bindings {
        keep(l, pointer);
    }
}

/// The value of each of an entry point's `uniform` parameters that is no resource. They share one
/// constant buffer, as in Direct3D.
pub fn declare_parameters(
    l: &mut Lowerer,
    declared: &mut Declared,
    params: &[&hir::Local],
) -> Vec<Value> {
    let Some(first) = params.first() else { return Vec::new() };
    let cx = &mut *l.b.cx;
    let name = cx.names.intern("$Params");
    let (_, contents) = cx.types.new_struct(name, first.loc);
    for param in params {
        let field = Field::new(param.name, param.ty, param.loc);
        cx.types.add_field(contents, Field { row_major: cx.options.row_major, ..field });
    }
    let kind = ObjectKind::Buffer(BufferKind::Constant, Access::Read);
    let ty = cx.types.object(Object::new(kind, contents));
    let buffer = declare(l, declared, name, ty, first.loc, &Annotations::default());
    let pointer = l.b.contents(buffer);
    let whole = l.b.load(pointer);
    l.b.parts(whole)
}

/// Returns a fixed value of type `ty`.
pub fn declare(
    l: &mut Lowerer,
    declared: &mut Declared,
    name: Name,
    ty: TypeId,
    loc: Loc,
    annotations: &Annotations,
) -> Value {
    let types = &l.b.cx.types;
    let is_struct = types.as_object(types.innermost(ty)).is_none();
    declared.has_structs |= is_struct;
    let mut splitter = Splitter {
        annotations: vec![annotations],
        declaration: Declaration::new(name, loc, annotations, is_struct),
        class: class_of(l, annotations, ty, loc),
        parts: 0,
        checked: Vec::new(),
    };
    let value = splitter.part(l, name, ty);
    if splitter.class == ResourceClass::Descriptor && !splitter.declaration.parts.is_empty() {
        declared.declarations.push(splitter.declaration);
    }
    value
}

fn class_of(l: &mut Lowerer, annotations: &Annotations, ty: TypeId, loc: Loc) -> ResourceClass {
    let (class, what) = if annotations.has(&Attribute::PushConstant) {
        (ResourceClass::PushConstant, "a push constant block")
    } else if annotations.has(&Attribute::ShaderRecord) {
        (ResourceClass::ShaderRecord, "a shader record")
    } else {
        return ResourceClass::Descriptor;
    };
    for (attribute, at) in &annotations.attributes {
        if let Attribute::Binding { .. } = attribute {
            error(l, *at, format!("{what} cannot have a binding"));
        }
    }
    if l.b.cx.types.as_object(ty).is_none() {
        error(l, loc, format!("{what} cannot be an array or hold resources"));
    }
    class
}

struct Splitter<'a> {
    /// Those of the variable, and of each member on the way to the current part.
    annotations: Vec<&'a Annotations>,
    declaration: Declaration,
    class: ResourceClass,
    parts: u64,
    /// The structs whose data has been searched for.
    checked: Vec<StructId>,
}

impl<'a> Splitter<'a> {
    fn part<'h: 'a>(&mut self, l: &mut Lowerer<'h, '_>, name: Name, ty: TypeId) -> Value {
        let types = &l.b.cx.types;
        let object = types.as_object(types.innermost(ty));
        let flatten = l.b.cx.options.flatten_resource_arrays;
        match (types.get(ty), object) {
            (Type::Array(element, length @ 1..), _) if flatten || object.is_none() => {
                if !self.count_parts(l, length) {
                    return l.b.undefined(ty);
                }
                let parts = (0..length)
                    .map(|index| self.named_part(l, name, &format!("[{index}]"), element))
                    .collect_vec();
                l.b.construct(ty, &parts)
            }
            (_, Some(object)) if object.kind.is_resource() => self.resource(l, name, ty, object),
            (Type::Struct(id), _) => match self.count_parts(l, types.part_count(ty)) {
                true => self.fields(l, name, ty, id),
                false => l.b.undefined(ty),
            },
            _ => {
                let message = format!("a `{}` cannot be bound", l.b.cx.type_name(ty));
                error(l, self.declaration.loc, message);
                l.b.undefined(ty)
            }
        }
    }

    /// Returns whether the declaration is still within its limit.
    fn count_parts(&mut self, l: &mut Lowerer, count: u32) -> bool {
        let before = self.parts;
        self.parts += count as u64;
        if before <= PARTS && self.parts > PARTS {
            let message = format!("this is split into more parts than the limit of {PARTS}");
            error(l, self.declaration.loc, message);
        }
        self.parts <= PARTS
    }

    fn named_part<'h: 'a>(
        &mut self,
        l: &mut Lowerer<'h, '_>,
        whole: Name,
        suffix: &str,
        ty: TypeId,
    ) -> Value {
        let text = format!("{}{suffix}", l.b.cx.names.text(whole));
        let name = l.b.cx.names.intern(&text);
        self.part(l, name, ty)
    }

    fn fields<'h: 'a>(
        &mut self,
        l: &mut Lowerer<'h, '_>,
        name: Name,
        ty: TypeId,
        id: StructId,
    ) -> Value {
        let mut parts = Vec::new();
        let depth = self.annotations.len();
        if !self.checked.contains(&id) {
            self.checked.push(id);
            self.refuse_use_of_data(l, ty);
        }
        for (index, field) in (0..).zip(l.b.cx.types.fields(ty).to_vec()) {
            self.annotations.extend(l.hir.field_annotations.get(&(id, index)));
            parts.push(if l.b.cx.types.has_handle(field.ty) {
                let suffix = format!(".{}", l.b.cx.names.text(field.name));
                self.named_part(l, name, if field.is_base { "" } else { &suffix }, field.ty)
            } else {
                l.b.undefined(field.ty)
            });
            self.annotations.truncate(depth);
        }
        l.b.construct(ty, &parts)
    }

    /// No buffer holds the plain members of a struct of resources, so nothing may name them.
    fn refuse_use_of_data(&self, l: &mut Lowerer, owner: TypeId) {
        let types = &l.b.cx.types;
        let is_data = |ty| !types.has_handle(ty) && types.scalar_count(ty) > 0;
        let names_data = |expr: &&hir::Expr| {
            matches!(expr.kind, ExprKind::Field(base, _) if l.hir.expr(base).ty == owner)
                && is_data(expr.ty)
        };
        if types.fields(owner).iter().any(|field| is_data(field.ty))
            && let Some(expr) = l.hir.exprs.as_slice().iter().find(names_data)
        {
            let message = "a global struct cannot hold both resources and data";
            let report = l.b.cx.reporter.error(self.declaration.loc, message);
            report.note(expr.loc, "the data is used here").help("move the data to a `cbuffer`");
        }
    }

    fn resource(&mut self, l: &mut Lowerer, name: Name, ty: TypeId, object: Object) -> Value {
        let types = &l.b.cx.types;
        let count = match types.get(ty) {
            Type::Array(..) => match types.scalar_count(ty) {
                0 => Count::Unbounded,
                length => Count::Array(length.min(u32::MAX as u64) as u32),
            },
            _ => Count::One,
        };
        let mut resource = describe(l, name, types.innermost(ty), count, self.declaration.loc);
        resource.class = self.class;
        resource.pairing = self.declaration.pairing(l.b.cx.options.default_space);
        for annotations in &self.annotations {
            apply_attributes(l, &mut resource, object, annotations);
        }
        let index = l.b.module.resources.len() as u32;
        l.b.module.resources.push(resource);
        // DXC gives no binding to a `cbuffer` that is empty, or holds only resources.
        let types = &l.b.cx.types;
        if block_struct(types, name, object).is_none_or(|id| !types.record(id).fields.is_empty()) {
            self.declaration.add_part(index, count);
        }
        l.b.resource(index, ty)
    }
}

fn apply_attributes(
    l: &mut Lowerer,
    resource: &mut ir::Resource,
    object: Object,
    annotations: &Annotations,
) {
    let image = if let ObjectKind::Image(shape) = object.kind { Some(shape) } else { None };
    let is_image = image.is_some();
    let is_subpass = image.is_some_and(|shape| shape.dimension == Dimension::Subpass);
    let is_texture = image.is_some_and(|shape| {
        shape.access == Access::Read && shape.dimension != Dimension::Buffer && !is_subpass
    });
    for &(ref attribute, loc) in &annotations.attributes {
        match *attribute {
            Attribute::ImageFormat(format) if is_subpass && format != ImageFormat::Unknown => {
                error(l, loc, "a subpass input has the format of its attachment")
            }
            Attribute::CombinedImageSampler if is_image && !is_texture => {
                error(l, loc, "only a texture that can be sampled can be combined with a sampler")
            }
            Attribute::InputAttachmentIndex(_) if !is_subpass => {
                error(l, loc, "only a `SubpassInput` can have an attachment index")
            }
            Attribute::ImageFormat(format) if is_image => resource.format = format,

            Attribute::CombinedImageSampler
                if is_image && !l.b.cx.target.rewrites(Rewrite::SeparateSamplers) =>
            {
                resource.combined = true
            }
            Attribute::GloballyCoherent => make_coherent(resource),
            Attribute::InputAttachmentIndex(index) => {
                resource.decorations.push(Decoration::new(Kind::InputAttachmentIndex, &[index]))
            }
            _ => {}
        }
    }
    resource.decorations.extend(l.inline_decorations(annotations));
    for need in l.inline_needs(annotations) {
        l.entry.require(need);
    }
}

pub fn make_coherent(resource: &mut ir::Resource) {
    if !resource.decorations.contains(&decoration(Kind::Coherent)) {
        resource.decorations.push(decoration(Kind::Coherent));
    }
}

pub fn describe(l: &mut Lowerer, name: Name, ty: TypeId, count: Count, loc: Loc) -> ir::Resource {
    let mut resource = ir::Resource::new(name, ty, count, loc);
    let Some(object) = l.b.cx.types.as_object(ty) else { return resource };
    let in_storage = l.b.cx.target.rewrites(Rewrite::TypedBuffersInStorage);
    if let Some(buffer) = object.as_typed_buffer().filter(|_| in_storage) {
        resource.ty = l.b.cx.types.object(buffer);
    } else if let ObjectKind::Image(shape) = object.kind {
        resource.combined = shape.combined;
        if shape.access.writable() {
            resource.format = format::guess(l.b.cx, object.element);
        }
    }
    // An interlock orders the invocations, but makes only coherent writes visible to the next.
    if is_ordered(object) {
        make_coherent(&mut resource);
    }
    if l.b.cx.options.reflect && !l.b.cx.target.rewrites(Rewrite::NoToolDecorations) {
        resource.decorations.extend(user_type(l, name, ty, object));
    }
    resource
}

/// Whether it is a rasterizer-ordered view.
pub fn is_ordered(object: Object) -> bool {
    match object.kind {
        ObjectKind::Image(shape) => shape.access == Access::RasterizerOrdered,
        kind => matches!(kind, ObjectKind::Buffer(_, Access::RasterizerOrdered)),
    }
}

/// The struct of a `cbuffer` or `tbuffer`, which has the buffer's own name.
fn block_struct(types: &Types, name: Name, object: Object) -> Option<StructId> {
    let Type::Struct(id) = types.get(object.element) else { return None };
    (types.record(id).name == name).then_some(id)
}

/// The HLSL type, as reflection tools read it: `texture2d:<float4>`.
fn user_type(l: &mut Lowerer, name: Name, ty: TypeId, object: Object) -> Option<Decoration> {
    let is_block = block_struct(&l.b.cx.types, name, object).is_some();
    let spelled = l.b.cx.type_name(ty).replace(", ", ",");
    let text = match (object.kind, spelled.split_once('<')) {
        (ObjectKind::Sampler | ObjectKind::ComparisonSampler, _) => return None,
        (ObjectKind::Buffer(BufferKind::Constant, _), _) if is_block => "cbuffer".to_owned(),
        (ObjectKind::Buffer(BufferKind::Texture, _), _) if is_block => "tbuffer".to_owned(),
        (_, Some((head, arguments))) => format!("{}:<{arguments}", head.to_ascii_lowercase()),
        (_, None) => spelled.to_ascii_lowercase(),
    };
    Some(Decoration::Strings(Kind::UserTypeGOOGLE as u32, vec![l.b.cx.names.intern(&text)]))
}
