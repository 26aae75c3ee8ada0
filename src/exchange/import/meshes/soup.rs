//! What every reader of meshes gives: triangles as the file has them.

use crate::exchange::import::imported::Skipped;
use crate::geometry::{Vertex, face_axes, planar};
use crate::shape::{Colour, Material};
use encoding_rs::Encoding;
use glam::{DAffine3, DVec2, DVec3, Vec2, Vec3};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

/// A scan has a colour for every vertex, which no list of materials could hold.
const MOST_COLOURS: usize = 256;

/// What a triangle belongs to.
#[derive(Clone, Default)]
pub struct FaceGroup {
    pub name: SmolStr,
    /// The name of what holds it, if anything does.
    pub parent: SmolStr,
    pub material: Option<Material>,
}

/// Where in the file a position comes from.
#[derive(Clone, Copy)]
pub struct Origin {
    pub object: u32,
    /// No two objects share a number.
    pub group: u32,
    /// In the file's own list of points.
    pub index: u32,
}

/// Nothing is known of its topology. A normal of zero stands for the face's own.
#[derive(Default)]
pub struct Soup {
    pub positions: Vec<DVec3>,
    /// For each position; empty if the format has no objects within a mesh.
    pub origins: Vec<Origin>,
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle; empty if all are in the first.
    pub group_of: Vec<u32>,
    pub groups: Vec<FaceGroup>,
}

/// One use of a soup in a scene.
#[derive(Default)]
pub struct Instance {
    pub soup: usize,
    pub matrix: DAffine3,
    pub name: SmolStr,
    /// The names of its ancestors, with slashes between them.
    pub parents: SmolStr,
}

#[derive(Default)]
pub struct Scene {
    pub soups: Vec<Soup>,
    pub instances: Vec<Instance>,
    pub skipped: Skipped,
    /// A sign of damage that did not stop the reader.
    pub warning: Option<String>,
    pub doubtful_encoding: Option<&'static Encoding>,
}

impl Scene {
    pub fn of(soup: Soup, skipped: Skipped) -> Self {
        Self { soups: vec![soup], instances: vec![Instance::default()], skipped, ..Self::default() }
    }
}

impl Soup {
    pub fn plain_vertex(position: u32) -> Vertex {
        Vertex { position, normal: Vec3::ZERO, uv: Vec2::ZERO }
    }

    /// The indices of a triangle's positions.
    pub fn corners(&self, triangle: usize) -> [u32; 3] {
        self.triangles[triangle].map(|vertex| self.vertices[vertex as usize].position)
    }

    pub fn points(&self, triangle: u32) -> [DVec3; 3] {
        self.corners(triangle as usize).map(|corner| self.positions[corner as usize])
    }

    pub fn is_collapsed(&self, triangle: usize) -> bool {
        let [a, b, c] = self.corners(triangle);
        a == b || b == c || c == a
    }

    /// Multiplies each triangle's paint by the mean colour of its corners. `colours` are linear, by position.
    pub fn tint(&mut self, colours: &[Option<DVec3>]) {
        let mean = |triangle: usize| {
            let own = self.corners(triangle).map(|corner| colours.get(corner as usize).copied().flatten());
            let count = own.iter().flatten().count();
            let material = self.groups[self.group_of[triangle] as usize].material.as_ref();
            let paint = material.map_or(DVec3::ONE, |material| material.colour.linear().into());
            (count > 0).then(|| {
                Colour::from_linear((paint * own.iter().flatten().sum::<DVec3>() / count as f64).into())
            })
        };
        let means: Vec<Option<Colour>> = (0..self.triangles.len()).map(mean).collect();
        self.paint(&means);
    }

    /// Gives triangles these colours, or the nearest of fewer if there are too many different ones.
    pub fn paint(&mut self, colours: &[Option<Colour>]) {
        let colours = reduced(colours);
        let mut painted = IndexSet::<_, rustc_hash::FxBuildHasher>::default();
        for (group, colour) in self.group_of.iter_mut().zip(colours) {
            *group = painted.insert_full((*group, colour.map(|colour| colour.0))).0 as u32;
        }
        let group = |(group, colour): (u32, Option<[u8; 3]>)| {
            let mut group = self.groups[group as usize].clone();
            if let Some(colour) = colour {
                group.material.get_or_insert_default().colour = Colour(colour);
            }
            group
        };
        self.groups = painted.into_iter().map(group).collect();
    }

    /// Adds a face of any number of vertices, which need not be convex. Those must be there already.
    pub fn polygon(&mut self, ring: &[u32], group: u32) {
        let point = |vertex: u32| self.positions[self.vertices[vertex as usize].position as usize];
        let before = self.triangles.len();
        if ring.len() > 3 && ring.iter().all(|&vertex| point(vertex).is_finite()) {
            let normal = planar::around(ring)
                .map(|[from, to]| (point(from) - point(ring[0])).cross(point(to) - point(ring[0])))
                .sum::<DVec3>();
            let [right, up] = face_axes(normal.normalize_or(DVec3::Y));
            let flat = |corner: u32| {
                DVec2::from([right, up].map(|axis| axis.dot(point(ring[corner as usize]) - point(ring[0]))))
            };
            planar::triangulate(
                &planar::ring_edges(0, ring.len()).collect::<Vec<_>>(),
                flat,
                &mut self.triangles,
            );
            for corner in self.triangles[before..].as_flattened_mut() {
                *corner = ring[*corner as usize];
            }
        }
        if self.triangles.len() - before + 2 != ring.len() {
            self.triangles.truncate(before);
            self.triangles.extend((2..ring.len()).map(|corner| [ring[0], ring[corner - 1], ring[corner]]));
        }
        self.group_of.resize(self.triangles.len(), group);
    }
}

/// At most [`MOST_COLOURS`] different ones. Where there are more, those that share their leading bits take their mean.
fn reduced(colours: &[Option<Colour>]) -> Vec<Option<Colour>> {
    let distinct: FxHashSet<[u8; 3]> = colours.iter().flatten().map(|colour| colour.0).collect();
    let cell = |colour: [u8; 3], dropped: u32| colour.map(|channel| channel >> dropped);
    let cells =
        |dropped: u32| FxHashSet::from_iter(distinct.iter().map(|&colour| cell(colour, dropped))).len();
    let dropped = (0..u8::BITS).find(|&dropped| cells(dropped) <= MOST_COLOURS).unwrap_or(u8::BITS - 1);
    let mut sums = FxHashMap::<[u8; 3], (DVec3, f64)>::default();
    for colour in colours.iter().flatten() {
        let (sum, count) = sums.entry(cell(colour.0, dropped)).or_default();
        *sum += DVec3::from(colour.0.map(f64::from));
        *count += 1.0;
    }
    let mean = |colour: Colour| {
        let (sum, count) = sums[&cell(colour.0, dropped)];
        Colour((sum / count).round().to_array().map(|channel| channel as u8))
    };
    colours.iter().map(|colour| colour.map(mean)).collect()
}
