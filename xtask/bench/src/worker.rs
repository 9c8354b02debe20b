//! A contestant's side of the conversation, one JSON value a line: it reads a [`Job`], warms up
//! and answers with its [`Facts`]; then it answers each turn with the times of that turn's frames.
//!
//! For a profiler, a contestant also runs by itself: add `--alone WORKLOAD FRAMES` to its command.

use std::io::{self, BufRead};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::{Figure, MeshSummary, Workload, memory};

/// What a contestant is asked to do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// What to draw or make.
    pub workload: Workload,
    /// How many times the workload is repeated in one frame.
    pub scale: usize,
    /// Where to write the pixels of a warm frame, if they are wanted.
    pub picture: Option<PathBuf>,
    /// What `drawing` and `drawing-zoom` show in place of their own figure.
    pub drawing: Option<Figure>,
}

impl Job {
    /// A job that keeps no picture.
    pub fn new(workload: Workload, scale: usize) -> Self {
        Self { workload, scale, picture: None, drawing: None }
    }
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
    /// How far resident memory rose during the first frame. [`serve`] fills it in, unless the
    /// work is done by another process.
    pub peak_bytes: Option<u64>,
}

/// The work in one frame. What a contestant does not count is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Passes.
    pub passes: Option<u64>,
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

/// Makes a contestant for a job.
pub type SetUp = fn(&Job) -> Result<Box<dyn Contestant>>;

/// Sets up a contestant for the job on standard input, and times it until the input ends.
pub fn serve(set_up: SetUp) {
    let args: Vec<String> = std::env::args().skip_while(|arg| arg != "--alone").collect();
    if args.is_empty() {
        converse(set_up).unwrap_or_else(|error| reply::<()>(Err(format!("{error:#}"))));
    } else if let Err(error) = run_alone(set_up, &args) {
        eprintln!("error: {error:#}");
        std::process::exit(1);
    }
}

fn run_alone(set_up: SetUp, args: &[String]) -> Result<()> {
    let [_, workload, frames] = args else { bail!("`--alone` takes WORKLOAD FRAMES") };
    let workload = serde_json::from_value(workload.as_str().into())?;
    let frames: NonZeroU32 = frames.parse().context("FRAMES is a number from 1 up")?;
    let mut contestant = set_up(&Job::new(workload, 1))?;
    let facts = warm_up(contestant.as_mut())?;
    let times = (0..frames.get()).map(|_| time_frame(contestant.as_mut()));
    let frames_ms = times.collect::<Result<Vec<_>>>()?;
    let least_ms = frames_ms.iter().copied().fold(f64::INFINITY, f64::min);
    let median_ms = median(frames_ms).context("no frame was timed")?;
    println!("{}", serde_json::to_string(&facts)?);
    println!("{frames} frames: least {least_ms:.3} ms, median {median_ms:.3} ms");
    Ok(())
}

fn converse(set_up: SetUp) -> Result<()> {
    let mut lines = io::stdin().lock().lines();
    let job: Job = serde_json::from_str(&lines.next().context("no job was given")??)?;
    let mut contestant = set_up(&job)?;
    let facts = warm_up(contestant.as_mut())?;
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

fn warm_up(contestant: &mut dyn Contestant) -> Result<Facts> {
    let (first_frame, peak_bytes) = memory::peak_bytes(|| contestant.frame());
    first_frame?;
    // A cache may take in the second frame what it has seen in the first.
    time_frame(contestant)?;
    time_frame(contestant)?;
    let facts = contestant.facts()?;
    Ok(Facts { peak_bytes: facts.peak_bytes.or(peak_bytes), ..facts })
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

/// The middle value, if there are any.
pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some(f64::midpoint(values[last / 2], values[last.div_ceil(2)]))
}

#[cfg(test)]
mod tests {
    use super::median;

    #[test]
    fn a_median_ignores_outliers() {
        assert_eq!(median(vec![900.0, 1.0, 2.0]), Some(2.0));
        assert_eq!(median(vec![900.0, 1.0, 2.0, 4.0]), Some(3.0));
        assert_eq!(median(vec![]), None);
    }
}
