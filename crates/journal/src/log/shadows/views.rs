//! Fits the views of a light to what the camera sees.
//!
//! The sun has a *cascade* for each slice of the camera's depths, each slice four times as far as
//! the one before. Sizes change in steps and a view moves by whole texels, so that the edges of
//! shadows stand still while the camera moves.

use daybook_mesh::Bounds;
use glam::camera::rh::{proj::directx as proj, view};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::{Light, Projection};

pub(crate) const MAX_CASCADES: usize = 4;
const SLICE_RATIO: f32 = 4.0;
/// How far the filter and the offset along the normal reach, which is left free around a view.
const MARGIN_PX: f32 = 8.0;
/// A wider cone would leave its middle hardly any texels.
const MAX_CONE_RADIANS: f32 = 1.4;

/// What a light sees.
pub(crate) struct View {
    /// To a unit square with y down, and to depths from 0 to 1.
    pub(crate) tile_from_world: Mat4,
    /// The side of a texel in the world. Under perspective, that is one unit from the light.
    pub(crate) texel_size: f32,
}

/// All that is lit and in view.
pub(super) struct Received {
    bounds: Option<Bounds>,
    /// Distances along the line of sight.
    nearest: f32,
    farthest: f32,
    distance_from_world: Vec4,
    /// The distances that the camera draws at, and whether it has perspective.
    range: [f32; 2],
    has_perspective: bool,
}

impl Received {
    pub(super) fn new(projection: &Projection) -> Self {
        let (clip_from_view, view_from_world) = projection.matrices().unwrap_or_default();
        let distance_at = |depth: f32| -clip_from_view.inverse().project_point3(Vec3::Z * depth).z;
        let far = Some(distance_at(1.0)).filter(|&far| far > distance_at(0.0));
        Self {
            bounds: None,
            nearest: f32::INFINITY,
            farthest: f32::NEG_INFINITY,
            distance_from_world: -view_from_world.row(2),
            range: [distance_at(0.0), far.unwrap_or(f32::INFINITY)],
            has_perspective: projection.eye().w != 0.0,
        }
    }

    #[inline]
    pub(super) fn include(&mut self, bounds: Bounds) {
        let middle = self.distance_from_world.dot(bounds.center().extend(1.0));
        let reach = 0.5 * self.distance_from_world.truncate().abs().dot(bounds.size());
        if (middle + reach).is_finite() {
            self.nearest = self.nearest.min((middle - reach).max(self.range[0]));
            self.farthest = self.farthest.max((middle + reach).min(self.range[1]));
            self.bounds = Some(self.bounds.map_or(bounds, |all| all.union(bounds)));
        }
    }

    pub(super) fn view_count(&self, light: Light) -> usize {
        match self.bounds {
            None => 0,
            Some(_) if light.cone().is_some() || !self.has_perspective => 1,
            Some(_) => ((self.farthest / self.nearest).log(SLICE_RATIO).round() as usize)
                .clamp(1, MAX_CASCADES),
        }
    }

    pub(super) fn add_views(
        &self,
        camera: &Projection,
        light: Light,
        casters: Option<Bounds>,
        tile_px: f32,
        views: &mut Vec<View>,
    ) {
        let Some(bounds) = self.bounds else { return };
        if light.cone().is_some() {
            return views.push(spot_view(light, bounds, tile_px));
        }
        let light_from_world = looking(Vec3::ZERO, light.direction());
        let all = bounds.transformed(&light_from_world);
        let top =
            casters.map_or(all, |casters| casters.transformed(&light_from_world).union(all)).max.z;
        let count = self.view_count(light) as i32;
        let farthest = if self.has_perspective { stepped_up(self.farthest) } else { self.farthest };
        let end_of = |cascade: i32| farthest * SLICE_RATIO.powi(cascade + 1 - count);
        views.extend((0..count).map(|cascade| {
            let start = if cascade == 0 { self.nearest } else { end_of(cascade - 1) };
            let corners =
                [start, end_of(cascade)].into_iter().flat_map(|at| corners_at(camera, at));
            let slice =
                Bounds::from_points(corners.map(|it| light_from_world.transform_point3(it)))
                    .unwrap_or(all);
            let min = slice.min.max(all.min);
            sun_view(
                light_from_world,
                Bounds { min, max: slice.max.min(all.max).max(min).with_z(top) },
                tile_px,
            )
        }));
    }
}

/// The least of a few sizes for each doubling that is at least `size`.
fn stepped_up(size: f32) -> f32 {
    ((4.0 * size.log2()).ceil() / 4.0).exp2()
}

fn looking(from: Vec3, direction: Vec3) -> Mat4 {
    view::look_to_mat4(from, direction, if direction.y.abs() > 0.99 { Vec3::Z } else { Vec3::Y })
}

/// The corners of what the camera sees at this distance, in the world.
fn corners_at(camera: &Projection, distance: f32) -> [Vec3; 4] {
    let (clip_from_view, view_from_world) = camera.matrices().unwrap_or_default();
    let (view_from_clip, world_from_view) = (clip_from_view.inverse(), view_from_world.inverse());
    [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|[x, y]| {
        let [a, b] = [0.0, 0.5].map(|depth| view_from_clip.project_point3(Vec3::new(x, y, depth)));
        world_from_view.transform_point3(a.lerp(b, (distance + a.z) / (a.z - b.z)))
    })
}

/// A view of `bounds`, which are in the light's space, where larger z is nearer to it.
fn sun_view(light_from_world: Mat4, bounds: Bounds, tile_px: f32) -> View {
    let widest = bounds.size().xy().max_element().max(1e-3 * bounds.size().z).max(1e-20);
    let texel_size = stepped_up(widest) / (tile_px - 2.0 * MARGIN_PX);
    let (side, center) =
        (texel_size * tile_px, (bounds.center().xy() / texel_size).round() * texel_size);
    let slack = 0.05 * side.max(bounds.size().z);
    let corner = (center + Vec2::new(-0.5, 0.5) * side).extend(bounds.max.z + slack);
    let scale = Vec3::new(side, -side, -bounds.size().z - 2.0 * slack).recip();
    View {
        tile_from_world: Mat4::from_scale(scale)
            * Mat4::from_translation(-corner)
            * light_from_world,
        texel_size,
    }
}

fn spot_view(light: Light, received: Bounds, tile_px: f32) -> View {
    let (position, cone) = (light.position(), light.cone().unwrap_or_default());
    let reach = (received.min - position).abs().max((received.max - position).abs()).length();
    let far = stepped_up(1.05 * reach.min(light.range()).max(1e-20));
    let spread = cone.clamp(1e-3, MAX_CONE_RADIANS).tan() * tile_px / (tile_px - 2.0 * MARGIN_PX);
    let lens = proj::perspective(2.0 * spread.atan(), 1.0, far / 1024.0, far);
    let onto_tile = Mat4::from_translation(Vec3::new(0.5, 0.5, 0.0))
        * Mat4::from_scale(Vec3::new(0.5, -0.5, 1.0));
    View {
        tile_from_world: onto_tile * lens * looking(position, light.direction()),
        texel_size: 2.0 * spread / tile_px,
    }
}
