//! One workload's race. All entrants are warm at once and take short turns, so that whatever else
//! slows the machine slows them alike; a row's time is the median of its frames.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bench::{Facts, Figure, Job, MeshSummary, Scene, Workload, median};
use indicatif::ProgressBar;
use tempfile::NamedTempFile;

use crate::entrant::Entrant;
use crate::mode::Mode;
use crate::options::Options;
use crate::process::Process;
use crate::report::Row;
use crate::{name, picture};

const TURN: Duration = Duration::from_millis(80);
/// An entrant that has had this many frames, taking this long each, needs no more turns, unless
/// its growth is measured.
const SLOW: (usize, f64) = (3, 500.0);

pub(crate) struct Race<'a> {
    pub(crate) workload: Workload,
    pub(crate) drawing: Option<&'a Figure>,
    pub(crate) mode: Mode,
    pub(crate) options: &'a Options,
    pub(crate) progress: ProgressBar,
}

/// An entrant at one scale.
struct Lane {
    entrant: Entrant,
    scale: usize,
    /// Or the reason why it is out of the race.
    process: Result<Process>,
    facts: Facts,
    picture_difference: Option<f64>,
    frames_ms: Vec<f64>,
}

/// Daybook's first result, which the later ones must match.
#[derive(Default)]
struct Reference {
    picture: Option<Vec<u8>>,
    mesh: Option<MeshSummary>,
}

impl Race<'_> {
    pub(crate) fn run(&self, entrants: &[Entrant]) -> Result<Vec<Row>> {
        let (scale, rounds) = (self.options.scale.get().into(), self.options.rounds.get());
        let scene = self.workload.draws().then(|| Scene::new(&self.job(scale))).transpose()?;
        // Growth is a ratio too, so its baseline runs in the same race.
        let grows = |entrant: &Entrant| scale > 1 && entrant.is_daybook_default();
        let baselines: Vec<_> = entrants.iter().copied().filter(grows).collect();
        let turns = (entrants.len() + baselines.len()) as u64 * (1 + u64::from(rounds));
        self.progress.set_length(turns);

        let mut lanes = self.start(entrants, scale, scene.as_ref())?;
        let mut baselines = self.start(&baselines, 1, None)?;
        for _ in 0..rounds {
            for lane in &mut lanes {
                self.step(lane.entrant);
                if let Some(baseline) = baselines.iter_mut().find(|it| it.entrant == lane.entrant) {
                    // Next and for as long, so that both meet the same spells of a busy machine.
                    let taken = lane.take_turn(TURN);
                    self.step(lane.entrant);
                    baseline.take_turn(taken);
                } else if !lane.has_had_enough() {
                    lane.take_turn(TURN);
                }
            }
        }
        self.progress.finish_and_clear();

        let baseline = |lane: &Lane| baselines.iter().find(|it| it.entrant == lane.entrant);
        let count = scene.map(|scene| scene.count() as u64).filter(|&count| count > 0);
        Ok(lanes.iter().map(|lane| lane.row(self.workload, count, baseline(lane))).collect())
    }

    fn job(&self, scale: usize) -> Job {
        Job { drawing: self.drawing.cloned(), ..Job::new(self.workload, scale) }
    }

    /// Warms the entrants up and checks them; their pictures too, if given their `scene`.
    fn start(
        &self,
        entrants: &[Entrant],
        scale: usize,
        scene: Option<&Scene>,
    ) -> Result<Vec<Lane>> {
        let mut reference = Reference::default();
        let mut lanes = Vec::new();
        for &entrant in entrants {
            self.step(entrant);
            let scene = scene.filter(|_| entrant.renderer.has_result(self.workload, self.mode));
            let file = scene.map(|_| NamedTempFile::new()).transpose()?;
            let path = file.as_ref().map(|file| file.path().to_owned());
            let job = Job { picture: path, ..self.job(scale) };
            let mut lane = Lane::start(entrant, self.mode, &job);
            if lane.process.is_ok() {
                let picture = job.picture.map(fs::read).transpose()?;
                if let Some((picture, scene)) = picture.as_ref().zip(scene) {
                    self.keep(entrant, picture, scene)?;
                }
                if let Err(error) = lane.check(self, picture, &mut reference) {
                    lane.process = Err(error);
                }
            }
            lanes.push(lane);
        }
        Ok(lanes)
    }

    fn keep(&self, entrant: Entrant, picture: &[u8], scene: &Scene) -> Result<()> {
        let Some(folder) = &self.options.pictures else { return Ok(()) };
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let file = format!("{} {entrant}.png", name(&self.workload)).replace(' ', "_");
        picture::save(picture, scene.size_px, &folder.join(file))
    }

    fn step(&self, entrant: Entrant) {
        self.progress.set_message(entrant.to_string());
        self.progress.inc(1);
    }
}

impl Lane {
    fn start(entrant: Entrant, mode: Mode, job: &Job) -> Self {
        let (process, facts) = match Process::start(entrant, mode, job) {
            Ok((process, facts)) => (Ok(process), facts),
            Err(error) => (Err(error), Facts::default()),
        };
        let frames_ms = Vec::new();
        Self { entrant, scale: job.scale, process, facts, picture_difference: None, frames_ms }
    }

    fn check(
        &mut self,
        &Race { mode, workload, .. }: &Race<'_>,
        picture: Option<Vec<u8>>,
        reference: &mut Reference,
    ) -> Result<()> {
        const ALONE: &str = "Daybook gave no result to compare with";
        if let Some(adapter) = &self.facts.adapter {
            let asked = name(&mode);
            ensure!(Mode::of_adapter(adapter) == mode, "ran on {adapter}, not in `{asked}` mode");
        }
        let may_lead = self.entrant.renderer.is_daybook();
        if let Some(picture) = picture {
            picture::check_drawn(&picture)?;
            if may_lead {
                reference.picture.get_or_insert_with(|| picture.clone());
            }
            let expected = reference.picture.as_ref().context(ALONE)?;
            self.picture_difference =
                Some(match (workload.is_figure() || workload == Workload::Forest) && !may_lead {
                    true => picture::compare_smooth(&picture, expected, Scene::SIZE_PX.x as usize)?,
                    false => picture::compare(&picture, expected)?,
                });
        }
        if let Some(mesh) = self.facts.mesh {
            if may_lead {
                reference.mesh.get_or_insert(mesh);
            }
            let expected = reference.mesh.context(ALONE)?;
            let agrees = if workload.is_boolean() {
                mesh.has_shape_of(&expected)
            } else {
                mesh.matches(&expected)
            };
            ensure!(agrees, "made {mesh:?}, but Daybook {expected:?}");
        }
        Ok(())
    }

    fn has_had_enough(&self) -> bool {
        let (enough, slow_ms) = SLOW;
        self.frames_ms.len() >= enough && self.frames_ms.iter().all(|&ms| ms > slow_ms)
    }

    /// Returns how long it took, which is more than `turn` if one frame is.
    fn take_turn(&mut self, turn: Duration) -> Duration {
        let start = Instant::now();
        if let Ok(process) = &mut self.process {
            match process.time(turn) {
                Ok(frames_ms) => self.frames_ms.extend(frames_ms),
                Err(error) => self.process = Err(error),
            }
        }
        start.elapsed()
    }

    fn frame_ms(&self) -> Option<f64> {
        self.process.as_ref().ok().and_then(|_| median(self.frames_ms.clone()))
    }

    fn row(&self, workload: Workload, count: Option<u64>, baseline: Option<&Self>) -> Row {
        let growth = |figure: fn(&Self) -> Option<f64>| {
            Some(figure(self)? / figure(baseline?).filter(|&before| before > 0.0)?)
        };
        let lanes = [Some(self), baseline].into_iter().flatten();
        let mut failures =
            lanes.filter_map(|lane| Some((lane.scale, lane.process.as_ref().err()?)));
        let note = failures.next().map(|(scale, error)| match scale == self.scale {
            true => format!("{error:#}"),
            false => format!("at scale {scale}: {error:#}"),
        });
        Row {
            count: count.or(self.facts.mesh.map(|mesh| mesh.triangles)),
            frame_ms: self.frame_ms(),
            counts: self.facts.counts,
            peak_bytes: self.facts.peak_bytes,
            result_bytes: self.facts.mesh.map(|mesh| mesh.bytes),
            picture_difference: self.picture_difference,
            time_growth: growth(Self::frame_ms),
            memory_growth: growth(|lane| lane.facts.peak_bytes.map(|bytes| bytes as f64)),
            adapter: self.facts.adapter.clone(),
            note,
            ..Row::new(workload, self.entrant)
        }
    }
}
