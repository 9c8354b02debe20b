//! What a journal has to know of a device.

/// What a device can do. The default is what OpenGL ES 3.0 guarantees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The longest side of a texture or target; at least 2048.
    pub max_texture_side_px: u32,
    /// The most layers in an array texture.
    pub max_array_layers: u32,
    /// The size of the largest vertex or index buffer.
    pub max_buffer_bytes: u64,
    /// What the offset of a uniform block must be a multiple of.
    pub uniform_alignment_bytes: u32,
    /// The samples per pixel of this backend's screen.
    pub screen_samples: u32,
    /// Whether the backend has a use for [`Pass::drawn_px`](crate::ir::Pass::drawn_px), which takes
    /// time to work out.
    pub wants_drawn_area: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_texture_side_px: 2048,
            max_array_layers: 256,
            max_buffer_bytes: i32::MAX as u64,
            uniform_alignment_bytes: 256,
            screen_samples: 1,
            wants_drawn_area: false,
        }
    }
}

/// Anti-aliasing by several samples per pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Msaa {
    /// One sample, at the centre.
    #[default]
    Off,
    /// Four samples, which every device has.
    X4,
}

impl Msaa {
    /// The samples per pixel.
    pub const fn samples(self) -> u32 {
        match self {
            Self::Off => 1,
            Self::X4 => 4,
        }
    }
}
