//! Holds generated structs against the module's decorations and against a driver.
//!
//! A buffer is filled with random bytes, and its scalars are listed three ways: as the Rust struct
//! prints them, as the decorations that rspirv reads place them, and as a shader reads them. The
//! lists agree only if every offset and stride does.
#![cfg(test)]

mod wgsl;

use std::fmt::{Debug, Write};

use hlsl_core::reflection::{Interface, ResourceKind, Scalar, Type};
use hlsl_tests::{Job, Random, Turn, compile};
use include_hlsl::bytemuck::{Pod, bytes_of, cast_slice_mut, pod_read_unaligned};
use include_hlsl::{Binding, F16, include_hlsl, kind};

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

struct Case {
    declarations: &'static str,
    flags: String,
    /// What rspirv reads from the macro's words.
    decorated: Interface,
}

/// One scalar of a buffer.
struct Leaf {
    /// How HLSL names it.
    path: String,
    scalar: Scalar,
    offset: usize,
}

impl Case {
    fn new(declarations: &'static str, layout: &str, words: &[u32]) -> Case {
        println!("{declarations}");
        let flags = format!("-T cs_6_2 -enable-16bit-types {layout}");
        Case { declarations, flags, decorated: hlsl_reflect::read_interface(words).unwrap() }
    }

    /// Two random elements for a buffer, once their type has been held against the decorations.
    fn buffer<K: kind::Buffer<Element: Pod + Debug>>(
        &self,
        name: &str,
        _: Binding<K>,
        fields: &[fn(&K::Element) -> usize],
    ) -> Vec<K::Element> {
        let elements = random_pair::<K::Element>(name.len() as u64);
        let (ty, stride) = element_type(&self.decorated, name);
        let Type::Struct(index) = *ty else { panic!("`{name}` holds no struct") };
        let value = &elements[0];
        // The module may split a member into several, where Vulkan would refuse it whole.
        let mut decorated = self.decorated.structs[index].members.iter();
        for field in fields {
            let offset = (field(value) - (&raw const *value).addr()) as u32;
            assert!(decorated.any(|member| member.offset == offset), "{name} at byte {offset}");
        }
        assert!(
            stride.is_none_or(|stride| stride as usize == size_of_val(value)),
            "{name}'s stride"
        );

        let printed = printed_scalars(value);
        let leaves = leaves(&self.decorated, ty, name);
        assert_eq!(leaves.len(), printed.len(), "{name}");
        for (leaf, printed) in leaves.iter().zip(printed) {
            let bytes = &bytes_of(value)[leaf.offset..];
            // SPIR-V has forgotten which words are `bool`s.
            let scalar = if printed.ends_with('e') { Scalar::Bool } else { leaf.scalar };
            assert_eq!(show(scalar, bytes), printed, "{}", leaf.path);
        }
        elements
    }

    /// Lets a shader list the scalars of both buffers, and copy their structs whole.
    fn run<C: Pod + Debug, S: Pod + Debug + PartialEq>(&self, constants: &[C], source: &[S]) {
        let shader = |body: &str, flags: &str| {
            let main = format!(
                "RWStructuredBuffer<double> list; [numthreads(1, 1, 1)] void main() {{ copy(); {body} }}"
            );
            compile(&format!("{}{main}", self.declarations), &format!("{} {flags}", self.flags))
        };
        let interface = shader("", "").interface;
        let mut all = leaves(&interface, element_type(&interface, "constants").0, "constants");
        all.extend(leaves(&interface, element_type(&interface, "source").0, "source[1]"));
        let mut body = String::new();
        for (index, Leaf { path, scalar, .. }) in all.iter().enumerate() {
            // A double holds 53 bits of an integer.
            let shift = if matches!(scalar, Scalar::I64 | Scalar::U64) { " >> 16" } else { "" };
            writeln!(body, "list[{index}] = (double)({path}{shift});").unwrap();
        }

        let for_wgpu = shader("", "--host wgpu");
        assert_eq!(for_wgpu.interface.structs, interface.structs, "no struct depends on the host");
        wgsl::assert_natural_layout(&hlsl_reflect::read_interface(&for_wgpu.words).unwrap());

        let expected = [printed_scalars(&constants[0]), printed_scalars(&source[1])];
        for flags in ["", "-Od", "--host wgpu"] {
            let results = Job::new(&shader(&body, flags))
                .buffer("constants", constants)
                .buffer("source", source)
                .buffer("copies", &[S::zeroed(); 2])
                .buffer("list", &vec![0u64; all.len()])
                .dispatch([1, 1, 1]);
            let listed = results.buffer::<f64>("list");
            for ((leaf, read), expected) in all.iter().zip(listed).zip(expected.concat()) {
                assert_eq!(read, as_listed(leaf.scalar, &expected), "{} {flags}", leaf.path);
            }
            let copies = results.buffer::<S>("copies");
            assert_eq!(printed_scalars(&copies[0]), expected[0], "a copy between layouts {flags}");
            assert_eq!(copies[1], source[1], "a copy {flags}");
        }
    }
}

fn random_pair<T: Pod>(seed: u64) -> Vec<T> {
    let mut elements = vec![T::zeroed(); 2];
    let mut random = Random(seed);
    // Such halves make ordinary floats of every width; the zeros make some `bool`s false.
    for chunk in cast_slice_mut::<_, u8>(&mut elements).chunks_mut(8) {
        let bits = random.bits() & 0x1fff_1fff_1fff_1fff | 0x2000_2000_2000_2000;
        let bits = if random.below(8) == 0 { 0 } else { bits };
        chunk.copy_from_slice(&bits.to_le_bytes()[..chunk.len()]);
    }
    elements
}

/// Holds the types that no binding names against `Structured`, which [`Case`] vouches for.
fn run_unbound<Loaded: Pod + Debug, Pointed: Pod + Debug, Structured: Pod + Debug>(
    source: &str,
    layout: &str,
) {
    println!("{source}");
    let shader = compile(source, &format!("-T cs_6_2 -enable-16bit-types {layout}"));
    let loaded = random_pair::<Loaded>(1);
    let pointed = random_pair::<Pointed>(2)[0];
    let turn = &mut Turn::start();
    let memory = turn.buffer(bytes_of(&pointed));
    let results = Job::new(&shader)
        .push(&memory.address)
        .buffer("bytes", &loaded)
        .buffer("stored", &[Loaded::zeroed(); 2])
        .buffer("copies", &[Structured::zeroed(); 2])
        .dispatch_in(turn, [1, 1, 1]);
    let copies = results.buffer::<Structured>("copies");
    assert_eq!(printed_scalars(&copies[0]), printed_scalars(&loaded[1]), "a load");
    assert_eq!(printed_scalars(&copies[1]), printed_scalars(&pointed), "a pointer");
    let stored = results.buffer::<Loaded>("stored")[0];
    assert_eq!(printed_scalars(&stored), printed_scalars(&pointed), "a store");
}

/// A buffer's struct, and its stride if it is an array of them.
fn element_type<'a>(interface: &'a Interface, name: &str) -> (&'a Type, Option<u32>) {
    let resource = interface.resources.iter().find(|resource| resource.name == name).unwrap();
    let ResourceKind::Buffer(buffer) = &resource.kind else { panic!("`{name}` is no buffer") };
    match &buffer.contents {
        Type::Array { element, stride, .. } => (element, Some(*stride)),
        ty => (ty, None),
    }
}

/// The scalars of a type, in the order of memory.
fn leaves(interface: &Interface, ty: &Type, path: &str) -> Vec<Leaf> {
    let part = |ty: &Type, step: String, offset: u32| {
        let leaves = leaves(interface, ty, &format!("{path}{step}")).into_iter();
        leaves.map(move |leaf| Leaf { offset: leaf.offset + offset as usize, ..leaf })
    };
    match *ty {
        Type::Scalar(scalar) => vec![Leaf { path: path.to_owned(), scalar, offset: 0 }],
        Type::Enum(_) => leaves(interface, &Type::Scalar(Scalar::I32), path),
        Type::Vector(scalar, count) => {
            let lane = |i| part(&Type::Scalar(scalar), format!("[{i}]"), i * scalar.size());
            (0..count).flat_map(lane).collect()
        }
        Type::Matrix { scalar, rows, columns, row_major, stride } => {
            let length = if row_major { columns } else { rows };
            let cell = |index| {
                let (outer, inner) = (index / length, index % length);
                let (row, column) = if row_major { (outer, inner) } else { (inner, outer) };
                let offset = outer * stride + inner * scalar.size();
                part(&Type::Scalar(scalar), format!("[{row}][{column}]"), offset)
            };
            (0..rows * columns).flat_map(cell).collect()
        }
        Type::Array { ref element, count, stride } => {
            (0..count.unwrap()).flat_map(|i| part(element, format!("[{i}]"), i * stride)).collect()
        }
        Type::Struct(index) => {
            // A struct that the compiler has split up holds its gaps as members.
            let members = interface.structs[index].members.iter();
            let members = members.filter(|member| !member.name.starts_with("pad"));
            members.flat_map(|m| part(&m.ty, format!(".{}", m.name), m.offset)).collect()
        }
        _ => panic!("{path} has an unknown type"),
    }
}

/// The scalar at the start of `bytes`, as `Debug` prints it.
fn show(scalar: Scalar, bytes: &[u8]) -> String {
    fn debug<T: Pod + Debug>(bytes: &[u8]) -> String {
        format!("{:?}", pod_read_unaligned::<T>(&bytes[..size_of::<T>()]))
    }
    match scalar {
        Scalar::Bool => debug::<include_hlsl::Bool>(bytes),
        Scalar::F16 => debug::<F16>(bytes),
        Scalar::F32 => debug::<f32>(bytes),
        Scalar::F64 => debug::<f64>(bytes),
        // The sign bit is never set.
        _ if scalar.size() == 2 => debug::<u16>(bytes),
        _ if scalar.size() == 4 => debug::<u32>(bytes),
        _ => debug::<u64>(bytes),
    }
}

/// A printed scalar as the shader lists it.
fn as_listed(scalar: Scalar, printed: &str) -> f64 {
    match scalar {
        Scalar::Bool => f64::from(printed == "true"),
        Scalar::F16 | Scalar::F32 => printed.parse::<f32>().unwrap().into(),
        Scalar::I64 | Scalar::U64 => (printed.parse::<u64>().unwrap() >> 16) as f64,
        _ => printed.parse().unwrap(),
    }
}

fn printed_scalars(value: &dyn Debug) -> Vec<String> {
    let text = format!("{value:?}");
    let words = text.split([' ', ',', '[', ']', '(', ')']);
    let scalars = words.filter(|word| word.parse::<f64>().is_ok() || word.parse::<bool>().is_ok());
    scalars.map(str::to_owned).collect()
}
