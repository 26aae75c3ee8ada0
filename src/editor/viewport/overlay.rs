//! What is drawn over the model: the selection, what is under the pointer, a section's caps and the figure. It is
//! prepared off the UI thread.

use crate::base::digest::Digest;
use crate::base::guard::guarded;
use crate::editor::session::Session;
use crate::geometry::build::extrude::extrude;
use crate::geometry::{Plane, Region};
use crate::render::{Additions, Scene};
use crate::shape::{Colour, CuttingPlane, Geometry, Identity, Item, Keyed, Material, Materials, Shapes};
use eframe::egui::Context;
use glam::{DAffine3, DVec2, DVec3};
use smol_str::SmolStr;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Weak};

/// What an overlay shows of its model.
#[derive(Default, PartialEq)]
struct Contents {
    selection: Vec<SmolStr>,
    picked: Vec<Identity>,
    hovered: Option<Digest>,
    highlighted: Option<Digest>,
    cut: Option<CuttingPlane>,
    shows_figure: bool,
}

#[derive(Default)]
pub struct Overlay {
    pub scene: Arc<Scene>,
    /// What the scene, or the one under way, is of.
    model: Weak<Scene>,
    contents: Contents,
    under_way: Option<Receiver<Result<Scene, String>>>,
}

impl Overlay {
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.under_way.is_some()
    }

    pub fn update(
        &mut self,
        ctx: &Context,
        session: &mut Session,
        [hovered, highlighted]: [Shapes; 2],
        cut: Option<CuttingPlane>,
        shows_figure: bool,
    ) {
        match self.under_way.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return,
            Some(done) => {
                if let Ok(Err(cause)) = &done {
                    session.refuse(format!(
                        "The selection and the section are not drawn, because of a bug in Corbel: {cause}."
                    ));
                }
                self.scene = Arc::new(done.ok().and_then(Result::ok).unwrap_or_default());
                self.under_way = None;
            }
            None => {}
        }
        let model = &session.evaluated.scene;
        let contents = Contents {
            selection: session.selection.clone(),
            picked: session
                .picked()
                .iter()
                .flat_map(|picked| &picked.items)
                .map(|item| item.identity)
                .collect(),
            hovered: (!hovered.is_empty()).then(|| hovered.digest()),
            highlighted: (!highlighted.is_empty()).then(|| highlighted.digest()),
            cut,
            shows_figure,
        };
        if self.model.as_ptr() == Arc::as_ptr(model) && self.contents == contents {
            return;
        }
        self.model = Arc::downgrade(model);
        self.contents = contents;
        // A ghost of what is studied would tint its map.
        let shows_map = session.selected_map().is_some_and(|map| session.output_of(&map).is_some());
        let selected = match highlighted.is_empty() {
            true if shows_map => Vec::new(),
            true => session.selected_shapes(),
            false => vec![highlighted.clone()],
        };
        if selected.is_empty() && hovered.is_empty() && cut.is_none() && !shows_figure {
            if !self.scene.chunks.is_empty() {
                self.scene = Arc::default();
            }
            return;
        }
        let (done, receiver) = channel();
        let model = model.clone();
        let ctx = ctx.clone();
        self.under_way = Some(receiver);
        std::thread::spawn(move || {
            let props = shows_figure.then(|| figure(&model)).into_iter().collect();
            done.send(guarded(|| {
                model.overlay(&Additions { cut, selected, revealed: highlighted, hovered, props })
            }))
            .ok();
            ctx.request_repaint();
        });
    }
}

/// A person 1.75 m tall, just off the model's south-east corner.
fn figure(model: &Scene) -> Item {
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
