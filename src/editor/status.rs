//! The status line, and the list of problems.

use super::session::{Notice, Session};
use super::{parameters::heading, theme};
use crate::base::words::{counted, rounded};
use eframe::egui::*;
use smol_str::SmolStr;
use std::time::Duration;

/// A shorter wait is not worth a flicker.
pub const NOTICEABLE: Duration = Duration::from_millis(200);

pub fn line(ui: &mut Ui, session: &Session) {
    let baked = &session.baked;
    ui.horizontal(|ui| {
        let (triangles, time) =
            (counted(baked.totals.triangles, "triangle"), baked.report.time.as_secs_f64() * 1e3);
        ui.label(format!(
            "{triangles}  ·  {} m³  ·  built {} in {time:.1} ms",
            rounded(baked.totals.volume, 3),
            counted(baked.report.built, "mesh")
        ));
        if let Some(busy) = session.busy_for().filter(|busy| *busy > NOTICEABLE) {
            let (what, share) = session.progress().unwrap_or_default();
            ui.add(ProgressBar::new(share as f32).desired_width(120.0).desired_height(10.0));
            ui.label(format!("Building {what}, {:.0} s. Esc stops it.", busy.as_secs_f64()));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| match &session.notice {
            Some(Notice::Done(text)) => {
                ui.add(Label::new(RichText::new(text).color(theme::good())).truncate())
            }
            Some(Notice::Refused(text)) => {
                ui.add(Label::new(RichText::new(text).color(theme::bad())).truncate())
            }
            None => ui.add(
                Label::new(
                    RichText::new("Tab adds a node  ·  D draws  ·  O makes an output  ·  F1 lists the keys")
                        .weak(),
                )
                .truncate(),
            ),
        });
    });
}

/// Gives the node of the problem that was clicked.
pub fn problems(ui: &mut Ui, session: &Session) -> Option<SmolStr> {
    let (problems, mut clicked) = (&session.baked.focus().problems, None);
    if !problems.is_empty() {
        ui.separator();
        heading(ui, "Problems");
    }
    for problem in problems.iter().take(50) {
        let text = RichText::new(problem.to_string()).color(theme::severity(problem.severity));
        if ui.add(Label::new(text).sense(Sense::CLICK)).on_hover_cursor(CursorIcon::PointingHand).clicked() {
            clicked = problem.node.clone();
        }
    }
    clicked
}
