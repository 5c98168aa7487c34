//! A tighter box for a turned mesh, from the top of its own tree.
//!
//! The bounding box of a rotated box is mostly empty corners, and each ray through them enters the
//! instance for nothing. Only a scene's tree holds the tighter box: it depends on how the mesh was built,
//! so it must never affect a result.

use crate::geometry::{Aabb, Frame, Transform};
use crate::search::InstanceBounds;
use hitscan_kernels::{Child, Node, Vec3};

/// The tree's box for a collider in `frame`, whose world bounds are `outer`. If it has `nodes`, the box
/// is shrunk to fit the transformed boxes two levels below their root.
#[inline]
pub(super) fn tightened(outer: &InstanceBounds, frame: &Frame, nodes: &[Node<8>]) -> Aabb {
    let mut padded = outer.padded();
    if !nodes.is_empty() {
        tighten_to(&mut padded, frame, outer.margin, nodes);
    }
    padded
}

#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
fn tighten_to(padded: &mut Aabb, frame: &Frame, margin: f32, nodes: &[Node<8>]) {
    let transform = &frame.transform().relative_to([0.0; 3]);
    let [x, y, z, _] = transform.columns();
    let is_turned = [x, y, z].as_flattened().iter().filter(|&&term| term != 0.0).count() > 3;
    let (Some(root), true) = (nodes.first(), is_turned) else { return };

    let mut images = Node::EMPTY;
    add_images(&mut images, root, transform, root.children.map(Child::is_leaf));
    for node in root.children.iter().filter_map(|child| nodes.get(child.index())) {
        add_images(&mut images, node, transform, [true; 8]);
    }
    let bounds = Aabb::of_node(&images);
    if !bounds.is_empty() {
        // `margin` allows 16 roundings of the largest term, and transforming a corner takes six.
        let tight = bounds.grown(2.0 * margin).padded();
        *padded = Aabb {
            min: Vec3::from(padded.min).larger(tight.min.into()).to_array(),
            max: Vec3::from(padded.max).smaller(tight.max.into()).to_array(),
        };
    }
}

/// Grows each box of `images` to hold the image of the same slot of `node`, if that is chosen.
#[cfg_attr(optimized, inline(always))]
fn add_images(images: &mut Node<8>, node: &Node<8>, transform: &Transform, selected: [bool; 8]) {
    let [x, y, z, offset] = transform.columns();
    let mut left_out = [0.0; 8];
    for slot in 0..8 {
        let counts = selected[slot] & (node.children[slot] != Child::NONE);
        left_out[slot] = if counts { 0.0 } else { f32::NAN };
    }
    for (axis, [least, most]) in images.planes.iter_mut().enumerate() {
        let mut low = left_out.map(|nan| nan + offset[axis]);
        let mut high = low;
        for (rows, factor) in node.planes.iter().zip([x[axis], y[axis], z[axis]]) {
            let first = usize::from(factor < 0.0);
            for slot in 0..8 {
                low[slot] += factor * rows[first][slot];
                high[slot] += factor * rows[1 - first][slot];
            }
        }
        // A NaN wins neither comparison.
        for slot in 0..8 {
            least[slot] = if low[slot] < least[slot] { low[slot] } else { least[slot] };
            most[slot] = if high[slot] > most[slot] { high[slot] } else { most[slot] };
        }
    }
}
