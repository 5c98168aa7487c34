//! The sealed traits of a tree's type parameters, and the groups of nodes that they describe.
//!
//! Their hidden methods are how generic code reaches builds and searches that are compiled in this
//! crate: `entries.rs` implements them for each concrete type.

use core::fmt::Debug;
use core::ops::Range;

use super::double::widen;
use super::error::BroadError;
use super::input::{Ids, Input};
use super::layout::Layout;
use super::leaf::{Leaf, Leaves};
use super::node::Kind;
use super::options::Options;
use super::ray::{PreparedRay, Ray64};
use super::shape::AnyVolume;
use super::traversal::{Collector, Context, Flow, RayCollector};
use crate::geometry::Aabb;

/// A bounding volume: [`Sphere`](crate::Sphere), [`Aabb`], [`Sphere64`](crate::broad::Sphere64) or
/// [`Aabb64`](crate::broad::Aabb64).
pub trait Volume: Kind + Debug {
    /// The least volume of this kind that holds a triangle, rounded outward.
    ///
    /// A corner that is not finite gives a volume that a build rejects.
    fn around_triangle<T: Into<f64>>(corners: [impl Into<[T; 3]>; 3]) -> Self {
        let corners = corners.map(|corner| widen(corner.into()));
        match corners.as_flattened().iter().all(|coordinate| coordinate.is_finite()) {
            true => Self::enclosing(AnyVolume::around_triangle(corners, Self::IS_SPHERE)),
            false => Self::UNUSED,
        }
    }

    #[doc(hidden)]
    fn check_input<'a>(
        volumes: &'a [Self],
        id_count: Option<usize>,
        options: &Options,
    ) -> Result<Input<'a, Self>, BroadError>;

    #[doc(hidden)]
    fn search_pairs(
        trees: &Trees<Self>,
        tasks: Range<usize>,
        context: &mut Context,
        collector: &mut Collector,
    ) -> Flow;

    #[doc(hidden)]
    fn search_shape(
        tree: &Tiers<Self>,
        shape: &AnyVolume,
        context: &mut Context,
        collector: &mut Collector,
    ) -> Flow;

    #[doc(hidden)]
    fn search_rays(
        tree: &Tiers<Self>,
        indices: Range<usize>,
        ray: &dyn Fn(usize) -> Ray64,
        context: &mut Context,
        collector: &mut RayCollector,
    ) -> Flow;

    #[doc(hidden)]
    fn retain_touching<'a, W: Volume>(
        first: &Leaves<Self>,
        second: &Leaves<W>,
        pairs: &'a mut [u64],
    ) -> &'a [u64];

    #[doc(hidden)]
    fn retain_crossed<'a>(
        rays: &[Option<PreparedRay>],
        leaves: &Leaves<Self>,
        pairs: &'a mut [u64],
    ) -> &'a [u64];
}

/// A volume that can be the nodes of a tree whose leaves are `V`.
///
/// [`Aabb`] can be over anything, and is the fastest. Spheres can be over spheres. Nodes in double
/// precision suit leaves that are too small for `f32` to tell apart at their distance from the origin.
pub trait Encloses<V: Volume>: Volume {
    /// A node that holds `leaf`, with room for the rounding of every test.
    #[doc(hidden)]
    fn around_leaf(leaf: V) -> Self;

    #[doc(hidden)]
    fn build_u32(input: &Input<V>, output: Output<V, u32, Self>) -> Result<(), BroadError>;

    #[doc(hidden)]
    fn build_u64(input: &Input<V>, output: Output<V, u64, Self>) -> Result<(), BroadError>;
}

mod sealed {
    use super::{BroadError, Encloses, Input, Leaf, Leaves, Output, Volume};

    pub trait Id: Sized {
        const ZERO: Self;

        fn erase<V>(leaves: &[Leaf<V, Self>]) -> Leaves<'_, V>;

        fn build<V: Volume, N: Encloses<V>>(
            input: &Input<V>,
            output: Output<V, Self, N>,
        ) -> Result<(), BroadError>;
    }
}

/// The caller's name for a leaf: `u32` or `u64`.
pub trait Id: sealed::Id + Copy + Debug + Ord + From<u32> + Send + Sync + 'static {}

macro_rules! id {
    ($id:ty, $variant:ident, $build:ident) => {
        impl Id for $id {}
        impl sealed::Id for $id {
            const ZERO: Self = 0;

            fn erase<V>(leaves: &[Leaf<V, Self>]) -> Leaves<'_, V> {
                Leaves::$variant(leaves)
            }

            fn build<V: Volume, N: Encloses<V>>(
                input: &Input<V>,
                output: Output<V, Self, N>,
            ) -> Result<(), BroadError> {
                N::$build(input, output)
            }
        }
    };
}
id!(u32, U32, build_u32);
id!(u64, U64, build_u64);

/// Room for eight nodes.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Group<N: Volume = Aabb>(pub(super) N::Rows);
const _: () = assert!(size_of::<Group>() == 192, "three cache lines");

impl<N: Volume> Group<N> {
    /// A value with which to fill a new buffer.
    pub const EMPTY: Self = Self(N::ZERO_ROWS);
}

/// The memory that a build writes, and the ids that it gives the leaves.
#[derive(Debug)]
pub struct Output<'a, V, I, N: Volume> {
    pub ids: Ids<'a, I>,
    pub leaves: &'a mut [Leaf<V, I>],
    pub groups: &'a mut [Group<N>],
    pub words: &'a mut [u32],
}

impl<V: Volume, I: Id, N: Encloses<V>> Output<'_, V, I, N> {
    pub fn build(self, input: &Input<V>) -> Result<(), BroadError> {
        I::build(input, self)
    }
}

/// The nodes of a tree, and the tier at which searches enter them.
#[derive(Clone, Copy, Debug)]
pub struct Tiers<'a, N: Volume> {
    pub groups: &'a [Group<N>],
    pub layout: &'a Layout,
    pub start: usize,
}

impl<'a, N: Volume> Tiers<'a, N> {
    /// The groups of a tier. Group i holds the children of node i of the tier above.
    #[cfg_attr(optimized, inline(always))]
    pub fn tier(self, tier: usize) -> &'a [Group<N>] {
        &self.groups[self.layout.tier(tier)]
    }

    /// How many tasks a pair search from this tree has.
    pub fn tasks(self) -> usize {
        self.layout.nodes(self.layout.task_tier(self.start))
    }
}

/// The two sides of a pair search. The first starts no higher than the second.
#[derive(Clone, Copy, Debug)]
pub struct Trees<'a, N: Volume> {
    pub first: Tiers<'a, N>,
    pub second: Tiers<'a, N>,
    /// Whether both are one tree, so that each pair must be found only one way round.
    pub same: bool,
}
