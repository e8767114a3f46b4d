//! Embeds a shader, and prints what the macro generated for it.

use std::mem::offset_of;

use include_hlsl::bytemuck::bytes_of;
use include_hlsl::include_hlsl;

include_hlsl!(mod shader, "particles.hlsl", stage = comp);

use shader::bindings::{Params, particles, sparks};

fn main() {
    println!("{} words of SPIR-V, workgroups of {:?}", shader::SPIRV.len(), shader::WORKGROUP_SIZE);

    println!("\nBindings");
    println!("  Params     set {}, binding {}", Params.set, Params.binding);
    println!("  particles  set {}, binding {}", particles.set, particles.binding);
    println!("  sparks     set {}, binding {}", sparks.set, sparks.binding);
    println!("  its count  set {}, binding {}", sparks.set, sparks.counter_binding);

    println!("\nParticle, {} bytes", size_of::<shader::Particle>());
    println!("  pos at {}", offset_of!(shader::Particle, pos));
    println!("  vel at {}", offset_of!(shader::Particle, vel));
    println!("  age at {}", offset_of!(shader::Particle, age));

    let params = shader::Params::new(0.016, [0.0, -9.8, 0.0]);
    println!("\n{params:?}\n  uploads as {:02x?}", bytes_of(&params));
}
