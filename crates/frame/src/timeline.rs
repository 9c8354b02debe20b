//! Animation as a pure function of the clock, so that any frame can be drawn first.

use std::f32::consts::PI;
use std::time::Duration;

use crate::Env;
use crate::error::parse_by_name;

/// Turns time into progress from 0 to 1.
///
/// ```
/// use std::time::Duration;
///
/// use daybook_frame::{Repeat, Timeline};
///
/// let swing = Timeline::new(Duration::from_secs(2)).with_repeat(Repeat::PingPong);
/// assert_eq!(swing.progress(Duration::from_millis(2500)), 0.75);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Timeline {
    duration: Duration,
    delay: Duration,
    easing: Easing,
    repeat: Repeat,
}

impl Timeline {
    /// Goes from 0 to 1 once, at an even pace. With no duration it jumps to 1.
    pub const fn new(duration: Duration) -> Self {
        Self { duration, delay: Duration::ZERO, easing: Easing::Linear, repeat: Repeat::Once }
    }

    /// Stays at 0 for this long first.
    pub const fn with_delay(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Sets the pace.
    pub const fn with_easing(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }

    /// Sets what follows the end.
    pub const fn with_repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
    }

    /// The eased progress at `time`.
    pub fn progress(&self, time: Duration) -> f32 {
        let Some(time) = time.checked_sub(self.delay) else { return 0.0 };
        let within = self.repeat.fold(time, self.duration);
        if within >= self.duration {
            return 1.0;
        }
        self.easing.apply(within.div_duration_f64(self.duration) as f32)
    }

    /// The progress now, asking for a frame when it next changes.
    pub fn play(&self, env: &mut Env) -> f32 {
        let time = env.time();
        let repeats = self.repeat != Repeat::Once && !self.duration.is_zero();
        if repeats || time < self.delay.saturating_add(self.duration) {
            env.redraw_in(self.delay.saturating_sub(time));
        }
        self.progress(time)
    }
}

/// What follows the end of a [`Timeline`] or a [`sequence`](crate::sequence).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Repeat {
    /// It stays at the end.
    #[default]
    Once,
    /// It starts again.
    Loop,
    /// It runs back to the start, and then again.
    PingPong,
}

impl Repeat {
    /// Every kind. They parse from `once`, `loop` and `ping-pong`.
    pub const ALL: &[Self] = &[Self::Once, Self::Loop, Self::PingPong];

    fn name(self) -> &'static str {
        match self {
            Self::Once => "once",
            Self::Loop => "loop",
            Self::PingPong => "ping-pong",
        }
    }

    /// Where `time` falls in a run of length `period`; past its end, if that is not repeated.
    /// Whole nanoseconds keep a loop as smooth after a year as in its first second.
    pub(crate) fn fold(self, time: Duration, period: Duration) -> Duration {
        if self == Self::Once || period.is_zero() {
            return time;
        }
        let within = Duration::from_nanos_u128(time.as_nanos() % period.as_nanos());
        let returning = self == Self::PingPong && (time.as_nanos() / period.as_nanos()) % 2 == 1;
        if returning { period - within } else { within }
    }
}

parse_by_name!(Repeat, "repeat");

/// The pace of a [`Timeline`]. Each starts at 0 and ends at 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Easing {
    /// Even.
    #[default]
    Linear,
    /// Starts slowly (cubic).
    In,
    /// Ends slowly (cubic).
    Out,
    /// Starts and ends slowly (cubic).
    InOut,
    /// Half a cosine: with [`Repeat::PingPong`], a pendulum.
    Sine,
    /// Overshoots by a tenth and settles.
    Back,
    /// Bounces off the end three times.
    Bounce,
}

impl Easing {
    /// Every kind. They parse from their names in lower case, and `in-out`.
    pub const ALL: &[Self] =
        &[Self::Linear, Self::In, Self::Out, Self::InOut, Self::Sine, Self::Back, Self::Bounce];

    fn name(self) -> &'static str {
        match self {
            Self::Linear => "linear",
            Self::In => "in",
            Self::Out => "out",
            Self::InOut => "in-out",
            Self::Sine => "sine",
            Self::Back => "back",
            Self::Bounce => "bounce",
        }
    }

    /// The eased value of `t`, which is first clamped to between 0 and 1.
    pub fn apply(self, t: f32) -> f32 {
        let t = t.clamp(0.0, 1.0);
        let left = 1.0 - t;
        match self {
            Self::Linear => t,
            Self::In => t.powi(3),
            Self::Out => 1.0 - left.powi(3),
            Self::InOut if t < 0.5 => 4.0 * t.powi(3),
            Self::InOut => 1.0 - 4.0 * left.powi(3),
            Self::Sine => 0.5 - 0.5 * (t * PI).cos(),
            Self::Back => 1.0 - left * left * (1.0 - 2.70158 * t),
            Self::Bounce => {
                // A fall and three parabolas, each half as wide as the one before.
                let arcs = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125f32)];
                let heights = arcs.map(|(top, reach)| reach * reach - (2.75 * t - top).powi(2));
                1.0 - heights.into_iter().fold(0.0, f32::max)
            }
        }
    }
}

parse_by_name!(Easing, "easing");
