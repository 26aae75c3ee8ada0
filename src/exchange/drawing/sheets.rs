//! Which sheets a set has: the site, a plan of each storey and of the roof, four elevations, and sections.

use super::annotation::{SectionMark, main_direction};
use super::layout::{Annotation, Layout};
use super::sections::{SavedSection, through_a_stair};
use super::subject::Subject;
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
/// In metres: how much of a site is drawn round the buildings, and on the site plan.
const VERGE: f64 = 4.0;
const SURROUNDINGS: f64 = 30.0;
/// How deep the ground is drawn.
const EARTH: f64 = 1.0;

/// The model as each kind of sheet shows it.
pub struct Subjects<'a> {
    whole: &'a Subject,
    /// With no site at all.
    in_plan: Subject,
    /// With the ground.
    upright: Subject,
    has_site: bool,
}

pub struct Chosen {
    pub sheet: Sheet,
    /// What a plan shows if the buildings stand at different levels.
    pub levelled: Option<Arc<Subject>>,
}

/// The titles that a set's sheets have taken.
#[derive(Default)]
pub struct Titles(FxHashSet<String>);

impl Titles {
    /// With a number, if another sheet has it.
    pub fn take(&mut self, title: &str) -> String {
        let (mut own, mut number) = (title.to_owned(), 1);
        while !self.0.insert(own.clone()) {
            number += 1;
            own = format!("{title} ({number})");
        }
        own
    }
}

impl<'a> Subjects<'a> {
    pub fn of(whole: &'a Subject) -> Self {
        let has_site = whole.built.is_some() && whole.has(|item| whole.is_site(item));
        if has_site {
            let upright = whole.without(|item| whole.is_site(item) && !whole.is_ground(item));
            return Self { whole, in_plan: whole.without(|item| whole.is_site(item)), upright, has_site };
        }
        let own = if whole.has(Item::is_context) { whole.without(Item::is_context) } else { whole.clone() };
        Self { whole, in_plan: own.clone(), upright: own, has_site }
    }

    pub fn on<'b>(&'b self, chosen: &'b Chosen) -> &'b Subject {
        chosen.levelled.as_deref().unwrap_or(match chosen.sheet.kind {
            SheetKind::SitePlan => self.whole,
            SheetKind::FloorPlan | SheetKind::RoofPlan => &self.in_plan,
            SheetKind::Elevation | SheetKind::Section => &self.upright,
        })
    }

    /// With the marks by which plans show where the upright sections are.
    pub fn sheets(&self, saved: &[SavedSection], layout: &Layout) -> (Vec<Chosen>, Vec<SectionMark>) {
        let plain = |sheet: Sheet| Chosen { sheet, levelled: None };
        let mut all =
            Vec::from_iter(self.site_plan().filter(|_| layout.shows(Annotation::SitePlan)).map(plain));
        for storey in self.whole.storeys().into_iter().filter(|storey| !storey.is_roof) {
            let levelled = self.in_plan.levelled(storey).map(Arc::new);
            all.push(Chosen {
                sheet: floor_plan(levelled.as_deref().unwrap_or(self.whole), storey),
                levelled,
            });
        }
        all.push(plain(View::outside(DVec3::Y).sheet()));
        let east = Plane::Plan.lift(way_of_walls(self.whole));
        let south = east.cross(DVec3::Y);
        all.extend([south, east, -south, -east].map(|side| plain(self.elevation(side))));

        let mut marks = Vec::new();
        for SavedSection { name, plane } in saved.iter().chain(&through_a_stair(self.whole, saved, east)) {
            let sheet = View::cut(*plane, true).sheet();
            if all.iter().any(|other| repeats(&sheet, &other.sheet)) {
                continue;
            }
            let mut title = sheet.title.clone();
            if !sheet.view.is_plan() {
                let mark = SectionMark::new(marks.len(), *plane);
                title = format!("Section {0}–{0}", mark.letter);
                marks.push(mark);
            }
            all.push(plain(Sheet { title: format!("{title}: {name}"), ..sheet }));
        }

        let mut titles = Titles::default();
        for Chosen { sheet, levelled } in &mut all {
            sheet.title = titles.take(&sheet.title);
            if levelled.is_none() && sheet.kind != SheetKind::SitePlan {
                sheet.crop = self.crop(&sheet.view, VERGE);
            }
        }
        (all, marks)
    }

    /// The corners of a box round each part of a building.
    fn built_corners(&self) -> impl Iterator<Item = DVec3> {
        let built = self.whole.takeoff.elements.iter().filter(|element| element.is_built());
        built.flat_map(|element| &element.parts).flat_map(|part| {
            let matrix = part.matrix();
            part.geometry.bounds().corners().map(move |corner| matrix.transform_point3(corner))
        })
    }

    /// The buildings and a margin, if there is a site to cut off.
    fn crop(&self, view: &View, margin: f64) -> Option<[DVec2; 2]> {
        let [min, max] =
            self.has_site.then(|| planar::extent(self.built_corners().map(|corner| view.on_page(corner))))?;
        if view.is_plan() {
            return Some([min - margin, max + margin]);
        }
        let ground = self.upright.lowest_ground(view, [min.x - margin, max.x + margin]);
        let lowest = ground.map_or(min.y, |ground| ground.min(min.y));
        Some([DVec2::new(min.x - margin, lowest - EARTH), max + margin])
    }

    fn site_plan(&self) -> Option<Sheet> {
        let view = View::outside(DVec3::Y);
        let boundaries = self.whole.items().filter_map(|item| self.whole.boundary(&item, &view)).flatten();
        let [min, max] = planar::extent(self.crop(&view, 0.0)?.into_iter().chain(boundaries));
        let crop = Some([min - SURROUNDINGS, max + SURROUNDINGS]);
        Some(Sheet { title: "Site plan".to_owned(), kind: SheetKind::SitePlan, crop, ..view.sheet() })
    }

    /// Ground in front of the buildings would hide them, so it is cut away.
    fn elevation(&self, side: DVec3) -> Sheet {
        let sheet = View::outside(side).sheet();
        if !self.has_site || !self.upright.has(|item| self.whole.has_relief(item)) {
            return sheet;
        }
        let front = self.built_corners().map(|corner| corner.dot(side)).fold(f64::MIN, f64::max) + 0.1;
        Sheet { view: View::cut(CuttingPlane::new(side * front, side), true), ..sheet }
    }
}

fn floor_plan(subject: &Subject, storey: &Storey) -> Sheet {
    let fillings = subject.takeoff.elements.iter().filter(|element| element.fills_opening());
    let near: Vec<Bounds> = fillings
        .map(|own| own.bounds)
        .filter(|own| own.max.y > storey.level && own.min.y < storey.level + 2.0)
        .collect();
    let openings =
        |level: &f64| near.iter().filter(|own| (own.min.y + 0.05..own.max.y - 0.05).contains(level)).count();
    let levels = CUT_HEIGHTS.map(|height| storey.level + height);
    let level = levels.into_iter().rev().max_by_key(openings).unwrap_or(levels[0]);
    let sheet = View::cut(CuttingPlane::new(DVec3::Y * level, DVec3::Y), true).sheet();
    Sheet { title: format!("{} plan", storey.name()), floor: subject.built.map(|_| storey.level), ..sheet }
}

/// In plan, the direction of the walls that is nearest to east. Elevations are square to it.
fn way_of_walls(subject: &Subject) -> DVec2 {
    let walls: Vec<_> = subject.of_class(Class::Wall).flat_map(Element::meshes).collect();
    let runs = walls.into_par_iter().flat_map_iter(|(part, mesh, _)| {
        let cofactors = part.matrix().matrix3.inverse().transpose();
        (0..mesh.faces.len()).map(move |face| Plane::Plan.project(cofactors * mesh.face_centre(face).1))
    });
    main_direction(runs.collect::<Vec<_>>().into_iter())
}

/// Plans that are cut within a step of each other show the same.
fn repeats(sheet: &Sheet, other: &Sheet) -> bool {
    let [plane, others] = [sheet, other].map(|sheet| sheet.view.plane);
    let gap = (others.frame.translation - plane.frame.translation).dot(plane.normal()).abs();
    other.kind == sheet.kind
        && others.normal() == plane.normal()
        && gap < if sheet.view.is_plan() { 0.25 } else { 1e-3 }
}
