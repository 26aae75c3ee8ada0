//! The schedule of whole elements. An item that is no element counts as itself.

use super::schedule::{Counts, MATERIAL, Row, Schedule, Sums, Tally, tag_column};
use crate::base::words::{Unknown, counted};
use crate::exchange::takeoff::{Element, FloorArea, Takeoff};
use crate::shape::{Class, Material, Scalar};
use indexmap::IndexSet;
use smol_str::SmolStr;

/// What an element knows of itself. A tag of such a name is asked for as in `tag:width`.
const OWN_COLUMNS: [&str; 8] = ["type", "mark", "width", "height", "storey", "building", MATERIAL, "output"];

/// Grouped by one of these, each layer of a wall has a row.
const LAYER_COLUMNS: [&str; 3] = ["layer", "layer_index", MATERIAL];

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
        let others = self.curtain_walls.iter().map(|wall| &wall.whole).chain(&faceless);
        let mut elements: Vec<_> = numbered.chain(others.map(|element| (None, element))).collect();
        let is_by_layer = by.iter().any(|column| LAYER_COLUMNS.contains(&column.as_str()));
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
                let mut add = |element: &Element| {
                    let row = tally.row(by.iter().map(|column| self.cell(element, column)).collect());
                    row.add(usize::from(!element.is_upper_floor), &sums(element));
                    row.elements.extend(index);
                };
                match (element.class, &element.parts[..]) {
                    (None, [item]) => tally.add_item(item, by, cell).elements.extend(index),
                    _ if is_by_layer && element.own_parts().len() > 1 && element.side.is_some() => {
                        layers(element).for_each(|layer| add(&layer));
                    }
                    _ => add(element),
                }
            }
            rows.extend(tally.sorted());
        }
        rows.iter_mut().for_each(|row| self.count_floors_once(row));
        Ok(Schedule { counts: Counts::Elements, by: by.to_vec(), rows })
    }

    /// Mends the sums of a row of spaces, of which some may lie within others.
    pub fn count_floors_once(&self, row: &mut Row) {
        if row.heading == Class::Space.name() && !self.elements.is_empty() {
            let FloorArea { net, gross, perimeter, volume } = FloorArea::of(&self.elements, &row.elements);
            row.sums = [perimeter, net, volume, gross, 0.0];
        }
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

fn sums(element: &Element) -> Sums {
    let size = &element.size;
    // The volume of a curtain wall is in the rows of its panels and mullions.
    let volume = if element.is(Class::CurtainWall) { 0.0 } else { size.volume };
    [size.length, size.area, volume, size.gross_area, size.slope_area]
}

/// Each part of one side of a wall as an element. A layer's area is its volume over its thickness.
fn layers(wall: &Element) -> impl Iterator<Item = Element> {
    wall.parts.iter().enumerate().map(|(index, part)| {
        let mut layer = Element { parts: vec![part.clone()], ..wall.clone() };
        let thickness = layer.lines().next().map_or(0.0, |line| line.own_design().thickness());
        let is_layer = index < wall.own_parts().len() && thickness > 0.0 && wall.size.area > 0.0;
        layer.size.volume = part.volume();
        layer.size.area = if is_layer { layer.size.volume / thickness } else { 0.0 };
        layer.size.length = if is_layer { wall.size.length * layer.size.area / wall.size.area } else { 0.0 };
        layer
    })
}
