//! What a kind or a group tells the editor of itself: its job, the parts of a building that it takes and gives, the
//! inputs that have handles, and when to offer it. The editor goes by these, and by no node's name.

#![cfg_attr(not(feature = "editor"), allow(dead_code, reason = "only the editor reads roles"))]

use crate::base::words::Unknown;
use crate::document::Table;
use smol_str::SmolStr;

/// Declares an enum, and the names by which a group's file calls its variants.
macro_rules! named {
    ($(#[$about:meta])* $type:ident as $noun:literal { $($(#[$comment:meta])* $variant:ident = $name:literal,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type {
            $($(#[$comment])* $variant,)+
        }

        impl $type {
            #[allow(dead_code, reason = "only handles are told by name")]
            pub fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }

            pub fn named(name: &str) -> Result<Self, Unknown> {
                match name {
                    $($name => Ok(Self::$variant),)+
                    _ => Err(Unknown::new($noun, name, [$($name),+])),
                }
            }
        }
    };
}

named! {
    /// What a wire is to a building.
    Thing as "thing" {
        /// A region on which a building stands.
        Plan = "plan",
        /// The plan of an extension.
        Extension = "extension",
        Floors = "floors",
        /// The floors of the buildings that it touches.
        Neighbours = "neighbours",
        /// The plan on which the roof stands.
        Top = "top",
        /// Paths in plan.
        Lines = "lines",
        /// Paths on a floor, which divide it into rooms.
        Divisions = "divisions",
        /// An upright outline.
        Profile = "profile",
        Walls = "walls",
        /// Bays or sides, on which windows and the like stand.
        Panels = "panels",
        /// Panels on inner walls.
        InnerPanels = "inner panels",
        /// Panels that need a door, as those of a balcony do.
        Doorways = "doorways",
        Doors = "doors",
        /// What windows keep clear of.
        Obstacles = "obstacles",
        Slabs = "slabs",
        Rooms = "rooms",
        /// Regions that tile a floor: its flats, corridors and cores.
        Units = "units",
        /// The regions of rooms that have no walls yet.
        Layout = "layout",
        /// Windows and doors, which furniture keeps clear of.
        Openings = "openings",
        Furniture = "furniture",
        /// Points that name rooms.
        Labels = "labels",
        /// A point on a floor.
        Spots = "spots",
        Railings = "railings",
        Roofs = "roofs",
        Slopes = "slopes",
        Attic = "attic",
        Covering = "covering",
        /// Panels on the sides of a roof that stand upright.
        Gables = "gables",
        /// Paths that may be streets: drawn on the ground, or on a map.
        Network = "network",
        /// The regions of roads, junctions, pavements and islands.
        Paving = "paving",
        Blocks = "blocks",
        Kerbs = "kerbs",
        /// Of streets, between their junctions.
        CentreLines = "centre lines",
        /// Frames on roads beside their junctions.
        Crossings = "crossings",
        Lots = "lots",
        /// The land behind lots.
        Courts = "courts",
        /// A field whose body is the ground.
        Ground = "ground",
        /// Paving that has been laid on the ground.
        Surfaces = "surfaces",
        Buildings = "buildings",
        Trees = "trees",
        Lamps = "lamps",
        WallCutters = "wall cutters",
        SlabCutters = "slab cutters",
        RoofCutters = "roof cutters",
    }
}

named! {
    /// What an input means, so that pointing can set it.
    Handle as "handle" {
        /// Of what stands on a panel, about its middle.
        Width = "width",
        /// Of what stands on a panel, from its foot up.
        Height = "height",
        /// The height of its foot on its panel.
        Sill = "sill",
        /// How far to the right it stands on its panel.
        Along = "along",
        /// Whether a panel has one: `auto`, `yes` or `no`.
        Presence = "presence",
        /// `left` or `right`.
        Hand = "hand",
        /// `in` or `out`.
        Opens = "opens",
        Colour = "colour",
        Pattern = "pattern",
        /// Of the outer walls. The nodes of one building share it.
        WallThickness = "wall thickness",
        InnerThickness = "inner thickness",
        /// The width that bays aim for.
        BaySpacing = "bay spacing",
        /// How high it raises a plan or a line.
        Rise = "rise",
        /// How far it reaches along the way that a region faces.
        Depth = "depth",
        /// How far it moves an outline outward.
        Offset = "offset",
        Storeys = "storeys",
        StoreyHeight = "storey height",
        Pitch = "pitch",
        /// How far above its plan it stands.
        Lift = "lift",
        /// Which segments of a drawn outline are arcs.
        Arcs = "arcs",
        /// A room's name.
        Name = "name",
        /// Briefs, which are shown as tables.
        Mix = "mix",
        Programme = "programme",
    }
}

/// What a node does with the shapes that it is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Job {
    #[default]
    Other,
    MakesSolids,
    /// Its outlines are drawn, and others snap to their corners.
    Outlines,
    /// Its points can be dragged.
    Drawn,
    Imports,
    /// It gives them back changed.
    Changes,
    /// It gives them back with more tags.
    Tags,
    /// It changes their surface, so nothing should use them as they were.
    Finishes,
    Paints,
    Transforms,
    /// It gives them back with copies that are told apart by its key.
    Mirrors,
    /// It gives them back as copies in a row.
    Repeats,
    Merges,
    Reroutes,
    Filters,
    /// A boolean that can stand in for its first input.
    Combines,
    Subtracts,
    Intersects,
    /// Its output `map` shows what it has found.
    Studies,
}

impl Job {
    /// Whether its results can stand in for the shapes that it is given.
    pub fn stands_in(self) -> bool {
        use Job::*;
        !matches!(self, Other | MakesSolids | Outlines | Drawn | Imports | Filters | Intersects | Studies)
    }

    pub fn finishes(self) -> bool {
        matches!(self, Self::Finishes | Self::Paints)
    }

    pub fn is_boolean(self) -> bool {
        matches!(self, Self::Combines | Self::Subtracts | Self::Intersects)
    }
}

/// One way in which a node is offered as the next step.
#[derive(Clone, Debug)]
pub struct Step {
    pub name: SmolStr,
    /// What must be selected.
    pub after: Thing,
    /// The inputs that it starts with.
    pub with: Table,
}

impl Step {
    /// The fields of a new node, with its starting values.
    pub fn applied_to(&self, fields: &Table) -> Table {
        let mut fields = fields.clone();
        self.with.iter().for_each(|(input, value)| fields.set(input, value.clone()));
        fields
    }
}

#[derive(Clone, Debug, Default)]
pub struct Role {
    pub job: Job,
    /// Each thing, with the input that takes it.
    pub takes: Vec<(Thing, SmolStr)>,
    /// Each thing, with the output that gives it.
    pub gives: Vec<(Thing, SmolStr)>,
    pub steps: Vec<Step>,
    /// A group's own panels cannot be wired back into it. This group of its file gives the same ones.
    pub panels_by: Option<SmolStr>,
}

impl From<Job> for Role {
    fn from(job: Job) -> Self {
        Self { job, ..Self::default() }
    }
}

impl Role {
    pub fn taking(mut self, thing: Thing, input: &str) -> Self {
        self.takes.push((thing, input.into()));
        self
    }

    pub fn giving(mut self, thing: Thing, output: &str) -> Self {
        self.gives.push((thing, output.into()));
        self
    }

    pub fn offered(self, name: &str, after: Thing) -> Self {
        self.offered_with(name, after, Table::record([]))
    }

    pub fn offered_with(mut self, name: &str, after: Thing, with: Table) -> Self {
        self.steps.push(Step { name: name.into(), after, with });
        self
    }

    pub fn input_for(&self, thing: Thing) -> Option<&SmolStr> {
        self.takes.iter().find(|(own, _)| *own == thing).map(|(_, input)| input)
    }

    pub fn output_for(&self, thing: Thing) -> Option<&SmolStr> {
        self.gives.iter().find(|(own, _)| *own == thing).map(|(_, output)| output)
    }
}
