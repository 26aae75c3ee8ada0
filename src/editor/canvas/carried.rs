//! Telling what a wire carries.

use crate::base::digest::Digest;
use crate::base::words::{counted, grouped, rounded, shortened};
use crate::node::Flow;
use crate::shape::{Item, Scalar, Shapes};
use indexmap::{IndexMap, IndexSet};
use smol_str::SmolStr;

/// A longer list is told of by its first items.
const SURVEYED: usize = 5000;
const MOST_TAGS: usize = 16;
const MOST_TEXTS: usize = 4;

/// The lines for the last list that was asked about, since the pointer rests for many frames.
#[derive(Default)]
pub struct Carried(Option<(Digest, Vec<String>)>);

impl Carried {
    pub fn lines(&mut self, flow: Option<&Flow>) -> Vec<String> {
        match flow {
            None => vec!["Nothing needs it yet, or an error blocks it.".to_owned()],
            Some(Flow::Number(number)) => vec![format!("The number {}", rounded(*number, 6))],
            Some(Flow::Field(_)) => vec!["A field: a number at every point of space".to_owned()],
            Some(Flow::Shapes(shapes)) => {
                self.0.take_if(|(known, _)| *known != shapes.digest());
                self.0.get_or_insert_with(|| (shapes.digest(), survey(shapes))).1.clone()
            }
        }
    }
}

/// The values that one tag has.
#[derive(Default)]
struct Values {
    range: Option<[f64; 2]>,
    texts: IndexSet<String>,
}

impl Values {
    fn add(&mut self, value: Scalar) {
        match value {
            Scalar::Number(number) => {
                self.range =
                    Some(self.range.map_or([number; 2], |[min, max]| [min.min(number), max.max(number)]))
            }
            text => _ = self.texts.insert(text.quoted()),
        }
    }

    fn told(&self) -> String {
        let range = self
            .range
            .map(|ends| ends.map(|end| rounded(end, 3)))
            .map(|[min, max]| if min == max { min } else { format!("{min} to {max}") });
        let more =
            (self.texts.len() > MOST_TEXTS).then(|| format!("and {} more", self.texts.len() - MOST_TEXTS));
        let texts = self.texts.iter().take(MOST_TEXTS).map(|text| shortened(text));
        Vec::from_iter(range.into_iter().chain(texts).chain(more)).join(", ")
    }
}

fn kind_of(item: &Item) -> String {
    // The noun comes with its article.
    let noun = item.geometry.noun().split_once(' ').map_or("", |(_, noun)| noun);
    item.class().map_or(noun.to_owned(), |class| format!("{} {noun}", class.name().replace('_', " ")))
}

fn survey(shapes: &Shapes) -> Vec<String> {
    let mut kinds: IndexMap<String, usize> = IndexMap::new();
    let mut tags: IndexMap<SmolStr, Values> = IndexMap::new();
    for item in shapes.iter().take(SURVEYED) {
        *kinds.entry(kind_of(&item)).or_default() += 1;
        item.tags.iter().for_each(|(name, value)| tags.entry(name).or_default().add(value));
    }
    let kinds = Vec::from_iter(kinds.iter().map(|(kind, count)| counted(*count, kind))).join(", ");
    let mut lines = vec![match shapes.len() {
        0 => "No items".to_owned(),
        count if count > SURVEYED => {
            format!("{} items. Of the first {}: {kinds}", grouped(count), grouped(SURVEYED))
        }
        _ => kinds,
    }];
    lines.extend(tags.iter().take(MOST_TAGS).map(|(name, values)| format!("{name}: {}", values.told())));
    lines.extend(
        (tags.len() > MOST_TAGS).then(|| format!("and {} more", counted(tags.len() - MOST_TAGS, "tag"))),
    );
    lines
}
