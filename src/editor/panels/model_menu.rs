//! What a right click on the model offers.

use super::command_buttons::Clicked;
use super::swatches;
use crate::editor::building::offers::{self, Addition};
use crate::editor::building::painting;
use crate::editor::canvas::Link;
use crate::editor::commands::{self, Command, Menu, named};
use crate::editor::theme::space;
use crate::editor::widgets;
use crate::editor::workspace::Workspace;
use eframe::egui::*;

const ANYWHERE: [&Command; 3] = [named("Draw a footprint"), named("Draw walls"), named("Frame everything")];
const SWATCHES_WIDTH: f32 = 244.0;

pub fn show(ctx: &Context, workspace: &mut Workspace) -> Clicked {
    let place = workspace.model_menu?;
    let mut at = Some(place);
    let mut addition = None;
    let clicked = widgets::menu_at(ctx, Id::new("model menu"), &mut at, |ui| {
        addition = additions(ui, workspace);
        let possible =
            |menu| commands::in_menu(menu).filter(|command| command.is_possible(&workspace.session));
        let mut clicked = None;
        for group in
            [Vec::from_iter(possible(Menu::Items)), Vec::from_iter(possible(Menu::Widening)), ANYWHERE.into()]
        {
            if !group.is_empty() && ui.cursor().top() > ui.max_rect().top() {
                ui.separator();
            }
            clicked = group
                .into_iter()
                .fold(clicked, |clicked, command| commands::entry(ui, command, workspace).or(clicked));
        }
        clicked
    });
    workspace.model_menu = at;
    if let Some((addition, wire)) = addition.zip(workspace.session.selected_wire()) {
        workspace.add(addition, place, &Link::After(wire));
    }
    clicked?
}

fn additions(ui: &mut Ui, workspace: &Workspace) -> Option<Addition> {
    let session = &workspace.session;
    let wire = session.selected_wire()?;
    session.typed.path.as_ref()?;
    let mut chosen = None;
    for offer in offers::offers(session, &wire) {
        if ui.button(format!("Add {}", offer.name)).clicked() {
            chosen = Some(offer.addition);
        }
    }
    if let Some(subject) = painting::subject(session) {
        widgets::submenu(ui, "Paint", |ui| {
            ui.set_width(SWATCHES_WIDTH);
            widgets::caption(ui, format!("Paints {subject}."));
            ui.add_space(space::SMALL);
            let colour = painting::shared_colour(session);
            if let Some(swatch) = swatches::show(ui, |swatch| Some(swatch.colour) == colour) {
                chosen = Some(Addition::Material(swatch));
            }
        });
    }
    chosen
}
