//! The values of the intrinsic functions, at their edges.

use hlsl_tests::*;

/// `hide` keeps a number from the compiler unless `ZERO` is a constant.
const PRELUDE: &str = "
    RWStructuredBuffer<uint> result;
    template<typename T> T hide(T x) { return ZERO == 0 ? x : (T)77; }
    float f(float x) { return hide(x); }
    int i(int x) { return hide(x); }
    uint u(uint x) { return hide(x); }
    #define NAN asfloat(u(0x7fc00000))
    #define INF asfloat(u(0x7f800000))
";

/// Evaluates each case on the device, folded, and in wgpu's shapes. A case is an expression, after
/// any statements.
fn run(cases: &[&str], store: &str, flags: &str, check: &dyn Fn(usize, u32, &str)) {
    let mut body = String::new();
    for (index, case) in cases.iter().enumerate() {
        let (setup, value) = case.rsplit_once(';').unwrap_or(("", case));
        body += &format!("{{ {setup}; result[{index}] = {store}({value})); }}\n");
    }
    let source = format!("{PRELUDE} [numthreads(1, 1, 1)] void main() {{\n{body}}}");
    let hidden = format!("-DZERO=result[{}]", cases.len());
    let for_wgpu =
        [format!("{hidden} --host wgpu"), format!("{hidden} {WGSL}"), format!("-DZERO=0 {WGSL}")];
    for mode in [&hidden, "-DZERO=0"].into_iter().chain(for_wgpu.iter().map(String::as_str)) {
        let shader = compile(&source, &format!("-T cs_6_6 {flags} {mode}"));
        let job = Job::new(&shader).buffer("result", &vec![0u32; cases.len() + 1]);
        let results = job.dispatch([1, 1, 1]).buffer::<u32>("result");
        (0..cases.len()).for_each(|index| check(index, results[index], mode));
    }
}

fn floats(flags: &str, cases: &[(&str, f32)]) {
    let texts: Vec<_> = cases.iter().map(|case| case.0).collect();
    run(&texts, "asuint((float)", flags, &|index, bits, mode| {
        let ((text, expected), got) = (cases[index], f32::from_bits(bits));
        let tolerance = 1e-4 * expected.abs().max(1.0);
        assert!((got - expected).abs() <= tolerance, "{text} is {got}, not {expected} ({mode})");
    });
}

fn words(flags: &str, cases: &[(&str, i64)]) {
    let texts: Vec<_> = cases.iter().map(|case| case.0).collect();
    run(&texts, "((uint)", flags, &|index, got, mode| {
        assert_eq!(got, cases[index].1 as u32, "{} ({mode})", cases[index].0);
    });
}

#[test]
fn element_wise_functions_keep_hlsl_meanings() {
    floats(
        "",
        &[
            ("round(f(2.5))", 2.0),
            ("round(f(-3.5))", -4.0),
            ("frac(f(-0.25))", 0.75),
            ("fmod(f(-7.5), f(2))", -1.5),
            ("fmod(f(7.5), f(-2))", 1.5),
            ("min(NAN, f(3))", 3.0),
            ("max(f(3), NAN)", 3.0),
            ("saturate(NAN)", 0.0),
            ("clamp(f(5), f(9), f(2))", 2.0),
            ("smoothstep(f(1), f(0), f(0.25))", 0.84375),
            ("smoothstep(0, 2, f(0.5))", 0.15625),
            ("step(f(1), f(1))", 1.0),
            ("pow(f(-3), 2)", 9.0),
            ("ldexp(f(3), f(0.5))", 4.242_640_5),
            ("log10(f(1000))", 3.0),
            ("rcp(f(8))", 0.125),
            ("mad(f(2), f(3), f(4))", 10.0),
            ("lerp(float2(0, f(10)), 20, 0.25).y", 12.5),
            ("float e; frexp(f(-12), e)", -0.75),
            ("float2 e; frexp(float2(0, f(0.1)), e); e.x * 100 + e.y", -3.0),
            ("int whole; modf(f(-2.75), whole) + whole * 10", -20.75),
            ("float2 t; sincos(f(0), t.y, t.x); t.x * 2 + t.y", 2.0),
            ("abs(float2x2(1, 2, f(-3), 4))._m10", 3.0),
            ("sqrt(i(2))", std::f32::consts::SQRT_2),
            ("max(i(1), 1.5)", 1.5),
            ("select(bool2(i(0), 1), float2(1, 2), 7).x", 7.0),
        ],
    );
}

#[test]
fn floats_are_classified() {
    words(
        "-enable-16bit-types",
        &[
            ("isnan(NAN)", 1),
            ("isnan(INF)", 0),
            ("isinf(-INF)", 1),
            ("isinf(NAN)", 0),
            ("isfinite(NAN)", 0),
            ("isfinite(f(3e38))", 1),
            ("isinf((half)INF)", 1),
            ("isinf((double)INF)", 1),
            ("isnan((double)NAN)", 1),
            ("isfinite(f(1) * 1.7e308l)", 1),
            ("isfinite(select(i(0) == 0, double2(2, -(double)asfloat(0x7f800000)), 3)).y", 0),
            ("isfinite(hide(1e300l))", 1),
            ("isnormal(f(0))", 0),
            ("isnormal(f(-2))", 1),
            ("isnormal(asfloat16((uint16_t)u(0x3ff)))", 0),
            ("isnormal(asfloat16((uint16_t)u(0x400)))", 1),
            ("sign(f(-0.5))", -1),
            ("sign(u(0x80000000))", 1),
        ],
    );
}

#[test]
fn products_have_every_shape() {
    for scalar in ["float", "int"] {
        floats(
            &format!("-DT={scalar} -DM(r,c)=matrix<T,r,c> -DV(n)=vector<T,n>"),
            &[
                ("mul(M(2,3)(i(1), 2, 3, 4, 5, 6), V(3)(1, 10, 100)).y", 654.0),
                ("mul(V(2)(i(1), 10), M(2,3)(1, 2, 3, 4, 5, 6)).z", 63.0),
                ("mul(M(2,3)(i(1), 2, 3, 4, 5, 6), M(3,2)(1, 0, 0, 1, 10, 100))._m01", 302.0),
                ("mul(M(2,1)(i(2), 3), M(1,3)(5, 7, 11))._m12", 33.0),
                ("mul(M(1,2)(i(2), 3), M(2,1)(5, 7))._m00", 31.0),
                ("mul(M(1,2)(i(2), 3), M(2,2)(1, 2, 3, 4))._m01", 16.0),
                ("mul(V(3)(i(1), 2, 3), V(3)(4, 5, 6))", 32.0),
                ("mul((T)i(3), M(2,2)(1, 2, 3, 4))._m10", 9.0),
                ("mul(V(2)(i(1), 10), M(3,2)(1, 2, 3, 4, 5, 6)).y", 42.0),
                ("transpose(M(2,3)(i(1), 2, 3, 4, 5, 6))._m20", 3.0),
                ("determinant(M(2,2)(i(1), 2, 3, 4))", -2.0),
            ],
        );
    }
}

#[test]
fn geometric_functions_take_scalars_too() {
    floats(
        "",
        &[
            ("length(f(-3))", 3.0),
            ("distance(f(1), f(5))", 4.0),
            ("normalize(f(-3))", -1.0),
            ("reflect(f(2), f(1))", -2.0),
            ("refract(f(-1), f(1), 0.5)", -1.0),
            ("faceforward(f(3), f(1), f(1))", -3.0),
            ("cross(float3(f(1), 0, 0), float3(0, 1, 0)).z", 1.0),
            ("dot(float3(f(1), 2, 3), 2)", 12.0),
            (
                "dot(dst(float4(9, f(2), 3, 9), float4(9, 4, 9, 5)), float4(1000, 100, 10, 1))",
                1835.0,
            ),
            ("lit(f(0.5), f(0.5), 3).z", 0.125),
            ("dot(lit(f(-0.5), f(0.5), 3), 1)", 2.0),
            ("all(float2x2(1, 2, f(0), 4)) + 2 * any(float2x2(0, 0, f(3), 0))", 2.0),
        ],
    );
}

#[test]
fn bits_are_counted_at_every_width() {
    words(
        "-enable-16bit-types",
        &[
            ("countbits((int16_t)i(-1))", 16),
            ("countbits(hide(0xF000000000000001ull))", 5),
            ("reversebits((uint16_t)u(1))", 0x8000),
            ("reversebits(hide(3ull)) >> 32", 0xC000_0000),
            ("firstbithigh(u(0))", -1),
            ("firstbithigh(i(-1))", -1),
            ("firstbithigh(i(-8))", 2),
            ("firstbithigh((int16_t)i(-8))", 2),
            ("firstbithigh(hide(1ull << 40))", 40),
            ("firstbithigh(hide(-(1ll << 40)))", 39),
            ("firstbithigh(hide(5ull))", 2),
            ("firstbithigh(hide(0ull))", -1),
            ("firstbitlow(hide(3ull << 40))", 40),
            ("firstbitlow(hide(0ull))", -1),
            ("f32tof16(float2(0, f(-2))).y", 0xC000),
            ("f16tof32(u(0xFFFF4200))", 3),
        ],
    );
}

#[test]
fn doubles_are_two_words() {
    let source = "RWByteAddressBuffer result;
        [numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {
            result.Store(0, asdouble(uint2(0, 0), uint2(0, 0x40140000) + zero).y * 2);
            uint low, high;
            asuint(result.Load<double>(0) + 2, low, high);
            result.Store2(8, uint2(low, high));
        }";
    assert_eq!(evaluate::<f64>(source, "-T cs_6_0", 2), [10.0, 12.0]);
    assert!(compile_error(source, "-T cs_6_0 --host wgpu").to_string().contains("wgpu"));
}

#[test]
fn bytes_are_packed() {
    for target in ["", "-fspv-target-env=vulkan1.3"] {
        words(
            &format!("-enable-16bit-types {target}"),
            &[
                ("pack_u8(uint4(u(0x101), 2, 3, 0xFF))", 0xFF03_0201),
                ("pack_clamp_s8(int4(i(-200), 200, -1, 5))", 0x05FF_7F80),
                ("pack_clamp_u8(int4(i(-200), 300, 1, 5))", 0x0501_FF00),
                ("unpack_s8s32(u(0x0080FF01)).z", -128),
                ("unpack_u8u16(u(0x0080FF01)).y", 255),
                ("unpack_s8s16(u(0x0080FF01)).y", -1),
                ("dot4add_i8packed(u(0x01FF0203), 0x04050607, -100)", -68),
                ("dot4add_u8packed(u(0x01FF0203), 0x04050607, 100)", 1412),
                ("dot2add(half2(f(300), 1), half2(300, 2), 1)", 90003),
                ("msad4(u(0x0A000A0A), uint2(0x04030201, 0x08070605), 100).x", 123),
                ("msad4(u(0x0A000A0A), uint2(0x04030201, 0x08070605), 100).w", 114),
                ("AddUint64(uint4(0, 0, u(0xFFFFFFFF), 1), uint4(0, 0, 2, 3)).w", 5),
                ("D3DCOLORtoUBYTE4(float4(f(1), 0, 0, 0)).z", 255),
            ],
        );
    }
}

/// Lane 2 is inactive, and the group is one wave on any device.
fn in_wave(value: &str) -> [u32; 3] {
    let source = format!(
        "RWStructuredBuffer<uint> result;
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {{
            if (i != 2) result[min(i, 2)] = {value};
        }}"
    );
    let [plain, wgpu, wgsl] = ["", "--host wgpu", WGSL]
        .map(|host| evaluate(&source, &format!("-T cs_6_6 -enable-16bit-types {host}"), 3));
    assert_eq!([&wgpu, &wgsl], [&plain; 2], "{value}");
    plain.try_into().unwrap()
}

#[test]
fn wave_operations_see_the_active_lanes() {
    assert_eq!(in_wave("WaveIsFirstLane()"), [1, 0, 0]);
    assert_eq!(in_wave("WaveActiveCountBits(i > 0)"), [2, 2, 2]);
    assert_eq!(in_wave("WavePrefixCountBits(true)"), [0, 1, 2]);
    assert_eq!(in_wave("WaveActiveSum(float2x2(0, 0, i, 0))._m10"), [4, 4, 4]);
    assert_eq!(in_wave("WaveActiveMin(1 - (int)i) + 10"), [8, 8, 8]);
    assert_eq!(in_wave("dot(WaveActiveAllEqual(uint2(i, 7)), uint2(1, 2))"), [2, 2, 2]);
    assert_eq!(in_wave("-WaveActiveBitXor((int16_t)(i - 8))"), [6, 6, 6]);
    assert_eq!(in_wave("WaveReadLaneAt(i == 3, 3)"), [1, 1, 1]);
    assert_eq!(in_wave("WaveMatch(i & 1).x"), [0b0001, 0b1010, 0b1010]);
    assert_eq!(in_wave("WaveMultiPrefixSum(i + 10, WaveMatch(i & 1))"), [0, 0, 11]);
    assert_eq!(in_wave("WaveMultiPrefixProduct(i + 10, WaveMatch(i & 1))"), [1, 1, 11]);
    assert_eq!(in_wave("WaveMultiPrefixCountBits(true, uint4(15, 0, 0, 0))"), [0, 1, 2]);
}

#[test]
fn lanes_keep_their_index_in_groups_of_several_rows() {
    let source = "RWStructuredBuffer<uint> result;
        [numthreads(8, 8, 1)] void main(uint i : SV_GroupIndex) {
            uint before = WavePrefixCountBits(true);
            if (i % 3 != 0) result[i] = 1 + WaveGetLaneIndex() - before;
        }";
    let expected: Vec<u32> = (0..64).map(|i| (i % 3 != 0) as u32).collect();
    assert_eq!(evaluate::<u32>(source, "-T cs_6_0 --host wgpu", 64), expected);
}

#[test]
fn quad_operations_read_their_neighbours() {
    let source = "RWStructuredBuffer<uint> result;
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
            result[i] = QuadReadAcrossX(i) + 10 * QuadReadAcrossY(i) + 100 * QuadReadAcrossDiagonal(i);
            result[4 + i] = QuadReadLaneAt(i + 5, 2) + 10 * QuadReadLaneAt(i + 5, 3 - i);
            result[8 + i] = QuadAny(i == 3) + 2 * QuadAll(i != 3) + 4 * QuadAll(i < 4);
        }";
    for host in ["", "--host wgpu", WGSL] {
        let results = evaluate::<u32>(source, &format!("-T cs_6_7 {host}"), 12);
        assert_eq!(results, [321, 230, 103, 12, 87, 77, 67, 57, 5, 5, 5, 5]);
    }
}

#[test]
fn what_cannot_be_done_is_refused_only_where_it_runs() {
    let cases = [
        ("-T ps_6_0", "abort()", "Vulkan has no equivalent"),
        ("-T vs_6_0", "x = ddx(x)", "needs derivatives"),
        ("-T vs_6_0", "clip(x)", "only for pixel shaders"),
        ("-T ps_6_0", "GroupMemoryBarrierWithGroupSync()", "needs a compute"),
        ("-T ps_6_0", "x = RayTMin()", "is only for"),
        ("-T ps_6_0", "x = vk::RawBufferLoad<float>(0, 3)", "power of two"),
        ("-T ps_6_0 --host wgpu", "printf(\"%f\", x.x)", "wgpu"),
        ("-T ps_6_0 --host wgpu", "x = EvaluateAttributeCentroid(x)", "wgpu"),
    ];
    for (flags, statement, message) in cases {
        let output = if flags.contains("vs") { "SV_Position" } else { "SV_Target" };
        let source = format!(
            "float4 main(float4 x : X) : {output} {{\n if (RUNS) {statement};\n return x; }}"
        );
        let error = compile_error(&source, &format!("{flags} -DRUNS=true")).to_string();
        assert!(error.contains(message) && error.contains(":2:"), "{statement}: {error}");
        compile(&source, &format!("{flags} -DRUNS=false"));
    }
}

#[test]
fn a_call_that_fits_no_form_says_why() {
    for (call, message) in [
        ("lerp(1, 2)", "`lerp` takes 3 arguments, not 2"),
        ("length((float2x2)1)", "needs a scalar or vector"),
        ("determinant((float2x3)1)", "needs a square matrix"),
        ("asuint16(1)", "-enable-16bit-types"),
        ("float x; InterlockedAdd(x, 1)", "needs a 32- or 64-bit integer"),
    ] {
        let error = compile_error(&format!("void main() {{ {call}; }}"), "-T ps_6_6").to_string();
        assert!(error.contains(message), "{call}: {error}");
    }
}
