//! A host's handles, tagged with what they hold.
//!
//! They live here rather than in generated code so that a buffer made through one shader's module
//! can be bound through another's. They are generic over the handle so that this crate depends on
//! no host.

use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;

use crate::kind;

/// A handle, such as a `wgpu::Buffer` or a `vk::DescriptorBufferInfo`, that holds a `K` from
/// [`kind`]. The fields of generated groups and sets take these.
#[repr(transparent)]
pub struct Typed<K, Raw> {
    raw: Raw,
    kind: PhantomData<fn() -> K>,
}

impl<K, Raw> Typed<K, Raw> {
    /// Tags a handle. Nothing checks that it holds a `K`.
    pub const fn from_raw(raw: Raw) -> Self {
        Typed { raw, kind: PhantomData }
    }

    /// The handle.
    pub const fn raw(&self) -> &Raw {
        &self.raw
    }

    /// Gives the handle back.
    pub fn into_raw(self) -> Raw {
        self.raw
    }

    /// The handles of a slice.
    pub const fn raw_slice(typed: &[Self]) -> &[Raw] {
        // SAFETY: `Self` is a transparent wrapper of `Raw`.
        unsafe { core::slice::from_raw_parts(typed.as_ptr().cast(), typed.len()) }
    }

    /// The same handle as another kind: a buffer of structs as the `u32`s of a
    /// `ByteAddressBuffer`, say.
    pub const fn reinterpret<Other>(&self) -> &Typed<Other, Raw> {
        // SAFETY: both are transparent wrappers of `Raw`.
        unsafe { &*core::ptr::from_ref(self).cast() }
    }
}

impl<K, Raw: Clone> Clone for Typed<K, Raw> {
    fn clone(&self) -> Self {
        Self::from_raw(self.raw.clone())
    }
}

impl<K, Raw: Copy> Copy for Typed<K, Raw> {}

impl<K, Raw: fmt::Debug> fmt::Debug for Typed<K, Raw> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Typed").field(&self.raw).finish()
    }
}

/// A storage buffer of `T` with its counter. It dereferences to the buffer, so it also serves a
/// binding that has no counter.
#[derive(Clone, Debug)]
pub struct Counted<T, Raw> {
    /// The elements.
    pub elements: Typed<kind::Storage<T>, Raw>,
    /// How many of them are in use.
    pub counter: Typed<kind::Counter, Raw>,
}

impl<T, Raw> Deref for Counted<T, Raw> {
    type Target = Typed<kind::Storage<T>, Raw>;

    fn deref(&self) -> &Self::Target {
        &self.elements
    }
}
