//! A list of solids that owns the corners of its polygons.

use super::{Form, Solid};

#[derive(Clone, Debug, Default)]
pub(super) struct SolidList {
    /// A polygon here has no corners.
    solids: Vec<Solid<'static>>,
    polygons: Polygons,
}

/// The corners of some polygons, and how many each has.
#[derive(Clone, Debug, Default)]
struct Polygons {
    corners: Vec<[f32; 3]>,
    counts: Vec<usize>,
}

impl Polygons {
    /// Gives each polygon that it is shown the next corners.
    fn lender<'a>(&'a self) -> impl FnMut(&mut Solid<'a>) {
        let (mut rest, mut counts) = (&self.corners[..], self.counts.iter());
        move |solid| {
            if let Form::Polygon(own) = &mut solid.form {
                (*own, rest) = rest.split_at(counts.next().copied().unwrap_or(0));
            }
        }
    }
}

impl SolidList {
    pub fn with_capacity(solids: usize) -> Self {
        SolidList { solids: Vec::with_capacity(solids), polygons: Polygons::default() }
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
            other => {
                let corners = if let Form::Polygon(corners) = other { corners } else { &[] };
                self.polygons.corners.extend_from_slice(corners);
                self.polygons.counts.push(corners.len());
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
        let mut lend = self.polygons.lender();
        self.solids.iter().map(move |&solid| {
            let mut solid: Solid = solid;
            lend(&mut solid);
            solid
        })
    }

    /// Takes the solids out, with their corners, without copying them.
    pub fn take(&mut self) -> Vec<Solid<'_>> {
        let mut solids: Vec<Solid> = std::mem::take(&mut self.solids);
        solids.iter_mut().for_each(self.polygons.lender());
        solids
    }
}
