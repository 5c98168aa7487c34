//! Any bounded convex shape, as GJK and the separating-axis test see it.

use super::shapes::{Cuboid, Round};
use super::vector::{AXES, TOUCHING, Vector, ZERO, highest, perpendiculars, widen};
use crate::geometry::{Aabb, Matrix, OrientedBox};
use crate::hull::{OrientedHull, Pieces};
use hitscan_kernels::{Real, Vec3};

/// The points within `radius` of the convex hull of some corners.
#[derive(Clone, Copy, Debug)]
pub struct Polytope<'a> {
    pub(crate) origin: Vector,
    /// Unit vectors at right angles, of either handedness.
    pub(crate) axes: Matrix,
    /// The length of one unit of the core.
    pub(crate) scale: f64,
    pub(crate) core: Core<'a>,
    pub(crate) radius: f64,
    /// A box around the core, in the world.
    pub(crate) bounds: Cuboid,
}

/// The corners of a polytope, in its own frame.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Core<'a> {
    /// Half its size. A point and a segment are boxes too.
    Box(Vector),
    /// Its frame is never turned or scaled.
    Triangle([Vector; 3]),
    /// Flat and convex, with its corners in order.
    Polygon(&'a [[f32; 3]]),
    Hull(Pieces<'a>),
}

impl From<Cuboid> for Polytope<'_> {
    #[inline]
    fn from(bounds: Cuboid) -> Self {
        let (origin, axes, core) =
            (bounds.center, Matrix(bounds.axes), Core::Box(bounds.half_size));
        Polytope { origin, axes, scale: 1.0, core, radius: 0.0, bounds }
    }
}

impl<const CAPSULE: bool> From<Round<CAPSULE>> for Polytope<'_> {
    fn from(Round { center, half_axis, radius }: Round<CAPSULE>) -> Self {
        let along = half_axis.normalized().unwrap_or(AXES[2]);
        let ([x, y], half_size) = (perpendiculars(along), Vec3::new(0.0, 0.0, half_axis.length()));
        Polytope { radius, ..Cuboid { center, axes: [x, y, along], half_size }.into() }
    }
}

impl<'a> From<OrientedHull<'a>> for Polytope<'a> {
    fn from(OrientedHull { hull, origin, axes }: OrientedHull<'a>) -> Self {
        let (pieces, frame) = (hull.pieces(), OrientedBox::new(origin, [0.0; 3]).with_axes(axes));
        let mut placed = Polytope::from(Cuboid::from(frame));
        let OrientedBox { center, axes, half_size } = pieces.header.bounds;
        placed.bounds = Cuboid {
            center: placed.to_world(widen(center)),
            axes: axes.map(|axis| placed.axes.times(widen(axis))),
            half_size: widen(half_size),
        };
        Polytope { core: Core::Hull(pieces), radius: pieces.header.radius.into(), ..placed }
    }
}

#[expect(clippy::wrong_self_convention, reason = "it is too large to copy")]
impl<'a> Polytope<'a> {
    /// A triangle, which may have no area.
    #[inline]
    pub(crate) fn triangle(corners: [Vector; 3]) -> Self {
        Self::unplaced(Core::Triangle(corners), corners)
    }

    /// A flat convex polygon, with its corners in order.
    pub(crate) fn polygon(corners: &'a [[f32; 3]]) -> Self {
        Self::unplaced(Core::Polygon(corners), corners.iter().copied().map(widen))
    }

    #[inline]
    fn unplaced(core: Core<'a>, corners: impl IntoIterator<Item = Vector>) -> Self {
        let (mut low, mut high) = (Vec3::splat(f64::MAX), Vec3::splat(f64::MIN));
        for corner in corners {
            (low, high) = (corner.smaller(low), corner.larger(high));
        }
        let bounds = Cuboid::between(low, high);
        Polytope { origin: ZERO, axes: Matrix(AXES), scale: 1.0, core, radius: 0.0, bounds }
    }

    /// A point of its own frame in the world.
    #[inline]
    pub(crate) fn to_world(&self, point: Vector) -> Vector {
        self.origin + self.axes.times(point * self.scale)
    }

    /// A point of the world in its own frame.
    #[inline]
    pub(super) fn to_local(&self, point: Vector) -> Vector {
        self.axes.transpose_times(point - self.origin) * (1.0 / self.scale)
    }

    /// The same shape, moved by `offset`.
    #[inline]
    pub(crate) fn shifted(&self, offset: Vector) -> Self {
        let bounds = Cuboid { center: self.bounds.center + offset, ..self.bounds };
        Polytope { origin: self.origin + offset, bounds, ..*self }
    }

    /// Its image under a map of points and vectors that multiplies all lengths by about `scale`.
    #[inline]
    pub(crate) fn mapped(
        &self,
        point: impl Fn(Vector) -> Vector,
        vector: impl Fn(Vector) -> Vector,
        scale: f64,
    ) -> Self {
        let radius = self.radius * scale;
        if let Core::Triangle(corners) = self.core {
            let corners = corners.map(|corner| point(self.to_world(corner)));
            return Polytope { radius, ..Self::triangle(corners) };
        }
        let frame = Cuboid::new(point(self.origin), self.axes.0.map(vector), ZERO);
        let (origin, axes) = (frame.center, Matrix(frame.axes));
        let mut image = Polytope { origin, axes, scale: self.scale * scale, radius, ..*self };
        image.bounds = Cuboid {
            center: image.to_world(self.to_local(self.bounds.center)),
            axes: self.bounds.axes.map(|axis| axes.times(self.axes.transpose_times(axis))),
            half_size: self.bounds.half_size * scale,
        };
        image
    }

    /// About the farthest that it reaches from the centre of its bounds.
    #[inline]
    pub(crate) fn size(&self) -> f64 {
        self.bounds.size() + self.radius
    }

    /// A box around it, to the nearest `f32`.
    pub(crate) fn aabb(&self) -> Aabb {
        let reach =
            Matrix(self.bounds.axes).spread(self.bounds.half_size) + Vec3::splat(self.radius);
        Aabb::new(
            (self.bounds.center - reach).to_result(),
            (self.bounds.center + reach).to_result(),
        )
    }

    /// About the magnitude of its largest coordinate.
    #[inline]
    pub(crate) fn extent(&self) -> f64 {
        self.bounds.center.largest_magnitude().larger(self.origin.largest_magnitude()) + self.size()
    }

    /// How near it must come to `other` to touch. The steps of GJK round more than a formula does.
    #[inline]
    pub(super) fn tolerance(&self, other: &Polytope) -> f64 {
        let apart = (self.bounds.center - other.bounds.center).largest_magnitude();
        (apart + self.size() + other.size()) * (16.0 * TOUCHING)
            + (self.extent() + other.extent()) * (TOUCHING / 256.0)
    }

    /// A point inside it.
    pub(crate) fn center(&self) -> Vector {
        self.to_world(match self.core {
            Core::Box(_) => ZERO,
            Core::Hull(hull) => widen(hull.header.center_of_mass),
            _ => {
                let sum = (0..self.corner_count()).fold(ZERO, |sum, at| sum + self.corner(at));
                sum / self.corner_count() as f64
            }
        })
    }

    #[inline]
    pub(crate) fn corner_count(&self) -> usize {
        match self.core {
            Core::Box(_) => 8,
            Core::Triangle(_) => 3,
            Core::Polygon(corners) | Core::Hull(Pieces { corners, .. }) => corners.len(),
        }
    }

    /// A corner, in its own frame. A box's are numbered as a [`Cuboid`]'s.
    #[inline]
    pub(crate) fn corner(&self, index: usize) -> Vector {
        match self.core {
            Core::Box(half) => {
                let side = |half: f64, bit: usize| if index & bit == 0 { -half } else { half };
                Vec3::new(side(half.x, 1), side(half.y, 2), side(half.z, 4))
            }
            Core::Triangle(corners) => corners[index],
            Core::Polygon(corners) | Core::Hull(Pieces { corners, .. }) => widen(corners[index]),
        }
    }

    /// The number of the first corner that is farthest along `direction`.
    #[inline]
    pub(crate) fn farthest(&self, direction: Vector) -> usize {
        let local = self.axes.transpose_times(direction);
        match self.core {
            Core::Box(_) => {
                let Vec3 { x, y, z } = local;
                usize::from(x > 0.0) | usize::from(y > 0.0) << 1 | usize::from(z > 0.0) << 2
            }
            Core::Triangle(corners) => highest(corners.iter().map(|corner| corner.dot(local))),
            Core::Polygon(corners) | Core::Hull(Pieces { corners, .. }) => {
                highest(corners.iter().map(|&corner| widen(corner).dot(local)))
            }
        }
    }

    /// The point of its core that is farthest along `direction`.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn support(&self, direction: Vector) -> Vector {
        match &self.core {
            Core::Triangle(corners) => {
                self.origin + corners[highest(corners.iter().map(|corner| corner.dot(direction)))]
            }
            _ => self.turned_support(direction.x, direction.y, direction.z),
        }
    }

    /// The direction is passed as scalars, in registers. A vector load of two fresh scalar stores would
    /// stall store forwarding.
    fn turned_support(&self, x: f64, y: f64, z: f64) -> Vector {
        self.to_world(self.corner(self.farthest(Vec3::new(x, y, z))))
    }
}
