use crate::geometry::normals::smoothed;
use crate::node::nodes;
use crate::shape::{Colour, Geometry, Item, Material, Materials};
use smol_str::SmolStr;

nodes! {
    family "Finishing";

    /// Shades gentle edges as round, by averaging normals. The shape does not change.
    Each "smooth" ["normals", "shade"] (
        /// Meshes; other items pass through.
        shapes: &Item = shapes(),
        /// Faces that meet at a sharper angle keep their edge.
        crease: f64 = angle(40.0, 0.0, 180.0),
    ) |cx| {
        let Geometry::Mesh(mesh) = &shapes.geometry else { return cx.emit(shapes.clone()) };
        let geometry = cx.mesh(&shapes.shape_key(), || {
            Ok(match shapes.stretch {
                Some(_) => smoothed(&mesh.transformed(&shapes.stretching()), crease),
                None => smoothed(mesh, crease),
            })
        })?;
        cx.emit(shapes.holding(geometry))
    }

    /// Gives each item one material all over.
    Each "paint" ["material", "colour", "color"] (
        /// Anything.
        shapes: &Item = shapes(),
        /// In sRGB.
        colour: Colour = colour("#c8bfa8"),
        /// How strongly it glows in its own colour.
        emissive: f64 = number(0.0).within(0.0, 1000.0).rare(),
        /// From a mirror's 0 to chalk's 1.
        roughness: f64 = share(0.8),
        /// 1 for a metal.
        metallic: f64 = share(0.0).rare(),
        /// Below 1 it can be seen through, as glass can.
        opacity: f64 = share(1.0).rare(),
        /// The material's name in exports.
        name: &SmolStr = text("").rare(),
    ) |cx| {
        let material = Material { name: name.clone(), colour, emissive, roughness, metallic, opacity };
        cx.emit(Item { materials: Materials::new([Some(material)]), ..shapes.clone() })
    }
}
