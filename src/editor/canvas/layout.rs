//! Tidy places for nodes: wires run left to right, and the nodes of a frame stay together.

use super::cards::{Card, WIDTH};
use super::layers::{self, Link};
use eframe::egui::{Pos2, Rect, Vec2, vec2};

const BETWEEN_COLUMNS: f32 = 70.0;
/// Cards stay where they are, so this leaves room for one to grow by six rows, as its lists gain wires.
const BETWEEN_ROWS: f32 = 150.0;

/// The room that a frame takes above its cards, and below.
const FRAME_MARGINS: [f32; 2] = [48.0, 20.0];

/// More new cards than this take their tidy places, and are not fitted beside their wires one by one.
const MOST_FITTED: usize = 12;

/// Keeps the `known` places, and gives the other cards ones that are clear of them. Each frame lists its cards.
pub fn complete(cards: &[Card], known: &[Option<Pos2>], frames: &[Vec<usize>]) -> Vec<Pos2> {
    if known.iter().all(Option::is_none) {
        return tidy(cards, frames);
    }
    let mut places = known.to_vec();
    let mut missing: Vec<usize> = (0..cards.len()).filter(|&card| known[card].is_none()).collect();
    let tidy_places = (missing.len() > MOST_FITTED).then(|| tidy(cards, frames));
    while !missing.is_empty() {
        // A card waits for those that feed it.
        let is_ready = |card: &usize| {
            cards[*card].rows.iter().filter_map(|row| row.source).all(|(source, _)| places[source].is_some())
        };
        let card = missing.remove(missing.iter().take(MOST_FITTED).position(is_ready).unwrap_or(0));
        let wanted =
            tidy_places.as_ref().map_or_else(|| beside_its_wires(cards, &places, card), |all| all[card]);
        let taken = cards
            .iter()
            .zip(&places)
            .filter_map(|(card, place)| Some(Rect::from_min_size((*place)?, card.size())));
        places[card] = Some(nearest_free(Rect::from_min_size(wanted, cards[card].size()), taken));
    }
    places.into_iter().flatten().collect()
}

fn beside_its_wires(cards: &[Card], places: &[Option<Pos2>], card: usize) -> Pos2 {
    let sources = |card: usize| cards[card].rows.iter().filter_map(|row| Some(row.source?.0));
    let column = vec2(WIDTH + BETWEEN_COLUMNS, 0.0);
    let after = sources(card).filter_map(|source| places[source]).max_by(|a, b| a.x.total_cmp(&b.x));
    let before = || {
        (0..cards.len())
            .filter(|&other| sources(other).any(|source| source == card))
            .find_map(|other| places[other])
    };
    let leftmost = || places.iter().flatten().copied().min_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or_default();
    after.map(|place| place + column).or_else(|| Some(before()? - column)).unwrap_or_else(leftmost)
}

/// The nearest place above or below a rectangle where it covers none of the others.
pub fn nearest_free(wanted: Rect, taken: impl Iterator<Item = Rect>) -> Pos2 {
    let taken: Vec<Rect> = taken.filter(|other| other.x_range().intersects(wanted.x_range())).collect();
    let beside = |other: &Rect| [other.bottom() + BETWEEN_ROWS, other.top() - BETWEEN_ROWS - wanted.height()];
    let mut tops: Vec<f32> = [wanted.top()].into_iter().chain(taken.iter().flat_map(beside)).collect();
    // Below is where a reader looks first.
    let cost = |top: &f32| if *top < wanted.top() { 2.0 * (wanted.top() - top) } else { top - wanted.top() };
    tops.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    let moved = |top: f32| wanted.translate(vec2(0.0, top - wanted.top()));
    let free = tops.into_iter().map(moved).find(|rect| !taken.iter().any(|other| other.intersects(*rect)));
    free.unwrap_or(wanted).min
}

/// Lays out each frame by itself, and then the frames and the other cards as blocks. The top of the first column is at
/// the origin.
fn tidy(cards: &[Card], frames: &[Vec<usize>]) -> Vec<Pos2> {
    let links = links_of(cards);
    let frames: Vec<Vec<usize>> = frames.iter().map(|frame| with_inserted_cards(frame, &links)).collect();
    let (blocks, block_of) = blocks_of(cards.len(), &frames);
    let mut within = vec![Vec2::ZERO; cards.len()];
    let mut sizes = Vec::new();
    for (block, members) in blocks.iter().enumerate() {
        let slots: Vec<Vec2> = members.iter().map(|&card| vec2(WIDTH, cards[card].size().y)).collect();
        if block >= frames.len() {
            sizes.push(slots[0]);
            continue;
        }
        let index = |card: usize| members.iter().position(|member| *member == card);
        let inner = links
            .iter()
            .filter_map(|link| Some(Link { from: index(link.from)?, to: index(link.to)?, ..*link }));
        let places = layers::arrange(&slots, &inner.collect::<Vec<_>>(), BETWEEN_COLUMNS);
        let rects =
            places.iter().zip(&slots).map(|(place, size)| Rect::from_min_size(place.to_pos2(), *size));
        let all = rects.reduce(Rect::union).unwrap_or(Rect::ZERO);
        for (&card, place) in members.iter().zip(places) {
            within[card] = place - all.min.to_vec2() + vec2(0.0, FRAME_MARGINS[0]);
        }
        sizes.push(all.size() + vec2(0.0, FRAME_MARGINS[0] + FRAME_MARGINS[1]));
    }
    let outer = |link: &Link| Link {
        from: block_of[link.from],
        to: block_of[link.to],
        ports: [link.ports[0] + within[link.from].y, link.ports[1] + within[link.to].y],
        heads: [within[link.from].y, within[link.to].y],
    };
    let outer: Vec<Link> = links.iter().map(outer).filter(|link| link.from != link.to).collect();
    let corners = layers::arrange(&sizes, &outer, BETWEEN_COLUMNS);
    let places: Vec<Vec2> = (0..cards.len()).map(|card| corners[block_of[card]] + within[card]).collect();
    let first = places.iter().copied().min_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    places.into_iter().map(|place| (place - first.unwrap_or_default()).to_pos2()).collect()
}

/// A card on a wire between two of a frame's goes with them, or that wire would run out and back.
fn with_inserted_cards(frame: &[usize], links: &[Link]) -> Vec<usize> {
    let fed = links
        .iter()
        .filter(|link| frame.contains(&link.from) && !frame.contains(&link.to))
        .map(|link| link.to);
    let leads_back = |card: &usize| links.iter().any(|link| link.from == *card && frame.contains(&link.to));
    frame.iter().copied().chain(fed.filter(leads_back)).collect()
}

/// The cards of each block, frames first, and the block of each card. A card in two frames goes with the first.
fn blocks_of(cards: usize, frames: &[Vec<usize>]) -> (Vec<Vec<usize>>, Vec<usize>) {
    let mut blocks = vec![Vec::new(); frames.len()];
    let mut block_of = Vec::new();
    for card in 0..cards {
        let block = frames.iter().position(|frame| frame.contains(&card)).unwrap_or(blocks.len());
        blocks.resize(blocks.len().max(block + 1), Vec::new());
        blocks[block].push(card);
        block_of.push(block);
    }
    (blocks, block_of)
}

fn links_of(cards: &[Card]) -> Vec<Link> {
    let mut links = Vec::new();
    for (to, card) in cards.iter().enumerate() {
        for (row, (from, output)) in
            card.rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.source?)))
        {
            let ports = [cards[from].outlet(output).y - cards[from].at.y, card.inlet(row).y - card.at.y];
            links.push(Link { from, to, ports, heads: [0.0; 2] });
        }
    }
    links
}
