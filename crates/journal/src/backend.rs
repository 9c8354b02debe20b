//! The plug between the journal and a graphics API.

use daybook_base::{Color, Image};
use daybook_mesh::VertexArray;
use glam::UVec2;

use crate::ir::{Batches, Topology};
use crate::{DrawError, Limits, Msaa, RenderTarget};

/// Something that draws [`Batches`]. The [`ir`](crate::ir) module says how.
pub trait Backend {
    /// What the device can do. The journal keeps its batches within these.
    fn limits(&self) -> Limits;

    /// Draws the batches. The screen keeps its contents between calls, until its size changes.
    fn draw(&mut self, batches: &Batches) -> Result<(), DrawError>;

    /// Whether the backend holds the buffers that draw `mesh` with this topology. If not, the
    /// journal fetches or bakes its data beforehand, for a [`Step::UploadMesh`](crate::ir::Step).
    fn has_mesh(&self, mesh: &VertexArray, topology: Topology) -> bool {
        let _ = (mesh, topology);
        false
    }

    /// Waits for everything drawn so far and returns the pixels of `target`, or of the screen.
    fn read_back(&mut self, target: Option<&RenderTarget>) -> Result<Pixels, DrawError>;

    /// Waits until the window can take a frame. If this is false it takes none just now, as when it
    /// is hidden, and [`present`](Self::present) would show nothing.
    fn is_ready_to_present(&mut self) -> Result<bool, DrawError> {
        Ok(true)
    }

    /// Shows the screen in the window, if there is one. Its contents are undefined afterwards.
    fn present(&mut self) -> Result<(), DrawError> {
        Ok(())
    }

    /// Waits until the device has finished everything drawn so far.
    fn wait(&mut self) -> Result<(), DrawError> {
        Ok(())
    }

    /// The API and device, for people to read.
    fn description(&self) -> String {
        std::any::type_name::<Self>().to_owned()
    }

    /// What the backend holds and has done.
    fn stats(&self) -> BackendStats {
        BackendStats::default()
    }
}

/// How to set up a backend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BackendOptions {
    /// Anti-aliasing of the screen. Off by default.
    pub msaa: Msaa,
    /// Whether presenting waits for the display. On by default.
    pub vsync: bool,
    /// Whether the driver checks every call, so that a complaint is a [`DrawError::Driver`].
    /// Off by default.
    pub validation: bool,
    /// Whether to use what the driver offers beyond the baseline. On by default.
    pub fast_paths: bool,
}

impl Default for BackendOptions {
    fn default() -> Self {
        Self { msaa: Msaa::Off, vsync: true, validation: false, fast_paths: true }
    }
}

/// A backend's counters. Objects are those alive now; the rest are totals since it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BackendStats {
    /// Buffers alive.
    pub buffers: usize,
    /// Textures and attachments alive.
    pub textures: usize,
    /// Programs or pipelines alive.
    pub pipelines: usize,
    /// Bind groups, vertex array objects and samplers alive.
    pub bindings: usize,
    /// Objects of those four kinds ever created.
    pub objects_created: u64,
    /// Draw calls issued.
    pub draw_calls: u64,
    /// Calls that set state or bound something.
    pub state_changes: u64,
    /// Questions to the driver about its state, each of which makes a threaded driver catch up.
    pub queries: u64,
    /// Bytes sent to the device, of every kind.
    pub upload_bytes: u64,
}

/// Pixels read back from a backend, as stored: premultiplied sRGB RGBA, with row 0 at the top.
#[derive(Clone, PartialEq, Eq)]
pub struct Pixels {
    size_px: UVec2,
    rgba: Vec<u8>,
}

impl Pixels {
    /// Wraps tightly packed rows of at least one pixel, and at most [`Image::MAX_PIXELS`].
    pub fn new(size_px: UVec2, rgba: Vec<u8>) -> Result<Self, DrawError> {
        let expected = Self::byte_len(size_px)?;
        if rgba.len() != expected {
            return Err(DrawError::WrongByteCount { expected, actual: rgba.len() });
        }
        Ok(Self { size_px, rgba })
    }

    /// What [`Backend::read_back`] answers when it has no copy of `target`, or no screen yet.
    pub fn of_missing(target: Option<&RenderTarget>) -> Result<Self, DrawError> {
        let Some(target) = target else { return Err(DrawError::ZeroSize { size_px: UVec2::ZERO }) };
        let storage = target.texture().storage();
        storage.check_missing()?;
        let bytes = Self::byte_len(storage.size_px())?;
        Self::new(storage.size_px(), vec![0; bytes])
    }

    /// The bytes that pixels of this size take, if they are within the limits.
    pub fn byte_len(size_px: UVec2) -> Result<usize, DrawError> {
        DrawError::check_size(size_px, crate::Texture::MAX_SIDE_PX)?;
        let pixels = size_px.as_u64vec2().element_product();
        DrawError::check_limit("the number of pixels to read back", pixels, Image::MAX_PIXELS)?;
        Ok(pixels as usize * 4)
    }

    /// Width and height.
    pub fn size_px(&self) -> UVec2 {
        self.size_px
    }

    /// All pixels, row by row.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// One pixel.
    ///
    /// # Panics
    /// If it is outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(UVec2::new(x, y).cmplt(self.size_px).all(), "({x}, {y}) is outside {self:?}");
        self.rgba.as_chunks().0[y as usize * self.size_px.x as usize + x as usize]
    }

    /// The picture with straight alpha, as image files hold it.
    pub fn to_image(&self) -> Image {
        Image::from_fn(self.size_px, |x, y| Color::from_premultiplied(self.pixel(x, y)))
            .expect("the size was checked when the pixels were wrapped")
    }
}

impl std::fmt::Debug for Pixels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pixels").field("size_px", &self.size_px).finish_non_exhaustive()
    }
}
