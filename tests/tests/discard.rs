//! A discarded pixel is a helper: its neighbours can read it, and it changes nothing.

use hlsl_core::Stage::{Pixel, Vertex};
use hlsl_tests::vk::Format;
use hlsl_tests::{Draw, Frame, Image, Job, compile, compile_stages, disassemble};

const EVERY_WAY: [&str; 4] = ["", "-Od", "--host wgpu", "-fspv-target-env=vulkan1.3"];

/// Draws 8 by 8 pixels at `p`. `three` is 3 and `even` is true in every other column.
fn draw(declarations: &str, body: &str, flags: &str) -> Frame {
    let source = format!(
        "RWStructuredBuffer<uint> log; Texture2D<float> levels; SamplerState s; {declarations}
         float4 vs(uint id : SV_VertexID) : SV_Position {{
             return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1);
         }}
         float4 ps(float4 p : SV_Position) : SV_Target {{
             int three = p.w + 2.5;
             bool even = (int(p.x) & 1) == 0;
             {body}
         }}"
    );
    let [vertex, pixel] =
        [(Vertex, "vs"), (Pixel, "ps")].map(|entry| compile_stages(&source, &[entry], flags));
    let mut job = Job::new(&vertex).with(&pixel);
    if body.contains("log") {
        job = job.buffer("log", &[0u32; 3]);
    }
    if body.contains("levels") {
        job =
            job.image("levels", Image::new(Format::R32_SFLOAT, [2, 2, 1], &[1f32; 4]).mip(&[3f32]));
    }
    job.draw(&Draw::default())
}

#[test]
fn derivatives_read_discarded_pixels() {
    let helpers = "void test(bool cut) { clip(cut ? -1 : 1); }
        float sum(float x, int n) { float v = 0; for (int i = 0; i < n; i++) v += x; return v; }";
    let long_tail = "test(even); float d = ddx_fine(sum(p.x, three));
        float v = p.y; for (int k = 0; k < three; k++) v = sum(sum(sum(v, three), three), three);
        return v > 0 ? d : 0;";
    for body in [
        "if (even) discard; return ddx_fine(sum(p.x, three));",
        "test(even); return fwidth(sum(p.x, three));",
        "test(even); return levels.Sample(s, sum(p.x / 3, three));",
        "float v = 0; for (int i = 0; i < three; i++) { test(even); v += p.x; } return ddx(v);",
        "float v = 0, d = 0; for (int i = 0; i < three; i++) { v += p.x; d = ddx(v); test(even); } return d;",
        "test(even); float v = sum(p.x, three); return v - QuadReadAcrossX(v);",
        long_tail,
    ] {
        for flags in EVERY_WAY {
            let frame = draw(helpers, body, flags);
            assert_eq!(
                [frame.pixel(2, 1), frame.pixel(3, 1)],
                [[0.0; 4], [3.0; 4]],
                "{body} {flags}"
            );
        }
    }
}

#[test]
fn a_discarded_pixel_changes_nothing() {
    let body = "InterlockedAdd(log[0], 1);
        if (even) discard;
        InterlockedAdd(log[1], 1);
        if (even) log[2] = 1;
        return ddx(p.x);";
    for flags in EVERY_WAY {
        assert_eq!(draw("", body, flags).resources.buffer::<u32>("log"), [64, 32, 0], "{flags}");
    }
}

#[test]
fn a_discarded_pixel_is_in_no_wave_and_knows_that_it_helps() {
    let body = "if (even) discard; return float4(WaveActiveAnyTrue(even), ddx(p.x), 0, 0);";
    for flags in ["", "--host wgpu"] {
        assert_eq!(draw("", body, flags).pixel(1, 0), [0.0, 1.0, 0.0, 0.0]);
    }
    let body = "if (even) discard; return ddx_fine(float(IsHelperLane()));";
    assert_eq!(draw("", body, "").pixel(1, 0), [-1.0; 4]);
}

#[test]
fn a_loop_that_only_a_discard_leaves_ends() {
    let body =
        "float t = 0; while (even || t < three) { if (++t > 5) discard; } return t + ddy(p.x) * 0;";
    let frame = draw("", body, "");
    assert_eq!([frame.pixel(0, 0)[0], frame.pixel(1, 0)[0]], [0.0, 3.0]);
}

#[test]
fn a_discard_that_no_derivative_follows_kills_at_once() {
    let source = "Texture2D t; SamplerState s;
        float4 main(float2 at : AT) : SV_Target { float4 c = t.Sample(s, at); clip(c.a); return c; }";
    assert!(!disassemble(&compile(source, "-T ps_6_0").words).contains(" Function\n"));
}
