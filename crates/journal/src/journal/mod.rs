//! The journal: the drawing state, and the calls that log draws under it.

mod angle;
mod brush;
mod brush_cache;
mod clear;
mod clip;
mod flush;
mod footprint;
mod matrices;
mod meshes;
mod primitives;
mod rects;
mod replay;
mod transform;
mod view;

use glam::{Mat4, UVec2};

use crate::atlas::Atlas;
use crate::batch::Batcher;
use crate::ir::Batches;
use crate::log::Log;
use crate::{JournalOptions, Lights, Material, Stats};

/// A log of draws, which a flush turns into a few draw calls.
///
/// Draw in whatever order is natural: the picture is always that of drawing each call at once. A
/// draw takes the current matrix, material, clip, projection and target, and later changes do not
/// reach it. Nothing touches a device before [`Journal::flush`].
///
/// Drawing never fails. A draw that is at fault is left out, and the next flush returns the first
/// such mistake after it has drawn everything else.
///
/// ```
/// use daybook_journal::{Journal, Rect, glam::Vec2};
/// use daybook_base::Color;
///
/// let mut journal = Journal::new([640, 480]);
/// journal.clear(Color::BLACK);
/// journal.push_matrix();
/// journal.translate(journal.size() / 2.0);
/// journal.rotate(0.3);
/// journal.draw_rect(Rect::from_center_size(Vec2::ZERO, Vec2::splat(100.0)), Color::RED);
/// journal.pop_matrix();
/// ```
pub struct Journal {
    lane: rects::Lane,
    matrices: matrices::Matrices,
    clips: clip::Clips,
    view: view::View,
    scopes: Vec<view::Scope>,
    lights: Lights,
    palette: brush::Palette,
    erasers: clear::Erasers,
    options: JournalOptions,
    log: Log,
    atlas: Atlas,
    batcher: Batcher,
    batches: Batches,
    screen_size_px: UVec2,
    last_stats: Stats,
}

impl Journal {
    /// An empty journal for a screen of this size, at a scale factor of 1.
    pub fn new(size_px: impl Into<UVec2>) -> Self {
        let size_px = size_px.into();
        Self::with_view(size_px, view::View::of_target(size_px, 1.0))
    }

    fn with_view(screen_size_px: UVec2, view: view::View) -> Self {
        let mut journal = Self {
            lane: rects::Lane::default(),
            matrices: matrices::Matrices::new(),
            clips: clip::Clips::new(view.target_px),
            view,
            scopes: Vec::new(),
            lights: Lights::default(),
            palette: brush::Palette::new(),
            erasers: clear::Erasers::default(),
            options: JournalOptions::default(),
            log: Log::default(),
            atlas: Atlas::default(),
            batcher: Batcher::default(),
            batches: Batches::default(),
            screen_size_px,
            last_stats: Stats::default(),
        };
        journal.realign_lane();
        journal
    }

    /// Pops everything that was pushed, and returns to the identity matrix and the default
    /// material, projection and lights. Logged draws, options and uniforms stay.
    pub fn reset(&mut self) {
        self.pop_all_scopes();
        self.matrices.pop_to(0);
        self.set_matrix(Mat4::IDENTITY);
        self.set_projection(crate::Projection::PIXELS);
        self.set_lights(Lights::default());
        self.set_material(&Material::clone(&self.palette.default_material));
    }

    /// The settings.
    pub fn options(&self) -> JournalOptions {
        self.options
    }

    /// Changes the settings, which is best done between frames.
    pub fn set_options(&mut self, options: JournalOptions) {
        self.options = options;
        self.palette.forget_brushes();
        self.realign_lane();
    }
}

impl std::fmt::Debug for Journal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Journal")
            .field("size_px", &self.screen_size_px)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
