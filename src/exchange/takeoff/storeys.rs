//! A building's storeys: the floors that its elements have recorded, and those that the others suggest.

use super::element::{Element, HEADROOM};
use super::guess::{self, Evidence, NEAR_FLOOR, TaggedStorey};
use crate::shape::{Class, Floor, Identity, Scalar, quantised};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub const TAG: &str = "storey";

#[derive(Clone)]
pub struct Storey {
    /// Its number, or the value of its tag. `None` for the only storey of a building that tells of none.
    pub value: Option<Scalar>,
    pub level: f64,
    /// A roof stands on it, and no spaces or full walls.
    pub is_roof: bool,
    /// The recorded floors that it stands for.
    sources: Vec<Source>,
    /// The values of the tag that it stands for.
    tags: Vec<String>,
}

/// One floor of one `storeys` node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Source {
    building: Identity,
    maker: Identity,
    number: usize,
}

impl Source {
    fn of(floor: &Floor) -> Self {
        Self { building: floor.building, maker: floor.maker, number: floor.number }
    }

    fn is_copy_of(&self, other: &Self) -> bool {
        (self.maker, self.number) == (other.maker, other.number)
    }
}

/// The elements that record one floor at one level.
struct Witnesses {
    source: Source,
    level: f64,
    surest: Evidence,
    count: usize,
    is_structure: bool,
    is_roof: bool,
}

impl Storey {
    fn new(value: Option<Scalar>, level: f64, is_roof: bool) -> Self {
        Self { value, level: quantised(level), is_roof, sources: Vec::new(), tags: Vec::new() }
    }

    /// No other storey of its building has it.
    pub fn key(&self) -> String {
        match &self.value {
            Some(Scalar::Number(_)) if self.is_roof && !self.sources.is_empty() => " roof".to_owned(),
            None => "0".to_owned(),
            Some(value) => value.to_string(),
        }
    }

    pub fn name(&self) -> String {
        match self.value.as_ref().map(|value| (value, value.as_number())) {
            Some((text, None)) => text.to_string(),
            _ if self.is_roof => "Roof".to_owned(),
            None | Some((_, Some(0.0))) => "Ground floor".to_owned(),
            Some((value, _)) => format!("Floor {value}"),
        }
    }

    fn gap_to(&self, level: f64) -> f64 {
        (self.level - level).abs()
    }
}

/// The floor that an element has recorded, unless the designer has tagged it with another.
pub fn floor_of(element: &Element) -> Option<&Floor> {
    let floor = element.parts[0].storey.as_deref()?;
    let is_retagged = element.tag(TAG).is_some_and(|value| value.as_number() != Some(floor.number as f64));
    (!is_retagged).then_some(floor)
}

/// From the lowest up. There is one at least.
pub fn find(elements: &[&Element]) -> Vec<Storey> {
    let mut storeys = recorded(elements);
    let others: Vec<&Element> = elements.iter().copied().filter(|own| floor_of(own).is_none()).collect();
    for TaggedStorey { value, level, is_roof } in guess::tagged_storeys(&others, TAG) {
        let is_same = |storey: &Storey| {
            !storey.sources.is_empty()
                && (storey.gap_to(level) < NEAR_FLOOR || storey.value.as_ref() == Some(&value))
        };
        let index = storeys.iter().position(is_same).unwrap_or_else(|| {
            storeys.push(Storey::new(Some(value.clone()), level, is_roof));
            storeys.len() - 1
        });
        storeys[index].tags.push(value.to_string());
    }
    if storeys.is_empty() {
        storeys.push(Storey::new(None, guess::ground_level(elements), false));
    }
    // A wall below the lowest floor is a foundation.
    let lowest = storeys.iter().map(|storey| storey.level).fold(f64::INFINITY, f64::min);
    let shows_a_floor = |element: &&Element| {
        let is_room = element.is(Class::Space) || (element.is_full_wall() && element.bounds.min.y > lowest);
        is_room && element.tag(TAG).is_none()
    };
    let mut levels: Vec<f64> = others.into_iter().filter(shows_a_floor).map(|own| own.bounds.min.y).collect();
    levels.sort_by(f64::total_cmp);
    for level in levels {
        if storeys.iter().all(|storey| storey.gap_to(level) > HEADROOM) {
            storeys.push(Storey::new(None, level, false));
        }
    }
    storeys.sort_by(|a, b| a.level.total_cmp(&b.level));
    renumber(&mut storeys);
    storeys
}

fn recorded(elements: &[&Element]) -> Vec<Storey> {
    let mut storeys: Vec<Storey> = Vec::new();
    for Witnesses { source, level, is_structure, is_roof, .. } in witnesses(elements) {
        // A floor moves with what is made from it, so a slab that was lowered a little tells of no other storey.
        let is_same = |storey: &&mut Storey| {
            let gap = storey.gap_to(level);
            gap < NEAR_FLOOR || (gap < HEADROOM && storey.sources.contains(&source))
        };
        if let Some(same) = storeys.iter_mut().find(is_same) {
            if same.is_roof && !is_roof {
                (same.is_roof, same.value) = (false, Some(source.number.into()));
            }
            same.sources.push(source);
        } else if is_structure
            || !storeys.iter().flat_map(|own| &own.sources).any(|own| own.is_copy_of(&source))
        {
            storeys.push(Storey {
                sources: vec![source],
                ..Storey::new(Some(source.number.into()), level, is_roof)
            });
        }
    }
    // The roof of a lower wing is no storey.
    let highest = storeys.iter().map(|storey| storey.level).fold(f64::MIN, f64::max);
    storeys.retain(|storey| !storey.is_roof || storey.level == highest);
    storeys
}

/// The surest first.
fn witnesses(elements: &[&Element]) -> Vec<Witnesses> {
    let mut all = IndexMap::<(Source, i64), Witnesses, FxBuildHasher>::default();
    for element in elements {
        let Some(floor) = floor_of(element) else { continue };
        let (source, level) = (Source::of(floor), floor.level());
        let own = all.entry((source, (level * 1e3).round() as i64)).or_insert_with(|| Witnesses {
            source,
            level,
            surest: Evidence::Underside,
            count: 0,
            is_structure: false,
            is_roof: floor.is_top(),
        });
        own.count += 1;
        if element.is_structure() {
            own.is_structure = true;
            own.surest = own.surest.min(guess::clue(element).evidence);
            // A gable or a parapet stands on the top too, and makes no floor of it.
            let makes_floor =
                || element.is(Class::Space) || element.is_lived_in() && element.is_level_topped();
            own.is_roof = own.is_roof && !makes_floor();
        }
    }
    let mut all: Vec<Witnesses> = all.into_values().collect();
    all.sort_by_key(|own| (!own.is_structure, own.is_roof, own.surest, std::cmp::Reverse(own.count)));
    all
}

/// Where the numbers do not rise, as under a tower on a podium, they are counted from the ground floor.
fn renumber(storeys: &mut [Storey]) {
    let number = |storey: &Storey| storey.value.as_ref().map_or(Some(0.0), Scalar::as_number);
    let is_by_hand = storeys.iter().all(|storey| storey.sources.is_empty() && storey.value.is_some());
    let rises = storeys.iter().filter_map(number).is_sorted_by(|a, b| a < b);
    if is_by_hand || rises {
        return;
    }
    let grounds = (0..storeys.len()).filter(|&index| number(&storeys[index]) == Some(0.0));
    let ground =
        grounds.min_by(|&a, &b| storeys[a].gap_to(0.0).total_cmp(&storeys[b].gap_to(0.0))).unwrap_or(0);
    for (index, storey) in storeys.iter_mut().enumerate().filter(|(_, storey)| number(storey).is_some()) {
        storey.value = Some((index as f64 - ground as f64).into());
    }
}

/// The storey that an element has recorded or is tagged with, or else the one on which it stands.
pub fn place(element: &Element, storeys: &[Storey]) -> usize {
    let named = match floor_of(element) {
        Some(floor) if floor.is_top() || element.bounds.min.y < floor.level() + floor.height + NEAR_FLOOR => {
            let gap = |index: usize| storeys[index].gap_to(floor.level());
            let own = (0..storeys.len()).filter(|&index| gap(index) < HEADROOM);
            let own = own.filter(|&index| storeys[index].sources.contains(&Source::of(floor)));
            own.min_by(|&a, &b| gap(a).total_cmp(&gap(b)))
        }
        Some(_) => None,
        None => element
            .tag(TAG)
            .map(|value| value.to_string())
            .and_then(|value| storeys.iter().position(|storey| storey.tags.contains(&value))),
    };
    named.unwrap_or_else(|| {
        let leeway = if element.fills_opening() { 0.05 } else { NEAR_FLOOR };
        let level = guess::clue(element).level + leeway;
        storeys.partition_point(|storey| storey.level <= level).saturating_sub(1)
    })
}
