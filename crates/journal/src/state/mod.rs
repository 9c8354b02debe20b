//! The drawing state: all that a draw takes from the calls before it. It knows nothing of the log.
//!
//! The recorder remembers what it has worked out from the state, for as long as the state's *stamp*
//! stays the same. The settings can be changed only through methods that advance the
//! stamp, so nothing that the recorder remembers can go stale. The matrix is outside the settings,
//! because it is read anew for every draw.

mod angle;
mod clips;
mod layers;
mod materials;
mod matrices;
mod view;

use std::ops::Deref;

use glam::{Affine2, Mat3A, Mat4, Vec2, Vec4, Vec4Swizzles};

pub(crate) use clips::{ClipForm, ClipShape, Clips};
pub(crate) use layers::{LayerRole, LayerSpace};
pub(crate) use materials::Materials;
use matrices::Matrices;
pub(crate) use view::{View, planar};

use crate::resource::Storage;
use crate::{Ambience, JournalOptions, Lights};

pub(crate) struct DrawState {
    pub(crate) matrices: Matrices,
    settings: Settings,
    stamp: u64,
    /// The stamp of the latest change to anything but the materials.
    place_stamp: u64,
}

pub(crate) struct Settings {
    pub(crate) view: View,
    pub(crate) lights: Lights,
    pub(crate) ambience: Ambience,
    /// Advances whenever the view, the lights or the ambience change.
    pub(crate) scene_stamp: u64,
    pub(crate) clips: Clips,
    pub(crate) scopes: Vec<Scope>,
    pub(crate) materials: Materials,
    pub(crate) options: JournalOptions,
}

/// What a pushed viewport, target or layer has to restore.
pub(crate) struct Scope {
    view: View,
    /// The number of clips, with the scope's own, which only its pop may remove.
    pub(crate) clip_count: usize,
    pub(crate) kind: ScopeKind,
    matrix_floor: usize,
}

#[expect(clippy::large_enum_variant, reason = "a box would cost an allocation for each layer")]
pub(crate) enum ScopeKind {
    Viewport,
    Target(Storage),
    Layer(LayerSpace, LayerRole),
    /// A layer in a recording, and whether the clip around it was made an item for its sake.
    RecordedLayer {
        has_clip: bool,
    },
}

impl Deref for DrawState {
    type Target = Settings;

    #[inline]
    fn deref(&self) -> &Settings {
        &self.settings
    }
}

impl DrawState {
    /// Stamps are multiples of this, which leaves the recorder a few bits of its own.
    pub(crate) const STAMP_STEP: u64 = 4;

    pub(crate) fn new(view: View) -> Self {
        let settings = Settings {
            view,
            lights: Lights::default(),
            ambience: Ambience::default(),
            scene_stamp: 1,
            clips: Clips::new(view.target_px),
            scopes: Vec::new(),
            materials: Materials::new(),
            options: JournalOptions::default(),
        };
        Self {
            matrices: Matrices::new(),
            settings,
            stamp: Self::STAMP_STEP,
            place_stamp: Self::STAMP_STEP,
        }
    }

    #[inline]
    pub(crate) fn stamp(&self) -> u64 {
        self.stamp
    }

    #[inline]
    pub(crate) fn change(&mut self) -> &mut Settings {
        self.stamp += Self::STAMP_STEP;
        self.place_stamp = self.stamp;
        &mut self.settings
    }

    #[inline]
    pub(crate) fn place_stamp(&self) -> u64 {
        self.place_stamp
    }

    #[inline]
    pub(crate) fn change_materials(&mut self) -> &mut Materials {
        self.stamp += Self::STAMP_STEP;
        &mut self.settings.materials
    }

    pub(crate) fn set_view(&mut self, view: View) {
        let settings = self.change();
        settings.view = view;
        settings.scene_stamp += 1;
    }

    pub(crate) fn set_lights(&mut self, lights: Lights) {
        let settings = self.change();
        settings.lights = lights;
        settings.scene_stamp += 1;
    }

    pub(crate) fn set_ambience(&mut self, ambience: Ambience) {
        let settings = self.change();
        settings.ambience = ambience;
        settings.scene_stamp += 1;
    }

    /// Saves the view and the clip. A target also gets a matrix of its own.
    pub(crate) fn push_scope(&mut self, kind: ScopeKind) {
        let matrix_floor = self.matrices.floor;
        if matches!(kind, ScopeKind::Target(_)) {
            self.matrices.push();
            self.matrices.set(Mat4::IDENTITY);
            self.matrices.floor = self.matrices.depth();
        }
        let Settings { view, clips, scopes, .. } = self.change();
        clips.save();
        scopes.push(Scope { view: *view, clip_count: clips.count(), kind, matrix_floor });
    }

    pub(crate) fn pop_scope(&mut self) -> Option<Scope> {
        let scope = self.change().scopes.pop()?;
        if matches!(scope.kind, ScopeKind::Target(_)) {
            self.matrices.pop_to(self.matrices.floor - 1);
            self.matrices.floor = scope.matrix_floor;
        }
        self.set_view(scope.view);
        self.change().clips.restore(scope.clip_count - 1);
        Some(scope)
    }

    /// Whether matrices and clips are folded into the records. A recording's always are.
    #[inline]
    pub(crate) fn merges(&self) -> bool {
        self.options.merges() || self.view.is_recording
    }

    /// From local coordinates to the space of clips and bounds.
    #[inline]
    pub(crate) fn to_pixels(&self) -> Mat4 {
        self.view.pixels_from_world * self.matrices.get()
    }

    pub(crate) fn pixels_from_local(&self) -> Option<Affine2> {
        let zoom = Affine2::from_scale(Vec2::splat(self.view.pixels_per_unit()));
        Some(Affine2::from_translation(-self.view.shift_px) * zoom * planar(&self.to_pixels())?)
    }

    /// The largest local distance that one pixel spans at `point`.
    pub(crate) fn pixel_size_at(&self, point: Vec2) -> f32 {
        let [x, y] = self.pixel_steps(point);
        let size = x.length().max(y.length()) / x.perp_dot(y).abs();
        if size.is_finite() { size } else { 0.0 }
    }

    /// How far a point moves in pixels for a local unit along x, and along y.
    pub(crate) fn pixel_steps(&self, point: Vec2) -> [Vec2; 2] {
        let matrix = self.to_pixels();
        let place = matrix * Vec4::from((point, Vec2::Y));
        let factor = self.view.pixels_per_unit() / place.w;
        [matrix.x_axis, matrix.y_axis]
            .map(|axis| (axis.xy() - place.xy() * (axis.w / place.w)) * factor)
    }

    /// Whether the view and `matrix` together turn a right hand into a left one.
    #[inline]
    pub(crate) fn is_mirrored(&self, matrix: &Mat4) -> bool {
        (Mat3A::from_mat4(*matrix).determinant() < 0.0) != self.view.is_mirrored
    }
}
