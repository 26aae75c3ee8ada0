//! The items that are picked in the view, and their tags.

use crate::base::words::{counted, rounded};
use crate::editor::session::{PLACE_TAGS, Session};
use crate::editor::widgets::heading;
use crate::shape::Scalar;
use eframe::egui::*;

/// The later ones are mostly a group's own workings, and show on hover.
const MOST_TAGS: usize = 12;

pub fn show(ui: &mut Ui, session: &Session) -> Option<()> {
    let picked = session.picked()?;
    let (last, _) = picked.clicked.last()?;
    heading(ui, &format!("{} of {}", counted(picked.items.len(), "item"), picked.wire));
    let is_shared = |name: &str, value: &Scalar| {
        picked.items.iter().all(|item| item.tags.get(name).as_ref() == Some(value))
    };
    let mut tags: Vec<_> = last.tags.iter().filter(|(name, value)| is_shared(name, value)).collect();
    tags.sort_by_key(|(name, _)| {
        PLACE_TAGS.iter().position(|place| place == name).unwrap_or(PLACE_TAGS.len())
    });
    let told = tags.into_iter().map(|(name, value)| match value {
        Scalar::Number(number) => format!("{name}\u{a0}=\u{a0}{}", rounded(number, 3)),
        text => format!("{name}\u{a0}=\u{a0}{text}"),
    });
    let told: Vec<String> = told.collect();
    match told.split_at(told.len().min(MOST_TAGS)) {
        (first, []) if !first.is_empty() => ui.label(first.join(",  ")),
        (first, rest) if !rest.is_empty() => ui
            .label(format!("{}  and {} more", first.join(",  "), rest.len()))
            .on_hover_text(rest.join(",  ")),
        _ if last.tags.is_empty() => ui.weak("It has no tags."),
        _ => ui.weak("They share no tag."),
    };
    ui.separator();
    Some(())
}
