//! What `host = ash` knows of a shader, as plain data and traits.
//!
//! Nothing here names ash, so these types are the same for every call of the macro. Flags and
//! enumerants are Vulkan's numbers. What calls Vulkan is declared in each call's `host`.

mod markers;
mod parts;
mod requirements;
pub(crate) mod sets;
mod shader;

pub use markers::{
    AnyDescriptor, AnyFormat, Combined, CombinedOf, Descriptor, StorageImageOf, TextureOf,
};
pub use parts::{BufferPlan, Part};
pub use requirements::{Feature, Requirements};
pub use sets::{BindingInfo, DescriptorType, Descriptors, Set, SetInfo, Slot};
pub use shader::{Entry, PushRange, Pushes, ShaderInfo, StageInfo, Uses, VulkanShader, role};
