//! The runner's side of the conversation with a contestant. A crash or a hang is an error for
//! that contestant alone, and no process outlives its handle.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Error, Result, bail};
use bench::{Facts, Job, Reply};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::entrant::{Entrant, Renderer};
use crate::mode::Mode;

/// The longest wait for an answer.
const PATIENCE: Duration = Duration::from_secs(600);

/// A contestant that is warm and waits for its turn.
pub(crate) struct Process {
    child: Owned,
    input: ChildStdin,
    /// Its output and its errors, which libraries print to as they please.
    lines: Receiver<String>,
    _x_server: Option<Owned>,
}

impl Process {
    pub(crate) fn start(entrant: Entrant, mode: Mode, job: &Job) -> Result<(Self, Facts)> {
        let mut command = entrant.command()?;
        mode.select_driver(&mut command);
        let has_display = mode == Mode::Gpu && std::env::var_os("DISPLAY").is_some();
        let needs_display = entrant.renderer == Renderer::Macroquad && !has_display;
        let x_server = needs_display.then(|| lend_display(&mut command)).transpose()?;
        let mut process = Self::spawn(command, x_server)?;
        let facts = process.ask(job)?;
        Ok((process, facts))
    }

    fn spawn(mut command: Command, _x_server: Option<Owned>) -> Result<Self> {
        let (output, writer) = std::io::pipe()?;
        command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
        let mut child = Owned(command.spawn()?);
        let input = child.0.stdin.take().context("no pipe")?;
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        Ok(Self { child, input, lines, _x_server })
    }

    /// The times in milliseconds of the frames that start within `turn`, of which there is one
    /// at least.
    pub(crate) fn time(&mut self, turn: Duration) -> Result<Vec<f64>> {
        self.ask(&turn)
    }

    fn ask<T: DeserializeOwned>(&mut self, question: &impl Serialize) -> Result<T> {
        // If it has ended, what it printed says more than a broken pipe would.
        writeln!(self.input, "{}", serde_json::to_string(question)?).ok();
        let mut remarks = Vec::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => match serde_json::from_str::<Reply<T>>(&line) {
                    Ok(reply) => return reply.map_err(Error::msg),
                    Err(_) => remarks.push(line),
                },
                Err(RecvTimeoutError::Timeout) => bail!("gave no answer in {PATIENCE:?}"),
                Err(RecvTimeoutError::Disconnected) => {
                    let last_words = remarks[remarks.len().saturating_sub(4)..].join(" ");
                    bail!("ended with {} {last_words}", self.child.0.wait()?);
                }
            }
        }
    }
}

/// Starts an X server on a free display, and points `client` at it.
fn lend_display(client: &mut Command) -> Result<Owned> {
    let mut xvfb = Command::new("Xvfb");
    // With `-terminate` it leaves with its client, even if the runner is interrupted.
    xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-terminate", "-screen", "0", "64x64x24"]);
    let server = xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut server = Owned(server.context("needs an X server, and Xvfb does not start")?);
    let mut lines = BufReader::new(server.0.stdout.take().context("no pipe")?).lines();
    client.env("DISPLAY", format!(":{}", lines.next().context("Xvfb opened no display")??));
    Ok(server)
}

/// A child that ends with its handle.
struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn turn_of(script: &str) -> Result<Vec<f64>> {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]);
        Process::spawn(shell, None)?.time(Duration::ZERO)
    }

    #[test]
    fn an_answer_is_found_among_a_librarys_warnings() {
        assert_eq!(turn_of(r#"echo warning >&2; echo '{"Ok":[1.5]}'"#).unwrap(), [1.5]);
    }

    #[test]
    fn a_crash_is_an_error_with_the_last_words() {
        let error = turn_of("echo out of memory >&2; exit 3").unwrap_err();
        assert_eq!(error.to_string(), "ended with exit status: 3 out of memory");
    }
}
