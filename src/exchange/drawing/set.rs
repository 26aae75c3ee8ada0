//! A whole set of drawings: a plan of each storey and of the roof, four elevations, the saved sections, and tables.

use super::annotation::{SectionMark, main_direction};
use super::compose::Composer;
use super::error::DrawingError;
use super::layer::Drawing;
use super::layout::{Annotation, Layout};
use super::subject::Subject;
use super::tables;
use super::view::{Sheet, View};
use crate::exchange::takeoff::{Element, Storey};
use crate::geometry::{Plane, SURVEY};
use crate::shape::{Class, CuttingPlane};
use glam::{DVec2, DVec3};
use rayon::prelude::*;

/// The heights above its floor at which a plan may be cut. It takes the first that passes through the most openings.
const CUT_HEIGHTS: [f64; 6] = [1.2, 1.4, 1.0, 1.6, 1.8, 2.0];

/// The section plane of a saved view.
#[derive(Clone, PartialEq)]
pub struct SavedSection {
    pub name: String,
    pub plane: CuttingPlane,
}

impl Subject {
    /// With warnings. A view in which nothing is seen gets no sheet.
    pub fn set(
        &self,
        saved: &[SavedSection],
        layout: &Layout,
    ) -> Result<(Vec<Drawing>, Vec<String>), DrawingError> {
        let (sheets, sections) = self.sheets(saved);
        let mut warnings: Vec<String> =
            self.uneven_storeys().into_iter().chain(self.untagged_storeys()).collect();
        let mut pictures = Vec::new();
        for sheet in &sheets {
            match self.picture(sheet, layout) {
                Err(DrawingError::NothingSeen) => {
                    warnings.push(format!("left out “{}”, which shows nothing", sheet.title))
                }
                picture => pictures.push(picture?),
            }
        }
        if pictures.is_empty() {
            return Err(DrawingError::NothingSeen);
        }
        let composer = Composer { subject: self, layout, pictures: &pictures, sections: &sections };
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

    /// With the lines by which plans show where the upright sections are.
    fn sheets(&self, saved: &[SavedSection]) -> (Vec<Sheet>, Vec<SectionMark>) {
        let plan = |storey: &Storey| {
            let plane = CuttingPlane::new(DVec3::Y * self.cut_level(storey), DVec3::Y);
            Sheet { title: format!("{} plan", storey.name()), view: View::cut(plane, true) }
        };
        let mut sheets: Vec<Sheet> =
            self.storeys().into_iter().filter(|storey| !storey.is_roof).map(plan).collect();
        sheets.push(View::outside(DVec3::Y).sheet());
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
            if view.is_plan() && !sheets.iter().any(is_same) {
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

    fn untagged_storeys(&self) -> Option<String> {
        /// No storey is lower, in metres.
        const HEADROOM: f64 = 2.0;
        let is_upstairs = |element: &&Element| {
            self.takeoff.storey_of(element).is_some_and(|storey| {
                storey.value.is_none() && element.bounds.min.y > storey.level + HEADROOM
            })
        };
        let has_line =
            |wall: &&Element| wall.record().is_some_and(|record| !record.construction.lines.is_empty());
        let full_walls =
            self.of_class(Class::Wall).filter(has_line).filter(|wall| wall.bounds.size().y > HEADROOM);
        let warning = "walls or spaces stand above the ground floor, but nothing has the tag `storey`, so there is only one floor plan";
        full_walls.chain(self.of_class(Class::Space)).find(is_upstairs).map(|_| warning.to_owned())
    }

    fn uneven_storeys(&self) -> Option<String> {
        let drawn = self.storeys();
        let is_off = |storey: &Storey| {
            drawn
                .iter()
                .any(|drawn| drawn.key() == storey.key() && (drawn.level - storey.level).abs() > 1.0 + SURVEY)
        };
        let mut storeys = self.takeoff.buildings.iter().flat_map(|building| &building.storeys);
        let warning =
            "the buildings' floors are at different levels; plans and levels are those of the tallest";
        storeys.any(|storey| !storey.is_roof && is_off(storey)).then(|| warning.to_owned())
    }
}
