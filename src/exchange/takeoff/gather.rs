//! Bringing the parts of each element together, from whichever outputs they are in.

use super::element::Element;
use crate::shape::{Class, Geometry, Identity, Item, Shapes};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use smol_str::SmolStr;

/// An element whose parts are still being found.
struct Draft<'a> {
    class: Option<Class>,
    output: &'a SmolStr,
    identity: Identity,
    parts: Vec<Item>,
}

#[derive(Default)]
struct Gatherer<'a> {
    drafts: Vec<Draft<'a>>,
    /// The drafts that have one element's identity. There are several where a list has forked and joined again.
    twins: FxHashMap<Identity, SmallVec<[usize; 1]>>,
    /// For each draft and part, its place among that draft's parts.
    parts: FxHashMap<(usize, Identity), usize>,
    taken: FxHashSet<Identity>,
}

/// Each item with faces that is no element comes as one of no class.
pub fn gather(outputs: &[(SmolStr, Shapes)]) -> Vec<Element> {
    let mut gatherer = Gatherer::default();
    for (output, shapes) in outputs {
        for item in shapes.iter().filter(|item| !is_faceless(item) && !item.is_map_cell()) {
            gatherer.add(output, item);
        }
    }
    let finish = |draft: Draft| Element::new(draft.class, draft.output.clone(), draft.identity, draft.parts);
    gatherer.drafts.into_par_iter().map(finish).collect()
}

/// A bare frame, or a path that is no element.
pub fn is_faceless(item: &Item) -> bool {
    match item.geometry {
        Geometry::None => true,
        Geometry::Path(_) => built_class(item).is_none(),
        Geometry::Mesh(_) | Geometry::Region(_) => false,
    }
}

fn built_class(item: &Item) -> Option<Class> {
    item.class().filter(|class| *class != Class::Opening)
}

impl<'a> Gatherer<'a> {
    fn add(&mut self, output: &'a SmolStr, item: Item) {
        let class = built_class(&item);
        let (Some(_), Some(mut element)) = (class, item.element.clone()) else {
            let draft = self.begin(None, output, item.identity, &item);
            self.drafts[draft].parts.push(item);
            return;
        };
        // The panels and mullions of one face share an identity, but each is counted.
        if matches!(class, Some(Class::Panel | Class::Mullion)) {
            element.identity = element.identity.child(element.part);
        }
        let twins = self.twins.get(&element.identity).cloned().unwrap_or_default();
        let is_repeated = |&draft: &usize| {
            let known = self.parts.get(&(draft, element.part)).map(|&part| &self.drafts[draft].parts[part]);
            known.is_some_and(|known| known.frame == item.frame && known.shape_key() == item.shape_key())
        };
        // One thing may be in several outputs.
        if twins.iter().any(is_repeated) {
            return;
        }
        let lacking = twins.iter().copied().filter(|&draft| !self.parts.contains_key(&(draft, element.part)));
        let distance =
            |draft: usize| self.drafts[draft].parts[0].frame.translation.distance(item.frame.translation);
        let draft = lacking.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or_else(|| {
            let draft = self.begin(class, output, element.identity, &item);
            self.twins.entry(element.identity).or_default().push(draft);
            draft
        });
        self.parts.insert((draft, element.part), self.drafts[draft].parts.len());
        self.drafts[draft].parts.push(item);
    }

    /// An identity that is taken is told apart by the item's own, and then by the output.
    fn begin(
        &mut self,
        class: Option<Class>,
        output: &'a SmolStr,
        mut identity: Identity,
        first: &Item,
    ) -> usize {
        if self.taken.contains(&identity) {
            identity = identity.child(first.identity);
        }
        while !self.taken.insert(identity) {
            identity = identity.child(output);
        }
        self.drafts.push(Draft { class, output, identity, parts: Vec::new() });
        self.drafts.len() - 1
    }
}
