//! In OBJ a corner indexes its position, coordinates and normal separately. `tobj` resolves the
//! indices; here corners that agree in everything come to share a vertex.

mod feed;
mod materials;
mod pieces;
mod statements;
mod write;

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use self::feed::Style;
use self::materials::Material;
pub(super) use self::write::{companions, write};
use super::assemble::{color_range, flip_v, into_mesh};
use super::context::Context;
use super::error::{Result, malformed};
use super::text::{self, Lines};
use crate::data::block::{Block, area_vector};
use crate::{Color, Mesh};

/// Consecutive faces with one style.
struct Run {
    faces: Range<usize>,
    end_corner: usize,
    style: Style,
    material: Material,
}

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Mesh> {
    let text = text::decode(bytes);
    // Zeros are what a crash leaves of a file that was being written.
    if Lines::new(&text).next().is_none() {
        return Err(malformed("the file has nothing but blanks or zeros"));
    }
    let (mut parsed, outline) = feed::parse(&text, context)?;
    let (materials, images) = materials::load(&outline, context)?;

    let mut block = Block { ends: outline.ends, ..Block::default() };
    block.vertices.positions = bytemuck::cast_slice(&std::mem::take(&mut parsed.positions)).into();
    block.vertices.indices = std::mem::take(&mut parsed.indices);
    let ends = outline.styles.iter().skip(1).map(|&(first, _)| first).chain([block.len()]);
    let runs = outline.styles.iter().zip(ends).map(|(&(first, style), end)| Run {
        faces: first..end,
        end_corner: block.span(first..end).end,
        style,
        material: style.material.map_or(Material::PLAIN, |number| materials[number]),
    });
    let runs: Vec<Run> = runs.collect();

    // Colours and normals go by the file's own vertex numbers, which the first split changes.
    let colors = corner_colors(&block, outline.has_colors.then_some(&parsed.vertex_color), &runs);
    set_normals(&mut block, &parsed, &runs);
    block.vertices.colors = block.split(&colors);
    set_uvs(&mut block, &parsed, &runs);
    for run in &runs {
        block.change_surface(run.faces.start, run.material.surface);
    }
    into_mesh(block, images)
}

/// The file's normals; failing those, the mean over a smoothing group; failing that, zero.
fn set_normals(block: &mut Block, parsed: &tobj::Mesh, runs: &[Run]) {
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
    let given: &[Vec3] = bytemuck::cast_slice(&parsed.normals);
    block.vertices.normals = block.split_by(|corner, vertex| {
        let style = run_of(runs, corner).style;
        if style.has_normals {
            return given[parsed.normal_indices[corner] as usize];
        }
        let sum = sums.get(&(style.smoothing_group, vertex));
        sum.map_or(Vec3::ZERO, |sum| sum.normalize_or_zero().as_vec3())
    });
}

/// A vertex's own colour replaces its material's, which exporters then leave at some grey.
fn corner_colors(block: &Block, vertex_colors: Option<&Vec<f32>>, runs: &[Run]) -> Vec<Color> {
    if vertex_colors.is_none() && runs.iter().all(|run| run.material.color == Color::WHITE) {
        return Vec::new();
    }
    let components = vertex_colors.map_or(&[][..], Vec::as_slice);
    let range = color_range(components.iter().copied());
    let given: &[Vec3] = bytemuck::cast_slice(components);
    let color = |(corner, &vertex): (usize, &u32)| {
        let of_material = run_of(runs, corner).material.color;
        match given.get(vertex as usize) {
            Some(rgb) if rgb.min_element() >= 0.0 => {
                Color { a: of_material.a, ..Color::from_vec4((rgb / range).extend(1.0)) }
            }
            _ => of_material,
        }
    };
    block.vertices.indices.iter().enumerate().map(color).collect()
}

fn set_uvs(block: &mut Block, parsed: &tobj::Mesh, runs: &[Run]) {
    if runs.iter().all(|run| !run.style.has_uvs) {
        return;
    }
    let given: &[Vec2] = bytemuck::cast_slice(&parsed.texcoords);
    block.vertices.uvs = block.split_by(|corner, _| {
        let Run { style, material, .. } = run_of(runs, corner);
        if !style.has_uvs {
            return Vec2::ZERO;
        }
        let uv = given[parsed.texcoord_indices[corner] as usize];
        flip_v(uv * material.uv_scale + material.uv_offset)
    });
}

fn run_of(runs: &[Run], corner: usize) -> &Run {
    &runs[runs.partition_point(|run| run.end_corner <= corner)]
}
