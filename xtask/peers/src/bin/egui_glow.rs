//! egui's own painter. With `--capture` this program instead runs the demo, and prints what there
//! is to paint.

use anyhow::{Result, anyhow};
use bench::{Contestant, Facts, Interface, Job, Piece, Scene};
use demo_egui::epaint::Primitive;
use demo_egui::{FullOutput, ImageData, RawInput, Rect, TextureId, pos2};
use glow::HasContext;
use peers::Headless;

struct EguiGlow {
    painter: egui_glow::Painter,
    primitives: Vec<egui::ClippedPrimitive>,
    textures: egui::TexturesDelta,
    background: [f32; 4],
    headless: Headless,
}

fn main() -> Result<()> {
    match std::env::args().any(|arg| arg == "--capture") {
        true => println!("{}", serde_json::to_string(&capture())?),
        false => bench::serve(|job| Ok(Box::new(EguiGlow::new(job)?))),
    }
    Ok(())
}

fn capture() -> Interface {
    let (context, mut demo, mut all) = (
        demo_egui::Context::default(),
        egui_demo_lib::DemoWindows::default(),
        FullOutput::default(),
    );
    context.memory_mut(|memory| memory.set_everything_is_visible(true));
    let screen = Rect::from_min_max(pos2(0.0, 0.0), Scene::SIZE_PX.as_vec2().to_array().into());
    // Windows take a few frames to find their sizes and to fade in.
    for second in 0..5 {
        all.append(context.run_ui(
            RawInput {
                screen_rect: Some(screen),
                time: Some(second.into()),
                ..RawInput::default()
            },
            |ui| demo.ui(ui),
        ));
    }
    let number = |(TextureId::Managed(number) | TextureId::User(number))| number;
    let mut interface = Interface::default();
    for (id, changes) in all.textures_delta.set.drain() {
        let (mut size, mut pixels) = ([0; 2], Vec::new());
        for change in changes {
            let ImageData::Color(image) = change.image;
            if change.pos.is_none() {
                (size, pixels) = (image.size, vec![[0; 4]; image.pixels.len()]);
            }
            let [left, top] = change.pos.unwrap_or_default();
            for (index, color) in image.pixels.iter().enumerate() {
                pixels[(top + index / image.width()) * size[0] + left + index % image.width()] =
                    color.to_array();
            }
        }
        interface.textures.push((number(id), size, pixels));
    }
    all.textures_delta.free.clear();
    for clipped in context.tessellate(all.shapes, 1.0) {
        let (Primitive::Mesh(mesh), clip) =
            (clipped.primitive, clipped.clip_rect.intersect(screen))
        else {
            continue;
        };
        let vertices = mesh
            .vertices
            .iter()
            .map(|it| (it.pos.into(), it.uv.into(), it.color.to_array()))
            .collect();
        interface.pieces.push(Piece {
            clip: [clip.min.into(), clip.max.into()],
            texture: number(mesh.texture_id),
            vertices,
            indices: mesh.indices,
        });
    }
    interface
}

impl EguiGlow {
    fn new(job: &Job) -> Result<Self> {
        let headless = Headless::core()?;
        peers::bind_target(&headless.gl, Scene::SIZE_PX, false)?;
        // SAFETY: the context is current, and outlives all that is made in it.
        let gl = unsafe {
            egui_glow::glow::Context::from_loader_function_cstr(|name| headless.function(name))
        };
        let painter = egui_glow::Painter::new(gl.into(), "", None, false)
            .map_err(|error| anyhow!("{error}"))?;
        let (primitives, textures) = Interface::capture(job.scale)?;
        Ok(Self {
            painter,
            primitives,
            textures,
            background: peers::unit_color(Scene::new(job)?.background),
            headless,
        })
    }
}

impl Contestant for EguiGlow {
    fn frame(&mut self) -> Result<()> {
        self.painter.clear(Scene::SIZE_PX.into(), self.background);
        self.painter.paint_and_update_textures(
            Scene::SIZE_PX.into(),
            1.0,
            &self.primitives,
            &mut self.textures,
        );
        // SAFETY: the context is current.
        unsafe { self.headless.gl.finish() };
        Ok(())
    }

    fn facts(&mut self) -> Result<Facts> {
        let mut facts = peers::facts(&self.headless.gl);
        facts.counts.draw_calls = Some(self.primitives.len() as u64);
        Ok(facts)
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        let pixels = peers::read_pixels(&self.headless.gl, Scene::SIZE_PX);
        Ok(pixels.rchunks(4 * Scene::SIZE_PX.x as usize).flatten().copied().collect())
    }
}
