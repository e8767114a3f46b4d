//! Descriptor sets, described by tables.

use core::ffi::{CStr, c_void};
use core::marker::PhantomData;

use crate::Typed;

/// What a generated `SetN` implements.
pub trait Set {
    /// Its number, label and bindings.
    const INFO: &'static SetInfo;

    /// The `SetN` that names its layout: the same type, whatever views it holds and borrows.
    type Layout: Set;

    /// An array with one offset for each descriptor in `dynamic_offsets`, by binding.
    type Offsets: AsRef<[u32]>;

    /// Those of one field. The fields are in the order of `INFO`, and a set may have none.
    #[doc(hidden)]
    fn __field(&self, position: usize) -> Descriptors<'_> {
        unreachable!("{:?} has no field {position}", Self::INFO.label)
    }
}

/// The layout of a descriptor set.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SetInfo {
    /// The set's number.
    pub index: u32,
    /// Names the file and the resources.
    pub label: &'static CStr,
    /// Its bindings.
    pub bindings: &'static [BindingInfo],
}

impl SetInfo {
    #[doc(hidden)]
    pub const fn __new(index: u32, label: &'static CStr, bindings: &'static [BindingInfo]) -> Self {
        SetInfo { index, label, bindings }
    }

    /// Whether its layout and its pool must allow updates after binding.
    pub fn is_bindless(&self) -> bool {
        self.bindings.iter().any(|binding| binding.is_bindless)
    }

    /// The position of the binding whose length each set chooses. Vulkan allows only the highest.
    pub fn variable_binding(&self) -> Option<usize> {
        let (position, last) = self.bindings.iter().enumerate().max_by_key(|it| it.1.binding)?;
        (last.is_bindless && last.count.is_none()).then_some(position)
    }
}

/// One binding of a set's layout.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BindingInfo {
    /// The resource's name in Rust.
    pub name: &'static str,
    /// Its number in the set.
    pub binding: u32,
    /// Several make it mutable.
    pub types: &'static [DescriptorType],
    /// `None` for an unbounded array.
    pub count: Option<u32>,
    /// `VkShaderStageFlags`.
    pub stages: u32,
    /// The name under which `LayoutOptions` gives its length or its samplers.
    pub key: &'static str,
    /// Whether its descriptors are written one by one, even while the set is bound.
    pub is_bindless: bool,
    /// Whether its samplers are part of the layout.
    pub is_immutable: bool,
}

#[doc(hidden)]
impl DescriptorType {
    /// A binding of one such descriptor.
    pub const fn __at(self, binding: u32, name: &'static str, stages: u32) -> BindingInfo {
        BindingInfo {
            name,
            binding,
            types: self.alone(),
            count: Some(1),
            stages,
            key: name,
            is_bindless: false,
            is_immutable: false,
        }
    }
}

#[doc(hidden)]
impl BindingInfo {
    pub const fn __array(self, count: u32) -> Self {
        BindingInfo { count: Some(count), ..self }
    }

    pub const fn __unbounded(self) -> Self {
        BindingInfo { count: None, ..self }
    }

    pub const fn __mutable(self, types: &'static [DescriptorType]) -> Self {
        BindingInfo { types, ..self }
    }

    pub const fn __key(self, key: &'static str) -> Self {
        BindingInfo { key, ..self }
    }

    pub const fn __bindless(self) -> Self {
        BindingInfo { is_bindless: true, ..self }
    }

    pub const fn __immutable(self) -> Self {
        BindingInfo { is_immutable: true, ..self }
    }
}

impl BindingInfo {
    /// The type that the layout gives it.
    pub const fn descriptor_type(&self) -> DescriptorType {
        if let [only] = self.types { *only } else { DescriptorType::Mutable }
    }

    /// Whether its `SetN` has a field for it.
    pub const fn has_field(&self) -> bool {
        let is_sampler = matches!(self.descriptor_type(), DescriptorType::Sampler);
        !(self.is_bindless || (self.is_immutable && is_sampler))
    }
}

/// `VkDescriptorType`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(i32)]
#[non_exhaustive]
#[expect(missing_docs, reason = "Vulkan documents them")]
pub enum DescriptorType {
    Sampler = 0,
    CombinedImageSampler = 1,
    SampledImage = 2,
    StorageImage = 3,
    UniformTexelBuffer = 4,
    StorageTexelBuffer = 5,
    UniformBuffer = 6,
    StorageBuffer = 7,
    UniformBufferDynamic = 8,
    StorageBufferDynamic = 9,
    InputAttachment = 10,
    AccelerationStructure = 1_000_150_000,
    Mutable = 1_000_351_000,
}

impl DescriptorType {
    const fn alone(self) -> &'static [Self] {
        match self {
            Self::Sampler => &[Self::Sampler],
            Self::CombinedImageSampler => &[Self::CombinedImageSampler],
            Self::SampledImage => &[Self::SampledImage],
            Self::StorageImage => &[Self::StorageImage],
            Self::UniformTexelBuffer => &[Self::UniformTexelBuffer],
            Self::StorageTexelBuffer => &[Self::StorageTexelBuffer],
            Self::UniformBuffer => &[Self::UniformBuffer],
            Self::StorageBuffer => &[Self::StorageBuffer],
            Self::UniformBufferDynamic => &[Self::UniformBufferDynamic],
            Self::StorageBufferDynamic => &[Self::StorageBufferDynamic],
            Self::InputAttachment => &[Self::InputAttachment],
            Self::AccelerationStructure => &[Self::AccelerationStructure],
            Self::Mutable => &[Self::Mutable],
        }
    }

    /// The same without a dynamic offset.
    pub const fn without_offset(self) -> Self {
        match self {
            Self::UniformBufferDynamic => Self::UniformBuffer,
            Self::StorageBufferDynamic => Self::StorageBuffer,
            _ => self,
        }
    }
}

/// The `N` types of descriptor that `sets` have, by name, and how many of each. `lengths` has one for
/// each unbounded binding.
pub const fn pool_sizes<const N: usize>(
    sets: &[&SetInfo],
    lengths: &[u32],
) -> [(DescriptorType, u32); N] {
    use DescriptorType::*;
    #[rustfmt::skip]
    let mut types: &[DescriptorType] = &[
        AccelerationStructure, CombinedImageSampler, InputAttachment, Mutable, SampledImage, Sampler,
        StorageBuffer, StorageBufferDynamic, StorageImage, StorageTexelBuffer, UniformBuffer,
        UniformBufferDynamic, UniformTexelBuffer,
    ];
    let mut sizes = [(Sampler, 0); N];
    let mut found = 0;
    while let [ty, later @ ..] = types {
        if let Some(count) = count_of(*ty, sets, lengths) {
            sizes[found] = (*ty, count);
            found += 1;
        }
        types = later;
    }
    sizes
}

/// `None` if no binding has the type.
const fn count_of(ty: DescriptorType, mut sets: &[&SetInfo], lengths: &[u32]) -> Option<u32> {
    let mut total = None;
    let mut unbounded = 0;
    while let [set, later @ ..] = sets {
        let mut bindings = set.bindings;
        while let [binding, later @ ..] = bindings {
            let count = if let Some(count) = binding.count { count } else { lengths[unbounded] };
            unbounded += binding.count.is_none() as usize;
            if binding.descriptor_type() as i32 == ty as i32 {
                total =
                    Some(if let Some(total) = total { count.saturating_add(total) } else { count });
            }
            bindings = later;
        }
        sets = later;
    }
    total
}

/// An array or a heap of the set `S`, whose elements are bindings `B`. Each is a constant of its
/// `SetN`, named as the resource.
#[derive(Debug)]
pub struct Slot<S, B> {
    position: usize,
    types: PhantomData<fn() -> (S, B)>,
}

impl<S: Set, B> Slot<S, B> {
    #[doc(hidden)]
    pub const fn __new(position: usize) -> Self {
        Slot { position, types: PhantomData }
    }

    /// Its binding.
    pub const fn info(self) -> &'static BindingInfo {
        &S::INFO.bindings[self.position]
    }
}

impl<S, B> Clone for Slot<S, B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, B> Copy for Slot<S, B> {}

impl<K, Raw> Typed<K, Raw> {
    #[doc(hidden)]
    pub fn __one(&self) -> Descriptors<'_> {
        Descriptors::new(self, 1)
    }
}

/// Adjacent descriptors, of whichever struct their binding's type calls for.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Descriptors<'a> {
    pub first: *const c_void,
    pub count: u32,
    borrowed: PhantomData<&'a ()>,
}

impl<'a> Descriptors<'a> {
    /// `holder` is the first of them, or a struct that points to them.
    pub fn new<T>(holder: &'a T, count: u32) -> Self {
        Descriptors { first: core::ptr::from_ref(holder).cast(), count, borrowed: PhantomData }
    }

    pub fn many<K, Raw>(descriptors: &'a [Typed<K, Raw>]) -> Self {
        let first = descriptors.as_ptr().cast();
        Descriptors { first, count: descriptors.len() as u32, borrowed: PhantomData }
    }
}
