//! A whole set of drawings: the pictures of its sheets on one size of paper, and then its tables.

use super::annotation::SectionMark;
use super::compose::Composer;
use super::error::DrawingError;
use super::layer::Drawing;
use super::layout::{Annotation, Layout};
use super::paper::{Paper, USUAL_SCALE};
use super::picture::Picture;
use super::sections::SavedSection;
use super::sheets::{Chosen, Subjects, Titles};
use super::subject::Subject;
use super::tables;
use super::view::SheetKind;
use rayon::prelude::*;

/// The pictures of a set, before they are put on paper.
pub(super) struct Pictures {
    pub site: Vec<Picture>,
    pub others: Vec<Picture>,
    marks: Vec<SectionMark>,
    warnings: Vec<String>,
}

impl Subject {
    /// The drawings, and warnings of what they lack. A view in which nothing is seen gets no sheet.
    pub fn set(
        &self,
        saved: &[SavedSection],
        layout: &Layout,
    ) -> Result<(Vec<Drawing>, Vec<String>), DrawingError> {
        self.on_paper(&self.pictures(saved, layout)?, layout)
    }

    pub(super) fn pictures(&self, saved: &[SavedSection], layout: &Layout) -> Result<Pictures, DrawingError> {
        let subjects = Subjects::of(self);
        let (sheets, marks) = subjects.sheets(saved, layout);
        let picture = |chosen: &Chosen| {
            let picture = subjects.on(chosen).picture(&chosen.sheet, layout)?;
            Ok(Picture { levelled: chosen.levelled.clone(), ..picture })
        };
        // A few at a time, since each of a town's takes much memory.
        let made = sheets
            .chunks(rayon::current_num_threads())
            .flat_map(|few| few.par_iter().map(picture).collect::<Vec<_>>());
        let mut warnings = Vec::from_iter(self.takeoff.strays());
        let mut pictures = Vec::new();
        for (Chosen { sheet, .. }, picture) in sheets.iter().zip(made) {
            match picture {
                Err(DrawingError::NothingSeen) => {
                    warnings.push(format!("left out “{}”, which shows nothing", sheet.title))
                }
                picture => pictures.push(picture?),
            }
        }
        let marks = marks.into_iter().filter_map(|mark| with_its_sheet(mark, &pictures)).collect();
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
        let layout = &Layout { paper: paper_for(&composer), ..layout.clone() };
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
        let mut titles = Titles::default();
        for page in tables {
            drawings.push(tables::sheet(titles.take("Schedules"), page, layout, [drawings.len() + 1, last]));
        }
        Ok((drawings, warnings))
    }
}

/// `None` if its section shows nothing.
fn with_its_sheet(mark: SectionMark, pictures: &[Picture]) -> Option<SectionMark> {
    let is_its = |picture: &Picture| {
        picture.sheet.kind == SheetKind::Section && picture.sheet.view.plane == mark.plane
    };
    Some(SectionMark { sheet: pictures.iter().position(is_its)? + 1, ..mark })
}

fn paper_for(composer: &Composer) -> Option<Paper> {
    let Layout { paper, paper_may_grow, scale, .. } = *composer.layout;
    if !paper_may_grow {
        return paper;
    }
    // Few offices can print A0, so only a scale that was asked for leads to it.
    let (smaller, largest): (&[Paper], _) = match scale {
        Some(_) => (&[Paper::A3, Paper::A2, Paper::A1], Paper::A0),
        None => (&[Paper::A3, Paper::A2], Paper::A1),
    };
    let fits = |paper: &Paper| composer.fitted(scale.unwrap_or(USUAL_SCALE), *paper).is_ok();
    Some(smaller.iter().copied().find(fits).unwrap_or(largest))
}
