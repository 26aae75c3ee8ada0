//! Stairs and ramps as their flights and landings.

use super::classes::IfcClass;
use super::roles::{Property, Role};
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::exchange::takeoff::{Element, HEADROOM, Stairway, Takeoff, TakeoffError, Tread, map_distinct};
use crate::geometry::boolean::{Operand, Operation, combined};
use crate::geometry::build::extrude::extrude;
use crate::geometry::{FLUSH, Mesh, Result, SURVEY};
use crate::shape::{Class, Geometry, Item, Keyed};
use std::sync::Arc;

/// Each kind is counted from the foot.
#[derive(Clone, Copy)]
enum Run {
    Flight(usize),
    Landing(usize),
}

impl Run {
    /// Flights and landings take turns.
    fn number(self) -> usize {
        match self {
            Self::Flight(flight) => 2 * flight,
            Self::Landing(landing) => 2 * landing + 1,
        }
    }

    fn numbered(number: usize) -> Self {
        if number.is_multiple_of(2) { Self::Flight(number / 2) } else { Self::Landing(number / 2) }
    }
}

/// A stair's solids, by the numbers of their runs.
struct Divided {
    stairway: Stairway,
    /// In the stair's frame, each after the number of the part that it comes from.
    runs: Vec<Vec<(usize, Geometry)>>,
}

/// Adds the flights and the landings of each stair to the elements, and to their roles.
pub fn divide(
    takeoff: &mut Takeoff,
    roles: &mut Vec<Role>,
    cancel: &Cancel,
) -> std::result::Result<(), TakeoffError> {
    let of_stair = |element: &Element| element.is(Class::Stair).then(|| element.shape_key());
    let stairs = map_distinct(&takeoff.elements, of_stair, |stair, key| {
        Divided::of(stair, key, cancel).map(Arc::new)
    })?;
    for (index, divided) in stairs.into_iter().enumerate() {
        let Some(Divided { stairway, runs }) = divided.as_deref() else { continue };
        let stair = takeoff.elements[index].clone();
        let floors = stair.place.map_or(&[][..], |place| &takeoff.buildings[place.building].storeys);
        let floors: Vec<f64> = floors.iter().map(|storey| storey.level - stair.frame.translation.y).collect();
        if runs.iter().all(Vec::is_empty) {
            continue;
        }
        let role = &mut roles[index];
        role.is_assembly = true;
        role.class = IfcClass {
            stem: if stairway.is_ramp { "Ramp" } else { "Stair" },
            predefined: form_of(stairway),
            ..role.class
        };
        role.properties.extend(steps(stairway, &stairway.treads, &floors));
        let flights: Vec<&[Tread]> = stairway.treads.split_inclusive(|tread| tread.is_landing).collect();
        for (number, solids) in runs.iter().enumerate() {
            let role = match Run::numbered(number) {
                Run::Landing(_) => Role::plain(IfcClass::LANDING),
                Run::Flight(_) if stairway.is_ramp => Role::plain(IfcClass::RAMP_FLIGHT),
                Run::Flight(flight) => {
                    let treads = flights.get(flight).copied().unwrap_or_default();
                    Role {
                        properties: steps(stairway, treads, &floors),
                        ..Role::plain(IfcClass::STAIR_FLIGHT)
                    }
                }
            };
            let part = |(part, solid): &(usize, Geometry)| Item {
                frame: stair.frame,
                ..stair.parts[*part].holding(solid.clone())
            };
            if !solids.is_empty() {
                let parts = solids.iter().map(part).collect();
                let member = Element::new(
                    stair.class,
                    stair.output.clone(),
                    stair.identity.child(("run", number)),
                    parts,
                );
                takeoff.elements.push(Element { place: stair.place, ..member });
                roles.push(Role { whole: Some(index), ..role });
            }
        }
    }
    Ok(())
}

impl Divided {
    fn of(stair: &Element, key: Digest, cancel: &Cancel) -> Result<Self> {
        let stairway = Stairway::of(stair)?;
        let landings: Vec<&Tread> = stairway.treads.iter().filter(|tread| tread.is_landing).collect();
        // Nothing else of the stair lies within the headroom under a landing.
        let blocks: Vec<Mesh> = landings
            .iter()
            .map(|landing| extrude(&landing.plan, landing.level - HEADROOM, landing.level))
            .collect();
        let blocks: Vec<Operand> = blocks.iter().map(|block| Operand::plain(block).inheriting()).collect();
        let mut runs = vec![Vec::new(); 2 * landings.len() + 1];
        let is_divisible = stair.parts.iter().all(|part| part.solid().is_some())
            && (stairway.is_ramp || !stairway.treads.is_empty());
        for (part, (_, mesh, matrix)) in stair.meshes().enumerate().filter(|_| is_divisible) {
            let mut add = |run: Run, solid: Mesh| {
                let run = run.number();
                if solid.volume() > FLUSH {
                    let key = Digest::of(&(key, run, runs[run].len()));
                    runs[run].push((part, Geometry::Mesh(Keyed::new(key, solid))));
                }
            };
            let whole = Operand { matrix, ..Operand::plain(mesh) };
            for (landing, block) in blocks.iter().enumerate() {
                add(Run::Landing(landing), combined(&[whole, *block], Operation::Intersect, cancel)?);
            }
            let operands: Vec<Operand> = [whole].into_iter().chain(blocks.iter().copied()).collect();
            let rest = if blocks.is_empty() {
                mesh.transformed(&matrix)
            } else {
                combined(&operands, Operation::Subtract, cancel)?
            };
            for piece in rest.pieces() {
                let passed =
                    landings.iter().filter(|landing| landing.level < piece.bounds().max.y - SURVEY).count();
                add(Run::Flight(passed), piece);
            }
        }
        Ok(Self { stairway, runs })
    }
}

/// The standard's name for it, by its turn and its landings.
fn form_of(stairway: &Stairway) -> &'static str {
    match (stairway.is_ramp, stairway.inner_landings(), (stairway.turn() / 90.0).round() as usize) {
        (false, 0, 0) => "STRAIGHT_RUN_STAIR",
        _ if stairway.is_spiral() => "SPIRAL_STAIR",
        (false, 1, 0) => "TWO_STRAIGHT_RUN_STAIR",
        (false, 1, 1) => "QUARTER_TURN_STAIR",
        (false, 1, 2) => "HALF_TURN_STAIR",
        (false, 2, 2) => "TWO_QUARTER_TURN_STAIR",
        _ => "NOTDEFINED",
    }
}

/// Of some treads in a row. `floors` are the levels of the storeys, one of which may be the last step.
fn steps(stairway: &Stairway, treads: &[Tread], floors: &[f64]) -> Vec<(&'static str, Property)> {
    let Some(([riser, going], last)) = stairway.riser_and_going().zip(treads.last()) else {
        return Vec::new();
    };
    let is_top = stairway.treads.last().is_some_and(|top| top.level == last.level);
    let steps_onto_floor =
        is_top && floors.iter().any(|floor| (floor - last.level - riser).abs() < riser / 4.0);
    let count = |count: usize| Property::Number("COUNT", count as f64);
    let length = |length: f64| Property::Number("POSITIVELENGTH", length.max(FLUSH));
    vec![
        ("NumberOfRiser", count(treads.len() + usize::from(steps_onto_floor))),
        ("NumberOfTreads", count(treads.iter().filter(|tread| !tread.is_landing).count())),
        ("RiserHeight", length(riser)),
        ("TreadLength", length(going)),
    ]
}
