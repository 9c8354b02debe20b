//! Checks that memory and device objects level off on each backend: `cargo xtask soak [FRAMES]`.
//! It reads the memory from `/proc`, so it runs on Linux only.

mod churn;
#[path = "../walk/figure.rs"]
mod figure;
mod scenery;

use std::error::Error;

use daybook::BackendOptions;
use daybook::frame::BackendKind;

use self::churn::{Churn, objects};
use self::scenery::Scenery;

const DEFAULT_FRAMES: usize = 100_000;
const STAGES: usize = 10;
/// Scenery takes much longer to draw, so only one frame in this many has it.
const SCENERY_PERIOD: usize = 10;

/// What the allocator's own drift may add over the second half of the run.
const SLACK_KIB: usize = 1024;

fn main() -> Result<(), Box<dyn Error>> {
    let frames = std::env::args().nth(1).map_or(Ok(DEFAULT_FRAMES), |frames| frames.parse());
    let frames = frames.map_err(|_| "usage: cargo xtask soak [FRAMES]")?;
    for kind in BackendKind::ALL {
        let (mut backend, mut churn) = (kind.headless(BackendOptions::default())?, Churn::new());
        println!("{}\n   frames  objects  resident KiB", backend.description());
        let (mut scenery, mut stages) = (Scenery::new()?, Vec::new());
        for stage in 1..=STAGES {
            let mut most_objects = 0;
            for frame in 0..frames / STAGES {
                if frame % SCENERY_PERIOD == 0 {
                    scenery.frame(&mut *backend)?;
                }
                churn.frame(&mut *backend)?;
                most_objects = most_objects.max(objects(&*backend));
            }
            let resident = resident_kib()?;
            println!("{:9}{most_objects:9}{resident:14}", stage * (frames / STAGES));
            stages.push((most_objects, resident));
        }
        let peak = |half: &[(usize, usize)]| {
            half.iter().fold((0, 0), |peak, stage| (stage.0.max(peak.0), stage.1.max(peak.1)))
        };
        let (early, late) = (peak(&stages[..STAGES / 2]), peak(&stages[STAGES / 2..]));
        if late.0 > early.0 || late.1 > early.1 + SLACK_KIB {
            return Err(format!("{kind} still grew in the second half of the run").into());
        }
    }
    println!("Memory and device objects level off.");
    Ok(())
}

fn resident_kib() -> Result<usize, Box<dyn Error>> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).ok_or("no VmRSS")?;
    Ok(line.trim_end_matches("kB").trim().parse()?)
}
