//! Axis-aligned boxes.

use bytemuck::{Pod, Zeroable};
use hitscan_kernels::{Node, Real, Vec3, padding};

/// An axis-aligned box. It is empty if `min` exceeds `max` on any axis.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Aabb {
    /// The low corner.
    pub min: [f32; 3],
    /// The high corner.
    pub max: [f32; 3],
}

impl Aabb {
    /// The box that holds nothing, and whose union with another is that other.
    pub const EMPTY: Aabb = Aabb { min: [f32::INFINITY; 3], max: [f32::NEG_INFINITY; 3] };

    /// The largest finite box.
    pub(crate) const EVERYWHERE: Aabb = Aabb { min: [f32::MIN; 3], max: [f32::MAX; 3] };

    /// From its low and high corners.
    #[inline]
    pub fn new(min: impl Into<[f32; 3]>, max: impl Into<[f32; 3]>) -> Aabb {
        Aabb { min: min.into(), max: max.into() }
    }

    /// The least box that holds the points.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = impl Into<[f32; 3]>>) -> Aabb {
        let points = points.into_iter().map(Into::into);
        points.fold(Aabb::EMPTY, |bounds, point| bounds.union(Aabb::new(point, point)))
    }

    /// The least box that holds both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Aabb) -> Aabb {
        Aabb {
            min: Vec3::from(self.min).smaller(other.min.into()).to_array(),
            max: Vec3::from(self.max).larger(other.max.into()).to_array(),
        }
    }

    /// Whether it holds no point.
    #[inline]
    pub fn is_empty(self) -> bool {
        !self.contains(self.min)
    }

    /// Whether `point` is inside it or on its surface.
    #[inline]
    pub fn contains(self, point: impl Into<[f32; 3]>) -> bool {
        let point = point.into();
        (0..3).all(|axis| self.min[axis] <= point[axis] && point[axis] <= self.max[axis])
    }

    /// The point halfway between the corners.
    #[inline]
    pub fn center(self) -> [f32; 3] {
        (Vec3::from(self.min) * 0.5 + Vec3::from(self.max) * 0.5).to_array()
    }

    /// The length of each side.
    #[inline]
    pub fn size(self) -> [f32; 3] {
        (Vec3::from(self.max) - self.min.into()).to_array()
    }

    /// Moved outward by `margin` on every side.
    #[inline]
    #[must_use]
    pub fn grown(self, margin: f32) -> Aabb {
        let margin = Vec3::splat(margin);
        Aabb {
            min: (Vec3::from(self.min) - margin).to_array(),
            max: (Vec3::from(self.max) + margin).to_array(),
        }
    }

    /// Whether every point of `other` is in this box.
    #[inline]
    pub(crate) fn encloses(self, other: Aabb) -> bool {
        let holds =
            |axis: usize| (self.min[axis] <= other.min[axis]) & (other.max[axis] <= self.max[axis]);
        holds(0) & holds(1) & holds(2)
    }

    /// Whether they share a point.
    #[inline]
    pub(crate) fn touches(self, other: Aabb) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    /// The greatest magnitude of a coordinate.
    #[inline]
    pub(crate) fn largest_magnitude(self) -> f32 {
        Vec3::from(self.min).abs().larger(Vec3::from(self.max).abs()).largest_magnitude()
    }

    /// Grown as a tree stores it, so that a box test passes whatever the test of its contents would
    /// accept. The box must not be empty.
    #[inline]
    pub(crate) fn padded(self) -> Aabb {
        self.grown(padding(self.largest_magnitude()))
    }

    /// Moved by `offset`, and rounded outward. Sides that are infinite or the greatest `f32` stay so.
    #[inline]
    pub(crate) fn shifted(self, offset: Vec3<f64>) -> Aabb {
        let moved = |corner: [f32; 3], outward: fn(f32) -> f32| {
            let moved = (Vec3::from(corner).widen() + offset).to_result();
            moved.map(|x| if x.abs() < f32::MAX { outward(x) } else { x })
        };
        Aabb { min: moved(self.min, f32::next_down), max: moved(self.max, f32::next_up) }
    }

    /// Half the surface area, to which the chance of meeting a random ray is proportional.
    #[inline]
    pub(crate) fn half_area(self) -> f32 {
        let [x, y, z] = self.size();
        x * y + y * z + z * x
    }

    /// The union of a node's boxes. Rows are reduced pairwise, which the compiler can vectorise.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn of_node(node: &Node<8>) -> Aabb {
        #[cfg_attr(optimized, inline(always))]
        fn fold(row: &[f32; 8], both: impl Fn(f32, f32) -> f32) -> f32 {
            let half = |lane: usize| both(row[lane], row[lane + 4]);
            both(both(half(0), half(2)), both(half(1), half(3)))
        }
        let mut bounds = Aabb::EMPTY;
        for (axis, [low, high]) in node.planes.iter().enumerate() {
            (bounds.min[axis], bounds.max[axis]) =
                (fold(low, f32::smaller), fold(high, f32::larger));
        }
        bounds
    }

    /// From the corners as a node holds them.
    #[inline]
    pub(crate) fn from_corners([min, max]: [[f32; 3]; 2]) -> Aabb {
        Aabb { min, max }
    }

    /// The corners as a node holds them.
    #[inline]
    pub(crate) fn corners(self) -> [[f32; 3]; 2] {
        [self.min, self.max]
    }
}
