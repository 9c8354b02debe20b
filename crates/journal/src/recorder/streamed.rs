//! The general path for streamed geometry: triangles, lines, points, and the quads that the quick
//! path does not take.

use daybook_base::{Color, Wrap};
use daybook_mesh::Bounds;
use glam::{Affine2, Mat4, Vec2, Vec3, Vec4};

use super::Recorder;
use super::footprint::{Footprint, Overhang};
use super::states::{Geometry, Prepared};
use super::textures::{can_fold, has_slots};
use crate::log::Tie;
use crate::material::MAX_LAYERS;
use crate::needs::Needs;
use crate::paint::Coordinates;
use crate::record::{Record, Region, SOLID, Sections, TRIANGLE};
use crate::state::DrawState;
use crate::{Paint, PixelRect, Rect, Sdf, Texture, Vertex};

/// What each three vertices of a list stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ListOf {
    Triangles,
    Lines,
    Points,
}

/// One draw, while its records are written.
pub(super) struct OpenDraw<'a> {
    pub(super) footprint: Footprint,
    pub(super) prepared: Prepared,
    paint: Paint<'a>,
    /// The matrix, if it is folded into the corners.
    pub(super) folded: Option<Mat4>,
    cropping: Cropping,
    start: u32,
}

/// How a draw is kept to the parts of its textures that the paint picks.
#[derive(Clone, Copy, Default)]
pub(super) struct Cropping {
    /// For the shader to keep the first layer to.
    pub(super) section: Option<Rect>,
    /// For each layer whose view was narrowed instead, the way to that view's coordinates.
    narrowed: [Option<Affine2>; MAX_LAYERS],
}

impl Recorder {
    /// Skips each primitive that is not finite, and draws the rest.
    pub(crate) fn list(
        &mut self,
        state: &DrawState,
        of: ListOf,
        list: impl Iterator<Item = [Vertex; 3]> + Clone,
        paint: &Paint<'_>,
    ) {
        if !self.begin_draw() {
            return;
        }
        let is_finite =
            |corners: &[Vertex; 3]| corners.iter().all(|corner| corner.position.is_finite());
        let (mut min, mut max, mut stays_in_part) = (Vec3::INFINITY, Vec3::NEG_INFINITY, true);
        for corners in list.clone() {
            let [a, b, c] = corners.map(|corner| corner.position);
            match is_finite(&corners) {
                true => (min, max) = (min.min(a).min(b).min(c), max.max(a).max(b).max(c)),
                false => self.log.stats.skipped += 1,
            }
            stays_in_part &=
                corners.iter().all(|corner| corner.uv.clamp(Vec2::ZERO, Vec2::ONE) == corner.uv);
        }
        let (geometry, flags, overhang) = match of {
            ListOf::Triangles => (Geometry::Face, TRIANGLE, Overhang::None),
            ListOf::Lines => (Geometry::Line, 0, Overhang::OnePixel),
            ListOf::Points => (Geometry::Point, 0, Overhang::OnePixel),
        };
        let matrix = state.matrices.get();
        let footprint =
            min.is_finite().then(|| self.footprint(state, &matrix, Bounds { min, max }, overhang));
        let Some(mut footprint) = footprint.flatten() else { return };
        if state.materials.traits().is_order_free && footprint.tie == Tie::FromRecord {
            footprint.tie = tie_of_list(list.clone().filter(is_finite), [min, max], &matrix);
        }
        let Some(mut draw) =
            self.open_draw(state, footprint, &matrix, geometry, paint, stays_in_part)
        else {
            return;
        };
        for corners in list.filter(is_finite) {
            self.push_corners(&mut draw, corners, flags, Sections::EMPTY);
        }
        self.close_draw(state, &draw);
    }

    pub(super) fn general_rect(&mut self, state: &DrawState, rect: Rect, paint: &Paint<'_>) {
        let (places, uvs) = (rect.corners(), Rect::UNIT.corners());
        let corners = std::array::from_fn(|at| Vertex::from(places[at]).with_uv(uvs[at]));
        self.parallelogram(state, corners, paint, Sections::EMPTY, Needs::NOTHING);
    }

    pub(super) fn general_sdf(&mut self, state: &DrawState, shape: &Sdf, paint: &Paint<'_>) {
        if !shape.is_finite() {
            self.begin_draw();
            self.log.stats.skipped += 1;
            return;
        }
        let quad = shape.quad(state.pixel_size_at(shape.rect.center()));
        let uv =
            |corner: Vec2| (corner - shape.rect.min) / shape.rect.size().max(Vec2::splat(1e-6));
        let corners =
            quad.corners().map(|corner| Vertex::from(shape.turned(corner)).with_uv(uv(corner)));
        let sections = Sections { shape: Some(shape.to_vectors(quad)), ..Sections::EMPTY };
        self.parallelogram(state, corners, paint, sections, shape.needs());
    }

    fn parallelogram(
        &mut self,
        state: &DrawState,
        corners: [Vertex; 3],
        paint: &Paint<'_>,
        sections: Sections,
        needs: Needs,
    ) {
        if !self.begin_draw() {
            return;
        }
        let [a, b, c] = corners.map(|corner| corner.position);
        let d = b + c - a;
        if !d.is_finite() {
            self.log.stats.skipped += 1;
            return;
        }
        let bounds = Bounds { min: a.min(b).min(c).min(d), max: a.max(b).max(c).max(d) };
        let matrix = state.matrices.get();
        let Some(footprint) = self.footprint(state, &matrix, bounds, Overhang::None) else {
            return;
        };
        let Some(mut draw) = self.open_draw(state, footprint, &matrix, Geometry::Face, paint, true)
        else {
            return;
        };
        draw.footprint.usage.needs |= needs;
        self.push_corners(&mut draw, corners, 0, sections);
        self.close_draw(state, &draw);
    }

    /// Starts a draw whose corners are under `matrix`. With `stays_in_part`, their own texture
    /// coordinates are known not to leave the part that the paint picks.
    #[inline]
    pub(super) fn open_draw<'a>(
        &mut self,
        state: &DrawState,
        mut footprint: Footprint,
        matrix: &Mat4,
        geometry: Geometry<'_>,
        paint: &Paint<'a>,
        stays_in_part: bool,
    ) -> Option<OpenDraw<'a>> {
        let (prepared, cropping) = self.prepare_cropped(state, geometry, paint, stays_in_part)?;
        // A hook must see local positions, and a record has no room for a w.
        let has_hook = state.materials.current().style().shader.is_some();
        let folds = footprint.model.is_none() && matrix.row(3) == Vec4::W && !has_hook;
        if !folds {
            footprint.links.matrix = self.link_matrix(&mut footprint, matrix);
        }
        self.note_paint(&mut footprint, paint, &cropping);
        let (folded, start) = (folds.then_some(*matrix), self.log.record_count());
        Some(OpenDraw { footprint, prepared, paint: *paint, folded, cropping, start })
    }

    /// Notes what the paint needs of the shader.
    #[inline]
    pub(super) fn note_paint(
        &mut self,
        footprint: &mut Footprint,
        paint: &Paint<'_>,
        cropping: &Cropping,
    ) {
        if let Coordinates::Ramp(_, gradient, shape) = paint.coordinates {
            let (stops, table) = (&gradient.stops, &mut self.log.table);
            let stretches =
                *self.shared.entry(stops.id).or_insert_with(|| table.push(&stops.stretches));
            footprint.links.ramp = table.push(&[gradient.head(shape, stretches)]);
            footprint.usage.needs |= Needs::RAMPS;
        }
        if cropping.section.is_some() {
            footprint.usage.needs |= Needs::CROP;
        }
    }

    #[inline]
    pub(super) fn close_draw(&mut self, state: &DrawState, draw: &OpenDraw<'_>) {
        self.finish_draw(state, draw.start, &draw.prepared, &draw.footprint);
    }

    /// Adds a record. Of `sections`, the shape and the mask are the caller's to give.
    #[inline]
    pub(super) fn push_corners(
        &mut self,
        draw: &mut OpenDraw<'_>,
        corners: [Vertex; 3],
        flags: u32,
        sections: Sections,
    ) {
        let places = corners.map(|it| {
            draw.folded.map_or(it.position, |matrix| matrix.transform_point3(it.position))
        });
        let [color, others @ ..] = corners.map(|corner| modulate(corner.color, draw.paint.color));
        let sections = Sections {
            colors: (others != [color; 2]).then_some(others),
            depths: Some(places.map(|place| place.z)).filter(|&depths| depths != [0.0; 3]),
            links: draw.footprint.links,
            ..sections
        };
        if sections.colors.is_some() || sections.depths.is_some() {
            draw.footprint.usage.needs |= Needs::PLACING;
        }
        let reference = flags
            | self.push_entry(&draw.prepared, &draw.paint, &draw.cropping, &corners, sections);
        self.log.push_record(Record { corners: places.map(Vec3::truncate), color, reference });
    }

    /// Adds what a record needs to the table, and returns its reference.
    #[inline(always)]
    pub(super) fn push_entry(
        &mut self,
        prepared: &Prepared,
        paint: &Paint<'_>,
        cropping: &Cropping,
        corners: &[Vertex; 3],
        sections: Sections,
    ) -> u32 {
        let uvs = |layer: u8| {
            let uvs = corners.each_ref().map(|corner| paint.coordinates.at(layer.into(), corner));
            cropping.narrowed[usize::from(layer)]
                .map_or(uvs, |to_view| uvs.map(|uv| to_view.transform_point2(uv)))
        };
        let flags = self.log.table.push_sections(&Sections { crop: cropping.section, ..sections });
        if flags == 0 && (0..prepared.layers).all(|layer| uvs(layer) == Rect::UNIT.corners()) {
            return prepared.whole;
        }
        let entry = self.log.table.next_index();
        for layer in 0..prepared.layers {
            self.log.table.push_layer(uvs(layer), prepared.region);
        }
        flags | prepared.whole & SOLID | entry
    }

    /// [`Recorder::prepare`], for a paint that may pick parts of its textures.
    #[inline(always)]
    pub(super) fn prepare_cropped(
        &mut self,
        state: &DrawState,
        geometry: Geometry<'_>,
        paint: &Paint<'_>,
        stays_in_part: bool,
    ) -> Option<(Prepared, Cropping)> {
        let prepared = self.prepare(state, geometry, paint.texture)?;
        let crop = paint
            .coordinates
            .crop(0)
            .filter(|_| prepared.layers > 0 && state.materials.traits().can_crop);
        if crop.is_none()
            && (prepared.layers < 2 || matches!(paint.coordinates, Coordinates::Within(Rect::UNIT)))
        {
            return Some((prepared, Cropping::default()));
        }
        let is_mesh = matches!(geometry, Geometry::Mesh { .. });
        let is_folded = prepared.region != Region::WHITE;
        // A mesh's own coordinates are unknown, but under a clamp they are meant to stay.
        let section = crop.filter(|_| is_folded && (stays_in_part || is_mesh));
        if !stays_in_part || (is_folded && prepared.layers == 1) {
            return Some((prepared, Cropping { section, ..Cropping::default() }));
        }
        self.prepare_narrowed(state, geometry, paint)
    }

    /// Keeps each layer to its part where the shader cannot, by drawing with a view of that part.
    #[cold]
    fn prepare_narrowed(
        &mut self,
        state: &DrawState,
        geometry: Geometry<'_>,
        paint: &Paint<'_>,
    ) -> Option<(Prepared, Cropping)> {
        let material = state.materials.current();
        let (style, mut textures) = (material.style(), material.textures().clone());
        textures[0] = paint.texture.cloned().or(textures[0].take());
        let mut cropping = Cropping::default();
        for (layer, texture) in textures.iter_mut().enumerate() {
            let is_unmoved = style.layers[layer].matrix() == Affine2::IDENTITY;
            let (Some(texture), Some(crop), true) =
                (texture, paint.coordinates.crop(layer), is_unmoved)
            else {
                continue;
            };
            // Within the part, wrapping means nothing.
            let clamped =
                texture.with_sampler(texture.view().sampler.with_wrap(Wrap::Clamp, Wrap::Clamp));
            if layer == 0
                && state.materials.traits().can_crop
                && has_slots(state)
                && can_fold(&clamped)
            {
                (*texture, cropping.section) = (clamped, Some(crop));
            } else if style.shader.is_none() {
                let (part, to_view) = narrow(&clamped, crop);
                (*texture, cropping.narrowed[layer]) = (part, Some(to_view));
            }
        }
        let prepared = match state.materials.traits().has_one_layer {
            true => self.prepare(state, geometry, textures[0].as_ref()),
            false => self.prepare_with(state, geometry, &textures),
        }?;
        cropping.section.take_if(|_| prepared.region == Region::WHITE);
        Some((prepared, cropping))
    }
}

/// The view of the texels that `crop` touches, and the way from the texture's coordinates to its.
fn narrow(texture: &Texture, crop: Rect) -> (Texture, Affine2) {
    /// As in `db_crop`: a side that is this near to a border between texels is on it.
    const SLACK: f32 = 1.0 / 64.0;
    let (size, crop) = (texture.size_px().as_vec2(), Rect::spanning(crop.min, crop.max));
    let min = (crop.min * size + SLACK).floor().min(size - 1.0);
    let part_size = ((crop.max * size - SLACK).ceil() - min).max(Vec2::ONE);
    let part = texture.region(PixelRect { origin: min.as_uvec2(), size: part_size.as_uvec2() });
    let to_view = Affine2::from_scale_angle_translation(size / part_size, 0.0, -min / part_size);
    (part.expect("a crop lies within its texture"), to_view)
}

/// The plane that a list of triangles lies in, or else a stand-in for its geometry.
fn tie_of_list(
    list: impl Iterator<Item = [Vertex; 3]> + Clone,
    [min, max]: [Vec3; 2],
    matrix: &Mat4,
) -> Tie {
    let points =
        |corners: [Vertex; 3]| corners.map(|corner| matrix.transform_point3(corner.position));
    let plane = |[a, b, c]: [Vec3; 3]| Some(((b - a).cross(c - a).try_normalize()?, a));
    let tolerance = 1e-5 * matrix.transform_vector3(max - min).length();
    let holds_all = |&(normal, origin): &(Vec3, Vec3)| {
        list.clone().flat_map(points).all(|point| normal.dot(point - origin).abs() <= tolerance)
    };
    match list.clone().map(points).find_map(plane).filter(holds_all) {
        Some((normal, origin)) => Tie::in_plane(normal, origin),
        None => Tie::of(
            [min, max].map(|corner| matrix.transform_point3(corner).to_array().map(f32::to_bits)),
        ),
    }
}

#[inline]
fn modulate(color: Color, tint: Color) -> Color {
    if color == Color::WHITE {
        return tint;
    }
    let (color, tint) = (color.to_array(), tint.to_array());
    let [r, g, b, a] =
        std::array::from_fn(|at| ((u16::from(color[at]) * u16::from(tint[at]) + 127) / 255) as u8);
    Color::rgba(r, g, b, a)
}
