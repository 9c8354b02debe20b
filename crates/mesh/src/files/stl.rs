//! STL is a list of triangles. Its stored normals are often zero or wrong, so winding alone counts.
//!
//! Many binary files begin with the word "solid" too, so the size tells the two forms apart.
//! `stl_io` only writes: it trusts that word and the header's count, and stops after the first
//! solid of a text.

use std::io::Write;

use glam::{DVec3, Vec3};

use super::assemble::{check_triangles, end_face, into_mesh};
use super::context::Context;
use super::error::{Result, malformed};
use super::origin::{recentre, recentred};
use super::save::Export;
use super::text::{self, Lines, first_word, number, quoted};
use crate::data::block::{Block, area_vector};
use crate::{ModelData, Primitive};

const TITLE_BYTES: u64 = 80;
const HEADER_BYTES: u64 = TITLE_BYTES + 4;
const TRIANGLE_BYTES: u64 = 50;

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<ModelData> {
    let count = bytes.get(TITLE_BYTES as usize..).and_then(<[u8]>::first_chunk);
    let count = count.map(|&count| u64::from(u32::from_le_bytes(count)));
    let size_fits = count.is_some_and(|count| binary_size(count) == bytes.len() as u64);
    let (mut block, origin) = match count {
        _ if !size_fits && looks_like_text(bytes) => read_text(&text::decode(bytes), context)?,
        Some(count) => read_binary(bytes, count, context)?,
        None => return Err(malformed("the file has no facets, and is too short for binary STL")),
    };
    block.vertices.indices = (0..block.vertices.positions.len() as u32).collect();
    Ok(ModelData::of_primitives(vec![Primitive::new(into_mesh(block, Vec::new())?, None)], origin))
}

fn binary_size(triangles: u64) -> u64 {
    HEADER_BYTES + triangles * TRIANGLE_BYTES
}

fn looks_like_text(bytes: &[u8]) -> bool {
    let start = text::decode(&bytes[..bytes.len().min(4096)]).to_lowercase();
    start.contains("endsolid") || (start.contains("facet") && start.contains("vertex"))
}

fn read_binary(bytes: &[u8], mut count: u64, context: &mut Context) -> Result<(Block, DVec3)> {
    match (bytes.len() as u64).checked_sub(binary_size(count)) {
        // Some exporters end with a few bytes of padding.
        Some(0..TRIANGLE_BYTES) => {}
        Some(extra) if count > 0 && !extra.is_multiple_of(TRIANGLE_BYTES) => {
            context.note(format!("{extra} bytes after the last triangle were left out"));
        }
        // An exporter that streams its triangles may never go back to fill in their number.
        Some(extra) if extra.is_multiple_of(TRIANGLE_BYTES) => {
            let held = count + extra / TRIANGLE_BYTES;
            context.note(format!("the header counts {count} triangles, but the file holds {held}"));
            count = held;
        }
        _ => {
            let (needed, found) = (binary_size(count), bytes.len());
            return Err(malformed(format!(
                "the header claims {count} triangles, which take {needed} bytes, \
                 but the file has {found}"
            )));
        }
    }
    check_triangles(count)?;
    let ends = (1..=count as u32).map(|face| 3 * face).collect();
    let mut block = Block { ends, ..Block::default() };
    let triangles = bytes[HEADER_BYTES as usize..].as_chunks::<{ TRIANGLE_BYTES as usize }>().0;
    // Each has a normal, three corners, and two spare bytes.
    let corners =
        triangles[..count as usize].iter().flat_map(|triangle| &triangle.as_chunks::<12>().0[1..]);
    let number = |corner: &[u8; 12], axis: usize| f32::from_le_bytes(corner.as_chunks().0[axis]);
    block.vertices.positions =
        corners.map(|it| Vec3::new(number(it, 0), number(it, 1), number(it, 2))).collect();
    let origin = recentre(&mut block.vertices.positions);
    Ok((block, origin))
}

fn read_text(text: &str, context: &mut Context) -> Result<(Block, DVec3)> {
    let mut reader = TextReader::default();
    for (number, line) in Lines::new(text) {
        reader.read_line(line).map_err(|error| error.at_line(number))?;
    }
    if reader.facet_start.is_some() {
        return Err(malformed("the file ends in the middle of a facet"));
    }
    if reader.in_solid {
        context.note("there is no `endsolid`, so the file may have been cut short");
    }
    let origin;
    (origin, reader.block.vertices.positions) = recentred(&reader.positions);
    Ok((reader.block, origin))
}

#[derive(Default)]
struct TextReader {
    block: Block,
    positions: Vec<DVec3>,
    in_solid: bool,
    /// The first vertex of the facet that is open.
    facet_start: Option<usize>,
}

impl TextReader {
    fn read_line(&mut self, mut line: &str) -> Result<()> {
        let positions = &mut self.positions;
        while !line.is_empty() {
            let word;
            (word, line) = first_word(line);
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            match self.facet_start {
                Some(_) if is("vertex") => positions.push(take_vector(&mut line)?),
                // The normal may be missing or unreadable.
                Some(_) if is("normal") => line = skip_to(line, &["outer"]),
                Some(_) if is("outer") || is("loop") || is("endloop") => {}
                Some(start) if is("endfacet") => {
                    let corners = positions.len() - start;
                    if corners < 3 {
                        return Err(malformed(format!("a facet has only {corners} vertices")));
                    }
                    end_face(&mut self.block.ends, corners)?;
                    self.facet_start = None;
                }
                None if is("facet") => self.facet_start = Some(positions.len()),
                // A name follows, or a colour for the whole solid.
                None if is("solid") || is("endsolid") || is("end") || is("color") => {
                    self.in_solid = is("solid") || is("color");
                    line = skip_to(line, &["facet", "normal"]);
                }
                _ => return Err(malformed(format!("{} does not belong here", quoted(word)))),
            }
        }
        Ok(())
    }
}

/// The line from `keywords` on, or nothing if it lacks them.
fn skip_to<'a>(mut line: &'a str, keywords: &[&str]) -> &'a str {
    let begins = |line: &str| {
        let mut words = line.split_whitespace();
        keywords.iter().all(|keyword| words.next().is_some_and(|w| w.eq_ignore_ascii_case(keyword)))
    };
    while !line.is_empty() && !begins(line) {
        line = first_word(line).1;
    }
    line
}

fn take_vector(line: &mut &str) -> Result<DVec3> {
    let mut take = || {
        let word;
        (word, *line) = first_word(line);
        if word.is_empty() { Err(malformed("a vertex needs three numbers")) } else { number(word) }
    };
    Ok(DVec3::new(take()?, take()?, take()?))
}

pub(super) fn write(export: &Export, mut out: &mut dyn Write) -> Result<()> {
    let triangles = export.triangles().iter().map(|corners| {
        let points = corners.map(|vertex| export.data.positions[vertex as usize]);
        stl_io::Triangle {
            normal: stl_io::Normal::new(area_vector(points).normalize_or_zero().as_vec3().into()),
            vertices: points
                .map(|point| stl_io::Vertex::new((point + export.origin.as_vec3()).into())),
        }
    });
    Ok(stl_io::write_stl(&mut out, triangles)?)
}
