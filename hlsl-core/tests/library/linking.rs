//! Prepare, link and emit, and the variants that are built on them.

use std::io;
use std::path::Path;
use std::sync::Mutex;

use hlsl_core::reflection::{Interface, Need, SamplerPair, Slot};
use hlsl_core::{
    Axis, CompiledLibrary, Entry, Error, Files, Library, Prepared, Shader, Source, Stage, Subject,
    compile_library, link, prepare,
};

use crate::{Memory, compile, options};

const NO_FILES: Memory<&str> = Memory(&[]);

/// `extra` comes before `base`, so it moves that where it is declared.
const OPTIONAL: &str = "
    RWStructuredBuffer<uint> result;
    #if EXTRA
    StructuredBuffer<uint> extra;
    #endif
    StructuredBuffer<uint> base;
    [numthreads(1, 1, 1)] void main() {
        result[0] = base[0];
    #if EXTRA
        result[1] = extra[0];
    #endif
    }";

fn prepared(args: &str, auto_bindings: bool) -> Prepared {
    let mut options = options(args);
    options.auto_bindings = auto_bindings;
    prepare(&Source::text("a.comp", OPTIONAL), &options, &NO_FILES).unwrap()
}

pub fn places(interface: &Interface) -> String {
    let places =
        interface.resources.iter().map(|it| format!("{} {}.{}", it.name, it.set, it.binding));
    places.collect::<Vec<_>>().join(", ")
}

fn variants(text: &str, args: &str, axes: Vec<Axis>) -> Result<CompiledLibrary, Error> {
    let mut shader = Shader::new("a", Source::text("a.comp", text), options(args));
    shader.axes = axes;
    compile_library(&Library::new(vec![shader]), &NO_FILES)
}

fn numbers(name: &str, count: u32) -> Axis {
    Axis::new(name, (0..count).map(|number| number.to_string()).collect())
}

#[test]
fn programs_prepared_on_other_threads_link_to_one_layout() {
    let threads = ["", "-DEXTRA"].map(|args| std::thread::spawn(move || prepared(args, true)));
    let programs = threads.map(|thread| thread.join().unwrap());
    let bindings = link(&programs, None).unwrap();
    assert_eq!(bindings.slot("extra"), Some(Slot { set: 0, binding: 2 }));
    let [plain, extended] = programs.map(|program| program.emit(&bindings).unwrap());
    assert_eq!(places(&plain.interface), "result 0.0, base 0.1");
    assert_eq!(places(&extended.interface), "result 0.0, extra 0.2, base 0.1");

    let later = prepared("-DEXTRA", true);
    let again = link(std::slice::from_ref(&later), Some(&bindings)).unwrap();
    assert_eq!(later.emit(&again).unwrap().words, extended.words);
}

#[test]
fn linking_moves_nothing_that_it_may_not_and_invents_no_place() {
    let error = link(&[prepared("", false), prepared("-DEXTRA", false)], None).unwrap_err();
    assert!(error.to_string().contains("`base` moves to another binding"), "{error}");

    let given = link(&[prepared("", true)], None).unwrap();
    let error = link(&[prepared("-DEXTRA", true)], Some(&given)).unwrap_err();
    assert!(error.to_string().contains("`extra` has no place"), "{error}");
    assert!(prepared("-DEXTRA", true).emit(&given).is_err());
}

#[test]
fn variants_past_those_kept_in_memory_are_linked_alike() {
    let text = OPTIONAL.replace("base[0]", "base[N]");
    let library = variants(&text, "--host wgpu", vec![Axis::flag("EXTRA"), numbers("N", 140)]);
    let member = &library.unwrap().members[0];
    assert_eq!(member.variants.len(), 280);
    let last = &member.variants[279];
    assert_eq!(last.positions, [1, 139]);
    assert_eq!(places(&last.compiled.interface), "result 0.0, extra 0.2, base 0.1");
    assert_eq!(places(&member.interface), "result 0.0, base 0.1, extra 0.2");
}

#[test]
fn an_axis_that_changes_nothing_is_warned_of_and_a_flag_is_not() {
    let text = OPTIONAL.replace("#if ", "#ifdef ");
    let warnings = variants(&text, "", vec![numbers("EXTRA", 2)]).unwrap().warnings;
    assert_eq!(warnings.len(), 1);
    assert_eq!(warnings[0].subject, Some(Subject::Axis("EXTRA".into())));
    assert!(variants(&text, "-Werror", vec![numbers("EXTRA", 2)]).is_err());
    assert!(variants(&text, "--host wgpu", vec![Axis::flag("EXTRA")]).unwrap().warnings.is_empty());
}

#[test]
fn an_excluded_variant_is_not_compiled() {
    let text = "#if A && B\n#error no\n#endif
        RWBuffer<int> b; [numthreads(1, 1, 1)] void main() { b[A] = B; }";
    let mut shader = Shader::new("a", Source::text("a.comp", text), options(""));
    shader.axes = vec![numbers("A", 2), numbers("B", 2)];
    let mut library = Library::new(vec![shader]);
    let error = compile_library(&library, &NO_FILES).unwrap_err();
    assert!(error.to_string().contains("in the variant A=1, B=1"), "{error}");

    library.members[0].excluded = vec![vec![("A".into(), "1".into()), ("B".into(), "1".into())]];
    let compiled = compile_library(&library, &NO_FILES).unwrap();
    let keys: Vec<_> = compiled.members[0].variants.iter().map(|it| &it.positions[..]).collect();
    assert_eq!(keys, [[0, 0], [0, 1], [1, 0]]);
}

#[test]
fn diagnostics_name_the_option_at_fault() {
    let text =
        "#if IMAGE\nRWTexture2D<float4> image;\n#endif\n[numthreads(1, 1, 1)] void main() {}";
    let subject = |entry: &str, image: &str, format: &str| {
        let mut options = options("");
        options.entries.push(Entry::new(entry, Some(Stage::Compute)));
        options.image_formats.push((image.into(), format.into()));
        let mut shader = Shader::new("a", Source::text("a.hlsl", text), options);
        shader.axes = vec![Axis::flag("IMAGE")];
        let error = compile_library(&Library::new(vec![shader]), &NO_FILES).err()?;
        error.diagnostics[0].subject.clone()
    };
    assert_eq!(subject("main", "image", "rgba8"), None);
    assert_eq!(subject("other", "image", "rgba8"), Some(Subject::EntryPoint("other".into())));
    assert_eq!(subject("main", "other", "rgba8"), Some(Subject::StorageImage("other".into())));
    assert_eq!(subject("main", "image", "rgb9"), Some(Subject::ImageFormat("rgb9".into())));

    let error = compile(&[("a.comp", "int a = missing;")], "").unwrap_err();
    let place = error.diagnostics[0].location.as_ref().unwrap();
    assert_eq!(place.column..place.end_column, 9..16);
}

#[test]
fn the_interface_says_which_sampler_meets_which_texture_and_what_the_code_needs() {
    let text = "Texture2D a : register(t0), b[2] : register(t1);
        SamplerState near : register(s2), far : register(s3);
        [earlydepthstencil] float4 main(nointerpolation uint i : I) : SV_Target {
            return a.Sample(far, 0) + b[i].Sample(near, 0) + WaveActiveSum(i);
        }";
    let interface = compile(&[("a.frag", text)], "").unwrap().interface;
    let slot = |binding| Slot { set: 0, binding };
    let pair = |sampler, image| SamplerPair { sampler: slot(sampler), image: slot(image) };
    assert_eq!(interface.sampler_pairs, [pair(2, 1), pair(3, 0)]);
    assert_eq!(
        interface.needs,
        [Need::EarlyDepthTest, Need::Subgroups, Need::DynamicHandleIndexing]
    );
}

#[test]
fn members_read_a_header_once_and_report_its_error_once() {
    struct Counting<'a>(Memory<'a, &'a str>, Mutex<u32>);
    impl Files for Counting<'_> {
        fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
            *self.1.lock().unwrap() += u32::from(path.ends_with("h.hlsli"));
            self.0.read(path)
        }
    }
    let text = "#include \"h.hlsli\"\n[numthreads(1, 1, 1)] void main() {}";
    let members = ["a.comp", "b.comp", "c.comp"];
    let members = members.map(|path| Shader::new(path, Source::text(path, text), options("")));
    let files = Counting(Memory(&[("h.hlsli", "flaot x;")]), Mutex::new(0));
    let error = compile_library(&Library::new(members.into()), &files).unwrap_err();
    assert_eq!(error.diagnostics.len(), 1, "{error}");
    assert_eq!(*files.1.lock().unwrap(), 1);
}
