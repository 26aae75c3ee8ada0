//! Keys that were typed during one slow frame, handed out over the next few.

use eframe::egui::{Context, Event, Key};
use std::collections::VecDeque;

/// What a key opens takes one frame to appear, and one more to have the focus.
const FRAMES_TO_OPEN: u8 = 2;

#[derive(Default)]
pub struct Typeahead {
    waiting: VecDeque<Event>,
    /// How many more frames get no keys.
    pause: u8,
}

impl Typeahead {
    /// Leaves in this frame's input only the keys up to the first that may move the focus.
    pub fn pace(&mut self, ctx: &Context, is_typing: bool) {
        ctx.input_mut(|input| {
            let is_typed =
                |event: &mut Event| matches!(event, Event::Text(_) | Event::Key { pressed: true, .. });
            // A key that is held must not pile up.
            let is_behind = !self.waiting.is_empty();
            let is_surplus = |event: &Event| is_behind && matches!(event, Event::Key { repeat: true, .. });
            self.waiting.extend(input.events.extract_if(.., is_typed).filter(|event| !is_surplus(event)));
            input.events.extend(self.due(is_typing));
        });
        if self.pause > 0 || !self.waiting.is_empty() {
            ctx.request_repaint();
        }
    }

    fn due(&mut self, is_typing: bool) -> Vec<Event> {
        if self.pause > 0 {
            self.pause -= 1;
            return Vec::new();
        }
        let may_move_focus = |event: &Event| match event {
            Event::Key { key: Key::Enter | Key::Tab | Key::Escape, .. } => true,
            Event::Key { modifiers, .. } => !is_typing || modifiers.command,
            _ => false,
        };
        let Some(last) = self.waiting.iter().position(may_move_focus) else {
            return self.waiting.drain(..).collect();
        };
        self.pause = FRAMES_TO_OPEN;
        // A key that writes something is followed by its text.
        let writes =
            !matches!(self.waiting[last], Event::Key { key: Key::Enter | Key::Tab | Key::Escape, .. });
        let has_text = writes && matches!(self.waiting.get(last + 1), Some(Event::Text(_)));
        self.waiting.drain(..=last + usize::from(has_text)).collect()
    }
}
