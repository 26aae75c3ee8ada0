//! Choosing a format from a list, and the options that it has.

use super::export::Exporter;
use crate::editor::theme::space;
use crate::editor::widgets::{self, Row, Segment};
use crate::exchange::drawing::DrawingFormat;
use crate::exchange::{Format, GameEngine, Grouping, Options, PLACEHOLDER, Unit, Up, is_kit};
use eframe::egui::*;
use std::path::{Path, PathBuf};

const LIST_WIDTH: f32 = 190.0;

/// Its name, and what it is for.
fn described(format: Format) -> (&'static str, &'static str) {
    match format {
        Format::Glb => (
            "glTF",
            "For game engines, Blender and the web. It keeps materials and textures, and copies share one mesh.",
        ),
        Format::Obj => {
            ("Wavefront OBJ", "For almost any modelling program. Its materials go in a file beside it.")
        }
        Format::Ply => ("Stanford PLY", "For programs that work on meshes and scans."),
        Format::Stl => ("STL", "For 3D printing. It has only the triangles."),
        Format::ThreeMf => ("3MF", "For 3D printing, with its unit and its colours."),
        Format::Ifc => (
            "IFC",
            "A building model for BIM programs: storeys, walls, openings and rooms. It is always in metres.",
        ),
        Format::GeoJson => (
            "GeoJSON",
            "For maps: each item's outline in plan, with its tags. It is in degrees if a site has been imported.",
        ),
    }
}

/// The format whose ending is `current`, and its options, which may change the path. Gives the ending of another that is clicked.
pub fn of_model(
    ui: &mut Ui,
    current: &str,
    path: &mut PathBuf,
    exporter: &mut Exporter,
) -> Option<&'static str> {
    let models = Format::ALL.map(|format| (described(format).0, format.ending(), true));
    let cuts = [("Section as SVG", "svg"), ("Section as DXF", "dxf")]
        .map(|(name, ending)| (name, ending, exporter.cut.is_some()));
    let mut chosen = None;
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(LIST_WIDTH);
            ui.spacing_mut().item_spacing.y = 0.0;
            for (name, ending, is_possible) in models.into_iter().chain(cuts) {
                let entry = |ui: &mut Ui| widgets::list_entry(ui, None, name, &format!(".{ending}"), ending == current);
                if ui.add_enabled(is_possible, entry).on_disabled_hover_text("Turn on the Section tool first.").clicked() {
                    chosen = Some(ending);
                }
            }
        });
        ui.add_space(space::LARGE);
        ui.vertical(|ui| match Format::ALL.into_iter().find(|format| format.ending() == current) {
            Some(format) => {
                let (name, purpose) = described(format);
                widgets::strong(ui, name);
                ui.weak(purpose);
                if format.is_of_meshes() {
                    ui.add_space(space::SMALL);
                    mesh_options(ui, format, path, &mut exporter.options);
                }
                ui.add_space(space::SMALL);
                ui.checkbox(&mut exporter.follows_saves, "Export again on every save");
            }
            None => {
                widgets::strong(ui, "The bare cut");
                ui.weak("Just the lines where the section plane cuts. For finished plans and elevations, open Drawings.");
            }
        });
    });
    if chosen.is_some_and(|ending| ending != current) {
        // Another format is wanted once, unless the box is ticked anew.
        exporter.follows_saves = false;
    }
    if chosen.is_some_and(|ending| ending != Format::Glb.ending()) {
        *path = as_one_file(path);
    }
    chosen
}

fn mesh_options(ui: &mut Ui, format: Format, path: &mut PathBuf, options: &mut Options) {
    if format == Format::Glb {
        engine_options(ui, path, options);
    }
    let units = [(Unit::M, "m"), (Unit::Cm, "cm"), (Unit::Mm, "mm"), (Unit::In, "in"), (Unit::Ft, "ft")];
    options.unit = one_of(ui, "Unit", options.unit, &units).unwrap_or(options.unit);
    let up = one_of(ui, "Up", options.up.unwrap_or(format.usual_up()), &[(Up::Y, "Y"), (Up::Z, "Z")]);
    options.up = up.map_or(options.up, |up| (up != format.usual_up()).then_some(up));
    if format == Format::Glb && (options.engine.is_some() || is_kit(path)) {
        return;
    }
    let groupings =
        [(Grouping::Item, "Item"), (Grouping::Output, "Output"), (Grouping::Material, "Material")];
    options.grouping =
        one_of(ui, "A mesh for each", options.grouping, &groupings).unwrap_or(options.grouping);
}

fn engine_options(ui: &mut Ui, path: &mut PathBuf, options: &mut Options) {
    let engines = [
        (None, "None"),
        (Some(GameEngine::Godot), "Godot"),
        (Some(GameEngine::Unity), "Unity"),
        (Some(GameEngine::Unreal), "Unreal"),
    ];
    options.engine = one_of(ui, "Engine", options.engine, &engines).unwrap_or(options.engine);
    match one_of(ui, "Files", is_kit(path), &[(false, "One"), (true, "One per asset")]) {
        Some(true) if !is_kit(path) => {
            *path = path.with_extension("").join(PLACEHOLDER).with_extension(Format::Glb.ending())
        }
        Some(false) => *path = as_one_file(path),
        _ => {}
    }
    ui.weak(what_is_written(options.engine, is_kit(path)));
}

fn what_is_written(engine: Option<GameEngine>, is_kit: bool) -> String {
    let contents = match engine {
        None => "It has only the full model. Choose an engine for lighter levels and colliders.",
        Some(engine) if engine.reads_levels() => {
            "Each building or asset is one object, with its lighter levels and its collider."
        }
        Some(_) if is_kit => {
            "Each building or asset has its collider, and its lighter levels in files beside it."
        }
        Some(_) => {
            "Each building or asset is one object, with its collider. For lighter levels, choose a file per asset."
        }
    };
    [contents, if is_kit { " A layout file says where each copy stands." } else { "" }].concat()
}

/// In the place of a file for each asset, one that is named after their folder.
fn as_one_file(path: &Path) -> PathBuf {
    match path.parent().filter(|_| is_kit(path)) {
        Some(folder) => folder.with_added_extension(Format::Glb.ending()),
        None => path.to_owned(),
    }
}

/// Gives the ending of the format that is clicked.
pub fn of_sheet(ui: &mut Ui, current: &'static str) -> Option<&'static str> {
    let names = DrawingFormat::ALL.map(|format| (format.ending(), format.ending().to_uppercase()));
    one_of(ui, "Format", current, &names.each_ref().map(|(ending, name)| (*ending, name.as_str())))
}

/// A row of choices. Gives the one that is clicked.
pub fn one_of<T: Copy + PartialEq>(ui: &mut Ui, label: &str, current: T, choices: &[(T, &str)]) -> Option<T> {
    let segment =
        |(value, name): &(T, &str)| Segment::new(name, *value == current).named(format!("{label}: {name}"));
    let rect = Row::full(ui, label).field;
    let index = widgets::segments(
        ui,
        rect,
        Id::new(("one of", label)),
        &Vec::from_iter(choices.iter().map(segment)),
    )?;
    Some(choices[index].0)
}
