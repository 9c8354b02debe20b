//! The packing of the stream, which `stream.wgsl` and `vertex.wgsl` unpack.
//!
//! Every quad, triangle, line, point and mesh instance is a 32-byte [`Record`]. What most records
//! share or lack is in the [`Table`], which follows them in the stream.

use bytemuck::{Pod, Zeroable};
use daybook_base::Color;
use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};

use super::TexelRegion;

type Texel = [u32; 4];

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Record {
    /// Three corners fix a parallelogram. They are points and not edges, so that quads which
    /// share an edge have exactly the same numbers for it.
    pub(crate) corners: [Vec2; 3],
    pub(crate) color: Color,
    /// The flags below, and the index of an entry in the table.
    pub(crate) reference: u32,
}

impl Record {
    pub(crate) const TEXELS: u32 = 2;

    /// There is no fourth corner.
    pub(crate) const TRIANGLE: u32 = 1 << 31;
    /// The entry has no layers, and any texture counts as white.
    pub(crate) const SOLID: u32 = 1 << 30;
    /// [`Extras`] precede the entry.
    pub(crate) const EXTRAS: u32 = 1 << 29;
    /// The texture is read at the length of the texture coordinate.
    pub(crate) const RADIAL: u32 = 1 << 28;
    /// A mesh takes its texture coordinates from its positions.
    pub(crate) const MAPPED: u32 = 1 << 27;

    /// The most texels that a reference can span.
    pub(crate) const MAX_TEXELS: u32 = Self::MAPPED;

    /// An instance of a mesh. Nearly all have a matrix, so its link is here and not in the extras.
    pub(crate) fn instance(matrix: u32, morph_weight: f32, color: Color, reference: u32) -> Self {
        let first = Vec2::new(f32::from_bits(matrix), morph_weight);
        Self { corners: [first, Vec2::ZERO, Vec2::ZERO], color, reference }
    }

    /// The two top corners and the two bottom ones.
    #[inline]
    pub(super) fn quad_corners(&self) -> [Vec4; 2] {
        let [top, rest]: [Vec4; 2] = bytemuck::cast(*self);
        [top, rest.xyxy() + (top - top.xyxy())]
    }

    /// The corners of a triangle in the order of a record's, whose first three run the other way.
    pub(crate) fn wind<T>([a, b, c]: [T; 3]) -> [T; 3] {
        [a, c, b]
    }
}

/// What a record that is not a plain, flat quad adds.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Extras {
    pub(crate) z: [f32; 3],
    pub(crate) sdf: u32,
    pub(crate) matrix: u32,
    pub(crate) clip: u32,
    /// Of the second and third corners.
    pub(crate) colors: [Color; 2],
}

impl Extras {
    /// The link to nothing.
    pub(crate) const NONE: u32 = u32::MAX;

    /// What a record of this colour means when it has no extras.
    pub(crate) fn plain(color: Color) -> Self {
        Self {
            z: [0.0; 3],
            sdf: Self::NONE,
            matrix: Self::NONE,
            clip: Self::NONE,
            colors: [color; 2],
        }
    }
}

/// Texture coordinates, matrices, clips and shapes, linked to by the index of their first texel.
#[derive(Default)]
pub(crate) struct Table(Vec<Texel>);

impl Table {
    #[inline]
    pub(crate) fn next_index(&self) -> u32 {
        self.0.len() as u32
    }

    /// Adds one layer of an entry.
    #[inline]
    pub(crate) fn push_layer(&mut self, [a, b, c]: [Vec2; 3], region: TexelRegion) -> u32 {
        let [x, y]: [u32; 2] = bytemuck::cast(c);
        self.push(&[bytemuck::cast([a, b]), [x, y, region.0[0], region.0[1]]])
    }

    pub(crate) fn push_extras(&mut self, extras: Extras) {
        self.push(&bytemuck::cast::<_, [Texel; 2]>(extras));
    }

    pub(crate) fn push_vectors(&mut self, vectors: &[Vec4]) -> u32 {
        self.push(bytemuck::cast_slice(vectors))
    }

    #[inline]
    pub(crate) fn push_matrix(&mut self, matrix: &Mat4) -> u32 {
        self.push(bytemuck::cast_ref::<_, [Texel; 4]>(matrix))
    }

    pub(crate) fn push_records(&mut self, records: &[Record]) -> u32 {
        self.push(bytemuck::cast_slice(records))
    }

    #[inline]
    fn push(&mut self, texels: &[Texel]) -> u32 {
        let index = self.next_index();
        self.0.extend_from_slice(texels);
        index
    }

    /// Puts the table after the records, and returns the texel at which it starts.
    pub(crate) fn append_to(&self, stream: &mut Vec<Record>) -> u32 {
        let start = stream.len() as u32 * Record::TEXELS;
        let (pairs, rest) = self.0.as_chunks::<2>();
        stream.extend_from_slice(bytemuck::cast_slice(pairs));
        stream.extend(rest.iter().map(|&last| bytemuck::cast::<_, Record>([last, [0; 4]])));
        start
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}
