//! Compiles shaders again while the program runs. All of it is behind the feature `reload`.

mod disk;
mod watcher;

use std::collections::BTreeMap;
use std::fmt;
use std::string::{String, ToString};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::vec::Vec;

use hlsl_core::reload::{ModuleId, Reloader};
use hlsl_core::{Compiled, Diagnostic, Severity, Subject};

use disk::Disk;
pub use watcher::{Update, Watcher};

/// A shader as its files now are. It fits all the generated code of its module.
#[derive(Clone, Debug)]
pub struct Reloaded(Compiled);

impl Reloaded {
    /// The SPIR-V. It is empty if the module's output is WGSL.
    pub fn spirv(&self) -> &[u32] {
        &self.0.words
    }

    /// The WGSL. It is empty if the module's output is SPIR-V.
    pub fn wgsl(&self) -> &str {
        self.0.wgsl.as_deref().unwrap_or_default()
    }

    /// The compiler's warnings, each with its source line.
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings.iter().map(ToString::to_string).collect()
    }
}

/// Why a shader was not reloaded: its errors, or what no longer fits the compiled-in Rust.
#[derive(Clone, PartialEq, Eq)]
pub struct ReloadError {
    /// At least one is an error.
    diagnostics: Vec<Diagnostic>,
}

impl ReloadError {
    /// Whether a shader is right in itself, and only the program must be built again for it.
    pub fn needs_rebuild(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.subject == Some(Subject::Program))
    }

    fn new(error: hlsl_core::Error) -> Self {
        ReloadError { diagnostics: error.diagnostics }
    }

    /// The errors of several shaders. What is wrong in a header that they share is said once.
    fn of_all<'a>(errors: impl Iterator<Item = &'a ReloadError>) -> Option<Self> {
        let place = |it: &Diagnostic| {
            let at = it.location.as_ref()?;
            Some((
                std::fs::canonicalize(&at.file).ok(),
                at.file.file_name()?.to_os_string(),
                at.line,
                at.column,
            ))
        };
        let mut diagnostics: Vec<Diagnostic> = Vec::new();
        let all = errors.flat_map(|error| &error.diagnostics);
        for new in all.filter(|diagnostic| diagnostic.severity == Severity::Error) {
            if !diagnostics.iter().any(|it| it.message == new.message && place(it) == place(new)) {
                diagnostics.push(new.clone());
            }
        }
        (!diagnostics.is_empty()).then_some(ReloadError { diagnostics })
    }
}

impl fmt::Display for ReloadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<String> = self.diagnostics.iter().map(ToString::to_string).collect();
        f.write_str(&texts.join("\n\n"))
    }
}

/// The same as `Display`, since that is what `unwrap` and `main` should show.
impl fmt::Debug for ReloadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ReloadError {}

/// What one macro call leaves in the program for reloading.
#[derive(Debug)]
pub struct Embedded {
    bytes: &'static [u8],
    reloader: OnceLock<Result<Reloader, ReloadError>>,
    /// The last good code that a watcher found. It is leaked, since the glue hands out `'static`.
    latest: Mutex<BTreeMap<ModuleId, &'static Reloaded>>,
}

impl Embedded {
    /// `bytes` are those of a `Reloader`.
    pub const fn new(bytes: &'static [u8]) -> Self {
        Embedded { bytes, reloader: OnceLock::new(), latest: Mutex::new(BTreeMap::new()) }
    }

    /// Compiles one module from its files.
    pub fn reload(&self, member: usize, variant: usize) -> Result<Reloaded, ReloadError> {
        let reloader = self.reloader()?;
        let mut results =
            reloader.reload(&[ModuleId { member, variant }], &Disk::new(reloader.folder()));
        results.swap_remove(0).map(Reloaded).map_err(ReloadError::new)
    }

    /// Watches one member, or all.
    pub fn watch(&'static self, member: Option<usize>) -> Result<Watcher, ReloadError> {
        Watcher::new(self, self.reloader()?, member)
    }

    /// What the glue makes a module of: the last good code, which is `built` until a watcher finds other.
    pub fn latest<T: Code + ?Sized>(
        &self,
        member: usize,
        variant: usize,
        built: &'static T,
    ) -> &'static T {
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.get(&ModuleId { member, variant }).map_or(built, |&module| T::of(module))
    }

    fn reloader(&self) -> Result<&Reloader, ReloadError> {
        let read = || Reloader::from_bytes(self.bytes).map_err(ReloadError::new);
        self.reloader.get_or_init(read).as_ref().map_err(ReloadError::clone)
    }

    fn fingerprint(&self, id: ModuleId) -> Option<u64> {
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.get(&id).map(|module| hlsl_core::reload::fingerprint(&module.0))
    }

    fn install(&self, id: ModuleId, module: Compiled) {
        let module = std::boxed::Box::leak(std::boxed::Box::new(Reloaded(module)));
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).insert(id, module);
    }
}

/// SPIR-V or WGSL.
pub trait Code {
    /// That form of a module.
    fn of(module: &Reloaded) -> &Self;
}

impl Code for [u32] {
    fn of(module: &Reloaded) -> &Self {
        module.spirv()
    }
}

impl Code for str {
    fn of(module: &Reloaded) -> &Self {
        module.wgsl()
    }
}
