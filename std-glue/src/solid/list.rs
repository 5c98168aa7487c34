//! A list of solids that owns the corners of its polygons.

use super::{Form, Solid};

#[derive(Clone, Debug, Default)]
pub(super) struct SolidList {
    /// Each with how many of the corners are its own.
    solids: Vec<(Solid<'static>, usize)>,
    corners: Vec<[f32; 3]>,
}

impl SolidList {
    pub fn len(&self) -> usize {
        self.solids.len()
    }

    pub fn push(&mut self, solid: Solid) {
        let before = self.corners.len();
        let form = match solid.form {
            Form::Sphere(sphere) => Form::Sphere(sphere),
            Form::Capsule(capsule) => Form::Capsule(capsule),
            Form::Box(cuboid) => Form::Box(cuboid),
            Form::Triangle(corners) => Form::Triangle(corners),
            Form::Plane(plane) => Form::Plane(plane),
            Form::InverseSphere(sphere) => Form::InverseSphere(sphere),
            other => {
                if let Form::Polygon(corners) = other {
                    self.corners.extend_from_slice(corners);
                }
                Form::Polygon(&[])
            }
        };
        let mut owned = Solid::new(form).with_mask(solid.mask).with_part(solid.part);
        owned.id = solid.id;
        self.solids.push((owned, self.corners.len() - before));
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Solid<'_>> {
        let mut rest = &self.corners[..];
        self.solids.iter().map(move |&(solid, corners)| {
            let mut solid: Solid = solid;
            if let Form::Polygon(own) = &mut solid.form {
                (*own, rest) = rest.split_at(corners);
            }
            solid
        })
    }
}
