//! A skin over a series of sections.

use super::fuse::fuse;
use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::boolean::Operation;
use crate::geometry::outline::cumulative_shares;
use crate::geometry::planar::{self, Edge, reversed};
use crate::geometry::query::mark_self_intersection;
use crate::geometry::{Bounds, Bvh, Closure, FLUSH, GeometryError, Mesh, MeshBuilder, Region, Result};
use glam::{DAffine3, DQuat, DVec2, DVec3};

type Ring = Vec<DVec2>;

/// Rings with as many points as each other are joined point to point, and others by distance around. Their starts
/// are matched in each section's own frame, so where an outline was begun does not matter, and a turned frame
/// twists the skin. Neighbours in one plane make a step.
pub fn loft(sections: &[(&Region, DAffine3)], cancel: &Cancel) -> Result<Mesh> {
    limits::TRIANGLES.check(2 * sections.iter().map(|(region, _)| region.points().count()).sum::<usize>())?;
    let sections: Vec<Section> = sections.iter().enumerate().map(Section::new).collect();
    let runs = runs(&sections)?;

    // A run that turns back from a step is the inside of the one before, as in a cup.
    let mut parts = vec![(true, skin(runs[0], cancel)?)];
    for pair in runs.windows(2) {
        let ([.., before, arriving], [_, after, ..]) = (pair[0], pair[1]) else { continue };
        let goes_on = arriving.height_of(before.centre) * arriving.height_of(after.centre) < 0.0;
        parts.push((parts[parts.len() - 1].0 == goes_on, skin(pair[1], cancel)?));
    }
    let volume: f64 =
        parts.iter().map(|(is_added, part)| if *is_added { part.volume() } else { -part.volume() }).sum();
    // The loft may have begun on the inside. A skin that crosses itself has less than no volume too, but no inside.
    if volume < 0.0 && parts.iter().any(|(is_added, _)| !is_added) {
        parts.reverse();
        parts.iter_mut().for_each(|(is_added, _)| *is_added = !*is_added);
    }
    let mut solids = Vec::new();
    for (is_added, part) in parts {
        if is_added {
            solids.push(part);
        } else if !solids.is_empty() {
            let whole = fuse(solids, Operation::Union, cancel)?;
            solids = vec![fuse(vec![whole, part], Operation::Subtract, cancel)?];
        }
    }
    fuse(solids, Operation::Union, cancel)
}

/// A section's rings in space. Each is matched to its partner in the section before, and runs counter-clockwise about
/// the way on.
pub struct Level {
    pub section: usize,
    pub rings: Vec<Vec<DVec3>>,
}

/// What the skin of a [`loft`] passes through, for each run between steps.
pub fn levels_by_run(sections: &[(&Region, DAffine3)]) -> Result<Vec<Vec<Level>>> {
    let sections: Vec<Section> = sections.iter().enumerate().map(Section::new).collect();
    runs(&sections)?.into_iter().map(levels).collect()
}

/// At least one.
fn runs<'a, 'b>(sections: &'a [Section<'b>]) -> Result<Vec<&'a [Section<'b>]>> {
    let runs: Vec<_> = sections.chunk_by(|a, b| !a.is_coplanar_with(b)).filter(|run| run.len() > 1).collect();
    if runs.is_empty() { Err(GeometryError::SectionsLevel(1)) } else { Ok(runs) }
}

struct Section<'a> {
    index: usize,
    region: &'a Region,
    matrix: DAffine3,
    centre: DVec3,
    /// Its rings run counter-clockwise about this.
    normal: DVec3,
}

impl<'a> Section<'a> {
    fn new((index, &(region, matrix)): (usize, &(&'a Region, DAffine3))) -> Self {
        let [u, v] = DVec2::AXES.map(|axis| matrix.transform_vector3(region.plane.lift(axis)));
        let centre = matrix.transform_point3(region.plane.lift(middle(&region.rings[0])));
        Self { index, region, matrix, centre, normal: u.cross(v) }
    }

    fn in_space(&self, point: DVec2) -> DVec3 {
        self.matrix.transform_point3(self.region.plane.lift(point))
    }

    fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.centre)
    }

    fn is_coplanar_with(&self, other: &Self) -> bool {
        other.region.points().all(|point| self.height_of(other.in_space(point)).abs() < FLUSH)
    }

    /// The rings of the section before, turned into this one's plane without twist. `ways` are 1 for a section whose
    /// normal points onward, and otherwise -1.
    fn carried_from(&self, before: &Self, rings: &[Ring], ways: [f64; 2]) -> Vec<Ring> {
        let turn = DQuat::from_rotation_arc(before.normal * ways[0], self.normal * ways[1]);
        let own_middle = middle(&self.region.rings[0]);
        let carried = |&point: &DVec2| {
            let offset = turn * (before.in_space(point) - before.centre);
            own_middle + self.region.plane.project(self.matrix.matrix3.transpose() * offset)
        };
        let mut rings: Vec<Ring> = rings.iter().map(|ring| ring.iter().map(carried).collect()).collect();
        if ways[0] != ways[1] {
            rings.iter_mut().for_each(|ring| ring[1..].reverse());
        }
        rings
    }
}

fn middle(ring: &[DVec2]) -> DVec2 {
    ring[0] + ring.iter().map(|point| point - ring[0]).sum::<DVec2>() / ring.len() as f64
}

/// For each section, 1 if its normal points onward and otherwise -1. A skin that turns back keeps its outside.
fn ways(sections: &[Section]) -> Result<Vec<f64>> {
    let mut ways: Vec<f64> = Vec::new();
    for pair in sections.windows(2) {
        let leaving = pair[0].height_of(pair[1].centre);
        let arriving = -pair[1].height_of(pair[0].centre);
        if arriving.abs() < FLUSH || (ways.is_empty() && leaving.abs() < FLUSH) {
            return Err(GeometryError::SectionsLevel(pair[1].index));
        }
        if ways.is_empty() {
            ways.push(leaving.signum());
        }
        let is_going_back = leaving * ways[ways.len() - 1] < -FLUSH;
        ways.push(if is_going_back { -arriving.signum() } else { arriving.signum() });
    }
    Ok(ways)
}

/// Of two or more sections, of which no neighbours are coplanar.
fn levels(sections: &[Section]) -> Result<Vec<Level>> {
    let ways = ways(sections)?;
    let mut rings = sections[0].region.rings.clone();
    let mut levels = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        if section.region.rings.len() != rings.len() {
            return Err(GeometryError::RingsDiffer(section.index));
        }
        if let Some(before) = index.checked_sub(1) {
            // Otherwise their (u, v) have nothing to do with each other.
            let are_alike =
                sections[before].region.plane == section.region.plane && ways[before] == ways[index];
            if !are_alike {
                rings = section.carried_from(&sections[before], &rings, [ways[before], ways[index]]);
            }
            rings = matched(&rings, &section.region.rings);
        }
        let in_space = |ring: &Ring| {
            let mut ring: Vec<DVec3> = ring.iter().map(|&point| section.in_space(point)).collect();
            if ways[index] < 0.0 {
                ring[1..].reverse();
            }
            ring
        };
        levels.push(Level { section: section.index, rings: rings.iter().map(in_space).collect() });
    }
    Ok(levels)
}

fn skin(sections: &[Section], cancel: &Cancel) -> Result<Mesh> {
    let mut builder = MeshBuilder::default();
    let mut named = |ring: &Vec<DVec3>| ring.iter().map(|&point| builder.position(point)).collect();
    let levels: Vec<Vec<Vec<u32>>> =
        levels(sections)?.iter().map(|level| level.rings.iter().map(&mut named).collect()).collect();
    let along = cumulative_shares(sections.windows(2).map(|pair| pair[0].centre.distance(pair[1].centre)));
    for step in 1..levels.len() {
        cancel.check()?;
        for (lower, upper) in levels[step - 1].iter().zip(&levels[step]) {
            bridge(&mut builder, lower, upper, [along[step - 1], along[step]]);
        }
    }
    let cap = |level: &[Vec<u32>]| level.iter().flat_map(|ring| planar::around(ring)).collect::<Vec<Edge>>();
    builder.flat_face(&cap(&levels[0]).into_iter().map(reversed).collect::<Vec<_>>());
    builder.flat_face(&cap(&levels[levels.len() - 1]));
    Ok(mark_self_intersection(builder.finish(Closure::Solid), cancel)?)
}

/// Some rings in the order of those before, and each starting where its partner does.
fn matched(before: &[Ring], rings: &[Ring]) -> Vec<Ring> {
    let place = |ring: &Ring| middle(ring).extend(0.0);
    let is_outer = |ring: &Ring| planar::ring_area(ring) > 0.0;
    let mut left: Vec<_> = rings.iter().map(|ring| Some((place(ring), is_outer(ring)))).collect();
    let tree = Bvh::new(left.iter().flatten().map(|&(place, _)| Bounds::of([place])));
    let partner = |old: &Ring| {
        let wanted = (place(old), is_outer(old));
        let mut nearest = (f64::INFINITY, 0);
        tree.nearest(wanted.0, f64::INFINITY, |index| {
            let Some((place, is_outer)) = left[index] else { return f64::INFINITY };
            let gap = if is_outer == wanted.1 { place.distance_squared(wanted.0) } else { f64::MAX };
            if (gap, index) < nearest {
                nearest = (gap, index);
            }
            gap.next_up()
        });
        left[nearest.1] = None;
        started_like(old, rings[nearest.1].clone())
    };
    before.iter().map(partner).collect()
}

fn started_like(old: &[DVec2], mut ring: Ring) -> Ring {
    let ours = middle(&ring);
    let theirs = middle(old);
    let count = ring.len();
    // A few pairs around the ring tell a turn from a coincidence.
    let pairs = (0..count).step_by(if count == old.len() { count.div_ceil(8) } else { count });
    let likeness = |start: usize| {
        let alike = |at: usize| {
            (ring[(start + at) % count] - ours)
                .normalize_or_zero()
                .dot((old[at] - theirs).normalize_or_zero())
        };
        pairs.clone().map(alike).sum::<f64>()
    };
    let start = (0..count).reduce(|a, b| if likeness(b) > likeness(a) + 1e-9 { b } else { a });
    ring.rotate_left(start.unwrap_or(0));
    ring
}

fn bridge(builder: &mut MeshBuilder, lower: &[u32], upper: &[u32], [low, high]: [f64; 2]) {
    let point = |name: u32| builder.positions[name as usize];
    let is_matched = lower.len() == upper.len();
    let [below, above] = [lower, upper].map(|ring| {
        cumulative_shares(planar::around(ring).map(|[from, to]| point(from).distance(point(to))))
    });
    let mut a = 0;
    let mut b = 0;
    while a < lower.len() || b < upper.len() {
        let middle = |cumulative_shares: &[f64], at: usize| {
            cumulative_shares.get(at + 1).map_or(f64::MAX, |end| cumulative_shares[at] + end)
        };
        let lead = if is_matched { 0.0 } else { middle(&below, a) - middle(&above, b) };
        let next_a = a + usize::from(lead <= 0.0);
        let next_b = b + usize::from(lead >= 0.0);
        let corners = [
            lower[a % lower.len()],
            lower[next_a % lower.len()],
            upper[next_b % upper.len()],
            upper[b % upper.len()],
        ];
        builder.sharp_facet(
            corners,
            [(below[a], low), (below[next_a], low), (above[next_b], high), (above[b], high)].map(DVec2::from),
        );
        a = next_a;
        b = next_b;
    }
}
