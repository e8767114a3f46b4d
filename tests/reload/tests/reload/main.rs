//! Reloading, with real files. The tests take turns, since they edit the same ones.

mod binary;
mod devices;
mod edits;
mod watching;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, io};

use include_hlsl::{Update, Watcher, include_hlsl};

macro_rules! library {
    ($name:ident, $($options:tt)*) => {
        include_hlsl! {
            pub mod $name, $($options)*, shared = [concat!(env!("OUT_DIR"), "/shaders/common.hlsli")],
            mod sum { concat!(env!("OUT_DIR"), "/shaders/sum.hlsl"), variants = { DETAIL } },
            mod draw { concat!(env!("OUT_DIR"), "/shaders/draw.hlsl"), vert = "vs", frag = "ps" },
        }
    };
}

library!(on_wgpu, host = wgpu);
library!(on_ash, host = ash, bindings = auto);

include_hlsl!(
    pub mod alone,
    concat!(env!("OUT_DIR"), "/shaders/draw.hlsl"),
    vert = "vs",
    frag = "ps",
    host = wgpu,
    output = wgsl,
);

/// The editable shaders. They are as they were built when it is made, and again once it is dropped.
struct Shaders(#[expect(dead_code, reason = "it is held")] MutexGuard<'static, ()>);

impl Shaders {
    fn take() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let shaders = Shaders(TURN.lock().unwrap_or_else(PoisonError::into_inner));
        shaders.restore().unwrap();
        shaders
    }

    fn path(&self, name: &str) -> PathBuf {
        Path::new(env!("OUT_DIR")).join("shaders").join(name)
    }

    fn restore(&self) -> io::Result<()> {
        let _ = fs::remove_dir_all(self.path(""));
        fs::create_dir_all(self.path(""))?;
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders"))? {
            let entry = entry?;
            fs::copy(entry.path(), self.path("").join(entry.file_name()))?;
        }
        Ok(())
    }

    #[track_caller]
    fn edited(&self, name: &str, old: &str, new: &str) -> String {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "{name} lacks {old:?}");
        text.replacen(old, new, 1)
    }

    /// Saves as most editors do: beside the file, and then over it.
    #[track_caller]
    fn edit(&self, name: &str, old: &str, new: &str) {
        fs::write(self.path("saving.tmp"), self.edited(name, old, new)).unwrap();
        fs::rename(self.path("saving.tmp"), self.path(name)).unwrap();
    }
}

impl Drop for Shaders {
    fn drop(&mut self) {
        let _ = self.restore();
    }
}

/// A watcher that has taken the files as they now are, whatever an earlier test left it.
fn settled(watcher: Result<Watcher, include_hlsl::ReloadError>) -> Watcher {
    let mut watcher = watcher.unwrap();
    assert!(watcher.poll().is_none_or(|update| update.error.is_none()));
    watcher
}

#[track_caller]
fn next(watcher: &mut Watcher) -> Update {
    watcher.wait(Duration::from_secs(20)).expect("no update came")
}
