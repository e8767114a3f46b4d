//! What shaders ask of a device.

use core::ffi::CStr;

/// A version, extensions and features that suffice for a shader or a library, and its layouts.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Requirements {
    /// For `VkApplicationInfo::apiVersion`. The device must have it too.
    pub api_version: u32,
    /// Of the device.
    pub extensions: &'static [&'static CStr],
    /// To be turned on.
    pub features: &'static [Feature],
    /// `VkSubgroupFeatureFlags`: the wave operations in use.
    pub subgroup_operations: u32,
    /// What `[WaveSize]` asks for, in ascending order.
    pub subgroup_sizes: &'static [u32],
}

impl Requirements {
    #[doc(hidden)]
    pub const fn __new(
        minor_version: u32,
        extensions: &'static [&'static CStr],
        features: &'static [Feature],
        subgroup_operations: u32,
        subgroup_sizes: &'static [u32],
    ) -> Self {
        let api_version = 1 << 22 | minor_version << 12;
        Requirements { api_version, extensions, features, subgroup_operations, subgroup_sizes }
    }

    /// A constant can borrow the result of a call, but not of indexing.
    #[doc(hidden)]
    pub const fn __feature(&self, position: usize) -> Feature {
        self.features[position]
    }

    /// The names of the wave operations that `supported` lacks. ash has them only with its feature `debug`.
    #[doc(hidden)]
    pub fn __operations_beyond(&self, supported: u32) -> impl Iterator<Item = &'static str> {
        let lacking = self.subgroup_operations & !supported;
        let names = [
            "BASIC",
            "VOTE",
            "ARITHMETIC",
            "BALLOT",
            "SHUFFLE",
            "SHUFFLE_RELATIVE",
            "CLUSTERED",
            "QUAD",
        ];
        (0..).zip(names).filter(move |(bit, _)| lacking >> bit & 1 == 1).map(|(_, name)| name)
    }
}

/// A member of one of Vulkan's structs of features.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Feature {
    name: &'static str,
    structure_type: Option<i32>,
    structure_size: usize,
    offset: usize,
}

impl Feature {
    /// As ash spells its struct and it: `PhysicalDeviceFeatures::shader_int64`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// `VkPhysicalDeviceFeatures` has no `structure_type`.
    #[doc(hidden)]
    pub const fn __new(
        name: &'static str,
        structure_type: Option<i32>,
        structure_size: usize,
        offset: usize,
    ) -> Self {
        assert!(offset + 4 <= structure_size);
        Feature { name, structure_type, structure_size, offset }
    }

    /// The type and the size of its struct, and its offset there.
    #[doc(hidden)]
    pub const fn __place(&self) -> (Option<i32>, usize, usize) {
        (self.structure_type, self.structure_size, self.offset)
    }
}
