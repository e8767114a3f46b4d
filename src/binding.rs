//! The types of the constants in a generated module's `bindings`.

use core::any::type_name;
use core::fmt;
use core::marker::PhantomData;

use bytemuck::Pod;

use crate::kind;

/// Where a resource is bound. `K`, from [`kind`], says what it is and what it holds.
pub struct Binding<K> {
    /// The descriptor set, or wgpu's group.
    pub set: u32,
    /// The binding within the set.
    pub binding: u32,
    /// The number of descriptors: 1 but for an array, and `None` for an unbounded one.
    pub count: Option<u32>,
    kind: PhantomData<fn() -> K>,
}

/// Where a buffer and its counter are bound.
pub struct CountedBinding<K> {
    /// The descriptor set, or wgpu's group.
    pub set: u32,
    /// The binding of the elements.
    pub binding: u32,
    /// The number of descriptors: 1 but for an array, and `None` for an unbounded one.
    pub count: Option<u32>,
    /// The binding of the counter: a storage buffer of one `u32`, in the same set.
    pub counter_binding: u32,
    kind: PhantomData<fn() -> K>,
}

/// A block of push constants that holds a `T`.
pub struct PushConstants<T> {
    /// The first byte that holds a member.
    pub offset: u32,
    /// The bytes from there to the end of the last member.
    pub size: u32,
    kind: PhantomData<fn() -> T>,
}

/// The constructor, and the traits that deriving would demand of the marker too.
macro_rules! plain_data {
    ($name:ident { $($field:ident: $ty:ty),* }) => {
        impl<K> $name<K> {
            #[doc(hidden)]
            pub const fn __new($($field: $ty),*) -> Self {
                $name { $($field,)* kind: PhantomData }
            }
        }

        impl<K> Clone for $name<K> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<K> Copy for $name<K> {}

        impl<K> PartialEq for $name<K> {
            fn eq(&self, other: &Self) -> bool {
                $(self.$field == other.$field)&&*
            }
        }

        impl<K> Eq for $name<K> {}

        impl<K> fmt::Debug for $name<K> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name))
                    .field("kind", &format_args!("{}", type_name::<K>()))
                    $(.field(stringify!($field), &self.$field))*
                    .finish()
            }
        }
    };
}

plain_data!(Binding { set: u32, binding: u32, count: Option<u32> });
plain_data!(CountedBinding { set: u32, binding: u32, count: Option<u32>, counter_binding: u32 });
plain_data!(PushConstants { offset: u32, size: u32 });

impl<K> Binding<K> {
    #[doc(hidden)]
    pub const fn __one(set: u32, binding: u32) -> Self {
        Self::__new(set, binding, Some(1))
    }
}

impl<K: kind::Buffer<Element: Pod>> Binding<K> {
    /// The bytes to upload. Only this buffer's element type is accepted.
    pub fn bytes(self, elements: &[K::Element]) -> &[u8] {
        bytemuck::cast_slice(elements)
    }
}

impl<K: kind::Buffer<Element: Pod>> CountedBinding<K> {
    /// The bytes to upload. Only this buffer's element type is accepted.
    pub fn bytes(self, elements: &[K::Element]) -> &[u8] {
        bytemuck::cast_slice(elements)
    }
}

impl<T: Pod> PushConstants<T> {
    /// The bytes to push at [`offset`](Self::offset).
    pub fn bytes(self, value: &T) -> &[u8] {
        &bytemuck::bytes_of(value)[self.offset as usize..][..self.size as usize]
    }
}
