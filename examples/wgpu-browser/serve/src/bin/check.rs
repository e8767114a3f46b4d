//! Compares a screenshot of `/?seconds=1`, the PNG file that the argument names, with the same
//! picture computed on the CPU. The canvas is in the screenshot's top left corner.

use std::error::Error;
use std::fs::File;
use std::io::BufReader;

/// The side of a pond's square, in pixels and in texels.
const SIZE: usize = 256;
const COLORS: [[f32; 3]; 2] = [[0.2, 0.7, 1.0], [1.0, 0.6, 0.2]];
const PHASE: f32 = 4.0;
/// The texture and the canvas each round to 8 bits.
const TOLERANCE: u8 = 2;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: check SCREENSHOT")?;
    let mut reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("the screenshot is too large")?];
    let frame = reader.next_frame(&mut bytes)?;
    if (frame.width as usize) < COLORS.len() * SIZE || (frame.height as usize) < SIZE {
        return Err("the screenshot is smaller than the canvas".into());
    }

    for y in 0..SIZE {
        for x in 0..COLORS.len() * SIZE {
            let actual = &bytes[y * frame.line_size + x * frame.color_type.samples()..][..3];
            let brightness = brightness(x % SIZE, y);
            let expected = COLORS[x / SIZE].map(|color| (255.0 * color * brightness).round() as u8);
            if actual.iter().zip(expected).any(|(a, b)| a.abs_diff(b) > TOLERANCE) {
                return Err(format!("pixel ({x}, {y}) is {actual:?}, not {expected:?}").into());
            }
        }
    }
    println!("All {} pixels are right.", COLORS.len() * SIZE * SIZE);
    Ok(())
}

fn brightness(x: usize, y: usize) -> f32 {
    let [u, v] = [x, y].map(|pixel| (pixel as f32 + 0.5) / SIZE as f32);
    let distance = |to: [f32; 2]| (u - to[0]).hypot(v - to[1]);
    let wave = |source| (60.0 * distance(source) - PHASE).cos();
    if distance([0.5, 0.5]) < 0.45 {
        0.5 + 0.25 * (wave([0.35, 0.42]) + wave([0.65, 0.58]))
    } else {
        0.15
    }
}
