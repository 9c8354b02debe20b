//! Gets the contestants ready, then hands over to the `bench` program, which finds the peers
//! beside itself. Only the contestants that the options ask for are built.

use std::process::Command;

use crate::install::{self, Need, OPENGL, VULKAN, X11, XVFB};
use crate::shell::{Run, cargo, command, root, target_dir};
use crate::{Result, option};

const PEERS: [&str; 5] = ["raw-gl", "cogl", "sdl3", "macroquad", "genmesh"];
const COGL: Need = Need { what: "Cogl", packages: "libcogl-dev libgl-dev" };
const SDL3: Need = Need { what: "SDL3", packages: "libsdl3-dev" };
const SDL3_BUILD: Need =
    Need { what: "what building SDL3 takes", packages: "cmake make libegl-dev libgl-dev" };

pub(crate) fn run(args: &[&str]) -> Result {
    let lists = |name, item| option(args, name).map(|list| list.split(',').any(|it| it == item));
    let help = args.iter().any(|arg| ["-h", "--help"].contains(arg));
    let wanted = |renderer| !help && lists("--renderers", renderer).unwrap_or(true);

    let mut bench = command("cargo run --release --package bench");
    if !help {
        install::system(&[OPENGL])?;
    }
    if wanted("wgpu") {
        install::system(&[VULKAN])?;
        bench.arg("--features=wgpu");
    }
    if lists("--only", "load") == Some(true) {
        bench.arg("--features=files");
    }
    for peer in PEERS.into_iter().filter(|peer| wanted(peer)) {
        if let Err(error) = build_peer(peer) {
            eprintln!("warning: {peer} will be shown as absent: {error}");
            // An older build must not compete in its place.
            std::fs::remove_file(target_dir()?.join(format!("release/peer-{peer}"))).ok();
        }
    }
    bench.arg("--manifest-path").arg(root().join("Cargo.toml")).arg("--").args(args).run()
}

fn build_peer(peer: &str) -> Result {
    let mut build = cargo("rustc --release --manifest-path xtask/peers/Cargo.toml");
    build.args(["--bin", &format!("peer-{peer}"), "--features", peer]);
    build.env("CARGO_TARGET_DIR", target_dir()?);
    match peer {
        "genmesh" => {}
        _ if !cfg!(target_os = "linux") => return Err("it is set up for Linux only".into()),
        "cogl" => install::system(&[COGL])?,
        "sdl3" => provide_sdl3(&mut build)?,
        "macroquad" => install::system(&[X11, XVFB])?,
        _ => {}
    }
    build.run()
}

/// Takes the system's SDL3, or else conda-forge's, and compiles it only as a last resort.
fn provide_sdl3(build: &mut Command) -> Result {
    if command("pkg-config --exists sdl3").succeeds() {
        build.arg("--features=sdl3-sys/use-pkg-config");
    } else if command("apt-cache show").arg(SDL3.packages).succeeds() {
        install::system(&[SDL3])?;
    } else if command("micromamba --version").succeeds() {
        let libraries = install::conda("sdl3", &["sdl3".into()])?.join("lib");
        build.args(["--", "-L"]).arg(&libraries);
        build.arg(format!("-Clink-arg=-Wl,-rpath,{}", libraries.display()));
    } else {
        install::system(&[SDL3_BUILD])?;
        build.arg("--features=sdl3-sys/build-from-source-static,sdl3-sys/sdl-unix-console-build");
    }
    Ok(())
}
