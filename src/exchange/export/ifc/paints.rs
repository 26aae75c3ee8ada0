//! Colours and materials.

use super::step::{Real, Ref, Related, Step, entity, label, list};
use crate::base::digest::Digest;
use crate::exchange::takeoff::Element;
use crate::shape::{Item, Layer, Material};
use rustc_hash::FxHashMap;

pub struct Paints {
    body: Ref,
    styles: FxHashMap<Digest, Ref>,
    /// By name.
    materials: FxHashMap<String, Ref>,
    /// A material or a set of them, by their names.
    sets: FxHashMap<Digest, Ref>,
    /// What is made of each material or set of materials, with the names of those.
    users: Related<(Ref, Digest)>,
}

pub fn channels(material: &Material) -> [Real; 3] {
    material.mean_colour().0.map(|channel| Real((f64::from(channel) / 255.0 * 1e6).round() / 1e6))
}

impl Paints {
    pub fn new(body: Ref) -> Self {
        Self {
            body,
            styles: FxHashMap::default(),
            materials: FxHashMap::default(),
            sets: FxHashMap::default(),
            users: Related::default(),
        }
    }

    pub fn style(&mut self, step: &mut Step, material: &Material) -> Ref {
        *self.styles.entry(Digest::of(material)).or_insert_with(|| {
            let [red, green, blue] = channels(material);
            let colour = entity!(step, "IFCCOLOURRGB($,{red},{green},{blue})");
            let shading = entity!(
                step,
                "IFCSURFACESTYLESHADING({colour},{})",
                Real::length(1.0 - material.mean_opacity())
            );
            entity!(step, "IFCSURFACESTYLE({},.BOTH.,({shading}))", label(&material.label()))
        })
    }

    /// Notes what an element or a type is made of.
    pub fn associate(&mut self, step: &mut Step, user: Ref, element: &Element) {
        let layers = element.layers();
        if !layers.is_empty() {
            return self.associate_layers(step, user, &layers);
        }
        let mut materials: Vec<(Ref, String)> = Vec::new();
        for paint in element.materials() {
            let material = (self.material(step, paint), paint.label());
            if !materials.contains(&material) {
                materials.push(material);
            }
        }
        if materials.is_empty() {
            return;
        }
        let names: Vec<&str> = materials.iter().map(|(_, name)| name.as_str()).collect();
        let names = Digest::of(&names);
        let relating = *self.sets.entry(names).or_insert_with(|| match &materials[..] {
            [(only, _)] => *only,
            several => {
                let constituent = |(material, name): &(Ref, String)| {
                    entity!(step, "IFCMATERIALCONSTITUENT({},$,{material},$,$)", label(name))
                };
                let constituents: Vec<Ref> = several.iter().map(constituent).collect();
                entity!(step, "IFCMATERIALCONSTITUENTSET($,$,{})", list(&constituents))
            }
        });
        self.users.entry((relating, names)).or_default().push(user);
    }

    fn associate_layers(&mut self, step: &mut Step, user: Ref, layers: &[(&Layer, &Item)]) {
        let key = Digest::of(&Vec::from_iter(layers.iter().map(|(layer, _)| (&layer.name, layer.thickness))));
        if !self.sets.contains_key(&key) {
            let mut written = Vec::new();
            for (Layer { name, thickness }, part) in layers {
                let material =
                    self.material(step, &Material { name: name.clone(), ..part.materials.look(0).clone() });
                let thickness = Real::length(*thickness);
                written.push(entity!(
                    step,
                    "IFCMATERIALLAYER({material},{thickness},$,{},$,$,$)",
                    label(name)
                ));
            }
            self.sets.insert(key, entity!(step, "IFCMATERIALLAYERSET({},$,$)", list(&written)));
        }
        self.users.entry((self.sets[&key], key)).or_default().push(user);
    }

    /// Paints of one name are one material, which looks like the first.
    fn material(&mut self, step: &mut Step, paint: &Material) -> Ref {
        let name = paint.label();
        if let Some(&known) = self.materials.get(&name) {
            return known;
        }
        let material = entity!(step, "IFCMATERIAL({},$,$)", label(&name));
        let style = self.style(step, paint);
        let styled = entity!(step, "IFCSTYLEDITEM($,({style}),$)");
        let look = entity!(step, "IFCSTYLEDREPRESENTATION({},'Body',$,({styled}))", self.body);
        entity!(step, "IFCMATERIALDEFINITIONREPRESENTATION($,$,({look}),{material})");
        self.materials.insert(name, material);
        material
    }

    pub fn finish(self, step: &mut Step) {
        for ((material, names), users) in &self.users {
            entity!(
                step,
                "IFCRELASSOCIATESMATERIAL({},$,$,{},{material})",
                step.root(&("made of", names)),
                list(users)
            );
        }
    }
}
