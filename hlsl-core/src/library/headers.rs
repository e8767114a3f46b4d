//! The shared headers compiled alone, and the checks that a member sees them the same way.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::Path;

use super::Library;
use super::cache::Cache;
use crate::api::{Prepared, prepare_here};
use crate::base::diagnostic::{self, Diagnostic, Error, Location, Note};
use crate::base::files::{Files, Source};
use crate::base::hash::FastSet;
use crate::base::options::{Entry, Stage};
use crate::base::report::Subject;
use crate::base::source::{Loc, SourceMap};
use crate::interface::Descriptor;
use crate::link::{Clash, Request};
use crate::model::compare::{self, Comparison};
use crate::model::{About, Interface, Struct};

/// The text that includes the headers. No message mentions it.
const MAIN_FILE: &str = "<shared headers>";
const ENTRY_POINT: &str = "__shared_headers";

/// What members are held against. It can be shared between threads.
pub struct Headers {
    pub request: Request,
    /// Every resource, push constant block, enum and constant.
    pub interface: Interface,
    /// Every struct, as a structured buffer lays it out.
    declared: Interface,
    /// Each by [`Cache::identity`].
    files: FastSet<OsString>,
    /// Of all that `request`, `interface` and `declared` hold.
    places: Vec<(Loc, Location)>,
}

/// Compiles the headers, with an empty entry point.
pub fn prepare(library: &Library, files: &dyn Files) -> Result<Prepared, Error> {
    let mut text = String::new();
    for path in &library.shared {
        if let Err(error) = files.read(path) {
            let message = format!("cannot read `{}`: {error}", path.display());
            let diagnostics = vec![Diagnostic::about(Subject::File(path.clone()), message)];
            return Err(Error { diagnostics, dependencies: Vec::new() });
        }
        let _ = writeln!(text, "#include \"{}\"", path.display());
    }
    let _ = writeln!(text, "[numthreads(1, 1, 1)] void {ENTRY_POINT}() {{}}");
    let mut options = library.options.clone();
    options.entries = vec![Entry::new(ENTRY_POINT, Some(Stage::Compute))];
    options.is_shared_header = true;
    options.exports_initializers = true;
    prepare_here(&Source::text(MAIN_FILE, text), &options, files)
}

/// Drops the notes that speak of the text which includes the headers.
pub fn tidy(diagnostic: &mut Diagnostic) {
    let is_made_up = |at: &Location| at.file == Path::new(MAIN_FILE);
    diagnostic.notes.retain(|note| !note.location.as_ref().is_some_and(is_made_up));
    diagnostic.location.take_if(|at| is_made_up(at));
}

impl Headers {
    pub fn new(
        prepared: &Prepared,
        interface: Interface,
        declared: Interface,
        cache: &Cache,
    ) -> Self {
        let mut files = FastSet::default();
        for path in prepared.dependencies() {
            files.insert(cache.identity(&path).into());
        }
        let mut places = Vec::new();
        let mut locate = |About { loc, .. }: &About| {
            if let Some(location) = diagnostic::location(prepared.sources(), *loc, true) {
                places.push((*loc, location));
            }
        };
        for resource in &interface.resources {
            locate(&resource.about);
        }
        for structs in [&interface.structs, &declared.structs] {
            for record in structs {
                locate(&record.about);
            }
        }
        for values in &interface.enums {
            locate(&values.about);
        }
        Headers { request: prepared.request.clone(), files, places, interface, declared }
    }

    pub fn has_file(&self, path: &Path, cache: &Cache) -> bool {
        self.files.contains(cache.identity(path).as_os_str())
    }

    fn declares(&self, sources: &SourceMap, loc: Loc, cache: &Cache) -> bool {
        sources.locate(loc).is_some_and(|it| self.has_file(&sources.files[it.0.file].path, cache))
    }

    /// Gives a member's shared resources the headers' numbers.
    pub fn pin(&self, name: &str, member: &mut Prepared, cache: &Cache) -> Result<(), Error> {
        let is_in_header = |it: &Descriptor| self.declares(member.sources(), it.loc, cache);
        let (own, shared, problem, note) =
            match member.request.pinned_to(&self.request, &is_in_header) {
                Ok(pinned) => {
                    member.request = pinned;
                    return Ok(());
                }
                Err(Clash::Moved(own, shared)) => {
                    (own, shared, format!("{} has another register", own.owner), AS_DECLARED)
                }
                Err(Clash::Added(own, shared)) => {
                    let problem =
                        format!("set {} has the further resource {}", own.slot.set, own.owner);
                    (own, shared, problem, "the headers alone declare this in that set")
                }
                Err(Clash::Taken(own, shared)) => {
                    let problem = format!("{} takes the place of {}", own.owner, shared.owner);
                    (own, shared, problem, "the shared resource is declared here")
                }
            };
        let error = self.disagreement(name, member, own.loc, shared.loc, &problem, note);
        Err(member.failure(error))
    }

    /// Checks the types of all that a member uses of the headers.
    pub fn check(
        &self,
        name: &str,
        member: &Prepared,
        found: &Interface,
        cache: &Cache,
    ) -> Result<(), Error> {
        let is_shared = |about: &About| self.declares(member.sources(), about.loc, cache);
        let verdict = |difference: Result<(), String>, own: &About, shared: &About| {
            difference.map_err(|problem| {
                let error =
                    self.disagreement(name, member, own.loc, shared.loc, &problem, AS_DECLARED);
                member.failure(error)
            })
        };
        let mut comparison = Comparison::new(&self.interface, found);
        for own in &found.resources {
            if is_shared(&own.about)
                && let Some(shared) = self.interface.resources.iter().find(|it| it.name == own.name)
            {
                verdict(comparison.resources(shared, own), &own.about, &shared.about)?;
            }
        }
        for own in &found.structs {
            let is_it = |it: &&Struct| it.name == own.name && !it.name.is_empty();
            if is_shared(&own.about)
                && let Some(shared) = (self.declared.structs.iter().find(is_it))
                    .or_else(|| self.interface.structs.iter().find(is_it))
            {
                verdict(compare::declarations(shared, own), &own.about, &shared.about)?;
            }
        }
        for own in &found.enums {
            if !own.name.is_empty()
                && is_shared(&own.about)
                && let Some(shared) = self.interface.enums.iter().find(|it| it.name == own.name)
            {
                let difference = compare::enums(shared, own).and_then(|()| match shared == own {
                    true => Ok(()),
                    false => Err(format!("the enum `{}` has further values", own.name)),
                });
                verdict(difference, &own.about, &shared.about)?;
            }
        }
        Ok(())
    }

    fn disagreement(
        &self,
        name: &str,
        member: &Prepared,
        own: Loc,
        shared: Loc,
        problem: &str,
        note: &str,
    ) -> Diagnostic {
        let message = format!("`{name}` disagrees with the shared headers: {problem}");
        let mut error = member.error_at(own, message);
        let location = self.places.iter().find(|it| it.0 == shared).map(|it| it.1.clone());
        error.notes.push(Note { message: note.to_owned(), location });
        error
    }
}

const AS_DECLARED: &str = "the headers alone, with the library's own options, declare it so";
