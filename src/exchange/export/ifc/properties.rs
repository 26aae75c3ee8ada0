//! Tags as properties, the standard's common properties, and base quantities. Elements whose sets are equal share them.

use super::classes::IfcClass;
use super::roles::{Property, Role};
use super::step::{LONGEST_LABEL, Real, Ref, Related, Step, entity, label, list, text};
use crate::base::digest::Digest;
use crate::exchange::takeoff::Element;
use crate::shape::{Class, Scalar};
use rustc_hash::FxHashMap;

/// Names that start with `Pset` belong to the standard.
const TAGS: &str = "Corbel_Tags";

#[derive(Default)]
pub struct Properties {
    /// By what they hold.
    sets: FxHashMap<Digest, Ref>,
    users: Related<(Ref, Digest)>,
}

#[derive(Clone, Copy)]
enum Measure {
    Length,
    Area,
    Volume,
}

impl Properties {
    pub fn add_tags(&mut self, step: &mut Step, product: Ref, element: &Element) {
        let is_writable = |value: &Scalar| !matches!(value, Scalar::Number(number) if !number.is_finite());
        let tags: Vec<_> = element.parts[0]
            .tags
            .iter()
            .filter(|(name, value)| !name.is_empty() && is_writable(value))
            .collect();
        if tags.is_empty() {
            return;
        }
        let key = Digest::of(&(TAGS, &tags));
        self.relate(product, key, || {
            let property = |(name, value): &(smol_str::SmolStr, Scalar)| {
                let value = match value {
                    Scalar::Number(number) => format!("IFCREAL({})", Real(*number)),
                    Scalar::Text(words) | Scalar::Numeral(words) => {
                        let kind = if words.chars().count() > LONGEST_LABEL { "IFCTEXT" } else { "IFCLABEL" };
                        format!("{kind}({})", text(words))
                    }
                };
                step.share(format_args!("IFCPROPERTYSINGLEVALUE({},$,{value},$)", label(name)))
            };
            let properties: Vec<Ref> = tags.iter().map(property).collect();
            entity!(step, "IFCPROPERTYSET({},'{TAGS}',$,{})", step.root(&key), list(&properties))
        });
    }

    /// `reference` is its type mark or the name of its type.
    pub fn add_common(&mut self, step: &mut Step, product: Ref, role: &Role, reference: &str) {
        if role.properties.is_empty() {
            return;
        }
        let value = |property: &Property| match property {
            Property::Flag(flag) => format!("IFCBOOLEAN(.{}.)", if *flag { 'T' } else { 'F' }),
            Property::Label(words) => format!("IFCLABEL({})", label(words)),
            Property::Number(measure, number) => format!("IFC{measure}MEASURE({})", Real::length(*number)),
        };
        let mut values = vec![("Reference", format!("IFCIDENTIFIER({})", label(reference)))];
        values.extend(role.properties.iter().map(|(name, property)| (*name, value(property))));
        let stem = role.class.stem;
        let key =
            Digest::of(&(stem, Vec::from_iter(values.iter().map(|(name, value)| (*name, value.as_str())))));
        self.relate(product, key, || {
            let property = |(name, value): &(&str, String)| {
                step.share(format_args!("IFCPROPERTYSINGLEVALUE('{name}',$,{value},$)"))
            };
            let properties: Vec<Ref> = values.iter().map(property).collect();
            entity!(step, "IFCPROPERTYSET({},'Pset_{stem}Common',$,{})", step.root(&key), list(&properties))
        });
    }

    /// `voided` is the volume of its openings.
    pub fn add_quantities(
        &mut self,
        step: &mut Step,
        product: Ref,
        element: &Element,
        class: IfcClass,
        voided: f64,
    ) {
        let mut quantities = quantities(element, voided);
        let name = class.quantities;
        // The standard's sets for flights and landings have no area of a whole surface.
        quantities.retain(|&(_, own, _)| own != "NetSurfaceArea" || !name.starts_with("Qto_"));
        let values: Vec<(&str, f64)> =
            quantities.iter().map(|&(_, name, value)| (name, Real::length(value).0)).collect();
        let key = Digest::of(&(name, &values));
        self.relate(product, key, || {
            let quantity = |&(measure, name, value): &(Measure, &str, f64)| {
                let kind = ["LENGTH", "AREA", "VOLUME"][measure as usize];
                step.share(format_args!("IFCQUANTITY{kind}('{name}',$,$,{},$)", Real::length(value.max(0.0))))
            };
            let quantities: Vec<Ref> = quantities.iter().map(quantity).collect();
            entity!(
                step,
                "IFCELEMENTQUANTITY({},'{name}',$,'BaseQuantities',{})",
                step.root(&key),
                list(&quantities)
            )
        });
    }

    fn relate(&mut self, product: Ref, key: Digest, write: impl FnOnce() -> Ref) {
        let set = *self.sets.entry(key).or_insert_with(write);
        self.users.entry((set, key)).or_default().push(product);
    }

    pub fn finish(self, step: &mut Step) {
        for ((set, key), users) in &self.users {
            entity!(
                step,
                "IFCRELDEFINESBYPROPERTIES({},$,$,{},{set})",
                step.root(&("defines", key)),
                list(users)
            );
        }
    }
}

fn quantities(element: &Element, voided: f64) -> Vec<(Measure, &'static str, f64)> {
    use Measure::{Area, Length, Volume};
    let size = &element.size;
    let volume: f64 = element.parts.iter().map(|part| part.volume()).sum();
    let filled = (element.volume_of_side() + voided) / size.thickness;
    let gross_area = if voided > 0.0 && size.thickness > 0.0 { filled.max(size.area) } else { size.area };
    let volumes = [(Volume, "NetVolume", volume), (Volume, "GrossVolume", volume + voided)];
    let mut quantities = match element.class {
        Some(Class::Wall) => vec![
            (Length, "Length", size.length),
            (Length, "Width", size.thickness),
            (Length, "Height", size.height()),
            (Area, "NetSideArea", size.area),
            (Area, "GrossSideArea", gross_area),
        ],
        Some(Class::Slab) => vec![
            (Length, "Width", size.thickness),
            (Length, "Perimeter", size.outer_perimeter),
            (Area, "NetArea", size.area),
            (Area, "GrossArea", gross_area),
        ],
        Some(Class::Balcony) => vec![(Length, "Length", size.length), (Area, "NetArea", size.area)],
        Some(Class::Column | Class::Beam | Class::Mullion) => vec![(Length, "Length", size.length)],
        Some(Class::Panel) => vec![(Area, "NetArea", size.area)],
        Some(Class::CurtainWall) => {
            return vec![
                (Length, "Length", size.length),
                (Length, "Height", size.height()),
                (Area, "NetSideArea", size.area),
            ];
        }
        Some(Class::Roof) => {
            return vec![(Area, "ProjectedArea", size.area), (Area, "NetArea", size.slope_area)];
        }
        Some(Class::Window | Class::Door) => {
            return vec![
                (Length, "Width", size.width()),
                (Length, "Height", size.height()),
                (Area, "Area", size.area),
            ];
        }
        Some(Class::Railing) => return vec![(Length, "Length", size.length)],
        Some(Class::Space) => vec![
            (Length, "Height", element.bounds.size().y),
            (Length, "NetPerimeter", size.length),
            (Area, "NetFloorArea", size.area),
            (Area, "GrossFloorArea", size.gross_area),
        ],
        _ => {
            return vec![
                (Area, "NetSurfaceArea", element.parts.iter().map(|part| part.area()).sum()),
                volumes[0],
            ];
        }
    };
    quantities.extend(volumes);
    quantities
}
