//! The points and the arcs of a drawn outline, and changes to them.

use crate::document::Value;
use crate::editor::edits::exposing;
use crate::editor::session::Session;
use crate::geometry::outline::curves;
use crate::geometry::{Path, Plane, Region};
use crate::node::{Handle, InputType, Job};
use crate::shape::Geometry;
use glam::DVec3;
use smol_str::SmolStr;

/// A longer list has no handles.
const MOST_POINTS: usize = 400;

/// A length as it should stand in a file: rounded to a hundredth of a millimetre.
pub fn round_lengths(point: DVec3) -> DVec3 {
    (point * 1e5).round() / 1e5 + 0.0
}

/// One list of points: the node's own, or one of its holes.
#[derive(Clone)]
pub struct Ring {
    pub node: SmolStr,
    input: SmolStr,
    /// Its place in the input, if that holds several.
    within: Option<usize>,
    /// In the node's frame.
    pub points: Vec<DVec3>,
    /// For each segment, the angle through which it turns. Empty if it can have no arcs.
    pub angles: Vec<f64>,
    /// Its points have three numbers.
    is_path: bool,
    pub is_closed: bool,
    pub plane: Plane,
}

impl Ring {
    /// The node's own ring comes first.
    pub fn all(session: &Session, name: &SmolStr) -> Option<Vec<Self>> {
        let node = session.graph().node(name)?;
        let spec = session.typed.spec(name).filter(|spec| spec.role.job == Job::Drawn)?;
        let read = |list: &Value| {
            let point = |point: &Value| {
                let mut numbers = point.as_list()?.map(|part| session.number_in(name, part));
                Some(DVec3::new(numbers.next()??, numbers.next()??, numbers.next().unwrap_or(Some(0.0))?))
            };
            list.parts().map(point).collect::<Option<Vec<DVec3>>>()
        };
        let arcs = read(&session.written(name, &session.handled(name, Handle::Arcs)?.name)?)?;
        let on_wall = node
            .get("plane")
            .and_then(Value::as_text)
            .is_some_and(|plane| plane.eq_ignore_ascii_case("wall"));
        let mut rings = Vec::new();
        for input in spec.inputs.iter().filter(|input| input.handle.is_none()) {
            let whole = node.get(&input.name).unwrap_or(&input.default);
            let is_path = input.takes == InputType::Points(3);
            let lists: Vec<_> = match input.takes {
                InputType::Points(_) => vec![(None, whole)],
                InputType::Rings => {
                    whole.parts().enumerate().map(|(index, ring)| (Some(index), ring)).collect()
                }
                _ => continue,
            };
            for (within, list) in
                lists.into_iter().filter(|(_, list)| (1..=MOST_POINTS).contains(&list.parts().count()))
            {
                let mut points = read(list)?;
                let plane = if is_path {
                    curves::plane_of_drawing(&points)
                } else if on_wall {
                    Plane::Wall
                } else {
                    Plane::Plan
                };
                if !is_path {
                    points.iter_mut().for_each(|point| *point = plane.lift(point.truncate()));
                }
                let angle =
                    |index: usize| arcs.iter().rfind(|arc| arc.x == index as f64).map_or(0.0, |arc| arc.y);
                let angles =
                    if within.is_none() { (0..points.len()).map(angle).collect() } else { Vec::new() };
                let is_closed = !is_path || node.get("closed") == Some(&true.into());
                rings.push(Self {
                    node: name.clone(),
                    input: input.name.clone(),
                    within,
                    points,
                    angles,
                    is_path,
                    is_closed,
                    plane,
                });
            }
        }
        Some(rings)
    }

    /// The node's own ring, without its holes.
    pub fn of(session: &Session, name: &SmolStr) -> Option<Self> {
        Self::all(session, name)?.into_iter().next()
    }

    /// The parameter that is one of a point's numbers, by its place among those.
    pub fn parameter_of(&self, session: &Session, index: usize, place: usize) -> Option<SmolStr> {
        let list = session.written(&self.node, &self.input).filter(|_| self.within.is_none())?;
        let name = list.parts().nth(index)?.parts().nth(place)?.as_text()?.trim();
        session.graph().parameter(name).map(|_| name.into())
    }

    pub fn neighbour(&self, index: usize, step: isize) -> Option<DVec3> {
        let other = index as isize + step;
        self.points
            .get(if self.is_closed { other.rem_euclid(self.points.len() as isize) } else { other } as usize)
            .copied()
    }

    /// The ends of the segment that starts at a point.
    pub fn segment(&self, index: usize) -> Option<[DVec3; 2]> {
        Some([*self.points.get(index)?, self.neighbour(index, 1)?])
    }

    /// The points along that segment, its ends too. There is one at its middle if it is an arc.
    pub fn course(&self, index: usize) -> Vec<DVec3> {
        let Some(ends) = self.segment(index) else { return Vec::new() };
        let angle =
            self.angles.get(index).map_or(0.0, |angle| angle.clamp(-curves::MOST_BEND, curves::MOST_BEND));
        [ends[0]]
            .into_iter()
            .chain(curves::between(ends, curves::bow_of(ends, self.plane), angle))
            .chain([ends[1]])
            .collect()
    }

    pub fn middle(&self, index: usize) -> Option<DVec3> {
        let course = self.course(index);
        Some(course.get(course.len() / 2)?.midpoint(course[(course.len() - 1) / 2]))
    }

    /// What its node makes of it, unless that is faulty.
    pub fn outline(&self) -> Option<Geometry> {
        let points = (0..self.points.len()).flat_map(|index| self.course(index));
        let path = Path::new(points.collect(), self.is_closed).ok()?;
        if self.is_path {
            return Some(path.into());
        }
        Region::new(
            self.plane,
            path.points.iter().map(|&point| self.plane.project(point)).collect(),
            Vec::new(),
        )
        .ok()
        .map(Into::into)
    }

    fn numbers(&self, point: DVec3) -> Vec<f64> {
        let point = round_lengths(point);
        if self.is_path { point.to_array().into() } else { self.plane.project(point).to_array().into() }
    }

    fn change(
        &self,
        session: &mut Session,
        change: impl FnOnce(&mut Session, &Value) -> Value,
    ) -> Option<()> {
        let whole = session.written(&self.node, &self.input)?;
        let new = match self.within {
            Some(index) => whole.with_part(index, Some(change(session, whole.parts().nth(index)?))),
            None => change(session, &whole),
        };
        (new != whole).then(|| session.set_input(&self.node, &self.input, Some(new)))
    }

    /// A coordinate that names a parameter moves that.
    pub fn move_point(&self, session: &mut Session, index: usize, to: DVec3) {
        let Some(&from) = self.points.get(index) else { return };
        self.change(session, |session, list| {
            let mut written = list.parts().nth(index).cloned().unwrap_or_else(|| Value::tuple([]));
            let changes = self.numbers(from).into_iter().zip(self.numbers(to)).enumerate();
            for (axis, (old, new)) in changes.filter(|(_, (old, new))| (old - new).abs() > 1e-6) {
                let part = written.parts().nth(axis).cloned().unwrap_or(0.0.into());
                written = written.with_part(axis, Some(exposing::moved_number(session, &part, old, new)));
            }
            list.with_part(index, Some(written))
        });
    }

    /// Divides a segment at its middle.
    pub fn insert_after(&self, session: &mut Session, index: usize) {
        self.middle(index).into_iter().for_each(|middle| self.divide(session, index, middle, 0.5));
    }

    /// Divides a segment at a point, which is this share of the way along it.
    pub fn divide(&self, session: &mut Session, index: usize, at: DVec3, share: f64) {
        let point = Value::tuple(self.numbers(at).into_iter().map(Value::from));
        self.change(session, |_, list| list.with_inserted(index + 1, point));
        let mut angles = self.angles.clone();
        if let Some(&angle) = angles.get(index) {
            angles.splice(index..=index, [angle * share, angle * (1.0 - share)]);
            self.write_angles(session, &angles);
        }
    }

    pub fn can_lose_a_point(&self) -> bool {
        self.points.len() > 2 + usize::from(self.is_closed)
    }

    /// The two segments that met there become one straight one.
    pub fn remove(&self, session: &mut Session, index: usize) {
        self.change(session, |_, list| list.with_part(index, None));
        let mut angles = self.angles.clone();
        if index < angles.len() {
            angles[(index + self.points.len() - 1) % self.points.len()] = 0.0;
            angles.remove(index);
            self.write_angles(session, &angles);
        }
    }

    pub fn bend(&self, session: &mut Session, index: usize, angle: f64) {
        let mut angles = self.angles.clone();
        angles.get_mut(index).into_iter().for_each(|own| *own = angle);
        self.write_angles(session, &angles);
    }

    fn write_angles(&self, session: &mut Session, angles: &[f64]) {
        let bent = |angles: &[f64]| {
            Vec::from_iter(angles.iter().copied().enumerate().filter(|(_, angle)| *angle != 0.0))
        };
        let arcs = bent(angles);
        let input = session.handled(&self.node, Handle::Arcs).map(|input| input.name.clone());
        if let Some(input) = input
            && arcs != bent(&self.angles)
        {
            // An angle that stays keeps its expression.
            let old = session.written(&self.node, &input);
            let old: Vec<&Value> =
                old.iter().flat_map(Value::parts).filter_map(|arc| arc.parts().nth(1)).collect();
            let written = |angle: f64| {
                let is_it = |value: &&&Value| session.number_in(&self.node, value) == Some(angle);
                old.iter().find(is_it).map_or(angle.into(), |value| (*value).clone())
            };
            let list = Value::list(
                arcs.iter().map(|&(index, angle)| Value::tuple([(index as f64).into(), written(angle)])),
            );
            session.set_input(&self.node, &input, (!arcs.is_empty()).then_some(list));
        }
    }
}
