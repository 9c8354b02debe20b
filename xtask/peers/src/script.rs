//! A Python script that answers one line of JSON with another, for peers that come from pip.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// A running script. It ends when this is dropped.
pub struct Script {
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Script {
    /// Runs `source` in the environment that `cargo xtask bench` has installed for `peer`.
    pub fn start(peer: &str, source: &str) -> Result<Self> {
        let mut python =
            Command::new(std::env::current_exe()?.with_file_name(format!("../{peer}/bin/python")));
        python.args(["-c", source]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut script = python.spawn().context("cannot start Python")?;
        let (requests, answers) =
            script.stdin.take().zip(script.stdout.take()).context("no pipe")?;
        Ok(Self { requests, answers: BufReader::new(answers) })
    }

    /// Sends a request, and returns the line that answers it.
    pub fn ask(&mut self, request: &Value) -> Result<String> {
        self.requests.write_all(format!("{request}\n").as_bytes())?;
        let mut answer = String::new();
        ensure!(self.answers.read_line(&mut answer)? > 0, "the script has ended");
        Ok(answer)
    }

    /// Sends a request whose answer is a length, and then as many bytes.
    pub fn ask_for_bytes(&mut self, request: &Value) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.ask(request)?.trim().parse()?];
        self.answers.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
