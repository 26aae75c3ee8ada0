//! Making the picture of one sheet.

use super::annotation::{main_direction, rooms, stairs, swings};
use super::beyond::Beyond;
use super::cut::{self, Cut};
use super::error::DrawingError;
use super::facades::Laid;
use super::faces::{self, Face};
use super::layer::{self, Layer, Line, Pen, StrokeSet};
use super::layout::{Annotation, Layout};
use super::picture::{Facade, Picture, Site, Slope, Walls};
use super::subject::{Subject, part_name};
use super::view::{Sheet, SheetKind};
use super::{lines, site, slopes};
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::{Bounds, Plane, Region};
use crate::shape::{Class, Geometry, Item, Shapes};
use glam::DVec2;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

/// Past this scale a window's frame is thinner than the pen, so plans show only its opening.
const COARSE_SCALE: f64 = 1000.0;
/// More buildings are a town, which gets no strings of dimensions, courses or falls.
const MOST_DETAILED: usize = 100;
/// In metres: how far under its floor a plan sees anything but roofs.
const PLAN_DEPTH: f64 = 4.5;

struct Drafter<'a> {
    subject: &'a Subject,
    sheet: &'a Sheet,
    layout: &'a Layout,
    /// Those that the sheet may show, for each output.
    items: Vec<Vec<Item>>,
}

#[derive(Default)]
struct CutSide<'a> {
    layers: Vec<Layer>,
    faces: Vec<Face>,
    /// The whole of each solid that is cut.
    solids: Vec<&'a Item>,
    piercing_paths: usize,
}

#[derive(Default)]
struct FarSide {
    layers: Vec<Layer>,
    facade: Facade,
    slopes: Vec<Slope>,
    site: Site,
}

/// The items past the cut, by how they are drawn.
#[derive(Default)]
struct Sorted<'a> {
    /// Each after the number of its output.
    by_edges: Vec<(usize, &'a Item)>,
    by_contours: Vec<&'a Item>,
    boundaries: Vec<Vec<DVec2>>,
}

impl Subject {
    pub(super) fn picture(&self, sheet: &Sheet, layout: &Layout) -> Result<Picture, DrawingError> {
        let view = &sheet.view;
        let drafter = Drafter { subject: self, sheet, layout, items: self.items_on(sheet, layout) };
        let cut = if view.is_cut { drafter.cut_side()? } else { CutSide::default() };
        let shows_beyond = view.shows_beyond
            && (layout.shows(Annotation::Beyond) || sheet.kind == SheetKind::Elevation || !view.is_cut);
        let FarSide { mut layers, facade, slopes, site } =
            if shows_beyond { drafter.far_side(&cut)? } else { FarSide::default() };
        let has_dimensions = sheet.kind == SheetKind::FloorPlan && layout.shows(Annotation::Dimensions);
        let walls = if has_dimensions { drafter.walls(&cut)? } else { Walls::default() };
        layers.extend(cut.layers);
        if layers.is_empty() {
            return Err(if view.shows_beyond { DrawingError::NothingSeen } else { DrawingError::NothingCut });
        }
        let is_labelled = matches!(sheet.kind, SheetKind::FloorPlan | SheetKind::Section)
            && layout.shows(Annotation::Spaces);
        let has_relief =
            || !view.is_plan() && drafter.items.iter().flatten().any(|item| self.has_relief(item));
        Ok(Picture {
            sheet: sheet.clone(),
            extent: layer::extent(&layers),
            layers,
            hatches: cut.faces.iter().filter_map(|face| face.material.clone()).collect(),
            has_plain_structure: cut.faces.iter().any(|face| face.is_structure() && face.material.is_none()),
            shows_beyond,
            has_ground: cut.faces.iter().any(|face| face.class == Some(Class::Terrain)) || has_relief(),
            solids: cut
                .faces
                .into_iter()
                .filter(|face| face.class != Some(Class::Space))
                .map(|face| face.region)
                .collect(),
            walls,
            rooms: if is_labelled { rooms::outlines(self, view)? } else { Vec::new() },
            facade,
            slopes,
            site,
            warning: if view.shows_beyond { None } else { cut::warning(cut.piercing_paths) },
            levelled: None,
            obstacles: Default::default(),
        })
    }

    /// Its sheets are at too small a scale for joinery and symbols.
    pub(super) fn is_coarse(&self, layout: &Layout) -> bool {
        let size = self.built.map_or(0.0, |built| Plane::Plan.project(built.size()).max_element());
        !layout.is_bare && layout.likely_scale(size) > COARSE_SCALE
    }

    /// The items that a sheet may show, for each output.
    fn items_on(&self, sheet: &Sheet, layout: &Layout) -> Vec<Vec<Item>> {
        let view = &sheet.view;
        let lacks_joinery = view.is_plan() && self.is_coarse(layout);
        let has_swings = layout.shows(Annotation::Swings) && !lacks_joinery;
        let leaves = if has_swings { swings::leaves(self, view) } else { FxHashSet::default() };
        let is_in_crop = |item: &Item| {
            let on_page =
                || Bounds::of_flat(item.rough_bounds().corners().map(|corner| view.on_page(corner)));
            sheet.crop.is_none_or(|crop| Bounds::of_flat(crop).touches(&on_page()))
        };
        // The sills of the storey below would pass for windows.
        let is_below = |item: &Item| sheet.floor.is_some_and(|floor| item.rough_bounds().max.y < floor - 0.3);
        let is_left_out = |item: &Item| match item.class() {
            _ if sheet.kind == SheetKind::Elevation => item.is_context() && !self.is_ground(item),
            Some(Class::Window | Class::Door | Class::Furniture) if lacks_joinery => true,
            Some(Class::Window | Class::Door | Class::Furniture | Class::Other) if is_below(item) => true,
            Some(Class::Door) => leaves.contains(&part_name(item)),
            _ => false,
        };
        let of_output = |output: &(SmolStr, Shapes)| {
            let mut items = match sheet.floor {
                None => output.1.items().into_owned(),
                Some(floor) => {
                    self.items_between(output, [floor - PLAN_DEPTH, view.plane.frame.translation.y])
                }
            };
            items.retain(|item| !item.is_map_cell() && !is_left_out(item) && is_in_crop(item));
            items
        };
        self.outputs.iter().map(of_output).collect()
    }

    /// With any roof that lies lower, such as that of a podium.
    fn items_between(&self, (name, shapes): &(SmolStr, Shapes), [lowest, highest]: [f64; 2]) -> Vec<Item> {
        let mut items = shapes.near(&self.bounds.between_heights(lowest, highest));
        let roofs =
            self.of_class(Class::Roof).filter(|roof| roof.output == *name).flat_map(|roof| &roof.parts);
        items.extend(roofs.filter(|part| part.rough_bounds().max.y < lowest).cloned());
        items
    }
}

impl Drafter<'_> {
    fn is_detailed(&self) -> bool {
        self.subject.takeoff.buildings.len() <= MOST_DETAILED && !self.subject.is_coarse(self.layout)
    }

    fn cut_side(&self) -> Result<CutSide<'_>, DrawingError> {
        let Self { subject, sheet, layout, .. } = *self;
        // A plan shows a stair by its symbol, and not where it happens to be cut.
        let has_symbols = sheet.kind == SheetKind::FloorPlan
            && layout.shows(Annotation::Stairs)
            && !subject.is_coarse(layout);
        let symbols = if has_symbols { stairs::parts(subject, &sheet.view) } else { FxHashSet::default() };
        let is_cut = |item: &&Item| {
            let is_symbol = || item.class() == Some(Class::Stair) && symbols.contains(&part_name(item));
            let is_wanted = match item.geometry {
                Geometry::Mesh(_) => subject.draws(item) && !is_symbol(),
                _ => layout.shows(Annotation::Outlines),
            };
            is_wanted && sheet.view.plane.meets(&item.rough_bounds())
        };
        let mut side = CutSide::default();
        // Joinery that lies within a wall must not show through it, so the structure is drawn last.
        let mut of_structure = Vec::new();
        for ((name, _), items) in subject.outputs.iter().zip(&self.items) {
            let cut = Cut::of(name, &Vec::from_iter(items.iter().filter(is_cut)), &sheet.view)?;
            let faces = self.cropped_faces(faces::of_solids(subject, &cut.solids, &sheet.view, layout)?)?;
            let lines = StrokeSet { lines: self.cropped_lines(cut.lines), ..StrokeSet::new(Pen::CUT_LINE) };
            let turn = self.turn_of(&faces);
            let layer =
                Layer::of(name.as_str(), faces.iter().map(|face| face.filled(layout, turn)).chain([lines]));
            if faces.iter().any(Face::is_structure) { &mut of_structure } else { &mut side.layers }
                .extend(layer);
            side.piercing_paths += cut.piercing_paths;
            side.solids.extend(cut.solids.iter().map(|(_, whole)| whole));
            side.faces.extend(faces);
        }
        side.layers.extend(of_structure);
        Ok(side)
    }

    /// In degrees: how far the hatched faces of a plan are turned on the page.
    fn turn_of(&self, faces: &[Face]) -> f64 {
        let hatched = faces.iter().filter(|face| face.material.is_some() && self.sheet.view.is_plan());
        main_direction(hatched.flat_map(|face| face.region.sides()).map(|[from, to]| to - from))
            .to_angle()
            .to_degrees()
    }

    fn sorted(&self) -> Sorted<'_> {
        let Self { subject, sheet, .. } = *self;
        let is_site_plan = sheet.kind == SheetKind::SitePlan;
        let mut sorted = Sorted::default();
        for (output, items) in self.items.iter().enumerate() {
            for item in items {
                if is_site_plan && let Some(ring) = subject.boundary(item, &sheet.view) {
                    sorted.boundaries.push(ring);
                } else if is_site_plan && subject.has_relief(item) {
                    sorted.by_contours.push(item);
                } else if subject.draws(item) {
                    sorted.by_edges.push((output, item));
                }
            }
        }
        sorted
    }

    /// What must be hidden as edges are is first laid over the model, and then read back from what is seen.
    fn far_side(&self, cut: &CutSide) -> Result<FarSide, DrawingError> {
        let Self { subject, sheet, layout, .. } = *self;
        let Sorted { by_edges, by_contours, boundaries } = self.sorted();
        let mut beyond = Beyond::new(&sheet.view, &subject.bounds, by_edges.into_iter());
        let contours =
            sheet.crop.map(|crop| site::lay_contours(&mut beyond, &by_contours, crop)).unwrap_or_default();
        let mut facade = Laid::default();
        if sheet.kind == SheetKind::Elevation && self.is_detailed() {
            if layout.shows(Annotation::Materials) {
                facade.materials(&mut beyond, subject.built.unwrap_or(subject.bounds).size().max_element());
            }
            facade.fillings(&mut beyond, &subject.takeoff.elements);
        }
        let has_falls = sheet.kind == SheetKind::RoofPlan && self.is_detailed();
        let slopes = if has_falls { slopes::lay(&mut beyond) } else { Vec::new() };

        let faces: Vec<Region> = cut.faces.iter().map(|face| face.region.clone()).collect();
        let drawn: Vec<[DVec2; 2]> =
            cut.layers.iter().flat_map(|layer| &layer.stroke_sets).flat_map(StrokeSet::segments).collect();
        let mut visible = beyond.visible(subject.outputs.len(), &faces, &drawn, &subject.cancel)?;
        for segments in visible.edges.iter_mut().chain(&mut visible.tracings) {
            *segments = self.cropped(std::mem::take(segments));
        }

        let contours = contours.into_iter().map(|(level, lines)| (level, visible.take(lines))).collect();
        let seen = slopes.into_iter().filter(|(middle, _)| !visible.take(*middle).is_empty());
        let slopes = seen.map(|(_, slope)| slope).collect();
        let layers = self.layers_beyond(&visible.edges);
        Ok(FarSide { layers, facade: facade.seen(&mut visible), slopes, site: Site { contours, boundaries } })
    }

    fn layers_beyond(&self, edges: &[Vec<[DVec2; 2]>]) -> Vec<Layer> {
        let mut layers = Vec::new();
        for (((name, _), segments), items) in self.subject.outputs.iter().zip(edges).zip(&self.items) {
            let is_faint = self.sheet.kind == SheetKind::SitePlan && items.iter().all(Item::is_context);
            let pen = if is_faint { Pen::FAINT } else { Pen::BEYOND };
            let stroke_set = StrokeSet { lines: lines::polylines(segments), ..StrokeSet::new(pen) };
            layers.extend(Layer::of(format!("{name}-beyond"), [stroke_set]));
        }
        layers
    }

    fn walls(&self, cut: &CutSide) -> Result<Walls, DrawingError> {
        let of_walls = cut.faces.iter().filter(|face| face.class == Some(Class::Wall));
        let regions: Vec<Region> = of_walls.map(|face| face.region.clone()).collect();
        if regions.is_empty() {
            return self.in_place_of_walls(cut);
        }
        let walls: Vec<&Item> =
            cut.solids.iter().copied().filter(|solid| solid.class() == Some(Class::Wall)).collect();
        let unpierced = if self.is_detailed() { faces::unpierced(&walls, &self.sheet.view)? } else { None };
        Ok(Walls { cut: regions, unpierced })
    }

    /// All that is cut but the ground. Joinery counts only if there is nothing else.
    fn in_place_of_walls(&self, cut: &CutSide) -> Result<Walls, DrawingError> {
        let counts =
            |face: &&Face| face.class != Some(Class::Terrain) && (!face.is_joinery() || cut.faces.len() == 1);
        let regions: Vec<Region> = cut.faces.iter().filter(counts).map(|face| face.region.clone()).collect();
        let unpierced = if self.is_detailed() { combine_regions(&regions, Operation::Union)? } else { None };
        Ok(Walls { cut: regions, unpierced })
    }

    fn crop(&self) -> Option<Region> {
        self.sheet.crop.map(|[min, max]| Region::between(Plane::Wall, min, max))
    }

    fn cropped(&self, segments: Vec<[DVec2; 2]>) -> Vec<[DVec2; 2]> {
        let Some(crop) = self.crop() else { return segments };
        let inside = |[from, to]: [DVec2; 2]| {
            crop.spans_along([from, to]).into_iter().map(move |span| span.map(|share| from.lerp(to, share)))
        };
        segments.into_iter().flat_map(inside).collect()
    }

    fn cropped_lines(&self, lines: Vec<Line>) -> Vec<Line> {
        if self.sheet.crop.is_none() {
            return lines;
        }
        lines::polylines(&self.cropped(StrokeSet { lines, ..StrokeSet::new(Pen::NOTE) }.segments().collect()))
    }

    fn cropped_faces(&self, faces: Vec<Face>) -> Result<Vec<Face>, DrawingError> {
        let Some(crop) = self.crop() else { return Ok(faces) };
        let mut kept = Vec::new();
        for face in faces {
            let left = combine_regions(&[face.region.clone(), crop.clone()], Operation::Intersect)?;
            kept.extend(left.map(|region| face.with_region(region)));
        }
        Ok(kept)
    }
}
