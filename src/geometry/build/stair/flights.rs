//! Laying treads and landings along a line, as seen from the side.

use super::design::{Design, MOST_RISERS};

/// Along a path, the going may be from this share of the one that is asked for to this.
const GOINGS: [f64; 2] = [0.75, 1.25];
/// Under the inner corners of the steps, measured vertically, in metres.
const WAIST: f64 = 0.12;

/// Two distances along the centre line.
pub type Leg = [f64; 2];

/// A tread, a landing or a slope. The heights are at its start and its end.
#[derive(Clone, Copy)]
pub struct Cell {
    pub top: [f64; 2],
    pub underside: [f64; 2],
    /// Of the line over the nosings.
    pub pitch: [f64; 2],
}

pub struct Piece {
    pub along: Leg,
    pub cell: Cell,
}

impl Piece {
    fn level(along: Leg, top: f64, depth: f64) -> Self {
        Self { along, cell: Cell { top: [top; 2], underside: [top - depth; 2], pitch: [top; 2] } }
    }
}

fn length([from, to]: &Leg) -> f64 {
    to - from
}

/// `legs` lie between the corners of a line that is `end` long. `None` if they are too short.
pub fn pieces(legs: &[Leg], end: f64, design: &Design) -> Option<Vec<Piece>> {
    let legs: Vec<Leg> = legs.iter().copied().filter(|leg| length(leg) > design.going / 2.0).collect();
    let lay = |flights: &[Leg]| {
        if design.is_ramp { ramp(flights, end, design) } else { steps(flights, end, design) }
    };
    // A line that was drawn with no room for more landings does without them.
    with_landings(&legs, design).and_then(|flights| lay(&flights)).or_else(|| lay(&legs))
}

/// The legs, with landings in those that would climb too far at once.
fn with_landings(legs: &[Leg], design: &Design) -> Option<Vec<Leg>> {
    let mut counts = vec![1usize; legs.len()];
    let each = |leg: usize, count: usize| (length(&legs[leg]) + design.width) / count as f64 - design.width;
    loop {
        let longest = (0..legs.len()).max_by(|&a, &b| each(a, counts[a]).total_cmp(&each(b, counts[b])))?;
        let run = each(longest, counts[longest]);
        let whole_run: f64 = (0..legs.len()).map(|leg| each(leg, counts[leg]) * counts[leg] as f64).sum();
        let is_too_tall =
            !design.is_ramp && run / whole_run * design.risers() as f64 > MOST_RISERS as f64 + 1.0;
        if run < design.going / 2.0 {
            return None;
        } else if is_too_tall || counts.iter().sum::<usize>() < design.fewest_flights() {
            counts[longest] += 1;
        } else {
            break;
        }
    }
    let mut flights = Vec::new();
    for (leg, (&[from, to], count)) in legs.iter().zip(counts).enumerate() {
        // Each flight is a whole number of treads long.
        let climbed =
            |flights: usize| (each(leg, count) * flights as f64 / design.going).round() * design.going;
        for flight in 0..count {
            let start = from + flight as f64 * design.width;
            flights.push([
                start + climbed(flight),
                if flight + 1 < count { start + climbed(flight + 1) } else { to },
            ]);
        }
    }
    Some(flights)
}

/// The number of treads in each flight, and the one going that they all have. Each landing is a step too.
fn share_treads(flights: &[Leg], design: &Design) -> Option<(Vec<usize>, f64)> {
    let landings = flights.len().checked_sub(1)?;
    let mut treads = vec![0usize; flights.len()];
    let mut going = GOINGS[1] * design.going;
    for _ in 0..design.risers().checked_sub(landings)? {
        let next_going = |flight: &usize| length(&flights[*flight]) / (treads[*flight] + 1) as f64;
        let roomiest = (0..flights.len()).rev().max_by(|a, b| next_going(a).total_cmp(&next_going(b)))?;
        going = going.min(next_going(&roomiest));
        treads[roomiest] += 1;
    }
    (going >= GOINGS[0] * design.going && treads.last() != Some(&0)).then_some((treads, going))
}

/// What a flight has to spare goes to a landing. The last tread is level with the floor above.
fn steps(flights: &[Leg], end: f64, design: &Design) -> Option<Vec<Piece>> {
    let (treads, going) = share_treads(flights, design)?;
    let rise = design.height / design.risers() as f64;
    let mut pieces = Vec::new();
    let (mut reached, mut climbed) = (0.0, 0.0);
    for (index, (&[from, to], count)) in flights.iter().zip(treads).enumerate() {
        let start = if index > 0 && index + 1 == flights.len() { to - going * count as f64 } else { from };
        if index > 0 {
            climbed += 1.0;
            pieces.push(Piece::level([reached, start], climbed * rise, rise + WAIST));
        }
        for tread in 0..count {
            let [below, top] = [climbed, climbed + 1.0].map(|steps| steps * rise);
            let pitch = [top, (top + rise).min(design.height)];
            let cell = Cell { top: [top; 2], underside: [below - WAIST, top - WAIST], pitch };
            let along = [tread, tread + 1].map(|count| start + going * count as f64);
            pieces.push(Piece { along, cell });
            (reached, climbed) = (along[1], climbed + 1.0);
        }
    }
    pieces.push(Piece::level([reached, end], design.height, WAIST));
    Some(pieces)
}

fn ramp(flights: &[Leg], end: f64, design: &Design) -> Option<Vec<Piece>> {
    let gradient = design.height / flights.iter().map(length).sum::<f64>();
    let mut pieces = Vec::new();
    let (mut reached, mut foot) = (flights.first()?[0], 0.0);
    for &[from, to] in flights {
        pieces.push(Piece::level([reached, from], foot, WAIST));
        // The underside leaves the floor where the ramp is as deep as its waist.
        let lift_off = (from + (WAIST - foot) / gradient).clamp(from, to);
        for along in [[from, lift_off], [lift_off, to]] {
            let top = along.map(|at| foot + (at - from) * gradient);
            pieces.push(Piece {
                along,
                cell: Cell { top, underside: top.map(|level| level - WAIST), pitch: top },
            });
        }
        (reached, foot) = (to, foot + (to - from) * gradient);
    }
    pieces.push(Piece::level([reached, end], design.height, WAIST));
    Some(pieces)
}
