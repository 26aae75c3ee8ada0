//! The named things that a file holds.

use super::error::ExportError;
use super::format::Format;
use super::game_engine::GameEngine;
use super::joining::{Drawn, by_material, joined, meshes};
use super::names::{self, told_apart};
use super::options::{Grouping, Options};
use super::textured::lay_textures;
use crate::base::digest::Digest;
use crate::base::limits;
use crate::base::words::counted;
use crate::exchange::assets::{
    Description, ExportCache, Found, Look, Selection, Sorted, collider_material, painted,
};
use crate::geometry::GeometryError;
use crate::shape::{Identity, Item};
use glam::{DAffine3, DVec3};
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Object {
    /// Not yet escaped: it holds whatever the user typed.
    pub name: String,
    /// It is a bare frame if the object is an empty node. Its placement is the object's, within its parent.
    pub drawn: Drawn,
    pub role: Role,
    /// Only a GLB has any.
    pub children: Vec<Object>,
}

#[derive(PartialEq)]
pub enum Role {
    /// An item of this output.
    Loose(SmolStr),
    /// All of an output, or of a material.
    Whole,
    /// An asset or something within one. Its origin means something, and so do its tags.
    Pivot,
}

/// The meshes of an asset, at the origin.
pub struct Meshes {
    pub full: Drawn,
    pub levels: Vec<Drawn>,
    colliders: Vec<Drawn>,
    has_convex_colliders: bool,
}

/// One copy of an asset.
pub struct Placement<'a> {
    pub found: &'a Found,
    pub description: Arc<Description>,
    /// No other copy has it.
    pub name: String,
}

impl Object {
    pub fn pivot(name: String, drawn: Drawn) -> Self {
        Self { name, drawn, role: Role::Pivot, children: Vec::new() }
    }

    /// It, and its children.
    pub fn family(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.children)
    }
}

/// The materials of some objects.
pub fn looks(objects: &[Object]) -> Vec<Look> {
    let drawn = objects.iter().flat_map(Object::family).map(|own| &own.drawn);
    Look::distinct(drawn.map(|drawn| (&drawn.item, drawn.first_two_sided)))
}

/// Everything that one file holds.
pub fn all(
    sorted: &Sorted,
    format: Format,
    options: Options,
    cache: &ExportCache,
    warnings: &mut Vec<String>,
) -> Result<Vec<Object>, ExportError> {
    let outputs = read(&sorted.loose, format)?;
    let whole = |name: String, items: &[Item]| {
        let drawn = joined(items, Digest::of(&name))?;
        Ok(Object { name, drawn, role: Role::Whole, children: Vec::new() })
    };
    match options.grouping {
        Grouping::Item => {
            let mut objects = assets(&copies(sorted, options, cache)?, format, options)?;
            objects.extend(loose(outputs, format, options, &objects));
            Ok(objects)
        }
        Grouping::Output => {
            let with_faces = outputs.iter().filter(|(_, items)| meshes(items).next().is_some());
            with_faces.map(|(name, items)| whole(name.to_string(), items)).collect()
        }
        Grouping::Material => {
            let items: Vec<Item> = outputs.into_iter().flat_map(|(_, items)| items).collect();
            let (sets, opened) = by_material(&items);
            if opened > 0 {
                let solids = counted(opened, "solid");
                warnings.push(format!(
                    "merging by material took apart {solids} of several paints, so not every mesh is closed"
                ));
            }
            let names = names::of_materials(&Vec::from_iter(sets.iter().map(|set| set.0)), str::to_owned);
            names.into_iter().zip(&sets).map(|(name, (_, items))| whole(name, items)).collect()
        }
    }
}

/// The items of each output, with their UVs if the format has any.
pub fn read(
    outputs: &[(SmolStr, Selection)],
    format: Format,
) -> Result<Vec<(SmolStr, Vec<Item>)>, ExportError> {
    let mut outputs: Vec<_> =
        outputs.iter().map(|(name, selection)| (name.clone(), selection.items())).collect();
    if format.has_uvs() {
        lay_textures(outputs.iter_mut().flat_map(|(_, items)| items))?;
    }
    Ok(outputs)
}

/// An object for each item. It is named by its tag `name`, or else by its output and its identity, unlike any of `others`.
pub fn loose(
    outputs: Vec<(SmolStr, Vec<Item>)>,
    format: Format,
    options: Options,
    others: &[Object],
) -> Vec<Object> {
    let taken: FxHashSet<String> = others.iter().map(|other| other.name.to_lowercase()).collect();
    let mut all = Vec::new();
    for (output, items) in outputs {
        // In a GLB, the output has a node of its own.
        let is_whole_output = items.len() == 1 && format != Format::Glb;
        all.extend(items.into_iter().map(|item| (output.clone(), is_whole_output, item)));
    }
    let names = told_apart(&all, |(output, is_whole_output, item), tries| {
        let given = item.tags.get("name").map(|name| name.to_string()).filter(|name| !name.trim().is_empty());
        let is_named = given.is_some() || *is_whole_output;
        let stem = GameEngine::spelled(options.engine, given.as_deref().unwrap_or(output));
        match tries {
            0 if is_named && !taken.contains(&stem.to_lowercase()) => stem,
            0 | 1 => format!("{stem}.{}", item.identity.short()),
            _ => format!("{stem}.{}", item.identity.child(output).short()),
        }
    });
    let object = |((output, _, item), name): ((_, _, Item), _)| {
        let item = if item.geometry.surface().is_some() { item } else { right_handed(&item) };
        Object { name, drawn: item.into(), role: Role::Loose(output), children: Vec::new() }
    };
    all.into_iter().zip(names).map(object).collect()
}

/// Each copy with its description and its name. Those that would share a name each get their identity after it.
pub fn copies<'a>(
    sorted: &'a Sorted,
    options: Options,
    cache: &ExportCache,
) -> Result<Vec<Placement<'a>>, ExportError> {
    let names = told_apart(&sorted.assets, |found, tries| {
        with_identity(&GameEngine::spelled(options.engine, &found.asset.name), found.identity, tries)
    });
    let copy = |(found, name): (&'a Found, String)| {
        Ok(Placement { found, description: found.described(cache).map_err(failure(found))?, name })
    };
    sorted.assets.par_iter().zip(names).map(copy).collect()
}

/// A name at some try of [`told_apart`].
pub fn with_identity(name: &str, identity: Identity, tries: usize) -> String {
    match tries {
        0 => name.to_owned(),
        1 => format!("{name}_{}", identity.short()),
        _ => format!("{name}_{}{}", identity.short(), identity.child(tries).short()),
    }
}

fn failure(found: &Found) -> impl Fn(GeometryError) -> ExportError {
    |cause| ExportError::Asset(found.asset.name.to_string(), cause)
}

/// The copies of each distinct asset.
pub fn by_form<'a>(copies: &'a [Placement<'a>]) -> Vec<Vec<&'a Placement<'a>>> {
    let mut forms = IndexMap::<Digest, Vec<&Placement>>::new();
    copies.iter().for_each(|copy| forms.entry(copy.description.form).or_default().push(copy));
    forms.into_values().collect()
}

fn assets(copies: &[Placement], format: Format, options: Options) -> Result<Vec<Object>, ExportError> {
    let has_levels = options.engine.is_some_and(GameEngine::reads_levels);
    let triangles = AtomicUsize::new(0);
    let made = |copy: &Placement| {
        let own = Meshes::of(copy, format, options.engine, has_levels)?;
        let count = own.full.item.geometry.surface().map_or(0, |mesh| mesh.triangles.len());
        limits::TRIANGLES.check(count + triangles.fetch_add(count, Relaxed))?;
        Ok((copy.description.form, own))
    };
    let meshes: FxHashMap<Digest, Meshes> =
        by_form(copies).into_par_iter().map(|equal| made(equal[0])).collect::<Result<_, ExportError>>()?;
    let object = |Placement { description, name, .. }: &Placement| {
        let mut asset = meshes[&description.form].object(name, &description.pivot, options.engine);
        asset.children.extend(frames(
            &description.frames,
            (copies.len() > 1).then_some(name),
            options.engine,
        ));
        asset
    };
    Ok(copies.iter().map(object).collect())
}

impl Meshes {
    /// It has colliders only for an engine.
    pub fn of(
        copy: &Placement,
        format: Format,
        engine: Option<GameEngine>,
        has_levels: bool,
    ) -> Result<Self, ExportError> {
        let failed = failure(copy.found);
        let form = copy.found.form().map_err(&failed)?;
        let join = |role: &str, number: usize, mut items: Vec<Item>| {
            if format.has_uvs() {
                lay_textures(&mut items)?;
            }
            joined(&items, Digest::of(&(copy.description.form, role, number)))
        };
        let levels = if has_levels { form.levels().map_err(&failed)? } else { Vec::new() };
        let levels = levels
            .into_iter()
            .enumerate()
            .map(|(number, items)| join("level", number, items))
            .collect::<Result<_, _>>()?;
        let collider = if engine.is_some() { form.collider().map_err(&failed)? } else { None };
        let has_convex_colliders = collider.as_ref().is_some_and(|collider| collider.is_convex);
        let colliders = match collider {
            Some(own) if engine.is_some_and(GameEngine::needs_convex_colliders) => {
                own.convex_pieces().map_err(&failed)?.into_iter().map(|piece| vec![piece]).collect()
            }
            other => Vec::from_iter(other.map(|own| own.solids)),
        };
        let colliders = colliders
            .into_iter()
            .enumerate()
            .map(|(number, solids)| join("collider", number, painted(solids, collider_material())))
            .collect::<Result<_, _>>()?;
        Ok(Self { full: join("full", 0, form.items)?, levels, colliders, has_convex_colliders })
    }

    /// The asset at a pivot, which also gives its tags.
    pub fn object(&self, name: &str, pivot: &Item, engine: Option<GameEngine>) -> Object {
        let mut own = self.full.clone();
        let mut children = Vec::new();
        if engine.is_some_and(GameEngine::reads_levels) && !self.levels.is_empty() {
            let levels = [&self.full].into_iter().chain(&self.levels).enumerate();
            children.extend(
                levels.map(|(number, level)| {
                    Object::pivot(GameEngine::level_name(name, number), level.clone())
                }),
            );
            own = Item::default().into();
        }
        if let Some(engine) = engine {
            for (number, collider) in self.colliders.iter().enumerate() {
                children.push(Object::pivot(
                    engine.collider_name(name, number, self.has_convex_colliders),
                    collider.clone(),
                ));
            }
        }
        own.item =
            Item { frame: pivot.frame, stretch: pivot.stretch.clone(), tags: pivot.tags.clone(), ..own.item };
        Object { children, ..Object::pivot(name.to_owned(), own) }
    }
}

/// The empty nodes within an asset. In a file of several assets, their names start with that of their `owner`.
pub fn frames(frames: &[Item], owner: Option<&str>, engine: Option<GameEngine>) -> Vec<Object> {
    let names = told_apart(frames, |frame, tries| {
        let own = match frame.tags.get("name") {
            Some(given) => {
                with_identity(&GameEngine::spelled(engine, &given.to_string()), frame.identity, tries)
            }
            None => with_identity("frame", frame.identity, tries + 1),
        };
        owner.map_or(own.clone(), |owner| format!("{owner}.{own}"))
    });
    frames.iter().zip(names).map(|(frame, name)| Object::pivot(name, right_handed(frame).into())).collect()
}

/// A bare frame that does not mirror what is attached to it. Its Y and its Z stay.
fn right_handed(frame: &Item) -> Item {
    let mirror = DAffine3::from_scale(DVec3::new(frame.frame.matrix3.determinant().signum(), 1.0, 1.0));
    Item { frame: frame.frame * mirror, ..frame.clone() }
}
