//! Skia's Ganesh, from the `skia-python` package, so that nobody has to compile Skia. `draw.py`
//! records the figure once as a picture and replays it, so Python costs next to nothing. That also
//! spares Skia the making of its text and paths, which the other contestants do in every frame.
//!
//! Each frame's time includes one line to the script and one back.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use bench::{Content, Contestant, FONT_PX, Facts, Figure, Job, Scene};
use serde_json::{Value, json};

struct Skia {
    /// The script ends when this is closed.
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    figure: Figure,
    frames: u32,
}

fn main() {
    bench::serve(|job| Ok(Box::new(Skia::new(job)?)));
}

impl Skia {
    fn new(job: &Job) -> Result<Self> {
        let Scene { size_px, background, content: Content::Figure(figure), .. } = Scene::new(job)?
        else {
            bail!("takes no part in this workload");
        };
        // `cargo xtask bench` installs the package there.
        let mut python =
            Command::new(std::env::current_exe()?.with_file_name("../skia/bin/python"));
        python.args(["-c", include_str!("draw.py")]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut script = python.spawn().context("cannot start Python")?;
        let (requests, answers) =
            script.stdin.take().zip(script.stdout.take()).context("no pipe")?;
        let font = dejavu::sans::regular();
        let scene = json!({"size": size_px, "background": background, "figure": figure, "font": font, "font_px": FONT_PX});
        let mut skia = Self { requests, answers: BufReader::new(answers), figure, frames: 0 };
        skia.ask(scene)?;
        Ok(skia)
    }

    fn ask(&mut self, request: Value) -> Result<String> {
        self.requests.write_all(format!("{request}\n").as_bytes())?;
        let mut answer = String::new();
        ensure!(self.answers.read_line(&mut answer)? > 0, "the script has ended");
        Ok(answer)
    }
}

impl Contestant for Skia {
    fn frame(&mut self) -> Result<()> {
        self.frames += 1;
        let (scale, offset) = self.figure.view(self.frames);
        self.ask(json!(["frame", scale, offset])).map(drop)
    }

    fn facts(&mut self) -> Result<Facts> {
        let (adapter, peak_bytes) = serde_json::from_str(&self.ask(json!(["facts"]))?)?;
        Ok(Facts { adapter, peak_bytes, ..Facts::default() })
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        let mut pixels = vec![0; self.ask(json!(["picture"]))?.trim().parse()?];
        self.answers.read_exact(&mut pixels)?;
        Ok(pixels)
    }
}
