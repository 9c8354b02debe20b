//! These are within the crate, since a script has to know where on the canvas a socket is.

mod documents;
mod keeping;
#[cfg(feature = "cli")]
mod pictures;
mod user;
mod wiring;
