//! From the bytes of a file to usvg's tree.

use std::path::Path;
use std::sync::Arc;

use daybook_base::Color;
use encoding_rs::{Encoding, UTF_8};
use usvg::roxmltree::{self, Document, Node, ParsingOptions};
use usvg::{ImageHrefResolver, Resolvers, Tree};

use super::SvgErrorKind::{Invalid, Syntax};
use super::error::Result;
use super::tally::Tally;
use super::{Svg, SvgError, omissions, weight};
use crate::Fonts;
use crate::text::SvgFonts;

/// One file: the one that was asked for, or an image within it.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    /// Where it lies, if it may name other files.
    pub(super) folder: Option<&'a Path>,
    pub(super) root: Option<&'a Path>,
    pub(super) color: Option<Color>,
    /// The nesting of the files around it.
    pub(super) depth: u64,
    pub(super) fonts: &'a SvgFonts,
    pub(super) tally: &'a Tally,
}

impl Source<'_> {
    pub(super) fn parse(self, bytes: &[u8]) -> Result<Tree> {
        let unpacked =
            bytes.starts_with(&[0x1f, 0x8b]).then(|| self.tally.unpack(bytes)).transpose()?;
        let bytes = unpacked.as_deref().unwrap_or(bytes);
        let (text, encoding, is_damaged) = declared_encoding(bytes).unwrap_or(UTF_8).decode(bytes);
        if is_damaged {
            self.tally.warn(format!("some bytes are not {}, and were replaced", encoding.name()));
        }
        let document = read_xml(&text)?;
        let top = document.root_element();
        if top.tag_name().name() != "svg" {
            let problem =
                format!("the outermost element is <{}>, and not <svg>", top.tag_name().name());
            return Err(SvgError::new(Invalid, problem).at_line(line_of(top)));
        }
        let weight = weight::of(&document, self.depth)?;
        self.tally.add_elements(weight.elements)?;
        omissions::warn_of(&document, self.tally);

        let inner = Self { depth: weight.depth, ..self };
        let image_href = ImageHrefResolver {
            resolve_data: Box::new(move |_, bytes: Arc<Vec<u8>>, _, _| inner.embedded_image(bytes)),
            resolve_string: Box::new(move |name, _, _| inner.named_image(name)),
        };
        let options = usvg::Options {
            font_family: Fonts::SANS.into(),
            style_sheet: self.color.map(|color| style_sheet(color, top)),
            ..usvg::Options::default()
        };
        let tree =
            Tree::from_xmltree(&document, &options, &Resolvers { image_href, font: self.fonts });
        self.tally.check_excess()?;
        tree.map_err(|error| SvgError::new(Invalid, error).at_line(line_of(top)))
    }
}

/// This takes time in proportion to the file.
pub(super) fn line_of(node: Node<'_, '_>) -> usize {
    node.document().text_pos_at(node.range().start).row as usize
}

/// XML names its encoding in its first line. If that can be read at all, it is not UTF-16.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let mut parts = declaration.split(|byte| b"\"'".contains(byte));
    parts.find(|part| part.trim_ascii().starts_with(b"encoding"))?;
    Some(Encoding::for_label_no_replacement(parts.next()?)?.output_encoding())
}

fn read_xml(text: &str) -> Result<Document<'_>> {
    SvgError::check("bytes, with its entities written out", entity_bytes(text), Svg::MAX_BYTES)?;
    // Each element can have some text before it and some within.
    let nodes_limit = 4 * Svg::MAX_ELEMENTS as u32;
    let options = ParsingOptions { allow_dtd: true, nodes_limit, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        use roxmltree::Error::{
            NoRootNode, NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream,
        };
        let line = match error {
            NodesLimitReached => return SvgError::excess("elements", Svg::MAX_ELEMENTS),
            NoRootNode | UnclosedRootNode | UnexpectedEndOfStream => text.lines().count().max(1),
            _ => error.pos().row as usize,
        };
        SvgError::new(Syntax, error).at_line(line)
    })
}

/// No more than this is added by writing out the entities that a file declares. The parser lets one
/// reference lead to 255 others.
fn entity_bytes(text: &str) -> u64 {
    let Some(start) = text.find("<!ENTITY") else { return 0 };
    let is_end =
        |&at: &usize| !text[..at].ends_with(']') && text[at + 1..].trim_start().starts_with('>');
    let end = text.rmatch_indices(']').map(|(at, _)| at).find(is_end);
    let declarations = &text[start..end.unwrap_or(start).max(start)];
    let references = |text: &str| (text.matches('&').count() - text.matches("&#").count()) as u64;
    let each = declarations.len() as u64 * (1 + references(declarations).min(1) * 255);
    each.saturating_mul(references(text))
}

fn style_sheet(Color { r, g, b, a }: Color, top: Node<'_, '_>) -> String {
    let fill = if top.has_attribute("fill") { "" } else { "fill: currentColor" };
    format!("svg {{ color: #{r:02x}{g:02x}{b:02x}{a:02x}; {fill} }}")
}
