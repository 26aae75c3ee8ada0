//! The materials of an OBJ file's MTL libraries.

use super::maps::{Map, picture_places};
use super::statements::{Statement, statements};
use crate::base::digest::Digest;
use crate::base::text::Decoded;
use crate::exchange::import::imported::Skipped;
use crate::exchange::import::meshes::options::MeshOptions;
use crate::shape::{Colour, Material};
use crate::texture::{Alpha, Mapping, Picture, Pictures, Values};
use glam::{Affine2, DVec3};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::path::Path;
use std::sync::Arc;

/// The files that an `mtllib` statement may mean: one with spaces in its name, or else several.
pub fn file_names(listed: &str) -> impl Iterator<Item = &str> {
    let several = listed.split_whitespace().filter(move |name| *name != listed);
    [listed].into_iter().chain(several).map(|name| name.trim_matches('"'))
}

/// One `newmtl` and what follows it.
#[derive(Default)]
struct Entry {
    material: Material,
    glow: DVec3,
    /// `d` overrules `Tr`, which programs do not agree on.
    has_dissolve: bool,
    pictures: Pictures,
    uv_transform: Affine2,
    /// The key of its `map_d`, which is of use only if that is the colour map.
    mask: Option<Digest>,
}

#[derive(Default)]
pub struct Library {
    entries: FxHashMap<SmolStr, Entry>,
    /// By the first place in which each was sought.
    pictures: FxHashMap<(String, Values), Option<Arc<Picture>>>,
}

impl Library {
    pub fn material(&self, name: &str) -> Option<Material> {
        let Entry { material, glow, pictures, .. } = self.entries.get(name)?;
        let mut material =
            Material { texture: pictures.clone().into_texture(Mapping::Own), ..material.clone() };
        // Programs write a grey beside a picture, and do not mean it as a tint.
        let [red, green, blue] = material.colour.0;
        if pictures.colour.is_some() && red == green && green == blue {
            material.colour = Colour::WHITE;
        }
        if pictures.finish.is_some() {
            material.roughness = 1.0;
        }
        Some(material.glowing(*glow))
    }

    pub fn uv_transform(&self, name: &str) -> Affine2 {
        self.entries.get(name).map_or(Affine2::IDENTITY, |entry| entry.uv_transform)
    }

    /// `model` is the OBJ file's text: a library is in the same code page, or their names would not match.
    pub fn load(&mut self, listed: &str, model: &Decoded, options: &MeshOptions, skipped: &mut Skipped) {
        let mut files = file_names(listed).map(|name| Some((name, (options.companion)(name).ok()?)));
        let whole = files.next().flatten();
        let mut files: Vec<_> = if whole.is_some() { vec![whole] } else { files.collect() };
        if files.iter().all(Option::is_none) {
            files = vec![None];
        }
        for file in files {
            let Some((name, bytes)) = file else {
                skipped.add("missing MTL file", 1);
                continue;
            };
            let decoded = Decoded::new(&bytes).unless_declared(&bytes, |_| model.code_page());
            self.read(name, &decoded.text, options, skipped);
        }
        for Entry { mask, pictures, .. } in self.entries.values_mut() {
            let is_apart = |mask: Digest| pictures.colour.as_ref().is_none_or(|colour| colour.key != mask);
            skipped.add("opacity mask", usize::from(mask.take().is_some_and(is_apart)));
        }
    }

    fn read(&mut self, library: &str, text: &str, options: &MeshOptions, skipped: &mut Skipped) {
        let mut current = SmolStr::default();
        for statement in statements(text) {
            if statement.keyword == "newmtl" {
                current = statement.rest.as_ref().into();
                let material = Material { name: current.clone(), ..Material::default() };
                self.entries.insert(current.clone(), Entry { material, ..Entry::default() });
                continue;
            }
            let Some(entry) = self.entries.get_mut(&current) else { continue };
            let Some(map) = Map::of(&statement) else {
                skipped.add(
                    "unreadable MTL line",
                    usize::from(entry.set(&statement, options.decimal_comma).is_none()),
                );
                continue;
            };
            let places = picture_places(library, &map.file);
            let shows_colours = ["map_kd", "map_ka", "map_ke", "map_d"].contains(&statement.keyword.as_str());
            let values = if shows_colours { Values::Profiled } else { Values::AsStored };
            let picture = self.pictures.entry((places[0].clone(), values)).or_insert_with(|| {
                let bytes = places.iter().find_map(|place| (options.companion)(place).ok());
                let name = Path::new(&map.file).file_stem().unwrap_or_default().to_string_lossy();
                skipped.picture(&map.file, bytes.map(|bytes| Picture::read(&name, bytes, values)))
            });
            if picture
                .clone()
                .is_some_and(|picture| entry.set_map(&statement.keyword, &map, picture).is_none())
            {
                skipped.add("texture", 1);
            }
        }
    }
}

impl Entry {
    /// `None` if there is no use for such a map.
    fn set_map(&mut self, keyword: &str, map: &Map, picture: Arc<Picture>) -> Option<()> {
        // With no colours, the first other map says how all are tiled.
        if self.pictures.all().iter().all(Option::is_none) {
            self.uv_transform = map.transform;
        }
        match keyword {
            "map_kd" => {
                self.uv_transform = map.transform;
                self.pictures.alpha = Alpha::of(&picture);
                self.pictures.colour = Some(picture);
            }
            "norm" => self.pictures.normal = Some(picture),
            "map_bump" | "bump" if self.pictures.normal.is_some() => {}
            "map_bump" | "bump" if picture.shows_normals() => self.pictures.normal = Some(picture),
            "map_pr" => self.pictures.finish = Some(Arc::new(picture.as_finish())),
            "map_ke" => self.pictures.glow = Some(picture),
            "map_d" => self.mask = Some(picture.key),
            // Ambient light shows the colour map.
            "map_ka" => {}
            _ => return None,
        }
        Some(())
    }

    /// `None` if the statement matters and cannot be read.
    fn set(&mut self, statement: &Statement, decimal_comma: bool) -> Option<()> {
        let numbers = statement.numbers(decimal_comma).unwrap_or_default();
        let share =
            || numbers.first().filter(|number| number.is_finite()).map(|number| number.clamp(0.0, 1.0));
        let colour = || match numbers[..] {
            [grey] => Some(DVec3::splat(grey)),
            [red, green, blue, ..] => Some(DVec3::new(red, green, blue)),
            _ => None,
        };
        match statement.keyword.as_str() {
            "kd" => self.material.colour = Colour::from_linear(colour()?.to_array()),
            "ke" => self.glow = colour().filter(|glow| glow.is_finite())?,
            "d" => {
                self.material.opacity = share()?;
                self.has_dissolve = true;
            }
            // Some programs write `Tr 1` for what is opaque, and nobody means a material that cannot be seen.
            "tr" if !self.has_dissolve && share()? < 1.0 => self.material.opacity = 1.0 - share()?,
            "pr" => self.material.roughness = share()?,
            "pm" => self.material.metallic = share()?,
            _ => {}
        }
        Some(())
    }
}
