//! Widgets that edit one value. Each gives the new value when there is one, and keeps none itself.

use super::{completion::Completion, theme};
use crate::base::words::{counted, exact, readable, rounded};
use crate::document::{Value, Wire};
use crate::node::{Input, InputType, Range};
use crate::shape::Colour;
use eframe::egui::text::{CCursor, CCursorRange, LayoutJob, TextWrapping};
use eframe::egui::*;

/// Draws text on one line within a rectangle, cut short if it must be.
pub fn fitted(
    painter: &Painter,
    rect: Rect,
    align: Align,
    text: impl ToString,
    font: FontId,
    colour: Color32,
) {
    let mut job = LayoutJob::simple_singleline(text.to_string(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width());
    let galley = painter.layout_job(job);
    painter.galley(
        Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect).min,
        galley,
        colour,
    );
}

/// Gives a text field the focus, with all its text selected.
pub fn start_typing(ui: &Ui, id: Id, text: &str) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
    ui.ctx().request_repaint();
}

/// Makes a [`Field`] start typing when it is next shown.
pub fn open(ctx: &Context, field: Id) {
    ask(ctx, field);
}

const OPENED_IN: &str = "the pass in which a field opened";
/// In passes: a new panel may need some to find its size.
const PATIENCE: u64 = 3;

/// The pass in which something was asked to open.
#[derive(Clone, Copy, Default)]
struct Asked(u64);

fn ask(ctx: &Context, id: Id) {
    let asked = Asked(ctx.cumulative_pass_nr());
    ctx.data_mut(|data| [id, Id::new(OPENED_IN)].map(|id| data.insert_temp(id, asked)));
    ctx.request_repaint();
}

/// A request lapses, so that a field that was out of sight does not take the keys when it shows much later.
fn is_asked(ctx: &Context, id: Id, passes: u64) -> bool {
    ctx.data(|data| data.get_temp(id)).is_some_and(|Asked(pass)| pass + passes >= ctx.cumulative_pass_nr())
}

fn take_request(ctx: &Context, id: Id) -> bool {
    is_asked(ctx, id, PATIENCE) && ctx.data_mut(|data| data.remove_temp::<Asked>(id)).is_some()
}

/// A field takes the focus one pass after it opens. On a slow machine keys come before that, and are no shortcuts.
pub fn is_opening(ctx: &Context) -> bool {
    is_asked(ctx, Id::new(OPENED_IN), 1)
}

pub enum Use {
    Idle,
    /// Dragged sideways by this many points.
    Scrubbed(f32),
    Typed(String),
}

/// A box that shows a value, and turns into a text field on a click. Typing counts when it is finished.
pub struct Field<'a> {
    pub id: Id,
    /// Its name, for screen readers.
    pub label: &'a str,
    pub shown: &'a str,
    /// What typing starts from.
    pub text: &'a str,
    pub colour: Color32,
    pub scrubs: bool,
    /// If it takes an expression: the names that the node itself gives it.
    pub expression: Option<&'static [&'static str]>,
}

impl<'a> Field<'a> {
    pub fn text(id: Id, label: &'a str, text: &'a str) -> Self {
        Self { id, label, shown: text, text, colour: theme::text(), scrubs: false, expression: None }
    }

    pub fn show(self, ui: &mut Ui, rect: Rect) -> Use {
        let editor = self.id.with("typing");
        if let Some(mut text) = ui.data_mut(|data| data.remove_temp::<String>(editor)) {
            let response = self.type_in(ui, rect, editor, &mut text);
            if response.has_focus() || is_asked(ui.ctx(), editor, PATIENCE) {
                ui.data_mut(|data| data.insert_temp(editor, text));
            } else if text != self.text && !ui.input(|input| input.key_pressed(Key::Escape)) {
                return Use::Typed(text);
            }
            return Use::Idle;
        }
        let response = ui.interact(rect, self.id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(self.text.to_owned()),
            ..WidgetInfo::labeled(WidgetType::TextEdit, true, self.label)
        });
        ui.painter().rect_filled(rect, 3.0, theme::well(response.hovered()));
        let align = if self.scrubs { Align::Center } else { Align::Min };
        fitted(
            ui.painter(),
            rect.shrink2(vec2(3.0, 0.0)),
            align,
            self.shown,
            TextStyle::Body.resolve(ui.style()),
            self.colour,
        );
        if response.clicked()
            || take_request(ui.ctx(), self.id)
            || (response.gained_focus() && !ui.input(|input| input.pointer.any_down()))
        {
            ask(ui.ctx(), editor);
            ui.data_mut(|data| data.insert_temp(editor, self.text.to_owned()));
        }
        let response = response.on_hover_cursor(if self.scrubs {
            CursorIcon::ResizeHorizontal
        } else {
            CursorIcon::Text
        });
        if !self.scrubs && self.text.len() > 8 {
            response.clone().on_hover_text(self.text);
        }
        match response.drag_delta().x {
            moved if self.scrubs && moved != 0.0 && response.dragged_by(PointerButton::Primary) => {
                Use::Scrubbed(moved)
            }
            _ => Use::Idle,
        }
    }

    /// The text field. An expression's floats over its neighbours, as it needs more room than a card has.
    fn type_in(&self, ui: &mut Ui, rect: Rect, editor: Id, text: &mut String) -> Response {
        let field = |ui: &mut Ui, text: &mut String, keeps_tab: bool| {
            // The focus may only go to a widget that is there, so it is taken a frame after the click.
            if !ui.is_sizing_pass() && take_request(ui.ctx(), editor) {
                start_typing(ui, editor, text);
            }
            let field = TextEdit::singleline(text)
                .id(editor)
                .margin(Margin::symmetric(3, 1))
                .vertical_align(Align::Center)
                .lock_focus(keeps_tab);
            ui.add_sized(vec2(ui.available_width(), rect.height().max(ui.spacing().interact_size.y)), field)
        };
        let Some(own) = self.expression else {
            return field(
                &mut ui.new_child(UiBuilder::new().id(self.id.with("room")).max_rect(rect)),
                text,
                false,
            );
        };
        let area = Area::new(editor.with("area"))
            .order(Order::Tooltip)
            .fixed_pos(rect.min - vec2(4.0, 4.0))
            .constrain(true)
            .fade_in(false);
        let floating = |ui: &mut Ui| {
            ui.set_width(rect.width().max(250.0).max(6.5 * text.len().min(90) as f32));
            let completion = Completion::before_typing(ui, editor, text, own);
            let response = field(ui, text, completion.wants_tab());
            completion.after_typing(ui, text);
            response
        };
        area.show(ui.ctx(), |ui| Frame::popup(ui.style()).inner_margin(3.0).show(ui, floating).inner).inner
    }

    /// For text that is drawn elsewhere: a click on it opens the field in `room`.
    pub fn over(self, ui: &mut Ui, text: Rect, room: Rect) -> Option<String> {
        if ui.data(|data| data.get_temp::<String>(self.id.with("typing")).is_some())
            || is_asked(ui.ctx(), self.id, PATIENCE)
        {
            return self.typed(ui, room);
        }
        let response = ui.interact(text, self.id, Sense::CLICK).on_hover_cursor(CursorIcon::Text);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, self.label));
        response.clicked().then(|| open(ui.ctx(), self.id));
        None
    }

    pub fn typed(self, ui: &mut Ui, rect: Rect) -> Option<String> {
        if let Use::Typed(text) = self.show(ui, rect) { Some(text) } else { None }
    }
}

/// How a number behaves when it is dragged.
#[derive(Clone, Copy)]
pub struct Scrub {
    pub range: Range,
    pub whole: bool,
    pub unit: &'static str,
    /// What a formula can read besides parameters and tags.
    pub names: &'static [&'static str],
}

impl Scrub {
    pub const FREE: Self = Self { range: Range::ANY, whole: false, unit: "", names: &[] };

    fn of(input: &Input) -> Self {
        Self {
            range: input.range,
            whole: input.takes == InputType::Whole,
            unit: input.unit,
            names: if let InputType::Formula(names) = input.takes { names } else { &[] },
        }
    }

    /// How much a point of dragging adds, and the decimals to keep.
    fn pace(self, start: f64, fine: bool) -> (f64, usize) {
        let magnitude = start.abs().max(1.0).log10().floor();
        match (self.whole, self.unit) {
            (true, _) => (0.1 * 10f64.powf((magnitude - 1.0).max(0.0)), 0),
            (_, "°") => (if fine { 0.05 } else { 0.5 }, usize::from(fine)),
            _ => (
                10f64.powf(magnitude) * if fine { 0.001 } else { 0.01 },
                (2.0 - magnitude).max(0.0) as usize + usize::from(fine),
            ),
        }
    }
}

/// A number, an expression or a wire. Empty text gives `fallback`.
pub fn number(
    ui: &mut Ui,
    rect: Rect,
    id: Id,
    label: &str,
    value: &Value,
    scrub: Scrub,
    fallback: &Value,
) -> Option<Value> {
    if let Some(wire) = Wire::of(value) {
        let colour = theme::port(Some(crate::node::PortType::Number));
        fitted(ui.painter(), rect, Align::Center, wire, TextStyle::Body.resolve(ui.style()), colour);
        return None;
    }
    let text = value.as_text().map_or_else(|| value.to_string(), ToString::to_string);
    let number = value.as_number();
    let shown = number.map_or_else(
        || text.clone(),
        |number| match scrub.unit {
            _ if rect.width() < 2.8 * rect.height() => rounded(number, 3),
            unit @ ("" | "°") => readable(number) + unit,
            unit => format!("{} {unit}", readable(number)),
        },
    );
    let colour = if number.is_some() { theme::text() } else { theme::expression() };
    match (Field {
        id,
        label,
        shown: &shown,
        text: &text,
        colour,
        scrubs: number.is_some(),
        expression: Some(scrub.names),
    })
    .show(ui, rect)
    {
        Use::Idle => {
            if !ui.ctx().is_being_dragged(id) {
                ui.data_mut(|data| data.remove_temp::<(f64, f64)>(id));
            }
            None
        }
        Use::Typed(text) => Some(match text.trim() {
            "" => fallback.clone(),
            word @ ("true" | "false") => (word == "true").into(),
            text => text
                .parse::<f64>()
                .ok()
                .filter(|number| number.is_finite())
                .map_or_else(|| text.into(), Value::from),
        }),
        Use::Scrubbed(moved) => {
            // The unrounded value is kept for the length of the drag, or slow drags would never get anywhere.
            let (start, precise) =
                ui.data(|data| data.get_temp(id)).or(number.map(|number| (number, number)))?;
            let (pace, places) = scrub.pace(start, ui.input(|input| input.modifiers.shift));
            let precise = (precise + pace * f64::from(moved)).clamp(scrub.range.min, scrub.range.max);
            ui.data_mut(|data| data.insert_temp(id, (start, precise)));
            let neat: f64 = rounded(precise, places).parse().ok()?;
            (scrub.range.contains(neat) && Some(neat) != number).then_some(neat.into())
        }
    }
}

/// Equal cells across a rectangle.
pub fn cells(rect: Rect, count: usize) -> impl Iterator<Item = Rect> {
    let pitch = (rect.width() + 2.0) / count as f32;
    (0..count).map(move |index| {
        Rect::from_min_size(rect.min + vec2(pitch * index as f32, 0.0), vec2(pitch - 2.0, rect.height()))
    })
}

/// Two or three numbers side by side.
pub fn tuple(ui: &mut Ui, rect: Rect, id: Id, label: &str, value: &Value, input: &Input) -> Option<Value> {
    let mut changed = None;
    for (index, (part, cell)) in value.parts().zip(cells(rect, value.parts().count())).enumerate() {
        let fallback = input
            .default
            .parts()
            .nth(index)
            .filter(|part| part.as_number().is_some())
            .unwrap_or(&Value::Number(0.0));
        let label = format!("{label} {}", ["x", "y", "z"][index % 3]);
        if let Some(part) = number(ui, cell, id.with(index), &label, part, Scrub::of(input), fallback) {
            changed = Some(value.with_part(index, Some(part)));
        }
    }
    changed
}

pub fn choice<'a>(
    ui: &mut Ui,
    rect: Rect,
    id: Id,
    label: &str,
    current: &str,
    choices: impl Iterator<Item = &'a str>,
) -> Option<Value> {
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, label));
    ui.painter().rect_filled(rect, 3.0, ui.style().interact(&response).weak_bg_fill);
    let (inner, font) = (rect.shrink2(vec2(4.0, 0.0)), TextStyle::Body.resolve(ui.style()));
    fitted(
        ui.painter(),
        inner.with_max_x(inner.right() - rect.height() * 0.6),
        Align::Min,
        current,
        font.clone(),
        theme::text(),
    );
    ui.painter().text(inner.right_center(), Align2::RIGHT_CENTER, "⏷", font, theme::faint());
    let menu = |ui: &mut Ui| {
        choices.fold(None, |chosen, choice| {
            ui.selectable_label(choice.eq_ignore_ascii_case(current), choice)
                .clicked()
                .then(|| choice.into())
                .or(chosen)
        })
    };
    Popup::menu(&response).show(menu)?.inner
}

pub fn flag(ui: &mut Ui, rect: Rect, id: Id, label: &str, mut flag: bool) -> Option<Value> {
    let response = ui
        .new_child(UiBuilder::new().id(id).max_rect(rect).layout(Layout::left_to_right(Align::Center)))
        .add(Checkbox::without_text(&mut flag));
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, flag, label));
    response.changed().then_some(flag.into())
}

pub fn colour(ui: &mut Ui, rect: Rect, id: Id, label: &str, text: &str) -> Option<Value> {
    let (swatch, rest) = rect.split_left_right_at_x(rect.left() + 1.3 * rect.height());
    let typed = Field::text(id, label, text).typed(ui, rest.with_min_x(rest.left() + 2.0));
    let Some(Colour(mut channels)) = Colour::parse(text) else {
        return typed.map(|text| text.as_str().into());
    };
    let mut child = ui.new_child(UiBuilder::new().id(id.with("swatch")).max_rect(swatch));
    child.spacing_mut().interact_size = swatch.size();
    let picked = child.color_edit_button_srgb(&mut channels).changed().then(|| Colour(channels).to_string());
    picked.or(typed).map(|text| text.as_str().into())
}

/// The one-line editor that suits an input.
pub fn input(ui: &mut Ui, rect: Rect, id: Id, label: &str, input: &Input, value: &Value) -> Option<Value> {
    let text = value.as_text().map_or_else(|| value.to_string(), ToString::to_string);
    match (&input.takes, value) {
        (InputType::Flag, Value::Flag(on)) if !input.is_condition => flag(ui, rect, id, label, *on),
        (
            InputType::Number
            | InputType::Whole
            | InputType::Flag
            | InputType::Scalar
            | InputType::Field
            | InputType::Formula(_),
            _,
        ) => number(ui, rect, id, label, value, Scrub::of(input), &input.default),
        (InputType::Vector, _) if value.parts().count() == 3 => tuple(ui, rect, id, label, value, input),
        (InputType::Choice(choices), _) if !text.contains('{') => {
            choice(ui, rect, id, label, &text, choices.iter().map(|choice| choice.as_str()))
        }
        (InputType::Colour, _) => colour(ui, rect, id, label, &text),
        (InputType::Text | InputType::File | InputType::Choice(_), _) => {
            let field = Field {
                colour: if text.contains('{') { theme::expression() } else { theme::text() },
                ..Field::text(id, label, &text)
            };
            field.typed(ui, rect).map(|text| text.as_str().into())
        }
        (takes, _) => {
            let shown = match takes {
                InputType::Points(_) => counted(value.parts().count(), "point"),
                InputType::Rings => counted(value.parts().count(), "outline"),
                _ => text.clone(),
            };
            written(ui, rect, Field { shown: &shown, ..Field::text(id, label, &text) })
        }
    }
}

/// Any value, typed as RON. What cannot be read is kept as text, so that the node names the fault and nothing is lost.
pub fn written(ui: &mut Ui, rect: Rect, field: Field) -> Option<Value> {
    field.typed(ui, rect).map(|text| Value::parse(&text).unwrap_or_else(|_| text.as_str().into()))
}

/// A number that is not set at first.
pub fn optional_number(ui: &mut Ui, rect: Rect, id: Id, label: &str, number: Option<f64>) -> Option<f64> {
    let text = number.map(exact).unwrap_or_default();
    crate::expression::Expression::constant(&Field::text(id, label, &text).typed(ui, rect)?)?.number().ok()
}

/// Takes a row of a panel, writes its label, and gives the label's response and the rest of the row.
pub fn row(ui: &mut Ui, label: &str, colour: Color32) -> (Response, Rect) {
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), ui.spacing().interact_size.y));
    let (name, rest) = rect.split_left_right_at_x(rect.left() + 84.0);
    fitted(
        ui.painter(),
        name.with_max_x(name.right() - 4.0),
        Align::Min,
        label,
        TextStyle::Body.resolve(ui.style()),
        colour,
    );
    (ui.interact(name, id, Sense::CLICK), rest)
}

/// Takes a small square button off the right end of a row.
pub fn end_button(ui: &mut Ui, rect: &mut Rect, sign: &str, label: &str) -> Response {
    let (rest, end) = rect.split_left_right_at_x(rect.right() - rect.height());
    *rect = rest.with_max_x(rest.right() - 2.0);
    let response = ui.new_child(UiBuilder::new().max_rect(end)).put(end, Button::new(sign).frame(false));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
    response.on_hover_text(label)
}
