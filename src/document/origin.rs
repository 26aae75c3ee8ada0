//! A graph's field `origin`.

use super::value::{Table, Value};
use crate::exchange::MapOrigin;
use glam::dvec2;

#[derive(Debug, thiserror::Error)]
pub enum OriginError {
    #[error(
        "`origin` must be (longitude: …, latitude: …), or (east: …, north: …) with an optional `epsg`, all numbers"
    )]
    Shape,
    #[error("`origin` is off the earth: a latitude lies within 90°, and a longitude within 360°")]
    OffTheEarth,
    #[error("the `epsg` of `origin` is not the code of a projected grid that Corbel knows")]
    UnknownGrid,
}

pub(super) fn read(value: &Value) -> Result<MapOrigin, OriginError> {
    let fields = value.as_table().ok_or(OriginError::Shape)?;
    let number = |name: &str| fields.get(name).and_then(Value::as_number).filter(|number| number.is_finite());
    let point = |x: &str, y: &str| Some(dvec2(number(x)?, number(y)?));
    match (point("longitude", "latitude"), point("east", "north"), number("epsg"), fields.iter().count()) {
        (Some(degrees), _, _, 2) if degrees.x.abs() > 360.0 || degrees.y.abs() > 90.0 => {
            Err(OriginError::OffTheEarth)
        }
        (Some(degrees), _, _, 2) => Ok(MapOrigin::Degrees(degrees)),
        (_, Some(point), _, 2) => Ok(MapOrigin::Grid { point, code: None }),
        (_, Some(point), Some(code), 3) => match MapOrigin::unit_of_grid(code as u32) {
            Some(_) if code.fract() == 0.0 => Ok(MapOrigin::Grid { point, code: Some(code as u32) }),
            _ => Err(OriginError::UnknownGrid),
        },
        _ => Err(OriginError::Shape),
    }
}

pub(super) fn written(origin: MapOrigin) -> Value {
    match origin {
        MapOrigin::Degrees(degrees) => {
            Table::record([("longitude", degrees.x.into()), ("latitude", degrees.y.into())]).into()
        }
        MapOrigin::Grid { point, code } => {
            let code = code.map(|code| ("epsg", f64::from(code).into()));
            Table::record([("east", point.x.into()), ("north", point.y.into())].into_iter().chain(code))
                .into()
        }
    }
}
