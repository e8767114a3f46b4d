//! What counters, atomics, byte addresses and texture buffers mean on a driver.

use hlsl_tests::{Draw, Job, compile};
use include_hlsl::include_hlsl;

/// Declares a module, and in it `compile`, which gives the same words with their interface.
macro_rules! shader {
    ($name:ident, $stage:ident, $source:literal) => {
        mod $name {
            super::include_hlsl!(mod generated, stage = $stage, source = $source);
            pub use generated::*;

            pub fn compile() -> hlsl_core::Compiled {
                let stage = hlsl_core::Stage::from_name(stringify!($stage)).unwrap();
                let compiled = hlsl_tests::compile_stages($source, &[(stage, "main")], "");
                assert_eq!(compiled.words, SPIRV);
                compiled
            }
        }
    };
}

const COVER: &str = "float4 main(uint i : SV_VertexID) : SV_Position {
    return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0.5, 1);
}";

fn one_pixel() -> Draw {
    Draw { size: [1, 1, 1], ..Draw::default() }
}

shader!(
    queues,
    comp,
    "
    struct Item { float3 position; uint id; float weight; };
    ConsumeStructuredBuffer<Item> inbox;
    AppendStructuredBuffer<Item> outbox;
    AppendStructuredBuffer<Item> unused;
    [numthreads(2, 1, 1)] void main() {
        Item item = inbox.Consume();
        item.weight *= 2;
        outbox.Append(item);
    }
"
);

#[test]
fn append_and_consume_move_the_counter_and_the_data() {
    let item = |id: u32, weight| queues::Item::new([id as f32; 3], id, weight);
    let results = Job::new(&queues::compile())
        .buffer("inbox", &[item(1, 1.0), item(2, 2.0), item(3, 3.0), item(4, 4.0)])
        .counter("inbox", 3)
        .buffer("outbox", &[item(9, 9.0); 4])
        .counter("outbox", 1)
        .dispatch([1, 1, 1]);
    assert_eq!((results.counter("inbox"), results.counter("outbox")), (1, 3));
    let mut outbox = results.buffer::<queues::Item>("outbox");
    outbox[1..3].sort_by_key(|item| item.id);
    assert_eq!(outbox, [item(9, 9.0), item(2, 4.0), item(3, 6.0), item(9, 9.0)]);
}

shader!(
    atomics,
    frag,
    "
    RWByteAddressBuffer cells;
    RWStructuredBuffer<uint> before;
    float4 main() : SV_Target {
        cells.InterlockedAdd(0, 10, before[0]);
        cells.InterlockedAnd(4, 10, before[1]);
        cells.InterlockedOr(8, 10, before[2]);
        cells.InterlockedXor(12, 10, before[3]);
        cells.InterlockedMin(16, 10, before[4]);
        cells.InterlockedMax(20, 13, before[5]);
        cells.InterlockedExchange(24, 10, before[6]);
        cells.InterlockedCompareExchange(28, 12, 1, before[7]);
        cells.InterlockedCompareExchange(32, 11, 1, before[8]);
        cells.InterlockedCompareStore(36, 12, 2);
        cells.InterlockedAdd(40, 1);
        return cells.Load(0);
    }
"
);

#[test]
fn each_atomic_returns_the_old_value() {
    let (vertex, pixel) = (compile(COVER, "-T vs_6_0"), atomics::compile());
    let job =
        Job::new(&vertex).with(&pixel).buffer("cells", &[12u32; 11]).buffer("before", &[0u32; 9]);
    let frame = job.draw(&one_pixel());
    assert_eq!(frame.resources.buffer::<u32>("before"), [12; 9]);
    assert_eq!(frame.resources.buffer::<u32>("cells"), [22, 8, 14, 6, 10, 13, 10, 1, 12, 2, 13]);
    assert_eq!(frame.pixel(0, 0), [22.0; 4]);
}

shader!(
    bytes,
    comp,
    "
    RWByteAddressBuffer words;
    [numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
        if (id.x == 5) {
            words.Store(4, 2);
            words.Store2(12, uint2(id.x, words.Load(0)));
        }
    }
"
);

#[test]
fn store_lands_at_its_byte_address() {
    let words = bytes::bindings::words.bytes(&[9, 0, 0, 0, 0, 0]);
    let results = Job::new(&bytes::compile()).buffer("words", words).dispatch([1, 1, 1]);
    assert_eq!(results.buffer::<u32>("words"), [9, 2, 0, 5, 9, 0]);
}

shader!(
    tables,
    frag,
    "
    struct Entry { float scale; float3 direction; int2 cell; };
    TextureBuffer<Entry> entry;
    tbuffer Table { float first; float4 rows[2]; int last; };
    float4 main() : SV_Target { return float4(entry.direction.z, entry.cell.y, rows[1].y, last); }
"
);

#[test]
fn a_texture_buffer_reads_at_its_offsets() {
    let (vertex, pixel) = (compile(COVER, "-T vs_6_0"), tables::compile());
    let frame = Job::new(&vertex)
        .with(&pixel)
        .buffer("entry", &[tables::Entry::new(9.0, [9.0, 9.0, 1.0], [9, 2])])
        .buffer("Table", &[tables::Table::new(9.0, [[9.0; 4], [9.0, 3.0, 9.0, 9.0]], 4)])
        .draw(&one_pixel());
    assert_eq!(frame.pixel(0, 0), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn each_position_in_an_array_of_structs_is_the_one_fragment_coordinate() {
    let vertex = compile(COVER, "-T vs_6_0");
    let pixel = compile(
        "struct Input { float4 position : SV_Position; };
         float4 main(Input inputs[3]) : COLOR0 {
             return float4(inputs[0].position.x, inputs[1].position.y, inputs[2].position.zw);
         }",
        "-T ps_6_0",
    );
    let frame = Job::new(&vertex).with(&pixel).draw(&Draw::default());
    assert_eq!(frame.pixel(2, 5), [2.5, 5.5, 0.5, 1.0]);
}
