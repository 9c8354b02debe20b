//! Names what usvg passes over without a word.

use std::collections::HashSet;

use usvg::roxmltree::{Document, Node};

use super::tally::Tally;
use super::weight::{ids_in, properties};

const ANIMATIONS: [&str; 5] =
    ["animate", "animateColor", "animateMotion", "animateTransform", "set"];
const OTHER_ELEMENTS: [&str; 11] = [
    "audio",
    "canvas",
    "flowRoot",
    "font",
    "foreignObject",
    "hatch",
    "iframe",
    "mesh",
    "meshgradient",
    "script",
    "video",
];

pub(super) fn warn_of(document: &Document<'_>, tally: &Tally) {
    let ids: HashSet<&str> =
        document.descendants().filter_map(|node| node.attribute("id")).collect();
    for node in document.descendants().filter(Node::is_element) {
        let element = node.tag_name().name();
        // A `<switch>` has something to draw in its place.
        let has_stand_in = node.parent().is_some_and(|parent| parent.tag_name().name() == "switch");
        if ANIMATIONS.contains(&element) {
            tally.warn(format!("<{element}> is left out: the drawing does not move"));
        } else if OTHER_ELEMENTS.contains(&element) && !has_stand_in {
            tally.warn(format!("<{element}> is left out"));
        } else if element == "style" {
            let sheet = node.text().unwrap_or_default();
            let at_rules = ["@font-face", "@import", "@keyframes", "@media", "var("].into_iter();
            at_rules.filter(|rule| sheet.contains(rule)).for_each(|rule| {
                tally
                    .warn(format!("`{}` in a style sheet is left out", rule.trim_end_matches('(')));
            });
        }
        for (name, value) in properties(node) {
            warn_of_property(element, name, value, &ids, tally);
        }
    }
}

fn warn_of_property(element: &str, name: &str, value: &str, ids: &HashSet<&str>, tally: &Tally) {
    let is_copy = name == "href" && !matches!(element, "a" | "image" | "feImage" | "script");
    let copied = value.trim().strip_prefix('#').filter(|_| is_copy);
    for id in ids_in(value).chain(copied).filter(|id| !ids.contains(id)) {
        tally.warn(format!("`{name}` names #{}, which the file does not have", brief(id)));
    }
    let is_left_out = match name {
        "href" => is_copy && copied.is_none(),
        "vector-effect" => value != "none",
        "clip-path" | "mask" => value != "none" && ids_in(value).next().is_none(),
        "in" | "in2" => {
            matches!(value, "BackgroundImage" | "BackgroundAlpha" | "FillPaint" | "StrokePaint")
        }
        _ => value.starts_with("var("),
    };
    if is_left_out {
        tally.warn(format!("`{name}=\"{}\"` is left out", brief(value)));
    }
    let mistake = (element == "path" && name == "d")
        .then(|| svgtypes::PathParser::from(value).find_map(Result::err));
    if let Some(mistake) = mistake.flatten() {
        tally.warn(format!("a <path> is drawn only up to a mistake in its data: {mistake}"));
    }
}

/// A file's own words, fit for one line of a terminal.
pub(super) fn brief(text: &str) -> String {
    text.chars().filter(|character| !character.is_control()).take(120).collect()
}
