//! What an interface says beyond bindings and layouts.

use hlsl_core::reflection::{Interface, Need, ResourceKind, Struct, Type};
use hlsl_core::{Library, Shader, Source, compile_library};

use crate::{Memory, compile, options};

fn interface(text: &str, args: &str) -> Interface {
    compile(&[("a.comp", text)], args).unwrap_or_else(|error| panic!("{error}")).interface
}

fn record<'a>(interface: &'a Interface, name: &str) -> &'a Struct {
    interface.structs.iter().find(|it| it.name == name).unwrap()
}

fn offsets(record: &Struct) -> Vec<u32> {
    record.members.iter().map(|member| member.offset).collect()
}

#[test]
fn comments_and_spellings_reach_the_interface_whatever_the_line_endings() {
    let text = "
        ////////
        /// A lamp.
        ///
        ///   Indented.
        struct Lamp { float3 at;
            /// In lumens.
            half power;
            row_major float2x2 turn[2]; ///< Its turns.
            // Plain.
            uint kind;
        };
        /// All of them.
        [[vk::binding(3)]]
        RWStructuredBuffer<Lamp> lamps[2];
        /// How many.
        static const uint COUNT = 2;
        /// Dims them.
        [numthreads(1, 1, 1)] [WaveSize(32)]
        void main() { lamps[1][0].power = 0; }";
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let interface = interface(&text, "");
        let lamp = record(&interface, "Lamp");
        assert_eq!(lamp.about.doc, "A lamp.\n\n  Indented.");
        let members = lamp.members.iter().map(|it| (&*it.about.hlsl_type, &*it.about.doc));
        assert_eq!(
            members.collect::<Vec<_>>(),
            [
                ("float3", ""),
                ("half", "In lumens."),
                ("row_major float2x2[2]", "Its turns."),
                ("uint", "")
            ]
        );
        assert_eq!(interface.resources[0].about.doc, "All of them.");
        assert_eq!(interface.resources[0].about.hlsl_type, "RWStructuredBuffer<Lamp>[2]");
        assert_eq!(interface.constants[0].about.doc, "How many.");
        assert_eq!(interface.entry_points[0].about.doc, "Dims them.");
        assert_eq!(interface.entry_points[0].subgroup_size, Some(32));
    }
}

#[test]
fn initialisers_are_bytes_in_their_buffer_s_layout() {
    let text = "
        struct Flags { uint low : 4; uint high : 4; bool on; };
        const float HALF = 0.5;
        float whole = HALF * 2;
        cbuffer Knobs { float2x2 turn = { 1, 2, 3, 4 }; float steps[2] = { 5, 6 }; float unset;
                        Flags flags = { 1, 15, true }; };
        RWBuffer<float> result;
        [numthreads(1, 1, 1)] void main(uniform float gain = 7) { result[0] = whole * unset * gain; }";
    let interface = interface(text, "");
    let initial = |name, member: usize| {
        let bytes = record(&interface, name).members[member].initial.as_ref()?;
        Some(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect::<Vec<_>>())
    };
    let floats = |values: &[f32]| Some(values.iter().map(|value| value.to_bits()).collect());
    assert_eq!(initial("$Globals", 0), floats(&[0.5]));
    assert_eq!(initial("$Globals", 1), floats(&[1.0]));
    assert_eq!(initial("Knobs", 0), floats(&[1.0, 3.0, 0.0, 0.0, 2.0, 4.0, 0.0, 0.0]));
    assert_eq!(initial("Knobs", 1), floats(&[5.0, 0.0, 0.0, 0.0, 6.0, 0.0, 0.0, 0.0]));
    assert_eq!(initial("Knobs", 2), None);
    assert_eq!(initial("Knobs", 3), Some(vec![0xF1, 1, 0, 0]));
    assert_eq!(initial("$Params", 0), floats(&[7.0]));
}

#[test]
fn a_library_keeps_an_initialiser_without_a_warning_or_refuses_it() {
    let library = |initializer: &str| {
        let text = format!(
            "float base; float gain = {initializer}; RWBuffer<float> result;
             [numthreads(1, 1, 1)] void main() {{ result[0] = gain; }}"
        );
        let shader = Shader::new("a", Source::text("a.comp", text), options(""));
        compile_library(&Library::new(vec![shader]), &Memory::<&str>(&[]))
    };
    assert_eq!(library("2").unwrap().warnings, []);
    let error = library("base * 2").unwrap_err().to_string();
    assert!(error.contains("`Default` cannot hold the initialiser of `gain`"), "{error}");
}

#[test]
fn raw_loads_and_stores_name_their_structs_in_their_own_layout() {
    let text = "
        struct Pair { float first; float4 second; };
        struct Stored { float2x3 turn; };
        struct Far { float first; float4 second; };
        StructuredBuffer<Pair> pairs; RWByteAddressBuffer bytes;
        [numthreads(1, 1, 1)] void main() {
            bytes.Store<Stored>(0, (Stored)(pairs[0].first + bytes.Load<Pair[2]>(0)[1].first));
            bytes.Store(64, vk::RawBufferLoad<Far>(bytes.Load<uint64_t>(8)).first);
        }";
    for (args, by_rows) in [("", false), ("-fspv-use-legacy-buffer-matrix-order", true)] {
        let interface = interface(text, args);
        let raw = |name| {
            let mut all = interface.raw_structs.iter().map(|&at| &interface.structs[at]);
            all.find(|it| it.name == name).unwrap()
        };
        assert_eq!(interface.raw_structs.len(), 3);
        assert_eq!(offsets(record(&interface, "Pair")), [0, 16]);
        assert_eq!(offsets(raw("Pair")), [0, 4]);
        assert_eq!(offsets(raw("Far")), [0, 16]);
        let turn = &raw("Stored").members[0].ty;
        assert!(matches!(*turn, Type::Matrix { row_major, .. } if row_major == by_rows));
    }
}

#[test]
fn a_pointer_names_its_pointee_which_may_point_to_itself() {
    let text = "
        struct Node;
        struct Node { float value; vk::BufferPointer<Node> next; };
        struct Total { uint sum; };
        struct Push { vk::BufferPointer<Node> head; uint64_t total; };
        [[vk::push_constant]] Push push;
        [numthreads(1, 1, 1)] void main() {
            vk::BufferPointer<Total>(push.total).Get().sum = push.head.Get().next.Get().value;
        }";
    let interface = interface(text, "");
    let pointer = Type::Pointer("Node".into());
    assert_eq!(record(&interface, "Push").members[0].ty, pointer);
    let Some(&Type::Struct(node)) = interface.pointee("Node") else { panic!("no pointee") };
    assert_eq!(interface.structs[node].members[1].ty, pointer);
    assert!(interface.pointee("Total").is_some());
}

#[test]
fn an_image_says_whether_its_format_is_a_guess() {
    let text = "RWTexture2D<unorm float4> bare; RWTexture2D<float4> plain;
        [[vk::image_format(\"rgba8\")]] RWTexture2D<unorm float4> stated;
        [numthreads(1, 1, 1)] void main() {}";
    let interface = interface(text, "-fspv-preserve-bindings");
    let flags = interface.resources.iter().map(|resource| match &resource.kind {
        ResourceKind::Image(image) => (image.normalized, image.format_is_guessed),
        _ => unreachable!(),
    });
    assert_eq!(flags.collect::<Vec<_>>(), [(true, true), (false, true), (true, false)]);
}

#[test]
fn a_layout_needs_only_what_it_uses() {
    let needs = |members: &str, args| {
        let text = format!(
            "struct S {{ {members} }}; RWStructuredBuffer<S> s;
             [numthreads(1, 1, 1)] void main() {{ s[0].a = 1; }}"
        );
        interface(&text, args).needs
    };
    assert_eq!(needs("float3 b; float a;", ""), []);
    assert_eq!(needs("float a; float3 b;", ""), [Need::RelaxedBlockLayout]);
    assert_eq!(needs("float a; float3 b;", "-fvk-use-gl-layout"), []);
    assert_eq!(needs("float a; float4 b;", "-fvk-use-dx-layout"), [Need::ScalarBlockLayout]);
}
