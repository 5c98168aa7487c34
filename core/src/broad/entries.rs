//! The non-generic entries: one for each kind of volume, or pair of kinds.
//!
//! Each instantiates a build, search or exact test here, so that a user's crate holds only a call.
//! They are separate functions, and not a table, so that a program links only those that it calls.

use core::ops::Range;

use super::build::build;
use super::double::{Aabb64, Sphere64};
use super::error::BroadError;
use super::input::Input;
use super::leaf::{LeafTest, Leaves, retain};
use super::node::{Kind, touches};
use super::options::Options;
use super::ray::{PreparedRay, Ray64};
use super::search::{search_pairs, search_rays, search_shape};
use super::shape::AnyVolume;
use super::traversal::{Collector, Context, Flow, RayCollector};
use super::volume::{Encloses, Output, Tiers, Trees, Volume};
use crate::geometry::{Aabb, Sphere};

macro_rules! volumes {
    ($($volume:ty),+) => {$(
        impl Volume for $volume {
            #[inline(never)]
            fn check_input<'a>(
                volumes: &'a [Self],
                id_count: Option<usize>,
                options: &Options,
            ) -> Result<Input<'a, Self>, BroadError> {
                Input::check(volumes, id_count, options)
            }

            #[inline(never)]
            fn search_pairs(
                trees: &Trees<Self>,
                tasks: Range<usize>,
                context: &mut Context,
                collector: &mut Collector,
            ) -> Flow {
                search_pairs(*trees, tasks, context, collector)
            }

            #[inline(never)]
            fn search_shape(
                tree: &Tiers<Self>,
                shape: &AnyVolume,
                context: &mut Context,
                collector: &mut Collector,
            ) -> Flow {
                search_shape(tree, shape, context, collector)
            }

            #[inline(never)]
            fn search_rays(
                tree: &Tiers<Self>,
                indices: Range<usize>,
                ray: &dyn Fn(usize) -> Ray64,
                context: &mut Context,
                collector: &mut RayCollector,
            ) -> Flow {
                search_rays(tree, indices, ray, context, collector)
            }

            fn retain_touching<'a, W: Volume>(
                first: &Leaves<Self>,
                second: &Leaves<W>,
                pairs: &'a mut [u64],
            ) -> &'a [u64] {
                <W as LeafTest<Self>>::test_leaves(first, second, pairs)
            }

            #[inline(never)]
            fn retain_crossed<'a>(
                rays: &[Option<PreparedRay>],
                leaves: &Leaves<Self>,
                pairs: &'a mut [u64],
            ) -> &'a [u64] {
                retain(pairs, |ray, leaf| {
                    rays[ray].as_ref().is_some_and(|ray| ray.hits(leaves.volume(leaf).shape()))
                })
            }
        }
        volumes!($volume: Aabb, Aabb64, Sphere, Sphere64);
    )+};
    ($first:ty: $($second:ty),+) => {$(
        impl LeafTest<$first> for $second {
            #[inline(never)]
            fn test_leaves<'a>(
                first: &Leaves<$first>,
                second: &Leaves<Self>,
                pairs: &'a mut [u64],
            ) -> &'a [u64] {
                retain(pairs, |a, b| touches(*first.volume(a), *second.volume(b)))
            }
        }
    )+};
}
volumes!(Aabb, Aabb64, Sphere, Sphere64);

macro_rules! encloses {
    ($($node:ty: $leaf:ty => $around:expr;)+) => {$(
        impl Encloses<$leaf> for $node {
            #[cfg_attr(optimized, inline(always))]
            fn around_leaf(leaf: $leaf) -> Self {
                $around(leaf)
            }

            #[inline(never)]
            fn build_u32(input: &Input<$leaf>, output: Output<$leaf, u32, Self>) -> Result<(), BroadError> {
                build(input, output)
            }

            #[inline(never)]
            fn build_u64(input: &Input<$leaf>, output: Output<$leaf, u64, Self>) -> Result<(), BroadError> {
                build(input, output)
            }
        }
    )+};
}
encloses! {
    Aabb: Aabb => core::convert::identity;
    Aabb: Sphere => sphere_bounds;
    Aabb: Aabb64 => enclosing;
    Aabb: Sphere64 => enclosing;
    Aabb64: Aabb64 => enclosing;
    Aabb64: Sphere64 => enclosing;
    Sphere: Sphere => enclosing;
    Sphere: Sphere64 => enclosing;
    Sphere64: Sphere64 => enclosing;
}

#[cfg_attr(optimized, inline(always))]
fn enclosing<V: Kind, N: Kind>(leaf: V) -> N {
    N::enclosing(leaf.shape())
}

/// A padded box around a sphere, worked out in single precision, which is faster.
#[cfg_attr(optimized, inline(always))]
fn sphere_bounds(Sphere { center: [x, y, z], radius }: Sphere) -> Aabb {
    // Two roundings follow, each of at most half an epsilon of this sum.
    let size = x.abs() + y.abs() + z.abs() + radius;
    let half = radius + (size * (1.5 * f32::EPSILON) + f32::MIN_POSITIVE);
    Aabb { min: [x - half, y - half, z - half], max: [x + half, y + half, z + half] }
}
