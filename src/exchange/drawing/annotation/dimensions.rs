//! The dimensions of a plan. Each outer wall has a string of its piers and openings beside it, and then its own length.
//! The overall sizes are square to the building, however it is turned.

use super::chains::{Chain, FIRST_GAP, NEXT_GAP};
use super::context::Annotating;
use crate::exchange::drawing::layer::{Pen, StrokeSet};
use crate::geometry::{Plane, Region, SURVEY, planar};
use crate::shape::Class;
use glam::{DVec2, dvec2};
use indexmap::IndexMap;

/// In metres. Openings are sought this far behind a wall's face, which is past any survey noise.
const PROBE: f64 = 3.0 * SURVEY;
/// A narrower gap is a joint, or the slant of a corner.
const NARROWEST_OPENING: f64 = 0.1;
/// An outline that is no broader on the whole is a lone wall, and holds no room.
const THICKEST_WALL: f64 = 0.7;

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
    let mut sides: Vec<Chain> =
        outer_sides(cx).into_iter().map(|side| with_openings(side, &cx.picture.walls.cut)).collect();
    sides.retain(|side| side.overall().is_legible(millimetre));
    sides.sort_by(|a, b| b.length().total_cmp(&a.length()));
    let mut drawn = [Pen::NOTE, Pen { width: 0.35, ..Pen::NOTE }].map(StrokeSet::new);
    let mut chains: Vec<Chain> = Vec::new();
    let mut add = |cx: &mut Annotating, chain: Chain| {
        let chain = chain.cleared(&cx.clearance, millimetre)?;
        let mut own = [Pen::NOTE; 2].map(StrokeSet::new);
        chain.draw(&mut own, &cx.clearance, millimetre);
        cx.clearance.add_lines(&own[0]);
        drawn.iter_mut().zip(own).for_each(|(all, own)| all.lines.extend(own.lines));
        chains.push(chain.clone());
        Some(chain.offset)
    };
    // All the strings of openings stand nearer than the lengths.
    let mut offsets = vec![FIRST_GAP * millimetre; sides.len()];
    for (side, offset) in
        sides.iter().zip(&mut offsets).filter(|(side, _)| side.stops.len() > 2 && side.is_legible(millimetre))
    {
        *offset = add(cx, Chain { offset: *offset, ..side.clone() })
            .map_or(*offset, |taken| taken + NEXT_GAP * millimetre);
    }
    for (side, offset) in sides.iter().zip(offsets).rev() {
        add(cx, Chain { offset, ..side.overall() });
    }
    for overall in overall_sizes(&cx.picture.walls.cut) {
        let is_given = |side: &Chain| {
            side.along.dot(overall.along).abs() > 0.999 && (side.length() - overall.length()).abs() < 5e-4
        };
        if !sides.iter().any(is_given) {
            let out = -overall.along.perp();
            let beyond = |chain: &Chain| {
                (chain.along.dot(overall.along) > 0.9).then(|| {
                    [0.0, chain.length()]
                        .map(|stop| out.dot(chain.start + chain.along * stop - overall.start) + chain.offset)
                })
            };
            let nearest = sides.iter().filter_map(beyond).flatten().fold(0.0, f64::max);
            add(cx, Chain { offset: nearest + FIRST_GAP * millimetre, ..overall });
        }
    }
    let [mut fine, ticks] = drawn;
    fine.labels = chains.iter().flat_map(|chain| chain.labels(&mut cx.clearance, millimetre)).collect();
    let labels = StrokeSet { labels: std::mem::take(&mut fine.labels), ..StrokeSet::new(Pen::NOTE) };
    vec![fine, ticks, labels.backing(), labels]
}

/// The straight sides of each building, and of each court that a window looks into. The walls lie on their left.
fn outer_sides(cx: &Annotating) -> Vec<[DVec2; 2]> {
    let Some(walls) = cx.picture.walls.unpierced.as_ref().map(Region::straightened) else {
        return Vec::new();
    };
    let view = &cx.picture.sheet.view;
    let outlook = |window: &crate::exchange::takeoff::Element| {
        let frame = window.measuring_frame();
        view.on_page(frame.transform_point3(window.size.bounds.centre()) + frame.z_axis * THICKEST_WALL)
    };
    let outlooks: Vec<DVec2> = cx
        .subject
        .of_class(Class::Window)
        .filter(|window| view.plane.meets(&window.bounds))
        .map(outlook)
        .collect();
    let holds = |ring: &[DVec2], point: DVec2| planar::winding(planar::around(ring), point) != 0;
    let is_in_a_room = |point: DVec2| cx.picture.rooms.iter().any(|(_, room)| room.contains(point));
    let is_outer = |ring: &&Vec<DVec2>| {
        let area = planar::ring_area(ring);
        let perimeter: f64 = planar::around(ring).map(|[from, to]| from.distance(to)).sum();
        let is_enclosed =
            || walls.rings.iter().any(|other| planar::ring_area(other) > area && holds(other, ring[0]));
        let is_court = || outlooks.iter().any(|&point| holds(ring, point) && !is_in_a_room(point));
        2.0 * area.abs() > THICKEST_WALL * perimeter && if area > 0.0 { !is_enclosed() } else { is_court() }
    };
    let outlines =
        Region { plane: Plane::Wall, rings: walls.rings.iter().filter(is_outer).cloned().collect() };
    let sides: Vec<[DVec2; 2]> = outlines.sides().collect();
    // One facet of a round wall is no side.
    outlines.runs().into_iter().filter(|run| run.sides.len() == 1).map(|run| sides[run.sides[0]]).collect()
}

fn with_openings([from, to]: [DVec2; 2], cut: &[Region]) -> Chain {
    let (along, length) = (to - from).normalize_and_length();
    let probe = [from, to].map(|end| end + along.perp() * PROBE);
    let spans =
        cut.iter().flat_map(|face| face.spans_along(probe)).map(|span| span.map(|share| share * length));
    let piers = planar::joined_spans(spans.chain([[0.0; 2], [length; 2]]), NARROWEST_OPENING);
    let stops = if piers.len() > 1 { piers.into_flattened() } else { vec![0.0, length] };
    Chain { start: from, along, stops, offset: 0.0, setbacks: [0.0; 2] }
}

/// Each lies on the side that is nearer to the two corners which it measures, or else under the plan or to its left.
fn overall_sizes(walls: &[Region]) -> Vec<Chain> {
    if walls.is_empty() {
        return Vec::new();
    }
    let east = main_direction(walls.iter().flat_map(Region::sides).map(|[from, to]| to - from));
    let chain = |along: DVec2| {
        let points = || {
            walls.iter().flat_map(Region::points).map(|point| dvec2(along.dot(point), along.perp_dot(point)))
        };
        let [min, max] = planar::extent(points());
        let setback = |end: f64| {
            points()
                .filter(|point| (point.x - end).abs() < SURVEY)
                .map(|point| point.y - min.y)
                .fold(f64::MAX, f64::min)
        };
        let stops = vec![0.0, max.x - min.x];
        Chain { start: along.rotate(min), along, stops, offset: 0.0, setbacks: [min.x, max.x].map(setback) }
    };
    let farthest = |chain: &Chain| chain.setbacks[0].max(chain.setbacks[1]);
    let nearer = |along: DVec2| {
        let [usual, opposite] = [along, -along].map(chain);
        if farthest(&opposite) < farthest(&usual) - SURVEY { opposite } else { usual }
    };
    vec![nearer(east), nearer(-east.perp())]
}
