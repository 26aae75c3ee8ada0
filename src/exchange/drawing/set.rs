//! A whole set of drawings: a plan of each storey and of the roof, four elevations, the saved sections, and tables.

use super::annotation::{SectionMark, main_direction};
use super::compose::Composer;
use super::error::DrawingError;
use super::layer::Drawing;
use super::layout::{Annotation, Layout};
use super::subject::Subject;
use super::tables;
use super::view::{Picture, Sheet, View};
use crate::exchange::takeoff::{Element, Storey};
use crate::geometry::Plane;
use crate::shape::{Class, CuttingPlane};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use std::sync::Arc;

/// The heights above its floor at which a plan may be cut. It takes the first that passes through the most openings.
const CUT_HEIGHTS: [f64; 6] = [1.2, 1.4, 1.0, 1.6, 1.8, 2.0];

/// The section plane of a saved view.
#[derive(Clone, PartialEq)]
pub struct SavedSection {
    pub name: String,
    pub plane: CuttingPlane,
}

impl Subject {
    /// With warnings. A view in which nothing is seen gets no sheet, and the context is on none.
    pub fn set(
        &self,
        saved: &[SavedSection],
        layout: &Layout,
    ) -> Result<(Vec<Drawing>, Vec<String>), DrawingError> {
        let subject = &self.alone();
        let mut warnings = Vec::from_iter(self.takeoff.strays());
        let mut pictures = Vec::new();
        let mut add = |sheet: &Sheet, levelled: Option<Subject>| {
            match levelled.as_ref().unwrap_or(subject).picture(sheet, layout) {
                Err(DrawingError::NothingSeen) => {
                    warnings.push(format!("left out “{}”, which shows nothing", sheet.title))
                }
                picture => pictures.push(Picture { levelled: levelled.map(Arc::new), ..picture? }),
            }
            Ok::<_, DrawingError>(())
        };
        let mut plans = Vec::new();
        for storey in self.storeys().into_iter().filter(|storey| !storey.is_roof) {
            let levelled = subject.levelled(storey);
            let plan = levelled.as_ref().unwrap_or(subject).plan(storey);
            add(&plan, levelled)?;
            plans.push(plan);
        }
        let (sheets, sections) = subject.other_sheets(&plans, saved);
        sheets.iter().try_for_each(|sheet| add(sheet, None))?;
        if pictures.is_empty() {
            return Err(DrawingError::NothingSeen);
        }
        let composer = Composer { subject, layout, pictures: &pictures, sections: &sections };
        let scale = composer.scale()?;
        let tables =
            if layout.shows(Annotation::Schedules) { tables::pages(self, layout) } else { Some(Vec::new()) };
        warnings.extend(
            tables.is_none().then(|| "left out the schedules, which would fill too many sheets".to_owned()),
        );
        let tables = tables.unwrap_or_default();
        let count = pictures.len() + tables.len();
        let compose = |(index, picture)| composer.drawing(picture, scale, [index + 1, count]);
        let mut drawings: Vec<Drawing> = pictures.par_iter().enumerate().map(compose).collect();
        for page in tables {
            drawings.push(tables::sheet(page, layout, [drawings.len() + 1, count]));
        }
        Ok((drawings, warnings))
    }

    fn plan(&self, storey: &Storey) -> Sheet {
        let plane = CuttingPlane::new(DVec3::Y * self.cut_level(storey), DVec3::Y);
        Sheet { title: format!("{} plan", storey.name()), view: View::cut(plane, true) }
    }

    /// With the lines by which plans show where the upright sections are.
    fn other_sheets(&self, plans: &[Sheet], saved: &[SavedSection]) -> (Vec<Sheet>, Vec<SectionMark>) {
        let mut sheets = vec![View::outside(DVec3::Y).sheet()];
        let east = Plane::Plan.lift(self.main_direction());
        let south = east.cross(DVec3::Y);
        sheets.extend([south, east, -south, -east].map(|side| View::outside(side).sheet()));

        let mut marks = Vec::new();
        for SavedSection { name, plane } in saved {
            let view = View::cut(*plane, true);
            let is_same = |other: &Sheet| {
                let gap = (other.view.plane.frame.translation - plane.frame.translation).length();
                other.view.is_cut && other.view.plane.normal() == plane.normal() && gap < 0.25
            };
            if view.is_plan() && !plans.iter().chain(&sheets).any(is_same) {
                sheets.push(Sheet { title: format!("{}: {name}", view.sheet().title), view });
            } else if !view.is_plan() {
                let mark = SectionMark::new(marks.len(), *plane);
                sheets.push(Sheet { title: format!("Section {0}–{0}: {name}", mark.letter), view });
                marks.push(mark);
            }
        }
        (sheets, marks)
    }

    fn cut_level(&self, storey: &Storey) -> f64 {
        let openings = |level: f64| {
            let is_cut = |element: &&Element| {
                (element.bounds.min.y + 0.05..element.bounds.max.y - 0.05).contains(&level)
            };
            self.takeoff.elements.iter().filter(|element| element.fills_opening()).filter(is_cut).count()
        };
        let levels = CUT_HEIGHTS.map(|height| storey.level + height);
        levels.into_iter().rev().max_by_key(|&level| openings(level)).unwrap_or(storey.level)
    }

    /// That of the walls which is nearest to east, in plan. Elevations are square to it.
    fn main_direction(&self) -> DVec2 {
        let mut runs = Vec::new();
        for (part, mesh, _) in self.of_class(Class::Wall).flat_map(Element::meshes) {
            let turn = part.matrix().matrix3;
            let cofactors = turn.inverse().transpose();
            runs.extend(
                (0..mesh.faces.len()).map(|face| Plane::Plan.project(cofactors * mesh.face_centre(face).1)),
            );
        }
        main_direction(runs.into_iter())
    }
}
