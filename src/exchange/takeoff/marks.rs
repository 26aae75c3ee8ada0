//! Type marks: `W1`, `W2`, … for windows and `D1`, … for doors, from the narrowest up, unless the designer has fixed them.

use super::element::Element;
use crate::shape::{Class, Operation, bucket};
use rustc_hash::FxHashSet;
use smol_str::{SmolStr, format_smolstr};
use std::collections::BTreeMap;

/// What equal windows have in common. A mirrored one is equal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    class: Option<Class>,
    /// Width, height, area, volume and spread.
    figures: [i64; 6],
    operation: Operation,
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
            operation: element.filling().map(|filling| filling.swing.operation).unwrap_or_default(),
            type_name: element.type_name().into(),
            paints: element.materials().iter().map(|paint| (paint.name.clone(), paint.colour.0)).collect(),
        }
    }
}

/// They must have their sizes.
pub fn assign(elements: &mut [Element]) {
    let mut kinds = BTreeMap::<Kind, Vec<&mut Element>>::new();
    let mut fixed = FxHashSet::default();
    for element in elements.iter_mut().filter(|element| element.fills_opening()) {
        element.mark = element.filling().map(|filling| filling.mark.clone()).unwrap_or_default();
        if element.mark.is_empty() {
            kinds.entry(Kind::of(element)).or_default().push(element);
        } else {
            fixed.insert(element.mark.clone());
        }
    }
    let mut counts = [("W", 0), ("D", 0)];
    for (kind, equals) in kinds {
        let (letter, count) = &mut counts[usize::from(kind.class == Some(Class::Door))];
        let mark = loop {
            *count += 1;
            let mark = format_smolstr!("{letter}{count}");
            if !fixed.contains(&mark) {
                break mark;
            }
        };
        equals.into_iter().for_each(|element| element.mark = mark.clone());
    }
}
