//! All that a command or a panel may change.

use super::canvas::{Addition, Canvas, Link, Palette, coordinates};
use super::files::{self, Files, ImportOutcome, PlanImport, Preferences, Purpose};
use super::session::{Arrival, Session};
use super::viewport::Viewport;
use crate::document::{Graph, Table, Value, Wire};
use crate::node::Flow;
use eframe::egui::*;
use smol_str::SmolStr;
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    View,
    Graph,
}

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
    pub maximised: Option<Pane>,
    pub shows_welcome: bool,
    pub shows_changes: bool,
    pub shows_drawings: bool,
    pub shows_items: bool,
    pub shows_options: bool,
    pub shows_schedule: bool,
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
            node_menu: None,
            maximised: None,
            shows_welcome,
            shows_changes: false,
            shows_drawings: false,
            shows_items: false,
            shows_options: false,
            shows_schedule: false,
            shows_shortcuts: false,
        }
    }

    /// The pointer, if it is over the canvas.
    fn pointer_on_canvas(&self, ctx: &Context) -> Option<Pos2> {
        let pointer = ctx.pointer_latest_pos()?;
        (self.maximised != Some(Pane::View) && self.canvas.view.rect.contains(pointer)).then_some(pointer)
    }

    /// The pane that a command for either of them acts on.
    pub fn active_pane(&self, ctx: &Context) -> Pane {
        if self.pointer_on_canvas(ctx).is_some() { Pane::Graph } else { Pane::View }
    }

    /// Where on screen something new should go.
    pub fn drop_point(&self, ctx: &Context) -> Pos2 {
        self.pointer_on_canvas(ctx).unwrap_or(self.canvas.view.rect.center() - vec2(150.0, 100.0))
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
        let picked = self.session.picked().map(|picked| picked.wire.clone());
        let after = link
            .source()
            .map(|wire| picked.filter(|_| !matches!(link, Link::From(_))).unwrap_or(wire.clone()));
        match (addition, after) {
            (Addition::Node(name, fields), _) => self.add_node(&name, fields, at, link),
            (Addition::House, plan) => drop(self.session.add_house(plan.as_ref())),
            (Addition::Street, Some(wire)) => {
                self.viewport.follow(&self.session);
                self.session.make_street(&wire, &self.canvas.positions());
            }
            (Addition::Street, None) => {
                self.session.refuse("Click the building that the street should be made of first.")
            }
            (Addition::Gable, Some(wire)) => self.session.add_gables(&wire),
            (Addition::Gable, None) => {
                self.session.refuse("Click the wall or the slope that should be a gable first.")
            }
        }
        self.show_selected_node();
    }

    fn add_node(&mut self, name: &str, fields: Table, at: Pos2, link: &Link) {
        let pointed = self.canvas.view.to_canvas(at);
        let wanted = match link {
            Link::After(_) | Link::Between(_) => None,
            Link::Into(_) => Some(pointed - vec2(200.0, 0.0)),
            Link::From(_) | Link::Nothing | Link::Find => Some(pointed),
        };
        let picked = if let Link::After(_) = link { self.session.wire_for_picked(&fields) } else { None };
        let arrival = Arrival {
            source: picked.as_ref().or(link.source()),
            takes_over: matches!(link, Link::Between(_)),
            is_hidden: matches!(link, Link::Into(_)),
            position: wanted.map(|place| coordinates(self.canvas.free_place(place))),
        };
        if let Some(added) = self.session.add_node(name, fields, arrival)
            && let Link::Into(socket) = link
        {
            self.session.feed(&added, socket);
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
        let mut fields = Table::record([("kind", "voxel_mesh".into())]);
        if let Some(Flow::Field(field)) = self.session.flow(&wire) {
            let (_, bounds) = field.shown();
            for (name, corner) in [("min", bounds.min.floor()), ("max", bounds.max.ceil())] {
                fields.set(name, Value::tuple(corner.to_array().map(Value::from)));
            }
            fields.set("cell", (bounds.size().max_element() / CELLS).log2().ceil().exp2().into());
        }
        self.add(Addition::Node("voxel_mesh".into(), fields), self.drop_point(ctx), &Link::After(wire));
    }

    /// Selects a node and brings it into view.
    pub fn go_to_node(&mut self, node: SmolStr) {
        if self.session.graph().node(&node).is_some() {
            self.session.selection = vec![node];
            self.canvas.frame(&self.session.selection);
        }
    }

    /// Shows the dialog of a plan that is being imported, and adds its nodes once that is answered.
    pub fn continue_import(&mut self, ctx: &Context) {
        let Some(mut import) = self.plan_import.take() else { return };
        match import.show(ctx) {
            ImportOutcome::Open => self.plan_import = Some(import),
            ImportOutcome::Cancelled => {}
            ImportOutcome::Chosen { fields, keep } => {
                self.add(
                    Addition::Node("import_outlines".into(), fields),
                    self.drop_point(ctx),
                    &Link::Nothing,
                );
                if let Some((keep, wire)) = keep.zip(self.session.selected_wire()) {
                    let fields = Table::record([("kind", "filter".into()), ("keep", keep.as_str().into())]);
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
        if let Some(node) = self.session.selected_paint().filter(|_| is_picture) {
            self.session.apply_picture(&node, &path);
        } else if let Some((kind, fields)) = files::importer(&path, &self.session.folder()) {
            if kind == "import_outlines" {
                self.plan_import = Some(PlanImport::new(path, fields));
            } else {
                self.add(Addition::Node(kind.into(), fields), self.drop_point(ctx), &Link::Nothing);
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
