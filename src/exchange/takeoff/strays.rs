//! Finding the windows and doors that stand in no wall.

use super::element::Element;
use crate::base::words::counted;
use crate::geometry::{Bounds, Bvh, Closure};
use crate::shape::{Class, Item};
use glam::DVec3;
use rayon::prelude::*;

/// In metres: how far past its frame a wall is looked for, and how far in front and behind.
const BESIDE: f64 = 0.08;
const DEEP: f64 = 0.25;
const MOST_NAMED: usize = 3;

/// Names them. Windows and doors must have their sizes. A model without walls is a catalogue, and gets no warning.
pub fn warning(elements: &[Element]) -> Option<String> {
    if !elements.iter().any(Element::fills_opening) || !elements.iter().any(|element| element.is(Class::Wall))
    {
        return None;
    }
    let mut strays: Vec<&Element> = elements.iter().filter(|element| element.fills_opening()).collect();
    keep_unheld(&mut strays, elements, |host| !host.fills_opening());
    // A door may also stand in a glazed screen.
    keep_unheld(&mut strays, elements, |_| true);
    let mut names: Vec<String> = strays.iter().take(MOST_NAMED).map(|stray| stray.description()).collect();
    names.extend((strays.len() > MOST_NAMED).then(|| counted(strays.len() - MOST_NAMED, "other")));
    let verb = if strays.len() == 1 { "stands" } else { "stand" };
    (!strays.is_empty()).then(|| format!("{} {verb} in no opening of a wall or a roof", names.join(" and ")))
}

fn keep_unheld(fillings: &mut Vec<&Element>, elements: &[Element], may_hold: fn(&Element) -> bool) {
    if fillings.is_empty() {
        return;
    }
    let hosts = elements.iter().filter(|host| may_hold(host) && !host.is(Class::Space));
    let hosts: Vec<&Item> = hosts.flat_map(|host| &host.parts).collect();
    let tree = Bvh::new(hosts.iter().map(|host| host.rough_bounds()));
    *fillings = fillings.par_iter().copied().filter(|own| !stands_in_a_wall(own, &hosts, &tree)).collect();
}

/// It does if something solid is beside or over it, and no wall goes through its middle.
fn stands_in_a_wall(filling: &Element, hosts: &[&Item], tree: &Bvh) -> bool {
    let frame = filling.measuring_frame();
    let Bounds { min, max } = filling.size.bounds;
    let middle = min.midpoint(max);
    let is_met = |place: DVec3, reach: f64, is_wanted: fn(&Item) -> bool| {
        let (from, way) = (frame.transform_point3(place), frame.z_axis);
        let mut is_met = false;
        tree.touching(&Bounds::of([from - way * reach, from + way * reach]), |host| {
            let host = hosts[host];
            let solid = host.geometry.surface().filter(|mesh| mesh.closure != Closure::Sheet);
            if let Some(mesh) = solid.filter(|_| !is_met && is_wanted(host)) {
                let back = host.matrix().inverse();
                let spans = mesh.spans(back.transform_point3(from), back.transform_vector3(way));
                is_met = spans.iter().any(|&[near, far]| near < reach && far > -reach);
            }
        });
        is_met
    };
    let around =
        [middle.with_y(max.y + BESIDE), middle.with_x(min.x - BESIDE), middle.with_x(max.x + BESIDE)];
    around.into_iter().any(|place| is_met(place, (max.z - min.z) / 2.0 + DEEP, |_| true))
        && !is_met(middle, 0.0, |host| host.class() == Some(Class::Wall))
}
