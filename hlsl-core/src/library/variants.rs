//! Which variants a shader has, and the options of each.

use super::{Shader, Variant};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::hash::FastMap;
use crate::base::limits;
use crate::base::lists::CollectVec;
use crate::base::options::Options;
use crate::base::report::{Subject, Warning};
use crate::base::warnings::Level;

const IDLE_AXIS: Warning = Warning { name: "equal-variants", shared_with_dxc: false };

/// A macro, with the values that a shader's variants give it.
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Axis {
    /// The macro's name.
    pub name: String,
    /// Its replacement texts.
    pub values: Vec<String>,
    /// Whether the first value leaves the macro undefined.
    pub is_flag: bool,
}

impl Axis {
    /// A macro that takes each of `values`.
    pub fn new(name: impl Into<String>, values: Vec<String>) -> Self {
        Axis { name: name.into(), values, is_flag: false }
    }

    /// A macro that is undefined, or 1. Its values are `0` and `1`.
    pub fn flag(name: impl Into<String>) -> Self {
        Axis { name: name.into(), values: vec!["0".into(), "1".into()], is_flag: true }
    }
}

impl Shader {
    /// The position on each axis of every variant. The last axis changes fastest.
    pub(crate) fn keys(&self) -> Result<Vec<Vec<usize>>, Box<Diagnostic>> {
        let error = |message| Err(Box::new(Diagnostic::about(Subject::Variants, message)));
        let mut count = 1usize;
        for axis in &self.axes {
            count = count.saturating_mul(axis.values.len());
        }
        if count > limits::VARIANTS {
            return error(format!(
                "there are more variants than the limit of {}",
                limits::VARIANTS
            ));
        }
        for settings in &self.excluded {
            for (name, value) in settings {
                if !self.axes.iter().any(|axis| axis.name == *name && axis.values.contains(value)) {
                    return error(format!("`{name} = {value}` is excluded, but no variant has it"));
                }
            }
        }
        let keys = (0..count).map(|index| self.key(index));
        let keys: Vec<_> = keys.filter(|key| !self.excludes(key)).collect_vec();
        if keys.is_empty() { error("there is no variant".to_owned()) } else { Ok(keys) }
    }

    fn key(&self, mut index: usize) -> Vec<usize> {
        let mut key = vec![0; self.axes.len()];
        for (position, axis) in key.iter_mut().zip(&self.axes).rev() {
            *position = index % axis.values.len();
            index /= axis.values.len();
        }
        key
    }

    fn excludes(&self, key: &[usize]) -> bool {
        let has = |(name, value): &(String, String)| {
            let mut settings = self.axes.iter().zip(key);
            settings.any(|(axis, &at)| axis.name == *name && axis.values[at] == *value)
        };
        self.excluded.iter().any(|settings| settings.iter().all(has))
    }

    pub(crate) fn options_for(&self, key: &[usize]) -> Options {
        let mut options = self.options.clone();
        options.exports_initializers = true;
        for (axis, &at) in self.axes.iter().zip(key) {
            if axis.is_flag && at == 0 {
                options.defines.retain(|(name, _)| *name != axis.name);
            } else {
                options.defines.push((axis.name.clone(), axis.values[at].clone()));
            }
        }
        options
    }

    /// A variant as messages name it: `A=0, B=1`.
    pub(crate) fn describe(&self, key: &[usize]) -> String {
        let setting = |(axis, &at): (&Axis, &usize)| match axis.is_flag && at == 0 {
            true => format!("{} undefined", axis.name),
            false => format!("{}={}", axis.name, axis.values[at]),
        };
        self.axes.iter().zip(key).map(setting).collect_vec().join(", ")
    }

    /// A warning for each axis along which the code never changes.
    pub(super) fn idle_axes(&self, variants: &[Variant]) -> Vec<Diagnostic> {
        let severity = match self.options.warnings.level(IDLE_AXIS, None) {
            Level::Ignore => return Vec::new(),
            Level::Warn => Severity::Warning,
            Level::Deny => Severity::Error,
        };
        let warn = |(_, Axis { name, is_flag, .. }): (usize, &Axis)| Diagnostic {
            severity,
            warning_name: Some(IDLE_AXIS.name),
            help: (!is_flag).then(|| {
                format!(
                    "`#ifdef {name}` holds for every value; test it with `#if`, or list `{name}` \
                     without values to have it undefined or 1"
                )
            }),
            ..Diagnostic::about(
                Subject::Axis(name.clone()),
                format!("`{name}` changes nothing: its variants are the same module"),
            )
        };
        self.axes
            .iter()
            .enumerate()
            .filter(|(axis, _)| is_idle(variants, *axis))
            .map(warn)
            .collect_vec()
    }
}

/// Whether some variants differ on this axis alone, and all of those have equal code.
fn is_idle(variants: &[Variant], axis: usize) -> bool {
    let mut lines: FastMap<Vec<usize>, &Variant> = FastMap::default();
    for variant in variants {
        let mut others = variant.positions.clone();
        others.remove(axis);
        if !lines.get_or_insert_with(others, || variant).compiled.has_code_of(&variant.compiled) {
            return false;
        }
    }
    lines.len() < variants.len()
}
