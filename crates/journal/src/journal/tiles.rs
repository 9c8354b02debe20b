//! Repeats a recording over the clip. One copy is drawn as sharp as the matrix calls for, and read
//! wherever a copy lies, so the time does not depend on how many there are.

use glam::{DMat3, Mat4, UVec2, Vec2};

use super::Journal;
use crate::recorder::{MaskGrid, Picture};
use crate::recording::Action;
use crate::state::{LayerRole, LayerSpace, View};
use crate::{Effects, Recording, Rect};

/// A larger tile would not fit every device.
const MAX_TILE_SIDE_PX: f32 = 2048.0;

/// If no more than this many copies of a larger tile are in view, each is drawn by itself.
const MAX_DIRECT_TILES: f32 = 16.0;

impl Journal {
    /// Fills the clip with copies of the part `tile` of a recording, side by side in both
    /// directions, and fades them to `opacity`. The paths in it are sharp under any matrix.
    pub fn draw_tiled(&mut self, recording: &Recording, tile: Rect, opacity: f32) {
        if tile.is_empty() || !tile.is_finite() || opacity.is_nan() {
            return;
        }
        if self.tape.is_some() {
            return self.record(Action::Tile { recording: recording.clone(), tile, opacity });
        }
        let pixels_from_plane = MaskGrid::pixels_from_plane(&self.state);
        if self.state.clips.visible_px().is_empty() || !pixels_from_plane.determinant().is_normal()
        {
            return;
        }
        let steps = self.state.pixel_steps(tile.center()).map(Vec2::length);
        let size_px = (tile.size() * Vec2::from(steps)).round();
        let in_tiles = |point: Vec2| (point - tile.min) / tile.size();
        let seen = MaskGrid::visible_part(&self.state)
            .map(|seen| Rect { min: in_tiles(seen.min), max: in_tiles(seen.max) }.rounded_out())
            .filter(|seen| seen.size().element_product() <= MAX_DIRECT_TILES);
        match seen.filter(|_| size_px.max_element() > MAX_TILE_SIDE_PX) {
            Some(seen) => self.draw_each_tile(recording, tile, seen, opacity),
            None => {
                let size_px =
                    size_px.as_uvec2().clamp(UVec2::ONE, UVec2::splat(MAX_TILE_SIDE_PX as u32));
                let plane_from_tile = DMat3::from_translation(tile.min.as_dvec2())
                    * DMat3::from_scale(tile.size().as_dvec2());
                let tile_from_pixels = (pixels_from_plane * plane_from_tile).inverse().as_mat3();
                let picture = self.draw_tile(recording, tile, size_px);
                let opacity = opacity.clamp(0.0, 1.0);
                self.recorder.show_tiles(&self.state, picture, tile_from_pixels, opacity);
                self.recorder.log.passes_mut().free_pages_if_many();
            }
        }
    }

    fn draw_tile(&mut self, recording: &Recording, tile: Rect, size_px: UVec2) -> Picture {
        let view = View::of_target(size_px, 1.0);
        let space = LayerSpace::covering(view.area_px);
        self.open_layer(space, LayerRole::Tile);
        self.state.set_view(view.of_layer(&space));
        self.push_matrix();
        self.set_matrix(Mat4::IDENTITY);
        self.scale(size_px.as_vec2() / tile.size());
        self.translate(-tile.min);
        self.draw_recording(recording);
        self.pop_matrix();
        self.state.pop_scope();
        self.recorder.take_layer(space.area_px)
    }

    /// `seen` counts tiles.
    fn draw_each_tile(&mut self, recording: &Recording, tile: Rect, seen: Rect, opacity: f32) {
        self.push_layer(&Effects::new().with_opacity(opacity));
        let count = seen.size().as_uvec2();
        for index in 0..count.element_product() {
            let cell = seen.min + UVec2::new(index % count.x, index / count.x).as_vec2();
            self.push_matrix();
            self.translate(cell * tile.size());
            self.push_clip(tile);
            self.draw_recording(recording);
            self.pop_clip();
            self.pop_matrix();
        }
        self.pop_layer();
    }
}
