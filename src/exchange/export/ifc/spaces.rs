//! What IFC needs of a space: a solid, and a name of its own.

use crate::base::digest::Digest;
use crate::exchange::takeoff::{Element, Place, Takeoff};
use crate::geometry::build::extrude::extrude;
use crate::geometry::{Bounds, Bvh, Plane, SURVEY};
use crate::shape::{Class, Geometry, Keyed};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

/// In metres. Of a space that is only a plan, where nothing tells better.
const USUAL_HEIGHT: f64 = 3.0;
/// Nothing that is nearer to a space's floor is its ceiling.
const LOWEST_CEILING: f64 = 1.0;

/// Makes a solid of each space that is only a plan. It is as high as its storey, and ends at the slab over it.
pub fn give_heights(takeoff: &mut Takeoff) {
    let mut wall_tops = FxHashMap::<Place, f64>::default();
    for wall in takeoff.elements.iter().filter(|element| element.side.is_some()) {
        if let Some(place) = wall.place {
            let top = wall_tops.entry(place).or_insert(f64::MIN);
            *top = wall.bounds.max.y.max(*top);
        }
    }
    let slabs: Vec<Bounds> =
        takeoff.elements.iter().filter(|element| element.is(Class::Slab)).map(|slab| slab.bounds).collect();
    let tree = Bvh::new(slabs.iter().copied());
    for index in 0..takeoff.elements.len() {
        let space = &takeoff.elements[index];
        if !space.is(Class::Space) || space.parts.iter().all(|part| part.geometry.region().is_none()) {
            continue;
        }
        let middle = space.bounds.centre().with_y(space.bounds.min.y);
        let mut height = storey_height(takeoff, &wall_tops, space);
        tree.touching(&Bounds::of([middle, middle + DVec3::Y * height]), |slab| {
            let to_soffit = slabs[slab].min.y - middle.y;
            if to_soffit > LOWEST_CEILING {
                height = height.min(to_soffit);
            }
        });
        raise(&mut takeoff.elements[index], height);
    }
}

fn storey_height(takeoff: &Takeoff, wall_tops: &FxHashMap<Place, f64>, space: &Element) -> f64 {
    let tagged = space.tag("storey_height").and_then(|height| height.as_number());
    let storeys = space.place.map_or(&[][..], |place| &takeoff.buildings[place.building].storeys);
    let wall_top = space.place.and_then(|place| wall_tops.get(&place).copied());
    let ceilings = storeys.iter().map(|storey| storey.level).chain(wall_top);
    let found = ceilings.map(|level| level - space.bounds.min.y).find(|&height| height > LOWEST_CEILING);
    tagged.filter(|&height| height > SURVEY).or(found).unwrap_or(USUAL_HEIGHT)
}

fn raise(space: &mut Element, height: f64) {
    for part in &mut space.parts {
        if let Some(plan) = part.geometry.region().filter(|region| region.plane == Plane::Plan) {
            let rise = height.copysign(part.frame.y_axis.y);
            let solid = extrude(plan, rise.min(0.0), rise.max(0.0));
            part.geometry = Geometry::Mesh(Keyed::new(Digest::of(&(&part.geometry, rise)), solid));
            space.bounds = space.bounds.union(part.rough_bounds());
        }
    }
}

/// By their numbers among the elements. Those that would share a name are numbered, as in `Bedroom 2`.
pub fn unique_names(elements: &[Element]) -> FxHashMap<usize, String> {
    let spaces = (0..).zip(elements).filter(|(_, element)| element.is(Class::Space));
    let names: Vec<(usize, String)> = spaces
        .map(|(index, space)| (index, space.room_name().unwrap_or_else(|| "Space".to_owned())))
        .collect();
    let mut uses = FxHashMap::<&str, usize>::default();
    names.iter().for_each(|(_, name)| *uses.entry(name).or_default() += 1);
    let mut taken: FxHashSet<String> = names.iter().map(|(_, name)| name.clone()).collect();
    let mut numbers = FxHashMap::<&str, usize>::default();
    let mut unique = FxHashMap::default();
    for (index, stem) in &names {
        let mut name = stem.clone();
        while uses[stem.as_str()] > 1 && !taken.insert(name.clone()) {
            let number = numbers.entry(stem).or_default();
            *number += 1;
            name = format!("{stem} {number}");
        }
        unique.insert(*index, name);
    }
    unique
}
