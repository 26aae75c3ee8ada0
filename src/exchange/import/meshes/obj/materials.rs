//! The materials of an OBJ file's MTL libraries.

use super::statements::{Statement, statements};
use crate::base::text::Decoded;
use crate::exchange::import::imported::Skipped;
use crate::exchange::import::meshes::options::MeshOptions;
use crate::shape::{Colour, Material};
use glam::DVec3;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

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
}

#[derive(Default)]
pub struct Library(FxHashMap<SmolStr, Entry>);

impl Library {
    pub fn material(&self, name: &str) -> Option<Material> {
        let Entry { material, glow, .. } = self.0.get(name)?;
        let brightest = DVec3::from(material.colour.linear()).max_element().max(1e-3);
        Some(Material { emissive: (glow.max_element() / brightest).clamp(0.0, 1000.0), ..material.clone() })
    }

    /// `model` is the OBJ file's text: a library is in the same code page, or their names would not match.
    pub fn load(&mut self, listed: &str, model: &Decoded, options: &MeshOptions, skipped: &mut Skipped) {
        let mut files = file_names(listed).map(|name| (options.companion)(name).ok());
        let whole = files.next().flatten();
        let mut files: Vec<Option<Vec<u8>>> = if whole.is_some() { vec![whole] } else { files.collect() };
        if files.iter().all(Option::is_none) {
            files = vec![None];
        }
        for bytes in files {
            let Some(bytes) = bytes else {
                skipped.add("missing MTL file", 1);
                continue;
            };
            let decoded = Decoded::new(&bytes).unless_declared(&bytes, |_| model.code_page());
            self.read(&decoded.text, options.decimal_comma, skipped);
        }
    }

    fn read(&mut self, text: &str, decimal_comma: bool, skipped: &mut Skipped) {
        let mut current = SmolStr::default();
        for statement in statements(text) {
            let keyword = statement.keyword.as_str();
            if keyword == "newmtl" {
                current = statement.rest.as_ref().into();
                let material = Material { name: current.clone(), ..Material::default() };
                self.0.insert(current.clone(), Entry { material, ..Entry::default() });
            } else if keyword.starts_with("map_")
                || ["bump", "disp", "decal", "norm", "refl"].contains(&keyword)
            {
                skipped.add("texture", 1);
            } else if self
                .0
                .get_mut(&current)
                .is_some_and(|entry| entry.set(&statement, decimal_comma).is_none())
            {
                skipped.add("unreadable MTL line", 1);
            }
        }
    }
}

impl Entry {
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
