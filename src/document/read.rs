//! From the text of a file, in any released format, to a graph in today's.

use super::graph::Graph;
use super::parse::{self, ReadError};
use super::{format_1, schema};
use std::sync::Arc;

impl Graph {
    pub fn parse(text: &str) -> Result<Self, ReadError> {
        let mut file = parse::parse(text)?;
        let table = schema::file(&mut file)?;
        let mut graph = Self { table, comments: file.comments.map_or_else(Arc::default, Arc::from) };
        if graph.table.get("format") == Some(&1.0.into()) {
            format_1::migrate(&mut graph);
        }
        Ok(graph)
    }
}
