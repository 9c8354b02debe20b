//! Two libraries round a filtered texel or a turned edge differently, so pictures are compared by
//! the share of pixels that differ by more than rounding could explain.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bench::glam::UVec2;

/// The difference in a channel that rounding may cause.
const ROUNDING_LEVELS: u8 = 4;
/// The share of pixels that may differ by more, for lying on an edge.
const EDGE_SHARE: f64 = 0.001;

/// The share of pixels that differ, or an error if they are too many.
pub(crate) fn compare(picture: &[u8], reference: &[u8]) -> Result<f64> {
    ensure!(picture.len() == reference.len(), "its picture has another size");
    let pixels = picture.chunks_exact(4).zip(reference.chunks_exact(4));
    let differ =
        |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > ROUNDING_LEVELS);
    let share = pixels.filter(differ).count() as f64 / (picture.len() / 4) as f64;
    ensure!(share <= EDGE_SHARE, "{:.2}% of its pixels differ from Daybook's", share * 100.0);
    Ok(share)
}

/// The same for libraries that anti-alias, join lines and weight text in their own ways. The share
/// is that of blocks of 2x2 pixels whose means differ by more than 8 levels. Text alone can make
/// that a quarter, so what must agree is the mean of each block of 8x8, within 40 levels.
pub(crate) fn compare_smooth(picture: &[u8], reference: &[u8], width: usize) -> Result<f64> {
    ensure!(picture.len() == reference.len(), "its picture has another size");
    let height = picture.len() / 4 / width;
    let share = |side: usize, levels: usize| {
        let sum = |pixels: &[u8], start: usize| -> usize {
            (0..side * side)
                .map(|at| usize::from(pixels[start + 4 * (at / side * width + at % side)]))
                .sum()
        };
        let is_off = |&block: &usize| {
            (block..block + 4)
                .any(|at| sum(picture, at).abs_diff(sum(reference, at)) > levels * side * side)
        };
        let blocks = (0..height / side)
            .flat_map(|y| (0..width / side).map(move |x| 4 * side * (y * width + x)));
        blocks.filter(is_off).count() as f64 / (height / side * (width / side)) as f64
    };
    let wrong = share(8, 40);
    ensure!(wrong <= EDGE_SHARE, "{:.2}% of its picture differs from Daybook's", wrong * 100.0);
    Ok(share(2, 8))
}

/// Blank pictures would agree with each other.
pub(crate) fn check_drawn(picture: &[u8]) -> Result<()> {
    ensure!(picture.chunks_exact(4).any(|pixel| pixel != &picture[..4]), "drew nothing");
    Ok(())
}

pub(crate) fn save(picture: &[u8], size_px: UVec2, path: &Path) -> Result<()> {
    let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
    let mut encoder = png::Encoder::new(BufWriter::new(file), size_px.x, size_px.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture)?;
    Ok(writer.finish()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_and_a_few_edges_pass_but_a_missing_patch_does_not() {
        let reference = vec![100; 4 * 10_000];
        let with_black = |pixels: usize| [&vec![0; 4 * pixels], &reference[4 * pixels..]].concat();
        assert_eq!(compare(&vec![104; 4 * 10_000], &reference).unwrap(), 0.0);
        assert_eq!(compare(&with_black(10), &reference).unwrap(), 0.001);
        assert!(compare(&with_black(11), &reference).is_err());
        assert!(compare(&vec![105; 4 * 10_000], &reference).is_err());
        assert!(compare(&reference[4..], &reference).is_err());
        let dithered: Vec<u8> = (0..10_000).flat_map(|at| [40 + at as u8 % 2 * 120; 4]).collect();
        assert_eq!(compare_smooth(&dithered, &reference, 100).unwrap(), 0.0);
        assert!(compare_smooth(&with_black(400), &reference, 100).is_err());
        assert!(check_drawn(&reference).is_err() && check_drawn(&with_black(1)).is_ok());
    }
}
