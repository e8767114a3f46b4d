//! The part of the ash glue that is the same for every shader.
//!
//! This crate does not know ash, so these are macros, which each call of `include_hlsl!` expands
//! once, into one module. All of the glue's `unsafe` is in them: a lint of the user's does not look
//! inside another crate's macro, but does see code that a build script has written.

mod descriptors;
mod device;
mod images;
mod pipelines;
mod rays;
mod sets;

/// Declares all of it, in a module where `ash` names the user's.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_common {
    () => {
        extern crate alloc;

        use self::alloc::{format, string::String, vec::Vec};
        use self::ash::{Device, ext::debug_utils, prelude::VkResult};
        use ::core::ffi::CStr;
        use ::core::marker::PhantomData;
        use ::core::prelude::v1::*;
        use ::core::{assert, panic};
        use $crate::Typed;

        // What generated code names. Each `host` gets these with the rest, and a user's code does not.
        pub(in super::super) use self::ash::vk;
        pub(in super::super) use $crate::__private::ash::*;

        pub use $crate::vulkan::{BufferPlan, Set, VulkanShader};

        $crate::__ash_descriptors!();
        $crate::__ash_images!();
        $crate::__ash_sets!();
        $crate::__ash_pipelines!();
        $crate::__ash_rays!();
        $crate::__ash_device!();
    };
}
