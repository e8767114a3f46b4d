//! The watcher, against the ways in which files come and go.

use std::fs;
use std::time::Duration;

use include_hlsl::{Code, Shader};

use crate::{Shaders, alone, next, on_ash, settled};

const MOMENT: Duration = Duration::from_millis(200);

#[test]
fn it_names_the_members_whose_code_changed() {
    let shaders = Shaders::take();
    let mut watcher = settled(on_ash::watch());
    shaders.edit("common.hlsli", "x * gain", "x + gain");
    assert_eq!(next(&mut watcher).changed, ["sum"]);
    fs::write(shaders.path("draw.hlsl"), shaders.edited("draw.hlsl", "* dim", "/ dim")).unwrap();
    let update = next(&mut watcher);
    assert_eq!((update.changed, update.error), (vec!["draw"], None));

    shaders.edit("sum.hlsl", "void main", "// Only a comment.\nvoid main");
    fs::write(shaders.path("notes.txt"), "unrelated").unwrap();
    assert!(watcher.wait(MOMENT).is_none());
}

#[test]
fn a_member_s_watcher_follows_only_that_member() {
    let shaders = Shaders::take();
    let mut watcher = settled(on_ash::draw::watch());
    shaders.edit("sum.hlsl", "+=", "-=");
    assert!(watcher.wait(MOMENT).is_none());
    shaders.edit("draw.hlsl", "* dim", "/ dim");
    assert_eq!(next(&mut watcher).changed, ["draw"]);
}

#[test]
fn an_edit_between_the_build_and_the_start_is_the_first_update() {
    let shaders = Shaders::take();
    drop(settled(alone::watch()));
    shaders.edit("draw.hlsl", "* dim", "/ dim");
    assert_eq!(alone::watch().unwrap().poll().unwrap().changed, [""]);
    let reloaded = alone::reload().unwrap();
    assert_ne!(reloaded.wgsl(), alone::WGSL);
    assert!(matches!(alone::Shader.code(), Code::Wgsl(text) if text == reloaded.wgsl()));
}

#[test]
fn it_follows_an_include_that_an_edit_adds_even_before_that_exists() {
    let shaders = Shaders::take();
    let mut watcher = settled(on_ash::watch());
    shaders.edit("sum.hlsl", "void main() {", "void main() {\n#include \"new/deep/step.hlsli\"");
    assert!(next(&mut watcher).error.unwrap().to_string().contains("cannot find"));

    fs::create_dir_all(shaders.path("new/deep")).unwrap();
    fs::write(shaders.path("new/deep/step.tmp"), "result[1] = 1;").unwrap();
    fs::rename(shaders.path("new/deep/step.tmp"), shaders.path("new/deep/step.hlsli")).unwrap();
    let update = next(&mut watcher);
    assert_eq!((update.changed, update.error), (vec!["sum"], None));
    shaders.edit("new/deep/step.hlsli", "= 1", "= 2");
    assert_eq!(next(&mut watcher).changed, ["sum"]);
}

#[test]
fn the_last_good_code_outlives_half_written_and_deleted_files() {
    let shaders = Shaders::take();
    let mut watcher = settled(on_ash::watch());
    let code = || {
        let info = on_ash::sum::host::shader_module_create_info(Default::default());
        // SAFETY: it was made of a `&'static [u32]`.
        unsafe { std::slice::from_raw_parts(info.p_code, info.code_size / 4) }
    };
    assert_eq!(code(), on_ash::sum::SPIRV);
    shaders.edit("common.hlsli", "x * gain", "x + gain");
    next(&mut watcher);
    let good = code();
    assert_ne!(good, on_ash::sum::SPIRV);

    let whole = shaders.edited("common.hlsli", "x + gain", "x - gain");
    fs::write(shaders.path("common.hlsli"), &whole[..whole.len() - 12]).unwrap();
    let update = next(&mut watcher);
    assert!(update.changed.is_empty() && update.error.is_some());
    fs::remove_file(shaders.path("common.hlsli")).unwrap();
    assert!(next(&mut watcher).error.unwrap().to_string().contains("cannot find"));
    assert_eq!(code(), good);

    fs::write(shaders.path("common.hlsli"), whole).unwrap();
    let update = next(&mut watcher);
    assert_eq!((update.changed, update.error), (vec!["sum"], None));
    assert_ne!(code(), good);
}

#[test]
fn it_survives_the_whole_folder_being_replaced() {
    let shaders = Shaders::take();
    let mut watcher = settled(on_ash::watch());
    fs::remove_dir_all(shaders.path("")).unwrap();
    assert!(next(&mut watcher).error.is_some());
    shaders.restore().unwrap();
    assert_eq!(next(&mut watcher).error, None);

    shaders.restore().unwrap();
    assert!(watcher.wait(MOMENT).is_none());
    shaders.edit("draw.hlsl", "* dim", "/ dim");
    assert_eq!(next(&mut watcher).changed, ["draw"]);
}
