//! Laying out one floor round one corridor.

use super::cores::{self, Berth, Choice, ENTRANCE, Placer};
use super::mix;
use super::rows::{Corners, Divided, Row};
use super::setting::Setting;
use super::stretch::{Counts, Stretch, waste};
use super::terms::Pin;
use super::units::{Flat, Shortfall, Use};
use super::verdict::Attempt;
use super::walks::{Spot, Walks};
use crate::geometry::{Region, Result};
use crate::planning::pose::{Pose, ranked};
use crate::planning::shapes::{self, Rect, stretches_on, total_length};
use glam::DVec2;

/// In square metres. An island of such an area has a core at one end, of about the second figure.
const ISLAND_WITH_CORE: std::ops::Range<f64> = 26.0..220.0;
const ISLAND_CORE: f64 = 45.0;
/// In metres: the step by which a core or a fixed flat is tried along its row, and the most steps each way.
const NUDGE: f64 = 0.5;
const MOST_NUDGES: i32 = 16;

#[derive(Clone, Copy, PartialEq)]
enum Tenant {
    Flat(usize),
    Core,
    /// A way from the street to the corridor.
    Passage,
    Store,
}

/// A span of a row, and what has it.
#[derive(Clone, Copy)]
struct Lot {
    row: usize,
    span: [f64; 2],
    tenant: Tenant,
}

struct Work<'a> {
    setting: &'a Setting<'a>,
    rows: &'a [Row],
    placer: Placer<'a>,
    lots: Vec<Lot>,
    shortfalls: Vec<Shortfall>,
}

impl Work<'_> {
    /// The spans of a row that nothing has yet.
    fn gaps(&self, row: usize) -> Vec<[f64; 2]> {
        let mut stops: Vec<f64> =
            self.lots.iter().filter(|lot| lot.row == row).flat_map(|lot| lot.span).collect();
        stops.extend(self.rows[row].span);
        stops.sort_by(f64::total_cmp);
        stops.as_chunks().0.iter().copied().filter(|[from, to]| to - from > 1e-6).collect()
    }

    /// Roughly what is lost beside a span that is taken out of a row. `None` if it is not free.
    fn waste_beside(&self, row: usize, [from, to]: [f64; 2]) -> Option<f64> {
        let gap = self.gaps(row).into_iter().find(|gap| gap[0] < from + 1e-6 && to < gap[1] + 1e-6)?;
        let own = &self.rows[row];
        let lost = |span: [f64; 2]| {
            let lit = [span[0].max(own.lit()[0]), span[1].min(own.lit()[1])];
            let area = own.area.between(lit).max(0.0);
            let is_reached = own.corridor.between(span) > 1.5;
            let lost = if is_reached { waste(area, self.setting.terms) } else { 3.0 * area };
            lost + if lost > 1e-3 { 10.0 } else { 0.0 }
        };
        Some(lost([gap[0], from]) + lost([to, gap[1]]))
    }

    /// Takes the cheapest of some spans, each with its row and a cost of its own. Gives whether any was free.
    fn take_best(&mut self, tenant: Tenant, spans: impl Iterator<Item = (usize, [f64; 2], f64)>) -> bool {
        let costed =
            spans.filter_map(|(row, span, cost)| Some((row, span, cost + self.waste_beside(row, span)?)));
        let best = costed.min_by_key(|&(.., cost)| ranked(cost));
        self.lots.extend(best.map(|(row, span, _)| Lot { row, span, tenant }));
        best.is_some()
    }

    /// A span moved along its row by up to `play`, and to the ends of the row if those are so near.
    fn nudged(
        &self,
        row: usize,
        [from, to]: [f64; 2],
        play: f64,
    ) -> impl Iterator<Item = ([f64; 2], f64)> + use<> {
        let steps = (-MOST_NUDGES..=MOST_NUDGES).map(|step| NUDGE * f64::from(step));
        let to_ends = self.gaps(row).into_iter().flat_map(move |gap| [gap[0] - from, gap[1] - to]);
        steps
            .chain(to_ends)
            .filter(move |by| by.abs() <= play)
            .map(move |by| ([from + by, to + by], by.abs()))
    }

    fn take_berth(&mut self, Berth { row, span, play, .. }: Berth) -> bool {
        let holds = |(span, _): &([f64; 2], f64)| self.placer.holds(&self.rows[row], *span);
        let spans: Vec<_> =
            self.nudged(row, span, play).filter(holds).map(|(span, by)| (row, span, by)).collect();
        self.take_best(Tenant::Core, spans.into_iter())
    }

    /// Takes what lies under a core of the floor above, from the corridor to the facade.
    fn take_under(&mut self, core: &Region) -> Result<()> {
        for (index, row) in self.rows.iter().enumerate() {
            let under = shapes::common(&row.pose.seen_region(core)?, &row.plan)?;
            if let Some(Rect { min, max }) =
                under.filter(|under| under.area() > 0.01).map(|under| Rect::around(under.points()))
            {
                self.take_best(Tenant::Core, [(index, [min.x, max.x], 0.0)].into_iter());
            }
        }
        Ok(())
    }

    /// Places the cores besides those on islands. `None` if the `choice` does not apply.
    fn take_cores(
        &mut self,
        on_islands: &[&Region],
        island_doors: &[Spot],
        choice: Choice,
    ) -> Result<Option<()>> {
        let Setting { above, placed, .. } = *self.setting;
        above.iter().try_for_each(|core| self.take_under(core))?;
        for &point in placed {
            let is_there =
                |core: &Region| core.contains(point) || shapes::distance_to(point, core.sides()) < 3.0;
            if above.iter().chain(on_islands.iter().copied()).any(is_there) {
                continue;
            }
            let berth = self.placer.nearest(point);
            if !berth.is_some_and(|berth| self.take_berth(Berth { play: 1.0, ..berth })) {
                self.shortfalls.push(Shortfall::NoBerth);
            }
        }
        let standing: Vec<Spot> = island_doors.iter().cloned().chain(self.doors_of_cores()).collect();
        if placed.is_empty() || standing.is_empty() {
            let Some(berths) = self.placer.place(&standing, choice) else { return Ok(None) };
            berths.into_iter().for_each(|berth| _ = self.take_berth(berth));
        }
        Ok(Some(()))
    }

    /// Unless a core or the corridor lies on the street, a passage leads from there, as near to a point of the corridor as may be.
    fn take_passage(&mut self, corridor: &Region, near: DVec2) {
        let is_on_street = |lot: &Lot| self.rows[lot.row].street.between(lot.span) > ENTRANCE - 0.1;
        let frontage = || total_length(&stretches_on(corridor, &self.setting.plate.street));
        if self.lots.iter().any(is_on_street) || frontage() >= ENTRANCE {
            return;
        }
        let mut spans = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            let x = row.pose.seen(near).x.clamp(row.doors[0], row.doors[1]);
            for (span, _) in self.nudged(index, [x - ENTRANCE / 2.0, x + ENTRANCE / 2.0], f64::INFINITY) {
                if row.street.between(span).min(row.corridor.between(span)) > ENTRANCE - 1e-3 {
                    spans.push((index, span, row.door_of(span).distance(near) + row.area.between(span)));
                }
            }
        }
        let is_like_ground_floor = self.setting.below.is_empty();
        if !self.take_best(Tenant::Passage, spans.into_iter()) && is_like_ground_floor {
            self.shortfalls.push(Shortfall::NoEntrance);
        }
    }

    fn take_pin(&mut self, &Pin { point, flat_type }: &Pin) {
        let terms = self.setting.terms;
        let mut spans = Vec::new();
        for (index, row) in
            self.rows.iter().enumerate().filter(|(_, row)| row.plan.contains(row.pose.seen(point)))
        {
            let x = row.pose.seen(point).x;
            let Some(gap) = self.gaps(index).into_iter().find(|gap| (gap[0]..gap[1]).contains(&x)) else {
                continue;
            };
            let stretch = Stretch { row, span: gap, terms };
            for (scale, cost) in [(1.1, 0.0), (1.02, 2.0), (1.2, 2.0), (1.29, 4.0)] {
                let area = scale * terms.mix.0[flat_type].area;
                let starts = (1..=2 * MOST_NUDGES).map(|step| x - NUDGE * f64::from(step)).chain([gap[0]]);
                let all = starts.map(|from| [from, row.area.first_with(from, area)]);
                let all = all.chain([[row.area.last_with(gap[1], -area), gap[1]], gap]);
                let sound =
                    all.filter(|&span| (span[0]..span[1]).contains(&x) && stretch.suits(flat_type, span));
                spans.extend(sound.map(|span| (index, span, cost + (span[0].midpoint(span[1]) - x).abs())));
            }
        }
        if !self.take_best(Tenant::Flat(flat_type), spans.into_iter()) {
            self.shortfalls.push(Shortfall::Pin(terms.mix.0[flat_type].name.clone()));
        }
    }

    fn doors_of_cores(&self) -> impl Iterator<Item = Spot> {
        let cores = self
            .lots
            .iter()
            .filter(|lot| lot.tenant == Tenant::Core && self.rows[lot.row].corridor.between(lot.span) > 1.2);
        cores.map(|lot| self.placer.walks.spot(self.rows[lot.row].door_of(lot.span)))
    }

    fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for lot in &self.lots {
            if let Tenant::Flat(flat_type) = lot.tenant {
                counts[flat_type] = counts[flat_type].saturating_add(1);
            }
        }
        counts
    }

    /// Fills every gap with flats and stores, and gives the cost of their flaws.
    fn fill(&mut self) -> f64 {
        let terms = self.setting.terms;
        let gaps: Vec<(usize, [f64; 2])> = (0..self.rows.len())
            .flat_map(|row| self.gaps(row).into_iter().map(move |span| (row, span)))
            .collect();
        // A type that fits nowhere is missed whatever is done, and must not keep the others out.
        let largest = gaps.iter().map(|&(row, span)| self.rows[row].area.between(span)).fold(0.0, f64::max);
        let terms = &terms.with_types_up_to(largest);
        let fillings: Vec<_> = gaps
            .iter()
            .map(|&(row, span)| Stretch { row: &self.rows[row], span, terms }.fillings())
            .collect();
        let chosen = mix::choose(&fillings, self.counts(), &terms.mix);
        let flaws = fillings.iter().zip(&chosen).map(|(fillings, &chosen)| fillings[chosen].flaws).sum();
        for ((&(row, _), fillings), chosen) in gaps.iter().zip(&fillings).zip(chosen) {
            let flats = fillings[chosen].types.iter().zip(fillings[chosen].cuts.array_windows());
            self.lots.extend(flats.map(|(&own, &span)| Lot { row, span, tenant: Tenant::Flat(own.into()) }));
        }
        for row in 0..self.rows.len() {
            self.lots.extend(self.gaps(row).into_iter().map(|span| Lot { row, span, tenant: Tenant::Store }));
        }
        self.lots.sort_by_key(|lot| (lot.row, ranked(lot.span[0])));
        flaws
    }

    /// Each lot's pieces, with the largest first, in the floor's axes.
    fn regions(&self) -> Result<Vec<Vec<Region>>> {
        let mut all = Vec::new();
        for lots in self.lots.chunk_by(|a, b| a.row == b.row) {
            let row = &self.rows[lots[0].row];
            let up_to = |(index, lot): (usize, &Lot)| {
                let to = if index + 1 == lots.len() { f64::INFINITY } else { lot.span[1] };
                let from = index.checked_sub(1).map_or(f64::NEG_INFINITY, |before| lots[before].span[1]);
                (index, Rect::new([from, to], [f64::NEG_INFINITY, f64::INFINITY]))
            };
            for plan in
                shapes::carved(&row.plan, lots.len(), &Vec::from_iter(lots.iter().enumerate().map(up_to)))?
            {
                let mut pieces: Vec<Region> = plan
                    .iter()
                    .flat_map(Region::pieces)
                    .filter_map(|piece| row.pose.placed_region(&piece).ok())
                    .collect();
                pieces.sort_by_key(|piece| -ranked(piece.area()));
                all.push(pieces);
            }
        }
        Ok(all)
    }

    /// The corridor and the filled lots, each with its use. `doors` are those of the cores.
    fn parts(&self, corridor: Region, doors: &[Spot]) -> Result<Vec<(Use, Region)>> {
        let walks = self.placer.walks;
        let mut parts = Vec::new();
        let mut corridors = vec![corridor];
        for (index, (lot, pieces)) in self.lots.iter().zip(self.regions()?).enumerate() {
            let is_in_run = |other: &&Lot| other.row == lot.row && matches!(other.tenant, Tenant::Flat(_));
            let is_odd = self.lots[..index].iter().rev().take_while(is_in_run).count() % 2 == 1;
            let row = &self.rows[lot.row];
            let flat = |flat_type: usize| {
                let door = walks.spot(row.door_of(lot.span));
                let walk = doors.iter().map(|core| walks.walk(core, &door)).fold(f64::INFINITY, f64::min);
                let is_handed = is_odd != row.pose.is_mirrored();
                Use::Flat(Flat { flat_type, area: row.area.between(lot.span), walk, is_handed })
            };
            let is_whole = pieces.len() == 1;
            for (rank, plan) in pieces.into_iter().enumerate() {
                match lot.tenant {
                    Tenant::Flat(flat_type) if is_whole => parts.push((flat(flat_type), plan)),
                    Tenant::Core if rank == 0 => parts.push((Use::Core, plan)),
                    Tenant::Passage if rank == 0 => corridors.push(plan),
                    _ => parts.push((Use::Store, plan)),
                }
            }
        }
        let corridor = if corridors.len() > 1 { shapes::union(&corridors)? } else { corridors.pop() };
        parts.extend(corridor.iter().flat_map(Region::pieces).map(|plan| (Use::Corridor, plan)));
        Ok(parts)
    }
}

impl Setting<'_> {
    /// `None` if it gives no flat or no core.
    pub fn attempt(&self, corridor: &Region, corners: Corners, choice: Choice) -> Result<Option<Attempt>> {
        let Some(Divided { corridor, rows, islands }) =
            self.plate.divided_by(corridor, corners, self.terms)?
        else {
            return Ok(None);
        };
        let walks = &Walks::within(&corridor);
        let placer = Placer { rows: &rows, walks, terms: self.terms, below: self.below };
        let mut work = Work { setting: self, rows: &rows, placer, lots: Vec::new(), shortfalls: Vec::new() };
        let mut parts = self.on_islands(islands)?;
        let along_corridor = shapes::sides_of(&corridor);
        let island_cores: Vec<&Region> =
            parts.iter().filter(|(used_as, _)| *used_as == Use::Core).map(|(_, plan)| plan).collect();
        let before = |side| walks.spot(shapes::middle(side) - shapes::direction(side).perp() * 0.4);
        let mut doors: Vec<Spot> =
            island_cores.iter().flat_map(|plan| stretches_on(plan, &along_corridor)).map(before).collect();
        let Some(()) = work.take_cores(&island_cores, &doors, choice)? else { return Ok(None) };
        doors.extend(work.doors_of_cores());
        let Some(first_door) = doors.first() else { return Ok(None) };
        work.take_passage(&corridor, first_door.point);
        self.pins.iter().for_each(|pin| work.take_pin(pin));
        let flaws = work.fill();
        parts.extend(work.parts(corridor, &doors)?);
        self.judged(parts, work.shortfalls, flaws)
    }

    /// An island has the cores of the floor above, or else one of its own unless it is very large. The rest of it is a store.
    fn on_islands(&self, islands: Vec<Region>) -> Result<Vec<(Use, Region)>> {
        let mut parts = Vec::new();
        for island in islands {
            let is_wanted = self.placed.is_empty() || self.placed.iter().any(|&point| island.contains(point));
            let stands = self.below.iter().all(|floor| island.points().all(|point| floor.contains(point)));
            if ISLAND_WITH_CORE.contains(&island.area()) && is_wanted && stands && self.above.is_empty() {
                let pose = Pose::of(&island);
                let own = pose.seen_region(&island)?;
                let bounds = Rect::around(own.points());
                let length = (ISLAND_CORE / bounds.size().y).max(cores::WIDTH);
                let end = if bounds.size().x - length < 2.0 { f64::INFINITY } else { bounds.min.x + length };
                let parts_of = shapes::carved(
                    &own,
                    2,
                    &[(0, Rect { max: bounds.max.with_x(end), ..bounds }), (1, bounds)],
                )?;
                for (used_as, plan) in [Use::Core, Use::Store].into_iter().zip(parts_of) {
                    parts.extend(
                        plan.map(|plan| pose.placed_region(&plan)).transpose()?.map(|plan| (used_as, plan)),
                    );
                }
                continue;
            }
            for core in self.above {
                parts.extend(
                    shapes::common(&island, core)?
                        .filter(|plan| plan.area() > 0.01)
                        .map(|plan| (Use::Core, plan)),
                );
            }
            parts.extend(
                shapes::without(&island, self.above)?
                    .iter()
                    .flat_map(Region::pieces)
                    .map(|plan| (Use::Store, plan)),
            );
        }
        Ok(parts)
    }
}
