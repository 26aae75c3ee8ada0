//! Putting a picture and its annotation on paper, at a scale.

use super::annotation::{self, Border, SectionMark};
use super::error::DrawingError;
use super::layer::{self, Drawing, Layer};
use super::layout::Layout;
use super::paper::{Paper, USUAL_SCALE, usual_scales};
use super::subject::Subject;
use super::view::{Picture, Sheet};
use glam::{DVec2, Vec2Swizzles};

/// Pictures that share a scale and a paper.
pub(super) struct Composer<'a> {
    pub subject: &'a Subject,
    pub layout: &'a Layout,
    pub pictures: &'a [Picture],
    pub sections: &'a [SectionMark],
}

impl Subject {
    /// With a warning of what it lacks.
    pub fn drawing(&self, sheet: &Sheet, layout: &Layout) -> Result<(Drawing, Option<String>), DrawingError> {
        let pictures = [self.picture(sheet, layout)?];
        let composer = Composer { subject: self, layout, pictures: &pictures, sections: &[] };
        let drawing = composer.drawing(&pictures[0], composer.scale()?, [1, 1]);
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
    /// The one that was asked for, if all the pictures fit at it.
    pub fn scale(&self) -> Result<f64, DrawingError> {
        let Some(paper) = self.layout.paper else { return Ok(self.layout.scale.unwrap_or(USUAL_SCALE)) };
        let misfit =
            |scale: f64, paper: Paper| self.pictures.iter().find(|picture| !self.fits(picture, scale, paper));
        let fitting = |least: f64| {
            let mut scales = usual_scales().filter(|&scale| scale >= least).take_while(|&scale| scale < 1e10);
            scales.find(|&scale| misfit(scale, paper).is_none()).unwrap_or(1e10)
        };
        let Some(scale) = self.layout.scale else {
            return Ok(fitting(self.layout.largest_scale.unwrap_or(0.0)));
        };
        let Some(picture) = misfit(scale, paper) else { return Ok(scale) };
        let larger = paper.larger().find(|&paper| misfit(scale, paper).is_none());
        Err(DrawingError::TooLarge {
            title: picture.sheet.title.clone(),
            paper,
            scale,
            fitting: fitting(scale),
            larger,
        })
    }

    fn fits(&self, picture: &Picture, scale: f64, paper: Paper) -> bool {
        let fits = |notes: &[Layer]| self.turned(size_on_page(picture, notes, scale), paper).is_some();
        fits(&[]) && fits(&self.notes(picture, scale))
    }

    /// The paper's size, turned so that something of this size fits. It lies on its long side if it can.
    fn turned(&self, size: DVec2, paper: Paper) -> Option<DVec2> {
        let needed = size + Border::around_drawing(self.layout).iter().sum::<DVec2>();
        [paper.size(), paper.size().yx()].into_iter().find(|paper| needed.cmple(*paper + 1e-9).all())
    }

    fn notes(&self, picture: &Picture, scale: f64) -> Vec<Layer> {
        let subject = picture.levelled.as_deref().unwrap_or(self.subject);
        annotation::notes(subject, picture, self.sections, scale / 1000.0, self.layout)
    }

    /// `number` is the sheet's, and that of the last.
    pub fn drawing(&self, picture: &Picture, scale: f64, number: [usize; 2]) -> Drawing {
        let notes = self.notes(picture, scale);
        let size = size_on_page(picture, &notes, scale);
        let [low, high] = Border::around_drawing(self.layout);
        let paper = match self.layout.paper {
            Some(paper) => self.turned(size, paper).unwrap_or(paper.size()),
            None if self.layout.is_bare => size + low + high,
            None => (size + low + high + 10.0).ceil().max(DVec2::new(Border::NARROWEST, 0.0)),
        };
        let [min, max] = layer::extent(picture.layers.iter().chain(&notes));
        let millimetre = scale / 1000.0;
        let corner = min.midpoint(max) - low.midpoint(paper - high) * millimetre;
        let Sheet { title, view } = &picture.sheet;
        let mut drawing = Drawing {
            title: title.clone(),
            scale,
            page: [corner, corner + paper * millimetre],
            is_bare: self.layout.is_bare,
            layers: picture.layers.iter().cloned().chain(notes).collect(),
        };
        let north = view.is_plan().then(|| view.along_page(glam::DVec3::NEG_Z));
        let border = Border { layout: self.layout, number, north, is_to_scale: true };
        drawing.layers.extend(border.layers(&drawing));
        drawing
    }
}

/// In millimetres.
fn size_on_page(picture: &Picture, notes: &[Layer], scale: f64) -> DVec2 {
    let [min, max] = layer::extent(picture.layers.iter().chain(notes));
    (max - min) * 1000.0 / scale
}
