//! The types of nodes, and of their parameters.

use std::fmt;

/// What a node is. A link must name a node of the type that its parameter asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Type {
    /// A [`Mesh`](daybook::Mesh).
    Mesh,
    /// An [`Outline`](daybook::mesh::Outline).
    Outline,
    /// An [`Image`](daybook::Image) or a [`RenderTarget`](daybook::RenderTarget).
    Texture,
    /// A [`Material`](daybook::Material).
    Material,
    /// A [`Layer`](daybook::Layer) of a material.
    Layer,
    /// A [`Shader`](daybook::Shader).
    Shader,
    /// A [`Light`](daybook::Light).
    Light,
    /// A [`Movement`](crate::Movement).
    Movement,
    /// A frame node, as a [`Blueprint`](crate::Blueprint).
    Frame,
    /// A frame node with a title, a size and a background.
    Window,
}

impl Type {
    pub(crate) fn with_article(self) -> String {
        format!("{} {self}", if self == Self::Outline { "an" } else { "a" })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mesh => "mesh",
            Self::Outline => "outline",
            Self::Texture => "texture",
            Self::Material => "material",
            Self::Layer => "layer",
            Self::Shader => "shader",
            Self::Light => "light",
            Self::Movement => "movement",
            Self::Frame => "frame node",
            Self::Window => "window",
        })
    }
}

/// What may be written for a parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParamType {
    /// `true` or `false`.
    Bool,
    /// A finite number, with or without a decimal point.
    Number,
    /// A whole number that fits in a `u32`.
    Count,
    /// A time that is not negative.
    Seconds,
    /// One number for every axis, or three numbers.
    Scale,
    /// Any string.
    Text,
    /// `"#rgb"`, `"#rgba"`, `"#rrggbb"` or `"#rrggbbaa"`.
    Color,
    /// A path, relative to the scene file.
    File,
    /// One of these words, in any case.
    Choice(Vec<String>),
    /// The name of a node of this type, or such a node written in place.
    Link(Type),
    /// A list that is written out, or else a link.
    OrLink(Box<Self>, Type),
    /// An expression in `x`, `y` and `z`.
    Formula,
    /// A table of values for another file's `[params]`.
    Settings,
    /// Exactly so many values.
    Array(Box<Self>, usize),
    /// Any number of values.
    List(Box<Self>),
}

impl ParamType {
    /// The type of the nodes that a value of this type links to, if it links to any.
    pub fn linked(&self) -> Option<Type> {
        match self {
            Self::Link(linked) | Self::OrLink(_, linked) => Some(*linked),
            Self::Array(item, _) | Self::List(item) => item.linked(),
            _ => None,
        }
    }

    /// The words that a value of this type, or each item of one, is chosen from.
    pub(crate) fn choices(&self) -> &[String] {
        match self {
            Self::Choice(words) => words,
            Self::Array(item, _) | Self::List(item) => item.choices(),
            _ => &[],
        }
    }
}

/// As the reference shows it: `number`, `[number; 3]`, `[mesh]`.
impl fmt::Display for ParamType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Number => f.write_str("number"),
            Self::Count => f.write_str("count"),
            Self::Seconds => f.write_str("seconds"),
            Self::Scale => f.write_str("scale"),
            Self::Text => f.write_str("text"),
            Self::Color => f.write_str("color"),
            Self::File => f.write_str("file"),
            Self::Choice(_) => f.write_str("choice"),
            Self::Link(linked) => write!(f, "{linked}"),
            Self::OrLink(written, linked) => write!(f, "{written} or {linked}"),
            Self::Formula => f.write_str("formula"),
            Self::Settings => f.write_str("table"),
            Self::Array(item, len) => write!(f, "[{item}; {len}]"),
            Self::List(item) => write!(f, "[{item}]"),
        }
    }
}
