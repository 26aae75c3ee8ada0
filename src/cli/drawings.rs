//! `corbel section` and `corbel drawings`.

use super::arguments::{Drafting, Evaluating, Looking};
use super::output::tell;
use crate::base::cancel::Cancel;
use crate::exchange::drawing::{self, Drawing, DrawingFormat, Layout, Paper, Subject, View};
use crate::model::{Error, Fault};
use crate::shape::CuttingPlane;
use glam::DVec3;
use std::path::Path;

impl Drafting {
    pub fn one(&self, file: &Path, looking: &Looking, evaluating: &Evaluating) -> Result<(), Error> {
        let format = DrawingFormat::of(&self.out).map_err(Fault::Drawing)?;
        let outputs = evaluating.shapes(file, &self.output, Some(&self.out))?;
        let level = || CuttingPlane::new(DVec3::Y * looking.plan.unwrap_or_default(), DVec3::Y);
        let view = match looking.elevation {
            Some(side) => View::outside(side),
            None => View::cut(looking.upright.unwrap_or_else(level), looking.beyond),
        };
        let scale = self.scale.unwrap_or(drawing::USUAL_SCALE);
        let layout = Layout { scale: Some(scale), ..self.layout(file, format) };
        let asks_for_notes = !self.without.is_empty() || self.project.is_some() || self.date.is_some();
        let drawn = match view.shows_beyond || layout.paper.is_some() || asks_for_notes {
            true => Subject::new(outputs, &Cancel::default())
                .and_then(|model| model.drawing(&view.sheet(), &layout)),
            false => drawing::plain_section(&outputs, view.plane, scale),
        };
        let (drawing, warning) = drawn.map_err(Fault::Drawing)?;
        self.save(&[drawing], warning)
    }

    pub fn set(&self, file: &Path, evaluating: &Evaluating) -> Result<(), Error> {
        let format = DrawingFormat::of_set(&self.out, usize::MAX).map_err(Fault::Drawing)?;
        let mut model = evaluating.open_outputs(file, &self.output)?;
        let evaluation = evaluating.evaluate(&mut model)?;
        evaluation.spare(&self.out)?;
        let subject = Subject::new(evaluation.report.shapes(), &Cancel::default()).map_err(Fault::Drawing)?;
        let layout = self.layout(file, format);
        let (drawings, warnings) =
            subject.set(&model.graph.saved_sections(), &layout).map_err(Fault::Drawing)?;
        self.save(&drawings, warnings)
    }

    fn layout(&self, file: &Path, format: DrawingFormat) -> Layout {
        Layout {
            scale: self.scale,
            paper: self.paper.or((format == DrawingFormat::Pdf).then(Paper::default)),
            without: self.without.clone(),
            project: self.project.clone().unwrap_or_else(|| Layout::project_of(file)),
            date: self.date.clone().unwrap_or_default(),
        }
    }

    fn save(&self, drawings: &[Drawing], warnings: impl IntoIterator<Item = String>) -> Result<(), Error> {
        let own = drawing::save(&Vec::from_iter(drawings), &self.out).map_err(Fault::Drawing)?;
        warnings.into_iter().chain(own).for_each(|warning| tell("warning", &warning));
        Ok(())
    }
}
