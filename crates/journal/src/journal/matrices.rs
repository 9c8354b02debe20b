//! The matrix stack, made cheap for 2D.
//!
//! The matrix is a 2D affine map, applied before a 4x4 base. Most programs never set a base, and
//! the rest change it less often, so a push copies 32 bytes and a turn is two multiplications.

use glam::{Mat4, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::angle::Angles;
use crate::Rect;

pub(super) struct Matrices {
    /// Never empty. The last is the current one, so that a pop copies nothing: a copy back would
    /// make each push of a loop wait for the pop before it.
    levels: Vec<Level>,
    bases: Vec<Mat4>,
    angles: Angles,
}

#[derive(Clone, Copy)]
struct Level {
    /// The x axis and the y axis.
    axes: Vec4,
    translation: Vec2,
    /// How many bases this level and those around it use. Its own is the last.
    base_count: u32,
    base: Base,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
enum Base {
    Identity,
    /// It leaves the plane z = 0 as it is.
    Flat,
    Any,
}

impl Level {
    const IDENTITY: Self = Self {
        axes: Vec4::new(1.0, 0.0, 0.0, 1.0),
        translation: Vec2::ZERO,
        base_count: 0,
        base: Base::Identity,
    };
}

impl Matrices {
    pub(super) fn new() -> Self {
        Self { levels: vec![Level::IDENTITY], bases: Vec::new(), angles: Angles::new() }
    }

    #[inline]
    pub(super) fn depth(&self) -> usize {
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
    pub(super) fn push(&mut self) {
        self.levels.push(*self.current());
    }

    /// Whether there was anything to pop.
    #[inline]
    pub(super) fn pop(&mut self) -> bool {
        self.depth() > 0 && self.levels.pop().is_some()
    }

    pub(super) fn pop_to(&mut self, depth: usize) {
        self.levels.truncate(depth + 1);
    }

    #[inline]
    pub(super) fn translate(&mut self, offset: Vec2) {
        let level = self.current_mut();
        let steps = level.axes * offset.xxyy();
        level.translation += steps.xy() + steps.zw();
    }

    #[inline]
    pub(super) fn rotate(&mut self, radians: f32) {
        let cos_sin = self.angles.cos_sin(radians);
        let axes = &mut self.current_mut().axes;
        *axes = *axes * cos_sin.xxxx() + axes.zwxy() * cos_sin.yyww();
    }

    #[inline]
    pub(super) fn scale(&mut self, factors: Vec2) {
        self.current_mut().axes *= factors.xxyy();
    }

    #[inline]
    pub(super) fn set(&mut self, matrix: Mat4) {
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = matrix;
        let base_count = self.levels.iter().nth_back(1).map_or(0, |outer| outer.base_count);
        let is_flat =
            Vec4::from((x_axis.zw(), y_axis.zw())) == Vec4::ZERO && w_axis.zw() == Vec2::Y;
        let planar = Level {
            axes: (x_axis.xy(), y_axis.xy()).into(),
            translation: w_axis.xy(),
            base_count,
            base: Base::Identity,
        };
        let (level, base) = match is_flat {
            true if z_axis == Vec4::Z => return *self.current_mut() = planar,
            true => (Level { base: Base::Flat, ..planar }, Mat4 { z_axis, ..Mat4::IDENTITY }),
            false => (Level { base: Base::Any, ..Level::IDENTITY }, matrix),
        };
        self.bases.truncate(base_count as usize);
        self.bases.push(base);
        *self.current_mut() = Level { base_count: base_count + 1, ..level };
    }

    #[inline]
    pub(super) fn get(&self) -> Mat4 {
        let Level { axes, translation, base_count, base } = *self.current();
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = match base {
            Base::Identity => Mat4::IDENTITY,
            Base::Flat | Base::Any => self.bases[base_count as usize - 1],
        };
        let mix = |weights: Vec2| x_axis * weights.x + y_axis * weights.y;
        Mat4::from_cols(mix(axes.xy()), mix(axes.zw()), z_axis, mix(translation) + w_axis)
    }

    /// Whether the plane z = 0 stays in itself, without perspective.
    #[inline]
    pub(super) fn is_flat(&self) -> bool {
        self.current().base != Base::Any
    }

    /// Whether it is flat, and keeps the x and y axes too.
    #[inline]
    pub(super) fn is_upright(&self) -> bool {
        self.is_flat() && self.current().axes.yz() == Vec2::ZERO
    }

    /// The two top corners and the two bottom ones, if the matrix is flat.
    #[inline]
    pub(super) fn corners(&self, rect: Rect) -> [Vec4; 2] {
        let (Level { axes, translation, .. }, sides) = (*self.current(), rect.to_vec4());
        let across = sides.xxzz() * axes.xyxy() + translation.xyxy();
        [across + sides.yyyy() * axes.zwzw(), across + sides.wwww() * axes.zwzw()]
    }
}
