//! Shows the scene in a window, and reloads the shaders whenever one of their files is saved.

use std::sync::Arc;
use std::time::Instant;

use headless::{Gpu, Result};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use crate::renderer::{Pipelines, Renderer};
use crate::shaders;

/// Radians a second.
const ORBIT_SPEED: f32 = 0.05;

pub fn run() -> Result<()> {
    let mut app = App(None);
    EventLoop::new()?.run_app(&mut app)?;
    app.0.transpose().map(drop)
}

struct App(Option<Result<Showing>>);

struct Showing {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    renderer: Renderer,
    pipelines: Pipelines,
    watcher: include_hlsl::Watcher,
    start: Instant,
}

impl Showing {
    fn new(events: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes().with_title("wgpu-deferred");
        let size = PhysicalSize::<u32>::from(crate::SIZE);
        let window = Arc::new(events.create_window(attributes.with_inner_size(size))?);
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let gpu = Gpu::on(
            &adapter,
            shaders::host::required_features(),
            shaders::host::required_limits(),
        )?;
        let size = window.inner_size();
        let config = surface.get_default_config(&adapter, size.width, size.height);
        let mut config = config.ok_or("the adapter cannot show this window")?;
        config.format = config.format.add_srgb_suffix();
        surface.configure(&gpu.device, &config);
        Ok(Showing {
            renderer: Renderer::new(&gpu, size.into()),
            pipelines: Pipelines::new(&gpu.device, config.format),
            watcher: shaders::watch()?,
            start: Instant::now(),
            window,
            surface,
            config,
            gpu,
        })
    }

    /// After an error the last good shaders stay.
    fn reload(&mut self) {
        let Some(update) = self.watcher.poll() else { return };
        update.error.inspect(|error| eprintln!("{error}"));
        if !update.changed.is_empty() {
            self.pipelines = Pipelines::new(&self.gpu.device, self.config.format);
        }
    }

    fn resize(&mut self, size: PhysicalSize<u32>) {
        if size.width > 0 && size.height > 0 {
            self.config.width = size.width;
            self.config.height = size.height;
            self.surface.configure(&self.gpu.device, &self.config);
            self.renderer = Renderer::new(&self.gpu, size.into());
        }
    }

    fn draw(&mut self) {
        use wgpu::CurrentSurfaceTexture::{Outdated, Suboptimal, Success};
        self.renderer.scene.orbit = ORBIT_SPEED * self.start.elapsed().as_secs_f32();
        match self.surface.get_current_texture() {
            Success(frame) | Suboptimal(frame) => {
                let target = frame.texture.create_view(&Default::default());
                self.renderer.draw(&self.gpu, &self.pipelines, &target);
                self.gpu.queue.present(frame);
            }
            Outdated => self.resize(self.window.inner_size()),
            _ => {}
        }
        self.window.request_redraw();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.0.get_or_insert_with(|| Showing::new(events)).is_err() {
            events.exit();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(Ok(showing)) = &mut self.0 else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(size) => showing.resize(size),
            WindowEvent::RedrawRequested => {
                showing.reload();
                showing.draw();
            }
            _ => {}
        }
    }
}
