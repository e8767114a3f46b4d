//! Keeps a call's compiled shaders from one build to the next, beside rustc's own incremental state.
//!
//! So nothing is kept where rustc keeps nothing: in a release build, under `CARGO_INCREMENTAL=0`, for
//! a crate from a registry, or in rust-analyzer. `hlsl-core` decides what may be used again. A file
//! that cannot be read or written only costs time.
//!
//! Builds that run at once take no lock. Each checks the whole record that it reads against the files
//! as it sees them, so it does not matter whose record that is.

#[cfg(test)]
mod tests;

use std::any::TypeId;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use hlsl_core::{CompiledLibrary, Error, FileSystem, Library};
use hlsl_reflect::__private::{CollectVec, Mapped};

/// `name` is that of the call's module.
pub fn compile(library: &Library, name: Option<&str>) -> Result<CompiledLibrary, Error> {
    static STORE: OnceLock<Option<Store>> = OnceLock::new();
    // One shader compiles in about the time that finding the store takes.
    let is_several =
        library.members.len() > 1 || library.members.iter().any(|it| !it.axes.is_empty());
    let find = || Store::of_rustc(&env::args_os().collect_vec(), TypeId::of::<Store>());
    let store = || STORE.get_or_init(find).as_ref();
    match name.filter(|_| is_several).and_then(|name| Some((store()?, name))) {
        Some((store, name)) => store.compile(library, name),
        None => hlsl_core::compile_library(library, &FileSystem),
    }
}

struct Store {
    folder: PathBuf,
    /// Tells this macro from its other versions and configurations in the same target folder.
    kind: TypeId,
    /// Changes whenever this macro is built again.
    compiler: String,
}

impl Store {
    /// `arguments` are rustc's.
    fn of_rustc(arguments: &[OsString], kind: TypeId) -> Option<Store> {
        let mut folder = None;
        let mut builds = Vec::new();
        let mut flag = "";
        for argument in arguments {
            let argument = argument.to_str()?;
            match (flag, argument.split_once('=')) {
                ("-C", Some(("incremental", path))) => folder = Some(Path::new(path)),
                ("-L", Some(("dependency", path))) => add_builds_of_this_macro(path, &mut builds)?,
                _ => {}
            }
            flag = argument;
        }
        builds.first()?;
        // Any of the builds may be this one, so they alone would let one take another's record.
        let compiler = format!("{kind:?} {:?}", builds.sorted(&String::cmp));
        Some(Store { folder: folder?.join("include-hlsl"), kind, compiler })
    }

    fn file(&self, library: &Library, name: &str) -> PathBuf {
        // Two calls that share a file only spoil each other's gain.
        let package = (env::var_os("CARGO_MANIFEST_DIR"), env::var_os("CARGO_CRATE_NAME"));
        let call = format!("{:?} {package:?} {name} {}", self.kind, library.members[0].name);
        let mut hasher = DefaultHasher::new();
        hasher.write(call.as_bytes());
        self.folder.join(format!("{:016x}", hasher.finish()))
    }

    fn compile(&self, library: &Library, name: &str) -> Result<CompiledLibrary, Error> {
        let file = self.file(library, name);
        let earlier = fs::read(&file).unwrap_or_default();
        let rebuilt = hlsl_core::rebuild_library(library, &FileSystem, &self.compiler, &earlier)?;
        if let Some(record) = rebuilt.record {
            // A concurrent build finds the old record or the new one. If builds in two containers have
            // one process id, they may mix their records, which the checksum then refuses.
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
fn add_builds_of_this_macro(folder: &str, builds: &mut Vec<String>) -> Option<()> {
    let prefix = format!("{}{}-", env::consts::DLL_PREFIX, env!("CARGO_CRATE_NAME"));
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
    Some(())
}
