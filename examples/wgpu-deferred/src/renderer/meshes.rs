//! A few shapes, in one list of vertices and one of indices.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use glam::{Vec2, Vec3, vec2, vec3};

use super::shaders::Vertex;

#[derive(Default)]
pub struct Meshes {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

/// Each method adds a shape, and gives its indices.
impl Meshes {
    pub fn sphere(&mut self) -> Range<u32> {
        let normals = (0..=16).map(|step| Vec2::from_angle(PI * (step as f32 / 16.0 - 0.5)));
        self.lathe(32, &Vec::from_iter(normals.map(|normal| [normal, normal])))
    }

    pub fn cylinder(&mut self) -> Range<u32> {
        let outline = [
            [vec2(0.0, -1.0), -Vec2::Y],
            [vec2(1.0, -1.0), -Vec2::Y],
            [vec2(1.0, -1.0), Vec2::X],
            [vec2(1.0, 1.0), Vec2::X],
            [vec2(1.0, 1.0), Vec2::Y],
            [vec2(0.0, 1.0), Vec2::Y],
        ];
        self.lathe(48, &outline)
    }

    pub fn cube(&mut self) -> Range<u32> {
        let start = self.indices.len() as u32;
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let across = vec3(normal.y, normal.z, normal.x);
            let along = normal.cross(across);
            let corners = [-across - along, -across + along, across - along, across + along];
            self.grid(2, corners.map(|corner| Vertex::new(normal + corner, normal)).into());
        }
        start..self.indices.len() as u32
    }

    /// Turns an outline of points and normals around the vertical.
    fn lathe(&mut self, sides: usize, outline: &[[Vec2; 2]]) -> Range<u32> {
        let mut vertices = Vec::new();
        for side in 0..=sides {
            let out = Vec2::from_angle(TAU * side as f32 / sides as f32);
            let turn = |it: Vec2| vec3(it.x * out.x, it.y, it.x * out.y);
            vertices
                .extend(outline.iter().map(|&[at, normal]| Vertex::new(turn(at), turn(normal))));
        }
        self.grid(outline.len() as u32, vertices)
    }

    /// Joins rows of `width` vertices with triangles.
    fn grid(&mut self, width: u32, vertices: Vec<Vertex>) -> Range<u32> {
        let start = self.indices.len() as u32;
        let first = self.vertices.len() as u32;
        for corner in (0..vertices.len() as u32 - width).filter(|it| (it + 1) % width != 0) {
            self.indices.extend([0, 1, width, width, 1, width + 1].map(|it| first + corner + it));
        }
        self.vertices.extend(vertices);
        start..self.indices.len() as u32
    }
}
