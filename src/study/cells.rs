//! Dividing a surface into the cells at which it is sampled.

use super::light::Sample;
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::base::memo::Memoised;
use crate::base::{limits, memory};
use crate::geometry::mesh::MeshBuilder;
use crate::geometry::{Closure, Mesh, Plane, Region, Result, face_axes, planar, triangle};
use crate::shape::{Geometry, Keyed};
use glam::{DAffine3, DMat3, DVec2, DVec3};
use indexmap::IndexMap;
use rayon::prelude::*;
use smallvec::SmallVec;
use std::sync::Arc;

/// A share of a cell that is only rounding.
const NOTHING: f64 = 1e-9;

/// Rounding a normal times this sorts it into one of 26 directions, some 45° apart.
const NORMAL_BINS: f64 = 1.4;

/// Convex, and counter-clockwise.
type Polygon = SmallVec<[DVec2; 7]>;

/// In their item's frame.
pub struct Cells {
    key: Digest,
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub sample: Sample,
    pub area: f64,
    outline: Outline,
}

enum Outline {
    /// A rectangle of this size about the sample, along its face's axes.
    Whole(DVec2),
    Triangles(Vec<[DVec3; 3]>),
}

/// One flat face, with the grid that covers it.
struct Grid {
    /// From the plane of the face, in which the grid starts at the origin.
    frame: DAffine3,
    triangles: Vec<Polygon>,
    counts: DVec2,
    step: DVec2,
}

impl Cells {
    /// With a `size` of 0, each face is one cell. `key` must stand for the arguments.
    pub fn of(mesh: &Mesh, stretch: &DAffine3, size: f64, key: Digest, cancel: &Cancel) -> Result<Self> {
        let mut cells = Vec::new();
        let mut small = IndexMap::<_, Vec<Cell>, rustc_hash::FxBuildHasher>::default();
        for face in 0..mesh.faces.len() {
            cancel.check()?;
            let placed = |index| mesh.points(index).map(|point| stretch.transform_point3(point));
            let Some(whole) = Cell::of(mesh.face_triangles(face).map(placed).collect()) else { continue };
            match Grid::over(&whole, size) {
                Some(grid) => cells.extend(grid.cells(cancel)?),
                None if size == 0.0 => cells.push(whole),
                // Ground and round things have many faces to a cell. Those that face alike share one.
                None if whole.area < size * size / 2.0 => {
                    let Sample { point, normal } = whole.sample;
                    let place = (
                        (point / size + 1e-6).floor().as_i64vec3(),
                        (NORMAL_BINS * normal).round().as_ivec3(),
                    );
                    small.entry(place).or_default().push(whole.sampled_within());
                }
                None => cells.push(whole.sampled_within()),
            }
            limits::STUDY_CELLS.check(cells.len() + small.len())?;
        }
        cells.extend(small.into_values().filter_map(Cell::joined));
        Ok(Self { key, cells })
    }

    /// For each cell, its shape and where that lies. Equal rectangles share one.
    pub fn shapes(&self) -> impl Iterator<Item = (Geometry, DAffine3)> {
        let mut rectangle = (DVec2::ZERO, Geometry::None);
        self.cells.iter().enumerate().map(move |(index, cell)| {
            let frame = frame_at(cell.sample);
            match &cell.outline {
                Outline::Whole(size) => {
                    if rectangle.0 != *size {
                        rectangle = (*size, Region::rectangle(Plane::Wall, *size).into());
                    }
                    (rectangle.1.clone(), frame)
                }
                Outline::Triangles(triangles) => {
                    let sheet =
                        Keyed::new(Digest::of(&(self.key, index)), sheet(triangles, &frame.inverse()));
                    (Geometry::Mesh(sheet), frame)
                }
            }
        })
    }
}

impl Memoised for Arc<Cells> {
    fn claim_bytes(&self) -> usize {
        let triangles = self.cells.iter().map(|cell| size_of_val(cell.triangles()));
        memory::of_vec(&self.cells) + triangles.sum::<usize>()
    }
}

impl Cell {
    /// Of triangles in one plane, sampled at their centroid. `None` if they have no area.
    fn of(triangles: Vec<[DVec3; 3]>) -> Option<Self> {
        let start = triangles.first()?[0];
        let mut cross = DVec3::ZERO;
        let mut moment = DVec3::ZERO;
        let mut weight = 0.0;
        for &corners in &triangles {
            let own = triangle::cross(corners);
            cross += own;
            moment += corners.map(|corner| corner - start).iter().sum::<DVec3>() * own.length();
            weight += own.length();
        }
        let sample = Sample { point: start + moment / (3.0 * weight), normal: cross.try_normalize()? };
        Some(Self { sample, area: weight / 2.0, outline: Outline::Triangles(triangles) })
    }

    fn triangles(&self) -> &[[DVec3; 3]] {
        match &self.outline {
            Outline::Whole(_) => &[],
            Outline::Triangles(triangles) => triangles,
        }
    }

    /// Their centroid may be under the surface, so the sample is that of the one nearest to it.
    fn joined(cells: Vec<Self>) -> Option<Self> {
        let area: f64 = cells.iter().map(|cell| cell.area).sum();
        let centroid = cells.iter().map(|cell| cell.sample.point * cell.area).sum::<DVec3>() / area;
        let gap = |sample: &Sample| sample.point.distance_squared(centroid);
        let sample = cells.iter().map(|cell| cell.sample).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        let triangles = cells.iter().flat_map(Self::triangles).copied().collect();
        Some(Self { sample, area, outline: Outline::Triangles(triangles) })
    }

    /// The centroid of a cell with a hole or a notch may lie in whatever stands there.
    pub fn is_sampled_outside(&self) -> bool {
        let misses =
            |corners| triangle::to_triangle_squared(self.sample.point, corners) > NOTHING * self.area;
        self.triangles().len() > 1 && self.triangles().iter().all(misses)
    }

    fn sampled_within(mut self) -> Self {
        let size = |corners: &&[DVec3; 3]| triangle::cross(**corners).length();
        let largest = self.triangles().iter().max_by(|a, b| size(a).total_cmp(&size(b)));
        if let Some(largest) = largest.filter(|_| self.is_sampled_outside()) {
            self.sample.point = largest.iter().sum::<DVec3>() / 3.0;
        }
        self
    }
}

impl Grid {
    /// `None` if the face is only one cell.
    fn over(face: &Cell, size: f64) -> Option<Self> {
        if size == 0.0 {
            return None;
        }
        let frame = frame_at(face.sample);
        let flat = |point: DVec3| frame.matrix3.transpose_mul_vec3(point - frame.translation).truncate();
        let [min, max] = planar::extent(face.triangles().as_flattened().iter().map(|&point| flat(point)));
        // A side of just two and a half cells must not have three when it is turned one way and two the other.
        let counts = ((max - min) / size + 1e-6).round().max(DVec2::ONE);
        let polygon = |corners: &[DVec3; 3]| corners.iter().map(|&corner| flat(corner) - min).collect();
        (counts != DVec2::ONE).then(|| Self {
            frame: frame * DAffine3::from_translation(min.extend(0.0)),
            triangles: face.triangles().iter().map(polygon).collect(),
            counts,
            step: (max - min) / counts,
        })
    }

    fn cells(&self, cancel: &Cancel) -> Result<Vec<Cell>> {
        limits::STUDY_CELLS.check(self.counts.max_element() as usize)?;
        let row = |row: usize| Ok(cancel.check().map(|()| self.row(row))?);
        let rows: Vec<Vec<Cell>> =
            (0..self.counts.y as usize).into_par_iter().map(row).collect::<Result<_>>()?;
        Ok(rows.into_iter().flatten().collect())
    }

    fn row(&self, row: usize) -> Vec<Cell> {
        let mut pieces: Vec<(usize, Polygon)> = Vec::new();
        for strip in self.triangles.iter().filter_map(|triangle| self.clipped(triangle, 1, row)) {
            let [first, last] =
                planar::extent(strip.iter().copied()).map(|end| (end.x / self.step.x) as usize);
            pieces
                .extend((first..=last).filter_map(|column| Some((column, self.clipped(&strip, 0, column)?))));
        }
        pieces.sort_by_key(|piece| piece.0);
        pieces.chunk_by(|a, b| a.0 == b.0).filter_map(|pieces| self.cell(row, pieces)).collect()
    }

    fn cell(&self, row: usize, pieces: &[(usize, Polygon)]) -> Option<Cell> {
        let lifted = |point: DVec2| self.frame.transform_point3(point.extend(0.0));
        let area = self.step.element_product();
        let share = pieces.iter().map(|(_, piece)| planar::ring_area(piece)).sum::<f64>() / area;
        if share > 1.0 - NOTHING {
            let centre = (DVec2::new(pieces[0].0 as f64, row as f64) + 0.5) * self.step;
            let sample = Sample { point: lifted(centre), normal: self.frame.z_axis };
            return Some(Cell { sample, area, outline: Outline::Whole(self.step) });
        }
        let fans = pieces.iter().flat_map(|(_, piece)| {
            (2..piece.len()).map(|last| [piece[0], piece[last - 1], piece[last]].map(lifted))
        });
        let triangles = fans.filter(|corners| triangle::cross(*corners).length() > NOTHING * area).collect();
        let part = Cell::of(triangles)?.sampled_within();
        Some(Cell { sample: Sample { normal: self.frame.z_axis, ..part.sample }, ..part })
    }

    /// What lies in one column, for the axis 0, or in one row.
    fn clipped(&self, polygon: &Polygon, axis: usize, index: usize) -> Option<Polygon> {
        let [low, high] = [index, index + 1].map(|line| line as f64 * self.step[axis]);
        let above = kept(polygon, |point| point[axis] - low);
        Some(kept(&above, |point| high - point[axis])).filter(|left| left.len() > 2)
    }
}

/// The part in which an affine `height` is not negative.
fn kept(polygon: &Polygon, height: impl Fn(DVec2) -> f64) -> Polygon {
    let mut left = Polygon::new();
    for [from, to] in planar::around(polygon) {
        let [start, end] = [from, to].map(&height);
        left.extend((start >= 0.0).then_some(from));
        left.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
    }
    left
}

/// With +Z out of the surface.
fn frame_at(Sample { point, normal }: Sample) -> DAffine3 {
    let [right, up] = face_axes(normal);
    DAffine3::from_mat3_translation(DMat3::from_cols(right, up, normal), point)
}

fn sheet(triangles: &[[DVec3; 3]], matrix: &DAffine3) -> Mesh {
    let mut builder = MeshBuilder::default();
    for corners in triangles.iter().map(|corners| corners.map(|corner| matrix.transform_point3(corner))) {
        let normal = triangle::cross(corners).normalize_or(DVec3::Z);
        let vertices = corners.map(|corner| {
            let position = builder.position(corner);
            builder.vertex(position, normal, DVec2::ZERO)
        });
        builder.triangles.push(vertices);
        builder.end_face(0);
    }
    builder.finish(Closure::Sheet)
}
