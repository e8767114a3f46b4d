//! DXC's flags.

use hlsl_core::{Entry, HlslVersion, Layout, Options, Stage, Target};

use crate::options;

#[test]
fn flags_are_read_however_build_scripts_spell_them() {
    for line in [
        "-T ps_6_3 -E f -D A=2 -I lib -HV 2018 -Zpr",
        "-Ef -Tps_6_3 -DA=2 -Ilib -HV2018 -Zpr",
        "/T ps_6_3 /E f /DA=2 /I lib /HV 2018 /Zpr",
        "\"-T ps_6_3\" \"-E f\" \"-D A=2\" \"-I lib\" \"-HV 2018\" -Zpc -Zpr -spirv -Qstrip_debug",
        "-V -D -S frag -e f -DA=2 -Ilib -HV 2018 -Zpr",
    ] {
        let options = options(line);
        assert_eq!(options.entries, [Entry::new("f", Some(Stage::Pixel))], "{line}");
        assert_eq!(options.defines, [("A".into(), "2".into())]);
        assert_eq!(options.include_dirs, [std::path::Path::new("lib")]);
        assert_eq!((options.hlsl, options.row_major), (HlslVersion::V2018, true));
    }
    let options = options("-fspv-target-env=vulkan1.1spirv1.4 -fvk-use-dx-layout -O0 -Zi");
    assert_eq!((options.target, options.layout), (Some(Target::Vulkan1_1Spirv1_4), Layout::Dx));
    assert!(options.disable_optimization && options.debug_info);
}

#[test]
fn a_flag_that_is_not_honoured_is_refused_by_name() {
    for (line, reason) in [
        ("-fspv-use-descriptor-heap", "not supported"),
        ("-fvk-use-dx-layot", "not a known flag"),
        ("-fvk-invert-y=no", "takes no value"),
        ("-T xs_6_0", "needs a profile"),
        ("-HV 2020", "takes one of 2016"),
        ("-fvk-t-shift 4", "needs a space number"),
        ("-D 1x", "needs `NAME`"),
        ("-Fo x.spv", "only hlslc writes"),
    ] {
        let args = hlsl_core::split_args(line);
        let message = Options::default().apply_args(&args).unwrap_err().to_string();
        assert!(message.contains(&args[0]) && message.contains(reason), "{message}");
    }
}

#[test]
fn a_file_name_implies_a_stage() {
    let stage = |name: &str| Stage::from_path(name.as_ref());
    assert_eq!(stage("a.b/x.rchit"), Some(Stage::ClosestHit));
    assert_eq!(stage("X.VERT.hlsl"), Some(Stage::Vertex));
    assert_eq!((stage("mesh.hlsl"), stage("frag")), (None, None));
}
