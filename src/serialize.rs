//! serde's traits for the fields of generated structs. Each is written as the plain value it holds.

use bytemuck::Zeroable;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Bool, DevicePtr, F16, Padded};

macro_rules! as_plain_value {
    ($([$($generics:ident)?] $ty:ty: $plain:ty, $get:expr, $new:expr;)*) => {$(
        impl<$($generics)?> Serialize for $ty {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $get(*self).serialize(serializer)
            }
        }

        impl<'de, $($generics)?> Deserialize<'de> for $ty {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$plain>::deserialize(deserializer).map($new)
            }
        }
    )*};
}

as_plain_value! {
    [] Bool: bool, Bool::get, Bool::new;
    [] F16: f32, F16::to_f32, F16::from_f32;
    [T] DevicePtr<T>: u64, DevicePtr::address, DevicePtr::new;
}

impl<T: Serialize, Pad> Serialize for Padded<T, Pad> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>, Pad: Zeroable> Deserialize<'de> for Padded<T, Pad> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Padded::new)
    }
}

/// For `#[serde(with)]`, on an array that is longer than serde's own.
pub mod long_array {
    use core::fmt;
    use core::marker::PhantomData;

    use bytemuck::Pod;
    use serde::de::{Error, SeqAccess, Visitor};
    use serde::ser::SerializeTuple;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    /// Writes it as a tuple, as serde writes a short one.
    pub fn serialize<T: Serialize, const N: usize, S: Serializer>(
        array: &[T; N],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(N)?;
        array.iter().try_for_each(|element| tuple.serialize_element(element))?;
        tuple.end()
    }

    /// Reads that tuple.
    pub fn deserialize<'de, T: Deserialize<'de> + Pod, const N: usize, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<[T; N], D::Error> {
        deserializer.deserialize_tuple(N, Elements(PhantomData))
    }

    struct Elements<T, const N: usize>(PhantomData<T>);

    impl<'de, T: Deserialize<'de> + Pod, const N: usize> Visitor<'de> for Elements<T, N> {
        type Value = [T; N];

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "an array of {N} elements")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<[T; N], A::Error> {
            let mut array = [T::zeroed(); N];
            for (index, slot) in array.iter_mut().enumerate() {
                let element = elements.next_element()?;
                *slot = element.ok_or_else(|| A::Error::invalid_length(index, &self))?;
            }
            Ok(array)
        }
    }
}
