//! [egui] as a frame node. It draws through the journal, so it needs neither egui's version of wgpu nor of glow.
//!
//! ```
//! use daybook_egui::{egui, gui};
//!
//! let mut speed = 1.0;
//! let controls = gui(move |ui, _| {
//!     egui::Window::new("Controls").show(ui, |ui| ui.add(egui::Slider::new(&mut speed, 0.0..=5.0)));
//! });
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Put egui in a tree of nodes | [`gui`] |
//! | Run it from an item of your own | [`Gui`] |
//! | Show nodes or a texture within it | [`Host`] |
//! | Only draw what egui has made | [`Painter`] |

#![forbid(unsafe_code)]

mod gui;
mod host;
mod input;
mod output;
mod painter;

pub use egui;

pub use self::gui::{Gui, gui};
pub use self::host::Host;
pub use self::painter::Painter;
