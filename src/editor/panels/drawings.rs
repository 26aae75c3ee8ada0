//! The window that shows drawings before they are written.

use super::sheet::{SheetPreview, SheetView};
use crate::base::cancel::Cancel;
use crate::editor::background::Latest;
use crate::editor::evaluation::Edition;
use crate::editor::files::Purpose;
use crate::editor::session::Session;
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};
use crate::exchange::drawing::{
    Annotation, Drawing, DrawingError, Layout, Paper, SCALES, SavedSection, Subject, View,
};
use crate::shape::{CuttingPlane, Shapes};
use clap::ValueEnum;
use eframe::egui::*;
use smol_str::SmolStr;
use std::sync::Arc;

#[derive(Default)]
pub struct DrawingsWindow {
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

impl DrawingsWindow {
    pub fn show(&mut self, ctx: &Context, workspace: &mut Workspace) {
        if !workspace.shows_drawings {
            self.sheets = Latest::default();
            return;
        }
        let session = &workspace.session;
        let cut = workspace.viewport.cutting_plane();
        self.shows_cut &= cut.is_some();
        let true_north = session.evaluated.report.true_north();
        let order = Order {
            layout: Layout { true_north, ..self.layout_for(session).clone() },
            cut: cut.filter(|_| self.shows_cut),
            saved: session.file().saved_sections(),
        };
        self.sheets.update(ctx, (session.evaluated.edition(), order.clone()), || {
            let outputs = session.evaluated.report.shapes();
            move |cancel: &Cancel| order.carry_out(outputs, cancel)
        });
        let mut is_open = true;
        let room = ctx.content_rect().shrink(48.0);
        let window = Window::new("Drawings").open(&mut is_open).collapsible(false).resizable(true);
        window
            .default_pos(room.min)
            .default_size(room.size().min(vec2(1100.0, 740.0)) - vec2(0.0, 30.0))
            .show(ctx, |ui| {
                Panel::left("sheets").resizable(false).exact_size(190.0).show(ui, |ui| {
                    Panel::bottom("saving").show(ui, |ui| self.saving(ui, workspace));
                    ScrollArea::vertical().show(ui, |ui| {
                        self.choices(ui, cut.is_some());
                        ui.separator();
                        settings(ui, self.layout_for(&workspace.session));
                    });
                });
                CentralPanel::default().show(ui, |ui| self.preview(ui, &workspace.session));
            });
        workspace.shows_drawings = is_open;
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
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.shows_cut, false, "Whole set");
            let cut = ui.add_enabled(has_cut, Button::selectable(self.shows_cut, "Section plane"));
            self.shows_cut |=
                cut.on_disabled_hover_text("Turn on the view's section plane first, with C.").clicked();
        });
        let drawings = self.ready().map(|sheets| sheets.drawings.clone()).unwrap_or_default();
        for (index, drawing) in drawings.iter().enumerate() {
            let is_shown = index == self.sheet.min(drawings.len() - 1);
            if ui.add(Button::selectable(is_shown, &drawing.title).truncate()).clicked() {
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
        ui.add_space(4.0);
        let offers = [
            ("Save the set as PDF…", drawings.to_vec(), Purpose::Set),
            ("Save this sheet…", shown, Purpose::Sheet),
        ];
        for (label, drawings, purpose) in offers.into_iter().skip(usize::from(self.shows_cut)) {
            if ui.add_enabled(!drawings.is_empty(), Button::new(label)).clicked() {
                workspace.files.drawings = drawings;
                workspace.files.ask(purpose, &workspace.session);
            }
        }
    }

    fn preview(&mut self, ui: &mut Ui, session: &Session) {
        let refusal = |ui: &mut Ui, cause: &str| _ = ui.colored_label(theme::bad(), widgets::plain(cause));
        if is_blocked(session) {
            refusal(ui, "An error blocks an output, so the drawings lack it.");
        }
        match self.sheets.value() {
            Some(Ok(Ok(sheets))) => {
                sheets.warnings.iter().for_each(|warning| _ = ui.weak(format!("Note: {warning}.")));
                let index = self.sheet.min(sheets.drawings.len() - 1);
                self.view.show(ui, &sheets.drawings[index], &sheets.previews[index]);
            }
            Some(Ok(Err(error))) => {
                refusal(ui, &format!("No drawing: {error}."));
                if let (DrawingError::TooLarge { fitting, larger, .. }, Some((_, layout))) =
                    (error, &mut self.layout)
                {
                    if ui.button(format!("Draw it at 1:{fitting}")).clicked() {
                        layout.scale = Some(*fitting);
                    }
                    if larger.is_some_and(|paper| ui.button(format!("Draw it on {paper}")).clicked()) {
                        (layout.paper, layout.paper_may_grow) = (*larger, false);
                    }
                }
            }
            Some(Err(cause)) => refusal(ui, &format!("No drawing, because of a bug in Corbel: {cause}.")),
            None => {}
        }
        if self.sheets.is_busy() {
            Spinner::new()
                .paint_at(ui, Rect::from_min_size(ui.max_rect().min + vec2(8.0, 8.0), Vec2::splat(20.0)));
        }
    }
}

fn is_blocked(session: &Session) -> bool {
    session.evaluated.report.outputs.iter().any(|(_, flow)| flow.is_none())
}

fn settings(ui: &mut Ui, layout: &mut Layout) {
    let name =
        |scale: Option<f64>| scale.map_or("Largest that fits".to_owned(), |scale| format!("1:{scale}"));
    Grid::new("settings").num_columns(2).show(ui, |ui| {
        let label = ui.label("Scale");
        let scales = ComboBox::from_id_salt("scale").selected_text(name(layout.scale)).show_ui(ui, |ui| {
            for scale in [None].into_iter().chain(SCALES.map(Some)) {
                ui.selectable_value(&mut layout.scale, scale, name(scale));
            }
        });
        scales.response.labelled_by(label.id);
        ui.end_row();
        let label = ui.label("Paper");
        let name = |paper: Option<Paper>| paper.map_or("To suit".to_owned(), |paper| paper.to_string());
        let mut chosen = layout.paper.filter(|_| !layout.paper_may_grow);
        let papers = ComboBox::from_id_salt("paper").selected_text(name(chosen)).show_ui(ui, |ui| {
            for paper in [None].into_iter().chain(Paper::value_variants().iter().copied().map(Some)) {
                ui.selectable_value(&mut chosen, paper, name(paper));
            }
        });
        (layout.paper, layout.paper_may_grow) = (Some(chosen.unwrap_or_default()), chosen.is_none());
        papers.response.labelled_by(label.id);
        for (label, text) in [("Project", &mut layout.project), ("Date", &mut layout.date)] {
            ui.end_row();
            let label = ui.label(label);
            ui.text_edit_singleline(text).labelled_by(label.id);
        }
    });
    CollapsingHeader::new("What is drawn").show(ui, |ui| {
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
