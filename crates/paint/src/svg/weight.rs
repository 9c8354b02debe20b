//! A few lines can ask for any amount of work, since references multiply. So each element is
//! weighed from the weights of what it holds and names, in time that follows the file and not the
//! work.

use std::collections::HashMap;

use simplecss::{AttributeOperator, DeclarationTokenizer, PseudoClass, Rule, StyleSheet};
use usvg::roxmltree::{Document, Node};

use super::error::Result;
use super::source::line_of;
use super::{Svg, SvgError};

const BYTES_PER_ELEMENT: f64 = 256.0;

/// usvg tries every rule of a style sheet on every element, and this many tries weigh one element.
const RULES_PER_ELEMENT: f64 = 64.0;

pub(super) struct Totals {
    pub(super) elements: u64,
    pub(super) depth: u64,
}

#[derive(Clone, Copy, Default)]
struct Weight {
    elements: f64,
    /// What a paint and a marker are used for, if they are inherited from further out.
    shapes: f64,
    vertices: f64,
    depth: u64,
}

struct Scales<'a, 'input> {
    /// A file may give one id to several elements. usvg takes the first for a copy, and else the
    /// last.
    by_id: HashMap<&'a str, [Node<'a, 'input>; 2]>,
    /// Those that name an element.
    rules: Vec<Rule<'a>>,
    each_element: f64,
    /// By the number of the node. One that is being weighed counts as nothing, as usvg cuts cycles.
    known: Vec<Option<Weight>>,
}

/// Weighs a document that is nested this deep already.
pub(super) fn of(document: &Document<'_>, depth: u64) -> Result<Totals> {
    let (mut by_id, mut sheet) = (HashMap::new(), StyleSheet::new());
    for node in document.descendants() {
        node.attribute("id").inspect(|id| by_id.entry(*id).or_insert([node; 2])[1] = node);
        if node.tag_name().name() == "style" {
            node.children().filter_map(|text| text.text()).for_each(|text| sheet.parse_more(text));
        }
    }
    let each_element = 1.0 + sheet.rules.len() as f64 / RULES_PER_ELEMENT;
    sheet.rules.retain(|rule| rule.declarations.iter().any(|it| it.value.contains("url(")));
    let known = vec![None; document.descendants().count()];
    let mut scales = Scales { by_id, rules: sheet.rules, each_element, known };
    let weight = scales.weigh(document.root_element(), depth + 1)?;
    Ok(Totals { elements: weight.elements as u64, depth: depth + weight.depth })
}

/// The ids in the `url(#id)`s of a value.
pub(super) fn ids_in(value: &str) -> impl Iterator<Item = &str> {
    value.split("url(").skip(1).filter_map(|rest| {
        rest.split(')').next()?.trim_matches([' ', '\t', '\n', '\r', '"', '\'']).strip_prefix('#')
    })
}

/// An element's attributes, and the declarations in its `style`.
pub(super) fn properties<'a>(node: Node<'a, '_>) -> impl Iterator<Item = (&'a str, &'a str)> {
    let style = DeclarationTokenizer::from(node.attribute("style").unwrap_or_default());
    let attributes = node.attributes().map(|it| (it.name(), it.value()));
    attributes.filter(|&(name, _)| name != "style").chain(style.map(|it| (it.name, it.value)))
}

impl<'a, 'input> Scales<'a, 'input> {
    fn weigh(&mut self, node: Node<'a, 'input>, depth: u64) -> Result<Weight> {
        let blame = |error: SvgError| error.at_line(line_of(node));
        let check_depth =
            |depth| SvgError::check("levels of nesting", depth, Svg::MAX_DEPTH).map_err(blame);
        check_depth(depth)?;
        if let Some(known) = self.known[node.id().get_usize()] {
            return check_depth(depth + known.depth - 1).map(|()| known);
        }
        self.known[node.id().get_usize()] = Some(Weight::default());
        let mut weight = self.own_weight(node);
        let mut include = |part: Weight| {
            weight.elements += part.elements;
            weight.shapes += part.shapes;
            weight.vertices += part.vertices;
            weight.depth = weight.depth.max(part.depth + 1);
            SvgError::check("elements", weight.elements as u64, Svg::MAX_ELEMENTS).map_err(blame)
        };
        for child in node.children().filter(Node::is_element) {
            include(self.weigh(child, depth + 1)?)?;
        }
        // A link only leads somewhere else, and is no part of the drawing.
        let copied =
            node.attributes().filter(|it| it.name() == "href" && node.tag_name().name() != "a");
        for id in copied.filter_map(|it| it.value().trim().strip_prefix('#')) {
            include(self.weigh_named(id, depth)?)?;
        }

        let matching = self.rules.iter().filter(|rule| rule.selector.matches(&Element(node)));
        let styled = matching.flat_map(|rule| &rule.declarations).map(|it| (it.name, it.value));
        let naming = properties(node).chain(styled).filter(|(_, value)| value.contains("url("));
        for (name, value) in Vec::from_iter(naming) {
            let uses = match name {
                "marker" | "marker-mid" => weight.vertices,
                "marker-start" | "marker-end" | "fill" | "stroke" => weight.shapes,
                _ => 1.0,
            };
            for id in ids_in(value) {
                let named = self.weigh_named(id, depth)?;
                weight.elements += named.elements * uses;
                weight.depth = weight.depth.max(named.depth + 1);
            }
        }
        SvgError::check("elements", weight.elements as u64, Svg::MAX_ELEMENTS).map_err(blame)?;
        self.known[node.id().get_usize()] = Some(weight);
        Ok(weight)
    }

    fn weigh_named(&mut self, id: &str, depth: u64) -> Result<Weight> {
        let Some(&[first, last]) = self.by_id.get(id) else { return Ok(Weight::default()) };
        let (first, last) = (self.weigh(first, depth + 1)?, self.weigh(last, depth + 1)?);
        Ok(if first.elements > last.elements { first } else { last })
    }

    fn own_weight(&self, node: Node<'_, '_>) -> Weight {
        let name = node.tag_name().name();
        let text = node.children().filter(Node::is_text).filter_map(|text| text.text());
        let text_bytes: usize = text.map(str::len).sum();
        let bytes = text_bytes + node.attributes().map(|it| it.value().len()).sum::<usize>();
        let vertices = match (name, node.attribute("d").or(node.attribute("points"))) {
            ("path", Some(data)) => svgtypes::PathParser::from(data).map_while(Result::ok).count(),
            ("polyline" | "polygon", Some(data)) => svgtypes::PointsParser::from(data).count(),
            ("rect" | "circle" | "ellipse" | "line", _) => 4,
            _ => 0,
        };
        let is_text = matches!(name, "text" | "tspan" | "textPath");
        let own = match name {
            // A gradient is copied for each shape that has it, but that takes little.
            "stop" | "linearGradient" | "radialGradient" => self.each_element / 16.0,
            // Each letter becomes a path.
            _ if is_text => self.each_element + text_bytes as f64 / 4.0,
            _ => self.each_element,
        };
        Weight {
            elements: own + bytes as f64 / BYTES_PER_ELEMENT,
            shapes: f64::from(vertices > 0 || is_text),
            vertices: vertices as f64,
            depth: 1,
        }
    }
}

struct Element<'a, 'input>(Node<'a, 'input>);

impl simplecss::Element for Element<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    /// To say yes can only make a file weigh more.
    fn pseudo_class_matches(&self, _: PseudoClass<'_>) -> bool {
        true
    }
}
