//! What a debugger is told of scopes, calls and variables.

use hlsl_tests::{compile, disassemble, evaluate};

const DEBUG: &str = "-T cs_6_0 -fspv-debug=vulkan-with-source";

const SHADER: &str = "RWStructuredBuffer<float> result;
struct Light { float3 color; float power; };
static int calls;
groupshared float tile[2];
float shade(Light light, inout float total) {
    float glow = light.color.y * light.power;
    float unused = sqrt(glow);
    calls++;
    total += glow;
    return total;
}
[numthreads(1, 1, 1)] void main() {
    Light light = { 1, result[0] + 3, 5, result[1] + 7 };
    tile[0] = 1;
    float total = tile[0];
    for (int i = 0; i < 2; i++)
        result[i] = shade(light, total);
}";

/// A disassembly, by its instructions' words.
struct Listing(Vec<Vec<String>>);

impl Listing {
    fn of(source: &str, flags: &str) -> Self {
        let text = disassemble(&compile(source, flags).words);
        Listing(text.lines().map(|it| it.split_whitespace().map(String::from).collect()).collect())
    }

    /// What follows `ID =`.
    fn definition(&self, id: &str) -> &[String] {
        &self.0.iter().find(|words| words.first().is_some_and(|it| it == id)).unwrap()[2..]
    }

    /// The operands of each debug instruction of this kind.
    fn all(&self, kind: &str) -> impl Iterator<Item = &[String]> {
        let is_it = move |words: &&Vec<String>| words.get(5).is_some_and(|it| it == kind);
        self.0.iter().filter(is_it).map(|words| &words[6..])
    }

    /// Of a debug instruction whose first operand is its name.
    fn name(&self, id: &str) -> &str {
        self.definition(&self.definition(id)[4])[1].trim_matches('"')
    }

    /// The opcodes of all that a variable is said to hold, or to lie in.
    fn sources_of(&self, variable: &str) -> Vec<&str> {
        let described = self.all("DebugValue").chain(self.all("DebugDeclare"));
        let own = described.filter(|operands| self.name(&operands[0]) == variable);
        own.map(|operands| self.definition(&operands[1])[0].as_str()).collect()
    }
}

#[test]
fn the_values_are_the_same_with_it() {
    assert_eq!(evaluate::<f32>(SHADER, DEBUG, 2), [22.0, 43.0]);
}

#[test]
fn an_inlined_call_has_its_function_and_its_line() {
    let listing = Listing::of(SHADER, DEBUG);
    let inlined = listing.all("DebugScope").find(|operands| operands.len() == 2).unwrap();
    assert_eq!(listing.name(&inlined[0]), "shade");
    assert_eq!(listing.definition(&inlined[1])[3..5], ["DebugInlinedAt", "%uint_17"]);
    assert_eq!(listing.name(&listing.all("DebugEntryPoint").next().unwrap()[0]), "main");
    assert_eq!(listing.all("DebugGlobalVariable").count(), 1);
}

#[test]
fn optimised_code_shows_the_variables_that_survive() {
    let listing = Listing::of(SHADER, DEBUG);
    assert_eq!(listing.sources_of("glow"), ["OpFMul"]);
    assert_eq!(listing.sources_of("i"), ["OpConstant", "OpPhi"]);
    assert!(listing.sources_of("total").contains(&"OpFAdd"));
    assert_eq!(listing.sources_of("unused"), [""; 0]);
}

#[test]
fn a_value_that_was_optimised_away_hides_the_one_before() {
    let source = "RWStructuredBuffer<float> result; [numthreads(1, 1, 1)] void main() {
        float x = result[0]; result[1] = x; x = sqrt(x); result[2] = 1; }";
    assert_eq!(Listing::of(source, DEBUG).sources_of("x"), ["OpLoad", "OpUndef"]);
}

#[test]
fn unoptimised_code_shows_every_variable() {
    let listing = Listing::of(SHADER, &format!("{DEBUG} -Od"));
    assert_eq!(listing.sources_of("unused"), ["OpExtInst"]);
    for in_memory in ["i", "calls"] {
        assert_eq!(listing.sources_of(in_memory), ["OpVariable"]);
    }
}

#[test]
fn a_variable_that_nothing_uses_costs_no_binding_capability_or_error() {
    let source = "RWStructuredBuffer<float> result; StructuredBuffer<float> unbound;
        Texture2D image; SamplerState state;
        [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
            float a = unbound[0]; double b = result[0]; float c = WaveActiveSum(result[0]);
            float4 d = image.SampleLevel(state, 0, 0, int2(i, 0));
            result[1] = 1;
        }";
    let plain = compile(source, "-T cs_6_0 -Od").interface;
    let described = compile(source, &format!("{DEBUG} -Od")).interface;
    assert_eq!(described.resources, plain.resources);
    assert_eq!(described.capabilities, plain.capabilities);
}

#[test]
fn wgpu_gets_names_and_lines() {
    let text = disassemble(&compile(SHADER, &format!("{DEBUG} -Od --host wgpu")).words);
    assert!(text.contains("OpName %total \"total\"") && text.contains("OpLine"), "{text}");
    assert!(!text.contains("NonSemantic"), "{text}");
}
