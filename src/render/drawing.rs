//! Items as the buffers that a GPU takes: each distinct shape once, and its copies as instances.

use crate::base::{angle::sin_cos, digest::Digest};
use crate::geometry::{Bounds, Closure, Mesh, planar};
use crate::shape::{Geometry, Item, Knife, Material, Shapes};
use glam::{DAffine3, DVec3};
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Faces that meet at more than this many degrees get a line between them.
const CREASE: f64 = 28.0;

/// The faces in one slot.
pub struct Faces {
    pub slot: u32,
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
}

pub struct Shape {
    /// What was taken off the positions.
    centre: DVec3,
    pub two_sided: bool,
    pub faces: Vec<Faces>,
    /// The ends of creases and borders, or of a path's segments.
    pub lines: Vec<[f32; 3]>,
}

/// The part that an item plays in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Model,
    /// Lit like the model, but no part of it.
    Prop,
    /// Closes the model where a section cuts it.
    Cap,
    /// Tints a part of the model.
    Highlight,
    /// Shows through everything.
    Ghost,
}

/// What one draw call shows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Batch {
    pub shape: Digest,
    /// An index into the shape's faces, or `None` for its lines.
    pub faces: Option<usize>,
    pub mirrored: bool,
    pub clear: bool,
    pub layer: Layer,
}

/// Three rows of a matrix; the colour and opacity; emission, roughness and metalness.
pub type Instance = [[f32; 4]; 5];

#[derive(Default)]
pub struct Drawing {
    pub shapes: FxHashMap<Digest, Arc<Shape>>,
    pub batches: IndexMap<Batch, Vec<Instance>, rustc_hash::FxBuildHasher>,
    /// Instances are placed relative to this, so that `f32` serves at map coordinates too.
    pub origin: DVec3,
    pub bounds: Bounds,
    /// Boxes that cover the model more tightly than its bounds do.
    pub extent: Vec<Bounds>,
    /// The items of its model layer.
    pub lists: Vec<Shapes>,
}

/// Keeps the shapes of the last drawing, so that an edit prepares only what it changed.
#[derive(Default)]
pub struct Drafter(FxHashMap<Digest, Arc<Shape>>);

impl Drafter {
    pub fn draft(&mut self, lists: &[Shapes]) -> Drawing {
        let items = || lists.iter().flat_map(|shapes| shapes.iter());
        let mut drawing = Drawing { lists: lists.to_vec(), ..Drawing::empty(items(), &self.0) };
        items().for_each(|item| drawing.add(item, Layer::Model));
        self.0 = drawing.shapes.clone();
        drawing
    }
}

impl Drawing {
    /// The regions that close the model where a knife cuts it.
    pub fn caps(&self, knife: &Knife) -> Vec<(Layer, Shapes)> {
        let knife = knife.beside(self.origin);
        self.lists.iter().map(|shapes| (Layer::Cap, knife.cut(shapes).into())).collect()
    }

    /// More items to draw with this drawing. Shapes that it has are not prepared again.
    pub fn overlay(&self, layers: &[(Layer, Shapes)]) -> Self {
        let items = layers.iter().flat_map(|(_, shapes)| shapes.iter());
        let mut overlay = Self::empty(items, &self.shapes);
        overlay.origin = if self.bounds.is_empty() { overlay.origin } else { self.origin };
        layers.iter().for_each(|(layer, shapes)| shapes.iter().for_each(|item| overlay.add(item, *layer)));
        overlay
    }

    /// With the items' shapes and bounds, but no instances yet.
    fn empty<'a>(
        items: impl Iterator<Item = &'a Item> + Clone,
        known: &FxHashMap<Digest, Arc<Shape>>,
    ) -> Self {
        let distinct: FxHashMap<Digest, &Geometry> =
            items.clone().map(|item| (item.geometry.key(), &item.geometry)).collect();
        let shape = |(key, geometry)| {
            (key, known.get(&key).cloned().unwrap_or_else(|| Arc::new(Shape::of(geometry))))
        };
        let boxes: Vec<Bounds> = items
            .map(|item| {
                item.rough_bounds().grown(if matches!(item.geometry, Geometry::None) { 0.5 } else { 0.0 })
            })
            .collect();
        let cover = |boxes: &[Bounds]| boxes.iter().fold(Bounds::EMPTY, |all, bounds| all.union(*bounds));
        let bounds = cover(&boxes);
        // A whole number of kilometres keeps the ground's grid in step with the world.
        let origin =
            if bounds.is_empty() { DVec3::ZERO } else { (bounds.centre() / 1000.0).round() * 1000.0 };
        let extent = boxes.chunks(boxes.len().div_ceil(2000).max(1)).map(cover).collect();
        Self {
            shapes: distinct.into_par_iter().map(shape).collect(),
            origin,
            bounds,
            extent,
            ..Self::default()
        }
    }

    fn add(&mut self, item: &Item, layer: Layer) {
        let key = item.geometry.key();
        let shape = &self.shapes[&key];
        let mut matrix = item.matrix() * DAffine3::from_translation(shape.centre);
        matrix.translation -= self.origin;
        let [x, y, z] =
            [0, 1, 2].map(|row| matrix.matrix3.row(row).extend(matrix.translation[row]).as_vec4().to_array());
        let batch = Batch {
            shape: key,
            faces: None,
            mirrored: matrix.matrix3.determinant() < 0.0,
            clear: false,
            layer,
        };
        for (index, faces) in shape.faces.iter().enumerate() {
            let Material { colour, emissive, roughness, metallic, opacity, .. } =
                *item.materials.look(faces.slot);
            let [red, green, blue] = colour.linear();
            let colour = match layer {
                Layer::Model | Layer::Prop => [red, green, blue, opacity],
                Layer::Cap => [0.09, 0.07, 0.07, 1.0],
                Layer::Highlight => [1.0, 0.45, 0.05, 0.3],
                Layer::Ghost => [1.0, 0.45, 0.05, 0.14],
            };
            let [colour, finish] = [colour, [emissive, roughness, metallic, 0.0]]
                .map(|numbers| numbers.map(|number| number as f32));
            self.batches
                .entry(Batch { faces: Some(index), clear: colour[3] < 1.0, ..batch })
                .or_default()
                .push([x, y, z, colour, finish]);
        }
        let ink = match (layer, &item.geometry) {
            (Layer::Highlight | Layer::Ghost, _) => [0.95, 0.45, 0.0, 1.0],
            (Layer::Cap, _) => [0.1, 0.1, 0.1, 1.0],
            (_, Geometry::Mesh(_)) => [0.13, 0.11, 0.1, 0.45],
            _ => [0.1, 0.35, 0.85, 1.0],
        };
        self.batches.entry(Batch { mirrored: false, ..batch }).or_default().push([x, y, z, ink, [0.0; 4]]);
    }
}

impl Shape {
    fn of(geometry: &Geometry) -> Self {
        let Some(mesh) = geometry.surface() else {
            let ends: Vec<DVec3> = match geometry {
                Geometry::Path(path) => path.segments().flatten().collect(),
                // A bare frame shows its axes, with +Z the longest.
                _ => [0.25 * DVec3::X, 0.25 * DVec3::Y, 0.5 * DVec3::Z]
                    .into_iter()
                    .flat_map(|tip| [DVec3::ZERO, tip])
                    .collect(),
            };
            let lines = ends.iter().map(|end| (end - ends[0]).as_vec3().to_array()).collect();
            return Self { centre: ends[0], two_sided: false, faces: Vec::new(), lines };
        };
        let centre = mesh.far_centre();
        let place = |position: u32| (mesh.positions[position as usize] - centre).as_vec3().to_array();
        let faces = mesh.batches().map(|(slot, vertices, indices)| Faces {
            slot,
            positions: vertices.iter().map(|vertex| place(vertex.position)).collect(),
            normals: vertices.iter().map(|vertex| vertex.normal.to_array()).collect(),
            uvs: vertices.iter().map(|vertex| vertex.uv.to_array()).collect(),
            indices,
        });
        let lines = creases(mesh).into_iter().flatten().map(place).collect();
        Self {
            centre,
            two_sided: matches!(mesh.closure, Closure::Sheet | Closure::Tangled),
            faces: faces.collect(),
            lines,
        }
    }
}

/// The edges at which the shading breaks sharply or the surface ends; never a face's diagonals.
fn creases(mesh: &Mesh) -> Vec<planar::Edge> {
    let mut edges = Vec::with_capacity(3 * mesh.triangles.len());
    for [from, to] in mesh.triangles.iter().flat_map(|triangle| planar::around(triangle)) {
        let [start, end] = [from, to].map(|vertex| mesh.vertices[vertex as usize].position);
        edges.push((planar::undirected([start, end]), if start < end { from } else { to }));
    }
    edges.par_sort_unstable();
    let least_cosine = sin_cos(CREASE).1 as f32;
    let is_crease = |sides: &&[(planar::Edge, u32)]| match sides {
        [(_, a), (_, b)] => {
            mesh.vertices[*a as usize].normal.dot(mesh.vertices[*b as usize].normal) < least_cosine
        }
        _ => true,
    };
    edges.chunk_by(|a, b| a.0 == b.0).filter(is_crease).map(|sides| sides[0].0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_are_one_batch_and_an_edit_prepares_only_new_shapes() {
        let graph = r#"(format: 1, outputs: {"all": (from: "all")}, nodes: {
            "post": (kind: "box"), "row": (kind: "repeat", shapes: (from: "post"), count: 1000),
            "ball": (kind: "sphere"), "all": (kind: "merge", shapes: [(from: "row"), (from: "ball")])})"#;
        let (mut model, mut drafter) = (crate::Model::parse(graph).unwrap(), Drafter::default());
        let mut draft = |model: &mut crate::Model| {
            drafter.draft(&[model.evaluate().unwrap().report.shapes().remove(0).1])
        };
        let before = draft(&mut model);
        assert_eq!(before.batches.values().map(Vec::len).collect::<Vec<_>>(), [1000, 1000, 1, 1]);
        assert_eq!(before.shapes[&before.batches.keys()[0].shape].lines.len(), 24);
        model.set("ball.radius", 2).unwrap();
        let after = draft(&mut model);
        let kept = after
            .shapes
            .iter()
            .filter(|(key, shape)| before.shapes.get(key).is_some_and(|old| Arc::ptr_eq(old, shape)));
        assert_eq!((kept.count(), after.shapes.len()), (1, 2));
    }
}
