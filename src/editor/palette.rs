//! The list of nodes to add, filtered as one types.

use super::session::Session;
use super::{fields::fitted, theme};
use crate::document::{Graph, Table, Value, Wire};
use crate::engine::{BUNDLED, bundled};
use crate::node::PortType;
use eframe::egui::*;
use smol_str::SmolStr;

const ROWS: usize = 11;

struct Entry {
    name: SmolStr,
    family: &'static str,
    summary: SmolStr,
    synonyms: &'static [&'static str],
    takes: Vec<PortType>,
    fields: Table,
}

impl Entry {
    fn of_group(name: &str, body: &Graph, file: Option<&str>) -> Self {
        let input = body
            .nodes()
            .find(|(_, node)| node.is_group_input())
            .map(|(_, node)| node.get("name").cloned().unwrap_or("shapes".into()));
        let fields =
            [("kind", Some("group".into())), ("file", file.map(Value::from)), ("group", Some(name.into()))];
        Self {
            name: name.into(),
            family: if file.is_some() { "Library" } else { "Groups" },
            summary: body.help().into(),
            synonyms: &[],
            takes: [PortType::Number].into_iter().chain(input.map(|_| PortType::Shapes)).collect(),
            fields: Table::record(fields.into_iter().filter_map(|(field, value)| Some((field, value?)))),
        }
    }

    /// Lower is better; `None` is no match.
    fn rank(&self, query: &str) -> Option<u8> {
        let name = self.name.replace('_', " ").to_lowercase();
        let mut letters = name.chars();
        let tests = [
            name == query,
            name.starts_with(query),
            self.synonyms.contains(&query),
            name.contains(query),
            self.synonyms.iter().any(|synonym| synonym.starts_with(query)),
            query.chars().all(|wanted| letters.any(|letter| letter == wanted)),
            strsim::normalized_damerau_levenshtein(query, &name) > 0.65,
            self.summary.to_lowercase().contains(query) || self.family.to_lowercase().starts_with(query),
        ];
        tests.iter().position(|holds| *holds).map(|rank| rank as u8)
    }
}

pub struct Palette {
    /// On screen.
    at: Pos2,
    source: Option<Wire>,
    entries: Vec<Entry>,
    query: String,
    chosen: usize,
}

pub enum Outcome {
    Open,
    Closed,
    /// A node's name and fields, where on screen, and the wire to feed it.
    Add(SmolStr, Table, Pos2, Option<Wire>),
}

impl Palette {
    pub fn new(session: &Session, at: Pos2, source: Option<Wire>) -> Self {
        let kind = |kind: &str| Table::record([("kind", kind.into())]);
        let of_spec = |spec: &std::sync::Arc<crate::node::Spec>| Entry {
            name: spec.kind.clone(),
            family: spec.family,
            summary: spec.summary.clone(),
            synonyms: spec.synonyms,
            takes: spec.inputs.iter().filter_map(|input| input.port()).collect(),
            fields: kind(&spec.kind),
        };
        let mut entries: Vec<Entry> = crate::nodes::registry().specs().iter().map(of_spec).collect();
        if !session.trail().is_empty() {
            entries.push(of_spec(&crate::engine::input_spec()));
        }
        let entered = session.outline.path.as_deref().unwrap_or_default();
        for (graph, file) in [(session.file(), None), (bundled(), Some(BUNDLED))] {
            let names = graph
                .group_names()
                .filter(|name| file.is_some() || !entered.iter().any(|entered| entered == name));
            entries.extend(names.filter_map(|name| Some(Entry::of_group(name, &graph.group(name)?, file))));
        }
        if let Some(carries) = source.as_ref().and_then(|wire| session.carried_by(wire)) {
            entries.retain(|entry| entry.takes.contains(&carries));
        }
        Self { at, source, entries, query: String::new(), chosen: 0 }
    }

    pub fn show(&mut self, ctx: &Context) -> Outcome {
        let pressed = |key| ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let (up, down, enter, escape) =
            (pressed(Key::ArrowUp), pressed(Key::ArrowDown), pressed(Key::Enter), pressed(Key::Escape));
        let area = Area::new(Id::new("palette"))
            .order(Order::Foreground)
            .fixed_pos(self.at)
            .constrain(true)
            .fade_in(false);
        let shown = area.show(ctx, |ui| {
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.set_width(300.0);
                let search = ui.add(
                    TextEdit::singleline(&mut self.query)
                        .id(Id::new("palette search"))
                        .hint_text("Add a node…")
                        .desired_width(f32::INFINITY),
                );
                ui.memory_mut(|memory| memory.request_focus(search.id));
                let query = self.query.trim().replace('_', " ").to_lowercase();
                let mut matches: Vec<(u8, &Entry)> =
                    self.entries.iter().filter_map(|entry| Some((entry.rank(&query)?, entry))).collect();
                matches.sort_by_key(|found| found.0);
                let moved = if search.changed() {
                    0
                } else {
                    (self.chosen + usize::from(down)).saturating_sub(usize::from(up))
                };
                self.chosen = moved.min(matches.len().saturating_sub(1));

                let mut clicked = false;
                ui.spacing_mut().item_spacing.y = 0.0;
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .max_height(22.0 * ROWS as f32)
                    .min_scrolled_height(22.0 * ROWS as f32)
                    .show(ui, |ui| {
                        for (index, (_, entry)) in matches.iter().enumerate() {
                            let (rect, response) =
                                ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::CLICK);
                            response.widget_info(|| {
                                WidgetInfo::labeled(WidgetType::Button, true, format!("add {}", entry.name))
                            });
                            if response.clicked()
                                || (response.hovered()
                                    && ui.input(|input| input.pointer.delta() != Vec2::ZERO))
                            {
                                (self.chosen, clicked) = (index, response.clicked());
                            }
                            if index == self.chosen {
                                ui.painter().rect_filled(rect, 3.0, ui.visuals().selection.bg_fill);
                                if up || down || search.changed() {
                                    response.scroll_to_me(None);
                                }
                            }
                            let inner = rect.shrink2(vec2(8.0, 0.0));
                            fitted(
                                ui.painter(),
                                inner,
                                Align::Min,
                                &entry.name,
                                FontId::proportional(13.5),
                                Color32::WHITE,
                            );
                            fitted(
                                ui.painter(),
                                inner,
                                Align::Max,
                                entry.family,
                                FontId::proportional(11.0),
                                theme::FAINT,
                            );
                        }
                    });
                ui.add(Separator::default().spacing(10.0));
                let entry = matches.get(self.chosen).map(|found| found.1);
                ui.allocate_ui(vec2(300.0, 48.0), |ui| {
                    ui.set_min_height(48.0);
                    ui.label(entry.map_or("No node matches that.", |entry| &entry.summary));
                });
                entry.filter(|_| enter || clicked).map(|entry| (entry.name.clone(), entry.fields.clone()))
            })
        });
        let pressed_outside = ctx.input(|input| {
            input.pointer.any_pressed()
                && input.pointer.interact_pos().is_some_and(|at| !shown.response.rect.contains(at))
        });
        match shown.inner.inner {
            Some((name, fields)) => Outcome::Add(name, fields, self.at, self.source.take()),
            None if escape || pressed_outside => Outcome::Closed,
            None => Outcome::Open,
        }
    }
}
