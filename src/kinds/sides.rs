//! Panels on the sides of plans.

use super::{operands, party};
use crate::base::{digest::Digest, limits};
use crate::geometry::outline::Curve;
use crate::geometry::outline::contact::free_stretches;
use crate::geometry::outline::side_names::{Chain, SideName, in_words, side_names};
use crate::geometry::{Plane, Region, build::wall, planar};
use crate::node::{Compass, Context, Result, Spec, node};
use crate::shape::{Geometry, Identity, Item, Shapes, Tags, quantised};
use glam::{DAffine3, DVec2, DVec3, dvec2};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use smol_str::SmolStr;

/// A working tag, by which `facade` gives each detached piece of a plan its own door.
const PIECE: &str = "__piece";
/// Working tags of a side with a sharp corner at its right or its left. The next wall takes up its own thickness of the side,
/// and so many times that besides.
const SHARP: [&str; 2] = ["__sharp_right", "__sharp_left"];

pub fn specs() -> Vec<Spec> {
    vec![SidesInputs::spec("Buildings")]
}

node! {
    /// An upright panel on each side of each plan region, with its frame at its bottom centre and +Z facing out.
    /// Each is tagged `side` (its number), `side_name` (which outlives a new corner elsewhere), `width`, `height`, `bearing` (degrees from north toward east) and `facing`
    /// (`'north'`, `'east'`, `'south'` or `'west'`).
    Each "sides" ["facade", "elevation", "faces"] => sides;
    role Role::default().giving(Thing::Panels, "shapes");
    struct SidesInputs<'a> {
        /// Plan regions, whose holes have sides too, or open paths, whose panels face to their left.
        shapes: &'a Item = shapes(),
        /// Other floors. There is no panel where a plan lies against one of them.
        against: &'a Shapes = optional_shapes().rare(),
        /// Of the panels.
        height: f64 = size(3.0).handled_as(Handle::Rise),
        /// How far in front of its side each panel stands, as the face of a wall does that is centred on a path.
        offset: f64 = distance(0.0).rare(),
        /// Where a region is curved in narrow facets, panels at least this wide touch the curve at their middles.
        /// Each is also tagged `bow`, which is how far the curve strays from it. If it is empty, each facet has a panel.
        curves: Option<f64> = size(0.0).within(0.1, 1e6).or_empty().rare(),
        /// A facet counts as narrow below this width. The default is what a usual window needs.
        facet: f64 = size(2.3).rare().only_with("curves"),
        /// Points that a survey has left within 1 cm of a straight side do not divide it.
        straighten: bool = flag(true).rare(),
        /// The tag that is true on the sides of a hole.
        court: &'a SmolStr = text("court").rare(),
        /// The tag that names each side.
        named: &'a SmolStr = text("side_name").rare(),
    }
    reads {
        compass: Compass,
    }
}

/// The line on which a panel stands.
#[derive(Clone, Copy)]
struct Side {
    /// Among the outline's sides. A panel on a curve has the number of its first facet.
    number: usize,
    ends: [DVec3; 2],
    /// The ring that it is a side of.
    ring: usize,
    is_of_hole: bool,
    bow: Option<f64>,
    /// See [`SHARP`].
    sharpness: [f64; 2],
}

fn sides(cx: &mut Context, inputs: SidesInputs) -> Result {
    let SidesInputs { shapes, against, height, offset, curves, facet, straighten, court, named, compass } =
        inputs;
    let shapes = &*operands::straight(cx, shapes, straighten)?;
    let mut piece_of_ring = Vec::new();
    let sides: Vec<Side> = match &shapes.geometry {
        Geometry::Path(path) if !path.closed => {
            let level = path.segments().filter(|&ends| !wall::is_riser(ends));
            level
                .enumerate()
                .map(|(number, ends)| Side {
                    number,
                    ends,
                    ring: 0,
                    is_of_hole: false,
                    bow: None,
                    sharpness: [0.0; 2],
                })
                .collect()
        }
        _ => {
            let plan = operands::plan("shapes", shapes)?.without_collinear_points()?;
            piece_of_ring = pieces_by_ring(&plan);
            sides_of_plan(&plan, curves, facet)?
        }
    };
    let is_closed = !matches!(&shapes.geometry, Geometry::Path(path) if !path.closed);
    // Sides are named whole, so that a neighbour renames none.
    let named_sides = names(&sides, is_closed).into_iter().zip(sides);
    let theirs = if is_closed { shared_sides(shapes, against) } else { Vec::new() };
    let stretches = |(name, side): (SideName, Side)| {
        without_shared(side, &theirs)
            .into_iter()
            .enumerate()
            .map(move |(stretch, side)| (name, stretch, side))
    };
    let sides: Vec<_> = named_sides.flat_map(stretches).collect();
    cx.announce(sides.len())?;
    let mut last_number = None;
    for (name, stretch, Side { number, ends: [from, to], ring, is_of_hole, bow, sharpness }) in sides {
        let (right, width) = (from - to).with_y(0.0).normalize_and_length();
        let width = quantised(width);
        let rise = quantised(from.y - to.y);
        let out = right.cross(DVec3::Y);
        let frame =
            shapes.frame * DAffine3::from_cols(right, DVec3::Y, out, from.midpoint(to) + out * offset);
        let size = Tags::from([("side", number.into()), ("width", width.into()), ("height", height.into())]);
        let words =
            if stretch == 0 { in_words(name) } else { format!("{}, part {}", in_words(name), stretch + 1) };
        let words = (!named.is_empty()).then(|| (named.clone(), words.as_str().into()));
        let court = (!court.is_empty()).then(|| (court.clone(), is_of_hole.into()));
        let bow = bow.map(|bow| ("bow".into(), quantised(bow).into()));
        let piece = piece_of_ring.get(ring).map(|&piece| (PIECE.into(), piece.into()));
        let sharp = SHARP.into_iter().zip(sharpness).filter(|_| sharpness != [0.0; 2]);
        let sharp = sharp.map(|(name, times)| (name.into(), times.into()));
        let rare_tags = words.into_iter().chain(court).chain(bow).chain(piece).chain(sharp).collect();
        let tags = size.under(&compass.tags(frame.z_axis)).under(&rare_tags);
        let mut panel = Region::between(Plane::Wall, dvec2(-width / 2.0, 0.0), dvec2(width / 2.0, height));
        panel.rings[0].iter_mut().for_each(|corner| corner.y += rise * corner.x / width);
        let mut panel = shapes.child(number, panel.into(), frame, &tags);
        // Format 1's random numbers may go by the old identities, but a side that a neighbour divides has several panels.
        let is_repeated = last_number.replace(number) == Some(number);
        if is_repeated || !shapes.seed.is_of_format_1() {
            let key = if stretch == 0 { Identity::of(&name) } else { Identity::of(&(name, stretch)) };
            panel = panel.known_as(shapes, key);
        }
        cx.emit(panel)?;
    }
    Ok(())
}

/// Of both ends of each side of a ring.
fn sharpness(ring: &[DVec2]) -> impl Iterator<Item = [f64; 2]> {
    /// A corner that is within about 20° of square leaves room for any window that a square one does.
    const SLIGHT: f64 = 0.4;
    let at = |corner: usize| {
        let times = (planar::turn_at(ring, corner) / 2.0).tan() - 1.0;
        if times > SLIGHT { quantised(times) } else { 0.0 }
    };
    (0..ring.len()).map(move |side| [at(side), at(side + 1)])
}

/// The sides of the floors that are beside a floor, in its frame.
fn shared_sides(floor: &Item, others: &Shapes) -> Vec<[DVec2; 2]> {
    party::beside(floor, others).iter().flat_map(|other| party::sides_in(other, &floor.frame)).collect()
}

/// What is left of a side where it lies against none of the others.
fn without_shared(side: Side, others: &[[DVec2; 2]]) -> SmallVec<[Side; 1]> {
    if others.is_empty() {
        return smallvec![side];
    }
    let stretches = free_stretches(side.ends.map(|end| Plane::Plan.project(end)), others).into_iter();
    stretches.map(|stretch| Side { ends: stretch.map(|end| Plane::Plan.lift(end)), ..side }).collect()
}

fn names(sides: &[Side], is_closed: bool) -> Vec<SideName> {
    let along = |side: &Side| Plane::Plan.project(side.ends[1] - side.ends[0]);
    let chain = |ring: &[Side]| Chain { sides: ring.iter().map(along).collect(), is_closed };
    side_names(&sides.chunk_by(|a, b| a.ring == b.ring).map(chain).collect::<Vec<_>>())
}

/// For each ring of a plan, the number of its piece. There are none if the plan is in one piece.
fn pieces_by_ring(plan: &Region) -> Vec<usize> {
    if plan.rings.iter().filter(|ring| planar::ring_area(ring) > 0.0).count() < 2 {
        return Vec::new();
    }
    let start = |ring: &Vec<DVec2>| Digest::of(&ring[..2]);
    let mut piece_of = FxHashMap::default();
    for (number, piece) in plan.pieces().iter().enumerate() {
        piece_of.extend(piece.rings.iter().map(|ring| (start(ring), number)));
    }
    plan.rings.iter().map(|ring| piece_of.get(&start(ring)).copied().unwrap_or_default()).collect()
}

fn sides_of_plan(plan: &Region, width_on_curves: Option<f64>, narrow_facet: f64) -> Result<Vec<Side>> {
    let facets: Vec<[DVec2; 2]> = plan.sides().collect();
    let of_ring = |(index, ring): (usize, &Vec<DVec2>)| {
        std::iter::repeat_n((index, planar::ring_area(ring) < 0.0), ring.len())
    };
    let rings: Vec<(usize, bool)> = plan.rings.iter().enumerate().flat_map(of_ring).collect();
    let sharpness: Vec<[f64; 2]> = plan.rings.iter().flat_map(|ring| sharpness(ring)).collect();
    let side = |number: usize, ends: [DVec2; 2], bow: Option<f64>| Side {
        number,
        ends: ends.map(|end| Plane::Plan.lift(end)),
        ring: rings[number].0,
        is_of_hole: rings[number].1,
        bow,
        sharpness: if bow.is_none() { sharpness[number] } else { [0.0; 2] },
    };
    let is_narrow = |&number: &usize| facets[number][0].distance(facets[number][1]) < narrow_facet;
    let has_narrow_facet = (0..facets.len()).any(|number| is_narrow(&number));
    let (Some(width), true) = (width_on_curves, has_narrow_facet) else {
        return Ok(facets.iter().enumerate().map(|(number, &ends)| side(number, ends, None)).collect());
    };
    let mut sides = Vec::new();
    for run in plan.runs() {
        for numbers in run.sides.chunk_by(|a, b| is_narrow(a) && is_narrow(b)) {
            if let &[number] = numbers {
                sides.push(side(number, facets[number], None));
                continue;
            }
            let curve = Curve::through(
                [facets[numbers[0]][0]].into_iter().chain(numbers.iter().map(|&number| facets[number][1])),
            );
            let count = (curve.length() / width + 1e-9).floor().max(1.0);
            limits::ITEMS.check(sides.len().saturating_add(count as usize))?;
            // A ring that is too small for three panels, as a column is, keeps its facets.
            if run.is_closed && count < 3.0 {
                sides.extend(numbers.iter().map(|&number| side(number, facets[number], None)));
                continue;
            }
            let step = curve.length() / count;
            for start in (0..count as usize).map(|index| index as f64 * step) {
                let (ends, bow) = tangent_panel(&curve, start, start + step);
                sides.push(side(numbers[curve.facet_at(start + 1e-9)], ends, Some(bow)));
            }
        }
    }
    sides.sort_by_key(|side| side.number);
    Ok(sides)
}

/// The chord between two distances, moved to touch the curve half way, and how far the curve then strays from it.
fn tangent_panel(curve: &Curve, start: f64, end: f64) -> ([DVec2; 2], f64) {
    let ends = [start, end].map(|distance| curve.point_at(distance));
    let middle = curve.point_at(start.midpoint(end));
    let half = (ends[1] - ends[0]) / 2.0;
    let between = &curve.points[curve.facet_at(start) + 1..=curve.facet_at(end)];
    let strays = ends.iter().chain(between).map(|point| half.normalize().perp_dot(point - middle).abs());
    ([middle - half, middle + half], strays.fold(0.0, f64::max))
}
