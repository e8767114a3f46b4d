//! What wgpu cannot do with a texture, where that shows only once the declaration is known.

use spirv::Op as Spv;

use super::live::Live;
use crate::context::Context;
use crate::ir::{Module, Op, Value};

pub(super) fn check(cx: &mut Context, module: &Module, live: &Live) {
    for &value in &live.uses {
        if let Some((resource, fault)) = fault(module, value) {
            let name = cx.names.text(module.resources[resource as usize].name);
            cx.reporter.error(
                module.inst(value).loc,
                format!("wgpu cannot {}", fault.replace("{}", name)),
            );
        }
    }
}

fn fault(module: &Module, value: Value) -> Option<(u32, &'static str)> {
    let inst = module.inst(value);
    let image = module.unwrapped(*module.args(value).first().filter(|_| inst.op == Op::Spirv)?);
    let resource = module.resource_of(image)?;
    let is_depth = module.resources[resource as usize].usage.compared;
    let has_bias = || {
        inst.len > 2
            && module.inst(module.arg(value, 2)).imm & spirv::ImageOperands::BIAS.bits() != 0
    };
    let fault = match Spv::from_u32(inst.imm)? {
        _ if module.op(image) == Op::Element => {
            "load from, store to or measure an element of the array of textures `{}`; it can only sample one"
        }
        Spv::ImageSampleDrefImplicitLod
        | Spv::ImageSampleDrefExplicitLod
        | Spv::ImageDrefGather
            if module
                .args(image)
                .iter()
                .any(|&part| module.op(module.unwrapped(part)) == Op::Element) =>
        {
            "compare against `{}` when the texture or its sampler is an element of an array"
        }
        Spv::ImageSampleExplicitLod if is_depth => {
            "sample `{}` at a level or gradient, as it is also compared against; declare the texture twice"
        }
        Spv::ImageSampleImplicitLod if is_depth && has_bias() => {
            "sample `{}` with a bias, as it is also compared against; declare the texture twice"
        }
        Spv::ImageGather if is_depth => {
            "gather colours from `{}`, as it is also compared against; declare the texture twice"
        }
        _ => return None,
    };
    Some((resource, fault))
}
