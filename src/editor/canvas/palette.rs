//! The list of nodes to add, by category or filtered as one types.

use super::catalogue::{self, Entry};
use super::link::Link;
use crate::editor::building::offers::{Addition, Offer, offers};
use crate::editor::edits::wiring;
use crate::editor::session::Session;
use crate::editor::theme::{self, icons, space};
use crate::editor::widgets;
use crate::editor::wording::{plain, worded};
use crate::node::PortType;
use eframe::egui::*;
use indexmap::IndexSet;
use smol_str::SmolStr;

const LIST: Vec2 = vec2(300.0, 312.0);
const CATEGORIES_WIDTH: f32 = 170.0;
const MOST_MATCHES: usize = 200;

/// The category of what fits the selection.
const SUGGESTED: &str = "Fits here";

pub struct Palette {
    /// On screen.
    at: Pos2,
    link: Link,
    /// How many wires lead from the link's source.
    consumers: usize,
    takes_over: bool,
    follows_a_field: bool,
    entries: Vec<Entry>,
    query: String,
    /// With none, every entry is listed.
    category: Option<&'static str>,
    chosen: usize,
}

pub enum PaletteOutcome {
    Open,
    Closed,
    /// With where on screen.
    Add(Addition, Pos2, Link),
    Found(SmolStr),
}

impl Palette {
    pub fn new(session: &Session, at: Pos2, link: Link) -> Self {
        let mut entries =
            if let Link::Find = link { catalogue::nodes(session) } else { catalogue::additions(session) };
        let carried = link.source().and_then(|wire| session.carried_by(wire));
        let takes_it = |entry: &Entry| carried.is_none_or(|carries| entry.takes.contains(&carries));
        match &link {
            Link::From(_) => entries.retain(takes_it),
            Link::After(_) | Link::Between(_) => {
                entries.iter_mut().for_each(|entry| entry.follows &= takes_it(entry))
            }
            Link::Into(socket) => entries.retain(|entry| {
                wiring::taken_by(session, socket).is_none_or(|takes| entry.gives.contains(&takes))
            }),
            Link::Nothing | Link::Find => {}
        }
        let fitting = link.source().map(|wire| offers(session, wire)).unwrap_or_default();
        for (place, Offer { name, addition }) in fitting.into_iter().enumerate() {
            let is_it = |entry: &Entry| match &entry.addition {
                _ if entry.family == SUGGESTED => false,
                Addition::Node(own, fields) => {
                    addition.stands_for(own, fields) && entry.name.replace('_', " ").contains(name.as_str())
                }
                _ => entry.name == name,
            };
            if let Some(index) = entries.iter().position(is_it) {
                let mut entry = entries.remove(index);
                (entry.family, entry.addition) = (SUGGESTED, addition);
                entries.insert(place.min(entries.len()), entry);
            }
        }
        let wires = session.graph().nodes().flat_map(|(_, node)| node.wires());
        let consumers =
            wires.filter(|wire| Some(wire) == link.source() && session.picked().is_none()).count();
        Self {
            at,
            link,
            consumers,
            takes_over: false,
            follows_a_field: carried == Some(PortType::Field),
            entries,
            query: String::new(),
            category: None,
            chosen: 0,
        }
    }

    pub fn show(&mut self, ctx: &Context) -> PaletteOutcome {
        let pressed = |modifiers, key| ctx.input_mut(|input| input.consume_key(modifiers, key));
        let step = isize::from(pressed(Modifiers::NONE, Key::ArrowDown))
            - isize::from(pressed(Modifiers::NONE, Key::ArrowUp));
        let enters_between = pressed(Modifiers::SHIFT, Key::Enter);
        let enters = enters_between || pressed(Modifiers::NONE, Key::Enter);
        let escapes = pressed(Modifiers::NONE, Key::Escape);

        let area = Area::new(Id::new("palette"))
            .order(Order::Foreground)
            .fixed_pos(self.at)
            .constrain(true)
            .fade_in(false);
        let shown = area
            .show(ctx, |ui| theme::floating(ui.style()).show(ui, |ui| self.contents(ui, step, enters)).inner);
        let is_left = ctx.input(|input| {
            input.pointer.any_pressed()
                && input.pointer.interact_pos().is_some_and(|at| !shown.response.rect.contains(at))
        });
        let Some(entry) = shown.inner else {
            return if escapes || is_left { PaletteOutcome::Closed } else { PaletteOutcome::Open };
        };
        let link = match self.link.clone() {
            Link::Find => return PaletteOutcome::Found(entry.name),
            Link::After(_) if !entry.follows => Link::Nothing,
            Link::After(wire) | Link::From(wire) if self.takes_over || enters_between => Link::Between(wire),
            link => link,
        };
        PaletteOutcome::Add(entry.addition, self.at, link)
    }

    /// Gives the entry once one is taken.
    fn contents(&mut self, ui: &mut Ui, step: isize, enters: bool) -> Option<Entry> {
        ui.set_width(CATEGORIES_WIDTH + LIST.x);
        let hint = if let Link::Find = self.link { "Find a node…" } else { "Add a node…" };
        let search =
            widgets::name_field(ui, Id::new("palette search"), "Search the nodes", &mut self.query, hint);
        ui.add_space(space::SMALL);
        ui.memory_mut(|memory| memory.request_focus(search.id));
        if search.changed() {
            self.category = None;
            self.chosen = 0;
        }
        let row = ui.horizontal_top(|ui| {
            ui.vertical(|ui| self.categories(ui));
            let matches = self.matches();
            self.chosen = self.chosen.saturating_add_signed(step).min(matches.len().saturating_sub(1));
            let is_clicked = ui.vertical(|ui| self.list(ui, &matches, step != 0 || search.changed())).inner;
            (matches.get(self.chosen).map(|index| self.entries[*index].clone()), is_clicked)
        });
        let (entry, is_clicked) = row.inner;
        ui.separator();
        self.explain(ui, entry.as_ref());
        entry.filter(|_| enters || is_clicked)
    }

    /// The entries to list, best first. What fits the selection goes before an entry that matches only a little better.
    fn matches(&self) -> Vec<usize> {
        let query = self.query.trim().replace('_', " ").to_lowercase();
        let ranked = |(index, entry): (usize, &Entry)| {
            let rank = entry
                .rank(&query)
                .filter(|_| self.category.is_none_or(|category| category == entry.family))?;
            let is_named = entry.name.split('_').any(|word| word.starts_with(&query));
            let fits = entry.family == SUGGESTED || (self.follows_a_field && entry.follows);
            Some((if fits && is_named { 0 } else { rank + 1 }, index))
        };
        let mut matches: Vec<(usize, usize)> = self.entries.iter().enumerate().filter_map(ranked).collect();
        matches.sort_unstable();
        matches.into_iter().take(MOST_MATCHES).map(|(_, index)| index).collect()
    }

    fn categories(&mut self, ui: &mut Ui) {
        let mut families: Vec<_> =
            self.entries.iter().map(|entry| entry.family).collect::<IndexSet<_>>().into_iter().collect();
        families.sort_by_key(|family| (*family != SUGGESTED, !family.starts_with("Building")));
        ui.set_width(CATEGORIES_WIDTH - ui.spacing().item_spacing.x);
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical()
            .id_salt("categories")
            .auto_shrink(false)
            .max_height(LIST.y)
            .min_scrolled_height(LIST.y)
            .show(ui, |ui| {
                for category in [None].into_iter().chain(families.into_iter().map(Some)) {
                    if widgets::list_entry(ui, None, category.unwrap_or("All"), "", self.category == category)
                        .clicked()
                    {
                        self.category = category;
                        self.query.clear();
                        self.chosen = 0;
                    }
                }
            });
    }

    /// Gives whether the chosen entry was clicked.
    fn list(&mut self, ui: &mut Ui, matches: &[usize], has_moved: bool) -> bool {
        let mut is_clicked = false;
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical()
            .id_salt("entries")
            .auto_shrink(false)
            .max_height(LIST.y)
            .min_scrolled_height(LIST.y)
            .show(ui, |ui| {
                for (index, entry) in matches.iter().map(|index| &self.entries[*index]).enumerate() {
                    let icon =
                        if entry.family == SUGGESTED { icons::ADD } else { icons::of_family(entry.family) };
                    let response = widgets::list_entry(
                        ui,
                        Some(icon),
                        &worded(&entry.name),
                        entry.family,
                        index == self.chosen,
                    );
                    response.widget_info(|| {
                        WidgetInfo::labeled(
                            WidgetType::Button,
                            true,
                            format!("{} in the palette", worded(&entry.name)),
                        )
                    });
                    if response.clicked()
                        || (response.hovered() && ui.input(|input| input.pointer.delta() != Vec2::ZERO))
                    {
                        self.chosen = index;
                        is_clicked = response.clicked();
                    }
                    if index == self.chosen && has_moved {
                        response.scroll_to_me(None);
                    }
                }
            });
        is_clicked
    }

    fn explain(&mut self, ui: &mut Ui, entry: Option<&Entry>) {
        ui.allocate_ui(vec2(ui.available_width(), 52.0), |ui| {
            ui.set_min_height(52.0);
            ui.label(plain(entry.map_or("No node matches that.", |entry| &entry.summary)));
        });
        if let Some(wire) = self.link.source().filter(|_| self.consumers > 0) {
            ui.checkbox(&mut self.takes_over, format!("Take over the wires from {wire} (Shift+Enter)"));
        }
    }
}
