//! A short list of items as instances, sorted into batches.

use super::drawable::Drawable;
use crate::base::digest::Digest;
use crate::geometry::Bounds;
use crate::shape::{Colour, Geometry, Item, Shapes, quantised_matrix};
use crate::texture::{Change, Legend, Texture};
use glam::{DAffine3, DVec3};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::sync::{Arc, OnceLock};

/// A copy's lines cost about as much to draw as this many triangles.
const COST_OF_LINES: usize = 4;

/// A texture shows the form by itself, and strong lines would make a drawing of it.
const FAINTNESS_ON_TEXTURES: f32 = 0.35;
/// Dark lines would turn a slender white frame grey.
const FAINTNESS_ON_PAINT: f32 = 0.55;

/// Card, as an architect's model is made of. The grey of exports would be lost against the ground.
const UNPAINTED: Colour = Colour([0xd6, 0xb4, 0x86]);

const EDGES_OF_AIR: [f32; 4] = [0.1, 0.2, 0.35, 0.3];

/// The part that an item plays in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SceneLayer {
    Model,
    /// The cells of a study, in the very colours of its legend.
    Map,
    /// Lit like the model, but no part of it.
    Prop,
    /// Closes the model where a section cuts it.
    Cap,
    /// Outlines a part of the model, and leaves its colours as they are.
    Highlight,
    /// Lightens what is under the pointer.
    Hover,
    /// Shows through everything.
    Ghost,
}

impl SceneLayer {
    /// Whether it shows materials as they are.
    pub fn is_lit(self) -> bool {
        matches!(self, Self::Model | Self::Prop)
    }
}

/// What one draw call shows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Batch {
    pub drawable: Digest,
    /// An index into the drawable's faces, or `None` for its lines.
    pub faces: Option<usize>,
    pub mirrored: bool,
    pub clear: bool,
    pub texture: Option<Digest>,
    pub layer: SceneLayer,
}

/// Three rows of a matrix; the colour and opacity; emission, roughness, metalness and the height for its texture.
pub type Instance = [[f32; 4]; 5];

/// What one patch has of one batch.
pub struct Copies {
    pub batch: Batch,
    pub drawable: Arc<Drawable>,
    pub texture: Option<Arc<Texture>>,
    pub instances: Box<[Instance]>,
}

/// The unit in which a scene is prepared and uploaded, and so the least that an edit costs.
pub struct Patch {
    pub items: Shapes,
    pub bounds: Bounds,
    /// Instances are placed relative to this, so that `f32` serves at map coordinates too.
    pub origin: DVec3,
    pub copies: Box<[Copies]>,
    /// One for each distinct set of maps, under its key.
    pub textures: FxHashMap<Digest, Arc<Texture>>,
    /// Each once.
    pub legends: Vec<Legend>,
    /// Of drawing all its instances, in triangles.
    pub cost: usize,
    placements: OnceLock<Box<[u64]>>,
}

impl Copies {
    /// In triangles.
    pub fn cost_of_each(&self) -> usize {
        self.batch.faces.map_or(COST_OF_LINES, |faces| self.drawable.faces[faces].indices.len() / 3)
    }
}

impl Patch {
    /// `items` are those of `list`, each with its drawable.
    pub fn new(list: &Shapes, items: &[(&Item, &Arc<Drawable>)], layer: SceneLayer) -> Self {
        let bounds = items.iter().map(|(item, _)| drawn_bounds(item)).fold(Bounds::EMPTY, Bounds::union);
        let origin = origin_of(&bounds);
        // Each with the first item that is in it.
        let mut batches: IndexMap<Batch, (usize, Vec<Instance>), FxBuildHasher> = IndexMap::default();
        for (index, (item, drawable)) in items.iter().enumerate() {
            let layers = layers_of(item, layer).into_iter().flatten();
            for (batch, instance) in layers.flat_map(|layer| instances(item, drawable, layer, origin)) {
                batches.entry(batch).or_insert((index, Vec::new())).1.push(instance);
            }
        }
        let copies = |(batch, (first, instances)): (Batch, (usize, Vec<Instance>))| {
            let (item, drawable) = items[first];
            let texture = item.materials.textures().find(|texture| Some(texture.key) == batch.texture);
            Copies {
                batch,
                drawable: drawable.clone(),
                texture: texture.cloned(),
                instances: instances.as_slice().into(),
            }
        };
        let copies: Box<[Copies]> = batches.into_iter().map(copies).collect();
        let textures = copies.iter().filter_map(|copies| copies.texture.clone());
        let textures = textures.map(|texture| (texture.source.maps_key(), texture)).collect();
        let cost = copies.iter().map(|copies| copies.instances.len() * copies.cost_of_each()).sum();
        let legends = distinct(items.iter().filter_map(|(item, _)| item.legend()));
        Self {
            items: list.clone(),
            bounds,
            origin,
            copies,
            textures,
            legends,
            cost,
            placements: OnceLock::new(),
        }
    }

    /// For each item, a digest of its shape and its frame. Items that share one look alike but for their paint.
    pub fn placements(&self) -> &[u64] {
        let placement = |item: Item| Digest::of(&(item.shape_key(), quantised_matrix(item.frame))).bits();
        self.placements.get_or_init(|| self.items.iter().map(placement).collect())
    }
}

pub fn distinct(legends: impl Iterator<Item = Legend>) -> Vec<Legend> {
    let mut found = Vec::new();
    for legend in legends {
        if !found.contains(&legend) {
            found.push(legend);
        }
    }
    found
}

/// What a comparison has found shows through the rest, and what it has found removed hides nothing.
fn layers_of(item: &Item, layer: SceneLayer) -> [Option<SceneLayer>; 2] {
    match item.legend().filter(|_| layer == SceneLayer::Model) {
        Some(Legend::Scale(_)) => [Some(SceneLayer::Map), None],
        Some(Legend::Change(change)) => {
            [(change != Change::Removed).then_some(layer), Some(SceneLayer::Ghost)]
        }
        None => [Some(layer), None],
    }
}

/// With room for the axes that stand for a bare frame.
pub fn drawn_bounds(item: &Item) -> Bounds {
    item.rough_bounds().grown(if matches!(item.geometry, Geometry::None) { 0.5 } else { 0.0 })
}

/// A whole number of kilometres keeps the ground's grid in step with the world.
pub fn origin_of(bounds: &Bounds) -> DVec3 {
    if bounds.is_empty() { DVec3::ZERO } else { (bounds.centre() / 1000.0).round() * 1000.0 }
}

/// One for the faces in each slot, and one for the lines.
fn instances(
    item: &Item,
    drawable: &Drawable,
    layer: SceneLayer,
    origin: DVec3,
) -> impl Iterator<Item = (Batch, Instance)> {
    let mut matrix = item.matrix() * DAffine3::from_translation(drawable.centre);
    let height = matrix.translation.y;
    matrix.translation -= origin;
    let [x, y, z] =
        [0, 1, 2].map(|row| matrix.matrix3.row(row).extend(matrix.translation[row]).as_vec4().to_array());
    let mirrored = matrix.matrix3.determinant() < 0.0;
    let lines =
        Batch { drawable: drawable.key, faces: None, mirrored: false, clear: false, texture: None, layer };
    let is_air = layer == SceneLayer::Model && item.is_air();
    let faces = drawable.faces.iter().enumerate().filter(move |_| !is_air).map(move |(index, faces)| {
        let material = item.materials.look(faces.slot);
        let colour = face_colour(item, faces.slot, layer).map(|channel| channel as f32);
        let finish =
            [material.emissive, material.roughness, material.metallic, height].map(|number| number as f32);
        let texture = material.texture.as_ref().filter(|_| layer.is_lit()).map(|texture| texture.key);
        (
            Batch { faces: Some(index), mirrored, clear: colour[3] < 1.0, texture, ..lines },
            [x, y, z, colour, finish],
        )
    });
    // As `line.frag` reads them.
    let may_be_buried = layer == SceneLayer::Model && matches!(item.geometry, Geometry::Mesh(_));
    let is_textured = may_be_buried && item.materials.textures().next().is_some();
    let mut colour = match item.legend() {
        _ if is_air => EDGES_OF_AIR,
        Some(Legend::Change(change)) if layer == SceneLayer::Ghost => {
            let [red, green, blue] = change.colour().0.map(|channel| f32::from(channel) / 255.0);
            [red, green, blue, if change == Change::Removed { 0.9 } else { 0.15 }]
        }
        _ => line_colour(&item.geometry, layer),
    };
    if may_be_buried && item.materials.paint(0).is_some() {
        colour[3] *= if is_textured { FAINTNESS_ON_TEXTURES } else { FAINTNESS_ON_PAINT };
    }
    let lines = (lines, [x, y, z, colour, [may_be_buried.into(), is_textured.into(), 0.0, 0.0]]);
    faces.chain((layer != SceneLayer::Map).then_some(lines))
}

fn face_colour(item: &Item, slot: u32, layer: SceneLayer) -> [f64; 4] {
    let paint = item.materials.paint(slot);
    match layer {
        SceneLayer::Ghost if let Some(Legend::Change(change)) = item.legend() => {
            let [red, green, blue] = change.colour().linear();
            [red, green, blue, if change == Change::Removed { 0.35 } else { 0.08 }]
        }
        SceneLayer::Model | SceneLayer::Map | SceneLayer::Prop => {
            let [red, green, blue] = paint.map_or(UNPAINTED, |paint| paint.colour).linear();
            [red, green, blue, paint.map_or(1.0, |paint| paint.opacity)]
        }
        SceneLayer::Cap => [0.09, 0.07, 0.07, 1.0],
        SceneLayer::Highlight => [1.0, 0.25, 0.0, 1.0],
        SceneLayer::Hover => [1.0, 1.0, 0.8, 0.22],
        // A bay lies on a wall, where orange would be lost against brick.
        SceneLayer::Ghost if item.geometry.region().is_some() => [0.02, 0.25, 1.0, 0.3],
        SceneLayer::Ghost => [1.0, 0.45, 0.05, 0.14],
    }
}

fn line_colour(geometry: &Geometry, layer: SceneLayer) -> [f32; 4] {
    match (layer, geometry) {
        (SceneLayer::Highlight, Geometry::Mesh(_)) => [1.0, 0.5, 0.0, 0.7],
        (SceneLayer::Ghost, Geometry::Region(_)) => [0.05, 0.35, 1.0, 1.0],
        (SceneLayer::Highlight | SceneLayer::Ghost, _) => [0.95, 0.45, 0.0, 1.0],
        (SceneLayer::Hover, _) => [1.0, 1.0, 1.0, 1.0],
        (SceneLayer::Cap, _) => [0.1, 0.1, 0.1, 1.0],
        (_, Geometry::Mesh(_)) => [0.13, 0.11, 0.1, 0.45],
        _ => [0.1, 0.35, 0.85, 1.0],
    }
}
