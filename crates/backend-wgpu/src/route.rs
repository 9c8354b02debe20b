//! Chooses how a flush gets into a host's pass: straight, unless that would change the picture.

use daybook_journal::ir::{Batches, Pass, Step};
use rustc_hash::FxHashSet;
use wgpu::TextureFormat;

use crate::targets::Formats;

/// The most memory that drawing straight into the host's pass may cost in copies of textures.
const MAX_COPIED_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// The draws go into the host's pass, and meet its colour and depth.
    Direct,
    /// The draws go into a canvas, which is blended over the host's colour, or `replaces` it.
    Composite { replaces: bool },
}

pub(crate) fn route(batches: &Batches, host: Formats) -> Route {
    let screen_passes = || batches.passes().filter(|pass| pass.target.is_none());
    // Nothing can read the host's pass while it is drawn.
    let is_read = batches.screen_reads().next().is_some();
    if !is_read
        && screen_passes().all(|pass| fits(pass, host))
        && copied_bytes(batches) <= MAX_COPIED_BYTES
    {
        Route::Direct
    } else {
        Route::Composite { replaces: screen_passes().any(|pass| pass.color.clear.is_some()) }
    }
}

fn fits(pass: &Pass, host: Formats) -> bool {
    matches!(host.color, Some(TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm))
        && (host.has_depth() || !pass.depth.is_used)
}

/// The host's pass comes after all of ours, so a texture that is written after the screen has
/// sampled it must be copied first. This adds up those copies.
fn copied_bytes(batches: &Batches) -> u64 {
    let (mut sampled, mut bytes) = (FxHashSet::default(), 0);
    for [step, next] in batches.steps().array_windows() {
        if let Step::Pass(pass @ Pass { target: None, .. }) = step {
            let materials =
                batches.layouts(pass).iter().flat_map(|layout| batches.materials(layout));
            let bindings = materials.flat_map(|material| batches.textures(material));
            sampled.extend(bindings.map(|binding| binding.storage.id()));
        }
        let written = match next {
            Step::Upload(revision) => Some(revision.storage()),
            Step::Pass(pass) => pass.target.as_ref(),
            Step::Copy(copy) => Some(&copy.to),
            _ => None,
        };
        if let Some(storage) = written.filter(|storage| sampled.remove(&storage.id())) {
            let layer_bytes = storage.size_px().as_u64vec2().element_product()
                * storage.format().pixel_bytes() as u64;
            bytes += layer_bytes * u64::from(storage.array_layers().unwrap_or(1));
        }
    }
    bytes
}
