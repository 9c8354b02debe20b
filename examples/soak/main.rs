//! Checks that memory and device objects level off on each backend: `cargo xtask soak [FRAMES]`.
//! It reads the memory from `/proc`, so it runs on Linux only.

mod churn;
#[path = "../walk/figure.rs"]
mod figure;
mod scenery;

use std::error::Error;

use daybook::frame::BackendKind;
use daybook::{Backend, BackendOptions};

use self::churn::{Churn, objects};
use self::scenery::Scenery;

const DEFAULT_FRAMES: usize = 100_000;
const STAGES: usize = 10;
/// A frame of scenery takes about as long as this many small ones.
const SCENERY_COST: usize = 10;

/// What the allocator's own drift may add over the second half of the run.
const SLACK_KIB: usize = 1024;

fn main() -> Result<(), Box<dyn Error>> {
    let frames = std::env::args().nth(1).map_or(Ok(DEFAULT_FRAMES), |frames| frames.parse());
    let frames = frames.map_err(|_| "usage: cargo xtask soak [FRAMES]")?;
    for kind in BackendKind::ALL {
        let mut backend = kind.headless(BackendOptions::default())?;
        println!("{}", backend.description());
        let (mut churn, mut scenery) = (Churn::new(), Scenery::new()?);
        let [early, late] = soak(&mut *backend, frames, |backend| churn.frame(backend))?;
        if late.objects > early.objects || late.most_kib > early.most_kib + SLACK_KIB {
            return Err(format!("{kind} still grew in the second half of the small frames").into());
        }
        // Memory swings by megabytes from one such frame to the next, so it only has to come back.
        let frames = frames / SCENERY_COST;
        let [early, late] = soak(&mut *backend, frames, |backend| scenery.frame(backend))?;
        if late.objects > early.objects || late.least_kib > early.most_kib + SLACK_KIB {
            return Err(format!("{kind} still grew in the second half of the scenery").into());
        }
    }
    println!("Memory and device objects level off.");
    Ok(())
}

/// The most objects and the range of memory in one half of a run.
struct Half {
    objects: usize,
    least_kib: usize,
    most_kib: usize,
}

fn soak(
    backend: &mut dyn Backend,
    frames: usize,
    mut frame: impl FnMut(&mut dyn Backend) -> Result<(), Box<dyn Error>>,
) -> Result<[Half; 2], Box<dyn Error>> {
    println!("   frames  objects  resident KiB");
    let mut halves = [(); 2].map(|()| Half { objects: 0, least_kib: usize::MAX, most_kib: 0 });
    for stage in 0..STAGES {
        let half = &mut halves[2 * stage / STAGES];
        for _ in 0..frames / STAGES {
            frame(backend)?;
            half.objects = half.objects.max(objects(backend));
        }
        let resident = resident_kib()?;
        println!("{:9}{:9}{resident:14}", (stage + 1) * (frames / STAGES), half.objects);
        half.least_kib = half.least_kib.min(resident);
        half.most_kib = half.most_kib.max(resident);
    }
    Ok(halves)
}

fn resident_kib() -> Result<usize, Box<dyn Error>> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).ok_or("no VmRSS")?;
    Ok(line.trim_end_matches("kB").trim().parse()?)
}
