//! A dashboard of 1,200 servers: a chart of 100,000 live points, two scrolling panels and a filter
//! to type in. It is drawn widget by widget, back to front, and becomes a few draw calls.

use std::f32::consts::TAU;
use std::time::Duration;

use daybook::frame::{Env, Event, FrameError, Key, MainLoopItem, Redraw, Response, Window};
use daybook::glam::{Vec2, vec2};
use daybook::paint::{Canvas, Cap, Fonts, Gradient, Join, Path, Shape, Stroke, TextStyle};
use daybook::{Color, Journal, Rect};

const BACKGROUND: Color = Color::hex(0x0b1120);
const CARD: Color = Color::hex(0x151e32);
const RULE: Color = Color::hex(0x28344f);
const MUTED: Color = Color::hex(0x8b9bb8);
const INK: Color = Color::hex(0xe8eefb);
const ACCENT: Color = Color::hex(0x38bdf8);
const CITIES: [&str; 6] = ["oslo", "são-paulo", "αθήνα", "київ", "nairobi", "zürich"];
const READINGS: i32 = 100_000;
const FIELD: Rect = Rect::new(200.0, 18.0, 320.0, 36.0);

fn main() -> Result<(), FrameError> {
    let window = Window::new("Fleet").with_background(BACKGROUND).with_redraw(Redraw::OnDemand);
    window.run(Dashboard::new())
}

/// The made-up load of the whole fleet, from 0 to 1.
fn mean_load(second: f32) -> f32 {
    0.5 + 0.11 * (second * 0.09).cos() + 0.05 * (second * 0.41).sin() + 0.02 * (second * 1.3).sin()
}

/// One of the readings that the mean is taken from. There are 100,000 in two minutes.
fn reading(number: i32) -> f32 {
    let noise =
        (number.wrapping_mul(number) as u32).wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32;
    mean_load(number as f32 * 120.0 / READINGS as f32) + 0.1 * (2.0 * noise - 1.0).powi(7)
}

/// The load of one server, and its colour.
fn load(server: usize, second: f32) -> (f32, Color) {
    let load = mean_load(second) + 0.3 * ((server * server) as f32 + second * 0.2).sin().powi(3);
    (load, if load > 0.9 { Color::hex(0xfb7185) } else { RULE.lerp(ACCENT, load * load) })
}

pub(crate) struct Dashboard {
    text: TextStyle,
    fade: Gradient,
    names: Vec<String>,
    filter: String,
    caret: usize,
    /// Where the filter was last drawn.
    origin: Vec2,
    /// What an input method has yet to commit.
    composition: String,
    /// Where each scrolling panel was last drawn, and how far it is scrolled.
    panels: [(Rect, f32); 2],
}

impl Dashboard {
    pub(crate) fn new() -> Self {
        Self {
            text: TextStyle::new(&Fonts::new(), 13.0).with_anchor(vec2(0.0, 0.5)),
            fade: Gradient::new([(0.0, ACCENT.with_alpha(0.45)), (1.0, Color::TRANSPARENT)]),
            names: (0..1200).map(|at| format!("{}-{:03}", CITIES[at / 200], at % 200)).collect(),
            filter: String::new(),
            caret: 0,
            origin: Vec2::ZERO,
            composition: String::new(),
            panels: Default::default(),
        }
    }

    /// Draws a titled card, and returns the room inside it.
    fn card(&self, journal: &mut Journal, rect: Rect, title: &str) -> Rect {
        journal.fill(Shape::rounded_rect(rect, 10.0), CARD);
        journal.stroke(Shape::rounded_rect(rect.expanded(-0.5), 9.5), 1.0, RULE);
        let title = self.text.with_weight(700).layout(title);
        journal.draw_text(&title, rect.min + vec2(16.0, 22.0), INK);
        Rect { min: rect.min + vec2(16.0, 44.0), max: rect.max - 16.0 }
    }

    /// Draws the scroll bar of a panel, clips to the panel, and returns the corner of its content.
    fn push_panel(&mut self, journal: &mut Journal, panel: usize, rect: Rect, length: f32) -> Vec2 {
        let (height, hidden) = (rect.size().y, length - rect.size().y);
        let offset = self.panels[panel].1.min(hidden).max(0.0);
        self.panels[panel] = (rect, offset);
        if hidden > 0.0 {
            let thumb = vec2(4.0, (height * height / length).max(24.0));
            let at = vec2(rect.max.x + 6.0, rect.min.y + (height - thumb.y) * offset / hidden);
            journal.fill(Shape::rounded_rect(Rect::from_min_size(at, thumb), 2.0), MUTED);
        }
        journal.push_clip(rect);
        rect.min - vec2(0.0, offset)
    }

    fn chart(&self, journal: &mut Journal, rect: Rect, now: f32) {
        let plot = Rect { min: rect.min + vec2(44.0, 6.0), ..rect };
        let at = |x: f32, y: f32| plot.min + plot.size() * vec2(x, 1.0 - y);
        for level in [0.0, 0.25, 0.5, 0.75, 1.0] {
            let start = at(0.0, level).round() + 0.5;
            journal.stroke(Shape::line(start, start.with_x(plot.max.x)), 1.0, RULE);
            let label = self.text.with_size(11.0).layout(&format!("{}%", level * 100.0));
            journal.draw_text(&label, start.with_x(rect.min.x), MUTED);
        }
        let point = |x: f32| at(x, mean_load(now - 120.0 * (1.0 - x)));
        let line: Path = (0..=120).map(|step| point(step as f32 / 120.0)).collect();
        let area = line.clone().line_to(at(1.0, 0.0)).line_to(at(0.0, 0.0));
        journal.fill(&area, self.fade.linear(at(0.0, 0.8), at(0.0, 0.0)));
        let first = (now / 120.0 * READINGS as f32) as i32 - READINGS;
        let readings: Path = (0..READINGS)
            .map(|step| at(step as f32 / READINGS as f32, reading(first + step)))
            .collect();
        journal.stroke(&readings, 1.0, RULE.lerp(ACCENT, 0.3));
        journal.stroke(&line, Stroke::new(2.0).with_join(Join::Round), ACCENT);
    }

    fn gauge(&self, journal: &mut Journal, rect: Rect, value: f32) {
        let (center, pen) = (rect.center(), Stroke::new(14.0).with_cap(Cap::Round));
        for (share, color) in [(1.0, RULE), (value, ACCENT)] {
            journal.stroke(Shape::arc(center, 72.0, 0.375 * TAU, 0.75 * TAU * share), pen, color);
        }
        let style = self.text.with_size(34.0).with_weight(700).with_anchor(Vec2::splat(0.5));
        journal.draw_text(&style.layout(&format!("{:.0}%", value * 100.0)), center, INK);
    }

    fn row(&self, journal: &mut Journal, left: Vec2, name: &str, (load, color): (f32, Color)) {
        journal.fill(Shape::circle(left + vec2(6.0, 0.0), 4.0), color);
        journal.draw_text(&self.text.layout(name), left + vec2(20.0, 0.0), INK);
        for (share, color) in [(1.0, BACKGROUND), (load, color)] {
            let bar = Rect::from_min_size(left + vec2(150.0, -3.0), vec2(150.0 * share, 6.0));
            journal.fill(Shape::rounded_rect(bar, 3.0), color);
        }
        let percent = self.text.layout(&format!("{:.0}%", load * 100.0));
        journal.draw_text(&percent, left + vec2(316.0, 0.0), MUTED);
    }

    fn edit(&mut self, range: std::ops::Range<usize>, typed: &str) {
        self.caret = range.start + typed.len();
        self.filter.replace_range(range, typed);
    }

    fn field(&mut self, env: &mut Env, journal: &mut Journal) {
        journal.fill(Shape::rounded_rect(FIELD, 8.0), CARD);
        journal.stroke(Shape::rounded_rect(FIELD, 8.0), 2.0, ACCENT.with_alpha(0.6));
        let (before, after) = self.filter.split_at(self.caret);
        let text = self.text.layout(&[before, &self.composition, after].concat());
        let caret = text.caret(self.caret + self.composition.len()).expanded(0.75);
        // Long text slides to the left, so that the caret stays in view.
        self.origin =
            FIELD.center().with_x(14.0 + FIELD.min.x.min(FIELD.max.x - 28.0 - caret.max.x));
        journal.push_clip(FIELD.expanded(-6.0));
        if text.as_str().is_empty() {
            journal.draw_text(&self.text.layout(" Type to filter servers"), self.origin, MUTED);
        }
        journal.draw_text(&text, self.origin, INK);
        journal.draw_rect(caret.translated(self.origin), ACCENT);
        journal.pop_clip();
        env.set_ime_caret(Some(caret.translated(self.origin)));
    }
}

impl MainLoopItem for Dashboard {
    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result<(), FrameError> {
        env.request_redraw_after(Duration::from_secs(1));
        let (size, now) = (env.size().max(vec2(800.0, 480.0)), env.time().as_secs() as f32);
        let filter = self.filter.to_lowercase();
        let shown: Vec<_> = (0..1200).filter(|&at| self.names[at].contains(&filter)).collect();
        let (left, below) = (size.x - 436.0, size.y - 332.0);

        let title = self.text.with_size(24.0).with_weight(700).layout("Fleet status");
        journal.draw_text(&title, vec2(20.0, 36.0), INK);
        self.field(env, journal);
        let rect = self.card(journal, Rect::new(20.0, 72.0, left, 224.0), "Last two minutes");
        self.chart(journal, rect, now);
        let rect = self.card(journal, Rect::new(left + 36.0, 72.0, 380.0, 224.0), "Mean load");
        self.gauge(journal, rect, mean_load(now));

        let rect = self.card(journal, Rect::new(20.0, 312.0, left, below), "Load by server");
        let columns = (rect.size().x + 3.0) as usize / 16;
        let corner = self.push_panel(journal, 0, rect, shown.len().div_ceil(columns) as f32 * 16.0);
        for (index, &server) in shown.iter().enumerate() {
            let at = corner + vec2((index % columns) as f32, (index / columns) as f32) * 16.0;
            let tile = Rect::from_min_size(at, Vec2::splat(13.0));
            journal.fill(Shape::rounded_rect(tile, 3.0), load(server, now).1);
        }
        journal.pop_clip();

        let title = format!("Servers: {}", shown.len());
        let rect = self.card(journal, Rect::new(left + 36.0, 312.0, 380.0, below), &title);
        let corner = self.push_panel(journal, 1, rect, shown.len() as f32 * 26.0);
        for (index, &server) in shown.iter().enumerate() {
            let at = corner + vec2(0.0, index as f32 * 26.0 + 13.0);
            self.row(journal, at, &self.names[server], load(server, now));
        }
        journal.pop_clip();
        Ok(())
    }

    fn handle_event(&mut self, _: &mut Env, event: &Event) -> Response {
        let (text, caret) = (self.text.layout(&self.filter), self.caret);
        match event {
            Event::Text(typed) => self.edit(caret..caret, typed),
            Event::Composition { text, .. } => self.composition.clone_from(text),
            Event::KeyDown { key, .. } => match key {
                Key::Backspace => self.edit(text.previous_index(caret)..caret, ""),
                Key::Delete => self.edit(caret..text.next_index(caret), ""),
                Key::Escape => self.edit(0..self.filter.len(), ""),
                Key::Left => self.caret = text.previous_index(caret),
                Key::Right => self.caret = text.next_index(caret),
                Key::Home => self.caret = 0,
                Key::End => self.caret = self.filter.len(),
                _ => return Response::Ignored,
            },
            &Event::PointerDown { position, .. } if FIELD.contains(position) => {
                self.caret = text.index_at(position - self.origin);
            }
            &Event::Wheel { delta, position } => {
                let under = self.panels.iter_mut().filter(|(rect, _)| rect.contains(position));
                under.for_each(|(_, offset)| *offset -= delta.y);
            }
            _ => return Response::Ignored,
        }
        Response::Consumed
    }
}
