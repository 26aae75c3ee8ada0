//! The ways to fill a stretch of a row with flats.

use super::rows::Row;
use super::terms::{AREA_PER_FACADE, DOORWAY, EASY_AREA_PER_FACADE, LARGEST, Terms};
use crate::planning::brief::{MOST_TYPES, Mix};
use crate::planning::pose::ranked;
use smallvec::SmallVec;

/// Costs are in square metres of store. They go by the counts and hardly by the sizes, so that as a floor grows its flats
/// stretch for as long as they can before they are dealt anew.
const EACH_FLAT: f64 = -3.0;
const OWN_BIAS: f64 = 8.0;
const OFF_SIZE: f64 = 0.05;
/// A flat is best at so many times its least area. Under the second figure it has little room for its own walls, and
/// each square metre that it lacks costs the third.
const EASY: f64 = 1.12;
const TIGHT: [f64; 2] = [1.035, 3.0];
/// In metres: the least depth of a flat, and the least that gives rooms of a good shape.
const DEPTHS: [f64; 2] = [3.7, 4.6];
/// For each metre of facade that a flat lacks for bedrooms of a good width.
const NARROW: f64 = 9.0;
const EACH_STORE: f64 = 8.0;
/// Areas keep so far within their bounds, as a share, since those under a skewed side are not exact.
const MARGIN: f64 = 0.003;
/// In metres.
const NARROWEST_STORE: f64 = 1.8;
/// So much of a dark square may go to the flat beside it.
const DARK_END: f64 = 2.4;
/// A party wall that comes so near to a step in the outline goes onto it.
const TO_A_STEP: f64 = 1.0;
const MOST_COUNTS: f64 = 1500.0;
const MOST_FILLINGS: usize = 32;

/// How many flats there are of each type.
pub type Counts = [u16; MOST_TYPES];

#[derive(Clone)]
pub struct Filling {
    pub counts: Counts,
    /// From left to right, by their places in the mix.
    pub types: SmallVec<[u8; 8]>,
    /// One more than there are flats, unless there are none. What they leave at an end is a store.
    pub cuts: SmallVec<[f64; 9]>,
    pub cost: f64,
    /// The part of its cost that is for narrow flats, and for stores that could have been flats.
    pub flaws: f64,
}

pub struct Stretch<'a> {
    pub row: &'a Row,
    pub span: [f64; 2],
    pub terms: &'a Terms,
}

/// For each type, how many more flats there are than its share of them all.
pub fn surpluses<'a>(counts: &'a Counts, mix: &'a Mix) -> impl Iterator<Item = f64> + 'a {
    let total = f64::from(counts.iter().sum::<u16>());
    (0..mix.0.len()).map(move |own| f64::from(counts[own]) - mix.share(own) * total)
}

/// How far some counts are from a mix, as the sum of the squares of their surpluses.
pub fn bias(counts: &Counts, mix: &Mix) -> f64 {
    surpluses(counts, mix).map(|surplus| surplus * surplus).sum()
}

/// Roughly, the area that no flats could take up of a stretch with this much.
pub fn waste(area: f64, terms: &Terms) -> f64 {
    fn least(area: f64, sizes: &[f64], taken: f64) -> f64 {
        let Some((size, smaller)) = sizes.split_first() else {
            return (area - taken * (LARGEST - 0.06)).max(0.0);
        };
        let most = ((area / 1.04 - taken) / size).max(0.0) as usize;
        (0..=most).map(|count| least(area, smaller, taken + size * count as f64)).fold(area, f64::min)
    }
    // Five of the smallest stretch to the area of six.
    if area > 5.2 * terms.smallest_area() {
        0.0
    } else {
        least(area, &Vec::from_iter(terms.mix.areas()), 0.0)
    }
}

impl Stretch<'_> {
    fn least(&self, flat_type: u8) -> f64 {
        self.terms.mix.0[flat_type as usize].area
    }

    /// The first and the last place at which a flat may end, if it starts at `start` and goes this `way`, which is 1 or −1.
    /// It needs a metre of facade for each `lit` square metres.
    fn ends(&self, least: f64, start: f64, way: f64, lit: f64) -> [f64; 2] {
        let Row { area, facade, corridor, .. } = self.row;
        let needs = [(area, least * (1.0 + MARGIN)), (facade, least / lit + 0.01), (corridor, DOORWAY)];
        let most = least * (LARGEST - MARGIN);
        if way > 0.0 {
            [
                needs.iter().map(|(curve, amount)| curve.first_with(start, *amount)).fold(start, f64::max),
                area.last_with(start, most),
            ]
        } else {
            [
                area.first_with(start, -most),
                needs.iter().map(|(curve, amount)| curve.last_with(start, -amount)).fold(start, f64::min),
            ]
        }
    }

    /// Whether one flat of a type can have a span.
    pub fn suits(&self, flat_type: usize, [from, to]: [f64; 2]) -> bool {
        let [first, last] = self.ends(self.least(flat_type as u8), from, 1.0, AREA_PER_FACADE);
        (first..=last).contains(&to)
    }

    /// The party walls of some flats that fill a span, with their areas in proportion as far as may be.
    fn cuts(&self, types: &[u8], [from, to]: [f64; 2], lit: f64) -> Option<SmallVec<[f64; 9]>> {
        // Going back from the far end: where each flat can start so that the rest still fit.
        let mut starts: SmallVec<[[f64; 2]; 9]> = smallvec::smallvec![[to, to]; types.len() + 1];
        for (index, &own) in types.iter().enumerate().rev() {
            let [early, late] = starts[index + 1];
            starts[index] = [
                self.ends(self.least(own), early, -1.0, lit)[0].max(from),
                self.ends(self.least(own), late, -1.0, lit)[1],
            ];
            if starts[index][0] > starts[index][1] {
                return None;
            }
        }
        let mut cuts: SmallVec<[f64; 9]> = smallvec::smallvec![from];
        let mut left: f64 = types.iter().map(|&own| self.least(own)).sum();
        for (index, &own) in types.iter().enumerate() {
            let (start, least) = (cuts[index], self.least(own));
            let [first, last] = self.ends(least, start, 1.0, lit);
            let [first, last] = [first.max(starts[index + 1][0]), last.min(starts[index + 1][1])];
            if first > last + 1e-9 {
                return None;
            }
            let even = self
                .row
                .area
                .first_with(start, self.row.area.between([start, to]) * least / left)
                .min(last)
                .max(first);
            let step = self
                .row
                .steps
                .iter()
                .copied()
                .find(|step| (step - even).abs() < TO_A_STEP && (first..=last).contains(step));
            cuts.push(if index + 1 == types.len() { to } else { step.unwrap_or(even) });
            left -= least;
        }
        Some(cuts)
    }

    fn filling(&self, counts: Counts, types: &[u8], span: [f64; 2]) -> Option<Filling> {
        let loose = self.cuts(types, span, AREA_PER_FACADE)?;
        let is_narrow = |cuts: &[f64]| {
            (0..types.len()).any(|flat| self.lacking(types[flat], [cuts[flat], cuts[flat + 1]]) > 0.0)
        };
        let cuts = is_narrow(&loose)
            .then(|| self.cuts(types, span, EASY_AREA_PER_FACADE))
            .flatten()
            .unwrap_or(loose);
        let stores = [[self.span[0], span[0]], [span[1], self.span[1]]];
        let mut flaws: f64 = stores.into_iter().map(|store| self.store_cost(store)).sum();
        let mut cost = EACH_FLAT * types.len() as f64 + OWN_BIAS * bias(&counts, &self.terms.mix);
        for (&own, &span) in types.iter().zip(cuts.array_windows()) {
            let (area, least) = (self.row.area.between(span), self.least(own));
            if area < DEPTHS[0] * (span[1] - span[0]) {
                return None;
            }
            cost += OFF_SIZE * (area - EASY * least).powi(2) / least
                + TIGHT[1] * (TIGHT[0] * least - area).max(0.0);
            flaws += NARROW * self.lacking(own, span);
        }
        Some(Filling { counts, types: types.into(), cuts, cost: cost + flaws, flaws })
    }

    /// In metres, of the facade that a flat would like. One that is very deep or shallow lacks some too.
    fn lacking(&self, flat_type: u8, span: [f64; 2]) -> f64 {
        let wanted = self.least(flat_type) / EASY_AREA_PER_FACADE;
        let width = span[1] - span[0];
        let depth = self.row.area.between(span) / width;
        (wanted - self.row.facade.between(span)).max(0.0)
            + (depth - 1.5 * width).max(0.0)
            + 2.0 * (DEPTHS[1] - depth).max(0.0)
    }

    fn store_cost(&self, span: [f64; 2]) -> f64 {
        if span[1] - span[0] < 1e-6 {
            return 0.0;
        }
        // A store with a window could have been a room, and one with no door is worse still.
        let lit = [span[0].max(self.row.lit()[0]), span[1].min(self.row.lit()[1])];
        let lost = if lit[1] - lit[0] > 0.1 { EACH_STORE + 1.5 * self.row.area.between(lit) } else { 0.0 };
        lost + if self.row.corridor.between(span) > 1.0 { 0.0 } else { 4.0 * EACH_STORE }
    }

    /// The spans that flats may take up. A dark square at an end is left, whole or in part.
    fn spans(&self) -> SmallVec<[[f64; 2]; 4]> {
        let lit = self.row.lit();
        let choices = |end: usize, outward: f64| -> SmallVec<[f64; 2]> {
            let dark = (self.span[end] - lit[end]) * outward;
            if dark < DARK_END + NARROWEST_STORE {
                return smallvec::smallvec![self.span[end]];
            }
            smallvec::smallvec![lit[end], lit[end] + outward * DARK_END]
        };
        let pairs = choices(0, -1.0)
            .into_iter()
            .flat_map(|from| choices(1, 1.0).into_iter().map(move |to| [from, to]));
        pairs.filter(|[from, to]| from < to).collect()
    }

    /// The largest flats stand at the ends, where they have two aspects or the corridor does not reach.
    fn orders(&self, counts: &Counts) -> SmallVec<[SmallVec<[u8; 8]>; 2]> {
        let flats = (0..MOST_TYPES).flat_map(|own| std::iter::repeat_n(own as u8, counts[own].into()));
        let mut order: SmallVec<[u8; 8]> = flats.collect();
        order.sort_by(|&a, &b| self.least(b).total_cmp(&self.least(a)));
        if order.len() > 2 {
            order[1..].rotate_left(1);
        }
        let beyond = |span: [f64; 2]| ranked(self.row.area.between(span).max(0.0));
        let reversed: SmallVec<[u8; 8]> = order.iter().rev().copied().collect();
        let mut orders: SmallVec<[_; 2]> = smallvec::smallvec![order, reversed];
        if beyond([self.row.doors[1], self.span[1]]) > beyond([self.span[0], self.row.doors[0]]) {
            orders.reverse();
        }
        orders.dedup();
        orders
    }

    /// The counts whose least areas come to no more than `area`. On a long stretch they are only those near the mix.
    fn counts(&self, area: f64) -> Vec<(Counts, f64)> {
        let mix = &self.terms.mix;
        let radius = (MOST_COUNTS.powf(1.0 / mix.areas().count() as f64) / 2.0).clamp(1.0, 4.0);
        let flats = area / EASY / mix.mean_area();
        let mut all = vec![(Counts::default(), 0.0)];
        for (index, own) in mix.0.iter().enumerate().filter(|(_, own)| own.percent > 0.0) {
            let ideal = flats * mix.share(index);
            let tried = (ideal - radius).ceil().max(0.0) as u16
                ..=(ideal + radius).min(f64::from(u16::MAX / 64)) as u16;
            let more = |(counts, taken): (Counts, f64)| {
                let with = move |count: u16| {
                    let mut counts = counts;
                    counts[index] = count;
                    (counts, taken + own.area * f64::from(count))
                };
                tried.clone().map(with).take_while(move |(_, taken)| *taken <= area)
            };
            all = all.into_iter().flat_map(more).collect();
        }
        all
    }

    /// The cheapest few. There is always one, since all of it may be a store.
    pub fn fillings(&self) -> Vec<Filling> {
        let area = &self.row.area;
        let empty = Filling {
            counts: Counts::default(),
            types: SmallVec::new(),
            cuts: SmallVec::new(),
            cost: self.store_cost(self.span),
            flaws: self.store_cost(self.span),
        };
        let spans = self.spans();
        let areas = || spans.iter().map(|&span| area.between(span));
        let (least, most) = (areas().fold(f64::INFINITY, f64::min), areas().fold(0.0, f64::max));
        let mut counts = self.counts(most);
        let enough = least - self.terms.mix.areas().fold(0.0, f64::max) * LARGEST;
        counts.retain(|&(_, taken)| taken > 0.0 && taken * LARGEST >= enough);
        let mut all = vec![empty];
        for (counts, taken) in counts {
            let orders = self.orders(&counts);
            let filled = |span: [f64; 2]| orders.iter().find_map(|types| self.filling(counts, types, span));
            let cheapest = |spans: &mut dyn Iterator<Item = [f64; 2]>| {
                spans.filter_map(filled).min_by_key(|own| ranked(own.cost))
            };
            let fitting =
                spans.iter().copied().filter(|&span| (taken..=taken * LARGEST).contains(&area.between(span)));
            let with_store = spans.iter().take(1).flat_map(|&[from, to]| {
                let easy = taken * (LARGEST - 0.06);
                [
                    [from, area.first_with(from, easy).min(to - NARROWEST_STORE)],
                    [area.last_with(to, -easy).max(from + NARROWEST_STORE), to],
                ]
            });
            all.extend(
                cheapest(&mut { fitting })
                    .or_else(|| cheapest(&mut with_store.filter(|&span| area.between(span) >= taken))),
            );
        }
        all.sort_by_cached_key(|own| ranked(own.cost));
        all.truncate(MOST_FILLINGS);
        all
    }
}
