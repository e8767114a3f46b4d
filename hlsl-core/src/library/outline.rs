//! Lets the macro keep the Rust that it has generated for a library, until anything but code changes.

use super::record::{sealed, unsealed};
use super::{Axis, CompiledLibrary, CompiledShader, Variant};
use crate::api::Compiled;
use crate::base::stored::{Stored, Writer, stored_structs};

/// The names and interfaces of a compiled library. It has no position in a source, so that an edit
/// to a function leaves it as it was.
pub struct Outline(Vec<u8>);

stored_structs! {
    Axis { name values is_flag }
}

impl Outline {
    /// `context` is whatever else the kept texts depend on.
    pub fn new(library: &CompiledLibrary, context: &str) -> Self {
        let CompiledLibrary {
            interface,
            shared_structs,
            shared_enums,
            shared_sets,
            members,
            warnings: _,
            dependencies: _,
            #[cfg(feature = "reload")]
                request: _,
        } = library;
        let mut out = Writer { places: Some(Default::default()), ..Writer::default() };
        context.to_owned().write(&mut out);
        interface.write(&mut out);
        shared_structs.write(&mut out);
        shared_enums.write(&mut out);
        shared_sets.write(&mut out);
        members.len().write(&mut out);
        for member in members {
            write_member(member, &mut out);
        }
        Outline(out.bytes)
    }

    /// What [`Self::recall`] reads.
    pub fn record(self, texts: Vec<String>) -> Option<Vec<u8>> {
        sealed(&(self.0, texts))
    }

    /// The texts of a record, if it is whole and has this outline.
    pub fn recall(&self, record: &[u8]) -> Option<Vec<String>> {
        let rest = &mut unsealed(record)?;
        if Vec::<u8>::read(rest)? == self.0 { Stored::read(rest) } else { None }
    }
}

fn write_member(member: &CompiledShader, out: &mut Writer) {
    let CompiledShader {
        name,
        axes,
        variants,
        interface,
        structs,
        enums,
        shared_sets,
        bindings: _,
    } = member;
    name.write(out);
    axes.write(out);
    interface.write(out);
    structs.write(out);
    enums.write(out);
    shared_sets.write(out);
    variants.len().write(out);
    for Variant { positions, compiled } in variants {
        let Compiled { interface, wgsl, words: _, warnings: _, dependencies: _, timings: _ } =
            compiled;
        positions.write(out);
        interface.write(out);
        wgsl.is_some().write(out);
    }
}
