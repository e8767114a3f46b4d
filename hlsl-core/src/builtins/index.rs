//! Finds forms by name, through a hash table that rustc builds.

use super::form::Form;
use super::functions::FUNCTIONS;
use super::methods::METHODS;
use super::{Family, constants, type_names};
use crate::base::hash::mix;
use crate::base::lists::CollectVec;
use crate::types::ObjectKind;

const COUNT: u16 = (FUNCTIONS.len() + METHODS.len()) as u16;
const SLOTS: usize = 1024;
const EMPTY: u16 = u16::MAX;

/// Open addressing. Every form is in it, and those of one name are met in the tables' order.
static TABLE: [u16; SLOTS] = {
    let mut table = [EMPTY; SLOTS];
    let mut index = 0;
    while index < COUNT {
        let mut slot = home(form(index).name.as_bytes());
        while table[slot] != EMPTY {
            slot = (slot + 1) % SLOTS;
        }
        table[slot] = index;
        index += 1;
    }
    table
};

/// A few of a name's letters tell most apart.
const fn home(name: &[u8]) -> usize {
    let [first, .., before_last, last] = *name else { return 0 };
    let letters = u32::from_le_bytes([first, name[name.len() / 2], before_last, last]);
    (mix(name.len() as u64, letters as u64) >> 32) as usize % SLOTS
}

pub const fn form(index: u16) -> &'static Form {
    let index = index as usize;
    if index < FUNCTIONS.len() { &FUNCTIONS[index] } else { &METHODS[index - FUNCTIONS.len()] }
}

/// The family's next form after `index` that `object` has.
pub fn next_form(index: u16, object: Option<ObjectKind>) -> Option<u16> {
    let next = index + 1;
    let related = next < COUNT && form(next).name == form(index).name;
    (related && form(next).receiver.accepts(object)).then_some(next)
}

fn find(object: Option<ObjectKind>, name: &str) -> Option<Family> {
    let mut slot = home(name.as_bytes());
    while TABLE[slot] != EMPTY {
        let candidate = form(TABLE[slot]);
        if candidate.name == name && candidate.receiver.accepts(object) {
            return Some(Family(TABLE[slot]));
        }
        slot = (slot + 1) % SLOTS;
    }
    None
}

/// Names in the namespace `vk` are passed with their `vk::`.
pub fn function(name: &str) -> Option<Family> {
    find(None, name)
}

/// `vk::BufferPointer`'s `Get` is not here, since it is a place.
pub fn method(object: ObjectKind, name: &str) -> Option<Family> {
    find(Some(object), name)
}

/// The names of the methods of `object`, or of all functions and types, for "did you mean".
pub fn names(object: Option<ObjectKind>) -> Vec<&'static str> {
    let forms = (0..COUNT).map(form).filter(|form| form.receiver.accepts(object));
    let mut names = forms.map(|form| form.name).collect_vec();
    names.dedup();
    if object.is_none() {
        names.extend(type_names::COMMON.split(' '));
        names.extend(constants::CONSTANTS.iter().map(|constant| constant.0));
    }
    names
}
