//! Ways for the benchmark to time the editor. They are no part of the API.

use super::app::App;
use super::canvas::Canvas;
use super::dock::Pane;
use super::session::Session;
use super::theme;
use super::viewport::Graphics;
use crate::document::Graph;
use crate::editor::session::disk;
use crate::render::{self, Camera, Look, Painter, Scene};
use crate::texture::{Colour, Maps, Pattern, PatternKind, Source};
use eframe::egui::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Gives a function that pans the canvas for one frame and says how long laying out and tessellating it took.
pub fn canvas(graph: &str, zoom: f32) -> Result<impl FnMut() -> Duration + use<>, String> {
    let ctx = Context::default();
    let mut session = Session::new(|| {});
    let mut canvas = Canvas::default();
    theme::install(&ctx, true);
    session.start(Graph::parse(graph).map_err(|cause| cause.to_string())?, None, true);
    while session.build.busy_for().is_some() {
        session.poll();
    }
    let mut frame = move |events: Vec<Event>, zoom: Option<f32>| {
        let start = Instant::now();
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            events,
            ..RawInput::default()
        };
        let output = ctx.run_ui(input, |ui| {
            canvas.show(ui, &mut session);
        });
        ctx.tessellate(output.shapes, output.pixels_per_point);
        if let Some(zoom) = zoom {
            canvas.frame(&[]);
            canvas.view.zoom_about(canvas.view.rect.center(), zoom);
        }
        start.elapsed()
    };
    // egui needs a few frames to find its sizes.
    for _ in 0..3 {
        frame(vec![Event::PointerMoved(pos2(900.0, 500.0))], Some(zoom));
    }
    let pan = Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(1.0, 0.0),
        phase: TouchPhase::Move,
        modifiers: Modifiers::NONE,
    };
    Ok(move || frame(vec![pan.clone()], None))
}

/// A window in which the model is not painted.
struct WithoutOpenGl;

impl Graphics for WithoutOpenGl {
    fn gl(&self) -> Option<Arc<eframe::glow::Context>> {
        None
    }

    fn share(&mut self, _: eframe::glow::Texture) -> TextureId {
        TextureId::default()
    }
}

/// Gives a function that says how long a frame of the whole window takes to lay out and tessellate, with the graph
/// open and a node selected.
pub fn window(file: &std::path::Path, node: &str, size: [f32; 2]) -> impl FnMut() -> Duration + use<> {
    /// A frame is too short to be timed alone.
    const FRAMES: u32 = 100;
    let ctx = Context::default();
    let mut app = App::new(&ctx, Some(file.to_owned()), None, false);
    app.workspace.session.selection = vec![node.into()];
    app.workspace.dock().show(Pane::Graph);
    let input =
        RawInput { screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size.into())), ..RawInput::default() };
    let frames = move |app: &mut App| {
        let start = Instant::now();
        for _ in 0..FRAMES {
            let output = ctx.run_ui(input.clone(), |ui| app.show(ui, &mut WithoutOpenGl));
            ctx.tessellate(output.shapes, output.pixels_per_point);
        }
        start.elapsed() / FRAMES
    };
    frames(&mut app);
    while !app.workspace.session.build.worker.is_idle() {
        frames(&mut app);
    }
    move || frames(&mut app)
}

/// Paints each model in turn, and gives the uploads of faces or lines and the draw calls made for each.
pub fn painting(models: &[crate::Evaluation]) -> Result<Vec<[usize; 2]>, String> {
    let paint = |context| {
        let mut painter = Painter::new(context)?;
        let mut scene = Arc::new(Scene::default());
        let mut counts = Vec::new();
        let target = painter.target([64, 64]).unwrap();
        for model in models {
            let lists: Vec<_> = model.report.shapes().into_iter().map(|(_, shapes)| shapes).collect();
            scene = Arc::new(scene.followed_by(&lists));
            painter.paint(&target, [&scene, &Arc::default()], &Camera::default(), &Look::default()).unwrap();
            let done = painter.gpu_scenes.counts.take();
            counts.push([done.uploads, done.draw_calls]);
        }
        Ok(counts)
    };
    render::with_opengl(paint).map_err(|cause| cause.to_string())
}

/// What one frame took.
pub struct FrameCost {
    /// On the thread that draws, until the last call has been made.
    pub time: Duration,
    /// With those for shadows.
    pub draw_calls: usize,
    /// With those for shadows. A line counts as one.
    pub triangles: usize,
}

/// Orbits a model once in a view of 1920 by 1080, with the detail that a graphics card gets. `zoom` is the camera's
/// distance against that which frames the model.
pub fn orbiting(model: &crate::Evaluation, zoom: f64, frames: u32) -> Result<Vec<FrameCost>, String> {
    let lists: Vec<_> = model.report.shapes().into_iter().map(|(_, shapes)| shapes).collect();
    let scenes = [Arc::new(Scene::default().followed_by(&lists)), Arc::default()];
    let orbit = |context| {
        let mut painter = Painter::as_on_a_card(context)?;
        let target = painter.target([1920, 1080]).unwrap();
        let mut camera = Camera::default();
        camera.frame(&scenes[0].extent(), 1920.0 / 1080.0);
        camera.distance *= zoom;
        let frame = |_| {
            camera.orbit(glam::DVec2::X * 360.0 / f64::from(frames));
            let start = Instant::now();
            painter.paint(&target, scenes.each_ref(), &camera, &Look::default()).unwrap();
            let counts = painter.gpu_scenes.counts.take();
            FrameCost { time: start.elapsed(), draw_calls: counts.draw_calls, triangles: counts.triangles }
        };
        // The first frame uploads the scene.
        Ok((0..=frames).map(frame).collect::<Vec<_>>().split_off(1))
    };
    render::with_opengl(orbit).map_err(|cause| cause.to_string())
}

/// Opens a graph, and then sets one of its parameters to 1, 2, 3 and so on. Gives the time that the opening took, and
/// then that of each edit, until the scene was on the GPU.
pub fn editing(graph: &str, parameter: &str, edits: u32) -> Result<Vec<Duration>, String> {
    let graph = Graph::parse(graph).map_err(|cause| cause.to_string())?;
    let (wake, woken) = std::sync::mpsc::channel();
    let mut session = Session::new(move || wake.send(()).unwrap_or_default());
    let edit = |context| {
        let mut painter = Painter::live(context)?;
        let mut times = Vec::new();
        for value in 0..=edits {
            let start = Instant::now();
            match value {
                0 => session.start(graph.clone(), None, true),
                _ => session.edit(|graph| graph.set_parameter(parameter, "value", f64::from(value).into())),
            }
            session.poll();
            while session.build.busy_for().is_some() && woken.recv().is_ok() {
                session.poll();
            }
            painter.gpu_scenes.show([&session.evaluated.scene, &Arc::default()]);
            times.push(start.elapsed());
        }
        Ok(times)
    };
    let times = render::with_opengl(edit).map_err(|cause| cause.to_string())?;
    session.evaluated.report.problems.first().map_or(Ok(times), |problem| Err(problem.to_string()))
}

/// Opens a graph, and gives one of its parameters these values in turn. Gives the longest wait for the first scene of
/// one, which may be a draft, until it was on the GPU.
pub fn dragging(path: &std::path::Path, parameter: &str, values: &[f64]) -> Result<Duration, String> {
    let (wake, woken) = std::sync::mpsc::channel();
    let mut session = Session::new(move || wake.send(()).unwrap_or_default());
    disk::open(&mut session, path).map_err(|_| format!("cannot open {}", path.display()))?;
    let drag = |context| {
        let mut painter = Painter::live(context)?;
        let mut wait_for_scene = |session: &mut Session| {
            let start = Instant::now();
            session.poll();
            while !session.evaluated.graph.evaluates_like(session.file()) && woken.recv().is_ok() {
                session.poll();
            }
            painter.gpu_scenes.show([&session.evaluated.scene, &Arc::default()]);
            start.elapsed()
        };
        wait_for_scene(&mut session);
        let step = |value: &f64| {
            session.edit(|graph| graph.set_parameter(parameter, "value", (*value).into()));
            wait_for_scene(&mut session)
        };
        Ok(values.iter().map(step).max().unwrap_or_default())
    };
    render::with_opengl(drag).map_err(|cause| cause.to_string())
}

/// The names of the patterns.
pub fn patterns() -> impl Iterator<Item = &'static str> {
    PatternKind::ALL.iter().map(|kind| kind.name())
}

/// The time that all the maps of a pattern take to make.
pub fn making_pattern(name: &str) -> Option<Duration> {
    let source =
        Source::Pattern { pattern: Pattern::new(PatternKind::named(name)?, 0, 0.5), mortar: Colour::MORTAR };
    let start = Instant::now();
    std::hint::black_box(Maps::of(&source));
    Some(start.elapsed())
}
