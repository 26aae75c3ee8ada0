//! Ways for the benchmark to time the editor. They are no part of the API.

use super::{canvas::Canvas, session::Session, theme};
use crate::document::Graph;
use crate::render::{self, Camera, Drafter, Look, Painter};
use eframe::egui::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Gives a function that pans the canvas for one frame and says how long laying out and tessellating it took.
pub fn canvas(graph: &str, zoom: f32) -> Result<impl FnMut() -> Duration + use<>, String> {
    let (ctx, mut session, mut canvas) = (Context::default(), Session::new(|| {}), Canvas::default());
    theme::install(&ctx, true);
    session.start(Graph::parse(graph).map_err(|cause| cause.to_string())?, None, true);
    while session.busy_for().is_some() {
        session.poll();
    }
    let mut frame = move |events: Vec<Event>, zoom: Option<f32>| {
        let start = Instant::now();
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            events,
            ..RawInput::default()
        };
        let output = ctx.run_ui(input, |ui| drop(canvas.show(ui, &mut session)));
        ctx.tessellate(output.shapes, output.pixels_per_point);
        if let Some(zoom) = zoom {
            canvas.frame(&[]);
            canvas.view.zoom_about(canvas.view.rect.center(), zoom);
        }
        start.elapsed()
    };
    (0..3).for_each(|_| _ = frame(vec![Event::PointerMoved(pos2(900.0, 500.0))], Some(zoom)));
    Ok(move || {
        frame(
            vec![Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta: vec2(1.0, 0.0),
                phase: TouchPhase::Move,
                modifiers: Modifiers::NONE,
            }],
            None,
        )
    })
}

/// Paints each model in turn, and gives the meshes uploaded and the draw calls made for each.
pub fn painting(models: &[crate::Evaluation]) -> Result<Vec<[usize; 2]>, String> {
    let paint = |context| {
        let (mut painter, mut drafter, mut counts) = (Painter::new(context)?, Drafter::default(), Vec::new());
        let target = painter.target([64, 64]);
        for model in models {
            let drawing = Arc::new(
                drafter
                    .draft(&model.report.shapes().into_iter().map(|(_, shapes)| shapes).collect::<Vec<_>>()),
            );
            painter.paint(&target, [&drawing, &Arc::default()], &Camera::default(), &Look::default());
            let done = painter.stage.counts.take();
            counts.push([done.uploads, done.draw_calls]);
        }
        Ok(counts)
    };
    render::with_opengl(paint).map_err(|cause| cause.to_string())
}
