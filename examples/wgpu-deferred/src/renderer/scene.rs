//! What is drawn: a ring of columns at sunset, with lamps, in a field of stones.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::camera::rh::proj::directx::{orthographic, perspective};
use glam::camera::rh::view::look_at_mat4;
use glam::{Quat, Vec3, vec3};

use super::meshes::Meshes;
use super::shaders::gbuffer::Variant;
use super::shaders::{Draw, Frame, Instance, Light};

const PLAIN: Variant = Variant { TILED: false, GLOWING: false };
const TILED: Variant = Variant { TILED: true, ..PLAIN };
const GLOWING: Variant = Variant { GLOWING: true, ..PLAIN };

const MARBLE: Vec3 = vec3(0.8, 0.74, 0.66);
const COLUMNS: u32 = 12;

#[derive(Default)]
pub struct Scene {
    pub meshes: Meshes,
    pub instances: Vec<Instance>,
    pub lights: Vec<Light>,
    /// One for each batch of instances, which have a mesh and a material in common.
    pub draws: Vec<Draw>,
    pub materials: Vec<Variant>,
    /// How far the camera has gone around the ring, in radians.
    pub orbit: f32,
}

impl Scene {
    pub fn new() -> Self {
        let mut scene = Scene::default();
        let sphere = scene.meshes.sphere();
        let cylinder = scene.meshes.cylinder();
        let cube = scene.meshes.cube();

        let ground = thing(-Vec3::Y, vec3(300.0, 1.0, 300.0), vec3(0.30, 0.28, 0.29), 0.33);
        scene.add(&cube, TILED, [ground]);
        scene.add(&cube, PLAIN, (0..COLUMNS).flat_map(masonry).chain((0..600).map(stone)));
        let shaft = |index| thing(column(index, 2.3), vec3(0.33, 2.0, 0.33), MARBLE, 0.5);
        let step = |(radius, top)| thing(Vec3::ZERO, vec3(radius, top, radius), MARBLE, 0.5);
        let steps = [(2.2, 0.15), (1.7, 0.3), (1.2, 0.45)].map(step);
        scene.add(&cylinder, PLAIN, (0..COLUMNS).map(shaft).chain(steps));
        let globe = thing(1.7 * Vec3::Y, Vec3::splat(1.25), vec3(0.03, 0.22, 0.32), 0.22);
        scene.add(&sphere, PLAIN, [globe]);

        let lamps = Vec::from_iter((0..9).map(lamp));
        scene.lights.extend(lamps.iter().map(|it| Light::new(it.position, 5.0 * it.color)));
        scene.add(&sphere, GLOWING, lamps);
        scene
    }

    fn add(
        &mut self,
        mesh: &Range<u32>,
        material: Variant,
        instances: impl IntoIterator<Item = Instance>,
    ) {
        let batch = self.draws.len() as u32;
        self.draws.push(Draw {
            index_count: mesh.len() as u32,
            first_index: mesh.start,
            list_start: self.instances.len() as u32,
            ..Default::default()
        });
        self.materials.push(material);
        self.instances.extend(instances.into_iter().map(|it| Instance { batch, ..it }));
    }

    pub fn frame(&self, aspect: f32) -> Frame {
        let eye = Quat::from_rotation_y(self.orbit) * vec3(0.0, 3.2, 16.5);
        let camera =
            perspective(0.62, aspect, 0.5, 400.0) * look_at_mat4(eye, 2.1 * Vec3::Y, Vec3::Y);
        let to_sun = vec3(-0.85, 0.26, -0.7).normalize();
        let sun = orthographic(-30.0, 30.0, -12.0, 12.0, 0.0, 120.0)
            * look_at_mat4(60.0 * to_sun, Vec3::ZERO, Vec3::Y);
        Frame {
            view_projections: [camera, sun],
            unprojection: camera.inverse(),
            eye,
            light_count: self.lights.len() as u32,
            to_sun,
            instance_count: self.instances.len() as u32,
        }
    }
}

fn thing(position: Vec3, scale: Vec3, color: Vec3, roughness: f32) -> Instance {
    Instance { position, scale, color, roughness, ..Default::default() }
}

fn around(angle: f32, radius: f32, height: f32) -> Vec3 {
    vec3(radius * angle.sin(), height, radius * angle.cos())
}

fn column_angle(index: u32) -> f32 {
    TAU * (index as f32 + 0.5) / COLUMNS as f32
}

fn column(index: u32, height: f32) -> Vec3 {
    around(column_angle(index), 6.0, height)
}

/// A column's base and capital, and the beam to the next.
fn masonry(index: u32) -> [Instance; 3] {
    let block = |position, scale, turn| Instance { turn, ..thing(position, scale, MARBLE, 0.6) };
    let slab = vec3(0.48, 0.15, 0.48);
    let turn = column_angle(index);
    let between = column(index, 4.8).midpoint(column(index + 1, 4.8));
    [
        block(column(index, 0.15), slab, turn),
        block(column(index, 4.45), slab, turn),
        block(between, vec3(1.6, 0.2, 0.36), turn.midpoint(column_angle(index + 1))),
    ]
}

/// They lie on a spiral, and most are out of sight.
fn stone(index: u32) -> Instance {
    let random = |seed: f32| (index as f32 * seed).fract();
    let radius = 19.0 + 2.6 * (index as f32).sqrt();
    let width = 0.25 + 0.5 * random(0.755);
    let scale = vec3(width, 0.2 + radius / 14.0 * random(0.57).powi(4), width);
    let position = around(2.399_963 * index as f32, radius, 0.0);
    Instance { turn: TAU * random(0.317), ..thing(position, scale, 0.4 * MARBLE, 0.7) }
}

fn lamp(index: u32) -> Instance {
    let colors = [vec3(1.0, 0.42, 0.08), vec3(0.08, 0.6, 1.0), vec3(1.0, 0.12, 0.4)];
    let position = around(TAU * (index as f32 + 0.3) / 9.0, 3.7, 0.6 + 0.25 * (index % 2) as f32);
    thing(position, Vec3::splat(0.15), colors[index as usize % 3], 1.0)
}
