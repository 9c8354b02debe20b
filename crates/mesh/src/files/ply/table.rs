//! A PLY file is a header and then one table for each element; here every row becomes plain
//! numbers.
//!
//! `ply-rs-bw` parses the header and binary rows. It refuses blank lines, comments that are not
//! UTF-8 and numbers such as `.5` or `nan`, and it ignores the surplus of a text row that is too
//! long, so the header is tidied for it and text rows are split here.

use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{
    ElementDef, Encoding, Header, Property, PropertyAccess, PropertyAccessResult, PropertyType,
};

use crate::files::context::Context;
use crate::files::error::{Result, malformed};
use crate::files::text::{self, Lines, first_word, number, quoted};

/// The header's text, and the body. A binary body may begin with any byte, a line feed too.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], &[u8])> {
    const END: &[u8] = b"end_header";
    if !bytes.trim_ascii_start().get(..3).is_some_and(|magic| magic.eq_ignore_ascii_case(b"ply")) {
        return Err(malformed("this is not a PLY file: it does not begin with `ply`"));
    }
    let first_break = bytes.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(0);
    let ends_in_cr = bytes[first_break] == b'\r' && bytes.get(first_break + 1) != Some(&b'\n');
    let line_end = if ends_in_cr { b'\r' } else { b'\n' };
    let mut length = 0;
    for line in bytes.split_inclusive(|&byte| byte == line_end) {
        length += line.len();
        if line.trim_ascii().eq_ignore_ascii_case(END) {
            return Ok(bytes.split_at(length));
        }
    }
    Err(malformed("the header has no `end_header`"))
}

/// The header, and the texture files that its comments name.
pub(super) fn parse_header(text: &str, context: &mut Context) -> Result<(Header, Vec<String>)> {
    let parser = Parser::<Numbers>::new();
    let (mut tidy, mut texture_files, mut declarations) = (String::new(), Vec::new(), 0);
    for (line_number, line) in Lines::new(text) {
        let (keyword, rest) = first_word(line);
        match keyword.to_ascii_lowercase().as_str() {
            "comment" | "obj_info" => {
                let (tag, name) = first_word(rest);
                if tag.eq_ignore_ascii_case("TextureFile") {
                    texture_files.push(name.to_owned());
                }
            }
            keyword @ ("ply" | "format" | "element" | "property" | "end_header") => {
                let mut words: Vec<String> = line.split_whitespace().map(plain_word).collect();
                if keyword == "format" {
                    words.splice(words.len().min(2).., ["1.0".to_owned()]);
                }
                let tidy_line = words.join(" ") + "\n";
                parser.read_header_line(&tidy_line).map_err(|_| {
                    malformed(format!("{} is not a valid header line", quoted(line)))
                        .at_line(line_number)
                })?;
                tidy += &tidy_line;
                declarations += usize::from(matches!(keyword, "element" | "property"));
            }
            _ => context.note(format!("line {line_number} of the header was left out")),
        }
    }
    let header = parser.read_ply_header(&mut tidy.as_bytes()).map_err(|error| {
        // Its line numbers are those of the tidy header.
        let message = error.to_string();
        let cause = message.lines().next().and_then(|line| line.rsplit(": ").next());
        malformed(format!("the header is inconsistent: {}", cause.unwrap_or_default()))
    })?;
    // A second declaration replaces the first, which would shift every column after it.
    if header.elements.values().map(|e| 1 + e.properties.len()).sum::<usize>() != declarations {
        return Err(malformed("the header declares an element or a property twice"));
    }
    Ok((header, texture_files))
}

/// CloudCompare names properties such as `scalar_Illuminance_(PCV)`, which the parser refuses.
fn plain_word(word: &str) -> String {
    let plain = |c: char| match c {
        '_' | '-' | '0'..='9' | 'a'..='z' | 'A'..='Z' => c.to_ascii_lowercase().to_string(),
        _ => format!("_{}", u32::from(c)),
    };
    word.chars().map(plain).collect()
}

/// A row's values in order, with each list after its length. An `f64` holds every PLY type exactly.
struct Numbers(Vec<f64>);

impl Numbers {
    fn push_list<T: Into<f64>>(&mut self, list: Vec<T>) {
        self.0.push(list.len() as f64);
        self.0.extend(list.into_iter().map(T::into));
    }
}

impl PropertyAccess for Numbers {
    fn new() -> Self {
        Self(Vec::with_capacity(16))
    }

    fn set_property(&mut self, _: &str, property: Property) -> PropertyAccessResult {
        match property {
            Property::Char(value) => self.0.push(value.into()),
            Property::UChar(value) => self.0.push(value.into()),
            Property::Short(value) => self.0.push(value.into()),
            Property::UShort(value) => self.0.push(value.into()),
            Property::Int(value) => self.0.push(value.into()),
            Property::UInt(value) => self.0.push(value.into()),
            Property::Float(value) => self.0.push(value.into()),
            Property::Double(value) => self.0.push(value),
            Property::ListChar(list) => self.push_list(list),
            Property::ListUChar(list) => self.push_list(list),
            Property::ListShort(list) => self.push_list(list),
            Property::ListUShort(list) => self.push_list(list),
            Property::ListInt(list) => self.push_list(list),
            Property::ListUInt(list) => self.push_list(list),
            Property::ListFloat(list) => self.push_list(list),
            Property::ListDouble(list) => self.push_list(list),
        }
        PropertyAccessResult::Set
    }
}

/// One row, whose columns are its element's properties.
#[derive(Default)]
pub(super) struct Row {
    numbers: Vec<f64>,
    /// Where each column's values are in `numbers`.
    columns: Vec<std::ops::Range<usize>>,
}

impl Row {
    /// The values of a column: one, unless it is a list.
    pub(super) fn values(&self, column: usize) -> &[f64] {
        &self.numbers[self.columns[column].clone()]
    }

    fn find_columns(&mut self, element: &ElementDef) -> Result<()> {
        self.columns.clear();
        let mut end: usize = 0;
        for property in element.properties.values() {
            let (start, length) = match (&property.data_type, self.numbers.get(end)) {
                (PropertyType::List(..), Some(&length)) => (end + 1, index(length)? as usize),
                _ => (end, 1),
            };
            end = start.saturating_add(length);
            self.columns.push(start..end);
        }
        let (found, name) = (self.numbers.len(), &element.name);
        if end != found {
            return Err(malformed(format!("this {name} has {found} numbers, but needs {end}")));
        }
        Ok(())
    }
}

pub(super) fn index(value: f64) -> Result<u32> {
    let index = value as u32;
    if f64::from(index) == value {
        Ok(index)
    } else {
        Err(malformed(format!("{value} is not an index or a count")))
    }
}

/// The rows that are still to be read.
pub(super) enum Body<'a> {
    Text { lines: Lines<'a>, header_lines: usize },
    Binary { bytes: &'a [u8], encoding: Encoding },
}

impl Body<'_> {
    /// Calls `visit` with each row of the next table. Nothing is reserved for the declared count.
    pub(super) fn read(
        &mut self,
        element: &ElementDef,
        mut visit: impl FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        let ElementDef { name, count, .. } = element;
        let mut row = Row::default();
        let count = if element.properties.is_empty() { 0 } else { *count };
        for done in 0..count {
            let cut_short = || {
                malformed(format!("the file ends after {done} of its {count} `{name}` elements"))
            };
            match self {
                Self::Text { lines, header_lines } => {
                    let is_data = |(_, line): &(_, &str)| !line.starts_with("comment");
                    let (line_number, line) = lines.find(is_data).ok_or_else(cut_short)?;
                    let mut read = || {
                        row.numbers.clear();
                        for word in line.split_whitespace() {
                            row.numbers.push(number(word)?);
                        }
                        row.find_columns(element)?;
                        visit(&row)
                    };
                    read().map_err(|error| error.at_line(*header_lines + line_number))?;
                }
                Self::Binary { bytes, encoding } => {
                    let parser = Parser::<Numbers>::new();
                    let numbers = match encoding {
                        Encoding::BinaryBigEndian => parser.read_big_endian_element(bytes, element),
                        _ => parser.read_little_endian_element(bytes, element),
                    };
                    row.numbers = match numbers {
                        Ok(Numbers(numbers)) => numbers,
                        Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
                            return Err(cut_short());
                        }
                        Err(error) => return Err(malformed(format!("{name} {done}: {error}"))),
                    };
                    row.find_columns(element)?;
                    visit(&row)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn is_finished(&mut self) -> bool {
        match self {
            Self::Text { lines, .. } => lines.all(|(_, line)| line.starts_with("comment")),
            Self::Binary { bytes, .. } => Lines::new(&text::decode(bytes)).next().is_none(),
        }
    }
}
