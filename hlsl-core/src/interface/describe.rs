//! Builds the model of a finished module.

use spirv::StorageClass;

use super::about::about;
use super::formats::{stated_formats, warn_of_guesses};
use super::layout::{Collector, scalar};
use super::{Declared, needs};
use crate::base::hash::{FastMap, FastSet};
use crate::base::intern::Name;
use crate::base::lists::{CollectVec, sort, sort_by_key};
use crate::base::options::{Slot, Stage};
use crate::base::source::Loc;
use crate::context::Context;
use crate::hir::{Attribute, Program};
use crate::ir::{Decoration, Module, Resource, ResourceClass};
use crate::model::{self, About, Count, Interface};
use crate::target::Rewrite;
use crate::types::layout::Rule;
use crate::types::{BufferKind, Dimension, ImageShape, Norm, Object, ObjectKind, Type, TypeId};

/// Leaves the capabilities and extensions empty.
pub fn build(
    cx: &mut Context,
    module: &Module,
    declared: &Declared,
    programs: &[Program],
) -> Interface {
    warn_of_guesses(cx, module, declared, programs);
    let mut collector = Collector::new(cx, programs);
    collector.resources(module, declared);
    collector.constants();
    collector.spec_constants(module);
    collector.entry_points(module, declared);
    programs.iter().for_each(|program| collector.raw_structs(module, program));
    collector.pointees();
    collector.declared_names(module);
    let Collector { mut interface, unknown_initializers, .. } = collector;
    interface.sampler_pairs = needs::sampler_pairs(module);
    interface.needs = needs::find(cx, module, &interface);
    interface.spirv_minor_version = module.version;
    for (name, loc) in unknown_initializers.into_iter().filter(|_| cx.options.exports_initializers)
    {
        let name = cx.names.text(name);
        cx.reporter
            .error(loc, format!("`Default` cannot hold the initialiser of `{name}`"))
            .help("write its value as a constant, or remove it and set the uniform from Rust");
    }
    interface
}

fn add_stages(stages: &mut Vec<Stage>, more: &[Stage]) {
    stages.extend(more);
    sort(stages);
    stages.dedup();
}

impl Collector<'_, '_> {
    fn entry_points(&mut self, module: &Module, declared: &Declared) {
        let size = |attribute: &Attribute| match *attribute {
            Attribute::WaveSize(least, most) => (least == most).then_some(least),
            _ => None,
        };
        let mut subgroup_sizes = FastMap::default();
        for program in self.programs {
            let marked =
                program.functions.iter().filter(|it| !it.annotations.attributes.is_empty());
            for function in marked {
                subgroup_sizes.get_or_insert_with(function.loc, || function.annotations.find(size));
            }
        }
        for (entry, described) in module.entries.iter().zip(&declared.entry_points) {
            let globals = entry.globals.iter().map(|&global| &module[global]);
            let shared = globals.filter(|global| global.class == StorageClass::Workgroup);
            let shared = shared.map(|it| self.cx.types.layout(it.ty, Rule::Std430, true).size);
            let shared = shared.map(|size| size.saturating_add(15) & !15);
            self.interface.entry_points.push(model::EntryPoint {
                shared_memory: shared.fold(0, u32::saturating_add),
                name: entry.name.clone(),
                subgroup_size: subgroup_sizes.get(&entry.loc).copied().flatten(),
                about: about(self.cx, entry.loc, String::new()),
                ..described.clone()
            });
        }
        sort_by_key(&mut self.interface.entry_points, |entry| entry.stage);
    }

    fn spec_constants(&mut self, module: &Module) {
        for constant in module.spec_constants.iter().filter(|constant| constant.live) {
            let mut globals = self.programs.iter().flat_map(|program| &program.globals);
            let global = globals.find(|global| global.name == constant.name);
            self.interface.spec_constants.push(model::SpecConstant {
                name: self.text(constant.name),
                id: constant.id,
                scalar: scalar(module.ty(constant.default).element()),
                default: module.constant(constant.default).unwrap_or(0),
                about: global.map_or_else(About::default, |it| self.about(it.loc, it.ty)),
            });
        }
        sort_by_key(&mut self.interface.spec_constants, |constant| constant.id);
    }

    fn declared_names(&mut self, module: &Module) {
        let structs = self.programs.iter().flat_map(|program| &program.structs);
        let mut names = FastSet::default();
        for &ty in structs {
            if let Type::Struct(id) = self.cx.types.get(ty) {
                names.insert(self.cx.types.record(id).name);
            }
        }
        names.extend(module.resources.iter().map(|resource| resource.name));
        self.interface.declared_names = names.iter().map(|&name| self.text(name)).collect_vec();
    }

    fn about(&self, loc: Loc, ty: TypeId) -> About {
        about(self.cx, loc, self.cx.type_name(ty))
    }

    fn about_resource(&self, resource: &Resource, object: Object) -> About {
        let is_block = matches!(self.cx.types.get(object.element),
            Type::Struct(id) if self.cx.types.record(id).name == resource.name);
        let spelling = match object.kind {
            ObjectKind::Buffer(BufferKind::Constant, _) if is_block => "cbuffer".to_owned(),
            ObjectKind::Buffer(BufferKind::Texture, _) if is_block => "tbuffer".to_owned(),
            _ if resource.class != ResourceClass::Descriptor => self.cx.type_name(object.element),
            _ => self.cx.type_name(resource.ty),
        };
        let mut about = about(self.cx, resource.loc, spelling);
        match resource.count {
            Count::One => {}
            Count::Array(count) => about.hlsl_type += &format!("[{count}]"),
            Count::Unbounded => about.hlsl_type += "[]",
        }
        if self.cx.names.text(resource.name).starts_with('$') {
            about.doc.clear();
        }
        about
    }

    fn resources(&mut self, module: &Module, declared: &Declared) {
        let stated = stated_formats(self.cx, module, declared, self.programs);
        let mut stages = vec![Vec::new(); module.resources.len()];
        // Exported functions come last, and have no stage.
        for entry in &module.entries[..module.entries.len() - module.exports.len()] {
            entry
                .resources
                .iter()
                .for_each(|&it| add_stages(&mut stages[it as usize], &[entry.stage]));
        }
        // Twins are listed once, where the first of them was declared.
        let mut first_declared = FastMap::default();
        let mut listed: Vec<(usize, model::Resource)> = Vec::new();
        let mut by_place: FastMap<_, Vec<usize>> = FastMap::default();
        for (at, (resource, stages)) in module.resources.iter().zip(stages).enumerate() {
            let place = (resource.name, resource.slot.set, resource.slot.binding);
            let order = if module.entries.len() > 1 {
                *first_declared.get_or_insert_with(place, || at)
            } else {
                at
            };
            match resource.class {
                _ if !resource.is_emitted() => {}
                ResourceClass::PushConstant => self.push_constants(resource, stages),
                ResourceClass::ShaderRecord => self.shader_record(resource, stages),
                ResourceClass::Descriptor => {
                    let Some(mut new) = self.resource(resource, stages) else { continue };
                    if let model::ResourceKind::Image(image) = &mut new.kind {
                        image.format_is_guessed = image.storage && !stated.contains(&at);
                    }
                    let counter =
                        resource.counter_slot.and_then(|at| distant_counter(&mut new, at));
                    for new in [new].into_iter().chain(counter) {
                        let place = (resource.name, new.set, new.binding);
                        let twins = by_place.get_or_default(place);
                        match twins.iter().find(|&&twin| listed[twin].1.kind == new.kind) {
                            Some(&twin) => {
                                let twin = &mut listed[twin].1;
                                add_stages(&mut twin.stages, &new.stages);
                                twin.counter_binding = twin.counter_binding.or(new.counter_binding);
                            }
                            None => {
                                twins.push(listed.len());
                                listed.push((order, new));
                            }
                        }
                    }
                }
            }
        }
        sort_by_key(&mut listed, |it| it.0);
        self.interface.resources = listed.into_iter().map(|it| it.1).collect_vec();
    }

    fn block(&mut self, resource: &Resource) -> Option<(String, usize)> {
        let rule = resource.rule(&self.cx.types, self.cx.options);
        let contents = self.record(self.cx.types.as_object(resource.ty)?.element, rule);
        Some((self.text(resource.name), contents))
    }

    fn push_constants(&mut self, resource: &Resource, stages: Vec<Stage>) {
        let Some((name, contents)) = self.block(resource) else { return };
        let object = self.cx.types.as_object(resource.ty);
        let about = object.map_or_else(About::default, |it| self.about_resource(resource, it));
        let slot = self.cx.target.rewrites(Rewrite::PushConstantsInBuffer).then_some(resource.slot);
        let all = &mut self.interface.push_constants;
        match all.iter_mut().find(|it| it.name == name && it.contents == contents) {
            Some(twin) => add_stages(&mut twin.stages, &stages),
            None => all.push(model::PushConstants { name, contents, stages, slot, about }),
        }
    }

    fn shader_record(&mut self, resource: &Resource, stages: Vec<Stage>) {
        let Some((name, contents)) = self.block(resource) else { return };
        let all = &mut self.interface.shader_records;
        match all.iter_mut().find(|it| it.name == name && it.contents == contents) {
            Some(twin) => add_stages(&mut twin.stages, &stages),
            None => all.push(model::ShaderRecord { name, contents, stages }),
        }
    }

    fn resource(&mut self, resource: &Resource, stages: Vec<Stage>) -> Option<model::Resource> {
        let object = self.cx.types.as_object(resource.ty)?;
        let kind = match object.kind {
            ObjectKind::Sampler => model::ResourceKind::Sampler,
            ObjectKind::ComparisonSampler => model::ResourceKind::ComparisonSampler,
            ObjectKind::Image(shape) => {
                model::ResourceKind::Image(self.image(resource, object, shape))
            }
            ObjectKind::Buffer(kind, access) => model::ResourceKind::Buffer(model::Buffer {
                kind: buffer_kind(kind),
                writable: access.writable()
                    || matches!(kind, BufferKind::Append | BufferKind::Consume),
                contents: self.contents(resource, object, kind),
            }),
            _ => model::ResourceKind::AccelerationStructure,
        };
        let counter = resource.counter_slot.filter(|_| resource.usage.counter || resource.keep);
        Some(model::Resource {
            name: self.text(resource.name),
            set: resource.slot.set,
            binding: resource.slot.binding,
            kind,
            count: resource.count,
            counter_binding: counter.map(|slot| slot.binding),
            stages,
            about: self.about_resource(resource, object),
        })
    }

    fn contents(&mut self, resource: &Resource, object: Object, kind: BufferKind) -> model::Type {
        let rule = resource.rule(&self.cx.types, self.cx.options);
        let element = self.ty(object.element, rule, object.row_major);
        if let BufferKind::Constant | BufferKind::Texture = kind {
            return element;
        }
        // Storage buffers align an element no further than it asks.
        let layout = self.cx.types.layout(object.element, rule, object.row_major);
        let stride = layout.size.checked_next_multiple_of(layout.align).unwrap_or(layout.size);
        model::Type::Array { element: Box::new(element), count: None, stride }
    }

    fn image(&self, resource: &Resource, object: Object, shape: ImageShape) -> model::Image {
        const ATTACHMENT: u32 = spirv::Decoration::InputAttachmentIndex as u32;
        let storage = shape.access.writable();
        let has_format = resource.format != spirv::ImageFormat::Unknown;
        model::Image {
            dimension: match shape.dimension {
                Dimension::D1 => model::Dimension::D1,
                Dimension::D2 => model::Dimension::D2,
                Dimension::D3 => model::Dimension::D3,
                Dimension::Cube => model::Dimension::Cube,
                Dimension::Buffer => model::Dimension::Buffer,
                Dimension::Subpass => model::Dimension::Subpass,
            },
            arrayed: shape.arrayed,
            multisampled: shape.multisampled,
            scalar: scalar(self.cx.types.texel_scalar(object.element)),
            storage,
            readable: storage && resource.is_readable(self.cx.target),
            writable: storage && resource.is_writable(self.cx.target),
            atomic: resource.usage.atomic,
            format: has_format.then_some(resource.format),
            format_is_guessed: false,
            normalized: object.norm != Norm::None,
            compared: resource.usage.compared,
            sampled: resource.usage.sampled || resource.usage.compared,
            combined: resource.combined,
            input_attachment: resource.decorations.iter().find_map(|it| match it {
                Decoration::Literals(ATTACHMENT, operands) => operands.first().copied(),
                _ => None,
            }),
        }
    }

    fn constants(&mut self) {
        let mut seen = FastSet::default();
        for program in self.programs {
            for &id in &program.enums {
                self.enumeration(id);
            }
            for global in &program.globals {
                let Some(bits) = &global.exported_value else { continue };
                let element = self.cx.types.innermost(global.ty);
                let is_plain = !element.is_matrix()
                    && (element.is_numeric()
                        || matches!(self.cx.types.get(element), Type::Enum(_)));
                if is_plain && (self.programs.len() == 1 || seen.insert((global.name, bits))) {
                    self.constant(global.name, global.loc, global.ty, bits.clone());
                }
            }
            for &(name, loc, ty, bits) in &program.numbers {
                self.constant(name, loc, ty, vec![bits]);
            }
        }
    }

    fn constant(&mut self, name: Name, loc: Loc, ty: TypeId, bits: Vec<u64>) {
        let constant = model::Constant {
            name: self.text(name),
            ty: self.ty(ty, Rule::Scalar, true),
            bits,
            about: self.about(loc, ty),
        };
        self.interface.constants.push(constant);
    }
}

/// `counter_binding` is within the buffer's set, so a heap's counters in another are a resource of
/// their own.
fn distant_counter(buffer: &mut model::Resource, slot: Slot) -> Option<model::Resource> {
    let binding = buffer.counter_binding.take_if(|_| slot.set != buffer.set)?;
    let element = Box::new(model::Type::Scalar(model::Scalar::U32));
    let kind = model::ResourceKind::Buffer(model::Buffer {
        kind: model::BufferKind::Structured,
        writable: true,
        contents: model::Type::Array { element, count: None, stride: 4 },
    });
    let name = format!("{}@count", buffer.name);
    Some(model::Resource { name, set: slot.set, binding, kind, ..buffer.clone() })
}

fn buffer_kind(kind: BufferKind) -> model::BufferKind {
    match kind {
        BufferKind::Constant => model::BufferKind::Constant,
        BufferKind::Texture => model::BufferKind::Texture,
        BufferKind::Structured => model::BufferKind::Structured,
        BufferKind::Append => model::BufferKind::Append,
        BufferKind::Consume => model::BufferKind::Consume,
        BufferKind::ByteAddress => model::BufferKind::ByteAddress,
        BufferKind::Typed => model::BufferKind::Typed,
    }
}
