//! Highlighting what is under the pointer, and picking it with a click.

use super::projection::Projection;
use super::{pick, rays};
use crate::editor::building::picking;
use crate::editor::session::{Session, Target};
use crate::editor::widgets;
use crate::render::Scene;
use crate::shape::{Class, CuttingPlane, Item};
use crate::texture::Legend;
use eframe::egui::*;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

/// After a search that took longer than this, the next waits for the pointer to rest.
const QUICK: Duration = Duration::from_millis(4);

/// In seconds.
const REST: f32 = 0.08;

#[derive(Default)]
pub struct Pointing {
    /// In the world.
    pub hovered: Vec<Item>,
    /// The value of the map that is under the pointer, in words.
    reading: Option<String>,
    /// Where the pointer was when that was found, and in which model.
    found_at: Option<(Pos2, Weak<Scene>)>,
    is_slow: bool,
}

impl Pointing {
    pub fn forget(&mut self) {
        self.hovered.clear();
        self.reading = None;
        self.found_at = None;
    }

    /// Gives whether there was a click, with either button.
    pub fn show(
        &mut self,
        ui: &Ui,
        response: &Response,
        projection: &Projection,
        session: &mut Session,
        cut: Option<CuttingPlane>,
    ) -> bool {
        let is_moving_view = response.dragged() || ui.input(|input| input.smooth_scroll_delta != Vec2::ZERO);
        match response.hover_pos().filter(|_| !is_moving_view) {
            Some(pointer) => self.hover(ui, pointer, projection, session, cut),
            None => self.forget(),
        }
        if let Some((reading, pointer)) = self.reading.as_ref().zip(response.hover_pos()) {
            widgets::plate(ui.painter(), pointer + vec2(16.0, -8.0), Align2::LEFT_BOTTOM, reading);
        }
        let is_for_menu = response.secondary_clicked();
        let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked() || is_for_menu)
        else {
            return false;
        };
        let adding = ui.input(|input| input.modifiers.shift) && !is_for_menu;
        let hit = rays::item_meant(&session.evaluated.scene, projection, pointer, cut);
        match hit.and_then(|hit| {
            Some((pick::target(session, &hit, !adding && !is_for_menu)?, pick::lineage(session, &hit)))
        }) {
            // The menu is for all that is picked.
            Some((target, _))
                if is_for_menu
                    && session.picked().is_some_and(|picked| {
                        picked.items.iter().any(|own| own.identity == target.item.identity)
                    }) => {}
            Some((target, lineage)) => picking::pick(session, target, lineage, adding),
            None if adding => {}
            None => session.selection.clear(),
        }
        true
    }

    fn hover(
        &mut self,
        ui: &Ui,
        pointer: Pos2,
        projection: &Projection,
        session: &Session,
        cut: Option<CuttingPlane>,
    ) {
        let scene = &session.evaluated.scene;
        if self.found_at.as_ref().is_some_and(|(at, of)| *at == pointer && of.as_ptr() == Arc::as_ptr(scene))
        {
            return;
        }
        if self.is_slow && ui.input(|input| input.pointer.time_since_last_movement()) < REST {
            return ui.ctx().request_repaint_after_secs(REST);
        }
        let start = Instant::now();
        let hit = rays::item_meant(scene, projection, pointer, cut);
        self.reading = hit.as_ref().and_then(|hit| reading(&hit.item));
        let host = session.evaluated.focus().host;
        let target = hit.and_then(|hit| pick::target(session, &hit, false));
        let parts = target.map(|target| with_its_element(session, target)).unwrap_or_default();
        self.hovered = parts.into_iter().map(|part| Item { frame: host * part.frame, ..part }).collect();
        self.found_at = Some((pointer, Arc::downgrade(scene)));
        self.is_slow = start.elapsed() > QUICK;
        ui.ctx().request_repaint();
    }
}

/// A window's glass comes with its frame.
fn with_its_element(session: &Session, Target { wire, item, .. }: Target) -> Vec<Item> {
    let element = |item: &Item| item.element.as_ref().map(|element| element.identity);
    match session.shapes_on(&wire).filter(|_| item.class().is_some_and(Class::fills_opening)) {
        Some(all) => all
            .near(&item.rough_bounds().grown(0.1))
            .into_iter()
            .filter(|other| element(other) == element(&item))
            .collect(),
        None => vec![item],
    }
}

fn reading(cell: &Item) -> Option<String> {
    let Legend::Scale(scale) = cell.legend()? else { return None };
    Some(scale.quantity.in_words(cell.tags.get(scale.quantity.tag())?.as_number()?))
}
