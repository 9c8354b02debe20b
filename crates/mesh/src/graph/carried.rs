//! Transforms, flips and constant colours are not applied node by node. They are combined on the
//! way down the graph and applied once at the bottom, so a vertex costs the same under one
//! transform as under a hundred thousand.

use glam::{DAffine3, DMat3, Vec3, Vec4};

use crate::Color;
use crate::data::block::Block;
use crate::data::lanes::four_at_a_time;

/// What the nodes above ask of the faces below.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Carried {
    /// In double precision, so that long chains do not drift.
    pub matrix: Option<DAffine3>,
    /// Whether corners run the other way. Normals follow the winding.
    pub reversed: bool,
    pub color: Option<Color>,
    /// What joins add to texture indices.
    pub first_texture: usize,
}

impl Carried {
    /// A mirroring matrix reverses the corners too, which keeps faces outward.
    pub(crate) fn transform(matrix: DAffine3) -> Self {
        let reversed = matrix.matrix3.determinant() < 0.0;
        Self { matrix: Some(matrix), reversed, ..Self::default() }
    }

    /// `inner` first, then `self`.
    #[inline]
    pub(crate) fn after(&self, inner: &Self) -> Self {
        Self {
            matrix: match (self.matrix, inner.matrix) {
                (Some(outer), Some(inner)) => Some(outer * inner),
                (outer, inner) => outer.or(inner),
            },
            reversed: self.reversed != inner.reversed,
            color: self.color.or(inner.color),
            first_texture: self.first_texture + inner.first_texture,
        }
    }

    pub(crate) fn apply(&self, block: &mut Block) {
        let data = &mut block.vertices;
        self.move_points(&mut data.positions);
        self.move_points(&mut data.end_positions);
        self.turn_normals(&mut data.normals);
        self.turn_normals(&mut data.end_normals);
        self.turn_tangents(&mut data.tangents);
        if let Some(color) = self.color {
            data.colors.clear();
            data.colors.resize(data.positions.len(), color);
        }
        if self.reversed {
            block.reverse_winding();
        }
        let surfaces = block.surfaces.iter_mut().filter_map(|(_, surface)| surface.as_mut());
        for texture in surfaces.filter_map(|surface| surface.texture.as_mut()) {
            *texture += self.first_texture;
        }
    }

    #[inline]
    pub(crate) fn move_points(&self, points: &mut [Vec3]) {
        let Some(matrix) = self.matrix else { return };
        let (linear, offset) = (matrix.matrix3.as_mat3(), matrix.translation.as_vec3());
        four_at_a_time(points, |points| points.times(&linear).plus(offset));
    }

    fn turn_tangents(&self, tangents: &mut [Vec4]) {
        let linear = self.matrix.unwrap_or_default().matrix3.as_mat3();
        let hand = if self.reversed { -1.0 } else { 1.0 };
        for tangent in tangents {
            *tangent = (linear * tangent.truncate()).normalize_or_zero().extend(tangent.w * hand);
        }
    }

    #[inline]
    pub(crate) fn turn_normals(&self, normals: &mut [Vec3]) {
        let sign = if self.reversed { -1.0 } else { 1.0 };
        let Some(DAffine3 { matrix3: DMat3 { x_axis, y_axis, z_axis }, .. }) = self.matrix else {
            if self.reversed {
                normals.iter_mut().for_each(|normal| *normal = -*normal);
            }
            return;
        };
        // The cofactor matrix is the inverse transpose up to scale, and it exists even for a
        // matrix that flattens the mesh.
        let cofactor =
            DMat3::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
        let squares = cofactor.transpose() * cofactor;
        let scale = (squares.x_axis.x + squares.y_axis.y + squares.z_axis.z) / 3.0;
        let matrix = (cofactor * (sign / scale.sqrt())).as_mat3();
        if (squares / scale).abs_diff_eq(DMat3::IDENTITY, 1e-6) {
            four_at_a_time(normals, |normals| normals.times(&matrix));
        } else {
            four_at_a_time(normals, |normals| normals.times(&matrix).normalize_or(normals));
        }
    }
}
