//! Colour matrices, with the weights that SVG and CSS give theirs.

use glam::{Mat3, Mat4, Vec3, Vec4};

/// The shares of red, green and blue in the brightness of a colour.
const LUMINANCE: Vec3 = Vec3::new(0.2125, 0.7154, 0.0721);

/// A change of colour: each channel becomes a weighted sum of all four, and a constant. Channels
/// run from 0 to 1, and are not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct ColorMatrix {
    pub(crate) weights: Mat4,
    pub(crate) constants: Vec4,
}

impl ColorMatrix {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { weights: Mat4::IDENTITY, constants: Vec4::ZERO };

    /// A row each for red, green, blue and alpha: the weights of those four, and then the constant.
    pub fn new(rows: [[f32; 5]; 4]) -> Self {
        let column = |index: usize| Vec4::from(rows.map(|row| row[index]));
        Self {
            weights: Mat4::from_cols(column(0), column(1), column(2), column(3)),
            constants: column(4),
        }
    }

    /// 0 is grey, 1 changes nothing, and more is more vivid.
    pub fn saturation(amount: f32) -> Self {
        Self::of_colors(grey() + (Mat3::IDENTITY - grey()) * amount, 0.0)
    }

    /// Turns each hue from red towards green.
    pub fn hue_rotation(radians: f32) -> Self {
        let across = [[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]];
        let (sin, cos) = radians.sin_cos();
        let turned = Mat3::from_cols_array_2d(&across).transpose() * sin;
        Self::of_colors(grey() + (Mat3::IDENTITY - grey()) * cos + turned, 0.0)
    }

    /// 0 is black, 1 changes nothing, and more is brighter.
    pub fn brightness(amount: f32) -> Self {
        Self::of_colors(Mat3::IDENTITY * amount, 0.0)
    }

    /// 0 is a flat grey, 1 changes nothing, and -1 is the negative.
    pub fn contrast(amount: f32) -> Self {
        Self::of_colors(Mat3::IDENTITY * amount, (1.0 - amount) / 2.0)
    }

    /// Black, as opaque as the colour was bright.
    pub fn luminance_to_alpha() -> Self {
        let [r, g, b] = LUMINANCE.to_array();
        Self::new([[0.0; 5], [0.0; 5], [0.0; 5], [r, g, b, 0.0, 0.0]])
    }

    /// This change, followed by `next`.
    pub fn then(self, next: Self) -> Self {
        Self {
            weights: next.weights * self.weights,
            constants: next.weights * self.constants + next.constants,
        }
    }

    fn of_colors(weights: Mat3, constant: f32) -> Self {
        Self { weights: Mat4::from_mat3(weights), constants: Vec3::splat(constant).extend(0.0) }
    }
}

fn grey() -> Mat3 {
    Mat3::from_cols(LUMINANCE, LUMINANCE, LUMINANCE).transpose()
}
