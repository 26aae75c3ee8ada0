//! Every panel, dialog and empty state in turn, for the tests that must see them all.

use super::*;
use eframe::egui::DroppedFile;

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

/// [`BLOCK`] with sliders, a number, and checks of which one fails.
const STUDIED: &str = r##"(format: 2,
    parameters: {"length": (value: 12, min: 8, max: 20, unit: "m"), "storey_total": (value: 3, min: 1, max: 4, step: 1)},
    nodes: {
        "plan": (kind: "polygon", points: [(0, 0), ("length", 0), ("length", 8), (0, 8)]),
        "storeys": (kind: "storeys", shapes: (from: "plan"), count: "storey_total"),
        "facade": (kind: "group", file: "corbel:library", group: "facade", floors: (from: "storeys"), pattern: "brick",
            except: [(where: "storey == 1 && side_name == 'south' && bay == 0", window_width: 1.8)]),
        "slabs": (kind: "group", file: "corbel:library", group: "slabs", floors: (from: "storeys")),
        "roof": (kind: "group", file: "corbel:library", group: "finished_roof", plan: (from: "storeys", output: "top"), pattern: "slate"),
        "area": (kind: "number", value: "length * 8 * storey_total")},
    outputs: {"facade": (from: "facade"), "slabs": (from: "slabs"), "roof": (from: "roof"), "floor area": (from: "area")},
    checks: [(output: "floor area", that: "value >= 300"), (output: "facade", that: "closed && max_y <= 12")])"##;

impl Desk {
    /// With a house of three storeys, whose south side is at z = 8.
    pub fn with_studied_house(setup: Setup, is_dark: bool) -> Self {
        Self::set_up(setup, Some(STUDIED)).in_theme(is_dark)
    }

    pub fn in_theme(mut self, is_dark: bool) -> Self {
        if !is_dark {
            self.click("Light or dark");
        }
        self
    }

    pub fn pick_a_window(&mut self) {
        self.point_at([7.2, 4.3, 7.87]);
    }

    fn drop_file(&mut self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
        let path = Some(self.path(name));
        self.harness.input_mut().dropped_files.push(DroppedFile { path, ..Default::default() });
        self.settle();
    }

    /// Gives `visit` the state that a button opens, and then closes that.
    fn peek(&mut self, button: &str, visit: Visit) {
        self.click(button);
        visit(self, &normal(button).replace(' ', "-"));
        self.press(Key::Escape);
    }
}

type Visit<'a> = &'a mut dyn FnMut(&mut Desk, &str);

/// Calls `visit` in each state, with its name.
pub fn tour(setup: &Setup, is_dark: bool, visit: Visit) {
    empty_states(&mut Desk::set_up(setup.clone(), None).in_theme(is_dark), visit);
    for part in [selections, popups, tabs] {
        part(&mut Desk::with_studied_house(setup.clone(), is_dark), visit);
    }
    dialogs(Desk::with_studied_house(setup.clone(), is_dark), setup, visit);
}

fn empty_states(desk: &mut Desk, visit: Visit) {
    visit(desk, "welcome");
    desk.click("Empty graph");
    desk.press(Key::G);
    visit(desk, "empty");
    desk.pick(&["Schedule", "Drawings"]);
    desk.wait_for(|desk| desk.shows("no elements yet") && !desk.shows("Drawing…"));
    visit(desk, "empty-schedule");
    desk.pick(&["Changes since the last save", "Options side by side"]);
    desk.wait_for(|desk| !desk.shows("Comparing…"));
    visit(desk, "empty-options");
    desk.pick(&[
        "Close Options",
        "Close Drawings",
        "Close Changes",
        "Close Schedule",
        "Help menu",
        "Tutorial",
    ]);
    desk.press(Key::T);
    visit(desk, "tutorial");
    desk.pick(&["Close the tutorial", "Close Items", "Start a house"]);
    visit(desk, "started");
}

fn selections(desk: &mut Desk, visit: Visit) {
    visit(desk, "model");
    desk.click("Checks");
    desk.pick_a_window();
    visit(desk, "window");
    desk.point_at([6.2, 2.7, 8.0]);
    visit(desk, "wall");
    let at = desk.in_view([6.2, 2.7, 8.0]);
    desk.drag_with(PointerButton::Secondary, at, at);
    visit(desk, "model-menu");
    desk.press(Key::Escape);
    desk.point_at([6.0, 11.0, 6.0]);
    desk.click("Tags");
    visit(desk, "roof");
    desk.pick(&["Tags", "Checks", "Paint surfaces"]);
    visit(desk, "paint");
    desk.pick(&["Select", "Section plane", "Sun", "By place and time"]);
    visit(desk, "sun-and-section");
    desk.click("By angles");
    desk.press(Key::Escape);
    desk.pick(&["Section plane", "Outputs in the outliner", "Output facade"]);
    visit(desk, "node");
    desk.pick(&["Output slabs", "About", "Group", "Results", "Wires"]);
    visit(desk, "folds");
    desk.fill("Thickness", "thik");
    desk.click("Go to slabs");
    visit(desk, "problem");
}

fn popups(desk: &mut Desk, visit: Visit) {
    for button in [
        "File menu",
        "Tools menu",
        "Window menu",
        "Camera",
        "Saved views",
        "Shading",
        "Add a parameter",
        "Settings of Length",
    ] {
        desk.peek(button, visit);
    }
    desk.pick(&["Outputs in the outliner", "Output slabs", "Checks"]);
    for button in
        ["Settings of check 1", "Settings of output slabs", "More for Thickness", "Picker for Colour"]
    {
        desk.peek(button, visit);
    }
    desk.press(Key::Tab);
    visit(desk, "palette");
    desk.press(Key::Escape);
    desk.press(Key::F1);
    visit(desk, "shortcuts");
}

fn tabs(desk: &mut Desk, visit: Visit) {
    desk.pick(&["Window menu", "Graph beside the model", "Outputs in the outliner", "Output roof"]);
    visit(desk, "graph-beside");
    desk.pick(&["Graph below the model", "Fit the graph in its pane"]);
    visit(desk, "graph-below");
    desk.press(Key::T);
    visit(desk, "items");
    desk.click("Schedule");
    desk.wait_for(|desk| !desk.shows("Counting…"));
    visit(desk, "schedule");
    desk.fill("Length", "15");
    desk.click("Changes since the last save");
    desk.wait_for(|desk| desk.shows("Show them in the view"));
    visit(desk, "changes");
    desk.pick(&["Close Changes", "Close Items", "Close Schedule", "Close Graph", "Drawings"]);
    desk.wait_for(|desk| desk.shows(" at 1:"));
    visit(desk, "drawings");
    desk.pick(&["Options side by side", "Vary Storey total", "Try 4 options"]);
    desk.wait_for(|desk| desk.shows("2 of 4 pass") && desk.shows("Try 4 options"));
    visit(desk, "options");
}

fn dialogs(mut desk: Desk, setup: &Setup, visit: Visit) {
    for (modifiers, key, name) in
        [(CTRL, Key::E, "export"), (CTRL_SHIFT, Key::E, "picture"), (CTRL, Key::O, "open")]
    {
        desk.key(modifiers, key);
        visit(&mut desk, name);
        desk.press(Key::Escape);
    }
    desk.drop_file("plan.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" width="9cm" height="9cm"><rect width="90" height="60"/></svg>"#);
    visit(&mut desk, "import");
    desk.press(Key::Escape);
    desk.drop_file("broken.ron", "(\n    format: 2,\n    nodes: {\"wall\": (kind \"box\")},\n)");
    visit(&mut desk, "mending");
    desk.press(Key::Escape);
    desk.fill("Length", "14");
    desk.key(CTRL, Key::N);
    visit(&mut desk, "unsaved");
    desk.press(Key::Escape);
    let copies = desk.path("home/unsaved");
    desk.wait_for(|_| {
        copies.read_dir().is_ok_and(|files| {
            files.flatten().any(|file| file.path().extension().is_some_and(|ending| ending == "ron"))
        })
    });
    let Desk { harness, folder, .. } = desk;
    drop(harness);
    visit(&mut Desk::set_up_at(setup.clone(), folder, None), "recovery");
}

/// To look through them, name a folder in `CORBEL_PICTURES`. `CORBEL_LOOK` gives another width, density and theme, as in
/// `1920 2 light`.
#[test]
#[ignore = "needs OpenGL"]
fn every_state_is_painted_without_an_error() {
    let look = std::env::var("CORBEL_LOOK").unwrap_or("1280 1 dark".into());
    let [width, density, theme] = look.split(' ').collect::<Vec<_>>().try_into().unwrap();
    let size = [1.0, 9.0 / 16.0].map(|share| share * width.parse::<f32>().unwrap());
    screen::with_screen(|setup| {
        let setup = Setup { size, pixels_per_point: density.parse().unwrap(), ..setup };
        let mut count = 0;
        tour(&setup, theme == "dark", &mut |desk, state| {
            count += 1;
            desk.keep_picture(&format!("{width}-{density}-{theme}-{count:02}-{state}"));
            desk.harness.render().unwrap();
            crate::render::check_errors(setup.gl.as_ref().unwrap()).unwrap();
            assert!(!desk.paints("cannot be shown"), "{state}");
        });
    });
}
