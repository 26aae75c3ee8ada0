//! Where a roof meets what it stands against: a neighbour's plan, the wall of its house, or any solid.

use super::party;
use crate::base::cancel::Cancel;
use crate::base::digest::{Content, Digester};
use crate::geometry::boolean::{self, Method, Operand, Operation, combine_regions};
use crate::geometry::build::extrude::extrude;
use crate::geometry::outline::contact::{TOUCHING, contacts, stretch_of};
use crate::geometry::{self, Bounds, FLUSH, Mesh, Path, Plane, Region, SURVEY, skeleton};
use crate::shape::{Geometry, Item, Placed, Shapes};
use glam::{DAffine3, DVec2, DVec3};

/// In metres, as is everything here. A roof hangs over a neighbour that is lower by more.
const LOWER: f64 = 1.5;
/// No roof is higher, nor do its eaves hang lower.
const HIGHEST: f64 = 1000.0;
/// How far cutters reach past the roof.
const CLEARANCE: f64 = 0.05;

/// All in the roof's frame.
#[derive(Default)]
pub struct Abutment {
    /// The stretches of the plan's sides that lie against something, and whether that rises above the roof's foot.
    shared: Vec<([DVec2; 2], bool)>,
    /// The plans of walls, each with the levels of their foot and their top. They count as full.
    houses: Vec<(Region, [f64; 2])>,
    solids: Vec<Placed<Geometry>>,
}

impl Content for Abutment {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.shared);
        self.houses.iter().for_each(|(plan, levels)| _ = digester.add(&plan.rings).add(levels));
        self.solids.iter().for_each(|solid| _ = digester.add(&solid.what).add(&solid.matrix));
    }
}

impl Abutment {
    /// `roof` is the plan's item in the roof's frame. `lift` is how far that is above the plan itself.
    pub fn find(
        roof: &Item,
        plan: &Region,
        lift: f64,
        overhang: f64,
        against: &Shapes,
        cancel: &Cancel,
    ) -> geometry::Result<Self> {
        let mut found = Self::default();
        if against.is_empty() {
            return Ok(found);
        }
        let Bounds { min, max } = roof.rough_bounds().grown(2.0 * overhang + TOUCHING);
        let level = roof.frame.translation.y;
        let mut sides = Vec::new();
        let mut higher_sides = Vec::new();
        for other in against
            .near(&Bounds { min: min.with_y(level - lift.abs() - LOWER), max: max.with_y(level + HIGHEST) })
        {
            let matrix = other.matrix_in(&roof.frame);
            let reach = other.geometry.bounds().transformed(&matrix);
            if other.geometry.region().is_some() {
                let is_house = party::is_extension_of(roof, &other) || reach.min.y + lift > LOWER;
                if reach.min.y + lift > -LOWER {
                    if is_house { &mut higher_sides } else { &mut sides }
                        .extend(party::sides_in(&other, &roof.frame));
                }
            } else if let Some(mesh) = other.solid().filter(|_| reach.max.y > SURVEY) {
                let houses = house_plans(&other, &roof.frame, cancel)?;
                let is_at_foot = reach.min.y < 2.0 * SURVEY;
                if houses.is_empty() {
                    let raised = DAffine3::from_translation(DVec3::NEG_Y * 2.0 * SURVEY) * matrix;
                    let section =
                        boolean::slice(&Operand { matrix: raised, ..Operand::plain(mesh) }, Plane::Plan)?;
                    higher_sides.extend(section.iter().flat_map(Region::sides));
                    found.solids.push(Placed { what: other.geometry.clone(), matrix });
                }
                for house in houses.into_iter().map(|house| (house, [reach.min.y, reach.max.y])) {
                    higher_sides.extend(house.0.sides().filter(|_| is_at_foot));
                    if !found.houses.contains(&house) {
                        found.houses.push(house);
                    }
                }
            }
        }
        for side in plan.sides() {
            for (others, is_higher) in [(&sides, false), (&higher_sides, true)] {
                found
                    .shared
                    .extend(contacts(side, others).into_iter().map(|own| (stretch_of(side, own), is_higher)));
            }
        }
        Ok(found)
    }

    pub fn is_empty(&self) -> bool {
        self.shared.is_empty() && !self.has_solids()
    }

    /// Only those may reach in over the plan.
    pub fn has_solids(&self) -> bool {
        !self.houses.is_empty() || !self.solids.is_empty()
    }

    /// The way in plan toward the higher thing that the roof lies against for longest.
    pub fn toward_house(&self) -> Option<DVec2> {
        let ways = self.shared.iter().filter(|(_, is_higher)| *is_higher).map(|([from, to], _)| from - to);
        Some(ways.max_by(|a, b| a.length().total_cmp(&b.length()))?.normalize().perp())
    }

    /// What is taken from a roof on this plan.
    pub fn cutters(&self, plan: &Region, overhang: f64) -> geometry::Result<Vec<Mesh>> {
        let reach = 2.0 * overhang + CLEARANCE;
        let beyond = |&([from, to], _): &([DVec2; 2], bool)| {
            let along = (to - from).normalize() * reach;
            let rings =
                vec![vec![to + along, from - along, from - along - along.perp(), to + along - along.perp()]];
            Region { plane: Plane::Plan, rings }
        };
        let strips = combine_regions(&Vec::from_iter(self.shared.iter().map(beyond)), Operation::Union)?;
        let outside = combine_regions(
            &Vec::from_iter(strips.map(|own| [own, plan.clone()]).into_iter().flatten()),
            Operation::Subtract,
        )?;
        let mut cutters: Vec<Mesh> =
            outside.iter().map(|strips| extrude(strips, -HIGHEST, HIGHEST)).collect();
        cutters.extend(self.houses.iter().map(|(house, [low, high])| extrude(house, *low, *high)));
        cutters.extend(
            self.solids.iter().filter_map(|solid| Some(solid.what.surface()?.transformed(&solid.matrix))),
        );
        Ok(cutters)
    }
}

/// The outer faces of the rings of wall that an item is, in a frame.
fn house_plans(wall: &Item, frame: &DAffine3, cancel: &Cancel) -> geometry::Result<Vec<Region>> {
    let mut plans = Vec::new();
    for line in wall.record().iter().flat_map(|record| &record.construction.lines) {
        let Some(ring) = line.what.line.region() else { continue };
        let matrix = Item { stretch: None, ..wall.clone() }.matrix_in(frame) * line.matrix;
        let placed = |point| Plane::Plan.project(matrix.transform_point3(Plane::Plan.lift(point)));
        let outer = skeleton::offset(ring, line.what.design.faces[1], cancel)?;
        plans.extend(outer.map(|outer| outer.mapped(placed)).transpose()?);
    }
    Ok(plans)
}

pub fn cut_solid(roof: &Mesh, cutters: &[Mesh], cancel: &Cancel) -> geometry::Result<Mesh> {
    let near = cutters.iter().filter(|cutter| cutter.bounds().touches(&roof.bounds().grown(-FLUSH)));
    let operands: Vec<Operand> = [roof].into_iter().chain(near).map(Operand::plain).collect();
    Ok(boolean::combine(&operands, Operation::Subtract, Method::Auto, cancel)?.mesh)
}

/// The parts of a line that are neither in a cutter nor on its face.
pub fn cut_line(line: &Path, cutters: &[Mesh]) -> Vec<Path> {
    let mut runs: Vec<Vec<DVec3>> = Vec::new();
    for [from, to] in line.segments() {
        let aside = (to - from).cross(DVec3::Y).normalize_or_zero() * 100.0 * FLUSH;
        let spans = |cutter: &Mesh| cutter.spans_of_bundle([from + aside, from - aside], to - from);
        let mut spans: Vec<[f64; 2]> = cutters.iter().flat_map(spans).flatten().collect();
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut start: f64 = 0.0;
        for [entry, exit] in spans.into_iter().chain([[1.0, 1.0]]) {
            if (entry.min(1.0) - start) * from.distance(to) > SURVEY {
                let [first, last] =
                    [start, entry].map(|share| if share < 1.0 { from.lerp(to, share) } else { to });
                match runs.last_mut().filter(|run| run.last() == Some(&first)) {
                    Some(run) => run.push(last),
                    None => runs.push(vec![first, last]),
                }
            }
            start = start.max(exit);
        }
    }
    // A ring may start in the middle of what is left.
    if runs.len() > 1 && runs[0].first() == runs[runs.len() - 1].last() {
        let first = runs.remove(0);
        runs.last_mut().into_iter().for_each(|last| last.extend(&first[1..]));
    }
    runs.into_iter().filter_map(|points| Path::new(points, false).ok()).collect()
}
