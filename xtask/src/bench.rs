//! Builds the `bench` program, asks it which contestants the options call for, gets those ready
//! beside it, and hands over.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;
use std::process::Command;

use crate::Result;
use crate::install::{self, Need, OPENGL, VULKAN, X11, XVFB};
use crate::shell::{Run, cargo, command, target_dir};

const COGL: Need = Need { what: "Cogl", packages: "libcogl-dev libgl-dev" };
const SDL3: Need = Need { what: "SDL3", packages: "libsdl3-dev" };
const SDL3_BUILD: Need =
    Need { what: "what building SDL3 takes", packages: "cmake make libegl-dev libgl-dev" };

pub(crate) fn run(args: &[&str]) -> Result {
    cargo("build --release --package bench --bin bench --features runner").run()?;
    let runner = program("bench")?;
    if !args.iter().any(|arg| ["-h", "--help"].contains(arg)) {
        build(&Command::new(&runner).args(args).arg("--plan").read()?)?;
    }
    Command::new(runner).args(args).run()
}

fn build(plan: &str) -> Result {
    install::system(&[OPENGL])?;
    let mut daybook = cargo("build --release --package bench --bin contestant --features gl");
    for item in plan.lines() {
        match item {
            "wgpu" => {
                install::system(&[VULKAN])?;
                daybook.arg("--features=wgpu");
            }
            "files" | "interfaces" => _ = daybook.arg(format!("--features={item}")),
            "none-debug" => build_as_a_user_debugs()?,
            peer => {
                if let Err(error) = build_peer(peer) {
                    eprintln!("warning: {peer} will be shown as absent: {error}");
                    // An older build must not compete in its place.
                    std::fs::remove_file(program(&format!("peer-{peer}"))?).ok();
                }
            }
        }
    }
    daybook.run()
}

fn program(name: &str) -> Result<PathBuf> {
    Ok(target_dir()?.join("release").join(format!("{name}{EXE_SUFFIX}")))
}

/// A debug build with `[profile.dev.package."*"] opt-level = 3`. For a user that covers Daybook;
/// here its crates are members of the workspace, so they have to be named.
fn build_as_a_user_debugs() -> Result {
    let mut build = cargo("build --profile user-dev --package bench --bin contestant");
    build.args(["--features", "daybook", "--config", r#"profile.user-dev.inherits="dev""#]);
    for package in [r#""*""#, "daybook-base", "daybook-journal", "daybook-mesh"] {
        build.args(["--config", &format!("profile.user-dev.package.{package}.opt-level=3")]);
    }
    // Cargo builds no dependency incrementally.
    build.env("CARGO_INCREMENTAL", "0").run()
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
        "skia" => install::python_package("skia", "skia-python==144.*")?,
        "manifold" => install::python_package("manifold", "manifold3d==4.*")?,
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
    } else if install::has_conda() {
        let libraries = install::conda("sdl3", &["sdl3".into()])?.join("lib");
        build.args(["--", "-L"]).arg(&libraries);
        build.arg(format!("-Clink-arg=-Wl,-rpath,{}", libraries.display()));
    } else {
        install::system(&[SDL3_BUILD])?;
        build.arg("--features=sdl3-sys/build-from-source-static,sdl3-sys/sdl-unix-console-build");
    }
    Ok(())
}
