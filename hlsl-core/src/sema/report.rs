//! Errors and warnings: when they are kept back, and what led to them.

use super::Sema;
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::report::{Report, Warning};
use crate::base::source::Loc;
use crate::hir::ExprId;
use crate::syntax::BraceFault;
use crate::types::TypeId;

const fn ours(name: &'static str) -> Warning {
    Warning { name, shared_with_dxc: false }
}

pub const TRUNCATION: Warning = Warning { name: "conversion", shared_with_dxc: true };
/// Where DXC might pick another form of a function or operator, and see no truncation.
pub const OPERAND_TRUNCATION: Warning = ours("conversion");
pub const LITERAL_CONVERSION: Warning = ours("literal-conversion");
pub const UNINITIALIZED: Warning = ours("uninitialized");
pub const MISSING_RETURN: Warning = ours("return-type");
pub const UNSET_OUTPUT: Warning = ours("parameter-usage");
pub const IGNORED_INITIALIZER: Warning = ours("ignored-initializer");
pub const IGNORED_ATTRIBUTE: Warning = ours("ignored-attributes");
pub const IGNORED_PRAGMA: Warning = ours("ignored-pragmas");
pub const EFFECT_SYNTAX: Warning = ours("effects-syntax");
pub const MISSING_INITIALIZERS: Warning = ours("missing-initializers");
pub const DUPLICATE_MEMBER: Warning = ours("duplicate-member");
pub const WIDTH_AS_SEMANTIC: Warning = ours("bitfield-semantic");
pub const ARRAY_BOUNDS: Warning = ours("array-bounds");
pub const DIVISION_BY_ZERO: Warning = ours("division-by-zero");
pub const MISSING_DECLARATION: Warning = ours("missing-declarations");
pub const SHIFT_COUNT: Warning = ours("shift-count-overflow");
pub const UNUSED_COMPARISON: Warning = ours("unused-comparison");
pub const COMMA_IN_INITIALIZER: Warning = ours("comma-in-init");
pub const AMBIGUOUS_CALL: Warning = ours("ambiguous-call");
pub const AMBIGUOUS_BASE: Warning = ours("ambiguous-base");
pub const HIDDEN_INTRINSIC: Warning = ours("hidden-intrinsic");
pub const ENUM_CONVERSION: Warning = ours("enum-conversion");
pub const BIT_CAST_CONVERSION: Warning = ours("bit-cast-conversion");
pub const UNDEFINED_STATIC: Warning = ours("undefined-static-member");
pub const UNREAD_MEMBER: Warning = ours("unread-member");
pub const LITERAL_SHIFT: Warning = Warning { name: "ambig-lit-shift", shared_with_dxc: true };

pub fn blank() -> Report {
    Report::default()
}

impl Sema<'_, '_> {
    pub fn show(&self, ty: TypeId) -> String {
        self.cx.type_name(ty).replace("literal ", "")
    }

    /// Whether a report would go unheard, so that its help need not be worked out.
    pub fn is_muted(&self) -> bool {
        self.frame.quiet.is_some() || self.stopped || self.syntax.failed()
    }

    #[cold]
    pub fn error(&mut self, loc: Loc, message: impl Into<String>) -> &mut Report {
        self.add_report(None, loc, message.into())
    }

    #[cold]
    pub fn warn(&mut self, kind: Warning, loc: Loc, text: impl Into<String>) -> &mut Report {
        self.add_report(Some(kind), loc, text.into())
    }

    /// Reports an error that needs no notes or help.
    #[cold]
    pub fn refuse(&mut self, loc: Loc, message: impl Into<String>) {
        self.error(loc, message);
    }

    /// Reports an error, and returns what stands for the expression that had it.
    #[cold]
    pub fn fail(&mut self, loc: Loc, message: impl Into<String>) -> ExprId {
        self.error(loc, message);
        ExprId::ERROR
    }

    fn add_report(&mut self, warning: Option<Warning>, loc: Loc, message: String) -> &mut Report {
        if let (Some(failed), None) = (&mut self.frame.quiet, warning) {
            *failed = true;
        }
        if warning.is_none() && !self.is_muted() {
            self.check_braces();
        }
        if !self.is_muted() && self.cx.reporter.error_count() >= limits::ERRORS {
            self.cx
                .reporter
                .error(loc, format!("stopping at the limit of {} errors", limits::ERRORS));
            self.stopped = true;
        }
        // After an error, a warning may only be its echo.
        if self.is_muted() || warning.is_some() && self.cx.reporter.error_count() > 0 {
            self.unreported = blank();
            return &mut self.unreported;
        }
        let notes = self.instantiation_notes();
        let report = match warning {
            Some(kind) => self.cx.reporter.warning(kind, loc, message),
            None => self.cx.reporter.error(loc, message),
        };
        report.notes = notes;
        report
    }

    /// Past a brace without a partner, every error is only its echo.
    pub fn check_braces(&mut self) {
        if let Some(fault) =
            self.brace_fault().filter(|fault| self.syntax.at.position >= fault.from)
        {
            let message =
                if fault.is_open { "this `{` is never closed" } else { "this `}` closes nothing" };
            let report = self.cx.reporter.error(fault.loc, message);
            if !fault.is_open {
                report.note(self.syntax.loc_of(fault.from), "a `{` may be missing here");
            }
            self.stopped = true;
        }
    }

    /// At what cannot stand within braces: if one is never closed, the fault has begun by here.
    pub fn check_unclosed_brace(&mut self) {
        if !self.is_muted()
            && let Some(fault) = self.brace_fault().filter(|fault| fault.is_open)
        {
            self.brace_fault = Some(Some(BraceFault { from: 0, ..fault }));
        }
    }

    fn brace_fault(&mut self) -> Option<BraceFault> {
        *self.brace_fault.get_or_insert_with(|| self.syntax.brace_fault(&self.cx.sources))
    }

    /// Whether an earlier error may be why a name means nothing, or not what it should.
    pub fn is_doubtful(&self, name: Name) -> bool {
        self.undeclared.contains(&name) || self.syntax.skipped_names.contains(&name)
    }

    /// Refuses the program for its size, even in a substitution, and checks no more of it.
    #[cold]
    pub fn stop(&mut self, loc: Loc, what: &str, limit: usize) {
        if !self.stopped {
            let notes = self.instantiation_notes();
            self.cx.reporter.error(loc, format!("{what} exceeds the limit of {limit}")).notes =
                notes;
        }
        self.stopped = true;
    }

    /// Runs `work` without reports, and says whether it went without errors.
    pub fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let outer = self.frame.quiet.replace(false);
        let result = work(self);
        (result, std::mem::replace(&mut self.frame.quiet, outer) == Some(false))
    }
}
