//! Everything that a change must pass, quickest check first.

use crate::install::{self, FONTS, OPENGL, VULKAN, WESTON, X11, XDOTOOL, XVFB};
use crate::shell::{Run, cargo, root, target_dir};
use crate::{Result, dependencies, examples};

/// The folder of each workspace in the checkout.
const WORKSPACES: [&str; 3] = [".", "xtask/peers", "fuzz"];

pub(crate) fn run() -> Result {
    install::system(&[OPENGL, VULKAN, X11, XVFB, XDOTOOL, WESTON, FONTS])?;
    install::lint_tools()?;

    let workspaces = WORKSPACES.map(|folder| format!("{folder}/Cargo.toml"));
    let manifests = || workspaces.iter().filter(|manifest| root().join(manifest).exists());
    for manifest in manifests() {
        cargo(&format!("fmt --manifest-path {manifest} --all --check")).run()?;
    }
    dependencies::check()?;
    for manifest in manifests() {
        cargo(&format!("clippy --manifest-path {manifest} --workspace --all-targets"))
            .args(["--all-features", "--", "--deny", "warnings"])
            .env("CARGO_TARGET_DIR", target_dir()?)
            // Clippy links nothing, so it can do without libFuzzer and a C++ compiler.
            .env("CUSTOM_LIBFUZZER_PATH", "unused/libFuzzer.a")
            .run()?;
    }
    cargo("test --workspace --all-features --no-fail-fast").run()?;
    cargo("doc --workspace --all-features --no-deps --lib")
        .env("RUSTDOCFLAGS", "--deny warnings")
        .run()?;

    let corpus = root().join("../shared/corpus");
    if corpus.exists() {
        examples::corpus(&corpus)?;
    }
    eprintln!("All checks passed.");
    Ok(())
}
