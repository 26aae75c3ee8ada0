//! The manual's tutorial, a step at a time, under the model.

use crate::editor::theme::{self, icons, space};
use crate::editor::widgets::{self, PushButton};
use eframe::egui::text::LayoutJob;
use eframe::egui::*;

const PAGE: &str = include_str!("../../../docs/tutorial.md");
const HEIGHT: f32 = 112.0;

/// Each step's heading, and its text up to its picture.
fn steps() -> impl Iterator<Item = (&'static str, String)> {
    PAGE.split("\n### ").skip(1).filter_map(|section| {
        let (heading, rest) = section.split_once('\n')?;
        let text = rest.split("![").next()?;
        Some((heading.split_once(". ")?.1.trim(), text.split_whitespace().collect::<Vec<_>>().join(" ")))
    })
}

/// The steps use no Markdown but bold.
fn styled(text: &str) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (index, part) in text.split("**").enumerate() {
        let font = if index % 2 == 1 { theme::strong() } else { theme::body() };
        job.append(part, 0.0, TextFormat::simple(font, theme::text()));
    }
    job
}

/// Closing it clears `step`.
pub fn show(ui: &mut Ui, step: &mut Option<usize>) {
    let Some((index, (heading, text))) = step.and_then(|index| Some((index, steps().nth(index)?))) else {
        return;
    };
    let is_last = index + 1 == steps().count();
    let panel = Panel::bottom("tutorial")
        .resizable(false)
        .exact_size(HEIGHT)
        .frame(Frame::new().fill(theme::panel()));
    panel.show(ui, |ui| {
        ui.add_space(space::SMALL);
        let bar = widgets::title_bar(ui);
        let rest = widgets::title_in(ui, Id::new("tutorial"), bar, heading);
        let mut end = widgets::within_from_right(ui, rest);
        end.spacing_mut().item_spacing.x = space::SMALL;
        if end.add(PushButton::icon(icons::CLOSE, "Close the tutorial")).clicked() {
            *step = None;
        }
        if end.add(PushButton::plain(if is_last { "Finish" } else { "Next step" })).clicked() {
            *step = (!is_last).then_some(index + 1);
        }
        if end.add_enabled(index > 0, PushButton::quiet("Back")).clicked() {
            *step = Some(index - 1);
        }
        widgets::caption(&mut end, format!("Step {} of {}", index + 1, steps().count()));
        widgets::scrolling(ui, index, |ui| ui.label(styled(&text)));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_step_has_text_that_can_be_shown_and_a_picture() {
        assert_eq!(steps().count(), PAGE.matches("](../assets/tutorial/").count());
        for (heading, text) in steps() {
            assert!(!text.is_empty() && !text.contains(['`', '[', '#']), "{heading}");
        }
    }
}
