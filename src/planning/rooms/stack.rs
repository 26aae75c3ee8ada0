//! Laying out one outline round the stairs and lifts that another storey has fixed.

use super::rules::{Breach, DOOR};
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
const WORTH_A_WINDOW: f64 = 4.0;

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
fn link_of(programme: &Programme) -> usize {
    programme.0.iter().position(|room| room.is_link).unwrap_or_default()
}

/// The stairs and lifts among the regions that [`lay_out`] has given.
pub fn shafts_of(programme: &Programme, plans: &[Region]) -> Vec<Shaft> {
    let link = link_of(programme);
    let shaft = |(index, (room, plan)): (usize, (&RoomBrief, &Region))| {
        let purpose = Purpose::of(&room.name);
        let door = || stretches_on(plan, &shapes::sides_of(&plans[link]));
        (purpose.is_shaft() && index != link).then(|| Shaft { purpose, plan: plan.clone(), door: door() })
    };
    programme.0.iter().zip(plans).enumerate().filter_map(shaft).collect()
}

/// A region for each room of a programme that is not empty, in its order.
pub fn lay_out(
    site: &Site,
    programme: &Programme,
    cancel: &Cancel,
) -> Result<std::result::Result<Vec<Region>, Breach>> {
    let link = link_of(programme);
    let mut plans: Vec<Option<Region>> = vec![None; programme.0.len()];
    let mut kept = Vec::new();
    for shaft in &site.shafts {
        let is_free = |&index: &usize| index != link && plans[index].is_none();
        let room = (0..plans.len())
            .filter(is_free)
            .find(|&index| Purpose::of(&programme.0[index].name) == shaft.purpose);
        if let Some(room) = room {
            plans[room] = shapes::common(&shaft.plan, &site.plan)?;
            kept.push(shaft);
        }
    }
    let cutters: Vec<Region> = plans.iter().flatten().cloned().collect();
    let rest =
        if cutters.is_empty() { Some(site.plan.clone()) } else { shapes::without(&site.plan, &cutters)? };
    let Some(rest) = rest else { return Ok(Err(Breach::NoLayout)) };

    // A link that is a room to live in is laid out as one, and takes the hall as a part of itself.
    let link_brief = &programme.0[link];
    let is_hosted =
        !link_brief.is_link || link_brief.is_day || Purpose::of(&link_brief.name) == Purpose::Living;
    let mut free: Vec<usize> =
        (0..plans.len()).filter(|&index| plans[index].is_none() && index != link).collect();
    free.push(link);
    let rooms: Vec<&RoomBrief> =
        free[..free.len() - usize::from(!is_hosted)].iter().map(|&index| &programme.0[index]).collect();
    let host = is_hosted.then(|| rooms.len() - 1);
    let solve = |reaches_outdoors: bool| {
        let outline = &site.outline(&rest, &kept, reaches_outdoors);
        Brief { outline, rooms: &rooms, link: link_brief, host, rise: site.rise }.solve(cancel)
    };
    let has_other_way_in = !site.corridor.is_empty() || (site.is_upstairs && !kept.is_empty());
    let wants_outdoors = site.corridor.is_empty() || (site.is_through && total_length(&site.facade) >= DOOR);
    let mut layout = solve(wants_outdoors)?;
    let cost = |layout: &std::result::Result<Layout, Breach>| {
        layout.as_ref().map_or(f64::INFINITY, |layout| layout.cost)
    };
    if wants_outdoors && has_other_way_in && (layout.is_err() || !site.is_through) {
        let within = solve(false)?;
        if cost(&within) + WORTH_A_WINDOW < cost(&layout) {
            layout = within;
        }
    }
    Ok(layout.map(|layout| {
        free.into_iter().zip(layout.plans).for_each(|(index, plan)| plans[index] = Some(plan));
        plans.into_iter().flatten().collect()
    }))
}

impl Site {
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
        Outline { plan: plan.clone(), facade, entries }
    }
}
