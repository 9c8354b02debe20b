//! Reads the statements of an OBJ file into lists, and checks every index.

use std::collections::HashMap;

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::plain::{self, Face};
use super::statements::{Statement, Statements, without_comment};
use crate::files::assemble::{SHORT_FACES, check_triangles, check_vertices, end_face};
use crate::files::context::Context;
use crate::files::error::{Result, malformed};
use crate::files::text::{number, quoted};

/// The lists that a corner's three indices point into.
const LISTS: [&str; 3] = ["vertex", "texture coordinate", "normal"];

/// What consecutive faces have in common.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Style {
    /// A value of [`Contents::materials`].
    pub material: Option<usize>,
    /// Zero is flat.
    pub smoothing_group: u32,
    pub has_uvs: bool,
    pub has_normals: bool,
}

/// All that a file says. Indices count from 0.
#[derive(Default)]
pub(super) struct Contents {
    pub positions: Vec<DVec3>,
    /// It ends with the last vertex that has a colour. A negative one stands for none.
    pub colors: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// Each corner's index into each of the [`LISTS`]. Where its style lacks a list, it means
    /// nothing.
    pub corners: [Vec<u32>; 3],
    /// Where each face's corners end.
    pub ends: Vec<u32>,
    /// Each face at which the style changes, and what to.
    pub styles: Vec<(usize, Style)>,
    /// The two vertices of each line, and the vertex of each point.
    pub lines: Vec<u32>,
    pub points: Vec<u32>,
    /// The materials in use, numbered in order of appearance.
    pub materials: HashMap<String, usize>,
    /// The arguments of each `mtllib`.
    pub libraries: Vec<String>,
}

pub(super) fn parse(text: &str, context: &mut Context) -> Result<Contents> {
    let mut parser = Parser::default();
    for statement in Statements::new(text) {
        let read = parser.read_plain(&statement.text).unwrap_or_else(|| parser.read(&statement));
        let lengths = parser.lengths().into_iter();
        read.and_then(|()| check_vertices(lengths.fold(0, u64::max)))
            .map_err(|error| error.at_line(statement.line))?;
    }
    parser.check_indices()?;
    parser.finish(context)
}

#[derive(Default)]
struct Parser {
    contents: Contents,
    style: Style,
    /// The highest index into each list, and its line. A face may come before its vertices.
    highest: [(u64, usize); 3],
    has_short_faces: bool,
    has_free_forms: bool,
    first_unknown: Option<(usize, String)>,
}

impl Parser {
    #[inline]
    fn read_plain(&mut self, text: &str) -> Option<Result<()>> {
        match text.as_bytes() {
            [b'v', b' ', ..] => self.contents.positions.push(plain::numbers(&text[2..])?.into()),
            [b'v', b't', b' ', ..] => {
                self.contents.uvs.push(DVec2::from(plain::numbers(&text[3..])?).as_vec2());
            }
            [b'v', b'n', b' ', ..] => {
                self.contents.normals.push(DVec3::from(plain::numbers(&text[3..])?).as_vec3());
            }
            [b'f', b' ', ..] => {
                let (face, first) =
                    (Face::read(&text[2..], self.lengths())?, self.contents.corners[0].len());
                let has = face.corners()[0].map(|index| index > 0);
                for (list, indices) in
                    self.contents.corners.iter_mut().enumerate().filter(|(list, _)| has[*list])
                {
                    indices.resize(first, 0);
                    indices.extend(face.corners().iter().map(|corner| corner[list] - 1));
                }
                return Some(self.end_face(face.corners().len(), has));
            }
            _ => return None,
        }
        Some(Ok(()))
    }

    fn read(&mut self, statement: &Statement) -> Result<()> {
        let (keyword, rest) = statement.split();
        let (arguments, line) = (without_comment(rest), statement.line);
        // Splitting at ASCII alone is much the faster, and a word processor's spaces are rare.
        let spaced = (!arguments.is_ascii()).then(|| arguments.replace(char::is_whitespace, " "));
        let arguments = spaced.as_deref().unwrap_or(arguments);
        match &*keyword {
            "v" => self.position(arguments)?,
            "vt" => match numbers::<2>(arguments)? {
                (_, 0) => return Err(malformed("a texture coordinate has too few numbers")),
                ([u, v], _) => self.contents.uvs.push(Vec2::new(u as f32, v as f32)),
            },
            "vn" => match numbers::<3>(arguments)? {
                (normal, 3..) => self.contents.normals.push(DVec3::from(normal).as_vec3()),
                _ => return Err(malformed("a normal has too few numbers")),
            },
            "f" | "fo" => self.face(arguments, line)?,
            "l" => {
                let vertices = self.vertices(arguments, line)?;
                self.contents.lines.extend(vertices.windows(2).flatten());
                check_triangles(self.contents.lines.len() as u64 / 2)?;
            }
            "p" => {
                let vertices = self.vertices(arguments, line)?;
                self.contents.points.extend(vertices);
                check_triangles(self.contents.points.len() as u64)?;
            }
            "s" => {
                self.style.smoothing_group =
                    arguments.parse().unwrap_or((arguments == "on").into());
            }
            "usemtl" => {
                let materials = &mut self.contents.materials;
                let next = materials.len();
                self.style.material =
                    (!rest.is_empty()).then(|| *materials.entry(rest.into()).or_insert(next));
            }
            "mtllib" => self.contents.libraries.push(rest.into()),
            "vp" | "cstype" | "deg" | "bmat" | "step" | "curv" | "curv2" | "surf" | "parm"
            | "trim" | "hole" | "scrv" | "sp" | "end" | "con" => self.has_free_forms = true,
            "o" | "g" | "mg" | "lod" | "bevel" | "c_interp" | "d_interp" | "usemap" | "maplib"
            | "shadow_obj" | "trace_obj" | "ctech" | "stech" => {}
            // Passing over a damaged vertex would renumber all that follow it.
            _ if is_stray_number(&keyword) => {
                return Err(malformed(format!("{} is not a statement", quoted(&statement.text))));
            }
            _ if self.first_unknown.is_some() => {}
            _ => self.first_unknown = Some((line, quoted(&keyword))),
        }
        Ok(())
    }

    fn lengths(&self) -> [u64; 3] {
        let Contents { positions, uvs, normals, .. } = &self.contents;
        [positions.len(), uvs.len(), normals.len()].map(|length| length as u64)
    }

    fn position(&mut self, arguments: &str) -> Result<()> {
        let ([x, y, z, r, g, b, _], count) = numbers(arguments)?;
        let Contents { positions, colors, .. } = &mut self.contents;
        match count {
            // A fourth number is a weight, which only free-form surfaces use.
            3 | 4 => {}
            6 | 7 => {
                colors.resize(positions.len(), Vec3::NEG_ONE);
                colors.push(DVec3::new(r, g, b).as_vec3());
            }
            _ => {
                let problem = "a vertex needs x y z, or x y z r g b, but has";
                return Err(malformed(format!("{problem} {}", quoted(arguments))));
            }
        }
        positions.push(DVec3::new(x, y, z));
        Ok(())
    }

    fn face(&mut self, arguments: &str, line: usize) -> Result<()> {
        let (first, mut all_have) = (self.contents.corners[0].len(), [true; 3]);
        let mut end = first;
        for corner in arguments.split_ascii_whitespace() {
            for (list, index) in self.corner(corner, line)?.into_iter().enumerate() {
                all_have[list] &= index.is_some();
                if let Some(index) = index {
                    self.contents.corners[list].resize(end, 0);
                    self.contents.corners[list].push(index);
                }
            }
            end += 1;
        }
        if end - first < 3 {
            self.contents.corners.iter_mut().for_each(|list| list.truncate(first));
            self.has_short_faces = true;
            return Ok(());
        }
        self.end_face(end - first, all_have)
    }

    /// `has` says which of the lists all of its corners point into.
    #[inline]
    fn end_face(&mut self, corners: usize, has: [bool; 3]) -> Result<()> {
        let Contents { ends, styles, .. } = &mut self.contents;
        let style = Style { has_uvs: has[1], has_normals: has[2], ..self.style };
        if styles.last().is_none_or(|&(_, last)| last != style) {
            styles.push((ends.len(), style));
        }
        end_face(ends, corners)
    }

    fn vertices(&mut self, arguments: &str, line: usize) -> Result<Vec<u32>> {
        let corners = arguments.split_ascii_whitespace();
        corners.map(|corner| Ok(self.corner(corner, line)?[0].unwrap_or_default())).collect()
    }

    /// A corner's indices, of which it always has the first.
    #[inline]
    fn corner(&mut self, corner: &str, line: usize) -> Result<[Option<u32>; 3]> {
        let bad = || malformed(format!("{} is not a corner such as 7 or 7/2/5", quoted(corner)));
        let (mut indices, lengths) = ([None; 3], self.lengths());
        let words = corner.as_bytes().split(|&byte| byte == b'/').enumerate();
        for (list, word) in words.filter(|(_, word)| !word.is_empty()) {
            let index = integer(word).filter(|_| list < 3).ok_or_else(bad)?;
            let (name, length) = (LISTS[list], lengths[list]);
            if index > 0 && index as u64 > self.highest[list].0 {
                self.highest[list] = (index as u64, line);
            } else if index < 0 && index.unsigned_abs() > length {
                let problem = format!("a face uses {name} {index}, but only {length} come before");
                return Err(malformed(problem));
            } else if index == 0 && list == 0 {
                return Err(malformed("a face uses vertex 0, but vertices are counted from 1"));
            }
            let from_zero = if index > 0 { index - 1 } else { length as i64 + index };
            indices[list] = (index != 0).then_some(from_zero as u32);
        }
        if indices[0].is_some() { Ok(indices) } else { Err(bad()) }
    }

    fn check_indices(&self) -> Result<()> {
        for (list, length) in self.lengths().into_iter().enumerate() {
            let (name, (index, line)) = (LISTS[list], self.highest[list]);
            // Files are often stripped of all normals or coordinates, but not of their indices.
            if index > length && (list == 0 || length > 0) {
                let problem = format!("a face uses {name} {index}, but the file has only {length}");
                return Err(malformed(problem).at_line(line));
            }
        }
        Ok(())
    }

    fn finish(mut self, context: &mut Context) -> Result<Contents> {
        let lengths = self.lengths();
        if let Some((line, keyword)) = self.first_unknown {
            if lengths[0] == 0 {
                let problem = format!("this is not an OBJ file: it has {keyword} and no vertices");
                return Err(malformed(problem).at_line(line));
            }
            context
                .note(format!("unknown statements were left out, from {keyword} on line {line}"));
        }
        if self.has_short_faces {
            context.note(SHORT_FACES);
        }
        if self.has_free_forms {
            context.note("free-form curves and surfaces were left out");
        }
        for list in (1..3).filter(|&list| self.highest[list].0 > lengths[list]) {
            context.note(format!("faces use a {}, but the file has none", LISTS[list]));
        }
        let Contents { styles, ends, lines, points, .. } = &mut self.contents;
        for (_, style) in styles {
            style.has_uvs &= lengths[1] > 0;
            style.has_normals &= lengths[2] > 0;
        }
        // A file of vertices alone is a point cloud.
        let has_elements = !(ends.is_empty() && lines.is_empty() && points.is_empty());
        if !(has_elements || self.has_short_faces || self.has_free_forms) {
            points.extend(0..lengths[0] as u32);
        }
        Ok(self.contents)
    }
}

/// The first `N` numbers, with zero for those that are missing, and the count of all the words.
#[inline]
fn numbers<const N: usize>(arguments: &str) -> Result<([f64; N], usize)> {
    let (mut numbers, mut count) = ([0.0; N], 0);
    for word in arguments.split_ascii_whitespace() {
        if let Some(slot) = numbers.get_mut(count) {
            *slot = number(word)?;
        }
        count += 1;
    }
    Ok((numbers, count))
}

#[inline]
fn integer(word: &[u8]) -> Option<i64> {
    let (sign, digits) = match word {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let add =
        |sum: i64, digit: &u8| digit.is_ascii_digit().then(|| 10 * sum + i64::from(digit - b'0'));
    // Eighteen digits cannot overflow.
    let fits = (1..=18).contains(&digits.len());
    Some(sign * fits.then(|| digits.iter().try_fold(0, add))??)
}

/// Whether a statement has lost its keyword, or the space after it, as in `v1.5 0 0`.
fn is_stray_number(keyword: &str) -> bool {
    let rest = keyword.trim_start_matches(['v', 't', 'n', 'f']).trim_start_matches(['-', '+', '.']);
    rest.starts_with(|c: char| c.is_ascii_digit())
}
