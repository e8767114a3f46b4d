//! Identifiers: the shader's own wherever WGSL allows them, and never anything but an identifier.

use crate::base::hash::{FastMap, FastSet};
use crate::base::lists::CollectVec;

/// WGSL's keywords and reserved words, which not even a member may have.
const RESERVED: &str = "NULL Self abstract active alias alignas alignof as asm asm_fragment async \
    attribute auto await become binding_array break case cast catch class co_await co_return \
    co_yield coherent column_major common compile compile_fragment concept const const_assert \
    const_cast consteval constexpr constinit continue continuing crate debugger decltype default \
    delete demote demote_to_helper diagnostic discard do dynamic_cast else enable enum explicit \
    export extends extern external fallthrough false filter final finally fn for friend from \
    fxgroup get goto groupshared highp if impl implements import inline instanceof interface layout \
    let loop lowp macro macro_rules match mediump meta mod module move mut mutable namespace new \
    nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of \
    operator override package packoffset partition pass patch pixelfragment precise precision \
    premerge priv protected pub public readonly ref regardless register reinterpret_cast require \
    requires resource restrict return self set shared sizeof smooth snorm static static_assert \
    static_cast std struct subroutine super switch target template this thread_local throw trait \
    true try type typedef typeid typename typeof union unless unorm unsafe unsized use using var \
    varying virtual volatile wgsl where while with writeonly yield";

/// What WGSL declares itself and we may write. A declaration of the same name would hide it.
const PREDECLARED: &str = "RayDesc RayIntersection abs acceleration_structure acos all any array \
    arrayLength asin atan atan2 atomic atomicAdd atomicAnd atomicCompareExchangeWeak atomicExchange \
    atomicLoad atomicMax atomicMin atomicOr atomicStore atomicSub atomicXor bitcast bool ceil clamp \
    cos cosh countOneBits cross debugPrintf degrees determinant distance dot dot4I8Packed \
    dot4U8Packed dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine exp exp2 f16 f32 f64 faceForward \
    firstLeadingBit firstTrailingBit floor fma fract function fwidth i16 i32 i64 immediate \
    inverseSqrt length log log2 max min mix normalize pack2x16float pow private ptr radians \
    rayQueryConfirmIntersection rayQueryGenerateIntersection rayQueryGetCandidateIntersection \
    rayQueryGetCommittedIntersection rayQueryInitialize rayQueryProceed rayQueryTerminate ray_query \
    read read_write reflect refract reverseBits round sampler sampler_comparison select \
    sign sin sinh smoothstep sqrt step storage storageBarrier subgroupAdd subgroupAll subgroupAnd \
    subgroupAny subgroupBallot subgroupBroadcastFirst subgroupExclusiveAdd subgroupExclusiveMul \
    subgroupMax subgroupMin subgroupMul subgroupOr subgroupShuffle subgroupShuffleXor subgroupXor \
    tan tanh task_payload textureAtomicAdd textureAtomicAnd textureAtomicMax textureAtomicMin \
    textureAtomicOr textureAtomicXor textureBarrier textureDimensions textureGather \
    textureGatherCompare textureLoad textureNumLayers textureNumLevels textureNumSamples \
    textureSample textureSampleBias textureSampleCompare textureSampleCompareLevel \
    textureSampleGrad textureSampleLevel textureStore texture_1d texture_2d texture_2d_array \
    texture_3d texture_cube texture_cube_array texture_depth_2d texture_depth_2d_array \
    texture_depth_cube texture_depth_cube_array texture_multisampled_2d texture_storage_1d \
    texture_storage_2d texture_storage_2d_array texture_storage_3d transpose trunc u16 u32 u64 \
    uniform unpack2x16float workgroup workgroupBarrier workgroupUniformLoad write";

pub(super) struct Names {
    reserved: FastSet<&'static str>,
    predeclared: FastSet<&'static str>,
    globals: Scope,
    locals: Scope,
}

#[derive(Default)]
pub(super) struct Scope {
    taken: FastSet<String>,
    /// The last suffix that each name was given.
    suffixes: FastMap<String, u32>,
}

impl Scope {
    fn claim(&mut self, name: String, outer: Option<&Scope>) -> String {
        let mut unique = name.clone();
        while self.taken.contains(&unique) || outer.is_some_and(|it| it.taken.contains(&unique)) {
            let suffix = self.suffixes.get_or_default(name.clone());
            *suffix += 1;
            unique = format!("{}_{suffix}", name.trim_end_matches('_'));
        }
        self.taken.insert(unique.clone());
        unique
    }
}

impl Names {
    pub fn new() -> Self {
        Names {
            reserved: RESERVED.split(' ').collect(),
            predeclared: PREDECLARED.split(' ').collect(),
            globals: Scope::default(),
            locals: Scope::default(),
        }
    }

    /// A new name at module scope, which no local of the current function hides.
    pub fn global(&mut self, wanted: &str) -> String {
        let name = self.legal(wanted, true);
        self.globals.claim(name, Some(&self.locals))
    }

    /// A name that is new to the whole function, so that braces never matter to what it means.
    pub fn local(&mut self, wanted: &str) -> String {
        let name = self.legal(wanted, true);
        self.locals.claim(name, Some(&self.globals))
    }

    pub fn member(&self, wanted: &str, siblings: &mut Scope) -> String {
        siblings.claim(self.legal(wanted, false), None)
    }

    pub fn forget_locals(&mut self) {
        self.locals = Scope::default();
    }

    fn legal(&self, wanted: &str, can_hide: bool) -> String {
        let mut name = identifier(wanted);
        let hides = || self.predeclared.contains(&*name) || is_type(&name) || is_format(&name);
        if self.reserved.contains(&*name) || (can_hide && hides()) {
            name.push('_');
        }
        name
    }
}

/// ASCII letters, digits and underscores. `a::b`, `a.b` and `a[1]` become `a_b` and `a_1`.
fn identifier(wanted: &str) -> String {
    let words = wanted.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let mut name = words.filter(|word| !word.is_empty()).collect_vec().join("_");
    match name.as_bytes() {
        [] | [b'_'] => name = "unnamed".to_owned(),
        [b'_', b'_', ..] | [b'0'..=b'9', ..] => name.insert(0, 'x'),
        _ => {}
    }
    name
}

/// `vec3`, `vec3f`, `mat4x4`, `mat4x4h` and so on.
fn is_type(name: &str) -> bool {
    let stem = name.strip_suffix(['f', 'h', 'i', 'u']).unwrap_or(name);
    matches!(
        stem.as_bytes(),
        [b'v', b'e', b'c', b'2'..=b'4'] | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4']
    )
}

/// `r32float`, `rgba8unorm` and so on.
fn is_format(name: &str) -> bool {
    name.starts_with('r')
        && name.contains(|it: char| it.is_ascii_digit())
        && ["float", "norm", "int"].iter().any(|kind| name.ends_with(kind))
}
