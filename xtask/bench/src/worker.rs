//! A contestant's side of the conversation, one JSON value a line: it reads a [`Job`], warms up
//! and answers with its [`Facts`]; then it answers each turn with the times of that turn's frames.

use std::io::{self, BufRead};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::{MeshSummary, Workload, memory};

/// What a contestant is asked to do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// What to draw or make.
    pub workload: Workload,
    /// How many times the workload is repeated in one frame.
    pub scale: usize,
    /// Where to write the pixels of a warm frame, if they are wanted.
    pub picture: Option<PathBuf>,
}

/// What a contestant tells of a warm frame.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    /// The driver's name for the device that drew.
    pub adapter: Option<String>,
    /// The work that the frame took, if the contestant counts it.
    pub counts: Counts,
    /// The mesh that was made.
    pub mesh: Option<MeshSummary>,
    /// How far resident memory rose during the first frame. [`serve`] fills it in.
    pub peak_bytes: Option<u64>,
}

/// The work in one frame. What a contestant does not count is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Batches at the first level.
    pub layout_batches: Option<u64>,
    /// Batches at the second level.
    pub material_batches: Option<u64>,
    /// Batches at the third level.
    pub draw_calls: Option<u64>,
    /// Changes of state that the backend asked its API for.
    pub state_changes: Option<u64>,
    /// Bytes sent to the device, of every kind.
    pub upload_bytes: Option<u64>,
    /// Those of them that are not uniforms.
    pub vertex_bytes: Option<u64>,
}

/// An answer, or the reason why there is none.
pub type Reply<T> = std::result::Result<T, String>;

/// A library that is set up for one job.
pub trait Contestant {
    /// Does the timed work: for a scene, from the clear until the GPU has finished.
    fn frame(&mut self) -> Result<()>;

    /// Does what must stay off the clock, such as freeing the last frame's result.
    fn between_frames(&mut self) {}

    /// Tells of the last frame.
    fn facts(&mut self) -> Result<Facts>;

    /// The last frame as premultiplied RGBA, row 0 on top.
    fn picture(&mut self) -> Result<Vec<u8>> {
        bail!("draws no picture")
    }
}

/// Sets up a contestant for the job on standard input, and times it until the input ends.
pub fn serve(set_up: impl FnOnce(&Job) -> Result<Box<dyn Contestant>>) {
    if let Err(error) = converse(set_up) {
        reply::<()>(Err(format!("{error:#}")));
    }
}

fn converse(set_up: impl FnOnce(&Job) -> Result<Box<dyn Contestant>>) -> Result<()> {
    let mut lines = io::stdin().lock().lines();
    let job: Job = serde_json::from_str(&lines.next().context("no job was given")??)?;
    let mut contestant = set_up(&job)?;

    let (first_frame, peak_bytes) = memory::peak_bytes(|| contestant.frame());
    first_frame?;
    time_frame(contestant.as_mut())?;
    let facts = Facts { peak_bytes, ..contestant.facts()? };
    if let Some(path) = &job.picture {
        std::fs::write(path, contestant.picture()?)?;
    }
    reply(Ok(facts));

    for line in lines {
        let turn: Duration = serde_json::from_str(&line?)?;
        let start = Instant::now();
        let mut frames_ms = vec![time_frame(contestant.as_mut())?];
        while start.elapsed() < turn {
            frames_ms.push(time_frame(contestant.as_mut())?);
        }
        reply(Ok(frames_ms));
    }
    Ok(())
}

fn time_frame(contestant: &mut dyn Contestant) -> Result<f64> {
    contestant.between_frames();
    let start = Instant::now();
    contestant.frame()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

fn reply<T: Serialize>(reply: Reply<T>) {
    println!("{}", serde_json::to_string(&reply).expect("replies are plain data"));
}
