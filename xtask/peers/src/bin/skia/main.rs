//! Skia's Ganesh, from the `skia-python` package, so that nobody has to compile Skia. `draw.py`
//! records the figure once as a picture and replays it, so Python costs next to nothing. That also
//! spares Skia the making of its text and paths, which the other contestants do in every frame.
//!
//! Each frame's time includes one line to the script and one back.

use anyhow::{Result, bail};
use bench::{Content, Contestant, FONT_PX, Facts, Figure, Job, Scene};
use peers::script::Script;
use serde_json::json;

struct Skia {
    script: Script,
    figure: Figure,
    frames: u32,
}

fn main() {
    bench::serve(|job| Ok(Box::new(Skia::new(job)?)));
}

impl Skia {
    fn new(job: &Job) -> Result<Self> {
        let Scene { size_px, background, content: Content::Figure(figure), .. } = Scene::new(job)?
        else {
            bail!("takes no part in this workload");
        };
        let mut script = Script::start("skia", include_str!("draw.py"))?;
        let font = dejavu::sans::regular();
        let scene = json!({"size": size_px, "background": background, "figure": figure, "font": font, "font_px": FONT_PX});
        script.ask(&scene)?;
        Ok(Self { script, figure, frames: 0 })
    }
}

impl Contestant for Skia {
    fn frame(&mut self) -> Result<()> {
        self.frames += 1;
        let (scale, offset) = self.figure.view(self.frames);
        self.script.ask(&json!(["frame", scale, offset])).map(drop)
    }

    fn facts(&mut self) -> Result<Facts> {
        let (adapter, peak_bytes) = serde_json::from_str(&self.script.ask(&json!(["facts"]))?)?;
        Ok(Facts { adapter, peak_bytes, ..Facts::default() })
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        self.script.ask_for_bytes(&json!(["picture"]))
    }
}
