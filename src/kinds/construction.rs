//! What a boolean keeps of its operands, so that walls can be told by side, and openings by their cutters;
//! and what it learns from their records.

use crate::base::digest::{Digest, Digester};
use crate::base::memo::Memoised;
use crate::base::memory;
use crate::geometry::boolean::{Operand, through::Host};
use crate::node::{Context, Result};
use crate::shape::{
    Class, Construction, Cutter, Cutting, ElementPart, Geometry, Item, Particulars, Placed, Purpose, Swept,
    WallLine, seen_from,
};
use glam::DAffine3;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// A solid that no `wall` has made is a mass if it is thicker than this, in metres.
const THICKEST_WALL: f64 = 1.5;

fn purpose(cutter: &Item) -> Purpose {
    match cutter.record().map(|record| (record.class, &record.particulars)) {
        Some((_, Particulars::ThroughCutter)) => Purpose::Through,
        Some((Some(Class::Opening | Class::Window | Class::Door), _)) => Purpose::Opening,
        _ => Purpose::Cut,
    }
}

/// The thickness of the other layers, if an item is one layer of a wall. A window's cutter may lie that far off.
pub fn other_layers(item: &Item) -> f64 {
    let others = |line: &WallLine| line.design.thickness() - line.own_design().thickness();
    item.wall_lines().iter().map(|line| others(&line.what)).fold(0.0, f64::max)
}

/// The new matrices of the cutters that had to be deepened, each after its place among the parts.
#[derive(Clone)]
struct Deepened(Arc<[(usize, DAffine3)]>);

impl Memoised for Deepened {
    fn claim_bytes(&self) -> usize {
        memory::of_arc(&self.0)
    }
}

/// Stretches the cutters of windows and doors through the first part. `matrices` lead from each part's mesh to its frame.
pub fn deepen_cutters(cx: &mut Context, parts: &[&Item], matrices: &mut [DAffine3]) -> Result {
    let through = || (1..parts.len()).filter(|&index| purpose(parts[index]) == Purpose::Through);
    let Some(mesh) = parts[0].solid().filter(|_| through().next().is_some()) else { return Ok(()) };
    // A cutter that is askew has further to go.
    let depths = parts[0].wall_lines().iter().map(|line| 2.0 * line.what.design.thickness());
    let thickest = depths.fold(THICKEST_WALL, f64::max);
    let solid = Operand { matrix: matrices[0], ..Operand::plain(mesh) };
    let host = Host { solid, thickest, farthest: other_layers(parts[0]) };
    let mut key = Digester::default();
    key.add("deepened").add(&[host.thickest, host.farthest]);
    for index in [0].into_iter().chain(through()) {
        key.add(&index).add(&parts[index].geometry).add(&matrices[index]);
    }
    let Deepened(changes) = cx.share(key.finish(), || {
        let deepened = |index: usize| Some((index, host.deepened(parts[index].solid()?, &matrices[index])?));
        Ok(Deepened(through().filter_map(deepened).collect()))
    })?;
    changes.iter().for_each(|&(index, matrix)| matrices[index] = matrix);
    Ok(())
}

/// Of the first part, less the others. `matrices` lead from each part's mesh to the first one's frame, and `result` is
/// the key of the mesh that is left.
pub fn after_subtraction(parts: &[&Item], matrices: &[DAffine3], result: Digest) -> Option<ElementPart> {
    // Any cut in these may turn out to hold a window, or to be a stair's well.
    let keeps_all = matches!(parts[0].class(), Some(Class::Wall | Class::Roof | Class::Slab));
    if !keeps_all && parts[1..].iter().all(|part| purpose(part) == Purpose::Cut) {
        return parts[0].element.clone();
    }
    let solid = |index: usize| Placed { what: parts[index].geometry.clone(), matrix: matrices[index] };
    let cutters = (1..parts.len())
        .map(|index| Cutter { solid: solid(index), purpose: purpose(parts[index]) })
        .filter(|cutter| cutter.purpose != Purpose::Cut || keeps_all);
    let cutting = Cutting { blank: solid(0), cutters: cutters.collect(), claim: Default::default() };

    let element = parts[0].element.clone().unwrap_or_default();
    let mut key = Digester::default();
    key.add(&element.record.construction_key()).add(&result).add(&keeps_all);
    parts.iter().for_each(|part| _ = key.add(&(purpose(part) as u8)));
    let mut construction = element.record.construction.clone();
    construction.cuttings.reserve_exact(1);
    construction.cuttings.push(Placed::at_origin(Arc::new(cutting)));
    Some(element.with_record(element.record.with_construction(construction, key.finish())))
}

/// The union is the element that its first part was, with the walls and openings of all.
pub fn after_union(parts: &[&Item]) -> Option<ElementPart> {
    let mut construction = Construction::default();
    let mut key = Digester::default();
    for part in parts {
        let Some(element) = part.element.as_ref().filter(|own| !own.record.construction.is_empty()) else {
            continue;
        };
        let place = seen_from(&parts[0].frame, &part.frame);
        construction.add(&element.record.construction, &place);
        key.add(&element.record.construction_key()).add(&place);
    }
    if construction.is_empty() {
        return parts[0].element.clone();
    }
    unite_layers(&mut construction.lines);
    let element = parts[0].element.clone().unwrap_or_default();
    Some(element.with_record(element.record.with_construction(construction, key.finish())))
}

/// The layers of one wall, once they are one solid, have one line.
fn unite_layers(lines: &mut Vec<Placed<Arc<WallLine>>>) {
    let mut seen = FxHashSet::default();
    lines.retain_mut(|line| {
        if line.what.layer.is_none() {
            return true;
        }
        line.what = Arc::new(WallLine { layer: None, footprint: None, ..WallLine::clone(&line.what) });
        seen.insert(Digest::of(&(&line.what.line, line.what.design.faces, line.matrix)))
    });
}

/// A solid that follows a path, as an item made from that.
pub fn along(path: &Item, solid: Geometry) -> Item {
    let swept = Swept { path: path.geometry.clone(), solid: solid.key() };
    let construction = Construction { paths: vec![Placed::at_origin(swept)], ..Construction::default() };
    let element = path.element.clone().unwrap_or_default();
    let element = element.with_record(element.record.with_construction(construction, solid.key()));
    Item { element: Some(element), ..path.holding(solid) }
}
