//! A profile carried along a path.

use super::boolean::{self, Method, Operand, Operation};
use super::partition::Partition;
use super::planar::{self, Edge};
use super::{Closure, FLUSH, GeometryError, Mesh, MeshBuilder, Path, Region, Result};
use crate::base::{cancel::Cancel, limits};
use glam::{DQuat, DVec2, DVec3};

/// A roll at one corner that is too large to spread over the segments beside it.
const SUDDEN_ROLL: f64 = 30.0 * std::f64::consts::PI / 180.0;

#[derive(Clone, Copy)]
pub struct Options {
    pub up: DVec3,
    pub mitre: bool,
    pub cap_ends: bool,
    /// Otherwise `up` only starts the frame off, and it then twists as little as it can.
    pub upright: bool,
}

/// The cross-section: the outline of a region, or an open line that sweeps a sheet.
pub struct Profile {
    points: Vec<DVec2>,
    edges: Vec<Edge>,
    closed: bool,
}

impl Profile {
    pub fn of_region(region: &Region) -> Self {
        let (points, edges) = region.figure();
        Self { points, edges, closed: true }
    }

    pub fn of_line(points: Vec<DVec2>) -> Self {
        let edges = (1..points.len() as u32).map(|end| [end - 1, end]).collect();
        Self { points, edges, closed: false }
    }
}

/// Where the profile lies at one point of the path. Its axes are skewed into the plane of a mitre.
#[derive(Clone, Copy)]
struct Section {
    origin: DVec3,
    u: DVec3,
    v: DVec3,
}

/// A direction of travel with the profile's u axis.
#[derive(Clone, Copy)]
struct Heading {
    tangent: DVec3,
    u: DVec3,
}

impl Heading {
    /// The u axis after turning to a new tangent without twist.
    fn carried_to(self, tangent: DVec3) -> DVec3 {
        (DQuat::from_rotation_arc(self.tangent, tangent) * self.u).reject_from_normalized(tangent).normalize()
    }

    /// How far the next heading is rolled from where this one would be carried.
    fn roll_to(self, next: Self) -> f64 {
        let carried = self.carried_to(next.tangent);
        carried.cross(next.u).dot(next.tangent).atan2(carried.dot(next.u))
    }

    fn rolled(self, angle: f64) -> Self {
        Self { u: DQuat::from_axis_angle(self.tangent, angle) * self.u, ..self }
    }

    /// The profile's prism along this heading, cut by the plane through `origin` with this normal.
    fn section(self, origin: DVec3, normal: DVec3) -> Section {
        let skewed = |axis: DVec3| axis - self.tangent * (axis.dot(normal) / self.tangent.dot(normal));
        Section { origin, u: skewed(self.u), v: skewed(self.tangent.cross(self.u)) }
    }
}

/// One mesh for all the paths. It is marked as tangled if it passes through itself.
pub fn sweep(paths: &[Path], profile: &Profile, options: Options, cancel: &Cancel) -> Result<Mesh> {
    let options = Options { up: options.up.try_normalize().ok_or(GeometryError::Zero("up"))?, ..options };
    limits::TRIANGLES
        .check(2 * profile.edges.len() * paths.iter().map(|path| path.points.len()).sum::<usize>())?;
    let solid = profile.closed && (options.cap_ends || paths.iter().all(|path| path.closed));
    let mut tubes = Vec::new();
    for path in paths {
        let runs = if options.mitre {
            mitred(path, options, solid && options.upright)?
        } else {
            vec![squared(path, options)?]
        };
        let ring = path.closed && runs.len() == 1 && runs[0].len() == path.points.len();
        for run in runs {
            cancel.check()?;
            tubes.push(boolean::judged(tube(&run, ring, profile, solid), cancel)?);
        }
    }
    if tubes.len() == 1 {
        return Ok(tubes.remove(0));
    }
    let operands: Vec<Operand> = tubes.iter().map(Operand::plain).collect();
    match tubes.iter().map(|tube| tube.closure).find(|closure| *closure != Closure::Solid) {
        None => Ok(boolean::combine(&operands, Operation::Union, Method::General, cancel)?.mesh),
        Some(closure) => Ok(boolean::gather(&operands, closure)),
    }
}

/// A solid whose sections all stand plumb, each with its u along the given step in plan.
pub fn plumb(path: &Path, across: &[DVec2], profile: &Profile, cancel: &Cancel) -> Result<Mesh> {
    let section = |(&origin, &step)| Section { origin, u: super::Plane::Plan.lift(step), v: DVec3::Y };
    let sections: Vec<Section> = path.points.iter().zip(across).map(section).collect();
    boolean::judged(tube(&sections, path.closed, profile, true), cancel)
}

/// The heading for each tangent. Those that cannot or need not be upright carry on from a neighbour.
fn headings(tangents: &[DVec3], options: Options, closed: bool) -> Vec<Heading> {
    let upright =
        |tangent: DVec3| Some(options.up.cross(tangent)).filter(|u| u.length() > 1e-6).map(DVec3::normalize);
    let count = tangents.len();
    let start = tangents.iter().position(|&tangent| upright(tangent).is_some()).unwrap_or(0);
    let east = DVec3::X.reject_from(tangents[start]).try_normalize().unwrap_or(DVec3::Z);
    let mut headings =
        vec![Heading { tangent: tangents[start], u: upright(tangents[start]).unwrap_or(east) }; count];
    let onward = (start + 1..if closed { start + count } else { count })
        .map(|index| (index % count, (index - 1) % count));
    let backward = (0..if closed { 0 } else { start }).rev().map(|index| (index, index + 1));
    for (index, neighbour) in onward.chain(backward) {
        let tangent = tangents[index];
        headings[index] = Heading {
            tangent,
            u: upright(tangent)
                .filter(|_| options.upright)
                .unwrap_or_else(|| headings[neighbour].carried_to(tangent)),
        };
    }
    if closed && !options.upright {
        // A frame carried round a loop comes back rolled, so each segment unwinds a share of that.
        let roll = headings[(start + count - 1) % count].roll_to(headings[start]);
        for step in 1..count {
            let heading = &mut headings[(start + step) % count];
            *heading = heading.rolled(roll * step as f64 / count as f64);
        }
    }
    headings
}

/// Sections square to the chord between each point's neighbours.
fn squared(path: &Path, options: Options) -> Result<Vec<Section>> {
    let (points, count) = (&path.points, path.points.len());
    let chord = |index: usize| {
        let (before, after) = if path.closed {
            ((index + count - 1) % count, (index + 1) % count)
        } else {
            (index.max(1) - 1, (index + 1).min(count - 1))
        };
        (points[after] - points[before]).try_normalize().ok_or(GeometryError::PathReverses(index))
    };
    let tangents = (0..count).map(chord).collect::<Result<Vec<_>>>()?;
    Ok(headings(&tangents, options, path.closed)
        .iter()
        .zip(points)
        .map(|(heading, &point)| heading.section(point, heading.tangent))
        .collect())
}

/// Runs of mitred sections. Where the upright frame rolls suddenly, as beside a vertical segment, a solid
/// ends one run on the mitre and starts the next there, so that neither is twisted out of its size.
fn mitred(path: &Path, options: Options, may_break: bool) -> Result<Vec<Vec<Section>>> {
    let tangents: Vec<_> = path.segments().map(|[from, to]| (to - from).normalize()).collect();
    let headings = headings(&tangents, options, path.closed);
    let last = headings.len() - 1;
    let mut runs = vec![Vec::new()];
    for (index, &point) in path.points.iter().enumerate() {
        let before = headings[index.checked_sub(1).unwrap_or(if path.closed { last } else { 0 })];
        let after = headings[index.min(last)];
        let mitre = before.tangent + after.tangent;
        if mitre.length() < 1e-4 {
            return Err(GeometryError::PathReverses(index));
        }
        let roll = before.roll_to(after);
        let run = runs.len() - 1;
        if may_break && roll.abs() > SUDDEN_ROLL {
            runs[run].push(before.section(point, mitre));
            runs.push(vec![after.section(point, mitre)]);
        } else {
            runs[run].push(before.rolled(roll / 2.0).section(point, mitre));
        }
    }
    if path.closed && runs.len() > 1 {
        let first = runs.remove(0);
        let run = runs.len() - 1;
        runs[run].extend(first);
    }
    Ok(runs)
}

fn tube(sections: &[Section], ring: bool, profile: &Profile, solid: bool) -> Mesh {
    let mut builder = MeshBuilder::default();
    for section in sections {
        builder.positions.extend(
            profile.points.iter().map(|point| section.origin + section.u * point.x + section.v * point.y),
        );
    }
    // The inside of a mitre may shrink a segment to nothing.
    let (width, count) = (profile.points.len(), builder.positions.len());
    let mut same = Partition::new(count);
    for position in 0..if ring { count } else { count - width } {
        let next = (position + width) % count;
        if builder.positions[position].distance(builder.positions[next]) < FLUSH {
            same.join(position as u32, next as u32);
        }
    }
    let names: Vec<u32> = (0..count as u32).map(|position| same.first(position)).collect();
    let at = |section: usize, point: u32| names[section % sections.len() * width + point as usize];
    let steps = sections.len() - usize::from(!ring);
    let along =
        shares(planar::around(sections).take(steps).map(|[from, to]| from.origin.distance(to.origin)));
    let around = shares(
        profile
            .edges
            .iter()
            .map(|&[from, to]| profile.points[from as usize].distance(profile.points[to as usize])),
    );
    for step in 0..steps {
        for (side, &[from, to]) in profile.edges.iter().enumerate() {
            let corners = [at(step, from), at(step, to), at(step + 1, to), at(step + 1, from)];
            let uvs =
                [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(u, v)| DVec2::new(around[side + u], along[step + v]));
            builder.sharp_facet(corners, uvs);
        }
    }
    if solid && !ring {
        builder
            .flat_face(&profile.edges.iter().map(|&[from, to]| [at(0, to), at(0, from)]).collect::<Vec<_>>());
        builder
            .flat_face(&profile.edges.iter().map(|edge| edge.map(|end| at(steps, end))).collect::<Vec<_>>());
    }
    builder.finish(if solid { Closure::Solid } else { Closure::Sheet })
}

/// Running totals of some lengths, from 0 to 1.
pub(super) fn shares(lengths: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut totals = vec![0.0];
    for length in lengths {
        totals.push(totals[totals.len() - 1] + length);
    }
    let whole = totals[totals.len() - 1].max(f64::MIN_POSITIVE);
    totals.into_iter().map(|total| total / whole).collect()
}
