//! What a GLB will hold, and where.

use super::materials::Materials;
use crate::base::digest::Digest;
use crate::exchange::Unit;
use crate::exchange::export::objects::{Object, Role};
use crate::exchange::export::palette::Palette;
use crate::exchange::export::part::Part;
use crate::exchange::export::precision::rounding_error;
use crate::exchange::export::{format::Format, game_engine::GameEngine, options::Options};
use crate::geometry::{Bounds, Mesh};
use crate::shape::Tags;
use glam::{DAffine3, DMat3, DVec3, Vec3};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::borrow::Cow;
use std::ops::Range;

/// Within this many metres of its site, `f32` keeps a node's place to a quarter of a millimetre.
const SITE_REACH: f64 = 8000.0;

/// The arrays that a primitive has in the buffer.
#[derive(Clone, Copy, PartialEq)]
pub enum Array {
    Positions,
    Normals,
    Uvs,
    Indices,
    /// Only for a normal map.
    Tangents,
}

impl Array {
    pub const ALL: [Self; 5] = [Self::Positions, Self::Normals, Self::Uvs, Self::Indices, Self::Tangents];
}

/// The triangles of one paint slot.
pub struct Primitive {
    pub slot: u32,
    vertices: usize,
    indices: usize,
    pub min: Vec3,
    pub max: Vec3,
    has_tangents: bool,
    /// Arrays are numbered through all the primitives.
    pub first_array: usize,
}

impl Primitive {
    pub fn arrays(&self) -> impl Iterator<Item = Array> {
        Array::ALL.into_iter().filter(|&array| array != Array::Tangents || self.has_tangents)
    }

    pub fn count(&self, array: Array) -> usize {
        if array == Array::Indices { self.indices } else { self.vertices }
    }

    /// Whether its indices take two bytes each. The greatest such number is not allowed as an index.
    pub fn has_short_indices(&self) -> bool {
        self.vertices <= usize::from(u16::MAX)
    }

    /// Without the padding that follows it.
    pub fn bytes(&self, array: Array) -> usize {
        let numbers = match array {
            Array::Indices if self.has_short_indices() => return 2 * self.indices,
            Array::Positions | Array::Normals => 3,
            Array::Tangents => 4,
            Array::Uvs => 2,
            Array::Indices => 1,
        };
        4 * numbers * self.count(array)
    }
}

/// Geometry in the buffer.
pub struct Shape<'a> {
    /// The first that has it.
    pub part: Part<'a>,
    /// What is taken off its positions.
    pub centre: DVec3,
    pub primitives: Range<usize>,
    rounding_error: f64,
}

/// A shape with its paint: a mesh of glTF.
pub struct Painted<'a> {
    /// That of the first node that has it.
    pub name: &'a str,
    pub primitives: Range<usize>,
    /// For each of those.
    pub materials: Vec<usize>,
}

pub struct Node<'a> {
    pub name: Cow<'a, str>,
    /// Within its parent.
    pub matrix: DAffine3,
    pub mesh: Option<usize>,
    pub extras: Option<&'a Tags>,
    pub children: Vec<usize>,
}

/// Where a file's pictures are.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pictures {
    #[default]
    Embedded,
    /// In a folder of this name beside it.
    InFolder(&'static str),
}

#[derive(Default)]
pub struct Layout<'a> {
    pub primitives: Vec<Primitive>,
    pub shapes: IndexMap<Digest, Shape<'a>, FxBuildHasher>,
    pub meshes: IndexMap<Digest, Painted<'a>, FxBuildHasher>,
    /// The key of each material, with whether it is two-sided.
    paints: IndexSet<(Digest, bool), FxBuildHasher>,
    /// In the same order.
    pub materials: Materials,
    pub pictures: Pictures,
    pub nodes: Vec<Node<'a>>,
    pub roots: Vec<usize>,
    pub array_count: usize,
    /// Of the arrays. Any pictures follow them.
    pub array_bytes: usize,
    /// The most that `f32` moves a point within its mesh, in metres.
    pub rounding_error: f64,
    pub credit: Option<&'static str>,
}

/// A node can scale along its axes but not shear.
fn shear(part: &Part) -> Option<DAffine3> {
    Some(part.item.stretching())
        .filter(|stretch| stretch.matrix3 != DMat3::from_diagonal(stretch.matrix3.diagonal()))
}

/// A sheared item gets a mesh of its own.
pub fn sheared_mesh(part: &Part) -> Option<Mesh> {
    shear(part).map(|shear| part.mesh.transformed(&shear))
}

fn slots_with_normal_maps(part: &Part) -> Vec<u32> {
    (0..part.mesh.slot_count() as u32)
        .filter(|&slot| part.item.materials.look(slot).has_normal_map())
        .collect()
}

impl<'a> Layout<'a> {
    pub fn crediting(self, credit: Option<&'static str>) -> Self {
        Self { credit, ..self }
    }

    pub fn new(objects: &'a [Object], options: Options, palette: &Palette, pictures: Pictures) -> Self {
        let mut layout = Self { pictures, ..Self::default() };
        let into_file = options.into_file(Format::Glb);
        // The nodes at each site, under their outputs if they have any.
        let mut sites = IndexMap::<[u32; 3], IndexMap<Option<&str>, Vec<usize>>>::new();
        let mut site = Vec3::ZERO;
        for object in objects {
            site = site_of(object, &into_file, site, options.unit);
            let node = layout.add_object(object, &into_file);
            layout.nodes[node].matrix.translation -= site.as_dvec3();
            let output = if let Role::Loose(output) = &object.role { Some(output.as_str()) } else { None };
            sites.entry(site.to_array().map(f32::to_bits)).or_default().entry(output).or_default().push(node);
        }
        for (site, outputs) in sites {
            let nodes_of = |(output, children): (Option<&str>, Vec<usize>)| match output {
                Some(name) => {
                    vec![layout.add_parent(GameEngine::spelled(options.engine, name), DVec3::ZERO, children)]
                }
                None => children,
            };
            let mut nodes: Vec<usize> = outputs.into_iter().flat_map(nodes_of).collect();
            let translation = Vec3::from(site.map(f32::from_bits)).as_dvec3();
            if translation != DVec3::ZERO {
                nodes = vec![layout.add_parent("site".to_owned(), translation, nodes)];
            }
            layout.roots.extend(nodes);
        }
        layout.materials = Materials::new(layout.paints.iter().copied(), palette);
        layout
    }

    pub fn embedded_pictures(&self) -> impl Iterator<Item = &[u8]> {
        let count = if self.pictures == Pictures::Embedded { usize::MAX } else { 0 };
        self.materials.pictures.values().take(count).map(|picture| &picture.bytes[..])
    }

    pub fn buffer_bytes(&self) -> usize {
        self.array_bytes
            + self.embedded_pictures().map(|bytes| bytes.len().next_multiple_of(4)).sum::<usize>()
    }

    /// Gives the number of its node. `into_parent` leads from where the object is placed to its parent node.
    fn add_object(&mut self, object: &'a Object, into_parent: &DAffine3) -> usize {
        let item = &object.drawn.item;
        let mut node = Node {
            name: Cow::Borrowed(&object.name),
            matrix: *into_parent * item.matrix(),
            mesh: None,
            extras: (object.role == Role::Pivot || item.geometry.surface().is_none()).then_some(&item.tags),
            children: object
                .children
                .iter()
                .map(|child| self.add_object(child, &DAffine3::IDENTITY))
                .collect(),
        };
        if let Some(part) = Part::of(object, into_parent) {
            let (mesh, centre) = self.add_mesh(part, object);
            let unsheared = shear(&part).map_or(part.matrix, |shear| part.matrix * shear.inverse());
            node.matrix = unsheared * DAffine3::from_translation(centre);
            node.mesh = Some(mesh);
        }
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn add_parent(&mut self, name: String, translation: DVec3, children: Vec<usize>) -> usize {
        let matrix = DAffine3::from_translation(translation);
        self.nodes.push(Node { name: name.into(), matrix, mesh: None, extras: None, children });
        self.nodes.len() - 1
    }

    /// Gives its number, and what has been taken off its positions.
    fn add_mesh(&mut self, part: Part<'a>, object: &Object) -> (usize, DVec3) {
        let shape_key = Digest::of(&(&part.item.geometry, shear(&part), slots_with_normal_maps(&part)));
        let shape = self
            .shapes
            .get_index_of(&shape_key)
            .unwrap_or_else(|| self.add_shape(shape_key, part, &object.role));
        let scale = if shear(&part).is_some() {
            1.0
        } else {
            part.item.stretching().matrix3.diagonal().max_element()
        };
        self.rounding_error = self.rounding_error.max(scale * self.shapes[shape].rounding_error);
        let entry = self.meshes.entry(Digest::of(&(shape_key, &part.item.materials)));
        let mesh = entry.index();
        entry.or_insert_with(|| {
            let primitives = self.shapes[shape].primitives.clone();
            let material = |&Primitive { slot, .. }: &Primitive| {
                let paint =
                    (part.item.materials.look(slot).key_in_file(), slot >= object.drawn.first_two_sided);
                self.paints.insert_full(paint).0
            };
            Painted {
                name: part.name,
                materials: self.primitives[primitives.clone()].iter().map(material).collect(),
                primitives,
            }
        });
        (mesh, self.shapes[shape].centre)
    }

    fn add_shape(&mut self, key: Digest, part: Part<'a>, role: &Role) -> usize {
        let sheared = sheared_mesh(&part);
        let mesh = sheared.as_ref().unwrap_or(part.mesh);
        let centre = if *role == Role::Pivot { DVec3::ZERO } else { mesh.far_centre() };
        let first = self.primitives.len();
        for (slot, vertices, indices) in mesh.batches() {
            let bounds =
                Bounds::of(vertices.iter().map(|vertex| mesh.positions[vertex.position as usize] - centre));
            let primitive = Primitive {
                slot,
                vertices: vertices.len(),
                indices: indices.len(),
                min: bounds.min.as_vec3(),
                max: bounds.max.as_vec3(),
                has_tangents: part.item.materials.look(slot).has_normal_map(),
                first_array: self.array_count,
            };
            self.array_count += primitive.arrays().count();
            self.array_bytes +=
                primitive.arrays().map(|array| primitive.bytes(array).next_multiple_of(4)).sum::<usize>();
            self.primitives.push(primitive);
        }
        let rounding_error = rounding_error(mesh.positions.iter().map(|point| point - centre));
        let primitives = first..self.primitives.len();
        self.shapes.insert_full(key, Shape { part, centre, primitives, rounding_error }).0
    }
}

/// Readers hold a node's place in `f32`, so the far part of map coordinates goes on a node above it: its site.
/// That is the origin or the last object's site if either is near, and otherwise the nearest whole kilometre.
fn site_of(object: &Object, into_file: &DAffine3, last: Vec3, unit: Unit) -> Vec3 {
    let item = &object.drawn.item;
    let own_middle = if object.role == Role::Pivot { DVec3::ZERO } else { item.geometry.bounds().centre() };
    let middle = (*into_file * item.matrix()).transform_point3(own_middle);
    let is_near =
        |site: &Vec3| (middle - site.as_dvec3()).abs().max_element() <= SITE_REACH * unit.per_metre();
    let kilometre = 1000.0 * unit.per_metre();
    let own = ((middle / kilometre).round() * kilometre + 0.0).as_vec3();
    [Vec3::ZERO, last].into_iter().find(is_near).unwrap_or(own)
}
