//! The calls of one render pass, written down before the pass begins.
//!
//! Working out a draw may need the encoder, for mipmaps, and a host's pass begins only later.
//! Writing the calls down serves both, and leaves out those that would change nothing.

use std::ops::Range;
use std::sync::Arc;

use arrayvec::ArrayVec;
use daybook_journal::ir::MAX_BLOCKS;
use daybook_journal::{BackendStats, PixelRect};

use crate::bindings::{LAYERS_GROUP, STREAM_GROUP};
use crate::convert;
use crate::gpu::Counted;
use crate::image::Image;

/// A piece of a render pass's state.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum State {
    Pipeline(wgpu::RenderPipeline),
    Stream(wgpu::BindGroup, ArrayVec<u32, MAX_BLOCKS>),
    Layers(wgpu::BindGroup),
    /// Sharing the buffer tells writers to keep off.
    Vertices(Arc<Counted<wgpu::Buffer>>),
    Indices(wgpu::Buffer),
    Scissor(PixelRect),
    BlendConstant([f32; 4]),
}

impl State {
    const KINDS: usize = 7;

    fn kind(&self) -> usize {
        match self {
            Self::Pipeline(_) => 0,
            Self::Stream(..) => 1,
            Self::Layers(_) => 2,
            Self::Vertices(_) => 3,
            Self::Indices(_) => 4,
            Self::Scissor(_) => 5,
            Self::BlendConstant(_) => 6,
        }
    }

    fn apply(&self, pass: &mut wgpu::RenderPass) {
        match self {
            Self::Pipeline(pipeline) => pass.set_pipeline(pipeline),
            Self::Stream(group, offsets) => pass.set_bind_group(STREAM_GROUP, group, offsets),
            Self::Layers(group) => pass.set_bind_group(LAYERS_GROUP, group, &[]),
            Self::Vertices(buffer) => pass.set_vertex_buffer(0, buffer.slice(..)),
            Self::Indices(buffer) => {
                pass.set_index_buffer(buffer.slice(..), wgpu::IndexFormat::Uint32);
            }
            Self::Scissor(PixelRect { origin, size }) => {
                pass.set_scissor_rect(origin.x, origin.y, size.x, size.y);
            }
            Self::BlendConstant(color) => pass.set_blend_constant(convert::color(*color)),
        }
    }
}

#[derive(Debug)]
enum Command {
    Set(State),
    Draw { vertices: u32 },
    DrawIndexed { indices: Range<u32>, instances: u32 },
}

#[derive(Debug, Default)]
pub(crate) struct Commands {
    list: Vec<Command>,
    /// Where in the list each kind of state was last set.
    latest: [Option<usize>; State::KINDS],
    draws: usize,
    /// The images that the draws sample.
    pinned: Vec<Arc<Image>>,
}

impl Commands {
    pub(crate) fn set(&mut self, state: State) {
        let latest = &mut self.latest[state.kind()];
        if !latest.is_some_and(|at| matches!(&self.list[at], Command::Set(old) if *old == state)) {
            *latest = Some(self.list.len());
            self.list.push(Command::Set(state));
        }
    }

    /// Keeps writes off `image` for as long as these commands exist.
    pub(crate) fn pin(&mut self, image: Arc<Image>) {
        self.pinned.push(image);
    }

    pub(crate) fn draw(&mut self, vertices: u32) {
        self.draws += 1;
        self.list.push(Command::Draw { vertices });
    }

    pub(crate) fn draw_indexed(&mut self, indices: Range<u32>, instances: u32) {
        self.draws += 1;
        self.list.push(Command::DrawIndexed { indices, instances });
    }

    pub(crate) fn add_to(&self, totals: &mut BackendStats) {
        totals.draw_calls += self.draws as u64;
        totals.state_changes += (self.list.len() - self.draws) as u64;
    }

    pub(crate) fn replay(&self, pass: &mut wgpu::RenderPass) {
        for command in &self.list {
            match command {
                Command::Set(state) => state.apply(pass),
                Command::Draw { vertices } => pass.draw(0..*vertices, 0..1),
                Command::DrawIndexed { indices, instances } => {
                    pass.draw_indexed(indices.clone(), 0, 0..*instances);
                }
            }
        }
    }

    /// Empties the lists and keeps their memory.
    pub(crate) fn clear(&mut self) {
        self.list.clear();
        self.pinned.clear();
        self.latest = Default::default();
        self.draws = 0;
    }
}
