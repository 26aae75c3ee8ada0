//! The status line.

use crate::base::words::{counted, rounded};
use crate::editor::session::{Notice, Session};
use crate::editor::theme;
use crate::editor::widgets::plain;
use eframe::egui::*;

pub fn show(ui: &mut Ui, session: &Session) {
    let evaluated = &session.evaluated;
    ui.horizontal(|ui| {
        let triangles = counted(evaluated.totals.triangles, "triangle");
        let time = evaluated.report.time.as_secs_f64() * 1e3;
        let air = evaluated.totals.air;
        let rooms = if air > 0.0 { format!(", and {} m³ of rooms", rounded(air, 0)) } else { String::new() };
        ui.label(format!(
            "{triangles}  ·  {} m³{rooms}  ·  built {} in {time:.1} ms",
            rounded(evaluated.totals.volume - air, 3),
            counted(evaluated.report.built, "mesh")
        ));
        if let Some(busy) = session.build.noticeable_wait() {
            let (what, share) = session.build.progress().unwrap_or_default();
            ui.add(ProgressBar::new(share as f32).desired_width(120.0).desired_height(10.0));
            let what = if what.is_empty() { "the model" } else { &what };
            ui.label(format!("Building {what}, {:.0} s. Esc stops it.", busy.as_secs_f64()));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| match &session.notice {
            Some(Notice::Done(text)) => {
                ui.add(Label::new(RichText::new(plain(text)).color(theme::good())).truncate())
            }
            Some(Notice::Refused(text)) => {
                ui.add(Label::new(RichText::new(plain(text)).color(theme::bad())).truncate())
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
