//! The whole editor, with a user who never stops panning and zooming.

use std::fmt::Write;
use std::time::Duration;

use anyhow::{Result, anyhow};
use bench::glam::{Vec2, vec2};
use bench::{Contestant, Counts, Facts, Job};
use daybook_builder::{Editor, Loader};
use daybook_frame::{Button, Event, Headless};
use daybook_journal::{Backend, Stats};
use tempfile::TempDir;

const FRAME: Duration = Duration::from_millis(16);
/// The frames in which the zoom goes from all of the graph to its natural size, and then back.
const SWEEP: u32 = 30;
const MIDDLE: Vec2 = vec2(780.0, 800.0);

pub(crate) struct Browsing {
    app: Headless,
    frames: u32,
    stats: Stats,
    _folder: TempDir,
}

impl Browsing {
    pub(crate) fn new(job: &Job, backend: Box<dyn Backend>) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("scene.toml");
        std::fs::write(&path, scene(20 * job.scale)?)?;
        let editor = Editor::open(path, Loader::default())?
            .with_recovery_folder(folder.path().join("unsaved"));
        let mut app = Headless::new([1920, 1080], editor).with_backend(backend);
        // It asks for frames for as long as it builds.
        while app.env().frame_count() < 3 || app.env().next_redraw().is_some() {
            app.advance(FRAME).map_err(|error| anyhow!("{error}"))?;
            std::thread::sleep(FRAME);
        }
        app.send(Event::PointerMoved { position: MIDDLE });
        app.send(Event::PointerDown { button: Button::Middle, position: MIDDLE });
        Ok(Self { app, frames: 0, stats: Stats::default(), _folder: folder })
    }
}

/// Chains of 25 nodes, the last of which joins them all.
fn scene(chains: usize) -> Result<String> {
    let mut text = "version = 1\n[nodes]\n".to_owned();
    for chain in 0..chains {
        writeln!(
            text,
            "part_{chain}_0 = {{ kind = 'torus', radius = {}, segments = 12, sides = 6 }}",
            chain + 1
        )?;
        for step in 1..25 {
            let kind = ["translate", "rotate"][step % 2];
            writeln!(
                text,
                "part_{chain}_{step} = {{ kind = '{kind}', mesh = 'part_{chain}_{}', by = [{chain}, {step}, 0] }}",
                step - 1
            )?;
        }
    }
    let ends = Vec::from_iter((0..chains).map(|chain| format!("part_{chain}_24")));
    Ok(text + &format!("all = {{ kind = 'join', meshes = {ends:?} }}\n"))
}

impl Contestant for Browsing {
    fn frame(&mut self) -> Result<()> {
        let position = MIDDLE + 60.0 * Vec2::from_angle(self.frames as f32 * 0.1);
        let factor = if (self.frames / SWEEP).is_multiple_of(2) { 1.06 } else { 1.0 / 1.06 };
        self.app.send(Event::PointerMoved { position });
        self.app.send(Event::Pinch { factor, position });
        self.stats = self.app.advance(FRAME).map_err(|error| anyhow!("{error}"))?;
        self.frames += 1;
        Ok(())
    }

    fn facts(&mut self) -> Result<Facts> {
        let counts = Counts {
            draw_calls: Some(self.stats.draw_calls as u64),
            upload_bytes: Some(self.stats.stream_bytes as u64),
            ..Counts::default()
        };
        Ok(Facts {
            adapter: Some(self.app.env().backend_description().to_owned()),
            counts,
            ..Facts::default()
        })
    }
}
