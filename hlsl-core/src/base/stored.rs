//! Values as bytes and back, for one build of the compiler to read again.
//!
//! serde would do this, but its derive would lengthen every user's first build by a third. The macros
//! here name each field and variant, so a type that gains one does not compile until it is listed.

use std::ffi::OsString;
use std::hash::Hash;
use std::path::PathBuf;

use super::hash::FastMap;
use super::options::{Slot, Stage};
use super::source::Loc;
use crate::base::lists::CollectVec;

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
    /// Whether it has met a path that is not Unicode, which cannot be read back.
    pub is_spoilt: bool,
    /// If set, the bytes are only to be compared. They then tell which declarations are in one place,
    /// but not where that is. These are the places so far, numbered.
    pub places: Option<FastMap<(PathBuf, u32), u32>>,
}

pub trait Stored: Sized {
    fn write(&self, out: &mut Writer);

    /// Takes a value off the front of `bytes`.
    fn read(bytes: &mut &[u8]) -> Option<Self>;

    fn write_all(items: &[Self], out: &mut Writer) {
        items.iter().for_each(|item| item.write(out));
    }

    fn read_all(count: usize, bytes: &mut &[u8]) -> Option<Vec<Self>> {
        // Each takes a byte at least.
        let mut items = Vec::with_capacity(count.min(bytes.len()));
        for _ in 0..count {
            items.push(Self::read(bytes)?);
        }
        Some(items)
    }
}

/// Implements [`Stored`] for structs, given all their fields.
macro_rules! stored_structs {
    ($($name:ident { $($field:tt)* })*) => {$(
        impl $crate::base::stored::Stored for $name {
            fn write(&self, out: &mut $crate::base::stored::Writer) {
                $($crate::base::stored::Stored::write(&self.$field, out);)*
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                Some($name { $($field: $crate::base::stored::Stored::read(bytes)?),* })
            }
        }
    )*};
}

/// The same for enums, given all their variants. A field of a tuple variant needs a name.
macro_rules! stored_enums {
    ($($name:ident { $($variant:ident $(($($item:ident)*))? $({$($field:ident)*})?)* })*) => {$(
        const _: () = {
            use $crate::base::stored::{Stored, Writer};

            enum Tag {
                $($variant),*
            }

            impl Stored for $name {
                fn write(&self, out: &mut Writer) {
                    match self {
                        $($name::$variant $(($($item),*))? $({$($field),*})? => {
                            out.bytes.push(Tag::$variant as u8);
                            $($($item.write(out);)*)?
                            $($($field.write(out);)*)?
                        })*
                    }
                }

                fn read(bytes: &mut &[u8]) -> Option<Self> {
                    let tag = u8::read(bytes)?;
                    $(if tag == Tag::$variant as u8 {
                        $($(let $item = Stored::read(bytes)?;)*)?
                        $($(let $field = Stored::read(bytes)?;)*)?
                        return Some($name::$variant $(($($item),*))? $({$($field),*})?);
                    })*
                    None
                }
            }
        };
    )*};
}

/// The same for types that are stored as another, given the two conversions.
macro_rules! stored_as {
    ($($name:ty as $other:ty: $to:expr, $from:expr;)*) => {$(
        impl $crate::base::stored::Stored for $name {
            fn write(&self, out: &mut $crate::base::stored::Writer) {
                let to: fn(&$name) -> $other = $to;
                to(self).write(out);
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                let from: fn($other) -> Option<$name> = $from;
                from(<$other>::read(bytes)?)
            }
        }
    )*};
}

pub(crate) use {stored_as, stored_enums, stored_structs};

stored_structs! {
    Loc { 0 }
    Slot { set binding }
}

stored_as! {
    bool as u8: |&it| it as u8, |it| Some(it != 0);
    u64 as (u32, u32): |&it| ((it >> 32) as u32, it as u32), |it| Some((it.0 as u64) << 32 | it.1 as u64);
    i64 as u64: |&it| it as u64, |it| Some(it as i64);
    usize as u64: |&it| it as u64, |it| Some(it as usize);
    [u32; 3] as Vec<u32>: |it| it.to_vec(), |it| it.try_into().ok();
    PathBuf as OsString: |it| it.into(), |it| Some(it.into());
}

stored_enums! {
    Stage {
        Vertex Hull Domain Geometry Amplification Mesh Pixel Compute
        RayGeneration Intersection AnyHit ClosestHit Miss Callable
    }
}

impl Stored for u8 {
    fn write(&self, out: &mut Writer) {
        out.bytes.push(*self);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let [byte, ref rest @ ..] = **bytes else { return None };
        *bytes = rest;
        Some(byte)
    }

    fn write_all(items: &[u8], out: &mut Writer) {
        out.bytes.extend_from_slice(items);
    }

    fn read_all(count: usize, bytes: &mut &[u8]) -> Option<Vec<u8>> {
        Some(bytes.split_off(..count)?.to_vec())
    }
}

impl Stored for u32 {
    /// Most are small, and take one byte.
    fn write(&self, out: &mut Writer) {
        if *self < 255 {
            return out.bytes.push(*self as u8);
        }
        out.bytes.push(255);
        out.bytes.extend_from_slice(&self.to_le_bytes());
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let value;
        (value, *bytes) = match **bytes {
            [255, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
            [small @ 0..=254, ref rest @ ..] => (small as u32, rest),
            _ => return None,
        };
        Some(value)
    }

    fn write_all(items: &[u32], out: &mut Writer) {
        let words: Vec<[u8; 4]> = items.iter().map(|word| word.to_le_bytes()).collect_vec();
        out.bytes.extend_from_slice(words.as_flattened());
    }

    fn read_all(count: usize, bytes: &mut &[u8]) -> Option<Vec<u32>> {
        let (words, _) = bytes.split_off(..count.checked_mul(4)?)?.as_chunks();
        let mut all = vec![0; count];
        let (mut words, mut free): (&[[u8; 4]], _) = (words, all.as_mut_slice());
        while let [word, later @ ..] = words
            && let [place, rest @ ..] = free
        {
            *place = u32::from_le_bytes(*word);
            (words, free) = (later, rest);
        }
        Some(all)
    }
}

fn write_list<T: Stored>(items: &[T], out: &mut Writer) {
    out.is_spoilt |= items.len() > u32::MAX as usize;
    (items.len() as u32).write(out);
    T::write_all(items, out);
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, out: &mut Writer) {
        write_list(self, out);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        match u32::read(bytes)? {
            0 => Some(Vec::new()),
            count => T::read_all(count as usize, bytes),
        }
    }
}

impl Stored for String {
    fn write(&self, out: &mut Writer) {
        write_list(self.as_bytes(), out);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        String::from_utf8(Vec::read(bytes)?).ok()
    }
}

impl Stored for OsString {
    fn write(&self, out: &mut Writer) {
        out.is_spoilt |= self.to_str().is_none();
        write_list(self.as_encoded_bytes(), out);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        String::read(bytes).map(OsString::from)
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, out: &mut Writer) {
        out.bytes.push(self.is_some() as u8);
        if let Some(value) = self {
            value.write(out);
        }
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        if u8::read(bytes)? == 0 { Some(None) } else { T::read(bytes).map(Some) }
    }
}

impl<T: Stored> Stored for Box<T> {
    fn write(&self, out: &mut Writer) {
        T::write(self, out);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        T::read(bytes).map(Box::new)
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::read(bytes)?, B::read(bytes)?))
    }
}

impl<K: Stored + Eq + Hash, V: Stored> Stored for FastMap<K, V> {
    fn write(&self, out: &mut Writer) {
        (self.len() as u32).write(out);
        for (key, value) in self.iter() {
            key.write(out);
            value.write(out);
        }
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some(Vec::<(K, V)>::read(bytes)?.into_iter().collect())
    }
}
