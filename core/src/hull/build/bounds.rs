//! A tight oriented box around a hull.

use super::super::layout::Pieces;
use super::surface::{Vector, best, widen};
use crate::geometry::{OrientedBox, UNTURNED};
use hitscan_kernels::Vec3;

/// Boxes are tried on so many of the largest faces, along so many edges of each, and are compared
/// by so many corners.
const FACES: usize = 16;
const EDGES: usize = 8;
const CORNERS: usize = 128;

type Axes = [Vector; 3];

pub(super) fn oriented_bounds(hull: &Pieces) -> OrientedBox {
    let along =
        |from: u32, to: u32| widen(hull.corners[to as usize]) - widen(hull.corners[from as usize]);
    let on_faces = (0..(hull.header.faces as usize).min(FACES)).flat_map(|face| {
        let (normal, outline) = (widen(hull.normal(face)), hull.outline(face));
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        let edges = edges.step_by(outline.len().div_ceil(EDGES));
        edges.filter_map(move |(&from, &to)| frame(normal, along(from, to)))
    });
    let world = UNTURNED.map(widen);
    let segment = hull.edges.first().filter(|_| hull.header.faces == 0).map(|_| along(0, 1));
    let on_segment = segment.and_then(|along| world.iter().find_map(|&axis| frame(along, axis)));

    let step = hull.corners.len().div_ceil(CORNERS);
    let score = |axes: &Axes| {
        let [low, high] = extent(hull.corners.iter().step_by(step), *axes);
        -area(high - low)
    };
    let unturned = enclose(hull.corners, world, 0.0);
    // Queries orthonormalise the rounded axes, which moves them a little, so the box gets some slack.
    let turned = best(on_faces.chain(on_segment), score)
        .map(|(axes, _)| enclose(hull.corners, axes, 4.0 * f64::from(f32::EPSILON)));
    let cost = |cuboid: &OrientedBox| area(widen(cuboid.half_size));
    turned.filter(|turned| cost(turned) < cost(&unturned)).unwrap_or(unturned)
}

/// Right-handed axes, with the first along `first` and the second towards `second`, unless those
/// are nearly parallel.
fn frame(first: Vector, second: Vector) -> Option<Axes> {
    let x = first.normalized()?;
    let z =
        Some(x.cross(second.normalized()?)).filter(|z| z.length_squared() > 0.25)?.normalized()?;
    Some([x, z.cross(x), z])
}

/// The chance of hitting a box is proportional to its surface area. Its volume would be zero for every
/// flat one.
fn area(size: Vector) -> f64 {
    size.x * size.y + size.y * size.z + size.z * size.x
}

fn extent<'a>(corners: impl Iterator<Item = &'a [f32; 3]>, axes: Axes) -> [Vector; 2] {
    let nothing = [Vec3::splat(f64::INFINITY), Vec3::splat(f64::NEG_INFINITY)];
    corners.fold(nothing, |[low, high], &corner| {
        let local = project(widen(corner), axes);
        [low.smaller(local), high.larger(local)]
    })
}

fn project(vector: Vector, [x, y, z]: Axes) -> Vector {
    Vec3::new(x.dot(vector), y.dot(vector), z.dot(vector))
}

/// The box with these axes, grown by a fraction of its length.
fn enclose(corners: &[[f32; 3]], axes: Axes, slack: f64) -> OrientedBox {
    let [low, high] = extent(corners.iter(), axes);
    let middle = (low + high) * 0.5;
    let center = (axes[0] * middle.x + axes[1] * middle.y + axes[2] * middle.z).to_result();
    let middle = project(widen(center), axes);
    let half = (high - middle).larger(middle - low);
    let half_size = (half + Vec3::splat(slack * half.largest_magnitude())).to_array().map(|half| {
        if f64::from(half as f32) < half { (half as f32).next_up() } else { half as f32 + 0.0 }
    });
    OrientedBox { center, axes: axes.map(Vector::to_result), half_size }
}
