//! Leading wires around the cards in their way, so that none seems to come from a card that it only passes.

use super::cards::Card;
use eframe::egui::{Pos2, Rangef, Rect, pos2};
use rustc_hash::FxHashMap;

/// In a larger graph, wires run straight: each is tested against every card.
const MOST_CARDS: usize = 300;

/// Between a wire and a card, and between two wires.
const CLEARANCE: f32 = 12.0;
const SPACING: f32 = 7.0;

/// For the left edge of each column, the level at which the wires from each card and output pass it.
type Used = FxHashMap<u32, Vec<((usize, usize), f32)>>;

/// Gives each wire its lanes.
pub fn route(cards: &mut [Card]) {
    if cards.len() > MOST_CARDS {
        return;
    }
    let mut rects: Vec<Rect> = cards.iter().map(Card::rect).collect();
    rects.sort_by(|a, b| a.left().total_cmp(&b.left()));
    let mut used = Used::default();
    for card in 0..cards.len() {
        for row in 0..cards[card].rows.len() {
            let Some(source) = cards[card].rows[row].source else { continue };
            let ends = [cards[source.0].outlet(source.1), cards[card].inlet(row)];
            cards[card].rows[row].lanes = lanes(ends, source, &rects, &mut used);
        }
    }
}

fn lanes([from, to]: [Pos2; 2], source: (usize, usize), rects: &[Rect], used: &mut Used) -> Vec<[Pos2; 2]> {
    let between: Vec<Rect> =
        rects.iter().copied().filter(|rect| from.x < rect.left() && rect.right() < to.x).collect();
    let swept = Rect::from_two_pos(from, to).expand(CLEARANCE / 2.0);
    if !between.iter().any(|rect| rect.intersects(swept)) {
        return Vec::new();
    }
    let mut level = from.y;
    let mut lanes = Vec::new();
    for (span, column) in columns(&between) {
        let passing = used.entry(span.min.to_bits()).or_default();
        let others: Vec<f32> =
            passing.iter().filter(|(from, _)| *from != source).map(|(_, level)| *level).collect();
        level = free_level(level, to.y, column, &others);
        if !passing.contains(&(source, level)) {
            passing.push((source, level));
        }
        lanes.push([pos2(span.min, level), pos2(span.max, level)]);
    }
    lanes
}

/// Rectangles that are sorted from the left, in runs that overlap from side to side.
fn columns(rects: &[Rect]) -> Vec<(Rangef, &[Rect])> {
    let mut columns = Vec::new();
    let mut rest = rects;
    while let Some(first) = rest.first() {
        let mut span = first.x_range();
        let mut count = 1;
        while let Some(next) = rest.get(count).filter(|next| next.left() <= span.max) {
            span.max = span.max.max(next.right());
            count += 1;
        }
        columns.push((span, &rest[..count]));
        rest = &rest[count..];
    }
    columns
}

/// The level that is clear of cards and other wires, and is the least out of the way from `now` to `goal`.
fn free_level(now: f32, goal: f32, column: &[Rect], others: &[f32]) -> f32 {
    let is_free = |level: &f32| {
        column.iter().all(|rect| !rect.y_range().expand(CLEARANCE - 0.5).contains(*level))
            && others.iter().all(|other| (other - level).abs() > SPACING - 0.5)
    };
    if is_free(&now) {
        return now;
    }
    let past_cards = column.iter().flat_map(|rect| [rect.top() - CLEARANCE, rect.bottom() + CLEARANCE]);
    let past_wires = others.iter().flat_map(|other| [other - SPACING, other + SPACING]);
    // A bend counts for more than the way that is left, so that a wire runs level for as long as it can.
    let detour = |level: &f32| 1.2 * (level - now).abs() + (level - goal).abs();
    let mut levels: Vec<f32> = past_cards.chain(past_wires).collect();
    levels.sort_by(|a, b| detour(a).total_cmp(&detour(b)));
    levels.into_iter().find(is_free).unwrap_or(now)
}
