//! Type marks, unless the designer has fixed them. A mark is its size, so that no other size can change it: `W1215` is a
//! window of 12 by 15 dm, and `D085210` a door of 85 by 210 cm. Unlike ones of one size add a letter, as in `W1215b`.

use super::element::Element;
use crate::shape::{Class, Operation, bucket};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};

/// What equal windows have in common. A mirrored one is equal.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    class: Option<Class>,
    /// Width, height, area, volume and spread.
    figures: [i64; 6],
    operation: u8,
    type_name: SmolStr,
    paints: Vec<(SmolStr, [u8; 3])>,
}

impl Kind {
    fn of(element: &Element) -> Self {
        let size = &element.size;
        Self {
            class: element.class,
            figures: [
                size.width(),
                size.height(),
                size.area / 10.0,
                size.volume,
                size.spread.x,
                size.spread.y,
            ]
            .map(|figure| bucket(figure, 1e-3)),
            operation: element.filling().map_or(Operation::Auto, |filling| filling.swing.operation) as u8,
            type_name: element.type_name().into(),
            paints: element.materials().iter().map(|paint| (paint.name.clone(), paint.colour.0)).collect(),
        }
    }
}

/// They must have their sizes.
pub fn assign(elements: &mut [Element]) {
    let mut kinds = IndexMap::<Kind, Vec<&mut Element>, FxBuildHasher>::default();
    let mut taken = FxHashSet::default();
    for element in elements.iter_mut().filter(|element| element.fills_opening()) {
        element.mark = element.filling().map(|filling| filling.mark.clone()).unwrap_or_default();
        if element.mark.is_empty() {
            kinds.entry(Kind::of(element)).or_default().push(element);
        } else {
            taken.insert(element.mark.clone());
        }
    }
    let mut variants = FxHashMap::<String, usize>::default();
    for equals in kinds.into_values() {
        let stem = size_code(equals[0]);
        let variant = variants.entry(stem.clone()).or_default();
        let mark = loop {
            let mark = format_smolstr!("{stem}{}", letters(*variant));
            *variant += 1;
            if !taken.contains(&mark) {
                break mark;
            }
        };
        equals.into_iter().for_each(|element| element.mark = mark.clone());
    }
}

/// In decimetres if both sides are whole ones, or else in centimetres or millimetres.
fn size_code(element: &Element) -> String {
    let sides = [element.size.width(), element.size.height()].map(|side| (side * 1e3).round() as u64);
    let (unit, digits) = [(100, 2), (10, 3)]
        .into_iter()
        .find(|(unit, _)| sides.iter().all(|side| side % unit == 0))
        .unwrap_or((1, 4));
    let [width, height] = sides.map(|side| side / unit);
    format!("{}{width:0digits$}{height:0digits$}", if element.is(Class::Door) { 'D' } else { 'W' })
}

/// None for the first, and then `b` to `z`, `ba`, and so on.
fn letters(variant: usize) -> String {
    if variant == 0 {
        String::new()
    } else {
        format!("{}{}", letters(variant / 26), char::from(b'a' + (variant % 26) as u8))
    }
}
