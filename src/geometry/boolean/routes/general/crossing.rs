//! Exactly how two closed surfaces pass through each other.
//!
//! Degeneracies are removed by perturbation: the second body is translated by far less than `FLUSH` in a generic
//! direction, and exact predicates then decide the topology. Positions come from the unperturbed bodies. Coplanar faces
//! thus leave sheets and gaps of zero thickness, which [`cleanup`](crate::geometry::boolean::cleanup) cancels.

use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::boolean::routes::body::Body;
use crate::geometry::planar::{self, Edge, undirected};
use crate::geometry::{Bounds, Closure, FLUSH, GeometryError, Partition, Result};
use glam::{DVec3, dvec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A place where an edge passes through a triangle of the other body.
#[derive(Clone, Copy)]
pub struct EdgeCrossing {
    share: f64,
    triangle: u32,
    pub point: u32,
    /// The change of winding number on going from the edge's lower-numbered end to its higher.
    pub step: i32,
}

#[derive(Default)]
pub struct Crossings {
    /// By undirected edge, in order along it.
    pub on_edges: FxHashMap<Edge, SmallVec<[EdgeCrossing; 2]>>,
    /// The two faces that cross, and the seam, with the first's part inside the second body on its left.
    pub seams: Vec<([u32; 2], Edge)>,
    /// How often the other body winds around each of the bodies' points.
    pub windings: Vec<i32>,
}

/// Something coincided exactly in spite of the perturbation.
struct Degenerate;

pub fn find(
    points: &mut Vec<DVec3>,
    bodies: &[Body; 2],
    near: &[[u32; 2]],
    way_out: DVec3,
    cancel: &Cancel,
) -> Result<Crossings> {
    let size = bodies[0].bounds.union(bodies[1].bounds).reach().max(10.0);
    for attempt in 1..=8 {
        let generic = dvec3(0.618_033_988_7, 0.414_213_562_3, 0.732_050_807_5) * f64::from(attempt);
        let perturbation = (generic.fract() + 0.25) * perturbation_for(size);
        let mut perturbed = points.clone();
        for point in &mut perturbed[bodies[1].points.clone()] {
            *point += perturbation;
        }
        let meet = |pair: &[u32; 2]| {
            if cancel.check().is_ok() { seam(&perturbed, bodies, *pair).transpose() } else { None }
        };
        let seams: std::result::Result<Vec<_>, Degenerate> =
            near.par_iter().with_min_len(1024).filter_map(meet).collect();
        cancel.check()?;
        let Ok(seams) = seams else { continue };
        limits::CROSSINGS.check(seams.len())?;

        let mut crossings = Crossings::default();
        for (pair, ends) in seams {
            let seam = ends.map(|end| crossings.crossing_point(points, &perturbed, bodies, pair, end));
            crossings.seams.push(([0, 1].map(|side| bodies[side].face_of[pair[side] as usize]), seam));
        }
        for on_edge in crossings.on_edges.values_mut() {
            on_edge.sort_unstable_by(|a, b| a.share.total_cmp(&b.share).then(a.point.cmp(&b.point)));
        }
        let winding_numbers =
            |side: usize| crossings.winding_numbers(&perturbed, &bodies[side], &bodies[1 - side], way_out);
        if let (Ok(first), Ok(second)) = rayon::join(|| winding_numbers(0), || winding_numbers(1)) {
            crossings.windings = [first, second].concat();
            let is_sound = crossings.windings.iter().all(|winding| (0..=1).contains(winding));
            return if is_sound { Ok(crossings) } else { Err(GeometryError::SelfIntersecting) };
        }
        points.truncate(perturbed.len());
    }
    Err(GeometryError::SelfIntersecting)
}

/// Well above the rounding of coordinates of this size. It must also stay far below `FLUSH`: where faces meet at a
/// shallow angle, their crossing moves many times as far.
fn perturbation_for(size: f64) -> f64 {
    (size * 1e-11).min(FLUSH / 1000.0).max(size * 1e-14).min(FLUSH / 10.0)
}

/// Positive if `point` is behind the triangle, with an exact sign.
fn depth([a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    let coord = |point: DVec3| robust::Coord3D { x: point.x, y: point.y, z: point.z };
    robust::orient3d(coord(a), coord(b), coord(c), coord(point))
}

/// Whether the line through a segment passes through a triangle whose plane the segment crosses.
fn pierces([from, to]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> std::result::Result<bool, Degenerate> {
    let turns = [[a, b], [b, c], [c, a]].map(|[p, q]| depth([from, to, p], q));
    if turns.iter().any(|&turn| turn > 0.0) && turns.iter().any(|&turn| turn < 0.0) {
        Ok(false)
    } else if turns.contains(&0.0) {
        Err(Degenerate)
    } else {
        Ok(true)
    }
}

/// An edge of the body on one side, as it runs in its triangle, where it enters or leaves the other body.
#[derive(Clone, Copy)]
struct SeamEnd {
    side: usize,
    edge: Edge,
    enters: bool,
}

type Seam = ([u32; 2], [SeamEnd; 2]);

fn seam(
    points: &[DVec3],
    bodies: &[Body; 2],
    pair: [u32; 2],
) -> std::result::Result<Option<Seam>, Degenerate> {
    let corners = [0, 1].map(|side| bodies[side].corners(points, pair[side] as usize));
    let mut behind = [[false; 3]; 2];
    for side in 0..2 {
        let [a, b, c] = corners[side].map(|corner| depth(corners[1 - side], corner) > 0.0);
        if a == b && b == c {
            return Ok(None);
        }
        behind[side] = [a, b, c];
    }
    let mut ends = [None; 2];
    for side in 0..2 {
        for [from, to] in [[0, 1], [1, 2], [2, 0]] {
            let enters = behind[side][to];
            if behind[side][from] != enters
                && pierces([corners[side][from], corners[side][to]], corners[1 - side])?
            {
                let edge = [from, to].map(|corner| bodies[side].triangles[pair[side] as usize][corner]);
                // The seam starts where the first body's edge leaves, or where the second's enters.
                if ends[usize::from(enters == (side == 0))].replace(SeamEnd { side, edge, enters }).is_some()
                {
                    return Err(Degenerate);
                }
            }
        }
    }
    match ends {
        [Some(start), Some(end)] => Ok(Some((pair, [start, end]))),
        [None, None] => Ok(None),
        _ => Err(Degenerate),
    }
}

impl Crossings {
    /// The point at a seam's end, which both triangles at that edge share.
    fn crossing_point(
        &mut self,
        points: &mut Vec<DVec3>,
        perturbed: &[DVec3],
        bodies: &[Body; 2],
        pair: [u32; 2],
        end: SeamEnd,
    ) -> u32 {
        let edge = undirected(end.edge);
        let triangle = pair[1 - end.side];
        let on_edge = self.on_edges.entry(edge).or_default();
        if let Some(known) = on_edge.iter().find(|crossing| crossing.triangle == triangle) {
            return known.point;
        }
        let share_in = |points: &[DVec3]| {
            let corners = bodies[1 - end.side].corners(points, triangle as usize);
            let [from, to] = edge.map(|end| depth(corners, points[end as usize]));
            (from / (from - to)).clamp(0.0, 1.0)
        };
        let [from, to] = edge.map(|end| points[end as usize]);
        let share = share_in(perturbed);
        let original = share_in(points);
        // An edge that all but lies in the plane has no true crossing, and any point of it will do.
        let is_sound = (share - original).abs() * from.distance(to) < FLUSH / 2.0;
        points.push(from + (to - from) * if is_sound { original } else { share });
        let step = if end.enters == (edge == end.edge) { 1 } else { -1 };
        on_edge.push(EdgeCrossing { share, triangle, point: points.len() as u32 - 1, step });
        points.len() as u32 - 1
    }

    /// Winding numbers spread along edges, so each shell needs one ray at most.
    fn winding_numbers(
        &self,
        points: &[DVec3],
        body: &Body,
        other: &Body,
        way_out: DVec3,
    ) -> std::result::Result<Vec<i32>, Degenerate> {
        let first = body.points.start as u32;
        let count = body.points.len();
        let crossed = || self.on_edges.iter().filter(|(edge, _)| body.points.contains(&(edge[0] as usize)));
        let mut near_seam = vec![false; count];
        for (edge, _) in crossed() {
            near_seam[(edge[0] - first) as usize] = true;
        }
        let mut areas = Partition::new(count);
        for triangle @ &[a, b, c] in &body.triangles {
            let [a, b, c] = [a - first, b - first, c - first];
            if !(near_seam[a as usize] | near_seam[b as usize] | near_seam[c as usize]) {
                areas.join_three([a, b, c]);
                continue;
            }
            for edge @ [from, to] in planar::around(triangle) {
                if from < to && !self.on_edges.contains_key(&edge) {
                    areas.join(from - first, to - first);
                }
            }
        }
        let mut steps: FxHashMap<u32, Vec<(u32, i32)>> = FxHashMap::default();
        for (edge, on_edge) in crossed() {
            let [from, to] = edge.map(|end| areas.first(end - first));
            let step = on_edge.iter().map(|crossing| crossing.step).sum();
            steps.entry(from).or_default().push((to, step));
            steps.entry(to).or_default().push((from, -step));
        }

        // The bounds of an excerpt do not enclose the solid that it is from.
        let is_excerpt = other.mesh.closure == Closure::Sheet;
        let around =
            if is_excerpt { other.bounds.union(body.bounds) } else { other.bounds }.grown(4.0 * FLUSH);
        let is_clear = |point: &u32| !around.touches(&Bounds::of([points[(first + point) as usize]]));
        let mut windings = vec![None; count];
        let mut rays = 0;
        let mut tree = None;
        for seed in (0..count as u32).filter(is_clear).chain(0..count as u32) {
            let area = areas.first(seed);
            if windings[area as usize].is_some() {
                continue;
            }
            let mut winding = 0;
            if !is_clear(&seed) {
                let from = points[(first + seed) as usize];
                let ray = [from, from + way_out * (around.size().max_element() + 1.0)];
                let mut candidates = Vec::new();
                rays += 1;
                // A few rays are cheaper than a tree.
                if rays > 4 {
                    let tree = tree.get_or_insert_with(|| other.tree(points, &around));
                    tree.touching(&Bounds::of(ray), |triangle| candidates.push(triangle));
                } else {
                    let is_met = |&triangle: &usize| {
                        Bounds::of(other.corners(points, triangle)).touches(&Bounds::of(ray))
                    };
                    candidates.extend((0..other.triangles.len()).filter(is_met));
                }
                for corners in candidates.into_iter().map(|triangle| other.corners(points, triangle)) {
                    let [inside, enters] = ray.map(|end| depth(corners, end) > 0.0);
                    if inside != enters && pierces(ray, corners)? {
                        winding += if inside { 1 } else { -1 };
                    }
                }
            }
            let mut pending = vec![(area, winding)];
            while let Some((area, winding)) = pending.pop() {
                if windings[area as usize].is_none() {
                    windings[area as usize] = Some(winding);
                    pending.extend(
                        steps.get(&area).into_iter().flatten().map(|&(next, step)| (next, winding + step)),
                    );
                }
            }
        }
        Ok((0..count as u32).map(|point| windings[areas.first(point) as usize].unwrap_or(0)).collect())
    }
}
