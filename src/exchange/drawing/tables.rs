//! The last sheets of a set: what the marks of windows and doors stand for, the floor areas, and the flats.

use super::annotation::Border;
use super::font;
use super::layer::{Align, Drawing, Layer, Pen, StrokeSet};
use super::layout::Layout;
use super::subject::Subject;
use crate::base::words::{counted, grouped};
use crate::exchange::takeoff::{Element, Flat, FloorArea, Takeoff};
use crate::shape::{Class, Operation};
use glam::DVec2;
use indexmap::{IndexMap, IndexSet};
use std::collections::BTreeMap;

/// In millimetres, as is everything here.
const ROW: f64 = 6.5;
const TEXT: f64 = 3.0;
const GAP: f64 = 12.0;
/// Where each of a row's cells starts, and where the last ends. The first two hold words, and the others figures.
const CELLS: [f64; 6] = [0.0, 26.0, 66.0, 84.0, 102.0, 120.0];
/// A town has more rows than anyone would read on paper.
const MOST_PAGES: usize = 20;

#[derive(Clone)]
enum Row {
    Title(&'static str),
    Heading([&'static str; 5]),
    Cells([String; 5]),
    Total([String; 5]),
}

/// What each page holds.
pub fn pages(subject: &Subject, layout: &Layout) -> Option<Vec<Vec<StrokeSet>>> {
    let paper = layout.paper.unwrap_or_default().size();
    let [low, high] = Border::around_drawing(layout);
    let room = paper - low - high - 10.0;
    let rows_down = (room.y / ROW) as usize;
    let across = ((room.x + GAP) / (CELLS[5] + GAP)) as usize;
    let mut columns: Vec<Vec<Row>> = Vec::new();
    for table in [openings(subject), areas(subject), flats(subject)].iter().filter(|table| table.len() > 3) {
        let (head, body) = table.split_at(2);
        columns.extend(body.chunks(rows_down - head.len()).map(|rows| [head, rows].concat()));
    }
    let page = |columns: &[Vec<Row>]| {
        let mut stroke_sets =
            [Pen { ink: 0x90, ..Pen::NOTE }, Pen { width: 0.25, ..Pen::NOTE }].map(StrokeSet::new);
        for (column, rows) in columns.iter().enumerate() {
            for (index, row) in rows.iter().enumerate() {
                let corner = DVec2::new(low.x + 5.0, paper.y - high.y - 5.0);
                row.draw(
                    &mut stroke_sets,
                    corner + DVec2::new(column as f64 * (CELLS[5] + GAP), -ROW * (index + 1) as f64),
                );
            }
        }
        stroke_sets.into()
    };
    let pages: Vec<_> = columns.chunks(across).take(MOST_PAGES + 1).map(page).collect();
    (pages.len() <= MOST_PAGES).then_some(pages)
}

pub fn sheet(title: String, page: Vec<StrokeSet>, layout: &Layout, number: [usize; 2]) -> Drawing {
    let mut drawing = Drawing {
        title,
        scale: 1000.0,
        is_bare: false,
        page: [DVec2::ZERO, layout.paper.unwrap_or_default().size()],
        layers: Layer::of("schedules", page).into_iter().collect(),
    };
    drawing.layers.extend(Border { layout, number, north: None, is_to_scale: false }.layers(&drawing));
    drawing
}

fn openings(subject: &Subject) -> Vec<Row> {
    let mut marks = IndexMap::<&str, (&Element, usize)>::new();
    for element in subject.takeoff.elements.iter().filter(|element| element.fills_opening()) {
        marks.entry(&element.mark).or_insert((element, 0)).1 += 1;
    }
    marks.sort_by_key(|mark, (element, _)| {
        (element.class, (element.size.width() * 1e3).round() as i64, *mark)
    });
    let mut rows =
        vec![Row::Title("Windows and doors"), Row::Heading(["Mark", "Type", "Width", "Height", "Count"])];
    for (mark, (element, count)) in &marks {
        let kind = if element.is(Class::Door) { "Door" } else { "Window" };
        let kind = Some(element.type_name()).filter(|name| !name.is_empty()).unwrap_or(kind);
        let operation = match element.leaves().operation {
            Operation::Auto => "",
            Operation::Hinged => ", hinged",
            Operation::Double if element.is(Class::Window) => ", two casements",
            Operation::Double => ", two leaves",
            Operation::Sliding => ", sliding",
            Operation::TopHung if element.is(Class::Door) => ", up and over",
            Operation::TopHung => ", top hung",
            Operation::Sash => ", sash",
            Operation::Fixed => ", fixed",
        };
        let [width, height] =
            [element.size.width(), element.size.height()].map(|side| format!("{:.0}", side * 1e3));
        rows.push(Row::Cells([
            (*mark).to_owned(),
            format!("{kind}{operation}"),
            width,
            height,
            grouped(*count),
        ]));
    }
    let count = marks.values().map(|(_, count)| count).sum();
    rows.push(Row::Total(["Total", "", "", "", &grouped(count)].map(str::to_owned)));
    rows
}

/// Each storey's rooms by name, with the storey's total.
fn areas(subject: &Subject) -> Vec<Row> {
    let Takeoff { elements, .. } = &*subject.takeoff;
    let storeys = subject.storeys();
    let spaces = spaces(elements);
    let storey_of = |space: usize| {
        let key = subject.takeoff.storey_of(&elements[space]).map(|storey| storey.key());
        storeys.iter().position(|storey| Some(storey.key()) == key)
    };
    let mut by_storey = BTreeMap::<Option<usize>, BTreeMap<String, Vec<usize>>>::new();
    for &space in &spaces {
        let name = elements[space].room_name().unwrap_or("Space".to_owned());
        by_storey.entry(storey_of(space)).or_default().entry(name).or_default().push(space);
    }
    let mut rows =
        vec![Row::Title("Floor areas"), Row::Heading(["Storey", "Space", "Count", "Net m²", "Gross m²"])];
    for (storey, rooms) in &by_storey {
        let storey = storey.map(|storey| storeys[storey].name()).unwrap_or_default();
        rows.extend(
            rooms.iter().map(|(name, alike)| Row::Cells(area_cells([&storey, name], elements, alike))),
        );
        if by_storey.len() > 1 && rooms.len() > 1 {
            let all: Vec<usize> = rooms.values().flatten().copied().collect();
            rows.push(Row::Total(area_cells([&storey, "All"], elements, &all)));
        }
    }
    rows.push(Row::Total(area_cells(["Total", ""], elements, &spaces)));
    rows
}

fn flats(subject: &Subject) -> Vec<Row> {
    let Takeoff { elements, buildings, .. } = &*subject.takeoff;
    let flats = subject.takeoff.flats();
    let mut rows = vec![Row::Title("Flats"), Row::Heading(["Flat", "Type", "Rooms", "Net m²", "Gross m²"])];
    for Flat { name, unit, building, spaces } in &flats {
        let building =
            building.filter(|_| buildings.len() > 1).map(|building| buildings[building].name.as_str());
        let kind: Vec<&str> =
            [unit.as_str()].into_iter().chain(building).filter(|text| !text.is_empty()).collect();
        rows.push(Row::Cells(area_cells([name, &kind.join(", ")], elements, spaces)));
    }
    let mut mix = BTreeMap::<&str, Vec<&Flat>>::new();
    flats.iter().for_each(|flat| mix.entry(&flat.unit).or_default().push(flat));
    let sum = |name: &str, flats: &[&Flat]| {
        let spaces: Vec<usize> = flats.iter().flat_map(|flat| flat.spaces.iter().copied()).collect();
        Row::Total(area_cells([name, &counted(flats.len(), "flat")], elements, &spaces))
    };
    if mix.len() > 1 {
        rows.extend(
            mix.iter().map(|(unit, flats)| sum(if unit.is_empty() { "Others" } else { unit }, flats)),
        );
    }
    rows.push(sum("Total", &Vec::from_iter(&flats)));
    rows
}

fn spaces(elements: &[Element]) -> Vec<usize> {
    (0..elements.len()).filter(|&index| elements[index].is(Class::Space)).collect()
}

/// A space that holds others of these is not counted.
fn area_cells([first, second]: [&str; 2], elements: &[Element], spaces: &[usize]) -> [String; 5] {
    let FloorArea { net, gross, .. } = FloorArea::of(elements, spaces);
    let holders: IndexSet<usize> = spaces.iter().filter_map(|&space| elements[space].within).collect();
    let count = spaces.iter().filter(|space| !holders.contains(*space)).count();
    [first.to_owned(), second.to_owned(), grouped(count), format!("{net:.1}"), format!("{gross:.1}")]
}

impl Row {
    /// `corner` is its lower left.
    fn draw(&self, [light, firm]: &mut [StrokeSet; 2], corner: DVec2) {
        let cells = match self {
            Self::Title(title) => {
                return firm.label(title, corner + DVec2::Y * 1.5, 1.5 * TEXT, Align::Start);
            }
            Self::Heading(cells) => &cells.map(str::to_owned),
            Self::Cells(cells) | Self::Total(cells) => cells,
        };
        for (index, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let (text, size) = font::fitted(cell, TEXT, CELLS[index + 1] - CELLS[index] - 2.0);
            let (along, align) =
                if index < 2 { (CELLS[index], Align::Start) } else { (CELLS[index + 1], Align::End) };
            firm.label(&text, corner + DVec2::new(along, 2.0), size, align);
        }
        let rule = |height: f64| [0.0, CELLS[5]].map(|along| corner + DVec2::new(along, height));
        match self {
            Self::Cells(_) => light.line(rule(0.0)),
            Self::Total(_) => firm.line(rule(ROW)),
            _ => firm.line(rule(0.0)),
        }
    }
}
