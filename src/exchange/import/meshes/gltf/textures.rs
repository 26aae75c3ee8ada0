//! The pictures of a glTF file's materials.

use super::buffers::{Buffers, file_name, load_uri};
use crate::exchange::import::imported::Skipped;
use crate::exchange::import::meshes::options::MeshOptions;
use crate::texture::{Picture, Values};
use glam::{Affine2, Vec2};
use gltf::Document;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::path::Path;
use std::sync::Arc;

/// A map is tiled to suit another's UVs at most so many times each way.
const MOST_TILES: f32 = 64.0;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TextureEntry {
    source: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ImageEntry {
    name: Option<String>,
    uri: Option<String>,
    buffer_view: Option<usize>,
}

/// What the file says of textures. It is read apart from the rest, so that a fault in it costs only a picture.
#[derive(Default)]
pub struct Catalogue {
    pub textures: Vec<TextureEntry>,
    pub images: Vec<ImageEntry>,
}

/// A material's use of a texture.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TextureUse {
    index: usize,
    tex_coord: u32,
    /// Of a normal map.
    pub scale: Option<f32>,
    extensions: UseExtensions,
}

#[derive(Default, Deserialize)]
struct UseExtensions {
    #[serde(rename = "KHR_texture_transform", default)]
    transform: Transform,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Transform {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<u32>,
}

/// The UVs that place a picture.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mapping {
    pub uv_set: u32,
    pub transform: Affine2,
}

impl TextureUse {
    pub fn mapping(&self) -> Mapping {
        let Transform { offset, rotation, scale, tex_coord } = self.extensions.transform;
        // With v downward, the extension's angle runs the other way.
        let scale = scale.map_or(Vec2::ONE, Vec2::from);
        let transform = Affine2::from_scale_angle_translation(scale, -rotation, offset.into());
        Mapping { uv_set: tex_coord.unwrap_or(self.tex_coord), transform }
    }
}

impl Mapping {
    /// How often its picture repeats within one of another's, and from what offset. `None` unless that is whole.
    pub fn tiling_in(&self, other: &Self) -> Option<([u32; 2], [f32; 2])> {
        let within = self.transform * other.transform.inverse();
        let counts = Vec2::new(within.x_axis.x, within.y_axis.y).round();
        let is_whole = within.matrix2.abs_diff_eq(glam::Mat2::from_diagonal(counts), 1e-3);
        let is_few = counts.min_element() >= 1.0 && counts.max_element() <= MOST_TILES;
        (self.uv_set == other.uv_set && is_whole && is_few)
            .then(|| (counts.as_uvec2().into(), within.translation.into()))
    }
}

impl Catalogue {
    pub fn file_names(&self) -> impl Iterator<Item = String> + '_ {
        self.images.iter().filter_map(|image| file_name(image.uri.as_ref()?))
    }
}

/// Reads each picture once.
pub struct Loader<'a> {
    catalogue: &'a Catalogue,
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    options: &'a MeshOptions<'a>,
    pub skipped: &'a mut Skipped,
    loaded: FxHashMap<usize, Option<Arc<Picture>>>,
}

impl<'a> Loader<'a> {
    pub fn new(
        catalogue: &'a Catalogue,
        document: &'a Document,
        buffers: &'a Buffers,
        options: &'a MeshOptions,
        skipped: &'a mut Skipped,
    ) -> Self {
        Self { catalogue, document, buffers, options, skipped, loaded: FxHashMap::default() }
    }

    /// A texture's picture, laid out for the UVs of `shared`.
    pub fn picture_for(&mut self, used: &TextureUse, shared: &Mapping) -> Option<Arc<Picture>> {
        let picture = self.picture(used)?;
        if used.mapping() == *shared {
            return Some(picture);
        }
        let tiling = used.mapping().tiling_in(shared);
        self.skipped.add("differently laid texture", usize::from(tiling.is_none()));
        tiling.map(|(counts, offset)| Arc::new(picture.tiled(counts, offset)))
    }

    pub fn picture(&mut self, used: &TextureUse) -> Option<Arc<Picture>> {
        let Catalogue { textures, images } = self.catalogue;
        let index =
            textures.get(used.index).and_then(|texture| texture.source).filter(|&index| index < images.len());
        self.skipped.add("texture", usize::from(index.is_none()));
        let index = index?;
        if !self.loaded.contains_key(&index) {
            let picture = self.load(index);
            self.loaded.insert(index, picture);
        }
        self.loaded[&index].clone()
    }

    fn load(&mut self, index: usize) -> Option<Arc<Picture>> {
        let image = &self.catalogue.images[index];
        let file = image.uri.as_deref().and_then(file_name);
        let stem = file.as_ref().and_then(|file| Path::new(file).file_stem()?.to_str());
        let name = image.name.as_deref().or(stem).map_or_else(|| format!("image {index}"), str::to_owned);
        let in_buffer = |view| Some(self.buffers.view(&self.document.views().nth(view)?)?.to_vec());
        let bytes = match &image.uri {
            Some(uri) => load_uri(uri, self.options).ok(),
            None => image.buffer_view.and_then(in_buffer),
        };
        // glTF says that a picture's own profile is to be ignored.
        let read = bytes.map(|bytes| Picture::read(&name, bytes, Values::AsStored));
        self.skipped.picture(file.as_ref().unwrap_or(&name), read)
    }
}
