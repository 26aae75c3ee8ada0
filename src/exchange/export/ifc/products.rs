//! Elements, their types and their openings.

use super::classes::{IfcClass, ifc_class, placement_of, type_ending};
use super::paints::Paints;
use super::project::{Container, Project, aggregate};
use super::properties::Properties;
use super::solids::{Items, Solid};
use super::spaces;
use super::step::{Real, Ref, Related, Step, entity, label, list, optional, root};
use crate::base::digest::{Digest, Digester};
use crate::exchange::takeoff::{Element, Opening, Place, Takeoff, upright};
use crate::shape::{Class, Identity, seen_from};
use glam::DAffine3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Products<'a> {
    takeoff: &'a Takeoff,
    project: Project,
    /// For each element.
    shapes: Vec<Digest>,
    /// How many elements have each shape.
    uses: FxHashMap<Digest, usize>,
    /// By the numbers of their elements.
    space_names: FxHashMap<usize, String>,
    /// The numbers of the elements that are in a curtain wall, and so in no storey of their own.
    members: FxHashSet<usize>,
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
    pub fn new(takeoff: &'a Takeoff, project: Project) -> Self {
        let shapes: Vec<Digest> = takeoff.elements.par_iter().map(painted_shape).collect();
        let mut uses = FxHashMap::default();
        shapes.iter().for_each(|shape| *uses.entry(*shape).or_default() += 1);
        Self {
            takeoff,
            paints: Paints::new(project.body),
            project,
            shapes,
            uses,
            space_names: spaces::unique_names(&takeoff.elements),
            members: takeoff.curtain_walls.iter().flat_map(|wall| wall.members.iter().copied()).collect(),
            items: FxHashMap::default(),
            types: FxHashMap::default(),
            properties: Properties::default(),
            typed: Related::default(),
            contained: Related::default(),
        }
    }

    /// `voided` is the volume of its openings.
    pub fn element(&mut self, step: &mut Step, index: usize, voided: f64) -> Product {
        let element = &self.takeoff.elements[index];
        let shape = self.shapes[index];
        let (container, container_name) = self.container(element);
        let within = DAffine3::from_translation(-container.origin) * placement_of(element);
        let placement = step.placement(Some(container.placement), &within);
        let type_key = self.type_key(element, shape);
        let own_type = type_key.map(|key| self.own_type(step, key, element, shape));
        let body = optional(self.body(step, element, shape, own_type));

        let IfcClass { entity, predefined, .. } = ifc_class(element.class);
        let name = name(element);
        let start = format!(
            "{},{},{},{}",
            root(&element.identity),
            label(self.space_names.get(&index).unwrap_or(&name)),
            label(&element.output),
            label(&object_type(element))
        );
        let tag = label(&element.mark);
        let ending = match element.class {
            Some(Class::Space) => format!("{},.ELEMENT.,.{predefined}.,$", label(&name)),
            Some(Class::Window | Class::Door) => {
                let sides = [element.size.height(), element.size.width()].map(Real::length);
                let [height, width] = sides.map(|side| optional((side.0 > 0.0).then_some(side)));
                format!("{tag},{height},{width},.{predefined}.,$,$")
            }
            _ => format!("{tag},.{predefined}."),
        };
        let product = entity!(step, "{entity}({start},{placement},{body},{ending})");

        if !self.members.contains(&index) {
            let key = (container.entity, container_name, element.is(Class::Space));
            self.contained.entry(key).or_default().push(product);
        }
        if let Some((own_type, key)) = own_type.zip(type_key) {
            self.typed.entry((own_type.entity, key)).or_default().push(product);
        }
        self.paints.associate(step, product, element);
        self.properties.add_tags(step, product, element);
        self.properties.add_common(step, product, element);
        self.properties.add_quantities(step, product, element, voided);
        Product { entity: product, placement }
    }

    /// It has no shape but that of its members.
    pub fn curtain_wall(&mut self, step: &mut Step, wall: &Element, members: impl Iterator<Item = Product>) {
        let (container, container_name) = self.container(wall);
        let placement = step.placement(Some(container.placement), &DAffine3::IDENTITY);
        let IfcClass { entity, predefined, .. } = ifc_class(wall.class);
        let start = format!("{},'Curtain wall',{}", root(&wall.identity), label(&wall.output));
        let product = entity!(step, "{entity}({start},$,{placement},$,$,.{predefined}.)");
        self.contained.entry((container.entity, container_name, false)).or_default().push(product);
        aggregate(step, wall.identity, product, &members.map(|member| member.entity).collect::<Vec<_>>());
        self.properties.add_quantities(step, product, wall, 0.0);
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
    fn type_key(&self, element: &Element, shape: Digest) -> Option<Digest> {
        let is_repeated = self.uses[&shape] > 1;
        let mut key = Digester::default();
        key.add(&element.class.map(|class| class as u8)).add(type_name(element).as_str());
        match element.class {
            None if !is_repeated => return None,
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

    fn own_type(&mut self, step: &mut Step, key: Digest, element: &Element, shape: Digest) -> Type {
        if let Some(&known) = self.types.get(&key) {
            return known;
        }
        let is_bespoke =
            matches!(element.class, Some(Class::Wall | Class::Slab | Class::Roof | Class::Space));
        let holds_shape = element.fills_opening() || (!is_bespoke && self.uses[&shape] > 1);
        let items = holds_shape.then(|| self.items(step, element, shape)).flatten();
        let map = items.map(|items| {
            let origin = step.axes(&DAffine3::IDENTITY);
            let body = items.representation(step, self.project.body, "Body");
            (shape, entity!(step, "IFCREPRESENTATIONMAP({origin},{body})"))
        });
        let IfcClass { entity, predefined, .. } = ifc_class(element.class);
        let type_ending = type_ending(element);
        let start = format!("{},{}", root(&("type", key)), label(&type_name(element)));
        let maps = optional(map.map(|(_, map)| list([map])));
        let ending =
            format!("{},{},.{predefined}.{type_ending}", label(&element.mark), label(&object_type(element)));
        let entity = entity!(step, "{entity}TYPE({start},$,$,$,{maps},{ending})");
        self.paints.associate(step, entity, element);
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
                let id = root(&("contains", name));
                entity!(step, "IFCRELCONTAINEDINSPATIALSTRUCTURE({id},$,$,{},{container})", list(members));
            }
        }
        for ((own_type, key), users) in &self.typed {
            entity!(step, "IFCRELDEFINESBYTYPE({},$,$,{},{own_type})", root(&("typed", key)), list(users));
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
fn object_type(element: &Element) -> String {
    match (element.type_name(), element.class) {
        ("", Some(class)) => class.name()[..1].to_uppercase() + &class.name()[1..],
        ("", None) if element.output.is_empty() => "Item".to_owned(),
        ("", None) => element.output.to_string(),
        (given, _) => given.to_owned(),
    }
}

fn type_name(element: &Element) -> String {
    let kind = object_type(element);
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

fn name(element: &Element) -> String {
    element.room_name().filter(|_| element.is(Class::Space)).unwrap_or_else(|| type_name(element))
}
