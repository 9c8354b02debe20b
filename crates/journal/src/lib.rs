//! Daybook's draw log and batcher. It knows no graphics API and no window.
//!
//! Draw into a [`Journal`] in any order. A flush turns the log into a few [`ir::Batches`], which a
//! [`Backend`] draws. Batching never changes the picture.
//!
//! ```
//! use daybook_journal::{Journal, Limits, PixelFormat, Rect, Texture};
//! use daybook_base::Color;
//!
//! let icon = Texture::new([1, 1], PixelFormat::Rgba8, &[255, 128, 0, 255])?;
//! let mut journal = Journal::new([640, 480]);
//! for row in 0..20 {
//!     let y = row as f32 * 24.0;
//!     journal.draw_rect(Rect::new(0.0, y, 200.0, 22.0), Color::GRAY);
//!     journal.draw_rect(Rect::new(3.0, y + 3.0, 16.0, 16.0), &icon);
//! }
//! assert_eq!(journal.batch(&Limits::default())?.stats().draw_calls, 1);
//! # Ok::<(), daybook_journal::DrawError>(())
//! ```

#![forbid(unsafe_code)]

// Imports run one way, from each of these groups to those before it.
mod error;
mod limits;
mod options;
mod projection;
mod rect;
mod stats;

mod needs;
mod record;

mod effects;
mod frustum;
mod gradient;
mod hook;
mod instances;
mod lighting;
mod mask;
mod material;
mod paint;
mod resource;
mod sdf;
mod texture;

mod log;
mod shader;
mod state;

pub mod ir;
mod recorder;

mod backend;
mod batch;
mod recording;

mod journal;

pub use backend::{Backend, BackendOptions, BackendStats, Pixels};
pub use effects::{
    BlendMode, ColorMatrix, ColorSpace, Composite, Effect, EffectGraph, EffectInput, Effects,
    MaskMode,
};
pub use error::DrawError;
pub use glam;
pub use gradient::{Gradient, Spread};
pub use hook::{Shader, ShaderError, UniformValue};
pub use instances::{Instance, Instances};
pub use journal::{Journal, Posed};
pub use lighting::{Ambience, Environment, Light, Lights, ToneMapping};
pub use limits::{Limits, Msaa};
pub use mask::{Coverage, Mask, MaskFill, MaskPiece, MaskRequest, Polyline};
pub use material::{
    Blend, BlendFactor, BlendRule, ColorMask, Combine, Compare, Cull, Depth, Fog, Layer, Lighting,
    Material, Operand, PolygonMode, Winding,
};
pub use options::{Batching, JournalOptions, ParseBatchingError};
pub use paint::{Paint, PremultipliedVertex, Vertex};
pub use projection::Projection;
pub use recording::Recording;
pub use rect::{PixelRect, Rect};
pub use sdf::Sdf;
pub use stats::{BreakReason, Stats};
pub use texture::{PixelFormat, RenderTarget, Texture};

type IndexSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
