//! Geometry: extrusions where that says it all, and face sets otherwise.

use super::paints::{Paints, channels};
use super::step::{Real, Ref, Step, entity, list, point, z_up};
use crate::exchange::export::manifold::IndexedMesh;
use crate::geometry::boolean::{Extrusion, Operand};
use crate::geometry::{Closure, Mesh};
use crate::shape::Materials;
use glam::{DAffine3, DVec2, DVec3};
use rustc_hash::FxHashSet;

/// A mesh, with the matrix that leads to its product's frame.
pub struct Solid<'a> {
    pub mesh: &'a Mesh,
    pub matrix: DAffine3,
    /// None for an opening.
    pub materials: Option<&'a Materials>,
}

/// What a representation is made of.
#[derive(Clone)]
pub struct Items {
    /// The `RepresentationType`, which all must be of.
    pub kind: &'static str,
    pub entities: Vec<Ref>,
}

impl Items {
    pub fn write(step: &mut Step, paints: &mut Paints, solids: &[Solid]) -> Self {
        let extrusions: Option<Vec<Extrusion>> = solids.iter().map(Solid::extrusion).collect();
        let mut entities = Vec::new();
        for (index, solid) in solids.iter().enumerate() {
            let entity = match &extrusions {
                Some(extrusions) => swept(step, &extrusions[index]),
                None => solid.face_set(step),
            };
            if let Some(paint) = solid.materials.and_then(|materials| materials.paint(0)) {
                let style = paints.style(step, paint);
                entity!(step, "IFCSTYLEDITEM({entity},({style}),$)");
            }
            entities.push(entity);
        }
        Self { kind: if extrusions.is_some() { "SweptSolid" } else { "Tessellation" }, entities }
    }

    /// `purpose` is the `RepresentationIdentifier`.
    pub fn representation(&self, step: &mut Step, context: Ref, purpose: &str) -> Ref {
        entity!(
            step,
            "IFCSHAPEREPRESENTATION({context},'{purpose}','{}',{})",
            self.kind,
            list(&self.entities)
        )
    }
}

impl Solid<'_> {
    fn has_several_paints(&self) -> bool {
        let slots = 1..self.mesh.slot_count() as u32;
        self.materials.is_some_and(|materials| {
            slots.into_iter().any(|slot| materials.paint(slot) != materials.paint(0))
        })
    }

    fn extrusion(&self) -> Option<Extrusion> {
        let is_plain =
            self.mesh.closure != Closure::Sheet && self.mesh.volume() > 0.0 && !self.has_several_paints();
        let extrusion = is_plain
            .then(|| Extrusion::of(&Operand { matrix: self.matrix, ..Operand::plain(self.mesh) }))??;
        // A profile must not touch itself.
        let mut corners = FxHashSet::default();
        let is_simple =
            extrusion.profile.points().all(|corner| corners.insert(corner.to_array().map(f64::to_bits)));
        is_simple.then_some(extrusion)
    }

    /// A mirror is baked in, since readers turn a mirrored placement inside out.
    fn face_set(&self, step: &mut Step) -> Ref {
        let is_closed = self.mesh.closure != Closure::Sheet;
        let mesh = IndexedMesh::of(self.mesh);
        let mesh = if is_closed { mesh.into_manifold() } else { mesh };
        let matrix = z_up() * self.matrix;
        let is_mirrored = matrix.matrix3.determinant() < 0.0;
        let points =
            mesh.positions.iter().map(|&position| point(matrix.transform_point3(position).to_array()));
        let points = entity!(step, "IFCCARTESIANPOINTLIST3D({})", list(points));
        let triangles = mesh.triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|corner| corner + 1);
            list(if is_mirrored { [a, c, b] } else { [a, b, c] })
        });
        let closed = if is_closed { 'T' } else { 'F' };
        let faces = entity!(step, "IFCTRIANGULATEDFACESET({points},$,.{closed}.,{},$)", list(triangles));
        if let Some(materials) = self.materials.filter(|_| self.has_several_paints()) {
            let colours = (0..self.mesh.slot_count() as u32).map(|slot| list(channels(materials.look(slot))));
            let colours = entity!(step, "IFCCOLOURRGBLIST({})", list(colours));
            let slots = mesh.slots.iter().map(|slot| slot + 1);
            entity!(step, "IFCINDEXEDCOLOURMAP({faces},$,{colours},{})", list(slots));
        }
        faces
    }
}

fn swept(step: &mut Step, Extrusion { frame, profile, depth }: &Extrusion) -> Ref {
    let curve = |ring: &Vec<DVec2>| {
        let points = list(ring.iter().map(|corner| point(corner.to_array())));
        let points = step.share(format_args!("IFCCARTESIANPOINTLIST2D({points})"));
        let order = list((1..=ring.len()).chain([1]));
        step.share(format_args!("IFCINDEXEDPOLYCURVE({points},(IFCLINEINDEX({order})),.F.)"))
    };
    let curves: Vec<Ref> = profile.rings.iter().map(curve).collect();
    let outer = curves[0];
    let profile = match &curves[1..] {
        [] => step.share(format_args!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{outer})")),
        holes => {
            step.share(format_args!("IFCARBITRARYPROFILEDEFWITHVOIDS(.AREA.,$,{outer},{})", list(holes)))
        }
    };
    let position = step.axes(&(z_up() * *frame));
    let along = step.direction(DVec3::Z);
    entity!(step, "IFCEXTRUDEDAREASOLID({profile},{position},{along},{})", Real::length(*depth))
}
