//! The project with its units and its place on the map, the site, and each building's storeys.

use super::step::{Real, Ref, Step, entity, label, list, optional, root};
use crate::base::angle::sin_cos;
use crate::exchange::takeoff::Takeoff;
use crate::exchange::{self, MapPosition};
use crate::geometry::Bounds;
use glam::{DAffine3, DVec2, DVec3};

/// A model whose middle is farther out than this many metres is moved to the origin, since readers work in `f32`.
const FAR: f64 = 5000.0;

pub struct Project {
    /// The context of all shapes.
    pub body: Ref,
    pub site: Container,
    /// For each building.
    pub storeys: Vec<Vec<Container>>,
}

#[derive(Clone, Copy)]
pub struct Container {
    pub entity: Ref,
    pub placement: Ref,
    /// Of that placement, in the model.
    pub origin: DVec3,
}

impl Project {
    pub fn write(
        step: &mut Step,
        takeoff: &Takeoff,
        project: &exchange::Project,
        position: Option<MapPosition>,
    ) -> Self {
        let middle =
            takeoff.elements.iter().map(|element| element.bounds).fold(Bounds::EMPTY, Bounds::union).centre();
        let middle = middle.with_y(0.0);
        let origin = if middle.length() > FAR { (middle / 100.0).round() * 100.0 } else { DVec3::ZERO };
        let unnamed = || (origin != DVec3::ZERO).then(|| MapPosition::on_grid(None, 1.0, DVec2::ZERO));
        let position =
            position.or_else(unnamed).map(|position| position.shifted(DVec2::new(origin.x, -origin.z)));

        let world = step.axes(&DAffine3::IDENTITY);
        let (east, north) = sin_cos(position.and_then(|position| position.true_north()).unwrap_or(0.0));
        let north = entity!(step, "IFCDIRECTION(({},{}))", Real::length(east), Real::length(north));
        let model = entity!(step, "IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-06,{world},{north})");
        let body = entity!(
            step,
            "IFCGEOMETRICREPRESENTATIONSUBCONTEXT('Body','Model',*,*,*,*,{model},$,.MODEL_VIEW.,$)"
        );
        let units = [
            ("LENGTH", "METRE"),
            ("AREA", "SQUARE_METRE"),
            ("VOLUME", "CUBIC_METRE"),
            ("PLANEANGLE", "RADIAN"),
        ]
        .map(|(kind, name)| entity!(step, "IFCSIUNIT(*,.{kind}UNIT.,$,.{name}.)"));
        let assigned = entity!(step, "IFCUNITASSIGNMENT({})", list(units));
        let [project_id, site_id] = ["project", "site"].map(|what| root(&(what, project.identity)));
        let name = label(if project.name.is_empty() { "Project" } else { &project.name });
        let project = entity!(step, "IFCPROJECT({project_id},{name},$,$,$,$,({model}),{assigned})");
        if let Some(position) = &position {
            map_conversion(step, model, units[0], position);
        }

        let placement = step.placement(None, &DAffine3::IDENTITY);
        let degrees = position.and_then(|position| position.degrees);
        let [longitude, latitude] =
            [0, 1].map(|axis| optional(degrees.map(|degrees| list(sexagesimal(degrees[axis])))));
        let entity = entity!(
            step,
            "IFCSITE({site_id},'Site',$,$,{placement},$,$,.ELEMENT.,{latitude},{longitude},$,$,$)"
        );
        let site = Container { entity, placement, origin };
        aggregate(step, "project", project, &[site.entity]);
        Self { body, site, storeys: buildings(step, takeoff, site) }
    }
}

fn buildings(step: &mut Step, takeoff: &Takeoff, site: Container) -> Vec<Vec<Container>> {
    let mut entities = Vec::new();
    let mut all_storeys = Vec::new();
    for building in &takeoff.buildings {
        let ground = step.placement(Some(site.placement), &DAffine3::IDENTITY);
        let (id, name) = (step.root(&("building", building.identity)), label(&building.name));
        let entity = entity!(step, "IFCBUILDING({id},{name},$,$,{ground},$,$,.ELEMENT.,$,$,$)");
        let mut storeys = Vec::new();
        for storey in &building.storeys {
            let rise = DVec3::Y * storey.level;
            let placement = step.placement(Some(ground), &DAffine3::from_translation(rise));
            let id = step.root(&("storey", building.identity, storey.key().as_str()));
            let level = Real::length(storey.level);
            let entity = entity!(
                step,
                "IFCBUILDINGSTOREY({id},{},$,$,{placement},$,$,.ELEMENT.,{level})",
                label(&storey.name())
            );
            storeys.push(Container { entity, placement, origin: site.origin + rise });
        }
        let members: Vec<Ref> = storeys.iter().map(|storey| storey.entity).collect();
        aggregate(step, building.identity, entity, &members);
        entities.push(entity);
        all_storeys.push(storeys);
    }
    aggregate(step, "site", site.entity, &entities);
    all_storeys
}

/// `name` stands for the whole.
pub fn aggregate(step: &mut Step, name: impl crate::base::digest::Content, whole: Ref, parts: &[Ref]) {
    if !parts.is_empty() {
        entity!(step, "IFCRELAGGREGATES({},$,$,{whole},{})", step.root(&("parts", name)), list(parts));
    }
}

fn map_conversion(step: &mut Step, model: Ref, metre: Ref, position: &MapPosition) {
    let unit = if position.unit == 1.0 {
        metre
    } else {
        let name = match position.unit {
            0.3048 => "foot",
            0.304_800_6..0.304_800_7 => "US survey foot",
            _ => "map unit",
        };
        let exponents = entity!(step, "IFCDIMENSIONALEXPONENTS(1,0,0,0,0,0,0)");
        let factor = entity!(step, "IFCMEASUREWITHUNIT(IFCLENGTHMEASURE({}),{metre})", Real(position.unit));
        entity!(step, "IFCCONVERSIONBASEDUNIT({exponents},.LENGTHUNIT.,'{name}',{factor})")
    };
    let name = position.code.map_or("Unknown".to_owned(), |code| format!("EPSG:{code}"));
    let grid = entity!(step, "IFCPROJECTEDCRS('{name}',$,$,$,$,$,{unit})");
    let [east, north] = position.origin.to_array().map(|along| Real((along * 1e4).round() / 1e4));
    let (axis, scale) = position.east.normalize_and_length();
    let [cos, sin, scale] = [axis.x, axis.y, scale].map(Real::length);
    entity!(step, "IFCMAPCONVERSION({model},{grid},{east},{north},0.,{cos},{sin},{scale})");
}

/// Degrees, minutes, seconds and millionths of a second, all of one sign.
fn sexagesimal(degrees: f64) -> [i64; 4] {
    let millionths = (degrees * 3.6e9).round() as i64;
    let seconds = millionths / 1_000_000;
    [seconds / 3600, seconds / 60 % 60, seconds % 60, millionths % 1_000_000]
}
