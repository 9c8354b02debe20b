//! Scene files: meshes and frame loops built from small typed pieces, without compiling Rust.
//!
//! A scene is TOML. Each node has a name, a kind and parameters, some of which link to other nodes:
//!
//! ```toml
//! version = 1
//!
//! [nodes]
//! ball = { kind = "sphere", segments = 32, rings = 16 }
//! red_ball = { kind = "color", mesh = "ball", color = "#e11d48" }
//! ```
//!
//! ```no_run
//! use daybook_builder::Scene;
//!
//! let scene = Scene::load("ball.toml")?;
//! scene.mesh().save("ball.glb")?;
//! let node: daybook::frame::Node = scene.node()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Load a scene or a model | [`Scene::load`] |
//! | Set its `[params]` | [`Loader::set_param`] |
//! | Add kinds of your own | [`kinds!`], [`Registry::register`] and a [`Loader`] |
//! | Show a scene while it is edited | [`LiveScene`] |
//! | Edit it in a window | `Editor`, with the feature `editor` |
//! | Look at the nodes without building them | [`Graph`] |

#![forbid(unsafe_code)]

mod blueprint;
mod cache;
mod cameras;
#[cfg(feature = "editor")]
mod editor;
mod error;
mod export;
mod expression;
mod graph;
mod inputs;
mod kinds;
#[cfg(not(target_family = "wasm"))]
mod live;
mod loader;
mod movement;
mod registry;
mod scene;
mod stamps;
mod studio;
mod unit;
mod view;
#[cfg(not(target_family = "wasm"))]
mod watch;
mod weight;
mod wording;

pub use daybook;

pub use self::blueprint::Blueprint;
#[cfg(feature = "editor")]
pub use self::editor::Editor;
pub use self::error::{BuildError, SceneError, SceneErrorKind};
pub use self::export::Export;
pub use self::expression::Formula;
pub use self::graph::{Graph, GraphNode, SceneParam, Setting, Value};
pub use self::inputs::Inputs;
#[cfg(not(target_family = "wasm"))]
pub use self::live::LiveScene;
pub use self::loader::Loader;
pub use self::movement::Movement;
pub use self::registry::{Argument, Kind, Output, Param, ParamType, Registry, RegistryError, Type};
pub use self::scene::Scene;
pub use self::unit::{Unit, UnknownUnit};
pub use self::view::ViewOptions;

/// Compiles the Rust in the manual.
#[cfg(all(doctest, feature = "cli"))]
mod manual {
    #[doc = include_str!("../../../docs/scenes.md")]
    mod scenes {}
    #[doc = include_str!("../../../docs/editor.md")]
    mod editor {}
}
