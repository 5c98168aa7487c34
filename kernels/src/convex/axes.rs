//! The 13 axes that can separate a box from a triangle, for lanes and for `f64` alike.
//!
//! Everything is in the box's frame, with its centre at the origin.

use crate::Vec3;
use crate::round::Fuse;

/// Where along an axis the box's centre must be for their shadows on it to overlap.
#[derive(Clone, Copy, Debug)]
pub struct Slab<T> {
    /// Of any length, which multiplies the other numbers.
    pub axis: Vec3<T>,
    /// The least height of the centre.
    pub low: T,
    /// The greatest.
    pub high: T,
    /// How fast the motion changes the height.
    pub speed: T,
}

/// Shows `visit` the slabs of the box's own three axes.
#[cfg_attr(optimized, inline(always))]
pub fn box_axes<T: Fuse>(
    [a, b, c]: [Vec3<T>; 3],
    half_size: Vec3<T>,
    motion: Vec3<T>,
    mut visit: impl FnMut(Slab<T>),
) {
    let (low, high) = (a.smaller(b).smaller(c) - half_size, a.larger(b).larger(c) + half_size);
    let (zero, one) = (a.x.constant(0.0), a.x.constant(1.0));
    visit(Slab { axis: Vec3::new(one, zero, zero), low: low.x, high: high.x, speed: motion.x });
    visit(Slab { axis: Vec3::new(zero, one, zero), low: low.y, high: high.y, speed: motion.y });
    visit(Slab { axis: Vec3::new(zero, zero, one), low: low.z, high: high.z, speed: motion.z });
}

/// Shows `visit` the other ten: that of the triangle's `normal`, and then for each of its edges in
/// turn those across it and the box's x, y and z.
#[cfg_attr(optimized, inline(always))]
pub fn triangle_axes<T: Fuse>(
    corners: [Vec3<T>; 3],
    normal: Vec3<T>,
    half_size: Vec3<T>,
    motion: Vec3<T>,
    mut visit: impl FnMut(Slab<T>),
) {
    let [a, b, c] = corners;
    let (u, v, w) = (a.fused_dot(normal), b.fused_dot(normal), c.fused_dot(normal));
    let reach = normal.abs().fused_dot(half_size);
    visit(Slab {
        axis: normal,
        low: u.smaller(v).smaller(w) - reach,
        high: u.larger(v).larger(w) + reach,
        speed: normal.fused_dot(motion),
    });
    let [mut from, mut to, mut opposite] = corners;
    for _ in 0..3 {
        let vectors = [to - from, from, opposite, half_size, motion];
        let slab = across_z(vectors, |Vec3 { x, y, z }| Vec3::new(y, z, x));
        visit(Slab { axis: Vec3::new(slab.axis.z, slab.axis.x, slab.axis.y), ..slab });
        let slab = across_z(vectors, |Vec3 { x, y, z }| Vec3::new(z, x, y));
        visit(Slab { axis: Vec3::new(slab.axis.y, slab.axis.z, slab.axis.x), ..slab });
        visit(across_z(vectors, |vector| vector));
        (from, to, opposite) = (to, opposite, from);
    }
}

/// The slab across an edge and whichever axis `permute` puts last, in the permuted frame.
#[cfg_attr(optimized, inline(always))]
fn across_z<T: Fuse>(
    [edge, from, opposite, half_size, motion]: [Vec3<T>; 5],
    permute: impl Fn(Vec3<T>) -> Vec3<T>,
) -> Slab<T> {
    let edge = permute(edge);
    let axis = Vec3::new(-edge.y, edge.x, edge.x.constant(0.0));
    let (u, v) = (edge.flat_cross(permute(from)), edge.flat_cross(permute(opposite)));
    let reach = axis.abs().flat_dot(permute(half_size));
    let speed = edge.flat_cross(permute(motion));
    Slab { axis, low: u.smaller(v) - reach, high: u.larger(v) + reach, speed }
}

/// A triangle's normal at about unit length, so that heights along it can neither overflow nor vanish.
/// It is NaN where there is no area.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn normal_of<T: Fuse>([a, b, c]: [Vec3<T>; 3]) -> Vec3<T> {
    let normal = (b - a).fused_cross(c - b);
    normal / normal.largest_magnitude()
}
