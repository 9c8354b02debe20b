//! The counts of a flush, and the reasons why its batches ended.

use std::fmt;

/// What one flush held and became.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Draws logged: a rectangle, a list of vertices, a part of a mesh or a batch of a recording.
    pub entries: usize,
    /// Draws dropped for being wholly outside the view or the clip.
    pub culled: usize,
    /// Draws dropped for a NaN or infinite coordinate.
    pub skipped: usize,
    /// Passes.
    pub passes: usize,
    /// Batches of the first level.
    pub layout_batches: usize,
    /// Batches of the second level.
    pub material_batches: usize,
    /// Batches of the third level: draw calls.
    pub draw_calls: usize,
    /// Streamed vertex data.
    pub stream_bytes: usize,
    /// Uniform data.
    pub uniform_bytes: usize,
    pub(crate) breaks: [usize; BreakReason::ALL.len()],
}

impl Stats {
    /// How many draw calls ended for `reason`.
    pub fn ended_by(&self, reason: BreakReason) -> usize {
        self.breaks[reason as usize]
    }

    /// Each reason that ended a draw call, with its count. The counts add up to the draw calls.
    pub fn breaks(&self) -> impl Iterator<Item = (BreakReason, usize)> {
        BreakReason::ALL.into_iter().zip(self.breaks).filter(|&(_, count)| count > 0)
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "entries: {} (culled {}, skipped {})",
            self.entries, self.culled, self.skipped
        )?;
        writeln!(
            f,
            "passes: {}, layouts: {}, materials: {}, draws: {}",
            self.passes, self.layout_batches, self.material_batches, self.draw_calls
        )?;
        write!(f, "bytes: {} of vertices, {} of uniforms", self.stream_bytes, self.uniform_bytes)?;
        self.breaks().try_for_each(|(reason, count)| write!(f, "\nended by {reason}: {count}"))
    }
}

macro_rules! break_reasons {
    ($($(#[$doc:meta])* $reason:ident => $name:literal,)*) => {
        /// Why a draw call ended: the costliest difference between it and the next.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum BreakReason {
            $($(#[$doc])* $reason,)*
        }

        impl BreakReason {
            const ALL: [Self; [$($name),*].len()] = [$(Self::$reason),*];
        }

        impl fmt::Display for BreakReason {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$reason => $name,)* })
            }
        }
    };
}

break_reasons! {
    /// It was the last of the flush.
    Flush => "flush",
    /// The next is in another pass: a new target, or a clear.
    Pass => "pass",
    /// A layer reads what was drawn so far, to blur it or to blend with it.
    Backdrop => "backdrop",
    /// One of the two draws a layer or an effect, or they are in layers that cannot share a draw
    /// call.
    Layer => "layer",
    /// A texture's pixels change before the next.
    TextureUpdate => "texture update",
    /// The next could have joined an earlier draw call, but overlaps something in between.
    Overlap => "overlap",
    /// One of the two belongs to a recording.
    Recording => "recording",
    /// The next has another mesh, or another part of it.
    Mesh => "mesh",
    /// The next has another kind of geometry or number of layers.
    Layout => "layout",
    /// The next has another hook, combine rule, alpha test or lighting, or one of the two is many
    /// sprites that are spared the shader of the shapes in the other.
    Shader => "shader",
    /// The next has another texture or sampler.
    Texture => "texture",
    /// The next blends or masks colour differently.
    Blend => "blend",
    /// The next tests or writes depth differently.
    Depth => "depth",
    /// The next culls differently, or is mirrored.
    Cull => "cull",
    /// The next has other fog.
    Fog => "fog",
    /// The next has another clip or viewport.
    Clip => "clip",
    /// The next has another projection or other lights.
    Projection => "projection",
    /// The next has other numbers in its material.
    Uniforms => "uniforms",
    /// The next has another matrix.
    Modelview => "modelview",
    /// Batching is off.
    Unbatched => "unbatched",
}
