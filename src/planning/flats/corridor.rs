//! A corridor as a region: along some legs, or round the middle of a deep floor.

use super::terms::{DOORWAY, Terms};
use super::wings::{Leg, has_two_rows};
use crate::base::cancel::Cancel;
use crate::geometry::skeleton::offset;
use crate::geometry::{Region, Result};
use crate::planning::pose::ranked;
use crate::planning::shapes::{self, Side, direction, length, polygon};
use glam::DVec2;

/// In metres: how much corridor an end flat gets, so that its hall need not start in a corner.
const END_FLATS_SHARE: f64 = 3.2;
/// The least width of what a ring of corridor goes round.
const NARROWEST_ISLAND: f64 = 4.8;
/// A core needs this length of corridor beside it.
const SHORTEST: f64 = 6.5;

/// How far a corridor goes toward the ends of its wings.
#[derive(Clone, Copy, PartialEq)]
pub enum Ends {
    /// It stops at the doors of the largest flats that the mix has enough of.
    Short,
    /// It stops at the doors of the largest flats of all, and along a facade it includes the outer wall.
    Shortest,
    /// It goes far enough for the smallest flats.
    Long,
    /// As `Long`, and it also goes on past each turn, into the outer corner.
    Spurred,
    /// It goes on to the facade at one end of each wing, or at both, so that a small floor can have its core in a corner.
    OneOpen,
    Open,
}

/// Carries the free ends of some legs to the doors of the last flats.
pub fn with_ends(mut legs: Vec<Leg>, ends: Ends, floor: &Region, terms: &Terms) -> Vec<Leg> {
    let rows = |leg: &Leg| 1 + usize::from(has_two_rows(leg.width, terms));
    let end_flats =
        legs.iter().map(|leg| rows(leg) * leg.is_free.iter().filter(|&&is_free| is_free).count()).sum();
    let area = match ends {
        Ends::Short => terms.area_for_ends(end_flats, floor.area()),
        Ends::Shortest => terms.mix.areas().fold(0.0, f64::max),
        _ => terms.smallest_area(),
    };
    let is_alone = legs.len() == 1;
    let mut spurred: Vec<DVec2> = Vec::new();
    for leg in &mut legs {
        let depth = (leg.width / rows(leg) as f64 - terms.wall * (3 - rows(leg)) as f64).max(1.0);
        let share = if rows(leg) == 2 { END_FLATS_SHARE } else { DOORWAY + 0.5 };
        let setback = (1.08 * area / depth + terms.wall - share).max(2.2);
        let way = direction(leg.line);
        let room = [0, 1]
            .map(|end| shapes::reach(leg.line[end], way * [-1.0, 1.0][end], floor.sides()).unwrap_or(0.0));
        let whole = length(leg.line) + room[0] + room[1];
        let setback = if is_alone { setback.min((whole - SHORTEST) / 2.0).max(0.0) } else { setback };
        for end in 0..2 {
            let is_open = ends == Ends::Open || (ends == Ends::OneOpen && end == 0);
            let further = if is_open { room[end] + 1.0 } else { room[end] - setback };
            let tip = leg.line[end];
            let is_spur = ends == Ends::Spurred
                && further > terms.corridor
                && !spurred.contains(&tip)
                && room[end] < leg.width;
            if leg.is_free[end] || is_spur {
                spurred.push(tip);
                let further = if is_alone { further } else { further.max(terms.corridor - length(leg.line)) };
                leg.line[end] += way * [-1.0, 1.0][end] * further;
            }
        }
    }
    legs
}

/// The strips along some lines, mitred where two end together. `None` if there are none.
pub fn along(lines: &[Side], width: f64) -> Result<Option<Region>> {
    let lines: Vec<Side> = lines.iter().copied().filter(|&line| length(line) > 1e-3).collect();
    let mut parts = Vec::new();
    for (index, &line) in lines.iter().enumerate() {
        let aside = direction(line).perp() * width / 2.0;
        parts.push(polygon(vec![line[0] - aside, line[1] - aside, line[1] + aside, line[0] + aside]));
        for other in &lines[..index] {
            for [end, other_end] in [[0, 0], [0, 1], [1, 0], [1, 1]] {
                if line[end].distance(other[other_end]) < 1e-6 {
                    parts.extend(mitre(line[end], [line[1 - end], other[1 - other_end]], width / 2.0));
                }
            }
        }
    }
    shapes::union(&parts)
}

/// What fills the outer side of a turn between the lines to two points.
fn mitre(corner: DVec2, toward: [DVec2; 2], half: f64) -> Option<Region> {
    let [one, other] = toward.map(|point| (point - corner).normalize());
    let turn = one.perp_dot(other);
    if turn.abs() < 1e-5 {
        return None;
    }
    let outward = [-one.perp(), other.perp()].map(|aside| aside * turn.signum() * half);
    let tip = -(one + other) * half / turn.abs();
    let tip = tip.clamp_length_max(3.0 * half);
    Some(polygon(vec![corner, corner + outward[0], corner + tip, corner + outward[1]]))
}

/// What rows of one depth leave of a floor: a landing, or a ring round an island if there is room for one.
pub fn round_the_middle(
    floor: &Region,
    depth: f64,
    terms: &Terms,
    cancel: &Cancel,
) -> Result<Option<Region>> {
    let plan = floor.coarsened(0.3).unwrap_or_else(|| floor.clone());
    // Going in too far and out again drops the parts that are too narrow to be of use.
    let as_wide_as = |plan: &Region, inset: f64, width: f64| match offset(plan, -inset - width / 2.0, cancel)?
    {
        Some(spine) => offset(&spine, width / 2.0, cancel),
        None => Ok(None),
    };
    let Some(middle) = as_wide_as(&plan, depth, terms.corridor)? else { return Ok(None) };
    let island = as_wide_as(&middle, terms.corridor, NARROWEST_ISLAND)?;
    shapes::without(&middle, island.as_slice())
}

/// The shortest line that carries one corridor straight on into another, from the middle of one of its narrow sides or
/// else of any.
pub fn spoke(inner: &Region, outer: &Region, width: f64) -> Option<Side> {
    let from_side = |side: Side| {
        let (start, way) = (shapes::middle(side), -direction(side).perp());
        let far = shapes::reach(start, way, outer.sides())?;
        let is_blocked = shapes::reach(start, way, inner.sides()).is_some_and(|own| own < far);
        let line = [start - way * width / 2.0, start + way * (far + width / 2.0)];
        (!is_blocked).then_some((length(side) > width + 1.0, line))
    };
    inner
        .sides()
        .filter_map(from_side)
        .min_by_key(|&(is_wide, line)| (is_wide, ranked(length(line))))
        .map(|(_, line)| line)
}
