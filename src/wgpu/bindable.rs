//! What the fields of a wgpu group take.
//!
//! A group borrows its resources as plain references do: through any wrapper that dereferences to
//! one, and so that it is `Send` if they are `Sync`. Trait objects would give neither.

use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;

use crate::Typed;

/// Something that serves the binding `B`, and for it gives a `Raw`.
///
/// A raw view or sampler serves any binding, and wgpu checks it. One that a module's `host` made
/// serves only those that its type [`Fits`](crate::image::Fits). A wrapper serves what its target
/// does. `Via` counts the wrappers, which keeps the implementations apart; rustc infers it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit the binding `{B}`",
    note = "a raw view or sampler, such as `typed.raw()`, is checked only when the program runs"
)]
pub trait Binds<B, Raw: ?Sized, Via = ()> {
    /// What wgpu is given.
    fn bound(&self) -> &Raw;
}

#[diagnostic::do_not_recommend]
impl<B, Raw: ?Sized> Binds<B, Raw> for Raw {
    fn bound(&self) -> &Raw {
        self
    }
}

/// One more wrapper than `Via`, for [`Binds`].
pub struct Wrapped<Via>(PhantomData<Via>);

#[diagnostic::do_not_recommend]
impl<B, Raw: ?Sized, Via, T> Binds<B, Raw, Wrapped<Via>> for T
where
    T: ?Sized + Deref<Target: Binds<B, Raw, Via>>,
{
    fn bound(&self) -> &Raw {
        T::Target::bound(self)
    }
}

/// `T`. A struct must use each of its parameters, and this is how a field uses its `Via`.
pub type Field<T, Via> = <() as Mentions<T, Via>>::Itself;

/// It is on `()` because rustc picks no implementation while `Self` is still to be inferred.
pub trait Mentions<T: ?Sized, Via> {
    type Itself: ?Sized;
}

impl<T: ?Sized, Via> Mentions<T, Via> for () {
    type Itself = T;
}

/// An offset and a size, as bytes so that a [`Span`] is aligned as its buffer is.
type Extent = [[u8; 8]; 2];

/// All or part of a buffer, which holds a `K` from [`kind`](crate::kind). Every typed buffer
/// dereferences to one, and so does a [`Part`].
#[repr(C)]
pub struct Span<K, Raw, Extents: ?Sized = [Extent]> {
    buffer: Typed<K, Raw>,
    /// None for the whole buffer, and otherwise one.
    extents: Extents,
}

impl<K, Raw> Span<K, Raw> {
    /// The whole buffer.
    pub fn raw(&self) -> &Raw {
        self.buffer.raw()
    }

    /// The first byte to bind, and how many; `None` is all the rest.
    pub fn extent(&self) -> (u64, Option<u64>) {
        let extent = self.extents.first().map(|extent| extent.map(u64::from_ne_bytes));
        extent.map_or((0, None), |[offset, size]| (offset, Some(size)))
    }
}

impl<K, Raw> Deref for Typed<K, Raw> {
    type Target = Span<K, Raw>;

    fn deref(&self) -> &Span<K, Raw> {
        // SAFETY: this `Span` is a `repr(C)` struct of `Self` and of a field with no size and an
        // alignment of 1, so it has the layout of `Self`.
        unsafe { &*core::ptr::from_ref(self).cast::<Span<K, Raw, [Extent; 0]>>() }
    }
}

/// Some bytes of a buffer, which hold a `K` from [`kind`](crate::kind).
pub struct Part<K, Raw>(Span<K, Raw, [Extent; 1]>);

impl<K, Raw> Part<K, Raw> {
    /// Takes `size` bytes from `offset`, which must be aligned as the device asks.
    ///
    /// # Panics
    ///
    /// If `size` is zero.
    #[track_caller]
    pub const fn from_raw(buffer: Raw, offset: u64, size: u64) -> Self {
        assert!(size > 0, "wgpu cannot bind an empty part of a buffer");
        let extents = [[offset.to_ne_bytes(), size.to_ne_bytes()]];
        Part(Span { buffer: Typed::from_raw(buffer), extents })
    }

    /// The same bytes as another kind.
    pub fn reinterpret<Other>(self) -> Part<Other, Raw> {
        let Span { buffer, extents } = self.0;
        Part(Span { buffer: Typed::from_raw(buffer.into_raw()), extents })
    }
}

impl<K, Raw> Deref for Part<K, Raw> {
    type Target = Span<K, Raw>;

    fn deref(&self) -> &Span<K, Raw> {
        &self.0
    }
}

impl<K, Raw: Clone> Clone for Part<K, Raw> {
    fn clone(&self) -> Self {
        Part(Span { buffer: self.0.buffer.clone(), extents: self.0.extents })
    }
}

impl<K, Raw: fmt::Debug> fmt::Debug for Span<K, Raw> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (offset, size) = self.extent();
        let mut span = f.debug_struct("Span");
        span.field("buffer", self.raw()).field("offset", &offset).field("size", &size).finish()
    }
}

impl<K, Raw: fmt::Debug> fmt::Debug for Part<K, Raw> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Span::fmt(self, f)
    }
}
