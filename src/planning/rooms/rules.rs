//! The rules that every layout keeps, measured on its exact regions.

use super::survey::Outline;
use crate::base::cancel::Cancel;
use crate::base::words::rounded;
use crate::geometry::skeleton::offset;
use crate::geometry::{FLUSH, Region, Result};
use crate::planning::brief::RoomBrief;
use crate::planning::shapes::{self, Side, direction, length, stretches_on, total_length};
use smol_str::SmolStr;

/// In metres, to the middles of the walls.
pub const DAY_WIDTH: f64 = 2.1;
const ROOM_WIDTH: f64 = 1.0;
const LINK_WIDTH: f64 = 0.9;
pub const DOOR: f64 = 1.0;
pub const WINDOW: f64 = 1.5;
/// The most times that a room is as long as it is wide.
pub const LONGEST: f64 = 3.0;
/// The least share that a room fills of the rectangle round it.
pub const LEAST_FILL: f64 = 0.65;

/// A rule that the best layout breaks.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Breach {
    #[error("the rooms need {} m² and a hall, and it has {} m²", rounded(*.0, 1), rounded(*.1, 1))]
    TooSmall(f64, f64),
    #[error("its day rooms need {} m of facade, and it has {} m", rounded(*.0, 1), rounded(*.1, 1))]
    TooDark(f64, f64),
    #[error("it has no wall of {DOOR} m on a corridor or outdoors, for its entrance")]
    NoEntrance,
    #[error("no layout gives every room a floor of one piece")]
    NoLayout,
    #[error("`{}` has {} m², which is {} m² short", .0, rounded(*.1, 1), rounded(.2 - .1, 2))]
    Area(SmolStr, f64, f64),
    #[error("`{}` is {} m wide, and must be {} m", .0, rounded(*.1, 2), .2)]
    Width(SmolStr, f64, f64),
    #[error("`{}` is {} times as long as it is wide, and may be {LONGEST}", .0, rounded(*.1, 2))]
    Oblong(SmolStr, f64),
    #[error("`{}` fills {}% of the rectangle round it, and must fill 65%", .0, rounded(100.0 * .1, 0))]
    Ragged(SmolStr, f64),
    #[error("`{}` has {} m of facade, and needs {WINDOW} m", .0, rounded(*.1, 2))]
    Window(SmolStr, f64),
    #[error("`{}` has {} m of wall on `{}`, and its door needs {DOOR} m", .0, rounded(*.2, 2), .1)]
    Door(SmolStr, SmolStr, f64),
    #[error("`{}` has {} m of wall on its entrance or its stair, and needs {DOOR} m", .0, rounded(*.1, 2))]
    Entrance(SmolStr, f64),
    #[error("`{0}` narrows to under {LINK_WIDTH} m")]
    Pinched(SmolStr),
    #[error("`{0}` of another storey does not lie wholly on this one")]
    ShaftOutside(SmolStr),
    #[error("other storeys have more rooms like `{0}` over or under this one than its programme has")]
    ShaftUnmatched(SmolStr),
}

/// What has been laid out, or else why nothing could be.
pub type Fitted<T> = std::result::Result<T, Breach>;

/// What no layout could mend.
pub fn of_outline(outline: &Outline, rooms: &[&RoomBrief]) -> Option<Breach> {
    let wanted: f64 = rooms.iter().map(|room| room.area).sum();
    let windows = WINDOW * rooms.iter().filter(|room| room.is_day).count() as f64;
    if outline.plan.area() < wanted {
        Some(Breach::TooSmall(wanted, outline.plan.area()))
    } else if total_length(&outline.facade) < windows {
        Some(Breach::TooDark(windows, total_length(&outline.facade)))
    } else {
        outline.entries.iter().any(|entry| total_length(&entry.sides) < DOOR).then_some(Breach::NoEntrance)
    }
}

/// How many pieces are left of a plan where it is at least so wide.
fn pieces_as_wide_as(plan: &Region, width: f64) -> Result<usize> {
    let [short, long] = shapes::tightest_size(plan);
    if plan.area() > short * long - FLUSH {
        return Ok(usize::from(short > width));
    }
    Ok(offset(plan, -width / 2.0, &Cancel::default())?.map_or(0, |left| left.pieces().len()))
}

fn contact(plan: &Region, sides: &[Side]) -> f64 {
    total_length(&stretches_on(plan, sides))
}

/// The most of that contact that faces one way, since a door cannot turn a corner.
fn doorway(plan: &Region, sides: &[Side]) -> f64 {
    let stretches = stretches_on(plan, sides);
    let facing_like = |&one: &Side| {
        let alike = stretches.iter().filter(|&&other| direction(other).dot(direction(one)) > 0.9);
        alike.map(|&other| length(other)).sum()
    };
    stretches.iter().map(facing_like).fold(0.0, f64::max)
}

pub fn of_size_and_light(room: &RoomBrief, plan: &Region, facade: &[Side]) -> Option<Breach> {
    if plan.area() < room.area - FLUSH {
        return Some(Breach::Area(room.name.clone(), plan.area(), room.area));
    }
    let facade = if room.is_day { contact(plan, facade) } else { WINDOW };
    (facade < WINDOW).then(|| Breach::Window(room.name.clone(), facade))
}

/// The first rule that a room breaks. `link` is `None` for the link itself.
pub fn of_room(
    outline: &Outline,
    (room, plan): (&RoomBrief, &Region),
    link: Option<(&RoomBrief, &Region)>,
) -> Result<Option<Breach>> {
    let name = room.name.clone();
    if let Some(breach) = of_size_and_light(room, plan, &outline.facade) {
        return Ok(Some(breach));
    }
    let Some((link, link_plan)) = link else {
        let entrances = outline.entries.iter().map(|entry| doorway(plan, &entry.sides));
        let narrowest = entrances.fold(f64::INFINITY, f64::min);
        if narrowest < DOOR {
            return Ok(Some(Breach::Entrance(name, narrowest)));
        }
        return Ok((pieces_as_wide_as(plan, LINK_WIDTH)? != 1).then_some(Breach::Pinched(name)));
    };
    let [short, long] = shapes::tightest_size(plan);
    let fill = plan.area() / (short * long);
    let door = doorway(plan, &shapes::sides_of(link_plan));
    let width = if room.is_day { DAY_WIDTH } else { ROOM_WIDTH };
    Ok(if long > LONGEST * short {
        Some(Breach::Oblong(name, long / short))
    } else if fill < LEAST_FILL {
        Some(Breach::Ragged(name, fill))
    } else if door < DOOR {
        Some(Breach::Door(name, link.name.clone(), door))
    } else if pieces_as_wide_as(plan, width)? == 0 {
        Some(Breach::Width(name, (plan.area() / long).min(width - 0.01), width))
    } else {
        None
    })
}
