//! A panel with the counts of the last flush. It draws through the journal like any other node, so
//! its own quads are in those counts.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::time::Duration;

use daybook_base::Color;
use daybook_journal::{Journal, Rect, Stats};
use daybook_paint::{Canvas, Fonts, Shape, TextStyle};
use glam::Vec2;

use crate::error::Result;
use crate::{Env, Event, MainLoopItem, Node, Response};

/// The frames in the graph, and in the mean.
const HISTORY: usize = 100;

/// The frame time that fills the graph's height: two frames at 60 Hz.
const GRAPH_RANGE: Duration = Duration::from_micros(33_333);

// Lengths are logical pixels.
const BAR_WIDTH: f32 = 2.0;
const WIDTH: f32 = BAR_WIDTH * HISTORY as f32;
const GRAPH_HEIGHT: f32 = 36.0;
const ROW_HEIGHT: f32 = 17.0;
const MARGIN: f32 = 12.0;

const PANEL: Color = Color::rgba(12, 14, 24, 224);
const LABEL: Color = Color::hex(0x9aa3bd);
const ACCENT: Color = Color::hex(0x5eead4);
const SLOW: Color = Color::hex(0xfb7185);

/// A panel at the top right with the time between frames and, for the last frame, its draws, its
/// bytes and the reasons that its draw calls ended. It consumes no events.
///
/// ```
/// use daybook_frame::{Key, Node, inspector, switch};
/// use daybook_paint::Fonts;
///
/// # let scene = Node::empty();
/// let app = scene.overlay(switch(Key::F3, [Node::empty(), inspector(&Fonts::new())]));
/// ```
pub fn inspector(fonts: &Fonts) -> Node {
    let label = TextStyle::new(fonts, 12.0);
    let value = label.with_family(Fonts::MONO).with_anchor(Vec2::X);
    let frame_times = VecDeque::with_capacity(HISTORY);
    Node::empty().overlay(Inspector { label, value, frame_times, is_stale: true })
}

struct Inspector {
    label: TextStyle,
    value: TextStyle,
    frame_times: VecDeque<Duration>,
    /// Whether this frame may differ from the last, whose counts it shows. A window that redraws
    /// on demand then needs one more.
    is_stale: bool,
}

impl Inspector {
    fn record(&mut self, frame_time: Duration) {
        // A first frame, or one after a rest, has no time to measure.
        if !frame_time.is_zero() {
            if self.frame_times.len() == HISTORY {
                self.frame_times.pop_front();
            }
            self.frame_times.push_back(frame_time);
        }
    }

    fn mean_frame_time(&self) -> String {
        let total: f64 = self.frame_times.iter().map(Duration::as_secs_f64).sum();
        match self.frame_times.len() {
            0 => "-".into(),
            count => format!("{:.1} ms", 1000.0 * total / count as f64),
        }
    }

    fn draw_graph(&self, journal: &mut Journal) {
        journal.draw_rect(Rect::new(0.0, 0.0, WIDTH, GRAPH_HEIGHT), Color::WHITE.with_alpha(0.06));
        for (age, time) in self.frame_times.iter().rev().enumerate() {
            let height = (time.div_duration_f32(GRAPH_RANGE).min(1.0) * GRAPH_HEIGHT).ceil();
            let left = WIDTH - (age + 1) as f32 * BAR_WIDTH;
            let color = if *time > GRAPH_RANGE { SLOW } else { ACCENT };
            let bar = Rect::new(left, GRAPH_HEIGHT - height, BAR_WIDTH, height);
            journal.draw_rect(bar, color.with_alpha(0.7));
        }
    }
}

impl MainLoopItem for Inspector {
    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        if std::mem::take(&mut self.is_stale) {
            env.request_redraw();
        }
        self.record(env.delta());
        let rows = rows(self.mean_frame_time(), &journal.last_stats());
        let rows_top = GRAPH_HEIGHT + 0.5 * MARGIN;
        let content = Rect::new(0.0, 0.0, WIDTH, rows_top + rows.len() as f32 * ROW_HEIGHT);

        journal.translate(Vec2::new(journal.size().x - WIDTH - 2.0 * MARGIN, 2.0 * MARGIN));
        journal.fill(Shape::rounded_rect(content.expanded(MARGIN), 8.0), PANEL);
        self.draw_graph(journal);
        for (index, (label, value)) in rows.iter().enumerate() {
            let top = rows_top + index as f32 * ROW_HEIGHT;
            journal.draw_text(&self.label.layout(label), Vec2::new(0.0, top), LABEL);
            journal.draw_text(&self.value.layout(value), Vec2::new(WIDTH, top), Color::WHITE);
        }
        Ok(())
    }

    fn handle_event(&mut self, _: &mut Env, _: &Event) -> Response {
        self.is_stale = true;
        Response::Ignored
    }
}

/// Each label and value. The reasons come last, the most frequent first.
fn rows(frame_time: String, stats: &Stats) -> Vec<(String, String)> {
    let counts = [
        ("Frame time", frame_time),
        ("Draws logged", stats.entries.to_string()),
        ("Culled", stats.culled.to_string()),
        ("Skipped", stats.skipped.to_string()),
        ("Vertex data", bytes(stats.stream_bytes)),
        ("Uniform data", bytes(stats.uniform_bytes)),
        ("Passes", stats.passes.to_string()),
        ("Layout batches", stats.layout_batches.to_string()),
        ("Material batches", stats.material_batches.to_string()),
        ("Draw calls", stats.draw_calls.to_string()),
    ];
    let mut breaks: Vec<_> = stats.breaks().collect();
    breaks.sort_by_key(|&(_, count)| Reverse(count));
    let reasons =
        breaks.iter().map(|(why, count)| (format!("   ended by {why}"), count.to_string()));
    counts.into_iter().map(|(label, value)| (label.into(), value)).chain(reasons).collect()
}

fn bytes(count: usize) -> String {
    match count {
        ..1_000 => format!("{count} B"),
        1_000..999_950 => format!("{:.1} kB", count as f64 / 1e3),
        _ => format!("{:.1} MB", count as f64 / 1e6),
    }
}

#[cfg(test)]
mod tests {
    use daybook_journal::{Blend, Limits, Material};

    use super::*;

    #[test]
    fn the_rows_hold_the_counts_and_then_the_commonest_reason() {
        let mut journal = Journal::new([8, 8]);
        for blend in [Blend::OVER, Blend::ADD, Blend::MULTIPLY] {
            journal.set_material(&Material::new().with_blend(blend));
            journal.draw_rect(Rect::UNIT, Color::GRAY);
        }
        let rows = rows("-".into(), journal.batch(&Limits::default()).unwrap().stats());
        let rows: Vec<_> = rows.iter().map(|(label, value)| (label.trim(), &value[..])).collect();
        assert_eq!(rows[1], ("Draws logged", "3"));
        assert_eq!(
            rows[9..],
            [("Draw calls", "3"), ("ended by blend", "2"), ("ended by flush", "1")]
        );
    }

    #[test]
    fn bytes_change_unit_before_they_round_to_a_thousand() {
        assert_eq!(
            [999, 1000, 999_949, 999_950].map(bytes),
            ["999 B", "1.0 kB", "999.9 kB", "1.0 MB"]
        );
    }
}
