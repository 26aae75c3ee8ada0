//! glTF 2.0, as JSON or as GLB: the meshes of its scene, where its nodes put them, with their materials.
//!
//! [`file`](mod@file) opens it, [`buffers`] gives its numbers, [`nodes`] its hierarchy, [`mesh`] its triangles,
//! [`materials`] its paints, and [`textures`] their pictures.

mod buffers;
mod file;
mod materials;
mod mesh;
mod nodes;
mod textures;

use super::options::MeshOptions;
use super::soup::{Instance, Scene};
use crate::base::limits;
use crate::exchange::import::error::{Result, guarded};
use buffers::Buffers;
use file::{FORMAT, File, fault};
use glam::DAffine3;
use materials::Paint;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

/// A line of ancestors' names stops growing at this many bytes.
const LONGEST_LINEAGE: usize = 1000;

pub fn companions(bytes: &[u8]) -> Vec<String> {
    let Ok(file) = File::open(bytes) else { return Vec::new() };
    buffers::file_names(&file.document).into_iter().chain(file.catalogue.file_names()).collect()
}

pub fn read(bytes: &[u8], options: &MeshOptions) -> Result<Scene> {
    let file = File::open(bytes)?;
    let buffers = Buffers::load(&file.document, file.binary, options)?;
    let mut scene = Scene {
        skipped: file.skipped.clone(),
        doubtful_encoding: file.doubtful_encoding,
        ..Scene::default()
    };
    let mut loader =
        textures::Loader::new(&file.catalogue, &file.document, &buffers, options, &mut scene.skipped);
    let paints: Vec<Paint> = file.materials.iter().map(|material| material.paint(&mut loader)).collect();
    guarded(FORMAT, || gather(&file, &buffers, &paints, scene))
}

/// Walks the hierarchy, with one soup for each mesh in each of its morphed forms.
fn gather(file: &File, buffers: &Buffers, paints: &[Paint], mut scene: Scene) -> Result<Scene> {
    let mut soup_of = FxHashMap::default();
    let mut is_seen = vec![false; file.nodes.len()];
    let mut pending: Vec<_> =
        file.roots.iter().rev().map(|&root| (root, DAffine3::IDENTITY, SmolStr::default(), true)).collect();
    while let Some((index, outer, parents, is_in_view)) = pending.pop() {
        let node = file.nodes.get(index).ok_or_else(|| fault(format!("there is no node {index}")))?;
        if std::mem::replace(&mut is_seen[index], true) {
            return Err(fault(format!("node {index} has two parents")));
        }
        let matrix = outer * node.matrix();
        let is_visible = is_in_view && node.is_visible();
        let name = SmolStr::new(node.name.as_deref().unwrap_or_default());
        scene.skipped.add("light", usize::from(node.has_light()));
        scene.skipped.add("hidden mesh", usize::from(node.mesh.is_some() && !is_visible));
        if let Some(mesh) = node.mesh.filter(|_| is_visible) {
            let mesh =
                file.document.meshes().nth(mesh).ok_or_else(|| fault(format!("there is no mesh {mesh}")))?;
            let weights = node.weights.as_deref().or(mesh.weights()).unwrap_or_default();
            let form: Vec<u32> = weights.iter().map(|weight| weight.to_bits()).collect();
            let soup = *soup_of.entry((mesh.index(), form)).or_insert(scene.soups.len());
            if soup == scene.soups.len() {
                scene.soups.push(mesh::soup(&mesh, weights, buffers, paints, &mut scene.skipped)?);
                limits::TRIANGLES.check(scene.soups[soup].triangles.len())?;
            }
            for copy in node.copies(&file.document, buffers)? {
                let instance =
                    Instance { soup, matrix: matrix * copy, name: name.clone(), parents: parents.clone() };
                scene.instances.push(instance);
            }
            limits::ITEMS.check(scene.instances.len())?;
        }
        let lineage = if parents.len() > LONGEST_LINEAGE {
            parents
        } else {
            format_smolstr!("{parents}/{name}").trim_matches('/').into()
        };
        pending.extend(node.children.iter().rev().map(|&child| (child, matrix, lineage.clone(), is_visible)));
    }
    Ok(scene)
}
