//! The selected node's exceptions.

use crate::document::{Node, Value, WHERE};
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets::{self, EditField, heading};
use crate::node::{Spec, input};
use eframe::egui::*;

pub fn show(ui: &mut Ui, session: &mut Session, name: &str, node: Node, spec: &Spec) {
    let mut change: Option<(usize, Vec<&str>, Option<Value>)> = None;
    if node.exceptions().next().is_some() {
        heading(ui, "Exceptions");
    }
    for (index, exception) in node.numbered_exceptions() {
        let title = format!("exception {}", index + 1);
        let id = Id::new(("exception", name, index));
        let (_, mut rect) = ui.allocate_space(vec2(ui.available_width(), ui.spacing().interact_size.y));
        if widgets::end_button(ui, &mut rect, "🗙", &format!("Remove {title}")).clicked() {
            change = Some((index, exception.fields().map(|(field, _)| field).collect(), None));
        }
        let label = format!("condition of {title}");
        let field =
            EditField { colour: theme::expression(), ..EditField::text(id, &label, exception.condition()) };
        if let Some(typed) = field.typed(ui, rect) {
            change = Some((index, vec![WHERE], Some(typed.as_str().into())));
        }
        for (field, value) in exception.fields() {
            let (_, mut rect) = widgets::row(ui, &format!("  {field}"), theme::text());
            if widgets::end_button(ui, &mut rect, "🗙", &format!("Remove {field} from {title}")).clicked() {
                change = Some((index, vec![field], None));
            }
            let flag = input::flag(false);
            let input = spec.input(field).unwrap_or(&flag);
            if let Some(new) =
                widgets::input(ui, rect, id.with(field), &format!("{field} of {title}"), input, value)
            {
                change = Some((index, vec![field], Some(new)));
            }
        }
    }
    let Some((changed, fields, value)) = change else { return };
    session.edit(|graph| {
        graph.change_exceptions(name, |index, own| {
            if index != changed {
                return;
            }
            for field in &fields {
                match &value {
                    Some(value) => own.set(field, value.clone()),
                    None => own.remove(field),
                }
            }
        })
    });
}
