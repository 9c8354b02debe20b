//! Type-checking for other platforms needs only their standard libraries, not their linkers.

use crate::shell::{Run, cargo};
use crate::{Result, install, web};

const DESKTOP: &str = "--workspace --all-targets --all-features";
const WEB: &str = "--package daybook --package player --all-features";
const TARGETS: [(&str, &str); 3] =
    [("x86_64-pc-windows-msvc", DESKTOP), ("aarch64-apple-darwin", DESKTOP), (web::TARGET, WEB)];

pub(crate) fn run() -> Result {
    for (target, packages) in TARGETS {
        // Every error at once, since each round takes minutes.
        let mut check = cargo(&format!("check --keep-going --target {target} {packages}"));
        install::rust_for(target, &mut check)?;
        check.run()?;
    }
    eprintln!("The code type-checks for Windows, macOS and WebAssembly.");
    Ok(())
}
