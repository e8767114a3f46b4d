//! `hlslc` as a build script uses it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rspirv::spirv::Op;
use serde_json::{Value, json};

const SHADER: &str = "#include \"my lib/tint.h\"
Texture2D<float4> picture : register(t2);
float4 main(float4 place : SV_Position) : SV_Target { return picture[uint2(place.xy)] * tint; }
";

/// A fresh folder that holds `a.frag` and its include.
struct Project(PathBuf);

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Project {
    fn new(name: &str) -> Self {
        let project = Project(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cli").join(name));
        let _ = fs::remove_dir_all(&project.0);
        fs::create_dir_all(project.0.join("my lib")).unwrap();
        project.write("a.frag", SHADER);
        project.write("my lib/tint.h", "cbuffer Look : register(b0) { float gain; float4 tint; };");
        project
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn run(&self, line: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
        let output = command
            .arg("-verify-ir")
            .args(hlsl_core::split_args(line))
            .current_dir(&self.0)
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[track_caller]
    fn ok(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!((run.status, run.err.as_str()), (0, ""));
        run.out
    }
}

#[test]
fn writes_a_module_a_listing_a_header_and_a_rule() {
    let project = Project::new("outputs");
    assert_eq!(
        project.ok("-spirv -T ps_6_0 /Fo out/a.spv -Fc a.txt -Fha.h -Vn code -MD a.frag"),
        ""
    );
    let module = project.read("out/a.spv");
    assert_eq!(module[..4], [3, 2, 0x23, 7]);
    assert!(project.text("a.txt").contains("OpEntryPoint Fragment"));
    assert_eq!(project.ok("a.frag"), project.text("a.txt"));
    let header = project.text("a.h");
    assert!(header.starts_with("const unsigned char code[] = {\n  0x03, 0x02, 0x23, 0x07,"));
    assert_eq!(header.matches("0x").count(), module.len());
    let rule = "out/a.spv: a.frag \\\n  my\\ lib/tint.h\n";
    assert_eq!(project.text("out/a.d"), rule);
    assert_eq!(project.ok("-M a.frag -Fo out/a.spv"), rule);
}

#[test]
fn preprocesses_in_both_of_dxc_s_forms_but_never_over_a_shader() {
    let project = Project::new("preprocess");
    let expected = project.ok("a.frag --emit pp");
    assert!(expected.contains("cbuffer Look"));
    for (line, file) in
        [("-P a.frag", "a.i"), ("-P -Fi b.i a.frag", "b.i"), ("-P c.i a.frag", "c.i")]
    {
        project.ok(line);
        assert_eq!(project.text(file), expected);
    }
    assert_eq!(project.run("-P a.frag c.i").status, 2);
    assert_eq!(project.run("a.frag -Fo a.frag").status, 2);
    assert_eq!(project.text("a.frag"), SHADER);
}

#[test]
fn an_error_leaves_the_old_output_alone() {
    let project = Project::new("error");
    project.write("a.spv", "old");
    project.write("my lib/tint.h", "\nstatic float4 tint = unknown;");
    let run = project.run("a.frag -Fo a.spv");
    assert_eq!(run.status, 1);
    assert!(run.err.contains("my lib/tint.h:2:22") && !run.err.contains('\x1b'), "{}", run.err);
    assert_eq!(project.text("a.spv"), "old");
    assert_eq!(fs::read_dir(&project.0).unwrap().count(), 3);
    assert!(project.run("a.frag --color always").err.starts_with("\x1b[1;91merror"));
}

#[test]
fn wrong_usage_is_status_2_and_a_missing_file_1() {
    let project = Project::new("usage");
    for line in ["", "a.frag -bogus", "a.frag -Fo", "a.frag --emit elf", "a.frag a.frag -Fo x.spv"]
    {
        assert_eq!(project.run(line).status, 2, "{line}");
    }
    assert_eq!(project.run("-metal a.frag").status, 1);
    assert_eq!(project.run("gone.frag").status, 1);
    assert_eq!(project.run("/Data/gone.frag").status, 1);
    assert!(project.ok("--help").lines().count() < 60);
}

#[test]
fn compiles_many_inputs_and_goes_on_past_a_bad_one() {
    let project = Project::new("many");
    let names: Vec<String> = (0..8).map(|i| format!("s{i}.frag")).collect();
    names.iter().for_each(|name| project.write(name, SHADER));
    project.write("s3.frag", "#error bad");
    project.write("args", &format!("# Every shader.\n-Fo \"the out/\"\n{}", names.join("\n")));
    assert_eq!(project.run("@args").status, 1);
    project.ok("a.frag -Fo a.spv");
    assert_eq!(fs::read_dir(project.0.join("the out")).unwrap().count(), 7);
    assert_eq!(project.read("the out/s7.frag.spv"), project.read("a.spv"));
}

#[test]
fn messages_as_json_keep_a_shader_s_text_as_text() {
    let project = Project::new("messages");
    project.write("a.frag", "\n #error \"}\\ \x07");
    let run = project.run("a.frag --message-format=json");
    let message: Value = serde_json::from_str(run.err.lines().next().unwrap()).unwrap();
    assert_eq!(message["message"], "#error \"}\\ \x07");
    assert_eq!(
        message["location"],
        json!({ "file": "a.frag", "line": 2, "column": 2, "end_column": 3 })
    );
}

#[cfg(unix)]
#[test]
fn a_file_s_name_cannot_add_a_recipe_to_a_rule() {
    let project = Project::new("rule");
    project.write("$(x)#.h", "");
    project.write("a.frag", "#include \"$(x)#.h\"");
    assert_eq!(project.ok("-M a.frag -Fo a.spv"), "a.spv: a.frag \\\n  $$(x)\\#.h\n");
    project.write("x;y.h", "");
    project.write("a.frag", "#include \"x;y.h\"");
    assert_eq!(project.run("-M a.frag").status, 1);
}

#[test]
fn describes_the_interface_of_a_shader_and_of_a_module() {
    let project = Project::new("json");
    project.ok("a.frag -fvk-t-shift 10 all -Fo a.spv");
    for line in ["a.frag -fvk-t-shift 10 all --emit json", "a.spv --emit json"] {
        let interface: Value = serde_json::from_str(&project.ok(line)).unwrap();
        assert_eq!(
            (&interface["version"], &interface["entry_points"][0]["stage"]),
            (&json!(1), &json!("frag"))
        );
        let resources = interface["resources"].as_array().unwrap();
        let picture = resources.iter().find(|resource| resource["name"] == "picture").unwrap();
        assert_eq!((&picture["binding"], &picture["dimension"]), (&json!(12), &json!("2d")));
        let tint = &interface["structs"][0]["members"][1];
        assert_eq!(tint["offset"], 16);
        assert_eq!(tint["type"], json!({ "kind": "vector", "scalar": "f32", "count": 4 }));
    }
    assert!(project.ok("a.spv --emit rust").contains("pub struct Look"));
    project.write("bad.spv", "text");
    assert_eq!(project.run("bad.spv --emit json").status, 1);
}

#[test]
fn a_module_with_debug_information_is_listed_and_read_back() {
    let project = Project::new("debug-information");
    project.ok("a.frag -fspv-debug=vulkan-with-source -Fo debug.spv -Fc debug.txt");
    assert!(project.text("debug.txt").contains("NonSemantic.Shader.DebugInfo.100"));
    project.ok("a.frag -Fo plain.spv");
    let resources = |file| {
        let text = project.ok(&format!("{file} --emit json"));
        serde_json::from_str::<Value>(&text).unwrap()["resources"].take()
    };
    assert_eq!(resources("debug.spv")[0]["name"], "picture");
    assert_eq!(resources("debug.spv"), resources("plain.spv"));

    // DXC writes some after a function's last block, and some with forward references.
    let mut words = hlsl_reflect::spirv_words(&project.read("debug.spv")).unwrap();
    let mut at = 5;
    while words[at] & 0xffff != Op::ExtInst as u32 {
        at += words[at] as usize >> 16;
    }
    let copy = words[at..][..words[at] as usize >> 16].to_vec();
    words[at] += Op::ExtInstWithForwardRefsKHR as u32 - Op::ExtInst as u32;
    let end = words.len() - 1;
    words.splice(end..end, copy);
    fs::write(project.0.join("dxc.spv"), bytemuck::cast_slice(&words)).unwrap();
    assert_eq!(resources("dxc.spv"), resources("plain.spv"));
    let listing = project.ok("dxc.spv --emit asm");
    assert!(listing.contains("OpExtInstWithForwardRefsKHR"));
    assert!(listing.lines().nth_back(1).unwrap().contains("OpExtInst "), "{listing}");
}
