//! The commands that run an example. They keep the working directory, so that the user's
//! relative paths hold.

use std::path::Path;
use std::process::Command;

use crate::install::{self, OPENGL, VULKAN, X11};
use crate::shell::{Run, command, root};
use crate::{Result, option};

pub(crate) fn demo(args: &[&str]) -> Result {
    let from_environment = std::env::var("DAYBOOK_BACKEND").ok();
    let backend = option(args, "--backend").or(from_environment.as_deref());
    let mut features = "obj,stl,ply,gltf,jpeg".to_owned();
    let mut drivers = OPENGL;
    if backend.is_some_and(|name| name.eq_ignore_ascii_case("wgpu")) {
        features += ",wgpu";
        drivers = VULKAN;
    }
    // A vendor's driver may do without these packages, and the demo says so if none works.
    if let Err(error) = install::system(&[drivers, X11]) {
        eprintln!("warning: {error}");
    }
    example("daybook", "demo", &format!("--release --features {features}")).args(args).run()
}

pub(crate) fn soak(args: &[&str]) -> Result {
    install::system(&[OPENGL, VULKAN])?;
    example("daybook", "soak", "--release --all-features").args(args).run()
}

pub(crate) fn corpus(folder: &Path) -> Result {
    example("daybook-mesh", "corpus", "--all-features").arg(folder).run()
}

fn example(package: &str, name: &str, flags: &str) -> Command {
    let mut cargo = command(&format!("cargo run --package {package} --example {name} {flags}"));
    cargo.arg("--manifest-path").arg(root().join("Cargo.toml")).arg("--");
    cargo
}
