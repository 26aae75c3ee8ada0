//! Dividing a loft's skin, or a flat face, into rows and columns of panels.

use super::loft::{self, Level};
use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::outline::cumulative_shares;
use crate::geometry::outline::sampling::how_many;
use crate::geometry::triangle::cross;
use crate::geometry::{Closure, FLUSH, Mesh, MeshBuilder, Region, Result, planar, skeleton};
use glam::{DAffine3, DVec2, DVec3};

/// In degrees. No panel spans a point of an outline that turns by more.
const CORNER: f64 = 20.0;

/// In degrees. A straight side that is long enough for several panels ends where the outline turns by more.
const BEND: f64 = 2.0;

/// One row round a skin.
pub struct Row {
    /// The one on which it stands.
    pub section: usize,
    /// For each ring, the foot and the head of each joint between panels.
    pub joints: Vec<Vec<[DVec3; 2]>>,
    /// No row stands on it.
    pub is_last: bool,
}

/// The panels are as near to `size` as fits. Between steps all rows have the same columns, so joints run through.
pub fn rows(sections: &[(&Region, DAffine3)], size: DVec2) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut panels: usize = 0;
    for levels in loft::levels_by_run(sections)? {
        let rings = (0..levels[0].rings.len()).map(|ring| joints(&levels, ring, size.x));
        let rings = rings.collect::<Result<Vec<_>>>()?;
        for (index, level) in levels[..levels.len() - 1].iter().enumerate() {
            let edges = |ring: usize| rings[ring][index].iter().zip(&rings[ring][index + 1]);
            let rises: Vec<f64> = edges(0).map(|(foot, head)| foot.distance(*head)).collect();
            let count = how_many(rises.iter().sum::<f64>() / rises.len() as f64, size.y);
            let columns: usize = rings.iter().map(|ring| ring[index].len()).sum();
            panels = panels.saturating_add(count.saturating_mul(columns));
            limits::ITEMS.check(panels)?;
            for row in 0..count {
                let shares = [row, row + 1].map(|row| row as f64 / count as f64);
                let joint = |(foot, head): (&DVec3, &DVec3)| shares.map(|share| foot.lerp(*head, share));
                rows.push(Row {
                    section: level.section,
                    joints: (0..rings.len()).map(|ring| edges(ring).map(joint).collect()).collect(),
                    is_last: index + 2 == levels.len() && row + 1 == count,
                });
            }
        }
    }
    Ok(rows)
}

/// For each level, where the joints cross one of its rings.
fn joints(levels: &[Level], ring: usize, width: f64) -> Result<Vec<Vec<DVec3>>> {
    let rings: Vec<&[DVec3]> = levels.iter().map(|level| &level.rings[ring][..]).collect();
    let corners = matched_corners(&rings, width);
    let mut joints = vec![Vec::new(); rings.len()];
    for side in 0..corners[0].len() {
        let line = |(ring, corners): (&&[DVec3], &Vec<usize>)| {
            let end = corners.get(side + 1).copied().unwrap_or(corners[0] + ring.len());
            (corners[side]..=end).map(|point| ring[point % ring.len()]).collect()
        };
        let lines: Vec<Vec<DVec3>> = rings.iter().zip(&corners).map(line).collect();
        let length = lines.iter().flat_map(|line| lengths(line)).sum::<f64>() / lines.len() as f64;
        // It takes three panels to go round.
        let count = how_many(length, width).max(3_usize.div_ceil(corners[0].len()));
        limits::ITEMS.check((joints[0].len().saturating_add(count)).saturating_mul(rings.len() - 1))?;
        for (joints, line) in joints.iter_mut().zip(&lines) {
            joints.extend(evenly_along(line, count));
        }
    }
    Ok(joints)
}

/// The same number of corners for each ring, and at least one.
fn matched_corners(rings: &[&[DVec3]], width: f64) -> Vec<Vec<usize>> {
    let is_corner = |ring: &[DVec3], at: usize| {
        let [before, after] = [ring.len() - 1, 1].map(|step| ring[(at + step) % ring.len()]);
        let sides = [ring[at] - before, after - ring[at]];
        let ends_a_long_side = sides.iter().any(|side| how_many(side.length(), width) > 1);
        sides[0].angle_between(sides[1]).to_degrees() > if ends_a_long_side { BEND } else { CORNER } + 1e-6
    };
    let count = rings[0].len();
    let corners: Vec<Vec<usize>> = if rings.iter().all(|ring| ring.len() == count) {
        let shared = (0..count).filter(|&at| rings.iter().any(|ring| is_corner(ring, at))).collect();
        vec![shared; rings.len()]
    } else {
        rings.iter().map(|ring| (0..ring.len()).filter(|&at| is_corner(ring, at)).collect()).collect()
    };
    let do_match = corners.iter().all(|own| !own.is_empty() && own.len() == corners[0].len());
    if do_match { corners } else { vec![vec![0]; rings.len()] }
}

fn lengths(line: &[DVec3]) -> impl Iterator<Item = f64> {
    line.windows(2).map(|ends| ends[0].distance(ends[1]))
}

/// From its start, and without its end.
fn evenly_along(line: &[DVec3], count: usize) -> impl Iterator<Item = DVec3> {
    let shares = cumulative_shares(lengths(line));
    (0..count).map(move |step| {
        let share = step as f64 / count as f64;
        let next = shares.partition_point(|&reached| reached <= share);
        line[next - 1].lerp(line[next], (share - shares[next - 1]) / (shares[next] - shares[next - 1]))
    })
}

/// A four-sided panel, which may be warped. It starts at the bottom left, and runs counter-clockwise from outside.
#[derive(Clone, Copy)]
pub struct Quad(pub [DVec3; 4]);

impl Quad {
    pub fn normal(self) -> DVec3 {
        let [a, b, c, d] = self.0;
        (c - a).cross(d - b).normalize_or(DVec3::Z)
    }

    /// At the middle of its bottom edge, with +Z out.
    pub fn frame(self) -> DAffine3 {
        let [a, b, ..] = self.0;
        let out = self.normal();
        let right = (b - a).reject_from_normalized(out).normalize_or(out.any_orthonormal_vector());
        DAffine3::from_cols(right, out.cross(right), out, a.midpoint(b))
    }

    /// How far its last corner lies from the plane of the others.
    pub fn warp(self) -> f64 {
        let [a, b, c, d] = self.0;
        cross([a, b, c]).normalize_or_zero().dot(d - a).abs()
    }

    /// As it is seen from the front.
    pub fn area(self) -> f64 {
        let [a, b, c, d] = self.0;
        (c - a).cross(d - b).length() / 2.0
    }

    /// With half its thickness on each side.
    pub fn solid(self, thickness: f64) -> Mesh {
        let half = self.normal() * thickness / 2.0;
        let positions = [half, -half].map(|shift| self.0.map(|corner| corner + shift));
        let mut builder = MeshBuilder { positions: positions.as_flattened().into(), ..Default::default() };
        let edges = planar::ring_edges(0, 4).map(|[from, to]| [to, from, 4 + from, 4 + to]);
        for facet in [[0, 1, 2, 3], [5, 4, 7, 6]].into_iter().chain(edges) {
            builder.sharp_facet(facet, [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y]);
        }
        builder.finish(Closure::Solid)
    }
}

/// Equal cells over the extent of a face.
pub struct Cells {
    min: DVec2,
    size: DVec2,
    pub columns: usize,
    pub rows: usize,
}

impl Cells {
    /// They are as near to `size` as fits.
    pub fn over(face: &Region, size: DVec2) -> Result<Self> {
        let [min, max] = face.extent();
        let [columns, rows] = [0, 1].map(|axis| how_many(max[axis] - min[axis], size[axis]));
        limits::ITEMS.check(columns.saturating_mul(rows))?;
        Ok(Self { min, size: (max - min) / DVec2::new(columns as f64, rows as f64), columns, rows })
    }

    /// Each as its column and its row.
    pub fn places(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.rows).flat_map(|row| (0..self.columns).map(move |column| [column, row]))
    }

    /// The least and the greatest corner of one.
    pub fn extent(&self, [column, row]: [usize; 2]) -> [DVec2; 2] {
        [0, 1].map(|end| self.min + self.size * DVec2::new((column + end) as f64, (row + end) as f64))
    }

    /// Bars of a width between the cells, and within the face's outline.
    pub fn bars(&self, face: &Region, width: f64, cancel: &Cancel) -> Result<Option<Region>> {
        let inner = skeleton::offset(face, -width, cancel)?;
        let Some(inner) = inner.filter(|_| self.size.min_element() > width + 2.0 * FLUSH) else {
            return Ok(Some(face.clone()));
        };
        let light = |place| {
            let [min, max] = self.extent(place);
            Region::between(face.plane, min + width / 2.0, max - width / 2.0)
        };
        let lights: Vec<Region> = [inner].into_iter().chain(self.places().map(light)).collect();
        let lights = combine_regions(&lights, Operation::Intersect)?;
        combine_regions(&[face.clone()].into_iter().chain(lights).collect::<Vec<_>>(), Operation::Subtract)
    }
}
