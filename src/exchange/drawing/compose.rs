//! Putting a picture and its annotation on paper, at a scale.

use super::annotation::{self, Border, SectionMark};
use super::error::DrawingError;
use super::layer::{self, Drawing, Layer};
use super::layout::Layout;
use super::paper::{Paper, USUAL_SCALE, usual_scales};
use super::picture::Picture;
use super::subject::Subject;
use super::view::Sheet;
use crate::base::angle::sin_cos;
use crate::geometry::planar;
use glam::{DVec2, Vec2Swizzles};
use rayon::prelude::*;

/// Past this scale a hatch's lines would run together, so only its tone is drawn.
const LAST_HATCHED_SCALE: f64 = 200.0;

/// A scale, with the notes that each picture has at it.
pub(super) struct Scaled {
    pub scale: f64,
    pub notes: Vec<Vec<Layer>>,
}

/// Pictures that share a scale and a paper.
pub(super) struct Composer<'a> {
    pub subject: &'a Subject,
    pub layout: &'a Layout,
    pub pictures: &'a [Picture],
    pub sections: &'a [SectionMark],
}

impl Subject {
    /// One drawing, and a warning of what it lacks.
    pub fn drawing(&self, sheet: &Sheet, layout: &Layout) -> Result<(Drawing, Option<String>), DrawingError> {
        let pictures = [self.picture(sheet, layout)?];
        let composer = Composer { subject: self, layout, pictures: &pictures, sections: &[] };
        let drawing = composer.drawings(composer.scaled()?, [1, 1]).remove(0);
        let [picture] = pictures;
        Ok((drawing, picture.warning))
    }
}

/// Just the cut, on a page of its own size.
#[cfg(feature = "editor")]
pub fn bare_section(
    outputs: &[(smol_str::SmolStr, crate::shape::Shapes)],
    plane: crate::shape::CuttingPlane,
    scale: f64,
) -> Result<(Drawing, Option<String>), DrawingError> {
    let layout = Layout { scale: Some(scale), is_bare: true, ..Layout::default() };
    let subject = Subject::bare(outputs.to_vec(), &Default::default());
    subject.drawing(&super::view::View::cut(plane, false).sheet(), &layout)
}

impl Composer<'_> {
    /// At the scale that was asked for, if all the pictures fit at it.
    pub fn scaled(&self) -> Result<Scaled, DrawingError> {
        let Some(paper) = self.layout.paper else {
            return Ok(self.at(self.layout.scale.unwrap_or(USUAL_SCALE)));
        };
        let fitting = |least: f64| {
            let mut scales = usual_scales().filter(|&scale| scale >= least).take_while(|&scale| scale < 1e10);
            scales.find_map(|scale| self.fitted(scale, paper).ok()).unwrap_or_else(|| self.at(1e10))
        };
        let Some(scale) = self.layout.scale else {
            return Ok(fitting(self.layout.largest_scale.unwrap_or(0.0)));
        };
        self.fitted(scale, paper).map_err(|misfit| DrawingError::TooLarge {
            title: misfit.sheet.title.clone(),
            paper,
            scale,
            fitting: fitting(scale).scale,
            larger: paper.larger().find(|&paper| self.fitted(scale, paper).is_ok()),
        })
    }

    /// Fails with a picture that does not fit.
    pub fn fitted(&self, scale: f64, paper: Paper) -> Result<Scaled, &Picture> {
        let is_too_large = |picture: &Picture, notes: &[Layer]| {
            self.turned(size_on_page(picture, notes, scale), paper).is_none()
        };
        if let Some(misfit) = self.pictures.iter().find(|picture| is_too_large(picture, &[])) {
            return Err(misfit);
        }
        let scaled = self.at(scale);
        let misfit =
            self.pictures.iter().zip(&scaled.notes).find(|(picture, notes)| is_too_large(picture, notes));
        misfit.map(|(picture, _)| picture).map_or(Ok(scaled), Err)
    }

    fn at(&self, scale: f64) -> Scaled {
        let notes = |picture: &Picture| {
            let subject = picture.levelled.as_deref().unwrap_or(self.subject);
            annotation::notes(subject, picture, self.sections, scale / 1000.0, self.layout)
        };
        Scaled { scale, notes: self.pictures.par_iter().map(notes).collect() }
    }

    /// The paper's size, turned so that something of this size fits. It lies on its long side if it can.
    fn turned(&self, size: DVec2, paper: Paper) -> Option<DVec2> {
        let needed = size + Border::around_drawing(self.layout).iter().sum::<DVec2>();
        [paper.size(), paper.size().yx()].into_iter().find(|paper| needed.cmple(*paper + 1e-9).all())
    }

    /// `first` is the number of the first of these sheets, and `last` that of the last of the whole set.
    pub fn drawings(&self, Scaled { scale, notes }: Scaled, [first, last]: [usize; 2]) -> Vec<Drawing> {
        let each = self.pictures.par_iter().zip(notes).enumerate();
        each.map(|(index, (picture, notes))| self.drawing(picture, notes, scale, [first + index, last]))
            .collect()
    }

    fn drawing(&self, picture: &Picture, notes: Vec<Layer>, scale: f64, number: [usize; 2]) -> Drawing {
        let size = size_on_page(picture, &notes, scale);
        let [low, high] = Border::around_drawing(self.layout);
        let paper = match self.layout.paper {
            Some(paper) => self.turned(size, paper).unwrap_or(paper.size()),
            None if self.layout.is_bare => size + low + high,
            None => (size + low + high + 10.0).ceil().max(DVec2::new(Border::NARROWEST, 0.0)),
        };
        let [min, max] = extent(picture, &notes);
        let millimetre = scale / 1000.0;
        let corner = min.midpoint(max) - low.midpoint(paper - high) * millimetre;
        let Sheet { title, view, .. } = &picture.sheet;
        let mut drawing = Drawing {
            title: title.clone(),
            scale,
            page: [corner, corner + paper * millimetre],
            is_bare: self.layout.is_bare,
            layers: picture.layers.iter().cloned().chain(notes).collect(),
        };
        // With no paper to bound it, a hatch could have any number of lines.
        if scale > LAST_HATCHED_SCALE || size.max_element() > Paper::A0.size().x {
            drawing
                .layers
                .iter_mut()
                .flat_map(|layer| &mut layer.stroke_sets)
                .for_each(|own| own.hatch = None);
        }
        let north = view.is_plan().then(|| DVec2::from(sin_cos(self.layout.true_north)));
        let border = Border { layout: self.layout, number, north, is_to_scale: true };
        drawing.layers.extend(border.layers(&drawing));
        drawing
    }
}

/// In millimetres.
fn size_on_page(picture: &Picture, notes: &[Layer], scale: f64) -> DVec2 {
    let [min, max] = extent(picture, notes);
    (max - min) * 1000.0 / scale
}

fn extent(picture: &Picture, notes: &[Layer]) -> [DVec2; 2] {
    let of_notes = (!notes.is_empty()).then(|| layer::extent(notes));
    planar::extent(picture.extent.into_iter().chain(of_notes.into_iter().flatten()))
}
