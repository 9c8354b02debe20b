//! STL is a list of triangles. Its stored normals are often zero or wrong, so winding alone counts.
//!
//! `stl_io` reads and writes the binary form. It tells the two forms apart by the word "solid",
//! which begins many binary files too, so the size decides here. Its text reader stops silently
//! after the first solid, and refuses nameless solids, capitals and NaN normals, so text is read
//! here as well.

use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};

use glam::Vec3;

use super::assemble::{check_triangles, end_face, into_mesh};
use super::context::Context;
use super::error::{Result, malformed};
use super::save::Export;
use super::text::{self, Lines, first_word, number, quoted};
use crate::Mesh;
use crate::data::block::{Block, area_vector};

const TITLE_BYTES: u64 = 80;
const HEADER_BYTES: u64 = TITLE_BYTES + 4;
const TRIANGLE_BYTES: u64 = 50;

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Mesh> {
    let count = bytes.get(TITLE_BYTES as usize..).and_then(<[u8]>::first_chunk);
    let count = count.map(|&count| u64::from(u32::from_le_bytes(count)));
    let size_fits = count.is_some_and(|count| binary_size(count) == bytes.len() as u64);
    let mut block = match count {
        _ if !size_fits && looks_like_text(bytes) => read_text(&text::decode(bytes), context)?,
        Some(count) => read_binary(bytes, count, context)?,
        None => return Err(malformed("the file has no facets, and is too short for binary STL")),
    };
    block.vertices.indices = (0..block.vertices.positions.len() as u32).collect();
    into_mesh(block, Vec::new())
}

fn binary_size(triangles: u64) -> u64 {
    HEADER_BYTES + triangles * TRIANGLE_BYTES
}

fn looks_like_text(bytes: &[u8]) -> bool {
    let start = text::decode(&bytes[..bytes.len().min(4096)]).to_lowercase();
    start.contains("endsolid") || (start.contains("facet") && start.contains("vertex"))
}

fn read_binary(bytes: &[u8], count: u64, context: &mut Context) -> Result<Block> {
    match (bytes.len() as u64).checked_sub(binary_size(count)) {
        // Some exporters end with a few bytes of padding.
        Some(0..TRIANGLE_BYTES) => {}
        Some(extra) if count > 0 && !extra.is_multiple_of(TRIANGLE_BYTES) => {
            context.note(format!("{extra} bytes after the last triangle were left out"));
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
    block.vertices.positions.reserve_exact(3 * count as usize);
    for triangle in stl_io::create_stl_reader(&mut Untitled(Cursor::new(bytes)))? {
        block.vertices.positions.extend(triangle?.vertices.map(|vertex| Vec3::from(vertex.0)));
    }
    Ok(block)
}

/// A binary STL whose title reads as blank lines, so that it cannot be taken for text.
struct Untitled<'a>(Cursor<&'a [u8]>);

impl Read for Untitled<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let title_left = TITLE_BYTES.saturating_sub(self.0.position()) as usize;
        let read = self.0.read(buffer)?;
        buffer[..read.min(title_left)].fill(b'\n');
        Ok(read)
    }
}

impl Seek for Untitled<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

fn read_text(text: &str, context: &mut Context) -> Result<Block> {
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
    Ok(reader.block)
}

#[derive(Default)]
struct TextReader {
    block: Block,
    in_solid: bool,
    /// The first vertex of the facet that is open.
    facet_start: Option<usize>,
}

impl TextReader {
    fn read_line(&mut self, mut line: &str) -> Result<()> {
        let positions = &mut self.block.vertices.positions;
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

fn take_vector(line: &mut &str) -> Result<Vec3> {
    let mut take = || {
        let word;
        (word, *line) = first_word(line);
        if word.is_empty() { Err(malformed("a vertex needs three numbers")) } else { number(word) }
    };
    Ok(glam::DVec3::new(take()?, take()?, take()?).as_vec3())
}

pub(super) fn write(export: &Export, mut out: &mut dyn Write) -> Result<()> {
    let triangles = export.triangles().iter().map(|corners| {
        let points = corners.map(|vertex| export.data.positions[vertex as usize]);
        stl_io::Triangle {
            normal: stl_io::Normal::new(area_vector(points).normalize_or_zero().as_vec3().into()),
            vertices: points.map(|point| stl_io::Vertex::new(point.into())),
        }
    });
    Ok(stl_io::write_stl(&mut out, triangles)?)
}
