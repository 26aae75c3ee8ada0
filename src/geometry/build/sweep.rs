//! A profile carried along a path.

pub use super::cross_sections::Options;
use super::cross_sections::{CrossSection, mitred, squared};
use super::fuse::fuse;
use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::boolean::Operation;
use crate::geometry::mesh::{Warped, shortfall};
use crate::geometry::outline::cumulative_shares;
use crate::geometry::planar::{self, Edge};
use crate::geometry::query::mark_self_intersection;
use crate::geometry::{
    Closure, FLUSH, GeometryError, Mesh, MeshBuilder, Partition, Path, Plane, Region, Result,
};
use glam::{DVec2, DVec3};

/// A warp is slight if no choice of diagonals moves a segment's volume by more than this share.
const SLIGHT: f64 = 5e-4;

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

    fn area(&self) -> f64 {
        let about_first = |point: u32| self.points[point as usize] - self.points[0];
        self.edges.iter().map(|&[from, to]| about_first(from).perp_dot(about_first(to))).sum::<f64>().abs()
            / 2.0
    }
}

/// One mesh for all the paths. It is marked as self-intersecting if it passes through itself.
pub fn sweep(paths: &[Path], profile: &Profile, options: Options, cancel: &Cancel) -> Result<Mesh> {
    let options = Options { up: options.up.try_normalize().ok_or(GeometryError::Zero("up"))?, ..options };
    limits::TRIANGLES
        .check(2 * profile.edges.len() * paths.iter().map(|path| path.points.len()).sum::<usize>())?;
    let solid = profile.closed && (options.cap_ends || paths.iter().all(|path| path.closed));
    let height = profile.points.iter().fold(0.0, |most, point| point.y.abs().max(most));
    let mut tubes = Vec::new();
    for path in paths {
        let runs =
            if options.mitre { mitred(path, options, height, solid)? } else { vec![squared(path, options)?] };
        let ring = path.closed && runs.len() == 1 && runs[0].len() == path.points.len();
        for run in runs {
            cancel.check()?;
            tubes.push(mark_self_intersection(tube(&run, ring, profile, solid), cancel)?);
        }
    }
    fuse(tubes, Operation::Union, cancel)
}

/// A solid whose sections all stand plumb, each with its u along the given step in plan.
pub fn plumb(path: &Path, across: &[DVec2], profile: &Profile, cancel: &Cancel) -> Result<Mesh> {
    let section = |(&origin, &step)| CrossSection { origin, u: Plane::Plan.lift(step), v: DVec3::Y };
    let sections: Vec<CrossSection> = path.points.iter().zip(across).map(section).collect();
    Ok(mark_self_intersection(tube(&sections, path.closed, profile, true), cancel)?)
}

fn tube(sections: &[CrossSection], ring: bool, profile: &Profile, solid: bool) -> Mesh {
    let mut builder = MeshBuilder::default();
    for section in sections {
        builder.positions.extend(
            profile.points.iter().map(|point| section.origin + section.u * point.x + section.v * point.y),
        );
    }
    // The inside of a mitre may shrink a segment to nothing.
    let width = profile.points.len();
    let count = builder.positions.len();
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
    let along = cumulative_shares(
        planar::around(sections).take(steps).map(|[from, to]| from.origin.distance(to.origin)),
    );
    let around = cumulative_shares(
        profile
            .edges
            .iter()
            .map(|&[from, to]| profile.points[from as usize].distance(profile.points[to as usize])),
    );
    let facet =
        |step: usize, [from, to]: Edge| [at(step, from), at(step, to), at(step + 1, to), at(step + 1, from)];
    let area = profile.area();
    let segments = planar::around(sections).take(steps).enumerate().map(|(step, [from, to])| {
        let corners = move |&edge| facet(step, edge);
        let shortfalls = profile
            .edges
            .iter()
            .map(corners)
            .map(|names| shortfall(names.map(|name| builder.positions[name as usize])));
        (area * from.origin.distance(to.origin), shortfalls)
    });
    let warped = if solid { cut_for(segments) } else { Warped::RoundCentre };
    for step in 0..steps {
        for (side, &edge) in profile.edges.iter().enumerate() {
            let uvs =
                [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(u, v)| DVec2::new(around[side + u], along[step + v]));
            builder.sharp_facet_cut(facet(step, edge), uvs, warped);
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

/// Slight warps are not worth twice the triangles. They get the diagonal that holds less, so that a mirrored sweep has
/// the same volume. Each segment is its volume with the shortfalls of its facets.
fn cut_for(segments: impl Iterator<Item = (f64, impl Iterator<Item = f64>)>) -> Warped {
    let mut total = 0.0;
    for (volume, shortfalls) in segments {
        let at_stake: f64 = shortfalls.inspect(|shortfall| total += shortfall).map(f64::abs).sum();
        if at_stake > SLIGHT * volume {
            return Warped::RoundCentre;
        }
    }
    if total >= 0.0 { Warped::FromFirst } else { Warped::FromSecond }
}
