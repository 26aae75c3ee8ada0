//! A chunk: a few hundred items as GPU instances, grouped by submesh and by batch.

use super::drawable::Drawable;
use super::lod::{Cluster, ClusterBounds, CoarseLod};
use super::proxy::FEW_TRIANGLES;
use super::uses;
use crate::base::digest::Digest;
use crate::geometry::Bounds;
use crate::shape::{Colour, Geometry, Item, Material, Shapes, quantised_matrix};
use crate::texture::{Change, Legend, Texture};
use glam::{DAffine3, DVec3};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The opacity of creases on textured faces. A texture shows the form by itself, and strong lines would make a drawing of it.
const FAINTNESS_ON_TEXTURES: f32 = 0.35;
/// The opacity of creases on painted faces. Dark lines would turn a slender white frame grey.
const FAINTNESS_ON_PAINT: f32 = 0.55;

/// The colour of card, as in an architect's model. The grey of exports would be lost against the ground.
const UNPAINTED: Colour = Colour([0xd6, 0xb4, 0x86]);

/// A space is drawn so much flatter to show the colour of its use on its floor, and so opaque.
const CARPET: f64 = 0.004;
const OPACITY_OF_CARPET: f64 = 0.6;

const EDGES_OF_AIR: [f32; 4] = [0.1, 0.2, 0.35, 0.3];

/// The part that an item plays in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SceneLayer {
    Model,
    /// The cells of a study, in the very colours of its legend.
    Map,
    /// Objects that are lit like the model but are no part of it, such as the figure for scale.
    Prop,
    /// The faces that close the model where a section cuts it.
    Cap,
    /// The selected part of the model, which is outlined and keeps its colours.
    Highlight,
    /// The item under the pointer, which is lightened.
    Hover,
    /// Translucent items that show through everything.
    Ghost,
}

impl SceneLayer {
    /// Whether the layer is shaded with its own materials.
    pub fn is_lit(self) -> bool {
        matches!(self, Self::Model | Self::Prop)
    }
}

/// Names a submesh: the faces in one material slot of a drawable, or its lines.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Submesh {
    pub drawable: Digest,
    /// An index into the drawable's faces, or `None` for its lines.
    pub faces: Option<usize>,
}

/// The render state that the instances of one draw call share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Batch {
    pub is_lines: bool,
    pub mirrored: bool,
    pub two_sided: bool,
    pub clear: bool,
    pub texture: Option<Digest>,
    pub layer: SceneLayer,
}

/// Three rows of a matrix; the colour and opacity; the finish, as [`packed_finish`] gives it.
pub type Instance = [[f32; 4]; 5];

/// The instances that one chunk has of one submesh in one batch.
pub struct InstanceGroup {
    pub submesh: Submesh,
    /// The instances in clusters, whose bounds are relative to the chunk's origin.
    pub clusters: SmallVec<[Cluster; 1]>,
    pub batch: Batch,
    pub drawable: Arc<Drawable>,
    pub texture: Option<Arc<Texture>>,
    pub instances: Box<[Instance]>,
}

/// The unit in which a scene is prepared and uploaded, and so the least that an edit costs.
pub struct Chunk {
    pub items: Shapes,
    pub bounds: Bounds,
    /// Instances are placed relative to this, so that `f32` serves at map coordinates too.
    pub origin: DVec3,
    pub groups: Box<[InstanceGroup]>,
    /// One texture for each distinct set of maps, under that set's key.
    pub textures: FxHashMap<Digest, Arc<Texture>>,
    /// The distinct legends of the items.
    pub legends: Vec<Legend>,
    /// The cost of drawing all the instances, in triangles. A line counts as one.
    pub cost: usize,
    /// The most triangles that any one instance has.
    pub heaviest: usize,
    placements: OnceLock<Box<[u64]>>,
}

/// Collects the instances of an [`InstanceGroup`].
struct GroupBuilder {
    /// The index of the first item that has an instance here.
    first: usize,
    instances: Vec<Instance>,
    /// For each run of instances that lie together, their indices and their bounding box.
    clusters: SmallVec<[(Range<u32>, Bounds); 1]>,
    /// The diagonal of the largest instance.
    size: f64,
}

impl GroupBuilder {
    fn add(&mut self, instance: Instance, bounds: Bounds) {
        // Where a list jumps, as from the end of one street to the start of the next, one box would take in all between.
        let is_near = |(own, around): &&mut (Range<u32>, Bounds)| {
            own.len() < 3 || around.union(bounds).size().length() < 4.0 * around.size().length()
        };
        let index = self.instances.len() as u32;
        match self.clusters.last_mut().filter(is_near) {
            Some((own, around)) => (own.end, *around) = (index + 1, around.union(bounds)),
            None => self.clusters.push((index..index + 1, bounds)),
        }
        self.instances.push(instance);
        self.size = self.size.max(bounds.size().length());
    }

    fn finish(
        self,
        submesh: Submesh,
        batch: Batch,
        item: &Item,
        drawable: &Arc<Drawable>,
        origin: DVec3,
    ) -> InstanceGroup {
        let is_small = drawable.count(submesh.faces) <= FEW_TRIANGLES;
        let coarse = match submesh.faces.map(|index| &drawable.faces[index]) {
            _ if matches!(batch.layer, SceneLayer::Map | SceneLayer::Prop | SceneLayer::Hover) => {
                CoarseLod::Never
            }
            // A path's lines are all that there is of it.
            None if drawable.faces.is_empty() => CoarseLod::Itself,
            Some(faces) if faces.proxy.is_some() => CoarseLod::Proxy,
            Some(_) if is_small => CoarseLod::Itself,
            _ => CoarseLod::Nothing,
        };
        let cluster = |(instances, bounds): (Range<u32>, Bounds)| {
            let centre = (bounds.centre() - origin).as_vec3();
            // The radius has a margin for rounding.
            let radius = 0.501 * bounds.size().length() as f32 + 1e-5 * centre.length();
            Cluster { instances, bounds: ClusterBounds { centre, radius, size: self.size as f32, coarse } }
        };
        InstanceGroup {
            submesh,
            clusters: self.clusters.into_iter().map(cluster).collect(),
            batch,
            drawable: drawable.clone(),
            texture: item.materials.textures().find(|texture| Some(texture.key) == batch.texture).cloned(),
            instances: self.instances.as_slice().into(),
        }
    }
}

impl Chunk {
    /// `items` are those of `list`, each with its drawable.
    pub fn new(list: &Shapes, items: &[(&Item, &Arc<Drawable>)], layer: SceneLayer) -> Self {
        let boxes: Vec<Bounds> = items.iter().map(|(item, _)| drawn_bounds(item)).collect();
        let bounds = boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let origin = origin_of(&bounds);
        let mut builders: IndexMap<(Submesh, Batch), GroupBuilder, FxBuildHasher> = IndexMap::default();
        for (first, ((item, drawable), bounds)) in items.iter().zip(boxes).enumerate() {
            let layers = layers_of(item, layer).into_iter().flatten();
            for (faces, batch, instance) in layers.flat_map(|layer| instances(item, drawable, layer, origin))
            {
                let entry = builders.entry((Submesh { drawable: drawable.key, faces }, batch));
                let none_yet =
                    GroupBuilder { first, instances: Vec::new(), clusters: SmallVec::new(), size: 0.0 };
                entry.or_insert(none_yet).add(instance, bounds);
            }
        }
        let groups = builders.into_iter().map(|((submesh, batch), own)| {
            let (item, drawable) = items[own.first];
            own.finish(submesh, batch, item, drawable, origin)
        });
        let groups: Box<[InstanceGroup]> = groups.collect();
        let textures = groups.iter().filter_map(|group| group.texture.clone());
        let textures = textures.map(|texture| (texture.source.maps_key(), texture)).collect();
        let cost_of_each = |group: &InstanceGroup| group.drawable.count(group.submesh.faces);
        let cost = groups.iter().map(|group| group.instances.len() * cost_of_each(group)).sum();
        let heaviest = groups.iter().map(cost_of_each).max().unwrap_or(0);
        let legends = distinct(items.iter().filter_map(|(item, _)| item.legend()));
        Self {
            items: list.clone(),
            bounds,
            origin,
            groups,
            textures,
            legends,
            cost,
            heaviest,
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

/// The layers that an item is drawn in. In a diff, changed items also show through the rest, and removed ones hide nothing.
fn layers_of(item: &Item, layer: SceneLayer) -> [Option<SceneLayer>; 2] {
    if layer != SceneLayer::Model {
        return [Some(layer), None];
    }
    match item.legend() {
        Some(Legend::Scale(_)) => [Some(SceneLayer::Map), None],
        Some(Legend::Change(change)) => {
            [(change != Change::Removed).then_some(layer), Some(SceneLayer::Ghost)]
        }
        None => [Some(layer), None],
    }
}

/// An item's bounds, with room for the axes that stand for a bare frame.
pub fn drawn_bounds(item: &Item) -> Bounds {
    item.rough_bounds().grown(if matches!(item.geometry, Geometry::None) { 0.5 } else { 0.0 })
}

/// A local origin near some bounds. A whole number of kilometres keeps the ground's grid in step with the world.
pub fn origin_of(bounds: &Bounds) -> DVec3 {
    if bounds.is_empty() { DVec3::ZERO } else { (bounds.centre() / 1000.0).round() * 1000.0 }
}

/// An item's instances: one for the faces of each material slot, with their index, and one for the lines.
fn instances(
    item: &Item,
    drawable: &Drawable,
    layer: SceneLayer,
    origin: DVec3,
) -> impl Iterator<Item = (Option<usize>, Batch, Instance)> {
    let placed = |stretch: DVec3| {
        let mut matrix =
            item.matrix() * DAffine3::from_scale(stretch) * DAffine3::from_translation(drawable.centre);
        matrix.translation -= origin;
        matrix
    };
    let rows = |matrix: DAffine3| {
        [0, 1, 2].map(|row| matrix.matrix3.row(row).extend(matrix.translation[row]).as_vec4().to_array())
    };
    let matrix = placed(DVec3::ONE);
    let height = matrix.translation.y + origin.y;
    let [x, y, z] = rows(matrix);
    let mirrored = matrix.matrix3.determinant() < 0.0;
    let lines =
        Batch { is_lines: true, mirrored: false, two_sided: false, clear: false, texture: None, layer };
    let is_air = layer == SceneLayer::Model && item.is_air();
    let carpet = (is_air && uses::colour(item).is_some()).then(|| rows(placed(DVec3::ONE.with_y(CARPET))));
    let faces = drawable.faces.iter().enumerate().filter(move |_| !is_air || carpet.is_some());
    let faces = faces.map(move |(index, faces)| {
        let [x, y, z] = carpet.unwrap_or([x, y, z]);
        let material = item.materials.look(faces.slot);
        let colour = face_colour(item, faces.slot, layer).map(|channel| channel as f32);
        let finish = packed_finish(material, height);
        let texture =
            if layer.is_lit() { material.texture.as_ref().map(|texture| texture.key) } else { None };
        let two_sided = drawable.two_sided;
        let clear = colour[3] < 1.0 || (texture.is_some() && material.mean_opacity() < 1.0);
        let batch = Batch { is_lines: false, mirrored, two_sided, clear, texture, layer };
        (Some(index), batch, [x, y, z, colour, finish])
    });
    // `line.frag` reads these two flags from the instance's last row.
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
    let lines = (None, lines, [x, y, z, colour, [may_be_buried.into(), is_textured.into(), 0.0, 0.0]]);
    faces.chain((layer != SceneLayer::Map).then_some(lines))
}

/// The strength of its glow; roughness and metalness in twelve bits each; its glow's own colour, or zero; and the
/// height for its texture. A float holds 24 bits exactly.
fn packed_finish(material: &Material, height: f64) -> [f32; 4] {
    let [roughness, metallic] = [material.roughness, material.metallic].map(|share| (share * 4095.0).round());
    let [red, green, blue] = material.glow.map_or([0; 3], |glow| glow.0);
    let glow = u32::from_be_bytes([0, red, green, blue]);
    [material.emissive, roughness + 4096.0 * metallic, glow.into(), height].map(|number| number as f32)
}

fn face_colour(item: &Item, slot: u32, layer: SceneLayer) -> [f64; 4] {
    let paint = item.materials.paint(slot);
    match layer {
        SceneLayer::Ghost if let Some(Legend::Change(change)) = item.legend() => {
            let [red, green, blue] = change.colour().linear();
            [red, green, blue, if change == Change::Removed { 0.35 } else { 0.08 }]
        }
        SceneLayer::Model if let Some(colour) = uses::colour(item) => {
            let [red, green, blue] = colour.linear();
            [red, green, blue, if item.is_air() { OPACITY_OF_CARPET } else { 1.0 }]
        }
        SceneLayer::Model | SceneLayer::Map | SceneLayer::Prop => {
            let [red, green, blue] = paint.map_or(UNPAINTED, |paint| paint.colour).linear();
            [red, green, blue, paint.map_or(1.0, |paint| paint.opacity)]
        }
        SceneLayer::Cap => [0.09, 0.07, 0.07, 1.0],
        SceneLayer::Highlight => [1.0, 0.25, 0.0, 1.0],
        SceneLayer::Hover => [1.0, 1.0, 0.8, 0.22],
        // A bay lies on a wall. Its edge is white, since orange would be lost against brick.
        SceneLayer::Ghost if item.geometry.region().is_some() => [1.0, 0.33, 0.0, 0.2],
        SceneLayer::Ghost => [1.0, 0.45, 0.05, 0.14],
    }
}

fn line_colour(geometry: &Geometry, layer: SceneLayer) -> [f32; 4] {
    match (layer, geometry) {
        (SceneLayer::Highlight, Geometry::Mesh(_)) => [1.0, 0.5, 0.0, 0.7],
        (SceneLayer::Ghost, Geometry::Region(_)) => [1.0, 1.0, 1.0, 1.0],
        (SceneLayer::Highlight | SceneLayer::Ghost, _) => [0.95, 0.45, 0.0, 1.0],
        (SceneLayer::Hover, _) => [1.0, 1.0, 1.0, 1.0],
        (SceneLayer::Cap, _) => [0.1, 0.1, 0.1, 1.0],
        (_, Geometry::Mesh(_)) => [0.13, 0.11, 0.1, 0.45],
        _ => [0.1, 0.35, 0.85, 1.0],
    }
}
