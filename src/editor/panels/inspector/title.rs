//! What is selected, in words.

use crate::base::words::{capitalised, counted};
use crate::editor::building::fittings::Fittings;
use crate::editor::building::picking;
use crate::editor::building::rooms::Room;
use crate::editor::commands::{Command, named};
use crate::editor::edits::nodes;
use crate::editor::panels::command_buttons::{self, Clicked};
use crate::editor::session::{Picked, Session};
use crate::editor::theme::{self, Icon, icons, space};
use crate::editor::widgets::{self, EditField, fitted};
use crate::editor::wording::{class_noun, floor_name, spaced, worded};
use crate::editor::workspace::Workspace;
use crate::shape::{Class, Item, Scalar};
use eframe::egui::*;

const HEIGHT: f32 = 52.0;
const REMOVE: &Command = named("Remove");

pub fn show(ui: &mut Ui, workspace: &mut Workspace) -> Clicked {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
    ui.painter().hline(whole.x_range(), whole.bottom() - 0.5, Stroke::new(1.0, theme::line()));
    let inner = whole.shrink2(vec2(space::LARGE, space::SMALL));
    let (first, second) = inner.split_top_bottom_at_y(inner.top() + space::ROW);
    let write =
        |ui: &Ui, title: &str| _ = widgets::title_in(ui, Id::new("title of the inspector"), first, title);

    let session = &mut workspace.session;
    let (icon, detail) = match (workspace.viewport.brush(), session.picked(), session.selected()) {
        (Some(brush), ..) => {
            write(ui, &format!("Paint with {}", brush.name));
            (icons::PAINT, "Click a wall, a roof or a floor".to_owned())
        }
        (_, Some(picked), maker) => {
            let (class, title) = of_picked(session, picked);
            let maker = picking::maker(session, picked).or(maker);
            write(ui, &title);
            (icons::of_class(class), format!("Made by “{}”", worded(&maker.unwrap_or_default())))
        }
        (_, _, Some(name)) => {
            let field = EditField::text(widgets::node_name_field(&name), "Node name", &name);
            let rect = first.expand2(Vec2::X * space::MEDIUM);
            let typed = EditField { shown: &worded(&name), is_title: true, ..field }.typed(ui, rect);
            let spec = session.typed.spec(&name);
            let icon = icons::of_family(spec.map_or("", |spec| spec.family));
            let detail =
                spec.map_or("Unknown node".to_owned(), |spec| format!("{} node", worded(&spec.kind)));
            typed.inspect(|new| nodes::rename_node(session, &name, new));
            (icon, detail)
        }
        _ if session.selection.is_empty() => {
            write(ui, "Nothing is selected");
            (icons::SELECT, "Click the model or a node".to_owned())
        }
        _ => {
            write(ui, &counted(session.selection.len(), "node"));
            (icons::GRAPH, "Select one to see its inputs".to_owned())
        }
    };
    let (sign, rest) = second.split_left_right_at_x(second.left() + Icon::SIZE + space::TINY);
    icon.paint_scaled(ui.painter(), sign.center() - Vec2::X * space::TINY, 0.875, theme::faint());
    let (text, end) = rest.split_left_right_at_x(rest.right() - space::ROW + space::MEDIUM);
    fitted(ui.painter(), text, Align::Min, detail, theme::small(), theme::faint());
    if workspace.viewport.brush().is_some() || !REMOVE.is_possible(&workspace.session) {
        return None;
    }
    let place = Rect::from_center_size(end.center() - Vec2::Y * space::TINY, Vec2::splat(space::ROW));
    command_buttons::icon(&mut widgets::within(ui, place), workspace, REMOVE, icons::REMOVE)
}

/// `Window, first floor, south`, or `3 windows`.
fn of_picked(session: &Session, picked: &Picked) -> (Option<Class>, String) {
    let Some((item, _)) = picked.last() else { return (None, String::new()) };
    let type_name = item.record().map_or("", |record| &record.type_name);
    let named = |class: Option<Class>| match class {
        Some(Class::Other) if !type_name.is_empty() => spaced(type_name),
        None | Some(Class::Other) => spaced(&session.selected().unwrap_or_default()),
        class => class_noun(class),
    };
    let (class, noun, count, placed) = match Fittings::picked(session) {
        Some(fittings) => {
            let count = picked.hosts.as_ref().map_or(1, |hosts| hosts.count);
            (fittings.class, named(fittings.class), count, fittings.host)
        }
        None if session.carries_panels(&picked.wire) => {
            let noun = if picked.items.len() == 1 { "wall" } else { "bay" };
            (Some(Class::Wall), noun.to_owned(), picked.items.len(), item.clone())
        }
        None if picked.items.len() == 1 => {
            let room = Room::picked(session).map(|room| room.name()).filter(|name| !name.is_empty());
            (item.class(), room.map_or_else(|| named(item.class()), String::from), 1, item.clone())
        }
        None => (item.class(), class_noun(item.class()), picked.items.len(), item.clone()),
    };
    let words: Vec<String> = [noun.clone()].into_iter().chain(whereabouts(&placed)).collect();
    (class, if count == 1 { capitalised(&words.join(", ")) } else { counted(count, &noun) })
}

/// Its floor and the way that it faces, as far as it has them.
fn whereabouts(item: &Item) -> impl Iterator<Item = String> {
    let floor =
        item.storey.as_ref().filter(|storey| !storey.is_top()).map(|storey| floor_name(storey.number));
    let facing = item.tags.get("facing").filter(|facing| *facing != Scalar::EMPTY);
    floor.into_iter().chain(facing.map(|facing| facing.to_string()))
}
