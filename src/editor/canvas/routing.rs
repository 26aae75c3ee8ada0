//! Leading wires around the cards in their way, so that none seems to come from a card that it only passes.

use super::cards::{Card, Route};
use eframe::egui::{Pos2, Rangef, Rect, pos2};
use rustc_hash::FxHashMap;

/// In a larger graph, wires run straight and over the cards: each is tested against every card.
const MOST_CARDS: usize = 300;

/// Between a wire and a card, and between two wires.
const CLEARANCE: f32 = 12.0;
const SPACING: f32 = 7.0;

/// For the left edge of each column, the level at which the wires from each card and output pass it.
type Used = FxHashMap<u32, Vec<((usize, usize), f32)>>;

/// Gives each wire its route.
pub fn route(cards: &mut [Card]) {
    if cards.len() > MOST_CARDS {
        return;
    }
    let mut rects: Vec<Rect> = cards.iter().map(Card::rect).collect();
    rects.sort_by(|a, b| a.left().total_cmp(&b.left()));
    let mut used = Used::default();
    let mut detours = 0;
    for card in 0..cards.len() {
        for row in 0..cards[card].rows.len() {
            let Some(source) = cards[card].rows[row].source else { continue };
            let ends = [cards[source.0].outlet(source.1), cards[card].inlet(row)];
            let mut route = Route::Lanes(lanes(ends, source, &rects, &mut used));
            if !is_clear(&route.line(ends), &rects) {
                detours += 1;
                route = detour(ends, &rects, CLEARANCE + SPACING * (detours % 3) as f32).unwrap_or_default();
            }
            cards[card].rows[row].route = route;
        }
    }
}

/// Whether a line enters no card.
pub fn is_clear(line: &[Pos2], rects: &[Rect]) -> bool {
    let swept = Rect::from_points(line);
    let crosses = |rect: Rect, &[from, to]: &[Pos2; 2]| {
        let meets = |from: Pos2, to: Pos2| rect.intersects_ray(from, (to - from).normalized());
        rect.intersects(Rect::from_two_pos(from, to))
            && (from.x == to.x || from.y == to.y || (meets(from, to) && meets(to, from)))
    };
    let mut near = rects.iter().map(|rect| rect.shrink(1.0)).filter(|rect| rect.intersects(swept));
    !near.any(|rect| line.array_windows().any(|ends| crosses(rect, ends)))
}

/// The shortest way that leaves to the right, runs level between the cards, and arrives from the left. It serves a wire that
/// runs backward, and cards that stand in no columns.
fn detour([from, to]: [Pos2; 2], rects: &[Rect], margin: f32) -> Option<Route> {
    /// How many places are tried for each of its three stretches.
    const TRIES: [usize; 3] = [3, 24, 3];
    let nearest = |mut places: Vec<f32>, cost: &dyn Fn(f32) -> f32, count: usize| {
        places.sort_by(|a, b| cost(*a).total_cmp(&cost(*b)));
        places.dedup();
        places.truncate(count);
        places
    };
    let outs = rects.iter().map(|rect| rect.right() + margin).filter(|x| *x > from.x).collect();
    let ins = rects.iter().map(|rect| rect.left() - margin).filter(|x| *x < to.x).collect();
    let span = Rangef::new(from.x.min(to.x), from.x.max(to.x)).expand(margin);
    let in_the_way = rects.iter().filter(|rect| rect.x_range().intersects(span));
    let levels = in_the_way
        .flat_map(|rect| [rect.top() - margin, rect.bottom() + margin])
        .chain([from.y, to.y])
        .collect();
    let (outs, ins) = (nearest(outs, &|x| x, TRIES[0]), nearest(ins, &|x| -x, TRIES[2]));
    for level in nearest(levels, &|y| (y - from.y).abs() + (y - to.y).abs(), TRIES[1]) {
        let out = outs.iter().find(|&&x| is_clear(&[from, pos2(x, from.y), pos2(x, level)], rects));
        let into = ins.iter().find(|&&x| is_clear(&[pos2(x, level), pos2(x, to.y), to], rects));
        let Some((&out, &into)) = out.zip(into) else { continue };
        let mut corners = vec![pos2(out, from.y), pos2(out, level), pos2(into, level), pos2(into, to.y)];
        corners.dedup();
        if is_clear(&corners, rects) {
            return Some(Route::Detour(corners));
        }
    }
    None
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
