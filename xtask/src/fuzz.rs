//! Coverage-guided fuzzing of the targets in `fuzz/`. The crates that they reach forbid `unsafe`,
//! so no sanitizer is needed, and without one cargo-fuzz works on stable Rust. Random scenes need
//! a device, and so are run by the test suite's own program.

use std::fs;
use std::num::NonZeroU32;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::Result;
use crate::install::{self, CXX, OPENGL, VULKAN};
use crate::shell::{Run, cargo, root, target_dir};

/// The target that holds random scenes against a flush after every call, on every backend.
const SCENES: &str = "scenes";
/// For each backend, about what two cores manage.
const SCENES_PER_SECOND: u64 = 4;
const DEFAULT_SECONDS: &str = "60";
/// An input that takes longer counts as a hang.
const HANG_SECONDS: u32 = 25;

pub(crate) fn run(args: &[&str]) -> Result {
    let (wanted, seconds) = parse(args)?;
    if wanted.is_none_or(|target| target == SCENES) {
        compare_scenes(seconds)?;
    }
    if wanted == Some(SCENES) {
        return Ok(());
    }
    install::system(&[CXX])?;
    install::cargo_fuzz()?;

    let known = cargo("fuzz list").read()?;
    let known: Vec<&str> = known.lines().collect();
    let targets = match wanted {
        Some(target) if known.contains(&target) => vec![target],
        Some(target) => {
            return Err(format!("`{target}` is none of {SCENES}, {}", known.join(", ")).into());
        }
        None => known,
    };
    for target in &targets {
        fuzz(target, seconds)?;
    }
    eprintln!("No failure in {seconds} s each of {}.", targets.join(", "));
    Ok(())
}

/// Runs the tests' random scenes at length, with a new seed that is printed with the command.
fn compare_scenes(seconds: NonZeroU32) -> Result {
    install::system(&[OPENGL, VULKAN])?;
    let seed = SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs();
    let scenes = u64::from(seconds.get()) * SCENES_PER_SECOND;
    eprintln!("DAYBOOK_SEED={seed} DAYBOOK_SCENES={scenes}");
    cargo("test --release --all-features --test suite random_scenes")
        .env("DAYBOOK_SEED", seed.to_string())
        .env("DAYBOOK_SCENES", scenes.to_string())
        .run()
}

fn parse<'a>(args: &[&'a str]) -> Result<(Option<&'a str>, NonZeroU32)> {
    let (target, seconds) = match *args {
        [] => (None, DEFAULT_SECONDS),
        ["--seconds", seconds] => (None, seconds),
        [target] if !target.starts_with('-') => (Some(target), DEFAULT_SECONDS),
        [target, "--seconds", seconds] | ["--seconds", seconds, target] => (Some(target), seconds),
        _ => return Err("usage: cargo xtask fuzz [TARGET] [--seconds N]".into()),
    };
    // To libFuzzer, 0 means for ever.
    let seconds = seconds.parse().map_err(|_| format!("`{seconds}` is no number from 1 up"))?;
    Ok((target, seconds))
}

fn fuzz(target: &str, seconds: NonZeroU32) -> Result {
    // libFuzzer adds what it finds to the first folder, and only reads the others.
    let corpus = format!("fuzz/corpus/{target}");
    fs::create_dir_all(root().join(&corpus))?;
    let seeds: &[&str] = match target {
        "model_file" => &["fuzz/seeds"],
        "svg_file" => &["scenes/parts"],
        "scene_file" => &["scenes", "crates/builder/tests/version_1"],
        _ => &[],
    };
    cargo(&format!("fuzz run --sanitizer none {target} {corpus}"))
        .args(seeds)
        .arg("--target-dir")
        .arg(target_dir()?)
        .args(["--", &format!("-max_total_time={seconds}"), &format!("-timeout={HANG_SECONDS}")])
        .run()
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn the_target_and_the_time_are_both_optional() {
        let parsed = |args: &[&'static str]| parse(args).ok().map(|(it, time)| (it, time.get()));
        assert_eq!(parsed(&[]), Some((None, 60)));
        assert_eq!(parsed(&["obj"]), Some((Some("obj"), 60)));
        assert_eq!(parsed(&["--seconds", "5", "obj"]), Some((Some("obj"), 5)));
        for args in [&["--seconds"][..], &["--seconds", "0"], &["obj", "stl"]] {
            assert_eq!(parsed(args), None, "{args:?}");
        }
    }
}
