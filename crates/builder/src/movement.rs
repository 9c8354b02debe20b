//! A movement is a list of steps, so that a fixed one costs no redraws and a timed one asks for its
//! own.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use daybook::frame::{Node, Timeline};
use daybook::glam::Mat4;

/// A matrix that may change with time. The default leaves things where they are.
///
/// ```
/// use std::time::Duration;
///
/// use daybook::frame::Timeline;
/// use daybook::glam::{Mat4, Vec3};
/// use daybook_builder::Movement;
///
/// let second = Duration::from_secs(1);
/// let rise = Movement::timed(Timeline::new(2 * second), |t| Mat4::from_translation(Vec3::Y * t));
/// let doubled = rise.then(&Movement::fixed(Mat4::from_scale(Vec3::splat(2.0))));
/// assert_eq!(doubled.at(second).transform_point3(Vec3::ZERO), Vec3::Y);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Movement(Vec<Step>);

#[derive(Clone)]
enum Step {
    Fixed(Mat4),
    Timed(Timeline, Arc<dyn Fn(f32) -> Mat4 + Send + Sync>),
}

impl Movement {
    /// The same matrix at all times.
    pub fn fixed(matrix: Mat4) -> Self {
        Self(vec![Step::Fixed(matrix)])
    }

    /// A function of the timeline's progress.
    pub fn timed(timeline: Timeline, matrix: impl Fn(f32) -> Mat4 + Send + Sync + 'static) -> Self {
        Self(vec![Step::Timed(timeline, Arc::new(matrix))])
    }

    /// This, and then `next` applied to the result.
    pub fn then(mut self, next: &Self) -> Self {
        self.0.extend_from_slice(&next.0);
        self
    }

    /// The matrix at `time`.
    pub fn at(&self, time: Duration) -> Mat4 {
        self.0.iter().fold(Mat4::IDENTITY, |before, step| match step {
            Step::Fixed(matrix) => *matrix * before,
            Step::Timed(timeline, matrix) => matrix(timeline.progress(time)) * before,
        })
    }

    pub(crate) fn apply(&self, node: Node) -> Node {
        self.0.iter().cloned().fold(node, |node, step| match step {
            Step::Fixed(matrix) => node.transform(matrix),
            Step::Timed(timeline, matrix) => node.animate(timeline, move |t| matrix(t)),
        })
    }
}

impl fmt::Debug for Movement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Movement").field("steps", &self.0.len()).finish_non_exhaustive()
    }
}
