//! How the user wants a scene shown, over and above what it says itself.

use std::path::PathBuf;

use daybook::Color;
use daybook::glam::DVec3;

/// Changes to a scene's [view](crate::Scene::view), for
/// [`Loader::with_view`](crate::Loader::with_view). The default changes nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ViewOptions {
    /// Where the camera stands, in the coordinates of the file.
    pub eye: Option<DVec3>,
    /// What it looks at.
    pub target: Option<DVec3>,
    /// The angle that it sees across the shorter side of the picture.
    pub field_of_view_radians: Option<f32>,
    /// Whether z is up in the file, and not y.
    pub is_z_up: bool,
    /// A Radiance `.hdr` file. There is then no other light but the file's own.
    pub environment: Option<PathBuf>,
    /// Whether the environment shows behind everything.
    pub has_sky: bool,
    /// The colour that each frame starts with.
    pub background: Option<Color>,
    /// Whether lights cast shadows.
    pub has_shadows: bool,
    /// The clip that a model plays: its name, or its place counted from 0.
    pub animation: Option<String>,
    /// Whether a model plays its first clip unasked, as in a viewer.
    pub plays_at_once: bool,
}
