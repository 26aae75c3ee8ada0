//! The real UI, driven by pointer and key events alone.

mod access;
mod assets;
mod basics;
mod briefs;
mod changing;
mod districts;
mod elements;
mod finishing;
mod graph;
mod handover;
mod layout;
mod libraries;
mod looks;
mod mending;
mod outliner;
mod outlines;
mod placing;
mod pointing;
mod safety;
mod screen;
mod snapshots;
mod studies;
mod tour;
mod tutorial;
mod view;
mod wires;

use super::app::App;
use super::canvas;
use super::dock::Pane;
use super::edits::adding::Arrival;
use super::session::{Notice, Session};
use super::workspace::Workspace;
use crate::document::{Graph, Table, Value, Wire};
use eframe::egui::accesskit::Role;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Shape, Vec2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use screen::{Screen, Window};
use std::path::{Path, PathBuf};

struct Desk {
    harness: Harness<'static, Window>,
    folder: tempfile::TempDir,
    /// The keys, clicks, drags and typed values so far.
    actions: usize,
}

const TWO_BOXES: &str = r#"// Two boxes.
(
    format: 2,
    parameters: {
        "wide": (value: 4, min: 2, max: 12, step: 1),
    },
    nodes: {
        "wall": (kind: "box", x: "wide", y: 3),
        "hole": (kind: "box", z: 2),
        "cut": (kind: "subtract", shapes: (from: "wall"), cutters: (from: "hole")),
        "size": (kind: "number", value: 2),
    },
    outputs: {
        "model": (from: "cut"),
    },
)
"#;

/// The window that a desk has.
#[derive(Clone)]
struct Setup {
    size: [f32; 2],
    pixels_per_point: f32,
    /// With none, nothing is painted.
    gl: Option<std::sync::Arc<eframe::glow::Context>>,
}

impl Setup {
    /// With room for the model and for a whole graph.
    const ROOMY: Self = Self { size: [2200.0, 2000.0], pixels_per_point: 1.0, gl: None };
    const SMALL: Self = Self { size: [1280.0, 720.0], ..Self::ROOMY };
}

/// A label as tests give it: in any case, and with a name as the file or as the window writes it.
fn normal(label: &str) -> String {
    label.to_lowercase().replace('_', " ")
}

fn left_button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

impl Desk {
    fn new(text: Option<&str>) -> Self {
        Self::set_up(Setup::ROOMY, text).with_the_graph_open()
    }

    fn at(folder: tempfile::TempDir, file: Option<PathBuf>) -> Self {
        Self::set_up_at(Setup::ROOMY, folder, file).with_the_graph_open()
    }

    fn with_the_graph_open(mut self) -> Self {
        self.harness.state_mut().app.workspace.dock().show(Pane::Graph);
        self.settle();
        self
    }

    fn set_up(setup: Setup, text: Option<&str>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = text.map(|text| {
            std::fs::write(folder.path().join("model.ron"), text).unwrap();
            folder.path().join("model.ron")
        });
        Self::set_up_at(setup, folder, file)
    }

    fn set_up_at(setup: Setup, folder: tempfile::TempDir, file: Option<PathBuf>) -> Self {
        let home = folder.path().join("home");
        let screen = setup.gl.map(Screen::new);
        let mut builder = Harness::builder()
            .with_size(setup.size)
            .with_pixels_per_point(setup.pixels_per_point)
            .with_step_dt(0.05);
        if let Some(screen) = &screen {
            builder = builder.renderer(screen.clone());
        }
        let harness = builder.build_eframe(|creation| Window {
            app: App::new(&creation.egui_ctx, file, Some(home), false),
            screen,
        });
        let mut desk = Self { harness, folder, actions: 0 };
        // The harness has put its own theme over the one that the app chose.
        crate::editor::theme::install(&desk.harness.ctx, desk.workspace().preferences.is_dark);
        desk.settle();
        desk
    }

    fn workspace(&self) -> &Workspace {
        &self.harness.state().app.workspace
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn settle(&mut self) {
        self.harness.run_steps(3);
        let start = std::time::Instant::now();
        while !self.workspace().session.build.worker.is_idle()
            || self.workspace().files.is_busy()
            || self.workspace().plan_import.as_ref().is_some_and(|import| import.is_reading())
            || self.workspace().viewport.overlay.is_busy()
            || self.harness.state().app.panels.is_busy()
        {
            assert!(start.elapsed().as_secs() < 120, "the editor stays busy");
            std::thread::sleep(std::time::Duration::from_millis(1));
            self.harness.step();
        }
        // Long enough that the next click is not a double one.
        self.harness.run_steps(7);
    }

    /// Steps until something holds that another thread brings about.
    fn wait_for(&mut self, holds: impl Fn(&Self) -> bool) {
        for _ in 0..6000 {
            if holds(self) {
                return self.settle();
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
            self.harness.step();
        }
        panic!("it never came about");
    }

    /// The widgets with such a label, with plain text last.
    fn find(&self, is_it: impl Fn(&str) -> bool) -> Vec<Node<'_>> {
        let label = |node: &Node| node.accesskit_node().label().or_else(|| node.accesskit_node().value());
        let mut found: Vec<Node> = self.harness.root().children_recursive().collect();
        found.retain(|node| {
            node.accesskit_node().role() != Role::TextRun
                && label(node).is_some_and(|label| is_it(&normal(&label)))
        });
        found.sort_by_key(|node| node.accesskit_node().role() == Role::Label);
        found
    }

    /// The one with just this label, or else with one that contains it.
    fn widget(&self, label: &str) -> Node<'_> {
        let wanted = normal(label);
        let [exact, near] = [self.find(|own| own == wanted), self.find(|own| own.contains(&wanted))];
        exact.into_iter().chain(near).next().unwrap_or_else(|| panic!("nothing is labelled “{label}”"))
    }

    fn shows(&self, label: &str) -> bool {
        !self.find(|own| own.contains(&normal(label))).is_empty()
    }

    /// All the text that the last frame painted.
    fn painted(&self) -> Vec<String> {
        fn gather(shape: &Shape, texts: &mut Vec<String>) {
            match shape {
                Shape::Text(text) => texts.push(text.galley.text().to_owned()),
                Shape::Vec(shapes) => shapes.iter().for_each(|shape| gather(shape, texts)),
                _ => {}
            }
        }
        let mut texts = Vec::new();
        self.harness.output().shapes.iter().for_each(|clipped| gather(&clipped.shape, &mut texts));
        texts
    }

    fn paints(&self, part: &str) -> bool {
        self.painted().iter().any(|text| text.contains(part))
    }

    fn press(&mut self, key: Key) {
        self.key(Modifiers::NONE, key);
    }

    /// An input as the file has it.
    fn input(&self, node: &str, input: &str) -> String {
        self.workspace()
            .session
            .graph()
            .node(node)
            .unwrap()
            .get(input)
            .map(Value::to_string)
            .unwrap_or_default()
    }

    fn in_view(&self, point: [f64; 3]) -> Pos2 {
        self.workspace().viewport.projection().project(point.into()).unwrap()
    }

    fn click_at(&mut self, at: Pos2) {
        self.drag(at, at);
    }

    fn place_of(&self, label: &str) -> Pos2 {
        self.widget(label).rect().center() / self.harness.ctx.pixels_per_point()
    }

    fn volume(&self) -> f64 {
        (self.workspace().session.evaluated.totals.volume * 1e6).round() / 1e6
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.actions += 1;
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn enter(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.harness.step();
        self.key(Modifiers::NONE, Key::Enter);
    }

    fn click(&mut self, label: &str) {
        self.actions += 1;
        let pos = self.place_of(label);
        [Event::PointerMoved(pos), left_button(pos, true), left_button(pos, false)]
            .into_iter()
            .for_each(|event| self.harness.event(event));
        self.settle();
    }

    fn pick(&mut self, entries: &[&str]) {
        entries.iter().for_each(|entry| self.click(entry));
    }

    fn outputs(&self) -> Vec<String> {
        self.workspace().session.graph().outputs().map(|(name, _)| name.to_string()).collect()
    }

    /// Of what is drawn over the model.
    fn layers(&self) -> Vec<crate::render::SceneLayer> {
        let chunks = &self.workspace().viewport.overlay.scene.chunks;
        let mut layers: Vec<_> = chunks.iter().map(|chunk| chunk.groups[0].batch.layer).collect();
        layers.dedup();
        layers
    }

    fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.enter(text);
    }

    fn drag_with(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.actions += 1;
        let modifiers = self.harness.input().modifiers;
        let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        let moves = [0.3, 0.7, 1.0].map(|share| Event::PointerMoved(from.lerp(to, share)));
        for event in
            [Event::PointerMoved(from), press(from, true)].into_iter().chain(moves).chain([press(to, false)])
        {
            self.harness.event(event);
            self.harness.step();
        }
        self.settle();
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(PointerButton::Primary, from, to);
    }

    fn on_card(&self, node: &str, place: impl Fn(&super::canvas::Card) -> Pos2) -> Pos2 {
        self.workspace()
            .canvas
            .view
            .to_screen(place(self.workspace().canvas.card(&self.workspace().session, node).unwrap()))
    }

    fn title(&self, node: &str) -> Pos2 {
        self.on_card(node, |card| card.at + vec2(60.0, 12.0))
    }

    fn select(&mut self, node: &str) {
        self.drag(self.title(node), self.title(node));
    }

    fn inlet(&self, node: &str, input: &str) -> Pos2 {
        self.on_card(node, |card| card.inlet(card.rows.iter().position(|row| row.label == input).unwrap()))
    }

    fn wire(&mut self, from: &str, to: &str, input: &str) {
        self.drag(self.on_card(from, |card| card.outlet(0)), self.inlet(to, input));
    }

    /// Adds a check that an output stays as it is, and unfolds the checks.
    fn pin(&mut self, output: &str) {
        self.pick(&[&format!("Settings of output {output}"), "Check that it stays as it is", "Checks"]);
    }

    fn rewrite_check(&mut self, that: &str) {
        self.click("Settings of check 1");
        self.fill("Formula of check 1", that);
        self.press(Key::Escape);
    }

    fn add(&mut self, search: &str, offset: Vec2) {
        if self.workspace().shows_welcome {
            self.press(Key::Escape);
        }
        self.harness.hover_at(self.workspace().canvas.view.rect.min + offset);
        self.key(Modifiers::NONE, Key::Tab);
        self.enter(search);
    }

    fn refusal(&self) -> String {
        let Some(Notice::Refused(reason)) = &self.workspace().session.notice else {
            panic!("nothing was refused")
        };
        reason.clone()
    }

    fn text(&self) -> String {
        self.workspace().session.file().to_ron()
    }
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// Three storeys on 12 m by 8, whose south side at z = 8 has four bays.
const BLOCK: &str = r#"(format: 2, parameters: {"long": (value: 12), "floors": (value: 3)},
    nodes: {
        "plan": (kind: "polygon", points: [(0, 0), ("long", 0), ("long", 8), (0, 8)]),
        "storeys": (kind: "storeys", shapes: (from: "plan"), count: "floors"),
        "facade": (kind: "group", file: "corbel:library", group: "facade", floors: (from: "storeys")),
        "roof": (kind: "roof", shapes: (from: "storeys", output: "top"), pitch: 30)},
    outputs: {"facade": (from: "facade"), "roof": (from: "roof")})"#;

impl Desk {
    /// The first half of the tutorial.
    fn with_first_house() -> Self {
        let mut desk = Desk::new(None);
        tutorial::STEPS[..4].iter().for_each(|(_, step)| step(&mut desk));
        desk
    }

    fn point_at(&mut self, point: [f64; 3]) {
        self.click_at(self.in_view(point));
    }

    fn shift_click(&mut self, point: [f64; 3]) {
        self.harness.input_mut().modifiers = Modifiers::SHIFT;
        self.point_at(point);
        self.harness.input_mut().modifiers = Modifiers::NONE;
    }

    fn picked(&self) -> usize {
        self.workspace().session.picked().map_or(0, |picked| picked.items.len())
    }

    /// The origins of the frames of the items on a wire, to the millimetre.
    fn places(&self, wire: &Wire) -> Vec<[f64; 3]> {
        let items = self.workspace().session.items_on(wire);
        items.iter().map(|item| ((item.frame.translation * 1e3).round() / 1e3).to_array()).collect()
    }

    fn assert_that_no_wire_passes_behind_a_card(&self) {
        let cards = &self.workspace().canvas.cards;
        for (card, row) in cards.iter().flat_map(|card| (0..card.rows.len()).map(move |row| (card, row))) {
            for &[from, to] in canvas::course(cards, card, row).unwrap_or_default().array_windows() {
                for point in (0..200u8).map(|step| from.lerp(to, f32::from(step) / 200.0)) {
                    let behind = cards.iter().find(|other| other.rect().shrink(1.5).contains(point));
                    assert!(behind.is_none(), "{}.{}", card.name, card.rows[row].label);
                }
            }
        }
    }

    fn doors(&self) -> Vec<[f64; 3]> {
        self.places(&Wire::named("facade", "door_bays"))
    }

    fn draw_plan(&mut self, corners: &[[f64; 2]]) {
        self.press(Key::D);
        corners.iter().chain(&corners[..1]).for_each(|[x, z]| self.point_at([*x, 0.0, *z]));
    }
}

const L_PLAN: [[f64; 2]; 6] = [[0.0, 0.0], [14.0, 0.0], [14.0, 7.0], [7.0, 7.0], [7.0, 13.0], [0.0, 13.0]];
