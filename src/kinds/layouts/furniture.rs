//! Spaces with their furniture.

use super::openings;
use crate::base::digest::Digest;
use crate::base::memo::Memoised;
use crate::base::words::Unknown;
use crate::geometry::query::silhouette::silhouette;
use crate::geometry::{Bounds, GeometryError, Plane};
use crate::kinds::floors;
use crate::node::{Call, Context, NodeError, Result, Spec, Tag, node};
use crate::planning::furniture::{self, Catalogue, Furnished, Model, Placed, Serves};
use crate::planning::pose::Pose;
use crate::planning::rooms::Purpose;
use crate::planning::shapes::tightest_size;
use crate::shape::{Class, ElementPart, Geometry, Identity, Item, Record, Scalar, Shapes, Tags, seen_from};
use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub fn spec() -> Spec {
    FurnitureInputs::spec("Buildings")
}

node! {
    /// Puts pieces from a catalogue into each space, by the start of its name. The bundled `furnish` calls it with the usual catalogue.
    Each "place_furniture" ["arrange furniture"] => place_furniture;
    struct FurnitureInputs<'a> {
        /// Spaces from `partitions`, or plan regions. Each is named by its tag `room`, or else `name`, `use` or `part`.
        shapes: &'a Item = shapes(),
        /// Doors, windows, and whatever else stands in the rooms. With no door there, it keeps clear of where `partitions` would put them.
        avoid: &'a Shapes = optional_shapes().unkeyed(),
        /// Solids, each tagged `piece` with the name of its model, and with its front toward +Z. It must have every model.
        catalogue: &'a Shapes = optional_shapes().unkeyed(),
        /// Likewise. These take the place of those of their names in the catalogue.
        pieces: &'a Shapes = optional_shapes().unkeyed(),
    }
    reads {
        room: Tag,
        name: Tag,
        r#use: Tag,
        part: Tag,
        flat: Tag,
        piece: Tag,
    }
    outputs FurnitureOutput {
        /// An element for each piece, with its room's tags and `piece`.
        Shapes: Shapes,
        /// The spaces that have no place for something that they need.
        Rest: Shapes,
    }
}

/// What is worked out once for all the spaces.
struct Stock {
    /// For each model, its parts about the middle of its foot. Each is a part of an element already.
    parts: Vec<Vec<Item>>,
    catalogue: Catalogue,
    /// By home, what its living room is used for besides.
    serves: FxHashMap<Digest, Serves>,
}

#[derive(Clone)]
struct Known(Arc<Furnished>);

impl Memoised for Known {
    fn claim_bytes(&self) -> usize {
        size_of::<Furnished>() + self.0.pieces.len() * size_of::<Placed>()
    }
}

impl FurnitureInputs<'_> {
    fn purpose_of(&self, space: &Item) -> Purpose {
        let mut names =
            [self.room, self.name, self.r#use, self.part].into_iter().filter_map(|tag| tag.of(space));
        names
            .find(|name| *name != Scalar::EMPTY)
            .map_or(Purpose::Other, |name| Purpose::of(&name.to_string()))
    }

    /// It stands for the flat that a space is in, or else its building.
    fn home_of(&self, space: &Item) -> Digest {
        Digest::of(&(space.storey.as_ref().map(|storey| storey.building), self.flat.of(space)))
    }

    /// The items of a list, by their models.
    fn sorted(&self, input: &str, list: &Shapes) -> Result<Vec<Vec<Item>>> {
        let mut by_model = vec![Vec::new(); Model::ALL.len()];
        for (index, item) in list.iter().enumerate() {
            let name = self.piece.of(&item).unwrap_or(Scalar::EMPTY).to_string();
            let names = || Model::ALL.iter().map(|model| model.name());
            let model = names().position(|own| own.eq_ignore_ascii_case(&name));
            let unknown = || {
                NodeError::from(Unknown::new("piece", &name, names())).in_item(index, &item).in_input(input)
            };
            if !matches!(item.geometry, Geometry::Mesh(_)) {
                return Err(NodeError::wrong_item(input, "a solid", &item));
            }
            by_model[model.ok_or_else(unknown)?].push(item);
        }
        Ok(by_model)
    }

    fn stock(&self, rooms: Vec<(Digest, Purpose)>) -> Result<Stock> {
        let mut stock =
            Stock { parts: Vec::new(), catalogue: Catalogue(Vec::new()), serves: FxHashMap::default() };
        let lists =
            self.sorted("pieces", self.pieces)?.into_iter().zip(self.sorted("catalogue", self.catalogue)?);
        for (model, (own, usual)) in Model::ALL.iter().zip(lists) {
            let parts = if own.is_empty() { usual } else { own };
            let bounds =
                |part: &Item| part.geometry.bounds_under(|point| part.matrix().transform_point3(point));
            let bounds = parts.iter().map(bounds).fold(Bounds::EMPTY, Bounds::union);
            if bounds.is_empty() {
                return Err(NodeError::Other(format!("it has no `{}`", model.name())).in_input("catalogue"));
            }
            let to_origin = DAffine3::from_translation(-bounds.centre().with_y(bounds.min.y));
            let as_part = |(index, part): (usize, Item)| {
                let frame = to_origin * part.frame;
                let foot = seen_from(&frame, &DAffine3::IDENTITY).translation;
                let record = Record::new(Some(Class::Furniture), model.title().into(), Some(foot));
                Item {
                    frame,
                    element: Some(ElementPart::new(record, Identity::default(), Identity::numbered(index))),
                    ..part
                }
            };
            stock.parts.push(parts.into_iter().enumerate().map(as_part).collect());
            stock.catalogue.0.push(bounds.size());
        }
        for (home, purpose) in rooms {
            let serves = stock.serves.entry(home).or_insert(Serves { cooking: true, eating: true });
            serves.cooking &= purpose != Purpose::Kitchen;
            serves.eating &= purpose != Purpose::Dining;
        }
        Ok(stock)
    }
}

fn place_furniture(cx: &mut Context, inputs: FurnitureInputs) -> Result {
    let space = inputs.shapes;
    let purpose = inputs.purpose_of(space);
    let is_plan = space.geometry.region().is_some_and(|region| region.plane == Plane::Plan);
    if !is_plan && (space.solid().is_none() || space.class().is_some_and(|class| class != Class::Space)) {
        return Err(NodeError::wrong_item(
            "shapes",
            "one of the `spaces` of `partitions`, or a plan region",
            space,
        ));
    }
    if matches!(purpose, Purpose::Other) || purpose.is_shaft() {
        return Ok(());
    }
    let row = |call: Call| Some((inputs.home_of(call.item), inputs.purpose_of(call.item)));
    let stock: &Result<Stock> = cx.survey(row, |rooms| inputs.stock(rooms));
    let stock = stock.as_ref().map_err(Clone::clone)?;
    let serves = stock.serves.get(&inputs.home_of(space)).copied().unwrap_or_default();

    let frame = floors::level_frame(space);
    let matrix = space.matrix_in(&frame);
    let outline: Geometry = cx.remember(&(&space.geometry, matrix), |_| {
        let plan = silhouette(space.geometry.surface().zip(Some(matrix)), Plane::Plan)?;
        Ok(plan.ok_or(GeometryError::NoArea)?.straightened().into())
    })?;
    let plan = outline.region().ok_or(GeometryError::NoArea)?;
    let pose = Pose::of(plan);
    let room = openings::room(space, (plan, &frame, pose), inputs.avoid)?;
    let key = (&room, (purpose as u8, [serves.cooking, serves.eating]), &stock.catalogue.0);
    let Known(furnished) = cx.remember(&key, |_| {
        Ok(Known(Arc::new(furniture::furnish(&room, purpose, serves, &stock.catalogue))))
    })?;

    if !furnished.missing.is_empty() {
        let size = tightest_size(plan);
        let missing = furnished.missing.join(" or a ");
        cx.warn(format_args!("there is no place for a {missing} in {:.2} by {:.2} m, clear of the doors and windows; the room goes to `rest`", size[1], size[0]));
        cx.emit_to(FurnitureOutput::Rest, space.clone())?;
    }
    cx.announce(furnished.pieces.len())?;
    let bare = Item { element: None, ..space.holding(Geometry::None) };
    for (index, &Placed { model, centre, facing }) in furnished.pieces.iter().enumerate() {
        let front = Plane::Plan.lift(pose.0.transform_vector2(facing));
        let place = frame
            * DAffine3::from_cols(
                DVec3::Y.cross(front),
                DVec3::Y,
                front,
                Plane::Plan.lift(pose.placed(centre)),
            );
        let namesakes = furnished.pieces[..index].iter().filter(|other| other.model == model).count();
        let piece = bare.child(0, Geometry::None, place, &Tags::from([("piece", model.piece().into())]));
        let piece = piece.known_as(&bare, Identity::of(&(model.name(), namesakes)));
        for (number, part) in stock.parts[model as usize].iter().enumerate() {
            cx.emit(Item {
                stretch: part.stretch.clone(),
                materials: part.materials.clone(),
                element: part
                    .element
                    .as_ref()
                    .map(|element| element.copy((piece.identity, cx.setting.lineage.label))),
                ..piece.child(number, part.geometry.clone(), place * part.frame, &Tags::default())
            })?;
        }
    }
    Ok(())
}
