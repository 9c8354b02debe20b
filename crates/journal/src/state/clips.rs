//! The clip stack. A clip is a rectangle of whole pixels, times the coverage of any number of
//! shapes.

use daybook_base::Id;
use glam::{Mat3, Vec4};

use crate::needs::Needs;
use crate::{Mask, Rect};

pub(crate) struct Clips {
    current: Clip,
    outer: Vec<Clip>,
    /// Those of all clips on the stack, outermost first.
    shapes: Vec<ClipShape>,
}

#[derive(Clone, Copy)]
struct Clip {
    visible_px: Rect,
    /// The part of that which no shape dims.
    clear_px: Rect,
    /// Its shapes are those from the first that is in the current target up to the count.
    first_shape: usize,
    shape_count: usize,
    /// In a recording, what its upright rectangles leave. Each record carries that.
    recorded: Option<Rect>,
    /// In a recording, whether this clip is an item of its own instead.
    is_item: bool,
}

pub(crate) struct ClipShape {
    pub(crate) id: Id,
    /// To the space of `form`, in homogeneous coordinates.
    pub(crate) form_from_pixels: Mat3,
    pub(crate) form: ClipForm,
    pub(crate) needs: Needs,
}

pub(crate) enum ClipForm {
    /// The section `SHAPE` of a distance function around the origin.
    Sdf([Vec4; 3]),
    /// A dense mask, whose top left corner is the origin.
    Mask(Mask),
}

impl Clips {
    /// The most shapes that can clip one draw. Each costs time at every pixel.
    pub(crate) const MAX_SHAPES: usize = 255;

    pub(super) fn new(target_px: Rect) -> Self {
        let current = Clip {
            visible_px: target_px,
            clear_px: target_px,
            first_shape: 0,
            shape_count: 0,
            recorded: None,
            is_item: false,
        };
        Self { current, outer: Vec::new(), shapes: Vec::new() }
    }

    /// Leaves nothing clipped but what is outside the target.
    pub(crate) fn open_target(&mut self, target_px: Rect) {
        let first_shape = self.current.shape_count;
        self.current =
            Clip { visible_px: target_px, clear_px: target_px, first_shape, ..self.current };
    }

    /// Whole pixels, outside which nothing shows.
    #[inline]
    pub(crate) fn visible_px(&self) -> Rect {
        self.current.visible_px
    }

    /// Whole pixels, within which everything shows in full.
    #[inline]
    pub(crate) fn clear_px(&self) -> Rect {
        self.current.clear_px
    }

    /// The shapes that clip the current target, outermost first.
    #[inline]
    pub(crate) fn shapes(&self) -> &[ClipShape] {
        &self.shapes[self.current.first_shape..]
    }

    pub(crate) fn count(&self) -> usize {
        self.outer.len()
    }

    #[inline]
    pub(crate) fn save(&mut self) {
        self.outer.push(self.current);
    }

    #[inline]
    pub(crate) fn recorded(&self) -> Option<Rect> {
        self.current.recorded
    }

    pub(crate) fn is_item(&self) -> bool {
        self.current.is_item
    }

    pub(crate) fn mark_as_item(&mut self) {
        self.current.is_item = true;
    }

    /// Narrows the clip of a recording, which has no pixels to snap to yet.
    pub(crate) fn narrow_recorded(&mut self, rect: Rect) {
        let rect = self.current.recorded.map_or(rect, |outer| outer.intersection(rect));
        let visible_px = if rect.is_empty() { Rect::NOTHING } else { self.current.visible_px };
        self.current = Clip {
            visible_px,
            clear_px: Rect::NOTHING,
            recorded: Some(rect),
            is_item: false,
            ..self.current
        };
    }

    /// Leaves the clip of a recording to an item, so that the records need not carry it.
    pub(crate) fn forget_recorded(&mut self) {
        self.current.recorded = None;
    }

    /// Pops all but `count` clips.
    #[inline]
    pub(crate) fn restore(&mut self, count: usize) {
        let Some(&outer) = self.outer.get(count) else { return };
        self.current = outer;
        self.outer.truncate(count);
        self.shapes.truncate(outer.shape_count);
    }

    /// Keeps the pixels whose centres are within `rect_px`.
    #[inline]
    pub(crate) fn narrow(&mut self, rect_px: Rect) {
        let snapped = match rect_px.is_empty() {
            true => Rect::NOTHING,
            false => Rect::from_vec4((rect_px.to_vec4() - 0.5).ceil()),
        };
        self.current.visible_px = self.current.visible_px.intersection(snapped);
        self.current.clear_px = self.current.clear_px.intersection(snapped);
    }

    /// Adds a shape that covers nothing outside `bounds_px`, and all of `core_px`.
    pub(crate) fn add_shape(&mut self, shape: ClipShape, bounds_px: Rect, core_px: Rect) {
        self.shapes.push(shape);
        self.current.shape_count = self.shapes.len();
        self.narrow(bounds_px.rounded_out());
        let whole_pixels = Rect { min: core_px.min.ceil(), max: core_px.max.floor() };
        self.current.clear_px = self.current.clear_px.intersection(whole_pixels);
    }
}
