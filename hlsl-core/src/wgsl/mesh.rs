//! What mesh and amplification shaders give.
//!
//! The IR has an array for each output. WGSL has one variable in groupshared memory, with an array of
//! vertices, an array of primitives and the two counts.

use spirv::{BuiltIn, Decoration as Kind, StorageClass};

use super::Writer;
use super::memory::Shape;
use super::names::Names;
use super::stages::{Variable, builtin, decoration};
use super::syntax::Expr;
use crate::ir::{EntryPoint, Global, Value};
use crate::model::StageVariable;

fn is_of_primitive(global: &Global) -> bool {
    use BuiltIn::{PrimitiveLineIndicesEXT, PrimitivePointIndicesEXT, PrimitiveTriangleIndicesEXT};
    decoration(global, Kind::PerPrimitiveEXT).is_some()
        || matches!(
            builtin(global),
            Some(PrimitivePointIndicesEXT | PrimitiveLineIndicesEXT | PrimitiveTriangleIndicesEXT)
        )
}

impl Writer<'_> {
    /// Declares the variable, and returns the stage's attribute.
    pub(super) fn mesh_outputs(
        &mut self,
        entry: &EntryPoint,
        name: &str,
        described: &[StageVariable],
    ) -> String {
        self.enable("wgpu_mesh_shader");
        let variable = self.names.global("mesh");
        let outputs = self.globals_in(entry, StorageClass::Output);
        if !outputs.iter().any(|&id| self.module[id].builtin() == Some(BuiltIn::Position)) {
            self.loc = entry.loc;
            self.refuse("needs a mesh shader to have `vertices` with an `SV_Position`");
        }
        let mut arrays = Vec::new();
        for (array, one) in [("vertices", "vertex"), ("primitives", "primitive")] {
            let mut siblings = Names::default();
            let mut members = Vec::new();
            let mut count = 0;
            for &id in &outputs {
                let global = &self.module[id];
                if is_of_primitive(global) != (one == "primitive") {
                    continue;
                }
                count = self.cx.types.part_count(global.ty);
                let member = siblings.member(&self.port_name(global, described));
                let ty = self.ty(self.cx.types.part(global.ty, 0));
                members.push(format!("{} {member}: {ty}", self.port_attributes(global)));
                let expr = Expr::primary(&variable).dot(array);
                self.globals.insert(id, Variable { expr, shape: Shape::Member(member) });
            }
            let ty = self.record(&format!("{name}_{one}"), &members);
            arrays.push(format!("@builtin({array}) {array}: array<{ty}, {count}>"));
            arrays.push(format!("@builtin({one}_count) {one}_count: u32"));
        }
        let ty = self.record(&format!("{name}_output"), &arrays);
        self.out.variables += &format!("var<workgroup> {variable}: {ty};\n");
        self.function.mesh = variable;
        format!("@mesh({})", self.function.mesh)
    }

    pub(super) fn set_mesh_outputs(&mut self, vertices: Value, primitives: Value) {
        for (member, count) in [("vertex_count", vertices), ("primitive_count", primitives)] {
            let count = self.operand(count);
            self.line(format!("{}.{member} = {count}", self.function.mesh));
        }
    }

    /// What follows an amplification shader's parameters.
    pub(super) fn task_result(&mut self, entry: &EntryPoint) -> String {
        self.enable("wgpu_mesh_shader");
        if self.globals_in(entry, StorageClass::TaskPayloadWorkgroupEXT).is_empty() {
            self.loc = entry.loc;
            self.refuse("needs an amplification shader to call `DispatchMesh`");
        }
        self.function.ending = "return vec3u()".to_owned();
        " -> @builtin(mesh_task_size) vec3u".to_owned()
    }
}
