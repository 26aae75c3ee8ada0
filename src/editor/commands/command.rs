//! What a command is.

use crate::editor::session::Session;
use crate::editor::workspace::Workspace;
use eframe::egui::{Context, Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, PartialEq)]
pub enum Menu {
    File,
    Edit,
    Node,
    /// For the items that are picked in the view.
    Items,
    /// Ways to pick more of those, in the same menu.
    Widening,
    /// Those on the rail, in its order.
    Tools,
    /// The outlines that are seldom drawn, in the same menu.
    Draw,
    View,
    /// In the view's toolbar, and under View.
    Viewpoint,
    /// Moving the camera by keys. No menu has them.
    Camera,
    Window,
    Help,
}

/// The system turns the clipboard's keys into events of their own.
#[derive(Clone, Copy, PartialEq)]
pub enum Clipboard {
    Cut,
    Copy,
    Paste,
}

pub struct Command {
    pub menu: Menu,
    pub name: &'static str,
    pub(super) shortcut: Option<KeyboardShortcut>,
    /// It works too, and no menu shows it.
    pub(super) second_shortcut: Option<KeyboardShortcut>,
    pub(super) clipboard: Option<Clipboard>,
    /// A line stands above it in its menu.
    pub starts_group: bool,
    condition: fn(&Session) -> bool,
    state: Option<fn(&Workspace) -> bool>,
    keeps_welcome: bool,
    effect: fn(&mut Workspace, &Context),
}

impl Command {
    pub(super) const fn new(menu: Menu, name: &'static str) -> Self {
        Self {
            menu,
            name,
            shortcut: None,
            second_shortcut: None,
            clipboard: None,
            starts_group: false,
            condition: |_| true,
            state: None,
            keeps_welcome: false,
            effect: |_, _| {},
        }
    }

    /// While a field is typed in, a sketch is drawn or the model is walked through, only the keys of the File menu are heard.
    pub(super) const fn key(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    pub(super) const fn or_key(self, modifiers: Modifiers, key: Key) -> Self {
        Self { second_shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    /// Its key arrives as this event, and never as a key.
    pub(super) const fn heard_as(self, event: Clipboard) -> Self {
        Self { clipboard: Some(event), ..self }
    }

    /// Otherwise it is greyed out, and its key does nothing.
    pub(super) const fn when(self, condition: fn(&Session) -> bool) -> Self {
        Self { condition, ..self }
    }

    /// Makes it a switch, which shows whether it is on.
    pub(super) const fn on_while(self, state: fn(&Workspace) -> bool) -> Self {
        Self { state: Some(state), ..self }
    }

    pub(super) const fn apart(self) -> Self {
        Self { starts_group: true, ..self }
    }

    /// Any other command closes the welcome page.
    pub(super) const fn keeping_welcome(self) -> Self {
        Self { keeps_welcome: true, ..self }
    }

    pub(super) const fn does(self, effect: fn(&mut Workspace, &Context)) -> Self {
        Self { effect, ..self }
    }

    /// Empty if it has no shortcut.
    pub fn keys(&self, ctx: &Context) -> String {
        self.shortcut
            .map(|shortcut| ctx.format_shortcut(&shortcut).replace("Page", "Page "))
            .unwrap_or_default()
    }

    pub fn is_possible(&self, session: &Session) -> bool {
        (self.condition)(session)
    }

    /// `None` unless it is a switch.
    pub fn is_on(&self, workspace: &Workspace) -> Option<bool> {
        self.state.map(|state| state(workspace))
    }

    pub fn run(&self, workspace: &mut Workspace, ctx: &Context) {
        if self.is_possible(&workspace.session) {
            workspace.shows_welcome &= self.keeps_welcome;
            (self.effect)(workspace, ctx);
        }
    }
}
