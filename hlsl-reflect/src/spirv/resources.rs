//! Descriptors and push constants.

use std::collections::{HashMap, HashSet};

use hlsl_core::Stage;
use hlsl_core::reflection::{
    Buffer, BufferKind, Count, Dimension, Image, Interface, PushConstants, Resource, ResourceKind,
    Type,
};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

use super::index::{Index, id, literal};
use super::malformed;
use super::types::Types;
use super::usage::Usage;
use crate::Error;

/// Ends the walk of an array that contains itself.
const MAX_DIMENSIONS: usize = 32;

/// `reached` holds the ids that each entry point uses.
pub(super) fn read(
    interface: &mut Interface,
    index: &Index,
    usage: &Usage,
    reached: &[(Stage, HashSet<u32>)],
    types: &mut Types,
) -> Result<(), Error> {
    let globals = index.module.types_global_values.iter();
    let variables = globals.filter(|global| global.class.opcode == Op::Variable);
    let variables: Vec<u32> = variables.filter_map(|variable| variable.result_id).collect();
    let counters = counters(&variables, index);
    let is_counter: HashSet<u32> = counters.values().copied().collect();
    for &variable in variables.iter().filter(|variable| !is_counter.contains(variable)) {
        let counter = counters.get(&variable);
        let uses = |ids: &HashSet<u32>| {
            ids.contains(&variable) || counter.is_some_and(|c| ids.contains(c))
        };
        let users = reached.iter().filter(|(_, ids)| uses(ids));
        let stages: Vec<Stage> = users.map(|(stage, _)| *stage).collect();

        let (class, pointee) = index.variable(variable)?;
        if class == StorageClass::PushConstant {
            let mut block = PushConstants::default();
            block.name = index.name(variable, None).unwrap_or("push_constants").to_owned();
            block.contents = types.block(pointee)?;
            add(&mut interface.push_constants, block, stages, |block| &mut block.stages);
        } else if let Some(binding) = index.decoration(variable, None, Decoration::Binding) {
            let set = set_of(variable, index);
            let (ty, count) = strip_arrays(pointee, index)?;
            // GLSL leaves the variable of a block without an instance name nameless.
            let name = index.name(variable, None).or(index.name(ty, None));
            let mut resource = Resource::default();
            resource.name = name.map_or(format!("set{set}_binding{binding}"), str::to_owned);
            resource.set = set;
            resource.binding = binding;
            resource.count = count;
            resource.kind = kind(variable, class, ty, index, usage, types)?;
            resource.counter_binding =
                counter.and_then(|&counter| index.decoration(counter, None, Decoration::Binding));
            add(&mut interface.resources, resource, stages, |resource| &mut resource.stages);
        }
    }
    Ok(())
}

/// Adds `item`, which lacks its stages. Each entry point may have its own variable for one
/// resource, and those become one item.
fn add<T: PartialEq>(
    list: &mut Vec<T>,
    mut item: T,
    mut stages: Vec<Stage>,
    stages_of: fn(&mut T) -> &mut Vec<Stage>,
) {
    let twin = list.iter_mut().position(|known| {
        stages_of(&mut item).clone_from(stages_of(known));
        *known == item
    });
    let position = twin.unwrap_or_else(|| {
        stages_of(&mut item).clear();
        list.push(item);
        list.len() - 1
    });
    let all = stages_of(&mut list[position]);
    all.append(&mut stages);
    all.sort_unstable();
    all.dedup();
}

fn set_of(variable: u32, index: &Index) -> u32 {
    index.decoration(variable, None, Decoration::DescriptorSet).unwrap_or(0)
}

/// Each buffer's counter, known by a decoration or by the name that glslang or DXC gives it.
fn counters(variables: &[u32], index: &Index) -> HashMap<u32, u32> {
    let by_name: HashMap<&str, u32> =
        variables.iter().filter_map(|&id| Some((index.name(id, None)?, id))).collect();
    let counter_of = |buffer: u32| {
        let named = || {
            let name = index.name(buffer, None)?;
            let names = [format!("{name}@count"), format!("counter.var.{name}")];
            names.iter().find_map(|name| by_name.get(name.as_str()))
        };
        let counter = *index.counters.get(&buffer).or_else(named)?;
        (set_of(counter, index) == set_of(buffer, index)).then_some((buffer, counter))
    };
    variables.iter().filter_map(|&buffer| counter_of(buffer)).collect()
}

fn strip_arrays(mut ty: u32, index: &Index) -> Result<(u32, Count), Error> {
    let mut count = Count::One;
    for _ in 0..MAX_DIMENSIONS {
        let array = index.definition(ty)?;
        count = match (array.class.opcode, count) {
            (Op::TypeRuntimeArray, _) | (Op::TypeArray, Count::Unbounded) => Count::Unbounded,
            (Op::TypeArray, Count::Array(outer)) => {
                Count::Array(outer.saturating_mul(index.length(array)?))
            }
            (Op::TypeArray, _) => Count::Array(index.length(array)?),
            _ => return Ok((ty, count)),
        };
        ty = id(array, 0)?;
    }
    Err(malformed("an array of descriptors has too many dimensions"))
}

fn kind(
    variable: u32,
    class: StorageClass,
    ty: u32,
    index: &Index,
    usage: &Usage,
    types: &mut Types,
) -> Result<ResourceKind, Error> {
    let definition = index.definition(ty)?;
    Ok(match definition.class.opcode {
        Op::TypeStruct => ResourceKind::Buffer(buffer(variable, class, ty, index, types)?),
        Op::TypeImage => ResourceKind::Image(image(variable, definition, index, usage, types)?),
        Op::TypeSampledImage => {
            let inner = index.definition(id(definition, 0)?)?;
            let mut image = image(variable, inner, index, usage, types)?;
            image.combined = image.dimension != Dimension::Buffer;
            ResourceKind::Image(image)
        }
        Op::TypeSampler if usage.compared.contains(&variable) => ResourceKind::ComparisonSampler,
        Op::TypeSampler => ResourceKind::Sampler,
        Op::TypeAccelerationStructureKHR => ResourceKind::AccelerationStructure,
        _ => return Err(Error::new(format!("%{variable} is no descriptor that HLSL has"))),
    })
}

fn buffer(
    variable: u32,
    class: StorageClass,
    block: u32,
    index: &Index,
    types: &mut Types,
) -> Result<Buffer, Error> {
    let mut buffer = Buffer::default();
    if class == StorageClass::Uniform && !index.has(block, None, Decoration::BufferBlock) {
        buffer.contents = Type::Struct(types.block(block)?);
        return Ok(buffer);
    }
    let definition = index.definition(block)?;
    let members = definition.operands.len() as u32;
    buffer.writable = !index.has(variable, None, Decoration::NonWritable)
        && !(0..members).all(|member| index.has(block, Some(member), Decoration::NonWritable));
    let is_array = members == 1
        && index.definition(id(definition, 0)?)?.class.opcode == Op::TypeRuntimeArray
        && index.decoration(block, Some(0), Decoration::Offset) == Some(0);
    if !is_array {
        buffer.kind = BufferKind::Texture;
        buffer.contents = Type::Struct(types.block(block)?);
        return Ok(buffer);
    }
    buffer.contents = types.member(block, 0, 0)?;
    buffer.kind = match index.name(block, None).unwrap_or_default() {
        name if name.contains("AppendStructuredBuffer") => BufferKind::Append,
        name if name.contains("ConsumeStructuredBuffer") => BufferKind::Consume,
        name if name.contains("ByteAddressBuffer") => BufferKind::ByteAddress,
        _ => BufferKind::Structured,
    };
    Ok(buffer)
}

fn image(
    variable: u32,
    ty: &Instruction,
    index: &Index,
    usage: &Usage,
    types: &Types,
) -> Result<Image, Error> {
    let [_, Operand::Dim(dimension), _, _, _, _, Operand::ImageFormat(format), ..] =
        ty.operands[..]
    else {
        return Err(malformed(format!("%{variable} is not an image")));
    };
    let mut image = Image::default();
    image.dimension = match dimension {
        Dim::Dim1D => Dimension::D1,
        Dim::Dim3D => Dimension::D3,
        Dim::DimCube => Dimension::Cube,
        Dim::DimBuffer => Dimension::Buffer,
        Dim::DimSubpassData => Dimension::Subpass,
        _ => Dimension::D2,
    };
    image.scalar = types.scalar(id(ty, 0)?)?;
    image.compared = literal(ty, 2)? == 1 || usage.compared.contains(&variable);
    image.arrayed = literal(ty, 3)? == 1;
    image.multisampled = literal(ty, 4)? == 1;
    image.storage = literal(ty, 5)? == 2 && image.dimension != Dimension::Subpass;
    image.readable = image.storage && !index.has(variable, None, Decoration::NonReadable);
    image.writable = image.storage && !index.has(variable, None, Decoration::NonWritable);
    image.format = (format != ImageFormat::Unknown).then_some(format);
    image.sampled = usage.sampled.contains(&variable);
    image.input_attachment = index.decoration(variable, None, Decoration::InputAttachmentIndex);
    Ok(image)
}
