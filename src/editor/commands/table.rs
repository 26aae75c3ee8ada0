//! Every command, in the order of its menu. An effect too long for its entry follows the table.

use super::command::{Clipboard, Command, Menu};
use crate::document::Wire;
use crate::editor::building::fittings::Fittings;
use crate::editor::building::rooms::Room;
use crate::editor::building::sketching::{self, SketchKind};
use crate::editor::building::{filters, floors, picking, removing, stairs};
use crate::editor::canvas::{self, Link};
use crate::editor::edits::{clipboard, grouping, materials, nodes, repeating, ungrouping};
use crate::editor::files::{Leaving, Purpose};
use crate::editor::session::{Session, Widening};
use crate::editor::workspace::{Pane, Workspace};
use crate::editor::{theme, widgets};
use crate::node::Handle;
use crate::render::Viewpoint;
use crate::shape::Class;
use eframe::egui::{Context, Key, Modifiers, ViewportCommand};
use smol_str::SmolStr;

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
/// Command, on a Mac.
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

pub const COMMANDS: &[Command] = &[
    Command::new(Menu::File, "New")
        .key(CTRL, Key::N)
        .does(|workspace, _| workspace.files.leave(Leaving::New, &mut workspace.session)),
    Command::new(Menu::File, "Open…")
        .key(CTRL, Key::O)
        .keeping_welcome()
        .does(|workspace, _| workspace.files.leave(Leaving::Open, &mut workspace.session)),
    Command::new(Menu::File, "Save")
        .key(CTRL, Key::S)
        .does(|workspace, _| workspace.files.save(None, &mut workspace.session)),
    Command::new(Menu::File, "Save as…")
        .key(CTRL_SHIFT, Key::S)
        .does(|workspace, _| workspace.files.ask(Purpose::Save(None), &workspace.session)),
    Command::new(Menu::File, "Import…")
        .key(CTRL, Key::I)
        .keeping_welcome()
        .does(|workspace, _| workspace.files.ask(Purpose::Import, &workspace.session)),
    Command::new(Menu::File, "Use a library…")
        .does(|workspace, _| workspace.files.ask(Purpose::Library, &workspace.session)),
    Command::new(Menu::File, "Export…")
        .key(CTRL, Key::E)
        .does(|workspace, _| workspace.files.ask(Purpose::Export, &workspace.session)),
    Command::new(Menu::File, "Export a picture…")
        .key(CTRL_SHIFT, Key::E)
        .does(|workspace, _| workspace.files.ask(Purpose::Picture, &workspace.session)),
    Command::new(Menu::File, "Drawings…")
        .key(CTRL, Key::P)
        .does(|workspace, _| workspace.shows_drawings ^= true),
    Command::new(Menu::File, "Repeat the last export")
        .key(PLAIN, Key::F6)
        .does(|workspace, _| workspace.files.export_again(&mut workspace.session)),
    Command::new(Menu::File, "Quit")
        .key(CTRL, Key::Q)
        .does(|workspace, _| workspace.files.leave(Leaving::Quit, &mut workspace.session)),
    Command::new(Menu::Edit, "Undo")
        .key(CTRL, Key::Z)
        .when(|session| session.history().can_undo())
        .does(|workspace, _| workspace.session.undo()),
    Command::new(Menu::Edit, "Redo")
        .key(CTRL_SHIFT, Key::Z)
        .or_key(CTRL, Key::Y)
        .when(|session| session.history().can_redo())
        .does(|workspace, _| workspace.session.redo()),
    Command::new(Menu::Edit, "Cut").key(CTRL, Key::X).heard_as(Clipboard::Cut).when(any_selected).does(cut),
    Command::new(Menu::Edit, "Copy")
        .key(CTRL, Key::C)
        .heard_as(Clipboard::Copy)
        .when(any_selected)
        .does(copy),
    Command::new(Menu::Edit, "Paste")
        .key(CTRL, Key::V)
        .heard_as(Clipboard::Paste)
        .does(|_, ctx| ctx.send_viewport_cmd(ViewportCommand::RequestPaste)),
    Command::new(Menu::Edit, "Add a node…").key(PLAIN, Key::Tab).does(add_node),
    Command::new(Menu::Edit, "Find a node…")
        .key(CTRL, Key::F)
        .does(|workspace, ctx| workspace.open_palette(workspace.drop_point(ctx), Link::Find)),
    Command::new(Menu::Edit, "Select all")
        .key(CTRL, Key::A)
        .does(|workspace, _| workspace.session.select_all()),
    Command::new(Menu::Edit, "Add a note, or a frame").key(PLAIN, Key::N).does(add_note),
    Command::new(Menu::Edit, "Tidy the layout")
        .key(PLAIN, Key::L)
        .does(|workspace, _| workspace.canvas.tidy(&mut workspace.session)),
    Command::new(Menu::Node, "Output, or not").key(PLAIN, Key::O).when(one_selected).does(toggle_output),
    Command::new(Menu::Node, "Preview, or not").key(PLAIN, Key::P).when(one_selected).does(toggle_preview),
    Command::new(Menu::Node, "Bypass, or not")
        .key(PLAIN, Key::B)
        .when(any_selected)
        .does(|workspace, _| nodes::toggle_bypass(&mut workspace.session)),
    Command::new(Menu::Node, "Rename").key(PLAIN, Key::F2).when(one_selected).does(rename),
    Command::new(Menu::Node, "Paint with a picture…")
        .when(|session| materials::selected_paint(session).is_some())
        .does(|workspace, _| workspace.files.ask(Purpose::Texture, &workspace.session)),
    Command::new(Menu::Node, "Duplicate").key(CTRL, Key::D).when(any_selected).does(duplicate),
    Command::new(Menu::Node, "Delete")
        .key(PLAIN, Key::Delete)
        .or_key(PLAIN, Key::Backspace)
        .when(any_selected)
        .does(|workspace, _| removing::delete(&mut workspace.session)),
    Command::new(Menu::Node, "Delete and reconnect")
        .key(PLAIN, Key::X)
        .when(any_selected)
        .does(|workspace, _| nodes::dissolve(&mut workspace.session)),
    Command::new(Menu::Node, "Make a group").key(CTRL, Key::G).when(any_selected).does(|workspace, _| {
        grouping::group_selection(&mut workspace.session, &workspace.canvas.positions())
    }),
    Command::new(Menu::Node, "Run this for each…").key(PLAIN, Key::E).when(any_selected).does(run_for_each),
    Command::new(Menu::Node, "Ungroup")
        .key(CTRL_SHIFT, Key::G)
        .when(call_selected)
        .does(|workspace, _| ungrouping::ungroup(&mut workspace.session, &workspace.canvas.positions())),
    Command::new(Menu::Node, "Enter the group")
        .key(PLAIN, Key::I)
        .when(call_selected)
        .does(|workspace, _| workspace.session.enter_group()),
    Command::new(Menu::Node, "Leave the group")
        .key(PLAIN, Key::U)
        .when(|session| !session.trail().is_empty())
        .does(|workspace, _| workspace.session.leave_group()),
    Command::new(Menu::Items, "Flip the swing")
        .key(SHIFT, Key::F)
        .when(|session| can_flip(session, Handle::Opens))
        .does(|workspace, _| flip(workspace, Handle::Opens)),
    Command::new(Menu::Items, "Flip the hinges")
        .when(|session| can_flip(session, Handle::Hand))
        .does(|workspace, _| flip(workspace, Handle::Hand)),
    Command::new(Menu::Items, "Turn the stair")
        .when(|session| stairs::selected_line(session).is_some())
        .does(|workspace, _| stairs::turn(&mut workspace.session)),
    Command::new(Menu::Items, "Name the room")
        .when(|session| Room::picked(session).is_some())
        .does(|_, ctx| widgets::open_field(ctx, widgets::room_name_field())),
    Command::new(Menu::Items, "Edit the plan")
        .key(SHIFT, Key::E)
        .when(|session| sketching::plan_behind(session).is_some())
        .does(|workspace, _| select(workspace, sketching::plan_behind)),
    Command::new(Menu::Items, "Edit the outline")
        .when(|session| sketching::outline_behind(session).is_some())
        .does(|workspace, _| select(workspace, sketching::outline_behind)),
    Command::new(Menu::Items, "Remove")
        .when(removing::can_remove)
        .does(|workspace, _| removing::delete(&mut workspace.session)),
    Command::new(Menu::Items, "Make a filter")
        .key(PLAIN, Key::K)
        .when(|session| session.picked().is_some())
        .does(filter_picked),
    Command::new(Menu::Widening, "Whole column")
        .key(SHIFT, Key::V)
        .when(|session| picking::can_widen(session, Widening::Column))
        .does(|workspace, _| picking::widen(&mut workspace.session, Some(Widening::Column))),
    Command::new(Menu::Widening, "Whole side")
        .key(SHIFT, Key::S)
        .when(|session| picking::can_widen(session, Widening::Side))
        .does(|workspace, _| picking::widen(&mut workspace.session, Some(Widening::Side))),
    Command::new(Menu::Widening, "Whole storey")
        .key(SHIFT, Key::H)
        .when(|session| picking::can_widen(session, Widening::Storey))
        .does(|workspace, _| picking::widen(&mut workspace.session, Some(Widening::Storey))),
    Command::new(Menu::Widening, "Other storeys")
        .key(SHIFT, Key::O)
        .when(|session| picking::can_widen(session, Widening::OtherStoreys))
        .does(|workspace, _| picking::widen(&mut workspace.session, Some(Widening::OtherStoreys))),
    Command::new(Menu::Widening, "All of them")
        .key(SHIFT, Key::A)
        .when(|session| picking::can_widen(session, Widening::All))
        .does(|workspace, _| picking::widen(&mut workspace.session, Some(Widening::All))),
    Command::new(Menu::Draw, "Draw a footprint")
        .key(PLAIN, Key::D)
        .does(|workspace, _| workspace.sketch(SketchKind::Footprint)),
    Command::new(Menu::Draw, "Draw walls")
        .key(SHIFT, Key::W)
        .does(|workspace, _| workspace.sketch(SketchKind::Wall)),
    Command::new(Menu::Draw, "Draw a path")
        .key(SHIFT, Key::D)
        .does(|workspace, _| workspace.sketch(SketchKind::Path)),
    Command::new(Menu::Draw, "Draw a profile to sweep")
        .does(|workspace, _| workspace.sketch(SketchKind::Profile)),
    Command::new(Menu::Draw, "Draw a profile to lathe")
        .does(|workspace, _| workspace.sketch(SketchKind::LatheProfile)),
    Command::new(Menu::View, "Frame the selection").key(PLAIN, Key::F).does(frame_selection),
    Command::new(Menu::View, "Frame everything").key(PLAIN, Key::A).does(frame_all),
    Command::new(Menu::View, "Next style of shading")
        .key(PLAIN, Key::Z)
        .does(|workspace, _| workspace.viewport.next_style()),
    Command::new(Menu::View, "Section plane")
        .key(PLAIN, Key::C)
        .does(|workspace, _| workspace.viewport.toggle_section(&workspace.session)),
    Command::new(Menu::View, "A storey down")
        .key(PLAIN, Key::PageDown)
        .does(|workspace, _| step_floor(workspace, -1)),
    Command::new(Menu::View, "A storey up")
        .key(PLAIN, Key::PageUp)
        .does(|workspace, _| step_floor(workspace, 1)),
    Command::new(Menu::View, "Tape measure")
        .key(PLAIN, Key::M)
        .does(|workspace, _| workspace.viewport.toggle_tape()),
    Command::new(Menu::View, "Walk").key(PLAIN, Key::W).does(|workspace, _| workspace.viewport.toggle_walk()),
    Command::new(Menu::View, "Figure for scale")
        .key(PLAIN, Key::H)
        .does(|workspace, _| workspace.viewport.shows_figure ^= true),
    Command::new(Menu::View, "Fill the window, or not").key(PLAIN, Key::Space).does(toggle_maximised),
    Command::new(Menu::View, "Table of items")
        .key(PLAIN, Key::T)
        .does(|workspace, _| workspace.shows_items ^= true),
    Command::new(Menu::View, "Schedule")
        .key(CTRL, Key::T)
        .does(|workspace, _| workspace.shows_schedule ^= true),
    Command::new(Menu::View, "Options side by side")
        .key(CTRL_SHIFT, Key::O)
        .does(|workspace, _| workspace.shows_options ^= true),
    Command::new(Menu::View, "Changes since the last save")
        .key(CTRL_SHIFT, Key::D)
        .does(|workspace, _| workspace.shows_changes ^= true),
    Command::new(Menu::View, "Timings on nodes").does(|workspace, _| workspace.canvas.shows_timings ^= true),
    Command::new(Menu::View, "Build again")
        .key(PLAIN, Key::F5)
        .does(|workspace, _| workspace.session.rebuild()),
    Command::new(Menu::View, "Light or dark").keeping_welcome().does(toggle_theme),
    Command::new(Menu::Help, "Examples and recent files").does(|workspace, _| workspace.shows_welcome = true),
    Command::new(Menu::Help, "Shortcuts")
        .key(PLAIN, Key::F1)
        .keeping_welcome()
        .does(|workspace, _| workspace.shows_shortcuts ^= true),
    Command::new(Menu::Viewpoint, "Perspective")
        .key(PLAIN, Key::Num1)
        .does(|workspace, _| look_from(workspace, Viewpoint::Perspective)),
    Command::new(Menu::Viewpoint, "Plan")
        .key(PLAIN, Key::Num2)
        .does(|workspace, _| look_from(workspace, Viewpoint::Plan)),
    Command::new(Menu::Viewpoint, "South elevation")
        .key(PLAIN, Key::Num3)
        .does(|workspace, _| look_from(workspace, Viewpoint::South)),
    Command::new(Menu::Viewpoint, "East elevation")
        .key(PLAIN, Key::Num4)
        .does(|workspace, _| look_from(workspace, Viewpoint::East)),
    Command::new(Menu::Viewpoint, "North elevation")
        .key(PLAIN, Key::Num5)
        .does(|workspace, _| look_from(workspace, Viewpoint::North)),
    Command::new(Menu::Viewpoint, "West elevation")
        .key(PLAIN, Key::Num6)
        .does(|workspace, _| look_from(workspace, Viewpoint::West)),
];

/// The command for a button outside the menus. Call it in a `const`, where a wrong name fails the build.
pub const fn named(name: &str) -> &'static Command {
    let mut index = 0;
    while index < COMMANDS.len() {
        if COMMANDS[index].name.eq_ignore_ascii_case(name) {
            return &COMMANDS[index];
        }
        index += 1;
    }
    panic!("no command has that name")
}

pub fn in_menu(menu: Menu) -> impl Iterator<Item = &'static Command> {
    COMMANDS.iter().filter(move |command| command.menu == menu)
}

fn any_selected(session: &Session) -> bool {
    !session.selection.is_empty()
}

fn one_selected(session: &Session) -> bool {
    session.selected().is_some()
}

fn call_selected(session: &Session) -> bool {
    session.selected_call().is_some()
}

fn copy(workspace: &mut Workspace, ctx: &Context) {
    ctx.copy_text(clipboard::copied(&mut workspace.session, &workspace.canvas.positions()));
}

fn cut(workspace: &mut Workspace, ctx: &Context) {
    copy(workspace, ctx);
    nodes::delete_selection(&mut workspace.session);
}

fn add_node(workspace: &mut Workspace, ctx: &Context) {
    let first = workspace.session.selection.first().map(|node| Wire::first_of(node));
    let link = workspace.session.selected_wire_in_use().or(first).map_or(Link::Nothing, Link::After);
    workspace.open_palette(workspace.drop_point(ctx), link);
}

fn run_for_each(workspace: &mut Workspace, _: &Context) {
    workspace.viewport.follow(&workspace.session);
    repeating::run_for_each(&mut workspace.session, &workspace.canvas.positions());
    workspace.show_selected_node();
}

fn filter_picked(workspace: &mut Workspace, _: &Context) {
    if let Some(picked) = workspace.session.picked().cloned() {
        filters::of_picked(&mut workspace.session, &picked, "chosen");
    }
    workspace.show_selected_node();
}

fn add_note(workspace: &mut Workspace, ctx: &Context) {
    let position = workspace.drop_position(ctx);
    let around = workspace.session.selection.clone();
    let text = if around.is_empty() { "A note" } else { "A frame" };
    workspace.session.edit(|graph| {
        let note = graph.add_note(text, position, &around);
        widgets::open_field(ctx, canvas::note_field(&note));
    });
}

fn toggle_output(workspace: &mut Workspace, _: &Context) {
    if let Some(wire) = workspace.session.selected_wire_to_show() {
        nodes::toggle_output(&mut workspace.session, &wire);
    }
}

fn toggle_preview(workspace: &mut Workspace, _: &Context) {
    let session = &mut workspace.session;
    session.set_preview(session.selected_wire_to_show().filter(|wire| session.preview() != Some(wire)));
}

fn rename(workspace: &mut Workspace, ctx: &Context) {
    if Room::picked(&workspace.session).is_some() {
        widgets::open_field(ctx, widgets::room_name_field());
    } else if let Some(node) = workspace.session.selected() {
        widgets::open_field(ctx, widgets::node_name_field(&node));
    }
}

fn duplicate(workspace: &mut Workspace, _: &Context) {
    let positions = workspace.canvas.positions();
    let below =
        |name: &SmolStr| positions.get(name).map_or([0.0; 2], |position| position.map(|along| along + 40.0));
    let copies: Vec<_> = workspace.session.selection.iter().map(below).collect();
    nodes::duplicate(&mut workspace.session, &copies);
}

fn can_flip(session: &Session, handle: Handle) -> bool {
    Fittings::picked(session)
        .is_some_and(|own| own.class == Some(Class::Door) && own.handled(session, handle).is_some())
}

fn flip(workspace: &mut Workspace, handle: Handle) {
    if let Some(fittings) = Fittings::picked(&workspace.session) {
        fittings.flip(&mut workspace.session, handle);
    }
}

fn select(workspace: &mut Workspace, find: fn(&Session) -> Option<SmolStr>) {
    workspace.session.selection = Vec::from_iter(find(&workspace.session));
    workspace.show_selected_node();
}

/// Opens the building at the next floor up or down. Above the highest, it is whole again.
fn step_floor(workspace: &mut Workspace, step: isize) {
    let floors = floors::to_choose_from(&workspace.session);
    let now =
        workspace.viewport.chosen_floor(&workspace.session).map_or(floors.len(), |floor| floor.number());
    workspace.viewport.choose_floor(floors.get(now.saturating_add_signed(step)), &workspace.session);
}

fn look_from(workspace: &mut Workspace, viewpoint: Viewpoint) {
    workspace.viewport.look_from(viewpoint, &workspace.session);
}

fn frame_selection(workspace: &mut Workspace, ctx: &Context) {
    match workspace.active_pane(ctx) {
        Pane::Graph => workspace.canvas.frame(&workspace.session.selection),
        Pane::View => workspace.viewport.frame(&workspace.session, true),
    }
}

fn frame_all(workspace: &mut Workspace, ctx: &Context) {
    match workspace.active_pane(ctx) {
        Pane::Graph => workspace.canvas.frame(&[]),
        Pane::View => workspace.viewport.frame(&workspace.session, false),
    }
}

fn toggle_maximised(workspace: &mut Workspace, ctx: &Context) {
    workspace.maximised = match workspace.maximised {
        Some(_) => None,
        None => Some(workspace.active_pane(ctx)),
    };
}

fn toggle_theme(workspace: &mut Workspace, ctx: &Context) {
    workspace.preferences.is_dark ^= true;
    theme::install(ctx, workspace.preferences.is_dark);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of two with one name or one key, the later would silently never be found.
    #[test]
    fn no_two_commands_share_a_name_or_a_key() {
        let mut keys = Vec::new();
        for (index, command) in COMMANDS.iter().enumerate() {
            let name = command.name;
            assert!(!COMMANDS[..index].iter().any(|other| other.name.eq_ignore_ascii_case(name)), "{name}");
            for key in command.shortcut.into_iter().chain(command.second_shortcut) {
                assert!(!keys.contains(&key), "the key of {name} is taken");
                keys.push(key);
            }
        }
    }
}
