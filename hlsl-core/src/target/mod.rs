//! What the program that loads a module can take, as data.
//!
//! No other module knows a host. A phase asks the [`Profile`] one of three questions:
//!
//! - Does the target lack this [`Feature`]? A shader that needs it is refused.
//! - Does it need this [`Rewrite`]? Its language or its API wants the same meaning in another form.
//! - Does it need this [`Workaround`]? A fault in one of its versions must be avoided.

#[cfg(feature = "reload")]
mod device;
mod feature;
mod rewrite;
mod wgpu;
mod wgsl;
mod workaround;

#[cfg(feature = "reload")]
pub use device::further_feature;
pub use feature::Feature;
pub use rewrite::Rewrite;
pub use workaround::Workaround;

use spirv::{BuiltIn, Capability};

use crate::base::options::{Host, Options, Output, Stage};
use crate::base::report::Reporter;
use crate::base::source::Loc;

pub struct Profile {
    /// What a refusal calls it.
    name: &'static str,
    pub output: Output,
    /// The same host with `output = wgsl`, if it can then do more.
    wider: Option<&'static Profile>,
    /// These three have a bit for each variant of their enum.
    lacks: u128,
    rewrites: u64,
    workarounds: u64,
    pub limits: Limits,
    pub wave_size: Chooser,
    /// `None` is all of them, here and below.
    stages: Option<&'static [Stage]>,
    capabilities: Option<&'static [Capability]>,
    extensions: Option<&'static [&'static str]>,
    /// What a refusal calls a built-in that is missing as an input, or with `true` as an output.
    missing_builtin: fn(BuiltIn, bool) -> Option<&'static str>,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub last_set: u32,
    /// A set with a binding number from this one on is renumbered.
    pub binding_numbers: u64,
    /// Of clip distances, and of cull distances.
    pub distances: u32,
    pub largest_spec_id: u32,
}

/// Who settles the number of lanes in a wave.
#[derive(Clone, Copy)]
pub enum Chooser {
    /// The generated code asks for that of `[WaveSize]`.
    Glue,
    /// The program can ask, if it knows.
    Host,
    Device,
}

/// The bits of these variants.
macro_rules! set_of {
    ($($member:expr),* $(,)?) => { 0 $(| 1 << $member as u32)* };
}
use set_of;

/// A Vulkan driver, which takes all that SPIR-V can say.
static VULKAN: Profile = Profile {
    name: "Vulkan",
    output: Output::Spirv,
    wider: None,
    lacks: set_of![],
    rewrites: set_of![],
    workarounds: set_of![],
    limits: Limits {
        last_set: u32::MAX,
        binding_numbers: u64::MAX,
        distances: u32::MAX,
        largest_spec_id: u32::MAX,
    },
    wave_size: Chooser::Host,
    stages: None,
    capabilities: None,
    extensions: None,
    missing_builtin: |_, _| None,
};

static ASH: Profile = Profile { wave_size: Chooser::Glue, ..VULKAN };

impl Profile {
    pub const WGSL_HOSTS: &str =
        "choose the host `webgpu` for browsers too, or `wgpu` for all that it can do";

    pub fn of(options: &Options) -> &'static Profile {
        match options.host {
            Some(Host::WebGpu) => &wgsl::STANDARD,
            Some(Host::Wgpu) if options.output == Output::Wgsl => &wgsl::EXTENDED,
            Some(Host::Wgpu) => &wgpu::THROUGH_SPIRV,
            Some(Host::Ash) => &ASH,
            None => &VULKAN,
        }
    }

    #[inline(always)]
    pub fn lacks(&self, feature: Feature) -> bool {
        self.lacks >> feature as u32 & 1 != 0
    }

    pub fn lacks_any(&self) -> bool {
        self.lacks != 0
    }

    #[inline(always)]
    pub fn rewrites(&self, rewrite: Rewrite) -> bool {
        self.rewrites >> rewrite as u32 & 1 != 0
    }

    #[inline(always)]
    pub fn works_around(&self, fault: Workaround) -> bool {
        self.workarounds >> fault as u32 & 1 != 0
    }

    /// Why a shader that needs `feature` is refused, if it is. Some messages name a `subject`.
    pub fn refusal(&self, feature: Feature, subject: &str) -> Option<String> {
        let predicate = self.lacks(feature).then(|| feature.complaint().replace("{}", subject))?;
        Some(self.says_unless(&predicate, &|wider| !wider.lacks(feature)))
    }

    /// Refuses a declaration that needs a missing feature, whether or not any code uses it.
    pub fn require(&self, feature: Feature, loc: Loc, reporter: &mut Reporter) {
        if let Some(message) = self.refusal(feature, "") {
            reporter.error(loc, message);
        }
    }

    pub fn builtin_refusal(&self, builtin: BuiltIn, is_output: bool) -> Option<String> {
        let what = (self.missing_builtin)(builtin, is_output)?;
        let has_it = |wider: &Profile| (wider.missing_builtin)(builtin, is_output).is_none();
        Some(self.says_unless(&format!("does not support {what}"), &has_it))
    }

    /// `name` is the stage's, with its article.
    pub fn stage_refusal(&self, stage: Stage, name: &str) -> Option<String> {
        let predicate = (!self.has_stage(stage)).then(|| format!("cannot run {name}"))?;
        Some(self.says_unless(&predicate, &|wider| wider.has_stage(stage)))
    }

    fn has_stage(&self, stage: Stage) -> bool {
        self.stages.is_none_or(|stages| stages.contains(&stage))
    }

    /// By number, since inline SPIR-V can name one that we do not know.
    pub fn has_capability(&self, number: u32) -> bool {
        self.capabilities.is_none_or(|all| all.iter().any(|&it| it as u32 == number))
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.is_none_or(|all| all.contains(&name))
    }

    /// A sentence about the target, from its verb on.
    pub fn says(&self, predicate: &str) -> String {
        format!("{} {predicate}", self.name)
    }

    /// As [`Self::says`], but it blames only the output if the host `can` with another.
    fn says_unless(&self, predicate: &str, can: &dyn Fn(&Profile) -> bool) -> String {
        if !self.wider.is_some_and(can) {
            return self.says(predicate);
        }
        format!("{}'s reader of SPIR-V {predicate}; use `output = wgsl`", self.name)
    }
}
