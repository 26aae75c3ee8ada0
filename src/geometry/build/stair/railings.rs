//! The handrails of a stair, and the guard round its well, as bars that are all one cube, stretched.

use super::course::Course;
use crate::geometry::outline::contact::{TOUCHING, contact, free_stretches};
use crate::geometry::{FLUSH, Plane, Region};
use glam::{DAffine3, DVec2, DVec3};

/// In metres, as is everything here.
const HANDRAIL_HEIGHT: f64 = 0.9;
const GUARD_HEIGHT: f64 = 1.1;
/// Of a rail and of a post.
const RAIL: f64 = 0.044;
const BALUSTER: f64 = 0.016;
/// It leaves gaps of under 100 mm.
const WIDEST_SPACING: f64 = 0.11;
/// From the edge of a tread or a well to the middle of its railing.
const SETBACK: f64 = 0.03;

#[derive(Default)]
pub struct Railing {
    /// Each takes a cube of side 1 about the origin to one bar.
    pub bars: Vec<DAffine3>,
    /// Along the top of the rail.
    pub length: f64,
}

/// A straight part of a railing.
#[derive(Clone, Copy)]
struct Run {
    ends: [DVec2; 2],
    /// The heights of what it stands on, and of its top.
    foot: [f64; 2],
    top: [f64; 2],
    /// It needs no balusters.
    is_on_wall: bool,
}

impl Run {
    fn slope(&self) -> DVec3 {
        Plane::Plan.lift(self.ends[1] - self.ends[0]).with_y(self.top[1] - self.top[0])
    }

    /// Takes in the next, if that carries it straight on.
    fn joins(&mut self, next: &Self) -> bool {
        let is_straight = self.slope().normalize().distance(next.slope().normalize()) < FLUSH;
        let is_joined =
            is_straight && self.is_on_wall == next.is_on_wall && (self.top[1] - next.top[0]).abs() < FLUSH;
        if is_joined {
            (self.ends[1], self.foot[1], self.top[1]) = (next.ends[1], next.foot[1], next.top[1]);
        }
        is_joined
    }
}

impl Railing {
    fn add(&mut self, run: &Run) {
        let (along, length) = (run.ends[1] - run.ends[0]).normalize_and_length();
        let [along, across] = [along, along.perp()].map(|way| Plane::Plan.lift(way));
        let at = |share: f64, [start, end]: [f64; 2]| {
            Plane::Plan.lift(run.ends[0].lerp(run.ends[1], share)).with_y(start + (end - start) * share)
        };
        let middle = at(0.5, run.top) - DVec3::Y * RAIL / 2.0;
        self.bars.push(DAffine3::from_cols(run.slope(), DVec3::Y * RAIL, across * RAIL, middle));
        self.length += run.slope().length();
        if run.is_on_wall {
            return;
        }
        let count = (length / WIDEST_SPACING).ceil() as usize;
        for index in 0..=count {
            let share = index as f64 / count as f64;
            let is_post = (index == 0 || index == count) && count > 1;
            let (size, sunk) = if is_post { (RAIL - 0.004, 0.002) } else { (BALUSTER, RAIL / 2.0) };
            let [foot, top] = [at(share, run.foot), at(share, run.top) - DVec3::Y * sunk];
            self.bars.push(DAffine3::from_cols(along * size, top - foot, across * size, foot.midpoint(top)));
        }
    }
}

impl Course {
    /// One on each side. `walls` have the stair on their left.
    pub fn handrails(&self, walls: &[[DVec2; 2]]) -> [Railing; 2] {
        [0, 1].map(|side| {
            let mut runs: Vec<Run> = Vec::new();
            for (cell, sections) in self.cells.iter().zip(self.sections.array_windows::<2>()) {
                let edge = sections.map(|section| section[side]);
                let Some(along) =
                    (edge[1] - edge[0]).try_normalize().filter(|_| edge[0].distance(edge[1]) > TOUCHING)
                else {
                    continue;
                };
                let inward = if side == 0 { -along.perp() } else { along.perp() };
                let within = |section: [DVec2; 2]| {
                    let across = section[1 - side] - section[side];
                    section[side] + across * SETBACK / across.dot(inward)
                };
                let facing = if side == 0 { edge } else { [edge[1], edge[0]] };
                let rise = cell.pitch[1] - cell.pitch[0] - (cell.top[1] - cell.top[0]);
                let run = Run {
                    ends: sections.map(within),
                    foot: cell.pitch.map(|level| level - rise),
                    top: cell.pitch.map(|level| level + HANDRAIL_HEIGHT),
                    is_on_wall: walls.iter().any(|&wall| contact(facing, wall).is_some()),
                };
                if !runs.last_mut().is_some_and(|last| last.joins(&run)) {
                    runs.push(run);
                }
            }
            let mut railing = Railing::default();
            runs.iter().for_each(|run| railing.add(run));
            railing
        })
    }

    /// On the floor above. It is open where the stair arrives, along walls, and where the next stair sets off.
    pub fn guard(&self, well: &Region, walls: &[[DVec2; 2]], has_next: bool) -> Railing {
        let reversed = |&[from, to]: &[DVec2; 2]| [to, from];
        let mut open: Vec<[DVec2; 2]> = walls.iter().map(reversed).collect();
        open.extend(self.sections.last());
        open.extend(has_next.then(|| reversed(&self.sections[self.first_in_well()])));
        let mut railing = Railing::default();
        for side @ [from, to] in well.sides() {
            let outward = -(to - from).normalize().perp() * SETBACK;
            for stretch in free_stretches(side, &open) {
                let ends = stretch.map(|end| end + outward);
                railing.add(&Run {
                    ends,
                    foot: [self.height; 2],
                    top: [self.height + GUARD_HEIGHT; 2],
                    is_on_wall: false,
                });
            }
        }
        railing
    }
}
