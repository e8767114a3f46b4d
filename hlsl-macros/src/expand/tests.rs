use proc_macro2::TokenStream;
use quote::quote;

const KERNEL: &str = "struct Item { float weight; }; RWStructuredBuffer<Item> items;
    [numthreads(8, 1, 1)] void main() { items[0].weight = 1; }";

/// Without spaces, which differ with how tokens were made.
fn text(tokens: TokenStream) -> String {
    tokens.to_string().replace(' ', "")
}

fn expanded(arguments: TokenStream) -> String {
    text(super::expand(arguments))
}

#[test]
fn an_expression_is_a_block_with_one_literal_and_no_other_crate() {
    let output = expanded(quote!(stage = comp, source = #KERNEL));
    assert!(output.starts_with('{') && output.ends_with("SPIRV}"), "{output}");
    assert_eq!(output.matches(r#"b"\x03\x02#\x07"#).count(), 1);
    assert!(!output.contains("include_hlsl"));
}

#[test]
fn a_module_keeps_its_header() {
    let output = expanded(quote!(#[cfg(unix)] pub(crate) mod sim, stage = comp, source = #KERNEL));
    assert!(output.contains(&text(quote!(#[cfg(unix)] pub(crate) mod sim))));
    assert!(output.contains(&text(quote!(
        pub const WORKGROUP_SIZE: [u32; 3] = [8, 1, 1];
    ))));
    assert!(output.contains(&text(quote!(pub struct Item))));
}

#[test]
fn an_error_stays_inside_what_was_asked_for() {
    let output = expanded(quote!(mod sim, stage = comp, source = "#error \"} fn text() {"));
    assert!(output.contains(r##"modsim{::core::compile_error!{"#error\"}fntext(){"##), "{output}");
    assert!(output.contains("pubconstSPIRV"));
    assert!(expanded(quote!("a.frag", colour = red)).ends_with("SPIRV}"));
}

#[test]
fn a_warning_is_a_deprecation() {
    let source = "float2 main(float4 v : V) : SV_Target { return v; }";
    assert!(
        expanded(quote!(stage = frag, source = #source)).contains("#[deprecated(note=\"`float4`")
    );
    assert!(
        !expanded(quote!(stage = frag, warnings = allow, source = #source)).contains("deprecated")
    );
}

#[test]
fn files_and_variables_are_watched_even_after_an_error() {
    let output = expanded(quote!(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"), stage = frag));
    assert!(output.contains("compile_error"));
    assert!(output.contains(&text(quote!(::core::option_env!("CARGO_MANIFEST_DIR")))));
    assert!(output.contains("include_bytes!") && output.contains("Cargo.toml\");"));
}

#[test]
fn a_user_s_path_means_what_it_means_beside_the_call() {
    let output = expanded(quote! {
        mod sim, stage = comp, source = #KERNEL, types = { Item = self::Mine }, crates = { include_hlsl = super::rt }
    });
    assert!(output.contains(&text(quote!(
        pub type Outer0 = super::super::Mine;
    ))));
    assert!(output.contains(&text(quote!(
        use super::super::super::rt as Outer1;
    ))));
    assert!(output.contains(&text(quote!(
        pub type Item = self::__outer::Outer0;
    ))));
}

#[test]
fn members_are_public_and_define_a_struct_once() {
    let output = expanded(quote! {
        mod all, stage = comp, source = #KERNEL, #[cfg(unix)] mod a {}, mod b {}, pub(super) mod c {},
    });
    assert_eq!(output.matches("pubstructItem").count(), 1);
    assert!(output.contains("super::b::Item;") && !output.contains("a::Item"), "{output}");
    assert!(output.contains("#[cfg(unix)]pubmoda{") && output.contains("pub(super)modc{"));
}

#[test]
fn wgsl_takes_the_place_of_the_words() {
    let output = expanded(quote!(stage = comp, host = webgpu, source = #KERNEL));
    assert!(output.starts_with("{\"") && output.contains("@workgroup_size(8"), "{output}");
    assert!(expanded(quote!("missing.comp", host = webgpu)).ends_with("\"\"}"));

    let source = KERNEL.replace("main", "filter");
    let output =
        expanded(quote!(mod a, comp = "filter", host = wgpu, output = wgsl, source = #source));
    assert!(output.contains("pubconstWGSL:&str=") && !output.contains("SPIRV"));
    assert!(
        output.contains(&text(quote!(
            pub const filter: &str = "filter_";
        ))),
        "{output}"
    );
    assert!(output.contains("ShaderSource::Wgsl"));
}

#[test]
fn a_host_must_read_the_output() {
    assert!(expanded(quote!(output = wgsl, source = "")).contains("needs`host=wgpu`"));
    assert!(expanded(quote!(output = spirv, host = webgpu, source = "")).contains("onlyWGSL"));
}

#[test]
fn a_normalised_image_needs_its_format() {
    let source =
        "RWTexture2D<snorm float2> flow; [numthreads(1, 1, 1)] void main() { flow[(uint2)0] = 1; }";
    let asks = |options| {
        expanded(quote!(stage = comp, source = #source, #options)).contains("needsitsformat")
    };
    assert!(asks(quote!()));
    assert!(!asks(quote!(storage_formats = { flow = Rg8Snorm })));
    assert!(!asks(quote!(args = "-fspv-use-unknown-image-format")));
}

#[test]
fn an_axis_that_changes_nothing_is_a_warning() {
    let source = "float4 main() : SV_Target {\n#ifdef LIT\nreturn 1;\n#endif\nreturn 0; }";
    let warns = |axis| {
        let output = expanded(quote!(mod a, stage = frag, source = #source, variants = { #axis }));
        output.contains("#[deprecated(note=\"`LIT`changesnothing")
    };
    assert!(warns(quote!(LIT = [0, 1])));
    assert!(!warns(quote!(LIT)));
}

#[test]
fn comments_and_hlsl_types_are_documentation() {
    let source = "/// A *thing*.\nstruct Item {\n/// ```\nhalf weight; };
        /// All of them.\nRWStructuredBuffer<Item> items;
        /// Weighs.\n[numthreads(8, 1, 1)] void main() { items[0].weight = 1; }";
    let output = expanded(quote!(mod a, stage = comp, source = #source));
    let lines = [r"A \*thing\*.", r"\`\`\`", "`half`, at byte 0.", "All of them.", "Weighs."];
    for line in lines.into_iter().chain(["`RWStructuredBuffer<Item> items`: set 0, binding 0."]) {
        assert!(output.contains(&text(quote!(#[doc = #line]))), "{line} in {output}");
    }
}

#[test]
fn debug_information_is_on_request() {
    let has_it = |options| {
        expanded(quote!(stage = comp, source = #KERNEL, #options)).contains("NonSemantic")
    };
    assert!(has_it(quote!(debug = true)) && !has_it(quote!(debug = false)));
}
