//! What is seen of a building from outside, and how much each part matters there.

use super::exposure::Screen;
use super::mass::{Mass, Prism};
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

/// Any other stout part is essential if it is this share.
const BULKY_SHARE: f64 = 0.028;

/// A mass that is this many metres above the ground is seen to float.
const FLOATING: f64 = 0.6;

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
    pub is_dominant_trim: bool,
}

/// Whether some items have walls, a roof or a floor, or else are large and mostly level or upright.
pub fn is_building(items: &[Item]) -> bool {
    if items.iter().any(|item| item.class().is_some_and(Class::makes_a_building)) {
        return true;
    }
    let bounds = bounds_of(items);
    // A heap of small things, such as the stones of a ruin, has no walls to find.
    let has_large_item =
        items.iter().any(|item| 4.0 * item.own_bounds().size().length() > bounds.size().length());
    let square_area = |item: &Item| -> f64 {
        if is_rough(item) || item.class() == Some(Class::Terrain) {
            return 0.0;
        }
        let mesh = item.geometry.surface();
        let normals = mesh
            .into_iter()
            .flat_map(|mesh| mesh.placed_triangles(item.matrix()))
            .map(|corners| cross(corners).normalize_and_length());
        normals
            .filter(|(normal, _)| !(0.02..0.999).contains(&normal.y.abs()))
            .map(|(_, twice_area)| twice_area / 2.0)
            .sum()
    };
    is_wall_sized(bounds)
        && has_large_item
        && 2.0 * items.iter().map(square_area).sum::<f64>() > items.iter().map(Item::area).sum()
}

impl Exterior {
    pub fn of(items: &[Item]) -> Result<Self> {
        let (panes, mut others) = panes::divide(items);
        let is_dominant = dominant_trim(&others);
        others.retain(|item| is_envelope(item) || item.area() >= LEAST_AREA || is_dominant(item));
        let faces: Vec<Item> = panes.iter().map(|pane| pane.face(1.0)).collect();
        let screen = Screen::of(others.iter().copied().chain(&faces));
        let with_side = |pane: Pane| {
            let side =
                [1.0, -1.0].into_iter().find(|side| screen.sees(pane.centre(), pane.normal() * side))?;
            Some((pane, side))
        };
        let areas: Vec<f64> = others.iter().map(|item| screen.exposed_area(item)).collect();
        let whole: f64 = areas.iter().sum();
        let mut prisms = Vec::new();
        let mut parts = Vec::new();
        for (item, area) in others.into_iter().zip(areas).filter(|&(_, area)| area > 0.0) {
            let is_dominant_trim = is_dominant(item);
            let item = Item { materials: item.materials.changed(panes::opaque), ..item.clone() };
            let prism = Prism::of(&item)?;
            let is_in_mass = prism.is_some() || item.class() == Some(Class::Panel);
            let is_plate = is_envelope(&item) || (is_wall_sized(item.rough_bounds()) && !is_trim(&item));
            let is_bulky = (is_sheet(&item) || !is_trim(&item)) && area >= BULKY_SHARE * whole;
            let is_essential = is_in_mass || is_bulky || (is_plate && area >= ESSENTIAL_SHARE * whole);
            parts.push(Seen { item, area, is_in_mass, is_essential, is_dominant_trim });
            prisms.extend(prism);
        }
        let panels = parts.iter().map(|part| &part.item).filter(|item| item.class() == Some(Class::Panel));
        prisms.extend(Prism::round_panels(&Vec::from_iter(panels)));
        let panes = panes.into_iter().filter_map(with_side).collect();
        Ok(Self { panes, parts, mass: Mass::of(prisms, &screen)? })
    }

    /// Whether the mass stands on a part, as on a stilt or a plinth, and would float without it.
    pub fn is_support(&self, part: &Seen) -> bool {
        let bounds = part.item.rough_bounds();
        let reaches = |foot: f64| (bounds.min.y..bounds.max.y).contains(&(foot - FLOATING));
        !part.is_essential && self.mass.foot().is_some_and(reaches)
    }
}

impl Seen {
    pub fn is_column(&self) -> bool {
        self.item.class() == Some(Class::Column)
    }
}

/// Tells whether one of these items is trim that gives the building its colour.
fn dominant_trim(items: &[&Item]) -> impl Fn(&Item) -> bool + use<> {
    let envelope: f64 = items.iter().filter(|item| is_envelope(item)).map(|item| item.area()).sum();
    let paint = |item: &Item| item.materials.look(0).label();
    let mut areas = FxHashMap::<String, f64>::default();
    for item in items.iter().filter(|item| is_trim(item)) {
        *areas.entry(paint(item)).or_default() += item.area();
    }
    move |item| is_trim(item) && areas[&paint(item)] > TRIM_SHARE * envelope
}
