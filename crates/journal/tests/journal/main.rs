//! The journal through its public items alone, with no device.

mod allocation;
mod counts;
mod layers;
mod mistakes;
mod order;
mod programs;

use daybook_journal::glam::{UVec2, Vec2};
use daybook_journal::ir::{Batches, MaterialBatch, Step};
use daybook_journal::{
    Backend, Batching, DrawError, Journal, JournalOptions, Limits, PixelFormat, Pixels, Rect,
    RenderTarget, Stats, Texture,
};
use daybook_mesh::VertexArray;

/// A backend from outside the crate, which keeps what it is given.
#[derive(Default)]
struct Spy {
    limits: Limits,
    flushes: Vec<Batches>,
}

impl Backend for Spy {
    fn limits(&self) -> Limits {
        self.limits
    }

    fn draw(&mut self, batches: &Batches) -> Result<(), DrawError> {
        self.flushes.push(batches.clone());
        Ok(())
    }

    fn read_back(&mut self, _: Option<&RenderTarget>) -> Result<Pixels, DrawError> {
        Pixels::new(UVec2::ONE, vec![0; 4])
    }
}

fn journal_with(edit: impl FnOnce(&mut JournalOptions)) -> Journal {
    let mut journal = Journal::new([640, 480]);
    let mut options = journal.options();
    edit(&mut options);
    journal.set_options(options);
    journal
}

fn journal(batching: Batching) -> Journal {
    journal_with(|options| options.batching = batching)
}

#[track_caller]
fn flush(journal: &mut Journal) -> Stats {
    journal.flush(&mut Spy::default()).unwrap()
}

fn materials(batches: &Batches) -> impl Iterator<Item = &MaterialBatch> {
    let passes = batches.steps().iter().filter_map(|step| match step {
        Step::Pass(pass) => Some(pass),
        _ => None,
    });
    passes.flat_map(|pass| batches.layouts(pass)).flat_map(|layout| batches.materials(layout))
}

fn texture(side_px: u32) -> Texture {
    let bytes = vec![255; (side_px * side_px * 4) as usize];
    Texture::new([side_px; 2], PixelFormat::Rgba8Premultiplied, &bytes).unwrap()
}

/// The squares of a grid that fills the screen, row by row.
fn cell(index: usize) -> Rect {
    Rect::from_min_size(
        Vec2::new((index % 160) as f32, (index / 160 % 120) as f32) * 4.0,
        Vec2::splat(4.0),
    )
}

fn cube() -> VertexArray {
    daybook_mesh::cube().bake().unwrap()
}
