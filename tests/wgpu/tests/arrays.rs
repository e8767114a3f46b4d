//! Arrays of buffers, on devices that have only what the glue asks.

mod common;

use common::dispatch;
use headless::Gpu;
use include_hlsl::include_hlsl;
use wgpu::Features;

macro_rules! sized {
    ($name:ident, $($options:tt)*) => {
        include_hlsl!(mod $name, $($options)*, stage = comp, source = "
            struct Pair { RWBuffer<uint> halves[2]; };
            Pair pair;
            RWStructuredBuffer<uint> lists[2];
            [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
                uint sum = 0;
                for (uint n = 0; n < 2; n++) sum += pair.halves[n][i];
                for (uint n = 0; n <= i; n++) {
                    uint at = lists[NonUniformResourceIndex(i)].IncrementCounter();
                    lists[NonUniformResourceIndex(i)][at] = sum + n;
                }
            }
        ");
    };
}

sized!(sized, host = wgpu, output = wgsl);
sized!(flat_spirv, host = wgpu, args = "-fspv-flatten-resource-arrays");
sized!(flat_webgpu, host = webgpu, args = "-fspv-flatten-resource-arrays");

include_hlsl!(mod unbounded, stage = comp, host = wgpu, output = wgsl, source = "
    ByteAddressBuffer inputs[];
    RWBuffer<int> outputs[];
    [numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) {
        uint len;
        outputs[NonUniformResourceIndex(i)].GetDimensions(len);
        outputs[NonUniformResourceIndex(i)][0] = 10 * len + inputs[1].Load(4 * i);
        outputs[NonUniformResourceIndex(i)][1] = -1;
    }
");

/// `$group` is made of the two halves and the two lists.
macro_rules! check_sized {
    ($shader:ident, |$halves:ident, $lists:ident| $group:expr) => {{
        use $shader::host::{self, CountedBuffer, Group0, StorageBuffer};
        let gpu = Gpu::with_limits(host::required_features(), host::required_limits()).unwrap();
        let Gpu { device, queue } = &gpu;
        let $halves = [[1, 2], [10, 20]].map(|half| StorageBuffer::new(device, &half));
        let $lists = [(); 2].map(|()| CountedBuffer::with_capacity(device, 2));
        dispatch(&gpu, &host::create_compute_pipeline(device), $group.build(device).raw());
        let read = |list: CountedBuffer<u32>| {
            let count = gpu.wait(list.read_counter(device, queue)).unwrap();
            (count, gpu.wait(list.read(device, queue)).unwrap())
        };
        assert_eq!($lists.map(read), [(1, vec![11, 0]), (2, vec![22, 23])]);
    }};
}

#[test]
fn each_element_has_its_own_counter() {
    assert!(sized::host::required_features().contains(Features::BUFFER_BINDING_ARRAY));
    check_sized!(sized, |halves, lists| Group0 {
        pair_halves: &halves.each_ref(),
        lists: &[&lists[0], &lists[1]],
    });
}

#[test]
fn a_flattened_array_needs_no_feature() {
    macro_rules! check_flat {
        ($shader:ident) => {
            assert_eq!($shader::host::required_features(), Features::empty());
            check_sized!($shader, |halves, lists| Group0 {
                pair_halves_0: &halves[0],
                pair_halves_1: &halves[1],
                lists_0: &lists[0],
                lists_1: &lists[1],
            });
        };
    }
    check_flat!(flat_spirv);
    check_flat!(flat_webgpu);
}

#[test]
fn each_element_of_an_unbounded_array_has_its_own_length() {
    use unbounded::host::{self, StorageBuffer};
    assert!(host::required_features().contains(Features::BUFFER_BINDING_ARRAY));
    let gpu = Gpu::with_limits(host::required_features(), host::required_limits(2, 3)).unwrap();
    let Gpu { device, queue } = &gpu;
    let inputs = [[0, 0], [5, 6]].map(|words| StorageBuffer::new(device, &words));
    let outputs = [1, 2, 3].map(|len| StorageBuffer::zeroed(device, len));
    let group = host::Group0 { inputs: &inputs.each_ref(), outputs: &Vec::from_iter(&outputs) };
    dispatch(&gpu, &host::create_compute_pipeline(device, 2, 3), group.build(device).raw());
    let outputs = outputs.map(|it| gpu.wait(it.read(device, queue)).unwrap());
    assert_eq!(outputs, [vec![15], vec![26, -1], vec![30, -1, 0]]);
}
