//! Laying out one outline round the stairs and lifts that another storey has fixed.

use super::rules::{self, Breach, DOOR, Fitted};
use super::search::{Brief, Layout};
use super::standards::Purpose;
use super::survey::{Entry, Outline};
use super::walls::HALL;
use crate::base::cancel::Cancel;
use crate::base::digest::{Content, Digester};
use crate::geometry::{Region, Result};
use crate::planning::brief::{Programme, RoomBrief};
use crate::planning::shapes::{self, Side, stretches_on, total_length};

/// In metres, of the hall along an outer wall, for a front door.
const FRONT_DOOR: f64 = 1.5;
/// Upstairs, the hall gives up its outer wall if that saves so much cost.
const WORTH_A_WINDOW: f64 = 14.0;

/// So much of a stair must lie on each storey. Surveyed outlines differ by the rest.
const NEARLY_ALL: f64 = 0.95;

/// A stair or a lift that another storey has placed.
#[derive(Clone)]
pub struct Shaft {
    pub purpose: Purpose,
    pub plan: Region,
    /// Where it meets that storey's link.
    pub door: Vec<Side>,
}

/// An outline and what lies round it. Its x runs along the wall in which its entrance is likeliest.
#[derive(Clone)]
pub struct Site {
    pub plan: Region,
    pub facade: Vec<Side>,
    /// Its sides that lie on a corridor.
    pub corridor: Vec<Side>,
    /// It is entered from outdoors as well as from its corridor, as a core is.
    pub is_through: bool,
    pub is_upstairs: bool,
    /// The height that its stair climbs.
    pub rise: f64,
    pub shafts: Vec<Shaft>,
}

impl Content for Site {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.plan.rings).add(&self.facade).add(&self.corridor);
        digester.add(&[self.is_through, self.is_upstairs]).add(&self.rise);
        for shaft in &self.shafts {
            digester.add(&(shaft.purpose as u8)).add(&shaft.plan.rings).add(&shaft.door);
        }
    }
}

/// The link, or else the first room, which the others then open off.
pub fn link_of(programme: &Programme) -> usize {
    programme.0.iter().position(|room| room.is_link).unwrap_or_default()
}

/// The stairs and lifts among the regions that [`lay_out`] has given.
pub fn shafts_of(programme: &Programme, plans: &[Region]) -> Vec<Shaft> {
    let link = shapes::sides_of(&plans[link_of(programme)]);
    let shaft = |(room, plan): (&RoomBrief, &Region)| {
        let purpose = Purpose::of(&room.name);
        purpose.is_shaft().then(|| Shaft { purpose, plan: plan.clone(), door: stretches_on(plan, &link) })
    };
    programme.0.iter().zip(plans).filter_map(shaft).collect()
}

/// A programme whose stairs and lifts also meet what the other storeys ask of them.
pub fn with_shafts_for<'a>(programme: &Programme, others: impl Iterator<Item = &'a Programme>) -> Programme {
    let mut programme = programme.clone();
    for other in others.flat_map(|other| &other.0).filter(|other| Purpose::of(&other.name).is_shaft()) {
        for room in programme.0.iter_mut().filter(|room| Purpose::of(&room.name) == Purpose::of(&other.name))
        {
            room.area = room.area.max(other.area);
            room.is_day |= other.is_day;
        }
    }
    programme
}

/// A region for each room of a programme that is not empty, in its order.
pub fn lay_out(site: &Site, programme: &Programme, cancel: &Cancel) -> Result<Fitted<Vec<Region>>> {
    let mut plans: Vec<Option<Region>> = vec![None; programme.0.len()];
    let mut kept = Vec::new();
    for shaft in &site.shafts {
        let alike =
            || (0..plans.len()).filter(|&index| Purpose::of(&programme.0[index].name) == shaft.purpose);
        let Some(name) = alike().next().map(|index| programme.0[index].name.clone()) else { continue };
        let Some(index) = alike().find(|&index| plans[index].is_none()) else {
            return Ok(Err(Breach::ShaftUnmatched(name)));
        };
        let within = shapes::common(&shaft.plan, &site.plan)?;
        let Some(plan) = within.filter(|plan| plan.area() > NEARLY_ALL * shaft.plan.area()) else {
            return Ok(Err(Breach::ShaftOutside(name)));
        };
        if let Some(breach) = rules::of_size_and_light(&programme.0[index], &plan, &site.facade) {
            return Ok(Err(breach));
        }
        plans[index] = Some(plan);
        kept.push(shaft);
    }
    let cutters: Vec<Region> = plans.iter().flatten().cloned().collect();
    let rest =
        if cutters.is_empty() { Some(site.plan.clone()) } else { shapes::without(&site.plan, &cutters)? };
    let Some(rest) = rest else {
        return Ok(plans.into_iter().collect::<Option<_>>().ok_or(Breach::NoLayout));
    };

    // A link that is more than a hall is laid out as a room, and takes the hall as a part of itself.
    let link = link_of(programme);
    let own = &programme.0[link];
    let is_pinned = plans[link].is_some();
    let is_hosted = !is_pinned && (!own.is_link || own.is_day || Purpose::of(&own.name) != Purpose::Other);
    let link_brief =
        &if is_pinned { RoomBrief { area: 0.0, is_day: false, ..own.clone() } } else { own.clone() };
    let mut free: Vec<usize> =
        (0..plans.len()).filter(|&index| plans[index].is_none() && index != link).collect();
    free.push(link);
    let rooms: Vec<&RoomBrief> =
        free[..free.len() - usize::from(!is_hosted)].iter().map(|&index| &programme.0[index]).collect();
    let solve = |reaches_outdoors: bool| {
        let least_hall = if is_hosted { 0.0 } else { link_brief.area };
        let outline = &Outline { least_hall, ..site.outline(&rest, &kept, reaches_outdoors) };
        let host = is_hosted.then(|| rooms.len() - 1);
        Brief { outline, rooms: &rooms, link: link_brief, host, rise: site.rise }.solve(cancel)
    };
    let layout = match site.best_way_in(!kept.is_empty(), solve)? {
        Ok(layout) => layout,
        Err(breach) => return Ok(Err(breach)),
    };
    for (index, plan) in free.into_iter().zip(layout.plans) {
        plans[index] = match plans[index].take() {
            Some(pinned) => shapes::union(&[pinned, plan])?,
            None => Some(plan),
        };
    }
    Ok(plans.into_iter().collect::<Option<_>>().ok_or(Breach::NoLayout))
}

impl Site {
    /// Whether it is a core on the facade whose link, among the regions that [`lay_out`] has given, does not reach outdoors.
    pub fn lacks_outer_door(&self, programme: &Programme, plans: &[Region]) -> bool {
        let link = &plans[link_of(programme)];
        self.is_through
            && total_length(&self.facade) >= DOOR
            && total_length(&stretches_on(link, &self.facade)) < DOOR
    }

    /// `solve` is told whether the hall must reach outdoors. That is given up only if there is another way in, and it is much better so.
    fn best_way_in(
        &self,
        has_shaft: bool,
        solve: impl Fn(bool) -> Result<Fitted<Layout>>,
    ) -> Result<Fitted<Layout>> {
        let wants_outdoors =
            self.corridor.is_empty() || (self.is_through && total_length(&self.facade) >= DOOR);
        let has_other_way_in = !self.corridor.is_empty() || (self.is_upstairs && has_shaft);
        let cost = |layout: &Fitted<Layout>| layout.as_ref().map_or(f64::INFINITY, |layout| layout.cost);
        let layout = solve(wants_outdoors)?;
        let is_settled = cost(&layout) < WORTH_A_WINDOW || (self.is_through && layout.is_ok());
        if !wants_outdoors || !has_other_way_in || is_settled {
            return Ok(layout);
        }
        let within = solve(false)?;
        Ok(if cost(&within) + WORTH_A_WINDOW < cost(&layout) { within } else { layout })
    }

    /// `plan` is what the `shafts` leave.
    fn outline(&self, plan: &Region, shafts: &[&Shaft], reaches_outdoors: bool) -> Outline {
        let facade = stretches_on(plan, &self.facade);
        let mut entries = Vec::new();
        if !self.corridor.is_empty() {
            let width = if self.is_through { FRONT_DOOR + 0.3 } else { HALL + 0.25 };
            entries.push(Entry { sides: stretches_on(plan, &self.corridor), width });
        }
        if reaches_outdoors {
            entries
                .push(Entry { sides: facade.clone(), width: FRONT_DOOR + 0.3 * f64::from(self.is_through) });
        }
        for shaft in shafts {
            let sides = stretches_on(plan, &shaft.door);
            entries.push(Entry { width: total_length(&sides) - 0.3, sides });
        }
        Outline { plan: plan.clone(), facade, entries, least_hall: 0.0 }
    }
}
