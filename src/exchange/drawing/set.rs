//! A whole set of drawings: the site, a plan of each storey and of the roof, four elevations, sections, and tables.

use super::annotation::{SectionMark, main_direction};
use super::compose::Composer;
use super::error::DrawingError;
use super::layer::Drawing;
use super::layout::{Annotation, Layout};
use super::paper::{Paper, USUAL_SCALE};
use super::picture::Picture;
use super::sections::{SavedSection, through_a_stair};
use super::subject::Subject;
use super::tables;
use super::view::{Sheet, SheetKind, View};
use crate::exchange::takeoff::{Element, Storey};
use crate::geometry::{Bounds, Plane, planar};
use crate::shape::{Class, CuttingPlane, Item};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The heights above its floor at which a plan may be cut. It takes the first that passes through the most openings.
const CUT_HEIGHTS: [f64; 6] = [1.2, 1.4, 1.0, 1.6, 1.8, 2.0];
/// In metres: how far under its floor a plan sees, and how much of a site is drawn round the buildings.
const PLAN_DEPTH: f64 = 4.5;
const VERGE: f64 = 4.0;
const SURROUNDINGS: f64 = 30.0;

/// The model as each kind of sheet shows it.
struct Subjects<'a> {
    whole: &'a Subject,
    /// With no site at all.
    in_plan: Subject,
    /// With the ground.
    upright: Subject,
    has_site: bool,
}

/// The pictures of a set, before they are put on paper.
pub(super) struct Pictures {
    pub site: Vec<Picture>,
    pub others: Vec<Picture>,
    marks: Vec<SectionMark>,
    warnings: Vec<String>,
}

impl Subject {
    /// With warnings. A view in which nothing is seen gets no sheet.
    pub fn set(
        &self,
        saved: &[SavedSection],
        layout: &Layout,
    ) -> Result<(Vec<Drawing>, Vec<String>), DrawingError> {
        self.on_paper(&self.pictures(saved, layout)?, layout)
    }

    pub(super) fn pictures(&self, saved: &[SavedSection], layout: &Layout) -> Result<Pictures, DrawingError> {
        let subjects = Subjects::of(self);
        let mut sheets = Vec::from_iter(
            subjects.site_plan().filter(|_| layout.shows(Annotation::SitePlan)).map(|sheet| (sheet, None)),
        );
        for storey in self.storeys().into_iter().filter(|storey| !storey.is_roof) {
            let levelled = subjects.in_plan.levelled(storey).map(Arc::new);
            sheets.push((levelled.as_deref().unwrap_or(self).floor_plan(storey), levelled));
        }
        let (others, mut marks) =
            subjects.other_sheets(&Vec::from_iter(sheets.iter().map(|(sheet, _)| sheet)), saved);
        sheets.extend(others.into_iter().map(|sheet| (sheet, None)));
        let mut titles = FxHashSet::default();
        for (sheet, levelled) in &mut sheets {
            sheet.title = unique(&sheet.title, &mut titles);
            if levelled.is_none() && sheet.kind != SheetKind::SitePlan {
                sheet.window = subjects.window(&sheet.view, VERGE);
            }
        }

        let picture = |(sheet, levelled): &(Sheet, Option<Arc<Subject>>)| {
            let picture = levelled.as_deref().unwrap_or(subjects.on(sheet)).picture(sheet, layout)?;
            Ok(Picture { levelled: levelled.clone(), ..picture })
        };
        // A few at a time, since each of a town's takes much memory.
        let made: Vec<_> = sheets
            .chunks(rayon::current_num_threads())
            .flat_map(|few| few.par_iter().map(picture).collect::<Vec<_>>())
            .collect();
        let mut warnings = Vec::from_iter(self.takeoff.strays());
        let mut pictures = Vec::new();
        for ((sheet, _), picture) in sheets.iter().zip(made) {
            match picture {
                Err(DrawingError::NothingSeen) => {
                    warnings.push(format!("left out “{}”, which shows nothing", sheet.title))
                }
                picture => pictures.push(picture?),
            }
        }
        let number = |mark: &SectionMark| {
            pictures
                .iter()
                .position(|own| own.sheet.kind == SheetKind::Section && own.sheet.view.plane == mark.plane)
        };
        marks.retain_mut(|mark| number(mark).map(|index| mark.sheet = index + 1).is_some());
        let (site, others): (Vec<_>, Vec<_>) =
            pictures.into_iter().partition(|picture| picture.sheet.kind == SheetKind::SitePlan);
        if others.is_empty() {
            Err(DrawingError::NothingSeen)
        } else {
            Ok(Pictures { site, others, marks, warnings })
        }
    }

    pub(super) fn on_paper(
        &self,
        pictures: &Pictures,
        layout: &Layout,
    ) -> Result<(Vec<Drawing>, Vec<String>), DrawingError> {
        let composer =
            Composer { subject: self, layout, pictures: &pictures.others, sections: &pictures.marks };
        let mut papers = [Paper::A3, Paper::A2].into_iter();
        let mut grown =
            || papers.find(|&paper| composer.fitted(USUAL_SCALE, paper).is_ok()).unwrap_or(Paper::A1);
        let paper =
            if layout.paper_may_grow && layout.scale.is_none() { Some(grown()) } else { layout.paper };
        let layout = &Layout { paper, ..layout.clone() };
        let composer = Composer { layout, ..composer };
        let scaled = composer.scaled()?;
        // A site has a scale of its own.
        let of_site = &Layout { scale: None, largest_scale: Some(scaled.scale), ..layout.clone() };
        let site = Composer { layout: of_site, pictures: &pictures.site, sections: &[], subject: self };

        let tables =
            if layout.shows(Annotation::Schedules) { tables::pages(self, layout) } else { Some(Vec::new()) };
        let mut warnings = pictures.warnings.clone();
        warnings.extend(
            tables.is_none().then(|| "left out the schedules, which would fill too many sheets".to_owned()),
        );
        let tables = tables.unwrap_or_default();
        let last = pictures.site.len() + pictures.others.len() + tables.len();
        let mut drawings = site.drawings(site.scaled()?, [1, last]);
        drawings.extend(composer.drawings(scaled, [drawings.len() + 1, last]));
        let mut titles = drawings.iter().map(|drawing| drawing.title.clone()).collect();
        for page in tables {
            drawings.push(tables::sheet(
                unique("Schedules", &mut titles),
                page,
                layout,
                [drawings.len() + 1, last],
            ));
        }
        Ok((drawings, warnings))
    }

    fn floor_plan(&self, storey: &Storey) -> Sheet {
        let fillings: Vec<Bounds> = self
            .takeoff
            .elements
            .iter()
            .filter(|element| element.fills_opening())
            .map(|own| own.bounds)
            .collect();
        let openings = |level: &f64| {
            fillings.iter().filter(|own| (own.min.y + 0.05..own.max.y - 0.05).contains(level)).count()
        };
        let level = CUT_HEIGHTS
            .map(|height| storey.level + height)
            .into_iter()
            .rev()
            .max_by_key(openings)
            .unwrap_or(storey.level);
        let sheet = View::cut(CuttingPlane::new(DVec3::Y * level, DVec3::Y), true).sheet();
        Sheet {
            title: format!("{} plan", storey.name()),
            lowest: self.built.map(|_| storey.level - PLAN_DEPTH),
            ..sheet
        }
    }

    /// That of the walls which is nearest to east, in plan. Elevations are square to it.
    fn main_direction(&self) -> DVec2 {
        let walls: Vec<_> = self.of_class(Class::Wall).flat_map(Element::meshes).collect();
        let runs = walls.into_par_iter().flat_map_iter(|(part, mesh, _)| {
            let cofactors = part.matrix().matrix3.inverse().transpose();
            (0..mesh.faces.len()).map(move |face| Plane::Plan.project(cofactors * mesh.face_centre(face).1))
        });
        let runs: Vec<DVec2> = runs.collect();
        main_direction(runs.into_iter())
    }
}

fn unique(title: &str, taken: &mut FxHashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{title} ({number})"));
    [title.to_owned()]
        .into_iter()
        .chain(numbered)
        .find(|title| taken.insert(title.clone()))
        .unwrap_or_default()
}

impl<'a> Subjects<'a> {
    fn of(whole: &'a Subject) -> Self {
        let has_site = whole.built.is_some() && whole.has(|item| whole.is_site(item));
        let [in_plan, upright] = if has_site {
            [
                whole.without(|item| whole.is_site(item)),
                whole.without(|item| whole.is_site(item) && !whole.is_ground(item)),
            ]
        } else if whole.has(Item::is_context) {
            [0, 1].map(|_| whole.without(Item::is_context))
        } else {
            [whole.clone(), whole.clone()]
        };
        Self { whole, in_plan, upright, has_site }
    }

    fn on(&self, sheet: &Sheet) -> &Subject {
        match sheet.kind {
            SheetKind::SitePlan => self.whole,
            SheetKind::FloorPlan | SheetKind::RoofPlan => &self.in_plan,
            SheetKind::Elevation | SheetKind::Section => &self.upright,
        }
    }

    /// The corners of the bounds of each element that is part of a building.
    fn built_corners(&self) -> impl Iterator<Item = DVec3> {
        let placed = self
            .whole
            .takeoff
            .elements
            .iter()
            .filter(|element| element.class.is_some() && element.place.is_some());
        placed.flat_map(|element| element.bounds.corners())
    }

    /// The buildings and a margin, if there is a site to cut off.
    fn window(&self, view: &View, margin: f64) -> Option<[DVec2; 2]> {
        let [min, max] =
            self.has_site.then(|| planar::extent(self.built_corners().map(|corner| view.on_page(corner))))?;
        let below = if view.is_plan() { margin } else { margin / 3.0 };
        Some([min - DVec2::new(margin, below), max + margin])
    }

    fn site_plan(&self) -> Option<Sheet> {
        let view = View::outside(DVec3::Y);
        let items = self.whole.outputs.iter().flat_map(|(_, shapes)| shapes.iter());
        let plot = self
            .window(&view, 0.0)?
            .into_iter()
            .chain(items.filter_map(|item| self.whole.boundary(&item, &view)).flatten());
        let [min, max] = planar::extent(plot);
        let window = Some([min - SURROUNDINGS, max + SURROUNDINGS]);
        Some(Sheet { title: "Site plan".to_owned(), kind: SheetKind::SitePlan, window, ..view.sheet() })
    }

    /// Ground in front of the buildings would hide them, so it is cut away.
    fn elevation(&self, side: DVec3) -> Sheet {
        let sheet = View::outside(side).sheet();
        if !self.has_site || !self.upright.has(|item| self.whole.has_relief(item)) {
            return sheet;
        }
        let front = self.built_corners().map(|corner| corner.dot(side)).fold(f64::MIN, f64::max) + 1.0;
        Sheet { view: View::cut(CuttingPlane::new(side * front, side), true), ..sheet }
    }

    /// With the lines by which plans show where the upright sections are.
    fn other_sheets(&self, plans: &[&Sheet], saved: &[SavedSection]) -> (Vec<Sheet>, Vec<SectionMark>) {
        let mut sheets = vec![View::outside(DVec3::Y).sheet()];
        let east = Plane::Plan.lift(self.whole.main_direction());
        let south = east.cross(DVec3::Y);
        sheets.extend([south, east, -south, -east].map(|side| self.elevation(side)));

        let mut marks = Vec::new();
        for SavedSection { name, plane } in saved.iter().chain(&through_a_stair(self.whole, saved, east)) {
            let sheet = View::cut(*plane, true).sheet();
            let is_same = |other: &Sheet| {
                let gap =
                    (other.view.plane.frame.translation - plane.frame.translation).dot(plane.normal()).abs();
                other.kind == sheet.kind
                    && other.view.plane.normal() == plane.normal()
                    && gap < if sheet.view.is_plan() { 0.25 } else { 1e-3 }
            };
            if plans.iter().copied().chain(&sheets).any(is_same) {
                continue;
            }
            let mut title = sheet.title.clone();
            if !sheet.view.is_plan() {
                let mark = SectionMark::new(marks.len(), *plane);
                title = format!("Section {0}–{0}", mark.letter);
                marks.push(mark);
            }
            sheets.push(Sheet { title: format!("{title}: {name}"), ..sheet });
        }
        (sheets, marks)
    }
}
