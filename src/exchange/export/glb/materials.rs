//! The materials of a GLB, and the pictures that they share.

use crate::base::digest::Digest;
use crate::exchange::export::baking::Baked;
use crate::exchange::export::palette::{Paint, Palette};
use crate::texture::{Alpha, Colour, Picture};
use gltf::json::extensions::material::{self as extension, EmissiveStrength, EmissiveStrengthFactor};
use gltf::json::material::{
    self, AlphaMode, EmissiveFactor, NormalTexture, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor,
};
use gltf::json::{Index, texture::Info, validation::Checked::Valid};
use indexmap::IndexMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Materials {
    /// As glTF describes them.
    pub described: Vec<material::Material>,
    /// Each is one image and one texture.
    pub pictures: IndexMap<Digest, Arc<Picture>>,
}

impl Materials {
    /// Each is given by its key in the palette, with whether it is two-sided.
    pub fn new(given: impl Iterator<Item = (Digest, bool)>, palette: &Palette) -> Self {
        let mut all = Self::default();
        for (key, two_sided) in given {
            let described = all.describe(palette.paint(key), two_sided);
            all.described.push(described);
        }
        all
    }

    fn texture(&mut self, picture: &Option<Arc<Picture>>) -> Option<Info> {
        let picture = picture.as_ref()?;
        let entry = self.pictures.entry(picture.key);
        let index = Index::new(entry.index() as u32);
        entry.or_insert_with(|| picture.clone());
        Some(Info { index, tex_coord: 0, extensions: None, extras: Default::default() })
    }

    fn describe(&mut self, paint: &Paint, two_sided: bool) -> material::Material {
        let Paint { material, baked: Baked { factor, pictures }, .. } = paint;
        let name = if two_sided && paint.is_on_solid {
            format!("{} two-sided", paint.name)
        } else {
            paint.name.clone()
        };
        let [red, green, blue] = factor.map(|channel| channel as f32);
        let surface = PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor([red, green, blue, material.opacity as f32]),
            base_color_texture: self.texture(&pictures.colour),
            metallic_factor: StrengthFactor(material.metallic as f32),
            roughness_factor: StrengthFactor(material.roughness as f32),
            metallic_roughness_texture: self.texture(&pictures.finish),
            ..Default::default()
        };
        let normal_texture =
            self.texture(&pictures.normal).map(|Info { index, tex_coord, extras, .. }| NormalTexture {
                index,
                scale: 1.0,
                tex_coord,
                extensions: None,
                extras,
            });
        let alpha_mode = if material.opacity == 0.0 {
            AlphaMode::Mask
        } else if material.mean_opacity() < 1.0 {
            AlphaMode::Blend
        } else if pictures.alpha == Alpha::CutOut {
            AlphaMode::Mask
        } else {
            AlphaMode::Opaque
        };
        let glow = material.emissive as f32;
        let glow_colour = material.glow.map_or(*factor, Colour::linear);
        let glow_map = if material.glow.is_some() { &pictures.glow } else { &pictures.colour };
        let strength = EmissiveStrength { emissive_strength: EmissiveStrengthFactor(glow) };
        material::Material {
            name: Some(name),
            alpha_mode: Valid(alpha_mode),
            double_sided: two_sided || pictures.alpha == Alpha::CutOut,
            emissive_factor: EmissiveFactor(glow_colour.map(|channel| channel as f32 * glow.min(1.0))),
            emissive_texture: if glow > 0.0 { self.texture(glow_map) } else { None },
            extensions: (glow > 1.0).then_some(extension::Material { emissive_strength: Some(strength) }),
            pbr_metallic_roughness: surface,
            normal_texture,
            ..Default::default()
        }
    }
}
