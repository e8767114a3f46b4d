//! The variables that a host binds. Stages that declare the same resource share one.

use spirv::Capability;

use super::Writer;
use super::atomics::Way;
use super::syntax::Expr;
use super::types::Form;
use crate::base::options::Slot;
use crate::context::Context;
use crate::ir::{EntryPoint, Op, Resource, ResourceClass, ResourceId, Value, flag};
use crate::model::{Count, FormatInfo, FormatKind, Need};
use crate::target::{Feature, Rewrite, Workaround};
use crate::types::{BufferKind, Dimension, ImageShape, Object, ObjectKind, Scalar, TypeId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Itself,
    Counter,
}

pub(super) fn is_writable_buffer(cx: &Context, resource: &Resource) -> bool {
    match cx.types.as_object(resource.ty).map(|object| object.kind) {
        Some(ObjectKind::Buffer(BufferKind::Append | BufferKind::Consume, _)) => true,
        Some(ObjectKind::Buffer(_, access)) => access.writable(),
        _ => false,
    }
}

/// Those that WebGPU can read and write in one shader, with `texture-formats-tier2` at most.
fn goes_both_ways(info: &FormatInfo) -> bool {
    match info.kind {
        _ if !matches!(info.channels, 1 | 4) || info.bits == 0 => false,
        FormatKind::Snorm => false,
        FormatKind::Unorm => info.bits == 8,
        _ => true,
    }
}

impl<'a> Writer<'a> {
    pub(super) fn writable_resource(&self, entry: &EntryPoint) -> Option<&'a Resource> {
        let mut resources = entry.resources.iter().map(|&it| &self.module.resources[it as usize]);
        resources.find(|resource| match self.cx.types.as_object(resource.ty).map(|it| it.kind) {
            Some(ObjectKind::Image(it)) => {
                it.access.writable() && resource.is_writable(self.cx.target)
            }
            _ => is_writable_buffer(self.cx, resource),
        })
    }

    pub(super) fn declare_resources(&mut self) {
        for (id, resource) in (0..).map(ResourceId).zip(&self.module.resources) {
            let Some(object) = self.cx.types.as_object(resource.ty) else { continue };
            if !resource.usage.live {
                continue;
            }
            self.loc = resource.loc;
            let name = self.cx.names.text(resource.name);
            let (space, ty) = self.descriptor(id, object);
            let variable = self.bind(resource, resource.slot, name, &space, &ty);
            self.resources.insert((id, Part::Itself), variable);
            if !resource.usage.counter {
                continue;
            }
            let Some(slot) = resource.counter_slot else {
                self.error(format!("`{name}` has no counter"));
                self.resources.insert((id, Part::Counter), String::new());
                continue;
            };
            let ty = self.bindable(resource, "Counter", "atomic<u32>".to_owned());
            let name = format!("{name}_count");
            let variable = self.bind(resource, slot, &name, "var<storage, read_write>", &ty);
            self.resources.insert((id, Part::Counter), variable);
        }
    }

    fn bind(
        &mut self,
        resource: &Resource,
        slot: Slot,
        name: &str,
        space: &str,
        ty: &str,
    ) -> String {
        let ty = match resource.count {
            Count::One => ty.to_owned(),
            Count::Array(count) => format!("binding_array<{ty}, {count}>"),
            Count::Unbounded => format!("binding_array<{ty}>"),
        };
        if resource.count != Count::One {
            self.enable("wgpu_binding_array");
        }
        let head = match space {
            "var<immediate>" => space.to_owned(),
            _ => format!("@group({}) @binding({}) {space}", slot.set, slot.binding),
        };
        let (name, is_new) = self.share(format!("{head} {name}: {ty}"), name);
        if is_new {
            self.out.variables += &format!("{head} {name}: {ty};\n");
        }
        name
    }

    /// What precedes the name of the variable, and the type of one descriptor.
    fn descriptor(&mut self, id: ResourceId, object: Object) -> (String, String) {
        let resource = &self.module[id];
        let ty = match object.kind {
            ObjectKind::Buffer(kind, _) => {
                let writable = is_writable_buffer(self.cx, resource);
                return (self.space(resource, kind, writable), self.buffer_type(id));
            }
            ObjectKind::Image(shape) => self.texture_type(resource, shape, object.element),
            ObjectKind::ComparisonSampler => "sampler_comparison".to_owned(),
            ObjectKind::AccelerationStructure => {
                self.enable("wgpu_ray_query");
                self.capability(Capability::RayQueryKHR);
                "acceleration_structure".to_owned()
            }
            _ => "sampler".to_owned(),
        };
        ("var".to_owned(), ty)
    }

    fn space(&mut self, resource: &Resource, kind: BufferKind, writable: bool) -> String {
        let is_immediate = resource.class == ResourceClass::PushConstant
            && !self.cx.target.rewrites(Rewrite::PushConstantsInBuffer);
        let space = match kind {
            _ if is_immediate => {
                let fields = resource.physical.map_or(&[][..], |ty| self.cx.types.fields(ty));
                if fields.iter().any(|it| matches!(it.ty.element(), Scalar::I16 | Scalar::U16)) {
                    self.refuse("takes no 16-bit integers in push constants");
                }
                "var<immediate>"
            }
            BufferKind::Constant => "var<uniform>",
            _ if !writable => "var<storage, read>",
            _ if resource.is_coherent()
                && !self.cx.target.rewrites(Rewrite::CoherenceByAtomics) =>
            {
                self.needs.push(Need::CoherentMemory);
                "@coherent var<storage, read_write>"
            }
            _ => "var<storage, read_write>",
        };
        space.to_owned()
    }

    /// A buffer has no physical type if only its counter is used.
    fn buffer_type(&mut self, id: ResourceId) -> String {
        let resource = &self.module[id];
        let form = Form { is_in_buffer: true, atomic: self.atomics.find(Way::Buffer(id)) };
        let ty = resource.physical.map_or("array<u32>".to_owned(), |ty| self.ty_in(ty, form));
        if self.is_struct(resource) {
            return ty;
        }
        self.bindable(resource, &format!("type.{}", self.cx.names.text(resource.name)), ty)
    }

    fn is_struct(&self, buffer: &Resource) -> bool {
        buffer.physical.is_some_and(|ty| !self.cx.types.fields(ty).is_empty())
    }

    /// The buffers in an array must be structs.
    fn bindable(&mut self, resource: &Resource, name: &str, ty: String) -> String {
        if resource.count == Count::One { ty } else { self.record(name, &[format!("data: {ty}")]) }
    }

    fn texture_type(&mut self, resource: &Resource, shape: ImageShape, element: TypeId) -> String {
        let dimension = match shape.dimension {
            Dimension::D1 => "1d",
            Dimension::D3 => "3d",
            Dimension::Cube => "cube",
            _ => "2d",
        };
        let layers = if shape.arrayed { "_array" } else { "" };
        let scalar = self.cx.types.texel_scalar(element);
        let texel = self.ty(TypeId::scalar(scalar));
        if scalar.bits() == 64 {
            self.capability(Capability::Int64ImageEXT);
            if !shape.access.writable() {
                self.refuse("has 64-bit texels only in storage images");
            }
        }
        if shape.multisampled {
            return format!("texture_multisampled_2d<{texel}>");
        } else if resource.usage.compared {
            return format!("texture_depth_{dimension}{layers}");
        } else if !shape.access.writable() {
            return format!("texture_{dimension}{layers}<{texel}>");
        }
        let info = FormatInfo::of(resource.format);
        let format = match info.texture_format {
            Some(name) => name.to_ascii_lowercase(),
            None => self.refuse(&format!("does not support the format `{}`", info.hlsl)).text,
        };
        let target = self.cx.target;
        let access = match (resource.is_readable(target), resource.is_writable(target)) {
            _ if resource.usage.atomic => "atomic",
            (true, true) => {
                if !goes_both_ways(info) {
                    self.require(Feature::AnyFormatBothWays, info.hlsl);
                }
                "read_write"
            }
            (true, false) => "read",
            (false, _) => "write",
        };
        format!("texture_storage_{dimension}{layers}<{format}, {access}>")
    }

    pub(super) fn declaration_of(&self, handle: Value) -> ResourceId {
        let id = self.module.resource_of(self.module.unwrapped(handle));
        id.expect("`finish` refuses a resource that is not known")
    }

    /// A texture, a sampler or an acceleration structure.
    pub(super) fn handle(&mut self, handle: Value) -> Expr {
        self.element(handle, Part::Itself)
    }

    pub(super) fn contents(&mut self, handle: Value) -> Expr {
        self.buffer(handle, Part::Itself)
    }

    pub(super) fn buffer(&mut self, handle: Value, part: Part) -> Expr {
        let buffer = self.element(handle, part);
        self.unwrap_buffer(buffer, self.declaration_of(handle), part)
    }

    fn unwrap_buffer(&self, buffer: Expr, id: ResourceId, part: Part) -> Expr {
        let resource = &self.module[id];
        let is_wrapped =
            resource.count != Count::One && (part == Part::Counter || !self.is_struct(resource));
        if is_wrapped { buffer.dot("data") } else { buffer }
    }

    pub(super) fn buffer_length(&mut self, handle: Value) -> Expr {
        let element = self.module.unwrapped(handle);
        if self.cx.target.works_around(Workaround::UniformLengths)
            && self.module.op(element) == Op::Element
            && self.module.has(element, flag::NON_UNIFORM)
        {
            self.needs.push(Need::DynamicHandleIndexing);
            let index = self.operand_as(self.module.arg(element, 1), TypeId::UINT);
            return Expr::call(&self.length_function(self.declaration_of(element)), &[index]);
        }
        Expr::call("arrayLength", &[self.contents(handle).address()])
    }

    /// It indexes the array with a loop's counter, which is the same in every lane.
    fn length_function(&mut self, id: ResourceId) -> String {
        let array = self.resources[&(id, Part::Itself)].clone();
        let (function, is_new) = self.share(format!("length {array}"), &format!("{array}_length"));
        if is_new {
            let [index, at, len] = ["index", "at", "len"].map(|it| format!("{array}_{it}"));
            let buffer = self.unwrap_buffer(Expr::primary(&array).at(&at), id, Part::Itself);
            self.out.helpers += &format!(
                "fn {function}({index}: u32) -> u32 {{\n    \
                     var {len} = 0u;\n    \
                     for (var {at} = 0u; {at} <= {index}; {at}++) {{\n        \
                         if {at} == {index} {{ {len} = arrayLength(&{buffer}); }}\n    \
                     }}\n    \
                     return {len};\n\
                 }}\n\n"
            );
        }
        function
    }

    fn is_scene(&self, id: ResourceId) -> bool {
        let object = self.cx.types.as_object(self.module[id].ty);
        object.is_some_and(|object| object.kind == ObjectKind::AccelerationStructure)
    }

    fn element(&mut self, handle: Value, part: Part) -> Expr {
        let handle = self.module.unwrapped(handle);
        let id = self.declaration_of(handle);
        let variable = Expr::primary(&self.resources[&(id, part)]);
        if self.module.op(handle) != Op::Element {
            return variable;
        }
        let index = self.module.arg(handle, 1);
        let count = if let Count::Array(count) = self.module[id].count { count } else { 1 << 31 };
        match self.module.constant(self.module.unwrapped(index)) {
            Some(at) if at < count as u64 => variable.at(at),
            _ if self.is_scene(id) => {
                self.refuse("needs a constant index into an array of acceleration structures")
            }
            _ => {
                self.needs.push(Need::DynamicHandleIndexing);
                variable.at(self.index(index))
            }
        }
    }
}
