//! The format of the stream, which the recorder writes and `stream.wgsl` reads.
//!
//! The stream is a list of 16-byte texels. It starts with the records, two texels each, in the
//! order in which they are drawn. Every quad, triangle, line, point and mesh instance is one
//! record. What most records share or lack follows them, in the table.
//!
//! ```text
//!  record                            table
//! +---------------------------+     +---------------------------------+
//! | corner A     | corner B   |     | SHAPE   3 texels                | \
//! +--------------+-----+------+     | MASK    coverage address, size  |  | The sections that
//! | corner C     |color| ref  |     | COLORS  of corners B and C      |  | the record's flags
//! +--------------+-----+--|---+     | DEPTHS  z of the corners; layers|  | name, and no others
//!                         |         | LINKS   matrix, clip, uniforms  |  |
//!    8 bits of flags      |         | CROP    the part of the texture | /
//!   24 bits of index  ----+-------> | layer 0 uv of A, B, C; region   | \  2 texels a layer;
//!                                   | layer 1 ...                     | /  none if SOLID
//!                                   +---------------------------------+
//! ```
//!
//! Sections and layers together are an *entry*. Records may share one: all sprites that show the
//! whole of one texture do, and cost 32 bytes each. A *link* is the index of a texel of the table,
//! where a matrix, a clip, a hook's uniforms, a gradient or the coverage of a mask begins.

use bytemuck::{Pod, Zeroable};
use daybook_base::Color;
use glam::{Mat4, UVec2, Vec2, Vec4, Vec4Swizzles};

use crate::{PixelRect, Rect, Spread};

pub(crate) type Texel = [u32; 4];

/// The width in texels of the texture that holds a stream. Its last row may be partly filled.
pub const STREAM_WIDTH: u32 = 2048;

/// The size of one texel of a stream.
pub(crate) const STREAM_TEXEL_BYTES: u32 = size_of::<Texel>() as u32;

/// Defines each constant for Rust, and as `DB_NAME` in [`wgsl_constants`].
macro_rules! shared_constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub(crate) const $name: u32 = $value;)*

        pub(crate) fn wgsl_constants() -> String {
            let constants = [("STREAM_WIDTH", STREAM_WIDTH), $((stringify!($name), $name)),*];
            constants.map(|(name, value)| format!("const DB_{name} = {value}u;\n")).concat()
        }
    };
}

shared_constants! {
    /// A flag of a face: there is no fourth corner.
    TRIANGLE = 1 << 31;
    /// A flag of a mesh instance: texture coordinates come from the positions.
    MAPPED = TRIANGLE;
    /// The entry has no layers, and any texture counts as white.
    SOLID = 1 << 30;
    /// The flags of the sections, from the one that is furthest from the index.
    SHAPE = 1 << 29;
    MASK = 1 << 28;
    COLORS = 1 << 27;
    DEPTHS = 1 << 26;
    LINKS = 1 << 25;
    CROP = 1 << 24;
    /// The bits of a reference that hold the index.
    INDEX = CROP - 1;
    /// The link to nothing.
    NONE = u32::MAX;
    /// A flag of a mask's address: it counts from the start of the heap, and not of the table.
    IN_HEAP = 1 << 31;
    /// The bits of a [`Region`]'s origin, and of its size, on each axis.
    REGION_BITS = 13;
    /// The most textures that the first layer of one draw call can choose from. WebGL 2 and WebGPU
    /// promise 16 in all, and the stream and the heap take two.
    MAX_SLOTS = 14;
    /// The records of a recording that one link stands for, when several share a draw call.
    RECORDS_PER_LINK = 8;

    /// The kinds of shape.
    ROUNDED_RECT = 1;
    ELLIPSE = 2;
    PIE = 3;
    ARC = 4;
    FLAT_ARC = 5;
    /// Part of a polyline. Its record's corners are the point before it, its start and its end.
    SEGMENT = 6;
    /// A rectangle with a radius for each corner.
    CORNERS = 7;

    /// What the shader has to know of a texture whose region it keeps to.
    ONE_CHANNEL = 1;
    MAGNIFIES_NEAREST = 2;
    FILTERS_DIFFER = 4;
    HAS_LEVELS = 8;
    BLENDS_LEVELS = 16;

    /// The shapes of gradient. 0 stands for none.
    LINEAR = 1;
    RADIAL = 2;
    TWO_CIRCLES = 3;
    CONIC = 4;
    REPEAT = Spread::Repeat as u32;
    REFLECT = Spread::Reflect as u32;

    /// How an effect reads a picture: its alpha alone, in one colour.
    SILHOUETTE = 1;
    /// Its edges go on for ever, where it would be transparent.
    EXTENDED = 2;
    /// It has no page, and is opaque.
    FLOODED = 4;
    TO_LINEAR = 8;
    TO_SRGB = 16;
    /// Its brightness is its alpha.
    LUMINANCE = 32;

    /// The kinds of node in a clip's chain.
    CLIP_RECT = 0;
    CLIP_SHAPE = 1;
    CLIP_MASK = 2;
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Record {
    /// Three corners fix a parallelogram. They are points and not edges, so that quads which
    /// share an edge have exactly the same numbers for it.
    pub(crate) corners: [Vec2; 3],
    pub(crate) color: Color,
    /// Flags, and the index of an entry's first layer.
    pub(crate) reference: u32,
}

impl Record {
    pub(crate) const TEXELS: u32 = 2;

    /// An instance of a mesh. Nearly all have a matrix, so its link is here and not in the entry.
    pub(crate) fn instance(matrix: u32, morph_weight: f32, pose: [u32; 2], color: Color) -> Self {
        let first = Vec2::new(f32::from_bits(matrix), morph_weight);
        Self { corners: [first, pose.map(f32::from_bits).into(), Vec2::ZERO], color, reference: 0 }
    }

    /// The same instance at each of some copies.
    pub(crate) fn of_copies(mut self, first: u32, count: u32) -> Self {
        self.corners[2] = Vec2::new(first as f32, count as f32);
        self
    }

    pub(crate) fn with_instance_matrix(mut self, link: u32) -> Self {
        self.corners[0].x = f32::from_bits(link);
        self
    }

    /// The link to an instance's matrix.
    pub(crate) fn instance_matrix(&self) -> u32 {
        self.corners[0].x.to_bits()
    }

    /// The two top corners and the two bottom ones.
    #[inline]
    pub(crate) fn quad_corners(&self) -> [Vec4; 2] {
        let [top, rest]: [Vec4; 2] = bytemuck::cast(*self);
        [top, rest.xyxy() + (top - top.xyxy())]
    }

    /// The corners of a triangle in the order of a record's, whose first three run the other way.
    pub(crate) fn wind<T>([a, b, c]: [T; 3]) -> [T; 3] {
        [a, c, b]
    }
}

/// Where a layer's texels are. Each of the two words has one axis: the origin, then the size less
/// one, and then half of a *number*. That is the layer of an array texture, or else the slot that
/// holds the texture. In a recording it counts the recording's own textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region([u32; 2]);

impl Region {
    pub(crate) const MAX_SIDE_PX: u32 = 1 << REGION_BITS;
    const NUMBER_SHIFT: u32 = 2 * REGION_BITS;
    const NUMBER_BITS: u32 = 32 - Self::NUMBER_SHIFT;
    /// The highest number is that of [`Region::WHITE`].
    pub(crate) const NUMBERS: u32 = (1 << (2 * Self::NUMBER_BITS)) - 1;

    /// Stands for no texture.
    pub(crate) const WHITE: Self = Self([NONE; 2]);

    #[inline]
    pub(crate) fn new(origin: UVec2, size: UVec2, number: u32) -> Self {
        let halves = UVec2::new(number, number >> Self::NUMBER_BITS);
        Self((origin | (size - 1) << REGION_BITS | halves << Self::NUMBER_SHIFT).into())
    }

    fn number(self) -> Option<u32> {
        let [low, high] = self.0.map(|word| word >> Self::NUMBER_SHIFT);
        (self != Self::WHITE).then_some(low | high << Self::NUMBER_BITS)
    }
}

impl Default for Region {
    fn default() -> Self {
        Self::WHITE
    }
}

/// The section `LINKS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Links {
    pub(crate) matrix: u32,
    pub(crate) clip: u32,
    pub(crate) uniforms: u32,
    /// A gradient's [head](crate::Gradient::head).
    pub(crate) ramp: u32,
}

impl Links {
    pub(crate) const EMPTY: Self = Self { matrix: NONE, clip: NONE, uniforms: NONE, ramp: NONE };
}

/// A block of coverage, one byte a pixel, column after column. Each column is padded to a multiple
/// of eight bytes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MaskBlock {
    /// In bytes, perhaps with [`IN_HEAP`].
    pub(crate) address: u32,
    /// Columns and rows.
    pub(crate) size: [u16; 2],
}

/// What a record has besides its corners, its colour and its layers.
#[derive(Clone, Copy)]
pub(crate) struct Sections {
    pub(crate) shape: Option<[Vec4; 3]>,
    pub(crate) mask: Option<MaskBlock>,
    pub(crate) colors: Option<[Color; 2]>,
    /// Whether all three colours are. Only with `colors` can that be said.
    pub(crate) is_premultiplied: bool,
    pub(crate) depths: Option<[f32; 3]>,
    pub(crate) links: Links,
    pub(crate) crop: Option<Rect>,
}

impl Sections {
    pub(crate) const EMPTY: Self = Self {
        shape: None,
        mask: None,
        colors: None,
        is_premultiplied: false,
        depths: None,
        links: Links::EMPTY,
        crop: None,
    };
}

/// The part of the stream that follows the records.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table(Vec<Texel>);

impl Table {
    #[inline]
    pub(crate) fn next_index(&self) -> u32 {
        self.0.len() as u32
    }

    /// Starts an entry, and returns its flags. Its layers, if it has any, come next.
    #[inline(always)]
    pub(crate) fn push_sections(&mut self, sections: &Sections) -> u32 {
        let mut flags = 0;
        if let Some(shape) = &sections.shape {
            self.push_vectors(shape);
            flags |= SHAPE;
        }
        let mut section = |flag: u32, texel: Option<Texel>| {
            if let Some(texel) = texel {
                self.0.push(texel);
                flags |= flag;
            }
        };
        section(MASK, sections.mask.map(|mask| bytemuck::cast([mask; 2])));
        section(
            COLORS,
            sections.colors.map(|[b, c]| {
                [bytemuck::cast(b), bytemuck::cast(c), sections.is_premultiplied.into(), 0]
            }),
        );
        section(
            DEPTHS,
            sections.depths.map(|[a, b, c]| bytemuck::cast([a, b, c, f32::from_bits(NONE)])),
        );
        section(LINKS, (sections.links != Links::EMPTY).then(|| bytemuck::cast(sections.links)));
        section(CROP, sections.crop.map(|uv| bytemuck::cast(uv.to_vec4())));
        flags
    }

    /// Adds an entry of one upright layer and no section but `CROP`, and returns its reference.
    #[inline(always)]
    pub(crate) fn push_cropped(&mut self, crop: Rect, uv: Rect, Region([x, y]): Region) -> u32 {
        let [left, top, right, bottom]: Texel = bytemuck::cast(uv.to_vec4());
        CROP | (self.push(&[
            bytemuck::cast(crop.to_vec4()),
            [left, top, right, top],
            [left, bottom, x, y],
        ]) + 1)
    }

    /// Adds an entry that is another without sections, `plain`, at a depth. It borrows that one's
    /// layers, so that a sprite with a z costs one texel more and not three.
    #[inline]
    pub(crate) fn push_lifted(&mut self, plain: u32, z: f32) -> u32 {
        self.0.push([z.to_bits(), z.to_bits(), z.to_bits(), plain & INDEX]);
        plain & SOLID | DEPTHS | self.next_index()
    }

    /// Adds one layer of an entry.
    #[inline]
    pub(crate) fn push_layer(&mut self, [a, b, c]: [Vec2; 3], region: Region) -> u32 {
        let [x, y]: [u32; 2] = bytemuck::cast(c);
        self.push(&[bytemuck::cast([a, b]), [x, y, region.0[0], region.0[1]]])
    }

    #[inline]
    pub(crate) fn push_vectors(&mut self, vectors: &[Vec4]) -> u32 {
        self.push(bytemuck::cast_slice(vectors))
    }

    #[inline]
    pub(crate) fn push_matrix(&mut self, matrix: &Mat4) -> u32 {
        self.push(bytemuck::cast_ref::<_, [Texel; 4]>(matrix))
    }

    #[inline]
    pub(crate) fn push(&mut self, texels: &[Texel]) -> u32 {
        let link = self.next_index();
        self.0.extend_from_slice(texels);
        link
    }

    #[inline]
    pub(crate) fn extend(&mut self, texels: impl Iterator<Item = Texel>) {
        self.0.extend(texels);
    }

    /// It is empty if the log was given up since the link was made.
    pub(crate) fn texels(&self, link: u32, count: usize) -> &[Texel] {
        self.0.get(link as usize..link as usize + count).unwrap_or_default()
    }

    pub(crate) fn matrix(&self, link: u32) -> Mat4 {
        Mat4::from_cols_slice(bytemuck::cast_slice(self.texels(link, 4)))
    }

    /// The z of a record's first corner.
    #[inline]
    pub(crate) fn depth(&self, reference: u32) -> f32 {
        if reference & DEPTHS == 0 {
            return 0.0;
        }
        let nearer_sections = (reference & (LINKS | CROP)).count_ones();
        f32::from_bits(self.0[((reference & INDEX) - nearer_sections - 1) as usize][0])
    }

    pub(crate) fn all(&self) -> &[Texel] {
        &self.0
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

/// Cuts texels that start at the index `first` of a stream into at most three rectangles.
pub(crate) fn blocks(
    mut first: u32,
    mut texels: &[Texel],
) -> impl Iterator<Item = (PixelRect, &[u8])> {
    std::iter::from_fn(move || {
        let (x, y, count) = (first % STREAM_WIDTH, first / STREAM_WIDTH, texels.len() as u32);
        let width = (STREAM_WIDTH - x).min(count);
        let height = if width == STREAM_WIDTH { count / STREAM_WIDTH } else { 1 };
        let block = texels.split_off(..(width * height) as usize).filter(|_| count > 0)?;
        first += width * height;
        Some((PixelRect::new(x, y, width, height), bytemuck::cast_slice(block)))
    })
}

/// The number in the [`Region`] of a record's first layer, if that has a texture.
pub(crate) fn texture_number(table: &[Texel], reference: u32) -> Option<u32> {
    if reference & SOLID != 0 {
        return None;
    }
    // A recording's entries never borrow their layers.
    let [_, _, x, y] = table[(reference & INDEX) as usize + 1];
    Region([x, y]).number()
}
