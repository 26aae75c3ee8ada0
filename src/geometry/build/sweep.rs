//! A profile carried along a path.

pub use super::cross_sections::Options;
use super::cross_sections::{CrossSection, mitred, squared};
use super::fuse::fuse;
pub use super::profile::Profile;
use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::boolean::{self, Operation};
use crate::geometry::mesh::{Warped, shortfall};
use crate::geometry::outline::cumulative_shares;
use crate::geometry::planar::{self, Edge};
use crate::geometry::query::mark_self_intersection;
use crate::geometry::{Closure, FLUSH, GeometryError, Mesh, MeshBuilder, Partition, Path, Plane, Result};
use glam::{DVec2, DVec3};
use std::ops::RangeInclusive;

/// A warp is slight if no choice of diagonals moves a segment's volume by more than this share.
const SLIGHT: f64 = 5e-4;

/// One mesh for all the paths. A solid never crosses itself: where its parts overlap, it is their union.
pub fn sweep(paths: &[Path], profile: &Profile, options: Options, cancel: &Cancel) -> Result<Mesh> {
    let options = Options { up: options.up.try_normalize().ok_or(GeometryError::Zero("up"))?, ..options };
    limits::TRIANGLES
        .check(2 * profile.edges.len() * paths.iter().map(|path| path.points.len()).sum::<usize>())?;
    let is_solid = profile.closed && (options.cap_ends || paths.iter().all(|path| path.closed));
    let height = profile.points.iter().fold(0.0, |most, point| point.y.abs().max(most));
    let mut tubes = Vec::new();
    for path in paths {
        let runs = if options.mitre {
            mitred(path, options, height, is_solid)?
        } else {
            vec![squared(path, options)?]
        };
        let ring = path.closed && runs.len() == 1 && runs[0].len() == path.points.len();
        for run in runs {
            cancel.check()?;
            let along = shares_along(&run, ring);
            tubes.push(if is_solid {
                solid(&run, &along, profile, cancel)?
            } else {
                tube(&run, &along, profile, false)
            });
        }
    }
    fuse(tubes, Operation::Union, cancel)
}

/// A solid whose sections all stand plumb, each with its u along the given step in plan.
pub fn plumb(path: &Path, across: &[DVec2], profile: &Profile, cancel: &Cancel) -> Result<Mesh> {
    let section = |(&origin, &step)| CrossSection { origin, u: Plane::Plan.lift(step), v: DVec3::Y };
    let sections: Vec<CrossSection> = path.points.iter().zip(across).map(section).collect();
    let along = shares_along(&sections, path.closed);
    Ok(mark_self_intersection(tube(&sections, &along, profile, true), cancel)?)
}

/// The sections at the two ends of each segment.
fn segments(sections: &[CrossSection], ring: bool) -> impl Iterator<Item = [CrossSection; 2]> {
    planar::around(sections).take(sections.len() - usize::from(!ring))
}

/// How far along the path each section is, from 0 to 1. On a ring, the first is at the end too.
fn shares_along(sections: &[CrossSection], ring: bool) -> Vec<f64> {
    cumulative_shares(segments(sections, ring).map(|[from, to]| from.origin.distance(to.origin)))
}

/// How far a point of the profile moves along a segment. On the inside of a tight corner two mitres cross, and the
/// profile runs backward between them.
fn advance([from, to]: [CrossSection; 2], point: DVec2) -> f64 {
    (to.place(point) - from.place(point)).dot((to.origin - from.origin).normalize_or_zero())
}

fn runs_backward(segment: [CrossSection; 2], profile: &Profile) -> bool {
    profile.points.iter().any(|&point| advance(segment, point) < -FLUSH)
}

/// The solid through some sections, unless it is inside out anywhere or crosses itself.
fn sound_tube(
    sections: &[CrossSection],
    along: &[f64],
    profile: &Profile,
    cancel: &Cancel,
) -> Result<Option<Mesh>> {
    if planar::around(sections).take(along.len() - 1).any(|segment| runs_backward(segment, profile)) {
        return Ok(None);
    }
    let mesh = mark_self_intersection(tube(sections, along, profile, true), cancel)?;
    Ok((mesh.closure == Closure::Solid).then_some(mesh))
}

/// The union of the segments, each without what runs backward. Repairing the whole tube is slower, and lets those
/// parts cancel their neighbours, which leaves a hole in a small ring. So it is the last resort.
fn solid(sections: &[CrossSection], along: &[f64], profile: &Profile, cancel: &Cancel) -> Result<Mesh> {
    if let Some(mesh) = sound_tube(sections, along, profile, cancel)? {
        return Ok(mesh);
    }
    let opened: Vec<CrossSection> = sections.iter().cycle().take(along.len()).copied().collect();
    match untangled(&opened, along, profile, cancel) {
        Ok(Some(mesh)) if !mesh.triangles.is_empty() => Ok(mesh),
        Ok(_) | Err(GeometryError::TooFine | GeometryError::SelfIntersecting) => {
            boolean::repair(&tube(sections, along, profile, true), cancel)
        }
        Err(error) => Err(error),
    }
}

/// The union of the halves of an open tube that is unsound. Halving keeps its sound stretches whole, so the cost
/// follows the tangles. `None` if some segment cannot be made sound.
fn untangled(
    sections: &[CrossSection],
    along: &[f64],
    profile: &Profile,
    cancel: &Cancel,
) -> Result<Option<Mesh>> {
    if let &[from, to] = sections {
        return forward_part([from, to], along, profile, cancel);
    }
    let half = |range: RangeInclusive<usize>| {
        let (sections, along) = (&sections[range.clone()], &along[range]);
        match sound_tube(sections, along, profile, cancel)? {
            None => untangled(sections, along, profile, cancel),
            sound => Ok(sound),
        }
    };
    let middle = sections.len() / 2;
    let (first, second) = rayon::join(|| half(0..=middle), || half(middle..=sections.len() - 1));
    let (Some(first), Some(second)) = (first?, second?) else { return Ok(None) };
    let mut halves = vec![first, second];
    halves.retain(|half| !half.triangles.is_empty());
    if halves.is_empty() {
        return Ok(Some(Mesh::default()));
    }
    fuse(halves, Operation::Union, cancel).map(Some)
}

/// The wedge of an unsound segment in which the profile runs forward. It does not twist, so that its two ends meet in
/// a line. `None` if it is unsound even so.
fn forward_part(
    [from, to]: [CrossSection; 2],
    along: &[f64],
    profile: &Profile,
    cancel: &Cancel,
) -> Result<Option<Mesh>> {
    let segment @ [_, end] = [from, from.carried_to(&to)];
    if !end.u.is_finite() || !end.v.is_finite() {
        return Ok(None);
    }
    if !runs_backward(segment, profile) {
        return sound_tube(&segment, along, profile, cancel);
    }
    if profile.points.iter().all(|&point| advance(segment, point) < FLUSH) {
        return Ok(Some(Mesh::default()));
    }
    match profile.where_positive(|point| advance(segment, point))? {
        Some(part) => sound_tube(&segment, along, &part, cancel),
        None => Ok(Some(Mesh::default())),
    }
}

/// `along` is the v of each section's UVs. It has one more for a ring.
fn tube(sections: &[CrossSection], along: &[f64], profile: &Profile, solid: bool) -> Mesh {
    let ring = along.len() > sections.len();
    let mut builder = MeshBuilder::default();
    for section in sections {
        builder.positions.extend(profile.points.iter().map(|&point| section.place(point)));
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
    let facet =
        |step: usize, [from, to]: Edge| [at(step, from), at(step, to), at(step + 1, to), at(step + 1, from)];
    let area = profile.area();
    let segments = segments(sections, ring).enumerate().map(|(step, [from, to])| {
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
            let uvs = [(0, 0), (1, 0), (1, 1), (0, 1)]
                .map(|(u, v)| DVec2::new(profile.around[side][u], along[step + v]));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Region;
    use glam::{dvec2, dvec3};

    #[test]
    fn the_outer_face_of_a_tight_corner_keeps_its_uvs() {
        let points = [(0.0, 0.0), (3.0, 0.0), (3.1, 0.1), (3.1, 3.1)].map(|(x, z)| dvec3(x, 0.0, z));
        let path = Path::new(points.into(), false).unwrap();
        let half_splay = 0.02_f64.sqrt() / 2.0 / path.length();
        let profile = Profile::of_region(&Region::rectangle(Plane::Wall, dvec2(0.6, 0.2)));
        let options = Options { up: DVec3::Y, mitre: true, cap_ends: true, upright: true };
        let mesh = sweep(&[path], &profile, options, &Cancel::default()).unwrap();
        let outward = dvec3(1.0, 0.0, -1.0).normalize().as_vec3();
        let splay = mesh.vertices.iter().filter(|vertex| vertex.normal.abs_diff_eq(outward, 1e-5));
        let [min, max] = planar::extent(splay.map(|vertex| vertex.uv.as_dvec2()));
        // That side of the profile runs from 0.6 to 0.8 m of its 1.6.
        assert!(min.abs_diff_eq(dvec2(0.375, 0.5 - half_splay), 1e-6), "{min}");
        assert!(max.abs_diff_eq(dvec2(0.5, 0.5 + half_splay), 1e-6), "{max}");
    }
}
