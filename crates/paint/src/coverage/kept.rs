//! The masks that a path has been drawn as.
//!
//! A mask fits wherever the path has the same size and turn, and the same place within a pixel. The
//! first is exact. Once the path is seen to move by parts of a pixel, further ones are made at the
//! nearest quarter, so that sixteen serve for any motion.

use std::sync::{Mutex, PoisonError};

use daybook_journal::{Mask, MaskRequest, Rect};
use glam::{DAffine2, DMat2, DVec2, IVec2};

use super::transformed_box;
use crate::Stroke;

/// Enough for a fill and a stroke in motion, and a few other sizes.
const MAX_MASKS: usize = 48;
/// A zoom makes a mask in every frame that is never drawn again, and only so many such are kept.
const MAX_UNPROVEN_MASKS: usize = 12;
/// The memory that a path keeps beside its newest mask.
const MAX_BYTES: usize = 16 << 20;

/// The places within a pixel, on each axis, of a first mask and of those of a path in motion.
const EXACT_STEPS: f64 = 256.0;
const MOVING_STEPS: f64 = 4.0;
/// How far past the window a moving path is rasterised, so that the next frames find it there.
const MARGIN_PX: i32 = 256;
/// Pixels are counted in `i32`, with room for sums.
const FAR_PX: f64 = 5e8;

/// The least recently used comes first.
#[derive(Default)]
pub(crate) struct KeptMasks(Mutex<Vec<Kept>>);

struct Kept {
    look: Look,
    /// The part of the translation that is less than a pixel.
    phase: DVec2,
    /// The pixels that it is complete for.
    window: [IVec2; 2],
    mask: Mask,
    bytes: usize,
    /// Whether it was drawn again, or is likely to be.
    is_proven: bool,
}

/// All that decides a mask but the translation.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    stroke: Option<Stroke>,
    axes: DMat2,
    is_dense: bool,
}

impl KeptMasks {
    /// The mask for `request` and its offset. `rasterize` makes one for a matrix and a window.
    pub(super) fn get(
        &self,
        stroke: Option<Stroke>,
        bounds: Rect,
        request: &MaskRequest,
        rasterize: impl FnOnce(DAffine2, [IVec2; 2]) -> Mask,
    ) -> (Mask, IVec2) {
        let DAffine2 { matrix2: axes, translation } = request.pixels_from_local;
        let look = Look { stroke, axes, is_dense: request.is_dense };
        let mut masks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let has_moved = masks.iter().any(|kept| kept.look == look);
        let (mut offset, mut phase) = split(translation, EXACT_STEPS);
        if has_moved && !masks.iter().any(|kept| (kept.look, kept.phase) == (look, phase)) {
            (offset, phase) = split(translation, MOVING_STEPS);
        }

        let matrix = DAffine2::from_mat2_translation(axes, phase);
        let [min, max] = transformed_box(matrix, [bounds.min.as_dvec2(), bounds.max.as_dvec2()]);
        let whole = [min - 2.0, max + 2.0].map(|corner| {
            corner.clamp(DVec2::splat(-2.0 * FAR_PX), DVec2::splat(2.0 * FAR_PX)).as_ivec2()
        });
        let within =
            |[min, max]: [IVec2; 2]| [min.max(whole[0]), max.min(whole[1]).max(min.max(whole[0]))];
        let needed = within(request.window.map(|corner| corner.saturating_sub(offset)));
        let fits = |kept: &Kept| {
            (kept.look, kept.phase) == (look, phase)
                && kept.window[0].cmple(needed[0]).all()
                && needed[1].cmple(kept.window[1]).all()
        };
        if let Some(index) = masks.iter().rposition(fits) {
            masks[index].is_proven = true;
            let mask = masks[index].mask.clone();
            masks[index..].rotate_left(1);
            return (mask, offset);
        }

        let margin = if has_moved { MARGIN_PX } else { 0 };
        let window = within([
            needed[0].saturating_sub(IVec2::splat(margin)),
            needed[1].saturating_add(IVec2::splat(margin)),
        ]);
        let mask = rasterize(matrix, window);
        masks.retain(|kept| (kept.look, kept.phase) != (look, phase));
        make_room(&mut masks);
        masks.push(Kept {
            look,
            phase,
            window,
            mask: mask.clone(),
            bytes: mask.bytes(),
            is_proven: has_moved,
        });
        (mask, offset)
    }
}

/// The whole pixels of a translation, and the rest to the nearest of `steps`.
fn split(translation: DVec2, steps: f64) -> (IVec2, DVec2) {
    if !translation.abs().cmplt(DVec2::splat(FAR_PX)).all() {
        return (IVec2::ZERO, translation);
    }
    // Counting from far to the left makes every number positive, so that truncating rounds down.
    let in_steps = ((translation + FAR_PX) * steps + 0.5).as_i64vec2();
    let whole = in_steps / steps as i64;
    ((whole - FAR_PX as i64).as_ivec2(), (in_steps - whole * steps as i64).as_dvec2() / steps)
}

fn make_room(masks: &mut Vec<Kept>) {
    if masks.iter().filter(|kept| !kept.is_proven).count() >= MAX_UNPROVEN_MASKS
        && let Some(oldest) = masks.iter().position(|kept| !kept.is_proven)
    {
        masks.remove(oldest);
    }
    let mut bytes: usize = masks.iter().map(|kept| kept.bytes).sum();
    while masks.len() >= MAX_MASKS || bytes > MAX_BYTES {
        bytes -= masks.remove(0).bytes;
    }
}
