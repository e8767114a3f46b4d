//! Keeps a call's compiled shaders and generated declarations from one build to the next, beside
//! rustc's own incremental state.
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

use hlsl_core::{CompiledLibrary, Error, FileSystem, Library, Outline};
use hlsl_reflect::__private::{CollectVec, Mapped};

/// One call's place in the store.
pub struct Shelf<'a> {
    store: &'a Store,
    shaders: PathBuf,
}

impl Shelf<'_> {
    /// `name` is that of the call's module.
    pub fn of(library: &Library, name: &str) -> Option<Self> {
        static STORE: OnceLock<Option<Store>> = OnceLock::new();
        // One shader compiles in about the time that finding the store takes.
        if library.members.len() < 2 && library.members.iter().all(|it| it.axes.is_empty()) {
            return None;
        }
        let find = || Store::of_rustc(&env::args_os().collect_vec(), TypeId::of::<Store>());
        Some(STORE.get_or_init(find).as_ref()?.shelf(library, name))
    }

    pub fn compile(&self, library: &Library) -> Result<CompiledLibrary, Error> {
        let earlier = fs::read(&self.shaders).unwrap_or_default();
        let compiler = &self.store.compiler;
        let rebuilt = hlsl_core::rebuild_library(library, &FileSystem, compiler, &earlier)?;
        self.store.write(&self.shaders, rebuilt.record);
        Ok(rebuilt.library)
    }

    /// What `generate` gives, which may depend on `options` and the library's [`Outline`] alone.
    pub fn texts<E>(
        &self,
        library: &CompiledLibrary,
        options: &str,
        generate: &dyn Fn() -> Result<Vec<String>, E>,
    ) -> Result<Vec<String>, E> {
        let file = self.shaders.with_extension("rust");
        let outline = Outline::new(library, &format!("{:?} {options}", self.store.compiler));
        if let Some(texts) = outline.recall(&fs::read(&file).unwrap_or_default()) {
            return Ok(texts);
        }
        let texts = generate()?;
        self.store.write(&file, outline.record(texts.clone()));
        Ok(texts)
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

    fn shelf(&self, library: &Library, name: &str) -> Shelf<'_> {
        // Two calls that share a file only spoil each other's gain.
        let package = (env::var_os("CARGO_MANIFEST_DIR"), env::var_os("CARGO_CRATE_NAME"));
        let call = format!("{:?} {package:?} {name} {}", self.kind, library.members[0].name);
        let mut hasher = DefaultHasher::new();
        hasher.write(call.as_bytes());
        Shelf { store: self, shaders: self.folder.join(format!("{:016x}", hasher.finish())) }
    }

    /// A concurrent build finds the old record or the new one. If builds in two containers have one
    /// process id, they may mix their records, which the checksum then refuses.
    fn write(&self, file: &Path, record: Option<Vec<u8>>) {
        let Some(record) = record else { return };
        let mut partial = file.as_os_str().to_owned();
        partial.push(format!(".{}", std::process::id()));
        let _ = fs::create_dir(&self.folder);
        if fs::write(&partial, record).and_then(|()| fs::rename(&partial, file)).is_err() {
            let _ = fs::remove_file(&partial);
        }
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
