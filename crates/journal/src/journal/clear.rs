//! Clearing. A whole target is cleared by its pass, and a part of one by a quad on the far plane.
//! The sky is such a quad too.

use daybook_base::Color;
use glam::{Mat4, Vec3, Vec4};

use super::Journal;
use crate::material::premultiplied;
use crate::{Blend, BreakReason, ColorMask, Compare, Depth, Material, Vertex};

/// The materials that clear a part of the target.
pub(super) struct Erasers {
    color_and_depth: Material,
    depth: Material,
}

impl Default for Erasers {
    fn default() -> Self {
        let both = Material::new()
            .with_blend(Blend::REPLACE)
            .with_depth(Depth::new(Compare::Always, true));
        Self { depth: both.with_color_mask(ColorMask::NONE), color_and_depth: both }
    }
}

impl Journal {
    /// Replaces the colour, and resets the depth, of all that the viewport and the clip leave.
    pub fn clear(&mut self, color: Color) {
        self.erase(Some(color));
    }

    /// Resets the depth alone, so that what follows is in front of all that came before.
    pub fn clear_depth(&mut self) {
        self.erase(None);
    }

    /// Shows the environment wherever the view has nothing yet that writes depth. It needs a
    /// camera.
    pub fn draw_sky(&mut self) {
        if self.refuse_in_recording("the sky") {
            return;
        }
        let Some((clip_from_view, view_from_world)) = self.projection().matrices() else { return };
        let (material, matrix) = (self.material().clone(), self.matrix());
        let sky = self.sky.get_or_insert_with(Material::sky).clone();
        let corner = |[x, y]: [f32; 2]| {
            Vertex::new(clip_from_view.inverse().project_point3(Vec3::new(x, y, 0.99)))
        };
        self.set_material(&sky);
        self.set_matrix(view_from_world.inverse());
        self.draw_triangles(&[[-1.1, -1.1], [3.5, -1.1], [-1.1, 3.5]].map(corner), Color::WHITE);
        self.set_matrix(matrix);
        self.set_material(&material);
    }

    fn erase(&mut self, color: Option<Color>) {
        if self.refuse_in_recording("a clear") {
            return;
        }
        if self.state.clips.visible_px() != self.state.view.target_px
            || !self.state.clips.shapes().is_empty()
        {
            return self.erase_within_clip(color);
        }
        let passes = self.recorder.log.passes_mut();
        if !passes.current().runs.is_empty() {
            passes.split(BreakReason::Pass);
        }
        let pass = passes.current();
        pass.clear_color = color.map(premultiplied).or(pass.clear_color);
        pass.clear_depth = true;
    }

    fn erase_within_clip(&mut self, color: Option<Color>) {
        let (view, material) = (self.state.view, self.material().clone());
        let Erasers { color_and_depth, depth } = self.erasers.get_or_insert_default();
        let eraser = if color.is_some() { color_and_depth } else { depth }.clone();
        let on_far_plane = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::ZERO, Vec4::Z + Vec4::W);
        self.set_material(&eraser);
        self.state.set_view(view.with_matrix(on_far_plane));
        self.push_matrix();
        self.set_matrix(Mat4::IDENTITY);

        self.draw_rect(self.state.clips.visible_px(), color.unwrap_or(Color::TRANSPARENT));

        self.pop_matrix();
        self.state.set_view(view);
        self.set_material(&material);
    }
}
