//! Getting what a fresh machine lacks. Debian and Ubuntu get it installed, and a person at the
//! terminal is asked before `sudo`. Other systems are told what to install.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::shell::{Run, command, target_dir};

/// Something that the system provides, and the Debian packages that hold it.
pub(crate) struct Need {
    pub(crate) what: &'static str,
    pub(crate) packages: &'static str,
}

pub(crate) const OPENGL: Need = Need {
    what: "Mesa's EGL and OpenGL drivers",
    packages: "libegl1 libegl-mesa0 libgl1 libglx-mesa0 libgles2 libgl1-mesa-dri",
};
pub(crate) const VULKAN: Need =
    Need { what: "Mesa's Vulkan drivers", packages: "libvulkan1 mesa-vulkan-drivers" };
pub(crate) const X11: Need = Need {
    what: "the X11 and xkbcommon libraries that a window loads",
    packages: "libx11-6 libx11-xcb1 libxcursor1 libxi6 libxrender1 libxkbcommon0 libxkbcommon-x11-0",
};
pub(crate) const XVFB: Need = Need { what: "Xvfb", packages: "xvfb xauth" };
pub(crate) const CXX: Need = Need { what: "a C++ compiler, for libFuzzer", packages: "g++" };
const PYTHON: Need =
    Need { what: "Python and Fontconfig", packages: "python3-venv libfontconfig1" };
pub(crate) const FONTS: Need = Need {
    what: "fonts of emoji and East Asian scripts",
    packages: "fonts-noto-color-emoji fonts-noto-cjk",
};
pub(crate) const WESTON: Need = Need {
    what: "Weston, a Wayland compositor",
    packages: "weston libwayland-client0 libwayland-egl1",
};
pub(crate) const XDOTOOL: Need = Need { what: "xdotool", packages: "xdotool" };

/// Installs the packages that are missing. Windows and macOS bring their own drivers.
pub(crate) fn system(needs: &[Need]) -> Result {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    if !command("apt-get --version").succeeds() {
        eprintln!("Install these with your package manager, unless you have them:");
        needs.iter().for_each(|need| eprintln!("  {} (Debian: {})", need.what, need.packages));
        return Ok(());
    }
    let mut missing = Vec::new();
    for need in needs {
        let absent: Vec<_> = need.packages.split(' ').filter(|name| !is_installed(name)).collect();
        if !absent.is_empty() {
            eprintln!("This needs {}: {}", need.what, absent.join(" "));
            missing.extend(absent);
        }
    }
    if missing.is_empty() {
        return Ok(());
    }
    if !is_root()? && io::stdin().is_terminal() && !agrees("Install them with `sudo apt-get`?")? {
        return Err(format!("install these, then try again: {}", missing.join(" ")).into());
    }

    // One unreachable source fails the update, though the others may have all that we need.
    if let Err(error) = apt_get("update")?.run() {
        eprintln!("warning: {error}");
    }
    apt_get("install --yes --no-install-recommends")?.args(&missing).run().map_err(|error| {
        format!("{error}\nInstall these as root, then try again: {}", missing.join(" ")).into()
    })
}

fn is_installed(package: &str) -> bool {
    let mut query = command("dpkg-query --show --showformat=${db:Status-Status}");
    query.arg(package).output().is_ok_and(|output| {
        output.stdout.starts_with(b"installed") || output.stdout.starts_with(b"triggers")
    })
}

fn is_root() -> Result<bool> {
    Ok(command("id -u").read()?.trim() == "0")
}

fn agrees(question: &str) -> Result<bool> {
    eprint!("{question} [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(is_yes(&answer))
}

fn is_yes(answer: &str) -> bool {
    ["y", "yes"].contains(&&*answer.trim().to_lowercase())
}

fn apt_get(line: &str) -> Result<Command> {
    let sudo = if is_root()? { "" } else { "sudo" };
    Ok(command(&format!("{sudo} env DEBIAN_FRONTEND=noninteractive apt-get --quiet {line}")))
}

/// Builds cargo-fuzz, unless it is installed.
pub(crate) fn cargo_fuzz() -> Result {
    if command("cargo fuzz --version").succeeds() {
        return Ok(());
    }
    eprintln!("Installing cargo-fuzz with cargo");
    command("cargo install --locked cargo-fuzz").run()
}

/// Adds rustfmt and clippy to a toolchain that was installed without them.
pub(crate) fn lint_tools() -> Result {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if !command(&format!("cargo {subcommand} --version")).succeeds() {
            eprintln!("Installing {component} with rustup");
            command("rustup component add").arg(component).run()?;
        }
    }
    Ok(())
}

/// Installs a Python package once, in an environment of its own under `target`.
pub(crate) fn python_package(name: &str, requirement: &str) -> Result {
    let prefix = target_dir()?.join(name);
    let receipt = prefix.join("packages.txt");
    if !std::fs::read_to_string(&receipt).is_ok_and(|installed| installed == requirement) {
        system(&[PYTHON])?;
        eprintln!("Installing {requirement} with pip into {}", prefix.display());
        command("python3 -m venv").arg(&prefix).run()?;
        Command::new(prefix.join("bin/pip")).args(["install", "--quiet", requirement]).run()?;
        std::fs::write(receipt, requirement)?;
    }
    Ok(())
}

/// Has `cargo` use a compiler that has this target. conda-forge's comes before adding it with
/// rustup, since it leaves the user's toolchain as it is.
pub(crate) fn rust_for(target: &str, cargo: &mut Command) -> Result {
    /// A release for which conda-forge has the standard libraries.
    const CONDA_RUST: &str = "1.96";
    let sysroot = command("rustc --print sysroot").read()?;
    if Path::new(sysroot.trim()).join("lib/rustlib").join(target).exists() {
        return Ok(());
    }
    if !has_conda() {
        return command("rustup target add").arg(target).run();
    }
    let programs =
        conda(target, &[format!("rust={CONDA_RUST}"), format!("rust-std-{target}")])?.join("bin");
    let path = std::env::var_os("PATH").unwrap_or_default();
    cargo.env(
        "PATH",
        std::env::join_paths([programs].into_iter().chain(std::env::split_paths(&path)))?,
    );
    Ok(())
}

/// Whether [`conda`] can work.
pub(crate) fn has_conda() -> bool {
    command("micromamba --version").succeeds()
}

/// Installs conda-forge packages once, in a folder of their own under `target`, and returns it.
pub(crate) fn conda(name: &str, packages: &[String]) -> Result<PathBuf> {
    let prefix = target_dir()?.join("conda").join(name);
    let receipt = prefix.join("packages.txt");
    let wanted = packages.join(" ");
    if !std::fs::read_to_string(&receipt).is_ok_and(|installed| installed == wanted) {
        eprintln!("Installing {wanted} from conda-forge into {}", prefix.display());
        command("micromamba create --yes --quiet --override-channels --channel conda-forge")
            .arg("--prefix")
            .arg(&prefix)
            .args(packages)
            .run()?;
        std::fs::write(receipt, wanted)?;
    }
    Ok(prefix)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_plain_yes_is_consent() {
        assert_eq!(
            ["y\n", " Yes\r\n", "\n", "no\n", ""].map(super::is_yes),
            [true, true, false, false, false]
        );
    }
}
