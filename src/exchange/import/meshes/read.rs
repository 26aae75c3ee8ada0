//! From any mesh file to items in metres.

use super::options::MeshOptions;
use super::soup::{Instance, Scene};
use super::{gltf, obj, ply, shells, stl};
use crate::base::digest::Digest;
use crate::base::words::{counted, rounded};
use crate::base::{files, limits};
use crate::exchange::Up;
use crate::exchange::import::Imported;
use crate::exchange::import::error::{ImportError, Result};
use crate::exchange::import::imported::text_tags;
use crate::geometry::Bounds;
use crate::shape::{Geometry, Identity, Item, Keyed, Materials};
use glam::{DAffine3, DMat3};
use std::path::Path;

const ENDINGS: &[&str] = &["obj", "stl", "ply", "gltf", "glb"];

/// The names of the files that a mesh file needs beside it.
pub fn companions(bytes: &[u8], ending: &str) -> Vec<String> {
    match ending {
        "obj" => obj::libraries(bytes),
        "mtl" => obj::picture_names(bytes),
        "gltf" | "glb" => gltf::companions(bytes),
        _ => Vec::new(),
    }
}

/// A mesh's `companions`, followed by the pictures that its material libraries name, all from the mesh's folder.
pub fn with_pictures(mut names: Vec<String>, mut named_in: impl FnMut(&str) -> Vec<String>) -> Vec<String> {
    let mut pictures = Vec::new();
    for library in names.iter().filter(|name| files::has_ending(Path::new(name), "mtl")) {
        pictures.extend(named_in(library).iter().flat_map(|picture| obj::picture_places(library, picture)));
    }
    names.append(&mut pictures);
    names
}

/// `key` stands for the file and the options.
pub fn read_mesh(bytes: Vec<u8>, ending: &str, options: &MeshOptions, key: Digest) -> Result<Imported> {
    let Scene { soups, instances, mut skipped, warning, doubtful_encoding } = match ending {
        "obj" => obj::read(&bytes, options)?,
        "stl" => stl::read(&bytes, options)?,
        "ply" => ply::read(&bytes, options)?,
        "gltf" | "glb" => gltf::read(&bytes, options)?,
        _ => return Err(ImportError::UnknownEnding(ENDINGS)),
    };
    drop(bytes);
    limits::TRIANGLES.check(soups.iter().map(|soup| soup.triangles.len()).sum())?;
    let metres = 1.0 / options.unit.unwrap_or_default().per_metre();
    let turn = options.up.unwrap_or(if ending == "stl" { Up::Z } else { Up::Y }).axes().transpose();
    let into_world = DAffine3::from_mat3(turn * metres);
    let mut imported = Imported::default();
    let mut open_edges = 0;
    let mut pieces = Vec::new();
    for (index, mut soup) in soups.into_iter().enumerate() {
        for point in &mut soup.positions {
            *point = into_world.transform_point3(*point);
        }
        if turn != DMat3::IDENTITY {
            for vertex in &mut soup.vertices {
                vertex.normal = turn.as_mat3() * vertex.normal;
            }
        }
        if !soup.positions.iter().all(|point| point.is_finite()) {
            return Err(ImportError::Refused("one of its coordinates is not a finite number".to_owned()));
        }
        limits::COORDINATE.check(Bounds::of(soup.positions.iter().copied()).reach() as usize)?;
        let classified = shells::classify(soup, options.weld, &mut skipped);
        open_edges += classified.open_edges;
        let item = |(number, piece): (usize, shells::Piece)| {
            let geometry = Geometry::Mesh(Keyed::new(Digest::of(&(key, index, number)), piece.mesh));
            let item = Item { geometry, materials: Materials::new(piece.materials), ..Item::default() };
            (piece.name, piece.parent, item)
        };
        pieces.push(classified.pieces.into_iter().enumerate().map(item).collect::<Vec<_>>());
    }
    for (number, Instance { soup, matrix, name, parents }) in instances.iter().enumerate() {
        limits::ITEMS.check(imported.items.len() + pieces[*soup].len())?;
        for (index, (own_name, own_parent, item)) in pieces[*soup].iter().enumerate() {
            let name = if name.is_empty() { own_name } else { name };
            let parents = if parents.is_empty() { own_parent } else { parents };
            let tags = text_tags([("name", name), ("parents", parents)]);
            let identity = Identity::default().child(number).child(index);
            match (Item { tags, identity, ..item.clone() })
                .placed(into_world * *matrix * into_world.inverse())
            {
                Ok(item) if item.frame.is_finite() => imported.items.push(item),
                _ => skipped.add("flattened or misplaced node", 1),
            }
        }
    }
    let size = imported
        .items
        .iter()
        .fold(Bounds::EMPTY, |all, item| all.union(item.rough_bounds()))
        .size()
        .max_element();
    let is_doubtful = options.unit.is_none() && !ending.starts_with("gl") && size > 500.0;
    imported.warnings.extend(warning);
    imported.warn_of_letters(doubtful_encoding);
    if imported.items.is_empty() {
        imported.warnings.push("the file holds no faces".to_owned());
    }
    if is_doubtful {
        let size = rounded(size, 0);
        imported
            .warnings
            .push(format!("the format has no unit, and in metres this is {size} m across; set `unit`"));
    }
    if open_edges > 0 {
        let edges = counted(open_edges, "open edge");
        imported
            .warnings
            .push(format!("it has {edges}, so not all of it is solid; if they are cracks, raise `weld`"));
    }
    imported.warnings.extend(skipped.warning());
    Ok(imported)
}
