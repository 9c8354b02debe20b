//! Daybook draws in sRGB, so the pixels of a file with another ICC profile are converted to it.

use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};

/// `rgba` in sRGB, or `None` if it is to stay as it is: the profile is sRGB by another name, is
/// damaged, or describes inks that the decoder has already turned into RGB.
pub(crate) fn to_srgb(icc_profile: &[u8], rgba: &[u8]) -> Option<Vec<u8>> {
    let profile = ColorProfile::new_from_slice(icc_profile).ok()?;
    let layout = match profile.color_space {
        DataColorSpace::Rgb => Layout::Rgba,
        DataColorSpace::Gray => Layout::GrayAlpha,
        _ => return None,
    };
    let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
    let transform = profile.create_transform_8bit(layout, &srgb, Layout::Rgba, options).ok()?;
    let mut converted = vec![0; rgba.len()];
    if layout == Layout::GrayAlpha {
        let pixels = rgba.as_chunks().0.iter();
        let greys: Vec<u8> = pixels.flat_map(|&[grey, _, _, alpha]| [grey, alpha]).collect();
        transform.transform(&greys, &mut converted).ok()?;
    } else {
        transform.transform(rgba, &mut converted).ok()?;
    }
    // The many sRGB profiles differ only by rounding, and exact colours are worth more than that.
    let differs = rgba.iter().zip(&converted).any(|(old, new)| old.abs_diff(*new) > 1);
    differs.then_some(converted)
}
