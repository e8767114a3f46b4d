//! What the generator reads: one view of a compiled library, or of a lone module's words.

use hlsl_core::reflection::Interface;
use hlsl_core::{Axis, Compiled, CompiledLibrary};

use crate::RustOptions;
use crate::lists::{CollectVec, Mapped};

/// A library, as the modules to generate.
pub struct Input<'a> {
    /// The structs and enums that every interface's types index.
    pub(super) table: &'a Interface,
    /// The root, then the members.
    pub(super) parts: Vec<Part<'a>>,
    /// The library, if its modules are to have `reload()`.
    pub(super) reloadable: Option<&'a CompiledLibrary>,
}

/// The Rust module that the caller puts a member's items in.
#[derive(Debug)]
pub struct MemberModule {
    /// Its identifier, with `r#` if it has one.
    pub ident: String,
    /// Whether a `cfg` may remove it, so that no other member can rely on it.
    pub is_conditional: bool,
}

/// What one module is generated from.
pub(super) struct Part<'a> {
    /// Its index among the library's members; `None` for the root.
    pub member: Option<usize>,
    pub module: Option<&'a MemberModule>,
    pub options: &'a RustOptions,
    /// All variants merged, or what the shared headers declare.
    pub interface: &'a Interface,
    /// The table's structs that it uses, or at a library's top, that the headers declare.
    pub structs: Vec<usize>,
    /// The table's enums that it declares.
    pub enums: Vec<usize>,
    /// The sets whose group type is the root's.
    pub shared_sets: &'a [u32],
    /// `None` at the top of a library.
    pub shader: Option<Shader<'a>>,
}

pub(super) struct Shader<'a> {
    pub axes: &'a [Axis],
    /// The default comes first. Without axes there is exactly one.
    pub variants: Vec<Variant<'a>>,
}

pub(super) struct Variant<'a> {
    /// Its position on each axis.
    pub positions: &'a [usize],
    pub code: Code<'a>,
    /// Its own, whose types index its own tables.
    pub interface: &'a Interface,
}

/// A compiled module.
#[derive(Clone, Copy)]
pub enum Code<'a> {
    /// Its words.
    Spirv(&'a [u32]),
    /// Its text.
    Wgsl(&'a str),
}

impl<'a> Code<'a> {
    /// Whichever the compiler wrote.
    pub fn of(compiled: &'a Compiled) -> Self {
        compiled.wgsl.as_deref().map_or(Code::Spirv(&compiled.words), Code::Wgsl)
    }
}

impl Shader<'_> {
    pub fn is_wgsl(&self) -> bool {
        matches!(self.variants[0].code, Code::Wgsl(_))
    }
}

impl<'a> Input<'a> {
    /// One module without variants.
    pub fn module(code: Code<'a>, interface: &'a Interface, options: &'a RustOptions) -> Self {
        let variants = vec![Variant { positions: &[], code, interface }];
        let part = Part {
            member: None,
            module: None,
            options,
            interface,
            structs: (0..interface.structs.len()).collect_vec(),
            enums: (0..interface.enums.len()).collect_vec(),
            shared_sets: &[],
            shader: Some(Shader { axes: &[], variants }),
        };
        Input { table: interface, parts: vec![part], reloadable: None }
    }

    /// A library of one, whose shader is the root.
    pub fn shader(library: &'a CompiledLibrary, options: &'a RustOptions) -> Self {
        let part = Part { shared_sets: &[], ..Part::of_member(library, 0, options) };
        Input {
            table: &library.interface,
            parts: vec![part],
            reloadable: options.reload.then_some(library),
        }
    }

    /// A library with a module for each member.
    pub fn library(
        library: &'a CompiledLibrary,
        options: &'a RustOptions,
        modules: &'a [MemberModule],
    ) -> Self {
        let mut parts = vec![Part {
            member: None,
            module: None,
            options,
            interface: &library.interface,
            structs: library.shared_structs.clone(),
            enums: library.shared_enums.clone(),
            shared_sets: &library.shared_sets,
            shader: None,
        }];
        for (index, module) in modules.iter().enumerate() {
            let part = Part::of_member(library, index, options.of(&library.members[index].name));
            parts.push(Part { member: Some(index), module: Some(module), ..part });
        }
        Input { table: &library.interface, parts, reloadable: options.reload.then_some(library) }
    }
}

impl<'a> Part<'a> {
    fn of_member(library: &'a CompiledLibrary, index: usize, options: &'a RustOptions) -> Self {
        let member = &library.members[index];
        let variants = member.variants.mapped(|variant| Variant {
            positions: &variant.positions,
            code: Code::of(&variant.compiled),
            interface: &variant.compiled.interface,
        });
        Part {
            member: None,
            module: None,
            options,
            interface: &member.interface,
            structs: member.structs.clone(),
            enums: member.enums.clone(),
            shared_sets: &member.shared_sets,
            shader: Some(Shader { axes: &member.axes, variants }),
        }
    }
}
