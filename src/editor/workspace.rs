//! All that a command or a panel may change.

use super::building::briefs::{self, Unit};
use super::building::offers::{self, Addition, Asks, Offer};
use super::building::placing::{self, Place};
use super::building::sketching::{self, Outline, SketchKind};
use super::building::{floors, gables, openings, painting, picking, wholes};
use super::canvas::{Canvas, Link, Palette, coordinates};
use super::dock::{Dock, Pane};
use super::edits::adding::Arrival;
use super::edits::{materials, wiring};
use super::files::{self, Files, ImportOutcome, Leaving, PlanImport, Preferences, Purpose};
use super::session::Session;
use super::viewport::Viewport;
use crate::document::{Graph, Table, Value, Wire};
use crate::geometry::Plane;
use crate::kinds::idioms;
use crate::node::{Flow, Thing};
use crate::shape::Class;
use eframe::egui::*;
use smol_str::SmolStr;
use std::path::PathBuf;

pub struct Workspace {
    pub session: Session,
    pub canvas: Canvas,
    pub viewport: Viewport,
    pub files: Files,
    pub preferences: Preferences,
    pub palette: Option<Palette>,
    pub plan_import: Option<PlanImport>,
    /// Where on screen the menu of a node is open.
    pub node_menu: Option<Pos2>,
    /// Likewise, that of the model.
    pub model_menu: Option<Pos2>,
    /// The step of the tutorial that is on show.
    pub tutorial: Option<usize>,
    /// A plan that was drawn for an extension, which can be added once that is built.
    awaited_extension: Option<Wire>,
    pub shows_welcome: bool,
    pub shows_shortcuts: bool,
}

impl Workspace {
    /// Opens `file`, or starts an empty graph that will be saved there.
    pub fn new(
        mut session: Session,
        mut files: Files,
        preferences: Preferences,
        file: Option<PathBuf>,
    ) -> Self {
        let shows_welcome = file.is_none();
        match file {
            Some(path) if path.exists() => files.carry_out(Purpose::Open, path, &mut session),
            path => session.start(Graph::default(), path, true),
        }
        Self {
            session,
            canvas: Canvas::default(),
            viewport: Viewport::default(),
            files,
            preferences,
            palette: None,
            plan_import: None,
            awaited_extension: None,
            node_menu: None,
            model_menu: None,
            tutorial: None,
            shows_welcome,
            shows_shortcuts: false,
        }
    }

    pub fn dock(&mut self) -> &mut Dock {
        &mut self.preferences.dock
    }

    pub fn is_in_front(&self, pane: Pane) -> bool {
        self.preferences.dock.is_in_front(pane)
    }

    /// The pointer, if it is over the canvas.
    fn pointer_on_canvas(&self, ctx: &Context) -> Option<Pos2> {
        let pointer = ctx.pointer_latest_pos()?;
        (self.is_in_front(Pane::Graph) && self.canvas.view.rect.contains(pointer)).then_some(pointer)
    }

    /// The pane that a command for either of them acts on.
    pub fn active_pane(&self, ctx: &Context) -> Pane {
        if self.pointer_on_canvas(ctx).is_some() { Pane::Graph } else { Pane::Model }
    }

    /// Where on screen something new should go.
    pub fn drop_point(&self, ctx: &Context) -> Pos2 {
        let pane = if self.is_in_front(Pane::Graph) { self.canvas.view.rect } else { ctx.content_rect() };
        self.pointer_on_canvas(ctx).unwrap_or(pane.center() - vec2(150.0, 100.0))
    }

    /// The drop point as a position in the graph.
    pub fn drop_position(&self, ctx: &Context) -> [f64; 2] {
        coordinates(self.canvas.view.to_canvas(self.drop_point(ctx)))
    }

    pub fn open_palette(&mut self, at: Pos2, link: Link) {
        self.palette = Some(Palette::new(&self.session, at, link));
    }

    /// Adds something beside the node that it follows, or else in a free place near a point on screen.
    pub fn add(&mut self, addition: Addition, at: Pos2, link: &Link) {
        let session = &mut self.session;
        let picked = session.picked().map(|picked| picked.wire.clone());
        let after = link
            .source()
            .map(|wire| picked.filter(|_| !matches!(link, Link::From(_))).unwrap_or(wire.clone()));
        match (addition, after) {
            (Addition::Node(name, fields), _) => self.add_node(name, fields, at, link),
            (Addition::Fitting(class), _) => openings::add_fitting(session, class),
            (Addition::Material(swatch), _) => painting::apply(session, swatch),
            (Addition::House, plan) => drop(wholes::add_house(session, plan.as_ref())),
            (Addition::Extension, Some(plan)) if wholes::house_beside(session, &plan).is_some() => {
                wholes::add_extension(session, &plan);
            }
            (Addition::Extension, _) => self.sketch(SketchKind::Extension),
            (Addition::Street, Some(wire)) => {
                self.viewport.follow(session);
                wholes::make_street(session, &wire, &self.canvas.positions());
            }
            (Addition::Street, None) => {
                session.refuse("Click the building that the street should be made of first.")
            }
            (Addition::Corridor, line) => {
                line.into_iter().for_each(|line| briefs::make_corridor(session, &line))
            }
            (Addition::Core, _) => {
                Unit::picked(session).into_iter().for_each(|unit| unit.place_core(session))
            }
            (Addition::Gable, Some(wire)) => gables::add(session, &wire),
            (Addition::Gable, None) => {
                session.refuse("Click the wall or the slope that should be a gable first.")
            }
        }
        self.show_selected_node();
    }

    fn add_node(&mut self, name: SmolStr, fields: Table, at: Pos2, link: &Link) {
        if matches!(link, Link::After(_) | Link::Nothing)
            && self.asks_for_its_place(&name, &fields, link.source())
        {
            return;
        }
        let pointed = self.canvas.view.to_canvas(at);
        let wanted = match link {
            Link::After(_) | Link::Between(_) => None,
            Link::Into(_) => Some(pointed - vec2(200.0, 0.0)),
            Link::From(_) | Link::Nothing | Link::Find => Some(pointed),
        };
        let is_after = matches!(link, Link::After(_));
        let others =
            self.session.selection.iter().skip(1).filter(|_| is_after).map(|node| Wire::first_of(node));
        let arrival = Arrival {
            source: link.source(),
            others: &Vec::from_iter(others),
            takes_over: matches!(link, Link::Between(_)),
            is_hidden: matches!(link, Link::Into(_)),
            position: wanted.map(|place| coordinates(self.canvas.free_place(place))),
        };
        if let Some(added) = placing::add(&mut self.session, &name, fields, arrival, is_after)
            && let Link::Into(socket) = link
        {
            wiring::feed(&mut self.session, &added, socket);
        }
    }

    /// A part of a building that has nothing to stand on yet is pointed at or drawn. Gives whether that has begun.
    fn asks_for_its_place(&mut self, name: &SmolStr, fields: &Table, selected: Option<&Wire>) -> bool {
        let session = &mut self.session;
        let is_step_after = |thing| session.libraries.offered_after(thing).any(|(_, own, _)| own == *fields);
        let has_line =
            selected.is_some_and(|wire| session.picked().is_none() && placing::is_on_a_floor(session, wire));
        if is_step_after(Thing::Divisions) && !has_line && !floors::to_choose_from(session).is_empty() {
            self.sketch(SketchKind::Wall);
        } else if let Some(plan) = selected
            .filter(|plan| is_step_after(Thing::Extension) && wholes::house_beside(session, plan).is_some())
        {
            wholes::add_extension(session, plan);
        } else if let Some(place) = placing::place_wanted(session, fields, selected) {
            self.preferences.dock.show(Pane::Model);
            let offer = Offer { name: name.clone(), addition: Addition::Node(name.clone(), fields.clone()) };
            self.viewport.start_placing(offer, place, session);
        } else {
            return false;
        }
        true
    }

    /// Takes up the tool by which a part of a building gets its place.
    pub fn ask_for_place(&mut self, offer: Offer, asks: Asks) {
        self.session.selection.clear();
        self.dock().show(Pane::Model);
        match asks {
            Asks::Click(place) => self.viewport.start_placing(offer, place, &self.session),
            Asks::Footprint => self.sketch(SketchKind::Extension),
        }
    }

    /// Adds something at the place that has just been clicked for it, if that is such a place.
    pub fn place(&mut self, Offer { name, addition }: Offer, place: Place, at: Pos2) {
        let session = &mut self.session;
        let Some(wire) = session.selected_wire() else { return };
        let (offered, is_elsewhere) = match &addition {
            Addition::Node(name, fields) => {
                let offered = offers::as_offered(session, &wire, name, fields);
                let is_off_the_roof = place == Place::Roof && offered.is_none();
                (offered, is_off_the_roof || placing::place_wanted(session, fields, None).is_some())
            }
            _ => (None, offers::offers(session, &wire).iter().all(|offer| offer.name != name)),
        };
        if is_elsewhere {
            return session
                .refuse(format!("That is not a {} for it. Click one, or press Esc.", place.noun()));
        }
        self.viewport.put_tool_down();
        match Class::named(&name).filter(|class| offered.is_none() && offers::is_built_in(session, *class)) {
            Some(class) => openings::pick_what_is_there(session, class),
            None => self.add(offered.unwrap_or(addition), at, &Link::After(wire)),
        }
    }

    /// Takes up the tool that places a door, a window or a stair, or puts it down.
    pub fn toggle_placing(&mut self, class: Class) {
        if self.viewport.is_placing(class) {
            return self.viewport.put_tool_down();
        }
        self.session.selection.clear();
        let step = offers::step_that_adds(&self.session, class);
        if !step.is_some_and(|(name, fields)| self.asks_for_its_place(&name, &fields, None)) {
            self.session
                .refuse(format!("A {} needs a building. Draw a footprint, and add a facade.", class.name()));
        }
    }

    /// A graph that has nodes is left first.
    pub fn start_a_house(&mut self) {
        if self.session.graph().nodes().next().is_some() {
            return self.files.leave(Leaving::House, &mut self.session);
        }
        wholes::start_house(&mut self.session);
    }

    /// Takes up the tool that draws an outline, or puts it down.
    pub fn sketch(&mut self, kind: SketchKind) {
        if self.viewport.is_drawing(kind) {
            return self.viewport.put_tool_down();
        }
        self.dock().show(Pane::Model);
        self.viewport.start_sketch(kind, &self.session);
        if self.session.picked().is_none() || kind.plane() == Plane::Wall {
            self.session.selection.clear();
        }
    }

    /// The tool for walls stays in hand, since one wall is seldom enough.
    pub fn add_outline(&mut self, outline: Outline) {
        let kind = outline.kind;
        if sketching::add(&mut self.session, outline) == Some(true) {
            self.viewport.stay_indoors();
        }
        if kind != SketchKind::Wall {
            self.viewport.put_tool_down();
        }
        self.awaited_extension = self.session.selected_wire().filter(|_| kind == SketchKind::Extension);
        self.show_selected_node();
    }

    /// Takes in a model that has been built, and finishes what was waiting for that.
    pub fn take_in_model(&mut self) {
        let session = &mut self.session;
        if !session.poll() {
            return;
        }
        picking::follow(session);
        let is_built = |_: &mut Wire| session.evaluated.graph.evaluates_like(session.file());
        if let Some(plan) = self.awaited_extension.take_if(is_built)
            && session.selected_wire().as_ref() == Some(&plan)
            && wholes::add_extension(session, &plan).is_none()
        {
            session.refuse("That lies against no house, so it is a plan of its own.");
        }
    }

    /// Brings the selected node into view on the canvas.
    pub fn show_selected_node(&mut self) {
        if let Some(node) = self.session.selected() {
            self.canvas.bring_into_view(&node);
        }
    }

    /// Adds a `voxel_mesh` after a field, with the bounds in which that is previewed.
    pub fn mesh_field(&mut self, wire: Wire, ctx: &Context) {
        const CELLS: f64 = 96.0;
        let mut fields = idioms::voxel_mesh();
        if let Some(Flow::Field(field)) = self.session.flow(&wire) {
            let (_, bounds) = field.shown();
            for (name, corner) in [("min", bounds.min.floor()), ("max", bounds.max.ceil())] {
                fields.set(name, Value::tuple(corner.to_array().map(Value::from)));
            }
            fields.set("cell", (bounds.size().max_element() / CELLS).log2().ceil().exp2().into());
        }
        self.add(Addition::of_kind(fields), self.drop_point(ctx), &Link::After(wire));
    }

    /// Selects a node and brings it into view.
    pub fn go_to_node(&mut self, node: SmolStr) {
        if self.session.graph().node(&node).is_some() {
            self.session.selection = vec![node];
            if self.is_in_front(Pane::Graph) {
                self.canvas.frame(&self.session.selection);
            } else {
                // A folded canvas has no size to frame by. It finds the node when it next opens.
                self.show_selected_node();
            }
        }
    }

    /// Shows the dialog of a plan that is being imported, and adds its nodes once that is answered.
    pub fn continue_import(&mut self, ctx: &Context) {
        let Some(mut import) = self.plan_import.take() else { return };
        match import.show(ctx) {
            ImportOutcome::Open => self.plan_import = Some(import),
            ImportOutcome::Cancelled => {}
            ImportOutcome::Chosen { fields, keep } => {
                self.add(Addition::of_kind(fields), self.drop_point(ctx), &Link::Nothing);
                if let Some((keep, wire)) = keep.zip(self.session.selected_wire()) {
                    let fields = idioms::filter(&wire, &keep);
                    self.add(
                        Addition::Node("layers".into(), fields),
                        self.drop_point(ctx),
                        &Link::After(wire),
                    );
                }
            }
        }
    }

    /// Imports a file that has been chosen or dropped on the window, or opens it if it is a graph.
    /// A picture goes to the selected node, if that paints.
    pub fn take_file(&mut self, path: PathBuf, ctx: &Context) {
        let is_picture =
            Purpose::Texture.endings().iter().any(|ending| crate::base::files::has_ending(&path, ending));
        if let Some(node) = materials::selected_paint(&self.session).filter(|_| is_picture) {
            materials::apply_picture(&mut self.session, &node, &path);
        } else if let Some((importer, fields)) = files::importer(&path, &self.session.storage.folder()) {
            if importer.reads_plans {
                self.plan_import = Some(PlanImport::new(path, fields));
            } else {
                self.add(Addition::of_kind(fields), self.drop_point(ctx), &Link::Nothing);
            }
        } else if crate::base::files::has_ending(&path, "ron") {
            self.files.leave_for(path, &mut self.session);
        } else if is_picture {
            self.session.refuse("Select a paint node first, and then drop the picture.");
        } else {
            self.session
                .refuse(format!("{} is no graph, scene, mesh or PNG that Corbel reads.", path.display()));
        }
    }
}
