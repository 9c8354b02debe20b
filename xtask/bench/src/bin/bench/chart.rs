//! A run as an SVG bar chart: a panel for each workload with rival entrants, on a linear scale of
//! its own, so that a bar's length is its time.

use std::fmt;

use bench::Workload;

use crate::entrant::Renderer;
use crate::name;
use crate::report::{Report, Row};

const COLUMNS: usize = 2;
const MARGIN: usize = 20;
const HEADER: usize = 64;
const LINE: usize = 20;
const LABEL: usize = 90;
const BAR: usize = 230;
const PANEL: usize = LABEL + BAR + 90;

pub(crate) struct Chart<'a>(pub(crate) &'a Report);

impl Chart<'_> {
    /// Daybook as users get it, and the others. Without a backend it is no match for one that
    /// draws.
    fn bars(&self, workload: Workload) -> Vec<(&Row, f64)> {
        let shown = |row: &Row| {
            let idle = workload.draws() && row.entrant.renderer == Renderer::None;
            !row.is_daybook() || (row.entrant.is_daybook_default() && !idle)
        };
        self.0.timed(workload).filter(|(row, _)| shown(row)).collect()
    }
}

impl fmt::Display for Chart<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let panels = self.0.workloads().map(|workload| (workload, self.bars(workload)));
        let panels: Vec<_> = panels.filter(|(_, bars)| bars.len() > 1).collect();
        let pitch = LINE * (2 + panels.iter().map(|(_, bars)| bars.len()).max().unwrap_or(0));
        let width = 2 * MARGIN + COLUMNS * PANEL;
        let height = HEADER + MARGIN + pitch * panels.len().div_ceil(COLUMNS);
        writeln!(
            f,
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="100%" height="100%" fill="#fff"/>
<text x="{MARGIN}" y="28" font-size="16" font-weight="bold">Milliseconds a frame; shorter is better</text>
<text x="{MARGIN}" y="48" fill="#666">{}</text>"##,
            self.0.title().replace('&', "&amp;").replace('<', "&lt;")
        )?;
        for (place, (workload, bars)) in panels.iter().enumerate() {
            let (x, y) = (MARGIN + place % COLUMNS * PANEL, HEADER + place / COLUMNS * pitch);
            writeln!(f, r#"<g transform="translate({x} {y})">"#)?;
            write_panel(f, *workload, bars)?;
            writeln!(f, "</g>")?;
        }
        writeln!(f, "</svg>")
    }
}

fn write_panel(
    f: &mut fmt::Formatter<'_>,
    workload: Workload,
    bars: &[(&Row, f64)],
) -> fmt::Result {
    writeln!(f, r#"<text y="{LINE}" font-weight="bold">{}</text>"#, name(&workload))?;
    let longest_ms = bars.iter().map(|&(_, ms)| ms).fold(0.0, f64::max);
    for (line, &(row, ms)) in (2..).zip(bars) {
        let label = match (row.entrant.renderer, row.is_daybook()) {
            (Renderer::None, _) => "daybook".into(),
            (renderer, true) => format!("daybook {}", name(&renderer)),
            (renderer, false) => name(&renderer),
        };
        let color = if row.is_daybook() { "#1f6feb" } else { "#aab2bd" };
        let (y, length) = (line * LINE, (ms / longest_ms * BAR as f64).max(1.0));
        let (left, top) = (LABEL + 8, y - 12);
        let end = left as f64 + length + 6.0;
        writeln!(
            f,
            r#"<text x="{LABEL}" y="{y}" text-anchor="end">{label}</text>
<rect x="{left}" y="{top}" width="{length:.1}" height="15" fill="{color}"/>
<text x="{end:.1}" y="{y}">{ms:.2}</text>"#
        )?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::entrant::Batching;
    use crate::mode::Mode;

    #[test]
    fn bars_are_as_long_as_their_times_and_the_adapter_stays_text() {
        let row = |entrant, ms| Row {
            frame_ms: Some(ms),
            adapter: Some("R&D <1>".into()),
            ..Row::new(Workload::Ui, entrant)
        };
        let rows = vec![
            row(Renderer::Gl.with(Batching::Unbatched), 900.0),
            row(Renderer::Gl.with(Batching::Merged), 1.0),
            row(Renderer::Cogl.into(), 10.0),
        ];
        let svg = Chart(&Report::new(Mode::Gpu, 1, rows)).to_string();
        assert!(svg.contains(r#"width="23.0""#) && svg.contains(r#"width="230.0""#), "{svg}");
        assert!(svg.contains("R&amp;D &lt;1>") && !svg.contains("900"), "{svg}");
    }
}
