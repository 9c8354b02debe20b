//! Makes each workload's scene from one seed, so that every process gets the same one.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use anyhow::{Result, bail};
use fastrand::Rng;
use glam::{EulerRot, Mat4, Quat, UVec2, Vec2, Vec3};

use super::{
    Blend, CHUNK_TILES, Chunk, Content, Cut, GLYPH_SHEET, MeshDraw, Quad, Rect, SPRITE_PX, Scene,
    Shape, Sprite, SpriteCall, TEXTURE_PX, TILE_PX, Tile, Widget, textures,
};
use crate::{Figure, Forest, Job, Workload};

const SEED: u64 = 0xDA7B_00C5;
const SIZE_PX: UVec2 = Scene::SIZE_PX;
const SHEET_PX: u32 = 2048;
const QUADS: u32 = 100_000;
const LAYERS: [Blend; 4] = [Blend::Over, Blend::Add, Blend::Multiply, Blend::Screen];

impl Scene {
    /// The scene of a job's workload, repeated `scale` times in place.
    pub fn new(&Job { workload, scale, ref drawing, .. }: &Job) -> Result<Self> {
        let rng = &mut Rng::with_seed(SEED);
        let discs = |count| (0..count).map(|index| (textures::disc(index), Blend::Over));
        let icons = || discs(GLYPH_SHEET).chain([(textures::glyph_sheet(), Blend::Over)]).collect();
        let layers = || (0..).map(textures::disc).zip(LAYERS).collect();
        let sheets = |count| {
            (0..count).map(|index| (textures::sheet(index, SHEET_PX), Blend::Over)).collect()
        };
        let respelled = |call, rng| (discs(1).collect(), Content::Respelled(call, sprites(rng, 1)));
        let zooms = matches!(workload, Workload::DrawingZoom | Workload::IconsZoom);
        let figure = |figure| (Vec::new(), Content::Figure(Figure { zooms, ..figure }));
        let (materials, content): (Vec<_>, _) = match workload {
            Workload::Sprites => (discs(1).collect(), Content::Sprites(sprites(rng, 1))),
            Workload::Rotated => (discs(1).collect(), Content::Rotated(sprites(rng, 1))),
            Workload::Mixed => (discs(16).collect(), Content::Sprites(sprites(rng, 16))),
            Workload::Ui => (icons(), Content::Widgets(widgets(rng))),
            Workload::Static => (icons(), Content::Recorded(widgets(rng))),
            Workload::Layered => (layers(), Content::Quads(layered())),
            Workload::Overlap => (layers(), Content::Quads(overlapping(rng))),
            Workload::Meshes => {
                ((0..4).map(|i| (textures::opaque(i), Blend::Replace)).collect(), meshes(rng))
            }
            Workload::Lifted => respelled(SpriteCall::Lifted, rng),
            Workload::Filled => respelled(SpriteCall::Filled, rng),
            Workload::Regions => respelled(SpriteCall::Region, rng),
            Workload::Glyphs => (Vec::new(), Content::Lines(lines(rng))),
            Workload::Cards => figure(Figure::cards(rng, 0.0)),
            Workload::CardsRound => figure(Figure::cards(rng, 6.0)),
            Workload::Table => figure(Figure::table(rng)),
            Workload::Scatter => figure(Figure::scatter(rng)),
            Workload::Chart => figure(Figure::chart(rng, 8, 2000, 255)),
            Workload::ChartTenth => figure(Figure::chart(rng, 1, 10_000, 128)),
            Workload::ChartDense => figure(Figure::chart(rng, 1, 100_000, 128)),
            Workload::Drawing | Workload::DrawingZoom => {
                figure(drawing.clone().unwrap_or_else(|| Figure::drawing(rng)))
            }
            Workload::Layers => figure(Figure::layers(rng)),
            Workload::Icons | Workload::IconsZoom => figure(Figure::icons(rng)),
            Workload::Sheets => (sheets(4), Content::Cuts(sorted_cuts(rng))),
            Workload::Tiles => {
                (sheets(1), Content::Map { chunks: chunks(rng), is_recorded: false })
            }
            Workload::Chunks => {
                (sheets(1), Content::Map { chunks: chunks(rng), is_recorded: true })
            }
            Workload::Forest => (Vec::new(), Content::Forest(Forest::new(rng))),
            Workload::Crowd => {
                let figure =
                    |at: Vec2| (Vec3::new(at.x - 18.0, 0.0, -at.y - 14.0), 10.0 * rng.f32());
                (Vec::new(), Content::Crowd(grid(25, 20, Vec2::splat(1.5)).map(figure).collect()))
            }
            Workload::Egui | Workload::Editor => (Vec::new(), Content::Interface),
            Workload::CoglJournal => return Ok(cogl_journal().repeated(scale)),
            Workload::Bake
            | Workload::BakeMixed
            | Workload::Drill
            | Workload::Carve
            | Workload::Load => bail!("that is no scene"),
        };
        let texture_px =
            materials.first().map_or(TEXTURE_PX, |(pixels, _)| (pixels.len() as u32 / 4).isqrt());
        Ok(Self { size_px: SIZE_PX, background: [24, 32, 48, 255], materials, texture_px, content }
            .repeated(scale))
    }

    fn repeated(mut self, times: usize) -> Self {
        match &mut self.content {
            Content::Sprites(all) | Content::Rotated(all) | Content::Respelled(_, all) => {
                *all = all.repeat(times);
            }
            Content::Lines(all) => *all = vec![all.clone(); times].concat(),
            Content::Cuts(all) => *all = all.repeat(times),
            Content::Map { chunks: all, .. } => *all = vec![all.clone(); times].concat(),
            Content::Figure(Figure { marks: all, .. }) => *all = vec![all.clone(); times].concat(),
            Content::Widgets(all) | Content::Recorded(all) => *all = all.repeat(times),
            Content::Interface => {}
            Content::Quads(all) => *all = all.repeat(times),
            Content::Forest(forest) => {
                forest.0.iter_mut().for_each(|it| it.places = it.places.repeat(times));
            }
            Content::Crowd(all) => *all = all.repeat(times),
            Content::Tiles { tiles: all, .. } => *all = all.repeat(times),
            Content::Meshes { draws: all, .. } => *all = all.repeat(times),
        }
        self
    }
}

/// The top left corner of each cell of a grid, row by row.
pub(crate) fn grid(columns: u32, rows: u32, pitch: Vec2) -> impl Iterator<Item = Vec2> {
    (0..columns * rows).map(move |i| UVec2::new(i % columns, i / columns).as_vec2() * pitch)
}

/// A random point on odd 64ths of a pixel. Libraries that draw upside down disagree about an edge
/// that lies exactly on a pixel's centre.
fn point(rng: &mut Rng, range: Vec2) -> Vec2 {
    ((Vec2::new(rng.f32(), rng.f32()) * range * 32.0).floor() + 0.5) / 32.0
}

fn sprites(rng: &mut Rng, materials: u32) -> Vec<Sprite> {
    let sprite = |index| Sprite {
        position: point(rng, SIZE_PX.as_vec2() - SPRITE_PX),
        angle: rng.f32() * TAU,
        material: index % materials,
    };
    (0..QUADS).map(sprite).collect()
}

/// Of letters that form no ligatures.
fn lines(rng: &mut Rng) -> Vec<(String, Vec2)> {
    let line =
        |_| ((0..100).map(|_| rng.char('g'..='z')).collect(), point(rng, Vec2::new(500.0, 700.0)));
    (0..QUADS / 100).map(line).collect()
}

/// A square of this side, on the grid of a sheet.
fn texels(rng: &mut Rng, side: u32, cells: u32) -> Rect {
    let [x, y] = [(); 2].map(|()| (rng.u32(..cells) * side) as f32);
    Rect { x, y, w: side as f32, h: side as f32 }
}

fn sorted_cuts(rng: &mut Rng) -> Vec<Cut> {
    let cut = |_| {
        let at = point(rng, SIZE_PX.as_vec2() - 32.0).floor();
        let rect = Rect { x: at.x, y: at.y, w: 32.0, h: 32.0 };
        Cut { rect, texels: texels(rng, 32, SHEET_PX / 32), material: rng.u32(..4) }
    };
    let mut cuts: Vec<_> = (0..10_000).map(cut).collect();
    cuts.sort_by(|a, b| a.rect.y.total_cmp(&b.rect.y));
    cuts
}

fn chunks(rng: &mut Rng) -> Vec<Chunk> {
    let size = Vec2::new(2.0, 1.75);
    let chunk = |position| {
        let tile = |at: Vec2| {
            let rect = Rect { x: at.x, y: at.y, w: size.x, h: size.y };
            Cut { rect, texels: texels(rng, 32, 8), material: 0 }
        };
        Chunk { position, tiles: grid(CHUNK_TILES, CHUNK_TILES, size).map(tile).collect() }
    };
    grid(40, 25, size * CHUNK_TILES as f32).map(|corner| corner + 0.125).map(chunk).collect()
}

fn widgets(rng: &mut Rng) -> Vec<Widget> {
    let widget = |position| Widget {
        position,
        text: std::array::from_fn(|_| rng.u8(..16)),
        color: [rng.u8(40..140), rng.u8(40..140), rng.u8(40..140), 255],
        icon: rng.u32(..GLYPH_SHEET as u32),
    };
    grid(100, 100, Vec2::new(12.0, 7.0)).map(widget).collect()
}

fn layered() -> Vec<Quad> {
    let cells = grid(200, 125, Vec2::new(6.0, 5.0));
    let rects = cells.map(|at| Rect { x: at.x, y: at.y, w: 4.0, h: 4.0 });
    rects.flat_map(|rect| (0..4).map(move |material| Quad { rect, material })).collect()
}

fn overlapping(rng: &mut Rng) -> Vec<Quad> {
    let size = SIZE_PX.as_vec2();
    let quad = |index| {
        let (at, size) = match index % 10 {
            0 => (Vec2::ZERO, size),
            _ => (size / 2.0 - point(rng, Vec2::splat(60.0)), Vec2::splat(64.0)),
        };
        Quad { rect: Rect { x: at.x, y: at.y, w: size.x, h: size.y }, material: index % 4 }
    };
    (0..QUADS).map(quad).collect()
}

fn cogl_journal() -> Scene {
    let size_px = UVec2::new(800, 600);
    let tile = |position: Vec2, turned: bool| {
        let [x, y] = (position / size_px.as_vec2() * 255.0).to_array().map(|level| level as u8);
        let straight = if turned { [255, y, x, 255] } else { [255, x, y, x.max(1)] };
        let alpha = straight[3];
        let [r, g, b, _] = straight.map(|c| (f32::from(c) * f32::from(alpha) / 255.0 + 0.5) as u8);
        let angle = turned.then_some(FRAC_PI_4);
        Tile { position, angle, straight, premultiplied: [r, g, b, alpha] }
    };
    let layer = |turned| grid(160, 120, Vec2::splat(TILE_PX)).map(move |at| tile(at, turned));
    let content = Content::Tiles {
        clip: Rect { x: 10.0, y: 10.0, w: 780.0, h: 580.0 },
        tiles: layer(true).chain(layer(false)).collect(),
    };
    Scene { size_px, background: [255; 4], materials: Vec::new(), texture_px: TEXTURE_PX, content }
}

fn meshes(rng: &mut Rng) -> Content {
    let (fov_y, aspect) = (0.8f32, SIZE_PX.x as f32 / SIZE_PX.y as f32);
    // Every mesh stays in view, so that culling wins nothing.
    let reach = Vec2::new(aspect, 1.0) * (fov_y / 2.0).tan() * 0.95;
    let draw = |index: u32| {
        let direction = ((Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0) * reach).extend(-1.0);
        let turn = Quat::from_euler(EulerRot::YXZ, rng.f32() * TAU, rng.f32() * TAU, 0.0);
        let position = direction * (100.0 + 100.0 * rng.f32());
        let modelview = Mat4::from_rotation_translation(turn, position);
        MeshDraw { modelview, shape: index % 3, material: index % 4 }
    };
    Content::Meshes {
        projection: glam::camera::rh::proj::directx::perspective(fov_y, aspect, 50.0, 250.0),
        shapes: vec![ball(4, 2), ball(6, 3), ball(8, 4)],
        draws: (0..10_000).map(draw).collect(),
    }
}

/// A coarse unit sphere.
fn ball(segments: u16, rings: u16) -> Shape {
    let step = Vec2::new(segments.into(), rings.into()).recip();
    let vertex = |uv: Vec2| {
        let (around, down) = (Vec2::from_angle(uv.x * TAU), Vec2::from_angle(uv.y * PI));
        (Vec3::new(around.y * down.y, down.x, around.x * down.y), uv * 0.9 + 0.05)
    };
    let row = segments + 1;
    let corners = (0..rings).flat_map(|ring| (0..segments).map(move |i| ring * row + i));
    Shape {
        vertices: grid(row.into(), u32::from(rings) + 1, step).map(vertex).collect(),
        indices: corners.flat_map(|i| [i, i + row, i + row + 1, i, i + row + 1, i + 1]).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scenes_have_their_stated_sizes_and_scale_repeats_them() {
        use Workload::*;
        let of_quads = [Sprites, Rotated, Mixed, Ui, Static, Layered, Overlap, Lifted, Glyphs];
        let sizes = of_quads.map(|workload| (workload, 100_000));
        for (workload, count) in sizes.into_iter().chain([(CoglJournal, 38_400), (Meshes, 10_000)])
        {
            assert_eq!(
                Scene::new(&Job::new(workload, 2)).unwrap().count(),
                2 * count,
                "{workload:?}"
            );
        }
    }

    #[test]
    fn a_scene_is_the_same_every_time() {
        for job in [Workload::Ui, Workload::Icons].map(|workload| Job::new(workload, 1)) {
            assert!(Scene::new(&job).unwrap() == Scene::new(&job).unwrap());
        }
    }
}
