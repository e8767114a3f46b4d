//! Stores SPIR-V's enums as their numbers.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub mod capabilities {
    use spirv::Capability;

    use super::*;

    pub fn serialize<S: Serializer>(all: &[Capability], to: S) -> Result<S::Ok, S::Error> {
        all.iter().map(|&it| it as u32).collect::<Vec<_>>().serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<Capability>, D::Error> {
        let known = |number| Capability::from_u32(number).ok_or(Error::custom("no capability"));
        Vec::deserialize(from)?.into_iter().map(known).collect()
    }
}

pub mod format {
    use spirv::ImageFormat;

    use super::*;

    pub fn serialize<S: Serializer>(it: &Option<ImageFormat>, to: S) -> Result<S::Ok, S::Error> {
        it.map(|it| it as u32).serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Option<ImageFormat>, D::Error> {
        let known = |number| ImageFormat::from_u32(number).ok_or(Error::custom("no format"));
        Option::deserialize(from)?.map(known).transpose()
    }
}
