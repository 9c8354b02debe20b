//! Draw 2D and 3D in natural order; a journal turns the draws into a few batches for OpenGL or
//! wgpu.
//!
//! ```no_run
//! use daybook::frame::{FrameError, OrbitCamera, Window, draw, render};
//! use daybook::{Color, Rect, mesh};
//!
//! let cube = render(mesh::cube().color(Color::CYAN)).camera(OrbitCamera::default());
//! let bar = draw(|_, journal| journal.draw_rect(Rect::new(20.0, 20.0, 200.0, 12.0), Color::WHITE));
//! Window::new("Daybook").run(cube.overlay(bar))?;
//! # Ok::<(), FrameError>(())
//! ```
//!
//! | Start at | For |
//! |---|---|
//! | [`Journal`] | rectangles, triangles and meshes, with a [`Material`], [`Texture`]s, clips and targets |
//! | [`mesh`] | lazy meshes, baking and model files |
//! | [`paint`] | anti-aliased shapes, paths, gradients, text and SVG |
//! | [`stage`] | animated models, the order of translucent things, and picking |
//! | [`frame`] | a window or a headless run, events, cameras and animation, as a tree of nodes |
//! | [`Backend`] and [`ir`] | what draws the batches, and how to write another |
//!
//! # Features
//!
//! They are additive. The defaults are `gl`, `window`, `text` and `png`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `gl`, `wgpu` | `GlBackend`, `WgpuBackend`. With both, [`frame::BackendKind`] or `DAYBOOK_BACKEND` chooses |
//! | `glow-0-18`, `wgpu-31` | drawing inside a host's renderer. Only these expose types of glow or wgpu |
//! | `window` | `frame::Window` |
//! | `text` | fonts, text and `frame::inspector` |
//! | `svg` | `paint::Svg`, and paths from SVG path data |
//! | `egui` | `gui`, which runs egui as a frame node |
//! | `png`, `jpeg` | image files |
//! | `hdr` | environments from Radiance files |
//! | `obj`, `stl`, `ply`, `gltf` | model files |
//! | `solids` | booleans, hulls, simplification and surfaces from distances |
//! | `rayon` | baking on every core |

#![forbid(unsafe_code)]

#[cfg(any(feature = "gl", feature = "glow-0-18"))]
pub use daybook_backend_gl::*;
#[cfg(any(feature = "wgpu", feature = "wgpu-31"))]
pub use daybook_backend_wgpu::*;
#[cfg(feature = "hdr")]
pub use daybook_base::HdrImage;
pub use daybook_base::files::read_file;
pub use daybook_base::{Color, Filter, Id, Image, Sampler, Wrap};
#[cfg(feature = "egui")]
#[doc(inline)]
pub use daybook_egui as gui;
pub use daybook_journal::*;
pub use daybook_mesh::{Bounds, Mesh, VertexArray};
#[doc(inline)]
pub use {
    daybook_frame as frame, daybook_mesh as mesh, daybook_paint as paint, daybook_stage as stage,
};

/// Compiles and runs the Rust in the README and the manual, which use every feature.
#[cfg(all(
    doctest,
    feature = "window",
    feature = "svg",
    feature = "wgpu-31",
    feature = "glow-0-18",
    feature = "gltf",
    feature = "hdr",
    feature = "egui",
    feature = "solids"
))]
mod manual {
    macro_rules! pages {
        ($($name:ident: $path:literal,)*) => { $(#[doc = include_str!($path)] mod $name {})* };
    }

    pages! {
        readme: "../README.md",
        getting_started: "../docs/getting-started.md",
        batching: "../docs/batching.md",
        materials: "../docs/materials.md",
        meshes: "../docs/meshes.md",
        solids: "../docs/solids.md",
        model_files: "../docs/model-files.md",
        three_d: "../docs/3d.md",
        embedding: "../docs/embedding.md",
        embedding_wgpu: "../docs/embedding-wgpu.md",
        frame_loop: "../docs/frame-loop.md",
        shapes_and_text: "../docs/shapes-and-text.md",
        egui: "../docs/egui.md",
        layers: "../docs/layers.md",
        svg: "../docs/svg.md",
    }
}
