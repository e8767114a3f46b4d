use include_hlsl::include_hlsl;

#[repr(C)]
struct Inner {
    counts: [[f32; 2]; 2],
}

#[repr(C)]
struct Own {
    cell: glam::Vec4,
    table: glam::Mat4,
    inner: [Inner; 1],
    weight: u32,
    index: i32,
    right: glam::Vec2,
}

include_hlsl!(mod shader, "own_scalars.frag", types = { Item = Own });

fn main() {}
