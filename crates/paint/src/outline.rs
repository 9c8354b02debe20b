//! Paths as the outlines that meshes are made from.

use daybook_mesh::Outline;
use glam::Vec2;

use crate::path::Segment;
use crate::{FillRule, Path};

/// The most lines that one curve becomes.
const MAX_LINES: f32 = 256.0;

impl Path {
    /// The region that it fills, with lines that are within `tolerance` of its curves. In an
    /// outline y is up, so y changes its sign, and the region looks as the path does.
    pub fn to_outline(&self, tolerance: f32) -> Outline {
        let mut rings: Vec<Vec<Vec2>> = Vec::new();
        for segment in self.segments() {
            match (segment, rings.last_mut()) {
                (Segment::Move(start), _) => rings.push(vec![start]),
                (Segment::Line(end), Some(ring)) => ring.push(end),
                (Segment::Cubic([b, c, d]), Some(ring)) => {
                    // This is Wang's bound on the number of lines.
                    let a = ring[ring.len() - 1];
                    let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
                    let lines = (0.75 * bend / tolerance).sqrt().ceil().clamp(1.0, MAX_LINES);
                    let at = |t: f32| {
                        a.lerp(b, t)
                            .lerp(b.lerp(c, t), t)
                            .lerp(b.lerp(c, t).lerp(c.lerp(d, t), t), t)
                    };
                    ring.extend(
                        (1..lines as u16).map(|step| at(f32::from(step) / lines)).chain([d]),
                    );
                }
                _ => {}
            }
        }
        rings.iter_mut().flatten().for_each(|point| point.y = -point.y);
        match self.fill_rule {
            FillRule::NonZero => Outline::non_zero(rings),
            FillRule::EvenOdd => Outline::even_odd(rings),
        }
    }
}
