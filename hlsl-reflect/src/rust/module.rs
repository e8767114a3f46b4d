//! One generated module, with everything decided about it: a library's top, or a shader.

use hlsl_core::reflection::{Interface, Type};

use super::bindings::{self, Descriptor, PushBlock};
use super::constants;
use super::input::{Input, MemberModule, Part, Shader, Variant};
use super::paths::{Names, Paths, UserPath};
use super::plan::{Origin, Plan, Record};
use super::sharing::{Home, Item};
use super::usage::Usage;
use super::vertex::VertexBuffer;
use super::vertex_inputs::{self, VertexInputs};
use crate::lists::{Mapped, SortedMap};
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
    pub homes: SortedMap<Item, Home<'a>>,
    /// The traits that its types derive beyond the usual ones: each one's name and path.
    pub derives: SortedMap<Item, Vec<(String, UserPath)>>,
    pub shared_sets: &'a [u32],
    /// Whether it is a member with the root's host, whose glue it then re-exports.
    pub inherits_host: bool,
    /// Whether it has `watch()`.
    pub reloads: bool,
    pub descriptors: Vec<Descriptor<'a>>,
    pub push_blocks: Vec<PushBlock<'a>>,
    /// Those of all its entry points and variants.
    pub vertex_buffers: Vec<VertexBuffer>,
    /// Which of them go together.
    pub vertex_inputs: Vec<VertexInputs>,
    /// The record that holds the specialisation constants.
    pub spec_constants: Option<usize>,
}

/// A module's part of the plan.
pub(super) struct Contents<'a> {
    descriptors: Vec<Descriptor<'a>>,
    push_blocks: Vec<PushBlock<'a>>,
    vertex_buffers: Vec<VertexBuffer>,
    vertex_inputs: Vec<VertexInputs>,
    spec_constants: Option<usize>,
    usage: Usage,
}

/// Plans each of the input's parts.
pub(super) fn plan_all<'a>(plan: &mut Plan, input: &Input<'a>) -> Result<Vec<Contents<'a>>, Error> {
    let mut all: Vec<Contents> = Vec::new();
    for part in &input.parts {
        let contents = Contents::plan(plan, part, all.first());
        all.push(contents.map_err(|error| error.in_member(part.member))?);
    }
    let top = &input.parts[0];
    if top.shader.is_none() {
        plan.usage = std::mem::take(&mut all[0].usage);
        let mut usages = Vec::new();
        for (part, member) in input.parts[1..].iter().zip(&all[1..]) {
            if part.options.math == top.options.math {
                usages.push(&member.usage);
            }
        }
        add_shared_structs(plan, top, &usages)?;
        all[0].usage = std::mem::take(&mut plan.usage);
    }
    Ok(all)
}

/// The top has each shared struct in every layout that a member gives it, or else in the table's.
fn add_shared_structs(plan: &mut Plan, top: &Part, members: &[&Usage]) -> Result<(), Error> {
    let table = plan.table;
    let is_layout_of = |record: &Record, index: usize| {
        let shared = &table.structs[index];
        shared.name == record.name && shared.about.is_same_declaration(&record.about)
    };
    for usage in members {
        for &record in &usage.records {
            if top.structs.iter().any(|&index| is_layout_of(&plan.records[record], index)) {
                plan.origin = usage.origins[&record];
                plan.mark_record(record);
            }
        }
    }
    plan.math = top.options.math;
    plan.origin = Origin::Storage;
    for &index in &top.structs {
        if !plan.usage.records.iter().any(|&record| is_layout_of(&plan.records[record], index)) {
            plan.add_struct(index)?;
        }
    }
    plan.follow_pointers()
}

impl<'a> Contents<'a> {
    fn plan(plan: &mut Plan, part: &Part<'a>, root: Option<&Self>) -> Result<Self, Error> {
        plan.math = part.options.math;
        let shared = root.map_or(&[][..], |root| &root.descriptors);
        let (descriptors, push_blocks) = bindings::plan(plan, part, shared)?;
        let (vertex_buffers, vertex_inputs) = vertex_inputs::plan(plan, part)?;
        let spec_constants = constants::plan_spec_constants(plan, part.interface);

        plan.origin = Origin::Raw;
        for &index in &part.interface.raw_structs {
            plan.add_struct(index)?;
        }
        for pointee in &plan.table.pointees {
            if let Type::Struct(index) = pointee.ty
                && part.shader.is_some()
                && part.structs.contains(&index)
            {
                plan.add_struct(index)?;
            }
        }
        plan.follow_pointers()?;
        let usage = std::mem::take(&mut plan.usage);
        Ok(Contents {
            descriptors,
            push_blocks,
            vertex_buffers,
            vertex_inputs,
            spec_constants,
            usage,
        })
    }
}

impl<'a> Module<'a> {
    pub fn new(
        input: &'a Input<'a>,
        part: &'a Part<'a>,
        contents: Contents<'a>,
        plan: &'a Plan,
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
            records: &plan.records,
            names: Names::choose(input, part, plan, &contents.usage, inherited)?,
            used_records: contents.usage.records,
            enums: &part.enums,
            homes: SortedMap::default(),
            derives: SortedMap::default(),
            shared_sets: part.shared_sets,
            inherits_host: root.is_some_and(|root| root.options.host == part.options.host),
            reloads: input.reloadable.is_some(),
            descriptors: contents.descriptors,
            push_blocks: contents.push_blocks,
            vertex_buffers: contents.vertex_buffers,
            vertex_inputs: contents.vertex_inputs,
            spec_constants: contents.spec_constants,
        })
    }

    /// Its place in its library's list, which starts with the root.
    pub fn index(&self) -> usize {
        self.member.map_or(0, |member| member + 1)
    }

    /// What labels call it: a shader's file, or a library's shared headers.
    pub fn label(&self) -> String {
        match (&self.options.label, self.wrapper) {
            (Some(label), _) => label.clone(),
            (None, Some(wrapper)) => wrapper.ident.clone(),
            (None, None) if self.shader.is_none() => "shared".to_owned(),
            (None, None) => self.interface.entry_points.mapped(|entry| &*entry.name).join(", "),
        }
    }

    /// None at the top of a library.
    pub fn variants(&self) -> &[Variant<'a>] {
        self.shader.map_or(&[], |shader| &shader.variants)
    }

    /// How to name things from `depth` levels inside this module.
    pub fn paths(&self, depth: usize) -> Paths<'_> {
        Paths { names: &self.names, depth }
    }
}
