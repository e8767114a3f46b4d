//! Random well-defined programs: the driver must compute what a plain evaluation in Rust does,
//! with and without `-Od`, and in the forms that wgpu gets.
//!
//! `HLSL_PROGRAMS=5000 cargo test -p hlsl-tests --test programs` runs longer.

mod evaluate;
mod generate;
mod print;
mod tree;

use hlsl_tests::{Job, Random, WGSL, compile};

const INVOCATIONS: usize = 8;

#[test]
fn drivers_agree_with_rust() {
    let count = std::env::var("HLSL_PROGRAMS").map_or(12, |count| count.parse().unwrap());
    for seed in 1..=count {
        let mut random = Random(seed);
        let program = generate::program(&mut random);
        let source = print::program(&program);
        let inputs: Vec<u32> = (0..INVOCATIONS).map(|_| generate::number(&mut random)).collect();
        let expected: Vec<u32> =
            inputs.iter().flat_map(|&input| evaluate::program(&program, input)).collect();
        let long = print::with_long_arrays(&source);
        for (source, flags) in [
            (&source, ""),
            (&source, "-Od"),
            (&source, "--host wgpu"),
            (&source, WGSL),
            (&source, "--host webgpu -Od"),
            (&long, ""),
            (&long, WGSL),
            (&long, "-fspv-debug=vulkan-with-source"),
        ] {
            let shader = compile(source, &format!("-T cs_6_0 {flags}"));
            let job = Job::new(&shader)
                .buffer("inputs", &inputs)
                .buffer("result", &vec![0u32; expected.len()]);
            let found = job.dispatch([1, 1, 1]).buffer::<u32>("result");
            assert!(
                found == expected,
                "seed {seed} with flags `{flags}`:\n{source}\nfound    {found:?}\nexpected {expected:?}"
            );
        }
    }
}
