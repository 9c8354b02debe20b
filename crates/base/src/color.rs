//! One colour type for the whole API: straight (not premultiplied) sRGB, 8 bits a channel.

use std::fmt;
use std::ops::Mul;
use std::str::FromStr;

use glam::{Vec3, Vec4};

/// A straight sRGB colour with alpha.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity: 255 is opaque.
    pub a: u8,
}

impl Color {
    /// `#00000000`
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);
    /// `#000000`
    pub const BLACK: Self = Self::hex(0x000000);
    /// `#808080`
    pub const GRAY: Self = Self::hex(0x808080);
    /// `#ffffff`
    pub const WHITE: Self = Self::hex(0xffffff);
    /// `#ff0000`
    pub const RED: Self = Self::hex(0xff0000);
    /// `#00ff00`
    pub const GREEN: Self = Self::hex(0x00ff00);
    /// `#0000ff`
    pub const BLUE: Self = Self::hex(0x0000ff);
    /// `#ffff00`
    pub const YELLOW: Self = Self::hex(0xffff00);
    /// `#00ffff`
    pub const CYAN: Self = Self::hex(0x00ffff);
    /// `#ff00ff`
    pub const MAGENTA: Self = Self::hex(0xff00ff);

    /// An opaque colour.
    #[inline]
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// A colour with straight alpha.
    #[inline]
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from `0xRRGGBB`.
    #[inline]
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgb(r, g, b)
    }

    /// An opaque colour from hue (in turns: 0 is red, 1/3 green), saturation and value in 0..1.
    #[inline]
    pub fn hsv(hue_turns: f32, saturation: f32, value: f32) -> Self {
        let phase = (Vec3::new(0.0, 2.0 / 3.0, 1.0 / 3.0) + hue_turns).fract_gl();
        let pure = ((phase * 6.0 - 3.0).abs() - 1.0).clamp(Vec3::ZERO, Vec3::ONE);
        Self::from_vec4((Vec3::ONE.lerp(pure, saturation) * value).extend(1.0))
    }

    /// From sRGB components in 0..1. Others are clamped, and NaN is 0.
    #[inline]
    pub fn from_vec4(rgba: Vec4) -> Self {
        let [r, g, b, a] = rgba.to_array().map(quantize);
        Self { r, g, b, a }
    }

    /// The sRGB components in 0..1.
    #[inline]
    pub fn to_vec4(self) -> Vec4 {
        Vec4::from_array(self.to_array().map(f32::from)) / 255.0
    }

    /// From linear light and alpha in 0..1.
    #[inline]
    pub fn from_linear(rgba: Vec4) -> Self {
        let encode =
            |c: f32| if c <= 0.003_130_8 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
        Self::from_vec4(rgba.truncate().map(encode).extend(rgba.w))
    }

    /// Linear light and alpha in 0..1.
    #[inline]
    pub fn to_linear(self) -> Vec4 {
        let decode =
            |c: f32| if c <= 0.040_45 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
        let srgb = self.to_vec4();
        srgb.truncate().map(decode).extend(srgb.w)
    }

    /// The same colour with an opacity in 0..1.
    #[inline]
    #[must_use]
    pub fn with_alpha(self, alpha: f32) -> Self {
        Self { a: quantize(alpha), ..self }
    }

    /// Mixes the sRGB components: `self` at `t = 0`, `other` at `t = 1`.
    #[inline]
    #[must_use]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        Self::from_vec4(self.to_vec4().lerp(other.to_vec4(), t))
    }

    /// `[r, g, b, a]`
    #[inline]
    pub const fn to_array(self) -> [u8; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// `[r, g, b, a]` with the colour multiplied by alpha, rounded: the form that is stored and
    /// blended.
    #[inline]
    pub const fn premultiplied(self) -> [u8; 4] {
        let Self { r, g, b, a } = self;
        if a == 255 { [r, g, b, a] } else { [modulate(r, a), modulate(g, a), modulate(b, a), a] }
    }

    /// The inverse of [`premultiplied`](Self::premultiplied), as far as 8 bits allow.
    #[inline]
    pub fn from_premultiplied([r, g, b, a]: [u8; 4]) -> Self {
        let alpha = u32::from(a);
        let divide = |c: u8| {
            (u32::from(c) * 255 + alpha / 2).checked_div(alpha).map_or(0, |c| c.min(255) as u8)
        };
        Self { r: divide(r), g: divide(g), b: divide(b), a }
    }
}

#[inline]
fn quantize(unit: f32) -> u8 {
    (unit * 255.0 + 0.5) as u8
}

/// `a * b / 255`, rounded to nearest, without a division.
#[inline]
const fn modulate(a: u8, b: u8) -> u8 {
    let product = a as u32 * b as u32 + 128;
    ((product + (product >> 8)) >> 8) as u8
}

/// Modulates channel by channel; white changes nothing.
impl Mul for Color {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self {
            r: modulate(self.r, other.r),
            g: modulate(self.g, other.g),
            b: modulate(self.b, other.b),
            a: modulate(self.a, other.a),
        }
    }
}

/// Writes `#rrggbbaa`.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:08x}", u32::from_be_bytes(self.to_array()))
    }
}

/// The text was not a colour.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a colour; write #rgb, #rgba, #rrggbb or #rrggbbaa")]
pub struct ParseColorError(String);

/// Reads `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`.
impl FromStr for Color {
    type Err = ParseColorError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits: Option<Vec<u8>> = text
            .strip_prefix('#')
            .and_then(|hex| hex.chars().map(|c| c.to_digit(16).map(|d| d as u8)).collect());
        let digits = digits.unwrap_or_default();
        let width = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return Err(ParseColorError(text.to_owned())),
        };
        let mut rgba = [255; 4];
        for (channel, digits) in rgba.iter_mut().zip(digits.chunks(width)) {
            *channel = digits[0] * 16 + digits[width - 1];
        }
        Ok(bytemuck::cast(rgba))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modulation_rounds_to_nearest() {
        for (a, b) in (0..=255).flat_map(|a| (0..=255).map(move |b| (a, b))) {
            assert_eq!(modulate(a, b), (f64::from(a) * f64::from(b) / 255.0).round() as u8);
        }
    }

    #[test]
    fn conversions_round_trip() {
        for level in 0..=255 {
            let color = Color::rgba(level, 255 - level, 7, level);
            assert_eq!(Color::from_linear(color.to_linear()), color);
            assert_eq!(color.to_string().parse(), Ok(color));
            let stored = color.premultiplied();
            assert_eq!(Color::from_premultiplied(stored).premultiplied(), stored);
        }
    }

    #[test]
    fn hue_runs_red_green_blue_and_wraps() {
        let hues = [0.0, 1.0 / 3.0, 2.0 / 3.0, -0.5].map(|hue| Color::hsv(hue, 1.0, 1.0));
        assert_eq!(hues, [Color::RED, Color::GREEN, Color::BLUE, Color::CYAN]);
    }

    #[test]
    fn only_hex_colours_parse() {
        assert_eq!("#F0a".parse(), Ok(Color::hex(0xff00aa)));
        for text in ["", "#", "fff", "#ff", "#+fff", "#ééé", "#fffffffff"] {
            assert!(text.parse::<Color>().is_err(), "{text}");
        }
    }
}
