//! What applications draw: shapes, paths, clips and labels, as a list that every contestant walks.

mod generate;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Rect;

/// The size of all text, which is DejaVu Sans.
pub const FONT_PX: f32 = 11.0;

/// A frame of vector drawing. Colours have straight alpha.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The paths that are made once and kept.
    pub outlines: Vec<Outline>,
    /// The calls of a frame, in order.
    pub marks: Vec<Mark>,
    /// Whether it grows from frame to frame.
    pub zooms: bool,
}

/// A path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// Its contours.
    pub steps: Vec<Step>,
    /// Whether it is filled by the even-odd rule, and not by winding.
    pub is_even_odd: bool,
}

/// A part of an [`Outline`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    /// Starts a contour.
    Move(Vec2),
    /// A straight line.
    Line(Vec2),
    /// Two control points and the end.
    Cubic([Vec2; 3]),
    /// Closes the contour.
    Close,
}

/// One call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    /// Fills a form.
    Fill(Form, [u8; 4]),
    /// Strokes it this wide, with flat ends and a miter limit of 4.
    Stroke(Form, f32, [u8; 4]),
    /// Clips to a rectangle with corners of this radius.
    Clip(Rect, f32),
    /// Ends that clip.
    PopClip,
    /// Starts a layer.
    Layer(Lift),
    /// Ends that layer.
    PopLayer,
    /// Lays out a line of text, and draws it with its baseline starting here.
    Label(String, Vec2, [u8; 4]),
}

/// A translucent layer with a shadow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lift {
    /// All that is drawn into it, for the libraries that have to be told.
    pub bounds: Rect,
    /// From 0 to 1.
    pub opacity: f32,
    /// How far the shadow is moved.
    pub offset: Vec2,
    /// The standard deviation of its blur.
    pub deviation: f32,
    /// Its colour.
    pub shadow: [u8; 4],
}

/// What a [`Mark`] fills or strokes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    /// A rectangle with corners of this radius, which may be zero.
    Rect(Rect, f32),
    /// A centre and a radius.
    Circle(Vec2, f32),
    /// One of the figure's outlines.
    Kept(usize),
    /// Lines through points, which are made into a path anew in each frame.
    Polyline(Vec<Vec2>),
}

impl Figure {
    /// The scale in this frame, and the translation after it that keeps the middle in place.
    ///
    /// A zoom starts over every 40 frames, a little larger each time so that no cache knows it.
    pub fn view(&self, frame: u32) -> (f32, Vec2) {
        let grown = 1.012_f32.powi((frame % 40) as i32) * (1.0 + (frame / 40 % 100) as f32 * 1e-4);
        let scale = if self.zooms { grown } else { 1.0 };
        (scale, crate::Scene::SIZE_PX.as_vec2() / 2.0 * (1.0 - scale))
    }

    /// Adds a kept path, and returns the form that stands for it.
    pub fn keep(&mut self, outline: Outline) -> Form {
        self.outlines.push(outline);
        Form::Kept(self.outlines.len() - 1)
    }
}
