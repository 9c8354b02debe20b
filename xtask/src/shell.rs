//! Running other programs: say what runs, and turn its failure into an error that names it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Result;

/// The root of the checkout.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the checkout")
}

/// Cargo's output folder, which the packages outside the workspace share.
pub(crate) fn target_dir() -> Result<PathBuf> {
    let xtask = std::env::current_exe()?;
    Ok(xtask.ancestors().nth(2).ok_or("start xtask with `cargo xtask`")?.to_owned())
}

/// A command from a line of words. Paths may hold spaces, so add them with `arg`.
pub(crate) fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().expect("a command line names its program"));
    command.args(words);
    command
}

/// A cargo command for the workspace, wherever xtask was started.
pub(crate) fn cargo(line: &str) -> Command {
    let mut cargo = command(&format!("cargo {line}"));
    cargo.current_dir(root());
    cargo
}

pub(crate) trait Run {
    /// Shows the command and runs it.
    fn run(&mut self) -> Result;

    /// Runs the command and returns what it printed.
    fn read(&mut self) -> Result<String>;

    /// Whether the program exists and succeeds. Prints nothing.
    fn succeeds(&mut self) -> bool;
}

impl Run for Command {
    fn run(&mut self) -> Result {
        eprintln!("$ {}", describe(self));
        self.stdout(Stdio::inherit()).stdin(Stdio::inherit()).read().map(drop)
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stderr(Stdio::inherit()).output();
        let output = output.map_err(|error| format!("cannot run `{}`: {error}", describe(self)))?;
        if !output.status.success() {
            return Err(format!("`{}` failed ({})", describe(self), output.status).into());
        }
        Ok(String::from_utf8(output.stdout)?)
    }

    fn succeeds(&mut self) -> bool {
        self.output().is_ok_and(|output| output.status.success())
    }
}

fn describe(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}
