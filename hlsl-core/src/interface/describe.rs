//! Builds the model of a finished module.

use super::layout::{Collector, scalar};
use super::{Declared, needs};
use crate::base::hash::{FastMap, FastSet};
use crate::base::options::{Slot, Stage};
use crate::context::Context;
use crate::hir::Program;
use crate::ir::{Decoration, Module, Resource, ResourceClass};
use crate::model::{self, About, Interface};
use crate::types::layout::Rule;
use crate::types::{BufferKind, Dimension, ImageShape, Object, ObjectKind, Type};

/// Leaves the capabilities and extensions empty.
pub fn build(
    cx: &Context,
    module: &Module,
    declared: &Declared,
    programs: &[Program],
) -> Interface {
    let mut collector = Collector::new(cx);
    collector.resources(module);
    collector.constants(programs);
    for constant in module.spec_constants.iter().filter(|constant| constant.live) {
        collector.interface.spec_constants.push(model::SpecConstant {
            name: collector.text(constant.name),
            id: constant.id,
            scalar: scalar(module.ty(constant.default).element()),
            default: module.constant(constant.default).unwrap_or(0),
            about: About::default(),
        });
    }
    let mut interface = collector.interface;
    interface.spec_constants.sort_by_key(|constant| constant.id);
    interface.entry_points = declared.entry_points.clone();
    interface.entry_points.sort_by_key(|entry| entry.stage);
    interface.sampler_pairs = needs::sampler_pairs(module);
    interface.needs = needs::find(cx, module);
    interface.spirv_minor_version = module.version;
    interface
}

fn add_stages(stages: &mut Vec<Stage>, more: &[Stage]) {
    stages.extend(more);
    stages.sort_unstable();
    stages.dedup();
}

impl Collector<'_, '_> {
    fn resources(&mut self, module: &Module) {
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
                *first_declared.entry(place).or_insert(at)
            } else {
                at
            };
            match resource.class {
                _ if !resource.is_emitted() => {}
                ResourceClass::PushConstant => self.push_constants(resource, stages),
                ResourceClass::ShaderRecord => self.shader_record(resource, stages),
                ResourceClass::Descriptor => {
                    let Some(mut new) = self.resource(resource, stages) else { continue };
                    let counter =
                        resource.counter_slot.and_then(|at| distant_counter(&mut new, at));
                    for new in [new].into_iter().chain(counter) {
                        let place = (resource.name, new.set, new.binding);
                        let twins = by_place.entry(place).or_default();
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
        listed.sort_by_key(|it| it.0);
        self.interface.resources = listed.into_iter().map(|it| it.1).collect();
    }

    fn block(&mut self, resource: &Resource) -> Option<(String, usize)> {
        let rule = resource.rule(&self.cx.types, self.cx.options);
        let contents = self.record(self.cx.types.as_object(resource.ty)?.element, rule);
        Some((self.text(resource.name), contents))
    }

    fn push_constants(&mut self, resource: &Resource, stages: Vec<Stage>) {
        let Some((name, contents)) = self.block(resource) else { return };
        let all = &mut self.interface.push_constants;
        match all.iter_mut().find(|it| it.name == name && it.contents == contents) {
            Some(twin) => add_stages(&mut twin.stages, &stages),
            None => {
                all.push(model::PushConstants { name, contents, stages, about: About::default() })
            }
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
            about: About::default(),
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
            format: has_format.then_some(resource.format),
            format_is_guessed: false,
            normalized: false,
            compared: resource.usage.compared,
            sampled: resource.usage.sampled || resource.usage.compared,
            combined: resource.combined,
            input_attachment: resource.decorations.iter().find_map(|it| match it {
                Decoration::Literals(ATTACHMENT, operands) => operands.first().copied(),
                _ => None,
            }),
        }
    }

    fn constants(&mut self, programs: &[Program]) {
        let mut seen = FastSet::default();
        for program in programs {
            for &id in &program.enums {
                self.enumeration(id);
            }
            for global in &program.globals {
                let Some(bits) = &global.exported_value else { continue };
                let is_plain = !global.ty.is_matrix()
                    && (global.ty.is_numeric()
                        || matches!(self.cx.types.get(global.ty), Type::Enum(_)));
                if is_plain && (programs.len() == 1 || seen.insert((global.name, bits))) {
                    let (name, ty) =
                        (self.text(global.name), self.ty(global.ty, Rule::Scalar, true));
                    self.interface.constants.push(model::Constant {
                        name,
                        ty,
                        bits: bits.clone(),
                        about: About::default(),
                    });
                }
            }
        }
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
    }
}
