//! The plain values that Daybook's crates share: colours, images, samplers and identities.
//!
//! | Feature | Adds |
//! |---|---|
//! | `png`, `jpeg` | Image files |
//! | `hdr` | Radiance files |
//! | `drafts` | `Draft`, through which every file is written |

#![forbid(unsafe_code)]

mod color;
#[cfg(any(feature = "png", feature = "jpeg"))]
mod color_profile;
#[cfg(feature = "drafts")]
mod draft;
pub mod files;
#[cfg(feature = "hdr")]
mod hdr_image;
mod id;
mod image;
#[cfg(any(feature = "png", feature = "jpeg"))]
mod image_file;
mod sampler;

pub use glam;

pub use self::color::{Color, ParseColorError};
#[cfg(feature = "drafts")]
pub use self::draft::Draft;
#[cfg(feature = "hdr")]
pub use self::hdr_image::HdrImage;
pub use self::id::Id;
pub use self::image::{Image, ImageError};
pub use self::sampler::{Filter, Sampler, Wrap};
