//! The words that WGSL keeps for itself.

pub(super) struct Words {
    sorted: &'static [&'static str],
    /// By a word's [`ends`], a bit for its length. That rules out most names without a search.
    lengths: [u32; 1024],
}

impl Words {
    const fn new(sorted: &'static [&'static str]) -> Self {
        let mut lengths = [0; 1024];
        let mut rest = sorted;
        while let [word, later @ ..] = rest {
            lengths[ends(word.as_bytes())] |= 1 << (word.len() % 32);
            rest = later;
        }
        Words { sorted, lengths }
    }

    /// `name` is not empty.
    pub fn has(&self, name: &str) -> bool {
        let bytes = name.as_bytes();
        self.lengths[ends(bytes)] & 1 << (bytes.len() % 32) != 0
            && self.sorted.binary_search(&name).is_ok()
    }
}

/// The first letter and the last, as one number.
const fn ends(word: &[u8]) -> usize {
    (word[0] as usize % 32) << 5 | (word[word.len() - 1] as usize % 32)
}

/// WGSL's keywords and reserved words, which not even a member may have.
#[rustfmt::skip]
pub(super) static RESERVED: Words = Words::new(&[
    "NULL", "Self", "abstract", "active", "alias", "alignas", "alignof", "as", "asm",
    "asm_fragment", "async", "attribute", "auto", "await", "become", "binding_array", "break",
    "case", "cast", "catch", "class", "co_await", "co_return", "co_yield", "coherent",
    "column_major", "common", "compile", "compile_fragment", "concept", "const", "const_assert",
    "const_cast", "consteval", "constexpr", "constinit", "continue", "continuing", "crate",
    "debugger", "decltype", "default", "delete", "demote", "demote_to_helper", "diagnostic",
    "discard", "do", "dynamic_cast", "else", "enable", "enum", "explicit", "export", "extends",
    "extern", "external", "fallthrough", "false", "filter", "final", "finally", "fn", "for",
    "friend", "from", "fxgroup", "get", "goto", "groupshared", "highp", "if", "impl", "implements",
    "import", "inline", "instanceof", "interface", "layout", "let", "loop", "lowp", "macro",
    "macro_rules", "match", "mediump", "meta", "mod", "module", "move", "mut", "mutable",
    "namespace", "new", "nil", "noexcept", "noinline", "nointerpolation", "non_coherent",
    "noncoherent", "noperspective", "null", "nullptr", "of", "operator", "override", "package",
    "packoffset", "partition", "pass", "patch", "pixelfragment", "precise", "precision", "premerge",
    "priv", "protected", "pub", "public", "readonly", "ref", "regardless", "register",
    "reinterpret_cast", "require", "requires", "resource", "restrict", "return", "self", "set",
    "shared", "sizeof", "smooth", "snorm", "static", "static_assert", "static_cast", "std",
    "struct", "subroutine", "super", "switch", "target", "template", "this", "thread_local",
    "throw", "trait", "true", "try", "type", "typedef", "typeid", "typename", "typeof", "union",
    "unless", "unorm", "unsafe", "unsized", "use", "using", "var", "varying", "virtual", "volatile",
    "wgsl", "where", "while", "with", "writeonly", "yield",
]);

/// What WGSL declares itself and we may write. A declaration of the same name would hide it.
#[rustfmt::skip]
pub(super) static PREDECLARED: Words = Words::new(&[
    "RayDesc", "RayIntersection", "abs", "acceleration_structure", "acos", "all", "any", "array",
    "arrayLength", "asin", "atan", "atan2", "atomic", "atomicAdd", "atomicAnd",
    "atomicCompareExchangeWeak", "atomicExchange", "atomicLoad", "atomicMax", "atomicMin",
    "atomicOr", "atomicStore", "atomicSub", "atomicXor", "bitcast", "bool", "ceil", "clamp", "cos",
    "cosh", "countOneBits", "cross", "debugPrintf", "degrees", "determinant", "distance", "dot",
    "dot4I8Packed", "dot4U8Packed", "dpdx", "dpdxCoarse", "dpdxFine", "dpdy", "dpdyCoarse",
    "dpdyFine", "exp", "exp2", "f16", "f32", "f64", "faceForward", "firstLeadingBit",
    "firstTrailingBit", "floor", "fma", "fract", "function", "fwidth", "i16", "i32", "i64",
    "immediate", "inverseSqrt", "length", "log", "log2", "max", "min", "mix", "normalize",
    "pack2x16float", "pow", "private", "ptr", "radians", "rayQueryConfirmIntersection",
    "rayQueryGenerateIntersection", "rayQueryGetCandidateIntersection",
    "rayQueryGetCommittedIntersection", "rayQueryInitialize", "rayQueryProceed",
    "rayQueryTerminate", "ray_query", "read", "read_write", "reflect", "refract", "reverseBits",
    "round", "sampler", "sampler_comparison", "select", "sign", "sin", "sinh", "smoothstep", "sqrt",
    "step", "storage", "storageBarrier", "subgroupAdd", "subgroupAll", "subgroupAnd", "subgroupAny",
    "subgroupBallot", "subgroupBroadcastFirst", "subgroupExclusiveAdd", "subgroupExclusiveMul",
    "subgroupMax", "subgroupMin", "subgroupMul", "subgroupOr", "subgroupShuffle",
    "subgroupShuffleXor", "subgroupXor", "tan", "tanh", "task_payload", "textureAtomicAdd",
    "textureAtomicAnd", "textureAtomicMax", "textureAtomicMin", "textureAtomicOr",
    "textureAtomicXor", "textureBarrier", "textureDimensions", "textureGather",
    "textureGatherCompare", "textureLoad", "textureNumLayers", "textureNumLevels",
    "textureNumSamples", "textureSample", "textureSampleBias", "textureSampleCompare",
    "textureSampleCompareLevel", "textureSampleGrad", "textureSampleLevel", "textureStore",
    "texture_1d", "texture_2d", "texture_2d_array", "texture_3d", "texture_cube",
    "texture_cube_array", "texture_depth_2d", "texture_depth_2d_array", "texture_depth_cube",
    "texture_depth_cube_array", "texture_multisampled_2d", "texture_storage_1d",
    "texture_storage_2d", "texture_storage_2d_array", "texture_storage_3d", "transpose", "trunc",
    "u16", "u32", "u64", "uniform", "unpack2x16float", "workgroup", "workgroupBarrier",
    "workgroupUniformLoad", "write",
]);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_is_found_and_no_other() {
        for words in [&RESERVED, &PREDECLARED] {
            assert!(words.sorted.is_sorted() && words.sorted.iter().all(|word| words.has(word)));
            assert!(!words.has("lot") && !words.has("mon"));
        }
    }
}
