//! A group's fields borrow as plain references do.

mod common;

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use headless::Gpu;
use include_hlsl::image::{D2, Rgba8Unorm};
use include_hlsl::include_hlsl;
use shader::host::{self, Group0, StorageBuffer, View};

include_hlsl!(mod shader, stage = comp, host = wgpu, source = "
    Texture2D one;
    Texture2D pair[2];
    SamplerState smooth;
    RWStructuredBuffer<float> result;
    [numthreads(1, 1, 1)] void main() {
        result[0] += one.SampleLevel(smooth, 0, 0).r + 2 * pair[1].SampleLevel(smooth, 0, 0).r;
    }
");

/// As an engine's types do, it only dereferences.
struct Wrapper<T>(T);

impl<T> Deref for Wrapper<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

struct Resources {
    view: Wrapper<wgpu::TextureView>,
    sampler: Arc<wgpu::Sampler>,
    result: Arc<StorageBuffer<f32>>,
}

impl Resources {
    fn new(gpu: &Gpu) -> Self {
        let view = gpu.texture(
            [1, 1],
            View::<D2, Rgba8Unorm>::FORMAT,
            wgpu::TextureUsages::TEXTURE_BINDING,
        );
        gpu.upload(&view, &[255; 4]);
        Resources {
            view: Wrapper(view),
            sampler: gpu.device.create_sampler(&Default::default()).into(),
            result: StorageBuffer::zeroed(&gpu.device, 1).into(),
        }
    }

    fn group<'a>(&'a self, pair: &'a [&'a wgpu::TextureView; 2]) -> Group0<'a> {
        Group0 { one: &self.view, pair, smooth: &self.sampler, result: &self.result }
    }
}

#[test]
fn whatever_dereferences_to_a_resource_binds_on_any_thread() {
    let gpu = Gpu::with_limits(host::required_features(), host::required_limits()).unwrap();
    let Gpu { device, queue } = &gpu;
    let resources = Resources::new(&gpu);
    let Resources { view, sampler, result } = &resources;
    let locked = Mutex::new(Wrapper(view.0.clone()));
    let shared = Rc::new(RefCell::new(StorageBuffer::clone(result)));
    let typed = Rc::new(View::<D2, Rgba8Unorm>::new(view.texture()));
    let sent =
        Group0 { one: view, pair: &[view, view], smooth: sampler, result: &result.slice(0..1) };
    let groups = [
        resources.group(&[view, view]).build(device),
        std::thread::scope(|scope| scope.spawn(move || sent.build(device)).join().unwrap()),
        Group0 {
            one: &locked.lock().unwrap(),
            pair: &[&typed, &typed],
            smooth: &sampler,
            result: &shared.borrow(),
        }
        .build(device),
    ];

    let pipeline = host::create_compute_pipeline(device);
    groups.iter().for_each(|group| common::dispatch(&gpu, &pipeline, group.raw()));
    assert_eq!(gpu.wait(result.read(device, queue)).unwrap(), [9.0]);
}
