//! The figures of the application workloads.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::{Figure, Form, Lift, Mark, Outline, Step};
use crate::scene::grid;
use crate::{Rect, Scene};

const INK: [u8; 4] = [225, 230, 240, 255];

impl Figure {
    pub(crate) fn cards(rng: &mut Rng, clip_radius: f32) -> Self {
        let card = |(number, at): (usize, Vec2)| {
            let rect = Rect { x: at.x + 2.0, y: at.y + 2.0, w: 60.0, h: 41.0 };
            let share = rng.u8(5..100);
            let bar =
                Rect { y: rect.y + 35.0, w: (f32::from(share) * 0.6).round(), h: 6.0, ..rect };
            let border = Rect { x: rect.x + 0.5, y: rect.y + 0.5, w: 59.0, h: 40.0 };
            [
                Mark::Fill(Form::Rect(rect, 6.0), [44, 54, 76, 255]),
                Mark::Clip(rect, clip_radius),
                Mark::Fill(Form::Rect(bar, 0.0), color(rng, 255)),
                Mark::Fill(Form::Circle(at + vec2(57.0, 25.0), 7.0), color(rng, 255)),
                Mark::Label(format!("Node {number}"), at + vec2(6.0, 16.0), INK),
                Mark::Label(format!("{share} %"), at + vec2(6.0, 31.0), INK),
                Mark::PopClip,
                Mark::Stroke(Form::Rect(border, 5.5), 1.0, [96, 110, 140, 255]),
            ]
        };
        grid(20, 16, vec2(64.0, 45.0)).enumerate().flat_map(card).collect()
    }

    pub(crate) fn layers(rng: &mut Rng) -> Self {
        let card = |(number, at): (usize, Vec2)| {
            let bounds = Rect { x: at.x + 6.0, y: at.y + 6.0, w: 52.0, h: 56.0 };
            let (offset, shadow) = (vec2(0.0, 3.0), [0, 0, 0, 160]);
            [
                Mark::Layer(Lift { bounds, opacity: 0.8, offset, deviation: 4.0, shadow }),
                Mark::Fill(Form::Rect(bounds, 6.0), [70, 84, 116, 255]),
                Mark::Fill(Form::Circle(at + vec2(32.0, 42.0), 12.0), color(rng, 255)),
                Mark::Label(format!("No. {number}"), at + vec2(10.0, 22.0), INK),
                Mark::PopLayer,
            ]
        };
        grid(20, 10, vec2(64.0, 72.0)).enumerate().flat_map(card).collect()
    }

    pub(crate) fn table(rng: &mut Rng) -> Self {
        let cell = |at: Vec2| {
            let (rect, shade) = (Rect { x: at.x, y: at.y, w: 50.0, h: 15.0 }, rng.u8(40..70));
            [
                Mark::Fill(Form::Rect(rect, 0.0), [shade, shade, 80, 255]),
                Mark::Label(format!("{:.2}", rng.f32() * 1000.0), at + vec2(4.0, 12.0), INK),
            ]
        };
        grid(25, 44, vec2(51.0, 16.0)).flat_map(cell).collect()
    }

    pub(crate) fn scatter(rng: &mut Rng) -> Self {
        (0..50_000)
            .map(|_| Mark::Fill(Form::Circle(point(rng, 4.0), 2.5), color(rng, 128)))
            .collect()
    }

    /// Lines across the whole width, each a slow wave with noise of 24 px.
    pub(crate) fn chart(rng: &mut Rng, lines: u8, points: u32, alpha: u8) -> Self {
        let size = Scene::SIZE_PX.as_vec2();
        let line = |line: u8| {
            let level = size.y * (f32::from(line) + 0.5) / f32::from(lines);
            let point = |index: u32| {
                let x = size.x * index as f32 / points as f32;
                vec2(
                    x,
                    level + 25.0 * (x / 90.0 + f32::from(line)).sin() + 24.0 * (rng.f32() - 0.5),
                )
            };
            Mark::Stroke(Form::Polyline((0..points).map(point).collect()), 1.5, color(rng, alpha))
        };
        (0..lines).map(line).collect()
    }

    /// As in an illustration, the large shapes come first and the details lie on top.
    pub(crate) fn drawing(rng: &mut Rng) -> Self {
        let mut figure = Self::default();
        for index in 0..200_u8 {
            let radius = 260.0 * 0.1_f32.powf(f32::from(index) / 200.0);
            let center = point(rng, radius);
            let form =
                figure.keep(Outline { steps: blob(rng, center, radius, 9), is_even_odd: false });
            figure.marks.push(Mark::Fill(form.clone(), color(rng, 255)));
            figure.marks.push(Mark::Stroke(form, 1.5, [0, 0, 0, 255]));
        }
        figure
    }

    /// No two are alike. Each is a curved ring around a polygon, of 19 segments in all.
    pub(crate) fn icons(rng: &mut Rng) -> Self {
        let mut figure = Self::default();
        for center in grid(42, 24, Vec2::splat(30.0)).map(|corner| corner + 15.0) {
            let mut steps = [blob(rng, center, 12.0, 8), blob(rng, center, 7.0, 6)].concat();
            let corners = around(rng, center, 3.5, 5);
            steps.push(Step::Move(corners[0]));
            steps.extend(corners[1..].iter().copied().map(Step::Line).chain([Step::Close]));
            let form = figure.keep(Outline { steps, is_even_odd: true });
            figure.marks.push(Mark::Fill(form, INK));
        }
        figure
    }
}

impl FromIterator<Mark> for Figure {
    fn from_iter<I: IntoIterator<Item = Mark>>(marks: I) -> Self {
        Self { marks: marks.into_iter().collect(), ..Self::default() }
    }
}

fn color(rng: &mut Rng, alpha: u8) -> [u8; 4] {
    [rng.u8(80..), rng.u8(80..), rng.u8(80..), alpha]
}

fn point(rng: &mut Rng, margin: f32) -> Vec2 {
    vec2(rng.f32(), rng.f32()) * (Scene::SIZE_PX.as_vec2() - 2.0 * margin) + margin
}

/// Points in order around a centre, at no more than `radius` from it.
fn around(rng: &mut Rng, center: Vec2, radius: f32, count: u8) -> Vec<Vec2> {
    let point = |index: u8| {
        let radians = TAU * (f32::from(index) + 0.5 * rng.f32()) / f32::from(count);
        center + Vec2::from_angle(radians) * radius * (0.65 + 0.35 * rng.f32())
    };
    (0..count).map(point).collect()
}

/// A smooth closed curve through such points.
fn blob(rng: &mut Rng, center: Vec2, radius: f32, count: u8) -> Vec<Step> {
    let points = around(rng, center, radius, count);
    let curve = |index: usize| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|ahead| points[(index + ahead) % points.len()]);
        Step::Cubic([b + (c - a) / 6.0, c - (d - b) / 6.0, c])
    };
    [Step::Move(points[1])]
        .into_iter()
        .chain((0..points.len()).map(curve))
        .chain([Step::Close])
        .collect()
}
