use hlsl_core::Stage;
use proc_macro2::{Delimiter, Group, TokenStream};
use quote::quote;

use crate::ast::{Call, Settings, Table};

fn settings(arguments: TokenStream) -> Settings {
    super::call(arguments, true).unwrap().settings
}

fn refusal(arguments: TokenStream) -> String {
    super::call(arguments, true).err().expect("an error").to_string()
}

fn entries<T: Clone>(table: &Table<T>) -> Vec<(&str, T)> {
    table.iter().map(|(name, value)| (&*name.value, value.clone())).collect()
}

/// What `macro_rules!` makes of an argument such as `$path:expr`.
fn invisible(tokens: TokenStream) -> Group {
    Group::new(Delimiter::None, tokens)
}

#[test]
fn a_header_keeps_its_attributes_and_visibility() {
    let arguments = quote!(#[doc = "x"] #[cfg(unix)] pub(crate) mod r#loop, "a.frag");
    let (header, rest) = super::split_header(arguments).unwrap();
    let header = header.unwrap();
    assert_eq!(header.prefix.to_string(), quote!(#[doc = "x"] #[cfg(unix)] pub(crate)).to_string());
    assert!(header.has_doc && header.has_cfg && header.has_visibility);
    assert_eq!(header.name, "r#loop");
    assert_eq!(rest.to_string(), "\"a.frag\"");

    let (header, _) = super::split_header(quote!(#[doc(hidden)] mod a)).unwrap();
    assert!(!header.unwrap().has_doc);
    assert!(super::split_header(quote!("a.frag", stage = frag)).unwrap().0.is_none());
}

#[test]
fn a_path_may_be_built_by_macros() {
    let name = invisible(quote!(blur));
    let path = invisible(quote!(::core::concat!(
        env!("CARGO_PKG_NAME"),
        '/',
        stringify!(#name),
        2,
        ".comp"
    )));
    assert_eq!(settings(quote!(#path, stage = comp)).path.unwrap().value, "hlsl-macros/blur2.comp");
    assert_eq!(refusal(quote!(format!("a"))), "expected the shader's path, as a string literal");
    assert_eq!(refusal(quote!(env!("NO_SUCH_VARIABLE"))), "`NO_SUCH_VARIABLE` is not set");
}

#[test]
fn defines_are_spelled_for_hlsl() {
    let negative = invisible(quote!(-2));
    let read = settings(
        quote!(defines = { A, B = 1_000, C = -0.5, D = "x, y", E = 1 + 2, F = #negative }),
    );
    let expected =
        [("A", "1"), ("B", "1000"), ("C", "-0.5"), ("D", "x, y"), ("E", "1 + 2"), ("F", "-2")];
    assert_eq!(entries(&read.defines), expected.map(|(name, value)| (name, value.to_owned())));
}

#[test]
fn a_stage_takes_one_entry_point_or_a_list() {
    let read = settings(quote!(vert = "v", comp = ["a", "b" in "b.hlsl"] in "rest.hlsl"));
    let read = read.entry_points.iter();
    let read = read.map(|it| (it.stage, &*it.name.value, it.file.as_ref().map(|it| &*it.value)));
    assert_eq!(
        Vec::from_iter(read),
        [
            (Stage::Vertex, "v", None),
            (Stage::Compute, "a", Some("rest.hlsl")),
            (Stage::Compute, "b", Some("b.hlsl"))
        ]
    );
    assert_eq!(refusal(quote!(comp = [])), "expected at least one name");
}

#[test]
fn a_type_may_hold_commas() {
    let read = settings(quote!(types = { A = Pair<u8, Pair<u8, u8>>, B = [u8; 2] }));
    assert_eq!(read.types[0].1.to_string().replace(' ', ""), "Pair<u8,Pair<u8,u8>>");
    assert_eq!(read.types.len(), 2);
}

#[test]
fn nothing_may_be_given_twice() {
    assert_eq!(refusal(quote!(math = glam, math = glam)), "`math` is given twice");
    assert_eq!(refusal(quote!(defines = { A, A = 2 })), "`A` is given twice");
    assert_eq!(refusal(quote!(variants = { A = [1, 1] })), "`1` is given twice");
    assert_eq!(
        refusal(quote!(
            mod a {}            ,            mod a {}
        )),
        "`a` is given twice"
    );
}

#[test]
fn a_member_s_options_win_and_lists_add_up() {
    let arguments = quote! {
        stage = comp, hlsl = 2018, defines = { A = 1, B = 2, C }, include = ["outer"], args = "-Zpr",
        mod own { "a.hlsl", vert = "v", hlsl = 2021, defines = { B = 3 }, variants = { C }, include = ["own"], args = "-Od" },
        mod plain { "b.hlsl" },
    };
    let Call { settings: outer, members } = super::call(arguments, true).unwrap();
    let [own, plain] = [0, 1].map(|index| members[index].settings.clone().within(&outer));
    assert_eq!((own.stage, plain.stage), (None, Some(Stage::Compute)));
    assert_eq!([own.hlsl, plain.hlsl].map(|version| version.unwrap().value), ["2021", "2018"]);
    assert_eq!(entries(&own.defines), [("A", "1".to_owned()), ("B", "3".to_owned())]);
    assert_eq!(entries(&own.variants), [("C", None)]);
    assert_eq!(Vec::from_iter(own.include.iter().map(|it| &it.value)), ["own", "outer"]);
    assert_eq!(Vec::from_iter(own.args.iter().map(|it| &it.value)), ["-Zpr", "-Od"]);
}

#[test]
fn an_option_must_be_in_its_place() {
    assert!(refusal(quote!(mod a { shared = [] })).contains("belongs to the library"));
    let in_expression = |arguments| super::call(arguments, false).err().unwrap().to_string();
    assert!(in_expression(quote!("a", math = glam)).contains("needs a module"));
    assert!(in_expression(quote!("a", mod b {})).contains("needs a library"));
}
