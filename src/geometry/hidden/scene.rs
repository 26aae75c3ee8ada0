//! The triangles that can hide a line, and the lines that could be seen.

use super::creases::{self, MeshEdge};
use super::occlusion::DepthBuffer;
use crate::base::digest::Digest;
use crate::base::{cancel::Cancel, limits};
use crate::geometry::{Bounds, Bvh, Closure, FLUSH, Mesh, Region, Result, planar, triangle};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The sine of the angle within which a face is seen edge on.
const EDGE_ON: f64 = 1e-7;
/// The face of a cut lies so far in front of the plane, and so hides whatever lies in the plane.
const CUT_DEPTH: f64 = 100.0 * FLUSH;
/// The depth buffer has so many cells for each triangle, within these bounds.
const CELLS_PER_TRIANGLE: usize = 4;
const CELLS: [usize; 2] = [1 << 12, 1 << 21];

pub struct Body<'a> {
    pub mesh: &'a Mesh,
    /// Stands for the mesh.
    pub key: Digest,
    /// Into the view.
    pub matrix: DAffine3,
    /// For each slot, a number that stands for its paint.
    pub paints: SmallVec<[u64; 2]>,
    /// The caller's name for it, which its lines keep.
    pub owner: u32,
    pub is_never_curved: bool,
}

#[derive(Clone, Copy)]
pub struct Segment {
    pub ends: [DVec3; 2],
    pub owner: u32,
    /// It is a path, and so is drawn even where it lies on a flat face.
    pub is_path: bool,
}

/// Counter-clockwise on the page.
pub(super) struct Triangle {
    pub corners: [DVec3; 3],
    pub paint: u64,
    /// `None` for the face of a cut.
    pub body: Option<u32>,
}

pub struct Scene<'a> {
    pub(super) bodies: &'a [Body<'a>],
    /// Of each body, unless it is plainly hidden.
    pub(super) reaches: Vec<Option<Bounds>>,
    pub(super) triangles: Vec<Triangle>,
    pub(super) tree: Bvh,
    pub(super) edges: Vec<Segment>,
}

impl Triangle {
    pub fn normal(&self) -> DVec3 {
        triangle::cross(self.corners).normalize_or_zero()
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.corners)
    }
}

impl<'a> Scene<'a> {
    /// `cuts` are the faces where the plane has cut solids open.
    pub fn new(bodies: &'a [Body<'a>], paths: &[Segment], cuts: &[Region], cancel: &Cancel) -> Result<Self> {
        let count = bodies.iter().map(|body| body.mesh.triangles.len()).sum();
        limits::DRAWN_TRIANGLES.check(count)?;
        let reaches: Vec<Bounds> =
            bodies.iter().map(|body| body.mesh.bounds().transformed(&body.matrix)).collect();
        let buffer = depth_buffer(
            bodies,
            &reaches,
            cuts,
            (count * CELLS_PER_TRIANGLE).clamp(CELLS[0], CELLS[1]),
            cancel,
        )?;
        let reaches: Vec<_> =
            reaches.into_par_iter().map(|reach| (!buffer.hides(&reach)).then_some(reach)).collect();
        let kept: Vec<(usize, &Body)> =
            bodies.iter().enumerate().filter(|(number, _)| reaches[*number].is_some()).collect();

        let distinct: FxHashMap<_, _> =
            kept.iter().map(|(_, body)| ((body.key, body.is_never_curved), body.mesh)).collect();
        let edges: FxHashMap<_, _> =
            distinct.into_par_iter().map(|(key, mesh)| (key, creases::edges(mesh, key.1))).collect();
        let place = |(number, body): (usize, &Body)| {
            cancel.check()?;
            let (mut triangles, mut edges) =
                body.placed(number as u32, &edges[&(body.key, body.is_never_curved)]);
            triangles.retain(|triangle| !buffer.hides_points(triangle.corners));
            edges.retain(|edge| !buffer.hides_points(edge.ends));
            Ok((triangles, edges))
        };
        let placed: Vec<_> = kept.into_par_iter().map(place).collect::<Result<_>>()?;

        let mut triangles = Vec::with_capacity(placed.iter().map(|(triangles, _)| triangles.len()).sum());
        let mut edges: Vec<Segment> = paths.iter().filter_map(|path| path.behind_cut()).collect();
        for (own_triangles, own_edges) in placed {
            triangles.extend(own_triangles);
            edges.extend(own_edges);
        }
        for face in cuts.iter().map(Region::sheet) {
            let corners = (0..face.triangles.len())
                .map(|index| face.points(index).map(|point| point.with_z(CUT_DEPTH)));
            triangles.extend(corners.map(|corners| Triangle { corners, paint: 0, body: None }));
        }
        cancel.check()?;
        Ok(Self { bodies, reaches, tree: Bvh::new(triangles.iter().map(Triangle::bounds)), triangles, edges })
    }
}

/// The nearest bodies are drawn first, so that those which they hide need not be.
fn depth_buffer(
    bodies: &[Body],
    reaches: &[Bounds],
    cuts: &[Region],
    cells: usize,
    cancel: &Cancel,
) -> Result<DepthBuffer> {
    let whole = reaches.iter().copied().reduce(Bounds::union).unwrap_or(Bounds::of([DVec3::ZERO]));
    let mut buffer = DepthBuffer::new(&whole, cells);
    cuts.iter().for_each(|cut| buffer.cover(cut.sides(), 0.0));
    let mut large: Vec<_> = bodies.iter().zip(reaches).filter(|(_, reach)| buffer.is_large(reach)).collect();
    large.sort_by(|a, b| b.1.max.z.total_cmp(&a.1.max.z));
    for (body, reach) in large {
        cancel.check()?;
        if !buffer.hides(reach) {
            body.cover(&mut buffer);
        }
    }
    Ok(buffer)
}

impl Body<'_> {
    /// With its large faces that are turned to the viewer, and are not cut.
    fn cover(&self, buffer: &mut DepthBuffer) {
        let (mesh, handedness) = (self.mesh, self.matrix.matrix3.determinant().signum());
        let points = self.points();
        for face in 0..mesh.faces.len() {
            let triangles = || {
                mesh.face_triangles(face)
                    .map(|index| mesh.corners(index).map(|corner| points[corner as usize]))
            };
            let bounds = Bounds::of(triangles().flatten());
            let facing =
                || triangles().map(triangle::cross).sum::<DVec3>().normalize_or_zero().z * handedness;
            if buffer.is_large(&bounds) && is_behind_cut(bounds.max) && facing() > EDGE_ON {
                let sides = mesh
                    .outline(face)
                    .into_iter()
                    .map(|side| side.map(|end| points[end as usize].truncate()));
                buffer.cover(sides, bounds.min.z);
            }
        }
    }

    fn points(&self) -> Vec<DVec3> {
        self.mesh.positions.iter().map(|&point| self.matrix.transform_point3(point)).collect()
    }

    /// The back of a sound solid is never seen.
    fn shows_both_sides(&self) -> bool {
        matches!(self.mesh.closure, Closure::Sheet | Closure::SelfIntersecting) || self.mesh.volume() < 0.0
    }

    fn placed(&self, number: u32, edges: &[MeshEdge]) -> (Vec<Triangle>, Vec<Segment>) {
        let mesh = self.mesh;
        let points = self.points();
        let handedness = self.matrix.matrix3.determinant().signum();
        let shows_both_sides = self.shows_both_sides();
        let mut triangles = Vec::new();
        // For each triangle: 1 if it is seen from the front, −1 if from behind, and 0 if it is not seen.
        let mut sides: Vec<i8> = Vec::with_capacity(mesh.triangles.len());
        for (face, slot) in mesh.faces.iter().map(|face| face.slot).enumerate() {
            let corners = |index| mesh.corners(index).map(|corner| points[corner as usize]);
            let normal: DVec3 = mesh.face_triangles(face).map(|index| triangle::cross(corners(index))).sum();
            let side = match normal.normalize_or_zero().z * handedness {
                EDGE_ON.. => 1,
                toward if toward < -EDGE_ON && shows_both_sides => -1,
                _ => 0,
            };
            sides.extend(mesh.face_triangles(face).map(|_| side));
            for [a, b, c] in mesh.face_triangles(face).filter(|_| side != 0).map(corners) {
                let corners = if normal.z > 0.0 { [a, b, c] } else { [a, c, b] };
                let paint = self.paints[slot as usize];
                triangles.extend(behind_cut(corners).map(|corners| Triangle {
                    corners,
                    paint,
                    body: Some(number),
                }));
            }
        }
        let may_show = |edge: &&MeshEdge| {
            let own = sides[edge.triangle as usize];
            match edge.across.map(|across| sides[across as usize]) {
                Some(other) => own != other || (edge.is_crease && own != 0),
                None => true,
            }
        };
        let segment = |edge: &MeshEdge| {
            Segment { ends: edge.ends.map(|end| points[end as usize]), owner: self.owner, is_path: false }
                .behind_cut()
        };
        (triangles, edges.iter().filter(may_show).filter_map(segment).collect())
    }
}

impl Segment {
    fn behind_cut(self) -> Option<Self> {
        let [from, to] = self.ends;
        let ends = match self.ends.map(is_behind_cut) {
            [true, true] => self.ends,
            [true, false] => [from, at_cut(from, to)],
            [false, true] => [at_cut(to, from), to],
            [false, false] => return None,
        };
        Some(Self { ends, ..self })
    }
}

fn is_behind_cut(point: DVec3) -> bool {
    point.z < FLUSH
}

fn at_cut(behind: DVec3, in_front: DVec3) -> DVec3 {
    behind.lerp(in_front, (behind.z / (behind.z - in_front.z)).max(0.0))
}

/// What the cut leaves of a triangle: none, one or two.
fn behind_cut(corners: [DVec3; 3]) -> impl Iterator<Item = [DVec3; 3]> {
    let mut polygon = SmallVec::<[DVec3; 4]>::new();
    for [from, to] in planar::around(&corners) {
        match [from, to].map(is_behind_cut) {
            [true, true] => polygon.push(from),
            [true, false] => polygon.extend([from, at_cut(from, to)]),
            [false, true] => polygon.push(at_cut(to, from)),
            [false, false] => {}
        }
    }
    (2..polygon.len()).map(move |last| [polygon[0], polygon[last - 1], polygon[last]])
}
