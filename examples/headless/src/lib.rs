//! What the wgpu examples use in place of a window. Nothing here is about HLSL.

mod pipelines;

use std::error::Error;
use std::fs::File;
use std::sync::mpsc::{Receiver, channel};

pub use pipelines::{DEPTH, Shaders, compute_pipeline};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

/// Rows of sRGB pixels, from the top.
pub struct Picture {
    pub width: u32,
    pub pixels: Vec<[u8; 4]>,
}

impl Gpu {
    /// Opens a device with all that the adapter's limits allow.
    pub fn open(features: wgpu::Features) -> Result<Gpu> {
        let adapter = adapter()?;
        Gpu::on(&adapter, features, adapter.limits())
    }

    pub fn with_limits(features: wgpu::Features, limits: wgpu::Limits) -> Result<Gpu> {
        Gpu::on(&adapter()?, features, limits)
    }

    pub fn on(
        adapter: &wgpu::Adapter,
        required_features: wgpu::Features,
        required_limits: wgpu::Limits,
    ) -> Result<Gpu> {
        let descriptor =
            wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Gpu { device, queue })
    }

    /// Waits for a value that is being read from a buffer.
    pub fn wait<T>(&self, pending: Receiver<T>) -> Result<T> {
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(pending.recv()?)
    }

    pub fn texture(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        texture.create_view(&Default::default())
    }

    /// Fills a texture of four bytes a texel.
    pub fn upload(&self, view: &wgpu::TextureView, bytes: &[u8]) {
        let texture = view.texture();
        self.queue.write_texture(texture.as_image_copy(), bytes, rows(texture), texture.size());
    }

    /// Reads a texture of four bytes a texel, whose width is a multiple of 64.
    pub fn download(&self, view: &wgpu::TextureView) -> Result<Picture> {
        let texture = view.texture();
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(4 * texture.width() * texture.height()),
            usage: wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: rows(texture) };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        self.queue.submit([encoder.finish()]);

        let (sender, receiver) = channel();
        let deliver = move |bytes: std::result::Result<wgpu::util::DownloadBuffer, _>| {
            let _ = sender.send(bytes.map(|bytes| bytes.as_chunks().0.to_vec()));
        };
        wgpu::util::DownloadBuffer::read_buffer(
            &self.device,
            &self.queue,
            &buffer.slice(..),
            deliver,
        );
        Ok(Picture { width: texture.width(), pixels: self.wait(receiver)?? })
    }
}

fn adapter() -> Result<wgpu::Adapter> {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
    Ok(adapter.map_err(|error| format!("{error}; without a GPU, install mesa-vulkan-drivers"))?)
}

fn rows(texture: &wgpu::Texture) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * texture.width()), ..Default::default() }
}

/// Begins a pass that clears `color` to `background`, and `depth` to 1.
pub fn render_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: &wgpu::TextureView,
    [r, g, b]: [f64; 3],
    depth: Option<&wgpu::TextureView>,
) -> wgpu::RenderPass<'a> {
    fn clear<T>(value: T) -> wgpu::Operations<T> {
        wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
    }
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops: clear(wgpu::Color { r, g, b, a: 1.0 }),
        })],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(clear(1.0)),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

impl Picture {
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(y * self.width + x) as usize]
    }

    pub fn save(&self, path: &str) -> Result<()> {
        let height = self.pixels.len() as u32 / self.width;
        let mut encoder = png::Encoder::new(File::create(path)?, self.width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header()?.write_image_data(self.pixels.as_flattened())?;
        println!("wrote {path}");
        Ok(())
    }
}
