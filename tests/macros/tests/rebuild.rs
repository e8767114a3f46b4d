//! A crate outside this workspace follows the edits to its shaders.

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
fn editing_an_included_file_rebuilds() {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (root, workspace) =
        (scratch.join("schöne shaders"), concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let write = |path: &str, text: &str| {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), text).unwrap();
    };
    write("Cargo.toml", "workspace = { members = ['my app'], resolver = '3' }");
    write("Cargo.lock", &fs::read_to_string(format!("{workspace}/Cargo.lock")).unwrap());
    let dependency = format!("include-hlsl = {{ path = {workspace:?} }}");
    write(
        "my app/Cargo.toml",
        &format!("[package]\nname = 'app'\nedition = '2018'\n[dependencies]\n{dependency}"),
    );
    write(
        "my app/src/main.rs",
        r#"include_hlsl::include_hlsl!(mod shader, "shaders/a b.comp");
           fn main() { print!("{:?}", shader::WORKGROUP_SIZE); }"#,
    );
    write(
        "my app/shaders/a b.comp",
        "#include \"outer.h\"\n[numthreads(SIZE, 1, 1)] void main() {}",
    );
    write("my app/shaders/outer.h", "#include \"../größe.h\"");

    for (header, expected) in
        [("#define SIZE 2", "[2, 1, 1]"), ("#error mend me", ""), ("#define SIZE 5", "[5, 1, 1]")]
    {
        write("my app/größe.h", header);
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--quiet", "--offline", "--target-dir"]).arg(scratch.join("target"));
        let output = cargo.current_dir(root.join("my app/src")).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{errors}");
        assert_eq!(errors.contains("mend me"), expected.is_empty(), "{errors}");
    }
}
