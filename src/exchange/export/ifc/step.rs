//! The syntax of a STEP physical file, ISO 10303-21.

use crate::base::digest::{Content, Digest};
use crate::exchange::Up;
use glam::{DAffine3, DVec3};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

/// Writes an entity, given as for `format!`, and gives its number.
macro_rules! entity {
    ($step:expr, $($text:tt)+) => { $step.add(format_args!($($text)+)) };
}
pub(super) use entity;

/// The most letters in a label or an identifier.
pub const LONGEST_LABEL: usize = 255;

pub struct Step<'a> {
    file: &'a mut dyn Write,
    line: String,
    count: u32,
    shared: FxHashMap<Digest, Ref>,
    /// The name of the project.
    project: &'a str,
    /// The first failure to write. Nothing is written after it.
    outcome: io::Result<()>,
}

/// The number of an entity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ref(u32);

/// What is related to each of some entities, which are in the order of their first use.
pub type Related<Key = Ref> = IndexMap<Key, Vec<Ref>, FxBuildHasher>;

impl<'a> Step<'a> {
    pub fn new(file: &'a mut dyn Write, project: &'a str) -> Self {
        Self { file, project, line: String::new(), count: 0, shared: FxHashMap::default(), outcome: Ok(()) }
    }

    pub fn add(&mut self, entity: fmt::Arguments) -> Ref {
        self.count += 1;
        let number = Ref(self.count);
        self.line(format_args!("{number}={entity};"));
        number
    }

    /// As [`Self::add`], but an equal entity is written once.
    pub fn share(&mut self, entity: fmt::Arguments) -> Ref {
        let text = entity.to_string();
        let key = Digest::of(text.as_str());
        self.shared.get(&key).copied().unwrap_or_else(|| {
            let number = entity!(self, "{text}");
            self.shared.insert(key, number);
            number
        })
    }

    pub fn line(&mut self, text: fmt::Arguments) {
        if self.outcome.is_ok() {
            self.line.clear();
            writeln!(self.line, "{text}").ok();
            self.outcome = self.file.write_all(self.line.as_bytes());
        }
    }

    /// As [`root`], for what no node has made, and so would be the same in another project.
    pub fn root(&self, name: &impl Content) -> String {
        root(&(self.project, name))
    }

    pub fn finish(&mut self) -> io::Result<()> {
        std::mem::replace(&mut self.outcome, Ok(()))
    }

    /// For a frame in IFC's axes, which is not mirrored.
    pub fn axes(&mut self, frame: &DAffine3) -> Ref {
        let [z, x] = [frame.z_axis, frame.x_axis].map(|axis| self.direction(axis));
        let origin = self.share(format_args!("IFCCARTESIANPOINT({})", point(frame.translation.to_array())));
        self.share(format_args!("IFCAXIS2PLACEMENT3D({origin},{z},{x})"))
    }

    pub fn direction(&mut self, way: DVec3) -> Ref {
        self.share(format_args!("IFCDIRECTION({})", list(way.to_array().map(Real::fine))))
    }

    /// For a frame of the model within the one that `parent` stands for.
    pub fn placement(&mut self, parent: Option<Ref>, frame: &DAffine3) -> Ref {
        let axes = self.axes(&(z_up() * *frame * z_up().inverse()));
        entity!(self, "IFCLOCALPLACEMENT({},{axes})", optional(parent))
    }
}

/// From the model's axes to IFC's.
pub fn z_up() -> DAffine3 {
    DAffine3::from_mat3(Up::Z.axes())
}

impl Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_char('#')?;
        self.0.fmt(f)
    }
}

impl Content for Ref {
    fn feed(&self, digester: &mut crate::base::digest::Digester) {
        digester.add(&self.0);
    }
}

/// It always has a point, and never an exponent.
#[derive(Clone, Copy)]
pub struct Real(pub f64);

impl Real {
    /// To a nanometre.
    pub fn length(number: f64) -> Self {
        Self((number * 1e9).round() / 1e9)
    }

    pub fn fine(number: f64) -> Self {
        Self((number * 1e13).round() / 1e13)
    }
}

impl Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (self.0 + 0.0).fmt(f)?;
        if self.0.fract() == 0.0 { f.write_char('.') } else { Ok(()) }
    }
}

pub fn list<T: Display>(entries: impl IntoIterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('(')?;
        for (index, entry) in entries.clone().into_iter().enumerate() {
            f.write_str(if index > 0 { "," } else { "" })?;
            entry.fmt(f)?;
        }
        f.write_char(')')
    })
}

pub fn point<const N: usize>(coordinates: [f64; N]) -> impl Display {
    list(coordinates.map(Real::length))
}

pub fn optional(value: Option<impl Display>) -> impl Display {
    fmt::from_fn(move |f| match &value {
        Some(value) => value.fmt(f),
        None => f.write_char('$'),
    })
}

/// Any text. Readers lose what is not printable ASCII, unless it is escaped.
pub fn text(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('\'')?;
        for letter in text.chars() {
            match letter {
                '\'' | '\\' => write!(f, "{letter}{letter}")?,
                ' '..='~' => f.write_char(letter)?,
                '\0'..='\u{ffff}' => write!(f, "\\X2\\{:04X}\\X0\\", u32::from(letter))?,
                _ => write!(f, "\\X4\\{:08X}\\X0\\", u32::from(letter))?,
            }
        }
        f.write_char('\'')
    })
}

/// A name, cut to the length that IFC allows; unset if it is empty.
pub fn label(name: &str) -> impl Display {
    let end = name.char_indices().nth(LONGEST_LABEL).map_or(name.len(), |(end, _)| end);
    optional((end > 0).then(|| text(&name[..end])))
}

/// A GlobalId, and the unset owner history that follows it in every entity that has one.
pub fn root(name: &impl Content) -> String {
    const DIGITS: &[u8; 64] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_$";
    let bits = Digest::of(name).all_bits();
    let digits = (0..22).rev().map(|place| char::from(DIGITS[(bits >> (6 * place)) as usize % 64]));
    format!("'{}',$", digits.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reals_and_texts_are_legal() {
        assert_eq!(
            list([1.0, -0.0, 1e-5, 2.5, 1e21].map(Real)).to_string(),
            "(1.,0.,0.00001,2.5,1000000000000000000000.)"
        );
        assert_eq!(text("a'\\ü\n🏠").to_string(), r"'a''\\\X2\00FC\X0\\X2\000A\X0\\X4\0001F3E0\X0\'");
        assert_eq!(label("").to_string(), "$");
        assert_eq!(label(&"x".repeat(300)).to_string().len(), 257);
    }
}
