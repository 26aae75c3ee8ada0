//! Sorting loose triangles into solids and sheets: agreeing on windings, and finding cavities.

use super::soup::Soup;
use super::welding::HalfEdge;
use crate::exchange::import::imported::Skipped;
use crate::geometry::query::Solid;
use crate::geometry::{Bounds, Bvh, Closure, FLUSH, Face, Mesh, MeshBuilder, Partition, Vertex};
use crate::shape::Material;
use glam::{DAffine3, DVec3};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// Numbers in files have about seven digits, so this share of a model's size is rounding error.
const PRECISION: f64 = 1e-6;

/// Half the smallest feature that a boolean must keep.
const MAX_TOLERANCE: f64 = 5e-5;

const NONE: u32 = u32::MAX;

pub struct Piece {
    pub name: SmolStr,
    pub parent: SmolStr,
    pub mesh: Mesh,
    pub materials: Vec<Option<Material>>,
}

pub struct Classified {
    pub pieces: Vec<Piece>,
    pub open_edges: usize,
}

struct Shell {
    triangles: Vec<u32>,
    open_edges: usize,
    volume: f64,
    bounds: Bounds,
}

/// The shells, and for each triangle whether it must be turned to agree with most of its neighbours.
fn shells(soup: &Soup, sides: Vec<HalfEdge>) -> (Vec<Shell>, Vec<bool>) {
    // Each triangle is there twice, as it is and turned over; neighbours join in the ways that agree.
    let count = soup.triangles.len();
    let mut connected = Partition::new(count);
    let mut agreeing = Partition::new(2 * count);
    let edges = || sides.chunk_by(|a, b| a.0 == b.0);
    for edge in edges() {
        for side in edge {
            connected.join(edge[0].1 / 2, side.1 / 2);
        }
        if let &[(_, a), (_, b)] = edge {
            // Neighbours agree as they are if they run opposite ways along their edge.
            let turn = u32::from(a % 2 == b % 2);
            for way in [0, 1] {
                agreeing.join(a / 2 * 2 + way, b / 2 * 2 + (way ^ turn));
            }
        }
    }
    let mut votes = vec![0u32; 2 * count];
    for triangle in 0..count as u32 {
        votes[agreeing.first(2 * triangle) as usize] += 1;
    }
    let is_outvoted = |triangle: u32| {
        let [kept, turned] =
            [0, 1].map(|way| agreeing.first(2 * triangle + way)).map(|set| (votes[set as usize], set));
        turned > kept
    };
    let is_turned: Vec<bool> = (0..count as u32).map(is_outvoted).collect();
    let mut shells = Vec::new();
    let mut shell_of = vec![NONE; count];
    for triangle in (0..count as u32).filter(|&triangle| !soup.is_collapsed(triangle as usize)) {
        let shell = &mut shell_of[connected.first(triangle) as usize];
        if *shell == NONE {
            *shell = shells.len() as u32;
            shells.push(Shell { triangles: Vec::new(), open_edges: 0, volume: 0.0, bounds: Bounds::EMPTY });
        }
        let shell = &mut shells[*shell as usize];
        let points @ [a, b, c] = soup.points(triangle);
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

pub fn classify(mut soup: Soup, weld: f64, skipped: &mut Skipped) -> Classified {
    let size = Bounds::of(soup.positions.iter().copied()).size().length();
    let sides = soup.weld(if weld > 0.0 { weld } else { (PRECISION * size).clamp(1e-12, 1e-3) });
    skipped.add("collapsed triangle", soup.triangles.len() - sides.len() / 3);
    let (shells, is_turned) = shells(&soup, sides);
    let is_solid = |shell: &Shell| {
        shell.open_edges == 0 && shell.volume.abs() > 1e-12 * shell.bounds.size().max_element().powi(3)
    };
    let (mut solids, sheets): (Vec<Shell>, Vec<Shell>) = shells.into_iter().partition(is_solid);
    let mut piece_builder = PieceBuilder {
        soup: &soup,
        is_turned,
        position_of: vec![NONE; soup.positions.len()],
        vertex_of: vec![NONE; soup.vertices.len()],
    };
    let hosts = hosts(&solids, &mut piece_builder);
    for (cavity, host) in hosts.iter().enumerate().filter_map(|(cavity, host)| Some((cavity, (*host)?))) {
        let triangles = std::mem::take(&mut solids[cavity].triangles);
        solids[host].triangles.extend(triangles);
    }
    let outer = solids.iter().filter(|shell| !shell.triangles.is_empty());
    let mut pieces: Vec<Piece> = outer
        .map(|shell| piece_builder.piece(&shell.triangles, shell.volume < 0.0, Closure::Unproven))
        .collect();
    // Open parts can be thousands of fragments, so those of one name stay together.
    let mut by_name: IndexMap<[SmolStr; 2], Vec<u32>> = IndexMap::new();
    for sheet in &sheets {
        by_name.entry(piece_builder.names(sheet.triangles[0])).or_default().extend(&sheet.triangles);
    }
    pieces.extend(by_name.values().map(|triangles| piece_builder.piece(triangles, false, Closure::Sheet)));
    Classified { pieces, open_edges: sheets.iter().map(|sheet| sheet.open_edges).sum() }
}

/// For each shell that is a cavity, the shell around it: the smallest that holds it and faces the other way.
fn hosts(shells: &[Shell], piece_builder: &mut PieceBuilder) -> Vec<Option<usize>> {
    let mut hosts = vec![None; shells.len()];
    if shells.iter().all(|shell| shell.volume.signum() == shells[0].volume.signum()) {
        return hosts;
    }
    let tree = Bvh::new(shells.iter().map(|shell| shell.bounds));
    let mut solids = FxHashMap::default();
    let mut largest_first: Vec<usize> = (0..shells.len()).collect();
    largest_first.sort_by(|&a, &b| shells[b].volume.abs().total_cmp(&shells[a].volume.abs()));
    for inner in largest_first {
        let shell = &shells[inner];
        let mut around = Vec::new();
        tree.search(
            |bounds| bounds.union(shell.bounds) == *bounds,
            |outer| {
                if shells[outer].volume.abs() > shell.volume.abs() {
                    around.push(outer);
                }
            },
        );
        around.sort_by(|&a, &b| shells[a].volume.abs().total_cmp(&shells[b].volume.abs()));
        let holds = |&outer: &usize| {
            let solid = solids.entry(outer).or_insert_with(|| {
                Solid::new(
                    &piece_builder
                        .piece(&shells[outer].triangles, shells[outer].volume < 0.0, Closure::Solid)
                        .mesh,
                    &DAffine3::IDENTITY,
                )
            });
            shell
                .triangles
                .iter()
                .step_by(shell.triangles.len().div_ceil(16))
                .all(|&triangle| solid.contains(piece_builder.soup.points(triangle)[0]))
        };
        // What lies within a cavity is a solid of its own again.
        hosts[inner] = around
            .into_iter()
            .find(holds)
            .filter(|&outer| hosts[outer].is_none() && shells[outer].volume * shell.volume < 0.0);
    }
    hosts
}

struct PieceBuilder<'a> {
    soup: &'a Soup,
    is_turned: Vec<bool>,
    /// Into the piece that is being made.
    position_of: Vec<u32>,
    vertex_of: Vec<u32>,
}

impl PieceBuilder<'_> {
    fn group(&self, triangle: u32) -> usize {
        self.soup.group_of.get(triangle as usize).map_or(0, |&group| group as usize)
    }

    /// Its own, and its parent's.
    fn names(&self, triangle: u32) -> [SmolStr; 2] {
        let group = self.soup.groups.get(self.group(triangle));
        group.map(|group| [group.name.clone(), group.parent.clone()]).unwrap_or_default()
    }

    fn piece(&mut self, triangles: &[u32], is_inside_out: bool, closure: Closure) -> Piece {
        let soup = self.soup;
        let mut slots = IndexMap::<usize, (), rustc_hash::FxBuildHasher>::default();
        let mut builder = MeshBuilder {
            triangles: Vec::with_capacity(triangles.len()),
            faces: Vec::with_capacity(triangles.len()),
            ..Default::default()
        };
        for &triangle in triangles {
            let [a, b, c] = soup.triangles[triangle as usize];
            let [p, q, r] = soup.points(triangle);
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
                let wanted = Vertex {
                    position: *position,
                    normal,
                    uv: if given.uv.is_finite() { given.uv } else { glam::Vec2::ZERO },
                };
                let latest = &mut self.vertex_of[corner as usize];
                if builder.vertices.get(*latest as usize) != Some(&wanted) {
                    *latest = builder.vertices.len() as u32;
                    builder.vertices.push(wanted);
                }
                *latest
            });
            builder.triangles.push(corners);
            builder.faces.push(Face {
                end: builder.triangles.len() as u32,
                slot: slots.insert_full(self.group(triangle), ()).0 as u32,
            });
        }
        for position in triangles.iter().flat_map(|&triangle| soup.corners(triangle as usize)) {
            self.position_of[position as usize] = NONE;
        }
        builder.vertices.shrink_to_fit();
        let materials: Vec<Option<Material>> = slots
            .keys()
            .map(|&group| soup.groups.get(group).and_then(|group| group.material.clone()))
            .collect();
        let mut mesh = builder.finish(closure);
        mesh.is_mapped = materials.iter().flatten().any(|material| material.texture.is_some());
        mesh.tolerance = (PRECISION / 2.0 * mesh.bounds().reach()).clamp(2.0 * FLUSH, MAX_TOLERANCE);
        let [name, parent] = self.names(triangles[0]);
        Piece { name, parent, mesh, materials }
    }
}
