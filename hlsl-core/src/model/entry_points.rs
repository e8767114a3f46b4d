//! Entry points, and what passes between stages.

use super::{About, Type};
use crate::base::options::Stage;

/// One entry point of the module.
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name in the module.
    pub name: String,
    /// The name that it would have had, where WGSL reserves that word.
    pub reserved_name: Option<String>,
    /// Its stage.
    pub stage: Stage,
    /// `numthreads`, in the stages that have it.
    pub workgroup_size: Option<[u32; 3]>,
    /// The inputs that have locations, in declaration order, unused ones included.
    pub inputs: Vec<StageVariable>,
    /// The outputs that have locations, in declaration order.
    pub outputs: Vec<StageVariable>,
    /// What `[WaveSize]` asks for, if it allows only one size.
    pub subgroup_size: Option<u32>,
    /// The bytes of `groupshared` memory, as WebGPU counts them. Only the compiler fills this.
    pub shared_memory: u32,
    /// What the source says of it.
    pub about: About,
}

impl EntryPoint {
    /// An entry point without inputs or outputs.
    pub fn new(name: impl Into<String>, stage: Stage) -> Self {
        EntryPoint {
            name: name.into(),
            reserved_name: None,
            stage,
            workgroup_size: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            subgroup_size: None,
            shared_memory: 0,
            about: About::default(),
        }
    }
}

/// An input or output that has a location.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct StageVariable {
    /// The parameter's or member's own name.
    pub name: String,
    /// The parameter that it is, or is part of; empty for the return value.
    pub parameter: String,
    /// The name of that parameter's type, if it is a struct.
    pub parameter_struct: Option<String>,
    /// As written, with its index; empty if it has none.
    pub semantic: String,
    /// Its first location. A matrix takes one for each stored row or column, an array one for each element.
    pub location: u32,
    /// A scalar, vector, matrix or array, packed tightly.
    pub ty: Type,
    /// Whether it is a vertex input that is declared column-major, and whose locations hold rows.
    pub ignores_order: bool,
    /// What the source says of it.
    pub about: About,
    /// What the source says of `parameter_struct`.
    pub about_struct: About,
}
