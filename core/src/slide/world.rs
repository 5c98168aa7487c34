//! The queries that the character controller makes. They go through `dyn`, so that the controller is
//! compiled once for all colliders.

use super::character::Character;
use super::hit::is_before;
use super::shape::Shape;
use crate::contact::{Cuboid, Round, Vector, ZERO};
use crate::geometry::Ray;
use crate::search::{
    Callback, CapsuleCast, CapsuleDistance, Collector, ConvexCast, ConvexDistance, Flow, Hit,
    Search, SphereCast, SphereDistance, View,
};

/// The ray, sphere and capsule queries of any view.
trait Rounds:
    Search<Ray>
    + Search<SphereCast>
    + Search<CapsuleCast>
    + Search<SphereDistance>
    + Search<CapsuleDistance>
{
}

impl<V: View> Rounds for V {}

/// The box queries of any view.
trait Boxes {
    fn near(&self, _: &Cuboid, _within: f32, _: &mut dyn Collector) {}
    fn sweep(&self, _: &Cuboid, _step: Vector, _: &mut dyn Collector) {}
}

impl<V: View> Boxes for V {
    fn near(&self, cuboid: &Cuboid, within: f32, collector: &mut dyn Collector) {
        near_box(self, cuboid, within, collector);
    }

    fn sweep(&self, cuboid: &Cuboid, step: Vector, collector: &mut dyn Collector) {
        sweep_box(self, cuboid, step, collector);
    }
}

/// For a character that is no box. A `None` would not do, as the compiler would still link the unused
/// vtable.
impl Boxes for () {}

fn near_box(
    view: &dyn Search<ConvexDistance<'static>>,
    cuboid: &Cuboid,
    within: f32,
    collector: &mut dyn Collector,
) {
    search(view, &ConvexDistance::new(&(*cuboid).into(), within), collector);
}

fn sweep_box(
    view: &dyn Search<ConvexCast<'static>>,
    cuboid: &Cuboid,
    step: Vector,
    collector: &mut dyn Collector,
) {
    search(view, &ConvexCast::new(&(*cuboid).into(), step, [0.0, 1.0]), collector);
}

/// A surface's priority in depenetration, highest first. Where a character has no room, it is left
/// penetrating the later ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) enum Rank {
    /// Any surface that stops the character's centre, which never crosses one.
    #[default]
    Center,
    /// A static surface that is walkable.
    Ground,
    Still,
    Moving,
    /// Another character, which can be pushed in its turn.
    Crowd,
}

/// Gives [`Rank::Still`] or later for each surface, or `None` for one that is passed through.
pub(super) type Ranks<'a> = &'a dyn Fn(&Hit) -> Option<Rank>;

/// The surroundings of a character at one moment.
#[derive(Clone, Copy)]
pub(crate) struct World<'a> {
    rounds: &'a dyn Rounds,
    boxes: &'a dyn Boxes,
    ranks: Option<Ranks<'a>>,
}

impl<'a> World<'a> {
    /// Where the character is known not to be a box, the queries of boxes are not linked.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn new(view: &'a impl View, character: &Character) -> Self {
        World { rounds: view, boxes: if character.is_box() { view } else { &() }, ranks: None }
    }

    /// The same world with other ranks.
    pub(super) fn ranked(self, ranks: Ranks<'a>) -> Self {
        World { ranks: Some(ranks), ..self }
    }

    pub(super) fn rank(&self, hit: &Hit) -> Option<Rank> {
        self.ranks.map_or(Some(Rank::Still), |rank| rank(hit))
    }

    /// Offers `collector` all that is no farther from `shape` than `within`, whatever its rank.
    pub(super) fn near(
        &self,
        shape: &Shape,
        center: Vector,
        within: f32,
        collector: &mut dyn Collector,
    ) {
        match *shape {
            Shape::Round { half_axis: ZERO, radius } => {
                let query = SphereDistance::new(Round { center, half_axis: ZERO, radius }, within);
                search(self.rounds, &query, collector);
            }
            Shape::Round { half_axis, radius } => {
                let query = CapsuleDistance::new(Round { center, half_axis, radius }, within);
                search(self.rounds, &query, collector);
            }
            Shape::Box(cuboid) => self.boxes.near(&Cuboid { center, ..cuboid }, within, collector),
        }
    }

    /// The deepest contact of a shape at rest.
    pub(super) fn deepest(&self, shape: &Shape, center: Vector) -> Option<Hit> {
        let mut deepest = None;
        let keep = |hit: &Hit| self.keep_first(&mut deepest, hit);
        self.near(shape, center, 0.0, &mut Callback::new(keep));
        deepest
    }

    /// The first contact that `blocks`, as `shape` goes by `step` in one whole `t`.
    pub(super) fn sweep(
        &self,
        shape: &Shape,
        center: Vector,
        step: Vector,
        blocks: &dyn Fn(&Hit) -> bool,
    ) -> Option<Hit> {
        let mut first = None;
        let keep =
            |hit: &Hit| if blocks(hit) { self.keep_first(&mut first, hit) } else { Flow::Continue };
        let (collector, span) = (&mut Callback::new(keep), [0.0, 1.0]);
        match *shape {
            Shape::Round { half_axis: ZERO, radius } => {
                let query = SphereCast::new(Round { center, half_axis: ZERO, radius }, step, span);
                search(self.rounds, &query, collector);
            }
            Shape::Round { half_axis, radius } => {
                let query = CapsuleCast::new(Round { center, half_axis, radius }, step, span);
                search(self.rounds, &query, collector);
            }
            Shape::Box(cuboid) => self.boxes.sweep(&Cuboid { center, ..cuboid }, step, collector),
        }
        first
    }

    /// The first hit of a point that goes by `step` in one whole `t`.
    pub(super) fn ray(&self, from: Vector, step: Vector) -> Option<Hit> {
        let (ray, mut first) = (Ray::new(from.to_result(), step.to_result()).up_to(1.0), None);
        self.rounds.search(&ray, &mut Callback::new(|hit: &Hit| self.keep_first(&mut first, hit)));
        first
    }

    /// Keeps the earliest hit that has a rank. Among initial overlaps the deepest wins: the others may
    /// be inner edges of its surface, whose normals lean.
    fn keep_first(&self, first: &mut Option<Hit>, hit: &Hit) -> Flow {
        if first.as_ref().is_some_and(|first| !is_before(hit, first)) || self.rank(hit).is_none() {
            return Flow::Continue;
        }
        *first = Some(*hit);
        Flow::Clip(hit.t)
    }
}

fn search<Q>(view: &(impl Search<Q> + ?Sized), query: &Option<Q>, collector: &mut dyn Collector) {
    if let Some(query) = query {
        view.search(query, collector);
    }
}
