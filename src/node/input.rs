//! A node's inputs, and the words that declare them.

use super::PortType;
use super::role::Handle;
use crate::base::limits;
use crate::base::words::{exact, grouped};
use crate::document::{Parameter, Value};
use crate::shape::Class;
use smol_str::SmolStr;
use std::{fmt, sync::Arc};

/// Ten times `FLUSH`, so that the faces of the thinnest solid are not one face.
const THINNEST: f64 = 1e-5;
const LONGEST: f64 = 1e6;
const MOST_SEGMENTS: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub min: f64,
    pub max: f64,
}

impl Range {
    pub const ANY: Self = Self { min: f64::MIN, max: f64::MAX };

    pub fn of(parameter: Parameter) -> Self {
        Self {
            min: parameter.number("min").unwrap_or(f64::MIN),
            max: parameter.number("max").unwrap_or(f64::MAX),
        }
    }

    pub fn contains(self, number: f64) -> bool {
        (self.min..=self.max).contains(&number)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let show = |end: f64| match end {
            1e4..1e15 if end.fract() == 0.0 => grouped(end as usize),
            -1e15..=-1e4 if end.fract() == 0.0 => format!("-{}", grouped(-end as usize)),
            _ => exact(end),
        };
        match (self.min > f64::MIN, self.max < f64::MAX) {
            (true, true) => write!(f, "{} to {}", show(self.min), show(self.max)),
            (true, false) => write!(f, "{} or more", show(self.min)),
            (false, true) => write!(f, "{} or less", show(self.max)),
            (false, false) => f.write_str("any number"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum InputType {
    Shapes {
        optional: bool,
    },
    /// A wired field, or a number that holds everywhere.
    Field,
    Number,
    /// Rounded to the nearest whole number.
    Whole,
    Flag,
    Vector,
    /// Sixteen numbers, column by column.
    Matrix,
    /// A list of points, each of this many numbers; a third may be left out.
    Points(usize),
    /// A list of lists of (u, v).
    Rings,
    /// An expression that gives a number or text.
    Scalar,
    /// An expression that the node runs itself, with these names of its own.
    Formula(&'static [&'static str]),
    /// One such expression for each of x, y and z.
    Formulas(&'static [&'static str]),
    Text,
    /// A path from the graph's folder.
    File,
    Colour,
    Choice(Arc<[SmolStr]>),
}

#[derive(Clone, Debug)]
pub struct Input {
    pub name: SmolStr,
    pub help: SmolStr,
    pub takes: InputType,
    pub default: Value,
    /// It may be left empty, as by `""`. A kind declares that by making its variable an `Option`.
    pub may_be_empty: bool,
    /// Of every number in it.
    pub range: Range,
    /// What a group's parameter is meant for. A call may go past it.
    pub usual_range: Option<Range>,
    pub unit: &'static str,
    /// The canvas shows it only once it is set.
    pub rare: bool,
    /// Its value also keys `random` in the inputs after it.
    pub keys_random: bool,
    /// It has no bearing on geometry, so it stays out of memo keys.
    pub unkeyed: bool,
    /// A field that is read only over and under each item's bounds and origin. Each part of a long list is then keyed
    /// by [that much of the field](crate::field::Field::over).
    pub is_read_at_items: bool,
    /// The node draws random numbers by it.
    pub is_seed: bool,
    /// A flag that is nearly always an expression, and so is not shown as a tick box.
    pub is_condition: bool,
    /// The node gives these same items back, perhaps moved, painted or cut, and at most once in each output.
    pub is_passed_on: bool,
    /// Its text names tags that the node reads.
    pub names_tags: bool,
    /// The tags that the node reads only if this input is wired. Equal items that differ in no others share a group's run.
    pub tags_if_wired: &'static [&'static str],
    /// It is worked out for each item of this other input, and the node gets all the values.
    pub for_each_of: Option<&'static str>,
    /// The node works it out itself, for whichever items it likes.
    pub is_deferred: bool,
    /// Words that are no expression are taken as text.
    pub may_be_text: bool,
    /// Once it is given, the node's other inputs can read it by its name.
    pub is_name: bool,
    /// It has no effect unless this other input is given, or is one of these choices.
    pub needs: Option<(&'static str, &'static [&'static str])>,
    pub handle: Option<Handle>,
    /// Of a group's parameter: the elements among which exceptions may make it differ within one run.
    pub of: Option<Class>,
}

impl Input {
    pub fn new(takes: InputType, default: Value) -> Self {
        Self {
            name: "".into(),
            help: "".into(),
            takes,
            default,
            range: Range::ANY,
            usual_range: None,
            unit: "",
            rare: false,
            keys_random: false,
            unkeyed: false,
            is_read_at_items: false,
            is_seed: false,
            may_be_empty: false,
            is_condition: false,
            is_passed_on: false,
            names_tags: false,
            tags_if_wired: &[],
            for_each_of: None,
            is_deferred: false,
            may_be_text: false,
            is_name: false,
            needs: None,
            handle: None,
            of: None,
        }
    }

    pub fn named(self, name: &str, help: &str) -> Self {
        Self { name: name.into(), help: help.trim().into(), ..self }
    }

    pub fn within(self, min: f64, max: f64) -> Self {
        Self { range: Range { min, max }, ..self }
    }

    pub fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub fn handled_as(self, handle: Handle) -> Self {
        Self { handle: Some(handle), ..self }
    }

    pub fn rare(self) -> Self {
        Self { rare: true, ..self }
    }

    pub fn keys_random(self) -> Self {
        Self { keys_random: true, ..self }
    }

    pub fn passed_on(self) -> Self {
        Self { is_passed_on: true, ..self }
    }

    pub fn for_each_of(self, list: &'static str) -> Self {
        Self { for_each_of: Some(list), ..self }
    }

    pub fn only_with(self, other: &'static str) -> Self {
        self.only_when(other, &[])
    }

    pub fn only_when(self, other: &'static str, choices: &'static [&'static str]) -> Self {
        Self { needs: Some((other, choices)), ..self }
    }

    pub fn a_name(self) -> Self {
        Self { is_name: true, ..self }
    }

    /// For an input that may be left empty, and is so unless it is given.
    pub fn or_empty(self) -> Self {
        Self { default: Value::empty(), may_be_empty: true, ..self }
    }

    /// Takes one of a choice's names away.
    pub fn without(mut self, name: &str) -> Self {
        if let InputType::Choice(names) = &mut self.takes {
            *names = names.iter().filter(|known| *known != name).cloned().collect();
        }
        self
    }

    pub fn read_at_items(self) -> Self {
        Self { is_read_at_items: true, ..self }
    }

    pub fn unkeyed(self) -> Self {
        Self { unkeyed: true, ..self }
    }

    /// Whether, with this value, it has a node look for a file.
    pub fn names_file(&self, value: &Value) -> bool {
        self.takes == InputType::File && !(self.may_be_empty && value.is_empty())
    }

    /// The range that people are shown, and can drag within.
    pub fn shown_range(&self) -> Range {
        self.usual_range.unwrap_or(self.range)
    }

    /// The names that the node itself gives to the expressions in it.
    pub fn own_names(&self) -> &'static [&'static str] {
        match self.takes {
            InputType::Formula(names) | InputType::Formulas(names) => names,
            _ => &[],
        }
    }

    /// Whether it has an x, a y and a z.
    pub fn is_triple(&self) -> bool {
        matches!(self.takes, InputType::Vector | InputType::Formulas(_))
    }

    /// What its port on the canvas takes, if it has one.
    pub fn port(&self) -> Option<PortType> {
        match self.takes {
            InputType::Shapes { .. } => Some(PortType::Shapes),
            InputType::Field => Some(PortType::Field),
            InputType::Number
            | InputType::Whole
            | InputType::Flag
            | InputType::Scalar
            | InputType::Vector => Some(PortType::Number),
            _ => None,
        }
    }

    /// What it takes, in words.
    pub fn expects(&self) -> String {
        match &self.takes {
            InputType::Shapes { .. } => "a wire such as (from: \"node\"), or a list of wires",
            InputType::Number | InputType::Whole => "a number, an expression in double quotes, or a wire",
            InputType::Field => "a wire such as (from: \"node\"), or a number",
            InputType::Flag => "true, false, or an expression in double quotes",
            InputType::Vector => "three numbers, as in (0, 1, 0)",
            InputType::Formulas(_) => "three numbers or expressions, as in (0, \"0.1 * x\", 0)",
            InputType::Matrix => "16 numbers",
            InputType::Points(2) => "a list of points, as in [(0, 0), (4, 0), (4, 3)]",
            InputType::Points(_) => "a list of points, as in [(0, 0, 0), (4, 0, 3)]",
            InputType::Rings => "a list of lists of points, as in [[(1, 1), (2, 1), (2, 2)]]",
            InputType::Scalar | InputType::Formula(_) => "a number, or an expression in double quotes",
            InputType::Text | InputType::File => "text in double quotes",
            InputType::Colour => "a colour such as \"#c8bfa8\"",
            InputType::Choice(choices) => return format!("one of {}", choices.join(", ")),
        }
        .to_owned()
    }
}

fn placed(input: Input) -> Input {
    let reach = limits::COORDINATE.most as f64;
    input.within(-reach, reach).unit("m")
}

fn point_list<const N: usize>(points: &[[f64; N]]) -> Value {
    Value::list(points.iter().map(|point| Value::tuple(point.map(Value::from))))
}

pub fn shapes() -> Input {
    Input::new(InputType::Shapes { optional: false }, Value::list([]))
}

pub fn optional_shapes() -> Input {
    Input::new(InputType::Shapes { optional: true }, Value::list([]))
}

pub fn field() -> Input {
    Input::new(InputType::Field, 0.0.into())
}

pub fn number(default: f64) -> Input {
    Input::new(InputType::Number, default.into())
}

/// An extent that a solid cannot do without.
pub fn size(default: f64) -> Input {
    number(default).within(THINNEST, LONGEST).unit("m")
}

pub fn size_or_zero(default: f64) -> Input {
    size(default).within(0.0, LONGEST)
}

/// A length that may run either way.
pub fn distance(default: f64) -> Input {
    placed(number(default))
}

/// In multiples of the distance by which the sides move.
pub fn mitre_limit() -> Input {
    number(4.0).within(1.0, 1000.0).rare()
}

pub fn angle(default: f64, min: f64, max: f64) -> Input {
    number(default).within(min, max).unit("°")
}

pub fn share(default: f64) -> Input {
    number(default).within(0.0, 1.0)
}

pub fn whole(default: usize, min: usize, max: usize) -> Input {
    Input::new(InputType::Whole, (default as f64).into()).within(min as f64, max as f64)
}

pub fn segments(default: usize, min: usize) -> Input {
    whole(default, min, MOST_SEGMENTS)
}

pub fn count(default: usize) -> Input {
    whole(default, 0, limits::ITEMS.most)
}

pub fn flag(default: bool) -> Input {
    Input::new(InputType::Flag, default.into())
}

pub fn condition() -> Input {
    Input { is_condition: true, ..flag(true) }
}

pub fn vector(default: [f64; 3]) -> Input {
    Input::new(InputType::Vector, Value::tuple(default.map(Value::from))).within(-LONGEST, LONGEST)
}

/// A displacement, by default none.
pub fn offset() -> Input {
    placed(vector([0.0; 3]))
}

pub fn corner(default: [f64; 3]) -> Input {
    placed(vector(default))
}

pub fn matrix() -> Input {
    placed(Input::new(InputType::Matrix, Value::list(glam::DMat4::IDENTITY.to_cols_array().map(Value::from))))
        .unit("")
        .rare()
}

pub fn points<const N: usize>(default: &[[f64; N]]) -> Input {
    placed(Input::new(InputType::Points(N), point_list(default)))
}

/// Pairs of a segment's number and an angle.
pub fn arcs() -> Input {
    Input::new(InputType::Points(2), Value::list([])).handled_as(Handle::Arcs).rare()
}

pub fn rings() -> Input {
    placed(Input::new(InputType::Rings, Value::list([]))).rare()
}

pub fn scalar() -> Input {
    Input::new(InputType::Scalar, 0.0.into())
}

/// A wall's thickness, or its layers.
pub fn build_up(default: f64) -> Input {
    Input { may_be_text: true, ..Input::new(InputType::Scalar, default.into()).unit("m") }
}

pub fn formula(default: &str, names: &'static [&'static str]) -> Input {
    Input::new(InputType::Formula(names), default.into())
}

pub fn formulas(default: [Value; 3], names: &'static [&'static str]) -> Input {
    Input::new(InputType::Formulas(names), Value::tuple(default))
}

pub fn seed() -> Input {
    Input::new(InputType::Whole, 0.0.into()).within(-1e9, 1e9)
}

pub fn text(default: &str) -> Input {
    Input::new(InputType::Text, default.into())
}

pub fn file() -> Input {
    Input::new(InputType::File, Value::empty())
}

pub fn colour(default: &str) -> Input {
    Input::new(InputType::Colour, default.into())
}

/// An enum that [`super::choices`] has given names.
pub trait Choice {
    const NAMES: &[&str];
}

/// The first name is the default.
pub fn choice<T: Choice>() -> Input {
    Input::new(InputType::Choice(T::NAMES.iter().map(SmolStr::new).collect()), T::NAMES[0].into())
}
