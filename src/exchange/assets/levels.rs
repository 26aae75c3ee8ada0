//! An asset's lighter levels.
//!
//! Collapsing edges would crumple a building, so each of its levels is put together anew from its exterior:
//!
//! | Level | Is |
//! |---|---|
//! | The shell | Its walls and roofs as they are, with a pane in each opening |
//! | The glazed mass | Its mass and its roofs, with the panes and the trim laid flat on them |
//! | The mass | Its mass and its roofs, and whatever else stands on the skyline |
//!
//! Whatever is no building, such as a rock or the ground, is simplified.

use super::exterior::{Exterior, Seen, is_building};
use super::extras::{Extra, clumps, with_extras};
use super::outline::outline;
use super::panes::Pane;
use super::stand_ins::*;
use crate::geometry::Result;
use crate::geometry::finish::Borders;
use crate::shape::Item;

/// Each level has at most this share of the triangles of the one before, as far as it can.
const LIGHTER: usize = 4;

/// The last level of a building has no more triangles.
const MASS_TRIANGLES: usize = 200;

/// How far the surfaces of the first level of a building may move, in metres.
const SHELL_ERROR: f64 = 0.02;

/// In a shell, a stilt has about so many triangles.
const SUPPORT_TRIANGLES: usize = 20;

/// Trim that is laid flat is no wider than this, in metres.
const WIDEST_TRIM: f64 = 0.3;

/// One for each entry of `is_wanted`, from the first level to the last.
pub fn lighter(items: &[Item], is_wanted: &[bool]) -> Result<Vec<Option<Vec<Item>>>> {
    if !is_wanted.contains(&true) {
        return Ok(vec![None; is_wanted.len()]);
    }
    let exterior = if is_building(items) { Some(Exterior::of(items)?) } else { None };
    let count = is_wanted.len();
    let mut levels: Vec<Option<Vec<Item>>> = Vec::new();
    for (number, &is_wanted) in (1..).zip(is_wanted) {
        let budget = all_triangles(items) / LIGHTER.pow(number as u32);
        let level = match &exterior {
            _ if !is_wanted => None,
            None => Some(all_simplified(items, number)?),
            Some(exterior) if number == count => Some(mass(exterior)?),
            Some(exterior) if number == count - 1 && number > 1 => Some(glazed_mass(exterior, budget)?),
            Some(exterior) => Some(shell(exterior, budget, SHELL_ERROR * number as f64)?),
        };
        let before = levels.iter().rev().find_map(Option::as_deref).unwrap_or(items);
        let is_lighter = |own: &[Item]| (1..=all_triangles(before)).contains(&all_triangles(own));
        levels.push(level.map(|own| if is_lighter(&own) { own } else { before.to_vec() }));
    }
    Ok(levels)
}

/// The level of this number of what is no building. Specks go, and each other item is simplified.
fn all_simplified(items: &[Item], number: usize) -> Result<Vec<Item>> {
    let size = |item: &Item| item.own_bounds().size().length();
    let largest = items.iter().map(size).fold(0.0, f64::max);
    let speck = (bounds_of(items).size().length() / 100.0).min(largest / 8.0) * number as f64;
    let kept: Vec<&Item> = items.iter().filter(|item| size(item) >= speck).collect();
    each_shape_once(&kept, |item| {
        simplified(item, triangles(item) / LIGHTER.pow(number as u32), ANY_ERROR, borders_of(item))
    })
}

fn shell(exterior: &Exterior, budget: usize, error: f64) -> Result<Vec<Item>> {
    let seen: Vec<&Item> = exterior.parts.iter().map(|part| &part.item).collect();
    let light = each_shape_once(&seen, |item| without_needless_triangles(item, error))?;
    let mut level: Vec<Item> = exterior.panes.iter().map(|(pane, side)| pane.face(*side)).collect();
    let (mut supports, mut others) = (Vec::new(), Vec::new());
    for (part, item) in exterior.parts.iter().zip(light) {
        match part {
            _ if part.is_essential => level.push(item),
            _ if exterior.is_support(part) => {
                supports.push(simplified(&item, SUPPORT_TRIANGLES, 10.0 * error, Borders::Free)?)
            }
            _ => others.push((part, item)),
        }
    }
    if all_triangles(&level) > budget {
        return glazed_mass(exterior, budget);
    }
    level.extend(supports);
    let left = budget.saturating_sub(all_triangles(&level));
    // Columns and the like are made coarser before any is left out. They get two thirds of what is left.
    let (trim, stout): (Vec<_>, Vec<_>) = others.into_iter().partition(|(part, _)| is_trim(&part.item));
    let stout_items: Vec<&Item> = stout.iter().map(|(_, item)| item).collect();
    let share =
        2.0 / 3.0 * left as f64 / stout_items.iter().map(|item| triangles(item)).sum::<usize>() as f64;
    let coarser = each_shape_once(&stout_items, |item| {
        simplified(item, (share * triangles(item) as f64) as usize, 10.0 * error, borders_of(item))
    })?;
    let others = stout.iter().map(|(part, _)| *part).zip(coarser).chain(trim);
    with_extras(level, others.map(|(part, item)| Extra::standing_for(part, item)).collect(), budget)
}

fn glazed_mass(exterior: &Exterior, budget: usize) -> Result<Vec<Item>> {
    let for_mass = (budget.saturating_sub(2 * exterior.panes.len()) / 2).max(MASS_TRIANGLES);
    let mass = mass_with(exterior, for_mass, |_| true)?;
    let panes = exterior.panes.iter().filter_map(|(pane, side)| pane.face_on(&mass, Some(*side)));
    let flattened = |part: &Seen| {
        // A curved brace would become a sail.
        let is_narrow = |pane: &Pane| pane.area() < WIDEST_TRIM * part.item.own_bounds().size().length();
        let pane = Pane::of(&[&part.item]).filter(is_narrow)?;
        Some(Extra::standing_for(part, pane.face_on(&mass, None)?))
    };
    let trim = exterior.parts.iter().filter(|part| part.is_dominant_trim).filter_map(flattened).collect();
    with_extras(mass.iter().cloned().chain(panes).collect(), trim, budget)
}

fn mass(exterior: &Exterior) -> Result<Vec<Item>> {
    let top = exterior.mass.top().map_or(f64::NEG_INFINITY, |(top, _)| top);
    mass_with(exterior, MASS_TRIANGLES, |part| part.is_column() || part.item.rough_bounds().max.y > top + 0.1)
}

/// Its mass and its roofs, and as many of the other stout parts that are `wanted` as the budget allows.
fn mass_with(exterior: &Exterior, budget: usize, wanted: impl Fn(&Seen) -> bool) -> Result<Vec<Item>> {
    let is_wanted = |part: &&Seen| !part.is_essential && !is_trim(&part.item) && wanted(part);
    let others = exterior.parts.iter().filter(|part| is_wanted(part) || exterior.is_support(part));
    let (columns, others): (Vec<&Seen>, Vec<&Seen>) =
        others.partition(|part| part.is_column() || exterior.is_support(part));
    let mut extras = clumps(&others);
    extras.extend(clumps(&columns).into_iter().map(Extra::in_colonnade));
    // Detached buildings in one asset may each take the budget.
    let pieces = exterior.mass.pieces()?;
    let kept_back = extras.iter().map(Extra::triangles).sum::<usize>().min(budget * pieces / 10);
    let level = outline(exterior, budget * pieces - kept_back)?;
    let budget = budget.max(all_triangles(&level) + kept_back);
    with_extras(level, extras, budget)
}
