//! A parameter's Rust type says what may be written for it, and how that is converted.

use std::path::PathBuf;
use std::time::Duration;

use daybook::frame::{Easing, Key, Repeat};
use daybook::glam::{DVec2, Mat4, UVec2, Vec2, Vec3};
use daybook::mesh::Outline;
use daybook::{Color, Rect};

use super::{ParamType, Type};
use crate::graph::Settings;
use crate::weight::Demand;
use crate::{BuildError, Formula, Inputs, Value};

/// A type that a parameter of a [kind](crate::kinds) can have.
///
/// | Rust | In a scene |
/// |---|---|
/// | `bool`, `f32`, `f64`, `u32`, `String` | `true`, `1.5`, `32`, `"text"` |
/// | `Duration` | seconds |
/// | `Vec2`, `DVec2`, `UVec2`, `Vec3`, `[T; N]` | `[1, 2]` |
/// | `Rect`, `Mat4` | `[x, y, width, height]`, four rows |
/// | [`Formula`] | `"hypot(x, y, z) - radius"` |
/// | `Color` | `"#ff8000"` |
/// | `PathBuf` | a file beside the scene, which must exist and is watched |
/// | `Key`, `Easing`, `Repeat`, `Blend`, `Filter` and the like | a word |
/// | `Texture`, and every [`Output`](crate::Output) | the name of a node |
/// | `Vec<T>`, `Option<T>` | a list, a parameter that may be left out |
pub trait Argument: Sized {
    /// What a file may write.
    fn param_type() -> ParamType;

    /// Converts a value that has been checked against [`Argument::param_type`].
    fn from_value(value: &Value, inputs: &Inputs<'_>) -> Result<Self, BuildError>;

    #[doc(hidden)]
    fn __absent() -> Option<Self> {
        None
    }

    #[doc(hidden)]
    fn __demand(_: &Value) -> Demand {
        Demand::NONE
    }
}

/// Only an implementation whose two methods disagree can get here.
const MISMATCH: &str = "the value does not have the parameter's type";

macro_rules! plain {
    ($($rust:ty: $type:ident, $($pattern:pat => $value:expr),+;)*) => {$(
        impl Argument for $rust {
            fn param_type() -> ParamType {
                ParamType::$type
            }

            fn from_value(value: &Value, _: &Inputs<'_>) -> Result<Self, BuildError> {
                match value {
                    $($pattern => Ok($value),)+
                    _ => Err(MISMATCH.into()),
                }
            }
        }
    )*};
}

plain! {
    bool: Bool, Value::Bool(value) => *value;
    f64: Number, Value::Number(number) => *number;
    f32: Number, Value::Number(number) => *number as f32;
    u32: Count, Value::Number(number) => *number as u32;
    Duration: Seconds, Value::Number(number) => Duration::try_from_secs_f64(*number)?;
    String: Text, Value::Text(text) => text.clone();
    Color: Color, Value::Color(color) => *color;
    Formula: Formula, Value::Formula(formula) => formula.clone();
    Settings: Settings, Value::Settings(settings) => settings.clone();
}

/// Types that are written as another is. Some also say what the node asks for by them.
macro_rules! converted {
    ($($rust:ty: $written:ty, $convert:expr $(, $demand:expr)?;)*) => {$(
        impl Argument for $rust {
            fn param_type() -> ParamType {
                <$written>::param_type()
            }

            fn from_value(value: &Value, inputs: &Inputs<'_>) -> Result<Self, BuildError> {
                <$written>::from_value(value, inputs).map($convert)
            }

            $(fn __demand(value: &Value) -> Demand {
                $demand(value)
            })?
        }
    )*};
}

/// How many copies a node makes of what it links to.
pub(crate) struct Copies(pub(crate) u32);
/// How many copies a node makes of just one of the nodes that it links to.
pub(crate) struct CopiesOfOne(pub(crate) u32);
/// Where a node puts a copy of what it links to.
pub(crate) struct Points(pub(crate) Vec<Vec3>);
/// How many times a node cuts each face in four.
pub(crate) struct Levels(pub(crate) u32);
/// The size of a texture that a node makes.
pub(crate) struct Resolution(pub(crate) UVec2);
/// A factor for each axis.
pub(crate) struct Scale(pub(crate) Vec3);

converted! {
    Vec2: [f32; 2], Vec2::from;
    DVec2: [f64; 2], DVec2::from;
    UVec2: [u32; 2], UVec2::from;
    Vec3: [f32; 3], Vec3::from;
    Rect: [f32; 4], |[x, y, width, height]| Rect::new(x, y, width, height);
    Mat4: [[f32; 4]; 4], |rows| Mat4::from_cols_array_2d(&rows).transpose();
    Copies: u32, Copies, |count| Demand::copies(whole(count));
    CopiesOfOne: u32, CopiesOfOne, |count| Demand::copies_of_one(whole(count));
    Points: Vec<Vec3>, Points, |points: &Value| Demand::copies(points.items().len() as u64);
    Levels: u32, Levels, |levels| Demand::growth(4u64.saturating_pow(whole(levels) as u32));
    Resolution: UVec2, Resolution,
        |size: &Value| Demand::pixels(size.items().iter().map(whole).product());
}

fn whole(value: &Value) -> u64 {
    if let Value::Number(number) = value { *number as u64 } else { 0 }
}

/// The corners of a flat shape as they are written out, or an outline that is linked to.
pub(crate) enum Flat<P> {
    Points(Vec<P>),
    Outline(Outline),
}

impl<P: Argument> Argument for Flat<P> {
    fn param_type() -> ParamType {
        ParamType::OrLink(Box::new(Vec::<P>::param_type()), Type::Outline)
    }

    fn from_value(value: &Value, inputs: &Inputs<'_>) -> Result<Self, BuildError> {
        match value {
            Value::Link(_) => Outline::from_value(value, inputs).map(Self::Outline),
            _ => Vec::from_value(value, inputs).map(Self::Points),
        }
    }
}

impl Argument for Scale {
    fn param_type() -> ParamType {
        ParamType::Scale
    }

    fn from_value(value: &Value, inputs: &Inputs<'_>) -> Result<Self, BuildError> {
        Vec3::from_value(value, inputs).map(Self)
    }
}

impl Argument for PathBuf {
    fn param_type() -> ParamType {
        ParamType::File
    }

    fn from_value(value: &Value, inputs: &Inputs<'_>) -> Result<Self, BuildError> {
        let Value::File(path) = value else { return Err(MISMATCH.into()) };
        inputs.existing_file(path)
    }
}

impl<T: Argument> Argument for Option<T> {
    fn param_type() -> ParamType {
        T::param_type()
    }

    fn from_value(value: &Value, inputs: &Inputs<'_>) -> Result<Self, BuildError> {
        T::from_value(value, inputs).map(Some)
    }

    fn __absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn param_type() -> ParamType {
        ParamType::List(Box::new(T::param_type()))
    }

    fn from_value(value: &Value, inputs: &Inputs<'_>) -> Result<Self, BuildError> {
        value.items().iter().map(|item| T::from_value(item, inputs)).collect()
    }
}

impl<T: Argument, const N: usize> Argument for [T; N] {
    fn param_type() -> ParamType {
        ParamType::Array(Box::new(T::param_type()), N)
    }

    fn from_value(value: &Value, inputs: &Inputs<'_>) -> Result<Self, BuildError> {
        Vec::from_value(value, inputs)?.try_into().map_err(|_| MISMATCH.into())
    }
}

/// Makes a type an [`Argument`] that is written as a word: one of those listed, or its `Display`.
macro_rules! choices {
    ($rust:ty: $($word:literal => $value:expr),+ $(,)?) => {
        choices!($rust, [$(($word, $value)),+]);
    };
    ($rust:ty) => {
        choices!($rust, <$rust>::ALL.iter().map(|value| (value.to_string(), *value)));
    };
    ($rust:ty, $table:expr) => {
        impl $crate::Argument for $rust {
            fn param_type() -> $crate::ParamType {
                $crate::ParamType::Choice($table.into_iter().map(|row| row.0.into()).collect())
            }

            fn from_value(
                value: &$crate::Value,
                inputs: &$crate::Inputs<'_>,
            ) -> Result<Self, $crate::BuildError> {
                let word = <String as $crate::Argument>::from_value(value, inputs)?;
                let row = $table.into_iter().find(|row| row.0 == word);
                row.map(|row| row.1).ok_or_else(|| "this is not one of the choices".into())
            }
        }
    };
}
pub(crate) use choices;

choices!(Key);
choices!(Easing);
choices!(Repeat);
