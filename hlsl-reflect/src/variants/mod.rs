//! Merges the modules that one source gives under different macros into one interface.
//!
//! All variants share the generated structs and layouts. So they may differ in which resources and
//! inputs they use, but whatever two of them both have must agree.

mod bindings;
mod merge;
mod overrides;

use hlsl_core::reflection::Interface;
use hlsl_core::{Compiled, Host, Options};

use crate::Error;

/// A macro with the values that it takes.
pub struct Axis {
    /// The macro's name.
    pub name: String,
    /// Its replacement texts.
    pub values: Vec<String>,
}

impl Axis {
    /// The position on each axis of the variant `index`. The last axis changes fastest.
    pub fn positions(axes: &[Axis], mut index: usize) -> Vec<usize> {
        let mut positions = vec![0; axes.len()];
        for (position, axis) in positions.iter_mut().zip(axes).rev() {
            *position = index % axis.values.len();
            index /= axis.values.len();
        }
        positions
    }

    /// The variant `index` as messages name it: `A=0, B=1`.
    pub fn describe(axes: &[Axis], index: usize) -> String {
        let settings = axes.iter().zip(Self::positions(axes, index));
        let settings = settings.map(|(axis, at)| format!("{}={}", axis.name, axis.values[at]));
        settings.collect::<Vec<_>>().join(", ")
    }
}

/// Every variant of a shader. Without axes there is exactly one.
pub struct Variants {
    pub(crate) axes: Vec<Axis>,
    pub(crate) modules: Vec<Variant>,
    pub(crate) interface: Interface,
}

pub(crate) struct Variant {
    pub words: Vec<u32>,
    pub workgroup_size: Option<[u32; 3]>,
}

impl Variants {
    /// Merges `compiled`, which is in the order of [`Axis::positions`].
    pub fn merge(
        axes: Vec<Axis>,
        mut compiled: Vec<Compiled>,
        options: &Options,
    ) -> Result<Self, Error> {
        let for_wgpu = options.host == Some(Host::Wgpu);
        let disagreement = |index, problem| {
            let variant = Axis::describe(&axes, index);
            let message = format!("variants share one interface, but with {variant} {problem}");
            Error::about("variants", "", message)
        };
        if let Some((index, problem)) = bindings::conflict(&compiled) {
            if !options.auto_bindings && !for_wgpu {
                let fix = "give each resource its own register, or add `bindings = auto`";
                return Err(disagreement(index, format!("{problem}; {fix}")));
            }
            bindings::renumber(&mut compiled);
        }
        let mut merged: Option<Interface> = None;
        let mut modules = Vec::new();
        for (index, Compiled { words, interface, .. }) in compiled.into_iter().enumerate() {
            let workgroup_size = interface.entry_points.iter().find_map(|e| e.workgroup_size);
            modules.push(Variant { words, workgroup_size });
            let Some(merged) = &mut merged else {
                merged = Some(interface);
                continue;
            };
            merge::absorb(merged, interface, for_wgpu)
                .map_err(|problem| disagreement(index, problem))?;
        }
        let interface = merged.ok_or_else(|| Error::new("there is no variant"))?;
        if for_wgpu && !interface.spec_constants.is_empty() {
            for module in &mut modules {
                overrides::declare_missing(&mut module.words, &interface.spec_constants);
            }
        }
        Ok(Variants { axes, modules, interface })
    }
}
