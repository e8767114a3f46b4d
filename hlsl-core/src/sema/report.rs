//! Errors and warnings: when they are kept back, their trail, and their suggestions.

use super::Sema;
use super::lookup::Found;
use super::scope::{Entity, ScopeId, Want};
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::report::{Report, Warning};
use crate::base::source::Loc;
use crate::builtins;
use crate::hir::ExprId;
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
pub const COMMA_IN_INITIALIZER: Warning = ours("comma-in-init");

pub fn blank() -> Report {
    Report { warning: None, loc: Loc::NONE, message: String::new(), notes: Vec::new(), help: None }
}

/// The candidate that a typing slip most likely made `name` from.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let most = (name.len() / 3).min(3);
    let near = candidates.into_iter().filter(|other| other.len().abs_diff(name.len()) <= most);
    let scored = near.map(|other| (distance(name.as_bytes(), other.as_bytes()), other));
    let close = scored.filter(|&(slips, other)| slips <= most && other != name);
    let starts_otherwise = |other: &str| other.bytes().next() != name.bytes().next();
    close
        .min_by_key(|&(slips, other)| (slips, starts_otherwise(other), other))
        .map(|(_, other)| other)
}

/// How many letters must be added, dropped, changed or swapped, whatever their case.
fn distance(first: &[u8], second: &[u8]) -> usize {
    let (first, second) = (&first[..first.len().min(64)], &second[..second.len().min(64)]);
    let mut rows: [Vec<usize>; 3] = std::array::from_fn(|_| (0..=second.len()).collect());
    for i in 0..first.len() {
        rows.rotate_left(1);
        rows[2][0] = i + 1;
        for j in 0..second.len() {
            let change = rows[1][j] + !first[i].eq_ignore_ascii_case(&second[j]) as usize;
            let swapped = i > 0 && j > 0 && first[i] == second[j - 1] && first[i - 1] == second[j];
            let swap = if swapped { rows[0][j - 1] + 1 } else { change };
            rows[2][j + 1] = change.min(swap).min(rows[1][j + 1] + 1).min(rows[2][j] + 1);
        }
    }
    rows[2][second.len()]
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
        let notes = self.trail_notes();
        let report = match warning {
            Some(kind) => self.cx.reporter.warning(kind, loc, message),
            None => self.cx.reporter.error(loc, message),
        };
        report.notes = notes;
        report
    }

    /// Past a brace without a partner, every error is only its echo.
    pub fn check_braces(&mut self) {
        let fault =
            *self.brace_fault.get_or_insert_with(|| self.syntax.brace_fault(&self.cx.sources));
        if let Some(fault) = fault.filter(|fault| self.syntax.at.position >= fault.from) {
            let message =
                if fault.is_open { "this `{` is never closed" } else { "this `}` closes nothing" };
            let report = self.cx.reporter.error(fault.loc, message);
            if !fault.is_open {
                report.note(self.syntax.loc_of(fault.from), "a `{` may be missing here");
            }
            self.stopped = true;
        }
    }

    /// Whether an earlier error may be why a name means nothing, or not what it should.
    pub fn is_doubtful(&self, name: Name) -> bool {
        self.scopes.slots[name.0 as usize].reported || self.syntax.skipped_names.contains(&name)
    }

    /// Refuses the program for its size, even in a substitution, and checks no more of it.
    #[cold]
    pub fn stop(&mut self, loc: Loc, what: &str, limit: usize) {
        if !self.stopped {
            let notes = self.trail_notes();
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

    /// Reports that nothing has this name, unless that has been said already.
    #[cold]
    pub fn undeclared(&mut self, found: &Found, what: &str, want: Want) {
        if self.is_muted() {
            self.error(found.loc, "");
            return;
        }
        if self.is_doubtful(found.name) {
            return;
        }
        self.scopes.slots[found.name.0 as usize].reported = true;
        let name = self.text(found.name);
        let message = match found.scope {
            Some(scope) if scope != ScopeId::FILE => {
                format!("`{}` has no {what} `{name}`", self.text(self.scopes.get(scope).name))
            }
            _ => format!("unknown {what} `{name}`"),
        };
        let is_16_bit = ["int16_t", "uint16_t", "float16_t"].iter().any(|ty| name.starts_with(ty));
        let help = if is_16_bit && !self.cx.options.enable_16bit_types {
            Some("16-bit types need the option `-enable-16bit-types`".to_owned())
        } else {
            self.suggest(found.name, found.scope, want)
        };
        self.error(found.loc, message).help = help;
    }

    /// A visible name that is much like `name`: in `scope`, or else from here.
    pub fn suggest(&mut self, name: Name, scope: Option<ScopeId>, want: Want) -> Option<String> {
        let starts = scope.map_or_else(|| self.enclosing_scopes(), |scope| vec![scope]);
        let scopes: Vec<_> = starts.iter().flat_map(|&s| self.scopes.visible_from(s)).collect();
        let first_local =
            if scope.is_some() { self.scopes.local_count() } else { self.frame.floor };
        let members = self.scopes.bindings.iter().filter(|binding| scopes.contains(&binding.scope));
        let declared = members.chain(&self.scopes.locals[first_local as usize..]);
        let mut candidates: Vec<&str> = declared
            .filter(|binding| binding.entity.fits(want) && !matches!(binding.entity, Entity::Error))
            .map(|binding| self.text(binding.name))
            .collect();
        let given = builtins::names(None).into_iter();
        match scope {
            Some(ScopeId::VK) => candidates.extend(given.filter_map(|n| n.strip_prefix("vk::"))),
            Some(_) => {}
            None => candidates.extend(given),
        }
        nearest(self.text(name), candidates).map(|other| format!("did you mean `{other}`?"))
    }
}
