//! Upright walls along outlines and paths.

use super::extrude::extrude;
use super::fuse::fuse;
use super::sweep;
use crate::base::cancel::Cancel;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::planar::{self, overlay::Overlay};
use crate::geometry::{
    Closure, FLUSH, GeometryError, Mesh, MeshBuilder, Path, Plane, Region, Result, SURVEY, skeleton,
};
use glam::{DVec2, DVec3};

/// In wall thicknesses: the tip of a corner of about 10°.
const LONGEST_MITRE: f64 = 11.5;

/// The strip between two offsets of a region, the lesser first.
pub fn band(
    region: &Region,
    [inner, outer]: [f64; 2],
    mitre_limit: f64,
    cancel: &Cancel,
) -> Result<Option<Region>> {
    let offset = |distance| {
        skeleton::offset_sides(region, &vec![distance; region.points().count()], mitre_limit, cancel)
    };
    let Some(outer) = offset(outer)? else { return Ok(None) };
    match offset(inner)? {
        Some(inner) => combine_regions(&[outer.region, inner.region], Operation::Subtract),
        None => Ok(Some(outer.region)),
    }
}

/// The area between two offsets of a path, as it is seen from above. See [`Design`].
pub fn footprint(path: &Path, faces: [f64; 2], mitre_limit: f64) -> Result<Region> {
    Wall { stretches: stretches(path, mitre_limit)?, faces, height: 0.0 }.footprint()
}

/// A path at a distance to the left of another. Segments that their mitres overrun are left out.
pub fn beside(path: &Path, distance: f64, mitre_limit: f64) -> Result<Path> {
    let mut path = path.clone();
    // Each round leaves out a segment, unless the gap that it leaves is bridged by a new one.
    for _ in 0..2 * path.points.len() {
        let wall = Wall { stretches: stretches(&path, mitre_limit)?, faces: [distance; 2], height: 0.0 };
        let overrun = wall.stretches.iter().position(|stretch| wall.is_overrun(stretch));
        let Some(overrun) = overrun else {
            let ends = |stretch: &Stretch| {
                [0, 1].map(|end| stretch.ends[end] + Plane::Plan.lift(stretch.across(end) * distance))
            };
            return Path::new(wall.stretches.iter().flat_map(ends).collect(), path.closed);
        };
        path = wall.without(overrun, path.closed)?;
    }
    Err(GeometryError::NoOffset)
}

/// Whether a segment goes straight up or down, as nearly as a survey can tell. The wall steps there.
pub fn is_riser([from, to]: [DVec3; 2]) -> bool {
    Plane::Plan.project(to - from).length() < ((to.y - from.y).abs() / 100.0).clamp(FLUSH, SURVEY)
}

/// The line in plan on which a wall ends.
#[derive(Clone, Copy)]
pub struct EndCut {
    pub point: DVec2,
    pub along: DVec2,
}

/// One wall, but for its line.
#[derive(Clone, Copy)]
pub struct Design {
    /// How far to the left of the line its two faces lie, the lesser first.
    pub faces: [f64; 2],
    pub height: f64,
    pub mitre_limit: f64,
    /// An end that has none is square.
    pub cuts: [Option<EndCut>; 2],
}

/// The part of a wall along one segment of its line, in plan.
pub struct Segment {
    /// From the start of the segment to its end.
    pub along: DVec2,
    /// Half way between the wall's faces, from mitre to mitre.
    pub axis: [DVec2; 2],
    /// The rings on which it stands.
    pub bases: Vec<Vec<DVec2>>,
}

impl Design {
    pub fn thickness(&self) -> f64 {
        self.faces[1] - self.faces[0]
    }

    fn on(&self, path: &Path) -> Result<Wall> {
        let &Self { faces, height, mitre_limit, cuts } = self;
        let mut wall = Wall { stretches: stretches(path, mitre_limit)?, faces, height };
        for (end, index) in [0, wall.stretches.len() - 1].into_iter().enumerate() {
            if let Some(cut) = cuts[end] {
                wall.stretches[index].end_on(cut, end, index);
            }
        }
        Ok(wall)
    }

    /// As it is seen from above.
    pub fn footprint(&self, path: &Path) -> Result<Region> {
        self.on(path)?.footprint()
    }

    pub fn segments(&self, path: &Path) -> Result<Vec<Segment>> {
        let wall = self.on(path)?;
        let in_plan = |point: DVec3| Plane::Plan.project(point);
        let segment = |stretch: &Stretch| {
            let [a, b, c, d] = wall.corners(stretch, [0, 1].map(|end| stretch.across(end))).map(in_plan);
            Segment {
                along: in_plan(stretch.ends[1] - stretch.ends[0]),
                axis: [a.midpoint(d), b.midpoint(c)],
                bases: wall
                    .bases(stretch)
                    .into_iter()
                    .map(|base| base.into_iter().map(in_plan).collect())
                    .collect(),
            }
        };
        Ok(wall.stretches.iter().map(segment).collect())
    }
}

/// On a slope the wall rises with the path and stays plumb.
pub fn along(path: &Path, design: &Design, cancel: &Cancel) -> Result<Mesh> {
    let wall = design.on(path)?;
    let height = design.height;
    let floor = wall.stretches[0].ends[0].y;
    if wall.stretches.iter().flat_map(|stretch| stretch.ends).all(|end| (end.y - floor).abs() < FLUSH) {
        return Ok(extrude(&wall.footprint()?, floor, floor + height));
    }
    let mut parts = Vec::new();
    for run in wall.stretches.chunk_by(|a, b| a.ends[1] == b.ends[0]) {
        match wall.tube(run, cancel)? {
            Some(tube) => parts.push(tube),
            None => {
                parts.extend(run.iter().flat_map(|stretch| wall.bases(stretch)).map(|base| wall.block(&base)))
            }
        }
    }
    fuse(parts, Operation::Union, cancel)
}

/// The part of a wall along one segment.
struct Stretch {
    ends: [DVec3; 2],
    /// The step in plan that leads one metre to its left.
    left: DVec2,
    /// The stretches before and after it, with the step that leads one metre to the left of both.
    joints: [Option<(usize, DVec2)>; 2],
}

impl Stretch {
    /// `index` is its own, as there is no stretch beyond the cut.
    fn end_on(&mut self, cut: EndCut, end: usize, index: usize) {
        let [from, to] = self.ends.map(|end| Plane::Plan.project(end));
        let share = cut.along.perp_dot(cut.point - from) / cut.along.perp_dot(to - from);
        self.ends[end] = self.ends[0].lerp(self.ends[1], share);
        self.joints[end] = Some((index, cut.along / cut.along.dot(self.left)));
    }

    /// It is square where there is no mitre.
    fn across(&self, end: usize) -> DVec2 {
        self.joints[end].map_or(self.left, |(_, mitre)| mitre)
    }
}

fn stretches(path: &Path, mitre_limit: f64) -> Result<Vec<Stretch>> {
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut riser = None;
    for (index, mut ends) in path.segments().enumerate() {
        if is_riser(ends) {
            riser = Some(index);
            continue;
        }
        if let Some(last) = stretches.last() {
            ends[0] = last.ends[1].with_y(ends[0].y);
        }
        let left =
            -Plane::Plan.project(ends[1] - ends[0]).try_normalize().ok_or(GeometryError::NoLength)?.perp();
        // A path that climbs and then turns back is a plan that was drawn upright by mistake.
        if let Some(riser) = riser.take().filter(|_| stretches.last().is_some_and(|last| last.left == -left))
        {
            return Err(GeometryError::PathIsPlumb(riser));
        }
        stretches.push(Stretch { ends, left, joints: [None; 2] });
    }
    let count = stretches.len();
    let start = stretches.first().ok_or(GeometryError::PathIsPlumb(0))?.ends[0];
    if path.closed {
        stretches[count - 1].ends[1] = start.with_y(stretches[count - 1].ends[1].y);
    }
    for before in 0..count - usize::from(!path.closed) {
        let after = (before + 1) % count;
        let sum = stretches[before].left + stretches[after].left;
        if sum.length() * LONGEST_MITRE.min(mitre_limit) > 2.0 {
            let mitre = sum * 2.0 / sum.length_squared();
            stretches[before].joints[1] = Some((after, mitre));
            stretches[after].joints[0] = Some((before, mitre));
        }
    }
    Ok(stretches)
}

struct Wall {
    stretches: Vec<Stretch>,
    faces: [f64; 2],
    height: f64,
}

impl Wall {
    /// Counter-clockwise in plan: along its left face, and back along its right.
    fn corners(&self, stretch: &Stretch, across: [DVec2; 2]) -> [DVec3; 4] {
        let corner = |(end, face): (usize, usize)| {
            stretch.ends[end] + Plane::Plan.lift(across[end] * self.faces[face])
        };
        [(0, 1), (1, 1), (1, 0), (0, 0)].map(corner)
    }

    /// How long each of its faces is between its mitres. One is negative if they cross.
    fn face_lengths(&self, stretch: &Stretch, across: [DVec2; 2]) -> [f64; 2] {
        let [a, b, c, d] = self.corners(stretch, across).map(|corner| Plane::Plan.project(corner));
        [b - a, c - d].map(|face| face.dot(stretch.left.perp()))
    }

    /// Whether it is too short to fill its halves of its mitres.
    fn is_overrun(&self, stretch: &Stretch) -> bool {
        self.face_lengths(stretch, [0, 1].map(|end| stretch.across(end))).iter().any(|&length| length < 0.0)
    }

    /// The outlines on which a stretch stands. Beside one that is overrun it also runs on to the corner.
    fn bases(&self, stretch: &Stretch) -> Vec<Vec<DVec3>> {
        let mitred = [0, 1].map(|end| stretch.across(end));
        let runs_on = stretch
            .joints
            .map(|joint| joint.is_some_and(|(other, _)| self.is_overrun(&self.stretches[other])));
        let mut bases = vec![self.base(stretch, mitred)];
        if runs_on != [false; 2] && !self.is_overrun(stretch) {
            bases.push(
                self.base(stretch, [0, 1].map(|end| if runs_on[end] { stretch.left } else { mitred[end] })),
            );
        }
        bases
    }

    /// Where its mitres cross, only the triangle up to there is left.
    fn base(&self, stretch: &Stretch, across: [DVec2; 2]) -> Vec<DVec3> {
        let [a, b, c, d] = self.corners(stretch, across);
        let [left, right] = self.face_lengths(stretch, across);
        let tip = || a.midpoint(b).lerp(c.midpoint(d), left / (left - right));
        match [left, right].map(|length| length < FLUSH) {
            [false, true] => vec![a, b, tip()],
            [true, false] => vec![tip(), c, d],
            _ => vec![a, b, c, d],
        }
    }

    /// Its path without one stretch, whose neighbours are carried on until they meet.
    fn without(&self, gone: usize, closed: bool) -> Result<Path> {
        let mut ends: Vec<[DVec3; 2]> = self.stretches.iter().map(|stretch| stretch.ends).collect();
        if let [Some((before, _)), Some((after, _))] = self.stretches[gone].joints {
            let [from, to] = ends[before];
            let left = Plane::Plan.lift(self.stretches[after].left);
            let share = (ends[after][0] - from).dot(left) / (to - from).dot(left);
            // Otherwise they draw apart, and the path has no offset on this side.
            let meeting = Some(from.lerp(to, share))
                .filter(|_| (1.0..1e6).contains(&share))
                .ok_or(GeometryError::NoOffset)?;
            ends[before][1] = meeting;
            ends[after][0] = meeting;
        }
        ends.remove(gone);
        Path::new(ends.into_flattened(), closed).map_err(|_| GeometryError::NoOffset)
    }

    /// Of a level wall. Stretches that overlap simply merge.
    fn footprint(&self) -> Result<Region> {
        let mut overlay = Overlay::default();
        for base in self.stretches.iter().flat_map(|stretch| self.bases(stretch)) {
            overlay.add_ring(0, &base.iter().map(|&corner| Plane::Plan.project(corner)).collect::<Vec<_>>());
        }
        overlay.node()?;
        Region::from_outline(Plane::Plan, overlay.outline(|cover| cover.winding(0) > 0))
            .ok_or(GeometryError::NoArea)
    }

    /// One skin along stretches that follow on without a step, unless it would run into itself.
    fn tube(&self, run: &[Stretch], cancel: &Cancel) -> Result<Option<Mesh>> {
        let last = &run[run.len() - 1];
        let closed = last.ends[1] == run[0].ends[0];
        let is_mitred = run.iter().skip(usize::from(!closed)).all(|stretch| stretch.joints[0].is_some());
        if !is_mitred || run.iter().any(|stretch| self.bases(stretch).len() > 1 || self.is_overrun(stretch)) {
            return Ok(None);
        }
        let starts = run.iter().map(|stretch| (stretch.ends[0], stretch.across(0)));
        let (points, across): (_, Vec<_>) =
            starts.chain((!closed).then(|| (last.ends[1], last.across(1)))).unzip();
        let section =
            Region::between(Plane::Wall, DVec2::X * self.faces[0], DVec2::new(self.faces[1], self.height));
        let tube =
            sweep::plumb(&Path { points, closed }, &across, &sweep::Profile::of_region(&section), cancel)?;
        // Stretches of one height may overlap without either passing through a face of the other.
        Ok((tube.closure == Closure::Solid && !self.overlaps_in_plan(run)?).then_some(tube))
    }

    fn overlaps_in_plan(&self, run: &[Stretch]) -> Result<bool> {
        let mut overlay = Overlay::default();
        for stretch in run {
            let corners = self.corners(stretch, [0, 1].map(|end| stretch.across(end)));
            overlay.add_ring(0, &corners.map(|corner| Plane::Plan.project(corner)));
        }
        overlay.node()?;
        Ok(!overlay.borders(|cover| cover.winding(0) > 1).is_empty())
    }

    fn block(&self, base: &[DVec3]) -> Mesh {
        let tops = base.iter().map(|corner| corner + DVec3::Y * self.height);
        let mut builder =
            MeshBuilder { positions: base.iter().copied().chain(tops).collect(), ..Default::default() };
        let count = base.len() as u32;
        let uvs = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
        builder.sharp_facet([0, 1, 2, count - 1], uvs);
        builder.sharp_facet([count - 1, 2, 1, 0].map(|corner| count + corner), uvs);
        for [from, to] in planar::ring_edges(0, base.len()) {
            builder.sharp_facet([to, from, count + from, count + to], uvs);
        }
        builder.finish(Closure::Solid)
    }
}
