//! Code that compiles with every release of wgpu, though they differ in fields and methods.
//!
//! An inherent item hides a trait's. So with [`Fallbacks`] in scope, `Features::IMMEDIATES` is
//! wgpu's constant where there is one, and [`Absent`] where there is none. That value's type then
//! picks between wgpu's struct and a stand-in, to which the field is written instead.

/// What a release lacks.
pub struct Absent;

/// For each of wgpu 28 to 31, an item that came with it.
#[allow(missing_docs, non_upper_case_globals)]
pub trait Fallbacks {
    const IMMEDIATES: Absent = Absent;
    const or_worse_values_from: Absent = Absent;
    const zero_native_only: Absent = Absent;
    const CORE_FEATURES_AND_LIMITS: Absent = Absent;

    /// `Absent` hides this with a method of its own.
    fn choose<New, Old>(&self, if_present: New, _if_absent: Old) -> New {
        if_present
    }
}

impl<T> Fallbacks for T {}

impl Absent {
    /// The second argument.
    pub fn choose<New, Old>(&self, _if_present: New, if_absent: Old) -> Old {
        if_absent
    }
}

/// Raises a limit, which is a `u32` in some releases and a `u64` in others.
pub fn raise<T: Ord + Copy + From<u32>>(limit: &mut T, least: u32) {
    *limit = T::max(*limit, least.into());
}

/// Its first expression in the given release of wgpu or a later one, and otherwise its second.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_since {
    ($wgpu:ident $release:tt, $new:expr, $old:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::releases::Fallbacks as _;
        $crate::__wgpu_since!(@item $wgpu $release).choose($new, $old)
    }};
    (@item $wgpu:ident 28) => { $wgpu::Features::IMMEDIATES };
    (@item $wgpu:ident 29) => { $wgpu::Limits::or_worse_values_from };
    (@item $wgpu:ident 30) => { $wgpu::Limits::zero_native_only };
    (@item $wgpu:ident 31) => { $wgpu::Features::CORE_FEATURES_AND_LIMITS };
}

/// Raises a field of `Limits`, in the releases that have it.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_limit {
    ($wgpu:ident, $limits:ident.$field:ident, $least:expr) => {
        $crate::__private::releases::raise(&mut $limits.$field, $least)
    };
    ($wgpu:ident, $limits:ident.$field:ident, $least:expr, $when:ident $release:tt) => {{
        struct StandIn {
            $field: u32,
        }
        let mut stand_in = StandIn { $field: 0 };
        let limits = $crate::__wgpu_limit!(@$when $wgpu $release, &mut $limits, &mut stand_in);
        $crate::__private::releases::raise(&mut limits.$field, $least)
    }};
    (@since $wgpu:ident $release:tt, $real:expr, $stand_in:expr) => {
        $crate::__wgpu_since!($wgpu $release, $real, $stand_in)
    };
    (@before $wgpu:ident $release:tt, $real:expr, $stand_in:expr) => {
        $crate::__wgpu_since!($wgpu $release, $stand_in, $real)
    };
}
