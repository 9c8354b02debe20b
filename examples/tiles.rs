//! A meadow from one sprite sheet. The map is recorded once in chunks, the ducks are sorted by y
//! and flipped to face where they walk, and it all takes two draw calls. Drag to pan, and scroll to
//! zoom.

use daybook::frame::{FrameError, Node, Window, draw};
use daybook::glam::{UVec2, Vec2, vec2};
use daybook::{Color, DrawError, Image, Journal, PixelRect, Recording, Rect, Sampler, Texture};

const TILE_PX: u32 = 8;
const CHUNK_TILES: u32 = 16;
const CHUNKS: u32 = 8;
const ZOOM: f32 = 4.0;

/// Grass, a flower, a stone, and two steps of a duck. A game would load this with `Image::load`.
const ART: [&str; TILE_PX as usize] = [
    "gggggggg gggggggg gggggggg ....ww.. ....ww..",
    "gdgggggg gggwgggg gggggggg ...wwkoo ...wwkoo",
    "ggdggggg ggwowggg gggssggg ...www.. ...www..",
    "gggggggg gggwgggg ggswssgg w.wwww.. w.wwww..",
    "gggggdgg gggdgggg gssssskg wwswwww. wwwswww.",
    "ggggdggg ggddgggg gsssskkg .wwssww. .wsswww.",
    "gggggggg gggdgggg ggddddgg ..wwww.. ..wwww..",
    "gggggggg gggggggg gggggggg ..o..o.. ...oo...",
];

fn main() -> Result<(), FrameError> {
    Window::new("Meadow").run(meadow()?.pan_zoom())
}

/// The pictures of the sheet, from left to right.
fn pictures() -> Result<Vec<Texture>, DrawError> {
    let texel = |x: u32, y: u32| match ART[y as usize].as_bytes()[x as usize] {
        b'g' => Color::hex(0x5fae4e),
        b'd' => Color::hex(0x3f8a3c),
        b'w' => Color::WHITE,
        b's' => Color::hex(0xb6bcc8),
        b'k' => Color::hex(0x4a4e5a),
        b'o' => Color::hex(0xf59e0b),
        _ => Color::TRANSPARENT,
    };
    let image =
        Image::from_fn(UVec2::new(ART[0].len() as u32, TILE_PX), texel).expect("the art is small");
    let sheet = Texture::from_image(&image)?.with_sampler(Sampler::NEAREST);
    (0..5)
        .map(|index| sheet.region(PixelRect::new(index * (TILE_PX + 1), 0, TILE_PX, TILE_PX)))
        .collect()
}

/// The cells of a square, row by row.
fn cells(side: u32) -> impl Iterator<Item = UVec2> {
    (0..side * side).map(move |index| UVec2::new(index % side, index / side))
}

/// A number from 0 to 1 that looks random.
fn scramble(seed: u32) -> f32 {
    let mixed = seed.wrapping_mul(0x9e37_79b9);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) as f32 / u32::MAX as f32
}

fn tile_at(corner: Vec2) -> Rect {
    Rect::from_min_size(corner, Vec2::splat(TILE_PX as f32))
}

fn record_chunk(chunk: UVec2, pictures: &[Texture]) -> Result<Recording, DrawError> {
    Recording::new(|journal| {
        for cell in cells(CHUNK_TILES).map(|cell| chunk * CHUNK_TILES + cell) {
            let ground = (scramble(cell.x << 16 | cell.y).powi(12) * 2.9) as usize;
            journal.draw_rect(tile_at((cell * TILE_PX).as_vec2()), &pictures[ground]);
        }
    })
}

fn draw_ducks(journal: &mut Journal, steps: &[Texture], seconds: f32) {
    let side = (CHUNKS * CHUNK_TILES * TILE_PX) as f32;
    let walk = |duck: u32| {
        let heading = Vec2::from_angle(seconds * 0.3 + duck as f32);
        (vec2(scramble(2 * duck), scramble(2 * duck + 1)) * side - heading.perp() * 20.0, heading)
    };
    let mut ducks: Vec<_> = (0..1000).map(walk).collect();
    ducks.sort_by(|(a, _), (b, _)| a.y.total_cmp(&b.y));
    for (place, heading) in ducks {
        let Rect { min, max } = tile_at(place);
        let flipped = Rect { min: min.with_x(max.x), max: max.with_x(min.x) };
        let step = &steps[(seconds * 5.0) as usize % 2];
        journal.draw_rect(if heading.x < 0.0 { flipped } else { Rect { min, max } }, step);
    }
}

pub(crate) fn meadow() -> Result<Node, FrameError> {
    let pictures = pictures()?;
    let chunks: Vec<_> =
        cells(CHUNKS).map(|chunk| record_chunk(chunk, &pictures)).collect::<Result<_, _>>()?;
    Ok(draw(move |env, journal| {
        journal.scale(Vec2::splat(ZOOM));
        chunks.iter().for_each(|chunk| journal.draw_recording(chunk));
        draw_ducks(journal, &pictures[3..], env.time().as_secs_f32());
    }))
}
