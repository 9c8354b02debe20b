//! What lit materials answer: lights, an environment, and the way that light becomes a picture.

mod environment;
mod lights;
mod panorama;
mod response;

pub use environment::Environment;
pub(crate) use environment::LEVELS;
pub use lights::{Light, Lights};

/// All that a scene's look depends on besides its [`Lights`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ambience {
    /// Light from all around. Without one, physical materials under the default lights have
    /// [`Environment::studio`].
    pub environment: Option<Environment>,
    /// Whether meshes shade each other from the first directional light, and from spot lights.
    pub has_shadows: bool,
    /// A factor on the light that physical materials and the sky send to the eye.
    pub exposure: f32,
    /// How that light is then brought within what a screen can show.
    pub tone_mapping: ToneMapping,
}

impl Default for Ambience {
    fn default() -> Self {
        let tone_mapping = ToneMapping::Neutral;
        Self { environment: None, has_shadows: false, exposure: 1.0, tone_mapping }
    }
}

/// How bright light is brought within what a screen can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToneMapping {
    /// Each channel is cut off at 1.
    None,
    /// Khronos's PBR Neutral, which keeps base colours true and lets highlights fade to white.
    Neutral,
}
