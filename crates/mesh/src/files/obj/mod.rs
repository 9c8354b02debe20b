//! In OBJ a corner indexes its position, coordinates and normal separately. Here corners that agree
//! in everything come to share a vertex.

mod materials;
mod parse;
mod plain;
mod statements;
mod write;

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use self::materials::Material;
use self::parse::{Contents, Style};
pub(super) use self::write::{companions, write};
use super::assemble::{color_range, flip_v, into_mesh, loose_elements};
use super::context::Context;
use super::error::{Result, malformed};
use super::origin::recentred;
use super::text::{self, Lines};
use crate::data::block::{Block, area_vector};
use crate::{Color, Elements, ModelData, Primitive, VertexData};

/// Consecutive faces with one style.
struct Run {
    faces: Range<usize>,
    end_corner: usize,
    style: Style,
    material: Material,
}

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<ModelData> {
    let text = text::decode(bytes);
    // Zeros are what a crash leaves of a file that was being written.
    if Lines::new(&text).next().is_none() {
        return Err(malformed("the file has nothing but blanks or zeros"));
    }
    let mut parsed = parse::parse(&text, context)?;
    let (materials, images) = materials::load(&parsed, context)?;
    let mut block = Block { ends: std::mem::take(&mut parsed.ends), ..Block::default() };
    let origin;
    (origin, block.vertices.positions) = recentred(&std::mem::take(&mut parsed.positions));
    block.vertices.indices = std::mem::take(&mut parsed.corners[0]);
    let colors = vertex_colors(&parsed.colors);
    let loose = lines_and_points(&block, &parsed, &colors)?;

    let ends = parsed.styles.iter().skip(1).map(|&(first, _)| first).chain([block.len()]);
    let runs = parsed.styles.iter().zip(ends).map(|(&(first, style), end)| Run {
        faces: first..end,
        end_corner: block.span(first..end).end,
        style,
        material: style.material.map_or(Material::PLAIN, |number| materials[number]),
    });
    let runs: Vec<Run> = runs.collect();

    // Colours and normals go by the file's own vertex numbers, which the first split changes.
    let colors = corner_colors(&block, &colors, &runs);
    set_normals(&mut block, &parsed, &runs);
    block.vertices.colors = block.split(&colors);
    set_uvs(&mut block, &parsed, &runs);
    for run in &runs {
        block.change_surface(run.faces.start, run.material.surface);
    }
    let faces = Primitive::new(into_mesh(block, images)?, None);
    Ok(ModelData::of_primitives([faces].into_iter().chain(loose).collect(), origin))
}

fn vertex_colors(given: &[Vec3]) -> Vec<Option<Color>> {
    let range = color_range(given.iter().map(|rgb| rgb.max_element()));
    let color = |rgb: &Vec3| {
        (rgb.min_element() >= 0.0).then(|| Color::from_vec4((rgb / range).extend(1.0)))
    };
    given.iter().map(color).collect()
}

fn lines_and_points(
    block: &Block,
    parsed: &Contents,
    colors: &[Option<Color>],
) -> Result<Vec<Primitive>> {
    if parsed.lines.is_empty() && parsed.points.is_empty() {
        return Ok(Vec::new());
    }
    let mut vertices =
        VertexData { positions: block.vertices.positions.clone(), ..VertexData::default() };
    if !colors.is_empty() {
        vertices.colors = colors.iter().map(|color| color.unwrap_or(Color::WHITE)).collect();
        vertices.colors.resize(vertices.positions.len(), Color::WHITE);
    }
    let lines = loose_elements(&vertices, &parsed.lines, Elements::Lines)?;
    Ok(lines
        .into_iter()
        .chain(loose_elements(&vertices, &parsed.points, Elements::Points)?)
        .collect())
}

/// The file's normals; failing those, the mean over a smoothing group; failing that, zero.
fn set_normals(block: &mut Block, parsed: &Contents, runs: &[Run]) {
    if runs.iter().all(|run| !run.style.has_normals && run.style.smoothing_group == 0) {
        return;
    }
    let mut sums = FxHashMap::<(u32, u32), DVec3>::default();
    for run in runs.iter().filter(|run| !run.style.has_normals && run.style.smoothing_group != 0) {
        for corners in run.faces.clone().map(|face| block.corners(face)) {
            let area = area_vector(corners.iter().map(|&v| block.vertices.positions[v as usize]));
            for &vertex in corners {
                *sums.entry((run.style.smoothing_group, vertex)).or_default() += area;
            }
        }
    }

    block.vertices.normals = block.split_by(|corner, vertex| {
        let style = run_of(runs, corner).style;
        if style.has_normals {
            return parsed.normals[parsed.corners[2][corner] as usize];
        }
        let sum = sums.get(&(style.smoothing_group, vertex));
        sum.map_or(Vec3::ZERO, |sum| sum.normalize_or_zero().as_vec3())
    });
}

/// A vertex's own colour replaces its material's, which exporters then leave at some grey.
fn corner_colors(block: &Block, given: &[Option<Color>], runs: &[Run]) -> Vec<Color> {
    if given.is_empty() && runs.iter().all(|run| run.material.color == Color::WHITE) {
        return Vec::new();
    }
    let color = |(corner, &vertex): (usize, &u32)| {
        let of_material = run_of(runs, corner).material.color;
        let own = given.get(vertex as usize).copied().flatten();
        own.map_or(of_material, |own| Color { a: of_material.a, ..own })
    };
    block.vertices.indices.iter().enumerate().map(color).collect()
}

fn set_uvs(block: &mut Block, parsed: &Contents, runs: &[Run]) {
    if runs.iter().all(|run| !run.style.has_uvs) {
        return;
    }

    block.vertices.uvs = block.split_by(|corner, _| {
        let Run { style, material, .. } = run_of(runs, corner);
        if !style.has_uvs {
            return Vec2::ZERO;
        }
        let uv = parsed.uvs[parsed.corners[1][corner] as usize];
        flip_v(uv * material.uv_scale + material.uv_offset)
    });
}

fn run_of(runs: &[Run], corner: usize) -> &Run {
    &runs[runs.partition_point(|run| run.end_corner <= corner)]
}
