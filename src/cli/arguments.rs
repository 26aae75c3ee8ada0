//! The commands and their flags.

use super::values::{date, length, lens, place, plane, point, scale, shard, side, size, sun, time, upright};
use crate::document::View;
use crate::exchange::drawing::{Annotation, Paper};
use crate::exchange::{GameEngine, Unit, Up};
use crate::model::examples::EXAMPLES;
use crate::shape::CuttingPlane;
use crate::study::Date;
use clap::{Args, Parser, Subcommand};
use glam::DVec3;
use std::path::PathBuf;

/// Procedural modelling with node graphs. With no command, it opens the editor.
#[derive(Parser)]
#[command(name = "corbel", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    /// The graph to edit
    pub file: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Evaluate a graph and measure its outputs
    #[command(group = clap::ArgGroup::new("table").args(["csv", "vary"]).multiple(true).conflicts_with_all(["json", "nodes"]))]
    Stats {
        /// The graph
        file: PathBuf,
        /// Print a table with a row for each variant: its values, its figures, and the checks' verdict. --vary implies it
        #[arg(long)]
        csv: bool,
        #[command(flatten)]
        varying: Varying,
        #[command(flatten)]
        reporting: Reporting,
        #[command(flatten)]
        evaluating: Evaluating,
    },
    /// Tell what differs between the models of two graphs. The status is 0 if nothing does, 1 if something does, and 2 on an error
    Diff {
        #[command(flatten)]
        evaluating: Evaluating,
        #[command(flatten)]
        comparing: Comparing,
    },
    /// Bake the outputs to a mesh file, to IFC or to GeoJSON
    Export {
        /// The graph
        file: PathBuf,
        #[command(flatten)]
        exporting: Exporting,
        #[command(flatten)]
        evaluating: Evaluating,
    },
    /// Run the checks of graphs, or of all graphs under folders
    Check {
        /// Graphs and folders
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        evaluating: Evaluating,
    },
    /// Evaluate, then apply each step and evaluate again with the same memo
    Replay {
        /// The graph
        file: PathBuf,
        /// NAME=VALUE, or several joined by ';'; may be repeated
        #[arg(long, value_name = "EDITS", num_args = 1..)]
        step: Vec<String>,
        #[command(flatten)]
        reporting: Reporting,
        #[command(flatten)]
        evaluating: Evaluating,
    },
    /// Draw the model to a PNG, with no display
    Render {
        /// The graph
        file: PathBuf,
        /// Where to write
        #[arg(short, long)]
        out: PathBuf,
        /// Draw only this output; may be repeated
        #[arg(long, value_name = "NAME")]
        output: Vec<String>,
        #[command(flatten)]
        rendering: Rendering,
        #[command(flatten)]
        evaluating: Evaluating,
    },
    /// Draw a plan, a section or an elevation, as PDF, SVG or DXF
    Section {
        /// The graph
        file: PathBuf,
        #[command(flatten)]
        looking: Looking,
        #[command(flatten)]
        drafting: Drafting,
        #[command(flatten)]
        evaluating: Evaluating,
    },
    /// Write a whole set as one PDF: plans, elevations, sections and tables
    Drawings {
        /// The graph
        file: PathBuf,
        #[command(flatten)]
        drafting: Drafting,
        #[command(flatten)]
        evaluating: Evaluating,
    },
    /// Sum the count, length, area and volume of the elements, as CSV
    Schedule {
        /// The graph
        file: PathBuf,
        /// Where to write [default: standard output]
        #[arg(short, long)]
        out: Option<PathBuf>,
        /// Count whole elements by class, with the area of one side. This is the default
        #[arg(long, hide = true)]
        elements: bool,
        /// Count items by output, with their whole surface
        #[arg(long, conflicts_with = "elements")]
        items: bool,
        /// Tags to group by, or `material`; joined by commas. Elements also have type, mark, width, height, building and output
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        by: Vec<String>,
        /// Sum only this output; may be repeated
        #[arg(long, value_name = "NAME")]
        output: Vec<String>,
        #[command(flatten)]
        evaluating: Evaluating,
    },
    /// Rewrite graphs as the editor would save them
    Fmt {
        /// The graphs
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Write a graph to start from
    New {
        /// Where to write it; it must not be there yet
        file: PathBuf,
        /// Start from this example
        #[arg(long, value_name = "NAME", ignore_case = true, value_parser = EXAMPLES.iter().map(|example| example.name).collect::<Vec<_>>())]
        example: Option<String>,
    },
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the node reference, or one node's entry
    Nodes {
        /// A kind of node
        kind: Option<String>,
    },
}

#[derive(Args)]
pub struct Evaluating {
    /// Set a parameter, or node.input; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
    /// Leave out items that fail, with a warning, and go on
    #[arg(long)]
    pub keep_going: bool,
}

#[derive(Args)]
pub struct Exporting {
    /// Where to write: .glb, .obj, .ply, .stl, .3mf, .ifc or .geojson. {NAME} is filled in for each --vary, and DIR/{asset}.glb gives a file for each asset
    #[arg(short, long)]
    pub out: PathBuf,
    /// Bake only this output; may be repeated
    #[arg(long, value_name = "NAME")]
    pub output: Vec<String>,
    /// The axis that points up [default: z for STL and 3MF, otherwise y]
    #[arg(long, ignore_case = true)]
    pub up: Option<Up>,
    /// The unit of length
    #[arg(long, ignore_case = true, default_value = "m")]
    pub unit: Unit,
    /// Write one mesh for each material
    #[arg(long)]
    pub merge: bool,
    /// Write one mesh for each output, under its name
    #[arg(long, conflicts_with = "merge")]
    pub join: bool,
    /// Add the assets' levels and colliders, named as this engine reads them, and make each building an asset
    #[arg(long = "for", ignore_case = true, value_name = "ENGINE", conflicts_with_all = ["merge", "join"])]
    pub engine: Option<GameEngine>,
    /// Keep running, and export again whenever the graph or a file that it reads changes
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub varying: Varying,
}

#[derive(Args)]
pub struct Comparing {
    /// The older graph
    pub old: PathBuf,
    /// The newer graph
    pub new: PathBuf,
    /// Print one JSON object on one line
    #[arg(long)]
    pub json: bool,
    /// Also draw a PNG, with what is added, removed, moved and changed in colour
    #[arg(short, long)]
    pub out: Option<PathBuf>,
    /// Read both as if they lay here, so that copies of a graph find its files
    #[arg(long, value_name = "PATH")]
    pub r#as: Option<PathBuf>,
    #[command(flatten, next_help_heading = "The picture")]
    pub rendering: Rendering,
}

#[derive(Args)]
pub struct Varying {
    /// Take every combination of these, as in storeys=3..12, pitch=20..40:5 or seed=1,2,3; may be repeated
    #[arg(long, value_name = "NAME=VALUES")]
    pub vary: Vec<String>,
    /// Take only this share of the combinations, as in 2/8
    #[arg(long, value_name = "K/N", value_parser = shard, requires = "vary")]
    pub shard: Option<[usize; 2]>,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("cut").required(true))]
pub struct Looking {
    /// A plan at this height
    #[arg(long, group = "cut", value_name = "HEIGHT", value_parser = length, allow_hyphen_values = true)]
    pub plan: Option<f64>,
    /// An upright section: x=LEVEL, z=LEVEL, or X1,Z1,X2,Z2 for one that runs from left to right
    #[arg(long, group = "cut", value_name = "LINE", value_parser = upright, allow_hyphen_values = true)]
    pub upright: Option<CuttingPlane>,
    /// The model from the south, east, north or west, from a bearing in degrees, or from the top
    #[arg(long, group = "cut", value_name = "SIDE", value_parser = side, allow_hyphen_values = true)]
    pub elevation: Option<DVec3>,
    /// Also draw what is seen past the cut
    #[arg(long)]
    pub beyond: bool,
    /// Draw only the model's own lines, with no notes and no border
    #[arg(long, conflicts_with_all = ["project", "date"])]
    pub bare: bool,
}

#[derive(Args)]
pub struct Drafting {
    /// Where to write; its ending names the format
    #[arg(short, long)]
    pub out: PathBuf,
    /// 100, or 1:100 [default: 100, or the largest that fits the paper if that does not; for a set, the largest that fits]
    #[arg(long, value_parser = scale)]
    pub scale: Option<f64>,
    /// The size of the sheet [default: A3 for a PDF, and otherwise that of the drawing; a set takes larger paper if it needs it]
    #[arg(long, ignore_case = true)]
    pub paper: Option<Paper>,
    /// What to leave out, joined by commas
    #[arg(long, value_name = "NOTES", value_delimiter = ',', ignore_case = true)]
    pub without: Vec<Annotation>,
    /// For the title block [default: the graph's name]
    #[arg(long, value_name = "NAME")]
    pub project: Option<String>,
    /// For the title block, which otherwise has none
    #[arg(long, value_name = "TEXT")]
    pub date: Option<String>,
    /// Draw only this output; may be repeated
    #[arg(long, value_name = "NAME")]
    pub output: Vec<String>,
}

#[derive(Args)]
pub struct Rendering {
    /// In pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x800", value_parser = size)]
    pub size: [u32; 2],
    /// A view that the graph has saved, or perspective, plan, south, east, north or west [default: perspective]
    #[arg(long, value_name = "NAME")]
    pub view: Option<String>,
    /// Where the camera stands, indoors too
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub eye: Option<DVec3>,
    /// What it looks at [default: the middle of the model]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub target: Option<DVec3>,
    /// The focal length in millimetres [default: 24 with --eye, otherwise 44]
    #[arg(long, value_name = "MM", value_parser = lens)]
    pub lens: Option<f64>,
    /// Keep verticals upright
    #[arg(long)]
    pub upright: bool,
    /// Leave the grid off the ground
    #[arg(long)]
    pub no_grid: bool,
    /// How faces are drawn [default: shaded]
    #[arg(long, ignore_case = true, value_parser = View::STYLES)]
    pub style: Option<String>,
    /// Cut the model open, as in y=1.2
    #[arg(long, value_name = "AXIS=LEVEL", value_parser = plane)]
    pub section: Option<(usize, f64)>,
    /// The sun's bearing from north and its height, in degrees [default: 212,42]
    #[arg(long, value_name = "BEARING,HEIGHT", value_parser = sun)]
    pub sun: Option<[f64; 2]>,
    /// Set the sun by this place, with --date and --time [default: an imported site's, or else 51.5]
    #[arg(long, value_name = "LATITUDE[,LONGITUDE]", value_parser = place, allow_hyphen_values = true, conflicts_with = "sun")]
    pub place: Option<(f64, Option<f64>)>,
    /// The sun's date [default: 03-21]
    #[arg(long, value_name = "MONTH-DAY", value_parser = date, conflicts_with = "sun")]
    pub date: Option<Date>,
    /// Solar time, as in 14:30, or a clock's with its zone, as in 14:30+01:00 [default: 12:00]
    #[arg(long, value_name = "HH:MM", value_parser = time, conflicts_with = "sun")]
    pub time: Option<(f64, Option<f64>)>,
}

#[derive(Args, Clone, Copy)]
pub struct Reporting {
    /// Print one JSON object on one line
    #[arg(long)]
    pub json: bool,
    /// Report on every node as well
    #[arg(long)]
    pub nodes: bool,
}

impl Command {
    pub fn threads(&self) -> Option<u16> {
        match self {
            Self::Stats { evaluating, .. }
            | Self::Diff { evaluating, .. }
            | Self::Export { evaluating, .. }
            | Self::Check { evaluating, .. }
            | Self::Replay { evaluating, .. }
            | Self::Section { evaluating, .. }
            | Self::Drawings { evaluating, .. }
            | Self::Schedule { evaluating, .. }
            | Self::Render { evaluating, .. } => evaluating.threads,
            Self::Fmt { .. } | Self::New { .. } | Self::Completions { .. } | Self::Nodes { .. } => None,
        }
    }
}
