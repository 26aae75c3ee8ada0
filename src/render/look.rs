//! How a model is shown, apart from where the camera stands.

use super::Camera;
use crate::document::View;
use crate::shape::{CuttingPlane, Section};

/// How faces are shaded. `face.frag` goes by the variants' numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Shaded = 0,
    Clay = 1,
    Wireframe = 2,
    Normals = 3,
    Uv = 4,
}

impl Style {
    pub const ALL: [(Self, &str); 5] = {
        let [shaded, clay, wireframe, normals, uv] = View::STYLES;
        [
            (Self::Shaded, shaded),
            (Self::Clay, clay),
            (Self::Wireframe, wireframe),
            (Self::Normals, normals),
            (Self::Uv, uv),
        ]
    };

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|(_, own)| own.eq_ignore_ascii_case(name)).map(|(style, _)| style)
    }
}

/// A standard view. An elevation is named for the side of the building that it shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Viewpoint {
    #[default]
    Perspective,
    Plan,
    South,
    East,
    North,
    West,
}

impl Viewpoint {
    pub const ALL: [(Self, &str); 6] = [
        (Self::Perspective, "perspective"),
        (Self::Plan, "plan"),
        (Self::South, "south"),
        (Self::East, "east"),
        (Self::North, "north"),
        (Self::West, "west"),
    ];

    /// A camera turned to this view, with its target and distance kept.
    pub fn turn(self, camera: Camera) -> Camera {
        let (yaw, pitch) = match self {
            Self::Perspective => (Camera::default().yaw, Camera::default().pitch),
            Self::Plan => (0.0, 90.0),
            Self::South => (0.0, 0.0),
            Self::East => (90.0, 0.0),
            Self::North => (180.0, 0.0),
            Self::West => (270.0, 0.0),
        };
        Camera { yaw, pitch, is_parallel: self != Self::Perspective, ..camera }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub style: Style,
    /// The sun's bearing from north toward east, and its height above the horizon, in degrees.
    pub sun: [f64; 2],
    pub section: Option<Section>,
    pub shows_grid: bool,
    /// The sky and the ground are dimmed, to suit a dark window. The model is lit as ever.
    pub has_dark_backdrop: bool,
}

impl Default for Look {
    fn default() -> Self {
        // The sun is in the south-west, so that the two sides that the first view shows are lit differently.
        Self {
            style: Style::default(),
            sun: [212.0, 42.0],
            section: None,
            shows_grid: true,
            has_dark_backdrop: false,
        }
    }
}

impl Look {
    pub fn cutting_plane(&self, camera: &Camera) -> Option<CuttingPlane> {
        Some(self.section?.plane(camera.axes().z_axis))
    }

    pub fn of(view: &View) -> Self {
        let by_time = view
            .moment
            .map(|moment| moment.sun())
            .map(|[bearing, height]| [bearing, height.max(*View::SUN_HEIGHTS.start())]);
        Self {
            style: view.style.as_deref().and_then(Style::named).unwrap_or_default(),
            sun: view.sun.or(by_time).unwrap_or(Self::default().sun),
            section: view.section,
            shows_grid: !view.hides_grid,
            has_dark_backdrop: false,
        }
    }

    /// The look and a camera as a graph saves them.
    pub fn with(&self, camera: &Camera) -> View {
        // At the ends of the zoom, the eye would be one that a file may not hold.
        let distance = camera.distance.clamp(2.0 * View::NEAREST, 1e8);
        let target = camera.target.clamp_length_max(5e8);
        View {
            eye: Camera { distance, target, ..*camera }.eye(),
            target,
            lens: (camera.lens != Camera::default().lens).then_some(camera.lens),
            is_upright: camera.is_upright,
            is_parallel: camera.is_parallel,
            section: self.section,
            sun: Some(self.sun),
            moment: None,
            style: (self.style != Style::default()).then(|| Style::ALL[self.style as usize].1.into()),
            hides_grid: !self.shows_grid,
        }
    }
}

impl Camera {
    pub fn of(view: &View) -> Self {
        let View { eye, target, lens, is_upright, is_parallel, .. } = *view;
        Self { lens: lens.unwrap_or(Self::default().lens), is_upright, is_parallel, ..Self::default() }
            .between(eye, target)
    }
}
