//! Shapes of any form. Each becomes a mask, whose pieces are quads like any others, so the time
//! that it takes does not depend on what crosses what. A long opaque polyline is cheaper still as
//! one record for each segment.

use daybook_base::Color;
use glam::{DAffine2, DMat3, DMat4, DVec2, IVec2, Mat4, Vec2, Vec4, Vec4Swizzles};

use super::Recorder;
use super::footprint::{Footprint, Overhang};
use super::states::Geometry;
use crate::needs::Needs;
use crate::paint::Coordinates;
use crate::record::{Links, Record, SEGMENT, SOLID, Sections};
use crate::state::DrawState;
use crate::{Blend, Coverage, Mask, MaskRequest, Paint, Polyline, Rect, Shader, Vertex};

/// The longest side of a mask that is not made on the target's own pixels.
const MAX_FILTERED_SIDE_PX: f64 = 2048.0;

/// The pixels on which a shape is rasterised.
pub(crate) struct MaskGrid {
    pub(crate) request: MaskRequest,
    /// Whether they are the target's own. Under perspective they are a grid on the local plane.
    pub(crate) is_aligned: bool,
}

impl MaskGrid {
    /// The grid for a shape within `bounds`, unless the matrix leaves it no area. With
    /// `may_move`, a hook can bring any part of it into view.
    pub(crate) fn new(state: &DrawState, bounds: Rect, may_move: bool) -> Option<Self> {
        let pixels_from_local = Self::pixels_from_plane(state);
        let DMat3 { x_axis, y_axis, z_axis } = pixels_from_local;
        if !pixels_from_local.determinant().is_normal() {
            return None;
        }
        let visible_px = state.clips.visible_px();
        if [x_axis.z, y_axis.z] == [0.0; 2] && z_axis.z > 0.0 && !may_move {
            let [x, y, translation] =
                [x_axis, y_axis, z_axis].map(|axis| axis.truncate() / z_axis.z);
            let window = [visible_px.min.as_ivec2(), visible_px.max.as_ivec2()];
            let request = MaskRequest {
                pixels_from_local: DAffine2::from_cols(x, y, translation),
                window,
                is_dense: false,
            };
            return Some(Self { request, is_aligned: true });
        }

        let seen = Self::visible_part(state).filter(|_| !may_move);
        let bounds = seen.map_or(bounds, |seen| bounds.intersection(seen));
        if !bounds.min.cmple(bounds.max).all() {
            return None;
        }
        let corners = bounds.corners().into_iter().chain([bounds.max]);
        let finest = corners
            .flat_map(|corner| state.pixel_steps(corner))
            .map(Vec2::length)
            .fold(1e-20, f32::max);
        // Scales come in steps, so that a camera that moves a little finds the same mask.
        let in_steps = |scale: f64, round: fn(f64) -> f64| (round(scale.log2() * 2.0) / 2.0).exp2();
        let fitting = MAX_FILTERED_SIDE_PX / f64::from(bounds.size().max_element().max(1e-20));
        let scale = in_steps(finest.into(), f64::ceil).min(in_steps(fitting, f64::floor));
        let pixels_from_local = DAffine2::from_scale(DVec2::splat(scale));
        let [min, max] = [bounds.min, bounds.max]
            .map(|corner| (corner.as_dvec2() * scale).clamp(DVec2::splat(-1e9), DVec2::splat(1e9)));
        let window = [min.floor().as_ivec2() - 2, max.ceil().as_ivec2() + 2];
        Some(Self {
            request: MaskRequest { pixels_from_local, window, is_dense: true },
            is_aligned: false,
        })
    }

    /// From the local plane z = 0 to homogeneous pixels. Far from the origin, a product in single
    /// precision would be off by whole pixels.
    pub(crate) fn pixels_from_plane(state: &DrawState) -> DMat3 {
        let matrix = state.view.pixels_from_world.as_dmat4() * state.matrices.get().as_dmat4();
        DMat3::from_cols(matrix.x_axis.xyw(), matrix.y_axis.xyw(), matrix.w_axis.xyw())
    }

    /// A rectangle around the part of the local plane that shows, unless that reaches the horizon.
    pub(crate) fn visible_part(state: &DrawState) -> Option<Rect> {
        let (plane_from_pixels, visible_px) =
            (Self::pixels_from_plane(state).inverse(), state.clips.visible_px());
        let mut corners = visible_px.corners().into_iter().chain([visible_px.max]);
        corners.try_fold(Rect::NOTHING, |part, corner| {
            let point = plane_from_pixels * corner.as_dvec2().extend(1.0);
            let place = (point.truncate() / point.z).as_vec2();
            (point.z > 0.0 && place.is_finite())
                .then(|| part.union(Rect { min: place, max: place }))
        })
    }
}

impl Recorder {
    pub(crate) fn coverage(&mut self, state: &DrawState, shape: &dyn Coverage, paint: &Paint<'_>) {
        let Some(bounds) = shape.bounds().filter(|_| self.begin_draw()) else { return };
        let matrix = state.matrices.get();
        let Some(footprint) = self.footprint(state, &matrix, bounds.to_box(), Overhang::OnePixel)
        else {
            return;
        };
        let (traits, style) = (state.materials.traits(), state.materials.current().style());
        let color = paint.as_color().filter(|_| traits.is_bare);

        let is_opaque = color.is_some_and(|color| color.a == 255)
            && style.blend == Blend::OVER
            && !style.depth.write;
        if is_opaque
            && let Some(line) = shape.as_polyline(
                state
                    .pixel_steps(bounds.center())
                    .map(Vec2::length)
                    .into_iter()
                    .fold(0.0, f32::max),
            )
        {
            return self.polyline(state, footprint, &matrix, line, paint.color);
        }

        let may_move = style.shader.as_ref().is_some_and(Shader::has_vertex);
        let Some(grid) = MaskGrid::new(state, bounds, may_move) else { return };
        let (mask, offset) = shape.rasterize(&grid.request);
        let flat_view = state
            .view
            .upright_scale_and_offset()
            .filter(|_| state.matrices.is_flat() && state.merges());
        match (color, flat_view) {
            (Some(color), Some(view)) if grid.is_aligned => {
                self.flat_mask(state, footprint, view, &mask, offset, color);
            }
            _ => self.general_mask(
                state,
                footprint,
                &grid,
                (&mask, offset),
                shape.texture_bounds(),
                paint,
            ),
        }
    }

    /// A mask of one colour in a plain 2D view, whose pieces need neither a matrix nor layers.
    fn flat_mask(
        &mut self,
        state: &DrawState,
        mut footprint: Footprint,
        [scale, shift]: [Vec2; 2],
        mask: &Mask,
        offset: IVec2,
        color: Color,
    ) {
        let Some(prepared) = self.prepare(state, Geometry::Face, None) else { return };
        let (address, start) = (self.mask_address(mask), self.log.record_count());
        let (visible_px, clear_px) = (state.clips.visible_px(), state.clips.clear_px());
        let (per_pixel, shift) = (Vec4::from((scale, scale)).recip(), Vec4::from((shift, shift)));
        // The device cuts at the edge of the target by itself.
        let cut = (clear_px != state.view.target_px).then(|| self.clip_link(state));
        for piece in mask.pieces() {
            let rect_px = piece.rect_px(offset);
            let mut sections = Sections { mask: piece.block(address), ..Sections::EMPTY };
            if !clear_px.encloses(rect_px) {
                if rect_px.intersection(visible_px).is_empty() {
                    continue;
                }
                if let Some(clip) = cut {
                    sections.links = Links { clip: clip.link, ..Links::EMPTY };
                    footprint.usage.needs |= clip.needs;
                }
            }
            let reference =
                self.log.table.push_sections(&sections) | SOLID | self.log.table.next_index();
            let corners = Rect::from_vec4((rect_px.to_vec4() - shift) * per_pixel).corners();
            self.log.push_record(Record { corners, color, reference });
        }
        footprint.usage.needs |= Needs::MASKS;
        self.finish_draw(state, start, &prepared, &footprint);
    }

    fn general_mask(
        &mut self,
        state: &DrawState,
        mut footprint: Footprint,
        grid: &MaskGrid,
        (mask, offset): (&Mask, IVec2),
        spanned: Rect,
        paint: &Paint<'_>,
    ) {
        let local_from_pixels = grid.request.pixels_from_local.inverse();
        // Local corners would be rounded far from the origin, so they are kept in pixels unless a
        // hook sees them or their winding counts.
        let style = state.materials.current().style();
        let stays_local = style.shader.is_some() || style.cull != crate::Cull::None;
        let (mut matrix, mut paint) = (state.matrices.get(), *paint);
        if !stays_local {
            let DAffine2 { matrix2, translation } = local_from_pixels;
            let [x, y] = [matrix2.x_axis, matrix2.y_axis].map(|axis| axis.extend(0.0).extend(0.0));
            let lifted =
                DMat4::from_cols(x, y, glam::DVec4::Z, translation.extend(0.0).extend(1.0));
            matrix = (matrix.as_dmat4() * lifted).as_mat4();
            if let Coordinates::Mapped(mapping) | Coordinates::Ramp(mapping, ..) =
                &mut paint.coordinates
            {
                *mapping = (mapping.as_daffine2() * local_from_pixels).as_affine2();
            }
            footprint.model = footprint.model.map(|_| self.log.add_model(matrix));
        }
        if grid.is_aligned && state.merges() && state.clips.clear_px() != state.view.target_px {
            // The mask can be larger than the bounds that the footprint was told of.
            let clip = self.clip_link(state);
            footprint.links.clip = clip.link;
            footprint.usage.needs |= clip.needs;
        }
        let Some(mut draw) =
            self.open_draw(state, footprint, &matrix, Geometry::Face, &paint, true)
        else {
            return;
        };
        draw.footprint.usage.needs |=
            if grid.is_aligned { Needs::MASKS } else { Needs::FILTERED_MASKS };

        let address = self.mask_address(mask);
        let (spanned_min, spanned_size) =
            (spanned.min.as_dvec2(), spanned.size().as_dvec2().max(DVec2::splat(1e-20)));
        let vertex = |corner_px: Vec2| {
            let local = local_from_pixels.transform_point2(corner_px.as_dvec2());
            let position = if stays_local { local.as_vec2() } else { corner_px };
            Vertex::from(position).with_uv(((local - spanned_min) / spanned_size).as_vec2())
        };
        let window =
            Rect { min: grid.request.window[0].as_vec2(), max: grid.request.window[1].as_vec2() };
        for piece in mask
            .pieces()
            .iter()
            .filter(|piece| !piece.rect_px(offset).intersection(window).is_empty())
        {
            let sections = Sections { mask: piece.block(address), ..Sections::EMPTY };
            self.push_corners(&mut draw, piece.rect_px(offset).corners().map(vertex), 0, sections);
        }
        self.close_draw(state, &draw);
    }

    /// Each record holds the point before its segment too. The shader then adds only what the
    /// segment before has not covered, so a line of many short segments keeps its weight.
    fn polyline(
        &mut self,
        state: &DrawState,
        mut footprint: Footprint,
        matrix: &Mat4,
        line: Polyline<'_>,
        color: Color,
    ) {
        let Polyline { points: &[first, second, ..], .. } = line else { return };
        let &[.., before_last, last] = line.points else { return };
        let Some(prepared) = self.prepare(state, Geometry::Face, None) else { return };
        let margin = state.pixel_size_at(first).max(state.pixel_size_at(last));
        let style = Vec4::new(SEGMENT as f32, line.width / 2.0, margin, 0.0);
        let links = Links { matrix: self.link_matrix(&mut footprint, matrix), ..footprint.links };
        let sections =
            Sections { shape: Some([Vec4::ZERO, style, Vec4::ZERO]), links, ..Sections::EMPTY };
        let reference =
            self.log.table.push_sections(&sections) | SOLID | self.log.table.next_index();

        let seen = MaskGrid::visible_part(state);
        let seen = seen.unwrap_or(Rect::EVERYTHING).expanded(line.width / 2.0 + margin);
        let start = self.log.record_count();
        let mut from = first.move_towards(second, line.inset);
        let mut before = from;
        let inner = line.points[1..line.points.len() - 1].iter().copied();
        for to in inner.chain([last.move_towards(before_last, line.inset)]) {
            if to == from {
                continue;
            }
            if from.max(to).cmpge(seen.min).all() && from.min(to).cmple(seen.max).all() {
                self.log.push_record(Record { corners: [before, from, to], color, reference });
            }
            (before, from) = (from, to);
        }
        footprint.usage.needs |= Needs::SEGMENTS;
        self.finish_draw(state, start, &prepared, &footprint);
    }
}
