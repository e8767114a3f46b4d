//! Links a release `hlslc` statically on GNU/Linux, where loading shared libraries would take a
//! third of a typical run.
//!
//! `-C target-feature=+crt-static` does the same, but Cargo cannot set it for one package, and it
//! breaks the workspace's proc macro. So stand-ins for the shared libraries that rustc names send
//! the linker to the static ones. The usual link is kept if a trial program fails, or if the builder
//! has set `RUSTFLAGS`, a linker or another target.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const TRIAL: &str = "fn main() { std::thread::spawn(|| std::panic::resume_unwind(Box::new(()))).join().unwrap_err(); }";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let var = |name| env::var(name).unwrap_or_default();
    let is_plain_release = var("PROFILE") == "release"
        && var("TARGET") == var("HOST")
        && var("TARGET").ends_with("-linux-gnu")
        && var("CARGO_ENCODED_RUSTFLAGS").is_empty()
        && var("RUSTC_LINKER").is_empty();
    if is_plain_release {
        for arg in static_link_args().into_iter().flatten() {
            println!("cargo::rustc-link-arg-bins={arg}");
        }
    }
}

/// `None` unless a program linked with them can start a thread and unwind.
fn static_link_args() -> Option<[String; 3]> {
    let folder = PathBuf::from(env::var_os("OUT_DIR")?);
    for name in ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"] {
        let own = if name == "gcc_s" { "gcc" } else { name };
        let script = format!("GROUP(-l:lib{own}.a -l:libc.a -l:libgcc.a -l:libgcc_eh.a)");
        fs::write(folder.join(format!("lib{name}.so")), script).ok()?;
    }
    let args = [format!("-L{}", folder.to_str()?), "-no-pie".into(), "-static".into()];
    fs::write(folder.join("trial.rs"), TRIAL).ok()?;
    let succeeds = |command: &mut Command| command.output().is_ok_and(|run| run.status.success());
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc.current_dir(&folder).arg("trial.rs");
    rustc.args(args.iter().map(|arg| format!("-Clink-arg={arg}")));
    (succeeds(&mut rustc) && succeeds(&mut Command::new(folder.join("trial")))).then_some(args)
}
