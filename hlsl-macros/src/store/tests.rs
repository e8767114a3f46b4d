use std::time::{Duration, SystemTime};

use hlsl_core::{Options, Shader, Source};

use super::*;

/// A target folder that has a build of the macro.
struct Target(PathBuf);

impl Target {
    fn new(name: &str) -> Target {
        let target = Target(env::temp_dir().join(format!("hlsl-{name}-{}", std::process::id())));
        fs::create_dir_all(target.0.join("state")).unwrap();
        fs::write(target.build(), "one").unwrap();
        target
    }

    fn build(&self) -> PathBuf {
        let (prefix, suffix) = (env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX);
        self.0.join(format!("{prefix}hlsl_macros-1{suffix}"))
    }

    fn arguments(&self) -> [OsString; 5] {
        let folder = self.0.display();
        let (dependencies, state) =
            (format!("dependency={folder}"), format!("incremental={folder}/state"));
        ["rustc", "-L", &dependencies, "-C", &state].map(OsString::from)
    }

    fn store(&self) -> Option<Store> {
        Store::of_rustc(&self.arguments(), TypeId::of::<Store>())
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// A member that is the same in all, and one of this width.
fn library(width: usize) -> Library {
    let shader = |name, width: usize| {
        let padding = " ".repeat(width * 10_000);
        let text = format!("[numthreads({width}, 1, 1)] void main() {{}}{padding}");
        Shader::new(name, Source::text("a.comp", text), Options::default())
    };
    Library::new(vec![shader("same", 1), shader("own", width)])
}

#[track_caller]
fn assert_right(store: &Store, library: &Library) {
    let afresh = hlsl_core::compile_library(library, &FileSystem).unwrap();
    assert_eq!(
        format!("{:?}", store.shelf(library, "all").compile(library).unwrap()),
        format!("{afresh:?}")
    );
}

/// How many members of `library` the store's compiler would take from `file`.
fn reusable(store: &Store, library: &Library, file: &Path) -> usize {
    let record = fs::read(file).unwrap();
    hlsl_core::rebuild_library(library, &FileSystem, &store.compiler, &record).unwrap().reused
}

#[test]
fn it_needs_an_incremental_rustc_and_a_known_compiler() {
    let target = Target::new("needs");
    assert!(target.store().is_some());
    assert!(Store::of_rustc(&target.arguments()[..3], TypeId::of::<Store>()).is_none());
    fs::remove_file(target.build()).unwrap();
    assert!(target.store().is_none());
}

#[test]
fn no_other_build_of_the_macro_takes_its_record() {
    let (target, library) = (Target::new("builds"), library(2));
    let store = target.store().unwrap();
    let file = store.shelf(&library, "all").shaders;
    assert_right(&store, &library);
    assert_eq!(reusable(&target.store().unwrap(), &library, &file), 2);

    // Another version, which Cargo keeps beside this one.
    let other = Store::of_rustc(&target.arguments(), TypeId::of::<Target>()).unwrap();
    assert_eq!(reusable(&other, &library, &file), 0);
    assert_ne!(other.shelf(&library, "all").shaders, file);

    let later = SystemTime::now() + Duration::new(2, 0);
    fs::File::options().write(true).open(target.build()).unwrap().set_modified(later).unwrap();
    assert_eq!(reusable(&target.store().unwrap(), &library, &file), 0);
}

#[test]
fn a_folder_that_cannot_be_written_only_costs_time() {
    let (target, library) = (Target::new("unwritable"), library(2));
    let store = target.store().unwrap();
    fs::create_dir_all(store.shelf(&library, "all").shaders).unwrap();
    assert_right(&store, &library);
    assert_eq!(fs::read_dir(&store.folder).unwrap().count(), 1, "nothing is left behind");

    let state = target.0.join("state");
    fs::remove_dir_all(&state).unwrap();
    assert_right(&store, &library);
    fs::write(&state, "").unwrap();
    assert_right(&store, &library);
}

#[test]
fn a_damaged_file_is_replaced() {
    let (target, library) = (Target::new("damaged"), library(2));
    let store = target.store().unwrap();
    let file = store.shelf(&library, "all").shaders;
    assert_right(&store, &library);
    let whole = fs::read(&file).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.windows(4).rposition(|it| it == [3, 2, 0x23, 7]).unwrap() + 12] ^= 1;
    for damaged in [&[], &whole[..7], &whole[..whole.len() - 1], &flipped] {
        fs::write(&file, damaged).unwrap();
        assert_right(&store, &library);
        assert_eq!(reusable(&store, &library, &file), 2);
    }
}

/// Threads have one process id, so these even write into one partial file.
#[test]
fn builds_that_run_at_once_each_get_their_own_shaders() {
    let target = Target::new("at-once");
    let store = &target.store().unwrap();
    std::thread::scope(|scope| {
        for build in 0..4 {
            scope.spawn(move || {
                (0..40).for_each(|round| assert_right(store, &library(2 + (build + round) % 3)))
            });
        }
    });
    assert_eq!(fs::read_dir(&store.folder).unwrap().count(), 1);
}

const LIT: &str = "
    float half_of(float x) { return x / 2; }
    /// A lamp.
    struct Light { float3 color; float range; };
    enum Mode { Off, On };
    static const uint TAPS = 4;
    RWStructuredBuffer<Light> lights : register(u0);
    [numthreads(8, 1, 1)] void main() { lights[0].range = half_of(TAPS + On); }";

/// Whether the texts that were kept for `LIT` serve for `text`.
fn keeps_texts(store: &Store, text: &str, options: &str) -> bool {
    let texts = |text: &str, options, fresh: &str| {
        let shader = Shader::new("lit", Source::text("lit.comp", text), Options::default());
        let library = Library::new(vec![shader]);
        let shelf = store.shelf(&library, "all");
        let compiled = shelf.compile(&library).unwrap();
        shelf.texts(&compiled, options, &|| Ok::<_, ()>(vec![fresh.to_owned()])).unwrap()
    };
    let _ = fs::remove_dir_all(&store.folder);
    assert_eq!(texts(LIT, "", "first"), ["first"]);
    texts(text, options, "second") == ["first"]
}

#[test]
fn generated_text_outlasts_an_edit_to_code_and_no_other() {
    let target = Target::new("texts");
    let store = &target.store().unwrap();
    assert!(keeps_texts(store, LIT, ""));
    assert!(keeps_texts(store, &LIT.replace("x / 2", "x * 0.25 + 1"), ""));

    assert!(!keeps_texts(store, LIT, "math = glam"));
    for (old, new) in [
        ("A lamp", "A bulb"),
        ("float3 color", "float2 color"),
        ("float3 color", "uint3 color"),
        ("lights", "lamps"),
        ("Off, On", "On, Off"),
        ("TAPS = 4", "TAPS = 5"),
        ("u0", "u1"),
        ("(8, 1", "(4, 1"),
    ] {
        assert!(!keeps_texts(store, &LIT.replace(old, new), ""), "{new}");
    }
}
