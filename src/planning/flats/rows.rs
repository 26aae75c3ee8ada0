//! The rows into which a corridor divides the rest of a floor.

use super::curve::Curve;
use super::terms::Terms;
use crate::geometry::build::rooms::divided;
use crate::geometry::outline::contact::seen_along;
use crate::geometry::triangle::share_along;
use crate::geometry::{Region, Result};
use crate::planning::pose::{Pose, in_steps, ranked};
use crate::planning::shapes::{self, Rect, Side, direction, length, middle, stretches_on, total_length};
use glam::DVec2;

/// In degrees. Rows meet on a mitre at a slighter bend, and one row goes on round the slightest.
const CORNER: f64 = 40.0;
const BEND: f64 = 1.0;
/// In metres. A shorter side of a corridor is a jog, and has no row of its own.
const JOG: f64 = 2.0;
/// What is shallower is no row, and joins the corridor.
const SLIVER: f64 = 1.5;

/// Which of the two rows at an outer corner has the corner's flat.
#[derive(Clone, Copy, PartialEq)]
pub enum Corners {
    Longer,
    Shorter,
    /// Each row has one, as the sails of a windmill do.
    Before,
    After,
}

/// In its own axes, x runs along the corridor and y away from it.
pub struct Row {
    pub pose: Pose,
    pub plan: Region,
    pub span: [f64; 2],
    /// Within the outer wall.
    pub area: Curve,
    pub facade: Curve,
    /// The part of the facade that is on no enclosed court.
    pub street: Curve,
    pub corridor: Curve,
    /// The first and the last place at which it has the corridor beside it.
    pub doors: [f64; 2],
    /// Where its outline steps across it. A party wall that comes near goes there.
    pub steps: Vec<f64>,
}

/// A floor's outline, as it is needed for each corridor that is tried.
pub struct Plate {
    pub plan: Region,
    /// Within the outer wall.
    pub inside: Option<Region>,
    pub facade: Vec<Side>,
    pub street: Vec<Side>,
}

pub struct Divided {
    /// With the slivers that lay beside it.
    pub corridor: Region,
    pub rows: Vec<Row>,
    /// The parts that have no facade or no corridor.
    pub islands: Vec<Region>,
}

struct Cutter<'a> {
    plate: &'a Plate,
    /// Where a cut ends: the facade, and the corridor's own sides.
    walls: Vec<Side>,
    corners: Corners,
}

impl Cutter<'_> {
    fn ray(&self, from: DVec2, way: DVec2) -> Option<Side> {
        shapes::reach(from, way, self.walls.iter().copied()).map(|far| [from, from + way * far])
    }

    /// The flats at a dead end share what lies beyond it, unless one side has no row.
    fn at_dead_end(&self, end: Side) -> Option<Side> {
        let way = direction(end);
        let is_on_facade =
            |point: DVec2| shapes::distance_to(point, self.plate.facade.iter().copied()) < 1e-4;
        if end.into_iter().any(is_on_facade) {
            return None;
        }
        let mut sideways = [self.ray(end[0], -way), self.ray(end[1], way)].into_iter().flatten();
        sideways.find(|&cut| length(cut) < SLIVER + 1.0).or_else(|| self.ray(middle(end), -way.perp()))
    }

    fn at_outer_corner(&self, [before, after]: [Side; 2]) -> Option<Side> {
        let is_longer = in_steps(length(before), 0.05) >= in_steps(length(after), 0.05);
        let is_before_cut = match self.corners {
            _ if length(before).min(length(after)) < JOG => is_longer,
            Corners::Longer => !is_longer,
            Corners::Shorter => is_longer,
            Corners::Before => false,
            Corners::After => true,
        };
        self.ray(after[0], -direction(if is_before_cut { before } else { after }).perp())
    }

    /// The dark square at an inner corner goes to the longer row.
    fn at_inner_corner(&self, sides @ [before, after]: [Side; 2]) -> Option<Side> {
        let corner = after[0];
        let mitre = self.ray(corner, (direction(after) - direction(before)).normalize())?;
        let is_in_the_angle = |point: &DVec2| sides.iter().all(|&side| seen_along(side)(*point).y < 1e-3);
        let inner = shapes::corners(&self.plate.plan).filter(|&own| shapes::turn(own) < -CORNER / 2.0);
        let nooks = inner.map(|[_, next]| next[0]).filter(is_in_the_angle);
        let nook = nooks.min_by_key(|nook| ranked(nook.distance(corner)));
        let nook = nook.filter(|nook| nook.distance(corner) < 1.5 * length(mitre) + 8.0);
        let target = nook.unwrap_or(mitre[1]);
        let square_cut = |side: Side| {
            let share = share_along((target - side[0]).extend(0.0), (side[1] - side[0]).extend(0.0));
            (1e-6..1.0 - 1e-6).contains(&share).then(|| [side[0].lerp(side[1], share), target])
        };
        let mut by_length = sides;
        by_length.sort_by_key(|&side| in_steps(length(side), 0.05));
        let cuts = by_length.map(square_cut);
        let short = cuts.into_iter().flatten().find(|&cut| length(cut) < SLIVER + 1.0);
        if short.is_some() || length(by_length[0]) < 2.0 * JOG {
            return short;
        }
        cuts[0].or(cuts[1]).or(Some(mitre))
    }

    fn cuts(&self, corridor: &Region, terms: &Terms) -> Vec<Side> {
        let mut cuts = Vec::new();
        for ring in &corridor.rings {
            let point = |index: usize| ring[index % ring.len()];
            let side = |index: usize| [point(index), point(index + 1)];
            let turn_after = |index: usize| shapes::turn([side(index), side(index + 1)]);
            let is_dead_end = |index: usize| {
                let turns = [index + ring.len() - 1, index].map(turn_after);
                length(side(index)) < terms.corridor + 1.0 && turns.iter().all(|&turn| turn > CORNER)
            };
            for index in 0..ring.len() {
                let (sides, turn) = ([side(index), side(index + 1)], turn_after(index));
                let is_on_facade =
                    shapes::distance_to(point(index + 1), self.plate.facade.iter().copied()) < 1e-4;
                cuts.extend(if is_dead_end(index) {
                    self.at_dead_end(sides[0])
                } else if is_dead_end(index + 1) || is_on_facade || turn.abs() < BEND {
                    None
                } else if turn.abs() < CORNER {
                    self.ray(sides[1][0], -(direction(sides[0]) + direction(sides[1])).perp().normalize())
                } else if turn > 0.0 {
                    self.at_outer_corner(sides)
                } else {
                    self.at_inner_corner(sides)
                });
            }
        }
        cuts
    }
}

impl Plate {
    pub fn divided_by(&self, corridor: &Region, corners: Corners, terms: &Terms) -> Result<Option<Divided>> {
        let Some(free) = shapes::without(&self.plan, std::slice::from_ref(corridor))? else {
            return Ok(None);
        };
        let cutter = Cutter { plate: self, walls: shapes::sides_of(&free), corners };
        let along_corridor = shapes::sides_of(corridor);
        let (mut rows, mut islands, mut parts) = (Vec::new(), Vec::new(), vec![corridor.clone()]);
        let is_lit = |piece: &Region| !stretches_on(piece, &self.facade).is_empty();
        let (lit, dark): (Vec<Region>, Vec<Region>) = free.pieces().into_iter().partition(is_lit);
        let lit =
            Region { plane: free.plane, rings: lit.into_iter().flat_map(|piece| piece.rings).collect() };
        for face in divided(&lit, &cutter.cuts(corridor, terms))?.into_iter().chain(dark) {
            let doors = stretches_on(&face, &along_corridor);
            match shapes::longest(&doors) {
                Some(_) if face.area() < SLIVER * total_length(&doors) => parts.push(face),
                Some(base) if is_lit(&face) => rows.push(self.row(&face, base, &doors)?),
                _ => islands.push(face),
            }
        }
        rows.sort_by_key(|row: &Row| {
            let centre = row.pose.placed(DVec2::new(row.span[0].midpoint(row.span[1]), 0.0));
            (
                -in_steps(row.span[1] - row.span[0], 0.05),
                [centre.y, centre.x].map(|along| in_steps(along, 0.05)),
            )
        });
        let whole = if parts.len() > 1 { shapes::union(&parts)? } else { parts.pop() };
        Ok(whole.map(|corridor| Divided { corridor, rows, islands }))
    }

    /// `base` is its longest side on the corridor. It runs away from the floor's origin, whichever side of the corridor it is on.
    fn row(&self, face: &Region, base: Side, doors: &[Side]) -> Result<Row> {
        let is_outward = base[1].length_squared() >= base[0].length_squared();
        let pose = Pose::along(if is_outward { base } else { [base[1], base[0]] }, is_outward);
        let plan = pose.seen_region(face)?;
        let net = self.inside.as_ref().map(|inside| shapes::common(face, inside)).transpose()?.flatten();
        let net = net.map(|net| pose.seen_region(&net)).transpose()?;
        let mut doors = pose.seen_sides(doors);
        doors.retain(|&side| direction(side).x > 0.95);
        let reached = Rect::around(doors.iter().flatten().copied());
        let bounds = Rect::around(plan.points());
        let is_step = |&side: &Side| length(side) > 0.3 && direction(side).x.abs() < 0.3;
        let lengths = |sides: &[Side]| Curve::of_lengths(&pose.seen_sides(&stretches_on(face, sides)));
        let inner_corners = shapes::corners(&plan)
            .filter(|&sides| shapes::turn(sides) < -CORNER && sides.iter().any(is_step));
        Ok(Row {
            pose,
            span: [bounds.min.x, bounds.max.x],
            area: Curve::of_area(net.as_ref()),
            facade: lengths(&self.facade),
            street: lengths(&self.street),
            corridor: Curve::of_lengths(&doors),
            doors: [reached.min.x, reached.max.x],
            steps: inner_corners.map(|[_, next]| next[0].x).collect(),
            plan,
        })
    }
}

impl Row {
    /// How deep it is about a place, within the outer wall.
    pub fn depth_at(&self, x: f64) -> f64 {
        self.area.between([x - 0.5, x + 0.5])
    }

    /// A point of the corridor in front of a place, in the floor's axes.
    pub fn before(&self, x: f64) -> DVec2 {
        self.pose.placed(DVec2::new(
            x.clamp(self.doors[0] + 0.01, (self.doors[1] - 0.01).max(self.doors[0] + 0.01)),
            -0.4,
        ))
    }

    /// The middle of the corridor that runs beside a span.
    pub fn door_of(&self, [from, to]: [f64; 2]) -> DVec2 {
        self.before(from.max(self.doors[0]).midpoint(to.min(self.doors[1])))
    }

    /// The span that has facade beside it, which leaves out a dark square at either end.
    pub fn lit(&self) -> [f64; 2] {
        [self.facade.last_with(self.span[0], 1e-6), self.facade.first_with(self.span[1], -1e-6)]
            .map(|x| x.clamp(self.span[0], self.span[1]))
    }
}
