//! `tobj` is handed one tidy statement at a time, which covers what it gets wrong in ordinary files:
//!
//! - It refuses continued lines, trailing comments, text that is not UTF-8, a `vt` with one number
//!   and a `usemtl` without a name, and drops the line that has a byte-order mark.
//! - It makes faces of polylines, and shifts the colours when only some vertices have one.
//! - It invents values for faces that lack the normals or coordinates that others have.
//! - It ignores smoothing groups, and its errors name no line and no index.

use std::collections::HashMap;
use std::io::{self, BufRead, Read};

use super::pieces::{self, PIECE_CORNERS};
use super::statements::{Statement, Statements, without_comment};
use crate::files::assemble::{SHORT_FACES, check_vertices, end_face};
use crate::files::context::Context;
use crate::files::error::{ModelError, Result, malformed};
use crate::files::text::{is_windows_nan, number, quoted};

/// The lists that a corner's three indices point into.
const LISTS: [&str; 3] = ["vertex", "texture coordinate", "normal"];

/// What consecutive faces have in common.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Style {
    /// A value of [`Outline::materials`].
    pub material: Option<usize>,
    /// Zero is flat.
    pub smoothing_group: u32,
    pub has_uvs: bool,
    pub has_normals: bool,
}

/// What the file says besides its numbers.
#[derive(Default)]
pub(super) struct Outline {
    /// Where each face's corners end.
    pub ends: Vec<u32>,
    /// Each face at which the style changes, and what to.
    pub styles: Vec<(usize, Style)>,
    /// The materials in use, numbered in order of appearance.
    pub materials: HashMap<String, usize>,
    /// The arguments of each `mtllib`.
    pub libraries: Vec<String>,
    pub has_colors: bool,
}

pub(super) fn parse(text: &str, context: &mut Context) -> Result<(tobj::Mesh, Outline)> {
    let mut feed = Feed {
        statements: Statements::new(text),
        current: Statement::default(),
        tidier: Tidier::default(),
        consumed: 0,
        error: None,
    };
    // It sees none of the file's groups or materials, and makes three lists of indices.
    let options = tobj::LoadOptions::default();
    let loaded = tobj::load_obj_buf(&mut feed, &options, |_| Ok(Default::default()));
    let (models, _) = loaded.map_err(|cause| feed.explain(cause))?;
    let mesh = pieces::join(models, std::mem::take(&mut feed.tidier.corner_vertices));
    Ok((mesh, feed.tidier.finish(context)?))
}

struct Feed<'a> {
    statements: Statements<'a>,
    current: Statement<'a>,
    tidier: Tidier,
    /// How much of the tidy statement has been read.
    consumed: usize,
    /// Why the feed stopped, which `tobj` would not pass on.
    error: Option<ModelError>,
}

impl Feed<'_> {
    /// Moves to the next statement that `tobj` should see, if there is one.
    fn advance(&mut self) -> Result<()> {
        self.tidier.tidy.clear();
        self.consumed = 0;
        for statement in &mut self.statements {
            self.current = statement;
            self.tidier.read(&self.current).map_err(|error| error.at_line(self.current.line))?;
            if !self.tidier.tidy.is_empty() {
                return Ok(());
            }
        }
        self.tidier.check_indices()
    }

    fn explain(&mut self, cause: tobj::LoadError) -> ModelError {
        let error = self.error.take().unwrap_or_else(|| {
            let mut words = self.tidier.tidy.split_whitespace().skip(1);
            let bad_number = words.find_map(|word| number(word).err());
            bad_number.unwrap_or_else(|| malformed(cause.to_string()))
        });
        error.at_line(self.current.line)
    }
}

impl BufRead for Feed<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.consumed == self.tidier.tidy.len()
            && let Err(error) = self.advance()
        {
            self.error = Some(error);
            return Err(io::ErrorKind::InvalidData.into());
        }
        Ok(&self.tidier.tidy.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl Read for Feed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}

#[derive(Default)]
struct Tidier {
    /// The last statement as `tobj` should see it; empty if it should not.
    tidy: String,
    outline: Outline,
    style: Style,
    /// The length of each of the [`LISTS`] so far.
    lengths: [u64; 3],
    /// The highest index into each list, and its line. A face may come before its vertices.
    highest: [(u64, usize); 3],
    /// Each corner's vertex, counted from 0.
    corner_vertices: Vec<u32>,
    /// The corner at which the current piece began.
    piece_start: usize,
    has_lines_or_points: bool,
    has_short_faces: bool,
    has_free_forms: bool,
    first_unknown: Option<(usize, String)>,
}

impl Tidier {
    fn read(&mut self, statement: &Statement) -> Result<()> {
        let (keyword, rest) = statement.split();
        let arguments = without_comment(rest);
        match &*keyword {
            "v" => self.position(arguments)?,
            "vt" => self.vector(1, arguments)?,
            "vn" => self.vector(2, arguments)?,
            "f" | "fo" => self.face(arguments, statement.line)?,
            "s" => {
                self.style.smoothing_group =
                    arguments.parse().unwrap_or((arguments == "on").into());
            }
            "usemtl" => {
                let materials = &mut self.outline.materials;
                let next = materials.len();
                self.style.material =
                    (!rest.is_empty()).then(|| *materials.entry(rest.into()).or_insert(next));
            }
            "mtllib" => self.outline.libraries.push(rest.into()),
            "l" | "p" => self.has_lines_or_points = true,
            "vp" | "cstype" | "deg" | "bmat" | "step" | "curv" | "curv2" | "surf" | "parm"
            | "trim" | "hole" | "scrv" | "sp" | "end" | "con" => self.has_free_forms = true,
            "o" | "g" | "mg" | "lod" | "bevel" | "c_interp" | "d_interp" | "usemap" | "maplib"
            | "shadow_obj" | "trace_obj" | "ctech" | "stech" => {}
            // Passing over a damaged vertex would renumber all that follow it.
            _ if is_stray_number(&keyword) => {
                return Err(malformed(format!("{} is not a statement", quoted(&statement.text))));
            }
            _ if self.first_unknown.is_some() => {}
            _ => self.first_unknown = Some((statement.line, quoted(&keyword))),
        }
        Ok(())
    }

    fn position(&mut self, arguments: &str) -> Result<()> {
        // Every vertex gets a colour, and a negative one stands for none.
        let mut words = ["-1"; 7];
        let mut count = 0;
        for word in arguments.split_whitespace() {
            words[count.min(6)] = word;
            count += 1;
        }
        match count {
            3 => {}
            // A fourth number is a weight, which only free-form surfaces use.
            4 => number(std::mem::replace(&mut words[3], "-1")).map(drop)?,
            6 | 7 => {
                // `tobj` passes over a colour that it cannot read.
                words[3..].iter().try_for_each(|word| number(word).map(drop))?;
                self.outline.has_colors = true;
            }
            _ => {
                let problem = "a vertex needs x y z, or x y z r g b, but has";
                return Err(malformed(format!("{problem} {}", quoted(arguments))));
            }
        }
        self.push_numbers(0, "v", &words[..6])
    }

    /// Texture coordinates, where `v` is optional, or a normal.
    fn vector(&mut self, list: usize, arguments: &str) -> Result<()> {
        let mut words = arguments.split_whitespace();
        match (list, words.next(), words.next(), words.next()) {
            (1, Some(u), v, _) => self.push_numbers(list, "vt", &[u, v.unwrap_or("0")]),
            (2, Some(x), Some(y), Some(z)) => self.push_numbers(list, "vn", &[x, y, z]),
            _ => Err(malformed(format!("a {} has too few numbers", LISTS[list]))),
        }
    }

    fn push_numbers(&mut self, list: usize, keyword: &str, words: &[&str]) -> Result<()> {
        self.tidy.push_str(keyword);
        for word in words {
            self.tidy.extend([" ", if is_windows_nan(word) { "nan" } else { word }]);
        }
        self.tidy.push('\n');
        self.lengths[list] += 1;
        check_vertices(self.lengths[list])
    }

    fn face(&mut self, arguments: &str, line: usize) -> Result<()> {
        let (mut corners, mut all_have) = (0, [true; 3]);
        for corner in arguments.split_whitespace() {
            let has = self.corner(corner, line)?;
            all_have = std::array::from_fn(|list| all_have[list] && has[list]);
            corners += 1;
        }
        if corners < 3 {
            self.corner_vertices.truncate(self.corner_vertices.len() - corners);
            self.has_short_faces = true;
            return Ok(());
        }
        let style = Style { has_uvs: all_have[1], has_normals: all_have[2], ..self.style };
        let Outline { ends, styles, .. } = &mut self.outline;
        if styles.last().is_none_or(|&(_, last)| last != style) {
            styles.push((ends.len(), style));
        }
        end_face(ends, corners)?;
        self.tidy.extend(["f ", arguments, "\n"]);
        self.end_full_piece();
        Ok(())
    }

    /// `tobj` resolves a group's indices when it ends, so all that they point to must have come.
    fn end_full_piece(&mut self) {
        let is_full = self.corner_vertices.len() - self.piece_start >= PIECE_CORNERS;
        if is_full && (0..3).all(|list| self.highest[list].0 <= self.lengths[list]) {
            self.piece_start = self.corner_vertices.len();
            self.tidy.push_str("g\n");
        }
    }

    /// Checks a corner's indices, notes its vertex, and returns which of the three it has.
    fn corner(&mut self, corner: &str, line: usize) -> Result<[bool; 3]> {
        let bad = || malformed(format!("{} is not a corner such as 7 or 7/2/5", quoted(corner)));
        let mut has = [false; 3];
        for (list, word) in corner.split('/').enumerate().filter(|(_, word)| !word.is_empty()) {
            let index = word.parse::<i64>().ok().filter(|_| list < 3).ok_or_else(bad)?;
            let (name, length) = (LISTS[list], self.lengths[list]);
            if index > 0 && index as u64 > self.highest[list].0 {
                self.highest[list] = (index as u64, line);
            } else if index < 0 && index.unsigned_abs() > length {
                let problem = format!("a face uses {name} {index}, but only {length} come before");
                return Err(malformed(problem));
            } else if index == 0 && list == 0 {
                return Err(malformed("a face uses vertex 0, but vertices are counted from 1"));
            }
            if list == 0 {
                let vertex = if index > 0 { index - 1 } else { length as i64 + index };
                self.corner_vertices.push(vertex as u32);
            }
            has[list] = index != 0;
        }
        if has[0] { Ok(has) } else { Err(bad()) }
    }

    fn check_indices(&self) -> Result<()> {
        for (list, name) in LISTS.iter().enumerate() {
            let ((index, line), length) = (self.highest[list], self.lengths[list]);
            // Files are often stripped of all normals or coordinates, but not of their indices.
            if index > length && (list == 0 || length > 0) {
                let problem = format!("a face uses {name} {index}, but the file has only {length}");
                return Err(malformed(problem).at_line(line));
            }
        }
        Ok(())
    }

    fn finish(mut self, context: &mut Context) -> Result<Outline> {
        if let Some((line, keyword)) = self.first_unknown {
            if self.lengths[0] == 0 {
                let problem = format!("this is not an OBJ file: it has {keyword} and no vertices");
                return Err(malformed(problem).at_line(line));
            }
            context
                .note(format!("unknown statements were left out, from {keyword} on line {line}"));
        }
        if self.has_lines_or_points {
            context.note("lines and points were left out");
        }
        if self.has_short_faces {
            context.note(SHORT_FACES);
        }
        if self.has_free_forms {
            context.note("free-form curves and surfaces were left out");
        }
        for list in (1..3).filter(|&list| self.highest[list].0 > self.lengths[list]) {
            context.note(format!("faces use a {}, but the file has none", LISTS[list]));
        }
        for (_, style) in &mut self.outline.styles {
            style.has_uvs &= self.lengths[1] > 0;
            style.has_normals &= self.lengths[2] > 0;
        }
        Ok(self.outline)
    }
}

/// Whether a statement has lost its keyword, or the space after it, as in `v1.5 0 0`.
fn is_stray_number(keyword: &str) -> bool {
    let rest = keyword.trim_start_matches(['v', 't', 'n', 'f']).trim_start_matches(['-', '+', '.']);
    rest.starts_with(|c: char| c.is_ascii_digit())
}
