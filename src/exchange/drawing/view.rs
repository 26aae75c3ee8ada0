//! What a drawing looks at.

use crate::base::words::rounded;
use crate::geometry::Plane;
use crate::shape::CuttingPlane;
use glam::{DAffine3, DVec2, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// It faces the viewer.
    pub plane: CuttingPlane,
    /// If not, the whole model is seen.
    pub is_cut: bool,
    pub shows_beyond: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub title: String,
    pub view: View,
    pub kind: SheetKind,
    /// The level of the floor that a set's plan stands for.
    pub floor: Option<f64>,
    /// The corners, on the page, at which a site is cut off.
    pub crop: Option<[DVec2; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SheetKind {
    SitePlan,
    FloorPlan,
    RoofPlan,
    Elevation,
    Section,
}

const COMPASS: [&str; 4] = ["North", "East", "South", "West"];

impl View {
    pub fn cut(plane: CuttingPlane, shows_beyond: bool) -> Self {
        Self { plane, is_cut: true, shows_beyond }
    }

    /// `toward_viewer` must have a length of one.
    pub fn outside(toward_viewer: DVec3) -> Self {
        Self { plane: CuttingPlane::new(DVec3::ZERO, toward_viewer), is_cut: false, shows_beyond: true }
    }

    pub fn is_plan(&self) -> bool {
        self.plane.plane == Plane::Plan
    }

    /// The page's X and Y, and Z toward the viewer. In plan, north is up the page.
    pub fn frame(&self) -> DAffine3 {
        let DAffine3 { matrix3, translation } = self.plane.frame;
        let out = self.plane.normal();
        DAffine3::from_cols(matrix3.x_axis, out.cross(matrix3.x_axis), out, translation)
    }

    pub fn on_page(&self, point: DVec3) -> DVec2 {
        self.along_page(point - self.plane.frame.translation)
    }

    pub fn along_page(&self, way: DVec3) -> DVec2 {
        (self.frame().matrix3.transpose() * way).truncate()
    }

    /// Of a point of the plane's own (u, v).
    pub fn page_of(&self, point: DVec2) -> DVec2 {
        if self.is_plan() { point.with_y(-point.y) } else { point }
    }

    /// With a title that says what it is.
    pub fn sheet(self) -> Sheet {
        let out = self.plane.normal();
        let bearing = out.x.atan2(-out.z).to_degrees().rem_euclid(360.0);
        let quarter = (bearing / 90.0).round();
        let side = |turn: usize| COMPASS[(quarter as usize + turn) % 4];
        let askew = match (bearing - 90.0 * quarter).abs() < 5.0 {
            true => String::new(),
            false => format!(" (from {}°)", rounded(bearing, 0)),
        };
        let (kind, title) = match (self.is_plan(), self.is_cut) {
            (true, true) => {
                (SheetKind::FloorPlan, format!("Plan at {} m", rounded(self.plane.frame.translation.y, 3)))
            }
            (true, false) => (SheetKind::RoofPlan, "Roof plan".to_owned()),
            (false, true) => {
                (SheetKind::Section, format!("Section, looking {}{askew}", side(2).to_lowercase()))
            }
            (false, false) => (SheetKind::Elevation, format!("{} elevation{askew}", side(0))),
        };
        Sheet { title, view: self, kind, floor: None, crop: None }
    }
}
