//! What the feature puts into a program, and that nothing does without it.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Whether a binary holds the compiler, and whether it holds the path of a shader.
fn holds(binary: &Path) -> [bool; 2] {
    let text = String::from_utf8_lossy(&fs::read(binary).unwrap()).into_owned();
    [
        text.contains("internal compiler error"),
        text.contains("sum.hlsl") || text.contains("common.hlsli"),
    ]
}

#[test]
fn without_the_feature_a_release_binary_holds_no_compiler_and_no_path() {
    let with_feature = Path::new(env!("CARGO_BIN_EXE_hlsl-reload-tests"));
    assert_eq!(holds(with_feature), [true, true]);
    // Its paths do not depend on where it runs.
    let run = Command::new(with_feature).current_dir(env::temp_dir()).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));

    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("without-reload");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--release", "-p", "hlsl-reload-tests", "--target-dir"]);
    assert!(cargo.arg(&target).status().unwrap().success());
    let release = target.join("release").join(with_feature.file_name().unwrap());
    assert_eq!(holds(&release), [false, false]);
}
