//! From the outputs to the file.

use super::products::{Product, Products};
use super::project::Project;
use super::roles::{self, Role};
use super::step::{Step, entity, label, list, root};
use super::{spaces, stairs};
use crate::base::cancel::Cancel;
use crate::base::files;
use crate::exchange::export::error::ExportError;
use crate::exchange::takeoff::{self, Detail, Element, Flat, Opening, Takeoff, TakeoffError};
use crate::exchange::{self, MapPosition};
use crate::shape::Shapes;
use rayon::prelude::*;
use smol_str::SmolStr;
use std::io::{self, Write};
use std::path::Path;

/// Gives a warning, if there is one.
pub fn save(
    outputs: &[(SmolStr, Shapes)],
    project: &exchange::Project,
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
    let mut roles = roles::of_elements(&mut takeoff, &openings);
    stairs::divide(&mut takeoff, &mut roles, &cancel).map_err(ExportError::Unmeasured)?;
    let contents = Contents { takeoff: &takeoff, roles, openings, voided };
    files::replace(path, |file| contents.write(project, position, file))
        .map_err(|cause| ExportError::Write(path.to_owned(), cause))?;
    Ok(takeoff.strays())
}

struct Contents<'a> {
    takeoff: &'a Takeoff,
    /// For each element.
    roles: Vec<Role>,
    /// For each element but the flights, landings and curtain walls, which come last.
    openings: Vec<Vec<Opening>>,
    /// The volume of each one's openings together.
    voided: Vec<f64>,
}

impl Contents<'_> {
    fn write(
        &self,
        project: &exchange::Project,
        position: Option<MapPosition>,
        file: &mut dyn Write,
    ) -> io::Result<()> {
        let step = &mut Step::new(file, &project.name);
        // buildingSMART asks for the maker, the program and the version.
        let program = concat!("'Corbel - Corbel - ", env!("CARGO_PKG_VERSION"), "'");
        let credit =
            project.plain_credit().map(|credit| format!(",'Comment [{credit}]'")).unwrap_or_default();
        step.line(format_args!(
            "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION(('ViewDefinition [ReferenceView_V1.2]'{credit}),'2;1');"
        ));
        // No name and no time, so that the same graph writes the same bytes.
        step.line(format_args!("FILE_NAME('','1970-01-01T00:00:00',(''),(''),{program},{program},'');"));
        step.line(format_args!("FILE_SCHEMA(('IFC4'));\nENDSEC;\nDATA;"));

        let project = Project::write(step, self.takeoff, project, position);
        let mut products = Products::new(self.takeoff, &self.roles, project);
        let written = self.elements(step, &mut products);
        self.openings(step, &mut products, &written);
        self.zones(step, &written);
        products.finish(step);
        step.line(format_args!("ENDSEC;\nEND-ISO-10303-21;"));
        step.finish()
    }

    /// A part is placed within its whole, so the wholes go first.
    fn elements(&self, step: &mut Step, products: &mut Products) -> Vec<Product> {
        let mut order: Vec<usize> = (0..self.roles.len()).collect();
        order.sort_by_key(|&index| self.roles[index].whole.is_some());
        let mut written = vec![None; order.len()];
        for index in order {
            let whole = self.roles[index]
                .whole
                .and_then(|whole| Some((&self.takeoff.elements[whole], written[whole]?)));
            written[index] = Some(products.element(
                step,
                index,
                self.voided.get(index).copied().unwrap_or_default(),
                whole,
            ));
        }
        written.into_iter().flatten().collect()
    }

    fn openings(&self, step: &mut Step, products: &mut Products, written: &[Product]) {
        let of = |filling: usize| self.takeoff.elements[filling].identity;
        for ((host, product), openings) in self.takeoff.elements.iter().zip(written).zip(&self.openings) {
            for (number, opening) in openings.iter().enumerate() {
                let identity = match (opening.fillings.first(), opening.standing.first()) {
                    (Some(&filling), _) => of(filling).child("opening"),
                    (None, Some(&filling)) => host.identity.child((of(filling), number)),
                    (None, None) => host.identity.child(("opening", number)),
                };
                let Some(hole) = products.opening(step, (host, *product), opening, identity) else {
                    continue;
                };
                for &filling in &opening.fillings {
                    let id = root(&("fills", of(filling).child("opening")));
                    entity!(step, "IFCRELFILLSELEMENT({id},$,$,{hole},{})", written[filling].entity);
                }
            }
        }
    }

    fn zones(&self, step: &mut Step, written: &[Product]) {
        for Flat { name, unit, building, spaces } in self.takeoff.flats() {
            let building = building.map(|building| self.takeoff.buildings[building].identity);
            let [id, link] = ["zone", "in zone"].map(|what| step.root(&(what, building, name.as_str())));
            let zone = entity!(step, "IFCZONE({id},{},$,'Flat',{})", label(&name), label(&unit));
            let members = list(spaces.iter().map(|&space| written[space].entity));
            entity!(step, "IFCRELASSIGNSTOGROUP({link},$,$,{members},$,{zone})");
        }
    }
}
