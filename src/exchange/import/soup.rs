//! Triangles as a mesh file gives them, and their way to items.

use super::{ImportError, Imported, Result, Skipped, drawing::text_tags, gltf, obj, ply, shells, stl};
use crate::base::words::{counted, rounded};
use crate::base::{digest::Digest, limits};
use crate::exchange::{Unit, Up};
use crate::geometry::{Bounds, Vertex, face_axes, planar};
use crate::shape::{Geometry, Id, Item, Keyed, Material, Materials};
use glam::{DAffine3, DMat3, DVec2, DVec3, Vec2, Vec3};
use smol_str::SmolStr;

const ENDINGS: &[&str] = &["obj", "stl", "ply", "gltf", "glb"];

pub struct MeshOptions<'a> {
    /// The format's own, if `None`.
    pub up: Option<Up>,
    pub unit: Option<Unit>,
    /// Vertices on open edges are one if they are this near, in metres; zero goes by the model's size.
    pub weld: f64,
    pub decimal_comma: bool,
    /// Reads a file that lies beside it, by the name that it is given there.
    pub companion: &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>,
}

/// What a triangle belongs to.
#[derive(Clone, Default)]
pub struct Batch {
    pub name: SmolStr,
    pub material: Option<Material>,
}

/// Nothing is known of its topology. A normal of zero stands for the face's own.
#[derive(Default)]
pub struct Soup {
    pub positions: Vec<DVec3>,
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle; empty if all are in the first.
    pub batch_of: Vec<u32>,
    pub batches: Vec<Batch>,
}

/// A soup in a scene: its index, its place, its name and the names of its ancestors.
pub type Instance = (usize, DAffine3, SmolStr, SmolStr);

#[derive(Default)]
pub struct Scene {
    pub soups: Vec<Soup>,
    pub instances: Vec<Instance>,
    pub skipped: Skipped,
}

impl Scene {
    pub fn of(soup: Soup, skipped: Skipped) -> Self {
        Self { soups: vec![soup], instances: vec![(0, DAffine3::IDENTITY, "".into(), "".into())], skipped }
    }
}

impl Soup {
    pub fn plain_vertex(position: u32) -> Vertex {
        Vertex { position, normal: Vec3::ZERO, uv: Vec2::ZERO }
    }

    /// Adds a face of any number of vertices, which need not be convex. Those must be there already.
    pub fn polygon(&mut self, ring: &[u32], batch: u32) {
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
            self.triangles[before..]
                .as_flattened_mut()
                .iter_mut()
                .for_each(|corner| *corner = ring[*corner as usize]);
        }
        if self.triangles.len() - before + 2 != ring.len() {
            self.triangles.truncate(before);
            self.triangles.extend((2..ring.len()).map(|corner| [ring[0], ring[corner - 1], ring[corner]]));
        }
        self.batch_of.resize(self.triangles.len(), batch);
    }
}

/// The names of the files that a mesh file needs beside it.
pub fn companions(bytes: &[u8], ending: &str) -> Vec<String> {
    match ending {
        "obj" => obj::libraries(bytes),
        "gltf" | "glb" => gltf::buffers(bytes),
        _ => Vec::new(),
    }
}

/// `key` stands for the file and the options.
pub fn read_mesh(bytes: Vec<u8>, ending: &str, options: &MeshOptions, key: Digest) -> Result<Imported> {
    let Scene { soups, instances, mut skipped } = match ending {
        "obj" => obj::read(&bytes, options)?,
        "stl" => stl::read(&bytes, options)?,
        "ply" => ply::read(&bytes, options)?,
        "gltf" | "glb" => gltf::read(&bytes, options)?,
        _ => return Err(ImportError::UnknownEnding(ENDINGS)),
    };
    drop(bytes);
    limits::TRIANGLES.check(soups.iter().map(|soup| soup.triangles.len()).sum())?;
    let metres = 1.0 / options.unit.unwrap_or_default().per_metre();
    let turn = options.up.unwrap_or(if ending == "stl" { Up::Z } else { Up::Y }).axes().transpose();
    let into_world = DAffine3::from_mat3(turn * metres);
    let (mut imported, mut open_edges, mut pieces) = (Imported::default(), 0, Vec::new());
    for (index, mut soup) in soups.into_iter().enumerate() {
        soup.positions.iter_mut().for_each(|point| *point = into_world.transform_point3(*point));
        soup.vertices
            .iter_mut()
            .filter(|_| turn != DMat3::IDENTITY)
            .for_each(|vertex| vertex.normal = turn.as_mat3() * vertex.normal);
        if !soup.positions.iter().all(|point| point.is_finite()) {
            return Err(ImportError::Refused("one of its coordinates is not a finite number".to_owned()));
        }
        limits::COORDINATE.check(Bounds::of(soup.positions.iter().copied()).reach() as usize)?;
        let sorted = shells::sort_out(soup, options.weld, &mut skipped);
        open_edges += sorted.open_edges;
        let item = |(number, piece): (usize, shells::Piece)| {
            let geometry = Geometry::Mesh(Keyed::new(Digest::of(&(key, index, number)), piece.mesh));
            (piece.name, Item { geometry, materials: Materials::new(piece.materials), ..Item::default() })
        };
        pieces.push(sorted.pieces.into_iter().enumerate().map(item).collect::<Vec<_>>());
    }
    for (number, (soup, matrix, name, parents)) in instances.iter().enumerate() {
        limits::ITEMS.check(imported.items.len() + pieces[*soup].len())?;
        for (index, (own_name, item)) in pieces[*soup].iter().enumerate() {
            let (tags, id) = (
                text_tags([("name", if name.is_empty() { own_name } else { name }), ("parents", parents)]),
                Id::default().child(number).child(index),
            );
            match item.copied(item.frame, tags, id).placed(into_world * *matrix * into_world.inverse()) {
                Ok(item) if item.frame.is_finite() => imported.items.push(item),
                _ => skipped.add("flattened or misplaced node", 1),
            }
        }
    }
    let size = imported
        .items
        .iter()
        .fold(Bounds::EMPTY, |all, item| all.union(item.rough_bounds()))
        .size()
        .max_element();
    let is_doubtful = options.unit.is_none() && !ending.starts_with("gl") && size > 500.0;
    let warnings = [
        imported.items.is_empty().then(|| "the file holds no faces".to_owned()),
        is_doubtful.then(|| {
            format!("the format has no unit, and in metres this is {} m across; set `unit`", rounded(size, 0))
        }),
        (open_edges > 0).then(|| {
            format!(
                "it has {}, so not all of it is solid; if they are cracks, raise `weld`",
                counted(open_edges, "open edge")
            )
        }),
        skipped.warning(),
    ];
    imported.warnings = warnings.into_iter().flatten().collect();
    Ok(imported)
}
