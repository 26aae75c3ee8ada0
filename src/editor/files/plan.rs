//! The dialog for a plan that is being imported: its size in the unit that is chosen, and its layers to tick.

use crate::base::words::{counted, grouped, rounded};
use crate::base::{files, limits};
use crate::document::Table;
use crate::editor::background::Background;
use crate::editor::theme::space;
use crate::editor::widgets::{self, PushButton, Segment};
use crate::engine::Severity;
use crate::exchange::Unit;
use crate::exchange::import::{self, Anchor, DrawingUnit, OutlineOptions};
use crate::expression::quoted;
use crate::geometry::Bounds;
use crate::shape::Tags;
use eframe::egui::*;
use indexmap::{IndexMap, IndexSet};
use std::path::{Path, PathBuf};

/// The choices of `import_outlines`.
const UNITS: [(&str, Option<DrawingUnit>); 8] = [
    ("auto", None),
    ("m", Some(DrawingUnit::Length(Unit::M))),
    ("cm", Some(DrawingUnit::Length(Unit::Cm))),
    ("mm", Some(DrawingUnit::Length(Unit::Mm))),
    ("km", Some(DrawingUnit::Length(Unit::Km))),
    ("in", Some(DrawingUnit::Length(Unit::In))),
    ("ft", Some(DrawingUnit::Length(Unit::Ft))),
    ("degrees", Some(DrawingUnit::Degrees)),
];

/// What a file holds, read in one unit.
struct Survey {
    /// How many outlines are on each layer, and their extent. Those on none have an empty name.
    layers: IndexMap<String, (usize, Bounds)>,
    warnings: Vec<String>,
}

impl Survey {
    fn of(path: &Path, unit: Option<DrawingUnit>) -> Result<Self, String> {
        let options = OutlineOptions {
            unit,
            scale: 1.0,
            anchor: Anchor::Graph(None),
            identifies_by_index: false,
            tolerance: 0.002,
            decimal_comma: false,
            swap_axes: false,
            reads_points: false,
            keeps_heights: false,
            defaults: Tags::default(),
        };
        let bytes = files::read(path, &limits::FILE_BYTES).map_err(|cause| cause.to_string())?;
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let imported = import::read_outlines(&bytes, &ending, &options).map_err(|cause| cause.to_string())?;
        let mut layers: IndexMap<String, (usize, Bounds)> = IndexMap::new();
        for item in &imported.items {
            let layer = item.tags.get("layer").map(|layer| layer.to_string()).unwrap_or_default();
            let (count, bounds) = layers.entry(layer).or_default();
            *count += 1;
            *bounds = bounds.union(item.rough_bounds());
        }
        layers.sort_keys();
        Ok(Self { layers, warnings: imported.warnings })
    }
}

pub enum ImportOutcome {
    Open,
    Cancelled,
    /// The fields of the node, and a condition for a filter after it unless every layer is wanted.
    Chosen {
        fields: Table,
        keep: Option<String>,
    },
}

pub struct PlanImport {
    path: PathBuf,
    fields: Table,
    /// Among [`UNITS`].
    unit: usize,
    reading: Option<Background<Result<Survey, String>>>,
    survey: Option<Result<Survey, String>>,
    unticked: IndexSet<String>,
}

impl PlanImport {
    pub fn new(path: PathBuf, fields: Table) -> Self {
        let mut import =
            Self { path, fields, unit: 0, reading: None, survey: None, unticked: IndexSet::new() };
        import.read();
        import
    }

    pub fn is_reading(&self) -> bool {
        self.reading.is_some()
    }

    fn read(&mut self) {
        let (path, unit) = (self.path.clone(), UNITS[self.unit].1);
        self.reading = Some(Background::spawn(move || Survey::of(&path, unit)));
    }

    pub fn show(&mut self, ctx: &Context) -> ImportOutcome {
        match self.reading.take_if(|reading| reading.is_finished()) {
            Some(reading) => self.survey = Some(reading.join().flatten()),
            None if self.is_reading() => ctx.request_repaint_after_secs(0.05),
            None => {}
        }
        let title = format!("Import {}", self.path.file_name().unwrap_or_default().display());
        let shown = widgets::modal(ctx, &title, 440.0, |ui| {
            self.units(ui);
            self.contents(ui);
            widgets::answers(ui, [PushButton::primary("Import the plan"), PushButton::plain("Cancel")])
        });
        let pressed = |key| widgets::is_pressed(ctx, key);
        match shown.inner {
            [_, cancels] if cancels || pressed(Key::Escape) => ImportOutcome::Cancelled,
            [imports, _] if imports || pressed(Key::Enter) => self.chosen(),
            _ => ImportOutcome::Open,
        }
    }

    fn units(&mut self, ui: &mut Ui) {
        widgets::heading(ui, "It is drawn in");
        let rect = widgets::take_row(ui);
        let segments = UNITS.map(|(name, _)| Segment::new(name, name == UNITS[self.unit].0));
        if let Some(index) = widgets::segments(ui, rect, Id::new("unit of the plan"), &segments) {
            self.unit = index;
            self.read();
        }
    }

    fn contents(&mut self, ui: &mut Ui) {
        let survey = match &self.survey {
            Some(Ok(survey)) => survey,
            Some(Err(cause)) => return drop(widgets::message(ui, Severity::Error, cause)),
            None => return drop(ui.label("Reading it…")),
        };
        let ticked = || {
            survey.layers.iter().filter(|(name, _)| !self.unticked.contains(*name)).map(|(_, layer)| layer)
        };
        let count: usize = ticked().map(|(count, _)| count).sum();
        let size = ticked()
            .map(|(_, bounds)| *bounds)
            .reduce(Bounds::union)
            .map(|all| all.size())
            .unwrap_or_default();
        widgets::strong(
            ui,
            format!("{} m by {} m, in {}", rounded(size.x, 2), rounded(size.z, 2), counted(count, "outline")),
        );

        ScrollArea::vertical().max_height(ui.ctx().content_rect().height() * 0.45).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = space::TINY;
            let has_layers = survey.layers.keys().any(|name| !name.is_empty());
            if survey.layers.len() > 3
                && ui
                    .add(PushButton::plain(if self.unticked.is_empty() { "Tick none" } else { "Tick all" }))
                    .clicked()
            {
                self.unticked = survey.layers.keys().filter(|_| self.unticked.is_empty()).cloned().collect();
            }
            for (name, (count, _)) in survey.layers.iter().filter(|_| has_layers) {
                let label =
                    format!("{} ({})", if name.is_empty() { "On no layer" } else { name }, grouped(*count));
                if ui.checkbox(&mut !self.unticked.contains(name), label).changed()
                    && !self.unticked.swap_remove(name)
                {
                    self.unticked.insert(name.clone());
                }
            }
            for warning in &survey.warnings {
                widgets::message(ui, Severity::Warning, warning);
            }
        });
    }

    fn chosen(&self) -> ImportOutcome {
        let mut fields = self.fields.clone();
        if self.unit > 0 {
            fields.set("unit", UNITS[self.unit].0.into());
        }
        let layers = self.survey.iter().flatten().flat_map(|survey| survey.layers.keys());
        let is_on = |name: &String| format!("tag('layer', '') == {}", quoted(name));
        let (unticked, ticked): (Vec<&String>, Vec<&String>) =
            layers.partition(|name| self.unticked.contains(*name));
        let any_of = |names: Vec<&String>| names.into_iter().map(is_on).collect::<Vec<_>>().join(" || ");
        let keep = if ticked.is_empty() || unticked.len() < ticked.len() {
            format!("!({})", any_of(unticked))
        } else {
            any_of(ticked)
        };
        ImportOutcome::Chosen { fields, keep: (!self.unticked.is_empty()).then_some(keep) }
    }
}
