use ash::vk;
use include_hlsl::include_hlsl;

include_hlsl!(mod shader, "plain.hlsl", host = ash);

use shader::host::{Set0, counter, storage_buffer, uniform_buffer};

fn wrong_element(buffer: vk::Buffer, right: Set0) -> Set0 {
    Set0 { lights: storage_buffer::<f32>(buffer, 0, 1), ..right }
}

fn uniform_for_storage(buffer: vk::Buffer, right: Set0) -> Set0 {
    Set0 { lights: uniform_buffer::<shader::Light>(buffer, 0), ..right }
}

fn missing_binding(buffer: vk::Buffer) -> Set0 {
    Set0 { lights: storage_buffer(buffer, 0, 1), lights_counter: counter(buffer, 16) }
}

fn missing_counter(buffer: vk::Buffer) -> Set0 {
    Set0 { Scene: uniform_buffer(buffer, 0), lights: storage_buffer(buffer, 16, 1) }
}

fn main() {}
