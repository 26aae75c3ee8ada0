//! The commands and their flags.

use crate::exchange::{Unit, Up};
use clap::{Args, Parser, Subcommand};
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
    Stats {
        /// The graph
        file: PathBuf,
        #[command(flatten)]
        reporting: Reporting,
        #[command(flatten)]
        evaluating: Evaluating,
    },
    /// Bake the outputs to a mesh file
    Export {
        /// The graph
        file: PathBuf,
        /// Where to write; its ending names the format
        #[arg(short, long)]
        out: PathBuf,
        /// Bake only this output; may be repeated
        #[arg(long, value_name = "NAME")]
        output: Vec<String>,
        /// The axis that points up [default: z for STL, otherwise y]
        #[arg(long, ignore_case = true)]
        up: Option<Up>,
        /// The unit of length
        #[arg(long, ignore_case = true, default_value = "m")]
        unit: Unit,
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
        /// In pixels
        #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x800", value_parser = size)]
        size: [u32; 2],
        #[command(flatten)]
        evaluating: Evaluating,
    },
    /// Sum count, length, area and volume, as CSV
    Schedule {
        /// The graph
        file: PathBuf,
        /// Where to write [default: standard output]
        #[arg(short, long)]
        out: Option<PathBuf>,
        /// Tags to group by, or `material`; joined by commas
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
            | Self::Export { evaluating, .. }
            | Self::Check { evaluating, .. }
            | Self::Replay { evaluating, .. }
            | Self::Schedule { evaluating, .. }
            | Self::Render { evaluating, .. } => evaluating.threads,
            Self::Fmt { .. } | Self::Nodes { .. } => None,
        }
    }
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (16..=4096).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected a size such as 1280x800, with sides from 16 to 4096")
}
