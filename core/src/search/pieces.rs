//! The query that lists a collider's geometry, so that another collider can be tested against it.
//!
//! It goes through scenes and poses as any query does, so selections, masks and predicates take effect in
//! the usual places. Each structure that it reaches reports its pieces: trees of primitives, each in one
//! frame.

use super::collector::Collector;
use super::hit::Hit;
use super::options::Options;
use crate::contact::{HalfSpace, PairPrimitive, ZERO, perpendiculars};
use crate::geometry::{Aabb, Affine, Matrix, MotionBounds};
use crate::tree::{Measure, PairBoxes, Tree};
use core::cell::{Cell, RefCell};
use hitscan_kernels::{Block, Real, Vec3, padding};

/// A box with a coordinate this large counts as unbounded.
pub(crate) const UNBOUNDED: f32 = (1u128 << 80) as f32;

/// Leaves that hold triangles.
pub(crate) trait Triangles {
    /// Up to eight of a leaf's triangles from the one at `first` on, in `room` unless they are stored as
    /// a block, and how many the leaf has from there on.
    fn run<'a>(&'a self, leaf: u32, first: usize, room: &'a mut Block) -> (&'a Block, usize);

    /// Whether a query with this mask meets a triangle.
    fn admits(&self, triangle: u32, mask: u32) -> bool;
}

/// Leaves that each hold one solid.
pub(crate) trait Solids {
    /// The solid in the piece's frame, if a query with this mask meets it.
    fn primitive(&self, leaf: u32, mask: u32) -> Option<PairPrimitive<'_>>;

    /// Sets the solid's ids in a hit that is in the world.
    fn identify(&self, leaf: u32, hit: Hit) -> Hit;
}

/// One solid, and the function that sets its ids in a hit.
pub(crate) struct SingleSolid<'a>(pub PairPrimitive<'a>, pub &'a dyn Fn(Hit) -> Hit);

impl Solids for SingleSolid<'_> {
    fn primitive(&self, _: u32, _: u32) -> Option<PairPrimitive<'_>> {
        Some(self.0)
    }

    fn identify(&self, _: u32, hit: Hit) -> Hit {
        self.1(hit)
    }
}

/// What the leaves of a piece hold.
#[derive(Clone, Copy)]
pub(crate) enum Contents<'a> {
    Triangles(&'a dyn Triangles),
    Solids(&'a dyn Solids),
    /// No primitives. The structure only asks whether anything is within reach of a box, before it opens
    /// that.
    BoundsOnly,
}

/// The instance and the part that a piece belongs to.
#[derive(Clone, Copy, Default)]
pub(crate) struct PieceOwner {
    pub instance: u32,
    /// With its level of detail.
    pub part: Option<(u32, u8)>,
}

/// A tree of primitives in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub tree: Tree<'a>,
    pub contents: Contents<'a>,
    pub to_world: &'a Affine,
    /// How far its primitives may be out of their boxes, in the world.
    pub slack: f32,
    pub member: PieceOwner,
    pub options: &'a Options<'a>,
    /// Whether a hit passes every filter on its way out, unless there are none.
    pub filter: Option<&'a dyn Fn(&Hit) -> bool>,
}

/// Finds the pieces that are within reach of a box. Its options always have an `affine`, which leads to
/// the world, and its collector is an [`AcceptedFlag`].
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations, reason = "it cannot be named outside the crate")]
pub struct PieceQuery<'q> {
    /// The box, and its frame, which is the second of the measure's.
    pub(crate) bounds: Aabb,
    pub(crate) frame: &'q Affine,
    pub(crate) measure: Measure,
    /// Every gap is taken to be less by this.
    pub(crate) slack: f32,
    /// The greatest `t` still wanted. Below zero, the search ends.
    pub(crate) limit: &'q dyn Fn() -> f32,
    pub(crate) accepted: &'q AcceptedFlag,
    pub(crate) member: PieceOwner,
    /// Called with each piece. For [`Contents::BoundsOnly`], it returns whether anything is within reach.
    pub(crate) visit: &'q dyn Fn(&Piece) -> bool,
}

impl PieceQuery<'_> {
    /// Its test of boxes in the frame of `options`, which their contents may leave by `slack`.
    pub(crate) fn boxes(&self, options: &Options, slack: f32) -> PairBoxes {
        let frame = options.affine.unwrap_or(self.frame);
        PairBoxes::new([frame, self.frame], self.measure, self.slack + slack)
    }

    /// Calls the visitor with a piece that is one solid. `identify` sets that solid's ids in a hit.
    pub(crate) fn show_solid(
        &self,
        solid: PairPrimitive,
        identify: &dyn Fn(Hit) -> Hit,
        options: &Options,
        collector: &mut dyn Collector,
    ) {
        let Some(mut frame) = options.affine.copied() else { return };
        let (mut solid, mut bounds) = (solid, Aabb::new([-UNBOUNDED; 3], [UNBOUNDED; 3]));
        if let Some(polytope) = solid.polytope() {
            bounds = polytope.aabb().padded();
        } else if let PairPrimitive::Plane(HalfSpace { point, normal }) = solid {
            // In a frame aligned with it, a half-space is a slab that need only be as deep as the other
            // body can reach.
            let [x, y] = perpendiculars(normal);
            frame = frame.after(&Affine {
                linear: Matrix([x, y, normal]),
                translation: point,
                mirrors: false,
            });
            solid =
                PairPrimitive::Plane(HalfSpace { point: ZERO, normal: Vec3::new(0.0, 0.0, 1.0) });
            let reach = (frame.translation - self.frame.translation).length()
                + self.frame.stretch() * MotionBounds::of_box(self.bounds).reach
                + f64::from(self.slack);
            let depth = ((2.0 * reach / frame.stretch()) as f32).smaller(UNBOUNDED);
            (bounds.min[2], bounds.max[2]) = (-depth, padding(depth));
        }
        let options = &Options { affine: Some(&frame), ..*options };
        self.show(
            Tree::leaf(0, bounds),
            Contents::Solids(&SingleSolid(solid, identify)),
            options,
            collector,
        );
    }

    /// Calls the visitor with a piece, and returns its result.
    pub(crate) fn show(
        &self,
        tree: Tree,
        contents: Contents,
        options: &Options,
        collector: &mut dyn Collector,
    ) -> bool {
        let Some(to_world) = options.affine.filter(|_| (self.limit)() >= 0.0) else {
            return false;
        };
        let is_filtered = options.cull_back_faces
            || options.predicate.is_some()
            || !collector.take_without_details();
        let collector = RefCell::new(collector);
        let filter = |hit: &Hit| {
            self.accepted.0.set(false);
            if hit.front_face || !options.cull_back_faces {
                options.offer(&mut **collector.borrow_mut(), || *hit);
            }
            self.accepted.0.get()
        };
        let filter = is_filtered.then_some(&filter as &dyn Fn(&Hit) -> bool);
        let slack = match contents {
            Contents::Triangles(_) => 0.0,
            _ => drift(to_world, tree.root.bounds),
        };
        (self.visit)(&Piece {
            tree,
            contents,
            to_world,
            slack,
            member: self.member,
            options,
            filter,
        })
    }
}

/// How far a solid within `bounds` may be from its exact image under `frame`, since a solid keeps its
/// shape even if the frame's scale is slightly uneven.
pub(crate) fn drift(frame: &Affine, bounds: Aabb) -> f32 {
    let reach = MotionBounds::of_box(bounds).reach;
    if reach < UNBOUNDED.into() {
        (2.0 * frame.unevenness() * frame.stretch() * reach) as f32
    } else {
        0.0
    }
}

/// A collector that only records that a hit passed every filter.
#[derive(Default)]
pub(crate) struct AcceptedFlag(Cell<bool>);

impl Collector for &AcceptedFlag {
    fn limit(&self) -> f32 {
        f32::INFINITY
    }

    fn take(&mut self, _: &Hit) {
        self.0.set(true);
    }

    fn take_without_details(&mut self) -> bool {
        self.0.set(true);
        true
    }
}

/// Answers a [`PieceQuery`] at a structure by its method `show_pieces`, which needs no backend.
macro_rules! shows_pieces {
    ($type:ty) => {
        impl<const GENERAL: bool> hitscan_kernels::Job
            for $crate::search::Traversal<
                '_,
                $type,
                $crate::search::PieceQuery<'_>,
                dyn $crate::search::Collector + '_,
                GENERAL,
            >
        {
            type Output = ();

            fn run<B: hitscan_kernels::Backend>(self, _: B) {
                let isa = self.options.isa;
                self.dispatch(isa);
            }

            #[inline]
            fn dispatch(self, _: hitscan_kernels::Isa) {
                self.target.show_pieces(self.query, self.options, self.collector);
            }
        }
    };
}
pub(crate) use shows_pieces;
