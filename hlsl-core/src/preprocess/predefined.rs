//! The macros that DXC predefines, and those of `-D`.

use super::Preprocessor;
use crate::base::options::{HlslVersion, Options, Stage, Target};

const FIXED: [(&str, &str); 17] = [
    ("__hlsl_dx_compiler", "1"),
    ("__include_hlsl__", "1"),
    ("__spirv__", "1"),
    ("__SPIRV_MAJOR_VERSION__", "1"),
    ("__DXC_VERSION_MAJOR", "1"),
    ("__DXC_VERSION_MINOR", "9"),
    ("__DXC_VERSION_RELEASE", "2607"),
    ("__DXC_VERSION_COMMITS", "0"),
    ("__SHADER_STAGE_PIXEL", "0"),
    ("__SHADER_STAGE_VERTEX", "1"),
    ("__SHADER_STAGE_GEOMETRY", "2"),
    ("__SHADER_STAGE_HULL", "3"),
    ("__SHADER_STAGE_DOMAIN", "4"),
    ("__SHADER_STAGE_COMPUTE", "5"),
    ("__SHADER_STAGE_LIBRARY", "6"),
    ("__SHADER_STAGE_MESH", "13"),
    ("__SHADER_STAGE_AMPLIFICATION", "14"),
];

/// The model that a shader sees when no profile is given.
const NEWEST_MODEL: (u8, u8) = (6, 8);

impl Preprocessor<'_, '_> {
    pub(super) fn predefine(&mut self, stage: Option<Stage>) {
        let options = self.cx.options;
        numbers(options, stage, |name, value| {
            self.macros.add_number(&mut self.cx.names, name, value)
        });
        if !options.defines.is_empty() {
            let file =
                self.cx.sources.add_file("<command line>".into(), directives(options), false);
            self.read_file(file);
        }
    }
}

fn numbers(options: &Options, stage: Option<Stage>, mut define: impl FnMut(&str, &str)) {
    for (name, value) in FIXED {
        define(name, value);
    }
    let version = match options.hlsl {
        HlslVersion::V2016 => "2016",
        HlslVersion::V2017 => "2017",
        HlslVersion::V2018 => "2018",
        HlslVersion::V2021 => "2021",
        HlslVersion::V202x => "2029",
    };
    define("__HLSL_VERSION", version);
    let spirv_minor = match options.target {
        None | Some(Target::Vulkan1_0) => "0",
        Some(Target::Vulkan1_1) => "3",
        Some(Target::Vulkan1_1Spirv1_4) => "4",
        Some(Target::Vulkan1_2 | Target::Universal1_5) => "5",
        Some(Target::Vulkan1_3 | Target::Vulkan1_4) => "6",
    };
    define("__SPIRV_MINOR_VERSION__", spirv_minor);
    let stage = match stage {
        Some(Stage::Pixel) => "0",
        Some(Stage::Vertex) => "1",
        Some(Stage::Geometry) => "2",
        Some(Stage::Hull) => "3",
        Some(Stage::Domain) => "4",
        Some(Stage::Compute) => "5",
        Some(Stage::Mesh) => "13",
        Some(Stage::Amplification) => "14",
        _ => "6",
    };
    define("__SHADER_TARGET_STAGE", stage);
    let (major, minor) = options.shader_model.unwrap_or(NEWEST_MODEL);
    define("__SHADER_TARGET_MAJOR", &major.to_string());
    define("__SHADER_TARGET_MINOR", &minor.to_string());
    if options.enable_16bit_types {
        define("__HLSL_ENABLE_16_BIT", "1");
    }
}

/// Those of `-D`, as text to be read before the main file.
fn directives(options: &Options) -> String {
    let mut text = String::new();
    for (name, value) in &options.defines {
        for part in ["#define ", name, " ", value] {
            match part.contains('\n') {
                true => text.push_str(&part.replace('\n', " ")),
                false => text.push_str(part),
            }
        }
        // The empty line stops a final backslash from swallowing the next definition.
        text.push_str("\n\n");
    }
    text
}
