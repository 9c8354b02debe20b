//! Builds the examples and the scene player for a browser. The `site` program then writes, serves
//! or tests them.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::install::{self, Need, OPENGL};
use crate::shell::{Run, cargo, root, target_dir};
use crate::{Result, option};

pub(crate) const TARGET: &str = "wasm32-unknown-unknown";
const CHROMIUM: Need =
    Need { what: "Chromium and its driver", packages: "chromium chromium-driver" };
/// Those that open a window of Daybook's.
const EXAMPLES: [&str; 8] =
    ["first", "demo", "game", "tiles", "dashboard", "scene3d", "walk", "egui"];

pub(crate) fn run(args: &[&str]) -> Result {
    let (out, filter) = match args {
        [] => (None, None),
        ["--test"] => (None, Some("")),
        ["--test", filter] => (None, Some(*filter)),
        [_] | ["--out", _] if let Some(out) = option(args, "--out") => {
            (Some(std::path::absolute(out)?), None)
        }
        _ => return Err("`web` takes `--out DIR`, `--test [FILTER]` or nothing".into()),
    };
    let folder = match &out {
        Some(out) => out.clone(),
        None => own_folder(if filter.is_some() { "site-test" } else { "site" })?,
    };
    let mut targets = EXAMPLES
        .iter()
        .fold("--bin player".to_owned(), |targets, name| format!("{targets} --example {name}"));
    if filter.is_some() {
        install::system(&[CHROMIUM, OPENGL])?;
        targets += " --test suite";
        web_cargo("clippy", &targets)?.args(["--", "--deny", "warnings"]).run()?;
    }
    eprintln!("Building for {TARGET}");
    let messages =
        web_cargo("build --profile web --message-format json-render-diagnostics", &targets)?
            .read()?;
    let programs = messages
        .lines()
        .filter_map(|line| line.split_once("\"executable\":\"")?.1.split('"').next());
    // Those of a test are the flags of `cargo xtask test`, so after that little is left to build.
    let native = if filter.is_some() {
        "--workspace --all-features --bins --examples"
    } else {
        "--package site"
    };
    cargo(&format!("build {native}")).run()?;
    site("write", &folder)?
        .arg(root())
        .args(programs.map(|path| path.replace("\\\\", "\\")))
        .run()?;
    match (filter, out) {
        (Some(filter), _) => {
            site("test", &folder)?.arg(target_dir()?.join("debug/daybook")).arg(filter).run()
        }
        (None, None) => site("serve", &folder)?.run(),
        (None, Some(_)) => Ok(()),
    }
}

/// An empty folder under `target`.
fn own_folder(name: &str) -> Result<PathBuf> {
    let folder = target_dir()?.join(name);
    if folder.exists() {
        std::fs::remove_dir_all(&folder)?;
    }
    Ok(folder)
}

fn web_cargo(subcommand: &str, targets: &str) -> Result<Command> {
    let mut command = cargo(&format!(
        "{subcommand} --target {TARGET} --package daybook --package player --all-features {targets}"
    ));
    install::rust_for(TARGET, &mut command)?;
    Ok(command)
}

fn site(action: &str, folder: &Path) -> Result<Command> {
    let mut site = Command::new(target_dir()?.join("debug/site"));
    site.arg(action).arg(folder);
    Ok(site)
}
