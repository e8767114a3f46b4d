//! Ten times the input takes about ten times as long, and the bytes never depend on the run.

use std::time::{Duration, Instant};

use hlsl_core::{FileSystem, Options, Source};

use crate::limits::{each, shader};
use crate::options;

/// The declarations and the statement that add one more of each thing; `$` is its number.
const THINGS: &[(&str, &str, &str)] = &[
    ("functions", "int f$(int a) { return a * $ + 1; }", "x = f$(x);"),
    ("locals", "", "int v$ = x + $; x ^= v$;"),
    ("branches", "", "if (x > $) x -= data[$];"),
    ("branches with locals", "", "int v$ = data[$]; if (x > $) v$ = x; x += v$;"),
    ("loops", "", "for (int i$ = 0; i$ < x; i$++) data[i$] = $;"),
    ("early returns", "", "if (data[$] == x) return;"),
    ("macros", "#define M$(a) (a + $)", "x = M$(x);"),
    ("types", "struct S$ { int a; float b; };", "S$ s$ = { x, $ }; x += s$.a;"),
    ("statics", "static int g$ = $;", "g$ += x; x ^= g$;"),
    ("uniforms", "int u$;", "x += u$;"),
    ("resources", "StructuredBuffer<int> b$;", "x += b$[x];"),
    ("instances", "", "x = plus<$>(x);"),
];

fn time(thing: &(&str, &str, &str), count: usize) -> Duration {
    let numbered = |text: &str| each(count, |i| text.replace('$', &i.to_string()) + "\n");
    let template = "template <int N> int plus(int a) { return a + N; }\n";
    let source = shader(&(template.to_owned() + &numbered(thing.1)), &numbered(thing.2));
    let source = Source::text("a.comp", source);
    let start = Instant::now();
    // Without the verifier, which is no part of a user's time.
    if let Err(error) = hlsl_core::compile(&source, &Options::default(), &FileSystem) {
        panic!("{}: {:.600}", thing.0, error.to_string());
    }
    start.elapsed()
}

/// A busy machine can slow any one run, so the test passes on the best of several. A quadratic
/// step would make the ratio near 100.
#[test]
fn time_grows_linearly() {
    let is_linear = |thing| (0..5).any(|_| time(thing, 10_000) < 15 * time(thing, 1000));
    let slow: Vec<_> = THINGS.iter().filter(|thing| !is_linear(thing)).map(|t| t.0).collect();
    assert!(slow.is_empty(), "{slow:?}");
}

#[test]
fn eight_threads_get_the_same_bytes() {
    let compile_all = || {
        ["skin.vert", "lit.frag", "scan.comp", "terrain.tesc", "paths.rgen"].map(|name| {
            let source = Source::file(format!("tests/shaders/{name}"));
            let compiled = hlsl_core::compile(&source, &options(""), &FileSystem).unwrap();
            (compiled.words, compiled.interface)
        })
    };
    let first = compile_all();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert!(compile_all() == first));
        }
    });
}
