//! Where a roof meets what it stands against: a neighbour's plan, the wall of its house, or any solid.

use super::party;
use crate::base::cancel::Cancel;
use crate::base::digest::{Content, Digester};
use crate::geometry::boolean::{self, Operand, Operation, combine_regions};
use crate::geometry::build::extrude::extrude;
use crate::geometry::outline::contact::{TOUCHING, seen_along, shared_stretches};
use crate::geometry::{self, Bounds, FLUSH, Mesh, Path, Plane, Region, SURVEY, skeleton};
use crate::shape::{Geometry, Item, Placed, Shapes};
use glam::{DAffine3, DVec2, DVec3};

/// In metres, as is everything here. A roof hangs over a neighbour that is lower by more.
const LOWER: f64 = 1.5;
/// No roof is higher, nor do its eaves hang lower.
const HIGHEST: f64 = 1000.0;
/// A shed rises toward a house that is no further off.
const CLOSE_BY: f64 = 0.5;
/// How far cutters reach past the roof.
const CLEARANCE: f64 = 0.05;

/// A stretch of one of the plan's sides that lies against something.
struct Shared {
    ends: [DVec2; 2],
    /// Of the foot and the top of that thing, if it is a house or a solid. A neighbour's plan has none.
    levels: Option<[f64; 2]>,
}

/// The plan of a ring of wall, which counts as full.
#[derive(PartialEq)]
struct House {
    plan: Region,
    levels: [f64; 2],
}

/// All in the roof's frame.
#[derive(Default)]
pub struct Abutment {
    shared: Vec<Shared>,
    houses: Vec<House>,
    solids: Vec<Placed<Geometry>>,
    /// For each house that a side faces from close by: the way toward it, as long as what they have in common.
    toward_houses: Vec<DVec2>,
}

impl Content for Abutment {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&[self.shared.len(), self.houses.len()]);
        self.shared.iter().for_each(|own| _ = digester.add(&own.ends).add(&own.levels));
        self.houses.iter().for_each(|own| _ = digester.add(&own.plan.rings).add(&own.levels));
        self.solids.iter().for_each(|solid| _ = digester.add(&solid.what).add(&solid.matrix));
    }
}

impl Shared {
    fn is_at_foot(&self) -> bool {
        self.levels.is_none_or(|[low, _]| low < TOUCHING)
    }
}

impl Abutment {
    /// `roof` is the plan's item in the roof's frame. `lift` is how far that is above the plan itself.
    pub fn find(
        roof: &Item,
        plan: &Region,
        [lift, overhang]: [f64; 2],
        against: &Shapes,
        cancel: &Cancel,
    ) -> geometry::Result<Self> {
        let mut found = Self::default();
        if against.is_empty() {
            return Ok(found);
        }
        let Bounds { min, max } = roof.rough_bounds().grown((2.0 * overhang).max(CLOSE_BY));
        let level = roof.frame.translation.y;
        let lowest = level - lift.abs() - LOWER;
        for other in against.near(&Bounds {
            min: min.with_y(lowest - party::HIGHEST_STOREY),
            max: max.with_y(level + HIGHEST),
        }) {
            let storey = other
                .storey
                .as_ref()
                .filter(|storey| !storey.is_top() && party::is_extension_of(roof, &other));
            match (other.geometry.region(), storey) {
                (Some(floor), Some(storey)) => found.add_floor(roof, plan, floor, &other, storey.height)?,
                _ if other.rough_bounds().max.y < lowest => {}
                (Some(_), None) => found.add_plan(roof, plan, &other, lift),
                (None, _) => found.add_solid(roof, plan, &other, cancel)?,
            }
        }
        Ok(found)
    }

    /// A floor of the roof's house stands for the walls of that storey.
    fn add_floor(
        &mut self,
        roof: &Item,
        plan: &Region,
        outline: &Region,
        floor: &Item,
        height: f64,
    ) -> geometry::Result<()> {
        let matrix = floor.matrix_in(&roof.frame);
        let levels = [0.0, height].map(|above| matrix.translation.y + above);
        if levels[1] > SURVEY {
            self.houses.push(House { plan: outline.straightened().in_plan_of(&matrix)?, levels });
        }
        if levels[1] > -SURVEY {
            self.back_onto(plan, &party::sides_in(floor, &roof.frame), levels);
        }
        Ok(())
    }

    fn back_onto(&mut self, plan: &Region, sides: &[[DVec2; 2]], levels: [f64; 2]) {
        self.share(plan, sides, Some(levels));
        if levels[0] < TOUCHING {
            self.face(plan, sides);
        }
    }

    fn add_plan(&mut self, roof: &Item, plan: &Region, other: &Item, lift: f64) {
        let higher_by = other.frame.translation.y - roof.frame.translation.y + lift;
        if higher_by > -LOWER {
            let sides = party::sides_in(other, &roof.frame);
            self.share(plan, &sides, None);
            if higher_by > LOWER || party::is_extension_of(roof, other) {
                self.face(plan, &sides);
            }
        }
    }

    fn add_solid(
        &mut self,
        roof: &Item,
        plan: &Region,
        other: &Item,
        cancel: &Cancel,
    ) -> geometry::Result<()> {
        let matrix = other.matrix_in(&roof.frame);
        let Bounds { min, max } = other.geometry.bounds().transformed(&matrix);
        let Some(mesh) = other.solid().filter(|_| max.y > -SURVEY) else { return Ok(()) };
        let levels = [min.y, max.y];
        let rises_past_foot = max.y > SURVEY;
        let mut outlines = house_plans(other, &roof.frame, cancel)?;
        if outlines.is_empty() {
            let level = (2.0 * SURVEY).min(max.y - SURVEY);
            let lowered = DAffine3::from_translation(DVec3::NEG_Y * level) * matrix;
            outlines
                .extend(boolean::slice(&Operand { matrix: lowered, ..Operand::plain(mesh) }, Plane::Plan)?);
            self.solids.extend(rises_past_foot.then(|| Placed { what: other.geometry.clone(), matrix }));
        } else if rises_past_foot {
            // The layers of a wall all tell of one house.
            let houses = outlines.iter().map(|plan| House { plan: plan.clone(), levels });
            let new: Vec<House> = houses.filter(|house| !self.houses.contains(house)).collect();
            self.houses.extend(new);
        }
        let sides: Vec<[DVec2; 2]> = outlines.iter().flat_map(Region::sides).collect();
        self.back_onto(plan, &sides, levels);
        Ok(())
    }

    fn share(&mut self, plan: &Region, others: &[[DVec2; 2]], levels: Option<[f64; 2]>) {
        for side in plan.sides() {
            self.shared
                .extend(shared_stretches(side, others).into_iter().map(|ends| Shared { ends, levels }));
        }
    }

    fn face(&mut self, plan: &Region, house: &[[DVec2; 2]]) {
        for side @ [from, to] in plan.sides() {
            for [end, start] in house.iter().map(|other| other.map(seen_along(side))) {
                let common = end.x.min(from.distance(to)) - start.x.max(0.0);
                if common > TOUCHING && start.y.abs().max(end.y.abs()) < CLOSE_BY {
                    self.toward_houses.push((from - to).normalize().perp() * common);
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shared.is_empty() && !self.has_solids()
    }

    /// Only those may reach in over the plan.
    pub fn has_solids(&self) -> bool {
        !self.houses.is_empty() || !self.solids.is_empty()
    }

    /// The way in plan toward the house that the roof lies against for longest.
    pub fn toward_house(&self) -> Option<DVec2> {
        self.toward_houses.iter().max_by(|a, b| a.length().total_cmp(&b.length())).map(|way| way.normalize())
    }

    /// Each stretch along which a house or a solid rises above the roof's foot, with the levels of that.
    pub fn backs(&self) -> Vec<([DVec2; 2], [f64; 2])> {
        let back = |own: &Shared| own.levels.map(|[low, high]| (own.ends, [low.max(0.0), high]));
        let mut backs: Vec<_> =
            self.shared.iter().filter_map(back).filter(|(_, [low, high])| high - low > SURVEY).collect();
        backs.dedup();
        backs
    }

    /// What is taken from a roof on this plan.
    pub fn cutters(&self, plan: &Region, overhang: f64) -> geometry::Result<Vec<Mesh>> {
        let reach = 2.0 * overhang + CLEARANCE;
        let beyond = |&Shared { ends: [from, to], .. }: &Shared| {
            let along = (to - from).normalize() * reach;
            let rings =
                vec![vec![to + along, from - along, from - along - along.perp(), to + along - along.perp()]];
            Region { plane: Plane::Plan, rings }
        };
        let strips = combine_regions(
            &Vec::from_iter(self.shared.iter().filter(|own| own.is_at_foot()).map(beyond)),
            Operation::Union,
        )?;
        let outside = combine_regions(
            &Vec::from_iter(strips.map(|own| [own, plan.clone()]).into_iter().flatten()),
            Operation::Subtract,
        )?;
        let mut cutters: Vec<Mesh> =
            outside.iter().map(|strips| extrude(strips, -HIGHEST, HIGHEST)).collect();
        cutters
            .extend(self.houses.iter().map(|House { plan, levels: [low, high] }| extrude(plan, *low, *high)));
        cutters.extend(
            self.solids.iter().filter_map(|solid| Some(solid.what.surface()?.transformed(&solid.matrix))),
        );
        Ok(cutters)
    }
}

/// The outer faces of the rings of wall that an item is, in a frame.
fn house_plans(wall: &Item, frame: &DAffine3, cancel: &Cancel) -> geometry::Result<Vec<Region>> {
    let mut plans = Vec::new();
    for line in wall.wall_lines() {
        let Some(ring) = line.what.line.region() else { continue };
        let matrix = wall.frame_in(frame) * line.matrix;
        let outer = skeleton::offset(ring, line.what.design.faces[1], cancel)?;
        plans.extend(outer.map(|outer| outer.in_plan_of(&matrix)).transpose()?);
    }
    Ok(plans)
}

pub fn cut_solid(roof: &Mesh, cutters: &[Mesh], cancel: &Cancel) -> geometry::Result<Mesh> {
    let near = cutters.iter().filter(|cutter| cutter.bounds().touches(&roof.bounds().grown(-FLUSH)));
    let operands: Vec<Operand> = [roof].into_iter().chain(near).map(Operand::plain).collect();
    boolean::combined(&operands, Operation::Subtract, cancel)
}

/// The parts of a line that are neither in a cutter nor on its face.
pub fn cut_line(line: &Path, cutters: &[Mesh]) -> Vec<Path> {
    line.clipped(false, SURVEY, |[from, to]| {
        let aside = (to - from).cross(DVec3::Y).normalize_or_zero() * 100.0 * FLUSH;
        let spans = |cutter: &Mesh| cutter.spans_of_bundle([from + aside, from - aside], to - from);
        cutters.iter().flat_map(spans).flatten().collect()
    })
}
