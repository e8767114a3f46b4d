//! Small shaders, each beside what every phase makes of it, so that a change shows up as a diff.
//!
//! A case is a folder with a `shader.hlsl`, whose first line gives its flags. The modules are
//! validated by tests/tests/snapshot_shaders.rs. After a deliberate change, run this and read the
//! diff:
//!
//! ```sh
//! INSTA_UPDATE=always cargo test -p hlsl-cli --test snapshots
//! ```

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Makes a test for each case and phase. The generated Rust and the WGSL are shown only where they
/// are asked for, since most cases would repeat each other's.
macro_rules! cases {
    ($($case:ident $(+ $extra:ident)*,)*) => {
        const CASES: &[&str] = &[$(stringify!($case)),*];
        $(cases!(@phases $case: tree lowered specialized disassembly $($extra)*);)*
    };
    (@phases $case:ident: $($phase:ident)*) => {
        mod $case {$(
            #[test]
            fn $phase() {
                let case = crate::Case(stringify!($case));
                case.check(stringify!($phase), &case.$phase());
            }
        )*}
    };
}

cases! {
    ash_bindings + rust,
    atomics,
    control_branches + wgsl,
    control_loop + wgsl,
    control_return + wgsl,
    control_switch + wgsl,
    control_unroll,
    image_sample + rust + wgsl,
    image_storage + rust + wgsl,
    inline_spirv,
    layout_constant + rust + wgsl,
    layout_copy + rust + wgsl,
    resource_constants + rust,
    resource_counter + rust + wgsl,
    resource_raw + wgsl,
    resource_values + rust,
    stage_compute + wgsl,
    stage_domain,
    stage_geometry,
    stage_hull,
    stage_mesh + wgsl,
    stage_pixel + wgsl,
    stage_rays,
    stage_vertex + rust + wgsl,
    template_function,
    template_struct,
    value_arrays + wgsl,
    value_parameters,
    waves + wgsl,
    wgpu_atomics + wgsl,
    wgpu_layout + rust + wgsl,
    wgpu_varyings + wgsl,
}

#[test]
fn every_folder_is_a_case() {
    for entry in fs::read_dir(root()).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(name == "main.rs" || CASES.contains(&&*name), "`cases!` lacks {name}");
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots")
}

struct Case(&'static str);

impl Case {
    fn tree(&self) -> String {
        self.hlslc(&["--emit", "ast"])
    }

    fn lowered(&self) -> String {
        self.hlslc(&["--emit", "lowered"])
    }

    fn specialized(&self) -> String {
        self.hlslc(&["--emit", "ir"])
    }

    fn wgsl(&self) -> String {
        self.hlslc(&["--host", "wgpu", "--emit", "wgsl"])
    }

    /// `spirv-dis` names ids after what they are. The lines that only restate such a name go.
    fn disassembly(&self) -> String {
        const RESTATED: [&str; 8] = [
            "OpName",
            "OpConstant",
            "OpTypeBool",
            "OpTypeFloat",
            "OpTypeInt",
            "OpTypePointer",
            "OpTypeVector",
            "OpTypeVoid",
        ];
        let module = format!("{}/snapshot-{}.spv", env!("CARGO_TARGET_TMPDIR"), self.0);
        self.hlslc(&["-Fo", &module]);
        let text = run(Command::new("spirv-dis").args(["--no-header", "--no-indent", &module]));
        let is_news = |line: &&str| !line.split_whitespace().any(|word| RESTATED.contains(&word));
        text.split_inclusive('\n').filter(is_news).collect()
    }

    /// Without the module's words, which the disassembly shows.
    fn rust(&self) -> String {
        let text = self.hlslc(&["--emit", "rust"]);
        let (before, words) = text.split_once("::words::<").expect("the module's words");
        let (_, after) = words.split_once("    /// ").expect("an item after the words");
        format!("{before}::words(…);\n    /// {after}")
    }

    fn hlslc(&self, arguments: &[&str]) -> String {
        let folder = root().join(self.0);
        let source = fs::read_to_string(folder.join("shader.hlsl")).unwrap();
        let flags = source.lines().next().and_then(|line| line.strip_prefix("// hlslc "));
        let flags = flags.expect("the first line gives the flags").split_whitespace();
        let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
        run(command
            .current_dir(folder)
            .args(["shader.hlsl", "-verify-ir"])
            .args(flags)
            .args(arguments))
    }

    fn check(&self, phase: &str, text: &str) {
        insta::with_settings!({
            snapshot_path => root().join(self.0),
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(phase, text);
        });
    }
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| {
        panic!("{command:?}: {error}. `source scripts/test-tools.sh` installs the tests' tools")
    });
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
