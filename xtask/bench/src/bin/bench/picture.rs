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

/// The same for libraries that anti-alias in their own ways. Blocks of 2x2 pixels are averaged. Of
/// those, 0.2% may be off by more than 48 levels, and 4% by more than 8, which is the share returned.
pub(crate) fn compare_smooth(picture: &[u8], reference: &[u8], width: usize) -> Result<f64> {
    ensure!(picture.len() == reference.len(), "its picture has another size");
    let row = 4 * width;
    let blocks =
        (0..picture.len() / row / 2).flat_map(|y| (0..width / 2).map(move |x| 2 * y * row + 8 * x));
    let sum = |pixels: &[u8], at: usize| {
        [0, 4, row, row + 4].map(|step| u32::from(pixels[at + step])).iter().sum::<u32>()
    };
    let error = |block: usize| {
        (block..block + 4).map(|at| sum(picture, at).abs_diff(sum(reference, at))).max()
    };
    let errors: Vec<u32> = blocks.filter_map(error).collect();
    let [edges, areas] = [48, 8].map(|levels| {
        errors.iter().filter(|&&error| error > 4 * levels).count() as f64 / errors.len() as f64
    });
    ensure!(
        edges <= 0.002 && areas <= 0.04,
        "{:.2}% of its picture is off by 48 levels, and {:.2}% by 8",
        edges * 100.0,
        areas * 100.0
    );
    Ok(areas)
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
        assert!(compare_smooth(&with_black(100), &reference, 100).is_err());
        assert!(check_drawn(&reference).is_err() && check_drawn(&with_black(1)).is_ok());
    }
}
