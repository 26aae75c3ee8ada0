//! The list of problems.

use crate::base::words::counted;
use crate::editor::dock::Pane;
use crate::editor::session::Session;
use crate::editor::theme::{Icon, icons};
use crate::editor::widgets::{self, PushButton};
use crate::editor::workspace::Workspace;
use crate::engine::{Problem, Severity};
use eframe::egui::*;

const MOST_LISTED: usize = 50;

/// Those of the selected node come first. A click on one goes to its node.
pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let mut problems = folded(&workspace.session);
    let selected = workspace.session.selected();
    problems.sort_by_key(|problem| problem.node != selected);
    if !problems.is_empty() {
        widgets::heading(ui, "Problems");
    }
    for (index, problem) in problems.into_iter().take(MOST_LISTED).enumerate() {
        ui.push_id(index, |ui| row(ui, workspace, problem));
    }
    let session = &mut workspace.session;
    let dismissed =
        session.evaluated.focus().problems.iter().filter(|problem| session.is_dismissed(problem)).count();
    if dismissed > 0
        && ui.add(PushButton::plain(&format!("Show {}", counted(dismissed, "dismissed warning")))).clicked()
    {
        session.dismissed.clear();
    }
}

fn row(ui: &mut Ui, workspace: &mut Workspace, problem: Problem) {
    let right = ui.max_rect().right();
    ui.set_max_width(ui.available_width() - Icon::SIZE);
    let is_own = problem.node.is_some() && problem.node == workspace.session.selected();
    let text = if is_own { problem.message.clone() } else { problem.to_string() };
    let message = widgets::message(ui, problem.severity, &text);
    let whole = message.rect.with_max_x(right);
    let end = Align2::RIGHT_TOP.align_size_within_rect(Vec2::splat(Icon::SIZE), whole);
    if let Some(node) = &problem.node {
        let link = ui.interact(message.rect, message.id.with("go"), Sense::click());
        link.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Go to {node}")));
        if link.on_hover_cursor(CursorIcon::PointingHand).clicked() {
            workspace.dock().show(Pane::Graph);
            workspace.go_to_node(node.clone());
        }
    }
    if problem.severity == Severity::Warning
        && widgets::hover_button(
            ui,
            end,
            ui.rect_contains_pointer(whole),
            icons::CLOSE,
            "Dismiss the warning",
        )
        .clicked()
    {
        workspace.session.dismiss(&problem);
    }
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
