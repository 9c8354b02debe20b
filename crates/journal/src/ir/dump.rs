//! Prints batches as a tree, for people to read.

use std::fmt::{Display, Formatter, Result};

use super::{Batches, Call, Geometry, LayoutBatch, MaterialBatch, Pass, Topology};
use crate::{Blend, Cull, Depth, PixelRect};

impl Display for Batches {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        for pass in self.passes() {
            write_pass(f, pass)?;
            for layout in self.layouts(pass) {
                write_layout(f, layout)?;
                for material in self.materials(layout) {
                    write_material(f, self, material, pass)?;
                    for draw in self.draws(material) {
                        writeln!(
                            f,
                            "      draw {}; ended by: {}",
                            describe(&draw.call),
                            draw.ended_by
                        )?;
                    }
                }
            }
        }
        write!(f, "{}", self.stats())
    }
}

fn write_pass(f: &mut Formatter<'_>, pass: &Pass) -> Result {
    let name = match pass.target {
        Some(_) if !pass.color.is_used => "shadows",
        Some(_) => "target",
        None => "screen",
    };
    write!(f, "pass: {name} {}x{}", pass.size_px.x, pass.size_px.y)?;
    if let Some(color) = pass.color.clear {
        write!(
            f,
            ", clear {:08x}",
            u32::from_be_bytes(color.map(|it| (it * 255.0).round() as u8))
        )?;
    }
    writeln!(f, "{}", if pass.depth.clear.is_some() { ", clear depth" } else { "" })
}

fn write_layout(f: &mut Formatter<'_>, layout: &LayoutBatch) -> Result {
    match &layout.geometry {
        Geometry::Streamed => write!(f, "  layout: streamed")?,
        Geometry::Mesh(array) => write!(f, "  layout: mesh of {} vertices", array.vertex_count())?,
    }
    let recorded = if layout.is_recorded { ", recorded" } else { "" };
    writeln!(f, ", layers {}{recorded}", layout.layers)
}

fn write_material(
    f: &mut Formatter<'_>,
    batches: &Batches,
    material: &MaterialBatch,
    pass: &Pass,
) -> Result {
    let pipeline = &material.pipeline;
    write!(
        f,
        "    material: blend {}",
        blend_name(pipeline.blend.unwrap_or(Blend::REPLACE.rules))
    )?;
    let sampled = batches.textures(material).chunk_by(|a, b| a.storage.id() == b.storage.id());
    for texture in sampled.map(|same| &same[0]).filter(|texture| texture.sampler.is_some()) {
        let size_px = texture.storage.size_px();
        write!(f, ", texture {}x{}", size_px.x, size_px.y)?;
    }
    if pipeline.topology != Topology::Triangles {
        write!(f, ", {:?}", pipeline.topology)?;
    }
    if pipeline.depth != Depth::OFF {
        write!(
            f,
            ", depth {:?}{}",
            pipeline.depth.compare,
            if pipeline.depth.write { " and write" } else { "" }
        )?;
    }
    if pipeline.cull != Cull::None {
        write!(f, ", cull {:?}", pipeline.cull)?;
    }
    if material.scissor != PixelRect::of_size(pass.size_px) {
        let PixelRect { origin, size } = material.scissor;
        write!(f, ", scissor {}x{} at {origin}", size.x, size.y)?;
    }
    writeln!(f, "{}", if material.shader.is_some() { ", hook" } else { "" })
}

fn blend_name(rules: [crate::BlendRule; 2]) -> &'static str {
    let named = [
        (Blend::OVER, "over"),
        (Blend::REPLACE, "replace"),
        (Blend::ADD, "add"),
        (Blend::MULTIPLY, "multiply"),
        (Blend::SCREEN, "screen"),
        (Blend::ERASE, "erase"),
    ];
    named.iter().find(|(blend, _)| blend.rules == rules).map_or("custom", |(_, name)| name)
}

fn describe(call: &Call) -> String {
    match call {
        Call::Quads { count } => format!("{count} quads or triangles"),
        Call::Vertices { count } => format!("{count} vertices"),
        Call::Mesh { indices, instances } => {
            format!("{instances} instances of {} indices", indices.len())
        }
    }
}
