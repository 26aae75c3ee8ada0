//! Comparing two models, output by output and element by element.

use super::edits::{edits, side_by_side};
use super::labels::Labels;
use super::likeness::Thing;
use super::matching::{Matching, matched};
use super::renaming::renamed_like;
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::engine::{Report, Severity};
use crate::exchange::takeoff::{Detail, Element, FloorArea, Takeoff};
use crate::exchange::{ExportError, GeoSite};
use crate::model::{Error, Fault, Model, NamedFiles};
use crate::node::Flow;
use crate::shape::{Class, Colour, Item, Material, Materials, Shapes};
use crate::texture::{Change, Legend};
use rayon::prelude::*;
use std::collections::BTreeMap;

const UNCHANGED: Colour = Colour([0xe4, 0xe2, 0xde]);

/// What a change to a graph has done. Printed, it reads as `corbel diff` does.
pub struct Difference {
    /// Of parameters, nodes, outputs and checks.
    pub(crate) edits: Vec<String>,
    pub(crate) outputs: Vec<OutputChange>,
    /// Items that are no element are under `None`.
    pub(crate) classes: BTreeMap<Option<Class>, Changes>,
    /// Of the spaces, or else of the slabs.
    pub(crate) floor_area: [f64; 2],
    /// The newer model, and what has been removed, painted by what has become of each thing.
    pub(crate) picture: Shapes,
    /// Those that either graph names.
    pub(crate) files: NamedFiles,
    /// Of the newer.
    pub(crate) site: Option<GeoSite>,
    /// For a map that either imports.
    pub(crate) credit: Option<&'static str>,
}

/// How many items, or elements, have fared in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// They have the same shape, place, paint and labels. Tags that only count or measure may differ.
    pub same: usize,
    /// They are only in the newer model.
    pub added: usize,
    /// They are only in the older.
    pub removed: usize,
    /// Only their place differs.
    pub moved: usize,
    /// Their shape, paint, class, type or labels differ.
    pub changed: usize,
}

/// Its pairs are the older and the newer.
pub(crate) struct OutputChange {
    pub name: String,
    pub items: Changes,
    pub volume: [f64; 2],
    pub value: [Option<f64>; 2],
    pub differs: bool,
}

impl Changes {
    fn count(&mut self, change: Option<Change>) {
        *match change {
            None => &mut self.same,
            Some(Change::Added) => &mut self.added,
            Some(Change::Removed) => &mut self.removed,
            Some(Change::Moved) => &mut self.moved,
            Some(Change::Changed) => &mut self.changed,
        } += 1;
    }

    pub(crate) fn any(&self) -> bool {
        self.added + self.removed + self.moved + self.changed > 0
    }
}

impl Model {
    /// Evaluates this model and a newer one, and compares them as `corbel diff` does.
    ///
    /// ```
    /// let mut newer = corbel::Model::open("graphs/apartments.ron")?;
    /// newer.set("storeys", 7)?;
    /// let difference = corbel::Model::open("graphs/apartments.ron")?.diff(&newer)?;
    /// assert!(difference.elements("window").added > 0, "{difference}");
    /// # Ok::<(), corbel::Error>(())
    /// ```
    pub fn diff(&mut self, newer: &Self) -> Result<Difference, Error> {
        self.diff_up_to(newer, Severity::Warning)
    }

    pub(crate) fn diff_up_to(&mut self, newer: &Self, tolerated: Severity) -> Result<Difference, Error> {
        // Its errors must name its nodes as its file does.
        let mut old = self.evaluate_up_to(tolerated)?;
        let renamed = renamed_like(&self.graph, &newer.graph);
        if !renamed.evaluates_like(&self.graph) {
            old = self.evaluate_other(&renamed, &self.path.clone(), tolerated)?;
        }
        let new = self.evaluate_other(&newer.graph, &newer.path, tolerated)?;
        let mut labels = Labels::default();
        labels.add(&renamed, self.folder(), &old.report);
        labels.add(&newer.graph, newer.folder(), &new.report);
        let mut difference = Difference::between([&old.report, &new.report], &labels, &self.cancel)?;
        difference.edits = edits(&renamed, &newer.graph);
        difference.files =
            old.files.joined(new.files).joined(NamedFiles::new([&newer.opened], newer.folder(), &[]));
        Ok(difference)
    }
}

impl Difference {
    /// Whether the two models are the same, though their graphs may not be.
    pub fn is_empty(&self) -> bool {
        !self.outputs.iter().any(|output| output.differs)
    }

    /// Counts the items of an output. `None` if neither model has it.
    pub fn items(&self, output: &str) -> Option<Changes> {
        self.outputs.iter().find(|own| own.name == output).map(|output| output.items)
    }

    /// Counts the whole elements of a class, such as `"window"`.
    pub fn elements(&self, class: &str) -> Changes {
        let own = self.classes.iter().find(|(own, _)| own.is_some_and(|own| own.name() == class));
        own.map(|(_, changes)| *changes).unwrap_or_default()
    }

    /// In square metres, in the older model and the newer: that of the spaces, or else of the slabs.
    pub fn floor_area(&self) -> [f64; 2] {
        self.floor_area
    }

    /// What differs in the graphs' parameters, nodes, outputs and checks, in words.
    pub fn edits(&self) -> impl Iterator<Item = &str> {
        self.edits.iter().map(String::as_str)
    }

    fn between(reports: [&Report; 2], labels: &Labels, cancel: &Cancel) -> Result<Self, Fault> {
        let flows = reports
            .map(|report| report.outputs.iter().filter_map(|(name, flow)| Some((name, flow.as_ref()?))));
        let outputs = side_by_side(flows)
            .into_iter()
            .map(|(name, flows)| OutputChange::between(name, flows, labels))
            .collect();
        let mut difference = Self {
            edits: Vec::new(),
            outputs,
            classes: BTreeMap::new(),
            floor_area: [0.0; 2],
            picture: Shapes::default(),
            files: NamedFiles::default(),
            site: reports[1].site(),
            credit: reports.iter().find_map(|report| report.credit()),
        };
        let paints = [None].into_iter().chain(Change::ALL.map(Some)).map(paint).collect::<Vec<_>>();
        let painted = |item: &Item, change: Option<Change>| {
            let materials = paints[change.map_or(0, |change| change as usize + 1)].clone();
            (!item.is_air() && !item.is_map_cell()).then(|| Item { materials, ..item.clone() })
        };
        let elements = |report: &Report| match Takeoff::new(&report.shapes(), Detail::Quantities, cancel) {
            Ok(takeoff) => Ok(takeoff.elements),
            Err(cause) => Err(Fault::Export(ExportError::Unmeasured(cause))),
        };
        let [old, new] = [elements(reports[0])?, elements(reports[1])?];
        let Matching { changes, removed } = matched(&things(&old, labels), &things(&new, labels));
        let gone = removed.into_iter().map(|index| (&old[index], Some(Change::Removed)));
        let mut picture = Vec::new();
        for (element, change) in new.iter().zip(changes).chain(gone) {
            difference.classes.entry(element.class).or_default().count(change);
            picture.extend(element.parts.iter().filter_map(|part| painted(part, change)));
        }
        let has_spaces =
            [&old, &new].iter().all(|elements| elements.iter().any(|element| element.is(Class::Space)));
        let has_slabs = difference.classes.contains_key(&Some(Class::Slab));
        let floor = if has_slabs && !has_spaces { Class::Slab } else { Class::Space };
        let area = |elements: &[Element]| {
            let floors: Vec<usize> = (0..elements.len()).filter(|&index| elements[index].is(floor)).collect();
            FloorArea::of(elements, &floors).net
        };
        Ok(Self { floor_area: [area(&old), area(&new)], picture: picture.into(), ..difference })
    }
}

impl OutputChange {
    fn between(name: &str, flows: [Option<&Flow>; 2], labels: &Labels) -> Self {
        let lists = flows.map(|flow| flow.and_then(Flow::shapes).cloned().unwrap_or_default());
        let [old, new] = lists.each_ref().map(Shapes::items);
        let Matching { changes, removed } = matched(&items(&old, labels), &items(&new, labels));
        let mut items = Changes { removed: removed.len(), ..Changes::default() };
        changes.into_iter().for_each(|change| items.count(change));
        let value = flows.map(|flow| flow.and_then(Flow::number));
        let differs_otherwise = match flows {
            [Some(Flow::Shapes(_)), Some(Flow::Shapes(_))] => false,
            [Some(Flow::Number(old)), Some(Flow::Number(new))] => {
                (old - new).abs() > 1e-9 * old.abs().max(new.abs())
            }
            [old, new] => Digest::of(&old) != Digest::of(&new),
        };
        let volume = [&old, &new].map(|items| items.iter().fold(0.0, |sum, item| sum + item.volume()));
        Self { name: name.to_owned(), items, volume, value, differs: items.any() || differs_otherwise }
    }
}

fn items<'a>(items: &'a [Item], labels: &Labels) -> Vec<Thing<'a>> {
    items
        .par_iter()
        .map(|item| Thing::new(item.identity, item.frame, std::slice::from_ref(item), labels))
        .collect()
}

fn things<'a>(elements: &'a [Element], labels: &Labels) -> Vec<Thing<'a>> {
    elements
        .par_iter()
        .map(|element| Thing::new(element.identity, element.frame, &element.parts, labels))
        .collect()
}

fn paint(change: Option<Change>) -> Materials {
    let colour = change.map_or(UNCHANGED, Change::colour);
    Materials::new([Some(Material { colour, legend: change.map(Legend::Change), ..Material::default() })])
}
