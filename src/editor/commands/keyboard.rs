//! Commands as keys, and the two keys that are no commands: Esc, and a paste with its text.

use super::command::{Clipboard, Command, Menu};
use super::table::{self, COMMANDS};
use crate::editor::edits::clipboard;
use crate::editor::workspace::Workspace;
use eframe::egui::*;

/// Acts on Esc and on pasted text, and gives the command whose key was pressed.
pub fn read_keys(workspace: &mut Workspace, ctx: &Context, is_typing: bool) -> Option<&'static Command> {
    if !is_typing {
        if !ctx.any_popup_open() && ctx.input(|input| input.key_pressed(Key::Escape)) {
            escape(workspace, ctx);
        }
        if let Some(text) = pasted_text(ctx) {
            let position = workspace.drop_position(ctx);
            clipboard::paste(&mut workspace.session, &text, position);
        }
    }
    let command = if is_typing || workspace.viewport.takes_keys() {
        pressed(ctx, table::in_menu(Menu::File))
    } else {
        pressed(ctx, COMMANDS.iter()).or_else(|| cut_or_copy(ctx))
    }?;
    // Tab opens the palette, so it must not also move the focus.
    ctx.memory_mut(|memory| {
        memory.move_focus(FocusDirection::None);
        memory.stop_text_input();
    });
    Some(command)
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
fn escape(workspace: &mut Workspace, ctx: &Context) {
    let session = &mut workspace.session;
    if session.build.noticeable_wait().is_some() {
        session.build.stop();
        session.refuse("Stopped, so the model is out of date. F5 or any edit builds it.");
    } else if workspace.files.pictures.cancel() {
        session.refuse("No picture was saved.");
    } else if workspace.viewport.has_tool() && !workspace.shows_shortcuts {
        workspace.viewport.put_tool_down();
    } else if workspace.close_a_window(ctx) {
    } else if workspace.shows_welcome {
        workspace.shows_welcome = false;
    } else if workspace.session.preview().is_some() {
        workspace.session.set_preview(None);
    } else {
        workspace.session.selection.clear();
    }
}
