//! What is drawn over the model: the selection, a section's caps and the figure. It is prepared off the UI thread.

use crate::base::digest::Digest;
use crate::editor::session::Session;
use crate::geometry::{Plane, Region, extrude::extrude};
use crate::render::{Drawing, Layer};
use crate::shape::{Colour, Geometry, Item, Keyed, Knife, Material, Materials, Shapes, steadied};
use eframe::egui::Context;
use glam::{DAffine3, DVec2, DVec3};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Weak};

#[derive(Default)]
pub struct Overlay {
    pub drawing: Arc<Drawing>,
    /// What the drawing, or the one under way, is of.
    model: Weak<Drawing>,
    wanted: (Vec<SmolStr>, Option<Knife>, bool),
    under_way: Option<Receiver<Drawing>>,
}

impl Overlay {
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.under_way.is_some()
    }

    pub fn update(&mut self, ctx: &Context, session: &Session, knife: Option<Knife>, shows_figure: bool) {
        match self.under_way.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return,
            Some(done) => (self.drawing, self.under_way) = (Arc::new(done.unwrap_or_default()), None),
            None => {}
        }
        let model = &session.baked.drawing;
        if self.model.as_ptr() == Arc::as_ptr(model)
            && (&self.wanted.0, self.wanted.1, self.wanted.2) == (&session.selection, knife, shows_figure)
        {
            return;
        }
        (self.model, self.wanted) = (Arc::downgrade(model), (session.selection.clone(), knife, shows_figure));
        let selected = session.selected_shapes();
        if selected.is_empty() && knife.is_none() && !shows_figure {
            if !self.drawing.batches.is_empty() {
                self.drawing = Arc::default();
            }
            return;
        }
        let ((done, receiver), model, ctx) = (channel(), model.clone(), ctx.clone());
        self.under_way = Some(receiver);
        std::thread::spawn(move || {
            let mut layers = knife.map(|knife| model.caps(&knife)).unwrap_or_default();
            layers.extend(marked(&model, &selected));
            layers.extend(shows_figure.then(|| (Layer::Prop, vec![figure(&model)].into())));
            done.send(model.overlay(&layers)).ok();
            ctx.request_repaint();
        });
    }
}

/// The selected items that are in the model, and those that are not.
fn marked(model: &Drawing, selected: &[Shapes]) -> [(Layer, Shapes); 2] {
    let name = |item: &Item| Digest::of(&(&item.geometry, steadied(item.frame)));
    let shown: FxHashSet<Digest> = model
        .lists
        .iter()
        .filter(|_| !selected.is_empty())
        .flat_map(|shapes| shapes.iter())
        .map(name)
        .collect();
    let (within, without): (Vec<Item>, Vec<Item>) = selected
        .iter()
        .flat_map(|shapes| shapes.iter())
        .cloned()
        .partition(|item| shown.contains(&name(item)));
    [(Layer::Highlight, within.into()), (Layer::Ghost, without.into())]
}

/// A person 1.75 m tall, just off the model's south-east corner.
fn figure(model: &Drawing) -> Item {
    let half = [
        (0.0, 0.82),
        (0.05, 0.0),
        (0.17, 0.0),
        (0.18, 0.9),
        (0.17, 1.25),
        (0.22, 0.8),
        (0.29, 0.81),
        (0.24, 1.42),
        (0.05, 1.5),
        (0.09, 1.6),
        (0.09, 1.69),
        (0.04, 1.75),
    ];
    let half = half.map(DVec2::from);
    let outline =
        half.into_iter().chain(half[1..].iter().rev().map(|point| point.with_x(-point.x))).collect();
    let mesh = extrude(&Region { plane: Plane::Wall, rings: vec![outline] }, -0.1, 0.1);
    let bounds = model.bounds;
    let place = if bounds.is_empty() {
        DVec3::ZERO
    } else {
        (bounds.max + 0.8).with_y(bounds.min.y.max(0.0).min(bounds.max.y))
    };
    let paint = Material { colour: Colour([0xc8, 0x3c, 0x32]), ..Material::default() };
    Item {
        geometry: Geometry::Mesh(Keyed::new(Digest::of("figure"), mesh)),
        frame: DAffine3::from_translation(place),
        materials: Materials::new([Some(paint)]),
        ..Item::default()
    }
}
