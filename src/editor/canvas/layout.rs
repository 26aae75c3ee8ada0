//! Tidy places for nodes: wires run left to right, and each chain lies in a straight row.

use super::cards::{Card, WIDTH};
use eframe::egui::{Pos2, Rect, pos2};

const COLUMN: f32 = WIDTH + 60.0;
const BETWEEN_ROWS: f32 = 28.0;

/// Keeps the `known` places, and gives the other cards tidy ones that are clear of them.
pub fn complete(cards: &[Card], known: &[Option<Pos2>]) -> Vec<Pos2> {
    if known.iter().all(Option::is_some) {
        return known.iter().flatten().copied().collect();
    }
    let mut places = tidy(cards);
    if known.iter().all(Option::is_none) {
        return places;
    }
    let mut taken: Vec<Rect> = cards
        .iter()
        .zip(known)
        .filter_map(|(card, place)| Some(Rect::from_min_size((*place)?, card.size())))
        .collect();
    for ((card, place), known) in cards.iter().zip(&mut places).zip(known) {
        *place = known.unwrap_or(*place);
        if known.is_none() {
            while let Some(other) =
                taken.iter().find(|other| other.intersects(Rect::from_min_size(*place, card.size())))
            {
                place.y = other.bottom() + BETWEEN_ROWS;
            }
            taken.push(Rect::from_min_size(*place, card.size()));
        }
    }
    places
}

fn tidy(cards: &[Card]) -> Vec<Pos2> {
    let sources = |card: usize| cards[card].rows.iter().filter_map(|row| Some(row.source?.0));
    // Each card stands just left of its leftmost consumer. Cards in a loop stay in the last column.
    let mut consumers = vec![0; cards.len()];
    (0..cards.len()).flat_map(sources).for_each(|source| consumers[source] += 1);
    let sinks: Vec<usize> = (0..cards.len()).filter(|&card| consumers[card] == 0).collect();
    let (mut depths, mut ready) = (vec![0; cards.len()], sinks.clone());
    while let Some(card) = ready.pop() {
        for source in sources(card) {
            depths[source] = depths[source].max(depths[card] + 1);
            consumers[source] -= 1;
            ready.extend((consumers[source] == 0).then_some(source));
        }
    }
    let deepest = depths.iter().copied().max().unwrap_or(0);

    let (mut places, mut floors) = (vec![None; cards.len()], vec![0.0_f32; deepest + 1]);
    let mut pending: Vec<(usize, f32)> =
        sinks.into_iter().chain(0..cards.len()).rev().map(|card| (card, 0.0)).collect();
    while let Some((head, least)) = pending.pop() {
        if places[head].is_some() {
            continue;
        }
        let next = |&card: &usize| {
            sources(card).find(|&source| places[source].is_none() && depths[source] > depths[card])
        };
        let chain: Vec<usize> = std::iter::successors(Some(head), next).collect();
        let columns = depths[head]..=depths[chain[chain.len() - 1]];
        let top = floors[columns.clone()].iter().copied().fold(least, f32::max);
        // A wire that skips columns keeps a lane clear.
        let lane = chain.iter().map(|&card| cards[card].size().y).fold(0.0, f32::max);
        floors[columns].fill(top + lane + BETWEEN_ROWS);
        for &card in &chain {
            places[card] = Some(pos2((deepest - depths[card]) as f32 * COLUMN, top));
            floors[depths[card]] = top + cards[card].size().y + BETWEEN_ROWS;
            pending.extend(sources(card).rev().map(|source| (source, top)));
        }
    }
    places.into_iter().flatten().collect()
}
