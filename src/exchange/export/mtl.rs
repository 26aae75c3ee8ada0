//! The materials of an OBJ file, and the pictures beside it.

use super::baking::{Baked, Tinting, bake};
use super::names::made_distinct;
use crate::base::digest::Digest;
use crate::shape::Material;
use crate::texture::{Alpha, Picture};
use indexmap::IndexMap;
use std::io::{self, Write};
use std::sync::Arc;

/// The format has no quoting, so whatever could end a name, a line or start a comment is replaced.
pub fn word(name: &str) -> String {
    name.replace(|letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter), "_")
}

struct Entry<'a> {
    name: String,
    material: &'a Material,
    factor: [f64; 3],
    /// Keywords, each with the name of a picture.
    maps: Vec<(&'static str, String)>,
}

pub struct Library<'a> {
    entries: IndexMap<Digest, Entry<'a>>,
    /// By the names of their files.
    pub pictures: IndexMap<String, Arc<Picture>>,
    pub warnings: Vec<String>,
}

impl<'a> Library<'a> {
    pub fn new(materials: impl Iterator<Item = &'a Material>) -> Self {
        let materials: IndexMap<Digest, &Material> =
            materials.map(|material| (Digest::of(material), material)).collect();
        let name = |material: &&Material| {
            Some(word(material.label().trim_start_matches('#'))).filter(|name| !name.is_empty())
        };
        let names =
            made_distinct(materials.values().map(|material| name(material).unwrap_or("_".to_owned())));
        let (baked, warnings) = bake(&Vec::from_iter(materials.values().copied()), Tinting::Unreliable);
        let mut library = Self { entries: IndexMap::new(), pictures: IndexMap::new(), warnings };
        let mut greys = IndexMap::new();
        for (((key, material), name), Baked { factor, pictures }) in
            materials.into_iter().zip(names).zip(baked)
        {
            // A map takes the place of `Pr`, and does not multiply it.
            let roughness = pictures.finish.map(|finish| {
                let grey = greys.entry((finish.key, material.roughness.to_bits()));
                grey.or_insert_with(|| Arc::new(finish.as_roughness(material.roughness))).clone()
            });
            let holes = pictures.colour.clone().filter(|_| pictures.alpha != Alpha::Ignored);
            let maps = [
                ("map_Kd", pictures.colour),
                ("map_d", holes),
                // Blender reads only the second of these two, and as normals.
                ("norm", pictures.normal.clone()),
                ("map_Bump -bm 1", pictures.normal),
                ("map_Pr", roughness),
                ("map_Ke", pictures.glow),
            ];
            let maps = maps
                .into_iter()
                .filter_map(|(keyword, picture)| Some((keyword, library.add(picture?))))
                .collect();
            library.entries.insert(key, Entry { name, material, factor, maps });
        }
        library
    }

    /// The name holds a digest of the picture, so it replaces no other file and variants share it.
    fn add(&mut self, picture: Arc<Picture>) -> String {
        let digest = format!("_{:08x}", picture.key.bits() >> 32);
        let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '_' };
        let stem: String = picture.name.trim_end_matches(&digest).chars().take(40).map(plain).collect();
        let name = format!("{stem}{digest}.{}", picture.ending());
        self.pictures.insert(name.clone(), picture);
        name
    }

    /// Of one of the materials that it was made of.
    pub fn name(&self, material: &Material) -> &str {
        &self.entries[&Digest::of(material)].name
    }

    pub fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        for Entry { name, material, factor, maps } in self.entries.values() {
            // The format names no colour space; Blender takes it as linear.
            let written = |colour: [f64; 3]| colour.map(|channel| format!("{channel:.6}")).join(" ");
            let glow = material
                .glow
                .unwrap_or(material.mean_colour())
                .linear()
                .map(|channel| channel * material.emissive);
            writeln!(file, "newmtl {name}\nKd {}\nKe {}", written(*factor), written(glow))?;
            writeln!(file, "Ns {:.1}\nd {}", 1000.0 * (1.0 - material.roughness).powi(2), material.opacity)?;
            writeln!(file, "Pr {}\nPm {}\nillum 2", material.roughness, material.metallic)?;
            for (keyword, picture) in maps {
                writeln!(file, "{keyword} {picture}")?;
            }
            writeln!(file)?;
        }
        Ok(())
    }
}
