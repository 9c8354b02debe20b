//! Everything that can go wrong between a draw call and the pixels.

use std::sync::Arc;

use daybook_mesh::MeshError;
use glam::UVec2;

use crate::PixelRect;

/// Why a texture could not be made, or a frame could not be drawn in full.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// A texture, target or screen has no pixels. Skip frames while a window is minimised.
    #[error("a texture or target of {}x{} pixels is empty", size_px.x, size_px.y)]
    ZeroSize {
        /// The size asked for.
        size_px: UVec2,
    },
    /// A stated limit of Daybook or of the device was passed.
    #[error("{what} is {actual}, above the limit of {limit}")]
    LimitExceeded {
        /// The quantity, in words.
        what: &'static str,
        /// How much was asked for.
        actual: u64,
        /// How much is allowed.
        limit: u64,
    },
    /// A scale factor is zero, negative or not finite, and was taken as 1.
    #[error("a scale factor must be positive and finite, but is {0}")]
    InvalidScaleFactor(f32),
    /// The pixel data has another length than its size and format call for.
    #[error("expected {expected} bytes of pixels, but got {actual}")]
    WrongByteCount {
        /// Width x height x layers x bytes per pixel.
        expected: usize,
        /// The length given.
        actual: usize,
    },
    /// A region is empty or reaches outside its texture.
    #[error("the region at {} of size {} is not within a texture of size {size_px}", region.origin, region.size)]
    RegionOutOfBounds {
        /// The region asked for.
        region: PixelRect,
        /// The size of the texture.
        size_px: UVec2,
    },
    /// An index points past the end of a list of vertices or array layers.
    #[error("index {index} is out of range for {count} {what}")]
    IndexOutOfRange {
        /// What the list holds.
        what: &'static str,
        /// The index given.
        index: u32,
        /// The length of the list.
        count: usize,
    },
    /// The texture belongs to a render target or to the host, so it cannot be updated from bytes.
    #[error("only textures made from bytes or images can be updated")]
    NotUpdatable,
    /// A draw sampled the target that it draws into. Draw into a second target instead.
    #[error("a render target was sampled while it was being drawn into")]
    TargetFeedback,
    /// A `pop_*` call had no `push_*` to undo.
    #[error("{0} was called with nothing to pop")]
    UnbalancedPop(&'static str),
    /// A mask was started with no layer open, or within a viewport or target that is inside one.
    #[error("start_mask was called outside a layer")]
    MaskOutsideLayer,

    /// The call has no meaning in a recording, which takes its target and view from where it is
    /// drawn.
    #[error("{0} cannot be part of a recording")]
    NotRecordable(&'static str),
    /// A mesh that had given up its CPU copy could not be baked again.
    #[error(transparent)]
    Mesh(Arc<MeshError>),
    /// No usable driver was found. The message says what was tried and what to install.
    #[error("no graphics driver: {0}")]
    NoDriver(String),
    /// The device or the host's set-up cannot do what was asked.
    #[error("unsupported: {0}")]
    Unsupported(String),
    /// The context or device is gone. Make a new backend: all handles work with it.
    #[error("the graphics context was lost: {0}")]
    ContextLost(String),
    /// The window's surface is gone. Make a new backend: all handles work with it.
    #[error("the window surface was lost: {0}")]
    SurfaceLost(String),
    /// A render target or a host's texture has no contents on this backend, and was drawn as
    /// transparent. Draw the target, or import the texture, again.
    #[error("the contents of a render target or host texture are not on this backend")]
    ContentsLost,
    /// The driver reported an error.
    #[error("the graphics driver reported: {0}")]
    Driver(String),
}

impl DrawError {
    /// Passes if `actual` is at most `limit`, and is [`DrawError::LimitExceeded`] otherwise.
    pub fn check_limit(what: &'static str, actual: u64, limit: u64) -> Result<(), Self> {
        if actual <= limit { Ok(()) } else { Err(Self::LimitExceeded { what, actual, limit }) }
    }

    /// Passes if a texture or target of this size has pixels and no side above `max_side_px`.
    pub(crate) fn check_size(size_px: UVec2, max_side_px: u32) -> Result<(), Self> {
        if size_px.min_element() == 0 {
            return Err(Self::ZeroSize { size_px });
        }
        let side = size_px.max_element();
        Self::check_limit("the side of a texture or target", side.into(), max_side_px.into())
    }
}

impl From<MeshError> for DrawError {
    fn from(error: MeshError) -> Self {
        Self::Mesh(Arc::new(error))
    }
}
