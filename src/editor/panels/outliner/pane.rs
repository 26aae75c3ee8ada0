//! The outliner's list: which branches are open, and what a click on one does.

use super::line::Line;
use super::{outputs, storeys};
use crate::base::cancel::Cancel;
use crate::base::words::grouped;
use crate::document::Wire;
use crate::editor::background::Latest;
use crate::editor::commands::{Command, named};
use crate::editor::evaluation::Edition;
use crate::editor::evaluation::model_tree::{self, Branch, BranchKey, Level, ModelTree};
use crate::editor::panels::command_buttons::{self, Clicked};
use crate::editor::session::Session;
use crate::editor::theme::{icons, space};
use crate::editor::viewport;
use crate::editor::widgets::{self, PushButton};
use crate::editor::workspace::Workspace;
use crate::shape::{Class, Identity, Item};
use eframe::egui::*;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

const SHOW_ALL: &Command = named("Show all that is hidden");

#[derive(Default)]
pub struct Outliner {
    document: u64,
    tree: Latest<Edition, ModelTree>,
    /// The branches that have been opened if they start closed, or closed if they start open.
    toggled: FxHashSet<BranchKey>,
    are_outputs_toggled: bool,
    /// The picked item, and the branches that hold it.
    picked: Option<(Identity, Vec<BranchKey>)>,
    /// The branches that were opened to show the picked item. They close again when another is picked in the view.
    revealed: Vec<BranchKey>,
    /// A line to scroll to.
    sought: Option<BranchKey>,
    /// The item that is being picked was clicked in the list, which must not move under the pointer.
    is_own_pick: bool,
    chosen: Option<Choice>,
}

/// A line that has been clicked.
enum Choice {
    /// A part of an element, and whether it joins those that are picked.
    Element(Box<Item>, bool),
    /// The node of an output.
    Node(SmolStr),
}

enum Entry<'a> {
    Branch(BranchEntry<'a>),
    Outputs { is_open: bool },
    Output(SmolStr, Wire),
}

struct BranchEntry<'a> {
    branch: &'a Branch,
    depth: usize,
    is_open: bool,
    /// It or a branch above it is hidden.
    is_unseen: bool,
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Clicked {
        self.follow(ui.ctx(), &workspace.session);
        let bar = widgets::title_bar(ui);
        let rest = widgets::title_in(ui, Id::new("outliner"), bar, "Outliner");
        let mut clicked = None;
        if SHOW_ALL.is_possible(&workspace.session) {
            let mut end = widgets::within_from_right(ui, rest);
            clicked = command_buttons::button(&mut end, workspace, SHOW_ALL, PushButton::quiet("Show all"));
        }
        storeys::show(ui, &mut workspace.viewport, &workspace.session);
        if workspace.session.graph().outputs().next().is_none() {
            let advice = "Buildings, storeys and elements are listed here, once the graph has an output.";
            widgets::padded(ui, |ui| ui.weak(advice));
        } else {
            self.list(ui, workspace);
        }
        clicked
    }

    /// Selects what has been clicked. Call it after the inspector, so that what was being typed there goes to the old selection.
    pub fn select(&mut self, workspace: &mut Workspace) {
        match self.chosen.take() {
            Some(Choice::Element(part, adding)) => {
                self.is_own_pick = true;
                viewport::pick_item(&mut workspace.session, &part, adding);
                workspace.show_selected_node();
            }
            Some(Choice::Node(node)) => {
                workspace.session.set_picked(None);
                workspace.go_to_node(node);
            }
            None => {}
        }
    }

    /// The tree is made again only when the model has come to rest, so that it never slows a drag.
    fn follow(&mut self, ctx: &Context, session: &Session) {
        if self.document != session.document {
            *self = Self { document: session.document, ..Self::default() };
        }
        let was_busy = self.tree.is_busy();
        if session.build.busy_for().is_none() && !ctx.input(|input| input.pointer.any_down()) {
            self.tree.update(ctx, session.evaluated.edition(), || {
                let outputs = session.evaluated.report.shapes();
                move |_: &Cancel| ModelTree::of(&outputs)
            });
        }
        let item = session.picked().and_then(|picked| picked.last()).map(|(item, _)| item);
        let is_new = item.map(|item| item.identity) != self.picked.as_ref().map(|(identity, _)| *identity);
        if is_new || (was_busy && !self.tree.is_busy()) {
            // A bay stands for its wall, and what is on show may have been painted since it was made.
            let shown = session.picked().and_then(|picked| picked.lineage.first()).map(|shown| &shown.item);
            // A room is picked by its floor, which is another element.
            let is_room = item.is_some_and(|item| item.class() == Some(Class::Space));
            let shown = if is_room { None } else { shown };
            let paths =
                item.into_iter().chain(shown).filter_map(|item| Some(self.model_tree()?.path_to(item)));
            let path = paths.into_iter().find(|path| !path.is_empty()).unwrap_or_default();
            if is_new && !self.is_own_pick {
                self.reveal(&path);
            }
            self.picked = item.map(|item| (item.identity, path));
        }
        self.is_own_pick = false;
    }

    /// Opens the branches above the first of a path, and scrolls to it.
    fn reveal(&mut self, path: &[BranchKey]) {
        let Some((element, above)) = path.split_first() else { return };
        for key in std::mem::take(&mut self.revealed) {
            if self.is_open(key) {
                key.toggle_in(&mut self.toggled);
            }
        }
        self.revealed = above.iter().copied().filter(|key| !self.is_open(*key)).collect();
        self.revealed.iter().for_each(|key| key.toggle_in(&mut self.toggled));
        self.sought = Some(*element);
    }

    /// A model's only building starts open.
    fn is_open(&self, key: BranchKey) -> bool {
        let starts_open = self.model_tree().is_some_and(|tree| tree.only_building() == Some(key));
        starts_open != self.toggled.contains(&key)
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.tree.is_busy()
    }

    fn model_tree(&self) -> Option<&ModelTree> {
        self.tree.value()?.as_ref().ok()
    }

    fn entries(&self, session: &Session) -> Vec<Entry<'_>> {
        let roots = self.model_tree().map_or(&[][..], |tree| &tree.roots);
        let mut entries = Vec::new();
        let mut pending: Vec<_> = roots.iter().rev().map(|root| (root, 0, false)).collect();
        while let Some((branch, depth, is_in_hidden)) = pending.pop() {
            let is_open = self.is_open(branch.key);
            let is_unseen = is_in_hidden || session.hidden().contains(&branch.key);
            entries.push(Entry::Branch(BranchEntry { branch, depth, is_open, is_unseen }));
            if is_open {
                pending.extend(branch.children.iter().rev().map(|child| (child, depth + 1, is_unseen)));
            }
        }
        let is_open = (roots.is_empty() || !session.trail().is_empty()) != self.are_outputs_toggled;
        entries.push(Entry::Outputs { is_open });
        if is_open {
            entries.extend(session.graph().outputs().map(|(name, wire)| Entry::Output(name.clone(), wire)));
        }
        entries
    }

    fn list(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let session = &workspace.session;
        if self.model_tree().is_some_and(|tree| tree.roots.is_empty())
            && model_tree::is_too_large(&session.evaluated.report.shapes())
        {
            widgets::padded(ui, |ui| {
                widgets::caption(ui, "This model is too large for its elements to be listed.")
            });
        }
        let sought = self.sought.take();
        let entries = self.entries(session);
        let is_sought = |entry: &Entry| matches!(entry, Entry::Branch(own) if Some(own.branch.key) == sought);
        let sought = sought.and_then(|_| entries.iter().position(is_sought));
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt(self.document).auto_shrink(false).min_scrolled_height(0.0);
        area.show_rows(ui, space::ROW, entries.len(), |ui, lines| {
            if let Some(index) = sought {
                let top = ui.max_rect().top() + (index as f32 - lines.start as f32) * space::ROW;
                let line = Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + space::ROW);
                ui.scroll_to_rect_animation(line.expand(space::ROW), None, style::ScrollAnimation::none());
            }
            for entry in &entries[lines] {
                let line = |ui: &mut Ui| match entry {
                    Entry::Branch(entry) => self.branch(ui, &mut workspace.session, entry),
                    Entry::Outputs { is_open } => outputs::heading(ui, &workspace.session, *is_open),
                    Entry::Output(name, wire) => outputs::line(ui, workspace, name, wire),
                };
                let response = widgets::followed(ui, line);
                // The arrows then go on from that line, and leave the camera alone.
                if response.clicked() && matches!(entry, Entry::Branch(_)) {
                    response.request_focus();
                }
                if response.clicked() || is_turned_by_arrow(&response, entry) {
                    clicked = Some(entry);
                }
            }
        });
        match clicked {
            Some(Entry::Branch(BranchEntry { branch, .. })) => match branch.parts.first() {
                Some(part) => {
                    self.chosen =
                        Some(Choice::Element(Box::new(part.clone()), ui.input(|input| input.modifiers.shift)))
                }
                None => {
                    let key = branch.key;
                    key.toggle_in(&mut self.toggled);
                }
            },
            Some(Entry::Outputs { .. }) => self.are_outputs_toggled ^= true,
            Some(Entry::Output(_, wire)) => self.chosen = Some(Choice::Node(wire.node.clone())),
            None => {}
        }
    }

    fn branch(&self, ui: &mut Ui, session: &mut Session, entry: &BranchEntry) -> Response {
        let BranchEntry { branch, depth, is_open, is_unseen } = *entry;
        let is_open = (!branch.children.is_empty()).then_some(is_open);
        let (icon, detail) = match branch.level {
            Level::Building => (icons::BUILDING, String::new()),
            Level::Site => (icons::SITE, String::new()),
            Level::Storey => (icons::STOREY, String::new()),
            Level::Class(class) => (icons::of_class(class), grouped(branch.children.len())),
            Level::Element(class) => (icons::of_class(class), String::new()),
        };
        // What is picked shows on the last branch that is in sight.
        let holds_picked = self.picked.as_ref().is_some_and(|(_, path)| path.contains(&branch.key));
        let is_selected = holds_picked && is_open != Some(true);
        let line =
            Line { depth, icon, label: &branch.name, detail: &detail, is_open, is_selected, is_unseen };
        let mut shown = line.show(ui, Id::new(branch.key), &format!("{} in the outliner", branch.name), 1);
        if shown.eye(ui, &branch.name, session.hidden().contains(&branch.key)) {
            session.toggle_hidden(branch.key);
        }
        shown.response
    }
}

/// The right arrow opens the line that has the focus, and the left one closes it.
fn is_turned_by_arrow(line: &Response, entry: &Entry) -> bool {
    let is_open = match entry {
        Entry::Branch(own) if !own.branch.children.is_empty() => own.is_open,
        Entry::Outputs { is_open } => *is_open,
        _ => return false,
    };
    let arrow = if is_open { Key::ArrowLeft } else { Key::ArrowRight };
    let is_turned = line.has_focus() && line.ctx.input(|input| input.key_pressed(arrow));
    if is_turned {
        line.ctx.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
    is_turned
}
