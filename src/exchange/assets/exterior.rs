//! What is seen of a building from outside, and how much each part matters there.

use super::exposure::Screen;
use super::mass::{LEAST_BLOCK, Mass, Prism};
use super::panes::{self, Pane};
use super::stand_ins::*;
use crate::geometry::Result;
use crate::geometry::triangle::cross;
use crate::shape::{Class, Item};
use rustc_hash::FxHashMap;

/// A part with less area, in square metres, is in no lighter level, unless it is trim that gives the building its colour.
const LEAST_AREA: f64 = 0.6;

/// Trim does so if that of its material has this share of the area of the walls and roofs, as half-timbering has.
const TRIM_SHARE: f64 = 0.15;

/// A roof or a gable is essential if it is this share of all that is seen.
const ESSENTIAL_SHARE: f64 = 0.007;

/// Anything else must be this many times as much.
const OF_OTHERS: f64 = 4.0;

pub struct Exterior {
    /// Each with the side from which it is seen, as for [`Pane::face`].
    pub panes: Vec<(Pane, f64)>,
    pub parts: Vec<Seen>,
    pub mass: Mass,
}

pub struct Seen {
    /// Any glass in it has been made opaque.
    pub item: Item,
    /// Of what is seen of it.
    pub area: f64,
    /// The mass stands for it.
    pub is_in_mass: bool,
    /// Every level needs it.
    pub is_essential: bool,
    /// It is trim that gives the building its colour.
    pub is_telling_trim: bool,
}

/// Whether some items have walls, a roof or a floor, or else are large and mostly level or upright.
pub fn is_building(items: &[Item]) -> bool {
    if items.iter().any(|item| is_envelope(item) || item.class() == Some(Class::Slab)) {
        return true;
    }
    let size = bounds_of(items).size();
    // A heap of small things, such as the stones of a ruin, has no walls to find.
    let has_large_item = items.iter().any(|item| 4.0 * item.own_bounds().size().length() > size.length());
    let square_area = |item: &Item| -> f64 {
        let mesh =
            item.geometry.surface().filter(|_| !is_rough(item) && item.class() != Some(Class::Terrain));
        let normals = mesh
            .into_iter()
            .flat_map(|mesh| mesh.placed_triangles(item.matrix()))
            .map(|corners| cross(corners).normalize_and_length());
        normals
            .filter(|(normal, _)| !(0.02..0.999).contains(&normal.y.abs()))
            .map(|(_, twice_area)| twice_area / 2.0)
            .sum()
    };
    size.y.min(size.x.max(size.z)) >= LEAST_BLOCK
        && has_large_item
        && 2.0 * items.iter().map(square_area).sum::<f64>() > items.iter().map(Item::area).sum()
}

impl Exterior {
    pub fn of(items: &[Item]) -> Result<Self> {
        let (panes, mut others) = panes::divide(items);
        let is_telling = telling_trim(&others);
        others.retain(|item| is_envelope(item) || item.area() >= LEAST_AREA || is_telling(item));
        let faces: Vec<Item> = panes.iter().map(|pane| pane.face(1.0)).collect();
        let screen = Screen::of(others.iter().copied().chain(&faces));
        let with_side = |pane: Pane| {
            let side =
                [1.0, -1.0].into_iter().find(|side| screen.sees(pane.centre(), pane.normal() * side))?;
            Some((pane, side))
        };
        let areas: Vec<f64> = others.iter().map(|item| screen.exposed_area(item)).collect();
        let essential_area = ESSENTIAL_SHARE * areas.iter().sum::<f64>();
        let mut prisms = Vec::new();
        let mut parts = Vec::new();
        for (item, area) in others.into_iter().zip(areas).filter(|&(_, area)| area > 0.0) {
            let is_telling_trim = is_telling(item);
            let item = Item { materials: item.materials.changed(panes::opaque), ..item.clone() };
            let prism = Prism::of(&item)?;
            let is_in_mass = prism.is_some() || item.class() == Some(Class::Panel);
            let is_plate = is_envelope(&item) || (is_upright_plate(&item) && !is_trim(&item));
            let is_bulky = (is_sheet(&item) || !is_trim(&item)) && area >= OF_OTHERS * essential_area;
            let is_essential = is_in_mass || is_bulky || (is_plate && area >= essential_area);
            parts.push(Seen { item, area, is_in_mass, is_essential, is_telling_trim });
            prisms.extend(prism);
        }
        let panels = parts.iter().map(|part| &part.item).filter(|item| item.class() == Some(Class::Panel));
        prisms.extend(Prism::round_panels(&Vec::from_iter(panels)));
        let panes = panes.into_iter().filter_map(with_side).collect();
        Ok(Self { panes, parts, mass: Mass::of(prisms, &screen)? })
    }
}

impl Seen {
    pub fn is_column(&self) -> bool {
        self.item.class() == Some(Class::Column)
    }
}

/// Whether it is as a gable is, whatever it is called.
fn is_upright_plate(item: &Item) -> bool {
    let size = item.rough_bounds().size();
    size.y.min(size.x.max(size.z)) >= LEAST_BLOCK
}

/// Tells whether one of these items is trim that gives the building its colour.
fn telling_trim(items: &[&Item]) -> impl Fn(&Item) -> bool + use<> {
    let envelope: f64 = items.iter().filter(|item| is_envelope(item)).map(|item| item.area()).sum();
    let paint = |item: &Item| item.materials.look(0).label();
    let mut areas = FxHashMap::<String, f64>::default();
    for item in items.iter().filter(|item| is_trim(item)) {
        *areas.entry(paint(item)).or_default() += item.area();
    }
    move |item| is_trim(item) && areas[&paint(item)] > TRIM_SHARE * envelope
}
