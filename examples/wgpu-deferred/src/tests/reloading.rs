//! Times a reload: `cargo test -p wgpu-deferred --features reload -- --ignored --nocapture`.

use std::fs::{self, File};
use std::time::{Duration, Instant, SystemTime};

use crate::renderer::Pipelines;
use crate::shaders;

const HEADER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/shaders/common.hlsli");
const EDITS: usize = 11;

/// Puts the header back as it was, so that Cargo sees no change.
struct Original {
    text: String,
    modified: SystemTime,
}

impl Drop for Original {
    fn drop(&mut self) {
        fs::write(HEADER, &self.text).unwrap();
        File::options().write(true).open(HEADER).unwrap().set_modified(self.modified).unwrap();
    }
}

#[test]
#[ignore = "a benchmark, which edits the shared header while it runs"]
fn from_saving_the_shared_header_to_new_pipelines() {
    let gpu = super::gpu();
    let mut watcher = shaders::watch().unwrap();
    let original = Original {
        text: fs::read_to_string(HEADER).unwrap(),
        modified: fs::metadata(HEADER).unwrap().modified().unwrap(),
    };
    let mut reloads = Vec::new();
    let mut pipelines = Vec::new();
    for edit in 1..=EDITS {
        let text = original.text.replace("sincos(angle,", &format!("sincos(angle + {edit},"));
        let start = Instant::now();
        fs::write(HEADER, text).unwrap();
        let update = watcher.wait(Duration::from_secs(10)).expect("the edit is noticed");
        reloads.push(start.elapsed());
        assert_eq!((update.changed, update.error), (vec!["shadow", "gbuffer"], None));

        let start = Instant::now();
        Pipelines::new(&gpu.device, wgpu::TextureFormat::Rgba8UnormSrgb);
        pipelines.push(start.elapsed());
    }
    for (what, mut times) in [("reloading", reloads), ("wgpu and the driver", pipelines)] {
        times.sort();
        println!("{what}: {:.0?} at best, {:.0?} in the median", times[0], times[EDITS / 2]);
    }
}
