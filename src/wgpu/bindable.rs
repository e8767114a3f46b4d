//! What the fields of a wgpu group take.

use core::borrow::Borrow;
use core::fmt;
use core::ops::Deref;

use crate::Typed;

/// A texture view or a sampler that serves the binding `B`, from [`image`](crate::image).
///
/// One that a module's `host` made serves only the bindings that its type
/// [`Fits`](crate::image::Fits). A raw one serves any, and wgpu checks it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit the binding `{B}`",
    note = "a raw view or sampler fits any binding: write `typed.raw()`, or `&*wrapper`"
)]
pub trait BindsHandle<B, Raw> {
    /// The view or the sampler.
    fn handle(&self) -> &Raw;
}

#[diagnostic::do_not_recommend]
impl<B, Raw, T: Borrow<Raw>> BindsHandle<B, Raw> for T {
    fn handle(&self) -> &Raw {
        self.borrow()
    }
}

impl<B, Raw> Deref for dyn BindsHandle<B, Raw> + '_ {
    type Target = Raw;

    fn deref(&self) -> &Raw {
        self.handle()
    }
}

/// A buffer that holds a `K` from [`kind`](crate::kind), or a [`Part`] of one.
#[diagnostic::on_unimplemented(message = "`{Self}` does not fit the binding `{K}`")]
pub trait BindsBuffer<K, Raw> {
    /// The whole buffer.
    fn raw(&self) -> &Raw;

    /// The first byte to bind, and how many; `None` is all the rest.
    fn extent(&self) -> (u64, Option<u64>);
}

#[diagnostic::do_not_recommend]
impl<K, Raw> BindsBuffer<K, Raw> for Typed<K, Raw> {
    fn raw(&self) -> &Raw {
        Typed::raw(self)
    }

    fn extent(&self) -> (u64, Option<u64>) {
        (0, None)
    }
}

#[diagnostic::do_not_recommend]
impl<K, Raw, T: Deref<Target: BindsBuffer<K, Raw>>> BindsBuffer<K, Raw> for T {
    fn raw(&self) -> &Raw {
        T::Target::raw(self)
    }

    fn extent(&self) -> (u64, Option<u64>) {
        T::Target::extent(self)
    }
}

/// Some bytes of a buffer, which hold a `K` from [`kind`](crate::kind).
pub struct Part<K, Raw> {
    buffer: Typed<K, Raw>,
    offset: u64,
    size: u64,
}

impl<K, Raw> Part<K, Raw> {
    /// Takes `size` bytes from `offset`, which must be aligned as the device asks.
    ///
    /// # Panics
    ///
    /// If `size` is zero.
    #[track_caller]
    pub const fn from_raw(buffer: Raw, offset: u64, size: u64) -> Self {
        assert!(size > 0, "wgpu cannot bind an empty part of a buffer");
        Part { buffer: Typed::from_raw(buffer), offset, size }
    }

    /// The same bytes as another kind.
    pub fn reinterpret<Other>(self) -> Part<Other, Raw> {
        Part::from_raw(self.buffer.into_raw(), self.offset, self.size)
    }
}

#[diagnostic::do_not_recommend]
impl<K, Raw> BindsBuffer<K, Raw> for Part<K, Raw> {
    fn raw(&self) -> &Raw {
        self.buffer.raw()
    }

    fn extent(&self) -> (u64, Option<u64>) {
        (self.offset, Some(self.size))
    }
}

impl<K, Raw: Clone> Clone for Part<K, Raw> {
    fn clone(&self) -> Self {
        Part { buffer: self.buffer.clone(), ..*self }
    }
}

impl<K, Raw: fmt::Debug> fmt::Debug for Part<K, Raw> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.offset..self.offset + self.size;
        f.debug_tuple("Part").field(self.buffer.raw()).field(&bytes).finish()
    }
}
