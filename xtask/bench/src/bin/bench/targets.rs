//! What Daybook must achieve, as limits on ratios and counts from one run. A target is judged
//! only if the run holds both sides of its ratio.

use std::fmt;

use bench::Workload;
use serde::Serialize;

use crate::entrant::{Batching, Entrant, Renderer};
use crate::mode::Mode;
use crate::name;
use crate::report::Report;

const GL: Entrant = Renderer::Gl.with(Batching::Merged);
const WGPU: Entrant = Renderer::Wgpu.with(Batching::Merged);

/// Times faster than the fastest peer in `cpu` and in `gpu` mode, and the most draw calls.
const DRAWING: [(Workload, f64, f64, u32); 19] = [
    (Workload::Sprites, 6.0, 5.0, 1),
    (Workload::Rotated, 3.0, 3.0, 1),
    (Workload::Mixed, 10.0, 10.0, 1),
    (Workload::Ui, 15.0, 15.0, 2),
    (Workload::Layered, 10.0, 10.0, 16),
    (Workload::CoglJournal, 5.0, 5.0, 2),
    (Workload::Meshes, 5.0, 5.0, 12),
    (Workload::Cards, 10.0, 10.0, 2),
    (Workload::CardsRound, 8.0, 8.0, 2),
    (Workload::Table, 8.0, 8.0, 2),
    (Workload::Scatter, 10.0, 10.0, 1),
    (Workload::Chart, 2.0, 2.0, 2),
    (Workload::Drawing, 3.0, 3.0, 2),
    (Workload::DrawingZoom, 1.2, 1.2, 2),
    (Workload::Icons, 5.0, 5.0, 2),
    (Workload::IconsZoom, 0.8, 0.8, 2),
    (Workload::Layers, 2.0, 2.0, 12),
    (Workload::Sheets, 5.0, 5.0, 2),
    // A draw for each mesh, in the picture and in each of four cascades.
    (Workload::Forest, 2.0, 2.0, 15),
];
/// In `software` mode the rasteriser dominates, so Daybook need only keep up, give or take noise.
const SOFTWARE_SPEED: f64 = 1.0 / 1.1;
/// How much faster than the scene its time and memory may grow.
const GROWTH_MARGIN: f64 = 1.3;

#[derive(Debug, Serialize)]
pub(crate) struct Check {
    workload: Workload,
    what: String,
    measured: f64,
    limit: Limit,
    pub(crate) met: bool,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Limit {
    AtLeast(f64),
    AtMost(f64),
}

use Limit::{AtLeast, AtMost};

pub(crate) fn judge(report: &Report) -> Vec<Check> {
    let mut checks = Vec::new();
    for workload in report.workloads() {
        let mut judge = Judge { report, workload, checks: &mut checks };
        judge.against_peers();
        judge.particulars();
        judge.wgpu();
        judge.growth();
    }
    checks
}

/// Judges one workload.
struct Judge<'a> {
    report: &'a Report,
    workload: Workload,
    checks: &'a mut Vec<Check>,
}

impl Judge<'_> {
    fn against_peers(&mut self) {
        let Some(&(_, cpu, gpu, draw_calls)) = DRAWING.iter().find(|it| it.0 == self.workload)
        else {
            return;
        };
        let speed = match self.report.mode {
            Mode::Cpu => cpu,
            Mode::Software => SOFTWARE_SPEED,
            Mode::Gpu => gpu,
        };
        if self.is_out_of_reach(speed) {
            self.check_time(GL, Renderer::RawGl.into(), 1.5);
        } else {
            self.check_speed(GL, speed);
        }
        // Repeating a scene in place makes it overlap itself.
        if self.report.scale == 1 {
            self.check("draw calls", self.draw_calls(GL), AtMost(draw_calls.into()));
        }
    }

    /// Whether the GPU's own time keeps even the floor from that speed.
    fn is_out_of_reach(&self, speed: f64) -> bool {
        let times = self.report.fastest_peer(self.workload).zip(self.ms(Renderer::RawGl.into()));
        self.report.mode == Mode::Gpu
            && times.is_some_and(|((_, peer_ms), floor_ms)| peer_ms / floor_ms < speed)
    }

    fn particulars(&mut self) {
        let (report, mode) = (self.report, self.report.mode);
        let gl = report.row(self.workload, GL);
        let bytes_a_quad = gl.and_then(|row| ratio(row.counts.upload_bytes, row.count));
        match self.workload {
            Workload::Sprites => {
                self.check("bytes uploaded a quad", bytes_a_quad, AtMost(48.0));
                self.check_time(GL, Renderer::RawGl.into(), 3.0);
                let [debug, release] = [Renderer::NoneDebug, Renderer::None];
                self.check_time(debug.with(Batching::Merged), release.with(Batching::Merged), 10.0);
            }
            Workload::Static => {
                self.check("draw calls", self.draw_calls(GL), AtMost(2.0));
                let vertex_bytes = gl.and_then(|row| row.counts.vertex_bytes);
                self.check("vertex bytes uploaded", vertex_bytes.map(|it| it as f64), AtMost(0.0));
                if mode == Mode::Cpu {
                    self.check_time_over(Workload::Ui, 0.02);
                }
            }
            workload if workload.is_like_sprites() && mode == Mode::Cpu => {
                self.check_time_over(Workload::Sprites, 3.0);
            }
            Workload::ChartDense => {
                let speed =
                    self.ms(Renderer::Skia.into()).zip(self.ms(GL)).map(|(skia, ours)| skia / ours);
                self.check("times faster than skia", speed, AtLeast(1.0));
                self.check_time_over(Workload::ChartTenth, 13.0);
            }
            Workload::Layers if report.scale == 1 => {
                self.check(
                    "passes",
                    gl.and_then(|row| row.counts.passes).map(|it| it as f64),
                    AtMost(12.0),
                );
            }
            Workload::Chunks => {
                self.check("draw calls", self.draw_calls(GL), AtMost(4.0));
                if mode == Mode::Cpu {
                    self.check_time_over(Workload::Tiles, 0.2);
                }
            }
            Workload::Overlap if mode == Mode::Cpu => {
                self.check_time(GL, Renderer::Gl.with(Batching::ThreeLevel), 1.5);
            }
            Workload::Crowd if report.scale == 1 => {
                self.check("draw calls", self.draw_calls(GL), AtMost(2.0));
                // That is 24 joints, and a record and a matrix for each of two parts, and so no
                // vertex.
                let bytes = gl.and_then(|row| ratio(row.counts.vertex_bytes, row.count));
                self.check("bytes uploaded a figure", bytes, AtMost(24.0 * 48.0 + 2.0 * 96.0));
            }
            Workload::Egui => {
                self.check_speed(GL, if mode == Mode::Software { SOFTWARE_SPEED } else { 1.0 });
                let draws = self.draw_calls(GL).zip(self.draw_calls(Renderer::EguiGlow.into()));
                self.check(
                    "draw calls over egui-glow's",
                    draws.map(|(ours, theirs)| ours / theirs),
                    AtMost(0.25),
                );
            }
            Workload::Editor if report.scale == 1 => {
                self.check("milliseconds a frame", self.ms(GL), AtMost(8.0));
            }
            Workload::Load => self.check_time(Renderer::Obj.into(), Renderer::Ply.into(), 2.0),
            Workload::Drill | Workload::Carve => {
                self.check_time(Renderer::None.into(), Renderer::Manifold.into(), 1.5);
            }
            Workload::Bake => {
                self.check_speed(Renderer::None.into(), 3.0);
                let row = report.row(self.workload, Renderer::None);
                let peak = row.and_then(|row| ratio(row.peak_bytes, row.result_bytes));
                self.check("peak memory over the result's", peak, AtMost(1.5));
            }
            _ => {}
        }
    }

    fn wgpu(&mut self) {
        let draw_calls = self.draw_calls(WGPU).zip(self.draw_calls(GL));
        let difference = draw_calls.map(|(wgpu, gl)| (wgpu - gl).abs());
        self.check("draw calls that wgpu and gl differ by", difference, AtMost(0.0));
        if self.report.mode != Mode::Cpu {
            self.check_time(WGPU, GL, 1.5);
        }
    }

    fn growth(&mut self) {
        let limit = AtMost(GROWTH_MARGIN * self.report.scale as f64);
        for (row, _) in self.report.timed(self.workload) {
            self.check(&format!("growth in time of {}", row.entrant), row.time_growth, limit);
            self.check(&format!("growth in memory of {}", row.entrant), row.memory_growth, limit);
        }
    }

    fn check_speed(&mut self, ours: Entrant, times: f64) {
        if let Some((peer, peer_ms)) = self.report.fastest_peer(self.workload) {
            let speed = self.ms(ours).map(|ms| peer_ms / ms);
            self.check(&format!("times faster than {peer}"), speed, AtLeast(times));
        }
    }

    fn check_time(&mut self, ours: Entrant, other: Entrant, times: f64) {
        let ratio = self.ms(ours).zip(self.ms(other)).map(|(ours, other)| ours / other);
        self.check(&format!("time of {ours} over {other}"), ratio, AtMost(times));
    }

    /// Holds this workload's time against that of another.
    fn check_time_over(&mut self, other: Workload, times: f64) {
        let other_ms = self.report.row(other, GL).and_then(|row| row.frame_ms);
        let ratio = self.ms(GL).zip(other_ms).map(|(ms, other_ms)| ms / other_ms);
        self.check(&format!("time over that of `{}`", name(&other)), ratio, AtMost(times));
    }

    fn check(&mut self, what: &str, measured: Option<f64>, limit: Limit) {
        let Some(measured) = measured else { return };
        let met = match limit {
            AtLeast(limit) => measured >= limit,
            AtMost(limit) => measured <= limit,
        };
        self.checks.push(Check {
            workload: self.workload,
            what: what.into(),
            measured,
            limit,
            met,
        });
    }

    fn ms(&self, entrant: Entrant) -> Option<f64> {
        self.report.row(self.workload, entrant)?.frame_ms
    }

    fn draw_calls(&self, entrant: Entrant) -> Option<f64> {
        Some(self.report.row(self.workload, entrant)?.counts.draw_calls? as f64)
    }
}

fn ratio(part: Option<u64>, whole: Option<u64>) -> Option<f64> {
    Some(part? as f64 / whole? as f64)
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bound, limit) = match self.limit {
            AtLeast(limit) => ("at least", limit),
            AtMost(limit) => ("at most", limit),
        };
        let [measured, limit] = [self.measured, limit].map(|it| (it * 100.0).round() / 100.0);
        let (verdict, workload) = (if self.met { "met" } else { "MISSED" }, name(&self.workload));
        write!(f, "{verdict:7}{workload:14}{}: {measured} ({bound} {limit})", self.what)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Row;

    fn verdict(mode: Mode, workload: Workload, times: &[(Entrant, Option<f64>)]) -> Vec<String> {
        let rows = times.iter().map(|&(who, frame_ms)| Row { frame_ms, ..Row::new(workload, who) });
        let checks = judge(&Report::new(mode, 1, rows.collect()));
        let words = |check: &Check| Vec::from_iter(check.to_string().split_whitespace()).join(" ");
        checks.iter().map(words).collect()
    }

    #[test]
    fn the_peer_to_beat_is_the_fastest_that_passed_its_checks_and_never_the_floor() {
        let times = [
            (GL, Some(2.0)),
            (Renderer::RawGl.into(), Some(1.0)),
            (Renderer::Cogl.into(), Some(20.0)),
            (Renderer::Sdl3.into(), Some(11.0)),
            (Renderer::Macroquad.into(), None),
        ];
        let floor = "met sprites time of gl merged over raw-gl: 2 (at most 3)";
        assert_eq!(
            verdict(Mode::Cpu, Workload::Sprites, &times),
            ["MISSED sprites times faster than sdl3: 5.5 (at least 6)", floor]
        );
        assert_eq!(
            verdict(Mode::Gpu, Workload::Sprites, &times),
            ["met sprites times faster than sdl3: 5.5 (at least 5)", floor]
        );
    }

    #[test]
    fn a_speed_that_the_gpu_rules_out_gives_way_to_the_floor() {
        let (floor, peer) = (Renderer::RawGl.into(), Renderer::Sdl3.into());
        let times = [(GL, Some(5.0)), (floor, Some(4.0)), (peer, Some(12.0))];
        let first = |mode| verdict(mode, Workload::Sprites, &times).remove(0);
        assert_eq!(
            first(Mode::Gpu),
            "met sprites time of gl merged over raw-gl: 1.25 (at most 1.5)"
        );
        assert_eq!(first(Mode::Cpu), "MISSED sprites times faster than sdl3: 2.4 (at least 6)");
    }

    #[test]
    fn software_mode_allows_a_tenth_for_noise_and_holds_wgpu_to_gl() {
        let times = [(GL, Some(109.0)), (WGPU, Some(218.0)), (Renderer::Cogl.into(), Some(100.0))];
        assert_eq!(
            verdict(Mode::Software, Workload::Ui, &times),
            [
                "met ui times faster than cogl: 0.92 (at least 0.91)",
                "MISSED ui time of wgpu merged over gl merged: 2 (at most 1.5)",
            ]
        );
    }

    #[test]
    fn a_target_without_its_other_side_is_not_judged() {
        assert!(verdict(Mode::Cpu, Workload::Ui, &[(GL, Some(1.0))]).is_empty());
    }
}
