//! The selected node's exceptions.

use crate::document::{Node, Value, WHERE};
use crate::editor::session::Session;
use crate::editor::theme::{self, icons, space};
use crate::editor::widgets::{self, EditField, Fold, Row};
use crate::editor::wording::{conditions, worded};
use crate::node::{Spec, input};
use eframe::egui::*;

/// An exception's index, some of its fields, and their new value or none.
type Change<'a> = (usize, Vec<&'a str>, Option<Value>);

fn rows<'a>(ui: &mut Ui, name: &str, node: Node<'a>, spec: &Spec) -> Option<Change<'a>> {
    let mut change = None;
    for (index, exception) in node.numbered_exceptions() {
        let title = format!("exception {}", index + 1);
        let id = Id::new(("exception", name, index));
        let row = Row::unlabelled(ui);
        let label = format!("Condition of {title}");
        let place = conditions::place(exception.condition());
        let field = EditField {
            shown: place.as_deref().unwrap_or(exception.condition()),
            colour: theme::expression(),
            ..EditField::text(id, &label, exception.condition())
        };
        if let Some(typed) = field.typed(ui, row.field) {
            change = Some((index, vec![WHERE], Some(typed.as_str().into())));
        }
        if row.button(ui, icons::CLOSE, &format!("Remove {title}")).clicked() {
            change = Some((index, exception.fields().map(|(field, _)| field).collect(), None));
        }
        for (field, value) in exception.fields() {
            let flag = input::flag(false);
            let input = spec.input(field).unwrap_or(&flag);
            let label = worded(field);
            let row = Row::new(ui, &label).explained(field, || input.explained());
            if let Some(new) =
                widgets::input(ui, row.field, id.with(field), &format!("{label} of {title}"), input, value)
            {
                change = Some((index, vec![field], Some(new)));
            }
            if row.button(ui, icons::CLOSE, &format!("Remove {field} from {title}")).clicked() {
                change = Some((index, vec![field], None));
            }
        }
        ui.add_space(space::SMALL);
    }
    change
}

pub fn show(ui: &mut Ui, session: &mut Session, name: &str, node: Node, spec: &Spec) {
    let count = node.exceptions().count();
    if count == 0 {
        return;
    }
    let change =
        Fold::closed("Exceptions").summed_up(count).show(ui, |ui| rows(ui, name, node, spec)).flatten();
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
