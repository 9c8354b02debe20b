//! The title, and the counts of the last frame from the log down to the draw calls.

use daybook::frame::{Key, Node, draw};
use daybook::glam::{Vec2, vec2};
use daybook::paint::{Canvas, Fonts, Shape, TextStyle};
use daybook::{Batching, Color, Journal, Rect};

const MARGIN: f32 = 36.0;
const MUTED: Color = Color::hex(0xa5a8d0);
const ACCENT: Color = Color::hex(0x67e8f9);

pub(crate) fn captions(fonts: &Fonts) -> Node {
    let small = TextStyle::new(fonts, 13.0);
    let title = small.with_size(44.0).with_weight(700).layout("Daybook");
    let motto =
        small.with_size(17.0).layout("Draw in natural order. The journal makes the batches.");
    let hint_style = small.with_anchor(Vec2::ONE);
    draw(move |env, journal| {
        if env.was_key_pressed(Key::B) {
            next_strategy(journal);
        }
        journal.draw_text(&title, vec2(MARGIN - 3.0, MARGIN - 12.0), Color::WHITE);
        journal.draw_text(&motto, vec2(MARGIN, MARGIN + 46.0), MUTED);
        let batching = journal.options().batching;
        let hints = format!("Drag to orbit   ·   B  batching: {batching}   ·   F3  inspector");
        journal.draw_text(&hint_style.layout(&hints), env.size() - MARGIN, MUTED);
        journal.translate(env.size() - vec2(MARGIN, MARGIN + 30.0));
        draw_counts(journal, &small);
    })
}

/// Goes from the most batching to the least, and round again.
fn next_strategy(journal: &mut Journal) {
    let mut options = journal.options();
    options.batching = match options.batching {
        Batching::Merged => Batching::ThreeLevel,
        Batching::ThreeLevel => Batching::Unbatched,
        _ => Batching::Merged,
    };
    journal.set_options(options);
}

/// Draws a panel whose bottom right corner is the origin.
fn draw_counts(journal: &mut Journal, small: &TextStyle) {
    const CELL: Vec2 = vec2(100.0, 76.0);
    let stats = journal.last_stats();
    let counts = [
        (stats.entries, "draws logged", Color::WHITE),
        (stats.layout_batches, "layouts", Color::WHITE),
        (stats.material_batches, "materials", Color::WHITE),
        (stats.draw_calls, "draw calls", ACCENT),
    ];
    let panel = Rect::spanning(-vec2(CELL.x * counts.len() as f32 + 32.0, CELL.y), Vec2::ZERO);
    journal.fill(Shape::rounded_rect(panel, 14.0), Color::hex(0x0b0b22).with_alpha(0.8));
    journal.stroke(Shape::rounded_rect(panel, 14.0), 1.0, Color::WHITE.with_alpha(0.14));
    let label_style = small.with_anchor(vec2(0.5, 0.0));
    let count_style = label_style.with_size(24.0).with_weight(700);
    for (index, (count, label, color)) in counts.into_iter().enumerate() {
        let top = panel.min + vec2(16.0 + CELL.x * (index as f32 + 0.5), 11.0);
        journal.draw_text(&count_style.layout(&count.to_string()), top, color);
        journal.draw_text(&label_style.layout(label), top + vec2(0.0, 35.0), MUTED);
    }
}
