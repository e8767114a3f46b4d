//! Times compute kernels on the GPU, compiled by us and by DXC at `-O3`.
//!
//! `cargo run -p hlsl-tests --example kernels -- FOLDER` reads the peer's modules from FOLDER, and
//! makes those that are missing with the `dxc` on PATH. `--prepare` stops after that, for a GPU
//! machine that lacks it.

use std::path::Path;
use std::process::Command;

use hlsl_core::{Compiled, FileSystem, Source};
use hlsl_tests::{Gpu, Job, Random, Turn, options, vk};

/// Every kernel reads `source` and writes `result`, each of this many floats.
const FLOATS: usize = 1 << 22;

/// Name, source, workgroups, and dispatches: about a second's worth on an H200, since an idle
/// GPU runs at a fraction of its clock and takes a while to speed up.
const KERNELS: [(&str, &str, [u32; 3], u32); 8] = [
    ("matrix", include_str!("matrix.hlsl"), [32, 32, 1], 1600),
    ("nbody", include_str!("nbody.hlsl"), [256, 1, 1], 400),
    ("scan", include_str!("scan.hlsl"), [4096, 1, 1], 100_000),
    ("blur", include_str!("blur.hlsl"), [64, 64, 1], 10_000),
    ("sort", include_str!("sort.hlsl"), [4096, 1, 1], 10_000),
    ("tally", include_str!("tally.hlsl"), [4096, 1, 1], 4000),
    ("march", include_str!("march.hlsl"), [128, 128, 1], 4000),
    ("fixed", concat!("#define FIXED_CAMERA\n", include_str!("march.hlsl")), [128, 128, 1], 4000),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let folder = Path::new(arguments.first().expect("usage: kernels FOLDER [--prepare]"));
    let peers = KERNELS.map(|(name, source, ..)| peer_module(folder, name, source));
    if arguments.iter().any(|argument| argument == "--prepare") {
        return;
    }
    let mut random = Random(1);
    let input: Vec<f32> = (0..FLOATS).map(|_| random.below(1024) as f32 / 1024.0).collect();
    println!("{}\nkernel    ours ms   peer ms   ratio   largest difference", Gpu::get().name);
    for ((name, source, groups, dispatches), peer_words) in KERNELS.into_iter().zip(peers) {
        let ours =
            hlsl_core::compile(&Source::text(name, source), &options("-T cs_6_0"), &FileSystem)
                .unwrap();
        let mut peer = ours.clone();
        peer.words = peer_words;

        let [our_result, peer_result] =
            [&ours, &peer].map(|module| job(module, &input).dispatch(groups).buffer("result"));
        assert!(our_result.iter().any(|&x: &f32| x != 0.0), "{name} computed nothing");
        let differences = our_result.iter().zip(&peer_result).map(|(x, y)| (x - y).abs());
        let difference = differences.max_by(f32::total_cmp).unwrap();

        let [ours, peer] = time(&job(&ours, &input).with(&peer), groups, dispatches);
        println!("{name:8} {ours:8.4} {peer:9.4} {:7.3}   {difference:e}", ours / peer);
    }
}

fn peer_module(folder: &Path, name: &str, source: &str) -> Vec<u32> {
    let (text, module) = (folder.join(format!("{name}.hlsl")), folder.join(format!("{name}.spv")));
    if !module.exists() {
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(&text, source).unwrap();
        let dxc = Command::new("dxc")
            .args(["-spirv", "-O3", "-T", "cs_6_0", "-Fo"])
            .args([&module, &text])
            .status();
        assert!(dxc.expect("dxc is not on PATH").success());
    }
    std::fs::read(module).unwrap().chunks_exact(4).map(bytemuck::pod_read_unaligned).collect()
}

fn job<'a>(module: &'a Compiled, input: &[f32]) -> Job<'a> {
    Job::new(module).buffer("source", input).buffer("result", &vec![0f32; FLOATS])
}

/// The median dispatch of each of the job's two modules in milliseconds, by timestamp queries.
/// The modules take turns on the same buffers, so that a change of clock falls on both alike.
fn time(job: &Job, [x, y, z]: [u32; 3], dispatches: u32) -> [f64; 2] {
    // 0, 1, 1, 0: each follows itself as often as it follows the other.
    let module_of = |dispatch: u32| dispatch.div_ceil(2) as usize % 2;
    let mut turn = Turn::start();
    let (gpu, bind_point) = (turn.gpu, vk::PipelineBindPoint::COMPUTE);
    let info = vk::QueryPoolCreateInfo::default()
        .query_type(vk::QueryType::TIMESTAMP)
        .query_count(2 * dispatches);
    let queries = unsafe { gpu.device.create_query_pool(&info, None) }.unwrap();
    turn.defer(move |device| unsafe { device.destroy_query_pool(queries, None) });
    job.run(&mut turn, bind_point, |turn, parts| unsafe {
        let pipelines = [0, 1].map(|module| {
            let info = vk::ComputePipelineCreateInfo::default().layout(parts.layout);
            let infos = [info.stage(parts.stages[module])];
            let made = gpu.device.create_compute_pipelines(vk::PipelineCache::null(), &infos, None);
            turn.bind_pipeline(bind_point, made.map_err(|failure| failure.1))
        });
        let (commands, stage) = (turn.commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE);
        gpu.device.cmd_reset_query_pool(commands, queries, 0, 2 * dispatches);
        for dispatch in 0..dispatches {
            gpu.device.cmd_bind_pipeline(commands, bind_point, pipelines[module_of(dispatch)]);
            gpu.device.cmd_write_timestamp(commands, stage, queries, 2 * dispatch);
            gpu.device.cmd_dispatch(commands, x, y, z);
            gpu.device.cmd_write_timestamp(commands, stage, queries, 2 * dispatch + 1);
            turn.barrier();
        }
    });
    let mut ticks = vec![0u64; 2 * dispatches as usize];
    let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
    unsafe { gpu.device.get_query_pool_results(queries, 0, &mut ticks, flags) }.unwrap();
    let limits = unsafe { gpu.instance.get_physical_device_properties(gpu.physical) }.limits;
    let mut times = [Vec::new(), Vec::new()];
    for (dispatch, pair) in (0..).zip(ticks.chunks(2)) {
        times[module_of(dispatch)].push(pair[1] - pair[0]);
    }
    times.map(|mut ticks| {
        ticks.sort_unstable();
        ticks[ticks.len() / 2] as f64 * limits.timestamp_period as f64 / 1e6
    })
}
