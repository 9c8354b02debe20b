//! Where the cards are. The file's `[layout]` says so once the user has put one anywhere; until
//! then they are arranged in columns, with each input to the left of all that use it.

use std::collections::HashMap;

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::Card;
use crate::editor::text::Data;

pub(crate) const CARD_WIDTH: f32 = 170.0;
pub(crate) const HEADER_HEIGHT: f32 = 24.0;
pub(crate) const ROW_HEIGHT: f32 = 18.0;
pub(super) const GAP: Vec2 = vec2(50.0, 24.0);
/// Farther out, an `f32` is too coarse to draw with.
const MAX_COORDINATE: f64 = 1e7;

/// The positions that were chosen for cards that the file gives none, so that an edit does not
/// shuffle them.
pub(super) type Places = HashMap<String, Pos2>;

pub(super) fn place(cards: &mut [Card], written: Option<&Data>, places: &mut Places) {
    let written: HashMap<&str, Pos2> = written
        .iter()
        .flat_map(|it| it.entries())
        .filter_map(|(name, value)| Some((&**name, position(value)?)))
        .collect();
    let (mut taken, mut homeless) = (Rect::NOTHING, Vec::new());
    for (index, card) in cards.iter_mut().enumerate() {
        let known = written.get(&*card.name).or(places.get(&card.name));
        let rows = card.sockets.len() + card.summary.len() + 1;
        card.rect = Rect::from_min_size(
            known.copied().unwrap_or_default(),
            vec2(CARD_WIDTH, HEADER_HEIGHT + rows as f32 * ROW_HEIGHT + 6.0),
        );
        match known {
            Some(_) => taken |= card.rect,
            None => homeless.push(index),
        }
    }
    if homeless.is_empty() {
        return;
    }
    let arranged = arrange(cards);
    let corner =
        homeless.iter().map(|&card| arranged[card]).fold(pos2(f32::MAX, f32::MAX), Pos2::min);
    let start =
        if taken.is_positive() { taken.left_bottom() + 2.0 * GAP.y * Vec2::Y } else { Pos2::ZERO };
    for index in homeless {
        let (card, position) = (&mut cards[index], start + (arranged[index] - corner));
        card.rect = Rect::from_min_size(position, card.rect.size());
        places.insert(card.name.clone(), position);
    }
}

fn position(value: &Data) -> Option<Pos2> {
    let coordinate =
        |it: &Data| it.as_number().filter(|it| it.abs() <= MAX_COORDINATE).map(|it| it as f32);
    let [x, y] = value.items() else { return None };
    Some(pos2(coordinate(x)?, coordinate(y)?))
}

pub(super) fn arrange(cards: &[Card]) -> Vec<Pos2> {
    let order = inputs_first(cards);
    // Columns are counted from the right.
    let mut columns = vec![0; cards.len()];
    for &card in order.iter().rev() {
        columns[card] = cards[card].users.iter().map(|&user| columns[user] + 1).max().unwrap_or(0);
    }
    let last = columns.iter().copied().max().unwrap_or(0);
    let (mut free, mut positions) = (vec![0.0f32; last + 1], vec![Pos2::ZERO; cards.len()]);
    for card in order {
        let column = columns[card];
        // It is level with its first input in the next column, or else with where its user will be.
        let beside = cards[card].inputs().find(|&input| columns[input] == column + 1);
        let y = beside
            .map_or(free[column.saturating_sub(1)], |input| positions[input].y)
            .max(free[column]);
        positions[card] = pos2((last - column) as f32 * (CARD_WIDTH + GAP.x), y);
        free[column] = y + cards[card].rect.height() + GAP.y;
    }
    positions
}

/// Depth first from the cards that nothing uses. Unlike the loader's order, it steps over a cycle.
fn inputs_first(cards: &[Card]) -> Vec<usize> {
    let (mut is_seen, mut order) = (vec![false; cards.len()], Vec::new());
    let roots = (0..cards.len()).filter(|&card| cards[card].users.is_empty());
    let (mut starts, mut stack) = (roots.chain(0..cards.len()), Vec::new());
    loop {
        let next = match stack.last_mut() {
            Some((_, inputs)) => Iterator::next(inputs),
            None => starts.next(),
        };
        match next {
            Some(card) if is_seen[card] => {}
            Some(card) => {
                is_seen[card] = true;
                stack.push((card, cards[card].inputs()));
            }
            None => {
                let Some((card, _)) = stack.pop() else { return order };
                order.push(card);
            }
        }
    }
}
