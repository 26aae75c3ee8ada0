//! Elements, their types and their openings.

use super::classes::{IfcClass, placement_of, type_ending, window_panels};
use super::paints::Paints;
use super::project::{Container, Project, aggregate};
use super::properties::Properties;
use super::roles::Role;
use super::solids::{Items, Solid};
use super::spaces;
use super::step::{Real, Ref, Related, Step, entity, label, list, optional, root};
use crate::base::digest::{Digest, Digester};
use crate::base::words::capitalised;
use crate::exchange::takeoff::{Element, Opening, Place, Takeoff, upright};
use crate::shape::{Class, Identity, seen_from};
use glam::DAffine3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub struct Products<'a> {
    takeoff: &'a Takeoff,
    roles: &'a [Role],
    project: Project,
    /// For each element.
    shapes: Vec<Digest>,
    /// How many elements have each shape.
    uses: FxHashMap<Digest, usize>,
    /// By the numbers of their elements.
    space_names: FxHashMap<usize, String>,
    /// The parts of each stair and curtain wall, with its identity.
    parts: Related<(Ref, Identity)>,
    items: FxHashMap<Digest, Items>,
    types: FxHashMap<Digest, Type>,
    paints: Paints,
    properties: Properties,
    typed: Related<(Ref, Digest)>,
    /// By container, and by whether they are spaces.
    contained: Related<(Ref, Identity, bool)>,
}

#[derive(Clone, Copy)]
struct Type {
    entity: Ref,
    /// The shape that it holds, and its map.
    map: Option<(Digest, Ref)>,
}

/// An element in the file.
#[derive(Clone, Copy)]
pub struct Product {
    pub entity: Ref,
    placement: Ref,
}

impl<'a> Products<'a> {
    pub fn new(takeoff: &'a Takeoff, roles: &'a [Role], project: Project) -> Self {
        let shapes: Vec<Digest> = takeoff.elements.par_iter().map(painted_shape).collect();
        let mut uses = FxHashMap::default();
        shapes.iter().for_each(|shape| *uses.entry(*shape).or_default() += 1);
        Self {
            takeoff,
            roles,
            paints: Paints::new(project.body),
            project,
            shapes,
            uses,
            space_names: spaces::unique_names(&takeoff.elements),
            parts: Related::default(),
            items: FxHashMap::default(),
            types: FxHashMap::default(),
            properties: Properties::default(),
            typed: Related::default(),
            contained: Related::default(),
        }
    }

    /// `voided` is the volume of its openings. `whole` is what it is a part of, which has been written.
    pub fn element(
        &mut self,
        step: &mut Step,
        index: usize,
        voided: f64,
        whole: Option<(&Element, Product)>,
    ) -> Product {
        let (element, role) = (&self.takeoff.elements[index], &self.roles[index]);
        let (container, container_name) = self.container(element);
        let (parent, within) = match whole {
            Some((whole, product)) => (product.placement, seen_from(&whole.frame, &placement_of(element))),
            None => {
                (container.placement, DAffine3::from_translation(-container.origin) * placement_of(element))
            }
        };
        let placement = step.placement(Some(parent), &within);
        let type_key = self.type_key(index);
        let own_type = type_key.map(|key| self.own_type(step, key, index));
        let body =
            if role.is_assembly { None } else { self.body(step, element, self.shapes[index], own_type) };

        let name = name(element, role);
        let start = format!(
            "{},{},{},{},{placement},{}",
            root(&element.identity),
            label(self.space_names.get(&index).unwrap_or(&name)),
            label(&element.output),
            label(&object_type(element, role)),
            optional(body)
        );
        // What has a type leaves it to that to say what kind it is.
        let predefined = optional(own_type.is_none().then(|| format!(".{}.", role.class.predefined)));
        let tag = label(&element.mark);
        let ending = match element.class {
            Some(Class::Space) => format!("{},.ELEMENT.,{predefined},$", label(&name)),
            Some(Class::Window | Class::Door) => {
                let sides = [element.size.height(), element.size.width()].map(Real::length);
                let [height, width] = sides.map(|side| optional((side.0 > 0.0).then_some(side)));
                format!("{tag},{height},{width},{predefined},$,$")
            }
            _ if role.class == IfcClass::STAIR_FLIGHT => format!("{tag},$,$,$,$,{predefined}"),
            _ => format!("{tag},{predefined}"),
        };
        let product = entity!(step, "{}({start},{ending})", role.class.entity());

        match whole {
            Some((whole, written)) => {
                self.parts.entry((written.entity, whole.identity)).or_default().push(product)
            }
            None => self
                .contained
                .entry((container.entity, container_name, element.is(Class::Space)))
                .or_default()
                .push(product),
        }
        if let Some((own_type, key)) = own_type.zip(type_key) {
            self.typed.entry((own_type.entity, key)).or_default().push(product);
        }
        if !role.is_assembly {
            self.paints.associate(step, product, element);
        }
        self.properties.add_tags(step, product, element);
        self.properties.add_common(
            step,
            product,
            role,
            if element.mark.is_empty() { &name } else { &element.mark },
        );
        self.properties.add_quantities(step, product, element, role.class, voided);
        Product { entity: product, placement }
    }

    /// Gives the opening's entity. `identity` stands for it.
    pub fn opening(
        &mut self,
        step: &mut Step,
        host: (&Element, Product),
        opening: &Opening,
        identity: Identity,
    ) -> Option<Ref> {
        let (element, product) = host;
        let mesh = opening.hole.what.surface()?;
        let frame = upright(&opening.hole.matrix);
        let matrix = seen_from(&frame, &opening.hole.matrix);
        let placement = step.placement(Some(product.placement), &seen_from(&element.frame, &frame));
        let solids = [Solid { mesh, matrix, materials: None }];
        let items = self.items.entry(Digest::of(&("opening", &opening.hole.what, matrix)));
        let items = items.or_insert_with(|| Items::write(step, &mut self.paints, &solids));
        // The host is cut already, so the opening's shape is only for reference.
        let shape = items.representation(step, self.project.body, "Reference");
        let shape = entity!(step, "IFCPRODUCTDEFINITIONSHAPE($,$,({shape}))");
        let hole = entity!(
            step,
            "IFCOPENINGELEMENT({},'Opening',$,$,{placement},{shape},$,.OPENING.)",
            root(&identity)
        );
        entity!(step, "IFCRELVOIDSELEMENT({},$,$,{},{hole})", root(&("voids", identity)), product.entity);
        Some(hole)
    }

    fn container(&self, element: &Element) -> (Container, Identity) {
        let Some(Place { building, storey }) = element.place else {
            return (self.project.site, Identity::of("site"));
        };
        let found = &self.takeoff.buildings[building];
        (self.project.storeys[building][storey], found.identity.child(found.storeys[storey].key().as_str()))
    }

    /// A wall's type is how it is built, and a column's is its shape. A lone item that is no element has none.
    fn type_key(&self, index: usize) -> Option<Digest> {
        let (element, role, shape) = (&self.takeoff.elements[index], &self.roles[index], self.shapes[index]);
        let is_repeated = self.uses[&shape] > 1;
        let mut key = Digester::default();
        key.add(role.class.stem).add(role.class.predefined).add(type_name(element, role).as_str());
        match element.class {
            None if !is_repeated => return None,
            _ if role.is_assembly => &mut key,
            Some(Class::Window | Class::Door) => key.add(&element.mark).add(type_ending(element).as_str()),
            Some(Class::Wall | Class::Slab) => {
                element.layers().iter().for_each(|(layer, _)| _ = key.add(&layer.name).add(&layer.thickness));
                key.add(&(element.size.thickness * 1e3).round()).add(&element.materials())
            }
            Some(Class::Roof | Class::Space) => key.add(&element.materials()),
            _ => key.add(&is_repeated.then_some(shape)).add(&element.materials()),
        };
        Some(key.finish())
    }

    fn own_type(&mut self, step: &mut Step, key: Digest, index: usize) -> Type {
        let (element, role, shape) = (&self.takeoff.elements[index], &self.roles[index], self.shapes[index]);
        if let Some(&known) = self.types.get(&key) {
            return known;
        }
        let is_bespoke = role.is_assembly
            || matches!(element.class, Some(Class::Wall | Class::Slab | Class::Roof | Class::Space));
        let holds_shape = element.fills_opening() || (!is_bespoke && self.uses[&shape] > 1);
        let items = holds_shape.then(|| self.items(step, element, shape)).flatten();
        let map = items.map(|items| {
            let origin = step.axes(&DAffine3::IDENTITY);
            let body = items.representation(step, self.project.body, "Body");
            (shape, entity!(step, "IFCREPRESENTATIONMAP({origin},{body})"))
        });
        let mut panels = Vec::new();
        for [operation, position] in if element.is(Class::Window) { window_panels(element).1 } else { &[] } {
            let id = step.root(&("panel", key, position));
            panels.push(entity!(
                step,
                "IFCWINDOWPANELPROPERTIES({id},'Panel',$,.{operation}.,.{position}.,$,$,$)"
            ));
        }
        let panels = optional((!panels.is_empty()).then(|| list(&panels)));
        let start = format!("{},{}", step.root(&("type", key)), label(&type_name(element, role)));
        let maps = optional(map.map(|(_, map)| list([map])));
        let kind = format!(
            "{},.{}.{}",
            label(&object_type(element, role)),
            role.class.predefined,
            type_ending(element)
        );
        let entity = entity!(
            step,
            "{}TYPE({start},$,$,{panels},{maps},{},{kind})",
            role.class.entity(),
            label(&element.mark)
        );
        if !role.is_assembly {
            self.paints.associate(step, entity, element);
        }
        *self.types.entry(key).or_insert(Type { entity, map })
    }

    /// `None` for an element with no faces.
    fn items(&mut self, step: &mut Step, element: &Element, shape: Digest) -> Option<Items> {
        if let Some(known) = self.items.get(&shape) {
            return Some(known.clone());
        }
        let frame = placement_of(element);
        let solids: Vec<Solid> = element
            .meshes()
            .map(|(part, mesh, _)| Solid {
                mesh,
                matrix: part.matrix_in(&frame),
                materials: Some(&part.materials),
            })
            .collect();
        let items = (!solids.is_empty()).then(|| Items::write(step, &mut self.paints, &solids))?;
        if self.uses[&shape] > 1 || element.fills_opening() {
            self.items.insert(shape, items.clone());
        }
        Some(items)
    }

    fn body(
        &mut self,
        step: &mut Step,
        element: &Element,
        shape: Digest,
        own_type: Option<Type>,
    ) -> Option<Ref> {
        let items = match own_type.and_then(|own| own.map) {
            Some((held, map)) if held == shape => {
                let origin = step.share(format_args!("IFCCARTESIANPOINT((0.,0.,0.))"));
                let in_place =
                    step.share(format_args!("IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,{origin},$,$)"));
                Items {
                    kind: "MappedRepresentation",
                    entities: vec![entity!(step, "IFCMAPPEDITEM({map},{in_place})")],
                }
            }
            _ => self.items(step, element, shape)?,
        };
        let body = items.representation(step, self.project.body, "Body");
        Some(entity!(step, "IFCPRODUCTDEFINITIONSHAPE($,$,({body}))"))
    }

    pub fn finish(self, step: &mut Step) {
        for (&(container, name, are_spaces), members) in &self.contained {
            if are_spaces {
                aggregate(step, ("spaces", name), container, members);
            } else {
                let id = step.root(&("contains", name));
                entity!(step, "IFCRELCONTAINEDINSPATIALSTRUCTURE({id},$,$,{},{container})", list(members));
            }
        }
        for (&(whole, identity), parts) in &self.parts {
            aggregate(step, identity, whole, parts);
        }
        for ((own_type, key), users) in &self.typed {
            entity!(
                step,
                "IFCRELDEFINESBYTYPE({},$,$,{},{own_type})",
                step.root(&("typed", key)),
                list(users)
            );
        }
        self.paints.finish(step);
        self.properties.finish(step);
    }
}

fn painted_shape(element: &Element) -> Digest {
    let mut key = Digester::default();
    key.add(&element.shape_key()).add(&(placement_of(element) == element.frame));
    element.parts.iter().fold(&mut key, |key, part| key.add(&part.materials)).finish()
}

/// As the designer gave it, or else its class. An item that is no element goes by its output.
fn object_type(element: &Element, role: &Role) -> String {
    match (element.type_name(), element.class) {
        (_, Some(Class::Stair)) if role.whole.is_some() => {
            (if role.class == IfcClass::LANDING { "Landing" } else { "Flight" }).to_owned()
        }
        ("", Some(Class::Stair)) => role.class.stem.to_owned(),
        ("", Some(class)) => capitalised(&class.name().replace('_', " ")),
        ("", None) if element.output.is_empty() => "Item".to_owned(),
        ("", None) => element.output.to_string(),
        (given, _) => given.to_owned(),
    }
}

fn type_name(element: &Element, role: &Role) -> String {
    let kind = object_type(element, role);
    let millimetres = |length: f64| (length * 1e3).round();
    match element.class {
        _ if !element.type_name().is_empty() => kind,
        Some(Class::Wall | Class::Slab) => format!("{kind} {}", millimetres(element.size.thickness)),
        Some(Class::Window | Class::Door) => {
            let [width, height] = [element.size.width(), element.size.height()].map(millimetres);
            format!("{} {width} x {height}", element.mark)
        }
        _ => kind,
    }
}

fn name(element: &Element, role: &Role) -> String {
    element.room_name().filter(|_| element.is(Class::Space)).unwrap_or_else(|| type_name(element, role))
}
