//! Execution modes that an entry point cannot have, whether attributes, semantics or inline SPIR-V
//! ask for them.

use spirv::ExecutionMode::{self, *};

use crate::base::options::Stage;
use crate::context::Context;
use crate::ir::{EntryPoint, Need};

pub fn check(cx: &mut Context, entry: &EntryPoint) {
    let mut seen: Vec<(ExecutionMode, &[u32])> = Vec::new();
    for need in &entry.needs {
        let Need::Mode(mode, operands) = need else { continue };
        let Some(mode) = ExecutionMode::from_u32(*mode) else { continue };
        let rival = seen.iter().find(|other| choice(other.0, other.1) == choice(mode, operands));
        let message = match rival {
            _ if !suits(mode, entry.stage) => format!("`{mode:?}` is not for this stage"),
            Some(rival) if rival.0 == mode => format!("`{mode:?}` is given two values"),
            Some((rival, _)) => format!("`{mode:?}` contradicts `{rival:?}`"),
            None => {
                seen.push((mode, operands));
                continue;
            }
        };
        cx.reporter.error(entry.loc, format!("the execution mode {message}"));
    }
}

/// Equal for the modes that settle the same matter, of which an entry point can have one.
fn choice(mode: ExecutionMode, operands: &[u32]) -> (ExecutionMode, &[u32]) {
    let first = match mode {
        SpacingFractionalEven | SpacingFractionalOdd => SpacingEqual,
        VertexOrderCcw => VertexOrderCw,
        DepthLess | DepthUnchanged => DepthGreater,
        InputLines | InputLinesAdjacency | Triangles | InputTrianglesAdjacency => InputPoints,
        Quads | Isolines => InputPoints,
        OutputLineStrip | OutputTriangleStrip | OutputLinesEXT | OutputTrianglesEXT => OutputPoints,
        StencilRefGreaterFrontAMD | StencilRefLessFrontAMD => StencilRefUnchangedFrontAMD,
        StencilRefGreaterBackAMD | StencilRefLessBackAMD => StencilRefUnchangedBackAMD,
        DerivativeGroupLinearKHR => DerivativeGroupQuadsKHR,
        _ if is_interlock(mode) => PixelInterlockOrderedEXT,
        // These are settled for each width of number.
        DenormPreserve | DenormFlushToZero => return (DenormPreserve, operands),
        RoundingModeRTE | RoundingModeRTZ => return (RoundingModeRTE, operands),
        LocalSize | Invocations | OutputVertices | OutputPrimitivesEXT => mode,
        _ => return (mode, operands),
    };
    (first, &[])
}

fn is_interlock(mode: ExecutionMode) -> bool {
    (PixelInterlockOrderedEXT..=ShadingRateInterlockUnorderedEXT).contains(&mode)
}

fn suits(mode: ExecutionMode, stage: Stage) -> bool {
    let tessellates = matches!(stage, Stage::Hull | Stage::Domain);
    match mode {
        SpacingEqual | SpacingFractionalEven | SpacingFractionalOdd => tessellates,
        VertexOrderCw | VertexOrderCcw | PointMode | Quads | Isolines => tessellates,
        Triangles => tessellates || stage == Stage::Geometry,
        Invocations
        | InputPoints
        | InputLines
        | InputLinesAdjacency
        | InputTrianglesAdjacency
        | OutputLineStrip
        | OutputTriangleStrip => stage == Stage::Geometry,
        OutputPoints => matches!(stage, Stage::Geometry | Stage::Mesh),
        OutputVertices => tessellates || matches!(stage, Stage::Geometry | Stage::Mesh),
        OutputLinesEXT | OutputTrianglesEXT | OutputPrimitivesEXT => stage == Stage::Mesh,
        LocalSize => matches!(stage, Stage::Compute | Stage::Mesh | Stage::Amplification),
        OriginUpperLeft | EarlyFragmentTests | PostDepthCoverage | StencilRefReplacingEXT => {
            stage == Stage::Pixel
        }
        DepthReplacing | DepthGreater | DepthLess | DepthUnchanged => stage == Stage::Pixel,
        // Only OpenGL has these.
        OriginLowerLeft | PixelCenterInteger => false,
        _ => !is_interlock(mode) || stage == Stage::Pixel,
    }
}
