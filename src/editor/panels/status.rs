//! The line along the bottom: a switch for each tab, what has just happened, and the model's figures.

use super::command_buttons::{self, Clicked};
use super::inspector::folded_problems;
use crate::base::words::{capitalised, counted};
use crate::editor::commands::{Command, named};
use crate::editor::dock::Pane;
use crate::editor::session::{Notice, Session};
use crate::editor::theme::{self, Icon, icons, space};
use crate::editor::widgets::{self, PushButton};
use crate::editor::wording::{figure, plain};
use crate::editor::workspace::Workspace;
use eframe::egui::*;

const SWITCHES: [(Pane, &Command); 5] = [
    (Pane::Graph, named("Graph")),
    (Pane::Schedule, named("Schedule")),
    (Pane::Drawings, named("Drawings")),
    (Pane::Options, named("Options side by side")),
    (Pane::Changes, named("Changes since the last save")),
];

pub fn show(ui: &mut Ui, workspace: &mut Workspace) -> Clicked {
    let ui = &mut widgets::within(ui, ui.max_rect());
    let mut clicked = None;
    ui.spacing_mut().item_spacing.x = space::TINY;
    for &(pane, command) in if workspace.shows_welcome { &[][..] } else { &SWITCHES } {
        let switch = PushButton::quiet(pane.title()).with_icon(pane.icon());
        clicked = command_buttons::button(ui, workspace, command, switch).or(clicked);
    }
    ui.add_space(space::HUGE);
    ui.spacing_mut().item_spacing.x = space::SMALL;
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.add_space(space::MEDIUM);
        problem_count(ui, &mut workspace.session);
        news(ui, workspace);
    });
    clicked
}

fn problem_count(ui: &mut Ui, session: &mut Session) {
    let problems = folded_problems(session);
    let Some(worst) = problems.iter().map(|problem| problem.severity).max() else { return };
    let text = counted(problems.len(), "problem");
    let count = told(ui, icons::of_severity(worst), theme::severity(worst), &text, Sense::click());
    count.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Show {text}")));
    if count.on_hover_cursor(CursorIcon::PointingHand).clicked() {
        // With nothing selected, the problems head the inspector.
        session.selection.clear();
    }
    ui.add_space(space::LARGE);
}

/// The progress of a slow build, and a notice or else the figures.
fn news(ui: &mut Ui, workspace: &Workspace) {
    let session = &workspace.session;
    let wait = session.build.noticeable_wait();
    if let Some(wait) = wait {
        let (what, share) = session.build.progress().unwrap_or_default();
        let what = if what.is_empty() { "the model" } else { &what };
        let bar = ProgressBar::new(share as f32).fill(theme::faint());
        ui.add(bar.desired_width(120.0).desired_height(space::SMALL));
        ui.label(format!("Building {what}, {:.0} s. Esc stops it.", wait.as_secs_f64()));
    }
    match &session.notice {
        Some(Notice::UnderWay(text)) => _ = told(ui, icons::WAITING, theme::text(), text, Sense::hover()),
        Some(Notice::Done(text)) => _ = told(ui, icons::GOOD, theme::good(), text, Sense::hover()),
        Some(Notice::Refused(text)) => _ = told(ui, icons::BAD, theme::bad(), text, Sense::hover()),
        None if wait.is_some() => {}
        None => {
            let figures = figures(session, workspace.canvas.shows_timings);
            ui.add(Label::new(RichText::new(figures).weak()).truncate());
        }
    }
}

fn told(ui: &mut Ui, icon: Icon, colour: Color32, text: &str, sense: Sense) -> Response {
    let room = vec2(ui.available_width() - Icon::SIZE - space::MEDIUM, ui.available_height());
    let label = Label::new(RichText::new(capitalised(&plain(text))).color(colour)).truncate().sense(sense);
    let response = ui.allocate_ui(room, |ui| ui.add(label)).inner;
    let (_, rect) = ui.allocate_space(Vec2::splat(Icon::SIZE));
    icon.paint(ui.painter(), rect.center(), colour);
    response
}

fn figures(session: &Session, shows_timings: bool) -> String {
    let evaluated = &session.evaluated;
    let totals = &evaluated.totals;
    let mut figures = Vec::new();
    if totals.triangles > 0 {
        figures.push(counted(totals.triangles, "triangle"));
        figures.push(format!("{} m³ of material", figure(totals.volume - totals.air)));
    }
    if shows_timings {
        let time = evaluated.report.time.as_secs_f64() * 1e3;
        figures.push(format!("built {} in {time:.1} ms", counted(evaluated.report.built, "mesh")));
    }
    figures.join("  ·  ")
}
