//! Solids as callers describe them.

use crate::geometry::{Aabb, Capsule, OrientedBox, Plane, Sphere};
use crate::hull::OrientedHull;

/// The most solids in one set.
pub const MAX_SOLIDS: usize = crate::tree::morton::MAX_ITEMS;

/// The most lines that the solids of one set take, since a leaf holds a line's number.
pub(super) const MAX_LINES: u32 = (1 << 31) - 1;

/// The most corners of one polygon.
pub const MAX_CORNERS: usize = 64;

/// The shape of a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Form<'a> {
    /// A ball.
    Sphere(Sphere),
    /// A capsule.
    Capsule(Capsule),
    /// A box.
    Box(OrientedBox),
    /// A triangle, which has two sides and no inside. Its front is along (b − a) × (c − a).
    Triangle([[f32; 3]; 3]),
    /// From 3 to [`MAX_CORNERS`](super::MAX_CORNERS) corners in order, flat and convex to within
    /// about a thousandth of its size. Its surface is the fan of triangles from its first corner.
    Polygon(&'a [[f32; 3]]),
    /// A half-space.
    Plane(Plane),
    /// The surface of a sphere and everything outside it, which keeps things in.
    InverseSphere(Sphere),
    /// A convex hull, which a set copies. Without std it takes the `hull-solids` feature.
    Hull(OrientedHull<'a>),
}

/// One collider of a set. A sphere, capsule, box, hull or plane converts into one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solid<'a> {
    /// Its shape, in the set's frame.
    pub form: Form<'a>,
    /// A query meets it only if the query's mask shares a bit with this.
    pub mask: u32,
    /// What its hits give as their `primitive`. Without one, that is its place among the solids.
    pub id: Option<u32>,
    /// What its hits give as their `part`.
    pub part: u32,
}

impl<'a> Solid<'a> {
    /// A solid of part 0, with every bit of its mask set.
    #[inline]
    pub const fn new(form: Form<'a>) -> Self {
        Solid { form, mask: u32::MAX, id: None, part: 0 }
    }

    /// A [`Form::Triangle`].
    #[inline]
    pub fn triangle(corners: [impl Into<[f32; 3]>; 3]) -> Self {
        Solid::new(Form::Triangle(corners.map(Into::into)))
    }

    /// A [`Form::Polygon`].
    #[inline]
    pub const fn polygon(corners: &'a [[f32; 3]]) -> Self {
        Solid::new(Form::Polygon(corners))
    }

    /// A [`Form::InverseSphere`].
    #[inline]
    pub fn inverse_sphere(center: impl Into<[f32; 3]>, radius: f32) -> Self {
        Solid::new(Form::InverseSphere(Sphere::new(center, radius)))
    }

    /// The same solid with this mask.
    #[inline]
    #[must_use]
    pub const fn with_mask(self, mask: u32) -> Self {
        Solid { mask, ..self }
    }

    /// The same solid with this id, which others may share.
    #[inline]
    #[must_use]
    pub const fn with_id(self, id: u32) -> Self {
        Solid { id: Some(id), ..self }
    }

    /// The same solid in this part.
    #[inline]
    #[must_use]
    pub const fn with_part(self, part: u32) -> Self {
        Solid { part, ..self }
    }
}

impl<'a> From<Form<'a>> for Solid<'a> {
    #[inline]
    fn from(form: Form<'a>) -> Self {
        Solid::new(form)
    }
}

impl<'a> From<OrientedHull<'a>> for Solid<'a> {
    #[inline]
    fn from(hull: OrientedHull<'a>) -> Self {
        Solid::new(Form::Hull(hull))
    }
}

macro_rules! solid_from {
    ($($shape:ty => $variant:ident),+) => {$(
        impl From<$shape> for Solid<'_> {
            #[inline]
            fn from(shape: $shape) -> Self {
                Solid::new(Form::$variant(shape.into()))
            }
        }
    )+};
}
solid_from!(Sphere => Sphere, Capsule => Capsule, OrientedBox => Box, Aabb => Box, Plane => Plane);
