//! Which warnings are shown, silenced or made errors: by flags, then by pragmas.

use super::report::Warning;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Level {
    Ignore,
    Warn,
    Deny,
}

/// What the `-W` flags ask for.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub struct WarningFlags {
    /// `-w`.
    pub silence_all: bool,
    /// `-Werror`.
    pub deny_all: bool,
    /// `-WX`.
    pub deny_shared: bool,
    /// `-Wno-NAME` and `-WNAME`; the last for a name holds.
    pub enabled: Vec<(String, bool)>,
    /// `-Werror=NAME` and `-Wno-error=NAME`; the last for a name holds.
    pub denied: Vec<(String, bool)>,
}

impl WarningFlags {
    /// `pragma` is what a pragma says at the warning's place. It overrides the flags.
    pub fn level(&self, warning: Warning, pragma: Option<Level>) -> Level {
        let last = |rules: &[(String, bool)]| {
            rules.iter().rev().find(|rule| covers(&rule.0, warning)).map(|rule| rule.1)
        };
        let denied = last(&self.denied);
        match pragma {
            Some(level @ (Level::Ignore | Level::Deny)) => level,
            None if last(&self.enabled) == Some(false) => Level::Ignore,
            None if denied == Some(true) => Level::Deny,
            _ if self.silence_all => Level::Ignore,
            None if denied.is_none()
                && (self.deny_all || self.deny_shared && warning.shared_with_dxc) =>
            {
                Level::Deny
            }
            _ => Level::Warn,
        }
    }
}

/// Whether `name` is that of the warning or of a group that holds it.
fn covers(name: &str, warning: Warning) -> bool {
    name == warning.name
        || name == "everything"
        || name == "conversion" && warning.name.ends_with("-conversion")
}

/// The `#pragma dxc diagnostic` rules, as a tree. A state is 0, or 1 + the index of its last rule.
#[derive(Default)]
pub struct PragmaRules {
    rules: Vec<(u32, String, Level)>,
}

impl PragmaRules {
    /// The state that follows from one more rule.
    pub fn add(&mut self, state: u32, name: String, level: Level) -> u32 {
        self.rules.push((state, name, level));
        self.rules.len() as u32
    }

    /// What the rules say of a warning in each state.
    pub fn levels(&self, warning: Warning) -> Vec<Option<Level>> {
        let mut levels = vec![None];
        for (previous, name, level) in &self.rules {
            levels.push(if covers(name, warning) {
                Some(*level)
            } else {
                levels[*previous as usize]
            });
        }
        levels
    }
}
