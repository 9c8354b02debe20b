//! The matrix stack, made cheap for 2D.
//!
//! The matrix is a 2D affine map, applied before a 4x4 base. Most programs never set a base, and
//! the rest change it less often, so a push copies 32 bytes and a turn is two multiplications.

use glam::{Mat4, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::angle::Angles;
use crate::Rect;

pub(crate) struct Matrices {
    /// Never empty. The last is the current one, so that a pop copies nothing: a copy back would
    /// make each push of a loop wait for the pop before it.
    levels: Vec<Level>,
    /// Each level may have written the one of its own depth.
    bases: Vec<Mat4>,
    angles: Angles,
    /// The depth at which the current target began. What is below belongs to the one around it.
    pub(super) floor: usize,
}

#[derive(Clone, Copy)]
struct Level {
    /// The x axis and the y axis.
    axes: Vec4,
    translation: Vec2,
    /// The z that the plane z = 0 is moved to, or NaN if it does not stay level.
    lift: f32,
    /// The depth of its base, unless it needs none.
    base: u32,
}

const NO_BASE: u32 = u32::MAX;

impl Level {
    const IDENTITY: Self = Self {
        axes: Vec4::new(1.0, 0.0, 0.0, 1.0),
        translation: Vec2::ZERO,
        lift: 0.0,
        base: NO_BASE,
    };
}

impl Matrices {
    pub(crate) fn new() -> Self {
        Self { levels: vec![Level::IDENTITY], bases: Vec::new(), angles: Angles::new(), floor: 0 }
    }

    #[inline]
    pub(crate) fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    #[inline]
    fn current(&self) -> &Level {
        &self.levels[self.depth()]
    }

    #[inline]
    fn current_mut(&mut self) -> &mut Level {
        let depth = self.depth();
        &mut self.levels[depth]
    }

    #[inline]
    pub(crate) fn push(&mut self) {
        self.levels.push(*self.current());
    }

    /// Whether there was anything to pop above the floor.
    #[inline]
    pub(crate) fn pop(&mut self) -> bool {
        self.depth() > self.floor && self.levels.pop().is_some()
    }

    pub(crate) fn pop_to(&mut self, depth: usize) {
        self.levels.truncate(depth + 1);
    }

    #[inline]
    pub(crate) fn translate(&mut self, offset: Vec2) {
        let level = self.current_mut();
        let steps = level.axes * offset.xxyy();
        level.translation += steps.xy() + steps.zw();
    }

    #[inline]
    pub(crate) fn rotate(&mut self, radians: f32) {
        let cos_sin = self.angles.cos_sin(radians);
        let axes = &mut self.current_mut().axes;
        *axes = *axes * cos_sin.xxxx() + axes.zwxy() * cos_sin.yyww();
    }

    #[inline]
    pub(crate) fn scale(&mut self, factors: Vec2) {
        self.current_mut().axes *= factors.xxyy();
    }

    #[inline]
    pub(crate) fn set(&mut self, matrix: Mat4) {
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = matrix;
        let is_level = Vec4::from((x_axis.zw(), y_axis.zw())) == Vec4::ZERO && w_axis.w == 1.0;
        let level = Level {
            axes: (x_axis.xy(), y_axis.xy()).into(),
            translation: w_axis.xy(),
            lift: w_axis.z,
            base: NO_BASE,
        };
        match is_level {
            true if z_axis == Vec4::Z => *self.current_mut() = level,
            true => self.set_with_base(
                level,
                Mat4 { z_axis, w_axis: Vec4::W.with_z(w_axis.z), ..Mat4::IDENTITY },
            ),
            false => self.set_with_base(Level { lift: f32::NAN, ..Level::IDENTITY }, matrix),
        }
    }

    #[inline]
    fn set_with_base(&mut self, level: Level, base: Mat4) {
        let depth = self.depth();
        if self.bases.len() <= depth {
            self.bases.resize(depth + 1, Mat4::IDENTITY);
        }
        self.bases[depth] = base;
        self.levels[depth] = Level { base: depth as u32, ..level };
    }

    #[inline]
    pub(crate) fn get(&self) -> Mat4 {
        let Level { axes, translation, lift, base } = *self.current();
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = match self.bases.get(base as usize) {
            Some(&base) => base,
            None => Mat4 { w_axis: Vec4::W.with_z(lift), ..Mat4::IDENTITY },
        };
        let mix = |weights: Vec2| x_axis * weights.x + y_axis * weights.y;
        Mat4::from_cols(mix(axes.xy()), mix(axes.zw()), z_axis, mix(translation) + w_axis)
    }

    /// Whether the plane z = 0 stays in itself, without perspective.
    #[inline]
    pub(crate) fn is_flat(&self) -> bool {
        self.current().lift == 0.0
    }

    /// The z that the plane z = 0 is moved to, if it stays level.
    #[inline]
    pub(crate) fn lift(&self) -> Option<f32> {
        Some(self.current().lift).filter(|z| z.abs() < f32::INFINITY)
    }

    /// The x axis and the y axis, if the plane z = 0 stays level.
    #[inline]
    pub(crate) fn axes(&self) -> Vec4 {
        self.current().axes
    }

    /// Where a point goes, if the plane z = 0 stays level.
    #[inline]
    pub(crate) fn place(&self, point: Vec2) -> Vec2 {
        let Level { axes, translation, .. } = *self.current();
        axes.xy() * point.x + translation + axes.zw() * point.y
    }

    /// Whether it is flat, and keeps the x and y axes too.
    #[inline]
    pub(crate) fn is_upright(&self) -> bool {
        self.is_flat() && self.current().axes.yz() == Vec2::ZERO
    }

    /// The two top corners and the two bottom ones, if the matrix is flat.
    #[inline]
    pub(crate) fn corners(&self, rect: Rect) -> [Vec4; 2] {
        let (Level { axes, translation, .. }, sides) = (*self.current(), rect.to_vec4());
        let across = sides.xxzz() * axes.xyxy() + translation.xyxy();
        [across + sides.yyyy() * axes.zwzw(), across + sides.wwww() * axes.zwzw()]
    }
}
