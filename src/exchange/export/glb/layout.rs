//! What a GLB will hold, and where.

use super::materials::Materials;
use crate::base::digest::Digest;
use crate::exchange::Unit;
use crate::exchange::export::part::Part;
use crate::exchange::export::precision::rounding_error;
use crate::geometry::{Bounds, Closure, Mesh};
use crate::shape::Material;
use glam::{DAffine3, DMat3, DVec3, Vec3};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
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

    pub fn bytes(&self, array: Array) -> usize {
        let numbers = match array {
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
    pub part: &'a Part<'a>,
    /// What is taken off its positions.
    pub centre: DVec3,
    pub primitives: Range<usize>,
    rounding_error: f64,
}

/// A shape with its paint: a mesh of glTF.
pub struct Painted<'a> {
    /// The first that has it.
    pub part: &'a Part<'a>,
    shape: usize,
    pub primitives: Range<usize>,
}

/// A node that holds others.
pub struct Parent<'a> {
    pub name: &'a str,
    pub translation: DVec3,
    pub children: Vec<usize>,
}

/// The node of one part.
pub struct Leaf<'a> {
    pub part: &'a Part<'a>,
    pub mesh: usize,
    site: Vec3,
}

#[derive(Default)]
pub struct Layout<'a> {
    pub primitives: Vec<Primitive>,
    pub shapes: IndexMap<Digest, Shape<'a>, FxBuildHasher>,
    pub meshes: IndexMap<Digest, Painted<'a>, FxBuildHasher>,
    /// Each with whether it is two-sided.
    paints: IndexMap<Digest, (&'a Material, bool), FxBuildHasher>,
    /// In the same order.
    pub materials: Materials,
    /// Nodes are numbered through the leaves, and then through the parents.
    pub leaves: Vec<Leaf<'a>>,
    pub parents: Vec<Parent<'a>>,
    pub roots: Vec<usize>,
    pub array_count: usize,
    /// Of the arrays. The pictures follow them.
    pub array_bytes: usize,
    /// The most that `f32` moves a point within its mesh, in metres.
    pub rounding_error: f64,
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

/// A part's material in one slot, with whether it is two-sided.
fn paint<'a>(part: &Part<'a>, slot: u32) -> (&'a Material, bool) {
    (part.item.materials.look(slot), part.mesh.closure == Closure::Sheet)
}

impl<'a> Layout<'a> {
    pub fn new(parts: &'a [Part<'a>], unit: Unit) -> Self {
        let mut layout = Self::default();
        let mut site = Vec3::ZERO;
        for part in parts {
            site = site_of(part, site, unit);
            let mesh = layout.add_mesh(part);
            layout.leaves.push(Leaf { part, mesh, site });
        }
        layout.add_parents();
        layout.materials = Materials::new(&Vec::from_iter(layout.paints.values().copied()));
        layout
    }

    pub fn buffer_bytes(&self) -> usize {
        let pictures = self.materials.pictures.values();
        self.array_bytes + pictures.map(|picture| picture.bytes.len().next_multiple_of(4)).sum::<usize>()
    }

    pub fn material_index(&self, part: &Part, slot: u32) -> usize {
        self.paints.get_index_of(&Digest::of(&paint(part, slot))).unwrap_or_default()
    }

    /// From a leaf's stored positions to its site.
    pub fn matrix(&self, leaf: &Leaf) -> DAffine3 {
        let centre = self.shapes[self.meshes[leaf.mesh].shape].centre;
        let unsheared = shear(leaf.part).map_or(leaf.part.matrix, |shear| leaf.part.matrix * shear.inverse());
        DAffine3::from_translation(-leaf.site.as_dvec3()) * unsheared * DAffine3::from_translation(centre)
    }

    fn add_mesh(&mut self, part: &'a Part<'a>) -> usize {
        let shape_key = Digest::of(&(&part.item.geometry, shear(part), slots_with_normal_maps(part)));
        let shape = self.shapes.get_index_of(&shape_key).unwrap_or_else(|| self.add_shape(shape_key, part));
        let scale =
            if shear(part).is_some() { 1.0 } else { part.item.stretching().matrix3.diagonal().max_element() };
        self.rounding_error = self.rounding_error.max(scale * self.shapes[shape].rounding_error);
        let entry = self.meshes.entry(Digest::of(&(shape_key, &part.item.materials)));
        let mesh = entry.index();
        entry.or_insert_with(|| {
            let primitives = self.shapes[shape].primitives.clone();
            for primitive in &self.primitives[primitives.clone()] {
                let paint = paint(part, primitive.slot);
                self.paints.entry(Digest::of(&paint)).or_insert(paint);
            }
            Painted { part, shape, primitives }
        });
        mesh
    }

    fn add_shape(&mut self, key: Digest, part: &'a Part<'a>) -> usize {
        let sheared = sheared_mesh(part);
        let mesh = sheared.as_ref().unwrap_or(part.mesh);
        let centre = mesh.far_centre();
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
            self.array_bytes += primitive.arrays().map(|array| primitive.bytes(array)).sum::<usize>();
            self.primitives.push(primitive);
        }
        let rounding_error = rounding_error(mesh.positions.iter().map(|point| point - centre));
        let primitives = first..self.primitives.len();
        self.shapes.insert_full(key, Shape { part, centre, primitives, rounding_error }).0
    }

    /// Each site away from the origin holds a node for each output, which holds that output's leaves there.
    fn add_parents(&mut self) {
        let mut sites = IndexMap::<[u32; 3], IndexMap<&str, Vec<usize>>>::new();
        for (index, leaf) in self.leaves.iter().enumerate() {
            let outputs = sites.entry(leaf.site.to_array().map(f32::to_bits)).or_default();
            outputs.entry(leaf.part.output).or_default().push(index);
        }
        for (site, outputs) in sites {
            let node_of = |(name, children): (&'a str, Vec<usize>)| match children[..] {
                [only] => only,
                _ => self.add_parent(Parent { name, translation: DVec3::ZERO, children }),
            };
            let children: Vec<usize> = outputs.into_iter().map(node_of).collect();
            let translation = Vec3::from(site.map(f32::from_bits)).as_dvec3();
            if translation == DVec3::ZERO {
                self.roots.extend(children);
            } else {
                let root = self.add_parent(Parent { name: "site", translation, children });
                self.roots.push(root);
            }
        }
    }

    fn add_parent(&mut self, parent: Parent<'a>) -> usize {
        self.parents.push(parent);
        self.leaves.len() + self.parents.len() - 1
    }
}

/// Readers hold a node's place in `f32`, so the far part of map coordinates goes on a node above it: its site.
/// That is the origin or the last part's site if either is near, and otherwise the nearest whole kilometre.
fn site_of(part: &Part, last: Vec3, unit: Unit) -> Vec3 {
    let middle = part.matrix.transform_point3(part.mesh.bounds().centre());
    let is_near =
        |site: &Vec3| (middle - site.as_dvec3()).abs().max_element() <= SITE_REACH * unit.per_metre();
    let kilometre = 1000.0 * unit.per_metre();
    let own = ((middle / kilometre).round() * kilometre + 0.0).as_vec3();
    [Vec3::ZERO, last].into_iter().find(is_near).unwrap_or(own)
}
