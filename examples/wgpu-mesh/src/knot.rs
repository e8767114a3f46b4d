//! The mesh and its texture.

use std::f32::consts::TAU;

use glam::{Vec3, vec2, vec3};

use crate::lit::Vertex;

const ALONG: u32 = 256;
const AROUND: u32 = 32;

/// A tube around a trefoil knot, with its indices.
pub fn mesh() -> (Vec<Vertex>, Vec<u32>) {
    let curve = |u: f32| {
        let (turn, twist) = (2.0 * TAU * u, 3.0 * TAU * u);
        let radius = 1.0 + 0.45 * twist.cos();
        vec3(radius * turn.cos(), radius * turn.sin(), 0.5 * twist.sin())
    };
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for ring in 0..=ALONG {
        let u = ring as f32 / ALONG as f32;
        let tangent = (curve(u + 0.001) - curve(u - 0.001)).normalize();
        let side = tangent.cross(Vec3::Z).normalize();
        for spoke in 0..=AROUND {
            let v = spoke as f32 / AROUND as f32;
            let normal = side * (TAU * v).cos() + tangent.cross(side) * (TAU * v).sin();
            vertices.push(Vertex::new(curve(u) + 0.29 * normal, normal, vec2(18.0 * u, 2.0 * v)));
            if ring < ALONG && spoke < AROUND {
                let here = ring * (AROUND + 1) + spoke;
                let ahead = here + AROUND + 1;
                indices.extend([here, here + 1, ahead, ahead, here + 1, ahead + 1]);
            }
        }
    }
    (vertices, indices)
}

/// Diagonal stripes that tile, `size` texels square.
pub fn stripes(size: u32) -> Vec<u8> {
    let texel = |index: u32| match (index % size + index / size) % size < size / 2 {
        true => [230, 90, 40, 255],
        false => [245, 235, 215, 255],
    };
    (0..size * size).flat_map(texel).collect()
}
