//! A building's storeys: one for each value of the tag `storey`, at the level that its elements show.

use super::element::Element;
use crate::geometry::Bounds;
use crate::shape::{Class, Scalar, quantised};
use indexmap::IndexMap;

pub const TAG: &str = "storey";

/// A wall or a slab that is less far from a floor belongs to that floor.
pub const NEAR_FLOOR: f64 = 0.5;
/// An element's foot is believed if it is no farther from the element.
const FARTHEST_FOOT: f64 = 3.0;

#[derive(Clone)]
pub struct Storey {
    /// `None` where nothing has the tag.
    pub value: Option<Scalar>,
    pub level: f64,
    /// A roof stands on it, and no walls or spaces.
    pub is_roof: bool,
}

/// What tells a storey's level, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    FootOfWall,
    FloorOfSpace,
    TopOfSlab,
    FootOfFitting,
    BaseOfRoof,
    Underside,
}

struct Clue {
    evidence: Evidence,
    level: f64,
    weight: f64,
}

impl Storey {
    /// No other storey of its building has it.
    pub fn key(&self) -> String {
        self.value.as_ref().map(Scalar::to_string).unwrap_or_default()
    }

    pub fn name(&self) -> String {
        match self.value.as_ref().map(|value| (value, value.as_number())) {
            Some((text, None)) => text.to_string(),
            _ if self.is_roof => "Roof".to_owned(),
            None | Some((_, Some(0.0))) => "Ground floor".to_owned(),
            Some((value, _)) => format!("Floor {value}"),
        }
    }
}

/// From the lowest up. There is one at least.
pub fn find(elements: &[&Element]) -> Vec<Storey> {
    let mut tagged = IndexMap::<String, (Scalar, Vec<Clue>)>::new();
    for element in elements {
        if let Some(value) = element.tag(TAG) {
            tagged.entry(value.to_string()).or_insert((value, Vec::new())).1.push(clue(element));
        }
    }
    let storey = |(value, clues): (Scalar, Vec<Clue>)| {
        let (evidence, level) = weighed(&clues);
        let has_roof =
            clues.iter().any(|clue| clue.evidence == Evidence::BaseOfRoof && clue.level < level + NEAR_FLOOR);
        Storey { value: Some(value), level, is_roof: has_roof && evidence >= Evidence::TopOfSlab }
    };
    let mut storeys: Vec<Storey> = tagged.into_values().map(storey).collect();
    storeys.sort_by(|a, b| a.level.total_cmp(&b.level));
    if storeys.is_empty() {
        let clues: Vec<Clue> = elements.iter().map(|element| clue(element)).collect();
        let floors = clues.iter().filter(|clue| clue.evidence < Evidence::BaseOfRoof).map(|clue| clue.level);
        let lowest = || elements.iter().map(|element| element.bounds.min.y).reduce(f64::min);
        let level = floors.reduce(f64::min).or_else(lowest).unwrap_or_default();
        storeys.push(Storey { value: None, level: quantised(level), is_roof: false });
    }
    storeys
}

/// The storey that an element is tagged with, or else the one on which it stands.
pub fn place(element: &Element, storeys: &[Storey]) -> usize {
    let value = element.tag(TAG).map(|value| value.to_string());
    let is_named = |storey: &Storey| value.is_some() && storey.value.as_ref().map(Scalar::to_string) == value;
    storeys.iter().position(is_named).unwrap_or_else(|| {
        let leeway = if element.fills_opening() { 0.05 } else { NEAR_FLOOR };
        let level = clue(element).level + leeway;
        storeys.partition_point(|storey| storey.level <= level).saturating_sub(1)
    })
}

fn clue(element: &Element) -> Clue {
    let Bounds { min, max } = element.bounds;
    let frame = element.parts[0].frame;
    let foot = element.record().and_then(|record| record.foot).map(|foot| frame.transform_point3(foot));
    let foot = foot.filter(|foot| element.bounds.gap_squared(*foot) < FARTHEST_FOOT * FARTHEST_FOOT);
    let has_line = element.record().is_some_and(|record| !record.construction.lines.is_empty());
    let (evidence, level) = match (element.class, foot) {
        (Some(Class::Wall), _) if has_line => (Evidence::FootOfWall, min.y),
        (Some(Class::Space), _) => (Evidence::FloorOfSpace, min.y),
        (Some(Class::Slab), _) => (Evidence::TopOfSlab, max.y),
        // Eaves hang below it.
        (Some(Class::Roof), _) => (Evidence::BaseOfRoof, frame.translation.y.clamp(min.y, max.y)),
        (_, Some(foot)) => (Evidence::FootOfFitting, foot.y),
        _ => (Evidence::Underside, min.y),
    };
    Clue { evidence, level, weight: element.parts.iter().map(|part| part.area()).sum() }
}

/// Of the surest clues, the level that most of the building agrees on. Mere undersides give the lowest.
fn weighed(clues: &[Clue]) -> (Evidence, f64) {
    let lowest = |evidence| {
        clues.iter().filter(|clue| clue.evidence == evidence).map(|clue| clue.level).reduce(f64::min)
    };
    let surest = match clues.iter().map(|clue| clue.evidence).min().unwrap_or(Evidence::Underside) {
        // The windows of dormers stand on no floor.
        Evidence::FootOfFitting
            if lowest(Evidence::BaseOfRoof)
                .is_some_and(|base| Some(base) < lowest(Evidence::FootOfFitting)) =>
        {
            Evidence::BaseOfRoof
        }
        surest => surest,
    };
    let mut levels = IndexMap::<i64, (f64, f64)>::new();
    for clue in clues.iter().filter(|clue| clue.evidence == surest) {
        levels.entry((clue.level * 1e3).round() as i64).or_insert((clue.level, 0.0)).1 += clue.weight;
    }
    let merit = |&(level, weight): &(f64, f64)| if surest == Evidence::Underside { -level } else { weight };
    let best = levels.into_values().max_by(|a, b| merit(a).total_cmp(&merit(b)));
    (surest, best.map_or(0.0, |(level, _)| quantised(level)))
}
