//! Each node totals its faces once, from its inputs' totals, so a graph is counted in time that
//! follows its nodes and not its faces.

use std::ops::Range;

use crate::MeshError;
use crate::error::Result;

/// Consecutive faces with the same number of corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Run {
    pub faces: u64,
    pub corners: usize,
}

impl Run {
    fn triangles(self) -> u64 {
        self.faces.saturating_mul(self.corners.saturating_sub(2) as u64)
    }
}

/// Appends `run`, as part of the last one where it can be. The total must be known to fit.
pub(super) fn push_run(runs: &mut Vec<Run>, run: Run) {
    match runs.last_mut() {
        _ if run.faces == 0 => {}
        Some(last) if last.corners == run.corners => last.faces += run.faces,
        _ => runs.push(run),
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Topology {
    pub faces: u64,
    /// How many triangles the faces make, counting one for a face of unknown shape.
    pub triangles: u64,
    /// Every face's corner count, when it is known and takes only a few runs to say.
    pub runs: Option<Vec<Run>>,
}

impl Topology {
    const MAX_RUNS: usize = 16;

    /// Faces whose corner counts only a scan would tell.
    pub(crate) fn unknown(faces: u64) -> Self {
        Self { faces, triangles: faces, runs: None }
    }

    pub(crate) fn from_runs(runs: impl IntoIterator<Item = Run>) -> Result<Self> {
        let mut total = Self { faces: 0, triangles: 0, runs: Some(Vec::new()) };
        runs.into_iter().try_for_each(|run| total.push(run))?;
        Ok(total)
    }

    pub(crate) fn push(&mut self, run: Run) -> Result<()> {
        self.add(run.faces, run.triangles(), Some(&[run]))
    }

    /// What the limits count: triangles, or faces where those are more.
    pub(crate) fn work(&self) -> u64 {
        self.triangles.max(self.faces)
    }

    /// How many triangles `faces` make at least; exactly, if their corner counts are known.
    pub(crate) fn triangles_in(&self, faces: &Range<u64>) -> u64 {
        let Some(runs) = &self.runs else {
            return if *faces == (0..self.faces) {
                self.triangles
            } else {
                faces.end - faces.start
            };
        };
        let (mut first, mut triangles) = (0, 0_u64);
        for run in runs {
            let shared = faces.end.min(first + run.faces).saturating_sub(faces.start.max(first));
            triangles = triangles.saturating_add(Run { faces: shared, ..*run }.triangles());
            first += run.faces;
        }
        triangles
    }

    pub(crate) fn joined<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Result<Self> {
        let mut total = Self::from_runs([])?;
        for part in parts {
            total.add(part.faces, part.triangles, part.runs.as_deref())?;
        }
        Ok(total)
    }

    fn add(&mut self, faces: u64, triangles: u64, runs: Option<&[Run]>) -> Result<()> {
        self.faces = self.faces.checked_add(faces).ok_or(MeshError::Overflow)?;
        self.triangles = self.triangles.saturating_add(triangles);
        self.runs = self.runs.take().zip(runs).and_then(|(mut all, more)| {
            more.iter().for_each(|&run| push_run(&mut all, run));
            (all.len() <= Self::MAX_RUNS).then_some(all)
        });
        Ok(())
    }
}

/// `faces` in consecutive pieces of at most `len`.
pub(crate) fn pieces(faces: Range<u64>, len: u64) -> impl Iterator<Item = Range<u64>> + Send {
    let count = (faces.end - faces.start).div_ceil(len);
    (0..count).map(move |piece| {
        let start = faces.start + piece * len;
        start..start + len.min(faces.end - start)
    })
}
