//! Which rules a floor breaks, and how it compares with other attempts. Costs are in square metres of store.

use super::mix::{self, TOLERANCE};
use super::setting::Setting;
use super::stretch::{Counts, surpluses};
use super::units::{Flat, FloorPlan, Shortfall, Unit, Use};
use crate::geometry::{Region, Result};
use crate::planning::shapes::{self, stretches_on, total_length};

/// Flats should take this share of a floor.
const EFFICIENT: f64 = 0.755;
/// The designer is told if flats take less than the first share, and corridors and stores more than the second.
const TOO_FEW_FLATS: f64 = 0.7;
const TOO_MUCH_WASTE: f64 = 0.25;
/// A flat should fill this share of the rectangle round it, and each square metre that it lacks costs so much.
const SQUARE_ENOUGH: f64 = 0.88;
const MISSHAPEN: f64 = 4.0;
const EACH_SHORTFALL: f64 = 150.0;
/// The flaws that a sound floor may have, and how many more for each flat.
const FLAWS_OF_A_FLOOR: f64 = 6.0;
const FLAWS_OF_A_FLAT: f64 = 1.5;

pub struct Attempt {
    pub plan: FloorPlan,
    pub cost: f64,
    /// It has so few flaws that no other need be tried.
    pub is_sound: bool,
}

/// How much of some cores stands on none of those `under` them. A sliver counts as nothing.
pub fn unsupported_area(cores: &[Region], under: &[Region]) -> Result<f64> {
    let mut area = 0.0;
    for core in cores {
        area += shapes::without(core, under)?.map_or(0.0, |bare| bare.area());
    }
    Ok(if area > 0.01 { area } else { 0.0 })
}

fn misshapen(flat: &Region) -> f64 {
    let [short, long] = shapes::tightest_size(flat);
    MISSHAPEN * (SQUARE_ENOUGH * short * long - flat.area()).max(0.0)
}

impl Setting<'_> {
    /// With the flats first.
    fn units(&self, parts: Vec<(Use, Region)>) -> Vec<Unit> {
        let corridors = parts.iter().filter(|(used_as, _)| *used_as == Use::Corridor);
        let along_corridor: Vec<_> = corridors.flat_map(|(_, plan)| plan.sides()).collect();
        let unit = |(used_as, plan): (Use, Region)| {
            let corridor =
                if used_as == Use::Corridor { Vec::new() } else { stretches_on(&plan, &along_corridor) };
            Unit { used_as, facade: stretches_on(&plan, &self.plate.facade), corridor, plan }
        };
        let mut units: Vec<Unit> = parts.into_iter().map(unit).collect();
        units.sort_by_key(|unit| unit.flat().is_none());
        units
    }

    /// Adds the shortfalls that put people at risk, and gives their cost.
    fn check_escape(&self, plan: &mut FloorPlan, flats: &[Flat]) -> Result<f64> {
        let travel = self.terms.travel;
        let walk = flats.iter().map(|flat| flat.walk).filter(|walk| walk.is_finite()).fold(0.0, f64::max);
        plan.shortfalls.extend((walk > travel + 1e-6).then_some(Shortfall::Travel { walk, travel }));
        let cut_off = flats.iter().filter(|flat| flat.walk.is_infinite()).count();
        plan.shortfalls.extend((cut_off > 0).then_some(Shortfall::NoCore(cut_off)));
        let is_sound_core = |unit: &&Unit| unit.used_as == Use::Core && total_length(&unit.corridor) > 1.2;
        let cores: Vec<Region> =
            plan.units.iter().filter(is_sound_core).map(|unit| unit.plan.clone()).collect();
        let unsupported = unsupported_area(self.above, &cores)?;
        plan.shortfalls.extend((unsupported > 0.0).then_some(Shortfall::Unsupported));
        Ok(20.0 * unsupported + 100.0 * cut_off as f64 + 20.0 * (walk - travel).max(0.0))
    }

    /// `None` if there is no flat. `flaws` is the cost of those that are known already.
    pub fn judged(
        &self,
        parts: Vec<(Use, Region)>,
        shortfalls: Vec<Shortfall>,
        mut flaws: f64,
    ) -> Result<Option<Attempt>> {
        let mix = &self.terms.mix;
        let mut plan = FloorPlan { units: self.units(parts), shortfalls, rest: Vec::new() };
        let flats: Vec<Flat> = plan.units.iter().filter_map(Unit::flat).collect();
        if flats.is_empty() {
            return Ok(None);
        }
        let mut counts = Counts::default();
        flats.iter().for_each(|flat| counts[flat.flat_type] = counts[flat.flat_type].saturating_add(1));
        for ((own, &count), surplus) in mix.0.iter().zip(&counts).zip(surpluses(&counts, mix)) {
            if surplus.abs() > TOLERANCE + 1e-9 {
                let due = f64::from(count) - surplus;
                plan.shortfalls.push(Shortfall::Mix {
                    name: own.name.clone(),
                    count: count.into(),
                    all: flats.len(),
                    due,
                });
            }
        }
        flaws += self.check_escape(&mut plan, &flats)?;
        flaws += EACH_SHORTFALL * plan.shortfalls.len() as f64;

        let floor = self.plate.plan.area();
        let flat_plans = || plan.units[..flats.len()].iter().map(|unit| &unit.plan);
        let share = flat_plans().map(Region::area).sum::<f64>() / floor;
        flaws += flat_plans().map(misshapen).sum::<f64>();
        flaws += if share < EFFICIENT { 60.0 + (EFFICIENT - share) * floor } else { 0.0 };
        let area_of = |used_as: Use| plan.of_use(used_as).map(|plan| plan.area()).sum::<f64>();
        let [corridor, core, store] = [Use::Corridor, Use::Core, Use::Store].map(area_of);
        if share < TOO_FEW_FLATS && corridor + store > TOO_MUCH_WASTE * floor {
            plan.shortfalls.push(Shortfall::Wasteful { share, corridor, store });
        }
        let cost = flaws + 0.5 * (corridor + core) + 0.3 * store + mix::cost_of_mix(&counts, mix);
        let is_sound = flaws < FLAWS_OF_A_FLOOR + FLAWS_OF_A_FLAT * flats.len() as f64;
        Ok(Some(Attempt { plan, cost, is_sound }))
    }
}
