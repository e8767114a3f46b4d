//! Shaders with their inputs, and what they leave behind.

use std::ffi::CString;

use ash::vk;
use bytemuck::Pod;
use hlsl_core::{Compiled, Stage};

use crate::compile::compile;
use crate::descriptors::{Descriptors, Output};
use crate::gpu::COMPLAINTS;
use crate::image::Image;
use crate::turn::Turn;
use crate::wgpu;

/// Runs one workgroup of a compute shader whose only resource is the buffer `result`, of `len`
/// zeroed elements, and returns that buffer. It must be the same with and without `-Od`.
#[track_caller]
pub fn evaluate<T: Pod + PartialEq + std::fmt::Debug>(
    source: &str,
    flags: &str,
    len: usize,
) -> Vec<T> {
    let run = |shader: &Compiled| {
        let job = Job::new(shader).buffer("result", &vec![T::zeroed(); len]);
        job.dispatch([1, 1, 1]).buffer::<T>("result")
    };
    let optimized = run(&compile(source, flags));
    let plain = run(&compile(source, &format!("{flags} -Od")));
    let same = bytemuck::cast_slice::<T, u8>(&optimized) == bytemuck::cast_slice(&plain);
    assert!(same || optimized == plain, "-Od gives {plain:?}, the default {optimized:?}");
    optimized
}

pub(crate) enum Input {
    Bytes(Vec<u8>),
    Image(Image),
    Sampler(vk::SamplerCreateInfo<'static>),
    AccelerationStructure(vk::AccelerationStructureKHR),
}

/// Shaders with their inputs.
///
/// Resources go by their HLSL names, loose globals by `$Globals`. Give a name once for each element
/// of an array. Counters start at zero, and samplers clamp and take the nearest texel, unless given.
pub struct Job<'a> {
    pub(crate) modules: Vec<&'a Compiled>,
    inputs: Vec<(String, Input)>,
    push_constants: Vec<u8>,
    /// Each specialisation constant's id and bytes.
    constants: Vec<(u32, Vec<u8>)>,
}

/// What [`Job::run`] has prepared for a pipeline.
pub struct Pipeline<'a> {
    pub layout: vk::PipelineLayout,
    /// Every entry point of every module, in the order of their interfaces.
    pub stages: &'a [vk::PipelineShaderStageCreateInfo<'a>],
}

impl<'a> Job<'a> {
    pub fn new(module: &'a Compiled) -> Self {
        Job {
            modules: vec![module],
            inputs: Vec::new(),
            push_constants: Vec::new(),
            constants: Vec::new(),
        }
    }

    /// Adds the stages of a module that was compiled separately.
    pub fn with(mut self, module: &'a Compiled) -> Self {
        self.modules.push(module);
        self
    }

    /// Fills a uniform or storage buffer.
    pub fn buffer<T: Pod>(self, name: &str, elements: &[T]) -> Self {
        self.input(name, Input::Bytes(bytemuck::cast_slice(elements).to_vec()))
    }

    /// Sets a buffer's counter.
    pub fn counter(self, name: &str, count: u32) -> Self {
        self.buffer(&format!("{name}@count"), &[count])
    }

    /// Fills a texture, storage image or texel buffer.
    pub fn image(self, name: &str, image: Image) -> Self {
        self.input(name, Input::Image(image))
    }

    /// Describes a sampler. That of a combined image sampler is `NAME@sampler`.
    pub fn sampler(self, name: &str, info: vk::SamplerCreateInfo<'static>) -> Self {
        self.input(name, Input::Sampler(info))
    }

    /// Binds a structure that was built in the turn that [`run`](Self::run) is given.
    pub fn acceleration_structure(self, name: &str, handle: vk::AccelerationStructureKHR) -> Self {
        self.input(name, Input::AccelerationStructure(handle))
    }

    /// Sets the push constants, from byte 0.
    pub fn push<T: Pod>(mut self, value: &T) -> Self {
        self.push_constants = bytemuck::bytes_of(value).to_vec();
        self
    }

    /// Sets a specialisation constant. A `bool` is a `u32`.
    pub fn specialize<T: Pod>(mut self, constant_id: u32, value: T) -> Self {
        self.constants.push((constant_id, bytemuck::bytes_of(&value).to_vec()));
        self
    }

    fn input(mut self, name: &str, input: Input) -> Self {
        self.inputs.push((name.to_owned(), input));
        self
    }

    pub(crate) fn inputs(&self, name: &str) -> Vec<&Input> {
        self.inputs.iter().filter(|input| input.0 == name).map(|input| &input.1).collect()
    }

    /// Runs a compute shader.
    pub fn dispatch(&self, groups: [u32; 3]) -> Results {
        self.dispatch_in(&mut Turn::start(), groups)
    }

    /// Runs a compute shader that needs what was made earlier in `turn`.
    pub fn dispatch_in(&self, turn: &mut Turn, [x, y, z]: [u32; 3]) -> Results {
        let bind_point = vk::PipelineBindPoint::COMPUTE;
        self.run(turn, bind_point, |turn, parts| unsafe {
            let device = &turn.gpu.device;
            let info = vk::ComputePipelineCreateInfo::default().layout(parts.layout);
            let infos = [info.stage(parts.stages[0])];
            let made = device.create_compute_pipelines(vk::PipelineCache::null(), &infos, None);
            turn.bind_pipeline(bind_point, made.map_err(|failure| failure.1));
            device.cmd_dispatch(turn.commands, x, y, z);
        })
    }

    /// Binds the resources, lets `record` make a pipeline and record its work, and runs that.
    pub fn run(
        &self,
        turn: &mut Turn,
        bind_point: vk::PipelineBindPoint,
        record: impl FnOnce(&mut Turn, &Pipeline),
    ) -> Results {
        let descriptors = Descriptors::new(turn, self);
        let layout = self.bind(turn, bind_point, &descriptors);
        let entries = self.entry_points(turn);
        let (map, data) = self.specialization();
        let specialization = vk::SpecializationInfo::default().map_entries(&map).data(&data);
        let stage =
            vk::PipelineShaderStageCreateInfo::default().specialization_info(&specialization);
        let stages = entries
            .iter()
            .map(|(module, flag, name)| stage.module(*module).stage(*flag).name(name));
        turn.barrier();
        // A driver may crash on what the layers have already refused.
        turn.check();
        record(turn, &Pipeline { layout, stages: &stages.collect::<Vec<_>>() });

        let download = |(name, output): &(String, Output)| match output {
            Output::Buffer(buffer) => (name.clone(), *buffer),
            Output::Image(image) => (name.clone(), turn.download(image)),
        };
        let buffers: Vec<_> = descriptors.outputs.iter().map(download).collect();
        turn.flush();
        Results(buffers.into_iter().map(|(name, buffer)| (name, turn.read(buffer))).collect())
    }

    fn specialization(&self) -> (Vec<vk::SpecializationMapEntry>, Vec<u8>) {
        let mut map = Vec::new();
        let mut data = Vec::new();
        for &(constant_id, ref bytes) in &self.constants {
            let offset = data.len() as u32;
            map.push(vk::SpecializationMapEntry { constant_id, offset, size: bytes.len() });
            data.extend(bytes);
        }
        (map, data)
    }

    fn bind(
        &self,
        turn: &mut Turn,
        bind_point: vk::PipelineBindPoint,
        descriptors: &Descriptors,
    ) -> vk::PipelineLayout {
        let device = &turn.gpu.device;
        let commands = turn.commands;
        let (layouts, sets): (Vec<_>, Vec<_>) = descriptors.sets(turn).into_iter().unzip();
        let all = vk::ShaderStageFlags::ALL;
        let mut pushed = self.push_constants.clone();
        pushed.resize(pushed.len().max(128).next_multiple_of(4), 0);
        let ranges = [vk::PushConstantRange::default().stage_flags(all).size(pushed.len() as u32)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
        unsafe {
            let layout =
                device.create_pipeline_layout(&info.push_constant_ranges(&ranges), None).unwrap();
            turn.defer(move |device| device.destroy_pipeline_layout(layout, None));
            if !sets.is_empty() {
                device.cmd_bind_descriptor_sets(commands, bind_point, layout, 0, &sets, &[]);
            }
            device.cmd_push_constants(commands, layout, all, 0, &pushed);
            layout
        }
    }

    fn entry_points(
        &self,
        turn: &mut Turn,
    ) -> Vec<(vk::ShaderModule, vk::ShaderStageFlags, CString)> {
        let mut entries = Vec::new();
        for compiled in &self.modules {
            let module = self.shader_module(turn, compiled);
            for entry in &compiled.interface.entry_points {
                entries.push((
                    module,
                    stage_flag(entry.stage),
                    CString::new(&*entry.name).unwrap(),
                ));
            }
        }
        entries
    }

    fn shader_module(&self, turn: &mut Turn, compiled: &Compiled) -> vk::ShaderModule {
        let constants = || wgpu::constants(&compiled.interface, &self.constants);
        let translated = match &compiled.wgsl {
            Some(text) => Some(wgpu::translate_text(text, &constants())),
            None if wgpu::is_accepted(&compiled.words) => {
                Some(wgpu::translate(&compiled.words, &constants()))
            }
            None => None,
        };
        let words = translated.as_ref().unwrap_or(&compiled.words);
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        let made = unsafe { turn.gpu.device.create_shader_module(&info, None) };
        if translated.is_some() {
            COMPLAINTS.lock().unwrap().retain(|text| !text.contains(wgpu::IGNORED_COMPLAINT));
        }
        turn.check();
        let module = made.unwrap();
        turn.defer(move |device| unsafe { device.destroy_shader_module(module, None) });
        module
    }
}

impl Turn {
    /// Binds a pipeline that has just been made, and destroys it when the turn ends.
    pub fn bind_pipeline(
        &mut self,
        bind_point: vk::PipelineBindPoint,
        made: Result<Vec<vk::Pipeline>, vk::Result>,
    ) -> vk::Pipeline {
        self.check();
        let pipeline = made.unwrap()[0];
        self.defer(move |device| unsafe { device.destroy_pipeline(pipeline, None) });
        unsafe { self.gpu.device.cmd_bind_pipeline(self.commands, bind_point, pipeline) };
        pipeline
    }
}

fn stage_flag(stage: Stage) -> vk::ShaderStageFlags {
    use vk::ShaderStageFlags as Flags;
    match stage {
        Stage::Vertex => Flags::VERTEX,
        Stage::Hull => Flags::TESSELLATION_CONTROL,
        Stage::Domain => Flags::TESSELLATION_EVALUATION,
        Stage::Geometry => Flags::GEOMETRY,
        Stage::Amplification => Flags::TASK_EXT,
        Stage::Mesh => Flags::MESH_EXT,
        Stage::Pixel => Flags::FRAGMENT,
        Stage::Compute => Flags::COMPUTE,
        Stage::RayGeneration => Flags::RAYGEN_KHR,
        Stage::Intersection => Flags::INTERSECTION_KHR,
        Stage::AnyHit => Flags::ANY_HIT_KHR,
        Stage::ClosestHit => Flags::CLOSEST_HIT_KHR,
        Stage::Miss => Flags::MISS_KHR,
        Stage::Callable => Flags::CALLABLE_KHR,
        _ => panic!("the harness does not know the stage {stage:?}"),
    }
}

/// The contents of a job's resources after it has run.
pub struct Results(Vec<(String, Vec<u8>)>);

impl Results {
    /// A buffer's elements, or the texels of an image's first level. Those of an array of
    /// resources follow one another.
    #[track_caller]
    pub fn buffer<T: Pod>(&self, name: &str) -> Vec<T> {
        let parts: Vec<_> = self.0.iter().filter(|part| part.0 == name).collect();
        assert!(!parts.is_empty(), "the shader does not use `{name}`");
        parts.iter().flat_map(|part| decode(&part.1)).collect()
    }

    /// A buffer's counter.
    #[track_caller]
    pub fn counter(&self, name: &str) -> u32 {
        self.buffer(&format!("{name}@count"))[0]
    }
}

pub(crate) fn decode<T: Pod>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}
