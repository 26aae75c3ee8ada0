//! A file for each distinct asset, and a layout that says where its copies stand.
//!
//! A file whose bytes would not change is left alone, so that an engine imports again only what has. With a cache
//! that has seen the last export, such a file is not even made.

use super::baking::Tinting;
use super::error::ExportError;
use super::format::Format;
use super::game_engine::GameEngine;
use super::glb::{self, Layout, Pictures};
use super::names::told_apart;
use super::objects::{self, Meshes, Object, Placement, with_identity};
use super::options::{Exported, Options, Provenance};
use super::palette::{Palette, picture_file};
use super::{precision, writers};
use crate::base::digest::{Digest, Digester};
use crate::base::sources::{Stamp, stamp};
use crate::base::{files, memory};
use crate::exchange::assets::{ExportCache, Look, Selection, Sorted, collider_material, looks_of};
use crate::shape::{Identity, Item, MOST_LEVELS, Tags};
use indexmap::IndexMap;
use rayon::prelude::*;
use smol_str::SmolStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// It stands for an asset's name in that of a file.
pub const PLACEHOLDER: &str = "{asset}";

/// It takes the place of an asset's name in that of the layout's file.
const LAYOUT: &str = "layout";

/// The folder of the pictures, which all the assets share.
const TEXTURES: &str = "textures";

/// The tag of a node of the layout that names its asset's file.
const FILE_TAG: &str = "asset";

pub fn is_kit(path: &Path) -> bool {
    path.to_string_lossy().contains(PLACEHOLDER)
}

/// The file that an export to this path always writes: the layout of a kit, or else the path itself.
pub fn main_file(path: &Path) -> PathBuf {
    if is_kit(path) { path.to_string_lossy().replace(PLACEHOLDER, LAYOUT).into() } else { path.to_owned() }
}

struct Kit<'a> {
    folder: &'a Path,
    /// The name of a file, with the placeholder in it.
    template: String,
    options: Options,
    palette: Palette,
    provenance: &'a Provenance,
    cache: &'a ExportCache,
}

/// What one file holds.
enum Content<'a> {
    /// The asset of which these are the copies. The first gives it its name.
    Asset(Vec<&'a Placement<'a>>),
    /// The items of an output that are in no asset, where they stand.
    Output(&'a (SmolStr, Selection), Arc<Loose>),
}

/// What is needed of an output's loose items once their file has been written.
struct Loose {
    looks: Vec<Look>,
    frames: Vec<Item>,
}

/// What an export has left on disk for one [`Content`].
struct OnDisk {
    files: Vec<(PathBuf, Stamp)>,
    /// The most that `f32` moves a point.
    rounding_error: f64,
}

/// The cache's memory of the files of one [`Content`], from one export to the next.
#[derive(Default)]
struct Receipt(Mutex<Option<OnDisk>>);

/// A file that has yet to be written.
struct Glb {
    path: PathBuf,
    bytes: Vec<u8>,
    rounding_error: f64,
}

pub fn save(
    sorted: &Sorted,
    path: &Path,
    options: Options,
    provenance: &Provenance,
    cache: &ExportCache,
) -> Result<Exported, ExportError> {
    let folder = path.parent().unwrap_or(Path::new(""));
    if is_kit(folder) {
        return Err(ExportError::AssetInFolder);
    }
    let copies = objects::copies(sorted, options, cache)?;
    let (contents, frames) = contents(sorted, &copies, cache);
    if contents.is_empty() {
        return Err(ExportError::Empty);
    }
    let collider = Look::of(&collider_material(), false);
    let looks = contents.iter().flat_map(Content::looks).chain([&collider]);
    let palette =
        Palette::new(looks, Tinting::Reliable, |name| GameEngine::spelled(options.engine, name), cache);
    let template = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let kit = Kit { folder, template, options, palette, provenance, cache };
    let names = kit.names(&contents);

    kit.save_pictures()?;
    let named = contents.par_iter().zip(&names);
    let receipts: Vec<_> = named.clone().map(|(content, name)| kit.receipt(content, name)).collect();
    let outdated = named.zip(&receipts).filter(|(_, receipt)| !receipt.still_holds());
    let made = outdated.map(|((content, name), receipt)| Ok((kit.files_of(content, name)?, receipt)));
    let mut written = writers::write_all(made, |(files, receipt)| kit.save_files(files, receipt))?.concat();
    written.sort();
    let rounding_error = receipts.iter().map(|receipt| receipt.rounding_error()).fold(0.0, f64::max);

    // The layout goes last, so that whatever it names is there.
    let mut nodes = kit.layout(&contents, &names);
    nodes.extend(objects::loose(frames, Format::Glb, options, &nodes));
    let layout = kit.glb(LAYOUT, &nodes)?;
    if kit.replace(&layout.path, &layout.bytes)? {
        written.push(layout.path);
    }
    Ok(Exported { warnings: Vec::from_iter(precision::warning(rounding_error)), written })
}

/// With the bare frames of each output, which go into the layout.
fn contents<'a>(
    sorted: &'a Sorted,
    copies: &'a [Placement],
    cache: &ExportCache,
) -> (Vec<Content<'a>>, Vec<(SmolStr, Vec<Item>)>) {
    let mut contents = Vec::new();
    for mut equal in objects::by_form(copies) {
        // So `house_2` comes before `house_10`, and the name does not depend on the order of the items.
        equal.sort_by_key(|copy| (copy.found.asset.name.len(), &copy.found.asset.name, copy.found.identity));
        contents.push(Content::Asset(equal));
    }
    let mut frames = Vec::new();
    for output @ (name, selection) in &sorted.loose {
        let loose = cache.remember(Digest::of(&("loose", selection.key())), || {
            let mut items = selection.items();
            let looks = looks_of(&items);
            items.retain(|item| item.geometry.surface().is_none());
            items.shrink_to_fit();
            let bytes = memory::of_vec(&looks) + memory::of_vec(&items);
            (Loose { looks, frames: items }, bytes)
        });
        frames.push((name.clone(), loose.frames.clone()));
        if !loose.looks.is_empty() {
            contents.push(Content::Output(output, loose));
        }
    }
    (contents, frames)
}

impl Content<'_> {
    fn looks(&self) -> &[Look] {
        match self {
            Self::Asset(copies) => &copies[0].description.looks,
            Self::Output(_, loose) => &loose.looks,
        }
    }
}

impl Receipt {
    fn lock(&self) -> MutexGuard<'_, Option<OnDisk>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the files have been written, and have not been touched since.
    fn still_holds(&self) -> bool {
        self.lock()
            .as_ref()
            .is_some_and(|on_disk| on_disk.files.iter().all(|(path, old)| stamp(path) == *old))
    }

    fn rounding_error(&self) -> f64 {
        self.lock().as_ref().map_or(0.0, |on_disk| on_disk.rounding_error)
    }
}

impl Kit<'_> {
    fn file_name(&self, name: &str) -> String {
        self.template.replace(PLACEHOLDER, name)
    }

    /// For each, the name of its node, which is fit for that of a file too.
    fn names(&self, contents: &[Content]) -> Vec<String> {
        told_apart(contents, |content, tries| {
            let (given, identity) = match content {
                Content::Asset(copies) => (&copies[0].found.asset.name, copies[0].found.identity),
                Content::Output((output, _), _) => (output, Identity::of(output)),
            };
            let name = GameEngine::spelled(self.options.engine, &files::plain_name(given));
            let is_of_level = (1..=MOST_LEVELS)
                .any(|number| name.to_uppercase().ends_with(&GameEngine::level_name("", number)));
            let is_reserved =
                name.eq_ignore_ascii_case(LAYOUT) || (is_of_level && self.has_files_of_levels());
            with_identity(&name, identity, tries + usize::from(is_reserved))
        })
    }

    fn has_files_of_levels(&self) -> bool {
        self.options.engine.is_some_and(|engine| !engine.reads_levels())
    }

    fn save_pictures(&self) -> Result<(), ExportError> {
        let pictures = self.palette.paints().flat_map(|paint| paint.baked.pictures.all()).flatten();
        let distinct: IndexMap<Digest, _> = pictures.map(|picture| (picture.key, picture)).collect();
        Vec::from_iter(distinct.into_values()).into_par_iter().try_for_each(|picture| {
            let path = self.folder.join(TEXTURES).join(picture_file(picture));
            // Its name holds a digest of it.
            let is_there = stamp(&path).is_some_and(|(_, bytes)| bytes == picture.bytes.len() as u64);
            if is_there { Ok(()) } else { self.replace(&path, &picture.bytes).map(drop) }
        })
    }

    /// It is an empty one unless the last export has written the same content under this name.
    fn receipt(&self, content: &Content, name: &str) -> Arc<Receipt> {
        let Options { up, unit, engine, .. } = self.options;
        let mut key = Digester::default();
        key.add(&*self.folder.join(self.file_name(name)).to_string_lossy());
        key.add(&[up.map(|up| up as u8), Some(unit as u8), engine.map(|engine| engine as u8)]);
        content.looks().iter().for_each(|look| _ = key.add(&self.palette.paint(look.key).key));
        key.add(&match content {
            Content::Asset(copies) => {
                Digest::of(&(copies[0].description.form, &copies[0].description.frames))
            }
            Content::Output((_, selection), _) => selection.key(),
        });
        self.cache.remember(key.finish(), || (Receipt::default(), 256))
    }

    /// Gives the files that had to be written.
    fn save_files(&self, files: Vec<Glb>, receipt: &Receipt) -> Result<Vec<PathBuf>, ExportError> {
        let mut written = Vec::new();
        let mut on_disk = OnDisk { files: Vec::new(), rounding_error: 0.0 };
        for Glb { path, bytes, rounding_error } in files {
            if self.replace(&path, &bytes)? {
                written.push(path.clone());
            }
            on_disk.rounding_error = on_disk.rounding_error.max(rounding_error);
            on_disk.files.push((path.clone(), stamp(&path)));
        }
        *receipt.lock() = Some(on_disk);
        Ok(written)
    }

    /// An engine that does not read levels from one file gets a file for each.
    fn files_of(&self, content: &Content, name: &str) -> Result<Vec<Glb>, ExportError> {
        let engine = self.options.engine;
        match content {
            Content::Asset(copies) => {
                let meshes = Meshes::of(copies[0], Format::Glb, engine, engine.is_some())?;
                let mut asset = meshes.object(name, &Item::default(), engine);
                asset.children.extend(objects::frames(&copies[0].description.frames, None, engine));
                let mut files = vec![self.glb(name, &[asset])?];
                if self.has_files_of_levels() {
                    for (number, level) in (1..).zip(meshes.levels) {
                        let name = GameEngine::level_name(name, number);
                        files.push(self.glb(&name, &[Object::pivot(name.clone(), level)])?);
                    }
                }
                Ok(files)
            }
            Content::Output(output, _) => {
                let mut read = objects::read(std::slice::from_ref(output), Format::Glb)?;
                read[0].1.retain(|item| item.geometry.surface().is_some());
                Ok(vec![self.glb(name, &objects::loose(read, Format::Glb, self.options, &[]))?])
            }
        }
    }

    /// An empty node for each copy of an asset, and one at the origin for each output's file.
    fn layout(&self, contents: &[Content], names: &[String]) -> Vec<Object> {
        let mut nodes = Vec::new();
        for (content, name) in contents.iter().zip(names) {
            let file = Tags::from([(FILE_TAG, self.file_name(name).as_str().into())]);
            let node = |name: &str, pivot: &Item| Object::pivot(name.to_owned(), pivot.tagged(&file).into());
            match content {
                Content::Asset(copies) => {
                    nodes.extend(copies.iter().map(|copy| node(&copy.name, &copy.description.pivot)))
                }
                Content::Output(..) => nodes.push(node(name, &Item::default())),
            }
        }
        // A file has been turned and scaled for its axes and its unit already, and must not be so twice.
        let into_file = self.options.into_file(Format::Glb);
        nodes.iter_mut().for_each(|node| node.drawn.item.frame *= into_file.inverse());
        nodes
    }

    fn glb(&self, name: &str, objects: &[Object]) -> Result<Glb, ExportError> {
        let path = self.folder.join(self.file_name(name));
        let layout = Layout::new(objects, self.options, &self.palette, Pictures::InFolder(TEXTURES))
            .crediting(self.provenance.project.credit);
        let mut bytes = Vec::with_capacity(layout.buffer_bytes() + (1 << 14));
        glb::write(&layout, &mut bytes).map_err(|cause| ExportError::Write(path.clone(), cause))?;
        Ok(Glb { path, bytes, rounding_error: layout.rounding_error })
    }

    /// Gives whether the file had to be written.
    fn replace(&self, path: &Path, bytes: &[u8]) -> Result<bool, ExportError> {
        let is_same = stamp(path).is_some_and(|(_, length)| length == bytes.len() as u64)
            && std::fs::read(path).is_ok_and(|old| old == bytes);
        let write = || -> io::Result<()> {
            files::refuse_if_source(path, &self.provenance.files)?;
            std::fs::create_dir_all(path.parent().unwrap_or(self.folder))?;
            files::replace(path, |file| file.write_all(bytes))
        };
        if !is_same {
            write().map_err(|cause| ExportError::Write(path.to_owned(), cause))?;
        }
        Ok(!is_same)
    }
}
