//! The commands of the menus and the keyboard.

use super::session::Session;
use eframe::egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Ui};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    New,
    Open,
    Save,
    SaveAs,
    Export,
    Quit,
    Undo,
    Redo,
    AddNode,
    SelectAll,
    Duplicate,
    Delete,
    Output,
    Preview,
    Bypass,
    Group,
    Ungroup,
    Enter,
    Leave,
    Tidy,
    Frame,
    Rebuild,
    Schedule,
}

use Action::*;

pub const NODE_MENU: &[Action] = &[Output, Preview, Bypass, Duplicate, Delete, Group, Ungroup, Enter];

pub const MENUS: [(&str, &[Action]); 4] = [
    ("File", &[New, Open, Save, SaveAs, Export, Quit]),
    ("Edit", &[Undo, Redo, AddNode, SelectAll, Tidy]),
    ("Node", NODE_MENU),
    ("View", &[Frame, Leave, Rebuild, Schedule]),
];

impl Action {
    fn description(self) -> (&'static str, Modifiers, Key) {
        let (plain, command, shifted) =
            (Modifiers::NONE, Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT);
        match self {
            New => ("New", command, Key::N),
            Open => ("Open…", command, Key::O),
            Save => ("Save", command, Key::S),
            SaveAs => ("Save as…", shifted, Key::S),
            Export => ("Export…", command, Key::E),
            Quit => ("Quit", command, Key::Q),
            Undo => ("Undo", command, Key::Z),
            Redo => ("Redo", shifted, Key::Z),
            AddNode => ("Add a node…", plain, Key::Tab),
            SelectAll => ("Select all", command, Key::A),
            Duplicate => ("Duplicate", command, Key::D),
            Delete => ("Delete", plain, Key::Delete),
            Output => ("Output, or not", plain, Key::O),
            Preview => ("Preview, or not", plain, Key::P),
            Bypass => ("Bypass, or not", plain, Key::B),
            Group => ("Make a group", command, Key::G),
            Ungroup => ("Ungroup", shifted, Key::G),
            Enter => ("Enter the group", plain, Key::I),
            Leave => ("Leave the group", plain, Key::U),
            Tidy => ("Tidy the layout", plain, Key::L),
            Frame => ("Frame the model or the nodes", plain, Key::F),
            Rebuild => ("Build again", plain, Key::F5),
            Schedule => ("Schedule", command, Key::T),
        }
    }

    pub fn label(self) -> &'static str {
        self.description().0
    }

    fn shortcut(self) -> KeyboardShortcut {
        KeyboardShortcut::new(self.description().1, self.description().2)
    }

    pub fn is_possible(self, session: &Session) -> bool {
        match self {
            Undo => session.history().can_undo(),
            Redo => session.history().can_redo(),
            Duplicate | Delete | Bypass | Group => !session.selection.is_empty(),
            Output | Preview => session.selected().is_some(),
            Ungroup | Enter => session
                .selected()
                .is_some_and(|name| session.graph().node(&name).is_some_and(|node| node.is_group_call())),
            Leave => !session.trail().is_empty(),
            _ => true,
        }
    }

    /// The action whose keys were just pressed. While text is being typed, only the file's are heard.
    pub fn pressed(ctx: &Context, is_typing: bool) -> Option<Self> {
        let menus = &MENUS[..if is_typing { 1 } else { MENUS.len() }];
        let mut keys: Vec<_> =
            menus.iter().flat_map(|menu| menu.1).map(|&action| (action, action.shortcut())).collect();
        if !is_typing {
            keys.extend([
                (Redo, KeyboardShortcut::new(Modifiers::COMMAND, Key::Y)),
                (Delete, KeyboardShortcut::new(Modifiers::NONE, Key::Backspace)),
            ]);
        }
        // A shortcut also answers with Shift held, so those that want Shift are asked first.
        keys.sort_by_key(|(_, shortcut)| !shortcut.modifiers.shift);
        keys.into_iter()
            .find(|(_, shortcut)| ctx.input_mut(|input| input.consume_shortcut(shortcut)))
            .map(|(action, _)| action)
    }
}

pub fn menu(ui: &mut Ui, actions: &[Action], session: &Session) -> Option<Action> {
    actions.iter().fold(None, |chosen, &action| {
        let button = Button::new(action.label()).shortcut_text(ui.ctx().format_shortcut(&action.shortcut()));
        ui.add_enabled(action.is_possible(session), button).clicked().then_some(action).or(chosen)
    })
}
