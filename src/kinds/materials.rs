//! The inputs that describe a material, which `paint` and `paint_faces` share.

use super::files::load;
use crate::base::{memo::Memoised, words::exact};
use crate::node::input::Choice;
use crate::node::{Argument, Call, Context, FromArgument, NodeError, Result, choices};
use crate::shape::Material;
use crate::texture::{
    Alpha, Colour, Fit, Mapping, Pattern, PatternKind, Picture, PictureError, Pictures, Source, Texture,
    Values,
};
use glam::DVec2;
use smol_str::SmolStr;
use std::path::Path;
use std::sync::Arc;

/// As `node!`, with the inputs of a [`Paint`] after the node's own. None of them bears on a mesh.
macro_rules! painting_node {
    (
        $(#[doc = $summary:literal])+
        $mode:ident $kind:literal $synonyms:tt => $function:ident;
        struct $inputs:ident<$life:lifetime> { $($own:tt)+ }
        colour $colour:literal
    ) => {
        $crate::node::node! {
            $(#[doc = $summary])+
            $mode $kind $synonyms => $function;
            role Paints;
            struct $inputs<$life> {
                $($own)+
                /// In sRGB. It tints a pattern, and not a picture.
                colour: $crate::texture::Colour = colour($colour).unkeyed().handled_as(Handle::Colour),
                /// Lies level and true to size on every face.
                pattern: Option<$crate::texture::PatternKind> = choice::<Option<$crate::texture::PatternKind>>().unkeyed().handled_as(Handle::Pattern),
                /// The colour of the joints.
                mortar: $crate::texture::Colour = colour(&$crate::texture::Colour::MORTAR.to_string()).rare().unkeyed().only_when("pattern", &["brick", "stone", "ashlar", "paving"]),
                /// How much one brick or patch differs from the next.
                variation: f64 = share(0.5).rare().unkeyed().only_with("pattern"),
                /// Chooses among 32 different draws of the pattern.
                seed: usize = whole(0, 0, 1_000_000_000).rare().unkeyed().only_with("pattern"),
                /// A PNG or JPEG file, in place of a pattern. It has holes where it is transparent.
                texture: Option<&$life std::path::Path> = file().rare().unkeyed(),
                /// A picture of normals, with green upward as in OpenGL.
                normal_map: Option<&$life std::path::Path> = file().rare().unkeyed(),
                /// A grey picture, in place of `roughness`.
                roughness_map: Option<&$life std::path::Path> = file().rare().unkeyed(),
                /// The width in which a pattern or a picture repeats. At 1, a pattern has its real dimensions.
                size: f64 = size(1.0).within(0.001, 100_000.0).rare().unkeyed(),
                /// Turned off, a picture is stretched to repeat every `size` both ways.
                keep_shape: bool = flag(true).rare().unkeyed().only_with("texture"),
                /// `world` lies level, `along` runs along a sweep's path or the item's longest side, and `own` follows the
                /// mesh's UVs. `auto` is `along` for wood, and otherwise `world`.
                mapping: $crate::kinds::materials::Lie = choice::<$crate::kinds::materials::Lie>().rare().unkeyed(),
                /// Where a strip of a trim sheet starts, as a share of the picture's height from its top. The strip
                /// is stretched across each face.
                strip_top: f64 = share(0.0).rare().unkeyed().only_with("texture"),
                /// Where that strip ends.
                strip_bottom: f64 = share(1.0).rare().unkeyed().only_with("texture"),
                /// How strongly it glows in its own colour.
                emissive: f64 = number(0.0).within(0.0, 1000.0).rare().unkeyed(),
                /// From a mirror's 0 to chalk's 1.
                roughness: f64 = share(0.8).rare().unkeyed(),
                /// 1 for a metal.
                metallic: f64 = share(0.0).rare().unkeyed(),
                /// Below 1 it can be seen through, as glass can.
                opacity: f64 = share(1.0).rare().unkeyed(),
                /// The material's name in exports.
                name: &$life smol_str::SmolStr = text("").rare().unkeyed(),
            }
        }

        impl<$life> $inputs<$life> {
            fn paint(&self) -> $crate::kinds::materials::Paint<$life> {
                let Self { colour, emissive, roughness, metallic, opacity, mortar, size, keep_shape, .. } = *self;
                let name = self.name.clone();
                $crate::kinds::materials::Paint {
                    plain: $crate::shape::Material { name, colour, emissive, roughness, metallic, opacity, ..Default::default() },
                    pattern: self.pattern.map(|kind| $crate::texture::Pattern::new(kind, self.seed, self.variation)),
                    mortar,
                    texture: self.texture,
                    normal_map: self.normal_map,
                    roughness_map: self.roughness_map,
                    size,
                    keep_shape,
                    lie: self.mapping,
                    strip: [self.strip_top, self.strip_bottom],
                }
            }
        }
    };
}

pub(super) use painting_node;

pub struct Paint<'a> {
    pub plain: Material,
    pub pattern: Option<Pattern>,
    pub mortar: Colour,
    pub texture: Option<&'a Path>,
    pub normal_map: Option<&'a Path>,
    pub roughness_map: Option<&'a Path>,
    pub size: f64,
    pub keep_shape: bool,
    pub lie: Lie,
    /// From the top of the picture.
    pub strip: [f64; 2],
}

/// The choices of the input `mapping`.
#[derive(Clone, Copy, PartialEq)]
pub enum Lie {
    Auto,
    World,
    Along,
    Own,
}

choices!(Lie { "auto" => Auto, "world" => World, "along" => Along, "own" => Own });

impl Paint<'_> {
    pub fn material(self, cx: &mut Context) -> Result<Material> {
        let colour = picture(cx, "texture", self.texture, Values::Profiled, |picture| picture)?;
        let pictures = Pictures {
            alpha: colour.as_deref().map(Alpha::of).unwrap_or_default(),
            glow: None,
            colour,
            normal: picture(cx, "normal_map", self.normal_map, Values::AsStored, |picture| picture)?,
            finish: picture(cx, "roughness_map", self.roughness_map, Values::AsStored, |picture| {
                picture.as_finish()
            })?,
        };
        let mut material = self.plain.clone();
        let mut repeat = DVec2::splat(self.size);
        if let Some(picture) = &pictures.colour {
            material.colour = Colour::WHITE;
            if self.keep_shape {
                repeat.y *= f64::from(picture.size[1]) / f64::from(picture.size[0]);
            }
        }
        if pictures.finish.is_some() {
            material.roughness = 1.0;
        }
        let mapping = self.mapping(repeat)?;
        material.texture = match (pictures.into_texture(mapping), self.pattern) {
            (Some(_), Some(_)) if self.texture.is_none() => {
                let cause = "a pattern has its own normals and roughness; clear the maps, or set it to none";
                return Err(NodeError::Other(cause.to_owned()).in_input("pattern"));
            }
            (None, Some(pattern)) => {
                Some(Texture::new(Source::Pattern { pattern, mortar: self.mortar }, mapping))
            }
            (pictures, _) => pictures,
        };
        Ok(material)
    }

    fn mapping(&self, size: DVec2) -> Result<Mapping> {
        let [top, bottom] = if self.texture.is_some() { self.strip } else { [0.0, 1.0] };
        if top >= bottom {
            let expected = format!("more than `strip_top`, which is {}", exact(top));
            return Err(NodeError::Expected { expected, found: exact(bottom) }.in_input("strip_bottom"));
        }
        let strip = ([top, bottom] != [0.0, 1.0]).then_some([1.0 - bottom, 1.0 - top]);
        let is_wood =
            self.texture.is_none() && self.pattern.is_some_and(|pattern| pattern.kind == PatternKind::Wood);
        let is_along = self.lie == Lie::Along || (self.lie == Lie::Auto && is_wood);
        match self.lie {
            Lie::Own if strip.is_some() => {
                let cause = "the mesh's own UVs cannot be fitted to a strip; choose `world` or `along`";
                Err(NodeError::Other(cause.to_owned()).in_input("mapping"))
            }
            Lie::Own => Ok(Mapping::Own),
            _ if is_along || strip.is_some() => Ok(Mapping::Fitted(Fit { size, is_along, strip })),
            _ => Ok(Mapping::World(size)),
        }
    }
}

fn picture(
    cx: &mut Context,
    input: &str,
    path: Option<&Path>,
    values: Values,
    convert: fn(Picture) -> Picture,
) -> Result<Option<Arc<Picture>>> {
    let Some(path) = path else { return Ok(None) };
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let read =
        |bytes, _: &str, _| Ok::<_, PictureError>(Arc::new(convert(Picture::read(&name, bytes, values)?)));
    Ok(Some(load(cx, path, &(input, &*name), read)?.0))
}

impl Memoised for Arc<Picture> {
    fn claim_bytes(&self) -> usize {
        self.bytes.len()
    }

    fn is_in_use(&self) -> bool {
        Arc::strong_count(self) > 1
    }
}

impl Choice for Option<PatternKind> {
    const NAMES: &[&str] = PatternKind::CHOICES;
}

impl<'a> FromArgument<'a> for Option<PatternKind> {
    fn from_argument(argument: &'a Argument, call: Call<'a>) -> Option<Self> {
        <&SmolStr>::from_argument(argument, call).map(|name| PatternKind::named(name))
    }
}
