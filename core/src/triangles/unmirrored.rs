//! Correcting the hits of shapes on a mirrored instance.

use crate::geometry::Feature;
use crate::search::{Collector, Hit, Predicate};

/// A mirror swaps two corners of each triangle. This restores the mesh's own order before the predicate
/// or the collector sees a hit.
pub(super) struct Unmirrored<'a> {
    pub predicate: Option<&'a dyn Predicate>,
    pub collector: &'a mut dyn Collector,
}

impl Collector for Unmirrored<'_> {
    fn limit(&self) -> f32 {
        self.collector.limit()
    }

    fn take(&mut self, hit: &Hit) {
        let mut hit = *hit;
        hit.barycentrics.swap(1, 2);
        hit.feature = match hit.feature {
            Feature::Vertex(corner) => Feature::Vertex((3 - corner) % 3),
            Feature::Edge(edge) => Feature::Edge(2 - edge),
            other => other,
        };
        if self.predicate.is_none_or(|predicate| predicate.accepts(&hit)) {
            self.collector.take(&hit);
        }
    }

    fn take_without_details(&mut self) -> bool {
        self.predicate.is_none() && self.collector.take_without_details()
    }

    #[cfg(not(microcontroller))]
    fn needs_contacts(&self) -> bool {
        self.predicate.is_some() || self.collector.needs_contacts()
    }

    fn wants(&self, t: f32, primitive: u32) -> bool {
        self.collector.wants(t, primitive)
    }
}
