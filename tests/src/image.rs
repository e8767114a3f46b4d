//! Images for a job to sample, store to or draw into. They stay in the `GENERAL` layout.

use ash::vk;
use bytemuck::Pod;

use crate::turn::{Buffer, Turn};

/// Texels with their format and size. The binding decides the shape: 2D, cube, texel buffer…
#[derive(Clone)]
pub struct Image {
    pub(crate) format: vk::Format,
    /// Width, height, and depth or layers.
    pub(crate) size: [u32; 3],
    pub(crate) levels: Vec<Vec<u8>>,
}

impl Image {
    /// `size` is the width, the height, and the depth or the number of layers (six to a cube).
    pub fn new<T: Pod>(format: vk::Format, size: [u32; 3], texels: &[T]) -> Image {
        Image { format, size, levels: vec![bytemuck::cast_slice(texels).to_vec()] }
    }

    /// Adds the next smaller mip level.
    pub fn mip<T: Pod>(mut self, texels: &[T]) -> Image {
        self.levels.push(bytemuck::cast_slice(texels).to_vec());
        self
    }
}

/// An image on the device.
pub struct DeviceImage {
    pub view: vk::ImageView,
    pub handle: vk::Image,
    /// The first level, and the buffer that it came from and returns to.
    top: (vk::BufferImageCopy, Buffer),
}

impl Turn {
    /// Makes the image, and records its upload.
    pub fn image(
        &mut self,
        image: &Image,
        shape: vk::ImageViewType,
        usage: vk::ImageUsageFlags,
    ) -> DeviceImage {
        use vk::ImageViewType as View;
        let (device, commands) = (&self.gpu.device, self.commands);
        let [width, height, third] = image.size;
        let (image_type, depth, layers) = match shape {
            View::TYPE_1D | View::TYPE_1D_ARRAY => (vk::ImageType::TYPE_1D, 1, third),
            View::TYPE_3D => (vk::ImageType::TYPE_3D, third, 1),
            _ => (vk::ImageType::TYPE_2D, 1, third),
        };
        let flags = match shape {
            View::CUBE | View::CUBE_ARRAY => vk::ImageCreateFlags::CUBE_COMPATIBLE,
            _ => vk::ImageCreateFlags::empty(),
        };
        let aspect_mask = match image.format {
            vk::Format::D16_UNORM | vk::Format::D32_SFLOAT => vk::ImageAspectFlags::DEPTH,
            _ => vk::ImageAspectFlags::COLOR,
        };
        let extent = |level: u32| {
            let [width, height, depth] = [width, height, depth].map(|size| (size >> level).max(1));
            vk::Extent3D { width, height, depth }
        };
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(image_type)
            .format(image.format)
            .extent(extent(0))
            .mip_levels(image.levels.len() as u32)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(aspect_mask)
            .level_count(info.mip_levels)
            .layer_count(layers);
        unsafe {
            let handle = device.create_image(&info, None).unwrap();
            let needs = device.get_image_memory_requirements(handle);
            let memory = self.allocate(needs, vk::MemoryPropertyFlags::empty());
            self.defer(move |device| device.destroy_image(handle, None));
            device.bind_image_memory(handle, memory, 0).unwrap();
            let barriers = [vk::ImageMemoryBarrier2::default()
                .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
                .dst_access_mask(vk::AccessFlags2::MEMORY_WRITE)
                .new_layout(GENERAL)
                .image(handle)
                .subresource_range(whole)];
            let dependency = vk::DependencyInfo::default().image_memory_barriers(&barriers);
            device.cmd_pipeline_barrier2(commands, &dependency);

            let mut copies = Vec::new();
            for (mip_level, texels) in (0..).zip(&image.levels) {
                let level = vk::ImageSubresourceLayers::default().aspect_mask(aspect_mask);
                let copy = vk::BufferImageCopy::default()
                    .image_subresource(level.mip_level(mip_level).layer_count(layers))
                    .image_extent(extent(mip_level));
                let staging = self.buffer(texels);
                device.cmd_copy_buffer_to_image(commands, staging.handle, handle, GENERAL, &[copy]);
                copies.push((copy, staging));
            }
            let info = vk::ImageViewCreateInfo::default().image(handle).format(image.format);
            let info = info.view_type(shape).subresource_range(whole);
            let view = device.create_image_view(&info, None).unwrap();
            self.defer(move |device| device.destroy_image_view(view, None));
            DeviceImage { view, handle, top: copies[0] }
        }
    }

    /// Records a copy of the first level into the buffer that it returns.
    pub fn download(&self, image: &DeviceImage) -> Buffer {
        let (device, (copy, buffer)) = (&self.gpu.device, image.top);
        self.barrier();
        unsafe {
            device.cmd_copy_image_to_buffer(
                self.commands,
                image.handle,
                GENERAL,
                buffer.handle,
                &[copy],
            );
        }
        buffer
    }
}

pub(crate) const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;
