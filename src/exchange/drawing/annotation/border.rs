//! The foot of a sheet: north arrow, scale bar and title block, with a line round the whole.

use crate::base::words::readable;
use crate::exchange::drawing::font;
use crate::exchange::drawing::layer::{Align, Drawing, Label, Layer, Pen, StrokeSet, circle};
use crate::exchange::drawing::layout::{Annotation, Layout};
use glam::{DVec2, dvec2};

const MARGIN: f64 = 10.0;
/// Between the line round the sheet and the drawing.
const PADDING: f64 = 3.0;
/// The height of the strip at the foot.
const FOOT: f64 = 18.0;
/// The room in it for the north arrow, and the least for the scale bar.
const ARROW: f64 = 18.0;
const BAR: f64 = 46.0;
const WIDEST_BLOCK: f64 = 250.0;

pub struct Border<'a> {
    pub layout: &'a Layout,
    /// Of the sheet, and of the last.
    pub number: [usize; 2],
    /// On the page, for a plan.
    pub north: Option<DVec2>,
    pub is_to_scale: bool,
}

/// A drawing's paper, in millimetres from its lower left corner.
struct Page<'a>(&'a Drawing);

impl Page<'_> {
    fn at(&self, x: f64, y: f64) -> DVec2 {
        self.0.page[0] + dvec2(x, y) * self.size(1.0)
    }

    fn size(&self, millimetres: f64) -> f64 {
        millimetres * self.0.scale / 1000.0
    }

    fn rectangle(&self, [left, bottom]: [f64; 2], [right, top]: [f64; 2]) -> [DVec2; 4] {
        [self.at(left, bottom), self.at(right, bottom), self.at(right, top), self.at(left, top)]
    }
}

impl Border<'_> {
    /// The width of paper that it needs.
    pub const NARROWEST: f64 = 210.0;

    /// What it takes at the left and the bottom, and at the right and the top.
    pub fn around_drawing(layout: &Layout) -> [DVec2; 2] {
        let at_foot = [Annotation::NorthArrow, Annotation::ScaleBar, Annotation::TitleBlock];
        let foot = if at_foot.into_iter().any(|kind| layout.shows(kind)) { FOOT } else { 0.0 };
        let padding = if layout.is_bare { 0.0 } else { PADDING };
        [dvec2(0.0, foot), DVec2::ZERO].map(|strip| strip + MARGIN + padding)
    }

    pub fn layers(&self, drawing: &Drawing) -> Vec<Layer> {
        let page = Page(drawing);
        let right = drawing.paper_size().x - MARGIN;
        let block = (right - MARGIN - ARROW - BAR).min(WIDEST_BLOCK);
        let shows = |kind| self.layout.shows(kind);
        let arrow =
            self.north.filter(|_| shows(Annotation::NorthArrow)).map(|north| north_arrow(&page, north));
        let bar = (self.is_to_scale && shows(Annotation::ScaleBar)).then(|| scale_bar(&page, right - block));
        let title = shows(Annotation::TitleBlock).then(|| self.title_block(&page, right - block));
        let layers = [
            Layer::of("notes-north", arrow),
            Layer::of("notes-scale", bar),
            Layer::of("notes-title", title.into_iter().flatten()),
            Layer::of("notes-credit", self.layout.credit.map(|text| credit(&page, text))),
        ];
        layers.into_iter().flatten().collect()
    }

    fn title_block(&self, page: &Page, left: f64) -> [StrokeSet; 3] {
        let Layout { project, date, paper, .. } = self.layout;
        let [right, top] = (page.0.paper_size() - MARGIN).to_array();
        let mut frame = StrokeSet::new(Pen { width: 0.35, ..Pen::NOTE });
        frame.outline(page.rectangle([MARGIN; 2], [right, top]));
        frame.line([page.at(MARGIN, MARGIN + FOOT), page.at(right, MARGIN + FOOT)]);

        let on_paper = paper.map(|paper| format!(" at {paper}")).unwrap_or_default();
        let scale = if self.is_to_scale {
            format!("1:{}{on_paper}", readable(page.0.scale))
        } else {
            "None".to_owned()
        };
        let [number, count] = self.number;
        let fields = [
            ("Project", project.clone(), 5.0),
            ("Drawing", page.0.title.clone(), 7.0),
            ("Scale", scale, 3.4),
            ("Date", date.clone(), 3.0),
            ("Sheet", format!("{number} of {count}"), 2.4),
        ];
        let fields = || fields.iter().filter(|(_, text, _)| !text.is_empty());
        let shares: f64 = fields().map(|(_, _, share)| share).sum();
        let mut entries = StrokeSet::new(Pen::NOTE);
        let mut captions = StrokeSet::new(Pen { ink: 0x60, ..Pen::NOTE });
        let mut start = left;
        for (caption, text, share) in fields() {
            let width = (right - left) * share / shares;
            let (text, size) = font::fitted(text, if *share > 4.0 { 5.5 } else { 4.0 }, width - 5.0);
            entries.line([page.at(start, MARGIN), page.at(start, MARGIN + FOOT)]);
            entries.label(&text, page.at(start + 2.5, MARGIN + 4.5), page.size(size), Align::Start);
            captions.label(caption, page.at(start + 2.5, MARGIN + FOOT - 4.5), page.size(2.3), Align::Start);
            start += width;
        }
        [frame, captions, entries]
    }
}

/// In the margin at the foot.
fn credit(page: &Page, text: &str) -> StrokeSet {
    let mut stroke_set = StrokeSet::new(Pen::NOTE);
    let (text, size) = font::fitted(text, 2.5, page.0.paper_size().x - 2.0 * MARGIN);
    stroke_set.label(&text, page.at(MARGIN, MARGIN - 3.5), page.size(size), Align::Start);
    stroke_set
}

fn north_arrow(page: &Page, north: DVec2) -> StrokeSet {
    let mut stroke_set = StrokeSet::new(Pen::NOTE);
    let middle = page.at(MARGIN + ARROW / 2.0, MARGIN + FOOT / 2.0 - 1.5 * north.y);
    let at = |right: f64, up: f64| middle + (north * up - north.perp() * right) * page.size(1.0);
    stroke_set.outline(circle(middle, page.size(4.5)));
    stroke_set.solid([at(0.0, 4.5), at(-2.2, -3.9), at(0.0, -2.2)]);
    stroke_set.line([at(0.0, 4.5), at(2.2, -3.9), at(0.0, -2.2)]);
    stroke_set.labels.push(Label::centred("N", at(0.0, 6.6), DVec2::X, page.size(3.2)));
    stroke_set
}

/// Five equal steps of a round length, which end before `right`.
fn scale_bar(page: &Page, right: f64) -> StrokeSet {
    let left = MARGIN + ARROW + 3.0;
    let longest = page.size((right - left - 10.0).min(110.0)) / 5.0;
    let power = 10f64.powf(longest.log10().floor());
    let step =
        [5.0, 2.0].into_iter().map(|factor| factor * power).find(|&step| step <= longest).unwrap_or(power);
    let along = |steps: usize| left + steps as f64 * step / page.size(1.0);
    let foot = MARGIN + 6.0;
    let mut stroke_set = StrokeSet::new(Pen::NOTE);
    stroke_set.outline(page.rectangle([left, foot], [along(5), foot + 1.5]));
    for steps in 0..=5 {
        if steps % 2 == 0 {
            stroke_set.solid(page.rectangle([along(steps), foot], [along(steps + 1), foot + 1.5]));
        }
        let text = readable(steps as f64 * step) + if steps == 5 { " m" } else { "" };
        let has_room = steps % 5 == 0 || font::width(&text) * 2.3 + 4.0 < along(1) - left;
        if has_room {
            stroke_set.label(&text, page.at(along(steps), foot + 3.0), page.size(2.3), Align::Middle);
        }
    }
    stroke_set
}
