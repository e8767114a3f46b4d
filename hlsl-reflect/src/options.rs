//! What the generated code needs to know beyond the shader's interface.

use hlsl_core::Host;

/// The Rust types of vectors and matrices.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum Math {
    /// Arrays, such as `[f32; 3]`.
    #[default]
    Arrays,
    /// glam's types wherever their size and alignment fit, and arrays elsewhere.
    Glam,
}

/// How to write Rust code. Each field is the option of `include_hlsl!` with the same name.
///
/// Paths are copied into the code, so they start with `crate::` or `::`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RustOptions {
    /// Adds the module `host`, with glue for this API.
    pub host: Option<Host>,
    /// What the glue's labels call the shader, such as its file's name. The macro sets it itself.
    pub label: Option<String>,
    /// The types of vectors and matrices. [`Math::Glam`] needs a vertex shader with matrix inputs
    /// to be compiled with `Options::ordered_vertex_matrices`.
    pub math: Math,
    /// Names of generated structs, each with the path of an existing type to use in its place.
    pub types: Vec<(String, String)>,
    /// `include_hlsl`, `wgpu`, `ash` or `glam`, each with the path at which the code finds it.
    pub crates: Vec<(String, String)>,
    /// Textures and samplers that wgpu is told do not filter.
    pub unfilterable: Vec<String>,
    /// Buffers that are bound with a dynamic offset.
    pub dynamic_offsets: Vec<String>,
    /// Arrays whose descriptors an ash host writes one by one, even while their set is bound.
    pub bindless: Vec<String>,
    /// Samplers that an ash host builds into the set's layout.
    pub immutable_samplers: Vec<String>,
    /// Vertex inputs, each with the format that the buffer stores, as wgpu spells it (`Unorm8x4`).
    pub vertex_formats: Vec<(String, String)>,
    /// Vertex structs that advance once an instance.
    pub per_instance: Vec<String>,
    /// Adds `reload()` and `watch()` to what `rust_library` writes, as the macro does under
    /// `include-hlsl`'s Cargo feature `reload`. It needs that feature, and this crate's of the same name.
    pub reload: bool,
    /// More traits for the structs and enums: each one's own name (`Serialize`), and the path of
    /// its derive macro.
    pub derive: Vec<(String, String)>,
    /// Members of a library, each with options that it takes in place of these.
    pub members: Vec<(String, RustOptions)>,
}

impl RustOptions {
    /// The options of a library's member.
    pub(crate) fn of(&self, member: &str) -> &RustOptions {
        self.members.iter().find(|(name, _)| name == member).map_or(self, |(_, options)| options)
    }
}

/// The value that a list of pairs gives to `name`.
pub(crate) fn lookup<'a>(pairs: &'a [(String, String)], name: &str) -> Option<&'a str> {
    pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1.as_str())
}
