//! Telling what a wire carries.

use crate::base::digest::Digest;
use crate::base::words::{counted, grouped, rounded, shortened};
use crate::editor::{theme, widgets};
use crate::node::Flow;
use crate::shape::{Item, Scalar, Shapes};
use eframe::egui::{Grid, Label, RichText, Ui};
use indexmap::{IndexMap, IndexSet};
use smol_str::SmolStr;

/// A longer list is told of by its first items.
const SURVEYED: usize = 5000;
const MOST_TAGS: usize = 12;
const MOST_TEXTS: usize = 3;

/// What a wire carries, in a sentence, and the values of its tags.
#[derive(Clone, Default)]
pub struct Survey {
    summary: String,
    tags: Vec<(SmolStr, String)>,
}

/// The survey of the last list that was asked about, since the pointer rests for many frames.
#[derive(Default)]
pub struct Carried(Option<(Digest, Survey)>);

impl Carried {
    pub fn survey(&mut self, flow: Option<&Flow>) -> Survey {
        let summary = match flow {
            None => "Nothing needs it yet, or an error blocks it.".to_owned(),
            Some(Flow::Number(number)) => format!("The number {}", rounded(*number, 6)),
            Some(Flow::Field(_)) => "A field: a number at every point of space".to_owned(),
            Some(Flow::Shapes(shapes)) => {
                self.0.take_if(|(known, _)| *known != shapes.digest());
                return self.0.get_or_insert_with(|| (shapes.digest(), survey(shapes))).1.clone();
            }
        };
        Survey { summary, tags: Vec::new() }
    }
}

impl Survey {
    pub fn show(&self, ui: &mut Ui, shows_tags: bool) {
        ui.label(&self.summary);
        if self.tags.is_empty() || !shows_tags {
            return;
        }
        ui.separator();
        widgets::caption(ui, "Tags that expressions can read");
        Grid::new("tags").min_row_height(0.0).show(ui, |ui| {
            for (name, values) in self.tags.iter().take(MOST_TAGS) {
                ui.label(RichText::new(name.as_str()).small().color(theme::expression()));
                ui.add(Label::new(RichText::new(values).small()).extend());
                ui.end_row();
            }
        });
        if self.tags.len() > MOST_TAGS {
            widgets::caption(ui, format!("and {} more", self.tags.len() - MOST_TAGS));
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
            text if text == Scalar::EMPTY => {}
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

fn survey(shapes: &Shapes) -> Survey {
    let mut kinds: IndexMap<String, usize> = IndexMap::new();
    let mut tags: IndexMap<SmolStr, Values> = IndexMap::new();
    for item in shapes.iter().take(SURVEYED) {
        *kinds.entry(kind_of(&item)).or_default() += 1;
        item.tags.iter().for_each(|(name, value)| tags.entry(name).or_default().add(value));
    }
    let kinds = Vec::from_iter(kinds.iter().map(|(kind, count)| counted(*count, kind))).join(", ");
    let summary = match shapes.len() {
        0 => "No items".to_owned(),
        count if count > SURVEYED => {
            format!("{} items. Of the first {}: {kinds}", grouped(count), grouped(SURVEYED))
        }
        _ => kinds,
    };
    let told = tags.into_iter().map(|(name, values)| (name, values.told()));
    Survey { summary, tags: told.filter(|(_, values)| !values.is_empty()).collect() }
}
