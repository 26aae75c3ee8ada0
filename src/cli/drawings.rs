//! `corbel section` and `corbel drawings`.

use super::arguments::{Drafting, Evaluating, Looking};
use super::output::tell;
use crate::base::cancel::Cancel;
use crate::exchange::drawing::{self, Drawing, DrawingFormat, Layout, Paper, Subject, View};
use crate::model::{Error, Evaluation, Fault};
use crate::shape::CuttingPlane;
use glam::DVec3;
use std::path::Path;

impl Drafting {
    pub fn one(&self, file: &Path, looking: &Looking, evaluating: &Evaluating) -> Result<(), Error> {
        let format = DrawingFormat::of(&self.out).map_err(Fault::Drawing)?;
        let evaluation = evaluating.outputs(file, &self.output, Some(&self.out))?;
        let outputs = evaluation.report.shapes();
        let level = || CuttingPlane::new(DVec3::Y * looking.plan.unwrap_or_default(), DVec3::Y);
        let view = match looking.elevation {
            Some(side) => View::outside(side),
            None => View::cut(looking.upright.unwrap_or_else(level), looking.beyond),
        };
        let layout = Layout {
            largest_scale: Some(drawing::USUAL_SCALE),
            is_bare: looking.bare,
            ..self.layout(&evaluation, format)
        };
        let subject = if looking.bare {
            Subject::bare(outputs, &Cancel::default())
        } else {
            Subject::new(outputs, &Cancel::default()).map_err(Fault::Drawing)?
        };
        let (drawing, warning) = subject.drawing(&view.sheet(), &layout).map_err(Fault::Drawing)?;
        self.save(&[drawing], warning)
    }

    pub fn set(&self, file: &Path, evaluating: &Evaluating) -> Result<(), Error> {
        let format = DrawingFormat::of_set(&self.out, usize::MAX).map_err(Fault::Drawing)?;
        let mut model = evaluating.open_outputs(file, &self.output)?;
        let evaluation = evaluating.evaluate(&mut model)?;
        evaluation.spare(&self.out)?;
        let subject = Subject::new(evaluation.report.shapes(), &Cancel::default()).map_err(Fault::Drawing)?;
        let layout = Layout { paper_may_grow: self.paper.is_none(), ..self.layout(&evaluation, format) };
        let (drawings, warnings) =
            subject.set(&model.graph.saved_sections(), &layout).map_err(Fault::Drawing)?;
        self.save(&drawings, warnings)
    }

    fn layout(&self, evaluation: &Evaluation, format: DrawingFormat) -> Layout {
        Layout {
            scale: self.scale,
            paper: self.paper.or((format == DrawingFormat::Pdf).then(Paper::default)),
            without: self.without.clone(),
            project: self.project.clone().unwrap_or_else(|| evaluation.project.name.clone()),
            credit: evaluation.project.credit,
            true_north: evaluation.report.true_north(),
            date: self.date.clone().unwrap_or_default(),
            ..Layout::default()
        }
    }

    fn save(&self, drawings: &[Drawing], warnings: impl IntoIterator<Item = String>) -> Result<(), Error> {
        let own = drawing::save(&Vec::from_iter(drawings), &self.out).map_err(Fault::Drawing)?;
        warnings.into_iter().chain(own).for_each(|warning| tell("warning", &warning));
        Ok(())
    }
}
