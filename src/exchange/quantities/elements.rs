//! The schedule of whole elements. An item that is no element counts as itself.

use super::schedule::{Counts, MATERIAL, Row, Schedule, Tally, tag_column};
use crate::base::words::{Unknown, counted};
use crate::exchange::takeoff::{Element, Takeoff};
use crate::shape::{Class, Material, Scalar};
use indexmap::IndexSet;
use smol_str::SmolStr;

/// What an element knows of itself. A tag of such a name is asked for as in `tag:width`.
const OWN_COLUMNS: [&str; 8] = ["type", "mark", "width", "height", "storey", "building", MATERIAL, "output"];

/// The heading of the items that are no elements.
const NO_CLASS: &str = "item";

impl Takeoff {
    /// Whatever its elements could be grouped by.
    pub fn columns(&self) -> Vec<SmolStr> {
        let faceless = self.faceless();
        let elements = self.elements.iter().chain(&faceless);
        let tags: IndexSet<SmolStr> = elements.flat_map(|element| element.parts[0].tags.names()).collect();
        OWN_COLUMNS
            .map(SmolStr::from)
            .into_iter()
            .chain(tags.into_iter().map(|tag| tag_column(tag, &OWN_COLUMNS)))
            .collect()
    }

    pub fn schedule(&self, by: &[SmolStr]) -> Result<Schedule, Unknown> {
        let faceless = self.faceless();
        let numbered = self.elements.iter().enumerate().map(|(index, element)| (Some(index), element));
        let mut elements: Vec<_> = numbered.chain(faceless.iter().map(|element| (None, element))).collect();
        elements.sort_by_key(|(_, element)| (element.class.is_none(), element.class));
        let is_known = |column: &str| {
            OWN_COLUMNS.contains(&column)
                || elements.iter().any(|(_, element)| self.cell(element, column).is_some())
        };
        if let Some(column) = by.iter().find(|column| !elements.is_empty() && !is_known(column)) {
            return Err(Unknown::new("tag", column, self.columns().iter().map(SmolStr::as_str)));
        }
        let mut rows: Vec<Row> = Vec::new();
        for alike in elements.chunk_by(|a, b| a.1.class == b.1.class) {
            let mut tally = Tally::new(alike[0].1.class.map_or(NO_CLASS, Class::name).into());
            for &(index, element) in alike {
                let cell = |column: &str| self.cell(element, column);
                let row = if let (None, [item]) = (element.class, &element.parts[..]) {
                    tally.add_item(item, by, cell)
                } else {
                    let row = tally.row(by.iter().map(|column| cell(column)).collect());
                    row.add(1, [element.size.length, element.size.area, element.size.volume]);
                    row
                };
                row.elements.extend(index);
            }
            rows.extend(tally.sorted());
        }
        Ok(Schedule { counts: Counts::Elements, by: by.to_vec(), rows })
    }

    fn cell(&self, element: &Element, column: &str) -> Option<Scalar> {
        // An item that is no element has no type or size that could hide its tag of that name.
        if element.class.is_none()
            && ![MATERIAL, "output"].contains(&column)
            && let Some(value) = element.tag(column)
        {
            return Some(value);
        }
        let text = |text: &str| (!text.is_empty()).then(|| Scalar::from(text));
        let millimetres =
            |length: f64| element.fills_opening().then(|| ((length * 1e3).round() / 1e3).into());
        match column {
            "type" => text(element.type_name()).or_else(|| text(&element.mark)),
            "mark" => text(&element.mark),
            "width" => millimetres(element.size.width()),
            "height" => millimetres(element.size.height()),
            "storey" => {
                self.storey_of(element).map_or_else(|| element.tag(column), |storey| storey.value.clone())
            }
            "building" => element.tag(column).or_else(|| text(&self.buildings[element.place?.building].name)),
            "output" => text(&element.output),
            MATERIAL => {
                text(&element.materials().into_iter().map(Material::label).collect::<Vec<_>>().join(" + "))
            }
            tag => element.tag(tag.strip_prefix("tag:").unwrap_or(tag)),
        }
    }

    /// Says so if the schedule leaves out the cells of a study's map, which are no part of the building.
    pub fn left_out(&self) -> Option<String> {
        let items = self.outputs.iter().flat_map(|(_, shapes)| shapes.iter());
        let cells = items.filter(|item| item.is_map_cell()).count();
        (cells > 0).then(|| format!("left out {} of a study's map", counted(cells, "cell")))
    }
}
