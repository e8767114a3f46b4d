//! The state that one compilation's phases share.

use std::time::{Duration, Instant};

use crate::base::intern::{Interner, Known};
use crate::base::options::Options;
use crate::base::report::Reporter;
use crate::base::source::{Loc, SourceMap};
use crate::target::Profile;
use crate::types::{TypeId, Types};

pub struct Context<'a> {
    pub options: &'a Options,
    pub target: &'static Profile,
    pub names: Interner,
    pub sources: SourceMap,
    pub types: Types,
    pub reporter: Reporter,
    pub timings: Vec<(&'static str, Duration)>,
    /// The operands of `##` that name a macro, which glslang and FXC would expand first.
    pub pasted_macros: Vec<Loc>,
    /// Whether the preprocessor has passed any pragma on.
    pub has_pragma_tokens: bool,
    /// When the current phase began, if phases are timed.
    phase_start: Option<Instant>,
}

/// What a [`Context`] leaves between two steps. It borrows nothing.
#[derive(Default)]
pub struct Tables {
    pub names: Interner,
    pub sources: SourceMap,
    pub types: Types,
    pub timings: Vec<(&'static str, Duration)>,
}

impl Tables {
    pub fn new(known: &Known) -> Self {
        Tables {
            names: Interner::new(known),
            sources: SourceMap::default(),
            types: Types::default(),
            timings: Vec::new(),
        }
    }
}

impl<'a> Context<'a> {
    pub fn new(options: &'a Options, tables: Tables) -> Self {
        Context {
            options,
            target: Profile::of(options),
            phase_start: options.time_phases.then(Instant::now),
            names: tables.names,
            sources: tables.sources,
            types: tables.types,
            reporter: Reporter::default(),
            timings: tables.timings,
            pasted_macros: Vec::new(),
            has_pragma_tokens: false,
        }
    }

    pub fn into_tables(self) -> Tables {
        Tables {
            names: self.names,
            sources: self.sources,
            types: self.types,
            timings: self.timings,
        }
    }

    /// Charges the time since the last call to `phase`, under `-ftime-report`.
    pub fn end_phase(&mut self, phase: &'static str) {
        let Some(start) = &mut self.phase_start else { return };
        let now = Instant::now();
        let elapsed = now - std::mem::replace(start, now);
        match self.timings.iter_mut().find(|timing| timing.0 == phase) {
            Some(timing) => timing.1 += elapsed,
            None => self.timings.push((phase, elapsed)),
        }
    }

    pub fn type_name(&self, ty: TypeId) -> String {
        self.types.display(ty, &self.names)
    }
}
