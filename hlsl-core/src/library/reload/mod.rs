//! Compiles a library's shaders again, for a program that was built with them and is running.
//!
//! Each is linked against the bindings that it was built with, so no number moves, and is refused
//! unless all that the program knows of it still holds.

mod fit;

use std::hash::Hasher;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::{CompiledLibrary, CompiledShader, Library, headers};
use crate::api::{Compiled, Prepared, from_panic, prepare_here};
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::files::Files;
use crate::base::hash::FastHasher;
use crate::base::options::Slot;
use crate::base::report::Subject;
use crate::base::stack::on_all_cores;
use crate::link::{self, Bindings};
use crate::model::{EntryPoint, Interface};
use fit::{Fit, Misfit};

/// All that a program knows of a library, and how that was compiled.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reloader {
    /// What the library's relative paths start from.
    folder: PathBuf,
    library: Library,
    /// As [`CompiledLibrary::interface`].
    interface: Interface,
    members: Vec<Member>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Member {
    interface: Interface,
    bindings: Bindings,
    variants: Vec<Variant>,
    /// The textures that may not be filtered, and the samplers that do not filter.
    unfiltered: Vec<Slot>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Variant {
    positions: Vec<usize>,
    entry_points: Vec<EntryPoint>,
    fingerprint: u64,
}

/// One variant of one member, by their indices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct ModuleId {
    /// In [`CompiledLibrary::members`].
    pub member: usize,
    /// In [`CompiledShader::variants`].
    pub variant: usize,
}

/// Differs, all but surely, between modules whose code differs.
pub fn fingerprint(module: &Compiled) -> u64 {
    let mut hasher = FastHasher::default();
    module.words.iter().for_each(|&word| hasher.write_u32(word));
    hasher.write(module.wgsl.as_deref().unwrap_or_default().as_bytes());
    hasher.finish()
}

impl Reloader {
    /// For a library that this process has just compiled.
    pub fn new(library: &CompiledLibrary) -> Self {
        let variant = |it: &super::Variant| Variant {
            positions: it.positions.clone(),
            entry_points: it.compiled.interface.entry_points.clone(),
            fingerprint: fingerprint(&it.compiled),
        };
        let member = |it: &CompiledShader| Member {
            interface: it.interface.clone(),
            bindings: it.bindings.clone(),
            variants: it.variants.iter().map(variant).collect(),
            unfiltered: Vec::new(),
        };
        Reloader {
            folder: std::env::current_dir().unwrap_or_default(),
            library: library.request.clone(),
            interface: library.interface.clone(),
            members: library.members.iter().map(member).collect(),
        }
    }

    /// Says that a member's layout lets this texture not be filtered, or this sampler not filter.
    pub fn mark_unfiltered(&mut self, member: usize, slot: Slot) {
        self.members[member].unfiltered.push(slot);
    }

    /// For [`Reloader::from_bytes`] of the same release. It fails if a path is not UTF-8.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        postcard::to_stdvec(self).map_err(|_| {
            Diagnostic::error("a shader that is to be reloaded needs a path in UTF-8").into()
        })
    }

    /// Reads what [`Reloader::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        postcard::from_bytes(bytes).map_err(|_| {
            Diagnostic::error("these shaders were compiled by another release of the compiler")
                .into()
        })
    }

    /// The folder that was current when the library was compiled. Its relative paths start there.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The library as it was asked for.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The variants of a member, each with the [`fingerprint`] that it was built with.
    pub fn modules(&self, member: usize) -> impl Iterator<Item = (ModuleId, u64)> {
        let variants = self.members[member].variants.iter().enumerate();
        variants.map(move |(variant, it)| (ModuleId { member, variant }, it.fingerprint))
    }

    /// Compiles modules from `files`, on all cores. An error about [`Subject::Program`] says what no
    /// longer fits.
    pub fn reload(&self, modules: &[ModuleId], files: &dyn Files) -> Vec<Result<Compiled, Error>> {
        let cache = Cache::new(files);
        let headers = (!self.library.shared.is_empty()).then_some(None);
        let jobs = headers.into_iter().chain(modules.iter().copied().map(Some)).collect();
        let results = on_all_cores(jobs, |job| match job {
            Some(id) => self.module(id, &cache).map(Some),
            None => self.check_headers(&cache).map(|()| None),
        });
        let mut results = results
            .into_iter()
            .map(|it| it.unwrap_or_else(|panic| Err(from_panic(&*panic).into())));
        let refusal = headers.and_then(|_| results.next()?.err());
        let is_affected = |module: &Compiled, refusal: &Error| {
            let identities: Vec<_> =
                refusal.dependencies.iter().map(|it| cache.identity(it)).collect();
            module.dependencies.iter().any(|path| identities.contains(&cache.identity(path)))
        };
        let settle = |result: Result<Compiled, Error>| match (result?, &refusal) {
            (module, Some(refusal)) if is_affected(&module, refusal) => {
                Err(Error { dependencies: module.dependencies, ..refusal.clone() })
            }
            (module, _) => Ok(module),
        };
        results.filter_map(Result::transpose).map(settle).collect()
    }

    fn module(&self, id: ModuleId, cache: &Cache) -> Result<Compiled, Error> {
        let shader = &self.library.members[id.member];
        let member = &self.members[id.member];
        let variant = &member.variants[id.variant];
        let options = shader.options_for(&variant.positions);
        let mut program = prepare_here(&shader.source, &options, cache)?;
        if let Some((loc, problem)) = program.request.first_stranger(&member.bindings) {
            return Err(refuse(&program, Misfit { loc, problem }));
        }
        let bindings = link::settle(&[&program.request], Some(&member.bindings))
            .map_err(|conflict| program.failure(Diagnostic::error(conflict.problem)))?;
        let compiled = program.emit_here(&bindings)?;
        let fit = Fit::new(&self.interface, &member.interface, &compiled.interface, &options);
        fit.module(&variant.entry_points, &member.unfiltered).map_err(|it| refuse(&program, it))?;
        Ok(compiled)
    }

    /// Only the headers alone show their arrays and macros.
    fn check_headers(&self, cache: &Cache) -> Result<(), Error> {
        let check = || {
            let mut program = headers::prepare(&self.library, cache)?;
            let found = program.describe()?;
            let fit = Fit::new(&self.interface, &self.interface, &found, &self.library.options);
            fit.values().map_err(|misfit| refuse(&program, misfit))
        };
        check().map_err(|mut error| {
            error.diagnostics.iter_mut().for_each(headers::tidy);
            error
        })
    }
}

fn refuse(program: &Prepared, Misfit { loc, problem }: Misfit) -> Error {
    program.failure(Diagnostic {
        subject: Some(Subject::Program),
        help: Some("the program was built for the earlier shader; undo this, or rebuild it".into()),
        ..program.error_at(loc, format!("a rebuild is needed: {problem}"))
    })
}
