//! A shader as text, at the end of a phase.

use std::path::PathBuf;

use crate::api::{shielded, step, with_stages_from_paths};
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::files::{Files, Source};
use crate::base::options::Options;
use crate::context::{Context, Tables};
use crate::pipeline::listing::{self, Stop};
use crate::preprocess::preprocess_to_text;
use crate::syntax::names::KNOWN;

/// What [`inspect`] shows.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Phase {
    /// The source after preprocessing for the first entry point, which is HLSL again.
    Preprocessed,
    /// The typed tree. It is for people, and its form may change.
    Ast,
    /// The intermediate code as it is first built, with variables and calls. It is for people, and
    /// its form may change.
    Lowered,
    /// The intermediate code that a module is written from. Its form may change too.
    Ir,
}

/// A shader as one phase leaves it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// The text.
    pub text: String,
    /// The warnings.
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read, the main one first.
    pub dependencies: Vec<PathBuf>,
}

/// Compiles a shader as far as `phase`, and shows the result as text.
pub fn inspect(
    source: &Source,
    options: &Options,
    files: &dyn Files,
    phase: Phase,
) -> Result<Listing, Error> {
    let options = with_stages_from_paths(source, options);
    let show = |cx: &mut Context| match phase {
        Phase::Preprocessed => {
            let stage = options.entries.first().and_then(|entry| entry.stage);
            Some(preprocess_to_text(cx, source, stage, files))
        }
        Phase::Ast => listing::show(cx, source, files, Stop::Ast),
        Phase::Lowered => listing::show(cx, source, files, Stop::Lowered),
        Phase::Ir => listing::show(cx, source, files, Stop::Ir),
    };
    shielded(|| {
        let mut tables = Tables::new(&KNOWN);
        let mut warnings = Vec::new();
        let text = step(&options, &mut tables, &mut warnings, show)?;
        Ok(Listing { text, warnings, dependencies: tables.sources.dependencies() })
    })
}
