//! How poor a layout is. One unit is about what an architect would give up to save four square metres of hall.

use super::rules::{DAY_WIDTH, DOOR, LEAST_FILL, LONGEST, WINDOW};
use super::scheme::{BACK, FRONT, PASSAGE, Scheme};
use super::standards::{Need, PARTITION, Purpose};
use super::survey::{Piece, Survey};
use super::walls::{DOORWAY, HALL, Walls};
use crate::planning::shapes::Rect;
use glam::DVec2;

/// For each metre, or each whole share, by which a rule of the brief is broken.
const BROKEN: f64 = 25.0;
/// For each metre by which a room is too narrow for its furniture.
const CRAMPED: f64 = 4.0;
const NO_STAIR: f64 = 20.0;
/// For each square metre of hall, and of a room that is larger than it has any use for.
const HALL_AREA: f64 = 0.25;
const WASTED_AREA: f64 = 0.28;
/// A hall that is over this share of its flat costs this much more for each square metre.
const LARGE_HALL: [f64; 2] = [0.12, 0.5];
/// For the square of the share by which a room has more or less than its part of the spare area.
const OUT_OF_PROPORTION: f64 = 5.0;
const OBLONG: f64 = 1.6;
const RAGGED: f64 = 100.0;
const EACH_JOG: f64 = 0.15;
/// What an outer wall takes of a room, in metres, beyond what a partition does.
const OUTER_WALL: f64 = 0.25;
/// In metres. No part of a room that is not a rectangle should be narrower.
const ALCOVE: f64 = 1.7;
/// A metre of facade lights so many square metres.
const LIT_DEPTH: f64 = 9.0;

fn short_of(figure: f64, least: f64) -> f64 {
    (least - figure).max(0.0)
}

/// A room as it is measured.
struct Measured {
    piece: Piece,
    /// Across x and across y, where it is typical.
    size: DVec2,
    /// The length of the wall that it shares with the hall, and the axis along which that runs.
    door: (f64, usize),
}

/// The usual width of a piece along each axis, which is less than that of its bounds if it has a notch.
fn usual_size(piece: &Piece) -> DVec2 {
    let size = piece.bounds.size();
    DVec2::new(piece.area / size.y, piece.area / size.x)
}

fn clear_size(piece: &Piece, size: DVec2) -> DVec2 {
    let outer_walls = DVec2::new(piece.facade.y, piece.facade.x) / DVec2::new(size.y, size.x);
    size - PARTITION - OUTER_WALL * outer_walls.min(DVec2::splat(2.0))
}

/// The length along an axis that two pieces share, less any gap between them.
fn shared(one: &Piece, other: &Piece, axis: usize) -> f64 {
    let overlap = one.bounds.within(other.bounds).size();
    overlap[axis] + overlap[1 - axis].min(0.0) * 4.0
}

fn of_room(need: &Need, room: &Measured) -> f64 {
    let Measured { piece, size, door: (door, door_axis) } = room;
    let bounds = piece.bounds.size();
    let oblong = bounds.max_element() / bounds.min_element();
    let fill = piece.area / bounds.element_product();
    let facade = piece.facade.element_sum();
    let clear = clear_size(piece, *size);

    let mut broken = short_of(piece.area / need.area, 1.005) * 2.0;
    broken += short_of(LONGEST - 0.05, oblong) / 2.0 + short_of(fill, LEAST_FILL + 0.03) * 2.0;
    broken += short_of(*door, DOOR + 0.02)
        + short_of(size.min_element(), if need.is_day { DAY_WIDTH + 0.02 } else { 1.02 });
    let mut cost = CRAMPED * short_of(*door, DOORWAY);

    let cramped = short_of(clear.min_element(), need.size[0]) + short_of(clear.max_element(), need.size[1]);
    cost += CRAMPED * cramped * (1.0 + cramped);
    let net = piece.area - OUTER_WALL * facade - PARTITION * bounds.element_sum();
    cost += CRAMPED * short_of(net / need.area, 1.0);
    let (usual_oblong, irregular) = match need.purpose {
        Purpose::Living => (1.9, 2.5),
        Purpose::Stair | Purpose::Wc => (2.3, 8.0),
        _ => (1.6, 6.0),
    };
    cost += OBLONG * short_of(usual_oblong, oblong).powi(2)
        + irregular * (1.0 - fill)
        + RAGGED * short_of(fill, 0.85).powi(2);
    if !need.grows {
        cost += WASTED_AREA
            * short_of(need.target, piece.area)
            * if need.purpose == Purpose::Lift { 3.0 } else { 1.0 };
    }
    if need.is_day {
        broken += short_of(facade, WINDOW + 0.25);
        cost += short_of(facade, piece.area / LIT_DEPTH) + short_of(piece.facade.max_element(), 2.4);
    }
    match need.purpose {
        Purpose::Living => cost += 0.3 * short_of(piece.facade.min_element(), 2.0),
        Purpose::Lift => cost += NO_STAIR / 2.0 * cramped,
        Purpose::Bathroom => cost += 0.1 * short_of(facade, 1.5),
        // A door in a long side must be able to stand at either end of it, since the flights lie between.
        Purpose::Stair => {
            let is_in_long_side = bounds[*door_axis] > bounds[1 - door_axis];
            let doorway = if is_in_long_side { bounds[*door_axis] - 0.3 } else { bounds[*door_axis] - 0.6 };
            cost += NO_STAIR * (cramped + 1.0 - fill) + 2.0 * short_of(*door, doorway);
        }
        _ => {}
    }
    cost + BROKEN * broken
}

/// Of the hall's strip, or of its passage.
fn of_way(piece: &Piece) -> f64 {
    let size = usual_size(piece);
    let fill = piece.area / piece.bounds.size().element_product();
    let narrow = short_of(clear_size(piece, size).min_element(), HALL - PARTITION);
    HALL_AREA * piece.area
        + 2.0 * CRAMPED * narrow
        + BROKEN * (1.0 - fill)
        + BROKEN * short_of(size.min_element(), 1.0)
}

/// How much of some walls lies along the hall on one axis. It is negative if they are apart, by about their distance.
fn along(walls: &[Rect], hall: &[Rect]) -> f64 {
    let mut best = f64::NEG_INFINITY;
    for rect in hall {
        let mut sum = DVec2::ZERO;
        for wall in walls {
            let overlap = wall.within(*rect).size();
            if overlap.min_element() >= 0.0 {
                sum += overlap;
            } else {
                best = best.max(overlap.min(DVec2::ZERO).element_sum());
            }
        }
        if sum != DVec2::ZERO {
            best = best.max(sum.max_element());
        }
    }
    best
}

/// An end room, and what its alcoves cost.
fn at_end(scheme: &Scheme, walls: &Walls, survey: &Survey, side: usize, hall: &Piece) -> (Measured, f64) {
    let beside_rect = walls.at_end(scheme, side, None);
    let beside = survey.piece(beside_rect);
    let (mut piece, mut largest) = (beside, beside);
    let mut narrowest = beside.bounds.size().x;
    let mut cost = 0.0;
    for row in [BACK, FRONT].into_iter().filter(|&row| scheme.reaches(side, row)) {
        let rect = walls.at_end(scheme, side, Some(row));
        let part = survey.piece(rect);
        if part.area > 0.0 {
            narrowest = narrowest.min(part.bounds.size().x);
            cost += EACH_JOG * f64::from(rect.size().x != beside_rect.size().x);
            cost += BROKEN * short_of(shared(&part, &beside, 0), DOOR);
            piece = piece.with(part);
            if part.area > largest.area {
                largest = part;
            }
        }
    }
    let mut size = usual_size(&piece);
    if cost > 0.0 {
        // The room is as wide as it is where its window is likely to be.
        let front = if scheme.reaches(side, FRONT) {
            survey.piece(walls.at_end(scheme, side, Some(FRONT)))
        } else {
            largest
        };
        size.x = size.x.min(largest.bounds.size().x).min(front.bounds.size().x.max(0.0) + 0.01);
        cost += CRAMPED * short_of(narrowest, ALCOVE);
    }
    (Measured { piece, size, door: (shared(&beside, hall, 1), 1) }, cost)
}

/// The walls must be settled. It stops once the cost is over `bound`, and is infinite if a room has no floor.
pub fn cost(scheme: &Scheme, walls: &Walls, survey: &Survey, needs: &[Need], bound: f64) -> f64 {
    let hall = survey.piece(walls.hall());
    if hall.area == 0.0 {
        return f64::INFINITY;
    }
    let mut ways = [walls.hall(); 2];
    let (mut cost, mut hall_area) = (of_way(&hall), hall.area);
    // Of the rooms that grow: each one's area as a multiple of its least, and that least.
    let mut growths = smallvec::SmallVec::<[(f64, f64); 8]>::new();
    let mut add = |room: u8, measured: &Measured| {
        let need = &needs[room as usize];
        if need.grows {
            growths.push((measured.piece.area / need.area, need.area));
        }
        of_room(need, measured)
    };
    for (side, end) in scheme.ends.iter().enumerate() {
        let Some(end) = end else { continue };
        if survey.piece(walls.at_end(scheme, side, None)).area == 0.0 {
            return f64::INFINITY;
        }
        let (measured, alcoves) = at_end(scheme, walls, survey, side, &hall);
        cost += alcoves + add(end.room, &measured);
    }
    for row in [FRONT, BACK] {
        for (place, &room) in scheme.rows[row].iter().enumerate() {
            let rect = walls.in_row(scheme, row, place);
            let piece = survey.piece(rect);
            if piece.area == 0.0 || cost > bound {
                return f64::INFINITY;
            }
            let door = shared(&piece, &hall, 0);
            if room == PASSAGE {
                ways[1] = rect;
                hall_area += piece.area;
                cost += of_way(&piece) + BROKEN * short_of(door, DOOR);
            } else {
                cost += add(room, &Measured { piece, size: usual_size(&piece), door: (door, 0) });
            }
        }
    }
    let is_home = needs.iter().any(|need| need.is_day);
    cost += f64::from(is_home)
        * LARGE_HALL[1]
        * short_of(survey.least_hall.max(LARGE_HALL[0] * survey.area), hall_area);
    cost += BROKEN / 4.0 * short_of(hall_area, 1.02 * survey.least_hall);
    for (entry, width) in &survey.entries {
        let along = along(entry, &ways);
        cost += CRAMPED * short_of(along, *width) + BROKEN * short_of(along, DOOR + 0.02).min(1.5);
    }
    let least: f64 = growths.iter().map(|(_, least)| least).sum();
    let mean = growths.iter().map(|(growth, least)| growth * least).sum::<f64>() / least;
    let out_of_proportion = |&(growth, _): &(f64, f64)| (growth - mean).powi(2) / (growth * mean);
    cost + OUT_OF_PROPORTION * growths.iter().map(out_of_proportion).sum::<f64>()
}
