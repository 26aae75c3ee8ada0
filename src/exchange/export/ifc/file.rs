//! From the outputs to the file.

use super::products::{Product, Products};
use super::project::Project;
use super::step::{Step, entity, root};
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::base::files;
use crate::exchange::MapPosition;
use crate::exchange::export::error::ExportError;
use crate::exchange::takeoff::{self, Detail, Element, Opening, Place, Takeoff};
use crate::geometry::build::extrude::extrude;
use crate::geometry::{Plane, SURVEY};
use crate::shape::{Class, Geometry, Keyed, Shapes};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::io::{self, Write};
use std::path::Path;

/// Of a space that is only a plan, where nothing tells better.
const USUAL_HEIGHT: f64 = 3.0;

pub fn save(
    outputs: &[(SmolStr, Shapes)],
    position: Option<MapPosition>,
    path: &Path,
) -> Result<(), ExportError> {
    let cancel = Cancel::default();
    let mut takeoff = Takeoff::new(outputs, Detail::Quantities, &cancel).map_err(ExportError::Unmeasured)?;
    if takeoff.elements.is_empty() {
        return Err(ExportError::Empty);
    }
    let openings = takeoff::openings(&takeoff.elements, &cancel).map_err(ExportError::Unmeasured)?;
    // A window is on the storey of its wall.
    for (host, openings) in openings.iter().enumerate() {
        for filling in openings.iter().filter_map(|opening| opening.filling) {
            takeoff.elements[filling].place = takeoff.elements[host].place;
        }
    }
    let mut wall_tops = FxHashMap::default();
    for wall in takeoff.elements.iter().filter(|element| element.side.is_some()) {
        if let Some(place) = wall.place {
            let top = wall_tops.entry(place).or_insert(f64::MIN);
            *top = wall.bounds.max.y.max(*top);
        }
    }
    for index in 0..takeoff.elements.len() {
        if let Some(room) = with_height(&takeoff, &wall_tops, &takeoff.elements[index]) {
            takeoff.elements[index] = room;
        }
    }
    files::replace(path, |file| write(&takeoff, &openings, position, file))
        .map_err(|cause| ExportError::Write(path.to_owned(), cause))
}

/// A space that is only a plan, as a solid as high as its storey.
fn with_height(takeoff: &Takeoff, wall_tops: &FxHashMap<Place, f64>, space: &Element) -> Option<Element> {
    if !space.is(Class::Space) || space.parts.iter().all(|part| part.geometry.region().is_none()) {
        return None;
    }
    let floor = space.bounds.min.y;
    let storeys = space.place.map_or(&[][..], |place| &takeoff.buildings[place.building].storeys);
    let to_next = storeys.iter().map(|storey| storey.level - floor).find(|&height| height > 1.0);
    let storey_walls = space
        .place
        .and_then(|place| wall_tops.get(&place))
        .map(|top| top - floor)
        .filter(|&height| height > 1.0);
    let tagged =
        space.tag("storey_height").and_then(|height| height.as_number()).filter(|&height| height > SURVEY);
    let height = tagged.or(to_next).or(storey_walls).unwrap_or(USUAL_HEIGHT);
    let mut room = space.clone();
    for part in &mut room.parts {
        if let Some(plan) = part.geometry.region().filter(|region| region.plane == Plane::Plan) {
            let rise = height.copysign(part.frame.y_axis.y);
            let solid = extrude(plan, rise.min(0.0), rise.max(0.0));
            part.geometry = Geometry::Mesh(Keyed::new(Digest::of(&(&part.geometry, rise)), solid));
            room.bounds = room.bounds.union(part.rough_bounds());
        }
    }
    Some(room)
}

fn write(
    takeoff: &Takeoff,
    openings: &[Vec<Opening>],
    position: Option<MapPosition>,
    file: &mut dyn Write,
) -> io::Result<()> {
    let mut step = Step::new(file);
    // No name and no time, so that the same graph writes the same bytes.
    let program = concat!("'Corbel ", env!("CARGO_PKG_VERSION"), "'");
    step.line(format_args!(
        "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION(('ViewDefinition [ReferenceView_V1.2]'),'2;1');"
    ));
    step.line(format_args!("FILE_NAME('','1970-01-01T00:00:00',(''),(''),{program},{program},'');"));
    step.line(format_args!("FILE_SCHEMA(('IFC4'));\nENDSEC;\nDATA;"));

    let project = Project::write(&mut step, takeoff, position);
    let mut products = Products::new(takeoff, project);
    let written: Vec<Product> = openings
        .iter()
        .enumerate()
        .map(|(index, openings)| products.element(&mut step, index, openings))
        .collect();
    for ((host, product), openings) in takeoff.elements.iter().zip(&written).zip(openings) {
        for (number, opening) in openings.iter().enumerate() {
            let identity = match opening.filling {
                Some(filling) => takeoff.elements[filling].identity.child("opening"),
                None => host.identity.child(("opening", number)),
            };
            if let (Some(hole), Some(filling)) =
                (products.opening(&mut step, (host, *product), opening, identity), opening.filling)
            {
                entity!(
                    step,
                    "IFCRELFILLSELEMENT({},$,$,{hole},{})",
                    root(&("fills", identity)),
                    written[filling].entity
                );
            }
        }
    }
    products.finish(&mut step);
    step.line(format_args!("ENDSEC;\nEND-ISO-10303-21;"));
    step.finish()
}
