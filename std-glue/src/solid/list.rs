//! A list of solids that owns its hulls and the corners of its polygons.

use super::{Form, Solid};
use crate::hull::{ConvexHull, HullRef, OrientedHull};

#[derive(Clone, Debug, Default)]
pub(super) struct SolidList {
    /// A polygon here has no corners, and a hull is a point.
    solids: Vec<Solid<'static>>,
    owned: Owned,
}

/// What some solids borrow.
#[derive(Clone, Debug, Default)]
struct Owned {
    corners: Vec<[f32; 3]>,
    /// How many of the corners each polygon has.
    counts: Vec<usize>,
    hulls: Vec<ConvexHull>,
}

impl Owned {
    /// Gives each polygon that it is shown the next corners, and each hull the next hull.
    fn lender<'a>(&'a self) -> impl FnMut(&mut Solid<'a>) {
        let (mut rest, mut counts) = (&self.corners[..], self.counts.iter());
        let mut hulls = self.hulls.iter().map(ConvexHull::view);
        move |solid| match &mut solid.form {
            Form::Polygon(own) => (*own, rest) = rest.split_at(counts.next().copied().unwrap_or(0)),
            Form::Hull(own) => own.hull = hulls.next().unwrap_or_default(),
            _ => {}
        }
    }
}

impl SolidList {
    pub fn with_capacity(solids: usize) -> Self {
        SolidList { solids: Vec::with_capacity(solids), owned: Owned::default() }
    }

    pub fn len(&self) -> usize {
        self.solids.len()
    }

    pub fn push(&mut self, solid: Solid) {
        let form = match solid.form {
            Form::Sphere(sphere) => Form::Sphere(sphere),
            Form::Capsule(capsule) => Form::Capsule(capsule),
            Form::Box(cuboid) => Form::Box(cuboid),
            Form::Triangle(corners) => Form::Triangle(corners),
            Form::Plane(plane) => Form::Plane(plane),
            Form::InverseSphere(sphere) => Form::InverseSphere(sphere),
            Form::Hull(OrientedHull { hull, origin, axes }) => {
                self.owned.hulls.push(hull.into());
                Form::Hull(OrientedHull { hull: HullRef::default(), origin, axes })
            }
            other => {
                let corners = if let Form::Polygon(corners) = other { corners } else { &[] };
                self.owned.corners.extend_from_slice(corners);
                self.owned.counts.push(corners.len());
                Form::Polygon(&[])
            }
        };
        let mut owned = Solid::new(form).with_mask(solid.mask).with_part(solid.part);
        owned.id = solid.id;
        // Most nodes have one solid, and a vector would start with room for four.
        if self.solids.capacity() == 0 {
            self.solids.reserve_exact(1);
        }
        self.solids.push(owned);
    }

    pub fn iter(&self) -> impl Iterator<Item = Solid<'_>> {
        let mut lend = self.owned.lender();
        self.solids.iter().map(move |&solid| {
            let mut solid: Solid = solid;
            lend(&mut solid);
            solid
        })
    }

    /// Takes the solids out, with what they borrow, without copying them.
    pub fn take(&mut self) -> Vec<Solid<'_>> {
        let mut solids: Vec<Solid> = std::mem::take(&mut self.solids);
        solids.iter_mut().for_each(self.owned.lender());
        solids
    }
}
