//! The interface of a module that any compiler made, read from its decorations.
//!
//! The module is not assumed to be valid: whatever is missing or absurd is an error.

mod index;
mod needs;
mod resources;
mod types;
mod usage;

use hlsl_core::Stage;
use hlsl_core::reflection::{EntryPoint, Interface, SpecConstant, StageVariable};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, ExecutionMode, ExecutionModel, MAGIC_NUMBER, Op, StorageClass};

use crate::Error;
use index::Index;
use types::Types;
use usage::Usage;

/// The words of a `.spv` file in either byte order.
///
/// # Errors
///
/// The bytes are not whole words, or do not start with SPIR-V's magic number.
pub fn spirv_words(bytes: &[u8]) -> Result<Vec<u32>, Error> {
    let (words, rest) = bytes.as_chunks();
    let decode = match words.first() {
        Some(&first) if u32::from_le_bytes(first) == MAGIC_NUMBER => u32::from_le_bytes,
        Some(&first) if u32::from_be_bytes(first) == MAGIC_NUMBER => u32::from_be_bytes,
        _ => return Err(Error::new("not SPIR-V: the magic number is missing")),
    };
    if !rest.is_empty() {
        return Err(malformed("its size is not a multiple of four bytes"));
    }
    Ok(words.iter().map(|&word| decode(word)).collect())
}

/// Reads a module's entry points, resources and layouts.
///
/// SPIR-V keeps less than HLSL does. A `bool` in a buffer reads as `uint`, a word of bit-fields as
/// one integer, and whatever has lost its name is called after its place, as in `set0_binding2`.
///
/// # Errors
///
/// The module is malformed, or its interface has a type that HLSL lacks.
pub fn read_interface(words: &[u32]) -> Result<Interface, Error> {
    let module = index::load(words)?;
    let index = Index::new(&module);
    let usage = Usage::new(&module, &index);
    let mut types = Types::new(&index);
    let mut interface = Interface::default();
    let mut reached = Vec::new();
    for instruction in &module.entry_points {
        let entry = entry_point(instruction, &index, &mut types)?;
        reached.push((entry.stage, usage.reached_from(index::id(instruction, 1)?)));
        interface.entry_points.push(entry);
    }
    interface.entry_points.sort_by_key(|entry| entry.stage);
    resources::read(&mut interface, &index, &usage, &reached, &mut types)?;
    for instruction in &module.types_global_values {
        interface.spec_constants.extend(spec_constant(instruction, &index, &types)?);
    }
    interface.spec_constants.sort_by_key(|constant| constant.id);
    interface.structs = types.finish();
    interface.sampler_pairs = needs::sampler_pairs(&index, &usage);
    interface.needs = needs::find(&index, &usage);
    interface.spirv_minor_version = module.header.as_ref().map_or(0, |it| it.version().1);
    for operand in module.capabilities.iter().chain(&module.extensions).flat_map(|i| &i.operands) {
        match operand {
            Operand::Capability(name) => interface.capabilities.push(*name),
            Operand::LiteralString(name) => interface.extensions.push(name.clone()),
            _ => {}
        }
    }
    Ok(interface)
}

fn malformed(problem: impl std::fmt::Display) -> Error {
    Error::new(format!("malformed SPIR-V: {problem}"))
}

fn entry_point(entry: &Instruction, index: &Index, types: &mut Types) -> Result<EntryPoint, Error> {
    let [
        Operand::ExecutionModel(model),
        Operand::IdRef(function),
        Operand::LiteralString(name),
        listed @ ..,
    ] = &entry.operands[..]
    else {
        return Err(malformed("an entry point lacks its operands"));
    };
    let mut entry = EntryPoint::new(name, stage(*model)?);
    entry.workgroup_size = workgroup_size(*function, index);
    for id in listed.iter().filter_map(Operand::id_ref_any) {
        let Some(location) = index.decoration(id, None, Decoration::Location) else { continue };
        let (class, pointee) = index.variable(id)?;
        let (list, prefix) = match class {
            StorageClass::Input => (&mut entry.inputs, "in.var."),
            StorageClass::Output => (&mut entry.outputs, "out.var."),
            _ => continue,
        };
        let mut variable = StageVariable::default();
        variable.location = location;
        variable.ty = types.stage_type(pointee)?;
        variable.name = match index.name(id, None) {
            Some(name) => {
                // DXC names a stage variable after its semantic.
                variable.semantic = name.strip_prefix(prefix).unwrap_or_default().to_owned();
                name.strip_prefix(prefix).unwrap_or(name).to_owned()
            }
            None => format!("location{location}"),
        };
        list.push(variable);
    }
    Ok(entry)
}

fn stage(model: ExecutionModel) -> Result<Stage, Error> {
    Ok(match model {
        ExecutionModel::Vertex => Stage::Vertex,
        ExecutionModel::TessellationControl => Stage::Hull,
        ExecutionModel::TessellationEvaluation => Stage::Domain,
        ExecutionModel::Geometry => Stage::Geometry,
        ExecutionModel::TaskNV | ExecutionModel::TaskEXT => Stage::Amplification,
        ExecutionModel::MeshNV | ExecutionModel::MeshEXT => Stage::Mesh,
        ExecutionModel::Fragment => Stage::Pixel,
        ExecutionModel::GLCompute => Stage::Compute,
        ExecutionModel::RayGenerationKHR => Stage::RayGeneration,
        ExecutionModel::IntersectionKHR => Stage::Intersection,
        ExecutionModel::AnyHitKHR => Stage::AnyHit,
        ExecutionModel::ClosestHitKHR => Stage::ClosestHit,
        ExecutionModel::MissKHR => Stage::Miss,
        ExecutionModel::CallableKHR => Stage::Callable,
        ExecutionModel::Kernel => return Err(Error::new("an OpenCL kernel is not a shader")),
    })
}

/// Where specialisation constants give the size, this is their default.
fn workgroup_size(function: u32, index: &Index) -> Option<[u32; 3]> {
    let evaluate = |sizes: &[Operand]| {
        let size = |operand: &Operand| match *operand {
            Operand::LiteralBit32(size) => Some(size),
            _ => u32::try_from(index.constant(operand.id_ref_any()?)?).ok(),
        };
        let [x, y, z] = sizes else { return None };
        Some([size(x)?, size(y)?, size(z)?])
    };
    let declared = index.modes(function).iter().find_map(|mode| match mode {
        [
            Operand::ExecutionMode(ExecutionMode::LocalSize | ExecutionMode::LocalSizeId),
            sizes @ ..,
        ] => evaluate(sizes),
        _ => None,
    });
    // A constant that is the `WorkgroupSize` built-in overrides the mode.
    index.workgroup_size_constant().and_then(|constant| evaluate(&constant.operands)).or(declared)
}

fn spec_constant(
    instruction: &Instruction,
    index: &Index,
    types: &Types,
) -> Result<Option<SpecConstant>, Error> {
    let (Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse, Some(id), Some(ty)) =
        (instruction.class.opcode, instruction.result_id, instruction.result_type)
    else {
        return Ok(None);
    };
    let Some(spec_id) = index.decoration(id, None, Decoration::SpecId) else { return Ok(None) };
    let mut constant = SpecConstant::default();
    constant.name = index.name(id, None).map_or(format!("constant{spec_id}"), str::to_owned);
    constant.id = spec_id;
    constant.scalar = types.scalar(ty)?;
    let mask = u64::MAX >> (64 - 8 * constant.scalar.size());
    constant.default = index.constant(id).unwrap_or(0) & mask;
    Ok(Some(constant))
}
