//! Frames come unevenly. A simulation that takes equal steps gives the same result at any rate.

use std::time::Duration;

use crate::{Env, Node, draw};

/// Calls `update` once for each `step` of time that passes, with [`Env::delta`] equal to `step`.
///
/// An item that keeps its own state can hold a [`FixedStep`], which this is made of.
pub fn fixed_step(step: Duration, mut update: impl FnMut(&mut Env) + 'static) -> Node {
    let mut clock = FixedStep::new(step);
    draw(move |env, _| clock.run(env, &mut update))
}

/// Cuts the time between frames into equal steps, and carries the rest over.
#[derive(Clone, Debug)]
pub struct FixedStep {
    step: Duration,
    owed: Duration,
}

impl FixedStep {
    /// The most time that one frame makes up for, unless a single step is longer. Without a limit,
    /// a slow update would make each frame later than the last.
    pub const MAX_CATCH_UP: Duration = Duration::from_millis(250);

    /// The shortest step. A shorter one is raised to this.
    pub const MIN_STEP: Duration = Duration::from_micros(10);

    /// A clock that takes steps of this length.
    pub fn new(step: Duration) -> Self {
        Self { step: step.max(Self::MIN_STEP), owed: Duration::ZERO }
    }

    /// Calls `update` for each step that has come due in this frame. Inside, [`Env::time`] is the
    /// end of that step and [`Env::delta`] its length.
    pub fn run(&mut self, env: &mut Env, mut update: impl FnMut(&mut Env)) {
        let step = self.step;
        self.owed = self.owed.saturating_add(env.delta().min(Self::MAX_CATCH_UP.max(step)));
        while let Some(rest) = self.owed.checked_sub(step) {
            self.owed = rest;
            let time = env.time().saturating_sub(rest);
            env.scoped(|scope| (scope.time, scope.delta) = (time, step), &mut update);
        }
        env.redraw_in(step - self.owed);
    }

    /// How much of the next step has passed, from 0 to 1, for drawing between two states.
    pub fn fraction(&self) -> f32 {
        self.owed.div_duration_f32(self.step)
    }
}
