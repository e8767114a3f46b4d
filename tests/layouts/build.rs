//! Writes random structs, and a test for each under each layout.
//!
//! `LAYOUT_SEEDS=100..400` chooses other structs, or more of them.

use std::fmt::Write;

use fastrand::Rng;

const LAYOUTS: [(&str, &str); 4] = [
    ("relaxed", ""),
    ("std", "-fvk-use-gl-layout"),
    ("dx", "-fvk-use-dx-layout"),
    ("scalar", "-fvk-use-scalar-layout"),
];

/// Uses every buffer, and converts a struct from one layout to another.
const BUFFERS: &str = "
ConstantBuffer<S2> constants;
StructuredBuffer<S2> source;
RWStructuredBuffer<S2> copies;
void copy() { copies[0] = constants; copies[1] = source[1]; }
";

/// Copies a struct out of a raw buffer and out of memory at an address, and into a raw buffer.
const UNBOUND: &str = "
struct Loaded { S2 value; };
struct Pointed { S2 value; };
struct Root { POINTER target; };
[[vk::push_constant]] Root root;
ByteAddressBuffer bytes;
RWByteAddressBuffer stored;
RWStructuredBuffer<S2> copies;
[numthreads(1, 1, 1)] void main() {
    copies[0] = bytes.Load<Loaded>(sizeof(Loaded)).value;
    copies[1] = TARGET.value;
    Loaded loaded = { copies[1] };
    stored.Store<Loaded>(0, loaded);
}
";

fn main() {
    println!("cargo::rerun-if-env-changed=LAYOUT_SEEDS");
    let seeds = std::env::var("LAYOUT_SEEDS").unwrap_or("0..8".to_owned());
    let (first, end) = seeds.split_once("..").expect("LAYOUT_SEEDS is a range, such as 0..8");
    let mut code = String::new();
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        let (structs, members) = structs(&mut Rng::with_seed(seed), seed % 3 == 0);
        let declarations = structs.clone() + BUFFERS;
        let source = format!("{declarations}[numthreads(1, 1, 1)] void main() {{ copy(); }}");
        let math = if seed % 2 == 0 { "arrays" } else { "glam" };
        let fields: String =
            (0..members).map(|i| format!("|s| (&raw const s.m{i}).addr(),")).collect();
        for (layout, flag) in LAYOUTS {
            let name = format!("seed_{seed}_{layout}");
            // Vulkan's relaxed rules refuse a pointer to some of these structs.
            let (pointer, target) = match layout {
                "relaxed" => ("uint64_t", "vk::RawBufferLoad<Pointed>(root.target, 8)"),
                _ => ("vk::BufferPointer<Pointed>", "root.target.Get()"),
            };
            let unbound = UNBOUND.replace("POINTER", pointer).replace("TARGET", target);
            let unbound = structs.clone() + &unbound;
            writeln!(
                code,
                r#"include_hlsl!(mod {name}, stage = comp, layout = {layout}, math = {math},
                    args = "-enable-16bit-types", source = {source:?});
                #[test]
                fn {name}() {{
                    let case = Case::new({declarations:?}, "{flag}", {name}::SPIRV);
                    let constants = case.buffer("constants", {name}::bindings::constants, &[{fields}]);
                    let source = case.buffer("source", {name}::bindings::source, &[{fields}]);
                    case.run(&constants, &source);
                }}

                include_hlsl!(mod {name}_unbound, stage = comp, layout = {layout}, math = {math},
                    args = "-enable-16bit-types", source = {unbound:?});
                #[test]
                fn {name}_unbound() {{
                    use {name}_unbound::*;
                    run_unbound::<Loaded, Pointed, S2>({unbound:?}, "{flag}");
                }}"#
            )
            .unwrap();
        }
    }
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/cases.rs", code).unwrap();
}

/// Declares `S0` to `S2`, each of which may hold the earlier ones. Also counts `S2`'s members.
fn structs(random: &mut Rng, all_widths: bool) -> (String, u32) {
    let mut scalars = vec!["float", "float", "float", "float", "int", "uint", "bool"];
    if all_widths {
        scalars.extend([
            "float16_t",
            "float16_t",
            "int16_t",
            "uint16_t",
            "double",
            "int64_t",
            "uint64_t",
        ]);
    }
    let (mut text, mut members) = ("enum E { A, B };\n".to_owned(), 0);
    for level in 0..3 {
        members = 1 + level + random.u32(..4);
        write!(text, "struct S{level} {{").unwrap();
        for member in 0..members {
            let scalar = pick(random, &scalars);
            let (rows, columns) = (2 + random.u32(..3), 2 + random.u32(..3));
            let ty = match random.u32(..12) {
                0..3 if level > 0 => format!("S{}", random.u32(..level)),
                3 => "E".to_owned(),
                4 => format!("row_major {scalar}{rows}x{columns}"),
                5 => format!("column_major {scalar}{rows}x{}", pick(random, &[rows, columns, 1])),
                6..9 => format!("{scalar}{columns}"),
                _ => scalar.to_owned(),
            };
            // Arrays of arrays of large members make a test slow, and no more telling.
            let is_large = ty.starts_with('S') || ty.contains("major");
            let nested = if is_large { "[2]" } else { "[2][2]" };
            let dimensions = pick(random, &["", "", "", "", "", "", "[1]", "[2]", "[3]", nested]);
            write!(text, " {ty} m{member}{dimensions};").unwrap();
        }
        text += " };\n";
    }
    (text, members)
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    // A `u32`, so that the choice does not depend on the machine's word size.
    choices[random.u32(..choices.len() as u32) as usize]
}
