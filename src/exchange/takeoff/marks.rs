//! Type marks: `W1`, `W2`, … for windows and `D1`, … for doors, from the narrowest up.

use super::element::Element;
use crate::shape::{Class, bucket};
use smol_str::{SmolStr, format_smolstr};
use std::collections::BTreeMap;

/// What equal windows have in common. A mirrored one is equal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    class: Option<Class>,
    /// Width, height, area and volume.
    figures: [i64; 4],
    type_name: SmolStr,
    paints: Vec<(SmolStr, [u8; 3])>,
}

impl Kind {
    fn of(element: &Element) -> Self {
        let size = &element.size;
        Self {
            class: element.class,
            figures: [(size.width(), 1e-3), (size.height(), 1e-3), (size.area, 1e-2), (size.volume, 1e-3)]
                .map(|(figure, step)| bucket(figure, step)),
            type_name: element.type_name().into(),
            paints: element.materials().iter().map(|paint| (paint.name.clone(), paint.colour.0)).collect(),
        }
    }
}

/// They must have their sizes.
pub fn assign(elements: &mut [Element]) {
    let mut kinds = BTreeMap::<Kind, Vec<&mut Element>>::new();
    for element in elements.iter_mut().filter(|element| element.fills_opening()) {
        kinds.entry(Kind::of(element)).or_default().push(element);
    }
    let mut counts = [("W", 0), ("D", 0)];
    for (kind, equals) in kinds {
        let (letter, count) = &mut counts[usize::from(kind.class == Some(Class::Door))];
        *count += 1;
        let mark = format_smolstr!("{letter}{count}");
        equals.into_iter().for_each(|element| element.mark = mark.clone());
    }
}
