//! What the numbers in a scene measure.

use std::fmt;
use std::str::FromStr;

use daybook::mesh::ModelFormat;

/// The length that 1 stands for. It prints and parses as `mm`, `cm`, `m` or `in`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// What slicers take an STL to be in.
    Millimeter,
    /// Ten millimetres.
    Centimeter,
    /// What glTF is in.
    Meter,
    /// 25.4 millimetres.
    Inch,
}

impl Unit {
    pub(crate) const ALL: [Self; 4] = [Self::Millimeter, Self::Centimeter, Self::Meter, Self::Inch];

    fn millimeters(self) -> f64 {
        match self {
            Self::Millimeter => 1.0,
            Self::Centimeter => 10.0,
            Self::Meter => 1000.0,
            Self::Inch => 25.4,
        }
    }

    /// What lengths are multiplied by for a file of this format. It is 1 for a format that has no
    /// usual unit.
    pub fn scale_for(self, format: ModelFormat) -> f64 {
        let wanted = match format {
            ModelFormat::Glb | ModelFormat::Gltf => Self::Meter,
            ModelFormat::Stl => Self::Millimeter,
            _ => self,
        };
        self.millimeters() / wanted.millimeters()
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Millimeter => "mm",
            Self::Centimeter => "cm",
            Self::Meter => "m",
            Self::Inch => "in",
        })
    }
}

impl FromStr for Unit {
    type Err = UnknownUnit;

    fn from_str(word: &str) -> Result<Self, UnknownUnit> {
        Self::ALL
            .into_iter()
            .find(|unit| unit.to_string().eq_ignore_ascii_case(word))
            .ok_or(UnknownUnit)
    }
}

/// A word is not a [`Unit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownUnit;

impl fmt::Display for UnknownUnit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a unit is mm, cm, m or in")
    }
}

impl std::error::Error for UnknownUnit {}
