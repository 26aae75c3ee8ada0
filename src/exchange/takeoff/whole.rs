//! The steps of a take-off, in order.

use super::element::{Element, Place};
use super::error::TakeoffError;
use super::storeys::{self, Storey};
use super::{buildings, gather, marks, size, walls};
use crate::base::cancel::Cancel;
use crate::shape::{Class, Identity, Shapes};
use rayon::prelude::*;
use smol_str::SmolStr;

#[derive(Default)]
pub struct Takeoff {
    /// With an element of no class for each item that has faces and is in none.
    pub elements: Vec<Element>,
    pub buildings: Vec<Building>,
    /// What it was taken from.
    pub outputs: Vec<(SmolStr, Shapes)>,
}

pub struct Building {
    pub name: String,
    pub identity: Identity,
    pub storeys: Vec<Storey>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Only windows, doors and spaces are measured, and walls stay whole.
    Labels,
    Quantities,
}

impl Takeoff {
    pub fn new(outputs: &[(SmolStr, Shapes)], detail: Detail, cancel: &Cancel) -> Result<Self, TakeoffError> {
        let mut elements = gather::gather(outputs);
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
        size::measure(&mut elements, is_wanted, cancel)?;
        marks::assign(&mut elements);
        Ok(Self { elements, buildings, outputs: outputs.to_vec() })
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
