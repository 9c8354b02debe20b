//! Clearing. A whole target is cleared by its pass, and a part of one by a quad on the far plane.

use daybook_base::Color;
use glam::Mat4;

use super::Journal;
use crate::paint::premultiplied;
use crate::shader::SceneBlock;
use crate::{Blend, BreakReason, ColorMask, Compare, Depth, Material};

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

    fn erase(&mut self, color: Option<Color>) {
        if self.refuse_in_recording("a clear") {
            return;
        }
        self.close_lane();
        if self.clips.current.visible_px != self.view.target_px || self.clips.stencil().is_some() {
            return self.erase_within_clip(color);
        }
        if !self.log.passes.current().runs.is_empty() {
            self.log.passes.split(BreakReason::Pass);
        }
        let pass = self.log.passes.current();
        pass.clear_color = color.map(premultiplied).or(pass.clear_color);
        pass.clear_depth = true;
    }

    fn erase_within_clip(&mut self, color: Option<Color>) {
        let (view, material) = (self.view, self.material().clone());
        let Erasers { color_and_depth, depth } = &self.erasers;
        self.set_material(&color.map_or(depth, |_| color_and_depth).clone());
        self.view = view.with_matrix(SceneBlock::flat(1.0).pixels_from_world);
        self.push_matrix();
        self.set_matrix(Mat4::IDENTITY);
        self.realign_lane();

        self.draw_rect(self.clips.current.visible_px, color.unwrap_or(Color::TRANSPARENT));

        self.set_material(&material);
        self.pop_matrix();
        self.view = view;
        self.realign_lane();
    }
}
