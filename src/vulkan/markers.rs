//! Which descriptors fit which bindings. One made from a raw handle fits every binding of its
//! descriptor type; one made from a typed view or sampler must also have the right shape.

use core::marker::PhantomData;

use super::DescriptorType;
use crate::image::{Comparison, Filtering, Fits, Format, Sampled, Storage, View};
use crate::kind;

/// A texture whose view is a `V`.
#[derive(Debug)]
pub struct TextureOf<V>(PhantomData<V>);

/// A storage image whose view is a `V`.
#[derive(Debug)]
pub struct StorageImageOf<V>(PhantomData<V>);

/// A texture whose view is a `V`, with a sampler that is an `S`.
#[derive(Debug)]
pub struct CombinedOf<V, S>(PhantomData<(V, S)>);

/// A binding that is the texture `B` and the sampler `S` at once.
#[derive(Debug)]
pub struct Combined<B, S>(PhantomData<(B, S)>);

/// A storage image binding of the dimension `D` that takes any format whose texels are `T`.
#[derive(Debug)]
pub struct AnyFormat<D, T>(PhantomData<(D, T)>);

/// A descriptor heap, whose elements get their types where the shader reads them.
#[derive(Debug)]
pub enum AnyDescriptor {}

impl<D, T> Fits<Sampled<D, T>> for kind::Texture {}
impl<D, F> Fits<Storage<D, F>> for kind::StorageImage {}
impl<D, T> Fits<AnyFormat<D, T>> for kind::StorageImage {}
impl<B, S> Fits<Combined<B, S>> for kind::CombinedImageSampler {}
impl Fits<Filtering> for kind::Sampler {}
impl Fits<Comparison> for kind::Sampler {}

#[diagnostic::do_not_recommend]
impl<V: Fits<Sampled<D, T>>, D, T> Fits<Sampled<D, T>> for TextureOf<V> {}
#[diagnostic::do_not_recommend]
impl<D, F> Fits<Storage<D, F>> for StorageImageOf<View<D, F>> {}
#[diagnostic::do_not_recommend]
impl<D, F: Format<Texel: Fits<T>>, T> Fits<AnyFormat<D, T>> for StorageImageOf<View<D, F>> {}
#[diagnostic::do_not_recommend]
impl<V: Fits<B>, G: Fits<S>, B, S> Fits<Combined<B, S>> for CombinedOf<V, G> {}

impl<K: Descriptor> Fits<AnyDescriptor> for K {}
impl<T> Fits<Self> for kind::Uniform<T> {}
impl<T> Fits<Self> for kind::Storage<T> {}
impl Fits<Self> for kind::Counter {}
impl Fits<Self> for kind::TexelBuffer {}
impl Fits<Self> for kind::StorageTexelBuffer {}
impl Fits<Self> for kind::InputAttachment {}
impl Fits<Self> for kind::AccelerationStructure {}

/// What a [`Typed`](crate::Typed) descriptor may hold.
pub trait Descriptor {
    /// The type that it has in a mutable heap.
    const TYPE: DescriptorType;
}

macro_rules! descriptors {
    ($($ty:ident: $(<$($parameter:ident),*> $marker:ty),*;)*) => {$($(
        impl<$($parameter),*> Descriptor for $marker {
            const TYPE: DescriptorType = DescriptorType::$ty;
        }
    )*)*};
}

descriptors! {
    Sampler: <> kind::Sampler, <> Filtering, <> Comparison;
    CombinedImageSampler: <> kind::CombinedImageSampler, <V, S> CombinedOf<V, S>;
    SampledImage: <> kind::Texture, <V> TextureOf<V>;
    StorageImage: <> kind::StorageImage, <V> StorageImageOf<V>;
    UniformTexelBuffer: <> kind::TexelBuffer;
    StorageTexelBuffer: <> kind::StorageTexelBuffer;
    UniformBuffer: <T> kind::Uniform<T>;
    StorageBuffer: <T> kind::Storage<T>, <> kind::Counter;
    InputAttachment: <> kind::InputAttachment;
    AccelerationStructure: <> kind::AccelerationStructure;
}
