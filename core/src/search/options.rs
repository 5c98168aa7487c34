//! The settings of one query, as a traversal sees them.

use super::collector::Collector;
use super::hit::Hit;
use super::selection::Selection;
use super::time::{Moving, Redirection};
use crate::geometry::{Affine, Frame};
use crate::tree::{Counters, Stats};
use hitscan_kernels::Isa;

/// A caller's test of hits.
pub trait Predicate {
    /// Whether the hit counts.
    fn accepts(&self, hit: &Hit) -> bool;
}

/// When in the step a query meets what moves.
#[derive(Clone, Copy)]
pub(crate) struct Time {
    /// With `None`, a ray's or a sweep's `t` is the time.
    pub moment: Option<f32>,
    /// Searches what moves. It is a pointer so that a program which names no time does not link it.
    pub search: fn(&Moving, Option<f32>, SearchAt, &Options, &mut dyn Collector),
}

/// Searches a part or an instance at rest in the given frame, with the query redirected if that is given.
pub(crate) type SearchAt<'a> =
    &'a dyn Fn(&Frame, Option<&Redirection>, &Options, &mut dyn Collector);

/// The backend, filters and counters of one query.
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "it cannot be named outside the crate")]
pub struct Options<'a> {
    pub(crate) isa: Isa,
    /// A primitive counts only if its mask shares a bit with this.
    pub(crate) mask: u32,
    pub(crate) cull_back_faces: bool,
    /// It must see the hit as the caller will, so a scene applies it only once a hit is in the world.
    pub(crate) predicate: Option<&'a dyn Predicate>,
    /// A scene's selection, on its way to the models in it.
    pub(crate) selection: Option<&'a Selection<'a>>,
    /// Within an instance, the error that a leaving ray's origin may have on each axis. Under uneven
    /// scale some are far below the ray's own figure, which is the greatest.
    pub(crate) origin_errors: Option<&'a [f32; 3]>,
    /// Within an instance that a shape cannot be moved into, the transform out to the shape. Only
    /// meshes and models of meshes are given one.
    pub(crate) affine: Option<&'a Affine>,
    /// Within an instance whose parts move, when to meet them. With none, that is at the step's end.
    pub(crate) time: Option<&'a Time>,
    pub(crate) counters: Option<&'a Counters>,
}

impl<'a> Options<'a> {
    /// No filters, on the fastest backend. At opt-level 0 that is the scalar one, since every
    /// intrinsic is then a call.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn new() -> Self {
        if !cfg!(optimized)
            && let Some(scalar) = Isa::available().next()
        {
            return Self::on(scalar);
        }
        Self::on(Isa::detect())
    }

    /// No filters, on this backend.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn on(isa: Isa) -> Self {
        Options {
            isa,
            mask: u32::MAX,
            cull_back_faces: false,
            predicate: None,
            selection: None,
            origin_errors: None,
            affine: None,
            time: None,
            counters: None,
        }
    }

    /// Whether the query can take a traversal that neither counts nor transforms.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn is_plain(&self) -> bool {
        matches!(self, Options { counters: None, affine: None, .. })
    }

    /// Where a traversal reports its work. Only a `GENERAL` one does.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn stats<const GENERAL: bool>(&self) -> Stats<'a> {
        if GENERAL { Stats(self.counters) } else { Stats::NONE }
    }

    /// Whether primitives may be offered to `collector` by name alone, with no exact test.
    #[inline]
    #[cfg_attr(microcontroller, expect(unused_variables))]
    pub(crate) fn skips_tests(&self, collector: &dyn Collector) -> bool {
        // Another method in each collector's vtable would cost all firmware some flash.
        #[cfg(microcontroller)]
        return false;
        #[cfg(not(microcontroller))]
        return self.predicate.is_none() && !self.cull_back_faces && !collector.needs_contacts();
    }

    /// Whether the closest primitive is all that `collector` will keep, and no work is counted.
    #[inline]
    #[cfg_attr(microcontroller, expect(unused_variables))]
    pub(crate) fn wants_only_closest(&self, collector: &dyn Collector) -> bool {
        #[cfg(microcontroller)]
        return false;
        #[cfg(not(microcontroller))]
        return self.is_plain()
            && self.predicate.is_none()
            && !self.cull_back_faces
            && collector.keeps_only_closest();
    }

    /// Gives `collector` the hit that `describe` makes, if the predicate accepts it. The caller has
    /// checked the limit, the mask and the side.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn offer<C: Collector + ?Sized>(
        &self,
        collector: &mut C,
        describe: impl FnOnce() -> Hit,
    ) {
        if self.predicate.is_none() {
            if collector.take_without_details() {
                return;
            }
            // With this case apart, the hit is written straight into the collector, not copied there.
            if cfg!(for_speed) {
                return collector.take(&describe());
            }
        }
        let hit = describe();
        if self.predicate.is_none_or(|predicate| predicate.accepts(&hit)) {
            collector.take(&hit);
        }
    }
}
