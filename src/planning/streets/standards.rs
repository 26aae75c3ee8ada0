//! Usual widths, by the values of OpenStreetMap's `highway` tag.

/// Of a street that tells nothing of itself.
pub const USUAL_WIDTH: f64 = 7.0;
pub const USUAL_PAVEMENT: f64 = 2.5;

const LANE: f64 = 3.25;
/// What a road has besides its lanes, for its gutters.
const EDGES: f64 = 0.5;
const MOST_LANES: f64 = 16.0;

/// A kind of street.
#[derive(Clone, Copy)]
pub struct Highway {
    /// Between the kerbs, with traffic both ways and then one way.
    widths: [f64; 2],
    pub pavement: f64,
}

impl Highway {
    pub const USUAL: Self = Self { widths: [USUAL_WIDTH; 2], pavement: USUAL_PAVEMENT };

    /// `None` for a way that is no street: a footway, a track, or one that is not built yet.
    pub fn of(class: &str) -> Option<Self> {
        let (widths, pavement) = match class.trim().to_lowercase().as_str() {
            "motorway" | "trunk" => ([14.0, 8.0], 1.0),
            "motorway_link" | "trunk_link" => ([7.0, 4.5], 1.0),
            "primary" => ([11.0, 7.0], 3.0),
            "secondary" => ([9.0, 7.0], USUAL_PAVEMENT),
            "tertiary" => ([8.0, 5.5], USUAL_PAVEMENT),
            "primary_link" | "secondary_link" | "tertiary_link" => ([7.0, 4.5], USUAL_PAVEMENT),
            "residential" | "unclassified" => ([USUAL_WIDTH, 5.5], USUAL_PAVEMENT),
            "living_street" | "pedestrian" => ([5.0; 2], 1.5),
            "service" => ([4.0, 3.5], 1.0),
            "footway" | "path" | "cycleway" | "bridleway" | "steps" | "track" | "corridor" | "platform"
            | "elevator" | "via_ferrata" | "proposed" | "construction" | "abandoned" | "razed"
            | "raceway" | "rest_area" | "services" | "bus_stop" | "no" => return None,
            _ => return Some(Self::USUAL),
        };
        Some(Self { widths, pavement })
    }

    pub fn width(self, lanes: Option<f64>, is_one_way: bool) -> f64 {
        let by_lanes =
            lanes.filter(|lanes| (1.0..=MOST_LANES).contains(lanes)).map(|lanes| lanes * LANE + EDGES);
        by_lanes.unwrap_or(self.widths[usize::from(is_one_way)])
    }
}
