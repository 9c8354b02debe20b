//! Choices read from any bytes, so that a fuzzer and a seeded test can drive the same code.

use daybook::Color;
use daybook::glam::{Mat4, Vec2, Vec3};

const ODD_NUMBERS: [f32; 8] =
    [0.0, -0.0, 1e-40, 1e-20, 1e20, f32::MAX, f32::NEG_INFINITY, f32::NAN];

/// Once the bytes run out, every choice is the first.
pub(crate) struct Dice<'a>(pub(crate) &'a [u8]);

impl Dice<'_> {
    pub(crate) fn is_spent(&self) -> bool {
        self.0.is_empty()
    }

    fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub(crate) fn below(&mut self, end: u32) -> u32 {
        u32::from(self.byte()) % end
    }

    pub(crate) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[usize::from(self.byte()) % items.len()].clone()
    }

    /// Mostly from -8 to 54, and now and then extreme or not finite.
    pub(crate) fn number(&mut self) -> f32 {
        let byte = self.byte();
        let odd = ODD_NUMBERS.get(usize::from(u8::MAX - byte));
        odd.copied().unwrap_or(f32::from(byte) / 4.0 - 8.0)
    }

    pub(crate) fn vec2(&mut self) -> Vec2 {
        Vec2::new(self.number(), self.number())
    }

    pub(crate) fn vec3(&mut self) -> Vec3 {
        self.vec2().extend(self.number())
    }

    /// The identity with a few elements replaced, so that some are flat and some in perspective.
    pub(crate) fn matrix(&mut self) -> Mat4 {
        let mut elements = Mat4::IDENTITY.to_cols_array();
        for _ in 0..self.below(4) {
            elements[self.below(16) as usize] = self.number() / 16.0;
        }
        Mat4::from_cols_array(&elements)
    }

    pub(crate) fn color(&mut self) -> Color {
        Color::rgba(self.byte(), 128, 255, self.pick(&[255, 255, 128, 0]))
    }

    pub(crate) fn list<T>(&mut self, end: u32, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(end)).map(|_| item(self)).collect()
    }
}
