//! What a shape that brings no record, such as a box or an import, suggests of its building, its storey and its length.

use super::element::Element;
use crate::geometry::{Bounds, Plane, Region, planar};
use crate::shape::{Class, Geometry, Scalar, quantised};
use glam::DVec2;
use indexmap::IndexMap;

/// In metres, as is everything here. A wall or a slab that is less far from a floor belongs to that floor.
pub const NEAR_FLOOR: f64 = 0.5;
/// Among several buildings, what is farther from them all belongs to the site.
pub const GROUNDS: f64 = 5.0;
/// An element's foot is believed if it is no farther from the element.
const FARTHEST_FOOT: f64 = 3.0;

/// Whether an element shows that there is a building. A roof does so only where nothing else does.
pub fn is_core(element: &Element) -> bool {
    let has_ring = || element.lines().any(|line| !matches!(&line.line, Geometry::Path(path) if !path.closed));
    element.is(Class::Slab) || element.is(Class::Space) || (element.is_full_wall() && has_ring())
}

/// The convex outline of an element, in the world.
pub fn plan(element: &Element) -> Option<Region> {
    let mut points = Vec::new();
    for part in &element.parts {
        let matrix = part.matrix();
        let positions = part.geometry.surface().into_iter().flat_map(|mesh| &mesh.positions);
        points.extend(positions.map(|&point| Plane::Plan.project(matrix.transform_point3(point))));
    }
    let outline = planar::convex_hull(&points);
    (outline.len() > 2).then(|| Region { plane: Plane::Plan, rings: vec![outline] })
}

/// What tells a storey's level, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    FootOfWall,
    FloorOfSpace,
    TopOfSlab,
    FootOfFitting,
    BaseOfRoof,
    Underside,
}

pub struct Clue {
    pub evidence: Evidence,
    pub level: f64,
}

/// Of the floor on which an element stands.
pub fn clue(element: &Element) -> Clue {
    let Bounds { min, max } = element.bounds;
    let frame = element.parts[0].frame;
    let foot = element.record().and_then(|record| record.foot).map(|foot| frame.transform_point3(foot));
    let foot = foot.filter(|foot| element.bounds.gap_squared(*foot) < FARTHEST_FOOT * FARTHEST_FOOT);
    let (evidence, level) = match (element.class, foot) {
        (Some(Class::Wall), _) if element.lines().next().is_some() => (Evidence::FootOfWall, min.y),
        (Some(Class::Space), _) => (Evidence::FloorOfSpace, min.y),
        (Some(Class::Slab), _) => (Evidence::TopOfSlab, max.y),
        // Eaves hang below it.
        (Some(Class::Roof), _) => (Evidence::BaseOfRoof, frame.translation.y.clamp(min.y, max.y)),
        (_, Some(foot)) => (Evidence::FootOfFitting, foot.y),
        _ => (Evidence::Underside, min.y),
    };
    Clue { evidence, level }
}

/// The elements that share a value of a tag, taken for a storey.
pub struct TaggedStorey {
    pub value: Scalar,
    pub level: f64,
    pub is_roof: bool,
}

pub fn tagged_storeys(elements: &[&Element], tag: &str) -> Vec<TaggedStorey> {
    let mut tagged = IndexMap::<String, (Scalar, Vec<(Clue, f64)>)>::new();
    for element in elements {
        if let Some(value) = element.tag(tag) {
            let weight = element.parts.iter().map(|part| part.area()).sum();
            tagged.entry(value.to_string()).or_insert((value, Vec::new())).1.push((clue(element), weight));
        }
    }
    let storey = |(value, clues): (Scalar, Vec<(Clue, f64)>)| {
        let Clue { evidence, level } = weighed(&clues);
        let is_roof_on_it =
            |clue: &Clue| clue.evidence == Evidence::BaseOfRoof && clue.level < level + NEAR_FLOOR;
        let is_roof = evidence >= Evidence::TopOfSlab && clues.iter().any(|(clue, _)| is_roof_on_it(clue));
        TaggedStorey { value, level, is_roof }
    };
    tagged.into_values().map(storey).collect()
}

/// Of the surest clues, the level that most of the building agrees on. Mere undersides give the lowest.
fn weighed(clues: &[(Clue, f64)]) -> Clue {
    let of = |evidence| clues.iter().filter(move |(clue, _)| clue.evidence == evidence);
    let lowest = |evidence| of(evidence).map(|(clue, _)| clue.level).reduce(f64::min);
    let mut surest = clues.iter().map(|(clue, _)| clue.evidence).min().unwrap_or(Evidence::Underside);
    // The windows of dormers stand on no floor.
    if surest == Evidence::FootOfFitting
        && lowest(Evidence::BaseOfRoof).is_some_and(|base| Some(base) < lowest(surest))
    {
        surest = Evidence::BaseOfRoof;
    }
    let mut levels = IndexMap::<i64, (f64, f64)>::new();
    for (clue, weight) in of(surest) {
        levels.entry((clue.level * 1e3).round() as i64).or_insert((clue.level, 0.0)).1 += weight;
    }
    let merit = |&(level, weight): &(f64, f64)| if surest == Evidence::Underside { -level } else { weight };
    let best = levels.into_values().max_by(|a, b| merit(a).total_cmp(&merit(b)));
    Clue { evidence: surest, level: best.map_or(0.0, |(level, _)| quantised(level)) }
}

/// The level of the lowest floor, where nothing tells of storeys.
pub fn ground_level(elements: &[&Element]) -> f64 {
    let clues = elements.iter().map(|element| clue(element));
    let floors = clues.filter(|clue| clue.evidence < Evidence::BaseOfRoof).map(|clue| clue.level);
    let lowest = || elements.iter().map(|element| element.bounds.min.y).reduce(f64::min);
    quantised(floors.reduce(f64::min).or_else(lowest).unwrap_or_default())
}

/// The length of a strip of even width that bends, since length + width = perimeter / 2, and length × width = area.
/// `None` if it runs straight.
pub fn strip_length(plan: &Region, depth: f64) -> Option<f64> {
    let half_way = plan.perimeter() / 2.0;
    let width = plan.area() / half_way;
    if depth < 2.5 * width {
        return None;
    }
    let is_ring = plan.rings.iter().any(|ring: &Vec<DVec2>| planar::ring_area(ring) < 0.0);
    Some(if is_ring {
        half_way
    } else {
        (half_way + (half_way * half_way - 4.0 * plan.area()).max(0.0).sqrt()) / 2.0
    })
}

/// A rafter or a raking strut is as long as it is in its own frame.
pub fn tilted_length(element: &Element) -> Option<f64> {
    let [only] = &element.parts[..] else { return None };
    (only.frame.y_axis.y.abs() < 1.0 - 1e-9).then(|| only.own_bounds().size().max_element())
}
