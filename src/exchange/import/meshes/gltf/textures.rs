//! The pictures of a glTF file's materials.

use super::buffers::{Buffers, file_name, load_uri};
use crate::exchange::import::imported::Skipped;
use crate::exchange::import::meshes::options::MeshOptions;
use crate::texture::{Picture, Pictures, Texture};
use glam::{Affine2, Vec2};
use gltf::Document;
use gltf::json::Material;
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::path::Path;
use std::sync::Arc;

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
    pub materials: Vec<Material>,
    pub textures: Vec<TextureEntry>,
    pub images: Vec<ImageEntry>,
}

/// One material's pictures, and the UVs that place them.
#[derive(Clone, Default)]
pub struct Mapping {
    pub texture: Option<Arc<Texture>>,
    pub uv_set: u32,
    pub transform: Affine2,
    /// Its glow is a picture that is not read, so it must not glow all over.
    pub has_own_glow: bool,
}

impl Catalogue {
    pub fn file_names(&self) -> impl Iterator<Item = String> + '_ {
        self.images.iter().filter_map(|image| file_name(image.uri.as_ref()?))
    }

    /// One for each material.
    pub fn mappings(
        &self,
        document: &Document,
        buffers: &Buffers,
        options: &MeshOptions,
        skipped: &mut Skipped,
    ) -> Vec<Mapping> {
        let mut loaded = FxHashMap::default();
        let mut mappings = Vec::new();
        for material in &self.materials {
            let surface = &material.pbr_metallic_roughness;
            let colour = surface.base_color_texture.as_ref();
            let finish = surface.metallic_roughness_texture.as_ref();
            let uses = [
                colour.map(|used| (used.index, used.tex_coord)),
                material.normal_texture.as_ref().map(|used| (used.index, used.tex_coord)),
                finish.map(|used| (used.index, used.tex_coord)),
            ];
            let uv_set = uses.iter().flatten().next().map_or(0, |&(_, set)| set);
            let [colour_map, normal, finish_map] = uses.map(|used| {
                let (texture, set) = used?;
                let image = self.textures.get(texture.value()).and_then(|texture| texture.source);
                let image = image.filter(|&image| set == uv_set && image < self.images.len());
                skipped.add("texture", usize::from(image.is_none()));
                let load = |&image: &usize| self.load(image, document, buffers, options, skipped);
                loaded.entry(image?).or_insert_with_key(load).clone()
            });
            let has_holes = colour_map.as_ref().is_some_and(|picture| picture.has_holes);
            let is_cut_out = has_holes && material.alpha_mode != Checked::Valid(AlphaMode::Opaque);
            let pictures = Pictures { colour: colour_map, normal, finish: finish_map, is_cut_out };
            let glow = material.emissive_texture.as_ref().map(|used| used.index);
            let has_own_glow = glow.is_some() && glow != colour.map(|used| used.index);
            skipped.add(
                "map of glow or occlusion",
                usize::from(has_own_glow) + usize::from(material.occlusion_texture.is_some()),
            );
            let moved =
                colour.or(finish).and_then(|used| used.extensions.as_ref()?.texture_transform.as_ref());
            mappings.push(Mapping {
                texture: pictures.into_texture(None),
                uv_set: moved.and_then(|moved| moved.tex_coord).unwrap_or(uv_set),
                transform: moved.map_or(Affine2::IDENTITY, |moved| {
                    // With v downward, the extension's angle runs the other way.
                    Affine2::from_scale_angle_translation(
                        moved.scale.0.into(),
                        -moved.rotation.0,
                        Vec2::from(moved.offset.0),
                    )
                }),
                has_own_glow,
            });
        }
        mappings
    }

    fn load(
        &self,
        index: usize,
        document: &Document,
        buffers: &Buffers,
        options: &MeshOptions,
        skipped: &mut Skipped,
    ) -> Option<Arc<Picture>> {
        let image = &self.images[index];
        let file = image.uri.as_deref().and_then(file_name);
        let stem = file.as_ref().and_then(|file| Path::new(file).file_stem()?.to_str());
        let name = image.name.as_deref().or(stem).map_or_else(|| format!("image {index}"), str::to_owned);
        let bytes = match &image.uri {
            Some(uri) => load_uri(uri, options).ok(),
            None => {
                image.buffer_view.and_then(|view| Some(buffers.view(&document.views().nth(view)?)?.to_vec()))
            }
        };
        skipped.picture(file.as_ref().unwrap_or(&name), bytes.map(|bytes| Picture::read(&name, bytes)))
    }
}
