//! The bevelled mesh: the shrunken polygons, a strip along each sharp edge, and a cap where three or more meet.

use super::corners::{Corner, Corners};
use crate::geometry::finish::polygons::Polygon;
use crate::geometry::planar::{self, Edge};
use crate::geometry::triangle::{cross, greatest_height};
use crate::geometry::{FLUSH, Mesh, MeshBuilder, Vertex, face_axes};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How far a cap's apex lies from the middles of its arcs toward the old corner. On a cube that puts it on the sphere.
const BULGE: f64 = 0.2;

/// A position with its normal for shading.
type Point = (u32, DVec3);

pub struct Built {
    pub mesh: Mesh,
    /// For each vertex.
    corner_of: Vec<usize>,
    /// The triangles of the strips and caps start here.
    first_new: usize,
}

impl Built {
    /// For two triangles that cross. A polygon's triangle may reach far, so a new one is blamed if there is one.
    pub fn corners_to_blame(&self, pair: [usize; 2]) -> impl Iterator<Item = usize> + '_ {
        let are_old = pair.iter().all(|&triangle| triangle < self.first_new);
        let blamed = pair.into_iter().filter(move |&triangle| are_old || triangle >= self.first_new);
        blamed
            .flat_map(|triangle| self.mesh.triangles[triangle])
            .map(|vertex| self.corner_of[vertex as usize])
    }
}

struct Builder<'a> {
    source: &'a Mesh,
    corners: &'a Corners,
    segments: usize,
    mesh: MeshBuilder,
    /// For each position.
    corner_at: Vec<usize>,
    /// For each sector.
    points: Vec<u32>,
    /// For each sharp side, the cross-section at its start, from its own polygon to its twin's.
    profiles: Vec<SmallVec<[Point; 2]>>,
}

pub fn build(source: &Mesh, corners: &Corners, segments: usize) -> Built {
    let mut builder = Builder {
        source,
        corners,
        segments,
        mesh: MeshBuilder { positions: corners.polygons.positions.clone(), ..MeshBuilder::default() },
        corner_at: vec![0; corners.polygons.positions.len()],
        points: Vec::with_capacity(corners.sectors.len()),
        profiles: vec![SmallVec::new(); corners.is_sharp.len()],
    };
    for sector in &corners.sectors {
        let point = builder.position(sector.corner, sector.retreat * corners.corners[sector.corner].width);
        builder.points.push(point);
    }
    corners.polygons.polygons.iter().for_each(|polygon| builder.add_polygon(polygon));
    let first_new = builder.mesh.triangles.len();
    for (index, corner) in corners.corners.iter().enumerate() {
        builder.add_corner(index, corner);
    }
    corners.sharp_sides().for_each(|side| builder.add_strip(side));
    let corner_of =
        builder.mesh.vertices.iter().map(|vertex| builder.corner_at[vertex.position as usize]).collect();
    builder.mesh.drop_unused_positions();
    Built { mesh: builder.mesh.finish_like(source), corner_of, first_new }
}

impl<'a> Builder<'a> {
    /// At an offset from a corner. A corner of no width has only its old position.
    fn position(&mut self, corner: usize, offset: DVec3) -> u32 {
        let Corner { position, width, .. } = self.corners.corners[corner];
        if width == 0.0 {
            self.corner_at[position as usize] = corner;
            return position;
        }
        self.corner_at.push(corner);
        self.mesh.position(self.at(position) + offset)
    }

    fn at(&self, position: u32) -> DVec3 {
        self.mesh.positions[position as usize]
    }

    fn polygon(&self, side: usize) -> &'a Polygon {
        &self.corners.polygons.polygons[self.corners.polygons.sides[side].polygon]
    }

    /// Where a side now starts.
    fn start(&self, side: usize) -> Point {
        (self.points[self.corners.sector_of[side]], self.corners.polygons.sides[side].normal.as_dvec3())
    }

    fn vertex(&mut self, (position, normal): Point, like: &Polygon) -> u32 {
        let uv = self.source.uv_at(like.sample, self.at(position));
        self.mesh.vertices.push(Vertex { position, normal: normal.normalize_or(like.normal).as_vec3(), uv });
        self.mesh.vertices.len() as u32 - 1
    }

    /// Adds triangles as one face if they are flat, and otherwise as one each.
    fn add_faces(&mut self, triangles: &[[u32; 3]], is_flat: bool, slot: u32) {
        for &triangle in triangles {
            self.mesh.triangles.push(triangle);
            if !is_flat {
                self.mesh.end_face(slot);
            }
        }
        self.mesh.end_face(slot);
    }

    fn add_polygon(&mut self, polygon: &Polygon) {
        let sides = &self.corners.polygons.sides;
        let edges: Vec<Edge> =
            polygon.sides.iter().map(|&side| [side, sides[side].next].map(|end| self.start(end).0)).collect();
        let Some(origin) = edges.first().map(|edge| self.at(edge[0])) else { return };
        let axes = face_axes(polygon.normal);
        let flat = |position: u32| DVec2::from(axes.map(|axis| axis.dot(self.at(position) - origin)));
        let mut triangles = Vec::with_capacity(edges.len());
        planar::triangulate(&edges, flat, &mut triangles);
        let is_flat =
            greatest_height(edges.iter().map(|edge| self.at(edge[0])), origin, polygon.normal) < FLUSH / 10.0;
        let starts: Vec<Point> = polygon.sides.iter().map(|&side| self.start(side)).collect();
        let vertices: FxHashMap<u32, u32> =
            starts.into_iter().map(|point| (point.0, self.vertex(point, polygon))).collect();
        triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner = vertices[corner]);
        self.add_faces(&triangles, is_flat, polygon.slot);
    }

    /// A triangle or a quadrilateral, whose neighbouring points may be the same.
    fn add_facet(&mut self, ring: &[Point], like: &Polygon) {
        let mut ring: SmallVec<[Point; 4]> =
            planar::around(ring).filter(|[own, next]| own.0 != next.0).map(|[own, _]| own).collect();
        if ring.len() < 3 {
            return;
        }
        let halves = |ring: &[Point]| {
            [[0, 1, 2], [0, 2, ring.len() - 1]]
                .map(|corners| cross(corners.map(|corner| self.at(ring[corner].0))))
        };
        let agreement = |[a, b]: [DVec3; 2]| a.normalize_or_zero().dot(b.normalize_or_zero());
        if let [a, b, c, d] = ring[..]
            && agreement(halves(&[b, c, d, a])) > agreement(halves(&ring)) + 1e-9
        {
            ring.rotate_left(1);
        }
        let normal = halves(&ring).iter().sum::<DVec3>().normalize_or(like.normal);
        let points = ring.iter().map(|point| self.at(point.0));
        let is_flat = greatest_height(points, self.at(ring[0].0), normal) < FLUSH / 10.0;
        let is_round = self.segments > 1;
        let vertices: SmallVec<[u32; 4]> = ring
            .iter()
            .map(|&(position, own)| self.vertex((position, if is_round { own } else { normal }), like))
            .collect();
        let fan: SmallVec<[[u32; 3]; 2]> =
            vertices[1..].windows(2).map(|pair| [vertices[0], pair[0], pair[1]]).collect();
        self.add_faces(&fan, is_flat, like.slot);
    }

    fn add_corner(&mut self, index: usize, corner: &Corner) {
        let sharp: SmallVec<[usize; 4]> =
            corner.sides.iter().copied().filter(|&side| self.corners.is_sharp[side]).collect();
        for &side in &sharp {
            self.profiles[side] = self.profile(index, side, sharp.len() > 2);
        }
        match sharp[..] {
            _ if corner.width == 0.0 => {}
            // A mitre: both strips end on the same points.
            [one, other] => {
                for step in 0..=self.segments {
                    self.profiles[other][step].0 = self.profiles[one][self.segments - step].0;
                }
            }
            _ => self.add_cap(index, &sharp),
        }
    }

    /// A circular arc that touches both polygons, sheared to pass through the points that they have drawn back to.
    fn profile(&mut self, corner: usize, side: usize, is_capped: bool) -> SmallVec<[Point; 2]> {
        let polygons = &self.corners.polygons;
        let across = polygons.sides[side].twin.map_or(side, |twin| polygons.sides[twin].next);
        let [left, right] = [side, across].map(|side| self.corners.shift(side));
        let along = polygons.direction(side);
        let on_edge = if is_capped { along * along.dot(left + right) / 2.0 } else { DVec3::ZERO };
        let turn = polygons.normal(side).angle_between(polygons.normal(across)).min(3.1);
        let [first, last] = [side, across].map(|side| self.start(side));
        let mut profile = SmallVec::from_slice(&[first]);
        for step in 1..self.segments {
            let turned = turn * step as f64 / self.segments as f64;
            let [to_left, to_right] =
                [turn - turned, turned].map(|angle| (1.0 - angle.cos()) / (1.0 - turn.cos()));
            let offset = on_edge + (left - on_edge) * to_left + (right - on_edge) * to_right;
            let normal = first.1 * (turn - turned).sin() + last.1 * turned.sin();
            profile.push((self.position(corner, offset), normal.normalize_or(first.1)));
        }
        profile.push(last);
        profile
    }

    /// Each half has the paint of the polygon beside it, and a middle one that of the larger.
    fn add_strip(&mut self, side: usize) {
        let Some(twin) = self.corners.polygons.sides[side].twin.filter(|&twin| side < twin) else { return };
        let [left, right] = [side, twin].map(|side| self.polygon(side));
        for step in 0..self.segments {
            let start = &self.profiles[side][step..];
            let end = &self.profiles[twin][self.segments - step - 1..];
            let is_left = (2 * step + 1, left.area < right.area) <= (self.segments, false);
            self.add_facet(&[end[1], start[0], start[1], end[0]], if is_left { left } else { right });
        }
    }

    fn add_cap(&mut self, corner: usize, sharp: &[usize]) {
        let polygons = sharp.iter().map(|&side| self.polygon(side));
        let Some(like) = polygons.max_by(|a, b| a.area.total_cmp(&b.area)) else { return };
        let rim: Vec<Point> =
            sharp.iter().flat_map(|&side| self.profiles[side][1..].iter().rev()).copied().collect();
        if rim.len() == 3 {
            return self.add_facet(&rim, like);
        }
        let tip = self.at(self.corners.corners[corner].position);
        let middles = sharp.iter().flat_map(|&side| {
            [self.segments / 2, self.segments.div_ceil(2)]
                .map(|step| self.at(self.profiles[side][step].0) - tip)
        });
        let base = middles.sum::<DVec3>() / (2 * sharp.len()) as f64;
        let apex = if self.segments > 1 { base * (1.0 - BULGE) } else { base };
        let axis = rim.iter().map(|point| point.1).sum::<DVec3>().normalize_or(like.normal);

        // Rings close in on the apex along parabolas that are square to the axis there.
        let rings = self.segments / 2;
        let mut outer = rim.clone();
        for ring in 1..rings {
            let left = 1.0 - ring as f64 / rings as f64;
            let drawn_in = |&(position, normal): &Point| {
                let outward = self.at(position) - tip - apex;
                let drop = axis * axis.dot(outward);
                let offset = apex + (outward - drop) * left + drop * left * left;
                (self.position(corner, offset), axis.lerp(normal, left))
            };
            let inner: Vec<Point> = rim.iter().map(drawn_in).collect();
            for ([a, b], [d, c]) in planar::around(&outer).zip(planar::around(&inner)) {
                self.add_facet(&[a, b, c, d], like);
            }
            outer = inner;
        }
        let apex = (self.position(corner, apex), axis);
        planar::around(&outer).for_each(|[a, b]| self.add_facet(&[a, b, apex], like));
    }
}
