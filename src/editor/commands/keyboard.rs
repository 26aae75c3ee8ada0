//! Commands as keys, and the two keys that are no commands: Esc, and a paste with its text.

use super::command::{Clipboard, Command, Menu};
use super::table::{self, COMMANDS};
use crate::editor::dock::Pane;
use crate::editor::edits::clipboard;
use crate::editor::widgets;
use crate::editor::workspace::Workspace;
use eframe::egui::*;

/// Who has the keyboard.
#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    Nothing,
    /// A button or its like, which Tab, Space, the arrows and Esc are left to.
    Control,
    TextField,
}

impl Focus {
    pub fn of(ctx: &Context) -> Self {
        match ctx.memory(|memory| memory.focused()) {
            Some(_) if ctx.text_edit_focused() => Self::TextField,
            Some(_) => Self::Control,
            None => Self::Nothing,
        }
    }
}

/// Acts on Esc and on pasted text, and gives the command whose key was pressed.
pub fn read_keys(workspace: &mut Workspace, ctx: &Context, focus: Focus) -> Option<&'static Command> {
    let is_typing = focus == Focus::TextField;
    let has_menu = widgets::is_menu_open(ctx) || workspace.model_menu.or(workspace.node_menu).is_some();
    if !is_typing {
        if focus == Focus::Nothing && !has_menu && ctx.input(|input| input.key_pressed(Key::Escape)) {
            escape(workspace);
        }
        if let Some(text) = pasted_text(ctx) {
            let position = workspace.drop_position(ctx);
            clipboard::paste(&mut workspace.session, &text, position);
        }
    }
    let command = if is_typing || workspace.viewport.takes_keys() {
        pressed(ctx, table::in_menu(Menu::File))
    } else {
        // The welcome has no graph to add to, so there Tab goes through its buttons.
        let is_among_controls = focus == Focus::Control || has_menu || workspace.shows_welcome;
        pressed(ctx, COMMANDS.iter().filter(|command| !(is_among_controls && works_a_control(command))))
            .or_else(|| cut_or_copy(ctx))
    }?;
    // Tab opens the palette, so it must not also move the focus.
    ctx.memory_mut(|memory| {
        memory.move_focus(FocusDirection::None);
        memory.stop_text_input();
    });
    Some(command)
}

fn works_a_control(command: &Command) -> bool {
    command.menu == Menu::Camera
        || command.shortcut.is_some_and(|keys| matches!(keys.logical_key, Key::Tab | Key::Space))
}

fn pressed(ctx: &Context, commands: impl Iterator<Item = &'static Command>) -> Option<&'static Command> {
    let commands: Vec<_> = commands.filter(|command| command.clipboard.is_none()).collect();
    let firsts = commands.iter().filter_map(|&command| Some((command, command.shortcut?)));
    let seconds = commands.iter().filter_map(|&command| Some((command, command.second_shortcut?)));
    let mut keys: Vec<_> = firsts.chain(seconds).collect();
    // A shortcut also answers with Shift held, so those that want Shift are asked first.
    keys.sort_by_key(|(_, shortcut)| !shortcut.modifiers.shift);
    let (command, _) =
        keys.into_iter().find(|(_, shortcut)| ctx.input_mut(|input| input.consume_shortcut(shortcut)))?;
    Some(command)
}

fn cut_or_copy(ctx: &Context) -> Option<&'static Command> {
    let has_come = |event: Event| ctx.input(|input| input.events.contains(&event));
    COMMANDS.iter().find(|command| match command.clipboard {
        Some(Clipboard::Cut) => has_come(Event::Cut),
        Some(Clipboard::Copy) => has_come(Event::Copy),
        // The command only asks the system for the event that `pasted_text` reads.
        Some(Clipboard::Paste) | None => false,
    })
}

fn pasted_text(ctx: &Context) -> Option<String> {
    ctx.input(|input| {
        input.events.iter().find_map(|event| match event {
            Event::Paste(text) => Some(text.clone()),
            _ => None,
        })
    })
}

/// Ends one thing, the most pressing first.
fn escape(workspace: &mut Workspace) {
    let session = &mut workspace.session;
    if session.build.noticeable_wait().is_some() {
        session.build.stop();
        session.refuse("Stopped, so the model is out of date. F5 or any edit builds it.");
    } else if workspace.files.pictures.cancel() {
        session.refuse("No picture was saved.");
    } else if workspace.viewport.has_tool() {
        workspace.viewport.put_tool_down();
    } else if workspace.files.exporter.has_warnings() {
        workspace.files.exporter.dismiss_warnings();
    } else if workspace.shows_welcome {
        workspace.shows_welcome = false;
    } else if workspace.preferences.dock.maximised.take().is_some() || !workspace.is_in_front(Pane::Model) {
        workspace.dock().show(Pane::Model);
    } else if workspace.session.preview().is_some() {
        workspace.session.set_preview(None);
    } else {
        workspace.session.selection.clear();
    }
}
