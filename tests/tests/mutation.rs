//! A half-typed shader gives an error or a valid module, never a fault of the compiler's.

use std::collections::HashSet;

use hlsl_core::{FileSystem, Source};
use hlsl_tests::{Random, WGSL, options, validate, validate_wgsl};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../hlsl-core/tests/shaders");
const MUTATIONS: u64 = 300;

/// Words, runs of blanks and single marks, which join to the text again.
fn pieces(text: &str) -> Vec<&str> {
    let class = |c: char| (c.is_alphanumeric() || c == '_', c.is_whitespace());
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let ends = |c| class(c) != class(first) || class(c) == (false, false);
        let length = rest[1..].find(ends).map_or(rest.len(), |length| length + 1);
        pieces.push(&rest[..length]);
        rest = &rest[length..];
    }
    pieces
}

fn mutate(pieces: &[&str], random: &mut Random) -> String {
    let mut pieces = pieces.to_vec();
    let tokens: Vec<usize> = (0..pieces.len()).filter(|&i| !pieces[i].trim().is_empty()).collect();
    let is_word = |&at: &usize| pieces[at].starts_with(char::is_alphanumeric);
    let words: Vec<usize> = tokens.iter().copied().filter(is_word).collect();
    let (at, other) = (random.pick(&tokens), random.pick(&tokens));
    match random.below(6) {
        0 => pieces.truncate(at),
        1 => pieces[at] = "",
        2 => pieces.insert(at, pieces[other]),
        3 => pieces.swap(at, other),
        // A word for a word most often gets past the parser.
        _ => pieces[random.pick(&words)] = pieces[random.pick(&words)],
    }
    pieces.concat()
}

/// It may be refused. If it is not, naga must take it.
fn survives_as_wgsl(name: &str, text: &str) {
    match hlsl_core::compile(&Source::text(name, text), &options(WGSL), &FileSystem) {
        Ok(compiled) => validate_wgsl(&compiled.wgsl.unwrap()),
        Err(error) => assert!(!error.to_string().contains("internal compiler"), "{error}\n{text}"),
    }
}

fn survives(name: &str) {
    let read = |name| std::fs::read_to_string(format!("{FOLDER}/{name}")).unwrap();
    let text = read(name).replace("#include \"common.hlsli\"", &read("common.hlsli"));
    let (pieces, options) = (pieces(&text), options(""));
    let compile = |text: &str| hlsl_core::compile(&Source::text(name, text), &options, &FileSystem);
    let whole = compile(&text).unwrap_or_else(|error| panic!("{error}")).words;
    validate(&whole, &options);
    let mut validated = HashSet::from([whole]);
    for seed in 0..MUTATIONS {
        let text = mutate(&pieces, &mut Random(seed));
        match compile(&text) {
            Ok(compiled) if validated.insert(compiled.words.clone()) => {
                println!("validating seed {seed}");
                validate(&compiled.words, &options);
                survives_as_wgsl(name, &text);
            }
            Ok(_) => {}
            Err(error) => {
                assert!(!error.to_string().contains("internal compiler"), "{error}\n{text}")
            }
        }
    }
    assert!(validated.len() > 1, "no mutation reached the code generator");
}

#[test]
fn vertex_and_pixel() {
    survives("skin.vert");
    survives("lit.frag");
}

#[test]
fn compute_and_ray_generation() {
    survives("scan.comp");
    survives("paths.rgen");
}

#[test]
fn geometry_hull_and_mesh() {
    survives("sprites.geom");
    survives("terrain.tesc");
    survives("grass.mesh");
}
