//! The box that shows a value and lets it be typed or dragged.

use super::completion::Completion;
use super::focus;
use super::text::fitted;
use crate::editor::theme::{self, space};
use eframe::egui::*;

/// The longest number that is typed in its own box.
const PLAIN_DIGITS: usize = 9;

pub enum FieldEvent {
    Idle,
    /// Dragged sideways by this many points.
    Scrubbed(f32),
    Typed(String),
}

/// A box that shows a value, and turns into a text field on a click. Typing counts when it is finished.
pub struct EditField<'a> {
    pub id: Id,
    /// Its name, for screen readers.
    pub label: &'a str,
    pub shown: &'a str,
    /// What typing starts from.
    pub text: &'a str,
    pub colour: Color32,
    pub scrubs: bool,
    /// It looks like a heading until it is pointed at.
    pub is_title: bool,
    /// If it takes an expression: the names that the node itself gives it.
    pub expression: Option<&'static [&'static str]>,
}

/// What has been typed so far, and the pass in which its field was last shown.
#[derive(Clone, Default)]
struct Draft(String, u64);

impl Draft {
    fn keep(ctx: &Context, editor: Id, text: String) {
        let draft = Self(text, ctx.cumulative_pass_nr());
        ctx.data_mut(|data| data.insert_temp(editor, draft));
    }

    /// The draft of a field that has been out of sight is dropped, since that field may now stand for something else.
    fn take(ctx: &Context, editor: Id) -> Option<String> {
        let Self(text, pass) = ctx.data_mut(|data| data.remove_temp(editor))?;
        (pass + 1 >= ctx.cumulative_pass_nr()).then_some(text)
    }
}

/// Before and after a field's text. It goes by the height, as a card's fields are zoomed.
pub(super) fn margin_of(field: Rect) -> f32 {
    (field.height() * space::MEDIUM / space::ROW).round()
}

impl<'a> EditField<'a> {
    pub fn text(id: Id, label: &'a str, text: &'a str) -> Self {
        Self {
            id,
            label,
            shown: text,
            text,
            colour: theme::text(),
            scrubs: false,
            is_title: false,
            expression: None,
        }
    }

    pub fn show(self, ui: &mut Ui, rect: Rect) -> FieldEvent {
        let editor = self.id.with("typing");
        if let Some(mut text) = Draft::take(ui.ctx(), editor) {
            let response = self.type_in(ui, rect, editor, &mut text);
            if response.has_focus() || focus::is_asked(ui.ctx(), editor, focus::REQUEST_LIFETIME) {
                Draft::keep(ui.ctx(), editor, text);
            } else if text != self.text && !ui.input(|input| input.key_pressed(Key::Escape)) {
                return FieldEvent::Typed(text);
            }
            return FieldEvent::Idle;
        }
        let response = ui.interact(rect, self.id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(self.text.to_owned()),
            ..WidgetInfo::labeled(WidgetType::TextEdit, true, self.label)
        });
        if response.hovered() {
            ui.painter().rect_filled(rect, space::CORNER, theme::hovered());
        } else if !self.is_title {
            ui.painter().rect_filled(rect, space::CORNER, theme::control());
        }
        let font = if self.is_title { theme::strong() } else { TextStyle::Body.resolve(ui.style()) };
        // A number in a narrow cell needs all of it.
        let is_narrow = rect.width() < 2.0 * rect.height();
        let (align, margin) = if is_narrow { (Align::Center, 0.0) } else { (Align::Min, margin_of(rect)) };
        fitted(ui.painter(), rect.shrink2(vec2(margin, 0.0)), align, self.shown, font, self.colour);
        if response.clicked()
            || focus::take_request(ui.ctx(), self.id)
            || (response.gained_focus() && !ui.input(|input| input.pointer.any_down()))
        {
            focus::open_field(ui.ctx(), editor);
            Draft::keep(ui.ctx(), editor, self.text.to_owned());
        }
        let response = response.on_hover_cursor(if self.scrubs {
            CursorIcon::ResizeHorizontal
        } else {
            CursorIcon::Text
        });
        if !self.scrubs && self.text.len() > 2 {
            response.clone().on_hover_text(self.text);
        }
        match response.drag_delta().x {
            moved if self.scrubs && moved != 0.0 && response.dragged_by(PointerButton::Primary) => {
                FieldEvent::Scrubbed(moved)
            }
            _ => FieldEvent::Idle,
        }
    }

    /// The text field. An expression's floats over its neighbours, as it needs more room than a card has.
    fn type_in(&self, ui: &mut Ui, rect: Rect, editor: Id, text: &mut String) -> Response {
        let field = |ui: &mut Ui, text: &mut String, keeps_tab: bool| {
            // The focus may only go to a widget that is there, so it is taken a frame after the click.
            if !ui.is_sizing_pass() && focus::take_request(ui.ctx(), editor) {
                focus::start_typing(ui, editor, text);
            }
            let field = TextEdit::singleline(text)
                .id(editor)
                .margin(vec2(margin_of(rect), 1.0))
                .vertical_align(Align::Center)
                .lock_focus(keeps_tab);
            let height = rect.height().max(ui.spacing().interact_size.y);
            let response = ui.add_sized(vec2(ui.available_width(), height), field);
            ui.ctx().accesskit_node_builder(editor, |node| node.set_label(self.label));
            response
        };
        let Some(own) = self.expression else {
            return field(
                &mut ui.new_child(UiBuilder::new().id(self.id.with("room")).max_rect(rect)),
                text,
                false,
            );
        };
        // A plain number needs neither room nor help, so its label stays in sight.
        let is_plain = text.trim().parse::<f64>().is_ok() && text.len() <= PLAIN_DIGITS;
        let frame = if is_plain { Frame::NONE } else { Frame::popup(ui.style()).inner_margin(space::SMALL) };
        let area = Area::new(editor.with("area"))
            .order(Order::Tooltip)
            .fixed_pos(rect.min - frame.total_margin().left_top())
            .constrain(true)
            .fade_in(false);
        let floating = |ui: &mut Ui| {
            let least = if is_plain { 64.0 } else { (6.5 * text.len().min(90) as f32).max(250.0) };
            ui.set_width(rect.width().max(least));
            let completion = Completion::before_typing(ui, editor, text, own);
            let response = field(ui, text, completion.wants_tab());
            if !is_plain {
                completion.after_typing(ui, text);
            }
            response
        };
        area.show(ui.ctx(), |ui| frame.show(ui, floating).inner).inner
    }

    /// For text that is drawn elsewhere: a click on it opens the field in `room`.
    pub fn over(self, ui: &mut Ui, text: Rect, room: Rect) -> Option<String> {
        if ui.data(|data| data.get_temp::<Draft>(self.id.with("typing")).is_some())
            || focus::is_asked(ui.ctx(), self.id, focus::REQUEST_LIFETIME)
        {
            return self.typed(ui, room);
        }
        let response = ui.interact(text, self.id, Sense::CLICK).on_hover_cursor(CursorIcon::Text);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, self.label));
        response.clicked().then(|| focus::open_field(ui.ctx(), self.id));
        None
    }

    pub fn typed(self, ui: &mut Ui, rect: Rect) -> Option<String> {
        if let FieldEvent::Typed(text) = self.show(ui, rect) { Some(text) } else { None }
    }
}
