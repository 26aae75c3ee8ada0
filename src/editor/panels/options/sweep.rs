//! Building the options on another thread, and painting them on this one as they arrive.

use crate::base::cancel::Cancel;
use crate::document::Graph;
use crate::editor::background::Background;
use crate::editor::session::Session;
use crate::editor::viewport::Viewport;
use crate::engine::{Report, Severity};
use crate::geometry::Bounds;
use crate::model::{Model, Variant, Variations};
use crate::render::{Camera, Scene};
use eframe::egui::*;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

/// In points. A card is never wider.
pub const THUMBNAIL: Vec2 = vec2(400.0, 272.0);

pub struct Sweep {
    /// As it was when the sweep began.
    pub graph: Graph,
    pub variations: Variations,
    /// In the order of the combinations.
    pub cards: Vec<Card>,
    /// Why it ended early.
    pub failure: Option<String>,
    /// Of all the options so far. They share one camera, so that their sizes can be compared.
    extent: Vec<Bounds>,
    arrivals: Receiver<(Variant, Scene)>,
    work: Option<Background<Result<(), String>>>,
    cancel: Cancel,
}

pub struct Card {
    pub variant: Variant,
    pub thumbnail: Option<TextureHandle>,
    scene: Arc<Scene>,
    /// What the thumbnail was painted with.
    camera: Option<Camera>,
}

impl Sweep {
    pub fn start(session: &Session, variations: Variations) -> Self {
        let graph = session.file().clone();
        let mut model =
            Model::of(graph.clone(), session.storage.location().map(ToOwned::to_owned).unwrap_or_default());
        let cancel = model.cancel.clone();
        let shown = session.evaluated.scene.clone();
        let (arrive, arrivals) = channel();
        let own = variations.clone();
        let work = Background::spawn(move || {
            let scene = |report: &Report| {
                shown.followed_by(&Vec::from_iter(report.shapes().into_iter().map(|(_, list)| list)))
            };
            let take = |variant, scene| {
                arrive.send((variant, scene)).ok();
                Ok(())
            };
            model
                .for_variants(&own, 0..own.count(), Severity::Warning, scene, take)
                .map_err(|error| error.to_string())
        });
        Self {
            graph,
            variations,
            cards: Vec::new(),
            failure: None,
            extent: Vec::new(),
            arrivals,
            work: Some(work),
            cancel,
        }
    }

    pub fn is_running(&self) -> bool {
        self.work.is_some()
    }

    pub fn stop(&self) {
        self.cancel.cancel();
    }

    /// Takes in what has arrived, and paints one thumbnail, from the side that the view looks from.
    pub fn update(&mut self, ctx: &Context, viewport: &mut Viewport) {
        if let Some(work) = self.work.take_if(|work| work.is_finished()) {
            self.failure = work.join().flatten().err();
        }
        for (variant, scene) in self.arrivals.try_iter() {
            // One that lies within those before leaves the camera, and so their thumbnails, as they are.
            let so_far = self.extent.iter().copied().fold(Bounds::EMPTY, Bounds::union);
            if so_far.union(scene.bounds) != so_far {
                self.extent.extend(scene.extent());
            }
            self.cards.push(Card { variant, thumbnail: None, scene: Arc::new(scene), camera: None });
        }
        let mut camera = Camera { is_upright: false, ..viewport.camera };
        camera.frame(&self.extent, f64::from(THUMBNAIL.x / THUMBNAIL.y));
        let is_held = ctx.input(|input| input.pointer.any_down());
        let outdated = self.cards.iter_mut().filter(|card| card.camera != Some(camera) && !is_held);
        if let Some(card) = outdated.min_by_key(|card| card.camera.is_some()) {
            card.camera = Some(camera);
            let size = [THUMBNAIL.x, THUMBNAIL.y].map(|side| (side * ctx.pixels_per_point()).round() as u32);
            let picture =
                viewport.thumbnail(&card.scene, camera, size).filter(|_| card.variant.errors.is_empty());
            card.thumbnail =
                picture.map(|picture| ctx.load_texture("option", picture, TextureOptions::LINEAR));
            ctx.request_repaint();
        }
        if self.is_running() {
            ctx.request_repaint_after_secs(0.05);
        }
    }
}

impl Drop for Sweep {
    fn drop(&mut self) {
        self.stop();
    }
}
