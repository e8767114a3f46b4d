//! One list of structs, enums and pointees for several interfaces.

use crate::base::hash::FastMap;
use crate::base::source::Place;
use crate::model::{About, Enum, Interface, Pointee, ResourceKind, Struct, Type};

#[derive(Default)]
pub struct Table {
    structs: Vec<Struct>,
    enums: Vec<Enum>,
    pointees: Vec<Pointee>,
    structs_by_declaration: FastMap<(String, Place), Vec<usize>>,
    enums_by_declaration: FastMap<(String, Place), Vec<usize>>,
}

/// Where the types of one interface are in a [`Table`].
#[derive(Default)]
pub struct Moves {
    pub structs: Vec<usize>,
    pub enums: Vec<usize>,
    /// The pointees that were renamed, because the name is another's.
    pointees: FastMap<String, String>,
}

impl Moves {
    fn apply(&self, ty: &mut Type) {
        match ty {
            Type::Struct(index) => *index = self.structs[*index],
            Type::Enum(index) => *index = self.enums[*index],
            Type::Array { element, .. } => self.apply(element),
            Type::Pointer(name) => {
                if let Some(new) = self.pointees.get(name) {
                    name.clone_from(new);
                }
            }
            _ => {}
        }
    }
}

impl Table {
    /// Moves the types of `interface` here, and leaves it with indices into this table. Types of one
    /// name, layout and place are one.
    pub fn take_types(
        &mut self,
        interface: &mut Interface,
        place_of: &dyn Fn(&About) -> Place,
    ) -> Moves {
        // One spelling for each file lets a reader compare places.
        let respell = |about: &mut About| about.place = place_of(about).or(about.place.take());
        let mut moves = Moves::default();
        let pointees = std::mem::take(&mut interface.pointees);
        for pointee in &pointees {
            if let Some(name) = pointee_name(pointee, interface, place_of) {
                moves.pointees.insert(pointee.name.clone(), name);
            }
        }
        for new in std::mem::take(&mut interface.enums) {
            let key = (new.name.clone(), place_of(&new.about));
            let similar = self.enums_by_declaration.get_or_default(key);
            moves.enums.push(intern(&mut self.enums, similar, new, Enum::eq));
        }
        for mut new in std::mem::take(&mut interface.structs) {
            for member in &mut new.members {
                moves.apply(&mut member.ty);
                for bits in &mut member.bit_fields {
                    moves.apply(&mut bits.ty);
                }
            }
            respell(&mut new.about);
            let key = (new.name.clone(), place_of(&new.about));
            let similar = self.structs_by_declaration.get_or_default(key);
            moves.structs.push(intern(&mut self.structs, similar, new, Struct::has_bytes_of));
        }
        for Pointee { name, mut ty } in pointees {
            moves.apply(&mut ty);
            let name = moves.pointees.get(&name).cloned().unwrap_or(name);
            if self.pointees.iter().all(|known| known.name != name) {
                self.pointees.push(Pointee { name, ty });
            }
        }

        for resource in &mut interface.resources {
            if let ResourceKind::Buffer(buffer) = &mut resource.kind {
                moves.apply(&mut buffer.contents);
            }
        }
        for entry in &mut interface.entry_points {
            for input in &mut entry.inputs {
                respell(&mut input.about_struct);
            }
        }
        for constant in &mut interface.constants {
            moves.apply(&mut constant.ty);
        }
        for block in &mut interface.push_constants {
            block.contents = moves.structs[block.contents];
        }
        for record in &mut interface.shader_records {
            record.contents = moves.structs[record.contents];
        }
        for index in &mut interface.raw_structs {
            *index = moves.structs[*index];
        }
        moves
    }

    /// Whether it has this struct in any layout.
    pub fn has(&self, name: &str, place: Place) -> bool {
        self.structs_by_declaration.contains_key(&(name.to_owned(), place))
    }

    pub fn give_types(self, interface: &mut Interface) {
        interface.structs = self.structs;
        interface.enums = self.enums;
        interface.pointees = self.pointees;
    }
}

/// A name that tells a pointee from the structs of other files that are called the same.
fn pointee_name(
    pointee: &Pointee,
    interface: &Interface,
    place_of: &dyn Fn(&About) -> Place,
) -> Option<String> {
    let Type::Struct(index) = pointee.ty else { return None };
    let (file, byte) = place_of(&interface.structs[index].about)?;
    Some(format!("{} at {}:{byte}", pointee.name, file.display()))
}

fn intern<T>(
    all: &mut Vec<T>,
    similar: &mut Vec<usize>,
    new: T,
    same: fn(&T, &T) -> bool,
) -> usize {
    similar.iter().copied().find(|&known| same(&all[known], &new)).unwrap_or_else(|| {
        similar.push(all.len());
        all.push(new);
        all.len() - 1
    })
}
