//! What can be added to the selection, at the foot of the inspector.
//!
//! The parts of a building each have a place of their own, so nothing else ever comes under the pointer. One that does
//! not fit the selection asks where it should go. Whatever else fits stands above them.

use crate::editor::building::offers::{self, Asks, BuildingPart, Offer};
use crate::editor::canvas::Link;
use crate::editor::theme::space;
use crate::editor::widgets::{self, PushButton};
use crate::editor::wording::worded;
use crate::editor::workspace::Workspace;
use eframe::egui::*;

const COLUMNS: usize = 3;

#[derive(Clone)]
struct Step {
    offer: Offer,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    Fits,
    Asks(Asks),
    HasNoPlace,
}

impl Step {
    fn is_possible(&self) -> bool {
        !matches!(self.state, State::HasNoPlace)
    }
}

/// Rows of steps, each with how many it has room for.
pub struct NextSteps(Vec<(Vec<Step>, usize)>);

/// A library's steps have long names, which take a whole row.
fn columns_for(steps: &[Step]) -> usize {
    const LONGEST_NAME: usize = 11;
    if steps.iter().any(|step| step.offer.name.len() > LONGEST_NAME) { 1 } else { COLUMNS }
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
        let step = |BuildingPart { offer, asks }| match fitting.iter().position(|own| own.name == offer.name)
        {
            Some(index) => Step { offer: fitting.remove(index), state: State::Fits },
            None => Step { offer, state: asks.map_or(State::HasNoPlace, State::Asks) },
        };
        let parts: Vec<Step> = offers::building_parts(session).into_iter().map(step).collect();
        // The rows stand on the foot of the inspector, so the upper ones can go and the rest stay put.
        let rows_left = parts.chunks(COLUMNS).skip_while(|row| !row.iter().any(Step::is_possible));
        let parts: Vec<Step> = rows_left.flatten().cloned().collect();
        let others = fitting.into_iter().map(|offer| Step { offer, state: State::Fits }).collect();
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
            for (cell, step) in widgets::cells(line, columns).zip(steps) {
                let (label, spoken) = (worded(&step.offer.name), format!("Add {}", step.offer.name));
                let button = PushButton::plain(&label).named(&spoken).at_least(cell.size());
                let mut cell = widgets::within(ui, cell);
                cell.spacing_mut().button_padding.x = 0.0;
                let response = cell.add_enabled(step.is_possible(), button);
                if response.on_disabled_hover_text("Click the part of a building that lacks this.").clicked()
                {
                    chosen = Some(step);
                }
            }
        }
        let Some((Step { offer, state }, wire)) = chosen.zip(workspace.session.selected_wire()) else {
            return;
        };
        match state {
            State::Asks(asks) => workspace.ask_for_place(offer, asks),
            _ => workspace.add(offer.addition, workspace.drop_point(ui.ctx()), &Link::After(wire)),
        }
    }
}
