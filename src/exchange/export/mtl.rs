//! The materials of an OBJ file, and the pictures beside it.

use super::baking::Baked;
use super::palette::{Paint, Palette, picture_file};
use crate::texture::{Alpha, Picture};
use indexmap::IndexMap;
use std::io::{self, Write};
use std::sync::Arc;

/// The format has no quoting, so whatever could end a name, a line or start a comment is replaced.
pub fn word(name: &str) -> String {
    name.replace(|letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter), "_")
}

pub fn material_name(label: &str) -> String {
    Some(word(label.trim_start_matches('#'))).filter(|name| !name.is_empty()).unwrap_or("_".to_owned())
}

struct Entry<'a> {
    paint: &'a Paint,
    /// Keywords, each with the name of a picture.
    maps: Vec<(&'static str, String)>,
}

pub struct Library<'a> {
    entries: Vec<Entry<'a>>,
    /// By the names of their files.
    pub pictures: IndexMap<String, Arc<Picture>>,
}

impl<'a> Library<'a> {
    pub fn new(palette: &'a Palette) -> Self {
        let mut library = Self { entries: Vec::new(), pictures: IndexMap::new() };
        let mut greys = IndexMap::new();
        for paint in palette.paints() {
            let (material, pictures) = (&paint.material, paint.baked.pictures.clone());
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
            library.entries.push(Entry { paint, maps });
        }
        library
    }

    fn add(&mut self, picture: Arc<Picture>) -> String {
        let name = picture_file(&picture);
        self.pictures.insert(name.clone(), picture);
        name
    }

    pub fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        for Entry { paint: Paint { name, material, baked: Baked { factor, .. }, .. }, maps } in &self.entries
        {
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
