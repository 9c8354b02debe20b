//! Writing OBJ. Numbers print in the shortest form that reads back exactly.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;

use crate::files::assemble::flip_v;
use crate::files::error::Result;
use crate::files::save::Export;
use crate::{AlphaMode, VertexArray, Wrap};

const BANNER: &str = "# Written by Daybook";

pub(in crate::files) fn write(export: &Export, out: &mut dyn Write) -> Result<()> {
    let data = &*export.data;
    writeln!(out, "{BANNER}")?;
    if let Some(library) = &export.library {
        writeln!(out, "mtllib {library}")?;
    }
    for (vertex, p) in data.positions.iter().enumerate() {
        if export.origin == glam::DVec3::ZERO {
            write!(out, "v {} {} {}", p.x, p.y, p.z)?;
        } else {
            let far = export.origin + p.as_dvec3();
            write!(out, "v {} {} {}", far.x, far.y, far.z)?;
        }
        if let Some(rgb) = data.colors.get(vertex).map(|color| color.to_vec4()) {
            write!(out, " {:.4} {:.4} {:.4}", rgb.x, rgb.y, rgb.z)?;
        }
        writeln!(out)?;
    }
    for uv in data.uvs.iter().copied().map(flip_v) {
        writeln!(out, "vt {} {}", uv.x, uv.y)?;
    }
    for n in &data.normals {
        writeln!(out, "vn {} {} {}", n.x, n.y, n.z)?;
    }
    for (number, part) in export.baked.parts().iter().enumerate() {
        if export.library.is_some() {
            writeln!(out, "usemtl surface{number}")?;
        }
        let triangles = part.indices.start as usize / 3..part.indices.end as usize / 3;
        for triangle in &export.triangles()[triangles] {
            write!(out, "f")?;
            for i in triangle.map(|vertex| vertex + 1) {
                match (data.uvs.is_empty(), data.normals.is_empty()) {
                    (true, true) => write!(out, " {i}")?,
                    (false, true) => write!(out, " {i}/{i}")?,
                    (true, false) => write!(out, " {i}//{i}")?,
                    (false, false) => write!(out, " {i}/{i}/{i}")?,
                }
            }
            writeln!(out)?;
        }
    }
    Ok(())
}

/// The name and bytes of each texture of the model at `path`, and last of its material library.
/// A model without textures needs none.
pub(in crate::files) fn companions(
    baked: &VertexArray,
    path: &Path,
) -> Result<Vec<(String, Vec<u8>)>> {
    let stem = inert_name(&path.file_stem().unwrap_or_default().to_string_lossy());
    let (mut files, mut numbers) = (Vec::new(), HashMap::new());
    let mut library = Vec::new();
    writeln!(library, "{BANNER}")?;
    for (number, part) in baked.parts().iter().enumerate() {
        writeln!(library, "\nnewmtl surface{number}\nKd 1 1 1")?;
        let Some((surface, image)) = part.surface.zip(part.image.as_ref()) else { continue };
        let texture = *numbers.entry(image.id()).or_insert(files.len());
        let name = format!("{stem}-{texture}.png");
        let clamps = [surface.sampler.wrap_u, surface.sampler.wrap_v] == [Wrap::Clamp; 2];
        let options = if clamps { "-clamp on " } else { "" };
        writeln!(library, "map_Kd {options}{name}")?;
        if surface.alpha_mode != AlphaMode::Opaque {
            writeln!(library, "map_d {options}{name}")?;
        }
        if texture == files.len() {
            files.push((name, image.encode_png().map_err(io::Error::other)?));
        }
    }
    if !files.is_empty() {
        files.push((format!("{stem}.mtl"), library));
    }
    Ok(files)
}

/// `name`, with whatever OBJ or MTL could take for syntax written as `%` and its number.
fn inert_name(name: &str) -> String {
    let mut inert = String::new();
    for c in name.chars() {
        // A space would end the name after `.mtl`, and a leading one or a dash is not part of it.
        let is_inside = !inert.is_empty() && (c == '-' || c == ' ' && !name.contains('.'));
        if c.is_alphanumeric() || "._()".contains(c) || is_inside {
            inert.push(c);
        } else {
            write!(inert, "%{:02X}", u32::from(c)).expect("a string takes any text");
        }
    }
    inert
}
