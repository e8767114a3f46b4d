//! Names that mean nothing, and what their author may have meant.

use super::Sema;
use super::lookup::Found;
use super::scope::{Entity, ScopeId, ScopeKind, Want};
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::builtins;

/// Names of GLSL and C, each with HLSL's for the same thing.
const FOREIGN: &str = "mix:lerp fract:frac mod:fmod inversesqrt:rsqrt dFdx:ddx dFdy:ddy \
    floatBitsToUint:asuint floatBitsToInt:asint uintBitsToFloat:asfloat intBitsToFloat:asfloat \
    bitCount:countbits findLSB:firstbitlow findMSB:firstbithigh atomicAdd:InterlockedAdd \
    barrier:GroupMemoryBarrierWithGroupSync long:int64_t short:int16_t size_t:uint fabs:abs";

fn foreign_help(name: &str) -> Option<String> {
    if matches!(name, "goto" | "union" | "char" | "new" | "virtual" | "friend") {
        return Some(format!("HLSL has no `{name}`"));
    }
    let ours = match name.split_at_checked(name.len().checked_sub(1)?)? {
        ("vec", size @ ("2" | "3" | "4")) => format!("float{size}"),
        ("ivec", size @ ("2" | "3" | "4")) => format!("int{size}"),
        ("uvec", size @ ("2" | "3" | "4")) => format!("uint{size}"),
        ("bvec", size @ ("2" | "3" | "4")) => format!("bool{size}"),
        ("mat", size @ ("2" | "3" | "4")) => format!("float{size}x{size}"),
        _ => FOREIGN
            .split(' ')
            .find_map(|pair| pair.strip_prefix(name)?.strip_prefix(':'))?
            .to_owned(),
    };
    Some(format!("the nearest in HLSL is `{ours}`"))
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
    let first = &first[..first.len().min(64)];
    let second = &second[..second.len().min(64)];
    let mut rows: [Vec<usize>; 3] = std::array::from_fn(|_| (0..=second.len()).collect_vec());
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
    /// Reports that nothing has this name, unless that has been said already.
    #[cold]
    pub fn undeclared(&mut self, found: &Found, what: &str, want: Want) {
        if self.is_muted() {
            self.error(found.loc, "");
            return;
        }
        let this = self.frame.function.and_then(|id| self.program.function(id).this);
        if self.is_doubtful(found.name) || this.is_some_and(|ty| self.may_lack_members(ty)) {
            return;
        }
        self.undeclared.insert(found.name);
        let name = self.text(found.name);
        let message = match found.scope {
            Some(scope) if scope != ScopeId::FILE => {
                format!("`{}` has no {what} `{name}`", self.text(self.scopes.name(scope)))
            }
            _ => format!("unknown {what} `{name}`"),
        };
        let is_16_bit = ["int16_t", "uint16_t", "float16_t"].iter().any(|ty| name.starts_with(ty));
        let help = if is_16_bit && !self.cx.options.enable_16bit_types {
            Some("16-bit types need the option `-enable-16bit-types`".to_owned())
        } else {
            foreign_help(name)
                .or_else(|| self.in_other_scope(found))
                .or_else(|| self.suggest(found.name, found.scope, want))
        };
        let note = self.out_of_reach(found);
        let report = self.error(found.loc, message);
        report.notes.extend(note.map(|(loc, text)| (loc, text.to_owned())));
        report.help = help;
    }

    fn in_other_scope(&self, found: &Found) -> Option<String> {
        let binding = self.scopes.declarations().iter().find(|binding| {
            let is_enumerator =
                matches!(binding.entity, Entity::Constant(..)) && binding.loc != Loc::NONE;
            binding.name == found.name
                && self.scopes.name(binding.scope) != Name::EMPTY
                && (is_enumerator
                    || matches!(self.scopes.kind(binding.scope), ScopeKind::Namespace))
        })?;
        let scope = self.text(self.scopes.name(binding.scope));
        Some(format!("did you mean `{scope}::{}`?", self.text(found.name)))
    }

    /// A declaration of the name that has ended, or is still to come.
    fn out_of_reach(&self, found: &Found) -> Option<(Loc, &'static str)> {
        let locals = self.program.locals.iter().zip(&self.declarations.locals);
        let ended =
            locals.skip(self.frame.first_local as usize).rfind(|(it, _)| it.name == found.name);
        match ended {
            _ if found.scope.is_some() => None,
            Some((local, info)) if info.is_of_loop => Some((
                local.loc,
                "since HLSL 2021 this ends with its loop; with `-HV 2018` it does not",
            )),
            Some((local, _)) => Some((local.loc, "this one ends with its block")),
            None => self
                .syntax
                .later_declaration(found.name)
                .map(|loc| (loc, "this declaration must come before the use")),
        }
    }

    /// A visible name that is much like `name`: in `scope`, or else from here.
    pub fn suggest(&mut self, name: Name, scope: Option<ScopeId>, want: Want) -> Option<String> {
        let starts = scope.map_or_else(|| self.enclosing_scopes(), |scope| vec![scope]);
        let scopes = starts.iter().flat_map(|&s| self.scopes.visible_from(s)).collect_vec();
        let first_local =
            if scope.is_some() { self.scopes.local_count() } else { self.frame.floor };
        let members =
            self.scopes.declarations().iter().filter(|binding| scopes.contains(&binding.scope));
        let declared = members.chain(self.scopes.locals_from(first_local));
        let mut candidates = declared
            .filter(|binding| binding.entity.fits(want) && !matches!(binding.entity, Entity::Error))
            .map(|binding| self.text(binding.name))
            .collect_vec();
        let given = builtins::names(None).into_iter();
        match scope {
            Some(ScopeId::VK) => candidates.extend(given.filter_map(|n| n.strip_prefix("vk::"))),
            Some(_) => {}
            None if matches!(want, Want::Type) => {
                candidates.extend(given.filter(|name| builtins::function(name).is_none()))
            }
            None => candidates.extend(given),
        }
        nearest(self.text(name), candidates).map(|other| format!("did you mean `{other}`?"))
    }
}
