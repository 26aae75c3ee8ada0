//! What each inner wall stands on, and the space that is left to each room.
//!
//! Each line gets a strip of its thickness. Where strips overlap at a junction, the wall that runs straight through keeps
//! the place, and the others end at its face.

use super::layout::{Layout, Line};
use crate::geometry::planar::overlay::{Cover, Overlay};
use crate::geometry::planar::{self, Edge};
use crate::geometry::{FLUSH, Plane, Region, Result};
use glam::DVec2;
use indexmap::IndexMap;
use std::cmp::Ordering;

/// The cosine of the greatest turn at which a wall still runs through a junction: 20°.
const THROUGH: f64 = 0.94;
/// In wall thicknesses.
const LONGEST_MITRE: f64 = 4.0;
const INTERIOR: u32 = u32::MAX;

/// The thickness of each layer of an inner wall, from its line's right to its left. An open line has none.
pub type Leaves = Vec<f64>;

pub struct Fabric {
    /// For each room, unless its walls leave nothing of it.
    pub spaces: Vec<Option<Region>>,
    /// For each line and layer.
    pub footprints: Vec<Vec<Option<Region>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Room(usize),
    Leaf { line: usize, leaf: usize },
}

/// The half of one segment of a wall that is next to one of its ends.
#[derive(Clone, Copy)]
struct Arm {
    line: usize,
    end: DVec2,
    /// From the end to the segment's middle.
    reach: DVec2,
    /// 1 if that is the way that its line runs, or else −1.
    sense: f64,
    thickness: f64,
}

impl Fabric {
    /// `leaves` are those of each of the `lines`, which are the layout's, perhaps reversed. `interior` is within the outer wall.
    pub fn new(
        layout: &Layout,
        lines: &[&Line],
        leaves: &[Leaves],
        interior: Option<&Region>,
    ) -> Result<Self> {
        // The earliest figure that covers a place owns it.
        let mut figures: Vec<(Owner, Vec<Vec<DVec2>>)> = Vec::new();
        let junctions = junctions(lines, leaves);
        for arm in by_precedence(&junctions) {
            let strips = arm.strips(&leaves[arm.line]).enumerate();
            figures.extend(strips.map(|(leaf, ring)| (Owner::Leaf { line: arm.line, leaf }, vec![ring])));
        }
        for pair in junctions.iter().filter(|arms| arms.len() > 1).flat_map(|arms| planar::around(arms)) {
            figures.extend(outer_corner(pair, leaves).map(|(owner, ring)| (owner, vec![ring])));
        }
        figures.extend(
            layout.rooms.iter().enumerate().map(|(room, own)| (Owner::Room(room), own.plan.rings.clone())),
        );

        let mut overlay = Overlay::default();
        interior
            .iter()
            .flat_map(|interior| &interior.rings)
            .for_each(|ring| overlay.add_ring(INTERIOR, ring));
        for (layer, (_, rings)) in (0..).zip(&figures) {
            rings.iter().for_each(|ring| overlay.add_ring(layer, ring));
        }
        overlay.node()?;
        let owner = |cover: &Cover| {
            let first = cover.layers().next().filter(|_| cover.winding(INTERIOR) > 0)?;
            figures.get(first as usize).map(|(owner, _)| *owner)
        };
        let mut outlines = IndexMap::<Owner, Vec<Edge>>::new();
        for border in overlay.borders(owner) {
            for (owner, edge) in [(border.left, border.edge), (border.right, planar::reversed(border.edge))] {
                owner.into_iter().for_each(|owner| outlines.entry(owner).or_default().push(edge));
            }
        }
        let region =
            |owner: Owner| Region::within(Plane::Plan, outlines.get(&owner)?, |name| overlay.point(name));
        let of_line = |(line, own): (usize, &Leaves)| {
            (0..own.len()).map(|leaf| region(Owner::Leaf { line, leaf })).collect()
        };
        Ok(Self {
            spaces: (0..layout.rooms.len()).map(|room| region(Owner::Room(room))).collect(),
            footprints: leaves.iter().enumerate().map(of_line).collect(),
        })
    }
}

/// The arms at each point where walls end, counter-clockwise.
fn junctions(lines: &[&Line], leaves: &[Leaves]) -> Vec<Vec<Arm>> {
    let mut junctions = IndexMap::<_, Vec<Arm>>::new();
    for (line, own) in lines.iter().enumerate().filter(|(line, _)| !leaves[*line].is_empty()) {
        for [from, to] in own.segments() {
            for (end, sense) in [(from, 1.0), (to, -1.0)] {
                let arm = Arm {
                    line,
                    end,
                    reach: (to - from) * sense / 2.0,
                    sense,
                    thickness: leaves[line].iter().sum(),
                };
                junctions.entry(planar::point_key(end)).or_default().push(arm);
            }
        }
    }
    let mut junctions: Vec<Vec<Arm>> = junctions.into_values().collect();
    junctions
        .iter_mut()
        .for_each(|arms| arms.sort_by(|a, b| a.reach.to_angle().total_cmp(&b.reach.to_angle())));
    junctions
}

/// First the arms that run through their junctions, and then the thicker.
fn by_precedence(junctions: &[Vec<Arm>]) -> Vec<Arm> {
    let mut through = Vec::new();
    let mut ending = Vec::new();
    for junction in junctions {
        for &arm in junction {
            if runs_through(&arm, junction) { through.push(arm) } else { ending.push(arm) }
        }
    }
    through.sort_by(Arm::precedence);
    ending.sort_by(Arm::precedence);
    [through, ending].concat()
}

/// Where two walls cross, only the thicker runs through, or else the one with the earliest line.
fn runs_through(arm: &Arm, junction: &[Arm]) -> bool {
    let is_opposite = |a: &Arm, b: &Arm| a.reach.normalize().dot(b.reach.normalize()) < -THROUGH;
    let continued = junction.iter().filter(|own| junction.iter().any(|other| is_opposite(own, other)));
    let first = continued.min_by(|a, b| a.precedence(b));
    first.is_some_and(|first| first.reach == arm.reach || is_opposite(first, arm))
}

impl Arm {
    fn precedence(&self, other: &Self) -> Ordering {
        other.thickness.total_cmp(&self.thickness).then(self.line.cmp(&other.line))
    }

    /// A ring for each layer.
    fn strips(self, leaves: &Leaves) -> impl Iterator<Item = Vec<DVec2>> {
        let left = self.reach.normalize().perp() * self.sense;
        let [from, to] = if self.sense > 0.0 {
            [self.end, self.end + self.reach]
        } else {
            [self.end + self.reach, self.end]
        };
        leaves.iter().scan(-self.thickness / 2.0, move |face, thickness| {
            let [near, far] = [*face, *face + thickness].map(|offset| left * offset);
            *face += thickness;
            Some(vec![from + near, to + near, to + far, from + far])
        })
    }
}

/// What fills the gap outside the corner between an arm and the next, if they turn away from each other.
fn outer_corner([first, second]: [Arm; 2], leaves: &[Leaves]) -> Option<(Owner, Vec<DVec2>)> {
    let [along, other] = [first.reach.normalize(), second.reach.normalize()];
    let sine = along.perp_dot(other);
    if sine > -FLUSH {
        return None;
    }
    let [start, end] = [along.perp() * first.thickness / 2.0, -other.perp() * second.thickness / 2.0];
    let back = -(end - start).perp_dot(other) / sine;
    let mitre = start - along * back;
    let is_sound = back > 0.0 && (mitre - end).dot(other) < 0.0;
    let mitre =
        (is_sound && mitre.length() < LONGEST_MITRE * first.thickness.max(second.thickness)).then_some(mitre);
    let ring = [Some(DVec2::ZERO), Some(start), mitre, Some(end)]
        .into_iter()
        .flatten()
        .map(|point| first.end + point);
    let is_first = (first.thickness, second.line) >= (second.thickness, first.line);
    let (line, is_on_left) =
        if is_first { (first.line, first.sense > 0.0) } else { (second.line, second.sense < 0.0) };
    Some((Owner::Leaf { line, leaf: if is_on_left { leaves[line].len() - 1 } else { 0 } }, ring.collect()))
}
