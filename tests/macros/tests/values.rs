//! What generated structs hold by default, behind pointers and in raw buffers, and what they derive.

use std::hash::{BuildHasher, RandomState};

use hlsl_tests::{Job, compile};
use include_hlsl::{DevicePtr, F16, include_hlsl};

macro_rules! kernel {
    ($name:ident, $($option:ident = $value:tt,)* $source:literal) => {
        mod $name {
            super::include_hlsl!(mod generated, stage = comp, $($option = $value,)* source = $source);
            pub use generated::*;
            #[allow(dead_code)]
            pub const SOURCE: &str = $source;
        }
    };
}

kernel!(
    initialised, math = glam, args = "-enable-16bit-types",
    "
    const float TAU = 6.25;
    cbuffer Look {
        float3 tint = float3(1, 2, 3); float unset; bool is_on = true; half fine = 0.5;
        float2x2 spin = float2x2(1, 2, 3, 4); int steps[2] = { -1, 7 };
    };
    RWStructuredBuffer<float> result;
    [numthreads(1, 1, 1)] void main(uniform double gain = 7) { result[0] = TAU * tint.x * (float)gain; }
"
);

#[test]
fn the_default_holds_the_initialisers() {
    use glam::{vec2, vec3};
    use initialised::Look;
    let columns = [[1.0, 3.0], [2.0, 4.0]];
    let look = Look::new(vec3(1.0, 2.0, 3.0), 0.0, true, F16::from_f32(0.5), columns, [-1, 7]);
    assert_eq!(Look::default(), look);
    assert_eq!(vec2(initialised::Globals::default().TAU, 0.0), vec2(6.25, 0.0));
    assert_eq!(initialised::Params::default().gain, 7.0);
}

kernel!(
    raw,
    "
    struct Pair { float a; float4 b; };
    struct Lone { uint id; float3 v[2]; };
    StructuredBuffer<Pair> structured; ByteAddressBuffer bytes; RWByteAddressBuffer stored;
    [numthreads(1, 1, 1)] void main() {
        Lone lone = { 9, structured[0].b.xyz, bytes.Load<Pair>(0).b.xyz };
        stored.Store<Lone>(0, lone);
    }
"
);

#[test]
fn loads_and_stores_have_types_in_their_own_layout() {
    let results = Job::new(&compile(raw::SOURCE, "-T cs_6_0"))
        .buffer("structured", &[raw::Pair::new(0.0, [1.0, 2.0, 3.0, 0.0])])
        .buffer("bytes", &[raw::Pair_raw::new(0.0, [4.0, 5.0, 6.0, 0.0])])
        .buffer("stored", &[raw::Lone::default()])
        .dispatch([1, 1, 1]);
    let expected = raw::Lone::new(9, [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    assert_eq!(results.buffer::<raw::Lone>("stored"), [expected]);
}

kernel!(
    pointers,
    "
    struct Node;
    typedef vk::BufferPointer<Node> Link;
    struct Node { float weights[2]; Link next; };
    struct Loose { uint count; };
    struct Far { float2 uv; };
    cbuffer Roots { Link first; vk::BufferPointer<float4> colors[2]; uint64_t address; };
    RWStructuredBuffer<float> result;
    [numthreads(1, 1, 1)] void main() {
        result[0] = first.Get().next.Get().weights[1] + vk::RawBufferLoad<Loose>(address).count
            + vk::BufferPointer<Far>(address).Get().uv.x;
    }
"
);

#[test]
fn a_pointer_knows_what_it_points_to() {
    use pointers::{Far, Loose, Node, Roots};
    let node = Node::new([1.0, 2.0], DevicePtr::<Node>::new(64));
    let roots = Roots::new(node.next.element(1), [DevicePtr::<[f32; 4]>::NULL; 2], 0);
    assert_eq!((size_of::<Node>(), roots.first.address()), (16, 80));
    assert_eq!((size_of::<Loose>(), size_of::<Far>()), (4, 8));
}

include_hlsl!(
    mod derived, stage = comp, derive = [Debug, Hash, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize],
    source = "
        enum Mode { Off, On };
        struct Key { uint id; bool is_used; Mode mode; };
        cbuffer Saved { Key key; float weights[2]; float3 color; uint4 table[33]; };
        RWStructuredBuffer<float> result;
        [numthreads(1, 1, 1)] void main() { result[0] = color.x; }
    "
);

#[test]
fn derived_traits_agree_with_equality() {
    use derived::{Key, Mode, Saved};
    let key = Key::new(3, true, Mode::On);
    let saved = Saved::new(key, [0.0, 2.0], [1.0; 3], [[5; 4]; 33]);
    let mut equal = saved;
    *equal.weights[0] = -0.0;
    let words: &mut [u32] =
        include_hlsl::bytemuck::cast_slice_mut(std::slice::from_mut(&mut equal));
    words[1] = 2; // Another `true`.
    words[3] = 9; // Padding.
    let hasher = RandomState::new();
    assert_eq!((equal, hasher.hash_one(equal)), (saved, hasher.hash_one(saved)));
    assert_ne!(hasher.hash_one(Saved { color: [2.0; 3], ..saved }), hasher.hash_one(saved));
    assert_eq!(key.max(Key::default()), key);

    let json = serde_json::to_string(&saved).unwrap();
    let start = r#"{"key":{"id":3,"is_used":true,"mode":1},"weights":[0.0,2.0],"color":"#;
    assert!(json.starts_with(start), "{json}");
    assert_eq!(serde_json::from_str::<Saved>(&json).unwrap(), saved);
}

#[repr(transparent)]
struct Metres(f32);

#[repr(C)]
struct Own {
    cell: glam::UVec4,
    model: glam::Mat4,
    turn: glam::Quat,
    range: Metres,
    color: [u8; 4],
    is_on: u32,
    mode: u32,
}

include_hlsl!(mod own, stage = frag, types = { Item = Own }, source = "
    enum Mode { Off };
    struct Item { uint4 cell; float4x4 model; float4 turn; float range; uint color; bool is_on; Mode mode; };
    StructuredBuffer<Item> items;
    float4 main() : SV_Target { return items[0].range; }
");

#[test]
fn math_types_and_newtypes_stand_for_their_scalars() {
    assert_eq!(size_of::<own::Item>(), 112);
}
