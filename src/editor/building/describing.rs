//! Saying which items are meant, by tags that still find them when the building changes size.

use crate::base::words::exact;
use crate::document::Graph;
use crate::editor::edits::names::is_usable;
use crate::editor::session::Widening;
use crate::expression::quoted;
use crate::shape::{Item, Scalar, Tags};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

/// These say where on a building an item is. They are written even where there is only one storey so far.
pub const PLACE_TAGS: [&str; 6] = ["storey", "side_name", "side", "row", "column", "bay"];

/// It only numbers what nothing else tells apart.
const TWIN: &str = "twin";

/// What one tag must be.
#[derive(Clone, PartialEq)]
enum Wanted {
    Exactly(Scalar),
    /// So much less than its count, so that the top storey stays the top one.
    FromEnd(f64),
    /// Half its count.
    Middle,
    /// A wall has no `bay`, and its windows have.
    Missing,
}

#[derive(Clone)]
struct Term {
    tag: SmolStr,
    wanted: Wanted,
    is_negated: bool,
}

impl Term {
    /// A bay stays in the middle, or as far from its nearer corner.
    fn of(tag: SmolStr, tags: &Tags) -> Self {
        let Some(value) = tags.get(&tag) else {
            return Self { tag, wanted: Wanted::Missing, is_negated: false };
        };
        let wanted = match (tag.as_str(), value.as_number().zip(count_of(&tag, tags))) {
            (_, Some((0.0, _))) => Wanted::Exactly(value),
            ("storey" | "row", Some((index, of))) if of - index == 1.0 => Wanted::FromEnd(1.0),
            ("bay" | "column", Some((index, of))) if 2.0 * index + 1.0 == of => Wanted::Middle,
            ("bay" | "column", Some((index, of))) if 2.0 * index >= of => Wanted::FromEnd(of - index),
            _ => Wanted::Exactly(value),
        };
        Self { tag, wanted, is_negated: false }
    }

    fn is_place(&self) -> bool {
        PLACE_TAGS.contains(&self.tag.as_str()) && self.wanted != Wanted::Missing
    }

    fn holds_for(&self, item: &Item) -> bool {
        let value = item.tags.get(&self.tag);
        let counted = || value.as_ref()?.as_number().zip(count_of(&self.tag, &item.tags));
        self.is_negated
            != match &self.wanted {
                Wanted::Exactly(wanted) => value.as_ref().is_some_and(|value| value.equals(wanted)),
                Wanted::FromEnd(back) => counted().is_some_and(|(index, of)| index == of - back),
                Wanted::Middle => counted().is_some_and(|(index, of)| index == (of / 2.0).floor()),
                Wanted::Missing => value.is_none(),
            }
    }

    fn written(&self, all: &[Item], graph: &Graph) -> String {
        // A missing tag reads as -1, which is no index. A missing count reads as -9, from which no term reckons -1.
        let read = |name: &str, missing: i32| {
            if all.iter().any(|item| item.tags.get(name).is_none()) {
                format!("tag({}, {missing})", quoted(name))
            } else {
                reading(name, graph)
            }
        };
        let count = || read(&format!("{}_count", self.tag), -9);
        let value = match &self.wanted {
            Wanted::Exactly(Scalar::Number(number)) => exact(*number),
            Wanted::Exactly(Scalar::Text(text) | Scalar::Numeral(text)) => quoted(text),
            Wanted::FromEnd(back) => format!("{} - {}", count(), exact(*back)),
            Wanted::Middle => format!("floor({} / 2)", count()),
            Wanted::Missing => "-1".to_owned(),
        };
        format!("{} {} {value}", read(&self.tag, -1), if self.is_negated { "!=" } else { "==" })
    }
}

/// How an expression reads a tag, even if a parameter has its name.
pub fn reading(tag: &str, graph: &Graph) -> String {
    if graph.parameter(tag).is_some() || !is_usable(tag) {
        format!("tag({})", quoted(tag))
    } else {
        tag.to_owned()
    }
}

fn count_of(tag: &str, tags: &Tags) -> Option<f64> {
    tags.get(&format!("{tag}_count"))?.as_number()
}

/// Terms that must all hold.
struct Clause(Vec<Term>);

impl Clause {
    /// An item's place, less what a widening frees, and as few other tags as tell it from the rest.
    fn of(item: &Item, all: &[Item], widening: Option<Widening>) -> Self {
        let mut alike: Vec<&Item> = all.iter().collect();
        let mut terms = Vec::new();
        let is_free = |tag: &SmolStr| widening.is_some_and(|widening| widening.frees(tag, &item.tags));
        let telling = telling_tags(&item.tags).into_iter().map(|tag| Term::of(tag, &item.tags));
        for term in telling.filter(|term| !is_free(&term.tag) || term.wanted == Wanted::Missing) {
            let before = alike.len();
            alike.retain(|other| term.holds_for(other));
            if alike.len() < before || term.is_place() {
                terms.push(term);
            }
        }
        if widening == Some(Widening::OtherStoreys) {
            terms
                .iter_mut()
                .for_each(|term| term.is_negated = ["storey", "row"].contains(&term.tag.as_str()));
        }
        Self(terms)
    }

    fn holds_for(&self, item: &Item) -> bool {
        self.0.iter().all(|term| term.holds_for(item))
    }

    fn written(&self, all: &[Item], graph: &Graph) -> String {
        let terms: Vec<String> = self.0.iter().map(|term| term.written(all, graph)).collect();
        if terms.is_empty() { "true".to_owned() } else { terms.join(" && ") }
    }
}

/// The tags that number or name an item, best first. Those that measure it would change with the building.
fn telling_tags(tags: &Tags) -> IndexSet<SmolStr> {
    let indices = tags.names().filter(|name| count_of(name, tags).is_some());
    let labels = tags.names().filter(|name| ["plan_index", "id", "part", "name"].contains(&name.as_str()));
    let texts =
        tags.iter().filter(|(name, value)| !matches!(value, Scalar::Number(_)) && !name.ends_with("facing"));
    // A side's name outlives a new corner, and its number does not.
    PLACE_TAGS
        .into_iter()
        .filter(|tag| *tag != "side" || tags.get("side_name").is_none())
        .map(SmolStr::new)
        .chain(indices)
        .chain(labels)
        .chain(texts.map(|(name, _)| name))
        .chain(tags.get(TWIN).map(|_| TWIN.into()))
        .collect()
}

/// The items that a widening reaches from some of them.
pub fn widened(chosen: &[Item], all: &[Item], widening: Widening) -> Vec<Item> {
    let clauses: Vec<Clause> = chosen.iter().map(|item| Clause::of(item, all, Some(widening))).collect();
    all.iter().filter(|item| clauses.iter().any(|clause| clause.holds_for(item))).cloned().collect()
}

/// A condition for a `filter` that keeps the chosen items, with the other parts that stand in their places, as a
/// window's glass does in its frame's. `None` if their tags do not tell them from the rest.
pub fn condition(chosen: &[Item], all: &[Item], widening: Option<Widening>, graph: &Graph) -> Option<String> {
    let mut written = IndexSet::new();
    let identities: FxHashSet<_> = chosen.iter().map(|item| item.identity).collect();
    for item in chosen {
        let clause = Clause::of(item, all, widening);
        let is_placed = clause.0.iter().any(Term::is_place);
        let mut others =
            all.iter().filter(|other| clause.holds_for(other) && !identities.contains(&other.identity));
        let has_strays = others.any(|other| !(is_placed && is_part(other, item)));
        if has_strays && widening.is_none() {
            return None;
        }
        written.insert(clause.written(all, graph));
    }
    let is_alone = written.len() == 1;
    let bracketed = |clause: String| if is_alone { clause } else { format!("({clause})") };
    Some(written.into_iter().map(bracketed).collect::<Vec<_>>().join(" || "))
}

/// Whether two items are close enough to be parts of one thing, as a sill is of its window.
fn is_part(one: &Item, other: &Item) -> bool {
    const REACH: f64 = 0.2;
    let is_panel = one.geometry.region().is_some();
    !is_panel && one.rough_bounds().grown(REACH).touches(&other.rough_bounds())
}
