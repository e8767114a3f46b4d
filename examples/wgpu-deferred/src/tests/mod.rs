mod outputs;
#[cfg(feature = "reload")]
mod reloading;

use std::io::Cursor;

use headless::{Gpu, Picture};

use crate::renderer::Renderer;
use crate::{SIZE, shaders};

fn gpu() -> Gpu {
    Gpu::with_limits(shaders::host::required_features(), shaders::host::required_limits()).unwrap()
}

/// The most by which a channel differs, as the mean over a square of 8 by 8 pixels.
fn difference(a: &Picture, b: &Picture) -> u32 {
    assert_eq!((a.width, a.pixels.len()), (b.width, b.pixels.len()));
    let height = a.pixels.len() as u32 / a.width;
    let mut most = 0;
    for top in (0..height).step_by(8) {
        for left in (0..a.width).step_by(8) {
            for channel in 0..3 {
                let sum = |picture: &Picture| -> u32 {
                    let pixels = (0..64).map(|at| picture.pixel(left + at % 8, top + at / 8));
                    pixels.map(|pixel| u32::from(pixel[channel])).sum()
                };
                most = most.max(sum(a).abs_diff(sum(b)) / 64);
            }
        }
    }
    most
}

fn readme_picture() -> Picture {
    let mut decoder =
        png::Decoder::new(Cursor::new(include_bytes!("../../../../docs/deferred.png")));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width;
    Picture { width, pixels: bytes.as_chunks().0.to_vec() }
}

#[test]
fn it_draws_the_picture_in_the_readme_from_what_is_in_sight() {
    let gpu = gpu();
    let renderer = Renderer::new(&gpu, SIZE);
    let difference = difference(&renderer.picture(&gpu, SIZE).unwrap(), &readme_picture());
    assert!(difference <= 8, "a part of the picture is off by {difference}");

    let draws = gpu.wait(renderer.camera.draws.read(&gpu.device, &gpu.queue)).unwrap();
    let drawn: u32 = draws.iter().map(|draw| draw.instance_count).sum();
    let all = renderer.scene.instances.len() as u32;
    assert!(drawn < all / 2, "{drawn} of {all} instances are drawn");
}
