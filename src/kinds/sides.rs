//! Panels on the sides of plans.

use super::operands;
use crate::base::limits;
use crate::geometry::{Plane, Region, build::wall, planar};
use crate::node::{Compass, Context, Result, Spec, node};
use crate::shape::{Geometry, Item, Tags, quantised};
use glam::{DAffine3, DVec2, DVec3, dvec2};
use smol_str::SmolStr;

pub fn specs() -> Vec<Spec> {
    vec![SidesInputs::spec("Buildings")]
}

node! {
    /// An upright panel on each side of each plan region, with its frame at its bottom centre and +Z facing out.
    /// Each is tagged `side`, `width`, `height`, `bearing` (degrees from north toward east) and `facing`
    /// (`'north'`, `'east'`, `'south'` or `'west'`).
    Each "sides" ["facade", "elevation", "faces"] => sides;
    struct SidesInputs<'a> {
        /// Plan regions, whose holes have sides too, or open paths, whose panels face to their left.
        shapes: &'a Item = shapes(),
        /// Of the panels.
        height: f64 = size(3.0),
        /// Where a region is curved in narrow facets, panels at least this wide touch the curve at their middles.
        /// Each is also tagged `bow`, which is how far the curve strays from it. If it is empty, each facet has a panel.
        curves: Option<f64> = size(0.0).within(0.1, 1e6).or_empty().rare(),
        /// A facet counts as narrow below this width. The default is what a usual window needs.
        facet: f64 = size(2.3).rare().only_with("curves"),
        /// Points that a survey has left within 1 cm of a straight side do not divide it.
        straighten: bool = flag(true).rare(),
        /// The tag that is true on the sides of a hole.
        court: &'a SmolStr = text("court").rare(),
    }
    reads {
        compass: Compass,
    }
}

/// The line on which a panel stands.
struct Side {
    /// Among the outline's sides. A panel on a curve has the number of its first facet.
    number: usize,
    ends: [DVec3; 2],
    is_of_hole: bool,
    bow: Option<f64>,
}

fn sides(cx: &mut Context, inputs: SidesInputs) -> Result {
    let SidesInputs { shapes, height, curves, facet, straighten, court, compass } = inputs;
    let shapes = &*operands::straight(cx, shapes, straighten)?;
    let sides: Vec<Side> = match &shapes.geometry {
        Geometry::Path(path) if !path.closed => {
            let level = path.segments().filter(|&ends| !wall::is_riser(ends));
            level
                .enumerate()
                .map(|(number, ends)| Side { number, ends, is_of_hole: false, bow: None })
                .collect()
        }
        _ => sides_of_plan(&operands::plan("shapes", shapes)?.without_collinear_points()?, curves, facet)?,
    };
    cx.announce(sides.len())?;
    for Side { number, ends: [from, to], is_of_hole, bow } in sides {
        let (right, width) = (from - to).with_y(0.0).normalize_and_length();
        let width = quantised(width);
        let rise = quantised(from.y - to.y);
        let out = right.cross(DVec3::Y);
        let frame = shapes.frame * DAffine3::from_cols(right, DVec3::Y, out, from.midpoint(to));
        let size = Tags::from([("side", number.into()), ("width", width.into()), ("height", height.into())]);
        let court = (!court.is_empty()).then(|| (court.clone(), is_of_hole.into()));
        let bow = bow.map(|bow| ("bow".into(), quantised(bow).into()));
        let tags = size.under(&compass.tags(frame.z_axis)).under(&court.into_iter().chain(bow).collect());
        let mut panel = Region::between(Plane::Wall, dvec2(-width / 2.0, 0.0), dvec2(width / 2.0, height));
        panel.rings[0].iter_mut().for_each(|corner| corner.y += rise * corner.x / width);
        cx.emit(shapes.child(number, panel.into(), frame, &tags))?;
    }
    Ok(())
}

fn sides_of_plan(plan: &Region, width_on_curves: Option<f64>, narrow_facet: f64) -> Result<Vec<Side>> {
    let facets: Vec<[DVec2; 2]> = plan.sides().collect();
    let of_ring = |ring: &Vec<DVec2>| std::iter::repeat_n(planar::ring_area(ring) < 0.0, ring.len());
    let is_of_hole: Vec<bool> = plan.rings.iter().flat_map(of_ring).collect();
    let side = |number: usize, ends: [DVec2; 2], bow: Option<f64>| Side {
        number,
        ends: ends.map(|end| Plane::Plan.lift(end)),
        is_of_hole: is_of_hole[number],
        bow,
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
            let curve = Curve::through(numbers.iter().map(|&number| facets[number]));
            let count = (curve.length() / width + 1e-9).floor().max(1.0);
            limits::ITEMS.check(sides.len().saturating_add(count as usize))?;
            // A ring that is too small for three panels, as a column is, keeps its facets.
            if run.is_closed && count < 3.0 {
                sides.extend(numbers.iter().map(|&number| side(number, facets[number], None)));
                continue;
            }
            let step = curve.length() / count;
            for start in (0..count as usize).map(|index| index as f64 * step) {
                let (ends, bow) = curve.tangent_panel(start, start + step);
                sides.push(side(numbers[curve.facet_at(start + 1e-9)], ends, Some(bow)));
            }
        }
    }
    sides.sort_by_key(|side| side.number);
    Ok(sides)
}

/// Facets end to end, measured along their length.
struct Curve {
    points: Vec<DVec2>,
    /// Of each point from the first.
    distances: Vec<f64>,
}

impl Curve {
    fn through(facets: impl Iterator<Item = [DVec2; 2]>) -> Self {
        let mut curve = Self { points: Vec::new(), distances: vec![0.0] };
        for [from, to] in facets {
            curve.points.pop();
            curve.points.extend([from, to]);
            curve.distances.push(curve.length() + from.distance(to));
        }
        curve
    }

    fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    fn facet_at(&self, distance: f64) -> usize {
        self.distances[1..self.points.len() - 1].partition_point(|&end| end <= distance)
    }

    fn point_at(&self, distance: f64) -> DVec2 {
        let facet = self.facet_at(distance);
        self.points[facet].move_towards(self.points[facet + 1], distance - self.distances[facet])
    }

    /// The chord between two distances, moved to touch the curve half way, and how far the curve then strays from it.
    fn tangent_panel(&self, start: f64, end: f64) -> ([DVec2; 2], f64) {
        let ends = [start, end].map(|distance| self.point_at(distance));
        let middle = self.point_at(start.midpoint(end));
        let half = (ends[1] - ends[0]) / 2.0;
        let between = &self.points[self.facet_at(start) + 1..=self.facet_at(end)];
        let strays = ends.iter().chain(between).map(|point| half.normalize().perp_dot(point - middle).abs());
        ([middle - half, middle + half], strays.fold(0.0, f64::max))
    }
}
