//! Sorting loose triangles into solids and sheets: welding cracks, agreeing on windings, and finding cavities.

use super::soup::Soup;
use super::{Skipped, joining};
use crate::field::Solid;
use crate::geometry::planar::{self, Edge};
use crate::geometry::{Bounds, Closure, FLUSH, Face, Mesh, MeshBuilder, Partition, Vertex, bvh::Bvh};
use crate::shape::Material;
use glam::{DAffine3, DVec3};
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// Numbers in files have about seven digits, so this share of a model's size is noise.
const NOISE: f64 = 1e-6;
/// Half the smallest feature that a boolean must keep.
const MOST_SLACK: f64 = 5e-5;
const NONE: u32 = u32::MAX;

pub struct Piece {
    pub name: SmolStr,
    pub mesh: Mesh,
    pub materials: Vec<Option<Material>>,
}

pub struct Sorted {
    pub pieces: Vec<Piece>,
    pub open_edges: usize,
}

/// A side of a triangle: its ends in rising order, its triangle, and in the lowest bit whether it runs that way.
type Side = (Edge, u32);

impl Soup {
    fn corners(&self, triangle: usize) -> [u32; 3] {
        self.triangles[triangle].map(|vertex| self.vertices[vertex as usize].position)
    }

    fn points(&self, triangle: u32) -> [DVec3; 3] {
        self.corners(triangle as usize).map(|corner| self.positions[corner as usize])
    }

    fn is_collapsed(&self, triangle: usize) -> bool {
        let [a, b, c] = self.corners(triangle);
        a == b || b == c || c == a
    }

    /// In order, so that those of one edge lie together.
    fn sides(&self) -> Vec<Side> {
        let mut sides = Vec::with_capacity(3 * self.triangles.len());
        for triangle in (0..self.triangles.len()).filter(|&triangle| !self.is_collapsed(triangle)) {
            sides.extend(
                planar::around(&self.corners(triangle)).map(|edge| {
                    (planar::undirected(edge), 2 * triangle as u32 + u32::from(edge[0] < edge[1]))
                }),
            );
        }
        sides.par_sort_unstable_by_key(|&([low, high], side)| (u64::from(low) << 32 | u64::from(high), side));
        sides
    }

    /// Only the ends of open edges are welded, so solids that merely touch stay apart. Gives whether any were.
    fn weld(&mut self, sides: &[Side], reach: f64) -> bool {
        let mut is_open = vec![false; self.positions.len()];
        sides
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|edge| edge.len() % 2 == 1)
            .flat_map(|edge| edge[0].0)
            .for_each(|end| is_open[end as usize] = true);
        let open: Vec<u32> =
            (0u32..).zip(is_open).filter(|(_, is_open)| *is_open).map(|(position, _)| position).collect();
        let firsts = joining::first_near(
            &open.iter().map(|&position| self.positions[position as usize]).collect::<Vec<_>>(),
            reach,
        );
        let mut stand_in: Vec<u32> = (0..self.positions.len() as u32).collect();
        open.iter()
            .zip(&firsts)
            .for_each(|(&position, &first)| stand_in[position as usize] = open[first as usize]);
        self.vertices.iter_mut().for_each(|vertex| vertex.position = stand_in[vertex.position as usize]);
        (0u32..).zip(firsts).any(|(index, first)| index != first)
    }
}

struct Shell {
    triangles: Vec<u32>,
    open_edges: usize,
    volume: f64,
    bounds: Bounds,
}

/// The shells, and for each triangle whether it must be turned to agree with most of its neighbours.
fn shells(soup: &Soup, sides: Vec<Side>) -> (Vec<Shell>, Vec<bool>) {
    // Each triangle is there twice, as it is and turned over; neighbours join in the ways that agree.
    let count = soup.triangles.len();
    let (mut connected, mut agreeing) = (Partition::new(count), Partition::new(2 * count));
    let edges = || sides.chunk_by(|a, b| a.0 == b.0);
    for edge in edges() {
        edge.iter().for_each(|side| connected.join(edge[0].1 / 2, side.1 / 2));
        if let &[(_, a), (_, b)] = edge {
            // Neighbours agree as they are if they run opposite ways along their edge.
            let turn = u32::from(a % 2 == b % 2);
            [0, 1].into_iter().for_each(|way| agreeing.join(a / 2 * 2 + way, b / 2 * 2 + (way ^ turn)));
        }
    }
    let mut votes = vec![0u32; 2 * count];
    (0..count as u32).for_each(|triangle| votes[agreeing.first(2 * triangle) as usize] += 1);
    let is_outvoted = |triangle: u32| {
        let [kept, turned] =
            [0, 1].map(|way| agreeing.first(2 * triangle + way)).map(|set| (votes[set as usize], set));
        turned > kept
    };
    let is_turned: Vec<bool> = (0..count as u32).map(is_outvoted).collect();
    let (mut shells, mut shell_of) = (Vec::new(), vec![NONE; count]);
    for triangle in (0..count as u32).filter(|&triangle| !soup.is_collapsed(triangle as usize)) {
        let shell = &mut shell_of[connected.first(triangle) as usize];
        if *shell == NONE {
            *shell = shells.len() as u32;
            shells.push(Shell { triangles: Vec::new(), open_edges: 0, volume: 0.0, bounds: Bounds::EMPTY });
        }
        let (shell, points @ [a, b, c]) = (&mut shells[*shell as usize], soup.points(triangle));
        shell.triangles.push(triangle);
        shell.volume += (a - soup.points(shell.triangles[0])[0]).dot((b - a).cross(c - a))
            * if is_turned[triangle as usize] { -1.0 } else { 1.0 };
        shell.bounds = shell.bounds.union(Bounds::of(points));
    }
    for edge in edges().filter(|edge| {
        2 * edge.iter().filter(|side| (side.1 % 2 == 1) != is_turned[side.1 as usize / 2]).count()
            != edge.len()
    }) {
        shells[shell_of[connected.first(edge[0].1 / 2) as usize] as usize].open_edges += 1;
    }
    (shells, is_turned)
}

pub fn sort_out(mut soup: Soup, weld: f64, skipped: &mut Skipped) -> Sorted {
    let size = Bounds::of(soup.positions.iter().copied()).size().length();
    let mut sides = soup.sides();
    if soup.weld(&sides, if weld > 0.0 { weld } else { (NOISE * size).clamp(1e-12, 1e-3) }) {
        drop(sides);
        sides = soup.sides();
    }
    skipped.add("collapsed triangle", soup.triangles.len() - sides.len() / 3);
    let (shells, is_turned) = shells(&soup, sides);
    let is_solid = |shell: &Shell| {
        shell.open_edges == 0 && shell.volume.abs() > 1e-12 * shell.bounds.size().max_element().powi(3)
    };
    let (mut solids, sheets): (Vec<Shell>, Vec<Shell>) = shells.into_iter().partition(is_solid);
    let mut maker = Maker {
        soup: &soup,
        is_turned,
        position_of: vec![NONE; soup.positions.len()],
        vertex_of: vec![NONE; soup.vertices.len()],
    };
    let hosts = hosts(&solids, &mut maker);
    for (cavity, host) in hosts.iter().enumerate().filter_map(|(cavity, host)| Some((cavity, (*host)?))) {
        let triangles = std::mem::take(&mut solids[cavity].triangles);
        solids[host].triangles.extend(triangles);
    }
    let outer = solids.iter().filter(|shell| !shell.triangles.is_empty());
    let mut pieces: Vec<Piece> =
        outer.map(|shell| maker.piece(&shell.triangles, shell.volume < 0.0, Closure::Unproven)).collect();
    // Open parts can be thousands of scraps, so those of one name stay together.
    let mut by_name: IndexMap<SmolStr, Vec<u32>> = IndexMap::new();
    sheets.iter().for_each(|sheet| {
        by_name.entry(maker.name(sheet.triangles[0])).or_default().extend(&sheet.triangles)
    });
    pieces.extend(by_name.values().map(|triangles| maker.piece(triangles, false, Closure::Sheet)));
    Sorted { pieces, open_edges: sheets.iter().map(|sheet| sheet.open_edges).sum() }
}

/// For each shell that is a cavity, the shell around it: the smallest that holds it and faces the other way.
fn hosts(shells: &[Shell], maker: &mut Maker) -> Vec<Option<usize>> {
    let mut hosts = vec![None; shells.len()];
    if shells.iter().all(|shell| shell.volume.signum() == shells[0].volume.signum()) {
        return hosts;
    }
    let (tree, mut solids) = (Bvh::new(shells.iter().map(|shell| shell.bounds)), FxHashMap::default());
    let mut largest_first: Vec<usize> = (0..shells.len()).collect();
    largest_first.sort_by(|&a, &b| shells[b].volume.abs().total_cmp(&shells[a].volume.abs()));
    for inner in largest_first {
        let (shell, mut around) = (&shells[inner], Vec::new());
        tree.search(
            |bounds| bounds.union(shell.bounds) == *bounds,
            |outer| around.extend((shells[outer].volume.abs() > shell.volume.abs()).then_some(outer)),
        );
        around.sort_by(|&a, &b| shells[a].volume.abs().total_cmp(&shells[b].volume.abs()));
        let holds = |&outer: &usize| {
            let solid = solids.entry(outer).or_insert_with(|| {
                Solid::new(
                    &maker.piece(&shells[outer].triangles, shells[outer].volume < 0.0, Closure::Solid).mesh,
                    &DAffine3::IDENTITY,
                )
            });
            shell
                .triangles
                .iter()
                .step_by(shell.triangles.len().div_ceil(16))
                .all(|&triangle| solid.contains(maker.soup.points(triangle)[0]))
        };
        // What lies within a cavity is a solid of its own again.
        hosts[inner] = around
            .into_iter()
            .find(holds)
            .filter(|&outer| hosts[outer].is_none() && shells[outer].volume * shell.volume < 0.0);
    }
    hosts
}

struct Maker<'a> {
    soup: &'a Soup,
    is_turned: Vec<bool>,
    /// Into the piece that is being made.
    position_of: Vec<u32>,
    vertex_of: Vec<u32>,
}

impl Maker<'_> {
    fn batch(&self, triangle: u32) -> usize {
        self.soup.batch_of.get(triangle as usize).map_or(0, |&batch| batch as usize)
    }

    fn name(&self, triangle: u32) -> SmolStr {
        self.soup.batches.get(self.batch(triangle)).map(|batch| batch.name.clone()).unwrap_or_default()
    }

    fn piece(&mut self, triangles: &[u32], is_inside_out: bool, closure: Closure) -> Piece {
        let (soup, mut slots) = (self.soup, IndexMap::<usize, (), rustc_hash::FxBuildHasher>::default());
        let mut builder = MeshBuilder {
            triangles: Vec::with_capacity(triangles.len()),
            faces: Vec::with_capacity(triangles.len()),
            ..Default::default()
        };
        for &triangle in triangles {
            let ([a, b, c], [p, q, r]) = (soup.triangles[triangle as usize], soup.points(triangle));
            let (corners, cross) = if self.is_turned[triangle as usize] != is_inside_out {
                ([a, c, b], (r - p).cross(q - p))
            } else {
                ([a, b, c], (q - p).cross(r - p))
            };
            let facing = cross.normalize_or(DVec3::Y).as_vec3();
            let corners = corners.map(|corner| {
                let given = soup.vertices[corner as usize];
                let position = &mut self.position_of[given.position as usize];
                if *position == NONE {
                    *position = builder.position(soup.positions[given.position as usize]);
                }
                let normal = given
                    .normal
                    .try_normalize()
                    .map_or(facing, |normal| normal * normal.dot(facing).signum());
                let (wanted, latest) = (
                    Vertex {
                        position: *position,
                        normal,
                        uv: if given.uv.is_finite() { given.uv } else { glam::Vec2::ZERO },
                    },
                    &mut self.vertex_of[corner as usize],
                );
                if builder.vertices.get(*latest as usize) != Some(&wanted) {
                    *latest = builder.vertices.len() as u32;
                    builder.vertices.push(wanted);
                }
                *latest
            });
            builder.triangles.push(corners);
            builder.faces.push(Face {
                end: builder.triangles.len() as u32,
                slot: slots.insert_full(self.batch(triangle), ()).0 as u32,
            });
        }
        triangles
            .iter()
            .flat_map(|&triangle| soup.corners(triangle as usize))
            .for_each(|position| self.position_of[position as usize] = NONE);
        builder.vertices.shrink_to_fit();
        let materials = slots
            .keys()
            .map(|&batch| soup.batches.get(batch).and_then(|batch| batch.material.clone()))
            .collect();
        let mut mesh = builder.finish(closure);
        mesh.slack = (NOISE / 2.0 * mesh.bounds().reach()).clamp(2.0 * FLUSH, MOST_SLACK);
        Piece { name: self.name(triangles[0]), mesh, materials }
    }
}
