//! Nobody compiles a backend or a window system that they did not ask for. `cargo tree` shows it.

use crate::Result;
use crate::shell::{Run, cargo};

/// A build, as flags for `cargo tree`, and the families of crates that it must leave out.
const RULES: [(&str, &[&str]); 8] = [
    ("--package daybook", &["wgpu"]),
    ("--package daybook --no-default-features --features gl", &["wgpu", "winit"]),
    // wgpu may have a GL backend of its own; only what we add counts.
    (
        "--package daybook --no-default-features --features wgpu,window --prune wgpu",
        &["daybook-backend-gl", "glow", "glutin"],
    ),
    ("--package daybook --no-default-features --features glow-0-18", &["wgpu", "winit"]),
    ("--package daybook --no-default-features --features wgpu-31", &["glutin", "winit"]),
    ("--package daybook-base --all-features", &["daybook-mesh", "daybook-journal", "naga"]),
    ("--package daybook-mesh --all-features", &["glow", "glutin", "wgpu", "winit"]),
    ("--package daybook-journal --all-features", &["glow", "glutin", "wgpu", "winit"]),
];

pub(crate) fn check() -> Result {
    eprintln!("Checking the dependencies of {} builds", RULES.len());
    for (build, banned) in RULES {
        let tree = cargo(&format!("tree --edges no-dev --prefix none {build}")).read()?;
        if let Some(name) = first_banned(&tree, banned) {
            return Err(format!("`cargo tree {build} --invert {name}` should be empty").into());
        }
    }
    Ok(())
}

fn first_banned<'a>(tree: &'a str, banned: &[&str]) -> Option<&'a str> {
    let mut names = tree.lines().filter_map(|line| line.split(' ').next());
    names.find(|name| banned.iter().any(|family| name.starts_with(family)))
}

#[cfg(test)]
mod tests {
    use super::first_banned;

    #[test]
    fn a_ban_covers_a_family_of_crates_but_not_a_path() {
        let tree = "daybook v0.1.0 (/home/winit/daybook)\nwgpu-types v31.0.0";
        assert_eq!(first_banned(tree, &["wgpu"]), Some("wgpu-types"));
        assert_eq!(first_banned(tree, &["winit"]), None);
    }
}
