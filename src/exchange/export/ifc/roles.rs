//! What each element is in the file: its class, its standard properties, and the whole that it is a part of.

use super::classes::IfcClass;
use crate::exchange::takeoff::{Element, Enclosure, Opening, Takeoff, extents};
use crate::shape::{Class, Scalar};
use rayon::prelude::*;

pub struct Role {
    pub class: IfcClass,
    /// Of its class's `Pset_…Common`.
    pub properties: Vec<(&'static str, Property)>,
    /// The number of the curtain wall or the stair that it is a part of.
    pub whole: Option<usize>,
    /// It has no shape but that of its parts.
    pub is_assembly: bool,
}

pub enum Property {
    Flag(bool),
    Label(String),
    /// With the name of its measure, as in `COUNT`.
    Number(&'static str, f64),
}

impl Role {
    pub fn plain(class: IfcClass) -> Self {
        Self { class, properties: Vec::new(), whole: None, is_assembly: false }
    }
}

/// One for each element. The curtain walls are added to those.
pub fn of_elements(takeoff: &mut Takeoff, openings: &[Vec<Opening>]) -> Vec<Role> {
    let walls = std::mem::take(&mut takeoff.curtain_walls);
    let first_wall = takeoff.elements.len();
    takeoff.elements.extend(walls.iter().map(|wall| wall.whole.clone()));
    let role = |(element, is_external)| {
        let element: &Element = element;
        Role { properties: properties(element, is_external), ..Role::plain(IfcClass::of(element.class)) }
    };
    let mut roles: Vec<Role> = takeoff.elements.iter().zip(externals(takeoff, openings)).map(role).collect();
    for (index, wall) in (first_wall..).zip(walls) {
        roles[index].is_assembly = true;
        wall.members.into_iter().for_each(|member| roles[member].whole = Some(index));
    }
    roles
}

/// Whether each element has the open air on some side. A window or a door is as its host is.
fn externals(takeoff: &Takeoff, openings: &[Vec<Opening>]) -> Vec<bool> {
    let elements = &takeoff.elements;
    let (enclosure, extents) = (Enclosure::of(elements), extents(elements, takeoff.buildings.len()));
    let mut hosts: Vec<usize> = (0..elements.len()).collect();
    for (host, openings) in openings.iter().enumerate() {
        openings.iter().flat_map(|opening| &opening.fillings).for_each(|&filling| hosts[filling] = host);
    }
    let is_external = |(index, element): (usize, &Element)| match (element.class, element.place) {
        (Some(Class::Slab | Class::Space | Class::Furniture) | None, _) => false,
        (Some(Class::Roof | Class::Balcony | Class::CurtainWall | Class::Panel | Class::Mullion), _)
        | (_, None) => true,
        (_, Some(place)) => hosts[index] == index && enclosure.is_external(element, &extents[place.building]),
    };
    let own: Vec<bool> = elements.par_iter().enumerate().map(is_external).collect();
    hosts.into_iter().map(|host| own[host]).collect()
}

/// The designer's tags `external`, `load_bearing`, `fire_rating` and `u_value` come first.
fn properties(element: &Element, is_external: bool) -> Vec<(&'static str, Property)> {
    use Class::{Balcony, Beam, Column, Mullion, Panel, Slab, Wall};
    let Some(class) =
        element.class.filter(|class| !matches!(class, Class::Terrain | Class::Furniture | Class::Other))
    else {
        return Vec::new();
    };
    let number =
        |tag: &str| element.tag(tag).as_ref().and_then(Scalar::as_number).filter(|number| number.is_finite());
    let flag = |tag: &str| number(tag).map(|number| number != 0.0);
    // A wall's tag is handed down to what stands on it.
    let tagged = flag("external").filter(|_| class == Wall || class.fills_opening());
    let mut properties = vec![("IsExternal", Property::Flag(tagged.unwrap_or(is_external)))];
    if matches!(class, Wall | Slab | Balcony | Column | Beam | Panel | Mullion) {
        let is_structure = matches!(class, Slab | Balcony | Column | Beam).then_some(true);
        properties.extend(
            flag("load_bearing").or(is_structure).map(|bears| ("LoadBearing", Property::Flag(bears))),
        );
    }
    if !matches!(class, Class::Space | Class::Railing) {
        let rating =
            element.tag("fire_rating").map(|rating| rating.to_string()).filter(|rating| !rating.is_empty());
        properties.extend(rating.map(|rating| ("FireRating", Property::Label(rating))));
        let u_value = number("u_value").map(|value| Property::Number("THERMALTRANSMITTANCE", value));
        properties.extend(u_value.map(|value| ("ThermalTransmittance", value)));
    }
    properties
}
