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
    Draw,
    View,
    Help,
    /// In the viewport's toolbar only.
    Viewpoint,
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
    condition: fn(&Session) -> bool,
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
            condition: |_| true,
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

    /// Any other command closes the welcome page.
    pub(super) const fn keeping_welcome(self) -> Self {
        Self { keeps_welcome: true, ..self }
    }

    pub(super) const fn does(self, effect: fn(&mut Workspace, &Context)) -> Self {
        Self { effect, ..self }
    }

    /// Empty if it has no shortcut.
    pub fn keys(&self, ctx: &Context) -> String {
        self.shortcut.map(|shortcut| ctx.format_shortcut(&shortcut)).unwrap_or_default()
    }

    pub fn tooltip(&self, ctx: &Context) -> String {
        match self.shortcut {
            Some(_) => format!("{} ({})", self.name, self.keys(ctx)),
            None => self.name.to_owned(),
        }
    }

    pub fn is_possible(&self, session: &Session) -> bool {
        (self.condition)(session)
    }

    pub fn run(&self, workspace: &mut Workspace, ctx: &Context) {
        if self.is_possible(&workspace.session) {
            workspace.shows_welcome &= self.keeps_welcome;
            (self.effect)(workspace, ctx);
        }
    }
}
