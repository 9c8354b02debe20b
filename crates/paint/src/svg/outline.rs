//! An SVG as one region, to make a solid of.

use std::path::{Path, PathBuf};

use daybook_mesh::Outline;
use glam::{Affine2, Vec2};
use usvg::{Group, Node};

use super::drawing::{fill_rule_of, matrix_of};
use super::path_data::path_of;
use super::tally::Tally;
use super::{SvgError, SvgReader};

/// Curves are followed to within this share of the drawing's size.
const TOLERANCE: f32 = 2e-4;

/// All that an SVG fills or strokes, in whatever colour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SvgOutline {
    /// The region, in the drawing's pixels. The origin is its bottom left corner, and y is up.
    pub outline: Outline,
    /// What was left out.
    pub warnings: Vec<String>,
    /// The other files that were read or looked for.
    pub files: Vec<PathBuf>,
}

impl SvgReader {
    /// Reads a file's shapes and text as one region. Clips, masks, filters and images are left out.
    pub fn load_outline(&self, path: impl AsRef<Path>) -> Result<SvgOutline, SvgError> {
        let (path, tally) = (path.as_ref(), Tally::default());
        let tree =
            tally.read_file(path).and_then(|bytes| self.parse(&bytes, path.parent(), &tally));
        let tree = tree.map_err(|error| error.in_file(path))?;
        let size = Vec2::new(tree.size().width(), tree.size().height());
        let mut shapes = Vec::new();
        gather(tree.root(), Affine2::from_translation(Vec2::NEG_Y * size.y), &tally, &mut shapes);
        let outline = Outline::union_of(
            shapes.iter().map(|it| it.to_outline(TOLERANCE * size.max_element())),
        );
        let (warnings, files) = tally.finish();
        Ok(SvgOutline { outline, warnings, files })
    }
}

fn gather(group: &Group, outer: Affine2, tally: &Tally, shapes: &mut Vec<crate::Path>) {
    let matrix = outer * matrix_of(group.transform());
    if group.clip_path().is_some() || group.mask().is_some() || !group.filters().is_empty() {
        tally.warn("an outline ignores clips, masks and filters".to_owned());
    }
    let placed = |data| crate::Path::new().with_path(&path_of(data), matrix);
    for node in group.children() {
        match node {
            Node::Group(inner) => gather(inner, matrix, tally, shapes),
            Node::Text(text) => gather(text.flattened(), matrix, tally, shapes),
            Node::Image(_) => tally.warn("an outline leaves out images".to_owned()),
            Node::Path(path) if path.is_visible() => {
                shapes.extend(
                    path.fill().map(|fill| placed(path.data()).with_fill_rule(fill_rule_of(fill))),
                );
                shapes.extend(
                    path.stroke()
                        .and_then(|it| stroked(path.data(), it))
                        .map(|it| crate::Path::new().with_path(&path_of(&it), matrix)),
                );
            }
            Node::Path(_) => {}
        }
    }
}

fn stroked(
    line: &usvg::tiny_skia_path::Path,
    stroke: &usvg::Stroke,
) -> Option<usvg::tiny_skia_path::Path> {
    const FINENESS: f32 = 16.0;
    let stroke = stroke.to_tiny_skia();
    let dashed = stroke.dash.as_ref().and_then(|dash| line.dash(dash, FINENESS));
    dashed.as_ref().unwrap_or(line).stroke(&stroke, FINENESS)
}
