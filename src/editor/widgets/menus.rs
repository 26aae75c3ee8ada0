//! What a button or a right click opens.

use super::tabbing::keep_in_menu;
use crate::editor::theme::{self, icons, space};
use eframe::egui::containers::menu::{MenuConfig, SubMenuButton};
use eframe::egui::*;

fn as_menu(popup: Popup<'_>) -> Popup<'_> {
    // A submenu finds its style by this tag.
    let config = MenuConfig::new().style(theme::menu_style);
    let info = UiStackInfo::new(UiKind::Menu).with_tag_value(MenuConfig::MENU_CONFIG_TAG, config);
    popup
        .kind(PopupKind::Menu)
        .style(theme::menu_style)
        .info(info)
        .layout(Layout::top_down_justified(Align::Min))
}

/// Whether a menu is open, or was as this frame began. Esc then closes that, and nothing else.
pub fn is_menu_open(ctx: &Context) -> bool {
    ctx.any_popup_open() || Popup::is_any_open(ctx)
}

/// A list under a button, which closes when an entry is chosen.
pub fn menu<T>(button: &Response, entries: impl FnOnce(&mut Ui) -> T) -> Option<T> {
    under(button, as_menu(Popup::menu(button)), entries)
}

fn under<T>(button: &Response, popup: Popup, contents: impl FnOnce(&mut Ui) -> T) -> Option<T> {
    let shown = popup.gap(space::SMALL).show(|ui| {
        keep_in_menu(ui, Some(button));
        contents(ui)
    });
    Some(shown?.inner)
}

/// A menu at a place on screen. Closing it clears the place.
pub fn menu_at<T>(
    ctx: &Context,
    id: Id,
    at: &mut Option<Pos2>,
    entries: impl FnOnce(&mut Ui) -> T,
) -> Option<T> {
    let mut is_open = true;
    let shown = as_menu(Popup::new(id, ctx.clone(), (*at)?, LayerId::background()))
        .open_bool(&mut is_open)
        .show(|ui| {
            keep_in_menu(ui, None);
            entries(ui)
        });
    if !is_open {
        *at = None;
    }
    Some(shown?.inner)
}

/// Fields under a button, which stay while they are used.
pub fn form<T>(button: &Response, fields: impl FnOnce(&mut Ui) -> T) -> Option<T> {
    const WIDTH: f32 = 280.0;
    let popup = Popup::menu(button).style(|_: &mut Style| {}).layout(Layout::top_down(Align::Min));
    under(button, popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside), |ui| {
        ui.set_width(WIDTH);
        fields(ui)
    })
}

/// An entry of a menu that opens another.
pub fn submenu(ui: &mut Ui, label: &str, entries: impl FnOnce(&mut Ui)) {
    let button = Button::new(label).right_text(icons::RIGHT.text().size(theme::small().size));
    let own = ui.ctx().read_response(ui.next_auto_id());
    let (response, _) = SubMenuButton::from_button(button).ui(ui, |ui| {
        keep_in_menu(ui, own.as_ref());
        entries(ui)
    });
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), label));
}

/// An entry of a menu, with its keys. A switch that is on has a tick.
pub fn menu_entry(ui: &mut Ui, label: &str, keys: &str, is_on: Option<bool>) -> Response {
    let mut button = Button::new(label).shortcut_text(keys);
    if is_on == Some(true) {
        button = Button::new((label, icons::TICK.text())).shortcut_text(keys);
    }
    let response = ui.add(button);
    response.widget_info(|| WidgetInfo {
        selected: is_on,
        ..WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), label)
    });
    // egui closes a menu on a click, but not on Enter.
    if response.clicked() {
        ui.close();
    }
    response
}

/// A menu of labelled values under a button. Gives the one that is chosen.
pub fn choose<T: PartialEq>(
    button: &Response,
    current: &T,
    choices: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    const MOST_HEIGHT: f32 = 360.0;
    let list = |ui: &mut Ui| {
        ui.set_min_width(button.rect.width());
        let mut chosen = None;
        for (value, label) in choices {
            if menu_entry(ui, &label, "", Some(value == *current)).clicked() {
                chosen = Some(value);
            }
        }
        chosen
    };
    menu(button, |ui| {
        ScrollArea::vertical().max_height(MOST_HEIGHT).show(ui, |ui| super::followed(ui, list)).inner
    })?
}
