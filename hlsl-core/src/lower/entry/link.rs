//! Links stages that are compiled together. An input takes the location and type of the output
//! that has its semantic, so it may be declared in any order, and narrower.

use super::signature::{Element, Key, Role, Signature, locations_of};
use super::stage_name;
use crate::base::lists::CollectVec;
use crate::base::options::Stage;
use crate::base::source::Loc;
use crate::ir::Value;
use crate::lower::Lowerer;
use crate::types::TypeId;

#[derive(Clone, Copy)]
pub struct Link<'a> {
    /// Whether the module's stages form one pipeline.
    pub linked: bool,
    pub previous: Option<&'a Exports>,
    /// What the earlier entry points of this stage write, if a later stage may follow any of them.
    pub siblings: Option<&'a Exports>,
}

/// What a stage writes.
pub struct Exports {
    pub stage: Stage,
    pub rows: Vec<Export>,
    pub has_position: bool,
    /// For clip and then cull distances: the semantic's index, and where it starts and ends.
    pub distances: [Vec<(u32, u32, u32)>; 2],
}

/// One output variable.
#[derive(Clone, Copy)]
pub struct Export {
    pub key: Key,
    /// Which row of its array or matrix it is.
    pub row: u32,
    pub role: Role,
    pub location: u32,
    pub component: u32,
    /// For one vertex.
    pub ty: TypeId,
    pub pointer: Value,
    pub loc: Loc,
}

/// Whether `consumer` can directly follow `producer`.
pub fn feeds(producer: Stage, consumer: Stage) -> bool {
    use Stage::*;
    matches!(
        (producer, consumer),
        (Vertex, Hull)
            | (Hull, Domain)
            | (Vertex | Domain, Geometry)
            | (Vertex | Domain | Geometry | Mesh, Pixel)
    )
}

impl Exports {
    pub fn new(stage: Stage) -> Self {
        Exports { stage, rows: Vec::new(), has_position: false, distances: Default::default() }
    }

    /// Adds what the earlier entry points of the same stage write.
    pub fn adopt(&mut self, siblings: &Exports) {
        self.rows.extend_from_slice(&siblings.rows);
    }

    /// Gives each output the location that its semantic has here, or else one that none has, so that
    /// the next stage can follow any of the entry points.
    pub fn align(&self, l: &Lowerer, outputs: &mut Signature) {
        let types = &l.b.cx.types;
        let ends = self.rows.iter().map(|row| row.location + locations_of(types, row.ty));
        let mut free = ends.max().unwrap_or(0);
        for element in outputs.elements.iter_mut().filter(|it| it.meaning.has_location()) {
            let namesake = self.rows.iter().find(|row| row.key == element.key);
            if !std::mem::replace(&mut element.is_placed, true) {
                element.location = Some(namesake.map_or(free, |row| row.location));
                free += if namesake.is_some() { 0 } else { locations_of(types, element.ty) };
            }
        }
    }

    /// The output behind one row of an input, or `None` after an error. It joins those in `read`.
    pub fn resolve(
        &self,
        l: &mut Lowerer,
        input: &Element,
        key: Key,
        location: Option<u32>,
        ty: TypeId,
        read: &mut Vec<Value>,
    ) -> Option<Export> {
        let visible = |row: &&Export| {
            (row.role == Role::Patch) == (input.role == Role::Patch)
                && !matches!(row.role, Role::Stream(1..))
        };
        // DXC lets semantics repeat, and lets an array run into the next one's index.
        let own_row = key.index.wrapping_sub(input.key.index);
        let namesakes = self.rows.iter().filter(visible).filter(|row| row.key == key);
        let mut found =
            namesakes.min_by_key(|it| (it.row != own_row, read.contains(&it.pointer), it.ty != ty));
        if found.is_none() && (input.is_placed || input.semantic.is_empty()) {
            let place = location.map(|location| (location, input.component));
            let is_there = |row: &&Export| Some((row.location, row.component)) == place;
            found = self.rows.iter().filter(visible).find(is_there);
        }
        let Some(&output) = found else {
            self.report_unwritten(l, input);
            return None;
        };
        if read.contains(&output.pointer) {
            let message = format!("{} is an output that another input reads", input.label(l.b.cx));
            l.b.cx.reporter.error(input.loc, message).note(output.loc, "it is written here");
            return None;
        }
        read.push(output.pointer);
        let fits = ty == output.ty
            || (ty.is_numeric() && output.ty.is_numeric())
                && ty.element().is_float() == output.ty.element().is_float()
                && ty.columns() <= output.ty.columns();
        if !fits {
            let cx = &mut *l.b.cx;
            let label = input.label(cx);
            let read = cx.type_name(ty);
            let written = cx.type_name(output.ty);
            let message = format!("{label} is read as a `{read}`, but written as a `{written}`");
            cx.reporter.error(input.loc, message).note(output.loc, "it is written here");
        }
        fits.then_some(output)
    }

    pub fn report_unwritten(&self, l: &mut Lowerer, input: &Element) {
        let cx = &mut *l.b.cx;
        let message = format!("no earlier stage writes the input {}", input.label(cx));
        let spell = |row: &Export| format!("{}{}", cx.names.text(row.key.name), row.key.index);
        let written = self.rows.iter().take(32).map(spell).collect_vec();
        let written = if written.is_empty() { "nothing".to_owned() } else { written.join(", ") };
        let help = format!("it follows {}, which writes {written}", stage_name(self.stage));
        cx.reporter.error(input.loc, message).help(help);
    }
}
