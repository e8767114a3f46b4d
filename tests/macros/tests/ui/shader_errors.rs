// Each of the shader's errors is shown once, and nothing that uses the module fails because of it.
use include_hlsl::include_hlsl;

include_hlsl!(mod lit, "broken.frag");

use lit::bindings::light;

const WORDS: &[u32] = include_hlsl!(stage = frag, source = r#"
    #error "); fn text_stays_text() {} //
"#);

fn main() {
    let value: lit::Light = lit::Light::new([0.0; 3]);
    println!("{value:?} {} {}", light.binding, lit::SPIRV.len() + WORDS.len());
}
