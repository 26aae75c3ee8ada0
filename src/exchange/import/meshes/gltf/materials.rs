//! A glTF material as a paint, with the extensions for glass, specular colours and strong glow.

use super::textures::{Loader, Mapping, TextureUse};
use crate::shape::{Colour, Material};
use crate::texture::{self, Alpha, Picture, Pictures};
use glam::{DVec3, DVec4, Vec2};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::sync::Arc;

/// The share of light that what is no metal mirrors, as the specification has it.
const DIELECTRIC: f64 = 0.04;
/// The opacity of glass that transmits all light. With none it would vanish, reflections and all.
const CLEAREST_GLASS: f64 = 0.1;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MaterialEntry {
    name: String,
    pbr_metallic_roughness: MetallicRoughness,
    normal_texture: Option<TextureUse>,
    occlusion_texture: Option<IgnoredAny>,
    emissive_texture: Option<TextureUse>,
    emissive_factor: [f64; 3],
    alpha_mode: String,
    alpha_cutoff: Option<f64>,
    extensions: Extensions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct MetallicRoughness {
    base_color_factor: Option<[f64; 4]>,
    base_color_texture: Option<TextureUse>,
    metallic_factor: Option<f64>,
    roughness_factor: Option<f64>,
    metallic_roughness_texture: Option<TextureUse>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Extensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    specular: Option<SpecularGlossiness>,
    #[serde(rename = "KHR_materials_transmission")]
    transmission: Transmission,
    #[serde(rename = "KHR_materials_emissive_strength")]
    glow: EmissiveStrength,
    #[serde(rename = "KHR_materials_unlit")]
    unlit: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SpecularGlossiness {
    diffuse_factor: Option<[f64; 4]>,
    diffuse_texture: Option<TextureUse>,
    specular_factor: Option<[f64; 3]>,
    glossiness_factor: Option<f64>,
    specular_glossiness_texture: Option<TextureUse>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Transmission {
    transmission_factor: f64,
    transmission_texture: Option<TextureUse>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EmissiveStrength {
    emissive_strength: Option<f64>,
}

pub struct Paint {
    pub material: Material,
    /// All its pictures go by this.
    pub mapping: Mapping,
}

/// A factor that is left out is 1.
fn share(factor: Option<f64>) -> f64 {
    factor.unwrap_or(1.0).clamp(0.0, 1.0)
}

/// The mean of one channel of a picture of figures; 1 with no picture.
fn mean_of(picture: Option<&Arc<Picture>>, channel: usize) -> f64 {
    picture.map_or(1.0, |picture| f64::from(picture.mean.0[channel]) / 255.0)
}

impl MaterialEntry {
    pub fn paint(&self, loader: &mut Loader) -> Paint {
        let surface = &self.pbr_metallic_roughness;
        let (factor, colour_map, finish_map) = match &self.extensions.specular {
            Some(specular) => (specular.diffuse_factor, &specular.diffuse_texture, &None),
            None => {
                (surface.base_color_factor, &surface.base_color_texture, &surface.metallic_roughness_texture)
            }
        };
        let factor = factor.map_or(DVec4::ONE, DVec4::from).clamp(DVec4::ZERO, DVec4::ONE);
        let uses = [colour_map, &self.normal_texture, finish_map, &self.emissive_texture];
        let mapping = shared_mapping(uses.iter().copied().flatten().map(TextureUse::mapping).collect());
        let [colour, normal, finish, glow] = uses.map(|used| loader.picture_for(used.as_ref()?, &mapping));
        loader.skipped.add("map of occlusion", usize::from(self.occlusion_texture.is_some()));
        let normal = normal.map(|picture| self.with_its_strength(picture));
        let mut pictures = Pictures { colour, normal, finish, glow, alpha: Alpha::Ignored };

        let mut material = Material {
            name: self.name.as_str().into(),
            colour: Colour::from_linear(factor.truncate().into()),
            roughness: share(surface.roughness_factor),
            metallic: share(surface.metallic_factor),
            opacity: self.apply_alpha(factor.w, &mut pictures),
            ..Material::default()
        };
        if let Some(specular) = &self.extensions.specular {
            specular.convert(&mut material, &pictures, loader);
        }
        if self.extensions.unlit.is_some() {
            (material.metallic, material.roughness) = (0.0, 1.0);
        }
        let metal = material.metallic * mean_of(pictures.finish.as_ref(), 2);
        material.opacity *=
            1.0 - (1.0 - CLEAREST_GLASS) * (1.0 - metal) * self.extensions.transmission.share(loader);

        let mut light =
            DVec3::from(self.emissive_factor) * self.extensions.glow.emissive_strength.unwrap_or(1.0);
        // A glow whose picture is lost must not cover everything.
        if self.emissive_texture.is_some() && pictures.glow.is_none() {
            light = DVec3::ZERO;
        }
        pictures.glow.take_if(|_| light == DVec3::ZERO);
        // A plain glow is not multiplied by the picture of colours, as the surface's own would be.
        let is_plain_on_picture = pictures.colour.is_some() && pictures.glow.is_none();
        let mut material =
            Material { texture: pictures.into_texture(texture::Mapping::Own), ..material }.glowing(light);
        if is_plain_on_picture && material.emissive > 0.0 && material.glow.is_none() {
            material.glow = Some(material.mean_colour());
        }
        Paint { material, mapping }
    }

    /// Sets what the picture's alpha means, and gives the material's own opacity.
    fn apply_alpha(&self, factor: f64, pictures: &mut Pictures) -> f64 {
        let cutoff = self.alpha_cutoff.unwrap_or(0.5);
        match (self.alpha_mode.as_str(), &mut pictures.colour) {
            ("BLEND", picture) => {
                pictures.alpha = picture.as_deref().map(Alpha::of).unwrap_or_default();
                factor
            }
            ("MASK", None) => f64::from(factor >= cutoff),
            ("MASK", Some(picture)) => {
                if cutoff != factor / 2.0 || factor == 0.0 {
                    let is_solid = |alpha: u8| f64::from(alpha) / 255.0 * factor >= cutoff;
                    *picture = Arc::new(
                        picture.mapped(|[r, g, b, alpha]| [r, g, b, 255 * u8::from(is_solid(alpha))]),
                    );
                }
                pictures.alpha = if picture.has_holes { Alpha::CutOut } else { Alpha::Ignored };
                1.0
            }
            _ => 1.0,
        }
    }

    fn with_its_strength(&self, normals: Arc<Picture>) -> Arc<Picture> {
        let scale = self.normal_texture.as_ref().and_then(|used| used.scale).unwrap_or(1.0);
        if scale == 1.0 {
            return normals;
        }
        Arc::new(normals.mapped(|pixel| {
            let [x, y, z, _] = pixel.map(|channel| f32::from(channel) / 127.5 - 1.0);
            let normal = (Vec2::new(x, y) * scale).extend(z).normalize_or(glam::Vec3::Z);
            normal.extend(1.0).to_array().map(|part| (part * 127.5 + 128.0) as u8)
        }))
    }
}

/// A mesh has one set of UVs. This is the mapping in which most of the others repeat whole.
fn shared_mapping(mappings: Vec<Mapping>) -> Mapping {
    let suits_first = |shared: &&Mapping| mappings[0] == **shared || mappings[0].tiling_in(shared).is_some();
    let suited = |shared: &&Mapping| mappings.iter().filter(|own| own.tiling_in(shared).is_some()).count();
    mappings.iter().rev().filter(suits_first).max_by_key(suited).copied().unwrap_or_default()
}

impl Transmission {
    fn share(&self, loader: &mut Loader) -> f64 {
        let picture = self.transmission_texture.as_ref().and_then(|used| loader.picture(used));
        self.transmission_factor.clamp(0.0, 1.0) * mean_of(picture.as_ref(), 0)
    }
}

impl SpecularGlossiness {
    /// To metalness and roughness, by the extension's appendix. Its picture of reflections counts by its mean.
    fn convert(&self, material: &mut Material, pictures: &Pictures, loader: &mut Loader) {
        let picture = self.specular_glossiness_texture.as_ref().and_then(|used| loader.picture(used));
        let mean =
            |picture: Option<&Arc<Picture>>| picture.map_or(DVec3::ONE, |own| own.mean.linear().into());
        let specular = self.specular_factor.map_or(DVec3::ONE, DVec3::from) * mean(picture.as_ref());
        let specular = specular.clamp(DVec3::ZERO, DVec3::ONE);
        let factor = DVec3::from(material.colour.linear());
        let diffuse = (factor * mean(pictures.colour.as_ref())).max_element();
        // The colour that gives this diffuse light and the one that gives this reflection must agree.
        let unmirrored = 1.0 - specular.max_element();
        let linear = diffuse * unmirrored / (1.0 - DIELECTRIC) + specular.max_element() - 2.0 * DIELECTRIC;
        let constant = (DIELECTRIC - specular.max_element()).min(0.0);
        let root = (-linear + (linear * linear - 4.0 * DIELECTRIC * constant).sqrt()) / (2.0 * DIELECTRIC);
        material.metallic = if constant == 0.0 { 0.0 } else { root.clamp(0.0, 1.0) };
        material.roughness = 1.0 - share(self.glossiness_factor) * picture.map_or(1.0, |own| own.mean_alpha);
        if pictures.colour.is_none() {
            material.colour = Colour::from_linear(factor.lerp(specular, material.metallic.powi(2)).into());
        }
    }
}
