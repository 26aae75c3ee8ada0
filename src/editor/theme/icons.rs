//! The icons, by what they stand for. All are from Phosphor, which is under the MIT licence.

use super::fonts::ICONS;
use crate::engine::Severity;
use crate::shape::Class;
use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, RichText};
use egui_phosphor::regular as phosphor;

#[derive(Clone, Copy, PartialEq)]
pub struct Icon(&'static str);

impl Icon {
    /// Beside a line of text, in points.
    pub const SIZE: f32 = 16.0;

    pub fn paint(self, painter: &Painter, middle: Pos2, colour: Color32) {
        self.paint_scaled(painter, middle, 1.0, colour);
    }

    pub fn paint_scaled(self, painter: &Painter, middle: Pos2, scale: f32, colour: Color32) {
        let font = FontId::new(Self::SIZE * scale, ICONS.clone());
        painter.text(middle, Align2::CENTER_CENTER, self.0, font, colour);
    }

    /// For one of egui's own widgets.
    pub fn text(self) -> RichText {
        RichText::new(self.0).font(FontId::new(Self::SIZE, ICONS.clone()))
    }
}

pub const SELECT: Icon = Icon(phosphor::CURSOR);
pub const DRAW: Icon = Icon(phosphor::POLYGON);
pub const WALL: Icon = Icon(phosphor::WALL);
pub const DOOR: Icon = Icon(phosphor::DOOR);
pub const WINDOW: Icon = Icon(phosphor::GRID_FOUR);
pub const STAIR: Icon = Icon(phosphor::STAIRS);
pub const PAINT: Icon = Icon(phosphor::PAINT_ROLLER);
pub const MEASURE: Icon = Icon(phosphor::RULER);
pub const SECTION: Icon = Icon(phosphor::SQUARE_HALF);
pub const WALK: Icon = Icon(phosphor::PERSON_SIMPLE_WALK);
pub const BUILDING: Icon = Icon(phosphor::HOUSE_LINE);
pub const STOREY: Icon = Icon(phosphor::STACK_SIMPLE);
pub const SITE: Icon = Icon(phosphor::MOUNTAINS);
pub const ROOM: Icon = Icon(phosphor::SELECTION);
pub const SHAPE: Icon = Icon(phosphor::CUBE);
pub const NUMBER: Icon = Icon(phosphor::FUNCTION);
pub const FIELD: Icon = Icon(phosphor::WAVES);
pub const GRAPH: Icon = Icon(phosphor::FLOW_ARROW);
pub const SCHEDULE: Icon = Icon(phosphor::TABLE);
pub const DRAWINGS: Icon = Icon(phosphor::BLUEPRINT);
pub const OPTIONS: Icon = Icon(phosphor::SQUARES_FOUR);
pub const CHANGES: Icon = Icon(phosphor::GIT_DIFF);
pub const ITEMS: Icon = Icon(phosphor::LIST_BULLETS);
pub const BELOW: Icon = Icon(phosphor::SQUARE_SPLIT_VERTICAL);
pub const BESIDE: Icon = Icon(phosphor::SQUARE_SPLIT_HORIZONTAL);
pub const SUN: Icon = Icon(phosphor::SUN);
pub const THEME: Icon = Icon(phosphor::CIRCLE_HALF);
pub const CAMERA: Icon = Icon(phosphor::APERTURE);
pub const VIEWS: Icon = Icon(phosphor::BOOKMARK_SIMPLE);
pub const FIGURE: Icon = Icon(phosphor::PERSON_ARMS_SPREAD);
pub const FRAME: Icon = Icon(phosphor::SCAN);
pub const MAXIMISE: Icon = Icon(phosphor::ARROWS_OUT_SIMPLE);
pub const SHADING: Icon = Icon(phosphor::SPHERE);
pub const VIEWPOINT: Icon = Icon(phosphor::PERSPECTIVE);
pub const ADD: Icon = Icon(phosphor::PLUS);
pub const CLOSE: Icon = Icon(phosphor::X);
pub const REMOVE: Icon = Icon(phosphor::TRASH);
pub const MORE: Icon = Icon(phosphor::DOTS_THREE);
pub const RESET: Icon = Icon(phosphor::ARROW_COUNTER_CLOCKWISE);
pub const UNDO: Icon = Icon(phosphor::ARROW_U_UP_LEFT);
pub const REDO: Icon = Icon(phosphor::ARROW_U_UP_RIGHT);
pub const EXPORT: Icon = Icon(phosphor::EXPORT);
pub const SHOWN: Icon = Icon(phosphor::EYE);
pub const HIDDEN: Icon = Icon(phosphor::EYE_SLASH);
pub const OUTPUT: Icon = Icon(phosphor::SIGN_OUT);
pub const DOWN: Icon = Icon(phosphor::CARET_DOWN);
pub const RIGHT: Icon = Icon(phosphor::CARET_RIGHT);
pub const TICK: Icon = Icon(phosphor::CHECK);
pub const GOOD: Icon = Icon(phosphor::CHECK_CIRCLE);
pub const WARNING: Icon = Icon(phosphor::WARNING);
pub const BAD: Icon = Icon(phosphor::X_CIRCLE);
pub const WAITING: Icon = Icon(phosphor::CIRCLE_DASHED);
pub const HELP: Icon = Icon(phosphor::INFO);
pub const FOLDER: Icon = Icon(phosphor::FOLDER);
pub const PARENT: Icon = Icon(phosphor::ARROW_UP);
pub const FILE: Icon = Icon(phosphor::FILE);
pub const NOTE: Icon = Icon(phosphor::TEXT_ALIGN_LEFT);
pub const TUTORIAL: Icon = Icon(phosphor::BOOK_OPEN);

pub fn of_severity(severity: Severity) -> Icon {
    if severity == Severity::Warning { WARNING } else { BAD }
}

pub fn of_class(class: Option<Class>) -> Icon {
    match class {
        Some(Class::Wall) => WALL,
        Some(Class::Slab) => Icon(phosphor::RECTANGLE),
        Some(Class::Roof) => Icon(phosphor::TRIANGLE),
        Some(Class::Window | Class::CurtainWall | Class::Panel | Class::Mullion) => WINDOW,
        Some(Class::Door) => DOOR,
        Some(Class::Column) => Icon(phosphor::CYLINDER),
        Some(Class::Stair) => STAIR,
        Some(Class::Furniture) => Icon(phosphor::ARMCHAIR),
        Some(Class::Railing | Class::Balcony) => Icon(phosphor::BARRICADE),
        Some(Class::Space) => ROOM,
        Some(Class::Terrain) => SITE,
        Some(Class::Beam | Class::Other | Class::Opening | Class::Context) | None => SHAPE,
    }
}

/// Of a family of nodes.
pub fn of_family(family: &str) -> Icon {
    match family {
        "Outlines" => DRAW,
        "Solids from outlines" => Icon(phosphor::CYLINDER),
        "Arranging" => Icon(phosphor::ARROWS_OUT_CARDINAL),
        "Spreading" => Icon(phosphor::DOTS_NINE),
        "Booleans" => Icon(phosphor::SUBTRACT),
        "Asking" => Icon(phosphor::MAGNIFYING_GLASS),
        "Studies" => SUN,
        "Taking apart" => Icon(phosphor::SCISSORS),
        "Buildings" | "Building parts" => BUILDING,
        "Fields" => FIELD,
        "Terrain" | "Streets" => SITE,
        "Finishing" | "Materials" => PAINT,
        "Numbers and tags" => NUMBER,
        "Imports" => Icon(phosphor::DOWNLOAD_SIMPLE),
        "Groups" | "Libraries" => Icon(phosphor::PACKAGE),
        _ => SHAPE,
    }
}
