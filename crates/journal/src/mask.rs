//! Coverage that was worked out on the CPU, and the trait of the shapes that work it out.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use daybook_base::Id;
use glam::{DAffine2, IVec2, Vec2};

use crate::Rect;
use crate::record::{MaskBlock, Texel};

/// A shape of any form, which can say how much of each pixel it covers.
///
/// [`Journal::draw_coverage`](crate::Journal::draw_coverage) paints it, and
/// [`Journal::push_clip_coverage`](crate::Journal::push_clip_coverage) clips to it. Paths are drawn
/// this way.
pub trait Coverage: Send + Sync {
    /// A rectangle around the shape, in local coordinates, unless it is empty.
    fn bounds(&self) -> Option<Rect>;

    /// The rectangle that a texture spans.
    fn texture_bounds(&self) -> Rect;

    /// The shape's pixels, and the offset at which they belong.
    fn rasterize(&self, request: &MaskRequest) -> (Mask, IVec2);

    /// The shape as a line through points, if it is one where a unit spans this many pixels. An
    /// opaque one can then be drawn with no mask at all.
    fn as_polyline(&self, pixels_per_unit: f32) -> Option<Polyline<'_>> {
        let _ = pixels_per_unit;
        None
    }

    /// The same shape, for a recording to keep.
    fn to_shared(&self) -> Arc<dyn Coverage>;
}

/// Straight lines through points, with round joins and ends.
#[derive(Clone, Copy, Debug)]
pub struct Polyline<'a> {
    /// The points.
    pub points: &'a [Vec2],
    /// The width of the line.
    pub width: f32,
    /// How far each end is drawn back from its point.
    pub inset: f32,
}

/// Which pixels of a [`Coverage`] are wanted.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MaskRequest {
    /// Where the shape lies on the grid of pixels.
    pub pixels_from_local: DAffine2,
    /// The first pixel that is needed, and the first past the last. A mask may have more.
    pub window: [IVec2; 2],
    /// Whether the mask must be one piece, with a byte for every pixel.
    pub is_dense: bool,
}

/// A rectangle of a [`Mask`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MaskPiece {
    /// Its top left pixel.
    pub origin: IVec2,
    /// Its width and height.
    pub size: [u16; 2],
    /// What is in it.
    pub fill: MaskFill,
}

/// The coverage of a [`MaskPiece`]. Offsets count bytes of the mask's coverage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaskFill {
    /// Every pixel is wholly covered.
    Solid,
    /// The column at this offset, repeated across the piece.
    Column(u32),
    /// One column after another from this offset, each padded to a multiple of eight bytes.
    Pixels(u32),
}

impl MaskPiece {
    /// Its pixels, in a mask that is moved by `offset`.
    #[inline]
    pub(crate) fn rect_px(&self, offset: IVec2) -> Rect {
        Rect::from_min_size((self.origin + offset).as_vec2(), self.size.map(f32::from).into())
    }

    /// Its coverage, in a mask whose own is at `address`.
    #[inline]
    pub(crate) fn block(&self, address: u32) -> Option<MaskBlock> {
        let (offset, size) = match self.fill {
            MaskFill::Solid => return None,
            MaskFill::Column(offset) => (offset, [1, self.size[1]]),
            MaskFill::Pixels(offset) => (offset, self.size),
        };
        Some(MaskBlock { address: address.wrapping_add(offset), size })
    }
}

/// How much of each pixel a shape covers, as rectangles that do not overlap. It is cheap to clone,
/// and one that is drawn in more than one flush stays on the device.
#[derive(Clone)]
pub struct Mask(Arc<Parts>);

struct Parts {
    id: Id,
    pieces: Vec<MaskPiece>,
    coverage: Vec<Texel>,
    /// The flush in which it was first drawn, or 0.
    first_flush: AtomicU64,
}

impl Mask {
    /// A mask whose coverage has a byte for each pixel, from 0 to 255, in blocks of sixteen.
    ///
    /// # Panics
    /// If a piece is empty, or reaches past the end of the coverage.
    pub fn new(pieces: Vec<MaskPiece>, coverage: Vec<[u32; 4]>) -> Self {
        let fits = |piece: &MaskPiece| {
            let end = piece.block(0).map_or(0, |MaskBlock { address, size: [columns, rows] }| {
                address as usize + usize::from(columns) * usize::from(rows).next_multiple_of(8)
            });
            !piece.size.contains(&0) && end <= size_of_val(&*coverage)
        };
        assert!(pieces.iter().all(fits), "a piece of a mask is empty or lacks its coverage");
        Self(Arc::new(Parts { id: Id::next(), pieces, coverage, first_flush: AtomicU64::new(0) }))
    }

    /// The rectangles.
    pub fn pieces(&self) -> &[MaskPiece] {
        &self.0.pieces
    }

    /// The bytes that the pieces refer to.
    pub fn coverage(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0.coverage)
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Parts>() + size_of_val(self.pieces()) + self.coverage().len()
    }

    pub(crate) fn id(&self) -> Id {
        self.0.id
    }

    pub(crate) fn texels(&self) -> &[Texel] {
        &self.0.coverage
    }

    /// Notes that `flush` draws the mask, and tells whether an earlier one did.
    pub(crate) fn is_drawn_again(&self, flush: Id) -> bool {
        let first = self.0.first_flush.load(Ordering::Relaxed);
        if first == 0 {
            self.0.first_flush.store(flush.get(), Ordering::Relaxed);
        }
        first != 0 && first != flush.get()
    }
}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mask({} pieces, {} bytes)", self.pieces().len(), self.coverage().len())
    }
}
