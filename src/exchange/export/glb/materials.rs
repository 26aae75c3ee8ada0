//! The materials of a GLB, and the pictures that they share.

use crate::base::digest::Digest;
use crate::exchange::export::baking::{Baked, Tinting, bake};
use crate::exchange::export::names::made_distinct;
use crate::shape::Material;
use crate::texture::Picture;
use indexmap::IndexMap;
use serde_json::{Value, json};
use std::sync::Arc;

pub const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";

#[derive(Default)]
pub struct Materials {
    /// As glTF describes them.
    pub described: Vec<Value>,
    /// Each is one image and one texture.
    pub pictures: IndexMap<Digest, Arc<Picture>>,
    pub warnings: Vec<String>,
}

impl Materials {
    /// Each is given with whether it is two-sided.
    pub fn new(given: &[(&Material, bool)]) -> Self {
        let materials: Vec<&Material> = given.iter().map(|&(material, _)| material).collect();
        let names = made_distinct(materials.iter().map(|material| material.label()));
        let (baked, warnings) = bake(&materials, Tinting::Reliable);
        let mut all = Self { warnings, ..Self::default() };
        for ((&(material, two_sided), name), baked) in given.iter().zip(names).zip(baked) {
            let mut described = all.describe(name, material, &baked);
            if two_sided || baked.pictures.is_cut_out {
                described["doubleSided"] = true.into();
            }
            all.described.push(described);
        }
        all
    }

    fn texture(&mut self, picture: &Arc<Picture>) -> Value {
        let entry = self.pictures.entry(picture.key);
        let index = entry.index();
        entry.or_insert_with(|| picture.clone());
        json!({"index": index})
    }

    fn describe(&mut self, name: String, material: &Material, Baked { factor, pictures }: &Baked) -> Value {
        let [red, green, blue] = *factor;
        let mut surface = json!({
            "baseColorFactor": [red, green, blue, material.opacity],
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        });
        for (field, picture) in
            [("baseColorTexture", &pictures.colour), ("metallicRoughnessTexture", &pictures.finish)]
        {
            if let Some(picture) = picture {
                surface[field] = self.texture(picture);
            }
        }
        let mut described = json!({"name": name, "pbrMetallicRoughness": surface});
        if let Some(picture) = &pictures.normal {
            described["normalTexture"] = self.texture(picture);
        }
        if material.opacity < 1.0 {
            described["alphaMode"] = "BLEND".into();
        } else if pictures.is_cut_out {
            described["alphaMode"] = "MASK".into();
        }
        if material.emissive > 0.0 {
            described["emissiveFactor"] = json!(factor.map(|channel| channel * material.emissive.min(1.0)));
            if let Some(picture) = &pictures.colour {
                described["emissiveTexture"] = self.texture(picture);
            }
        }
        if material.emissive > 1.0 {
            described["extensions"] = json!({EMISSIVE_STRENGTH: {"emissiveStrength": material.emissive}});
        }
        described
    }
}
