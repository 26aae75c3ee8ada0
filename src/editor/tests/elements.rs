//! Asking what stands in the model, and dragging it.

use super::*;
use crate::geometry::Bounds;
use crate::shape::{Class, Item};

/// To the millimetre.
pub(super) fn millimetres(point: glam::DVec3) -> [f64; 3] {
    ((point * 1e3).round() / 1e3 + 0.0).to_array()
}

impl Desk {
    /// All that is on show of one class.
    pub(super) fn shown(&self, class: Class) -> Vec<Item> {
        let lists = self.workspace().session.evaluated.report.shapes();
        lists.iter().flat_map(|(_, list)| list.iter()).filter(|item| item.class() == Some(class)).collect()
    }

    /// The middle and the size of each element of a class.
    pub(super) fn elements(&self, class: Class) -> Vec<[[f64; 3]; 2]> {
        let mut elements = indexmap::IndexMap::new();
        for part in self.shown(class) {
            let bounds = elements.entry(part.element.as_ref().unwrap().identity).or_insert(Bounds::EMPTY);
            *bounds = bounds.union(part.rough_bounds());
        }
        elements.values().map(|bounds| [bounds.centre(), bounds.size()].map(millimetres)).collect()
    }

    /// The size of the window whose middle is at a place.
    pub(super) fn window_at(&self, middle: [f64; 3]) -> Option<[f64; 3]> {
        self.elements(Class::Window).into_iter().find(|[own, _]| *own == middle).map(|[_, size]| size)
    }

    pub(super) fn drag_in_view(&mut self, from: [f64; 3], to: [f64; 3]) {
        self.drag(self.in_view(from), self.in_view(to));
    }

    /// Moves a handle as far on screen as it is from one point to another.
    pub(super) fn drag_handle(&mut self, label: &str, from: [f64; 3], to: [f64; 3]) {
        let at = self.place_of(label);
        self.drag(at, at + (self.in_view(to) - self.in_view(from)));
    }

    pub(super) fn exceptions(&self, node: &str) -> Vec<String> {
        let node = self.workspace().session.graph().node(node).unwrap();
        node.get("except").into_iter().flat_map(Value::parts).map(Value::to_string).collect()
    }

    pub(super) fn problems(&self) -> Vec<String> {
        self.workspace().session.problems().map(ToString::to_string).collect()
    }
}
