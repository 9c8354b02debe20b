//! The journal's methods. Each changes the drawing state, or hands a draw to the recorder, or has
//! the batcher turn the log into batches.

mod clear;
mod clip;
mod draw;
mod flush;
mod layer;
mod meshes;
mod replay;
mod tiles;
mod transform;
mod view;

use glam::{Mat4, UVec2};

pub use self::meshes::Posed;
use crate::batch::Batcher;
use crate::ir::Batches;
use crate::recorder::Recorder;
use crate::state::{DrawState, View};
use crate::{Ambience, JournalOptions, Lights, Material, Shader, ShaderError, Stats, UniformValue};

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
    state: DrawState,
    recorder: Recorder,
    batcher: Batcher,
    batches: Batches,
    /// What has been recorded so far, if this journal makes a recording.
    tape: Option<replay::Tape>,
    erasers: Option<clear::Erasers>,
    sky: Option<Material>,
    screen_size_px: UVec2,
    last_stats: Stats,
}

impl Journal {
    /// An empty journal for a screen of this size, at a scale factor of 1.
    pub fn new(size_px: impl Into<UVec2>) -> Self {
        let size_px = size_px.into();
        Self::with_view(size_px, View::of_target(size_px, 1.0))
    }

    fn with_view(screen_size_px: UVec2, view: View) -> Self {
        Self {
            state: DrawState::new(view),
            recorder: Recorder::new(),
            batcher: Batcher::default(),
            batches: Batches::default(),
            tape: None,
            erasers: None,
            sky: None,
            screen_size_px,
            last_stats: Stats::default(),
        }
    }

    /// Pops everything that was pushed, and returns to the identity matrix and the default
    /// material, projection, lights and ambience. Logged draws, options and uniforms stay.
    pub fn reset(&mut self) {
        self.pop_all_scopes();
        self.state.matrices.pop_to(0);
        self.set_matrix(Mat4::IDENTITY);
        self.set_projection(crate::Projection::PIXELS);
        self.set_lights(Lights::default());
        self.set_ambience(&Ambience::default());
        self.set_material(&self.state.materials.default.clone());
    }

    /// The settings.
    pub fn options(&self) -> JournalOptions {
        self.state.options
    }

    /// Changes the settings, which is best done between frames. A recording follows those of the
    /// journal that replays it.
    pub fn set_options(&mut self, options: JournalOptions) {
        self.state.change().options = options;
    }

    /// Sets the material of the draws that follow.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn set_material(&mut self, material: &Material) {
        if material.id() != self.state.materials.traits().id {
            self.state.change_materials().set(material);
        }
    }

    /// The current material.
    #[inline]
    pub fn material(&self) -> &Material {
        self.state.materials.current()
    }

    /// Sets a field of the shader's `struct Uniforms`, for the draws that follow. All start at
    /// zero, and last from one flush to the next. Draws with different values still share a draw
    /// call.
    pub fn set_uniform(
        &mut self,
        shader: &Shader,
        name: &str,
        value: impl Into<UniformValue>,
    ) -> Result<(), ShaderError> {
        shader.write_uniform(self.state.change_materials().uniforms_mut(shader), name, value.into())
    }
}

impl std::fmt::Debug for Journal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Journal")
            .field("size_px", &self.screen_size_px)
            .field("options", &self.state.options)
            .finish_non_exhaustive()
    }
}
