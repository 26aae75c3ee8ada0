//! Dimensions of a plan, in millimetres. On each side a chain gives the corners and jambs that are seen from there,
//! and beyond two of them stand the overall sizes. They are square to the building, however it is turned.

use crate::exchange::drawing::font;
use crate::exchange::drawing::layer::{Label, Pen, StrokeSet, readable_way};
use crate::exchange::drawing::subject::Subject;
use crate::exchange::drawing::view::Picture;
use crate::exchange::takeoff::Element;
use crate::geometry::{Bounds, Bvh, Region};
use crate::shape::Class;
use glam::{DVec2, DVec3};
use indexmap::IndexMap;

/// From the building to its chain, and from that to its overall size.
const FIRST_GAP: f64 = 11.0;
const NEXT_GAP: f64 = 7.5;
const TEXT: f64 = 2.3;
/// The cosine of the angle within which a wall faces a side: one degree.
const FACING: f64 = 0.999_85;
/// In metres. Nearer stops of a chain are one.
const FINEST: f64 = 0.02;
/// Chains keep clear of the lines, as of a porch, that start and that end within so many metres of the walls.
const OUTWORKS: [f64; 2] = [2.0, 7.0];
/// With more walls that are askew, as in a village, chains would only hide each other.
const MOST_ASKEW: usize = 4;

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

struct Plan {
    /// With the solid on their left.
    faces: Vec<[DVec2; 2]>,
    /// Across each window and door.
    openings: Vec<[DVec2; 2]>,
    /// Over both.
    tree: Bvh,
    /// Of all that is drawn near the walls.
    outworks: Vec<DVec2>,
}

pub fn draw(subject: &Subject, picture: &Picture, millimetre: f64) -> Vec<StrokeSet> {
    let plan = Plan::of(subject, picture);
    if plan.faces.is_empty() {
        return Vec::new();
    }
    let mut chains = Chains::new(millimetre);
    let east = main_direction(plan.faces.iter().map(|[from, to]| to - from));
    let sides = [-east.perp(), -east, east.perp(), east];
    let askew = plan.askew_sides(&sides);
    for (index, &out) in sides.iter().chain(&askew).enumerate() {
        let overall = span(plan.faces.iter().map(|face| face[0]), out.perp());
        let mut stops = plan.stops(out);
        stops.extend(overall.into_iter().filter(|_| index < sides.len()));
        stops.sort_by(f64::total_cmp);
        stops.dedup_by(|later, earlier| *later - *earlier < FINEST);
        let mut distance = span(plan.outworks.iter().copied(), out)[1] + FIRST_GAP * millimetre;
        if stops.len() > 2 && chains.is_legible(&stops) {
            distance = chains.draw_clear(&stops, out, distance) + NEXT_GAP * millimetre;
        }
        if index < 2 {
            chains.draw_clear(&overall, out, distance);
        }
    }
    chains.stroke_sets.into()
}

fn span(points: impl Iterator<Item = DVec2>, along: DVec2) -> [f64; 2] {
    points
        .map(|point| point.dot(along))
        .fold([f64::INFINITY, f64::NEG_INFINITY], |[min, max], at| [min.min(at), max.max(at)])
}

impl Plan {
    fn of(subject: &Subject, picture: &Picture) -> Self {
        let view = &picture.sheet.view;
        let faces: Vec<_> = picture.walls.iter().flat_map(Region::sides).collect();
        let fillings = subject.of_class(Class::Window).chain(subject.of_class(Class::Door));
        let across = |element: &Element| {
            let bounds = element.size.bounds;
            let jambs = [bounds.min.x, bounds.max.x].map(|x| bounds.centre().with_x(x));
            jambs.map(|jamb| view.on_page(element.measuring_frame().transform_point3(jamb)))
        };
        let openings: Vec<_> =
            fillings.filter(|element| view.plane.meets(&element.bounds)).map(across).collect();
        let tree = Bvh::new(faces.iter().chain(&openings).map(|ends| Bounds::of_flat(*ends)));
        let [near, far] = OUTWORKS.map(|reach| tree.bounds().grown(reach));
        let is_in = |bounds: &Bounds, point: &DVec2| bounds.gap_squared(point.extend(0.0)) == 0.0;
        let drawn = picture.layers.iter().flat_map(|layer| &layer.stroke_sets).flat_map(StrokeSet::segments);
        let starting_near = drawn.filter(|ends| ends.iter().any(|end| is_in(&near, end))).flatten();
        let outworks = starting_near.filter(|point| is_in(&far, point)).collect();
        Self { faces, openings, tree, outworks }
    }

    /// Whether nothing stands between a point and the open, in a direction.
    fn is_seen(&self, point: DVec2, out: DVec2) -> bool {
        let far = point + out * self.tree.bounds().size().length();
        let mut is_seen = true;
        self.tree.along(point.extend(0.0), DVec3::from((far, 0.0)), 0.0, |index| {
            let ends = self.faces.get(index).unwrap_or_else(|| &self.openings[index - self.faces.len()]);
            let [from, to] = ends.map(|end| DVec2::new(out.dot(end - point), out.perp_dot(end - point)));
            is_seen &=
                from.y * to.y > 0.0 || from.y == to.y || from.lerp(to, from.y / (from.y - to.y)).x < FINEST;
        });
        is_seen
    }

    /// The ends of the faces that are seen squarely from a side, along that side.
    fn stops(&self, out: DVec2) -> Vec<f64> {
        let mut stops = Vec::new();
        for &[from, to] in &self.faces {
            let (along, length) = (to - from).normalize_and_length();
            if length > FINEST && along.dot(out.perp()) > FACING {
                let ends = [(from, along), (to, -along)];
                let seen =
                    ends.into_iter().filter(|&(end, inward)| self.is_seen(end + inward * FINEST / 2.0, out));
                stops.extend(seen.map(|(end, _)| end.dot(out.perp())));
            }
        }
        // One facet of a round wall is no side.
        if stops.len() <= 2 { Vec::new() } else { stops }
    }

    /// The other ways in which outer walls with openings face.
    fn askew_sides(&self, square: &[DVec2]) -> Vec<DVec2> {
        let mut sides: Vec<DVec2> = Vec::new();
        for &[from, to] in &self.openings {
            let Some(along) = (to - from).try_normalize() else { continue };
            for out in [along.perp(), -along.perp()] {
                let is_new = square.iter().chain(&sides).all(|known| known.dot(out) < FACING);
                if is_new && self.is_seen(from.midpoint(to), out) {
                    sides.push(out);
                }
            }
            if sides.len() > MOST_ASKEW {
                return Vec::new();
            }
        }
        sides
    }
}

struct Chains {
    /// Fine lines, and the ticks.
    stroke_sets: [StrokeSet; 2],
    millimetre: f64,
}

impl Chains {
    fn new(millimetre: f64) -> Self {
        Self { stroke_sets: [Pen::NOTE, Pen { width: 0.35, ..Pen::NOTE }].map(StrokeSet::new), millimetre }
    }

    /// At a small scale most figures would not fit between their stops.
    fn is_legible(&self, stops: &[f64]) -> bool {
        let mean = (stops[stops.len() - 1] - stops[0]) / (stops.len() - 1) as f64;
        mean > font::width("0000") * TEXT * self.millimetre
    }

    /// Draws a chain at the least distance from this on at which its figures lie on no others, and gives that.
    fn draw_clear(&mut self, stops: &[f64], out: DVec2, mut distance: f64) -> f64 {
        let reach = |label: &Label| Bounds::of_flat(label.corners());
        let earlier = Bvh::new(self.stroke_sets[0].labels.iter().map(reach));
        loop {
            let mut trial = Self::new(self.millimetre);
            trial.draw(stops, out, distance);
            let mut is_clear = true;
            for label in &trial.stroke_sets[0].labels {
                earlier.touching(&reach(label), |_| is_clear = false);
            }
            if is_clear {
                self.draw(stops, out, distance);
                return distance;
            }
            distance += NEXT_GAP * self.millimetre;
        }
    }

    /// The chain lies at `distance` from the origin, in the direction `out`.
    fn draw(&mut self, stops: &[f64], out: DVec2, distance: f64) {
        let Self { stroke_sets: [fine, ticks], millimetre } = self;
        let along = out.perp();
        // From a stop, so many millimetres along the chain and outward.
        let at = |stop: f64, on: f64, off: f64| {
            along * (stop + on * *millimetre) + out * (distance + off * *millimetre)
        };
        fine.line([at(stops[0], -1.5, 0.0), at(stops[stops.len() - 1], 1.5, 0.0)]);
        for &stop in stops {
            fine.line([at(stop, 0.0, -4.5), at(stop, 0.0, 1.5)]);
            ticks.line([at(stop, -0.7, 0.7), at(stop, 0.7, -0.7)]);
        }
        // A figure that is too wide for its place steps out of the row.
        let mut free_from = f64::NEG_INFINITY;
        let above = readable_way(along).perp().dot(out);
        for &[from, to] in stops.array_windows() {
            let text =
                format!("{:.0}", (to * 1e3 - stops[0] * 1e3).round() - (from * 1e3 - stops[0] * 1e3).round());
            let width = (font::width(&text) * TEXT + 0.3) * *millimetre;
            let mut middle = from.midpoint(to);
            let mut off = 1.5 * above;
            if width > to - from {
                middle = middle.max(free_from + width / 2.0);
                free_from = middle + width / 2.0 + 0.5 * *millimetre;
                off = if above > 0.0 { 4.0 } else { 3.0 };
            }
            fine.centred_label(&text, at(middle, 0.0, off), along, TEXT * *millimetre);
        }
    }
}
