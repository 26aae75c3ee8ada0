//! Ready-made materials, and giving one to a node that paints.

use crate::base::files;
use crate::document::{Node, Value};
use crate::editor::session::Session;
use crate::expression::Template;
use crate::node::Job;
use crate::texture::{Colour, PatternKind};
use smol_str::SmolStr;
use std::path::Path;

pub struct Swatch {
    pub name: &'static str,
    pub colour: Colour,
    pub pattern: Option<PatternKind>,
    pub roughness: f64,
    metallic: f64,
    opacity: f64,
}

/// Roughness, metalness and opacity, as `paint` has them by default.
const MATT: [f64; 3] = [0.8, 0.0, 1.0];

const fn swatch(name: &'static str, colour: u32, pattern: Option<PatternKind>, finish: [f64; 3]) -> Swatch {
    let [_, red, green, blue] = colour.to_be_bytes();
    let [roughness, metallic, opacity] = finish;
    Swatch { name, colour: Colour([red, green, blue]), pattern, roughness, metallic, opacity }
}

pub const SWATCHES: &[Swatch] = {
    use PatternKind::*;
    &[
        swatch("red brick", 0x9c5238, Some(Brick), MATT),
        swatch("yellow brick", 0xc2a670, Some(Brick), MATT),
        swatch("dark brick", 0x54443f, Some(Brick), MATT),
        swatch("rubble stone", 0x9d9483, Some(Stone), MATT),
        swatch("limestone", 0xd9ccb0, Some(Ashlar), MATT),
        swatch("white render", 0xebe6da, Some(Render), MATT),
        swatch("ochre render", 0xd4a562, Some(Render), MATT),
        swatch("concrete", 0xa9a8a2, Some(Concrete), MATT),
        swatch("clay tiles", 0xa85a3c, Some(Tiles), MATT),
        swatch("slate", 0x50565f, Some(Slate), [0.6, 0.0, 1.0]),
        swatch("zinc", 0x858e96, Some(Seams), [0.5, 0.5, 1.0]),
        swatch("thatch", 0xa08655, Some(Thatch), MATT),
        swatch("oak timber", 0x8a6540, Some(Wood), MATT),
        swatch("oak planks", 0xa67c4e, Some(Planks), MATT),
        swatch("black boards", 0x35322f, Some(Boards), MATT),
        swatch("paving", 0x9b9890, Some(Paving), MATT),
        swatch("asphalt", 0x4a4b4e, Some(Asphalt), MATT),
        swatch("gravel", 0xaaa08c, Some(Gravel), MATT),
        swatch("rock", 0x8e877a, Some(Rock), MATT),
        swatch("grass", 0x668544, Some(Grass), MATT),
        swatch("glass", 0x4f6f7a, None, [0.05, 0.0, 0.35]),
        swatch("steel", 0xb4b8bc, None, [0.35, 1.0, 1.0]),
        swatch("white paint", 0xf0eee8, None, [0.5, 0.0, 1.0]),
        swatch("dark paint", 0x2d3234, None, [0.5, 0.0, 1.0]),
    ]
};

impl Swatch {
    /// Every input that it settles. `None` stands for the default.
    pub fn inputs(&self) -> impl Iterator<Item = (&'static str, Option<Value>)> {
        let finish = [("roughness", self.roughness), ("metallic", self.metallic), ("opacity", self.opacity)]
            .into_iter()
            .zip(MATT);
        let finish = finish.map(|((input, own), usual)| (input, (own != usual).then(|| own.into())));
        let cleared = [
            "mortar",
            "variation",
            "seed",
            "size",
            "texture",
            "normal_map",
            "roughness_map",
            "keep_shape",
            "emissive",
        ];
        [
            ("colour", Some(self.colour.to_string().as_str().into())),
            ("pattern", self.pattern.map(|kind| kind.name().into())),
        ]
        .into_iter()
        .chain(finish)
        .chain(cleared.map(|input| (input, None)))
    }

    /// Whether a colour and a pattern are all there is to it, or nearly.
    pub fn is_matt(&self) -> bool {
        self.opacity == 1.0 && (self.metallic == 0.0 || self.pattern.is_some())
    }

    pub fn is_on(&self, node: Node) -> bool {
        self.inputs().all(|(input, value)| node.get(input) == value.as_ref())
    }
}

/// The selected node, if it takes a material.
pub fn selected_paint(session: &Session) -> Option<SmolStr> {
    session.selected().filter(|node| session.role(node).job == Job::Paints)
}

/// A name that the last swatch gave goes with it, and the user's own stays.
pub fn apply_swatch(session: &mut Session, node: &str, swatch: &Swatch) {
    let name = session.graph().node(node).and_then(|node| node.get("name")?.as_text().cloned());
    let is_ours = name.is_none_or(|name| SWATCHES.iter().any(|swatch| swatch.name == name));
    session.edit(|graph| {
        swatch.inputs().for_each(|(input, value)| graph.put_input(node, input, value));
        if is_ours {
            graph.set_input(node, "name", swatch.name.into());
        }
    });
}

/// What a swatch had set goes.
pub fn apply_picture(session: &mut Session, node: &str, picture: &Path) {
    let written = Template::escaped(&files::written_from(&session.storage.folder(), picture));
    let name = session.graph().node(node).and_then(|node| node.get("name")?.as_text().cloned());
    session.edit(|graph| {
        ["pattern", "mortar", "variation", "seed"].iter().for_each(|input| graph.clear_input(node, input));
        graph.set_input(node, "texture", written.as_str().into());
        graph.clear_input(node, "keep_shape");
        if SWATCHES.iter().any(|swatch| name.as_deref() == Some(swatch.name)) {
            ["name", "roughness", "metallic", "opacity"]
                .iter()
                .for_each(|input| graph.clear_input(node, input));
        }
    });
}
