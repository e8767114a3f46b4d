//! Keeps a call's compiled shaders from one build to the next, beside rustc's own incremental state.
//!
//! So nothing is kept where rustc keeps nothing: in a release build, under `CARGO_INCREMENTAL=0`, for
//! a crate from a registry, or in rust-analyzer. `hlsl-core` decides what may be used again. A file
//! that cannot be read or written only costs time.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use hlsl_core::{CompiledLibrary, Error, FileSystem, Library};

/// `name` is that of the call's module.
pub fn compile(library: &Library, name: Option<&str>) -> Result<CompiledLibrary, Error> {
    static STORE: OnceLock<Option<Store>> = OnceLock::new();
    // One shader compiles in about the time that finding the store takes.
    let is_several =
        library.members.len() > 1 || library.members.iter().any(|it| !it.axes.is_empty());
    let store = || STORE.get_or_init(|| Store::of_rustc(env::args_os().collect())).as_ref();
    match name.filter(|_| is_several).and_then(|name| Some((store()?, name))) {
        Some((store, name)) => store.compile(library, name),
        None => hlsl_core::compile_library(library, &FileSystem),
    }
}

struct Store {
    folder: PathBuf,
    /// Changes whenever this macro is built again.
    compiler: String,
}

impl Store {
    /// `arguments` are rustc's.
    fn of_rustc(arguments: Vec<OsString>) -> Option<Store> {
        let arguments: Vec<&str> = arguments.iter().map(|it| it.to_str()).collect::<Option<_>>()?;
        let values = |flag: &'static str, key: &'static str| {
            let pairs = arguments.windows(2).filter(move |pair| pair[0] == flag);
            pairs.filter_map(move |pair| pair[1].strip_prefix(key))
        };
        let folder = Path::new(values("-C", "incremental=").next_back()?).join("include-hlsl");
        let mut builds = Vec::new();
        for folder in values("-L", "dependency=") {
            builds.extend(builds_of_this_macro(folder)?);
        }
        builds.sort();
        (!builds.is_empty()).then(|| Store { folder, compiler: builds.join("\n") })
    }

    fn compile(&self, library: &Library, name: &str) -> Result<CompiledLibrary, Error> {
        // Two calls that share a file only spoil each other's gain.
        let mut hasher = DefaultHasher::new();
        ["CARGO_MANIFEST_DIR", "CARGO_CRATE_NAME"].map(env::var_os).hash(&mut hasher);
        (name, &library.members[0].name).hash(&mut hasher);
        let file = self.folder.join(format!("{:016x}", hasher.finish()));
        let earlier = fs::read(&file).unwrap_or_default();
        let rebuilt = hlsl_core::rebuild_library(library, &FileSystem, &self.compiler, &earlier)?;
        if let Some(record) = rebuilt.record {
            // A concurrent build finds the old record or the new one, and never a part.
            let partial = file.with_extension(std::process::id().to_string());
            let _ = fs::create_dir(&self.folder);
            if fs::write(&partial, record).and_then(|()| fs::rename(&partial, &file)).is_err() {
                let _ = fs::remove_file(&partial);
            }
        }
        Ok(rebuilt.library)
    }
}

/// The path, length and time of each. rustc has loaded one of those in its dependencies' folders.
fn builds_of_this_macro(folder: &str) -> Option<Vec<String>> {
    let prefix = format!("{}{}-", env::consts::DLL_PREFIX, env!("CARGO_CRATE_NAME"));
    let mut builds = Vec::new();
    for entry in fs::read_dir(folder).ok()? {
        let entry = entry.ok()?;
        if entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes())
            && entry.path().extension().is_some_and(|it| it == env::consts::DLL_EXTENSION)
        {
            let metadata = fs::metadata(entry.path()).ok()?;
            let time = metadata.modified().ok()?;
            builds.push(format!("{:?} {} {time:?}", entry.path(), metadata.len()));
        }
    }
    Some(builds)
}

#[cfg(test)]
mod tests {
    use hlsl_core::{Options, Shader, Source};

    use super::*;

    fn store(folder: &Path, is_incremental: bool) -> Option<Store> {
        let folder = folder.display();
        let mut arguments =
            vec!["rustc".into(), "-L".into(), format!("dependency={folder}").into()];
        if is_incremental {
            arguments.extend(["-C".into(), format!("incremental={folder}/state").into()]);
        }
        Store::of_rustc(arguments)
    }

    #[test]
    fn it_follows_rustc_and_survives_a_bad_folder() {
        let folder = env::temp_dir().join(format!("hlsl-store-{}", std::process::id()));
        fs::create_dir_all(&folder).unwrap();
        assert!(store(&folder, true).is_none(), "the compiler is unknown");

        let (prefix, suffix) = (env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX);
        let build = folder.join(format!("{prefix}hlsl_macros-1{suffix}"));
        fs::write(&build, "one").unwrap();
        assert!(store(&folder, false).is_none());
        let first = store(&folder, true).unwrap();
        let later =
            fs::metadata(&build).unwrap().modified().unwrap() + std::time::Duration::new(2, 0);
        fs::File::options().write(true).open(&build).unwrap().set_modified(later).unwrap();
        assert_ne!(first.compiler, store(&folder, true).unwrap().compiler);

        let source = Source::text("a.comp", "[numthreads(1, 1, 1)] void main() {}");
        let library = Library::new(vec![Shader::new("a", source, Options::default())]);
        let words = || {
            first
                .compile(&library, "all")
                .unwrap()
                .members
                .remove(0)
                .variants
                .remove(0)
                .compiled
                .words
        };
        let without_folder = words();
        fs::write(folder.join("state"), "").unwrap();
        assert_eq!(words(), without_folder);
        fs::remove_file(folder.join("state")).unwrap();
        fs::create_dir(folder.join("state")).unwrap();
        assert_eq!([words(), words()], [without_folder.clone(), without_folder]);
        assert_eq!(fs::read_dir(&first.folder).unwrap().count(), 1);
        fs::remove_dir_all(&folder).unwrap();
    }
}
