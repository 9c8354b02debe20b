//! Little-endian PLY, with the column names that Blender and MeshLab both read.

use std::io::Write;

use ply_rs_bw::ply::{
    Addable, DefaultElement, ElementDef, Encoding, Header, PropertyDef, PropertyType, ScalarType,
};
use ply_rs_bw::writer::Writer;

use crate::files::assemble::flip_v;
use crate::files::error::Result;
use crate::files::save::Export;

pub(in crate::files) fn write(export: &Export, mut out: &mut dyn Write) -> Result<()> {
    Writer::<DefaultElement>::new().write_header(&mut out, &header(export))?;
    let data = &*export.data;
    let mut row = Vec::new();
    for (vertex, position) in data.positions.iter().enumerate() {
        let normal = data.normals.get(vertex).into_iter().flat_map(|normal| normal.to_array());
        let uv = data.uvs.get(vertex).into_iter().flat_map(|&uv| flip_v(uv).to_array());
        row.clear();
        match is_far(export) {
            true => row.extend(
                (export.origin + position.as_dvec3())
                    .to_array()
                    .map(f64::to_le_bytes)
                    .as_flattened(),
            ),
            false => row.extend(position.to_array().map(f32::to_le_bytes).as_flattened()),
        }
        row.extend(normal.chain(uv).flat_map(f32::to_le_bytes));
        row.extend(data.colors.get(vertex).into_iter().flat_map(|color| color.to_array()));
        out.write_all(&row)?;
    }
    for triangle in export.triangles() {
        out.write_all(&[3])?;
        out.write_all(triangle.map(u32::to_le_bytes).as_flattened())?;
    }
    Ok(())
}

/// Whether the positions need 64 bits.
fn is_far(export: &Export) -> bool {
    export.origin != glam::DVec3::ZERO
}

fn header(export: &Export) -> Header {
    let has = export.baked.channels();
    let mut vertex = ElementDef::new("vertex".into());
    vertex.count = export.baked.vertex_count();
    for (present, scalar, names) in [
        (true, if is_far(export) { ScalarType::Double } else { ScalarType::Float }, "x y z"),
        (has.normal, ScalarType::Float, "nx ny nz"),
        (has.uv, ScalarType::Float, "s t"),
        (has.color, ScalarType::UChar, "red green blue alpha"),
    ] {
        for name in names.split(' ').filter(|_| present) {
            let data_type = PropertyType::Scalar(scalar.clone());
            vertex.properties.add(PropertyDef::new(name.into(), data_type));
        }
    }
    let mut face = ElementDef::new("face".into());
    face.count = export.baked.triangle_count();
    let corners = PropertyType::List(ScalarType::UChar, ScalarType::Int);
    face.properties.add(PropertyDef::new("vertex_indices".into(), corners));

    let mut header = Header::new();
    header.encoding = Encoding::BinaryLittleEndian;
    header.comments.push("Written by Daybook".into());
    header.elements.add(vertex);
    header.elements.add(face);
    header
}
