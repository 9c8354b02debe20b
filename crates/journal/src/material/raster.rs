//! Which fragments of a triangle are drawn at all.

/// A test of a new value against a stored or reference one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compare {
    /// Never passes.
    Never,
    /// New < stored.
    Less,
    /// New = stored.
    Equal,
    /// New <= stored.
    LessEqual,
    /// New > stored.
    Greater,
    /// New != stored.
    NotEqual,
    /// New >= stored.
    GreaterEqual,
    /// Always passes.
    Always,
}

/// The use of the depth buffer, where smaller is nearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Depth {
    /// The test that a fragment must pass.
    pub compare: Compare,
    /// Whether a fragment that passes stores its depth.
    pub write: bool,
}

impl Depth {
    /// Neither tests nor writes. The default.
    pub const OFF: Self = Self::new(Compare::Always, false);
    /// Is hidden by what is nearer, and hides what is farther.
    pub const READ_WRITE: Self = Self::new(Compare::LessEqual, true);
    /// Is hidden by what is nearer, and hides nothing.
    pub const READ_ONLY: Self = Self::new(Compare::LessEqual, false);

    /// Any other use.
    pub const fn new(compare: Compare, write: bool) -> Self {
        Self { compare, write }
    }
}

impl Default for Depth {
    fn default() -> Self {
        Self::OFF
    }
}

/// The faces that are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cull {
    /// Both sides are drawn.
    #[default]
    None,
    /// Faces turned towards the viewer.
    Front,
    /// Faces turned away from the viewer.
    Back,
}

/// The direction in which the corners of a front face run, as seen in the picture.
///
/// For a mesh it is judged before any mirroring by the matrix or the projection, so that a solid
/// shows its outside also where y is down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Winding {
    /// As in rectangles and the built-in meshes.
    #[default]
    CounterClockwise,
    /// The other way.
    Clockwise,
}

impl Winding {
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::CounterClockwise => Self::Clockwise,
            Self::Clockwise => Self::CounterClockwise,
        }
    }
}

/// What is drawn of a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PolygonMode {
    /// Its area.
    #[default]
    Fill,
    /// Its edges, one pixel wide and never culled.
    Wireframe,
    /// Its corners, one pixel each and never culled.
    Points,
}
