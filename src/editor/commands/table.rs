//! Every command, in the order of its menu. What is too long for its entry is in `effects`.

use super::command::{Clipboard, Command, Menu};
use super::effects::*;
use crate::editor::building::rooms::Room;
use crate::editor::building::sketching::{self, SketchKind};
use crate::editor::building::{picking, removing, stairs};
use crate::editor::dock::{Dock, GraphPlace, Pane};
use crate::editor::edits::{grouping, materials, nodes, ungrouping};
use crate::editor::files::{Leaving, Purpose};
use crate::editor::session::Widening;
use crate::editor::widgets::{self, Landmark};
use crate::node::Handle;
use crate::render::Viewpoint;
use crate::shape::Class;
use eframe::egui::{Key, Modifiers, ViewportCommand};

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
/// Command, on a Mac.
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

pub const COMMANDS: &[Command] = &[
    Command::new(Menu::File, "New")
        .key(CTRL, Key::N)
        .does(|workspace, _| workspace.files.leave(Leaving::New, &mut workspace.session)),
    Command::new(Menu::File, "Start a house").does(|workspace, _| workspace.start_a_house()),
    Command::new(Menu::File, "Open…")
        .key(CTRL, Key::O)
        .keeping_welcome()
        .does(|workspace, _| workspace.files.leave(Leaving::Open, &mut workspace.session)),
    Command::new(Menu::File, "Save")
        .apart()
        .key(CTRL, Key::S)
        .does(|workspace, _| workspace.files.save(None, &mut workspace.session)),
    Command::new(Menu::File, "Save as…")
        .key(CTRL_SHIFT, Key::S)
        .does(|workspace, _| workspace.files.ask(Purpose::Save(None), &workspace.session)),
    Command::new(Menu::File, "Import…")
        .apart()
        .key(CTRL, Key::I)
        .keeping_welcome()
        .does(|workspace, _| workspace.files.ask(Purpose::Import, &workspace.session)),
    Command::new(Menu::File, "Use a library…")
        .does(|workspace, _| workspace.files.ask(Purpose::Library, &workspace.session)),
    Command::new(Menu::File, "Export…")
        .apart()
        .key(CTRL, Key::E)
        .does(|workspace, _| workspace.files.ask(Purpose::Export, &workspace.session)),
    Command::new(Menu::File, "Export a picture…")
        .key(CTRL_SHIFT, Key::E)
        .does(|workspace, _| workspace.files.ask(Purpose::Picture, &workspace.session)),
    Command::new(Menu::File, "Repeat the last export")
        .key(PLAIN, Key::F6)
        .does(|workspace, _| workspace.files.export_again(&mut workspace.session)),
    Command::new(Menu::File, "Quit")
        .apart()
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
    Command::new(Menu::Edit, "Cut")
        .apart()
        .key(CTRL, Key::X)
        .heard_as(Clipboard::Cut)
        .when(any_selected)
        .does(cut),
    Command::new(Menu::Edit, "Copy")
        .key(CTRL, Key::C)
        .heard_as(Clipboard::Copy)
        .when(any_selected)
        .does(copy),
    Command::new(Menu::Edit, "Paste")
        .key(CTRL, Key::V)
        .heard_as(Clipboard::Paste)
        .does(|_, ctx| ctx.send_viewport_cmd(ViewportCommand::RequestPaste)),
    Command::new(Menu::Edit, "Add a node…").apart().key(PLAIN, Key::Tab).does(add_node),
    Command::new(Menu::Edit, "Find a node…").key(CTRL, Key::F).does(find_node),
    Command::new(Menu::Edit, "Select all")
        .key(CTRL, Key::A)
        .does(|workspace, _| workspace.session.select_all()),
    Command::new(Menu::Edit, "Add a note, or a frame").key(PLAIN, Key::N).does(add_note),
    Command::new(Menu::Edit, "Tidy the graph")
        .key(PLAIN, Key::L)
        .does(|workspace, _| workspace.canvas.tidy(&mut workspace.session)),
    Command::new(Menu::Node, "Show as an output")
        .on_while(is_output)
        .key(PLAIN, Key::O)
        .when(one_selected)
        .does(toggle_output),
    Command::new(Menu::Node, "Preview")
        .on_while(is_previewed)
        .key(PLAIN, Key::P)
        .when(one_selected)
        .does(toggle_preview),
    Command::new(Menu::Node, "Bypass")
        .on_while(is_bypassed)
        .key(PLAIN, Key::B)
        .when(any_selected)
        .does(|workspace, _| nodes::toggle_bypass(&mut workspace.session)),
    Command::new(Menu::Node, "Rename").apart().key(PLAIN, Key::F2).when(one_selected).does(rename),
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
    Command::new(Menu::Node, "Make a group").apart().key(CTRL, Key::G).when(any_selected).does(
        |workspace, _| grouping::group_selection(&mut workspace.session, &workspace.canvas.positions()),
    ),
    Command::new(Menu::Node, "Run this for each…").key(PLAIN, Key::E).when(any_selected).does(run_for_each),
    Command::new(Menu::Node, "Ungroup")
        .key(CTRL_SHIFT, Key::G)
        .when(call_selected)
        .does(|workspace, _| ungrouping::ungroup(&mut workspace.session, &workspace.canvas.positions())),
    Command::new(Menu::Node, "Enter the group").key(PLAIN, Key::I).when(call_selected).does(enter_group),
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
        .apart()
        .key(SHIFT, Key::E)
        .when(|session| sketching::plan_behind(session).is_some())
        .does(|workspace, _| select(workspace, sketching::plan_behind)),
    Command::new(Menu::Items, "Edit the outline")
        .when(|session| sketching::outline_behind(session).is_some())
        .does(|workspace, _| select(workspace, sketching::outline_behind)),
    Command::new(Menu::Items, "Remove")
        .apart()
        .when(removing::can_remove)
        .does(|workspace, _| removing::delete(&mut workspace.session)),
    Command::new(Menu::Items, "Make a filter")
        .key(PLAIN, Key::K)
        .when(|session| session.picked().is_some())
        .does(filter_picked),
    Command::new(Menu::Widening, "Whole column")
        .apart()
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
    Command::new(Menu::Tools, "Select")
        .key(PLAIN, Key::V)
        .on_while(|workspace| !workspace.viewport.has_tool())
        .does(|workspace, _| view(workspace).put_tool_down()),
    Command::new(Menu::Tools, "Draw a footprint")
        .apart()
        .key(PLAIN, Key::D)
        .on_while(|workspace| {
            workspace.viewport.is_sketching() && !workspace.viewport.is_drawing(SketchKind::Wall)
        })
        .does(|workspace, _| workspace.sketch(SketchKind::Footprint)),
    Command::new(Menu::Tools, "Draw walls")
        .key(SHIFT, Key::W)
        .on_while(|workspace| workspace.viewport.is_drawing(SketchKind::Wall))
        .does(|workspace, _| workspace.sketch(SketchKind::Wall)),
    Command::new(Menu::Tools, "Place a door")
        .key(PLAIN, Key::R)
        .on_while(|workspace| workspace.viewport.is_placing(Class::Door))
        .does(|workspace, _| workspace.toggle_placing(Class::Door)),
    Command::new(Menu::Tools, "Place a window")
        .key(SHIFT, Key::R)
        .on_while(|workspace| workspace.viewport.is_placing(Class::Window))
        .does(|workspace, _| workspace.toggle_placing(Class::Window)),
    Command::new(Menu::Tools, "Place a stair")
        .key(PLAIN, Key::S)
        .on_while(|workspace| workspace.viewport.is_placing(Class::Stair))
        .does(|workspace, _| workspace.toggle_placing(Class::Stair)),
    Command::new(Menu::Tools, "Paint surfaces")
        .key(SHIFT, Key::P)
        .on_while(|workspace| workspace.viewport.brush().is_some())
        .does(toggle_brush),
    Command::new(Menu::Tools, "Tape measure")
        .apart()
        .key(PLAIN, Key::M)
        .on_while(|workspace| workspace.viewport.is_measuring())
        .does(|workspace, _| view(workspace).toggle_tape()),
    Command::new(Menu::Tools, "Section plane")
        .key(PLAIN, Key::C)
        .on_while(|workspace| workspace.viewport.is_cut_by_hand(&workspace.session))
        .does(toggle_section),
    Command::new(Menu::Tools, "Walk")
        .key(PLAIN, Key::W)
        .on_while(|workspace| workspace.viewport.is_walking())
        .does(|workspace, _| view(workspace).toggle_walk()),
    Command::new(Menu::Draw, "Draw a path")
        .apart()
        .key(SHIFT, Key::D)
        .does(|workspace, _| workspace.sketch(SketchKind::Path)),
    Command::new(Menu::Draw, "Draw a profile to sweep")
        .does(|workspace, _| workspace.sketch(SketchKind::Profile)),
    Command::new(Menu::Draw, "Draw a profile to lathe")
        .does(|workspace, _| workspace.sketch(SketchKind::LatheProfile)),
    Command::new(Menu::View, "Frame the selection").key(PLAIN, Key::F).does(frame_selection),
    Command::new(Menu::View, "Frame everything").key(PLAIN, Key::A).does(frame_all),
    Command::new(Menu::View, "Next style of shading")
        .apart()
        .key(PLAIN, Key::Z)
        .does(|workspace, _| workspace.viewport.next_style()),
    Command::new(Menu::View, "Figure for scale")
        .key(PLAIN, Key::H)
        .on_while(|workspace| workspace.viewport.shows_figure)
        .does(|workspace, _| workspace.viewport.shows_figure ^= true),
    Command::new(Menu::View, "A storey down")
        .apart()
        .key(PLAIN, Key::PageDown)
        .does(|workspace, _| step_floor(workspace, -1)),
    Command::new(Menu::View, "A storey up")
        .key(PLAIN, Key::PageUp)
        .does(|workspace, _| step_floor(workspace, 1)),
    Command::new(Menu::View, "Show all that is hidden")
        .when(|session| !session.hidden().is_empty())
        .does(|workspace, _| workspace.session.show_all()),
    Command::new(Menu::View, "Timings on nodes")
        .apart()
        .on_while(|workspace| workspace.canvas.shows_timings)
        .does(|workspace, _| workspace.canvas.shows_timings ^= true),
    Command::new(Menu::View, "Build again")
        .key(PLAIN, Key::F5)
        .does(|workspace, _| workspace.session.rebuild()),
    Command::new(Menu::Window, "Graph")
        .key(PLAIN, Key::G)
        .on_while(|workspace| workspace.is_in_front(Pane::Graph))
        .does(|workspace, _| workspace.dock().toggle(Pane::Graph)),
    Command::new(Menu::Window, "Schedule")
        .key(CTRL, Key::T)
        .on_while(|workspace| workspace.is_in_front(Pane::Schedule))
        .does(|workspace, _| workspace.dock().toggle(Pane::Schedule)),
    Command::new(Menu::Window, "Drawings")
        .key(CTRL, Key::P)
        .on_while(|workspace| workspace.is_in_front(Pane::Drawings))
        .does(|workspace, _| workspace.dock().toggle(Pane::Drawings)),
    Command::new(Menu::Window, "Options side by side")
        .key(CTRL_SHIFT, Key::O)
        .on_while(|workspace| workspace.is_in_front(Pane::Options))
        .does(|workspace, _| workspace.dock().toggle(Pane::Options)),
    Command::new(Menu::Window, "Changes since the last save")
        .key(CTRL_SHIFT, Key::D)
        .on_while(|workspace| workspace.is_in_front(Pane::Changes))
        .does(|workspace, _| workspace.dock().toggle(Pane::Changes)),
    Command::new(Menu::Window, "Table of items")
        .key(PLAIN, Key::T)
        .on_while(|workspace| workspace.is_in_front(Pane::Items))
        .does(|workspace, _| workspace.dock().toggle(Pane::Items)),
    Command::new(Menu::Window, "Graph below the model")
        .apart()
        .does(|workspace, _| workspace.dock().place_graph(GraphPlace::Below)),
    Command::new(Menu::Window, "Graph beside the model")
        .does(|workspace, _| workspace.dock().place_graph(GraphPlace::Beside)),
    Command::new(Menu::Window, "Fill the window")
        .key(PLAIN, Key::Space)
        .on_while(|workspace| workspace.preferences.dock.maximised.is_some())
        .does(toggle_maximised),
    Command::new(Menu::Window, "Reset the layout").does(|workspace, _| *workspace.dock() = Dock::default()),
    Command::new(Menu::Window, "Go to the outliner")
        .apart()
        .key(PLAIN, Key::F7)
        .does(|workspace, ctx| go_to(workspace, ctx, Landmark::Outliner)),
    Command::new(Menu::Window, "Go to the tools")
        .key(PLAIN, Key::F8)
        .does(|workspace, ctx| go_to(workspace, ctx, Landmark::Tools)),
    Command::new(Menu::Window, "Go to the inspector")
        .key(PLAIN, Key::F9)
        .does(|workspace, ctx| go_to(workspace, ctx, Landmark::Inspector)),
    Command::new(Menu::Window, "Go to the menus")
        .keeping_welcome()
        .key(PLAIN, Key::F10)
        .does(|_, ctx| Landmark::Menus.go_to(ctx)),
    Command::new(Menu::Window, "Light or dark").apart().keeping_welcome().does(toggle_theme),
    Command::new(Menu::Help, "Welcome").does(|workspace, _| workspace.shows_welcome = true),
    Command::new(Menu::Help, "Tutorial").does(start_tutorial),
    Command::new(Menu::Help, "Shortcuts")
        .key(PLAIN, Key::F1)
        .keeping_welcome()
        .does(|workspace, _| workspace.shows_shortcuts ^= true),
    Command::new(Menu::Viewpoint, "Perspective")
        .key(PLAIN, Key::Num1)
        .on_while(|workspace| workspace.viewport.viewpoint() == Some(Viewpoint::Perspective))
        .does(|workspace, _| look_from(workspace, Viewpoint::Perspective)),
    Command::new(Menu::Viewpoint, "Plan")
        .key(PLAIN, Key::Num2)
        .on_while(|workspace| workspace.viewport.viewpoint() == Some(Viewpoint::Plan))
        .does(|workspace, _| look_from(workspace, Viewpoint::Plan)),
    Command::new(Menu::Viewpoint, "South elevation")
        .key(PLAIN, Key::Num3)
        .on_while(|workspace| workspace.viewport.viewpoint() == Some(Viewpoint::South))
        .does(|workspace, _| look_from(workspace, Viewpoint::South)),
    Command::new(Menu::Viewpoint, "East elevation")
        .key(PLAIN, Key::Num4)
        .on_while(|workspace| workspace.viewport.viewpoint() == Some(Viewpoint::East))
        .does(|workspace, _| look_from(workspace, Viewpoint::East)),
    Command::new(Menu::Viewpoint, "North elevation")
        .key(PLAIN, Key::Num5)
        .on_while(|workspace| workspace.viewport.viewpoint() == Some(Viewpoint::North))
        .does(|workspace, _| look_from(workspace, Viewpoint::North)),
    Command::new(Menu::Viewpoint, "West elevation")
        .key(PLAIN, Key::Num6)
        .on_while(|workspace| workspace.viewport.viewpoint() == Some(Viewpoint::West))
        .does(|workspace, _| look_from(workspace, Viewpoint::West)),
    Command::new(Menu::Camera, "Orbit left")
        .key(PLAIN, Key::ArrowLeft)
        .does(|workspace, _| orbit(workspace, [-1.0, 0.0])),
    Command::new(Menu::Camera, "Orbit right")
        .key(PLAIN, Key::ArrowRight)
        .does(|workspace, _| orbit(workspace, [1.0, 0.0])),
    Command::new(Menu::Camera, "Orbit up")
        .key(PLAIN, Key::ArrowUp)
        .does(|workspace, _| orbit(workspace, [0.0, 1.0])),
    Command::new(Menu::Camera, "Orbit down")
        .key(PLAIN, Key::ArrowDown)
        .does(|workspace, _| orbit(workspace, [0.0, -1.0])),
    Command::new(Menu::Camera, "Zoom in")
        .key(PLAIN, Key::Plus)
        .or_key(PLAIN, Key::Equals)
        .does(|workspace, _| zoom(workspace, 1.25)),
    Command::new(Menu::Camera, "Zoom out").key(PLAIN, Key::Minus).does(|workspace, _| zoom(workspace, 0.8)),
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
