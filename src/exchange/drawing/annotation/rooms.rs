//! The name, the area and the inner sizes of each space, which stand within it.

use super::context::Annotating;
use super::dimensions::main_direction;
use crate::exchange::drawing::clearance::{Avoid, overlap};
use crate::exchange::drawing::cut::{self, Cut};
use crate::exchange::drawing::error::DrawingError;
use crate::exchange::drawing::font;
use crate::exchange::drawing::layer::{Label, Pen, StrokeSet, readable_way};
use crate::exchange::drawing::subject::Subject;
use crate::exchange::drawing::view::View;
use crate::exchange::takeoff::{Element, TakeoffError};
use crate::geometry::outline::contact::seen_along;
use crate::geometry::query::silhouette::silhouette;
use crate::geometry::{Bounds, FLUSH, Plane, Region, planar};
use crate::shape::Class;
use glam::{DVec2, dvec2};

const NAME_SIZE: f64 = 3.0;
const FIGURE_SIZE: f64 = 2.2;
/// In a small room the text shrinks to these shares of that.
const SHRINKINGS: [f64; 3] = [1.0, 0.85, 0.7];
/// From one line to the next, in the size of its font.
const LEADING: f64 = 1.2;
/// In metres. A space that is only a plan is taken to be so high.
const ROOM_HEIGHT: f64 = 2.4;
/// In millimetres. A narrower space, such as what a well leaves of a floor, is given no sizes.
const NARROWEST_ROOM: f64 = 700.0;
/// In metres. A corner with no floor this far from it is the tip of a sliver, and adds nothing to a room's sizes.
const SLIVER: f64 = 0.04;
/// How many places are tried each way.
const TRIES: usize = 9;

/// Each with the size of its font.
type Lines = [(String, f64)];

pub fn draw(cx: &mut Annotating) -> Vec<StrokeSet> {
    let elements = &cx.subject.takeoff.elements;
    let is_plan = cx.picture.sheet.view.is_plan();
    let mut rooms: Vec<&(usize, Region)> = cx.picture.rooms.iter().collect();
    // A room has fewer places than the flat that holds it.
    rooms.sort_by(|a, b| a.1.area().total_cmp(&b.1.area()));
    let mut names = StrokeSet::new(Pen::NOTE);
    for (index, outline) in rooms {
        let (space, room) = (&elements[*index], Room::of(outline));
        let name = space.room_name().map(|name| (name, NAME_SIZE));
        let figures = [Some(format!("{:.1} m²", space.size.area)), room.inner_sizes()];
        let figures = figures.into_iter().flatten().filter(|_| is_plan).map(|text| (text, FIGURE_SIZE));
        let flat = cx.subject.flat_names.get(index).filter(|_| is_plan).map(|name| (name.clone(), NAME_SIZE));
        let mut lines: Vec<(String, f64)> = flat.into_iter().chain(name).collect();
        let longest = (room.extent[1] - room.extent[0]).max_element() / cx.millimetre / SHRINKINGS[2];
        // Only a name that could never fit is cut short.
        lines.iter_mut().for_each(|line| *line = font::fitted(&line.0, line.1, (longest - 2.0).max(12.0)));
        lines.extend(figures);
        let mut attempts = (1..=lines.len())
            .rev()
            .flat_map(|count| [Avoid::Everything, Avoid::WallsAndText].map(|avoid| (count, avoid)));
        let labels =
            attempts.find_map(|(count, avoid)| room.placed(cx, &lines[..count], avoid)).unwrap_or_default();
        labels.iter().for_each(|label| cx.clearance.add_text(label));
        names.labels.extend(labels);
    }
    vec![names.backing(), names]
}

struct Room<'a> {
    outline: &'a Region,
    /// That of most of its sides, or square to it, whichever is nearer to level.
    along: DVec2,
    /// In that direction and square to it.
    extent: [DVec2; 2],
    /// The longest first.
    sides: Vec<[DVec2; 2]>,
}

impl<'a> Room<'a> {
    fn of(outline: &'a Region) -> Self {
        let mut sides: Vec<[DVec2; 2]> = outline.straightened().sides().collect();
        sides.sort_by(|a, b| b[0].distance_squared(b[1]).total_cmp(&a[0].distance_squared(a[1])));
        let along = main_direction(sides.iter().map(|[from, to]| to - from));
        let is_roomy = |corner: &DVec2| {
            (0..12).any(|step| {
                outline.contains(
                    corner
                        + along.rotate(DVec2::from_angle((15.0 + 30.0 * f64::from(step)).to_radians()))
                            * SLIVER,
                )
            })
        };
        let mut corners: Vec<DVec2> = sides.iter().map(|[from, _]| *from).filter(is_roomy).collect();
        if corners.len() < 3 {
            corners = outline.points().collect();
        }
        let extent = planar::extent(corners.into_iter().map(seen_along([DVec2::ZERO, along])));
        Self { outline, along, extent, sides }
    }

    fn fullness(&self) -> f64 {
        self.outline.area() / (self.extent[1] - self.extent[0]).element_product()
    }

    /// From a point of a side to the far side.
    fn depth(&self, [from, to]: [DVec2; 2], share: f64) -> Option<[DVec2; 2]> {
        let (start, inward) = (from.lerp(to, share), (to - from).normalize().perp());
        let end = start + inward * self.extent[0].distance(self.extent[1]);
        Some([
            start,
            start.lerp(end, self.outline.spans_along([start, end]).iter().find(|span| span[1] > 1e-4)?[1]),
        ])
    }

    /// In millimetres: across the page and up it, or the width of a corridor that turns.
    fn inner_sizes(&self) -> Option<String> {
        let [across, up] = ((self.extent[1] - self.extent[0]) * 1e3).round().to_array();
        match self.fullness() {
            _ if across.min(up) < NARROWEST_ROOM => None,
            0.998..1.002 => Some(format!("{across} × {up}")),
            0.55.. => Some(format!("max. {across} × {up}")),
            _ => {
                let widths =
                    [0.25, 0.5, 0.75].into_iter().filter_map(|share| self.depth(*self.sides.first()?, share));
                Some(format!(
                    "{:.0} wide",
                    widths.map(|[from, to]| from.distance(to)).reduce(f64::min)? * 1e3
                ))
            }
        }
    }

    /// As large as they fit, level if they can be, and as near to the middle.
    fn placed(&self, cx: &Annotating, lines: &Lines, avoid: Avoid) -> Option<Vec<Label>> {
        let attempts = [false, true]
            .into_iter()
            .flat_map(|is_turned| SHRINKINGS.map(|share| (is_turned, share * cx.millimetre)));
        attempts.into_iter().find_map(|(is_turned, unit)| {
            let width = lines.iter().map(|(text, size)| (font::width(text) + 0.3) * size).fold(0.0, f64::max);
            let half = dvec2(width, lines.iter().map(|(_, size)| size * LEADING).sum()) * unit / 2.0;
            let is_free = |&(middle, along): &(DVec2, DVec2)| {
                let block = planar::rectangle(-half, half).map(|corner| middle + along.rotate(corner));
                self.outline.contains(middle)
                    && !self.outline.sides().any(|side| overlap(&block, &side))
                    && cx.clearance.is_clear(&block, avoid)
            };
            let (middle, along) = self.places(half, is_turned).into_iter().find(is_free)?;
            let mut top = half.y;
            let label = |(text, size): &(String, f64)| {
                top -= size * LEADING * unit;
                Label::centred(
                    text,
                    middle + along.perp() * (top + size * LEADING * unit / 2.0),
                    along,
                    size * unit,
                )
            };
            Some(lines.iter().map(label).collect())
        })
    }

    /// Middles and directions for a block of this half size.
    fn places(&self, half: DVec2, is_turned: bool) -> Vec<(DVec2, DVec2)> {
        let (half, along) = if is_turned {
            (dvec2(half.y, half.x), readable_way(self.along.perp()))
        } else {
            (half, self.along)
        };
        let slack = (self.extent[1] - self.extent[0]) / 2.0 - half;
        if slack.min_element() < 0.0 {
            return Vec::new();
        }
        let steps = (0..TRIES * TRIES)
            .map(|cell| dvec2((cell % TRIES) as f64, (cell / TRIES) as f64) - (TRIES / 2) as f64);
        let mut offsets: Vec<DVec2> = steps.map(|step| slack * 0.97 * step / (TRIES / 2) as f64).collect();
        offsets.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let middle = self.extent[0].midpoint(self.extent[1]);
        let on_grid = offsets.into_iter().map(|offset| (self.along.rotate(middle + offset), along));
        // The middle of a room that bends may lie outside it, so the middles of its legs come first.
        let sides = self.sides.iter().take(if self.fullness() < 0.8 { 4 } else { 0 });
        let in_legs = sides.flat_map(|&side| {
            [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8].into_iter().filter_map(move |share| {
                let [from, to] = self.depth(side, share)?;
                let way = (side[1] - side[0]).normalize();
                Some((
                    from.midpoint(to),
                    readable_way(if way.dot(along).abs() < 0.7 { way.perp() } else { way }),
                ))
            })
        });
        in_legs.chain(on_grid).collect()
    }
}

/// The spaces that a view cuts, each by its number in the take-off, with its outline on the page.
pub fn outlines(subject: &Subject, view: &View) -> Result<Vec<(usize, Region)>, DrawingError> {
    let mut rooms = Vec::new();
    for (index, space) in subject.takeoff.elements.iter().enumerate() {
        if space.is(Class::Space) {
            rooms.extend(outline(space, view)?.map(|room| (index, room)));
        }
    }
    Ok(rooms)
}

/// On the page, if the view cuts the space.
fn outline(space: &Element, view: &View) -> Result<Option<Region>, DrawingError> {
    let Bounds { min, max } = space.bounds;
    let top = if max.y - min.y < FLUSH { min.y + ROOM_HEIGHT } else { max.y };
    if !view.plane.meets(&Bounds { min, max: max.with_y(top - 2.0 * FLUSH) }) {
        return Ok(None);
    }
    if view.is_plan() {
        let frame = view.frame();
        let meshes = space.meshes().map(|(part, mesh, _)| (mesh, part.matrix_in(&frame)));
        return Ok(silhouette(meshes, Plane::Wall).map_err(|cause| TakeoffError::of(space, cause))?);
    }
    let cut = Cut::of(&space.output, &Vec::from_iter(&space.parts), view)?;
    let rings = cut.solids.iter().flat_map(|(solid, _)| cut::rings(solid, view));
    let extents = rings.chain(cut.lines.into_iter().map(|line| line.points)).map(planar::extent);
    let widest = extents
        .filter(|[from, to]| to.x - from.x > FLUSH)
        .max_by(|a, b| (a[1].x - a[0].x).total_cmp(&(b[1].x - b[0].x)));
    Ok(widest.map(|[from, to]| Region::between(Plane::Wall, from, to.with_y(to.y.max(from.y + ROOM_HEIGHT)))))
}
