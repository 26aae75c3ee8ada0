//! The list of nodes to add, filtered as one types.

use super::{fields::fitted, theme};
use super::{session::Session, wiring::Socket};
use crate::base::words::shortened;
use crate::document::{Graph, Node, Table, Value, Wire};
use crate::engine::{BUNDLED, bundled};
use crate::node::{Mode, PortType};
use eframe::egui::*;
use smol_str::SmolStr;

const ROWS: usize = 11;

struct Entry {
    name: SmolStr,
    family: &'static str,
    summary: SmolStr,
    synonyms: &'static [&'static str],
    takes: Vec<PortType>,
    gives: Vec<PortType>,
    /// It works on something, so it is wired after the selected node.
    follows: bool,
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
            follows: input.is_some(),
            gives: vec![PortType::Shapes],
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
    link: Link,
    entries: Vec<Entry>,
    query: String,
    chosen: usize,
}

/// What the new node is to be joined to.
#[derive(Clone)]
pub enum Link {
    Nothing,
    /// A wire that has been dropped, and feeds it.
    From(Wire),
    /// The selected node, which feeds it if it works on such things.
    After(Wire),
    /// A socket that it feeds.
    Into(Socket),
    /// No node is added: the palette finds one of the graph's.
    Find,
}

pub enum Outcome {
    Open,
    Closed,
    /// A node's name and fields, and where on screen.
    Add(SmolStr, Table, Pos2, Link),
    Found(SmolStr),
}

impl Palette {
    pub fn new(session: &Session, at: Pos2, link: Link) -> Self {
        if let Link::Find = link {
            let entry = |(name, node): (&SmolStr, Node)| {
                let fields: Vec<_> =
                    node.fields().map(|(field, value)| format!("{field}: {value}")).collect();
                let (summary, family) = (
                    shortened(&format!("{}; {}", node.kind(), fields.join(", "))).into(),
                    session.outline.spec(name).map_or("", |spec| spec.family),
                );
                Entry {
                    name: name.clone(),
                    family,
                    summary,
                    synonyms: &[],
                    takes: Vec::new(),
                    gives: Vec::new(),
                    follows: false,
                    fields: Table::default(),
                }
            };
            return Self {
                at,
                link,
                entries: session.graph().nodes().map(entry).collect(),
                query: String::new(),
                chosen: 0,
            };
        }
        let kind = |kind: &str| Table::record([("kind", kind.into())]);
        let of_spec = |spec: &std::sync::Arc<crate::node::Spec>| Entry {
            name: spec.kind.clone(),
            family: spec.family,
            summary: spec.summary.clone(),
            synonyms: spec.synonyms,
            takes: spec.inputs.iter().filter_map(|input| input.port()).collect(),
            gives: spec.outputs.iter().map(|output| output.carries).collect(),
            follows: spec.mode != Mode::Make
                && spec
                    .listed_inputs()
                    .next()
                    .is_some_and(|input| input.port().is_some_and(|port| port != PortType::Number)),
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
        let takes = |entry: &Entry, wire: &Wire| {
            session.carried_by(wire).is_none_or(|carries| entry.takes.contains(&carries))
        };
        match &link {
            Link::From(wire) => entries.retain(|entry| takes(entry, wire)),
            Link::After(wire) => entries.iter_mut().for_each(|entry| entry.follows &= takes(entry, wire)),
            Link::Into(socket) => entries
                .retain(|entry| session.taken_by(socket).is_none_or(|takes| entry.gives.contains(&takes))),
            Link::Nothing | Link::Find => {}
        }
        Self { at, link, entries, query: String::new(), chosen: 0 }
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
                        .hint_text(if let Link::Find = self.link {
                            "Find a node…"
                        } else {
                            "Add a node…"
                        })
                        .desired_width(f32::INFINITY),
                );
                ui.memory_mut(|memory| memory.request_focus(search.id));
                let query = self.query.trim().replace('_', " ").to_lowercase();
                let mut matches: Vec<(u8, &Entry)> =
                    self.entries.iter().filter_map(|entry| Some((entry.rank(&query)?, entry))).collect();
                matches.sort_by_key(|found| found.0);
                matches.truncate(200);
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
                                ui.visuals().strong_text_color(),
                            );
                            fitted(
                                ui.painter(),
                                inner,
                                Align::Max,
                                entry.family,
                                FontId::proportional(11.0),
                                theme::faint(),
                            );
                        }
                    });
                ui.add(Separator::default().spacing(10.0));
                let entry = matches.get(self.chosen).map(|found| found.1);
                ui.allocate_ui(vec2(300.0, 48.0), |ui| {
                    ui.set_min_height(48.0);
                    ui.label(entry.map_or("No node matches that.", |entry| &entry.summary));
                    if let (Link::After(wire), true) = (&self.link, entry.is_some_and(|entry| entry.follows))
                    {
                        ui.colored_label(theme::accent(), format!("It will be wired after {wire}."));
                    }
                });
                entry
                    .filter(|_| enter || clicked)
                    .map(|entry| (entry.name.clone(), entry.fields.clone(), entry.follows))
            })
        });
        let pressed_outside = ctx.input(|input| {
            input.pointer.any_pressed()
                && input.pointer.interact_pos().is_some_and(|at| !shown.response.rect.contains(at))
        });
        match shown.inner.inner {
            Some((name, fields, follows)) => match self.link.clone() {
                Link::Find => Outcome::Found(name),
                Link::After(_) if !follows => Outcome::Add(name, fields, self.at, Link::Nothing),
                link => Outcome::Add(name, fields, self.at, link),
            },
            None if escape || pressed_outside => Outcome::Closed,
            None => Outcome::Open,
        }
    }
}
