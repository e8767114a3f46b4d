//! A library that is built again from a record is the library that is built afresh.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use hlsl_core::{Axis, Files, Library, Shader, Source, compile_library, rebuild_library};

use crate::{Memory, options};

const COMMON: &str = "#pragma once
/// A lamp.
struct Light { float3 colour; uint kind : 3; row_major float2x3 turn; };
enum Kind { Spot = -1, Sun };
static const float GAIN = 2;
cbuffer Frame : register(b0) { Light lights[2]; float exposure = 1.5; };
[[vk::image_format(\"r32f\")]] RWTexture2D<float> image : register(u1);";

const FIRST: &str = "#include \"common.h\"
#include \"Width.h\"
#if __has_include(\"tall.h\")
#define HEIGHT 2
#else
#define HEIGHT 1
#endif
[[vk::constant_id(3)]] const int taps = 4;
[numthreads(WIDTH, HEIGHT, 1)] void main() { image[uint2(0, 0)] = exposure * GAIN * taps; }";

const SECOND: &str = "#include \"common.h\"
Texture2D sky : register(t0, space1);
SamplerState smooth : register(s1, space1);
float4 main(float2 uv : UV) : SV_Target { return sky.Sample(smooth, uv) * lights[TAPS].kind; }";

/// Files, a library of three variants, and its latest record.
struct Project {
    files: Vec<(&'static str, String)>,
    /// Whether every two files with one text are one file, as links would make them.
    are_linked: bool,
    library: Library,
    compiler: &'static str,
    record: Vec<u8>,
}

impl Files for Project {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Memory(&self.files).read(path)
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        Memory(&self.files).list(folder)
    }

    fn same_file(&self, a: &Path, b: &Path) -> bool {
        self.are_linked || a == b
    }
}

impl Project {
    fn new(args: &str) -> Project {
        let own = options(&format!("-I near -I far {args}"));
        let mut second = Shader::new("second", Source::file("second.frag"), own.clone());
        second.axes = vec![Axis::new("TAPS", vec!["0".into(), "1".into()])];
        let mut library =
            Library::new(vec![Shader::new("first", Source::file("first.comp"), own), second]);
        library.shared = vec!["common.h".into()];
        library.options = options(args);
        let files = [
            ("common.h", COMMON),
            ("first.comp", FIRST),
            ("second.frag", SECOND),
            ("far/width.h", "#define WIDTH 1"),
        ];
        let files = files.map(|(path, text)| (path, text.to_owned())).to_vec();
        let mut project =
            Project { files, are_linked: false, library, compiler: "one", record: Vec::new() };
        assert_eq!(project.reused(), 0);
        project
    }

    fn write(&mut self, path: &'static str, text: &str) {
        self.files.retain(|file| file.0 != path);
        self.files.push((path, text.to_owned()));
    }

    /// Builds it both ways, and gives the number of variants that were not compiled.
    #[track_caller]
    fn reused(&mut self) -> usize {
        let afresh = compile_library(&self.library, self).unwrap();
        let rebuilt = rebuild_library(&self.library, self, self.compiler, &self.record).unwrap();
        assert_eq!(format!("{:#?}", rebuilt.library), format!("{afresh:#?}"));
        self.record = rebuilt.record.unwrap_or(std::mem::take(&mut self.record));
        rebuilt.reused
    }
}

#[test]
fn only_what_an_edit_reaches_is_compiled() {
    for args in ["", "--host wgpu", "--host webgpu"] {
        let mut project = Project::new(args);
        assert_eq!(project.reused(), 3);
        project.write("far/width.h", "#define WIDTH 2");
        assert_eq!([project.reused(), project.reused()], [2, 3]);
        project.write("second.frag", &SECOND.replace("uv) *", "uv) +"));
        assert_eq!([project.reused(), project.reused()], [1, 3]);
        project.write("common.h", &COMMON.replace("A lamp", "A torch"));
        assert_eq!([project.reused(), project.reused()], [0, 3]);
    }
}

#[test]
fn a_new_file_counts_wherever_it_was_sought() {
    let mut project = Project::new("");
    for (path, text) in [
        ("tall.h", ""),
        ("near/WIDTH.h", "#define WIDTH 3"),
        ("far/Width.h", "#define WIDTH 4"),
        ("Width.h", "#define WIDTH 5"),
    ] {
        project.write(path, text);
        assert_eq!(project.reused(), 2, "{path}");
    }
    project.write("unrelated/width.h", "");
    project.files.retain(|file| file.0 != "tall.h");
    assert_eq!(project.reused(), 2);
}

#[test]
fn so_does_whether_two_files_are_one() {
    let mut project = Project::new("");
    let once =
        "#pragma once\n#ifdef WIDTH\n#undef WIDTH\n#define WIDTH 2\n#else\n#define WIDTH 1\n#endif";
    project.write("Width.h", "#include \"a.h\"\n#include \"b.h\"");
    project.write("a.h", once);
    project.write("b.h", once);
    assert_eq!([project.reused(), project.reused()], [2, 3]);
    project.are_linked = true;
    assert_eq!(project.reused(), 2);

    // A copy of the shared header is not shared, and a link to it is.
    let mut project = Project::new("");
    project.write("copy.h", COMMON);
    project.reused();
    project.write("second.frag", &SECOND.replace("common.h", "copy.h"));
    assert_eq!([project.reused(), project.reused()], [1, 3]);
    project.are_linked = true;
    assert_eq!(project.reused(), 1);
}

#[test]
fn so_do_the_options_the_source_and_the_compiler() {
    let mut project = Project::new("");
    project.library.members[0].options.apply_args(&["-Od"]).unwrap();
    assert_eq!(project.reused(), 2);
    project.library.members[1].axes[0].values[1] = "2 - 1".into();
    assert_eq!(project.reused(), 2);
    for (width, reused) in [("7", 2), ("7", 3), ("8", 2)] {
        project.library.members[0].source =
            Source::text("first.comp", FIRST.replace("WIDTH", width));
        assert_eq!(project.reused(), reused);
    }
    project.library.options.defines.push(("MORE".into(), "1".into()));
    assert_eq!(project.reused(), 0);
    project.compiler = "another";
    assert_eq!([project.reused(), project.reused()], [0, 3]);
}

#[test]
fn another_member_s_edit_may_change_the_linking() {
    let mut project = Project::new("--host wgpu");
    project.write("second.frag", &SECOND.replace("lights[TAPS].kind", "image[uint2(TAPS, 0)]"));
    assert_eq!([project.reused(), project.reused()], [0, 3]);
}

#[test]
fn warnings_and_errors_are_given_each_time() {
    let mut project = Project::new("");
    project.write("far/width.h", "#define WIDTH 1\n#warning look here");
    assert_eq!([project.reused(), project.reused()], [2, 2]);
    project.write("far/width.h", "#error mend me");
    let Project { library, compiler, record, .. } = &project;
    let error = rebuild_library(library, &project, compiler, record).err().unwrap();
    assert_eq!(error.diagnostics, compile_library(library, &project).unwrap_err().diagnostics);
}

#[test]
fn a_damaged_record_is_none() {
    let mut project = Project::new("");
    let whole = project.record.clone();
    for at in (0..whole.len()).step_by(whole.len() / 12) {
        project.record = whole[..at].to_vec();
        assert_eq!(project.reused(), 0);
        project.record = whole.clone();
        project.record[at] ^= 1;
        assert_eq!(project.reused(), 0);
    }
}

#[test]
fn so_is_one_with_a_hole_a_tail_or_a_part_of_another() {
    let mut project = Project::new("");
    let older = project.record.clone();
    project.write("far/width.h", "#define WIDTH 2");
    project.reused();
    let whole = project.record.clone();
    let mut damaged = vec![vec![0; 8], vec![0; whole.len()], [&whole[..], &[0]].concat()];
    for at in (8..whole.len().min(older.len()) - 512).step_by(whole.len() / 5) {
        damaged.push([&whole[..at], &[0; 512], &whole[at + 512..]].concat());
        damaged.push([&older[..at], &whole[at..]].concat());
    }
    damaged.retain(|record| *record != older);
    for record in damaged {
        project.record = record;
        assert_eq!(project.reused(), 0);
    }
}

#[test]
fn no_second_wrong_bit_hides_a_first() {
    let mut project = Project::new("");
    let whole = project.record.clone();
    let magic = whole.windows(4).position(|it| it == [3, 2, 0x23, 7]).expect("a module");
    let word = magic.next_multiple_of(8) + 8;
    for bit in 0..64 {
        project.record = whole.clone();
        project.record[word + 7] ^= 0x80;
        project.record[word + 8 + bit / 8] ^= 1 << (bit % 8);
        assert_eq!(project.reused(), 0, "bit {bit}");
    }
}
