//! Help while an expression is being typed: its value or its fault, and the names that it could go on with.

use crate::base::words::readable;
use crate::editor::theme;
use crate::editor::wording::plain;
use crate::expression::{self, Expression};
use crate::shape::Scalar;
use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::*;
use smol_str::SmolStr;
use std::sync::Arc;

type Names = Arc<[(SmolStr, Scalar)]>;

/// Says which parameters and tags the selected node's fields can read.
pub fn offer_names(ctx: &Context, names: Vec<(SmolStr, Scalar)>) {
    ctx.data_mut(|data| data.insert_temp(Id::NULL, Names::from(names)));
}

pub struct Completion {
    names: Names,
    /// The node's own names, which have no one value.
    own: &'static [&'static str],
    candidates: Vec<String>,
    /// Where in the text the word that they complete lies.
    word: std::ops::Range<usize>,
}

impl Completion {
    /// Looks at the word before the cursor, and on Tab replaces it.
    pub fn before_typing(ui: &Ui, editor: Id, text: &mut String, own: &'static [&'static str]) -> Self {
        let names: Names = ui.data(|data| data.get_temp(Id::NULL)).unwrap_or_default();
        let mut state = TextEdit::load_state(ui.ctx(), editor).unwrap_or_default();
        let cursor = state
            .cursor
            .char_range()
            .filter(|range| range.is_empty())
            .map(|range| usize::from(range.primary.index));
        let end = cursor.map_or(0, |cursor| text.char_indices().nth(cursor).map_or(text.len(), |(at, _)| at));
        let word =
            text[..end].trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_').len()..end;
        let all = own
            .iter()
            .map(ToString::to_string)
            .chain(names.iter().map(|name| name.0.to_string()))
            .chain(expression::function_names().map(|name| format!("{name}(")));
        let typed = &text[word.clone()];
        let candidates: Vec<String> = all
            .filter(|name| !typed.is_empty() && name.starts_with(typed) && name != typed)
            .take(6)
            .collect();
        let completion = Self { names, own, candidates, word };
        if let Some(first) = completion
            .candidates
            .first()
            .filter(|_| ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab)))
        {
            text.replace_range(completion.word.clone(), first);
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(
                text[..completion.word.start + first.len()].chars().count(),
            ))));
            state.store(ui.ctx(), editor);
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
            ui.ctx().request_repaint();
        }
        completion
    }

    /// Tab completes, and does not go on to the next field.
    pub fn wants_tab(&self) -> bool {
        !self.candidates.is_empty()
    }

    pub fn after_typing(&self, ui: &mut Ui, text: &str) {
        if let Some((first, rest)) = self.candidates.split_first() {
            ui.colored_label(theme::expression(), format!("Tab: {first}   {}", rest.join("   ")).trim_end());
            return;
        }
        let is_own = |expression: &Expression| {
            expression.names().iter().any(|name| self.own.contains(&name.text.as_str()))
        };
        match Expression::parse(text).map(|expression| {
            (is_own(&expression) || expression.calls_random(), expression.run(&self.names[..]))
        }) {
            _ if text.trim().is_empty() => ui.weak("Empty gives the default."),
            Ok((true, _)) => ui.weak("It differs from one place or item to the next."),
            Ok((_, Ok(Scalar::Number(number)))) => {
                ui.colored_label(theme::expression(), format!("= {}", readable(number)))
            }
            Ok((_, Ok(value))) => ui.colored_label(theme::expression(), format!("= {}", value.quoted())),
            Ok((_, Err(error))) | Err(error) => ui.colored_label(theme::bad(), plain(&error.to_string())),
        };
    }
}
