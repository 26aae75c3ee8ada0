//! The graph's checks, each as a sentence that passes or fails as the graph is edited.

use crate::document::{Check, Graph, Table, Value};
use crate::editor::session::Session;
use crate::editor::theme::{self, Icon, icons, space};
use crate::editor::widgets::{self, EditField, Fold, PushButton, Row};
use crate::editor::wording::checks::{sentence, why_not};
use crate::editor::wording::{figure, worded};
use crate::model::checks::Failure;
use crate::model::{Measures, checks};
use eframe::egui::*;

/// It is the same whatever the verdicts are, so that no slider above moves while it is dragged.
const HEIGHT_OF_A_CHECK: f32 = 72.0;

type Verdict = Option<Result<(), Failure>>;

fn fold() -> Fold<'static> {
    Fold::closed("Checks")
}

/// Zero if there are none.
pub fn height(ctx: &Context, session: &Session) -> f32 {
    match session.file().checks().count() {
        0 => 0.0,
        count if fold().is_open(ctx) => space::BAR + HEIGHT_OF_A_CHECK * count.max(2) as f32,
        _ => space::BAR,
    }
}

pub fn show(ui: &mut Ui, session: &mut Session) {
    let graph = session.file().clone();
    let checked =
        session.build.checked.clone().filter(|(_, verdicts)| verdicts.len() == graph.checks().count());
    let is_current = checked.as_ref().is_some_and(|(of, _)| of.evaluates_like(&graph));
    let verdict = |(index, check): (usize, Check)| {
        let last = checked.as_ref().map(|(_, verdicts)| verdicts[index].clone());
        if is_current { last } else { at_a_glance(session, check).or(last) }
    };
    let verdicts: Vec<Verdict> = graph.checks().enumerate().map(verdict).collect();
    let count = verdicts.len();
    let fold = match verdicts.iter().flatten().filter(|verdict| verdict.is_err()).count() {
        0 if !is_current => fold().summed_up("Checking…"),
        0 => fold().summed_up_in(
            if count == 1 { "1 passes".to_owned() } else { format!("All {count} pass") },
            theme::good(),
        ),
        1 => fold().summed_up_in(format!("1 of {count} fails"), theme::bad()),
        failing => fold().summed_up_in(format!("{failing} of {count} fail"), theme::bad()),
    };
    let bar = widgets::title_bar(ui);
    if fold.header(ui, bar) {
        widgets::scrolling(ui, session.document, |ui| {
            for (index, check) in graph.checks().enumerate() {
                row(ui, session, index, check, &verdicts[index], is_current);
            }
        });
    }
}

fn row(ui: &mut Ui, session: &mut Session, index: usize, check: Check, verdict: &Verdict, is_current: bool) {
    let (icon, colour, word) = match verdict {
        Some(Err(_)) => (icons::BAD, theme::bad(), "fails"),
        Some(Ok(())) if is_current => (icons::GOOD, theme::good(), "passes"),
        _ => (icons::WAITING, theme::faint(), "waits"),
    };
    let name = format!("check {}", index + 1);
    let shown = ui.horizontal_top(|ui| {
        let (rect, sign) = ui.allocate_exact_size(Vec2::splat(Icon::SIZE), Sense::hover());
        sign.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Label, true, format!("Check {} {word}", index + 1))
        });
        icon.paint(ui.painter(), rect.center(), colour);
        ui.vertical(|ui| {
            ui.set_width(ui.available_width() - Icon::SIZE);
            ui.label(sentence(session.file(), check)).on_hover_text(format!("In the file: {}", check.that()));
            match (verdict, number_of(session, check)) {
                (Some(Err(failure)), _) => _ = ui.colored_label(colour, why_not(session.file(), failure)),
                (_, Some(number)) => _ = widgets::caption(ui, format!("It is {} now.", figure(number))),
                _ => {}
            }
        });
    });
    let whole = shown.response.rect.with_max_x(ui.max_rect().right());
    let end = Align2::RIGHT_TOP.align_size_within_rect(Vec2::splat(Icon::SIZE + space::TINY), whole);
    let more = widgets::hover_button(
        ui,
        end,
        ui.rect_contains_pointer(whole),
        icons::MORE,
        &format!("Settings of {name}"),
    );
    widgets::form(&more, |ui| settings(ui, session, index, check, &name));
    ui.add_space(space::SMALL);
}

fn settings(ui: &mut Ui, session: &mut Session, index: usize, check: Check, name: &str) {
    let graph = session.file().clone();
    let id = Id::new(("check", index));
    widgets::strong(ui, "What must hold");
    let rect = widgets::take_row(ui);
    let label = format!("Formula of {name}");
    let field = EditField { colour: theme::expression(), ..EditField::text(id, &label, check.that()) };
    if let Some(that) = field.typed(ui, rect) {
        session.edit_file(|graph| graph.put_check(index, Some(check.with("that", that.as_str().into()))));
    }
    if graph.parameters().next().is_some() {
        widgets::heading(ui, "Also try with");
        widgets::caption(
            ui,
            "Every combination of these values is tried. Leave one empty to follow its slider.",
        );
    }
    if let Some(over) = tried_values(ui, session, id, &graph, check) {
        session.edit_file(|graph| graph.put_check(index, Some(check.with("over", over.into()))));
    }
    if ui.add(PushButton::dangerous("Remove the check")).clicked() {
        session.edit_file(|graph| graph.put_check(index, None));
        ui.close();
    }
}

/// Gives the check's new `over`, once a list has been typed.
fn tried_values(ui: &mut Ui, session: &mut Session, id: Id, graph: &Graph, check: Check) -> Option<Table> {
    let over = check.over();
    let mut changed = None;
    for (name, _) in graph.parameters() {
        let values = over.iter().filter(|(own, _)| *own == name).flat_map(|(_, values)| values);
        let listed = values.map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let rect = Row::full(ui, &worded(name)).field;
        let typed = EditField::text(id.with(name), &format!("Values of {name}"), &listed).typed(ui, rect);
        match typed.map(|typed| Value::parse(&format!("[{typed}]"))) {
            Some(Ok(values)) => changed = Some((name, values)),
            Some(Err(_)) => {
                session.refuse("Write the values with commas between them, and text in double quotes.")
            }
            None => {}
        }
    }
    let (name, values) = changed?;
    let others = over.into_iter().filter(|(own, _)| *own != name);
    let others = others.map(|(own, values)| (own.as_str(), Value::list(values.into_iter().cloned())));
    Some(Table::map(others.chain((values.parts().count() > 0).then_some((name.as_str(), values)))))
}

/// The value of a check's output, if that is a number.
fn number_of(session: &Session, check: Check) -> Option<f64> {
    session.evaluated.report.outputs.iter().find(|(name, _)| name == check.output())?.1.as_ref()?.number()
}

/// A check on a number costs nothing, so it follows a slider, and a draft too.
fn at_a_glance(session: &Session, check: Check) -> Verdict {
    let measures = Measures::of(&crate::node::Flow::Number(number_of(session, check)?));
    let verdict = checks::holds(&session.evaluated.graph, check.that(), &measures);
    // With other values it may yet fail.
    (verdict.is_err() || check.over().is_empty())
        .then(|| verdict.map_err(|cause| Failure::Tried { values: None, cause }))
}
