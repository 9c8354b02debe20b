//! Draws a scene in its natural order, one call a quad, with no sorting and no atlas of its own.

use anyhow::{Context, Result, ensure};
use bench::glam::{Mat4, UVec2, Vec2, Vec3};
use bench::{
    Chunk, Content, Contestant, Counts, Cut, Facts, GLYPH_SHEET, Job, SPRITE_PX, Scene, Shape,
    SpriteCall, TEXTURE_PX, TILE_PX, Widget,
};
use daybook_journal::{
    Backend, BackendStats, Batching, Blend, Cull, Journal, Layer, Limits, Material, Paint,
    PixelFormat, PixelRect, Projection, Recording, Rect, Stats, Texture,
};
use daybook_mesh::{Buffers, Color, Mesh, VertexArray};
use daybook_paint::{Canvas, Text};

use crate::{figure, staged};

pub(crate) struct Drawer {
    scene: Scene,
    assets: Assets,
    journal: Journal,
    backend: Option<Box<dyn Backend>>,
    frames: u32,
    stats: Stats,
    /// The backend's totals before the last frame.
    before: BackendStats,
    #[cfg(feature = "interfaces")]
    interface: (daybook_egui::Painter, Vec<egui::ClippedPrimitive>, egui::TexturesDelta),
}

/// What is made once, before timing.
struct Assets {
    textures: Vec<Texture>,
    materials: Vec<Material>,
    meshes: Vec<VertexArray>,
    recordings: Vec<Recording>,
    texts: Vec<Text>,
    figure: Option<figure::Kept>,
    staged: staged::Kept,
}

impl Drawer {
    pub(crate) fn new(
        job: &Job,
        backend: Option<Box<dyn Backend>>,
        batching: Batching,
    ) -> Result<Self> {
        let scene = Scene::new(job)?;
        let assets = Assets::new(&scene)?;
        let mut journal = Journal::new(scene.size_px);
        let mut options = journal.options();
        options.batching = batching;
        journal.set_options(options);
        let (stats, before) = Default::default();
        #[cfg(feature = "interfaces")]
        let (primitives, textures) = if scene.content == Content::Interface {
            bench::Interface::capture(job.scale)?
        } else {
            Default::default()
        };
        Ok(Self {
            scene,
            assets,
            journal,
            backend,
            frames: 0,
            stats,
            before,
            #[cfg(feature = "interfaces")]
            interface: (Default::default(), primitives, textures),
        })
    }

    fn record(&mut self) -> Result<()> {
        let Self {
            journal,
            assets: Assets { textures, materials, meshes, recordings, texts, figure, staged },
            ..
        } = self;
        journal.clear(color(self.scene.background));
        match &self.scene.content {
            Content::Sprites(sprites) => {
                for sprite in sprites {
                    let rect = Rect::from_min_size(sprite.position, Vec2::splat(SPRITE_PX));
                    journal.draw_rect(rect, &textures[sprite.material as usize]);
                }
            }
            Content::Respelled(call, sprites) => {
                draw_respelled(journal, *call, sprites, &textures[0])?;
            }
            Content::Lines(lines) => {
                for (text, (_, position)) in texts.iter().zip(lines) {
                    journal.draw_text(text, *position, Color::WHITE);
                }
            }
            Content::Cuts(cuts) => draw_cuts(journal, cuts, textures)?,
            Content::Map { chunks, .. } => {
                for (index, chunk) in chunks.iter().enumerate() {
                    journal.push_matrix();
                    journal.translate(chunk.position);
                    match recordings.get(index) {
                        Some(recording) => journal.draw_recording(recording),
                        None => draw_tiles(journal, chunk, &textures[0]),
                    }
                    journal.pop_matrix();
                }
            }
            Content::Figure(marks) => {
                figure.iter().for_each(|kept| kept.draw(journal, marks, self.frames));
            }
            #[cfg(feature = "interfaces")]
            Content::Interface => {
                let (painter, primitives, textures) = &mut self.interface;
                painter.paint(journal, primitives, textures, 1.0)?;
            }
            #[cfg(not(feature = "interfaces"))]
            Content::Interface => anyhow::bail!("was built without `interfaces`"),
            Content::Forest(_) => staged.draw_forest(journal),
            Content::Crowd(figures) => staged.draw_crowd(journal, figures, self.frames),
            Content::Rotated(sprites) => {
                let rect = Rect::from_center_size(Vec2::ZERO, Vec2::splat(SPRITE_PX));
                for sprite in sprites {
                    journal.push_matrix();
                    journal.translate(sprite.position);
                    journal.rotate(sprite.angle);
                    journal.draw_rect(rect, &textures[sprite.material as usize]);
                    journal.pop_matrix();
                }
            }
            Content::Widgets(widgets) => draw_widgets(journal, widgets, textures),
            Content::Recorded(_) => {
                journal.push_matrix();
                journal.translate(UVec2::new(self.frames % 80, self.frames % 20).as_vec2());
                journal.draw_recording(&recordings[0]);
                journal.pop_matrix();
            }
            Content::Quads(quads) => {
                for quad in quads {
                    journal.set_material(&materials[quad.material as usize]);
                    journal.draw_rect(rect(quad.rect), Color::WHITE);
                }
            }
            Content::Tiles { clip, tiles } => {
                journal.push_clip(rect(*clip));
                for tile in tiles {
                    journal.push_matrix();
                    journal.translate(tile.position);
                    if let Some(angle) = tile.angle {
                        journal.rotate(angle);
                    }
                    journal.draw_rect(Rect::new(0.0, 0.0, TILE_PX, TILE_PX), color(tile.straight));
                    journal.pop_matrix();
                }
                journal.pop_clip();
            }
            Content::Meshes { projection, draws, .. } => {
                journal.set_projection(Projection::new(*projection, Mat4::IDENTITY));
                for draw in draws {
                    journal.set_material(&materials[draw.material as usize]);
                    journal.set_matrix(draw.modelview);
                    journal.draw_mesh(&meshes[draw.shape as usize], Color::WHITE);
                }
            }
        }
        Ok(())
    }

    /// A driver that draws nothing gives no picture, so the counts must show that no work was lost.
    fn check_counts(&self, counts: Counts) -> Result<()> {
        let (stats, count) = (self.stats, self.scene.count());
        let recordings = &self.assets.recordings;
        // A recording logs its batches and not its quads, and a label logs its glyphs.
        let logged_all = match &self.scene.content {
            Content::Interface => stats.draw_calls > 0,
            Content::Figure(figure) => {
                use bench::Mark::{Clip, Layer, PopClip};
                let draws = figure
                    .marks
                    .iter()
                    .filter(|mark| !matches!(mark, Clip(..) | PopClip | Layer(_)));
                stats.entries >= draws.count()
            }
            Content::Forest(forest) => stats.entries == forest.0.len(),
            Content::Crowd(_) => stats.entries >= count,
            _ if recordings.is_empty() => stats.entries == count,
            _ => stats.entries >= recordings.len(),
        };

        let kept_all_in_view = stats.skipped == 0 && (count == 0 || stats.culled <= count / 10);
        ensure!(logged_all && kept_all_in_view, "was given {count} draws, but counted {stats:?}");
        let sent_all = counts.draw_calls >= Some(stats.draw_calls.max(count.min(1)) as u64)
            && counts.upload_bytes >= Some(stats.stream_bytes as u64);
        ensure!(sent_all, "batched {stats:?}, but sent {counts:?}");
        Ok(())
    }
}

impl Contestant for Drawer {
    fn frame(&mut self) -> Result<()> {
        self.frames += 1;
        self.record()?;
        if let Some(backend) = &mut self.backend {
            self.stats = self.journal.flush(backend.as_mut())?;
            backend.wait()?;
        } else {
            self.stats = *self.journal.batch(&Limits::default())?.stats();
        }
        Ok(())
    }

    fn between_frames(&mut self) {
        self.before = self.backend.as_ref().map(|backend| backend.stats()).unwrap_or_default();
    }

    fn facts(&mut self) -> Result<Facts> {
        let (stats, before) = (self.stats, self.before);
        let mut counts = Counts {
            passes: Some(stats.passes as u64),
            layout_batches: Some(stats.layout_batches as u64),
            material_batches: Some(stats.material_batches as u64),
            draw_calls: Some(stats.draw_calls as u64),
            state_changes: None,
            upload_bytes: Some((stats.stream_bytes + stats.uniform_bytes) as u64),
            vertex_bytes: None,
        };
        if let Some(after) = self.backend.as_ref().map(|backend| backend.stats()) {
            counts.draw_calls = Some(after.draw_calls - before.draw_calls);
            counts.state_changes = Some(after.state_changes - before.state_changes);
            counts.upload_bytes = Some(after.upload_bytes - before.upload_bytes);
        }
        let uniform_bytes = stats.uniform_bytes as u64;
        counts.vertex_bytes = counts.upload_bytes.map(|all| all.saturating_sub(uniform_bytes));
        self.check_counts(counts)?;
        let adapter = self.backend.as_ref().map(|backend| backend.description());
        Ok(Facts { adapter, counts, ..Facts::default() })
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        let backend = self.backend.as_mut().context("has no backend")?;
        Ok(backend.read_back(None)?.rgba().to_vec())
    }
}

impl Assets {
    fn new(scene: &Scene) -> Result<Self> {
        let (base, meshes) = match &scene.content {
            Content::Meshes { shapes, .. } => {
                (Material::opaque().with_cull(Cull::None), shapes.iter().map(bake).collect())
            }
            _ => (Material::new(), Ok(Vec::new())),
        };
        let (mut textures, mut materials) = (Vec::new(), Vec::new());
        for (pixels, mode) in &scene.materials {
            let texture =
                Texture::new([scene.texture_px; 2], PixelFormat::Rgba8Premultiplied, pixels)?;
            materials.push(base.with_blend(blend(*mode)).with_layers([Layer::new(&texture)]));
            textures.push(texture);
        }
        let mut assets = Self {
            textures,
            materials,
            meshes: meshes?,
            recordings: Vec::new(),
            texts: Vec::new(),
            figure: None,
            staged: staged::Kept::new(&scene.content)?,
        };
        let Self { textures, recordings, .. } = &mut assets;
        match &scene.content {
            Content::Recorded(widgets) => {
                recordings
                    .push(Recording::new(|journal| draw_widgets(journal, widgets, textures))?);
            }
            Content::Map { chunks, is_recorded: true } => {
                for chunk in chunks {
                    recordings
                        .push(Recording::new(|journal| draw_tiles(journal, chunk, &textures[0]))?);
                }
            }
            Content::Lines(lines) => {
                let style = figure::text_style();
                assets.texts = lines.iter().map(|(line, _)| style.layout(line)).collect();
            }
            Content::Figure(figure) => assets.figure = Some(figure::Kept::new(figure)),
            _ => {}
        }
        Ok(assets)
    }
}

fn draw_respelled(
    journal: &mut Journal,
    call: SpriteCall,
    sprites: &[bench::Sprite],
    texture: &Texture,
) -> Result<()> {
    let square = |position| Rect::from_min_size(position, Vec2::splat(SPRITE_PX));
    match call {
        SpriteCall::Lifted => {
            for sprite in sprites {
                journal.set_matrix(Mat4::from_translation(Vec3::Z * sprite.angle));
                journal.draw_rect(square(sprite.position), texture);
            }
        }
        SpriteCall::Filled => {
            for sprite in sprites {
                journal.fill(square(sprite.position.as_ivec2().as_vec2()), Color::RED);
            }
        }
        SpriteCall::Region => {
            for (sprite, index) in sprites.iter().zip(0..) {
                let region = PixelRect::new(index % 4 * 8, index / 4 % 4 * 8, 8, 8);
                journal.draw_rect(square(sprite.position), &texture.region(region)?);
            }
        }
    }
    Ok(())
}

fn draw_cuts(journal: &mut Journal, cuts: &[Cut], sheets: &[Texture]) -> Result<()> {
    for &Cut { rect: place, texels: bench::Rect { x, y, w, h }, material } in cuts {
        let region = PixelRect::new(x as u32, y as u32, w as u32, h as u32);
        journal.draw_rect(rect(place), &sheets[material as usize].region(region)?);
    }
    Ok(())
}

fn draw_tiles(journal: &mut Journal, chunk: &Chunk, sheet: &Texture) {
    draw_cuts(journal, &chunk.tiles, std::slice::from_ref(sheet))
        .expect("tiles are within the sheet");
}

fn draw_widgets(journal: &mut Journal, widgets: &[Widget], textures: &[Texture]) {
    let glyph_sheet = Paint::from(&textures[GLYPH_SHEET]);
    for widget in widgets {
        journal.push_clip(rect(widget.clip()));
        journal.draw_rect(rect(widget.background()), color(widget.color));
        journal.draw_rect(rect(widget.icon_rect()), &textures[widget.icon as usize]);
        for (place, texels) in widget.glyphs() {
            let Rect { min, max } = rect(texels);
            let uv = Rect { min: min / TEXTURE_PX as f32, max: max / TEXTURE_PX as f32 };
            journal.draw_rect(rect(place), glyph_sheet.with_uv(uv));
        }
        journal.pop_clip();
    }
}

fn bake(shape: &Shape) -> Result<VertexArray> {
    let mut buffers = Buffers::default();
    (buffers.vertices.positions, buffers.vertices.uvs) = shape.vertices.iter().copied().unzip();
    buffers.vertices.indices = shape.indices.iter().map(|&index| index.into()).collect();
    Ok(Mesh::from_buffers(buffers)?.bake()?)
}

pub(crate) fn rect(bench::Rect { x, y, w, h }: bench::Rect) -> Rect {
    Rect::new(x, y, w, h)
}

pub(crate) fn color([r, g, b, a]: [u8; 4]) -> Color {
    Color::rgba(r, g, b, a)
}

fn blend(blend: bench::Blend) -> Blend {
    match blend {
        bench::Blend::Replace => Blend::REPLACE,
        bench::Blend::Over => Blend::OVER,
        bench::Blend::Add => Blend::ADD,
        bench::Blend::Multiply => Blend::MULTIPLY,
        bench::Blend::Screen => Blend::SCREEN,
    }
}
