//! A dashboard of 1,200 servers: a chart of 100,000 live points, two scrolling panels, a filter to
//! type or paste into, and a dialog for the server that is clicked. It is drawn widget by widget,
//! back to front, and becomes a few draw calls.

use std::error::Error;
use std::f32::consts::TAU;
use std::time::Duration;

use daybook::frame::{
    Env, Event, FrameError, Key, MainLoopItem, Redraw, Response, Timeline, Window,
};
use daybook::glam::{Vec2, vec2};
use daybook::paint::{
    Canvas, Cap, Fonts, Gradient, Join, Path, Shape, Span, Stroke, Svg, SvgError, SvgReader,
    TextStyle,
};
use daybook::{Color, Effects, Journal, Rect};

const BACKGROUND: Color = Color::hex(0x0b1120);
const CARD: Color = Color::hex(0x151e32);
const RULE: Color = Color::hex(0x28344f);
const MUTED: Color = Color::hex(0x8b9bb8);
const INK: Color = Color::hex(0xe8eefb);
const ACCENT: Color = Color::hex(0x38bdf8);
const CITIES: [&str; 6] = ["oslo", "são-paulo", "αθήνα", "київ", "nairobi", "zürich"];
const READINGS: i32 = 100_000;
const ROW: f32 = 26.0;
const FIELD: Rect = Rect::new(200.0, 18.0, 320.0, 36.0);

const SEARCH_ICON: &str = r#"<svg viewBox="0 0 16 16" fill="none" stroke="currentColor" stroke-width="1.6"
    stroke-linecap="round"><circle cx="7" cy="7" r="5"/><path d="m11 11 3.5 3.5"/></svg>"#;
const SERVER_ICON: &str = r#"<svg viewBox="0 0 16 16"><path id="unit" fill-rule="evenodd"
    d="M3 2h10q2 0 2 2v1q0 2-2 2H3Q1 7 1 5V4q0-2 2-2m0 2.5a1 1 0 0 0 2 0 1 1 0 0 0-2 0"/>
    <use href='#unit' y="7"/></svg>"#;

fn main() -> Result<(), Box<dyn Error>> {
    let window = Window::new("Fleet").with_background(BACKGROUND).with_redraw(Redraw::OnDemand);
    Ok(window.run(Dashboard::new()?)?)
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
    search_icon: Svg,
    server_icon: Svg,
    names: Vec<String>,
    filter: String,
    caret: usize,
    /// Where the filter was last drawn.
    origin: Vec2,
    /// What an input method has yet to commit.
    composition: String,
    /// Where each scrolling panel was last drawn, and how far it is scrolled.
    panels: [(Rect, f32); 2],
    /// The servers that pass the filter.
    shown: Vec<usize>,
    /// The server whose dialog is open, and how that fades in.
    dialog: Option<(usize, Timeline)>,
}

impl Dashboard {
    pub(crate) fn new() -> Result<Self, SvgError> {
        let icons = SvgReader::new().with_color(MUTED);
        Ok(Self {
            search_icon: icons.read(SEARCH_ICON)?,
            server_icon: icons.read(SERVER_ICON)?,
            text: TextStyle::new(&Fonts::new(), 13.0).with_anchor(vec2(0.0, 0.5)),
            fade: Gradient::new([(0.0, ACCENT.with_alpha(0.45)), (1.0, Color::TRANSPARENT)]),
            names: (0..1200).map(|at| format!("{}-{:03}", CITIES[at / 200], at % 200)).collect(),
            filter: String::new(),
            caret: 0,
            origin: Vec2::ZERO,
            composition: String::new(),
            panels: Default::default(),
            shown: Vec::new(),
            dialog: None,
        })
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
        let well = Shape::rounded_rect(rect, 8.0);
        journal.fill(well, BACKGROUND);
        journal.push_clip_shape(well);
        rect.min - vec2(0.0, offset)
    }

    fn chart(&self, journal: &mut Journal, rect: Rect, now: f32) {
        let plot = Rect { min: rect.min + vec2(44.0, 6.0), ..rect };
        let at = |x: f32, y: f32| plot.min + plot.size() * vec2(x, 1.0 - y);
        for level in [0.0, 0.25, 0.5, 0.75, 1.0] {
            let start = at(0.0, level);
            journal.draw_rule(start, start.with_x(plot.max.x), 1.0, RULE);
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
        journal.draw_svg(&self.server_icon, Rect::new(left.x, left.y - 8.0, 16.0, 16.0));
        let (city, number) = name.rsplit_once('-').unwrap_or((name, ""));
        let label = self.text.with_max_width(160.0).with_max_lines(1).layout_spans([
            Span::new(city).with_weight(700),
            Span::new(" "),
            Span::new(number).with_family(Fonts::MONO).with_color(ACCENT),
            Span::new(" web, mail and backups").with_size(11.0).with_color(MUTED),
        ]);
        journal.draw_text(&label, left + vec2(24.0, 0.0), INK);
        for (share, color) in [(1.0, CARD), (load, color)] {
            let bar = Rect::from_min_size(left + vec2(192.0, -3.0), vec2(100.0 * share, 6.0));
            journal.fill(Shape::rounded_rect(bar, 3.0), color);
        }
        let percent = self.text.layout(&format!("{:.0}%", load * 100.0));
        journal.draw_text(&percent, left + vec2(300.0, 0.0), MUTED);
    }

    fn draw_dialog(&self, journal: &mut Journal, server: usize, opacity: f32, now: f32) {
        let page = Rect::from_min_size(Vec2::ZERO, journal.size());
        let frame = Rect::from_center_size(page.center(), vec2(380.0, 150.0));
        journal.push_layer(&Effects::new().with_opacity(opacity).with_backdrop_blur(8.0));
        journal.draw_rect(page, Color::BLACK.with_alpha(0.3));
        journal.draw_shadow(
            Shape::rounded_rect(frame.translated(vec2(0.0, 8.0)), 10.0),
            12.0,
            Color::BLACK,
        );
        let room = self.card(journal, frame, &self.names[server]);
        let percent = format!("{:.0}%", load(server, now).0 * 100.0);
        let body =
            self.text.with_anchor(Vec2::ZERO).with_max_width(room.size().x).with_line_height(1.5);
        let text = body.layout_spans([
            Span::new("This server is working at "),
            Span::new(&percent).with_size(20.0).with_weight(700).with_color(ACCENT),
            Span::new(" of what it can do. Press "),
            Span::new("Ctrl+C").with_family(Fonts::MONO).with_underline(true),
            Span::new(" to copy its name, or click anywhere to close this."),
        ]);
        journal.draw_text(&text, room.min, INK);
        journal.pop_layer();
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
            FIELD.center().with_x(14.0 + FIELD.min.x.min(FIELD.max.x - 52.0 - caret.max.x));
        let icon =
            Rect::from_center_size(FIELD.center().with_x(FIELD.max.x - 20.0), Vec2::splat(16.0));
        journal.draw_svg(&self.search_icon, icon);
        journal.push_clip(Rect { max: FIELD.max - vec2(28.0, 0.0), ..FIELD }.expanded(-6.0));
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
        self.shown = (0..1200).filter(|&at| self.names[at].contains(&filter)).collect();
        let count = self.shown.len();
        let (left, below) = (size.x - 436.0, size.y - 332.0);

        let title = self.text.with_size(24.0).with_weight(700).layout("Fleet status");
        journal.draw_text(&title, vec2(20.0, 36.0), INK);
        self.field(env, journal);
        let rect = self.card(journal, Rect::new(20.0, 72.0, left, 224.0), "Last two minutes");
        self.chart(journal, rect, now);
        let rect = self.card(journal, Rect::new(left + 36.0, 72.0, 380.0, 224.0), "Mean load");
        self.gauge(journal, rect, mean_load(now));

        let rect = self.card(journal, Rect::new(20.0, 312.0, left, below), "Load by server");
        let columns = (rect.size().x - 9.0) as usize / 16;
        let corner =
            self.push_panel(journal, 0, rect, count.div_ceil(columns) as f32 * 16.0 + 9.0) + 6.0;
        for (index, &server) in self.shown.iter().enumerate() {
            let at = corner + vec2((index % columns) as f32, (index / columns) as f32) * 16.0;
            let tile = Rect::from_min_size(at, Vec2::splat(13.0));
            journal.fill(Shape::rounded_rect(tile, 3.0), load(server, now).1);
        }
        journal.pop_clip();

        let title = format!("Servers: {count}");
        let rect = self.card(journal, Rect::new(left + 36.0, 312.0, 380.0, below), &title);
        let corner = self.push_panel(journal, 1, rect, count as f32 * ROW);
        for (index, &server) in self.shown.iter().enumerate() {
            let at = corner + vec2(8.0, (index as f32 + 0.5) * ROW);
            self.row(journal, at, &self.names[server], load(server, now));
        }
        journal.pop_clip();
        if let Some((server, fade)) = self.dialog {
            self.draw_dialog(journal, server, fade.play(env), now);
        }
        Ok(())
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        let (text, caret) = (self.text.layout(&self.filter), self.caret);
        let (modifiers, (list, scrolled)) = (env.modifiers(), self.panels[1]);
        match event {
            // A click or Escape closes the dialog, which keeps all other input from the page.
            Event::PointerDown { .. } | Event::KeyDown { key: Key::Escape, .. }
                if self.dialog.is_some() =>
            {
                self.dialog = None;
            }
            Event::KeyDown { character: Some('c'), .. } if modifiers.control || modifiers.logo => {
                let copied = self.dialog.map_or(&self.filter, |(server, _)| &self.names[server]);
                env.set_clipboard_text(copied).unwrap_or_else(|error| eprintln!("{error}"));
            }
            Event::Text(_) | Event::KeyDown { .. } | Event::Wheel { .. }
                if self.dialog.is_some() => {}
            Event::KeyDown { character: Some('v'), .. } if modifiers.control || modifiers.logo => {
                let pasted = env.clipboard_text().ok().flatten().unwrap_or_default();
                self.edit(caret..caret, pasted.lines().next().unwrap_or_default());
            }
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
            &Event::PointerDown { position, .. } if list.contains(position) => {
                let server = self.shown.get(((position.y - list.min.y + scrolled) / ROW) as usize);
                let fade = Timeline::new(Duration::from_millis(200)).with_delay(env.time());
                self.dialog = server.map(|&server| (server, fade));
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
