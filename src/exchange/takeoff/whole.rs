//! The steps of a take-off, in order.

use super::element::{Element, Place};
use super::error::TakeoffError;
use super::storeys::{self, Storey};
use super::{buildings, enclosure, gather, marks, size, spaces, strays, walls};
use crate::base::cancel::Cancel;
use crate::exchange::air::without_context;
use crate::shape::{Class, Identity, Item, Particulars, Shapes};
use indexmap::IndexMap;
use rayon::prelude::*;
use smol_str::SmolStr;

#[derive(Default)]
pub struct Takeoff {
    /// With an element of no class for each item that has faces and is in none.
    pub elements: Vec<Element>,
    pub buildings: Vec<Building>,
    pub curtain_walls: Vec<CurtainWall>,
    /// What it was taken from, without the context.
    pub outputs: Vec<(SmolStr, Shapes)>,
}

#[derive(Clone)]
pub struct Building {
    pub name: String,
    pub identity: Identity,
    pub storeys: Vec<Storey>,
}

pub struct CurtainWall {
    /// It has the parts of all its members.
    pub whole: Element,
    /// The numbers of its panels and mullions among the elements.
    pub members: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Only windows, doors and spaces are measured, and walls stay whole.
    Labels,
    Quantities,
}

impl Takeoff {
    pub fn new(outputs: &[(SmolStr, Shapes)], detail: Detail, cancel: &Cancel) -> Result<Self, TakeoffError> {
        let outputs = without_context(outputs);
        let mut elements = spaces::by_floor(gather::gather(&outputs));
        cancel.check()?;
        let buildings = placed(&mut elements);
        if detail == Detail::Quantities {
            let storeys =
                |wall: &Element| wall.place.map_or(&[][..], |place| &buildings[place.building].storeys);
            elements = walls::divide(elements, storeys, cancel)?;
        }
        let is_wanted = |element: &Element| match detail {
            Detail::Labels => element.fills_opening() || element.is(Class::Space),
            Detail::Quantities => element.class.is_some(),
        };
        let lost = spaces::leave_out_wells(&mut elements, cancel)?;
        size::measure(&mut elements, is_wanted, cancel)?;
        enclosure::face_outward(&mut elements, buildings.len());
        spaces::nest(&mut elements, &lost)?;
        marks::assign(&mut elements);
        let curtain_walls =
            if detail == Detail::Quantities { curtain_walls(&elements, cancel)? } else { Vec::new() };
        Ok(Self { elements, buildings, curtain_walls, outputs })
    }

    /// Just the elements and their places, with nothing measured.
    pub fn unmeasured(outputs: &[(SmolStr, Shapes)]) -> Self {
        let outputs = without_context(outputs);
        let mut elements = gather::gather(&outputs);
        let buildings = placed(&mut elements);
        Self { elements, buildings, curtain_walls: Vec::new(), outputs }
    }

    /// Names the windows and doors that stand in no wall, if there are any.
    pub fn strays(&self) -> Option<String> {
        strays::warning(&self.elements)
    }

    /// The bare frames, and the paths that are no elements, each as an element of no class. Only schedules count them.
    pub fn faceless(&self) -> Vec<Element> {
        let mut faceless = Vec::new();
        for (output, shapes) in &self.outputs {
            for item in shapes.iter().filter(gather::is_faceless) {
                faceless.push(Element::new(None, output.clone(), item.identity, vec![item]));
            }
        }
        faceless
    }

    pub fn storey_of(&self, element: &Element) -> Option<&Storey> {
        element.place.map(|Place { building, storey }| &self.buildings[building].storeys[storey])
    }
}

fn curtain_walls(elements: &[Element], cancel: &Cancel) -> Result<Vec<CurtainWall>, TakeoffError> {
    let mut faces = IndexMap::<Identity, Vec<usize>>::new();
    for (index, element) in elements.iter().enumerate() {
        if let Some(part) = &element.parts[0].element
            && matches!(part.record.particulars, Particulars::CurtainWall)
        {
            faces.entry(part.identity).or_default().push(index);
        }
    }
    let whole = |(identity, members): (&Identity, &Vec<usize>)| {
        let parts: Vec<Item> = members.iter().flat_map(|&member| elements[member].parts.clone()).collect();
        let lowest =
            members.iter().filter_map(|&member| elements[member].place).min_by_key(|place| place.storey);
        let output = elements[members[0]].output.clone();
        Element { place: lowest, ..Element::new(Some(Class::CurtainWall), output, *identity, parts) }
    };
    let mut wholes: Vec<Element> = faces.iter().map(whole).collect();
    size::measure(&mut wholes, |_| true, cancel)?;
    // A skin that goes round a tower is larger than it looks from any side.
    for (Element { size, .. }, members) in wholes.iter_mut().zip(faces.values()) {
        let panels = members.iter().map(|&member| &elements[member]).filter(|member| member.is(Class::Panel));
        let area: f64 = panels.map(|panel| panel.size.area).sum();
        if area > size.area {
            (size.area, size.length) = (area, area / size.height());
        }
    }
    Ok(wholes
        .into_iter()
        .zip(faces.into_values())
        .map(|(whole, members)| CurtainWall { whole, members })
        .collect())
}

/// Gives each element its place.
fn placed(elements: &mut [Element]) -> Vec<Building> {
    let found = buildings::find(elements);
    let mut members: Vec<Vec<&Element>> = vec![Vec::new(); found.buildings.len()];
    for (element, owner) in elements.iter().zip(&found.owners) {
        owner.iter().for_each(|&building| members[building].push(element));
    }
    let building = |((name, identity), members): (_, Vec<&Element>)| Building {
        name,
        identity,
        storeys: storeys::find(&members),
    };
    let buildings: Vec<Building> = found.buildings.into_par_iter().zip(members).map(building).collect();
    elements.par_iter_mut().zip(found.owners).for_each(|(element, owner)| {
        element.place = owner.map(|building| Place {
            building,
            storey: storeys::place(element, &buildings[building].storeys),
        });
    });
    buildings
}
