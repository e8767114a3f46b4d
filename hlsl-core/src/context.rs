//! The state that one compilation's phases share.

use std::time::{Duration, Instant};

use crate::base::intern::Interner;
use crate::base::options::Options;
use crate::base::report::Reporter;
use crate::base::source::{Loc, SourceMap};
use crate::syntax::names::KNOWN;
use crate::types::{TypeId, Types};

pub struct Context<'a> {
    pub options: &'a Options,
    pub names: Interner,
    pub sources: SourceMap,
    pub types: Types,
    pub reporter: Reporter,
    pub timings: Vec<(&'static str, Duration)>,
    /// The first operand of `##` that names a macro, which glslang and FXC would expand first.
    pub pasted_macro: Option<Loc>,
    /// When the current phase began, if phases are timed.
    phase_start: Option<Instant>,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a Options) -> Self {
        Context {
            options,
            phase_start: options.time_phases.then(Instant::now),
            names: Interner::new(KNOWN),
            sources: SourceMap::default(),
            types: Types::default(),
            reporter: Reporter::default(),
            timings: Vec::new(),
            pasted_macro: None,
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
