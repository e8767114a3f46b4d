//! Draws with any set of graphics stages.

use ash::vk;
use bytemuck::Pod;
use hlsl_core::Stage;
use hlsl_core::reflection::{EntryPoint, Scalar, StageVariable, Type};

use crate::image::{DeviceImage, GENERAL, Image};
use crate::job::{Job, Pipeline, Results, decode};
use crate::turn::Turn;

/// One draw call. The viewport is Vulkan's: y = -1 is the top row.
///
/// There is a target of four 32-bit channels, cleared to zero, for each output of the pixel shader,
/// and a depth buffer, cleared to 1, that is always written.
#[derive(Clone)]
pub struct Draw {
    /// The width, height and layers of the targets.
    pub size: [u32; 3],
    /// The number of vertices or, with a mesh shader, of workgroups.
    pub count: u32,
    pub instances: u32,
    pub first_vertex: u32,
    pub first_instance: u32,
    /// With a hull shader, patches of `patch_size` vertices are drawn instead.
    pub topology: vk::PrimitiveTopology,
    pub patch_size: u32,
    pub cull: vk::CullModeFlags,
    pub front_face: vk::FrontFace,
    /// The vertex shader's inputs as 32-bit scalars, packed tightly in declaration order.
    pub vertex_data: Vec<u8>,
}

impl Default for Draw {
    /// One triangle on 8 by 8 pixels.
    fn default() -> Self {
        Draw {
            size: [8, 8, 1],
            count: 3,
            instances: 1,
            first_vertex: 0,
            first_instance: 0,
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            patch_size: 3,
            cull: vk::CullModeFlags::NONE,
            front_face: vk::FrontFace::COUNTER_CLOCKWISE,
            vertex_data: Vec::new(),
        }
    }
}

impl Draw {
    /// Draws these vertices.
    pub fn vertices<T: Pod>(vertices: &[T]) -> Draw {
        let vertex_data = bytemuck::cast_slice(vertices).to_vec();
        Draw { count: vertices.len() as u32, vertex_data, ..Draw::default() }
    }
}

/// What a draw leaves behind. Pixels are in rows from the top, layer after layer.
pub struct Frame {
    /// The job's buffers and images.
    pub resources: Results,
    pub depth: Vec<f32>,
    width: u32,
    targets: Vec<Vec<u8>>,
}

impl Frame {
    /// A pixel of the first target.
    pub fn pixel(&self, x: u32, y: u32) -> [f32; 4] {
        self.target(0)[(y * self.width + x) as usize]
    }

    /// All the pixels of one target. `T` is `f32`, `u32` or `i32`, as the shader's output is.
    pub fn target<T: Pod>(&self, index: usize) -> Vec<[T; 4]> {
        decode(&self.targets[index])
    }
}

impl Job<'_> {
    /// Draws with all the entry points of the job's modules.
    pub fn draw(&self, draw: &Draw) -> Frame {
        use vk::ImageUsageFlags as Usage;
        let turn = &mut Turn::start();
        let mesh = self.entry(Stage::Mesh).is_some();
        if mesh {
            turn.gpu.require(ash::ext::mesh_shader::NAME);
        }
        let formats = target_formats(self.entry(Stage::Pixel));
        let pixels = draw.size.iter().product::<u32>() as usize;
        let mut target = |image, usage| turn.image(&image, vk::ImageViewType::TYPE_2D_ARRAY, usage);
        let cleared = |&format| Image::new(format, draw.size, &vec![[0u32; 4]; pixels]);
        let targets: Vec<_> =
            formats.iter().map(|format| target(cleared(format), Usage::COLOR_ATTACHMENT)).collect();
        let depth = Image::new(DEPTH, draw.size, &vec![1f32; pixels]);
        let depth = target(depth, Usage::DEPTH_STENCIL_ATTACHMENT);

        let mut buffers = Vec::new();
        let resources = self.run(turn, vk::PipelineBindPoint::GRAPHICS, |turn, parts| {
            self.bind_graphics_pipeline(turn, parts, draw, &formats);
            record(turn, draw, mesh, &targets, &depth);
            buffers.extend(targets.iter().chain([&depth]).map(|image| turn.download(image)));
        });
        let mut targets: Vec<_> = buffers.into_iter().map(|buffer| turn.read(buffer)).collect();
        let depth = decode(&targets.pop().unwrap());
        Frame { resources, depth, width: draw.size[0], targets }
    }

    fn entry(&self, stage: Stage) -> Option<&EntryPoint> {
        let mut entries = self.modules.iter().flat_map(|module| &module.interface.entry_points);
        entries.find(|entry| entry.stage == stage)
    }

    fn bind_graphics_pipeline(
        &self,
        turn: &mut Turn,
        parts: &Pipeline,
        draw: &Draw,
        formats: &[vk::Format],
    ) {
        let (attributes, stride) = vertex_attributes(self.entry(Stage::Vertex));
        let bindings = [vk::VertexInputBindingDescription::default().stride(stride)];
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(if stride == 0 { &[] } else { &bindings })
            .vertex_attribute_descriptions(&attributes);
        let topology =
            self.entry(Stage::Hull).map_or(draw.topology, |_| vk::PrimitiveTopology::PATCH_LIST);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        let tessellation = vk::PipelineTessellationStateCreateInfo::default()
            .patch_control_points(draw.patch_size);
        let [width, height, _] = draw.size.map(|size| size as f32);
        let viewports = [vk::Viewport::default().width(width).height(height).max_depth(1.0)];
        let scissors = [area(draw)];
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(draw.cull)
            .front_face(draw.front_face)
            .line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::ALWAYS);
        let replace = vk::PipelineColorBlendAttachmentState::default();
        let blends = vec![replace.color_write_mask(vk::ColorComponentFlags::RGBA); formats.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(formats)
            .depth_attachment_format(DEPTH);
        let infos = [vk::GraphicsPipelineCreateInfo::default()
            .stages(parts.stages)
            .layout(parts.layout)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .push_next(&mut rendering)];
        let device = &turn.gpu.device;
        let made =
            unsafe { device.create_graphics_pipelines(vk::PipelineCache::null(), &infos, None) };
        turn.bind_pipeline(vk::PipelineBindPoint::GRAPHICS, made.map_err(|failure| failure.1));
    }
}

const DEPTH: vk::Format = vk::Format::D32_SFLOAT;

fn area(draw: &Draw) -> vk::Rect2D {
    vk::Extent2D { width: draw.size[0], height: draw.size[1] }.into()
}

fn record(turn: &mut Turn, draw: &Draw, mesh: bool, targets: &[DeviceImage], depth: &DeviceImage) {
    let (gpu, commands) = (turn.gpu, turn.commands);
    let attachment = |image: &DeviceImage| {
        vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(GENERAL)
    };
    let (colors, depth) = (targets.iter().map(attachment).collect::<Vec<_>>(), attachment(depth));
    let rendering = vk::RenderingInfo::default()
        .render_area(area(draw))
        .layer_count(draw.size[2])
        .color_attachments(&colors)
        .depth_attachment(&depth);
    let vertices = turn.buffer(&draw.vertex_data);
    unsafe {
        gpu.device.cmd_begin_rendering(commands, &rendering);
        if mesh {
            let extension = ash::ext::mesh_shader::Device::new(&gpu.instance, &gpu.device);
            extension.cmd_draw_mesh_tasks(commands, draw.count, 1, 1);
        } else {
            gpu.device.cmd_bind_vertex_buffers(commands, 0, &[vertices.handle], &[0]);
            gpu.device.cmd_draw(
                commands,
                draw.count,
                draw.instances,
                draw.first_vertex,
                draw.first_instance,
            );
        }
        gpu.device.cmd_end_rendering(commands);
    }
}

/// Each location of a variable, with its scalar and its number of components.
fn locations(variable: &StageVariable) -> impl Iterator<Item = (u32, Scalar, u32)> {
    let (mut ty, mut count) = (&variable.ty, 1);
    while let Type::Array { element, count: length, .. } = ty {
        (ty, count) = (element, count * length.unwrap());
    }
    let (scalar, components, rows) = match *ty {
        Type::Scalar(scalar) => (scalar, 1, 1),
        Type::Vector(scalar, components) => (scalar, components, 1),
        Type::Matrix { scalar, rows, columns, row_major: true, .. } => (scalar, columns, rows),
        Type::Matrix { scalar, rows, columns, .. } => (scalar, rows, columns),
        _ => (Scalar::I32, 1, 1),
    };
    (variable.location..).take((count * rows) as usize).map(move |at| (at, scalar, components))
}

fn format(scalar: Scalar, components: u32) -> vk::Format {
    let class = match scalar {
        Scalar::F16 | Scalar::F32 => 2,
        Scalar::I16 | Scalar::I32 => 1,
        _ => 0,
    };
    // Vulkan numbers these formats by channel count, then as UINT, SINT and SFLOAT.
    vk::Format::from_raw(vk::Format::R32_UINT.as_raw() + 3 * (components as i32 - 1) + class)
}

fn target_formats(pixel: Option<&EntryPoint>) -> Vec<vk::Format> {
    let mut formats = vec![format(Scalar::F32, 4)];
    for (location, scalar, _) in pixel.iter().flat_map(|entry| &entry.outputs).flat_map(locations) {
        formats.resize(formats.len().max(location as usize + 1), format(Scalar::F32, 4));
        formats[location as usize] = format(scalar, 4);
    }
    formats
}

/// The attributes and their stride.
fn vertex_attributes(
    vertex: Option<&EntryPoint>,
) -> (Vec<vk::VertexInputAttributeDescription>, u32) {
    let (mut attributes, mut offset) = (Vec::new(), 0);
    for (location, scalar, components) in
        vertex.iter().flat_map(|entry| &entry.inputs).flat_map(locations)
    {
        let format = format(scalar, components);
        attributes.push(vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset,
        });
        offset += 4 * components;
    }
    (attributes, offset)
}
