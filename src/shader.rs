//! What every generated shader has, whatever its host.

use core::fmt::Debug;

/// A compiled shader. Each module has a type `Shader` that implements this: a unit struct or, with
/// variants, their key.
///
/// ```
/// use include_hlsl::{Shader, include_hlsl};
///
/// /// The workgroups that cover `threads`.
/// fn workgroups(shader: impl Shader, threads: u32) -> u32 {
///     let [width, ..] = shader.entry_points()[0].workgroup_size().expect("a compute shader");
///     threads.div_ceil(width)
/// }
///
/// include_hlsl!(mod clear, stage = comp, source = "[numthreads(64, 1, 1)] void main() {}");
/// assert_eq!(workgroups(clear::Shader, 1000), 16);
/// ```
pub trait Shader: Copy + Debug + Send + Sync + 'static {
    /// The path of its module, for labels and messages.
    const NAME: &'static str = Self::__DEFAULT.name;

    /// Every variant, the default first. Without variants there is one.
    const ALL: &'static [Self];

    #[doc(hidden)]
    const __DEFAULT: ShaderData;

    /// This variant's code; under a watcher, the last good one.
    fn code(self) -> Code {
        const { Self::__DEFAULT.code }
    }

    /// This variant's entry points, in pipeline order.
    fn entry_points(self) -> &'static [EntryPoint] {
        const { Self::__DEFAULT.entry_points }
    }
}

/// A shader's default variant, as it was built.
#[doc(hidden)]
pub struct ShaderData {
    pub name: &'static str,
    pub code: Code,
    pub entry_points: &'static [EntryPoint],
}

/// What a [`Shader`] is compiled to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Code {
    /// The words of a SPIR-V module.
    Spirv(&'static [u32]),
    /// The text of a WGSL module.
    Wgsl(&'static str),
}

/// The standard's WGSL as wgpu takes it here. A browser needs `enable subgroups;`, which the compiler
/// writes first, while naga has subgroups without it and refuses the line.
pub fn wgsl_for_wgpu(text: &str) -> &str {
    let stripped = text.strip_prefix("enable subgroups;");
    stripped.filter(|_| !cfg!(target_family = "wasm")).unwrap_or(text)
}

/// One entry point of a [`Shader`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct EntryPoint {
    name: &'static str,
    stage: Stage,
    /// Zeros where the stage has none.
    workgroup_size: [u32; 3],
}

impl EntryPoint {
    #[doc(hidden)]
    pub const fn __new(name: &'static str, stage: Stage, workgroup_size: [u32; 3]) -> Self {
        EntryPoint { name, stage, workgroup_size }
    }

    /// Its name in the code.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its stage.
    pub const fn stage(&self) -> Stage {
        self.stage
    }

    /// `numthreads`, in the stages that have it.
    pub const fn workgroup_size(&self) -> Option<[u32; 3]> {
        if self.workgroup_size[0] == 0 { None } else { Some(self.workgroup_size) }
    }
}

/// A pipeline stage.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[non_exhaustive]
pub enum Stage {
    /// `vert`.
    Vertex,
    /// `tesc`.
    Hull,
    /// `tese`.
    Domain,
    /// `geom`.
    Geometry,
    /// `task`.
    Amplification,
    /// `mesh`.
    Mesh,
    /// `frag`.
    Pixel,
    /// `comp`.
    Compute,
    /// `rgen`.
    RayGeneration,
    /// `rint`.
    Intersection,
    /// `rahit`.
    AnyHit,
    /// `rchit`.
    ClosestHit,
    /// `rmiss`.
    Miss,
    /// `rcall`.
    Callable,
}
