//! Type-checking for other platforms needs only their standard libraries, not their linkers.

use std::path::PathBuf;

use crate::shell::{Run, cargo, command};
use crate::{Result, install};

/// A release for which conda-forge has all three standard libraries.
const CONDA_RUST: &str = "1.96";
const DESKTOP: &str = "--workspace --all-targets --all-features";
const WEB: &str = "--package daybook-mesh --package daybook-journal --package daybook-paint \
                   --package daybook-backend-gl --package daybook-backend-wgpu --all-features";
const TARGETS: [(&str, &str); 3] = [
    ("x86_64-pc-windows-msvc", DESKTOP),
    ("aarch64-apple-darwin", DESKTOP),
    ("wasm32-unknown-unknown", WEB),
];

pub(crate) fn run() -> Result {
    let rustc = toolchain()?;
    for (target, packages) in TARGETS {
        cargo(&format!("check --target {target} {packages}")).env("RUSTC", &rustc).run()?;
    }
    eprintln!("The code type-checks for Windows, macOS and WebAssembly.");
    Ok(())
}

/// A compiler that has every target: rustup's if it can fetch them, or else conda-forge's.
fn toolchain() -> Result<PathBuf> {
    let targets = TARGETS.map(|(target, _)| target);
    eprintln!("Asking rustup for {}", targets.join(", "));
    if command("rustup target add").args(targets).succeeds() {
        return Ok("rustc".into());
    }
    eprintln!("rustup cannot add them; using Rust {CONDA_RUST} from conda-forge");
    let mut packages = vec![format!("rust={CONDA_RUST}")];
    packages.extend(targets.map(|target| format!("rust-std-{target}")));
    Ok(install::conda(&format!("rust-{CONDA_RUST}"), &packages)?.join("bin/rustc"))
}
