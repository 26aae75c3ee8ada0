//! The commands of the menus and the keyboard.

use super::session::Session;
use super::viewport::Outline;
use crate::render::Viewpoint;
use eframe::egui::{Button, Context, Event, Key, KeyboardShortcut, Modifiers, Ui};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    New,
    Open,
    Save,
    SaveAs,
    Export,
    ExportAgain,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    AddNode,
    Find,
    SelectAll,
    Note,
    Tidy,
    Output,
    Preview,
    Bypass,
    Rename,
    Duplicate,
    Delete,
    Dissolve,
    Group,
    Ungroup,
    Enter,
    Leave,
    Draw(Outline),
    LookFrom(Viewpoint),
    Frame,
    FrameAll,
    NextStyle,
    Section,
    Tape,
    Figure,
    Maximise,
    Items,
    Schedule,
    Rebuild,
    Theme,
    Welcome,
    Shortcuts,
}

use Action::*;

pub const NODE_MENU: &[Action] =
    &[Output, Preview, Bypass, Rename, Duplicate, Delete, Dissolve, Group, Ungroup, Enter, Leave];
pub const DRAW_MENU: &[Action] =
    &[Draw(Outline::Footprint), Draw(Outline::Path), Draw(Outline::Profile), Draw(Outline::LatheProfile)];
pub const VIEWPOINT_MENU: &[Action] = &[
    LookFrom(Viewpoint::Perspective),
    LookFrom(Viewpoint::Plan),
    LookFrom(Viewpoint::South),
    LookFrom(Viewpoint::East),
    LookFrom(Viewpoint::North),
    LookFrom(Viewpoint::West),
];
pub const MENUS: [(&str, &[Action]); 6] = [
    ("File", &[New, Open, Save, SaveAs, Export, ExportAgain, Quit]),
    ("Edit", &[Undo, Redo, Cut, Copy, Paste, AddNode, Find, SelectAll, Note, Tidy]),
    ("Node", NODE_MENU),
    ("Draw", DRAW_MENU),
    ("View", &[Frame, FrameAll, NextStyle, Section, Tape, Figure, Maximise, Items, Schedule, Rebuild, Theme]),
    ("Help", &[Welcome, Shortcuts]),
];

impl Action {
    fn description(self) -> (&'static str, Option<KeyboardShortcut>) {
        let with = |modifiers: Modifiers| move |key| Some(KeyboardShortcut::new(modifiers, key));
        let [plain, shift, command, both] =
            [Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT]
                .map(with);
        match self {
            New => ("New", command(Key::N)),
            Open => ("Open…", command(Key::O)),
            Save => ("Save", command(Key::S)),
            SaveAs => ("Save as…", both(Key::S)),
            Export => ("Export…", command(Key::E)),
            ExportAgain => ("Repeat the last export", plain(Key::F6)),
            Quit => ("Quit", command(Key::Q)),
            Undo => ("Undo", command(Key::Z)),
            Redo => ("Redo", both(Key::Z)),
            Cut => ("Cut", command(Key::X)),
            Copy => ("Copy", command(Key::C)),
            Paste => ("Paste", command(Key::V)),
            AddNode => ("Add a node…", plain(Key::Tab)),
            Find => ("Find a node…", command(Key::F)),
            SelectAll => ("Select all", command(Key::A)),
            Note => ("Add a note, or a frame", plain(Key::N)),
            Tidy => ("Tidy the layout", plain(Key::L)),
            Output => ("Output, or not", plain(Key::O)),
            Preview => ("Preview, or not", plain(Key::P)),
            Bypass => ("Bypass, or not", plain(Key::B)),
            Rename => ("Rename", plain(Key::F2)),
            Duplicate => ("Duplicate", command(Key::D)),
            Delete => ("Delete", plain(Key::Delete)),
            Dissolve => ("Delete and reconnect", plain(Key::X)),
            Group => ("Make a group", command(Key::G)),
            Ungroup => ("Ungroup", both(Key::G)),
            Enter => ("Enter the group", plain(Key::I)),
            Leave => ("Leave the group", plain(Key::U)),
            Draw(Outline::Footprint) => ("Draw a footprint", plain(Key::D)),
            Draw(Outline::Path) => ("Draw a path", shift(Key::D)),
            Draw(Outline::Profile) => ("Draw a profile to sweep", None),
            Draw(Outline::LatheProfile) => ("Draw a profile to lathe", None),
            LookFrom(Viewpoint::Perspective) => ("Perspective", plain(Key::Num1)),
            LookFrom(Viewpoint::Plan) => ("Plan", plain(Key::Num2)),
            LookFrom(Viewpoint::South) => ("South elevation", plain(Key::Num3)),
            LookFrom(Viewpoint::East) => ("East elevation", plain(Key::Num4)),
            LookFrom(Viewpoint::North) => ("North elevation", plain(Key::Num5)),
            LookFrom(Viewpoint::West) => ("West elevation", plain(Key::Num6)),
            Frame => ("Frame the selection", plain(Key::F)),
            FrameAll => ("Frame everything", plain(Key::A)),
            NextStyle => ("Next style of shading", plain(Key::Z)),
            Section => ("Section plane", plain(Key::C)),
            Tape => ("Tape measure", plain(Key::M)),
            Figure => ("Figure for scale", plain(Key::H)),
            Maximise => ("Fill the window, or not", plain(Key::Space)),
            Items => ("Table of items", plain(Key::T)),
            Schedule => ("Schedule", command(Key::T)),
            Rebuild => ("Build again", plain(Key::F5)),
            Theme => ("Light or dark", None),
            Welcome => ("Examples and recent files", None),
            Shortcuts => ("Shortcuts", plain(Key::F1)),
        }
    }

    pub fn label(self) -> &'static str {
        self.description().0
    }

    /// Empty if it has no shortcut.
    pub fn keys(self, ctx: &Context) -> String {
        self.description().1.map(|shortcut| ctx.format_shortcut(&shortcut)).unwrap_or_default()
    }

    pub fn tooltip(self, ctx: &Context) -> String {
        format!("{} ({})", self.label(), self.keys(ctx))
    }

    pub fn is_possible(self, session: &Session) -> bool {
        match self {
            Undo => session.history().can_undo(),
            Redo => session.history().can_redo(),
            Cut | Copy | Duplicate | Delete | Dissolve | Bypass | Group => !session.selection.is_empty(),
            Output | Preview | Rename => session.selected().is_some(),
            Ungroup | Enter => session
                .selected()
                .is_some_and(|name| session.graph().node(&name).is_some_and(|node| node.is_group_call())),
            Leave => !session.trail().is_empty(),
            _ => true,
        }
    }

    /// The action whose keys were just pressed. While text is being typed, only the file's are heard.
    pub fn pressed(ctx: &Context, is_typing: bool) -> Option<Self> {
        let menus = MENUS.iter().map(|menu| menu.1).chain([VIEWPOINT_MENU]).take(if is_typing {
            1
        } else {
            usize::MAX
        });
        // The system turns the clipboard's keys into events of their own.
        let keyed = menus.flatten().filter(|action| !matches!(action, Cut | Copy | Paste));
        let mut keys: Vec<_> = keyed.filter_map(|&action| Some((action, action.description().1?))).collect();
        if !is_typing {
            keys.extend([
                (Redo, KeyboardShortcut::new(Modifiers::COMMAND, Key::Y)),
                (Delete, KeyboardShortcut::new(Modifiers::NONE, Key::Backspace)),
            ]);
        }
        // A shortcut also answers with Shift held, so those that want Shift are asked first.
        keys.sort_by_key(|(_, shortcut)| !shortcut.modifiers.shift);
        let by_key = keys
            .into_iter()
            .find(|(_, shortcut)| ctx.input_mut(|input| input.consume_shortcut(shortcut)))
            .map(|(action, _)| action);
        let by_event = [(Cut, Event::Cut), (Copy, Event::Copy)]
            .into_iter()
            .find(|(_, event)| !is_typing && ctx.input(|input| input.events.contains(event)));
        by_key.or(by_event.map(|(action, _)| action))
    }
}

pub fn menu(ui: &mut Ui, actions: &[Action], session: &Session) -> Option<Action> {
    actions.iter().fold(None, |chosen, &action| {
        let button = Button::new(action.label()).shortcut_text(action.keys(ui.ctx()));
        ui.add_enabled(action.is_possible(session), button).clicked().then_some(action).or(chosen)
    })
}
