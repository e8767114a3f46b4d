//! The macros that DXC predefines, and those of `-D`, as text to be read before the main file.

use crate::base::options::{HlslVersion, Options, Stage, Target};

const FIXED: &str = "\
#define __hlsl_dx_compiler 1
#define __include_hlsl__ 1
#define __spirv__ 1
#define __SPIRV_MAJOR_VERSION__ 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 9
#define __DXC_VERSION_RELEASE 2607
#define __DXC_VERSION_COMMITS 0
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
";

/// The model that a shader sees when no profile is given.
const NEWEST_MODEL: (u8, u8) = (6, 8);

pub fn directives(options: &Options, stage: Option<Stage>) -> String {
    let mut text = String::with_capacity(1024) + FIXED;
    let mut define = |name: &str, value: &str| {
        for part in ["#define ", name, " ", value] {
            match part.contains('\n') {
                true => text.push_str(&part.replace('\n', " ")),
                false => text.push_str(part),
            }
        }
        // The empty line stops a final backslash from swallowing the next definition.
        text.push_str("\n\n");
    };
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
    for (name, value) in &options.defines {
        define(name, value);
    }
    text
}
