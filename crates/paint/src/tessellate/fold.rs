//! Where a curve is tighter than half its stroke's width, its normals cross, and the inner side of
//! the stroke runs backwards. The ink between two normals is then a fan up to their crossing, and
//! another beyond it.
//!
//! Neighbouring fans share their sides, so a run of them is traced by its crossings and its far
//! rim alone. Tracing each normal would give the filler a crossing for every pair of them.

use glam::Vec2;

/// A line from the path to one side of its stroke.
#[derive(Clone, Copy)]
pub(super) struct Normal {
    pub(super) foot: Vec2,
    pub(super) offset: Vec2,
}

impl Normal {
    pub(super) fn tip(self) -> Vec2 {
        self.foot + self.offset
    }

    /// Where it meets a normal from further along the path, if it does.
    pub(super) fn crossing(self, later: Self) -> Option<Vec2> {
        let (gap, sine) = (later.foot - self.foot, self.offset.perp_dot(later.offset));
        let shares = [later, self].map(|other| gap.perp_dot(other.offset) / sine);
        let do_cross = sine < 0.0 && shares.iter().all(|share| (0.0..1.0).contains(share));
        do_cross.then(|| self.foot + self.offset * shares[0])
    }
}

/// A run of fans.
#[derive(Default)]
pub(super) struct Fold {
    crossings: Vec<Vec2>,
    rim: Vec<Vec2>,
}

impl Fold {
    /// Whether a fan that begins at `normal` would leave a gap in the run.
    pub(super) fn ends_before(&self, normal: Normal) -> bool {
        self.rim.last() != Some(&normal.tip())
    }

    /// Adds the fan between two normals, with lines that span at most `arc_step` each.
    pub(super) fn add(&mut self, [from, to]: [Normal; 2], crossing: Vec2, arc_step: f32) {
        // The inner side turns one way only, even where rounding says otherwise of a half turn.
        let turn = from.offset.angle_to(to.offset).abs();
        let [first, last] = [from, to].map(|normal| normal.tip().distance(crossing));
        let count = (turn / arc_step).ceil();
        let point = |step: u32| {
            let share = step as f32 / count;
            let direction = Vec2::from_angle(-turn * share).rotate(from.offset.normalize());
            crossing + direction * (first + (last - first) * share)
        };
        self.rim.pop();
        self.rim.push(from.tip());
        self.rim.extend((1..count as u32).map(point));
        self.rim.push(to.tip());
        self.crossings.push(crossing);
    }

    /// Ends the run. The outline goes around the near fans, and then around the far ones in the
    /// same sense, so that neither cancels other ink.
    pub(super) fn trace(&mut self, outline: &mut Vec<Vec2>) {
        if let [first, .., last] = self.rim[..] {
            outline.push(first);
            outline.extend(&self.crossings);
            outline.extend(self.rim.drain(..).rev());
            outline.append(&mut self.crossings);
            outline.push(last);
        }
    }
}
