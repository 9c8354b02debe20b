//! The results of a run, as JSON and as a table. A figure that does not apply is `None`.

use std::fmt;

use bench::{Counts, Workload};
use serde::Serialize;

use crate::entrant::Entrant;
use crate::mode::Mode;
use crate::name;
use crate::targets::{self, Check};

#[derive(Debug, Serialize)]
pub(crate) struct Report {
    pub(crate) mode: Mode,
    pub(crate) adapter: Option<String>,
    pub(crate) scale: usize,
    pub(crate) rows: Vec<Row>,
    targets: Vec<Check>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Row {
    pub(crate) workload: Workload,
    #[serde(flatten)]
    pub(crate) entrant: Entrant,
    /// Quads or meshes drawn, or triangles made.
    pub(crate) count: Option<u64>,
    /// The median, if the entrant passed its checks.
    pub(crate) frame_ms: Option<f64>,
    #[serde(flatten)]
    pub(crate) counts: Counts,
    /// How far resident memory rose in the first frame.
    pub(crate) peak_bytes: Option<u64>,
    /// The size of the mesh that was made.
    pub(crate) result_bytes: Option<u64>,
    /// The share of pixels that differ from Daybook's.
    pub(crate) picture_difference: Option<f64>,
    /// `frame_ms` over that at scale 1.
    pub(crate) time_growth: Option<f64>,
    /// `peak_bytes` over that at scale 1.
    pub(crate) memory_growth: Option<f64>,
    pub(crate) adapter: Option<String>,
    /// What went wrong.
    pub(crate) note: Option<String>,
}

impl Row {
    pub(crate) fn new(workload: Workload, entrant: Entrant) -> Self {
        Self {
            workload,
            entrant,
            count: None,
            frame_ms: None,
            counts: Counts::default(),
            peak_bytes: None,
            result_bytes: None,
            picture_difference: None,
            time_growth: None,
            memory_growth: None,
            adapter: None,
            note: None,
        }
    }

    pub(crate) fn is_daybook(&self) -> bool {
        self.entrant.renderer.is_daybook()
    }
}

impl Report {
    pub(crate) fn new(mode: Mode, scale: usize, rows: Vec<Row>) -> Self {
        let adapter = rows.iter().find_map(|row| row.adapter.clone());
        let mut report = Self { mode, adapter, scale, rows, targets: Vec::new() };
        report.targets = targets::judge(&report);
        report
    }

    /// The row of an entrant that has a time.
    pub(crate) fn row(&self, workload: Workload, entrant: impl Into<Entrant>) -> Option<&Row> {
        let entrant = entrant.into();
        self.timed(workload).map(|(row, _)| row).find(|row| row.entrant == entrant)
    }

    /// The peer to beat, and its time.
    pub(crate) fn fastest_peer(&self, workload: Workload) -> Option<(Entrant, f64)> {
        let peers = self.timed(workload).filter(|(row, _)| row.entrant.renderer.is_peer());
        peers.map(|(row, ms)| (row.entrant, ms)).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// A workload's rows that have a time, with it.
    pub(crate) fn timed(&self, workload: Workload) -> impl Iterator<Item = (&Row, f64)> {
        let rows = self.rows.iter().filter(move |row| row.workload == workload);
        rows.filter_map(|row| Some((row, row.frame_ms?)))
    }

    /// The workloads, in order.
    pub(crate) fn workloads(&self) -> impl Iterator<Item = Workload> {
        self.rows.chunk_by(|a, b| a.workload == b.workload).map(|rows| rows[0].workload)
    }

    pub(crate) fn title(&self) -> String {
        let adapter = self.adapter.as_deref().unwrap_or("no device");
        format!("Mode {}, scale {}, on {adapter}", name(&self.mode), self.scale)
    }

    fn cells(&self, row: &Row) -> [Option<String>; COLUMNS.len()] {
        let megabytes = |bytes: u64| format!("{:.2}", bytes as f64 / 1e6);
        let times = row.frame_ms.zip(self.fastest_peer(row.workload));
        let count = |count: Option<u64>| count.map(|count| count.to_string());
        [
            row.frame_ms.map(|ms| format!("{ms:.3}")),
            times.map(|(ms, (_, peer_ms))| format!("{:.2}x", peer_ms / ms)),
            count(row.counts.layout_batches),
            count(row.counts.material_batches),
            count(row.counts.draw_calls),
            count(row.counts.state_changes),
            row.counts.upload_bytes.map(megabytes),
            row.peak_bytes.map(megabytes),
            row.picture_difference.map(|share| format!("{:.3}%", share * 100.0)),
        ]
    }
}

const COLUMNS: [&str; 9] =
    ["ms", "speed", "layouts", "materials", "draws", "states", "upload MB", "peak MB", "differs"];

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title())?;
        writeln!(f, "ms: the median frame. speed: times faster than the fastest peer.")?;
        writeln!(f, "layouts, materials, draws: batches at each level. states: state changes.")?;
        for rows in self.rows.chunk_by(|a, b| a.workload == b.workload) {
            write!(f, "\n{:24}", name(&rows[0].workload))?;
            COLUMNS.iter().try_for_each(|column| write!(f, " {column:>9}"))?;
            for row in rows {
                write!(f, "\n  {:22}", row.entrant)?;
                if row.frame_ms.is_some() {
                    let cells = self.cells(row);
                    cells
                        .iter()
                        .try_for_each(|it| write!(f, " {:>9}", it.as_deref().unwrap_or("-")))?;
                }
                row.note.iter().try_for_each(|note| write!(f, " {note}"))?;
            }
            writeln!(f)?;
        }
        writeln!(f, "\nTargets")?;
        self.targets.iter().try_for_each(|check| writeln!(f, "  {check}"))?;
        let met = self.targets.iter().filter(|check| check.met).count();
        write!(f, "{met} of the {} targets that this run measured are met.", self.targets.len())
    }
}
