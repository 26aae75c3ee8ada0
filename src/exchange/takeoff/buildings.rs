//! Telling buildings apart: by where they stand, and by the tag `building` where they touch.

use super::element::Element;
use crate::geometry::{Bounds, Bvh, Partition, Plane, SURVEY, planar, triangle};
use crate::shape::{Class, Geometry, Identity, Scalar};
use glam::DVec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

const TAG: &str = "building";

/// A lower ring of wall is a kerb or a fence.
const LOWEST_SHELL: f64 = 1.8;
/// Among several buildings, what is farther from them all belongs to the site.
const GROUNDS: f64 = 5.0;

#[derive(Default)]
pub struct Found {
    /// The name and the identity of each building.
    pub buildings: Vec<(String, Identity)>,
    /// For each element.
    pub owners: Vec<Option<usize>>,
}

/// What shows that there is a building: a shell, a floor or a roof.
struct Core {
    element: usize,
    /// Convex, in plan.
    outline: Vec<DVec2>,
    tag: Option<Scalar>,
}

pub fn find(elements: &[Element]) -> Found {
    let mut cores = cores(elements);
    let tree = tree_of(&cores);
    adopt_tags(&mut cores, &tree);
    let mut sets = Partition::new(cores.len());
    for (index, core) in cores.iter().enumerate() {
        tree.touching(&core.bounds(), |other| {
            if other < index && core.tag == cores[other].tag && core.touches(&cores[other]) {
                sets.join(index as u32, other as u32);
            }
        });
    }
    let mut labels: Vec<(Option<Scalar>, Identity)> = Vec::new();
    let mut owners = vec![None; elements.len()];
    for set in sets.sets() {
        set.iter().for_each(|&core| owners[cores[core as usize].element] = Some(labels.len()));
        let first = &cores[set[0] as usize];
        labels.push((first.tag.clone(), elements[first.element].identity));
    }

    let text = |tag: &Option<Scalar>| tag.as_ref().map(Scalar::to_string);
    let mut by_tag: FxHashMap<_, _> = labels.iter().map(|(tag, _)| text(tag)).zip(0..).collect();
    let reach = if labels.len() > 1 { GROUNDS } else { f64::INFINITY };
    for (index, element) in elements.iter().enumerate() {
        if owners[index].is_some() || element.is(Class::Terrain) {
            continue;
        }
        let tag = element.tag(TAG);
        let nearest = nearest(&cores, &tree, element, &tag, reach).and_then(|core| owners[core.element]);
        owners[index] = nearest.or_else(|| {
            (tag.is_some() || cores.is_empty()).then(|| {
                *by_tag.entry(text(&tag)).or_insert_with(|| {
                    labels.push((tag.clone(), Identity::of(&tag)));
                    labels.len() - 1
                })
            })
        });
    }
    Found { buildings: named(labels), owners }
}

/// Where only the walls are tagged, the floors within them are theirs.
fn adopt_tags(cores: &mut [Core], tree: &Bvh) {
    let around = |core: &Core| {
        let middle = core.outline.iter().sum::<DVec2>() / core.outline.len() as f64;
        let mut holders = Vec::new();
        tree.touching(&Bounds::of([middle.extend(0.0)]), |other| holders.push(other));
        holders.retain(|&other| cores[other].tag.is_some() && cores[other].gap_squared(middle) == 0.0);
        cores[holders.into_iter().min()?].tag.clone()
    };
    let tags: Vec<Option<Scalar>> =
        cores.iter().map(|core| core.tag.clone().or_else(|| around(core))).collect();
    cores.iter_mut().zip(tags).for_each(|(core, tag)| core.tag = tag);
}

/// A roof counts only where nothing else does, since the eaves of two buildings may touch.
fn cores(elements: &[Element]) -> Vec<Core> {
    let of = |wanted: fn(&Element) -> bool| -> Vec<Core> {
        let chosen = elements.par_iter().enumerate().filter(|(_, element)| wanted(element));
        chosen.filter_map(|(index, element)| Core::of(index, element)).collect()
    };
    let mut cores = of(|element| element.is(Class::Slab) || element.is(Class::Space) || is_shell(element));
    let tree = tree_of(&cores);
    let mut roofs = of(|element| element.is(Class::Roof));
    roofs.retain(|roof| {
        let mut is_alone = true;
        tree.touching(&roof.bounds(), |core| is_alone = is_alone && !roof.touches(&cores[core]));
        is_alone
    });
    cores.extend(roofs);
    cores
}

fn is_shell(element: &Element) -> bool {
    let mut lines = element.record().into_iter().flat_map(|record| &record.construction.lines);
    let has_ring = lines.any(|line| !matches!(&line.what.line, Geometry::Path(path) if !path.closed));
    element.is(Class::Wall) && has_ring && element.bounds.size().y >= LOWEST_SHELL
}

fn tree_of(cores: &[Core]) -> Bvh {
    Bvh::new(cores.iter().map(Core::bounds))
}

/// An element that has the tag goes only with its own value.
fn nearest<'a>(
    cores: &'a [Core],
    tree: &Bvh,
    element: &Element,
    tag: &Option<Scalar>,
    reach: f64,
) -> Option<&'a Core> {
    let centre = Plane::Plan.project(element.bounds.centre());
    let mut best = (None, reach * reach);
    tree.nearest(centre.extend(0.0), best.1, |index| {
        let core = &cores[index];
        let gap = if tag.is_none() || *tag == core.tag { core.gap_squared(centre) } else { f64::INFINITY };
        if gap < best.1 {
            best = (Some(core), gap);
        }
        gap
    });
    best.0
}

/// A value that several buildings have, as `house` in a map, is numbered.
fn named(labels: Vec<(Option<Scalar>, Identity)>) -> Vec<(String, Identity)> {
    let stem = |tag: &Option<Scalar>| match tag {
        Some(Scalar::Text(text)) => text.to_string(),
        Some(number) => format!("Building {number}"),
        None => "Building".to_owned(),
    };
    let mut uses = FxHashMap::<String, [usize; 2]>::default();
    labels.iter().for_each(|(tag, _)| uses.entry(stem(tag)).or_default()[0] += 1);
    let name = |(tag, identity): (Option<Scalar>, Identity)| {
        let stem = stem(&tag);
        let [count, number] = uses.entry(stem.clone()).or_default();
        *number += 1;
        // The first keeps its identity when a second is added.
        let identity = if *number == 1 { Identity::of(stem.as_str()) } else { identity.child(TAG) };
        (if *count == 1 { stem } else { format!("{stem} ({number})") }, identity)
    };
    labels.into_iter().map(name).collect()
}

impl Core {
    fn of(index: usize, element: &Element) -> Option<Self> {
        let mut points = Vec::new();
        for part in &element.parts {
            let matrix = part.matrix();
            let positions = part.geometry.surface().into_iter().flat_map(|mesh| &mesh.positions);
            points.extend(positions.map(|&point| Plane::Plan.project(matrix.transform_point3(point))));
        }
        let outline = planar::convex_hull(&points);
        (outline.len() > 2).then(|| Self { element: index, outline, tag: element.tag(TAG) })
    }

    fn bounds(&self) -> Bounds {
        Bounds::of(self.outline.iter().map(|point| point.extend(0.0))).grown(SURVEY)
    }

    fn touches(&self, other: &Self) -> bool {
        let keeps_out = |own: &Self, other: &Self| {
            planar::around(&own.outline).any(|[from, to]| {
                let along = (to - from).normalize();
                other.outline.iter().all(|point| along.perp_dot(point - from) < -SURVEY)
            })
        };
        !keeps_out(self, other) && !keeps_out(other, self)
    }

    fn gap_squared(&self, point: DVec2) -> f64 {
        if planar::winding(planar::around(&self.outline), point) != 0 {
            return 0.0;
        }
        let gap = |side: [DVec2; 2]| {
            triangle::to_segment_squared(point.extend(0.0), side.map(|end| end.extend(0.0)))
        };
        planar::around(&self.outline).map(gap).fold(f64::INFINITY, f64::min)
    }
}
