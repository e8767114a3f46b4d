//! What generated structs need in order to be `Pod` without `unsafe` in the user's crate.

use core::fmt;

use bytemuck::{Pod, Zeroable};

/// Implements `Pod` for a struct, given every field with its size. It does not compile unless the
/// fields are `Pod` and cover every byte:
///
/// ```
/// #[repr(C)]
/// #[derive(Clone, Copy)]
/// struct Pair(u16, [u8; 2]);
/// include_hlsl::__pod!(Pair { 0: 2, 1: 2 });
/// ```
///
/// ```compile_fail,E0277
/// # #[derive(Clone, Copy)]
/// struct Borrowing(&'static str);
/// include_hlsl::__pod!(Borrowing { 0: 16 });
/// ```
///
/// ```compile_fail,E0080
/// # #[derive(Clone, Copy)]
/// struct Gapped(u8, u16);
/// include_hlsl::__pod!(Gapped { 0: 1, 1: 2 });
/// ```
///
/// ```compile_fail,E0080
/// # #[derive(Clone, Copy)]
/// struct Overstated(u8, u16);
/// include_hlsl::__pod!(Overstated { 0: 2, 1: 2 });
/// ```
///
/// ```compile_fail,E0063
/// # #[derive(Clone, Copy)]
/// struct Hiding(u32, core::convert::Infallible);
/// include_hlsl::__pod!(Hiding { 0: 4 });
/// ```
///
/// ```compile_fail,E0436
/// # #[derive(Clone, Copy)]
/// union Either { word: u32, nothing: () }
/// include_hlsl::__pod!(Either { word: 4 });
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __pod {
    ($name:ident { $($field:tt: $size:literal),* }) => {
        // SAFETY: the constant proves that it is a struct of `Pod` fields, without padding.
        unsafe impl $crate::bytemuck::Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl $crate::bytemuck::Pod for $name {}

        // The inner expression names each field once, and the outer one takes no union.
        const _: $name = {
            $crate::__private::assert_size::<$name>(0 $(+ $size)*);
            $name { ..$name { $($field: $crate::__private::pod_field($size)),* } }
        };
    };
}

/// `offset_of!`, for a path such as `.a[0].b`. Only for constants, where a path that
/// follows a pointer is an error.
#[doc(hidden)]
#[macro_export]
macro_rules! __offset {
    ($name:ty, $($path:tt)+) => {
        const {
            let __whole = ::core::mem::MaybeUninit::<$name>::uninit();
            let __start = __whole.as_ptr();
            // SAFETY: nothing is read, and both pointers are into `__whole`.
            unsafe { (&raw const (*__start) $($path)+).byte_offset_from_unsigned(__start) }
        }
    };
}

/// Prints a struct. `names` holds its name, then those of its fields. One call for them all keeps
/// the code that rustc must check for each struct small.
pub fn debug(f: &mut fmt::Formatter<'_>, names: &str, fields: &[&dyn fmt::Debug]) -> fmt::Result {
    let mut names = names.split(' ');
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

/// Zeros, but for these scalars: each one's offset, size and bits.
pub fn initialized<T: Pod>(scalars: &[(usize, usize, u64)]) -> T {
    let mut value = T::zeroed();
    for &(offset, size, bits) in scalars {
        let scalar = &mut bytemuck::bytes_of_mut(&mut value)[offset..][..size];
        scalar.copy_from_slice(&bits.to_le_bytes()[..size]);
        if cfg!(target_endian = "big") {
            scalar.reverse();
        }
    }
    value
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

/// Holds a type to the size that the generator assumed.
pub const fn assert_size<T>(size: usize) {
    assert!(size_of::<T>() == size, "this type does not have the size that the shader needs");
}

/// A value for a field that must be `Pod`, and of this size.
pub const fn pod_field<T: Pod>(size: usize) -> T {
    assert_size::<T>(size);
    zeroed()
}

/// The size of the field that a closure points at.
pub const fn field_size<T, Field>(_: fn(&T) -> *const Field) -> usize {
    size_of::<Field>()
}
