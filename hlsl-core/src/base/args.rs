//! DXC's command line, read into [`Options`].
//!
//! A flag is honoured, or passed over because it means nothing for SPIR-V, or refused by name.

use std::fmt;

use super::options::{
    Entry, HlslVersion, Host, Layout, Options, RegisterBinding, RegisterShift, Slot, Stage, Target,
};
use crate::base::lists::CollectVec;

/// Why a flag was refused.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct ArgumentError {
    message: String,
    unsupported: bool,
    choices: Vec<&'static str>,
}

impl ArgumentError {
    /// The values that the flag takes, if it was given another. Otherwise empty.
    pub fn choices(&self) -> &[&'static str] {
        &self.choices
    }

    /// Whether the flag is rightly written, but asks for something that this compiler cannot do.
    pub fn is_unsupported(&self) -> bool {
        self.unsupported
    }
}

impl fmt::Display for ArgumentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ArgumentError {}

type Result<T> = std::result::Result<T, ArgumentError>;

/// Splits a command line at white space. Quotes keep an argument whole, and `\"` is a quote; any
/// other backslash is itself, as Windows paths need.
///
/// ```
/// assert_eq!(hlsl_core::split_args(r#"-I "my shaders\lib" -Zi"#), ["-I", r"my shaders\lib", "-Zi"]);
/// ```
pub fn split_args(line: &str) -> Vec<String> {
    let mut args = Vec::new();
    let mut current = None::<String>;
    let mut quoted = false;
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        if character.is_whitespace() && !quoted {
            args.extend(current.take());
            continue;
        }
        let current = current.get_or_insert_default();
        match character {
            '"' => quoted = !quoted,
            '\\' => current.push(characters.next_if_eq(&'"').unwrap_or('\\')),
            _ => current.push(character),
        }
    }
    args.extend(current);
    args
}

/// Flags that concern only DXIL, its containers, DXC's own passes or its strictness, and those that
/// asked older versions for what we always accept.
const NO_EFFECT: &str = "spirv nologo Vd Ges Gec Gfa Gfp Gpp Op Zs Zsb Zss Qembed_debug \
    Qstrip_debug Qstrip_priv Qstrip_reflect Qstrip_rootsignature Qsource_in_debug_module \
    Qstrip_reflect_from_dxil Qkeep_reflect_in_dxil Qpdb_in_private Qunused-arguments \
    all_resources_bound all-resources-bound res_may_alias res-may-alias pack_prefix_stable \
    pack-prefix-stable enable-payload-qualifiers disable-payload-qualifiers enable-lifetime-markers \
    disable-lifetime-markers no-legacy-cbuf-layout not_use_legacy_cbuf_load ignore-opt-semdefs \
    flegacy-resource-reservation fnew-inlining-behavior keep-user-macro fdisable-loc-tracking \
    fdiagnostics-show-option fno-diagnostics-show-option fspv-reduce-load-size \
    fspv-fix-func-call-arguments fvk-allow-rwstructuredbuffer-arrays enable-templates \
    enable-operator-overloading enable-bitfields strict-udt-casting V";

/// As `NO_EFFECT`, with a value.
const NO_EFFECT_WITH_VALUE: &str = "Oconfig encoding rootsig-define force-rootsig-ver \
    force_rootsig_ver validator-version select-validator fdiagnostics-format opt-enable opt-disable \
    ignore-semdef override-semdef memdep-block-scan-limit fhlsl-unused-resource-bindings \
    fspv-max-id";

/// Flags of DXC's that would change the module in a way that we do not offer.
const UNSUPPORTED: &str = "fspv-use-descriptor-heap fspv-print-all \
    ignore-line-directives enable-short-circuit default-linkage exports export-shaders-only \
    binding-table-define import-binding-table metal dumpbin link recompile Odump ftime-trace \
    extractrootsignature setrootsignature verifyrootsignature getprivate setprivate Fd Fre Frs Fsh";

/// Flags that name `hlslc`'s inputs and outputs.
const OUTPUTS: &str = "Fo Fc Fh Fe Fi Vn P M MD MF emit";

fn listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|known| known == name)
}

/// One flag, and the arguments after it.
struct Flag<'a> {
    written: &'a str,
    /// A value written in the same argument.
    joined: Option<&'a str>,
    following: &'a [&'a str],
    taken: usize,
}

impl<'a> Flag<'a> {
    fn refuse<T>(&self, reason: fmt::Arguments) -> Result<T> {
        let message = format!("`{}` {reason}", self.written);
        Err(ArgumentError { message, unsupported: false, choices: Vec::new() })
    }

    fn value(&mut self, what: &str) -> Result<&'a str> {
        if let Some(value) = self.joined.take() {
            return Ok(value);
        }
        self.taken += 1;
        match self.following.get(self.taken - 1) {
            Some(value) => Ok(value),
            None => self.refuse(format_args!("needs {what}")),
        }
    }

    fn parsed<T>(&mut self, what: &str, parse: fn(&str) -> Option<T>) -> Result<T> {
        let value = self.value(what)?;
        parse(value).map_or_else(|| self.refuse(format_args!("needs {what}, not `{value}`")), Ok)
    }

    fn number(&mut self, what: &str) -> Result<u32> {
        self.parsed(what, |text| text.parse().ok())
    }

    fn choice<T: Copy>(&mut self, choices: &[(&'static str, T)]) -> Result<T> {
        let value = self.value("a value")?;
        if let Some(choice) = choices.iter().find(|choice| choice.0 == value) {
            return Ok(choice.1);
        }
        let choices = choices.iter().map(|choice| choice.0).collect_vec();
        self.refuse(format_args!("takes one of {}, not `{value}`", choices.join(", ")))
            .map_err(|error| ArgumentError { choices, ..error })
    }

    fn slot(&mut self) -> Result<Slot> {
        Ok(Slot { binding: self.number("a binding number")?, set: self.number("a set number")? })
    }
}

impl Options {
    /// Applies DXC's flags, and `hlslc`'s own, in order.
    ///
    /// ```
    /// let mut options = hlsl_core::Options::default();
    /// options.apply_args(&["-T", "ps_6_0", "-DTAPS=8", "-fvk-t-shift", "16", "all"])?;
    /// assert_eq!(options.entries[0].stage, Some(hlsl_core::Stage::Pixel));
    /// # Ok::<(), hlsl_core::ArgumentError>(())
    /// ```
    pub fn apply_args(&mut self, args: &[impl AsRef<str>]) -> Result<()> {
        let args = args.iter().map(AsRef::as_ref).collect_vec();
        let mut at = 0;
        while at < args.len() {
            at += self.apply_flag(&args[at..])?;
        }
        Ok(())
    }

    /// Applies the flag that starts `args` and returns how many arguments it took, for a tool that
    /// has flags of its own among them.
    pub fn apply_flag(&mut self, args: &[&str]) -> Result<usize> {
        let Some((&written, following)) = args.split_first() else { return Ok(0) };
        let mut flag = Flag { written, joined: None, following, taken: 0 };
        let body = match written.as_bytes() {
            [b'-', b'-', ..] => &written[2..],
            [b'-' | b'/', ..] => &written[1..],
            _ => return flag.refuse(format_args!("is not a flag")),
        };
        let (name, joined) = split_flag(body);
        flag.joined = joined;
        if !(self.language_flag(name, &mut flag)? || self.vulkan_flag(name, &mut flag)?) {
            match name {
                "opt-select" => drop((flag.value("a name")?, flag.value("a value")?)),
                _ if listed(NO_EFFECT, name) => {}
                _ if listed(NO_EFFECT_WITH_VALUE, name) => drop(flag.value("a value")?),
                _ if listed(UNSUPPORTED, name) => {
                    let message = format!("`{written}` is a flag of DXC's that is not supported");
                    return Err(ArgumentError { message, unsupported: true, choices: Vec::new() });
                }
                _ if listed(OUTPUTS, name) => {
                    return flag.refuse(format_args!("names an output, which only hlslc writes"));
                }
                _ => return flag.refuse(format_args!("is not a known flag")),
            }
        }
        match flag.joined {
            Some(_) => flag.refuse(format_args!("takes no value")),
            None => Ok(1 + flag.taken),
        }
    }

    fn language_flag(&mut self, name: &str, flag: &mut Flag) -> Result<bool> {
        match name {
            "T" => {
                let (stage, model) = flag.parsed("a profile such as ps_6_0", profile)?;
                self.library = stage.is_none();
                self.shader_model = Some(model);
                match stage {
                    Some(_) => self.first_entry().stage = stage,
                    None => self.entries.clear(),
                }
            }
            "stage" | "S" => {
                let stages = Stage::ALL.iter().map(|&s| (s.name(), s)).collect_vec();
                self.first_entry().stage = Some(flag.choice(&stages)?);
            }
            // A library's entry points are named by their attributes.
            "E" | "e" if self.library => drop(flag.value("a function's name")?),
            "E" | "e" => self.first_entry().name = flag.value("a function's name")?.to_owned(),
            // To glslang, `-D` alone says that the source is HLSL.
            "D" if flag.joined.is_none() && flag.following.first().is_some_and(is_no_macro) => {}
            "D" => self.defines.push(flag.parsed("`NAME` or `NAME=VALUE`", definition)?),
            "I" => self.include_dirs.push(flag.value("a folder")?.into()),
            "HV" => self.hlsl = flag.choice(VERSIONS)?,
            "W" => self.warning_flag(flag.value("a warning's name")?),
            "w" | "no-warnings" => self.warnings.silence_all = true,
            "O" | "O1" | "O2" | "O3" | "O4" => self.disable_optimization = false,
            "Od" | "O0" | "fcgl" => self.disable_optimization = true,
            "Zi" => self.debug_info = true,
            "Zpr" | "Zpc" => self.row_major = name == "Zpr",
            "Gis" => self.ieee_strict = true,
            "enable-16bit-types" | "no-min-precision" => self.enable_16bit_types = true,
            "ffinite-math-only" => self.finite_math_only = true,
            "fno-finite-math-only" => self.finite_math_only = false,
            "flegacy-macro-expansion" => self.legacy_macro_expansion = true,
            "denorm" => self.preserve_denormals = flag.choice(DENORMALS)?,
            "auto-binding-space" => self.default_space = flag.number("a space number")?,
            "host" => {
                self.host = Some(flag.choice(&[
                    ("wgpu", Host::Wgpu),
                    ("webgpu", Host::WebGpu),
                    ("ash", Host::Ash),
                ])?)
            }
            "bindings" => self.auto_bindings = flag.choice(&[("auto", true), ("dxc", false)])?,
            "ftime-report" => self.time_phases = true,
            #[cfg(feature = "inspect")]
            "verify-ir" => self.verify_ir = true,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn vulkan_flag(&mut self, name: &str, flag: &mut Flag) -> Result<bool> {
        match name {
            "fspv-target-env" | "target-env" => self.target = Some(flag.choice(TARGETS)?),
            "fspv-extension" => {
                self.extensions.push(flag.parsed("`KHR` or an SPV_ name", extension)?)
            }
            "fspv-entrypoint-name" => self.renamed_entry = Some(flag.value("a name")?.to_owned()),
            "fspv-debug" => {
                let (lines, variables) = flag.choice(DEBUG_KINDS)?;
                self.debug_info |= lines;
                self.debug_variables |= variables;
            }
            "fspv-reflect" => self.reflect = true,
            "fspv-flatten-resource-arrays" => self.flatten_resource_arrays = true,
            "fspv-preserve-bindings" => self.preserve_bindings = true,
            "fspv-preserve-interface" => self.preserve_interface = true,
            "fspv-use-legacy-buffer-matrix-order" => self.legacy_buffer_matrix_order = true,
            "fspv-use-unknown-image-format" => self.unknown_image_format = true,
            "fspv-enable-maximal-reconvergence" => self.maximal_reconvergence = true,
            "fspv-use-vulkan-memory-model" => self.vulkan_memory_model = true,
            "fvk-use-gl-layout" => self.layout = Layout::Std,
            "fvk-use-dx-layout" => self.layout = Layout::Dx,
            "fvk-use-scalar-layout" => self.layout = Layout::Scalar,
            "fvk-invert-y" => self.invert_y = true,
            "fvk-use-dx-position-w" => self.dx_position_w = true,
            "fvk-support-nonzero-base-instance" => self.nonzero_base_instance = true,
            "fvk-support-nonzero-base-vertex" => self.nonzero_base_vertex = true,
            "fvk-stage-io-order" => {
                self.alphabetical_locations = flag.choice(&[("alpha", true), ("decl", false)])?
            }
            "pack-optimized" | "pack_optimized" => self.pack_signatures = true,
            "fvk-auto-shift-bindings" => self.auto_shift_bindings = true,
            "fvk-b-shift" | "fvk-t-shift" | "fvk-s-shift" | "fvk-u-shift" => {
                let amount =
                    flag.parsed("a shift", |text| text.parse().ok().filter(|&n| n >= 0))?;
                let space = flag.parsed("a space number or `all`", |text| match text {
                    "all" => Some(None),
                    _ => text.parse().ok().map(Some),
                })?;
                self.register_shifts.push(RegisterShift {
                    class: name.as_bytes()[4],
                    amount,
                    space,
                });
            }
            "fvk-bind-register" | "vkbr" => {
                let (class, number) = flag.parsed("a register such as t0", register)?;
                let space = flag.number("a space number")?;
                let slot = flag.slot()?;
                self.register_bindings.push(RegisterBinding { class, number, space, slot });
            }
            "fvk-bind-globals" => self.globals_slot = Some(flag.slot()?),
            "fvk-bind-resource-heap" => self.resource_heap_slot = Some(flag.slot()?),
            "fvk-bind-sampler-heap" => self.sampler_heap_slot = Some(flag.slot()?),
            "fvk-bind-counter-heap" => self.counter_heap_slot = Some(flag.slot()?),
            _ => return Ok(false),
        }
        if !self.register_shifts.is_empty() && !self.register_bindings.is_empty() {
            return flag.refuse(format_args!("mixes shifts with `-fvk-bind-register`"));
        }
        Ok(true)
    }

    /// Takes what follows `-W`.
    fn warning_flag(&mut self, text: &str) {
        let warnings = &mut self.warnings;
        let (name, on) = text.strip_prefix("no-").map_or((text, true), |name| (name, false));
        match name {
            "X" | "X-" => warnings.deny_shared = name == "X",
            "error" => warnings.deny_all = on,
            _ => match name.strip_prefix("error=") {
                Some(name) => warnings.denied.push((name.to_owned(), on)),
                None => warnings.enabled.push((name.to_owned(), on)),
            },
        }
    }

    fn first_entry(&mut self) -> &mut Entry {
        if self.entries.is_empty() {
            self.entries.push(Entry::new("main", None));
        }
        &mut self.entries[0]
    }
}

/// Parts a flag from a value that is joined to it: `DX=1`, `T ps_6_0`, `fspv-debug=line`.
fn split_flag(body: &str) -> (&str, Option<&str>) {
    let (name, value) = match body.as_bytes() {
        [b'D' | b'I' | b'E' | b'T' | b'W', _, ..] => body.split_at(1),
        [b'H', b'V', _, ..] => body.split_at(2),
        bytes => {
            let Some(at) = bytes.iter().position(|byte| matches!(byte, b'=' | b' ')) else {
                return (body, None);
            };
            return (&body[..at], Some(&body[at + 1..]));
        }
    };
    (name, Some(value.trim_start_matches([' ', '='])))
}

const VERSIONS: &[(&str, HlslVersion)] = &[
    ("2016", HlslVersion::V2016),
    ("2017", HlslVersion::V2017),
    ("2018", HlslVersion::V2018),
    ("2021", HlslVersion::V2021),
    ("202x", HlslVersion::V202x),
];

const TARGETS: &[(&str, Target)] = &[
    ("vulkan1.0", Target::Vulkan1_0),
    ("vulkan1.1", Target::Vulkan1_1),
    ("vulkan1.1spirv1.4", Target::Vulkan1_1Spirv1_4),
    ("vulkan1.2", Target::Vulkan1_2),
    ("vulkan1.3", Target::Vulkan1_3),
    ("vulkan1.4", Target::Vulkan1_4),
    ("universal1.5", Target::Universal1_5),
];

const DENORMALS: &[(&str, Option<bool>)] =
    &[("any", None), ("preserve", Some(true)), ("ftz", Some(false))];

/// Whether each asks for source and lines.
/// Whether each gives lines, and variables.
const DEBUG_KINDS: &[(&str, (bool, bool))] = &[
    ("file", (true, false)),
    ("source", (true, false)),
    ("line", (true, false)),
    ("tool", (false, false)),
    ("rich", (true, true)),
    ("rich-with-source", (true, true)),
    ("vulkan", (true, true)),
    ("vulkan-with-source", (true, true)),
];

/// The stage, or none for a library, and the shader model. Like DXC, it raises old models to 6.0.
fn profile(text: &str) -> Option<(Option<Stage>, (u8, u8))> {
    let mut parts = text.split('_');
    let stage = match parts.next()? {
        "vs" => Some(Stage::Vertex),
        "hs" => Some(Stage::Hull),
        "ds" => Some(Stage::Domain),
        "gs" => Some(Stage::Geometry),
        "as" => Some(Stage::Amplification),
        "ms" => Some(Stage::Mesh),
        "ps" => Some(Stage::Pixel),
        "cs" => Some(Stage::Compute),
        "lib" => None,
        _ => return None,
    };
    let model = match (parts.next()?, parts.next()?, parts.next()) {
        ("2" | "3" | "4" | "5", "0" | "1", None | Some("level")) => (6, 0),
        ("6", "x", None) => (6, 15),
        ("6", minor, None) => (6, minor.parse().ok().filter(|&minor| minor <= 10)?),
        _ => return None,
    };
    Some((stage, model))
}

fn definition(text: &str) -> Option<(String, String)> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    let word = name.split('(').next()?.trim_end();
    let is_identifier = word.starts_with(|c: char| !c.is_ascii_digit())
        && word.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$');
    is_identifier.then(|| (name.to_owned(), value.to_owned()))
}

/// Whether an argument is another flag or a file.
fn is_no_macro(text: &&str) -> bool {
    text.starts_with('-') || text.contains('.') && !text.contains(['=', '('])
}

fn extension(text: &str) -> Option<String> {
    (text == "KHR" || text.starts_with("SPV_")).then(|| text.to_owned())
}

fn register(text: &str) -> Option<(u8, u32)> {
    let class = text.bytes().next()?.to_ascii_lowercase();
    b"btsu".contains(&class).then_some(())?;
    Some((class, text[1..].parse().ok()?))
}
