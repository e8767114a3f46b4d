//! Compiles any number of shaders, each with its variants, against shared headers.
//!
//! Every variant of every member is prepared, each member's variants are linked, and all are
//! emitted. The result does not depend on how the work was spread over the cores.

mod build;
mod cache;
mod headers;
mod log;
mod merge;
mod outline;
mod questions;
mod record;
#[cfg(feature = "reload")]
pub mod reload;
mod share;
mod table;
mod variants;

use std::path::PathBuf;

pub use outline::Outline;
pub use variants::Axis;

use crate::api::{Compiled, shielded};
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::files::{Files, Source};
use crate::base::options::Options;
use crate::link::Bindings;
use crate::model::Interface;

/// Shaders that are compiled together.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Library {
    /// The shaders.
    pub members: Vec<Shader>,
    /// Headers whose declarations exist once for the whole library, used or not.
    pub shared: Vec<PathBuf>,
    /// How to read the shared headers. Its entry points are ignored.
    pub options: Options,
}

impl Library {
    /// A library without shared headers.
    pub fn new(members: Vec<Shader>) -> Self {
        Library { members, ..Library::default() }
    }
}

/// A member of a [`Library`]: one module for each combination of its axes' values.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Shader {
    /// What messages and generated code call it.
    pub name: String,
    /// Its main file.
    pub source: Source,
    /// All of its options: it inherits none from [`Library::options`].
    pub options: Options,
    /// The macros that its variants set. Without any, it has one variant.
    pub axes: Vec<Axis>,
    /// Lists of macros with values. A variant that has all of one list is left out.
    pub excluded: Vec<Vec<(String, String)>>,
}

impl Shader {
    /// A shader with one variant.
    pub fn new(name: impl Into<String>, source: Source, options: Options) -> Self {
        Shader { name: name.into(), source, options, axes: Vec::new(), excluded: Vec::new() }
    }
}

/// A compiled [`Library`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompiledLibrary {
    /// Its structs, enums and pointees are those of the whole library, each declaration once for
    /// each layout, and so is what it asks of a device. The rest is the shared headers'.
    pub interface: Interface,
    /// The structs that a shared header declares.
    pub shared_structs: Vec<usize>,
    /// The enums that a shared header declares.
    pub shared_enums: Vec<usize>,
    /// The sets that hold only shared resources, in every member that includes their headers.
    pub shared_sets: Vec<u32>,
    /// In the order of [`Library::members`].
    pub members: Vec<CompiledShader>,
    /// The warnings, each once.
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read.
    pub dependencies: Vec<PathBuf>,
    #[cfg(feature = "reload")]
    request: Library,
}

/// A compiled [`Shader`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompiledShader {
    /// As it was given.
    pub name: String,
    /// As they were given.
    pub axes: Vec<Axis>,
    /// The last axis changes fastest. There is at least one.
    pub variants: Vec<Variant>,
    /// What any variant uses. It has no structs, enums or pointees of its own: its types index
    /// those of [`CompiledLibrary::interface`].
    pub interface: Interface,
    /// The library's structs that it uses.
    pub structs: Vec<usize>,
    /// The library's enums that it declares or uses.
    pub enums: Vec<usize>,
    /// Those of [`CompiledLibrary::shared_sets`] that it has. `interface` holds them whole.
    pub shared_sets: Vec<u32>,
    /// What its variants were linked to, and a later program can be.
    pub bindings: Bindings,
}

/// One module of a [`CompiledShader`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variant {
    /// For each axis, an index into its values.
    pub positions: Vec<usize>,
    /// The module, with an interface that stands alone.
    pub compiled: Compiled,
}

/// Compiles a library on all cores, and reads each file once.
pub fn compile_library(library: &Library, files: &dyn Files) -> Result<CompiledLibrary, Error> {
    Ok(build(library, files, None)?.library)
}

/// What [`rebuild_library`] gives.
pub struct Rebuilt {
    /// As [`compile_library`] gives it.
    pub library: CompiledLibrary,
    /// To pass next time. `None` if the earlier one serves as well.
    pub record: Option<Vec<u8>>,
    /// How many variants were not compiled.
    pub reused: usize,
}

/// For the macro: [`compile_library`], but for the variants that the record `earlier` shows to be
/// unchanged. `compiler` must differ between any two builds of this crate.
pub fn rebuild_library(
    library: &Library,
    files: &dyn Files,
    compiler: &str,
    earlier: &[u8],
) -> Result<Rebuilt, Error> {
    build(library, files, Some((compiler, earlier)))
}

fn build(
    library: &Library,
    files: &dyn Files,
    record: Option<(&str, &[u8])>,
) -> Result<Rebuilt, Error> {
    shielded(|| build::build(library, &cache::Cache::new(files), record))
}
