//! The model's tab: the viewport, and what lies over it.

use super::command_buttons::{self, Clicked};
use super::{model_menu, tutorial, view_bar};
use crate::editor::building::painting;
use crate::editor::building::rooms::Room;
use crate::editor::commands::{Command, named};
use crate::editor::theme::{self, space};
use crate::editor::viewport::{Graphics, ViewportRequest};
use crate::editor::widgets::{self, PushButton};
use crate::editor::workspace::Workspace;
use eframe::egui::*;

const HOUSE: &Command = named("Start a house");
const OTHER_STARTS: [&Command; 2] = [named("Draw a footprint"), named("Add a node…")];

pub fn show(ui: &mut Ui, workspace: &mut Workspace, graphics: &mut dyn Graphics) -> Clicked {
    tutorial::show(ui, &mut workspace.tutorial);
    view_bar::show(ui, &mut workspace.viewport, &mut workspace.session);
    match workspace.viewport.show(ui, &mut workspace.session, graphics) {
        Some(ViewportRequest::Drawn(outline)) => workspace.add_outline(outline),
        Some(ViewportRequest::Place(offer, place)) => {
            workspace.place(offer, place, workspace.drop_point(ui.ctx()))
        }
        Some(ViewportRequest::Paint(swatch)) => painting::apply(&mut workspace.session, swatch),
        Some(ViewportRequest::Menu(at)) => workspace.model_menu = Some(at),
        Some(ViewportRequest::Reveal) => {
            workspace.show_selected_node();
            if Room::picked(&workspace.session).is_some_and(|room| room.name().is_empty()) {
                widgets::open_field(ui.ctx(), widgets::room_name_field());
            }
        }
        None => {}
    }
    model_menu::show(ui.ctx(), workspace).or_else(|| first_steps(ui.ctx(), workspace))
}

/// What to do with an empty graph.
fn first_steps(ctx: &Context, workspace: &Workspace) -> Clicked {
    const WIDTH: f32 = 240.0;
    let is_led = workspace.viewport.has_tool() || workspace.tutorial.is_some() || workspace.palette.is_some();
    if is_led || workspace.session.graph().nodes().next().is_some() {
        return None;
    }
    let middle = workspace.viewport.projection().rect.center();
    let card = |ui: &mut Ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = space::MEDIUM;
        ui.heading("Nothing here yet");
        ui.weak("Begin with a house and change it, or draw the outline of your own.");
        let size = vec2(WIDTH, space::BAR);
        let house =
            command_buttons::button(ui, workspace, HOUSE, PushButton::primary(HOUSE.name).at_least(size));
        OTHER_STARTS.into_iter().fold(house, |clicked, command| {
            let response = ui.add(
                PushButton::plain(command.name).named(&format!("Begin: {}", command.name)).at_least(size),
            );
            response.clicked().then_some(command).or(clicked)
        })
    };
    let area =
        Area::new(Id::new("first steps")).pivot(Align2::CENTER_CENTER).fixed_pos(middle).fade_in(false);
    area.show(ctx, |ui| theme::floating(ui.style()).inner_margin(space::HUGE).show(ui, card).inner).inner
}
