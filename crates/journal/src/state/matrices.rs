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
    /// It moves that plane along z.
    Lifted,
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
        let base_count = self.levels.iter().nth_back(1).map_or(0, |outer| outer.base_count);
        let is_level = Vec4::from((x_axis.zw(), y_axis.zw())) == Vec4::ZERO && w_axis.w == 1.0;
        let planar = Level {
            axes: (x_axis.xy(), y_axis.xy()).into(),
            translation: w_axis.xy(),
            base_count,
            base: Base::Identity,
        };
        let (level, base) = match is_level {
            true if z_axis == Vec4::Z && w_axis.z == 0.0 => {
                *self.current_mut() = planar;
                return;
            }
            true => {
                let base = if w_axis.z == 0.0 { Base::Flat } else { Base::Lifted };
                let w_axis = Vec4::new(0.0, 0.0, w_axis.z, 1.0);
                (Level { base, ..planar }, Mat4 { z_axis, w_axis, ..Mat4::IDENTITY })
            }
            false => (Level { base: Base::Any, ..Level::IDENTITY }, matrix),
        };
        self.bases.truncate(base_count as usize);
        self.bases.push(base);
        *self.current_mut() = Level { base_count: base_count + 1, ..level };
    }

    #[inline]
    pub(crate) fn get(&self) -> Mat4 {
        let Level { axes, translation, base_count, base } = *self.current();
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = match base {
            Base::Identity => Mat4::IDENTITY,
            Base::Flat | Base::Lifted | Base::Any => self.bases[base_count as usize - 1],
        };
        let mix = |weights: Vec2| x_axis * weights.x + y_axis * weights.y;
        Mat4::from_cols(mix(axes.xy()), mix(axes.zw()), z_axis, mix(translation) + w_axis)
    }

    /// Whether the plane z = 0 stays in itself, without perspective.
    #[inline]
    pub(crate) fn is_flat(&self) -> bool {
        matches!(self.current().base, Base::Identity | Base::Flat)
    }

    /// The z that the plane z = 0 is moved to, if it stays level.
    #[inline]
    pub(crate) fn lift(&self) -> Option<f32> {
        let Level { base, base_count, .. } = *self.current();
        match base {
            Base::Identity | Base::Flat => Some(0.0),
            Base::Lifted => Some(self.bases[base_count as usize - 1].w_axis.z),
            Base::Any => None,
        }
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
