//! The dimensions of a plan. Each outer wall has a string of its piers and openings beside it, and then its own length.
//! The overall sizes are square to the building, however it is turned.

use super::chains::{Chain, FIRST_GAP, NEXT_GAP};
use super::context::Annotating;
use crate::exchange::drawing::layer::{Pen, StrokeSet};
use crate::exchange::drawing::picture::Walls;
use crate::exchange::takeoff::Element;
use crate::geometry::outline::contact::seen_along;
use crate::geometry::{Plane, Region, SURVEY, planar};
use crate::shape::Class;
use glam::DVec2;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

/// In metres. Openings are sought this far behind a wall's face, which is past any survey noise.
const PROBE: f64 = 3.0 * SURVEY;
/// A narrower gap is a joint, or the slant of a corner.
const NARROWEST_OPENING: f64 = 0.1;
/// An outline that is no broader on the whole is a lone wall, and holds no room.
const LONE_WALL: f64 = 0.7;
/// Only the longest sides of a plan get strings.
const MOST_SIDES: usize = 400;

/// The way in which most of the length of some vectors runs, or square to that, whichever is nearest to +X.
pub fn main_direction(runs: impl Iterator<Item = DVec2>) -> DVec2 {
    let mut directions = IndexMap::<i64, (f64, DVec2)>::new();
    for run in runs.filter(|run| run.length() > 1e-9) {
        let turned = [run, run.perp(), -run, -run.perp()]
            .into_iter()
            .max_by(|a, b| a.x.total_cmp(&b.x))
            .unwrap_or(run);
        let (total, longest) = directions.entry(turned.to_angle().to_degrees().round() as i64).or_default();
        *total += run.length();
        *longest = if run.length() > longest.length() { turned } else { *longest };
    }
    let all: f64 = directions.values().map(|(total, _)| total).sum();
    // A round building has no direction.
    let best =
        directions.into_values().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(total, _)| *total > 0.15 * all);
    best.map(|(_, run)| run.normalize()).filter(|way| way.y.abs() > 1e-7).unwrap_or(DVec2::X)
}

pub fn draw(cx: &mut Annotating) -> Vec<StrokeSet> {
    let millimetre = cx.millimetre;
    let Walls { cut, unpierced } = &cx.picture.walls;
    let mut sides: Vec<Chain> =
        outer_sides(cx).into_iter().filter(|side| side.is_legible(millimetre)).collect();
    sides.sort_by(|a, b| b.length().total_cmp(&a.length()));
    sides.truncate(MOST_SIDES);
    for side in &mut sides {
        side.stops = stops_of(side, cut);
        side.offset = FIRST_GAP * millimetre;
        side.most_offset = unpierced.as_ref().map_or(f64::INFINITY, |walls| way_across(side, walls) / 2.0);
    }

    let mut strings = Strings {
        chains: Vec::new(),
        lines: [Pen::NOTE, Pen { width: 0.35, ..Pen::NOTE }].map(StrokeSet::new),
    };
    // All the strings of openings stand nearer than the lengths.
    for side in sides.iter_mut().filter(|side| side.stops.len() > 2 && side.is_legible(millimetre)) {
        if let Some(taken) = strings.add(cx, side) {
            side.offset = taken + NEXT_GAP * millimetre;
        }
    }
    for side in sides.iter().rev() {
        strings.add(cx, &side.overall());
    }
    for overall in
        overall_sizes(cut).into_iter().filter(|overall| !sides.iter().any(|side| gives(side, overall)))
    {
        let suffix = if sides.is_empty() { "" } else { " overall" };
        strings.add(cx, &Chain { offset: FIRST_GAP * millimetre, suffix, ..overall });
    }

    let labels =
        strings.chains.iter().flat_map(|chain| chain.labels(&mut cx.clearance, millimetre)).collect();
    let labels = StrokeSet { labels, ..StrokeSet::new(Pen::NOTE) };
    strings.lines.into_iter().chain([labels.backing(), labels]).collect()
}

/// Those that have their places. Their figures come last, when all the lines are known.
struct Strings {
    chains: Vec<Chain>,
    /// The fine ones, and the ticks.
    lines: [StrokeSet; 2],
}

impl Strings {
    /// Gives the offset at which it found room.
    fn add(&mut self, cx: &mut Annotating, chain: &Chain) -> Option<f64> {
        let chain = chain.cleared(&cx.clearance, cx.millimetre)?;
        let mut own = [Pen::NOTE; 2].map(StrokeSet::new);
        chain.draw(&mut own, &cx.clearance, cx.millimetre);
        cx.clearance.add_lines(&own[0]);
        self.lines.iter_mut().zip(own).for_each(|(all, own)| all.lines.extend(own.lines));
        self.chains.push(chain);
        self.chains.last().map(|chain| chain.offset)
    }
}

/// Whether a side's own length is one of the overall sizes.
fn gives(side: &Chain, overall: &Chain) -> bool {
    side.along.dot(overall.along).abs() > 0.999 && (side.length() - overall.length()).abs() < 5e-4
}

/// From the middle of a side to the wall that faces it, or far if there is none.
fn way_across(side: &Chain, walls: &Region) -> f64 {
    const FAR: f64 = 1000.0;
    let [middle, out] = [side.start + side.along * side.length() / 2.0, -side.along.perp()];
    walls
        .spans_along([middle + out * PROBE, middle + out * FAR])
        .first()
        .map_or(f64::INFINITY, |span| span[0] * FAR)
}

/// The straight sides of each building, and of each court that a window looks into. The walls lie on their left.
fn outer_sides(cx: &Annotating) -> Vec<Chain> {
    let Some(walls) = cx.picture.walls.unpierced.as_ref().map(Region::straightened) else {
        return Vec::new();
    };
    let view = &cx.picture.sheet.view;
    let outlook = |window: &Element| {
        let frame = window.measuring_frame();
        view.on_page(frame.transform_point3(window.size.bounds.centre()) + frame.z_axis * LONE_WALL)
    };
    let outlooks: Vec<DVec2> = cx
        .subject
        .of_class(Class::Window)
        .filter(|window| view.plane.meets(&window.bounds))
        .map(outlook)
        .collect();
    let holds = |ring: &[DVec2], point: DVec2| planar::winding(planar::around(ring), point) != 0;
    let is_in_a_room = |point: DVec2| cx.picture.rooms.iter().any(|(_, room)| room.contains(point));
    let areas: Vec<f64> = walls.rings.iter().map(|ring| planar::ring_area(ring)).collect();
    let around =
        |point: DVec2| Vec::from_iter((0..areas.len()).filter(|&ring| holds(&walls.rings[ring], point)));
    let innermost =
        |point: DVec2| around(point).into_iter().min_by(|&a, &b| areas[a].abs().total_cmp(&areas[b].abs()));
    let looked_into: FxHashSet<usize> =
        outlooks.into_iter().filter(|&point| !is_in_a_room(point)).filter_map(innermost).collect();
    let is_outer = |&index: &usize| {
        let (ring, area) = (&walls.rings[index], areas[index]);
        let perimeter: f64 = planar::around(ring).map(|[from, to]| from.distance(to)).sum();
        let is_enclosed = || around(ring[0]).into_iter().any(|other| areas[other] > area);
        2.0 * area.abs() > LONE_WALL * perimeter
            && if area > 0.0 { !is_enclosed() } else { looked_into.contains(&index) }
    };
    let rings = (0..areas.len()).filter(is_outer).map(|index| walls.rings[index].clone()).collect();
    let outlines = Region { plane: Plane::Wall, rings };
    let sides: Vec<[DVec2; 2]> = outlines.sides().collect();
    // One facet of a round wall is no side.
    let straight =
        outlines.runs().into_iter().filter(|run| run.sides.len() == 1).map(|run| sides[run.sides[0]]);
    straight.map(|[from, to]| Chain::new(from, (to - from).normalize(), from.distance(to))).collect()
}

/// Its ends, and the jambs of its openings.
fn stops_of(side: &Chain, cut: &[Region]) -> Vec<f64> {
    let length = side.length();
    let probe = [0.0, length].map(|stop| side.start + side.along * stop + side.along.perp() * PROBE);
    let spans =
        cut.iter().flat_map(|face| face.spans_along(probe)).map(|span| span.map(|share| share * length));
    let piers = planar::joined_spans(spans.chain([[0.0; 2], [length; 2]]), NARROWEST_OPENING);
    if piers.len() > 1 { piers.into_flattened() } else { vec![0.0, length] }
}

/// Each lies on the side that is nearer to the two corners which it measures, or else under the plan or to its left.
fn overall_sizes(walls: &[Region]) -> Vec<Chain> {
    if walls.is_empty() {
        return Vec::new();
    }
    let east = main_direction(walls.iter().flat_map(Region::sides).map(|[from, to]| to - from));
    let chain = |along: DVec2| {
        let points = || walls.iter().flat_map(Region::points).map(seen_along([DVec2::ZERO, along]));
        let [min, max] = planar::extent(points());
        let setback = |end: f64| {
            points()
                .filter(|point| (point.x - end).abs() < SURVEY)
                .map(|point| point.y - min.y)
                .fold(f64::MAX, f64::min)
        };
        Chain { setbacks: [min.x, max.x].map(setback), ..Chain::new(along.rotate(min), along, max.x - min.x) }
    };
    let farthest = |chain: &Chain| chain.setbacks[0].max(chain.setbacks[1]);
    let nearer = |along: DVec2| {
        let [usual, opposite] = [along, -along].map(chain);
        if farthest(&opposite) < farthest(&usual) - SURVEY { opposite } else { usual }
    };
    vec![nearer(east), nearer(-east.perp())]
}
