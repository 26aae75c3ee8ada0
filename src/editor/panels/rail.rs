//! The tools, each always in the same place.

use super::command_buttons::Clicked;
use crate::editor::commands::{Command, named};
use crate::editor::theme::{self, Icon, icons, space};
use crate::editor::widgets::{self, Landmark};
use crate::editor::workspace::Workspace;
use eframe::egui::*;

pub const WIDTH: f32 = 52.0;
const TOOL_HEIGHT: f32 = 46.0;

const TOOLS: [(&Command, Icon, &str); 10] = [
    (named("Select"), icons::SELECT, "Select"),
    (named("Draw a footprint"), icons::DRAW, "Draw"),
    (named("Draw walls"), icons::WALL, "Wall"),
    (named("Place a door"), icons::DOOR, "Door"),
    (named("Place a window"), icons::WINDOW, "Window"),
    (named("Place a stair"), icons::STAIR, "Stair"),
    (named("Paint surfaces"), icons::PAINT, "Paint"),
    (named("Tape measure"), icons::MEASURE, "Measure"),
    (named("Section plane"), icons::SECTION, "Section"),
    (named("Walk"), icons::WALK, "Walk"),
];

pub fn show(ui: &mut Ui, workspace: &Workspace) -> Clicked {
    Landmark::Tools.mark(ui.ctx());
    // A low window has room only for the icons.
    let has_labels = ui.available_height() >= (TOOL_HEIGHT + space::SMALL) * TOOLS.len() as f32 + space::HUGE;
    let size = vec2(WIDTH, if has_labels { TOOL_HEIGHT } else { space::BAR });
    ui.spacing_mut().item_spacing.y = space::TINY;
    ui.add_space(space::SMALL);
    let mut clicked = None;
    for (command, icon, label) in TOOLS {
        if command.starts_group {
            ui.add(Separator::default().shrink(space::LARGE).spacing(space::MEDIUM));
        }
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        let is_on = command.is_on(workspace) == Some(true);
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_on, command.name));
        let painter = ui.painter();
        if is_on || response.hovered() {
            let fill = if is_on { theme::on() } else { theme::control() };
            painter.rect_filled(rect.shrink2(Vec2::X * space::TINY), space::CORNER, fill);
        }
        let ink = if is_on || response.hovered() { theme::text() } else { theme::faint() };
        icon.paint_scaled(painter, rect.center_top() + Vec2::Y * space::BAR / 2.0, 1.25, theme::text());
        if has_labels {
            painter.text(
                rect.center_bottom() - Vec2::Y * space::SMALL,
                Align2::CENTER_BOTTOM,
                label,
                theme::small(),
                ink,
            );
        }
        if widgets::named_on_hover(response, command.name, &command.keys(ui.ctx())).clicked() {
            clicked = Some(command);
        }
    }
    clicked
}
