//! A pixel shader that calls `GetAttributeAtVertex` has the interface that DXC gives it: all its
//! `nointerpolation` inputs are per-vertex arrays, and a plain read takes the first vertex.

use super::Declared;
use crate::ir::{Decoration, Module};

/// An input that is declared `nointerpolation`.
pub struct Uninterpolated {
    pub entry: usize,
    pub global: u32,
    /// Whether the modifier is on a struct around it. It is then per-vertex without being flat.
    pub inherited: bool,
}

pub fn spread(module: &mut Module, declared: &Declared) {
    for inputs in declared.uninterpolated.chunk_by(|a, b| a.entry == b.entry) {
        if !inputs.iter().any(|input| module.globals[input.global as usize].per_vertex) {
            continue;
        }
        let flat = Decoration::new(spirv::Decoration::Flat, &[]);
        for input in inputs {
            let global = &mut module.globals[input.global as usize];
            global.per_vertex = true;
            global.decorations.retain(|decoration| !input.inherited || *decoration != flat);
        }
    }
}
