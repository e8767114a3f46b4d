//! Finds out, at compile time, which scalars a field of the user's own type is made of.
//!
//! The type need implement nothing of ours. Method resolution tries an inherent method, then one
//! that takes `self`, `&self` and `&mut self`, and skips each whose bounds fail. So each step
//! here looks inside the type if it can, and otherwise leaves it as it is.

use core::marker::PhantomData;
use core::ops::{Deref, Index};

use crate::{Bool, F16};

/// The [`Kind`] of the field at a path such as `.a[0].b`, which has `$words` words in the shader.
#[doc(hidden)]
#[macro_export]
macro_rules! __scalar_of {
    ($name:ty, $words:literal, $($path:tt)+) => {{
        use $crate::__private::probe::{
            ByDeref as _, ByIndex as _, Opaque as _, Unknown as _, Unviewable as _,
        };
        $crate::__private::probe::kind_of(|__value: &$name| {
            $crate::__private::probe::Probe::of(&raw const __value $($path)+)
                .viewed_as::<[f32; $words]>().view()
                .viewed_as::<[i32; $words]>().view()
                .viewed_as::<[u32; $words]>().view()
                .peel().peel().peel().peel().peel()
                .scalar()
        })
    }};
}

/// A kind of scalar, with its size in bytes.
#[derive(Clone, Copy)]
pub enum Kind {
    Float(u8),
    Signed(u8),
    Unsigned(u8),
    /// A `bool`, an enum, an address or bit-fields, whose sign says nothing.
    Integer,
    /// Bytes, or a type that does not show what it holds.
    Unknown,
}

impl Kind {
    /// Whether a field of this kind can stand for the shader's. An integer may be packed from
    /// narrower scalars, and a half may be kept as its bits.
    pub const fn fits(self, shader: Kind) -> bool {
        match (self, shader) {
            (Kind::Unknown, _) | (Kind::Unsigned(2), Kind::Float(2)) => true,
            (Kind::Float(own), Kind::Float(size)) => own == size,
            (Kind::Float(own), Kind::Unsigned(size)) => own == 2 && size > 2,
            (Kind::Float(_), _) | (_, Kind::Float(_)) => false,
            (Kind::Signed(own), Kind::Unsigned(size))
            | (Kind::Unsigned(own), Kind::Signed(size)) => own < size,
            _ => true,
        }
    }
}

pub trait Scalar {
    const KIND: Kind;
}

macro_rules! scalars {
    ($($ty:ty: $kind:expr,)*) => {$(
        impl Scalar for $ty {
            const KIND: Kind = $kind;
        }
    )*};
}

scalars! {
    F16: Kind::Float(2),
    f32: Kind::Float(4),
    f64: Kind::Float(8),
    i16: Kind::Signed(2),
    i32: Kind::Signed(4),
    i64: Kind::Signed(8),
    u16: Kind::Unsigned(2),
    u32: Kind::Unsigned(4),
    u64: Kind::Unsigned(8),
    Bool: Kind::Integer,
    (): Kind::Unknown,
}

pub const fn kind_of<T, S: Scalar>(_: fn(&T) -> Probe<S>) -> Kind {
    S::KIND
}

/// Stands for the type `T`.
pub struct Probe<T>(PhantomData<T>);

impl<T> Probe<T> {
    pub fn of(_: *const T) -> Self {
        Probe(PhantomData)
    }

    pub fn viewed_as<Array>(self) -> View<T, Array> {
        View(PhantomData)
    }
}

impl<T: Scalar> Probe<T> {
    pub fn scalar(self) -> Self {
        self
    }
}

pub trait Unknown {
    fn scalar(&self) -> Probe<()> {
        Probe(PhantomData)
    }
}

impl<T> Unknown for Probe<T> {}

/// Arrays, and the vectors of most math crates.
pub trait ByIndex<Inner>: Sized {
    fn peel(self) -> Probe<Inner> {
        Probe(PhantomData)
    }
}

impl<T: Index<usize, Output: Sized>> ByIndex<T::Output> for Probe<T> {}

/// `Padded`, and newtypes that dereference.
pub trait ByDeref<Inner> {
    fn peel(&self) -> Probe<Inner> {
        Probe(PhantomData)
    }
}

impl<T: Deref<Target: Sized>> ByDeref<T::Target> for Probe<T> {}

pub trait Opaque<T> {
    fn peel(&mut self) -> Probe<T> {
        Probe(PhantomData)
    }
}

impl<T> Opaque<T> for Probe<T> {}

/// Asks whether `T` lends itself as an `Array`, as matrices and quaternions do.
pub struct View<T, Array>(PhantomData<(T, Array)>);

impl<T: AsRef<Array>, Array> View<T, Array> {
    pub fn view(self) -> Probe<Array> {
        Probe(PhantomData)
    }
}

pub trait Unviewable<T> {
    fn view(&self) -> Probe<T> {
        Probe(PhantomData)
    }
}

impl<T, Array> Unviewable<T> for View<T, Array> {}
