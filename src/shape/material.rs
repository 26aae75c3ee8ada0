//! Paint.

use crate::base::digest::{Content, Digest, Digester};
use crate::base::memory;
use crate::texture::{Alpha, Colour, Legend, Mapping, Pictures, Source, Texture};
use glam::{DVec2, DVec3};
use smol_str::SmolStr;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: SmolStr,
    pub colour: Colour,
    /// How strongly it glows.
    pub emissive: f64,
    /// The colour of that glow, if it is not the surface's own.
    pub glow: Option<Colour>,
    pub roughness: f64,
    pub metallic: f64,
    pub opacity: f64,
    /// The colour, roughness and metalness above multiply its maps.
    pub texture: Option<Arc<Texture>>,
    /// What its colour stands for.
    pub legend: Option<Legend>,
}

static UNPAINTED: Material = Material {
    name: SmolStr::new_inline("unpainted"),
    colour: Colour([0xcc; 3]),
    emissive: 0.0,
    glow: None,
    roughness: 0.8,
    metallic: 0.0,
    opacity: 1.0,
    texture: None,
    legend: None,
};

impl Default for Material {
    fn default() -> Self {
        let mut nameless = UNPAINTED.clone();
        nameless.name = SmolStr::default();
        nameless
    }
}

impl Material {
    /// The material's name, or else what it shows. Different materials may have the same label.
    pub fn label(&self) -> String {
        match self.texture.as_ref().map(|texture| &texture.source) {
            _ if !self.name.is_empty() => self.name.to_string(),
            Some(Source::Pattern { pattern, .. }) => format!("{} {}", pattern.kind.name(), self.colour),
            Some(Source::Pictures(Pictures { colour: Some(picture), .. })) => picture.name.to_string(),
            _ => self.colour.to_string(),
        }
    }

    pub fn pictures(&self) -> Option<&Pictures> {
        if let Source::Pictures(pictures) = &self.texture.as_ref()?.source { Some(pictures) } else { None }
    }

    /// With this light, in linear units. It keeps no colour of its own for a glow that has the surface's.
    pub fn glowing(self, light: DVec3) -> Self {
        const STRONGEST: f64 = 1000.0;
        let light = light.max(DVec3::ZERO);
        let surface = DVec3::from(self.mean_colour().linear());
        let strength = light.max_element() / surface.max_element().max(1e-3);
        let has_map = self.pictures().is_some_and(|pictures| pictures.glow.is_some());
        if light == DVec3::ZERO
            || (!has_map && light.abs_diff_eq(surface * strength, 0.01 * light.max_element()))
        {
            return Self { emissive: strength.min(STRONGEST), glow: None, ..self };
        }
        let glow = Some(Colour::from_linear((light / light.max_element()).into()));
        Self { emissive: light.max_element().min(STRONGEST), glow, ..self }
    }

    /// How much it hides of what lies behind it. Under 1, it is glass.
    pub fn mean_opacity(&self) -> f64 {
        match self.pictures() {
            Some(Pictures { colour: Some(picture), alpha: Alpha::Blended, .. }) => {
                self.opacity * picture.mean_alpha
            }
            _ => self.opacity,
        }
    }

    /// What it looks like from afar, for formats that hold no textures.
    pub fn mean_colour(&self) -> Colour {
        let Some(Pictures { colour: Some(picture), .. }) = self.pictures() else { return self.colour };
        Colour::from_linear((DVec3::from(self.colour.linear()) * DVec3::from(picture.mean.linear())).into())
    }

    pub fn has_normal_map(&self) -> bool {
        self.texture.as_ref().is_some_and(|texture| match &texture.source {
            Source::Pattern { .. } => true,
            Source::Pictures(pictures) => pictures.normal.is_some(),
        })
    }

    /// The metres across and up in which its texture repeats, if its UVs are in metres.
    pub fn repeat(&self) -> Option<DVec2> {
        self.texture.as_ref()?.repeat()
    }

    pub fn mapping(&self) -> Mapping {
        self.texture.as_ref().map_or(Mapping::Own, |texture| texture.mapping)
    }

    /// The same material, with its texture lying another way.
    pub fn mapped(&self, mapping: Mapping) -> Self {
        let texture = self.texture.as_ref().map(|texture| Texture::new(texture.source.clone(), mapping));
        Self { texture, ..self.clone() }
    }

    /// Stands for all but how its texture lies, which in a file is a matter of the mesh.
    pub fn key_in_file(&self) -> Digest {
        let plain = Self { texture: None, name: self.name.clone(), ..*self };
        Digest::of(&(plain, self.texture.as_ref().map(|texture| texture.source_key)))
    }
}

impl Content for Material {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.name).add(&self.colour.0).add(&[
            self.emissive,
            self.roughness,
            self.metallic,
            self.opacity,
        ]);
        if let Some(texture) = &self.texture {
            digester.add(&texture.key);
        }
        if let Some(glow) = self.glow {
            digester.add(&glow.0);
        }
        if let Some(legend) = &self.legend {
            digester.add(legend);
        }
    }
}

/// The paint in each slot of a mesh. The last serves for all later slots, so one paints a whole item.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Materials(Option<Arc<[Option<Material>]>>);

impl Materials {
    pub fn new(slots: impl IntoIterator<Item = Option<Material>>) -> Self {
        Self(Some(slots.into_iter().collect()))
    }

    pub fn paint(&self, slot: u32) -> Option<&Material> {
        let slots = self.0.as_deref()?;
        slots.get(slot as usize).or(slots.last())?.as_ref()
    }

    /// With each paint changed.
    pub fn changed(&self, change: impl Fn(&Material) -> Material) -> Self {
        Self(self.0.as_ref().map(|slots| slots.iter().map(|paint| paint.as_ref().map(&change)).collect()))
    }

    pub fn share_of_bytes(&self) -> usize {
        let textures: usize = self.textures().map(memory::share_of).sum();
        self.0.as_ref().map_or(0, memory::share_of) + textures
    }

    pub fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        let slots = self.0.as_deref().unwrap_or_default();
        slots.iter().flatten().filter_map(|material| material.texture.as_ref())
    }

    /// What a slot looks like, painted or not.
    pub fn look(&self, slot: u32) -> &Material {
        self.paint(slot).unwrap_or(&UNPAINTED)
    }
}

impl Content for Materials {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.0);
    }
}
