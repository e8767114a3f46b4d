//! What wgpu does with a module: naga reads it, validates it, and writes other SPIR-V for the driver.
//!
//! A module that was validated for wgpu is remembered, so that a job runs naga's translation of it
//! with no word from the test. A shape that is right on Vulkan and wrong through naga cannot pass.

use std::cell::RefCell;
use std::collections::HashSet;
use std::error::Error;

use hlsl_core::reflection::{Interface, Scalar};
use naga::back::{PipelineConstants, pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::compile::disassemble;

/// naga puts `ArrayStride` on arrays in workgroup memory (gfx-rs/wgpu#7696), and wgpu ignores what
/// the validation layers say of it.
pub(crate) const IGNORED_COMPLAINT: &str = "VUID-StandaloneSpirv-None-10684";

thread_local! {
    /// Each test has a thread of its own, so no test changes how another's modules run.
    static ACCEPTED: RefCell<HashSet<Vec<u32>>> = RefCell::default();
}

/// Fails the test unless wgpu could make a pipeline of the module, with its constants' defaults.
#[track_caller]
pub(crate) fn accept(words: &[u32]) {
    translate(words, &PipelineConstants::default());
    ACCEPTED.with_borrow_mut(|accepted| accepted.insert(words.to_vec()));
}

/// Whether this test has validated the module for wgpu.
pub(crate) fn is_accepted(words: &[u32]) -> bool {
    ACCEPTED.with_borrow(|accepted| accepted.contains(words))
}

/// Specialisation constants, given by id and bytes, as wgpu takes them.
pub(crate) fn constants(interface: &Interface, given: &[(u32, Vec<u8>)]) -> PipelineConstants {
    let mut constants = PipelineConstants::default();
    for (id, bytes) in given {
        let Some(constant) = interface.spec_constants.iter().find(|each| each.id == *id) else {
            continue;
        };
        let value = match constant.scalar {
            Scalar::Bool | Scalar::U32 => bytemuck::pod_read_unaligned::<u32>(bytes).into(),
            Scalar::I32 => bytemuck::pod_read_unaligned::<i32>(bytes).into(),
            Scalar::F32 => bytemuck::pod_read_unaligned::<f32>(bytes).into(),
            Scalar::F64 => bytemuck::pod_read_unaligned::<f64>(bytes),
            scalar => panic!("the harness cannot give wgpu a constant of type {scalar:?}"),
        };
        constants.insert(id.to_string(), value);
    }
    constants
}

/// The module that wgpu would hand to a Vulkan driver.
#[track_caller]
pub(crate) fn translate(words: &[u32], constants: &PipelineConstants) -> Vec<u32> {
    match read(words).and_then(|module| write(&module, constants)) {
        Ok(translated) => translated,
        Err(error) => panic!("{}\nnaga: {}", disassemble(words), causes(&*error)),
    }
}

/// As [`translate`], from WGSL.
#[track_caller]
pub(crate) fn translate_text(text: &str, constants: &PipelineConstants) -> Vec<u32> {
    // As in the glue: only browsers want this directive.
    let text = text.strip_prefix("enable subgroups;").unwrap_or(text);
    let module = naga::front::wgsl::parse_str(text).map_err(|it| it.emit_to_string(text).into());
    match module.and_then(|module| write(&module, constants)) {
        Ok(translated) => translated,
        Err(error) => panic!("{text}\nnaga: {}", causes(&*error)),
    }
}

fn causes(error: &dyn Error) -> String {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

fn read(words: &[u32]) -> Result<naga::Module, Box<dyn Error>> {
    // The options of `wgpu::Device::create_shader_module`.
    let reading = naga::front::spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: true,
        block_ctx_dump_prefix: None,
    };
    Ok(naga::front::spv::parse_u8_slice(bytemuck::cast_slice(words), &reading)?)
}

fn write(module: &naga::Module, constants: &PipelineConstants) -> Result<Vec<u32>, Box<dyn Error>> {
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module)?;
    let (module, info) = pipeline_constants::process_overrides(module, &info, None, constants)?;

    // The options of wgpu's Vulkan back end, for a device with only what Vulkan 1.3 requires.
    let writing = spv::Options {
        lang_version: (1, 6),
        flags: spv::WriterFlags::FORCE_POINT_SIZE,
        use_storage_input_output_16: false,
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: BoundsCheckPolicy::Restrict,
            image_load: BoundsCheckPolicy::Unchecked,
            binding_array: BoundsCheckPolicy::Unchecked,
        },
        ..Default::default()
    };
    Ok(spv::write_vec(&module, &info, &writing, None)?)
}

/// If naga dropped out of the harness, every other test would still pass, and prove less.
#[cfg(test)]
mod tests {
    use crate::{Job, compile, options, validate};

    #[test]
    #[should_panic(expected = "naga:")]
    fn a_module_that_naga_refuses_fails_the_test() {
        let source = "[maxvertexcount(1)]
            void main(point float x[1] : X, inout PointStream<float> points : Y) {}";
        let shader = compile(source, "-T gs_6_0");
        validate(&shader.words, &options("--host wgpu"));
    }

    #[test]
    fn a_job_runs_the_translation_with_its_constants() {
        // Made for Vulkan, so only naga's clamp can bring the write back to the last element.
        let source = "RWStructuredBuffer<uint> result; [[vk::constant_id(3)]] const uint VALUE = 1;
            [numthreads(1, 1, 1)] void main() { result[result[0]] = VALUE; }";
        let shader = compile(source, "-T cs_6_0");
        validate(&shader.words, &options("--host wgpu"));
        let job = Job::new(&shader).buffer("result", &[9u32, 0]).specialize(3, 5u32);
        assert_eq!(job.dispatch([1, 1, 1]).buffer::<u32>("result"), [9, 5]);
    }
}
