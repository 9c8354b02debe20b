//! Type-checking for other platforms needs only their standard libraries, not their linkers.

use std::path::{Path, PathBuf};

use crate::shell::{Run, cargo, command};
use crate::{Result, install};

/// A release for which conda-forge has all three standard libraries.
const CONDA_RUST: &str = "1.96";
const DESKTOP: &str = "--workspace --all-targets --all-features";
const WEB: &str = "--package daybook-base --package daybook-mesh --package daybook-journal --package daybook-paint --package daybook-stage \
                   --package daybook-backend-gl --package daybook-backend-wgpu --all-features";
const TARGETS: [(&str, &str); 3] = [
    ("x86_64-pc-windows-msvc", DESKTOP),
    ("aarch64-apple-darwin", DESKTOP),
    ("wasm32-unknown-unknown", WEB),
];

pub(crate) fn run() -> Result {
    let rustc = toolchain()?;
    for (target, packages) in TARGETS {
        // Every error at once, since each round takes minutes.
        let check = format!("check --keep-going --target {target} {packages}");
        cargo(&check).env("RUSTC", &rustc).run()?;
    }
    eprintln!("The code type-checks for Windows, macOS and WebAssembly.");
    Ok(())
}

/// A compiler that has every target. conda-forge's comes before adding them with rustup, since it
/// leaves the user's toolchain as it is.
fn toolchain() -> Result<PathBuf> {
    let targets = TARGETS.map(|(target, _)| target);
    let sysroot = command("rustc --print sysroot").read()?;
    let installed = Path::new(sysroot.trim()).join("lib/rustlib");
    if targets.iter().all(|target| installed.join(target).exists()) {
        return Ok("rustc".into());
    }
    if install::has_conda() {
        let mut packages = vec![format!("rust={CONDA_RUST}")];
        packages.extend(targets.map(|target| format!("rust-std-{target}")));
        return Ok(install::conda(&format!("rust-{CONDA_RUST}"), &packages)?.join("bin/rustc"));
    }
    command("rustup target add").args(targets).run()?;
    Ok("rustc".into())
}
