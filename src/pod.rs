//! What generated structs need in order to be `Pod` without `unsafe` in the user's crate.

use core::fmt;

use bytemuck::{Pod, Zeroable};

/// Implements `Pod` for a generated enum, or `Pod`, `Default` and `Debug` for a generated struct.
///
/// Sound only beside the generator's assertions, which prove that the fields are `Pod` and cover
/// every byte. Users keep the output of `hlslc --emit rust`, so no form of it may be dropped.
#[doc(hidden)]
#[macro_export]
macro_rules! __pod {
    ($name:ident) => {
        unsafe impl $crate::bytemuck::Zeroable for $name {}
        unsafe impl $crate::bytemuck::Pod for $name {}
    };
    ($name:ident { $($field:ident),* }) => {
        $crate::__pod!($name { $($field),* }, $crate::__private::zeroed());
    };
    ($name:ident { $($field:ident),* }, $default:expr) => {
        // The braces copy each field, since the struct may be packed.
        $crate::__pod!(
            $name, $default, ::core::stringify!($name $($field)*), self, $(&{ self.$field }),*
        );
    };
    ($name:ident, $default:expr, $names:expr, $this:ident, $($field:tt)*) => {
        $crate::__pod!($name);

        impl ::core::default::Default for $name {
            #[inline]
            fn default() -> Self {
                $default
            }
        }

        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&$this, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::__private::debug(__f, $names, &[$($field)*])
            }
        }
    };
}

/// `offset_of!`, for a path that may also index arrays. Only for constants, where a path that
/// follows a pointer is an error.
#[doc(hidden)]
#[macro_export]
macro_rules! __offset {
    ($name:ty, $($path:tt)+) => {
        const {
            let __whole = ::core::mem::MaybeUninit::<$name>::uninit();
            let __start = __whole.as_ptr();
            // SAFETY: nothing is read, and both pointers are into `__whole`.
            unsafe { (&raw const (*__start).$($path)+).byte_offset_from_unsigned(__start) }
        }
    };
}

/// Prints a struct. `names` holds its name, then those of its fields. One call for them all keeps
/// the code that rustc must check for each struct small.
pub fn debug(f: &mut fmt::Formatter<'_>, names: &str, fields: &[&dyn fmt::Debug]) -> fmt::Result {
    let mut names = names.split_whitespace().map(|name| name.trim_start_matches("r#"));
    let mut printer = f.debug_struct(names.next().unwrap_or_default());
    for (name, field) in names.zip(fields) {
        printer.field(name, field);
    }
    printer.finish()
}

/// `Zeroable::zeroed`, for constants.
pub const fn zeroed<T: Zeroable>() -> T {
    // SAFETY: `Zeroable` promises that all zeros is a value.
    unsafe { core::mem::zeroed() }
}

/// The words that these little-endian bytes spell.
pub const fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    assert!(bytes.len() == N * 4);
    // SAFETY: there are as many bytes as are read, and any four are a `u32`.
    let mut words = unsafe { bytes.as_ptr().cast::<[u32; N]>().read_unaligned() };
    let mut index = 0;
    while cfg!(target_endian = "big") && index < N {
        words[index] = words[index].swap_bytes();
        index += 1;
    }
    words
}

/// Holds a field's type that the generator did not write to what it assumed.
pub const fn assert_pod<T: Pod, const SIZE: usize>() {
    assert!(size_of::<T>() == SIZE, "this type does not have the size that the shader needs");
}

/// The size of the field that a closure points at.
pub const fn field_size<T, Field>(_: fn(&T) -> *const Field) -> usize {
    size_of::<Field>()
}
