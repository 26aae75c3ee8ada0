//! The list of problems.

use crate::base::words::counted;
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets::{heading, plain};
use crate::engine::{Problem, Severity};
use eframe::egui::*;
use smol_str::SmolStr;

const MOST_LISTED: usize = 50;

/// Gives the node of the problem that was clicked.
pub fn show(ui: &mut Ui, session: &mut Session) -> Option<SmolStr> {
    let problems = folded(session);
    let mut clicked = None;
    if !problems.is_empty() {
        ui.separator();
        heading(ui, "Problems");
    }
    for problem in problems.into_iter().take(MOST_LISTED) {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if problem.severity == Severity::Warning && dismiss_button(ui).clicked() {
                session.dismiss(&problem);
            }
            let text = RichText::new(plain(&problem.to_string())).color(theme::severity(problem.severity));
            let label = ui.vertical(|ui| ui.add(Label::new(text).wrap().sense(Sense::CLICK))).inner;
            if label.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                clicked = problem.node;
            }
        });
    }
    let dismissed =
        session.evaluated.focus().problems.iter().filter(|problem| session.is_dismissed(problem)).count();
    if dismissed > 0 && ui.small_button(format!("Show {}", counted(dismissed, "dismissed warning"))).clicked()
    {
        session.dismissed.clear();
    }
    clicked
}

fn dismiss_button(ui: &mut Ui) -> Response {
    const LABEL: &str = "Dismiss the warning";
    let response = ui.add(Button::new("🗙").frame(false));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, LABEL));
    response.on_hover_text(LABEL)
}

/// A run of problems that differ only in their item becomes one, with a count.
pub fn folded(session: &Session) -> Vec<Problem> {
    let problems: Vec<Problem> = session.problems().cloned().collect();
    let are_alike = |a: &Problem, b: &Problem| a.node == b.node && a.cause() == b.cause();
    let fold = |run: &[Problem]| match run {
        [only] => only.clone(),
        _ => Problem {
            message: format!("{} ({})", run[0].cause(), counted(run.len(), "item")),
            ..run[0].clone()
        },
    };
    problems.chunk_by(are_alike).map(fold).collect()
}
