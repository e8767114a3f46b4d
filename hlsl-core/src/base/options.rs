//! The one option type behind the macro, the library and `hlslc`.

use std::path::{Path, PathBuf};

use super::warnings::WarningFlags;

/// A pipeline stage.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Stage {
    /// `vs`, `vert`.
    Vertex,
    /// `hs`, `tesc`.
    Hull,
    /// `ds`, `tese`.
    Domain,
    /// `gs`, `geom`.
    Geometry,
    /// `as`, `task`.
    Amplification,
    /// `ms`, `mesh`.
    Mesh,
    /// `ps`, `frag`.
    Pixel,
    /// `cs`, `comp`.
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

impl Stage {
    /// Every stage, in pipeline order.
    pub const ALL: &[Stage] = &[
        Stage::Vertex,
        Stage::Hull,
        Stage::Domain,
        Stage::Geometry,
        Stage::Amplification,
        Stage::Mesh,
        Stage::Pixel,
        Stage::Compute,
        Stage::RayGeneration,
        Stage::Intersection,
        Stage::AnyHit,
        Stage::ClosestHit,
        Stage::Miss,
        Stage::Callable,
    ];

    /// The name that serves as a file extension and in the macro: `vert`, `frag`, `comp`, …
    pub fn name(self) -> &'static str {
        match self {
            Stage::Vertex => "vert",
            Stage::Hull => "tesc",
            Stage::Domain => "tese",
            Stage::Geometry => "geom",
            Stage::Amplification => "task",
            Stage::Mesh => "mesh",
            Stage::Pixel => "frag",
            Stage::Compute => "comp",
            Stage::RayGeneration => "rgen",
            Stage::Intersection => "rint",
            Stage::AnyHit => "rahit",
            Stage::ClosestHit => "rchit",
            Stage::Miss => "rmiss",
            Stage::Callable => "rcall",
        }
    }

    /// The stage that has this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Stage> {
        Stage::ALL.iter().copied().find(|stage| stage.name() == name)
    }

    /// The stage that a file's name implies, as in `x.frag` or `x.frag.hlsl`.
    pub fn from_path(path: &Path) -> Option<Stage> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        Stage::from_name(name.strip_suffix(".hlsl").unwrap_or(&name).rsplit_once('.')?.1)
    }
}

/// An entry point to compile.
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Entry {
    /// The function's name in HLSL.
    pub name: String,
    /// `None` leaves it to the file's extension or the function's attributes.
    pub stage: Option<Stage>,
    /// The file that holds it, if not the main one.
    pub file: Option<PathBuf>,
}

impl Entry {
    /// An entry point in the main file.
    pub fn new(name: impl Into<String>, stage: Option<Stage>) -> Self {
        Entry { name: name.into(), stage, file: None }
    }
}

/// The version of the language.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum HlslVersion {
    /// `-HV 2016`.
    V2016,
    /// `-HV 2017`.
    V2017,
    /// `-HV 2018`: `&&`, `||` and `?:` work on vectors and evaluate both sides.
    V2018,
    /// `-HV 2021`.
    #[default]
    V2021,
    /// `-HV 202x`: unsuffixed literals are `int` and `float`, as in C.
    V202x,
}

/// The environment that the module must be valid in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Target {
    /// SPIR-V 1.0.
    Vulkan1_0,
    /// SPIR-V 1.3.
    Vulkan1_1,
    /// Vulkan 1.1 with `VK_KHR_spirv_1_4`.
    Vulkan1_1Spirv1_4,
    /// SPIR-V 1.5.
    Vulkan1_2,
    /// SPIR-V 1.5 without Vulkan's rules, for modules that are linked later.
    Universal1_5,
    /// SPIR-V 1.6.
    Vulkan1_3,
    /// SPIR-V 1.6.
    Vulkan1_4,
}

/// How buffers are laid out.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Layout {
    /// DXC's default: std140 and std430, with vectors aligned to their elements.
    #[default]
    Relaxed,
    /// Strict std140 and std430 (`-fvk-use-gl-layout`).
    Std,
    /// As Direct3D does (`-fvk-use-dx-layout`).
    Dx,
    /// Everything aligned to its scalars (`-fvk-use-scalar-layout`).
    Scalar,
}

/// The API that will load the module.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Host {
    /// Only what wgpu reads correctly; the rest is an error.
    Wgpu,
    /// The standard's WGSL, which browsers and wgpu both take. It implies [`Output::Wgsl`].
    WebGpu,
    /// Vulkan, through ash.
    Ash,
}

/// The language of a module.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Output {
    /// SPIR-V.
    #[default]
    Spirv,
    /// WGSL. For [`Host::Wgpu`] it has that host's extensions.
    Wgsl,
}

/// `-fvk-b-shift` and its kin.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct RegisterShift {
    /// `b`, `t`, `s` or `u`.
    pub class: u8,
    pub amount: i32,
    /// `None` is `all`.
    pub space: Option<u32>,
}

/// Where a descriptor is bound.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub struct Slot {
    /// The descriptor set.
    pub set: u32,
    /// The binding within the set.
    pub binding: u32,
}

/// `-fvk-bind-register`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct RegisterBinding {
    pub class: u8,
    pub number: u32,
    pub space: u32,
    pub slot: Slot,
}

/// How to compile. Start from `Options::default()`; what has no field is set by DXC's flags.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Options {
    /// Several are compiled into one module and linked by semantic. None means `main`.
    pub entries: Vec<Entry>,
    /// Names and replacement texts, as `-D`.
    pub defines: Vec<(String, String)>,
    /// As `-I`.
    pub include_dirs: Vec<PathBuf>,
    /// The version of the language.
    pub hlsl: HlslVersion,
    /// `None` is the lowest version that the shader needs.
    pub target: Option<Target>,
    /// How buffers are laid out.
    pub layout: Layout,
    /// The API that will load the module.
    pub host: Option<Host>,
    /// The language of the module. WGSL needs a host that reads it.
    pub output: Output,
    /// Numbers each set's resources densely, ignoring register numbers.
    pub auto_bindings: bool,
    /// Two live resources on one binding are an error rather than a warning.
    pub deny_binding_collisions: bool,
    /// As `-enable-16bit-types`.
    pub enable_16bit_types: bool,
    /// As `-Zpr`.
    pub row_major: bool,
    /// As `-Od`.
    pub disable_optimization: bool,
    /// As `-Zi`.
    pub debug_info: bool,
    /// As `-fspv-debug=vulkan-with-source`: all of `-Zi`, and the scopes, calls and variables too.
    pub debug_variables: bool,
    /// Names of storage images, each with a format such as `rgba8`. It acts as
    /// `[[vk::image_format]]` on that resource would.
    pub image_formats: Vec<(String, String)>,
    /// A matrix that is a vertex input lies as in any other buffer: each location holds a column,
    /// unless it is `row_major`. Otherwise each holds a row, as with DXC.
    pub ordered_vertex_matrices: bool,

    /// `-T lib_6_x`: every function with `[shader("…")]` is an entry point.
    pub(crate) library: bool,
    /// From `-T`; `None` allows every feature.
    pub(crate) shader_model: Option<(u8, u8)>,
    /// `-fspv-entrypoint-name`.
    pub(crate) renamed_entry: Option<String>,
    /// `-fspv-extension`. Empty allows all.
    pub(crate) extensions: Vec<String>,
    pub(crate) register_shifts: Vec<RegisterShift>,
    pub(crate) register_bindings: Vec<RegisterBinding>,
    pub(crate) auto_shift_bindings: bool,
    /// `-auto-binding-space`.
    pub(crate) default_space: u32,
    pub(crate) globals_slot: Option<Slot>,
    pub(crate) resource_heap_slot: Option<Slot>,
    pub(crate) sampler_heap_slot: Option<Slot>,
    pub(crate) counter_heap_slot: Option<Slot>,
    pub(crate) flatten_resource_arrays: bool,
    pub(crate) preserve_bindings: bool,
    pub(crate) preserve_interface: bool,
    /// `-fvk-stage-io-order=alpha`.
    pub(crate) alphabetical_locations: bool,
    /// `-pack-optimized`: stage variables share locations.
    pub(crate) pack_signatures: bool,
    pub(crate) invert_y: bool,
    pub(crate) dx_position_w: bool,
    pub(crate) nonzero_base_instance: bool,
    pub(crate) nonzero_base_vertex: bool,
    pub(crate) legacy_buffer_matrix_order: bool,
    pub(crate) vulkan_memory_model: bool,
    pub(crate) maximal_reconvergence: bool,
    pub(crate) finite_math_only: bool,
    /// `-Gis`: all arithmetic is `precise`.
    pub(crate) ieee_strict: bool,
    /// `-fspv-use-unknown-image-format`.
    pub(crate) unknown_image_format: bool,
    /// `-denorm preserve` is `Some(true)`, `-denorm ftz` is `Some(false)`.
    pub(crate) preserve_denormals: Option<bool>,
    /// `-fspv-reflect`: semantics as decorations.
    pub(crate) reflect: bool,
    /// `-flegacy-macro-expansion`: the operands of `##` are expanded first, as in FXC.
    pub(crate) legacy_macro_expansion: bool,
    /// The initialisers of uniforms reach the host's code, so they are not ignored.
    pub(crate) exports_initializers: bool,
    /// Everything is numbered and described, used or not.
    pub(crate) is_shared_header: bool,
    pub(crate) warnings: WarningFlags,
    /// `-ftime-report`.
    pub(crate) time_phases: bool,
    /// `-verify-ir`.
    #[cfg(feature = "inspect")]
    pub(crate) verify_ir: bool,
}
