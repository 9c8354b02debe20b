//! A release works if a stranger's project can use it. So build the `headless` example outside
//! the checkout, against the packages and against the git repository, with each backend alone.

use std::fs;
use std::path::Path;

use crate::Result;
use crate::install::{self, OPENGL, VULKAN};
use crate::shell::{Run, cargo, command, root, target_dir};

pub(crate) fn run() -> Result {
    install::system(&[OPENGL, VULKAN])?;
    cargo("package --package daybook* --allow-dirty").run()?;

    let project = std::env::temp_dir().join(format!("daybook-user-{}", std::process::id()));
    fs::create_dir(&project)?;
    eprintln!("The user's project is in {}; it stays there if a check fails", project.display());
    fs::create_dir(project.join("src"))?;
    fs::copy(root().join("examples/headless.rs"), project.join("src/main.rs"))?;

    let patches = unpack(&project)?;
    let repository = format!("git = {:?}", format!("file://{}", root().display()));
    for (source, patches) in [("version = \"*\"", patches.as_str()), (&repository, "")] {
        fs::write(project.join("Cargo.toml"), manifest(source, patches))?;
        for backend in ["gl", "wgpu"] {
            render(&project, backend)?;
        }
    }
    fs::remove_dir_all(project)?;
    eprintln!("The packages and the last commit work with each backend alone.");
    Ok(())
}

/// Unpacks the packages into `project`, and returns the patches that stand in for a registry.
fn unpack(project: &Path) -> Result<String> {
    let mut patches = String::new();
    for member in cargo("tree --workspace --depth 0").read()?.lines() {
        let mut words = member.split(' ');
        let (Some(name), Some(version)) = (words.next(), words.next()) else { continue };
        if name.starts_with("daybook") {
            let folder = format!("{name}-{}", version.trim_start_matches('v'));
            let archive = target_dir()?.join(format!("package/{folder}.crate"));
            command("tar -xzf").arg(archive).current_dir(project).run()?;
            patches += &format!("{name} = {{ path = {folder:?} }}\n");
        }
    }
    Ok(patches)
}

fn manifest(source: &str, patches: &str) -> String {
    format!(
        r#"[package]
name = "daybook-user"
edition = "2024"

[dependencies]
daybook = {{ {source}, default-features = false, features = ["png"] }}

[profile.dev]
debug = false

[patch.crates-io]
{patches}"#
    )
}

fn render(project: &Path, backend: &str) -> Result {
    let picture = project.join("picture.png");
    command(&format!("cargo run --features daybook/{backend} --"))
        .arg(&picture)
        .current_dir(project)
        .env("CARGO_TARGET_DIR", target_dir()?)
        .env_remove("DAYBOOK_BACKEND")
        .run()?;
    if !fs::read(&picture).is_ok_and(|bytes| bytes.starts_with(b"\x89PNG")) {
        return Err(format!("the `headless` example wrote no PNG with `{backend}` alone").into());
    }
    Ok(fs::remove_file(picture)?)
}
