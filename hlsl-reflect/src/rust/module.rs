//! One generated module, with everything decided about it: a library's top, or a shader.

use std::collections::BTreeMap;

use hlsl_core::reflection::{Interface, Type};

use super::bindings::{self, Descriptor, PushBlock};
use super::constants;
use super::input::{Input, MemberModule, Part, Shader};
use super::paths::{Names, Paths};
use super::plan::{Origin, Place, Plan, Record};
use super::sharing::{Home, Item};
use super::vertex::{self, VertexBuffer};
use crate::{Error, RustOptions};

pub(super) struct Module<'a> {
    /// Its index among the library's members; `None` for the root.
    pub member: Option<usize>,
    pub wrapper: Option<&'a MemberModule>,
    /// `None` at the top of a library.
    pub shader: Option<&'a Shader<'a>>,
    pub options: &'a RustOptions,
    /// All variants merged, or what the shared headers declare. Its types index `table`.
    pub interface: &'a Interface,
    pub table: &'a Interface,
    /// Those of the whole library.
    pub records: &'a [Record],
    /// The records that it uses, each after those that it contains.
    pub used_records: Vec<usize>,
    pub enums: &'a [usize],
    pub names: Names,
    /// The types that another module defines.
    pub homes: BTreeMap<Item, Home<'a>>,
    pub shared_sets: &'a [u32],
    /// Whether it is a member with the root's host, whose glue it then re-exports.
    pub inherits_host: bool,
    /// Whether it has `watch()`.
    pub reloads: bool,
    pub descriptors: Vec<Descriptor<'a>>,
    pub push_blocks: Vec<PushBlock<'a>>,
    pub vertex_buffers: Vec<VertexBuffer>,
    /// The record that holds the specialisation constants.
    pub spec_constants: Option<usize>,
}

/// A module's part of the plan.
pub(super) struct Contents<'a> {
    descriptors: Vec<Descriptor<'a>>,
    push_blocks: Vec<PushBlock<'a>>,
    vertex_buffers: Vec<VertexBuffer>,
    spec_constants: Option<usize>,
    records: Vec<usize>,
}

impl<'a> Contents<'a> {
    pub fn plan(plan: &mut Plan, part: &Part<'a>, root: Option<&Self>) -> Result<Self, Error> {
        plan.math = part.options.math;
        let shared = root.map_or(&[][..], |root| &root.descriptors);
        let (descriptors, push_blocks) = bindings::plan(plan, part, shared)?;
        let vertex_buffers = vertex::plan(plan, part.interface, part.options)?;
        plan.origin = Origin::Storage;
        for &index in part.structs {
            let name = &plan.table.structs[index].name;
            if !plan.uses_struct(name) {
                plan.shape(&Type::Struct(index), Place::whole(name))?;
            }
        }
        let spec_constants = constants::plan_spec_constants(plan, part.interface);
        let records = plan.finish_module();
        Ok(Contents { descriptors, push_blocks, vertex_buffers, spec_constants, records })
    }
}

impl<'a> Module<'a> {
    pub fn new(
        input: &'a Input<'a>,
        part: &'a Part<'a>,
        contents: Contents<'a>,
        records: &'a [Record],
        root: Option<&Module>,
    ) -> Result<Self, Error> {
        let inherited = root.map(|root| &root.names);
        Ok(Module {
            member: part.member,
            wrapper: part.module,
            shader: part.shader.as_ref(),
            options: part.options,
            interface: part.interface,
            table: input.table,
            records,
            names: Names::choose(input, part, records, &contents.records, inherited)?,
            used_records: contents.records,
            enums: &part.enums,
            homes: BTreeMap::new(),
            shared_sets: part.shared_sets,
            inherits_host: root.is_some_and(|root| root.options.host == part.options.host),
            reloads: input.reloadable.is_some(),
            descriptors: contents.descriptors,
            push_blocks: contents.push_blocks,
            vertex_buffers: contents.vertex_buffers,
            spec_constants: contents.spec_constants,
        })
    }

    /// How to name things from `depth` levels inside this module.
    pub fn paths(&self, depth: usize) -> Paths<'_> {
        Paths { names: &self.names, depth }
    }
}
