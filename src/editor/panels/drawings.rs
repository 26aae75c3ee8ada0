//! The pane that shows drawings before they are written.

use super::sheet::{SheetPreview, SheetView};
use crate::base::cancel::Cancel;
use crate::base::words::capitalised;
use crate::editor::background::Latest;
use crate::editor::evaluation::Edition;
use crate::editor::files::Purpose;
use crate::editor::session::Session;
use crate::editor::theme::{self, icons, space};
use crate::editor::widgets::{self, EditField, Fold, PushButton, Row, Segment};
use crate::editor::wording::plain;
use crate::editor::workspace::Workspace;
use crate::engine::Severity;
use crate::exchange::drawing::{
    Annotation, Drawing, DrawingError, Layout, Paper, SCALES, SavedSection, Subject, View,
};
use crate::shape::{CuttingPlane, Shapes};
use clap::ValueEnum;
use eframe::egui::*;
use smol_str::SmolStr;
use std::sync::Arc;

#[derive(Default)]
pub struct DrawingsPane {
    layout: Option<(u64, Layout)>,
    /// It shows the view's section plane, and not the whole set.
    shows_cut: bool,
    sheet: usize,
    view: SheetView,
    sheets: Latest<(Edition, Order), Result<Sheets, DrawingError>>,
}

/// What is to be drawn.
#[derive(Clone, PartialEq)]
struct Order {
    layout: Layout,
    cut: Option<CuttingPlane>,
    saved: Vec<SavedSection>,
}

struct Sheets {
    drawings: Vec<Arc<Drawing>>,
    previews: Vec<SheetPreview>,
    warnings: Vec<String>,
}

impl Order {
    fn carry_out(&self, outputs: Vec<(SmolStr, Shapes)>, cancel: &Cancel) -> Result<Sheets, DrawingError> {
        let subject = Subject::new(outputs, cancel)?;
        let (drawings, warnings) = match self.cut {
            Some(plane) => {
                let (drawing, warning) = subject.drawing(&View::cut(plane, true).sheet(), &self.layout)?;
                (vec![drawing], Vec::from_iter(warning))
            }
            None => subject.set(&self.saved, &self.layout)?,
        };
        let previews = drawings.iter().map(SheetPreview::of).collect();
        Ok(Sheets { drawings: drawings.into_iter().map(Arc::new).collect(), previews, warnings })
    }
}

impl DrawingsPane {
    pub fn rest(&mut self) {
        self.sheets = Latest::default();
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        const COLUMN: f32 = 232.0;
        let session = &workspace.session;
        let cut = workspace.viewport.cutting_plane();
        self.shows_cut &= cut.is_some();
        let true_north = session.evaluated.report.true_north();
        let order = Order {
            layout: Layout {
                true_north,
                credit: session.evaluated.report.credit(),
                ..self.layout_for(session).clone()
            },
            cut: cut.filter(|_| self.shows_cut),
            saved: session.file().saved_sections(),
        };
        self.sheets.update(ui.ctx(), (session.evaluated.edition(), order.clone()), || {
            let outputs = session.evaluated.report.shapes();
            move |cancel: &Cancel| order.carry_out(outputs, cancel)
        });
        let whole = ui.max_rect();
        // In a narrow pane the sheet has all of the width, above the list.
        let (controls, sheet) = if whole.width() < 2.5 * COLUMN && whole.height() > whole.width() {
            let (sheet, controls) = whole.split_top_bottom_at_fraction(0.5);
            (controls, sheet)
        } else {
            whole.split_left_right_at_x(whole.left() + COLUMN)
        };
        let (top, foot) = controls
            .split_top_bottom_at_y(controls.bottom() - 2.0 * space::BAR - space::LARGE - space::SMALL);
        widgets::scrolling(&mut widgets::zone(ui, "sheets", top), "sheets", |ui| {
            self.choices(ui, cut.is_some());
            if self.ready().is_some() {
                ui.separator();
            }
            settings(ui, self.layout_for(&workspace.session));
        });
        widgets::padded(
            &mut widgets::zone(ui, "saving", foot.with_min_y(foot.top() + space::MEDIUM)),
            |ui| self.saving(ui, workspace),
        );
        ui.painter().rect_filled(sheet, 0.0, theme::ground());
        self.preview(&mut widgets::zone(ui, "sheet", sheet), &workspace.session);
    }

    /// Each document starts with its own name in the title block.
    fn layout_for(&mut self, session: &Session) -> &mut Layout {
        self.layout.take_if(|(document, _)| *document != session.document);
        let usual = || Layout {
            paper: Some(Paper::default()),
            paper_may_grow: true,
            project: session.file().project(session.storage.path.as_deref().unwrap_or("".as_ref())).name,
            ..Layout::default()
        };
        &mut self.layout.get_or_insert_with(|| (session.document, usual())).1
    }

    fn ready(&self) -> Option<&Sheets> {
        self.sheets.value()?.as_ref().ok()?.as_ref().ok()
    }

    fn choices(&mut self, ui: &mut Ui, has_cut: bool) {
        ui.add_space(space::MEDIUM);
        if has_cut {
            let rect = widgets::take_row(ui);
            let ways =
                [Segment::new("Whole set", !self.shows_cut), Segment::new("The view's cut", self.shows_cut)];
            self.shows_cut =
                widgets::segments(ui, rect, Id::new("sheets"), &ways).map_or(self.shows_cut, |way| way == 1);
        }
        let drawings = self.ready().map(|sheets| sheets.drawings.clone()).unwrap_or_default();
        for (index, drawing) in drawings.iter().enumerate() {
            let is_shown = index == self.sheet.min(drawings.len() - 1);
            let entry = widgets::list_entry(ui, None, &drawing.title, "", is_shown);
            ui.add_space(-ui.spacing().item_spacing.y);
            if entry.clicked() {
                self.sheet = index;
                self.view = SheetView::default();
            }
        }
    }

    fn saving(&self, ui: &mut Ui, workspace: &mut Workspace) {
        let is_current = !self.sheets.is_busy()
            && workspace.session.build.busy_for().is_none()
            && !is_blocked(&workspace.session);
        let drawings = self.ready().filter(|_| is_current).map_or(&[][..], |sheets| &sheets.drawings);
        let shown = drawings.get(self.sheet).or(drawings.last()).cloned().into_iter().collect();
        ui.add_space(space::LARGE);
        let offers = [
            ("Save the set as PDF…", drawings.to_vec(), Purpose::Set),
            ("Save this sheet…", shown, Purpose::Sheet),
        ];
        for (label, drawings, purpose) in offers.into_iter().skip(usize::from(self.shows_cut)) {
            if ui
                .add_enabled(
                    !drawings.is_empty(),
                    PushButton::plain(label).at_least(vec2(ui.available_width(), space::ROW)),
                )
                .clicked()
            {
                workspace.files.drawings = drawings;
                workspace.files.ask(purpose, &workspace.session);
            }
        }
    }

    fn preview(&mut self, ui: &mut Ui, session: &Session) {
        let warn = |ui: &mut Ui, text: &str| {
            ui.add_space(space::SMALL);
            widgets::padded(ui, |ui| widgets::message(ui, Severity::Warning, text));
        };
        if is_blocked(session) {
            warn(ui, "An error blocks an output, so the drawings lack it.");
        }
        match self.sheets.value() {
            Some(Ok(Ok(sheets))) => {
                sheets.warnings.iter().for_each(|warning| warn(ui, &format!("{warning}.")));
                let index = self.sheet.min(sheets.drawings.len() - 1);
                self.view.show(ui, &sheets.drawings[index], &sheets.previews[index]);
            }
            Some(Ok(Err(_))) if session.evaluated.scene.bounds.is_empty() => {
                let advice = "Once there is a model, its plans, elevations and sections are here.";
                widgets::empty_state(ui, icons::DRAWINGS, "Nothing to draw yet", advice);
            }
            Some(Ok(Err(error))) => {
                widgets::empty_state(
                    ui,
                    icons::DRAWINGS,
                    "No drawing",
                    &capitalised(&plain(&format!("{error}."))),
                );
                if let (DrawingError::TooLarge { fitting, larger, .. }, Some((_, layout))) =
                    (error, &mut self.layout)
                {
                    ui.add_space(ui.available_height() / 2.0 + 3.0 * space::HUGE);
                    ui.vertical_centered(|ui| {
                        if ui.add(PushButton::plain(&format!("Draw it at 1:{fitting}"))).clicked() {
                            layout.scale = Some(*fitting);
                        }
                        if larger.is_some_and(|paper| {
                            ui.add(PushButton::plain(&format!("Draw it on {paper}"))).clicked()
                        }) {
                            (layout.paper, layout.paper_may_grow) = (*larger, false);
                        }
                    });
                }
            }
            Some(Err(cause)) => {
                widgets::empty_state(ui, icons::WARNING, "No drawing, because of a bug in Corbel", cause)
            }
            None => widgets::empty_state(ui, icons::WAITING, "Drawing…", ""),
        }
        if self.sheets.is_busy() && self.sheets.value().is_some() {
            Spinner::new().paint_at(
                ui,
                Rect::from_min_size(ui.max_rect().min + Vec2::splat(space::MEDIUM), Vec2::splat(space::ROW)),
            );
        }
    }
}

fn is_blocked(session: &Session) -> bool {
    session.evaluated.report.outputs.iter().any(|(_, flow)| flow.is_none())
}

fn settings(ui: &mut Ui, layout: &mut Layout) {
    let name = |scale: Option<f64>| scale.map_or("To fit".to_owned(), |scale| format!("1:{scale}"));
    let scales = [None].into_iter().chain(SCALES.map(Some)).map(|scale| (scale, name(scale)));
    let rect = Row::full(ui, "Scale").field;
    if let Some(scale) =
        widgets::choice(ui, rect, Id::new("scale"), "Scale", (&layout.scale, &name(layout.scale)), scales)
    {
        layout.scale = scale;
    }
    let name = |paper: Option<Paper>| paper.map_or("To suit".to_owned(), |paper| paper.to_string());
    let papers = [None].into_iter().chain(Paper::value_variants().iter().copied().map(Some));
    let current = if layout.paper_may_grow { None } else { layout.paper };
    let rect = Row::full(ui, "Paper").field;
    let papers = papers.map(|paper| (paper, name(paper)));
    if let Some(paper) =
        widgets::choice(ui, rect, Id::new("paper"), "Paper", (&current, &name(current)), papers)
    {
        (layout.paper, layout.paper_may_grow) = (Some(paper.unwrap_or_default()), paper.is_none());
    }
    for (label, text) in [("Project", &mut layout.project), ("Date", &mut layout.date)] {
        let rect = Row::full(ui, label).field;
        if let Some(typed) = EditField::text(Id::new(("title block", label)), label, text).typed(ui, rect) {
            *text = typed;
        }
    }
    Fold::closed("What is drawn").show(ui, |ui| {
        for &kind in Annotation::value_variants() {
            let mut is_shown = layout.shows(kind);
            if ui.checkbox(&mut is_shown, caption(kind)).changed() {
                layout.without.retain(|other| *other != kind);
                layout.without.extend((!is_shown).then_some(kind));
            }
        }
    });
}

fn caption(kind: Annotation) -> &'static str {
    match kind {
        Annotation::Fills => "Filled cuts",
        Annotation::Beyond => "Lines past the cut",
        Annotation::Swings => "Door swings",
        Annotation::Stairs => "Stair symbols",
        Annotation::Materials => "Hatches and materials",
        Annotation::SitePlan => "Site plan",
        Annotation::Outlines => "Regions and paths",
        Annotation::Spaces => "Names and areas",
        Annotation::Marks => "Window and door marks",
        Annotation::Dimensions => "Dimensions",
        Annotation::Levels => "Levels and ground",
        Annotation::SectionLines => "Section lines",
        Annotation::NorthArrow => "North arrow",
        Annotation::ScaleBar => "Scale bar",
        Annotation::TitleBlock => "Title block",
        Annotation::Schedules => "Schedule sheets",
    }
}
