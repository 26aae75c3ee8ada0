//! Paths and regions laid on the ground, by greedy insertion as in Garland and Heckbert, "Fast Polygonal Approximation of
//! Terrains and Height Fields" (1995).
//!
//! An edge is halved until it follows the ground, which depends on that edge alone. So regions that share an edge share the
//! points along it, even if they are draped apart.

use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::planar::{self, Delaunay, Edge};
use crate::geometry::{Closure, GeometryError, Mesh, MeshBuilder, Plane, Region};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashSet;

/// The ground is asked for at about this spacing, so a narrower bump or ditch may be missed.
const SPACING: f64 = 2.0;
/// An edge of many kilometres is looked at more coarsely, and so is a triangle.
const MOST_HALVINGS: u32 = 12;
const MOST_STEPS: usize = 96;
/// A cliff is followed no closer than this.
const FINEST: f64 = 0.1;
/// Between the places that are tried, the ground may stray a little further.
const MARGIN: f64 = 0.85;

pub struct Draping<'a, E> {
    /// The height of the ground at a place in plan.
    pub ground: &'a dyn Fn(DVec2) -> Result<f64, E>,
    pub tolerance: f64,
    pub cancel: &'a Cancel,
}

/// Triangles on the ground, counter-clockwise in (u, v).
pub struct Draped {
    points: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    outline: Vec<Edge>,
}

fn in_plan(point: DVec3) -> DVec2 {
    Plane::Plan.project(point)
}

impl<E: From<GeometryError>> Draping<'_, E> {
    fn at(&self, place: DVec2) -> Result<DVec3, E> {
        Ok(Plane::Plan.lift(place).with_y((self.ground)(place)?))
    }

    /// The points of a line, with as many more as it needs.
    pub fn line(&self, places: &[DVec2]) -> Result<Vec<DVec3>, E> {
        let mut points = vec![self.at(places[0])?];
        for &place in &places[1..] {
            let ends = [points[points.len() - 1], self.at(place)?];
            self.follow(ends, &mut points)?;
            points.push(ends[1]);
            limits::POINTS.check(points.len()).map_err(GeometryError::from)?;
        }
        Ok(points)
    }

    /// Adds the points that an edge needs between its ends.
    fn follow(&self, [from, to]: [DVec3; 2], points: &mut Vec<DVec3>) -> Result<(), E> {
        let length = in_plan(to - from).length();
        if length < 2.0 * FINEST {
            return Ok(());
        }
        self.cancel.check().map_err(GeometryError::from)?;
        // The factor keeps a round length from lying on a threshold, where two neighbours might round it differently.
        let count = 1 << ((length / (1.013 * SPACING)).log2().ceil() as u32).clamp(2, MOST_HALVINGS);
        let inner =
            (1..count).map(|step| self.at(in_plan(from.lerp(to, f64::from(step) / f64::from(count)))));
        let samples = [Ok(from)].into_iter().chain(inner).chain([Ok(to)]).collect::<Result<Vec<_>, E>>()?;
        self.halve(&samples, points)
    }

    fn halve(&self, samples: &[DVec3], points: &mut Vec<DVec3>) -> Result<(), E> {
        let last = samples.len() - 1;
        if last < 4 {
            return self.follow([samples[0], samples[last]], points);
        }
        let chord = |step: usize| samples[0].lerp(samples[last], step as f64 / last as f64).y;
        if (1..last).any(|step| (samples[step].y - chord(step)).abs() > MARGIN * self.tolerance) {
            self.halve(&samples[..=last / 2], points)?;
            points.push(samples[last / 2]);
            self.halve(&samples[last / 2..], points)?;
        }
        Ok(())
    }

    pub fn region(&self, region: &Region) -> Result<Draped, E> {
        let (corners, sides) = region.figure();
        let mut points = corners.into_iter().map(|corner| self.at(corner)).collect::<Result<Vec<_>, E>>()?;
        let mut outline = Vec::with_capacity(sides.len());
        for [from, to] in sides {
            let first = points.len() as u32;
            self.follow([points[from as usize], points[to as usize]], &mut points)?;
            let names: Vec<u32> = [from].into_iter().chain(first..points.len() as u32).chain([to]).collect();
            outline.extend(names.array_windows::<2>());
            limits::POINTS.check(points.len()).map_err(GeometryError::from)?;
        }
        let on_outline = points.len();
        let triangles = self.refined(&mut points, &outline)?.unwrap_or_else(|| {
            points.truncate(on_outline);
            let mut triangles = Vec::new();
            planar::triangulate(&outline, |name| in_plan(points[name as usize]), &mut triangles);
            triangles
        });
        Ok(Draped { points, triangles, outline })
    }

    /// Adds points within the outline until every triangle follows the ground. `None` if rounding has left the outline unsound.
    fn refined(&self, points: &mut Vec<DVec3>, outline: &[Edge]) -> Result<Option<Vec<[u32; 3]>>, E> {
        let places: Vec<DVec2> = points.iter().map(|&point| in_plan(point)).collect();
        let Some(mut delaunay) = Delaunay::new(&places, outline) else { return Ok(None) };
        let mut tried = FxHashSet::default();
        loop {
            self.cancel.check().map_err(GeometryError::from)?;
            let Some(triangles) = delaunay.inside() else { return Ok(None) };
            let before = points.len();
            for &(mut corners) in &triangles {
                let least = (0..3).min_by_key(|&corner| corners[corner]).unwrap_or(0);
                corners.rotate_left(least);
                // An insertion of this round may have done away with the triangle.
                if delaunay.has(corners)
                    && tried.insert(corners)
                    && let Some(stray) = self.stray(corners.map(|corner| points[corner as usize]))?
                    && delaunay.insert(in_plan(stray), corners[0])
                {
                    points.push(stray);
                }
            }
            limits::POINTS.check(points.len()).map_err(GeometryError::from)?;
            if points.len() == before {
                return Ok(Some(triangles));
            }
        }
    }

    /// A point of the ground that is too far from a triangle, if there is one.
    fn stray(&self, corners @ [a, b, c]: [DVec3; 3]) -> Result<Option<DVec3>, E> {
        let longest =
            planar::around(&corners).map(|[from, to]| in_plan(to - from).length()).fold(0.0, f64::max);
        let doubled_area = in_plan(b - a).perp_dot(in_plan(c - a));
        if doubled_area < FINEST * longest {
            return Ok(None);
        }
        // The middles of a coarse grid of smaller triangles come first, and those of a fine one only if they all fit.
        let fine =
            ((doubled_area.sqrt() / SPACING).max(longest / (3.0 * SPACING)).ceil() as usize).min(MOST_STEPS);
        for steps in [2].into_iter().chain((fine > 2).then_some(fine)) {
            let mut worst = (MARGIN * self.tolerance, None);
            let upright = (0..steps).flat_map(|row| {
                (0..steps - row).map(move |column| [row, column].map(|step| step as f64 + 1.0 / 3.0))
            });
            for [along, across] in upright.chain([[steps as f64 / 3.0; 2]]) {
                let flat = a + ((b - a) * along + (c - a) * across) / steps as f64;
                let point = self.at(in_plan(flat))?;
                if (point.y - flat.y).abs() > worst.0 {
                    worst = ((point.y - flat.y).abs(), Some(point));
                }
            }
            if worst.1.is_some() {
                return Ok(worst.1);
            }
        }
        Ok(None)
    }
}

impl Draped {
    /// A sheet, or with a `thickness` a solid that rises so far from it. `uv` maps the plan.
    pub fn mesh(&self, thickness: f64, uv: impl Fn(DVec2) -> DVec2) -> Mesh {
        let mut normals = vec![DVec3::ZERO; self.points.len()];
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|corner| self.points[corner as usize]);
            corners.iter().for_each(|&corner| normals[corner as usize] += (c - a).cross(b - a));
        }
        let uvs: Vec<DVec2> = self.points.iter().map(|&point| uv(in_plan(point))).collect();
        let mut builder = MeshBuilder::default();
        let mut add_skin = |lift: f64, facing: f64| {
            let first = builder.positions.len() as u32;
            for ((&point, normal), &uv) in self.points.iter().zip(&normals).zip(&uvs) {
                let position = builder.position(point + DVec3::Y * lift);
                builder.vertex(position, normal.normalize_or(DVec3::Y) * facing, uv);
            }
            for &[a, b, c] in &self.triangles {
                builder
                    .triangles
                    .push(if facing > 0.0 { [a, c, b] } else { [a, b, c] }.map(|corner| first + corner));
                builder.end_face(0);
            }
        };
        add_skin(thickness, 1.0);
        if thickness == 0.0 {
            return builder.finish(Closure::Sheet);
        }
        add_skin(0.0, -1.0);
        let below = self.points.len() as u32;
        for &[from, to] in &self.outline {
            let along = (self.points[to as usize] - self.points[from as usize]).with_y(0.0);
            let outward = DVec3::Y.cross(along).normalize_or_zero();
            let corners = [(from, 0), (to, 0), (to, below), (from, below)];
            let [a, b, c, d] =
                corners.map(|(point, layer)| builder.vertex(point + layer, outward, uvs[point as usize]));
            builder.triangles.extend([[a, b, c], [a, c, d]]);
            builder.end_face(0);
        }
        builder.finish(Closure::Solid)
    }
}
