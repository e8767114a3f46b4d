//! Times compute kernels on the GPU, compiled by us and by glslang with `spirv-opt -O`.
//!
//! `cargo run -p hlsl-tests --example kernels -- FOLDER` reads the peer's modules from FOLDER, and
//! makes those that are missing with the tools on PATH. `--prepare` stops after that, for a GPU
//! machine that lacks the tools.

use std::path::Path;
use std::process::Command;

use hlsl_core::{Compiled, FileSystem, Source};
use hlsl_tests::{Gpu, Job, Random, Turn, options, vk};

/// Every kernel reads `source` and writes `result`, each of this many floats.
const FLOATS: usize = 1 << 22;
const DISPATCHES: u32 = 20;
const ROUNDS: usize = 2;

const KERNELS: [(&str, &str, [u32; 2]); 5] = [
    ("matrix", include_str!("matrix.hlsl"), [32, 32]),
    ("nbody", include_str!("nbody.hlsl"), [256, 1]),
    ("scan", include_str!("scan.hlsl"), [4096, 1]),
    ("blur", include_str!("blur.hlsl"), [64, 64]),
    ("march", include_str!("march.hlsl"), [128, 128]),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let folder = Path::new(arguments.first().expect("usage: kernels FOLDER [--prepare]"));
    let peers = KERNELS.map(|(name, source, _)| peer_module(folder, name, source));
    if arguments.iter().any(|argument| argument == "--prepare") {
        return;
    }
    let mut random = Random(1);
    let input: Vec<f32> = (0..FLOATS).map(|_| random.below(1024) as f32 / 1024.0).collect();
    println!("{}\nkernel    ours ms   peer ms   ratio   largest difference", Gpu::get().name);
    for ((name, source, groups), peer_words) in KERNELS.into_iter().zip(peers) {
        let ours =
            hlsl_core::compile(&Source::text(name, source), &options("-T cs_6_0"), &FileSystem)
                .unwrap();
        let mut peer = ours.clone();
        peer.words = peer_words;
        let mut best = [(f64::MAX, Vec::new()), (f64::MAX, Vec::new())];
        for round in 0..2 * ROUNDS {
            let (time, result) = measure([&ours, &peer][round % 2], &input, groups);
            best[round % 2] = (time.min(best[round % 2].0), result);
        }
        let [(our_time, our_result), (peer_time, peer_result)] = best;
        assert!(our_result.iter().any(|&x| x != 0.0), "{name} computed nothing");
        let difference =
            our_result.iter().zip(&peer_result).map(|(x, y)| (x - y).abs()).fold(0.0, f32::max);
        println!(
            "{name:8} {our_time:8.4} {peer_time:9.4} {:7.3}   {difference:e}",
            our_time / peer_time
        );
    }
}

fn peer_module(folder: &Path, name: &str, source: &str) -> Vec<u32> {
    let (text, module) = (folder.join(format!("{name}.hlsl")), folder.join(format!("{name}.spv")));
    if !module.exists() {
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(&text, source).unwrap();
        let glslang = Command::new("glslang")
            .args(["--quiet", "-D", "-V", "-S", "comp", "-e", "main", "-o"])
            .args([&module, &text])
            .status();
        assert!(glslang.expect("glslang is not on PATH").success());
        let optimizer =
            Command::new("spirv-opt").arg("-O").arg(&module).arg("-o").arg(&module).status();
        assert!(optimizer.expect("spirv-opt is not on PATH").success());
    }
    std::fs::read(module).unwrap().chunks_exact(4).map(bytemuck::pod_read_unaligned).collect()
}

/// The fastest dispatch in milliseconds, by timestamp queries, and the result.
fn measure(shader: &Compiled, input: &[f32], [x, y]: [u32; 2]) -> (f64, Vec<f32>) {
    let mut turn = Turn::start();
    let (gpu, bind_point) = (turn.gpu, vk::PipelineBindPoint::COMPUTE);
    let info = vk::QueryPoolCreateInfo::default()
        .query_type(vk::QueryType::TIMESTAMP)
        .query_count(2 * DISPATCHES);
    let queries = unsafe { gpu.device.create_query_pool(&info, None) }.unwrap();
    turn.defer(move |device| unsafe { device.destroy_query_pool(queries, None) });
    let job = Job::new(shader).buffer("source", input).buffer("result", &vec![0f32; FLOATS]);
    let results = job.run(&mut turn, bind_point, |turn, parts| unsafe {
        let infos =
            [vk::ComputePipelineCreateInfo::default().layout(parts.layout).stage(parts.stages[0])];
        let made = gpu.device.create_compute_pipelines(vk::PipelineCache::null(), &infos, None);
        turn.bind_pipeline(bind_point, made.map_err(|failure| failure.1));
        let (commands, stage) = (turn.commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE);
        gpu.device.cmd_reset_query_pool(commands, queries, 0, 2 * DISPATCHES);
        for dispatch in 0..DISPATCHES {
            gpu.device.cmd_write_timestamp(commands, stage, queries, 2 * dispatch);
            gpu.device.cmd_dispatch(commands, x, y, 1);
            gpu.device.cmd_write_timestamp(commands, stage, queries, 2 * dispatch + 1);
            turn.barrier();
        }
    });
    let mut ticks = [0u64; 2 * DISPATCHES as usize];
    let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
    unsafe { gpu.device.get_query_pool_results(queries, 0, &mut ticks, flags) }.unwrap();
    let period = unsafe { gpu.instance.get_physical_device_properties(gpu.physical) }
        .limits
        .timestamp_period;
    let fastest = ticks.chunks(2).map(|pair| pair[1] - pair[0]).min().unwrap();
    (fastest as f64 * period as f64 / 1e6, results.buffer("result"))
}
