//! What can be added to the selection, at the foot of the inspector.
//!
//! The parts of a building each have a place of their own, and are greyed out there when they do not fit, so nothing
//! else ever comes under the pointer. Whatever else fits stands above them.

use crate::editor::building::offers::{self, Addition, Offer};
use crate::editor::building::parts;
use crate::editor::canvas::Link;
use crate::editor::theme::space;
use crate::editor::widgets::{self, PushButton};
use crate::editor::wording::worded;
use crate::editor::workspace::Workspace;
use crate::node::Thing;
use eframe::egui::*;
use smol_str::SmolStr;

const COLUMNS: usize = 3;

/// Its name, and what it does if it fits.
type Step = (SmolStr, Option<Addition>);

/// Rows of steps, each with how many it has room for.
pub struct NextSteps(Vec<(Vec<Step>, usize)>);

/// A library's steps have long names, which take a whole row.
fn columns_for(steps: &[Step]) -> usize {
    const LONGEST_NAME: usize = 11;
    if steps.iter().any(|(name, _)| name.len() > LONGEST_NAME) { 1 } else { COLUMNS }
}

impl NextSteps {
    pub fn of(workspace: &Workspace) -> Self {
        let session = &workspace.session;
        let is_free = session.typed.path.is_some()
            && !workspace.viewport.has_tool()
            && session.selected_map().is_none();
        let mut fitting = match session.selected_wire() {
            Some(wire) if is_free => offers::offers(session, &wire),
            _ => return Self(Vec::new()),
        };
        let mut take = |name: SmolStr| {
            let index = fitting.iter().position(|offer| offer.name == name);
            (name, index.map(|index| fitting.remove(index).addition))
        };
        let mut parts: Vec<_> = offers::building_parts(session).into_iter().map(&mut take).collect();
        let has_building = parts::all_giving(session, Thing::Floors).next().is_some();
        if !has_building && parts.iter().all(|(_, addition)| addition.is_none()) {
            parts.clear();
        }
        let others: Vec<_> =
            fitting.into_iter().map(|Offer { name, addition }| (name, Some(addition))).collect();
        let rows = |steps: Vec<Step>| {
            let columns = columns_for(&steps);
            Vec::from_iter(steps.chunks(columns).map(|row| (row.to_vec(), columns)))
        };
        Self([others, parts].into_iter().flat_map(rows).collect())
    }

    pub fn height(&self) -> f32 {
        match self.0.len() {
            0 => 0.0,
            rows => space::BAR + rows as f32 * (space::ROW + space::SMALL) + space::SMALL,
        }
    }

    pub fn show(self, ui: &mut Ui, workspace: &mut Workspace) {
        let bar = widgets::title_bar(ui);
        widgets::title_in(ui, Id::new("next steps"), bar, "Add");
        let mut chosen = None;
        for (row, (steps, columns)) in self.0.into_iter().enumerate() {
            let line = bar
                .translate(Vec2::Y * (space::BAR - space::SMALL + row as f32 * (space::ROW + space::SMALL)));
            for (cell, (name, addition)) in widgets::cells(line, columns).zip(steps) {
                let (label, spoken) = (worded(&name), format!("Add {name}"));
                let button = PushButton::plain(&label).named(&spoken).at_least(cell.size());
                let mut cell = widgets::within(ui, cell);
                cell.spacing_mut().button_padding.x = 0.0;
                let response = cell.add_enabled(addition.is_some(), button);
                if response.on_disabled_hover_text("Click the part of a building that lacks this.").clicked()
                {
                    chosen = addition;
                }
            }
        }
        if let Some((addition, wire)) = chosen.zip(workspace.session.selected_wire()) {
            workspace.add(addition, workspace.drop_point(ui.ctx()), &Link::After(wire));
        }
    }
}
