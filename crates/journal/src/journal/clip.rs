//! The calls that clip. None of them ends a batch.

use daybook_base::Id;
use glam::{Affine2, DMat3, Vec2, Vec4Swizzles};

use super::Journal;
use crate::needs::Needs;
use crate::recorder::{MaskGrid, Outcome, Overhang, project, project_in};
use crate::recording::Action;
use crate::state::{ClipForm, ClipShape, Clips, planar};
use crate::{Coverage, DrawError, MaskFill, MaskRequest, Rect, Sdf};

/// An infinite side is brought in to here, so that a matrix does not make NaN of it.
const FAR: f32 = 1e9;

/// A side that slants by less than this over its length is upright.
const MAX_SLANT_PX: f32 = 1.0 / 512.0;

impl Journal {
    /// Keeps only what is inside `rect`, under the current matrix, and inside all outer clips.
    ///
    /// An upright rectangle keeps the pixels whose centres are inside. One that is turned, or in
    /// perspective, has smooth edges.
    #[inline]
    pub fn push_clip(&mut self, rect: Rect) {
        let is_upright = self.state.matrices.is_upright();
        if !is_upright && self.tape.is_some() {
            return self.record_clip(Action::ClipToRect(rect));
        }
        self.state.change().clips.save();
        let is_empty = rect.is_empty();
        let rect = rect.intersection(Rect { min: Vec2::splat(-FAR), max: Vec2::splat(FAR) });
        let [top, bottom] = self.state.matrices.corners(rect);
        let rect_px = self.state.view.pixel_rect((top.xy(), bottom.zw()).into());
        match if is_empty { Some(Rect::NOTHING) } else { rect_px.filter(|_| is_upright) } {
            rect_px if self.tape.is_some() => {
                self.state.change().clips.narrow_recorded(rect_px.unwrap_or(Rect::NOTHING));
            }
            Some(rect_px) => self.narrow_clip(rect_px),
            None => self.clip_under_any_matrix(rect),
        }
    }

    fn clip_under_any_matrix(&mut self, rect: Rect) {
        match self.upright_pixels(rect) {
            Some(rect_px) => self.narrow_clip(rect_px),
            None => {
                // The shader measures from the middle, so sides far out of view would cost it
                // digits.
                let seen = MaskGrid::visible_part(&self.state).unwrap_or(rect);
                let rect = rect.intersection(seen.expanded(seen.size().max_element()));
                if rect.is_empty() {
                    self.narrow_clip(Rect::NOTHING);
                } else {
                    self.clip_to_sdf(&Sdf::rounded_rect(rect, 0.0));
                }
            }
        }
    }

    /// Keeps only what is inside a shape, with the same smooth edge that drawing it would have.
    /// Shapes nest 255 deep.
    pub fn push_clip_sdf(&mut self, shape: Sdf) {
        if self.tape.is_some() {
            return self.record_clip(Action::ClipToSdf(shape));
        }
        self.state.change().clips.save();
        self.clip_to_sdf(&shape);
    }

    /// The same, for a shape of any form.
    pub fn push_clip_coverage(&mut self, shape: &dyn Coverage) {
        if self.tape.is_some() {
            return self.record_clip(Action::ClipToCoverage(shape.to_shared()));
        }
        self.state.change().clips.save();
        let Some((bounds, bounds_px)) =
            shape.bounds().and_then(|bounds| Some((bounds, self.pixels_around(bounds)?)))
        else {
            return self.narrow_clip(Rect::NOTHING);
        };
        let Some(grid) = MaskGrid::new(&self.state, bounds, false) else {
            return self.narrow_clip(Rect::NOTHING);
        };
        let (mask, offset) = shape.rasterize(&MaskRequest { is_dense: true, ..grid.request });
        let Some(piece) =
            mask.pieces().first().filter(|piece| piece.fill != MaskFill::Solid).copied()
        else {
            return self.narrow_clip(Rect::NOTHING);
        };
        let form_from_grid = DMat3::from_translation(-(piece.origin + offset).as_dvec2());
        let (form_from_pixels, bounds_px, needs) = if grid.is_aligned {
            (form_from_grid, piece.rect_px(offset), Needs::MASKS)
        } else {
            let local_from_pixels = MaskGrid::pixels_from_plane(&self.state).inverse();
            let grid_from_local = DMat3::from(grid.request.pixels_from_local);
            (form_from_grid * grid_from_local * local_from_pixels, bounds_px, Needs::FILTERED_MASKS)
        };
        self.add_clip_shape(
            ClipForm::Mask(mask),
            form_from_pixels,
            needs,
            [bounds_px, Rect::NOTHING],
        );
    }

    /// Undoes the latest clip.
    #[inline]
    pub fn pop_clip(&mut self) {
        let count = self.state.clips.count();
        if count == self.state.scopes.last().map_or(0, |scope| scope.clip_count) {
            return self.recorder.log.fail(DrawError::UnbalancedPop("pop_clip"));
        }
        if self.state.clips.is_item() {
            self.record(Action::PopClip);
        }
        self.state.change().clips.restore(count - 1);
    }

    /// Whether anything drawn inside `rect` could show. Use it to skip work.
    #[inline]
    pub fn is_visible(&self, rect: Rect) -> bool {
        let matrices = &self.state.matrices;
        let [top, bottom] = matrices.corners(rect);
        let could_show = match self.state.view.pixel_rect(Rect::around(top, bottom).to_vec4()) {
            Some(rect_px) if matrices.is_flat() && (top + bottom).is_finite() => {
                let visible_px = self.state.clips.visible_px();
                let meets = rect_px.max.cmpge(visible_px.min) & rect_px.min.cmple(visible_px.max);
                meets.all() && !visible_px.is_empty()
            }
            _ => matches!(
                project_in(&self.state, &matrices.get(), rect.to_box(), Overhang::None),
                Outcome::Within(_)
            ),
        };
        could_show && self.recorder.log.overflow.is_none()
    }

    fn record_clip(&mut self, action: Action) {
        self.record(action);
        let clips = &mut self.state.change().clips;
        clips.save();
        clips.mark_as_item();
    }

    #[inline]
    fn narrow_clip(&mut self, rect_px: Rect) {
        self.state.change().clips.narrow(rect_px);
    }

    fn clip_to_sdf(&mut self, shape: &Sdf) {
        let quad = shape.quad(self.state.pixel_size_at(shape.rect.center()));
        let corners =
            quad.corners().into_iter().chain([quad.max]).map(|corner| shape.turned(corner));
        let bounds = corners
            .fold(Rect::NOTHING, |bounds, corner| bounds.union(Rect { min: corner, max: corner }));
        let pixels_from_form = MaskGrid::pixels_from_plane(&self.state)
            * DMat3::from(shape.local_from_shape().as_daffine2());
        let has_area = shape.is_finite() && pixels_from_form.determinant().is_normal();
        let Some(bounds_px) = self.pixels_around(bounds).filter(|_| has_area) else {
            return self.narrow_clip(Rect::NOTHING);
        };
        // A pixel is dimmed if any of it is outside, so the core loses one at each side.
        let core_px = shape
            .core()
            .and_then(|core| self.upright_pixels(core))
            .map(|core_px| core_px.expanded(-0.5));
        let form = ClipForm::Sdf(shape.to_vectors(quad));
        self.add_clip_shape(
            form,
            pixels_from_form.inverse(),
            shape.needs(),
            [bounds_px, core_px.unwrap_or(Rect::NOTHING)],
        );
    }

    fn add_clip_shape(
        &mut self,
        form: ClipForm,
        form_from_pixels: DMat3,
        needs: Needs,
        [bounds_px, core_px]: [Rect; 2],
    ) {
        let depth = self.state.clips.shapes().len() as u64 + 1;
        let fits = DrawError::check_limit(
            "the nesting of rotated and shaped clips",
            depth,
            Clips::MAX_SHAPES as u64,
        );
        if self.recorder.log.accept(fits).is_none() {
            return self.narrow_clip(Rect::NOTHING);
        }
        let shape =
            ClipShape { id: Id::next(), form_from_pixels: form_from_pixels.as_mat3(), form, needs };
        self.state.change().clips.add_shape(shape, bounds_px, core_px);
    }

    /// A rectangle of pixels around `rect` and its soft edge, unless none of it shows.
    fn pixels_around(&self, rect: Rect) -> Option<Rect> {
        match project(
            rect.to_box(),
            &self.state.to_pixels(),
            self.state.clips.visible_px().expanded(1.0),
            false,
        ) {
            Outcome::Within(bounds_px) => Some(bounds_px.expanded(1.0)),
            Outcome::Outside | Outcome::NotFinite => None,
        }
    }

    /// Where `rect` lands, if it is upright there.
    fn upright_pixels(&self, rect: Rect) -> Option<Rect> {
        let matrix = planar(&self.state.to_pixels())
            .filter(|it| it.is_finite() && keeps_upright(it, rect.size()))?;
        let [a, b] = [rect.min, rect.max].map(|corner| matrix.transform_point2(corner));
        Some(Rect::spanning(a, b))
    }
}

fn keeps_upright(matrix: &Affine2, size: Vec2) -> bool {
    let (across, down) = (matrix.x_axis.abs() * size.x, matrix.y_axis.abs() * size.y);
    across.y.max(down.x) < MAX_SLANT_PX || across.x.max(down.y) < MAX_SLANT_PX
}
