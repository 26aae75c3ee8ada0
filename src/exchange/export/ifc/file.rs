//! From the outputs to the file.

use super::products::{Product, Products};
use super::project::Project;
use super::spaces;
use super::step::{Step, entity, root};
use crate::base::cancel::Cancel;
use crate::base::files;
use crate::exchange::MapPosition;
use crate::exchange::export::error::ExportError;
use crate::exchange::takeoff::{self, Detail, Element, Opening, Takeoff, TakeoffError};
use crate::shape::Shapes;
use rayon::prelude::*;
use smol_str::SmolStr;
use std::io::{self, Write};
use std::path::Path;

/// Gives a warning, if there is one.
pub fn save(
    outputs: &[(SmolStr, Shapes)],
    position: Option<MapPosition>,
    path: &Path,
) -> Result<Option<String>, ExportError> {
    let cancel = Cancel::default();
    let mut takeoff = Takeoff::new(outputs, Detail::Quantities, &cancel).map_err(ExportError::Unmeasured)?;
    if takeoff.elements.is_empty() {
        return Err(ExportError::Empty);
    }
    let openings = takeoff::openings(&takeoff.elements, &cancel).map_err(ExportError::Unmeasured)?;
    let voided = |(host, openings): (&Element, &Vec<Opening>)| {
        takeoff::voided_volume(openings, &cancel).map_err(|cause| TakeoffError::of(host, cause))
    };
    let voided: Vec<_> = takeoff.elements.par_iter().zip(&openings).map(voided).collect();
    let voided: Vec<f64> = voided.into_iter().collect::<Result<_, _>>().map_err(ExportError::Unmeasured)?;
    // A window is on the storey of its wall.
    for (host, openings) in openings.iter().enumerate() {
        for &filling in openings.iter().flat_map(|opening| &opening.fillings) {
            takeoff.elements[filling].place = takeoff.elements[host].place;
        }
    }
    spaces::give_heights(&mut takeoff);
    files::replace(path, |file| write(&takeoff, (&openings, &voided), position, file))
        .map_err(|cause| ExportError::Write(path.to_owned(), cause))?;
    Ok(takeoff.strays())
}

/// Each element has its openings, and the volume of those together.
fn write(
    takeoff: &Takeoff,
    (openings, voided): (&[Vec<Opening>], &[f64]),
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
    let written: Vec<Product> = voided
        .iter()
        .enumerate()
        .map(|(index, &voided)| products.element(&mut step, index, voided))
        .collect();
    for wall in &takeoff.curtain_walls {
        products.curtain_wall(&mut step, &wall.whole, wall.members.iter().map(|&member| written[member]));
    }
    for ((host, product), openings) in takeoff.elements.iter().zip(&written).zip(openings) {
        for (number, opening) in openings.iter().enumerate() {
            let of = |filling: usize| takeoff.elements[filling].identity;
            let identity = match (opening.fillings.first(), opening.standing.first()) {
                (Some(&filling), _) => of(filling).child("opening"),
                (None, Some(&filling)) => host.identity.child((of(filling), number)),
                (None, None) => host.identity.child(("opening", number)),
            };
            let Some(hole) = products.opening(&mut step, (host, *product), opening, identity) else {
                continue;
            };
            for &filling in &opening.fillings {
                let id = root(&("fills", of(filling).child("opening")));
                entity!(step, "IFCRELFILLSELEMENT({id},$,$,{hole},{})", written[filling].entity);
            }
        }
    }
    products.finish(&mut step);
    step.line(format_args!("ENDSEC;\nEND-ISO-10303-21;"));
    step.finish()
}
