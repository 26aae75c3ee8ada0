//! What can be done with the selection: in the strip along the foot of the view, and in the model's menu.

use super::swatches;
use crate::document::Wire;
use crate::editor::building::offers::{self, Addition};
use crate::editor::building::painting;
use crate::editor::canvas::Link;
use crate::editor::commands::{self, Command, Menu, named};
use crate::editor::edits::nodes;
use crate::editor::session::{Session, Widening};
use crate::editor::workspace::Workspace;
use eframe::egui::*;

const WIDENINGS: [(Widening, &Command); 5] = [
    (Widening::Column, named("Whole column")),
    (Widening::Side, named("Whole side")),
    (Widening::Storey, named("Whole storey")),
    (Widening::OtherStoreys, named("Other storeys")),
    (Widening::All, named("All of them")),
];
/// The strip leaves these to the menu.
const RARE: [&Command; 1] = [named("Make a filter")];
const ANYWHERE: [&Command; 3] = [named("Draw a footprint"), named("Draw walls"), named("Frame everything")];

/// What has been clicked among the entries.
#[derive(Default)]
struct Chosen {
    addition: Option<Addition>,
    command: Option<&'static Command>,
}

impl Chosen {
    fn offers(&mut self, ui: &mut Ui, offers: Vec<offers::Offer>) {
        for offer in offers {
            if ui.button(RichText::new(format!("+ {}", offer.name)).strong()).clicked() {
                self.addition = Some(offer.addition);
            }
        }
    }

    fn commands(&mut self, ui: &mut Ui, commands: impl IntoIterator<Item = &'static Command>) {
        for command in commands {
            if ui.button(command.name).on_hover_text(command.tooltip(ui.ctx())).clicked() {
                self.command = Some(command);
            }
        }
    }

    fn widenings(&mut self, ui: &mut Ui, session: &Session) {
        for (widening, command) in WIDENINGS.into_iter().filter(|(_, command)| command.is_possible(session)) {
            let is_on = session.picked().is_some_and(|picked| picked.widening == Some(widening));
            if ui
                .add(Button::new(command.name).selected(is_on))
                .on_hover_text(command.tooltip(ui.ctx()))
                .clicked()
            {
                self.command = Some(command);
            }
        }
    }

    fn carry_out(self, workspace: &mut Workspace, at: Pos2) -> Option<&'static Command> {
        if let Some((addition, wire)) = self.addition.zip(workspace.session.selected_wire()) {
            workspace.add(addition, at, &Link::After(wire));
        }
        self.command
    }
}

fn possible(session: &Session) -> impl Iterator<Item = &'static Command> + use<'_> {
    commands::in_menu(Menu::Items).filter(|command| command.is_possible(session))
}

fn can_widen(session: &Session) -> bool {
    WIDENINGS.iter().any(|(_, command)| command.is_possible(session))
}

pub fn strip(ui: &Ui, workspace: &mut Workspace) -> Option<&'static Command> {
    let session = &mut workspace.session;
    let is_free =
        session.typed.path.is_some() && !workspace.viewport.has_tool() && workspace.model_menu.is_none();
    let wire = session.selected_wire().filter(|_| is_free)?;
    let map = session.selected_map();
    let mut fitting = if map.is_some() { Vec::new() } else { offers::offers(session, &wire) };
    let commands: Vec<_> =
        possible(session).filter(|own| !RARE.iter().any(|rare| rare.name == own.name)).collect();
    // Steps are taken from the left, so the next one stays where it is.
    let view = workspace.viewport.projection().rect;
    let foot = view.right_bottom() - vec2(8.0, 8.0);
    let mut chosen = Chosen::default();
    let row = |name: &str, foot: Pos2, contents: &mut dyn FnMut(&mut Ui)| {
        let area = Area::new(Id::new(name)).pivot(Align2::RIGHT_BOTTOM).fixed_pos(foot).fade_in(false);
        area.show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(4).show(ui, |ui| ui.horizontal(contents))
        });
    };
    if !fitting.is_empty() || !commands.is_empty() || map.is_some() {
        row("next steps", foot, &mut |ui| {
            map.iter().for_each(|map| study(ui, session, map));
            chosen.offers(ui, std::mem::take(&mut fitting));
            chosen.commands(ui, commands.iter().copied());
        });
    }
    if can_widen(session) {
        row("widenings", view.right_top() + vec2(-8.0, 38.0), &mut |ui| {
            ui.weak("Select");
            chosen.widenings(ui, session);
        });
    }
    chosen.carry_out(workspace, foot)
}

pub fn menu(ctx: &Context, workspace: &mut Workspace) -> Option<&'static Command> {
    let at = workspace.model_menu?;
    let session = &workspace.session;
    let mut is_open = true;
    let mut chosen = Chosen::default();
    let popup = Popup::new(Id::new("model menu"), ctx.clone(), at, LayerId::background())
        .kind(PopupKind::Menu)
        .open_bool(&mut is_open);
    popup.style(containers::menu::menu_style).layout(Layout::top_down_justified(Align::Min)).show(|ui| {
        if let Some(wire) = session.selected_wire().filter(|_| session.typed.path.is_some()) {
            chosen.offers(ui, offers::offers(session, &wire));
            if let Some(subject) = painting::subject(session) {
                ui.menu_button("Paint", |ui| {
                    ui.set_width(260.0);
                    ui.weak(format!("Paints {subject}."));
                    chosen.addition =
                        swatches::show(ui, |_| false).map(Addition::Material).or(chosen.addition.take());
                });
            }
            chosen.commands(ui, possible(session));
            ui.separator();
            if can_widen(session) {
                ui.weak("Select");
                chosen.widenings(ui, session);
                ui.separator();
            }
        }
        chosen.commands(ui, ANYWHERE);
    });
    workspace.model_menu = is_open.then_some(at);
    chosen.carry_out(workspace, at)
}

fn study(ui: &mut Ui, session: &mut Session, map: &Wire) {
    let context = session.graph().node(&map.node).and_then(|node| node.get("context"));
    if context.is_none_or(|context| context.wires().is_empty()) {
        ui.label("The shapes shade each other. Wire what else casts shade to “context”.");
    }
    let label = match session.output_of(map) {
        Some(name) => format!("Remove the output “{name}”"),
        None => "Show the map".to_owned(),
    };
    if ui.button(label).clicked() {
        nodes::toggle_output(session, map);
    }
}
