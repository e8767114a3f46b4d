//! An address in a device's memory.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

/// HLSL's `vk::BufferPointer<T>`: the device address of a `T`. The default is null.
///
/// ```
/// use include_hlsl::DevicePtr;
///
/// let first = DevicePtr::<[f32; 4]>::new(0x1000);
/// assert_eq!(first.element(2).address(), 0x1020);
/// ```
#[repr(transparent)]
pub struct DevicePtr<T> {
    address: u64,
    target: PhantomData<fn() -> T>,
}

impl<T> DevicePtr<T> {
    /// The address 0.
    pub const NULL: Self = Self::new(0);

    /// Takes an address such as `vkGetBufferDeviceAddress` gives. Nothing checks that a `T` is there.
    pub const fn new(address: u64) -> Self {
        DevicePtr { address, target: PhantomData }
    }

    /// The address.
    pub const fn address(self) -> u64 {
        self.address
    }

    /// The address of an element, in an array of `T` that starts here.
    #[must_use]
    pub const fn element(self, index: usize) -> Self {
        Self::new(self.address + index as u64 * size_of::<T>() as u64)
    }
}

// Deriving these would demand them of `T`, which may hold this pointer.
impl<T> Clone for DevicePtr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for DevicePtr<T> {}

impl<T> Default for DevicePtr<T> {
    fn default() -> Self {
        Self::NULL
    }
}

impl<T> PartialEq for DevicePtr<T> {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
    }
}

impl<T> Eq for DevicePtr<T> {}

impl<T> PartialOrd for DevicePtr<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for DevicePtr<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.address.cmp(&other.address)
    }
}

impl<T> Hash for DevicePtr<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address.hash(state);
    }
}

impl<T> fmt::Debug for DevicePtr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DevicePtr({:#x})", self.address)
    }
}

// SAFETY: it is a `u64`.
unsafe impl<T> Zeroable for DevicePtr<T> {}
// SAFETY: as above.
unsafe impl<T: 'static> Pod for DevicePtr<T> {}
