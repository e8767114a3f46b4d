//! Measures the compiler: time by phase, throughput, and whole-process CPU time and peak memory,
//! beside glslang if that is on `PATH`.
//!
//! ```text
//! cargo bench -p hlsl-cli                              # the project's own shaders
//! cargo bench -p hlsl-cli -- FOLDER                    # each file whose extension names a stage
//! cargo bench -p hlsl-cli -- MANIFEST.json [ROOT] ...  # {"jobs": [{"file": …, "args": […]}]}
//! ```
//!
//! A manifest's paths start from ROOT, or else from its own folder. Cargo runs this in `hlsl-cli/`.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use hlsl_core::{FileSystem, Options, Source, Stage};
use wait4::Wait4;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Each figure is the least of this many runs.
const RUNS: usize = 3;

struct Job {
    root: PathBuf,
    file: PathBuf,
    args: Vec<String>,
}

#[derive(Clone, Copy)]
struct Usage {
    cpu: Duration,
    peak_kb: u64,
}

struct Measurement {
    name: String,
    bytes: u64,
    phases: Vec<(&'static str, Duration)>,
    ours: Usage,
    glslang: Option<Usage>,
}

fn main() -> Result<()> {
    let args: Vec<PathBuf> =
        std::env::args_os().skip(1).filter(|arg| arg != "--bench").map(PathBuf::from).collect();
    let jobs = jobs(&args)?;
    let output = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench.spv");
    let mut measurements = Vec::new();
    for job in &jobs {
        match measure(job, &output) {
            Ok(measurement) => measurements.push(measurement),
            Err(error) => eprintln!("{}: {:.200}", job.file.display(), error.to_string()),
        }
    }
    if measurements.is_empty() {
        return Err("no shader was compiled".into());
    }
    println!("{} of {} jobs compiled", measurements.len(), jobs.len());
    report_phases(&measurements);
    report_processes(&measurements);
    Ok(())
}

fn jobs(args: &[PathBuf]) -> Result<Vec<Job>> {
    let own = [Path::new(env!("CARGO_MANIFEST_DIR")).join("../hlsl-core/tests/shaders")];
    let mut paths = if args.is_empty() { &own } else { args }.iter().peekable();
    let mut jobs = Vec::new();
    while let Some(path) = paths.next() {
        let path = path.canonicalize().map_err(|error| format!("{}: {error}", path.display()))?;
        if path.is_dir() {
            add_folder(&path, &mut jobs)?;
            continue;
        }
        let root = match paths.next_if(|next| next.is_dir()) {
            Some(root) => root.canonicalize()?,
            None => path.with_file_name(""),
        };
        let manifest: serde_json::Value = serde_json::from_slice(&fs::read(&path)?)?;
        for job in manifest["jobs"].as_array().ok_or("the manifest has no jobs")? {
            let file = job["file"].as_str().ok_or("a job has no file")?.into();
            let args = serde_json::from_value::<Option<_>>(job["args"].clone())?;
            jobs.push(Job { root: root.clone(), file, args: args.unwrap_or_default() });
        }
    }
    Ok(jobs)
}

fn add_folder(folder: &Path, jobs: &mut Vec<Job>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            add_folder(&entry.path(), jobs)?;
        } else if Stage::from_path(&entry.path()).is_some() {
            jobs.push(Job {
                root: folder.into(),
                file: entry.file_name().into(),
                args: Vec::new(),
            });
        }
    }
    Ok(())
}

fn measure(job: &Job, output: &Path) -> Result<Measurement> {
    std::env::set_current_dir(&job.root)?;
    let mut options = Options::default();
    options.apply_args(&job.args)?;
    options.apply_args(&["-ftime-report"])?;
    let compile = || hlsl_core::compile(&Source::file(&job.file), &options, &FileSystem);
    let mut compiled = compile()?;
    for _ in 1..RUNS {
        for (best, run) in compiled.timings.iter_mut().zip(compile()?.timings) {
            best.1 = best.1.min(run.1);
        }
    }
    let sizes = compiled.dependencies.iter().filter_map(|path| fs::metadata(path).ok());
    let mut hlslc = Command::new(env!("CARGO_BIN_EXE_hlslc"));
    hlslc.args(&job.args).arg(&job.file).arg("-Fo").arg(output);
    Ok(Measurement {
        name: job.file.display().to_string(),
        bytes: sizes.map(|metadata| metadata.len()).sum(),
        ours: best_usage(&mut hlslc, output).ok_or("hlslc failed")?,
        glslang: glslang(job, &options, output)
            .and_then(|mut command| best_usage(&mut command, output)),
        phases: compiled.timings,
    })
}

/// The same job in glslang's flags. It has no libraries.
fn glslang(job: &Job, options: &Options, output: &Path) -> Option<Command> {
    let entry = options.entries.first();
    let stage = match entry {
        Some(entry) => entry.stage,
        None => Stage::from_path(&job.file),
    }?;
    let mut command = Command::new("glslang");
    command.args(["-D", "-V", "--auto-map-bindings", "--auto-map-locations", "-S", stage.name()]);
    command.args(["-e", entry.map_or("main", |entry| &entry.name)]);
    command.args(options.defines.iter().map(|(name, value)| format!("-D{name}={value}")));
    command.args(options.include_dirs.iter().map(|folder| format!("-I{}", folder.display())));
    command.args(options.enable_16bit_types.then_some("--hlsl-enable-16bit-types"));
    command.args(options.target.iter().flat_map(|_| ["--target-env", "vulkan1.2"]));
    command.arg("-o").arg(output).arg(&job.file);
    Some(command)
}

/// `None` if the program is missing or fails.
fn best_usage(command: &mut Command, output: &Path) -> Option<Usage> {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let runs = (0..RUNS).map(|_| usage(command, output)).collect::<Option<Vec<_>>>()?;
    runs.into_iter().min_by_key(|usage| usage.cpu)
}

fn usage(command: &mut Command, output: &Path) -> Option<Usage> {
    // Replacing a file makes some file systems flush it.
    let _ = fs::remove_file(output);
    let used = command.spawn().ok()?.wait4().ok().filter(|used| used.status.success())?.rusage;
    Some(Usage { cpu: used.utime + used.stime, peak_kb: used.maxrss / 1024 })
}

fn report_phases(measurements: &[Measurement]) {
    let mut phases: Vec<(&str, Duration)> = Vec::new();
    for &(name, time) in measurements.iter().flat_map(|measurement| &measurement.phases) {
        match phases.iter_mut().find(|phase| phase.0 == name) {
            Some(phase) => phase.1 += time,
            None => phases.push((name, time)),
        }
    }
    let total: Duration = phases.iter().map(|phase| phase.1).sum();
    for (name, time) in phases {
        println!("{name:>12} {time:>10.2?} {:5.1}%", 100.0 * time.div_duration_f64(total));
    }
    let megabytes = measurements.iter().map(|m| m.bytes).sum::<u64>() as f64 / 1e6;
    let (seconds, jobs) = (total.as_secs_f64(), measurements.len() as f64);
    println!(
        "in the library: {:.0} jobs/s, {:.0} MB/s of source",
        jobs / seconds,
        megabytes / seconds
    );
}

fn report_processes(measurements: &[Measurement]) {
    summarize("hlslc", measurements.iter().map(|m| (m.name.as_str(), m.ours)).collect());
    let pairs: Vec<_> = measurements.iter().filter_map(|m| Some((m, m.glslang?))).collect();
    if pairs.is_empty() {
        return println!("glslang is not on PATH, or compiled none of these");
    }
    summarize("glslang", pairs.iter().map(|(m, usage)| (m.name.as_str(), *usage)).collect());
    let logs = pairs.iter().map(|(m, glslang)| glslang.cpu.div_duration_f64(m.ours.cpu).ln());
    let ratio = (logs.sum::<f64>() / pairs.len() as f64).exp();
    println!(
        "glslang takes {ratio:.1} times the CPU time (geometric mean of {} jobs)",
        pairs.len()
    );
}

fn summarize(program: &str, mut runs: Vec<(&str, Usage)>) {
    runs.sort_by_key(|run| run.1.cpu);
    let (median, (name, most)) = (runs[runs.len() / 2].1.cpu, runs[runs.len() - 1]);
    let peak = runs.iter().map(|run| run.1.peak_kb).max().unwrap_or(0) as f64 / 1024.0;
    println!("{program}: median {median:.2?}, most {:.2?} ({name}), peak {peak:.1} MB", most.cpu);
}
