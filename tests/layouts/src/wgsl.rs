//! WGSL's own layout. naga's WGSL and MSL writers drop offsets and strides, so a module for wgpu is
//! right only if its types fall where its decorations say without them.

use hlsl_core::reflection::{BufferKind, Interface, ResourceKind, Type};

pub fn assert_natural_layout(interface: &Interface) {
    for resource in &interface.resources {
        if let ResourceKind::Buffer(buffer) = &resource.kind {
            let uniform = buffer.kind == BufferKind::Constant;
            size_and_align(interface, &buffer.contents, uniform, &resource.name);
        }
    }
}

fn size_and_align(interface: &Interface, ty: &Type, uniform: bool, path: &str) -> (u32, u32) {
    match *ty {
        Type::Scalar(scalar) => (scalar.size(), scalar.size()),
        Type::Vector(scalar, count) => {
            (scalar.size() * count, scalar.size() * count.next_power_of_two())
        }
        Type::Array { ref element, count, stride } => {
            let (size, align) = size_and_align(interface, element, uniform, &format!("{path}[]"));
            assert_eq!(stride, size.next_multiple_of(align), "the stride of {path}");
            assert!(!uniform || stride % 16 == 0, "the stride of {path}, in a uniform buffer");
            (stride * count.unwrap_or(1), align)
        }
        Type::Struct(index) => {
            let (mut end, mut struct_align) = (0u32, 1);
            for member in &interface.structs[index].members {
                let path = format!("{path}.{}", member.name);
                let (size, align) = size_and_align(interface, &member.ty, uniform, &path);
                assert_eq!(member.offset, end.next_multiple_of(align), "the offset of {path}");
                let is_aggregate = matches!(member.ty, Type::Array { .. } | Type::Struct(_));
                assert!(
                    !(uniform && is_aggregate) || member.offset % 16 == 0,
                    "{path} is misaligned"
                );
                (end, struct_align) = (member.offset + size, struct_align.max(align));
            }
            (end.next_multiple_of(struct_align), struct_align)
        }
        _ => panic!("{path} is a matrix, which naga does not store reliably"),
    }
}
