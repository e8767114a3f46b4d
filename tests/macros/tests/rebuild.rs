//! Crates outside this workspace find their shaders, and follow the edits to them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A Cargo workspace. All share one target folder, so that the macro is built once.
struct Project {
    root: PathBuf,
}

impl Project {
    fn new(name: &str, members: &str) -> Project {
        let project = Project { root: Path::new(env!("CARGO_TARGET_TMPDIR")).join(name) };
        let _ = fs::remove_dir_all(&project.root);
        project
            .write("Cargo.toml", &format!("workspace = {{ members = {members}, resolver = '3' }}"));
        project
            .write("Cargo.lock", &fs::read_to_string(format!("{REPOSITORY}/Cargo.lock")).unwrap());
        project
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Writes a package that depends on `include-hlsl` and on `more`.
    fn package(&self, folder: &str, name: &str, more: &str) {
        let dependencies = format!("include-hlsl = {{ path = {REPOSITORY:?} }}\n{more}");
        let package = format!("name = '{name}'\nedition = '2018'");
        let manifest = format!("[package]\n{package}\n[dependencies]\n{dependencies}");
        self.write(&format!("{folder}/Cargo.toml"), &manifest);
    }

    /// What `cargo run` prints in `folder`, and its errors.
    fn run(&self, folder: &str) -> (String, String) {
        self.cargo(folder, &["run"])
    }

    fn cargo(&self, folder: &str, command: &[&str]) -> (String, String) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(command).args(["--quiet", "--offline", "--target-dir"]);
        cargo.arg(self.root.with_file_name("target")).current_dir(self.root.join(folder));
        let output = cargo.env("CARGO_INCREMENTAL", "1").output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (text(output.stdout), text(output.stderr))
    }

    fn assert_prints(&self, folder: &str, expected: &str) {
        let (output, errors) = self.run(folder);
        assert_eq!(output, expected, "{errors}");
    }
}

fn kernel(width: &str) -> String {
    format!("[numthreads({width}, 1, 1)] void main() {{}}\n")
}

#[test]
fn editing_an_included_file_rebuilds() {
    let project = Project::new("schöne shaders", "['my app']");
    project.package("my app", "edited", "");
    project.write(
        "my app/src/main.rs",
        r#"include_hlsl::include_hlsl!(mod shader, "shaders/a b.comp");
           fn main() { print!("{:?}", shader::WORKGROUP_SIZE); }"#,
    );
    project.write("my app/shaders/a b.comp", &format!("#include \"outer.h\"\n{}", kernel("SIZE")));
    project.write("my app/shaders/outer.h", "#include \"../größe.h\"");

    for (header, expected) in
        [("#define SIZE 2", "[2, 1, 1]"), ("#error mend me", ""), ("#define SIZE 5", "[5, 1, 1]")]
    {
        project.write("my app/größe.h", header);
        let (output, errors) = project.run("my app/src");
        assert_eq!(output, expected, "{errors}");
        assert_eq!(errors.contains("mend me"), expected.is_empty(), "{errors}");
    }
}

#[test]
fn a_library_keeps_its_unchanged_members_and_is_never_stale() {
    let project = Project::new("keeping", "['app']");
    project.package("app", "keeping", "");
    let main = r#"include_hlsl::include_hlsl!(mod all, include = ["lib"], mod a { "a.comp" }, mod b { "b.comp" });
                  fn main() { print!("{} {}", all::a::WORKGROUP_SIZE[0], all::b::WORKGROUP_SIZE[0]); }"#;
    project.write("app/src/main.rs", main);
    project.write("app/a.comp", &format!("#include \"size.h\"\n{}", kernel("SIZE")));
    project.write("app/b.comp", &kernel("1"));
    project.write("app/lib/size.h", "#define SIZE 2");
    project.assert_prints("app", "2 1");
    project.write("app/lib/size.h", "#define SIZE 3");
    project.assert_prints("app", "3 1");

    // Cargo does not see this file, but the next build must.
    project.write("app/size.h", "#define SIZE 4");
    project.write("app/src/main.rs", &format!("{main}\n"));
    project.assert_prints("app", "4 1");

    let kept = project.root.with_file_name("target").join("debug/incremental/include-hlsl");
    assert!(fs::read_dir(kept).unwrap().count() > 0);
}

/// The crate's edition has no C strings, which the kept text of the ash glue holds. Its ash has no features.
#[test]
fn kept_declarations_go_with_new_code() {
    let project = Project::new("declaring", "['app']");
    project.package("app", "declaring", "ash = { version = '0.38', default-features = false }");
    project.write(
        "app/src/main.rs",
        r#"include_hlsl::include_hlsl!(mod all, host = ash, mod a { "a.comp", variants = { MORE } });
           fn main() {
               let has_seven = all::a::Variant::ALL.map(|it| it.spirv().contains(&7777));
               print!("{} {:?}", std::mem::size_of::<all::a::Item>(), has_seven);
           }"#,
    );
    for (ty, value, expected) in [
        ("uint", "7777", "4 [true, true]"),
        ("uint", "7776 + MORE", "4 [false, true]"),
        ("uint2", "7777 + MORE", "8 [true, false]"),
    ] {
        let shader = format!(
            "#ifndef MORE
             #define MORE 0
             #endif
             struct Item {{ {ty} value; }};
             RWStructuredBuffer<Item> items;
             [numthreads(1, 1, 1)] void main() {{ items[0].value = {value}; }}"
        );
        project.write("app/a.comp", &shader);
        project.assert_prints("app", expected);
    }
}

/// Cargo builds a library and its tests at once, and both calls have the same record.
#[test]
fn two_targets_of_one_crate_each_get_their_own_shaders() {
    let project = Project::new("targets", "['app']");
    project.package("app", "targets", "");
    project.write(
        "app/src/lib.rs",
        r#"macro_rules! shaders { ($more:literal) => {
               include_hlsl::include_hlsl!(pub mod all, defines = { MORE = $more }, mod a { "a.comp" }, mod b { "b.comp" });
           } }
           #[cfg(not(test))] shaders!(0);
           #[cfg(test)] shaders!(100);
           pub fn print() { print!("<{} {}>", all::a::WORKGROUP_SIZE[0], all::b::WORKGROUP_SIZE[0]); }
           #[test] fn own() { print() }"#,
    );
    project.write("app/tests/outer.rs", "#[test] fn outer() { targets::print() }");
    project.write("app/b.comp", &kernel("1 + MORE"));
    for width in 2..5 {
        project.write("app/a.comp", &kernel(&format!("{width} + MORE")));
        let (output, errors) = project
            .cargo("app", &["test", "--tests", "--jobs=2", "--config=env.RUST_TEST_NOCAPTURE='1'"]);
        for expected in [format!("<{width} 1>"), format!("<{} 101>", width + 100)] {
            assert!(output.contains(&expected), "{expected} in {output}{errors}");
        }
    }
}

#[test]
fn an_exported_macro_finds_its_own_crate_s_files() {
    let project = Project::new("exported", "['effects', 'game']");
    project.package("effects", "effects", "");
    project.package("game", "game", "effects = { path = '../effects' }");
    project.write(
        "effects/src/lib.rs",
        r##"#[macro_export] macro_rules! effects { ($theirs:literal) => {
            include_hlsl::include_hlsl! {
                mod all, stage = comp,
                mod own { "shaders/blur.comp" },
                mod inline { source = r#"#include "shaders/blur.comp""# },
                mod named { concat!("shaders/", stringify!(blur), ".comp") },
                mod theirs { $theirs },
            }
        } }"##,
    );
    project.write(
        "game/src/main.rs",
        r#"effects::effects!("shaders/blur.comp");
           fn main() {
               use all::*;
               let sizes = [own::WORKGROUP_SIZE, inline::WORKGROUP_SIZE, named::WORKGROUP_SIZE];
               print!("{:?} {}", sizes.map(|size| size[0]), theirs::WORKGROUP_SIZE[0]);
           }"#,
    );
    project.write("effects/shaders/blur.comp", &kernel("2"));
    project.write("game/shaders/blur.comp", &kernel("3"));
    project.assert_prints("game", "[2, 2, 2] 3");
}

#[test]
#[cfg(unix)]
fn a_build_script_that_watches_the_folder_sees_new_files_and_links() {
    let project = Project::new("watching", "['app']");
    project.package("app", "watching", "");
    project.write("app/build.rs", r#"fn main() { println!("cargo::rerun-if-changed=shaders"); }"#);
    project.write(
        "app/src/main.rs",
        r#"include_hlsl::include_hlsl!(mod shader, "shaders/link.comp", include = ["shaders/lib"]);
           fn main() { print!("{:?}", shader::WORKGROUP_SIZE); }"#,
    );
    let source = |depth| {
        format!(
            "#include \"width.h\"
             #if __has_include(\"tall.h\")
             #define HEIGHT 2
             #else
             #define HEIGHT 1
             #endif
             [numthreads(WIDTH, HEIGHT, {depth})] void main() {{}}"
        )
    };
    project.write("app/shaders/one.comp", &source(1));
    project.write("app/shaders/two.comp", &source(2));
    project.write("app/shaders/lib/width.h", "#define WIDTH 1");
    let link = project.root.join("app/shaders/link.comp");
    std::os::unix::fs::symlink("one.comp", &link).unwrap();
    project.assert_prints("app", "[1, 1, 1]");

    project.write("app/shaders/width.h", "#define WIDTH 2");
    project.assert_prints("app", "[2, 1, 1]");
    project.write("app/shaders/tall.h", "");
    project.assert_prints("app", "[2, 2, 1]");
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("two.comp", &link).unwrap();
    project.assert_prints("app", "[2, 2, 2]");
}
