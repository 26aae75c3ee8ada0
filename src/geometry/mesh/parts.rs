//! A mesh taken apart: into flat faces, creases and connected pieces.

use super::builder::MeshBuilder;
use super::data::{Closure, Mesh};
use super::topology::connected_positions;
use crate::geometry::planar::{self, Edge, reversed};
use crate::geometry::triangle::{greatest_height, winding_from_above};
use crate::geometry::{Bounds, Bvh, FLUSH, Partition};
use glam::DVec3;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Faces that adjoin in one plane, taken together.
pub struct FlatFace {
    pub normal: DVec3,
    pub slot: u32,
    /// Counter-clockwise from outside. It may be in several pieces.
    pub outline: Vec<Edge>,
}

/// A straight run along which two flat faces meet.
pub struct Crease {
    pub ends: [DVec3; 2],
    /// Of the faces on its left and its right.
    pub normals: [DVec3; 2],
}

impl Crease {
    /// By which the surface turns, in degrees: positive on a ridge.
    pub fn angle(&self) -> f64 {
        let [left, right] = self.normals;
        left.cross(right).dot((self.ends[1] - self.ends[0]).normalize()).atan2(left.dot(right)).to_degrees()
    }
}

/// For each edge of any of the outlines, which one it is in.
fn owners<'a>(outlines: impl Iterator<Item = &'a Vec<Edge>>) -> FxHashMap<Edge, usize> {
    outlines.enumerate().flat_map(|(owner, edges)| edges.iter().map(move |&edge| (edge, owner))).collect()
}

impl Mesh {
    pub fn flat_faces(&self) -> Vec<FlatFace> {
        let outlines: Vec<Vec<Edge>> = (0..self.faces.len()).map(|face| self.outline(face)).collect();
        let planes: Vec<(DVec3, DVec3)> = (0..self.faces.len()).map(|face| self.face_centre(face)).collect();
        let are_coplanar = |a: usize, b: usize| {
            let [small, large] = if planes[a].1.length() < planes[b].1.length() { [a, b] } else { [b, a] };
            let corners = outlines[small].iter().map(|edge| self.positions[edge[0] as usize]);
            let (centre, normal) = (planes[large].0, planes[large].1.normalize_or_zero());
            planes[small].1.normalize_or_zero().dot(normal) > 0.999
                && greatest_height(corners, centre, normal) < FLUSH + 2.0 * self.tolerance
        };
        let owners = owners(outlines.iter());
        let mut sets = Partition::new(outlines.len());
        for (face, edge) in
            outlines.iter().enumerate().flat_map(|(face, edges)| edges.iter().map(move |edge| (face, edge)))
        {
            if let Some(&other) =
                owners.get(&reversed(*edge)).filter(|&&other| face < other && are_coplanar(face, other))
            {
                sets.join(face as u32, other as u32);
            }
        }
        let whole = |set: Vec<u32>| {
            let mut outline: Vec<Edge> =
                set.iter().flat_map(|&face| &outlines[face as usize]).copied().collect();
            planar::cancel(&mut outline);
            let normal = set.iter().map(|&face| planes[face as usize].1).sum::<DVec3>().try_normalize()?;
            Some(FlatFace { normal, slot: self.faces[set[0] as usize].slot, outline })
        };
        sets.sets().into_iter().filter_map(whole).collect()
    }

    /// Each is given once. The open border of a sheet is none.
    pub fn creases(&self) -> Vec<Crease> {
        let faces = self.flat_faces();
        let owners = owners(faces.iter().map(|face| &face.outline));
        let mut between = IndexMap::<[usize; 2], Vec<Edge>, FxBuildHasher>::default();
        for (left, face) in faces.iter().enumerate() {
            for &edge in &face.outline {
                if let Some(&right) = owners.get(&reversed(edge)).filter(|&&right| left < right) {
                    between.entry([left, right]).or_default().push(edge);
                }
            }
        }
        // Two planes meet in one line, so every chain of edges between two faces is straight.
        let runs = between.into_iter().flat_map(|(pair, edges)| {
            let normals = pair.map(|face| faces[face].normal);
            planar::chains(&edges).into_iter().map(move |chain| Crease {
                ends: [chain[0], chain[chain.len() - 1]].map(|end| self.positions[end as usize]),
                normals,
            })
        });
        runs.filter(|crease| crease.ends[0].distance(crease.ends[1]) > FLUSH).collect()
    }

    /// The connected parts. A cavity stays with the part around it.
    pub fn pieces(&self) -> Vec<Self> {
        let mut connected = connected_positions(self);
        let mut shells = IndexMap::<u32, Vec<usize>, FxBuildHasher>::default();
        for triangle in 0..self.triangles.len() {
            shells.entry(connected.first(self.corners(triangle)[0])).or_default().push(triangle);
        }
        let volume = |shell: &[usize]| {
            let apex = self.points(shell[0])[0];
            shell
                .iter()
                .map(|&triangle| (self.points(triangle)[0] - apex).dot(self.cross(triangle)))
                .sum::<f64>()
        };
        let is_solid = self.closure != Closure::Sheet;
        let (cavities, mut parts): (Vec<_>, Vec<_>) =
            shells.into_values().partition(|shell| is_solid && volume(shell) < 0.0);
        let volumes: Vec<f64> = parts.iter().map(|part| volume(part)).collect();
        let tree = Bvh::new(
            parts.iter().map(|part| Bounds::of(part.iter().flat_map(|&triangle| self.points(triangle)))),
        );
        let host = |cavity: &Vec<usize>| {
            let probe = self.points(cavity[0])[0];
            let mut around = Vec::new();
            tree.touching(&Bounds::of([probe]), |part| around.push(part));
            around.sort_unstable_by(|&a, &b| volumes[a].total_cmp(&volumes[b]));
            let (largest, others) = around.split_last()?;
            let holds = |part: &&usize| {
                parts[**part]
                    .iter()
                    .map(|&triangle| winding_from_above(self.points(triangle), probe))
                    .sum::<i32>()
                    > 0
            };
            Some(*others.iter().find(holds).unwrap_or(largest))
        };
        let hosts: Vec<Option<usize>> = cavities.iter().map(host).collect();
        for (host, cavity) in hosts.into_iter().zip(cavities) {
            match host {
                Some(host) => parts[host].extend(cavity),
                None => parts.push(cavity),
            }
        }
        let piece = |mut part: Vec<usize>| {
            part.sort_unstable();
            self.excerpt(&part).finish_like(self)
        };
        parts.into_iter().map(piece).collect()
    }

    /// Some of its triangles, given in rising order, at the cost of those alone.
    pub fn excerpt(&self, triangles: &[usize]) -> MeshBuilder {
        let mut builder = MeshBuilder::default();
        let mut positions = FxHashMap::default();
        let mut vertices = FxHashMap::default();
        for part in triangles.chunk_by(|&a, &b| self.face_of(a) == self.face_of(b)) {
            for &triangle in part {
                let corners = self.triangles[triangle].map(|index| {
                    *vertices.entry(index).or_insert_with(|| {
                        let mut vertex = self.vertices[index as usize];
                        let point = self.positions[vertex.position as usize];
                        vertex.position =
                            *positions.entry(vertex.position).or_insert_with(|| builder.position(point));
                        builder.vertices.push(vertex);
                        builder.vertices.len() as u32 - 1
                    })
                });
                builder.triangles.push(corners);
            }
            builder.end_face(self.faces[self.face_of(part[0])].slot);
        }
        builder
    }
}
