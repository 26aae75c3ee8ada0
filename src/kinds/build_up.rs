//! A wall's thickness or layers as a designer types them, and the look of each layer.

use crate::expression::Expression;
use crate::node::{NodeError, Result};
use crate::shape::{Colour, Item, Layer, Layers, Material, Materials, Scalar, Tags};
use crate::texture::{Mapping, Pattern, PatternKind, Source, Texture};
use glam::DVec2;

/// In metres.
const THICKEST: f64 = 100.0;
const THINNEST: f64 = 1e-3;

/// A word in a layer's name, with the colour and the pattern that it suggests.
const LOOKS: [(&str, [u8; 3], Option<PatternKind>); 13] = [
    ("insul", [0xe6, 0xd0, 0x7c], None),
    ("wool", [0xe6, 0xd0, 0x7c], None),
    ("brick", [0xa2, 0x58, 0x3e], Some(PatternKind::Brick)),
    ("stone", [0xb9, 0xab, 0x94], Some(PatternKind::Stone)),
    ("render", [0xeb, 0xe6, 0xda], Some(PatternKind::Render)),
    ("plaster", [0xeb, 0xe6, 0xda], None),
    ("gypsum", [0xeb, 0xe6, 0xda], None),
    ("concrete", [0xb4, 0xb2, 0xac], Some(PatternKind::Concrete)),
    ("block", [0xbd, 0xbb, 0xb4], None),
    ("board", [0xb5, 0x83, 0x4f], Some(PatternKind::Boards)),
    ("timber", [0xc9, 0xa2, 0x6b], None),
    ("stud", [0xc9, 0xa2, 0x6b], None),
    ("wood", [0xc9, 0xa2, 0x6b], None),
];

#[derive(Clone, PartialEq)]
pub struct BuildUp {
    /// Of all its layers. Zero stands for no wall.
    pub thickness: f64,
    pub layers: Layers,
}

impl BuildUp {
    /// A thickness, or a text of layers.
    pub fn read(input: &str, value: &Scalar) -> Result<Self> {
        let text = value.to_string();
        let Some(thickness) = value.as_number().or_else(|| length(&text)) else {
            let layers = layers(input, &text)?;
            return Ok(Self { thickness: layers.thickness(), layers });
        };
        if thickness != 0.0 && !(THINNEST..=THICKEST).contains(&thickness) {
            let expected = "0, a thickness from 1 mm to 100 m, or layers".to_owned();
            return Err(NodeError::Expected { expected, found: text }.in_input(input));
        }
        Ok(Self { thickness, layers: Layers::default() })
    }
}

pub fn layers(input: &str, text: &str) -> Result<Layers> {
    Layers::parse(text, length).map_err(|cause| NodeError::Other(cause.to_string()).in_input(input))
}

fn length(text: &str) -> Option<f64> {
    Expression::constant(text)?.as_number()
}

/// The number of each layer, or `None` once for a wall that has none.
pub fn each_layer(layers: &Layers) -> impl Iterator<Item = Option<usize>> + use<> {
    (0..layers.len()).map(Some).chain(layers.is_empty().then_some(None))
}

/// A whole wall's item as one of its layers: a part of the same element, with that layer's tags and material.
pub fn as_layer(mut wall: Item, layers: &Layers, layer: Option<usize>) -> Item {
    let Some(index) = layer else { return wall };
    let name = &layers[index].name;
    wall.tags =
        wall.tags.under(&Tags::from([("layer", Scalar::Text(name.clone())), ("layer_index", index.into())]));
    wall.identity = wall.identity.child(index);
    wall.seed = wall.seed.child(index);
    wall.element = wall.element.map(|element| element.as_part(wall.identity));
    wall.materials = Materials::new([Some(material(&layers[index]))]);
    wall
}

fn material(layer: &Layer) -> Material {
    let plain = Material { name: layer.name.clone(), ..Material::default() };
    let name = layer.name.to_lowercase();
    let Some(&(_, colour, pattern)) = LOOKS.iter().find(|look| name.contains(look.0)) else { return plain };
    let source = |kind| Source::Pattern { pattern: Pattern::new(kind, 0, 0.5), mortar: Colour::MORTAR };
    let texture = pattern.map(|kind| Texture::new(source(kind), Mapping::World(DVec2::ONE)));
    Material { colour: Colour(colour), texture, ..plain }
}
