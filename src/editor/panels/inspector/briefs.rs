//! A mix of flats or a programme of rooms as a small table, and the flat that is picked.

use crate::base::words::{counted, rounded};
use crate::document::{Node, Value, Wire};
use crate::editor::building::briefs::{self, Unit};
use crate::editor::session::Session;
use crate::editor::theme::{self, icons, space};
use crate::editor::widgets::{self, EditField, PushButton, Row, Scrub, fitted};
use crate::editor::wording::{conditions, figure, with_unit, worded};
use crate::node::{Flow, Handle, Input, Range};
use crate::planning::brief::{FlatType, MOST_ROOMS, MOST_TYPES, Mix, Programme, RoomBrief};
use eframe::egui::*;
use smol_str::{SmolStr, format_smolstr};

/// The shares of the table's width.
const MIX_COLUMNS: [(&str, f32); 3] = [("Type", 0.3), ("Least area", 0.38), ("Share", 0.32)];
const ROOM_COLUMNS: [(&str, f32); 4] = [("Room", 0.39), ("Least area", 0.33), ("Day", 0.14), ("Link", 0.14)];

fn cells<const N: usize>(field: Rect, columns: &[(&str, f32); N]) -> [Rect; N] {
    let mut left = field.left();
    columns.map(|(_, share)| {
        let start = left;
        left += share * field.width();
        Rect::from_x_y_ranges(start.round()..=left.round() - space::TINY, field.y_range())
    })
}

fn header<const N: usize>(ui: &mut Ui, columns: &[(&str, f32); N]) {
    let row = Row::unlabelled(ui);
    for (cell, (title, _)) in cells(row.field, columns).into_iter().zip(columns) {
        fitted(ui.painter(), cell, Align::Min, title, theme::small(), theme::faint());
    }
}

/// A brief gives bars and braces a meaning of their own, so a name has none.
fn name_cell(ui: &mut Ui, cell: Rect, id: Id, label: &str, name: &mut SmolStr) {
    let typed = EditField::text(id.with("name"), label, name)
        .typed(ui, cell)
        .map(|typed| typed.replace(['|', '{', '}'], " "));
    if let Some(typed) = typed.filter(|typed| !typed.trim().is_empty()) {
        *name = typed.trim().into();
    }
}

fn number_cell(
    ui: &mut Ui,
    cell: Rect,
    id: Id,
    label: &str,
    number: f64,
    (range, unit): (Range, &'static str),
) -> Option<f64> {
    let (value, scrub) = (
        if number > 0.0 || unit == "%" { number.into() } else { Value::empty() },
        Scrub { range, unit, ..Scrub::FREE },
    );
    widgets::number(ui, cell, id.with(unit), label, &value, scrub, &Value::Number(0.0))?.as_number()
}

fn add_button(ui: &mut Ui, label: &str, name: &str, is_possible: bool) -> bool {
    ui.add_enabled(is_possible, PushButton::quiet(label).with_icon(icons::ADD).named(name)).clicked()
}

fn mix_table(ui: &mut Ui, id: Id, mut mix: Mix) -> Mix {
    header(ui, &MIX_COLUMNS);
    for index in 0..mix.0.len() {
        let (row, id, title) = (Row::unlabelled(ui), id.with(index), format!("type {}", index + 1));
        let [name, area, share] = cells(row.field, &MIX_COLUMNS);
        let own = &mut mix.0[index];
        name_cell(ui, name, id, &format!("Name of {title}"), &mut own.name);
        let areas = (Range { min: 12.0, max: 10_000.0 }, "m²");
        own.area =
            number_cell(ui, area, id, &format!("Area of {title}"), own.area, areas).unwrap_or(own.area);
        let shares = (Range { min: 0.0, max: 100.0 }, "%");
        if let Some(percent) = number_cell(ui, share, id, &format!("Share of {title}"), own.percent, shares) {
            mix.set_percent(index, percent);
        }
        if mix.0.len() > 1 && row.button(ui, icons::CLOSE, &format!("Remove {title}")).clicked() {
            mix.set_percent(index, 0.0);
            mix.0.remove(index);
            break;
        }
    }
    if add_button(ui, "Type", "Add a type of flat", mix.0.len() < MOST_TYPES) {
        let mut names = (mix.0.len() + 1..).map(|bedrooms| format_smolstr!("{bedrooms}B"));
        let name = names.find(|name| mix.0.iter().all(|own| own.name != *name)).unwrap_or_default();
        mix.0.push(FlatType {
            name,
            area: mix.0.iter().map(|own| own.area).fold(34.0, f64::max) + 16.0,
            percent: 0.0,
        });
        mix.set_percent(mix.0.len() - 1, 10.0);
    }
    mix
}

/// `of` tells it from the node's other programmes.
fn programme_table(ui: &mut Ui, id: Id, of: &str, mut programme: Programme) -> Programme {
    let rooms = &mut programme.0;
    if !rooms.is_empty() {
        header(ui, &ROOM_COLUMNS);
    }
    for index in 0..rooms.len() {
        let (row, id, title) = (Row::unlabelled(ui), id.with(index), format!("room {} of {of}", index + 1));
        let [name, area, day, link] = cells(row.field, &ROOM_COLUMNS);
        let room = &mut rooms[index];
        name_cell(ui, name, id, &format!("Name of {title}"), &mut room.name);
        let areas = (Range { min: 0.5, max: 10_000.0 }, "m²");
        room.area =
            number_cell(ui, area, id, &format!("Area of {title}"), room.area, areas).unwrap_or(room.area);
        room.is_day ^=
            widgets::flag(ui, day, id.with("day"), &format!("Daylight in {title}"), room.is_day).is_some();
        if widgets::flag(ui, link, id.with("link"), &format!("Link through {title}"), room.is_link).is_some()
        {
            let is_link = !room.is_link;
            rooms.iter_mut().enumerate().for_each(|(other, room)| room.is_link = is_link && other == index);
            // Only the link can do without an area.
            rooms
                .iter_mut()
                .filter(|room| !room.is_link && room.area == 0.0)
                .for_each(|room| room.area = 4.0);
        }
        if row.button(ui, icons::CLOSE, &format!("Remove {title}")).clicked() {
            rooms.remove(index);
            break;
        }
    }
    if add_button(ui, "Room", &format!("Add a room to {of}"), rooms.len() < MOST_ROOMS) {
        let place = rooms.iter().position(|room| room.is_link).unwrap_or(rooms.len());
        rooms.insert(place, RoomBrief { name: "Bed".into(), area: 7.5, is_day: true, is_link: false });
    }
    programme
}

/// The text of a brief that has no expression in it.
fn plain(value: &Value) -> Option<&str> {
    value.as_text().map(SmolStr::as_str).filter(|text| !text.contains(['{', '}']))
}

fn mix(ui: &mut Ui, session: &mut Session, name: &SmolStr, input: &Input, value: &Value) -> Option<()> {
    let before = Mix::parse_entries(plain(value)?).ok()?;
    let after = mix_table(ui, Id::new(("mix", name)), before.clone());
    if after != before {
        match Mix::parse_entries(&after.to_string()) {
            Ok(_) => {
                session.set_input(name, &input.name, Some(after.to_string().as_str().into()));
                briefs::follow_mix(session, name, &before, &after);
            }
            Err(fault) => session.refuse(format!("The mix was not changed: {fault}.")),
        }
    }
    ui.add_space(space::SMALL);
    Some(())
}

fn programmes(ui: &mut Ui, session: &mut Session, name: &SmolStr, node: Node, input: &Input) -> Option<()> {
    let read = |value: &Value| Programme::parse(plain(value)?).ok();
    let usual = read(node.get(&input.name).unwrap_or(&input.default))?;
    let excepted = node.numbered_exceptions().filter_map(|(index, own)| {
        let title = conditions::place(own.condition()).unwrap_or_else(|| own.condition().to_owned());
        own.get(&input.name).map(|value| Some((Some(index), title, read(value)?)))
    });
    let mut tables: Vec<(Option<usize>, String, Programme)> = excepted.collect::<Option<_>>()?;
    if tables.is_empty() || !usual.0.is_empty() {
        tables.insert(0, (None, if tables.is_empty() { "Programme" } else { "Usually" }.to_owned(), usual));
    }
    let is_empty = tables.iter().all(|(.., programme)| programme.0.is_empty());
    if !briefs::missing_programmes(session, name).is_empty() {
        let label = if is_empty { "Use the usual rooms" } else { "Add the usual rooms for the rest" };
        if ui.add(PushButton::plain(label)).clicked() {
            briefs::add_missing_programmes(session, name);
        }
    }
    for (exception, title, before) in tables {
        widgets::strong(ui, &title);
        let after = programme_table(ui, Id::new(("programme", name, exception)), &title, before.clone());
        ui.add_space(space::SMALL);
        if after == before {
            continue;
        }
        let value = Value::from(after.to_string().as_str());
        match (Programme::parse(&after.to_string()), exception) {
            (Err(fault), _) => session.refuse(format!("The programme was not changed: {fault}.")),
            (_, None) => session.set_input(name, &input.name, Some(value)),
            (_, Some(changed)) => session.edit(|graph| {
                graph.change_exceptions(name, |index, fields| {
                    if index == changed {
                        fields.set(&input.name, value.clone());
                    }
                })
            }),
        }
    }
    Some(())
}

/// Gives whether the input is a brief that a table can show. One that is faulty or has an expression is left to be typed.
pub fn table(ui: &mut Ui, session: &mut Session, name: &SmolStr, node: Node, input: &Input) -> bool {
    match input.handle {
        Some(Handle::Mix) => {
            mix(ui, session, name, input, node.get(&input.name).unwrap_or(&input.default)).is_some()
        }
        Some(Handle::Programme) => programmes(ui, session, name, node, input).is_some(),
        _ => false,
    }
}

/// What a mix has come to.
pub fn figures(ui: &mut Ui, session: &Session, name: &SmolStr) {
    if session.handled(name, Handle::Mix).is_none() {
        return;
    }
    widgets::heading(ui, "Figures");
    for (wire, output) in session.outputs_of(name) {
        if let Some(&Flow::Number(number)) = session.flow(&wire) {
            let label = worded(&output.name);
            let reading = match output.name.as_str() {
                "count" => rounded(number, 0),
                "walk" => with_unit(rounded(number, 1), "m"),
                _ => percent(number),
            };
            Row::new(ui, &label)
                .explained(&output.name, || output.help.to_string())
                .reading(ui, &label, &reading);
        }
    }
    let regions = session.items_on(&Wire::first_of(name));
    let types = regions.iter().filter_map(|region| region.tags.get("unit")).map(|name| name.to_string());
    let mut types: Vec<String> = types.filter(|name| !name.is_empty()).collect();
    types.sort();
    for alike in types.chunk_by(PartialEq::eq) {
        let reading =
            format!("{}, {}", counted(alike.len(), "flat"), percent(alike.len() as f64 / types.len() as f64));
        Row::new(ui, &alike[0]).reading(ui, &format!("Flats of {}", alike[0]), &reading);
    }
}

fn percent(share: f64) -> String {
    format!("{}%", rounded(100.0 * share, 1))
}

pub fn of_picked(ui: &mut Ui, session: &mut Session) -> Option<()> {
    let unit = Unit::picked(session)?;
    let flat_type = unit.flat_type()?;
    widgets::heading(ui, &format!("Flat {}", unit.figure("flat")?));
    let fixed = unit.pin(session).map(|_| SmolStr::from(&flat_type));
    let shown = if fixed.is_some() { format!("{flat_type}, fixed") } else { flat_type };
    let types = unit.types(session).into_iter().map(|name| (Some(name.clone()), name.to_string()));
    let choices = [(None, "As the mix gives".to_owned())].into_iter().chain(types);
    let row = Row::new(ui, "Type");
    if let Some(chosen) =
        widgets::choice(ui, row.field, Id::new("type of flat"), "Type of the flat", (&fixed, &shown), choices)
    {
        unit.fix(session, chosen.as_deref());
    }
    for (label, tag, symbol) in [("Net area", "net_area", "m²"), ("Walk to a core", "walk", "m")] {
        Row::new(ui, label).reading(
            ui,
            label,
            &with_unit(figure((10.0 * unit.figure(tag)?).round() / 10.0), symbol),
        );
    }
    let rooms = briefs::dividers(session, &unit.node).pop();
    ui.horizontal(|ui| {
        for (label, node) in [("Edit the mix", Some(unit.node)), ("Edit the rooms", rooms)] {
            if let Some(node) = node.filter(|_| ui.add(PushButton::plain(label)).clicked()) {
                session.selection = vec![node];
                session.set_picked(None);
            }
        }
    });
    Some(())
}
