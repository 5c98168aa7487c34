//! Winding numbers, and whether a point is inside.

use super::bounds::{ColliderKind, InstanceBounds};
use super::collector::{Callback, Deepest};
use super::hit::Hit;
use super::options::Options;
use super::region::near_sphere;
use super::shape::distance::SphereDistance;
use super::target::Target;
use super::view::{Resolve, Search, View};
use super::winding::Winding;
use crate::geometry::{Ray, Sphere};
use core::ops::RangeInclusive;

/// What an inside test asks of a view.
pub(crate) trait Enclosure: Search<Winding> + Search<Ray> + Search<SphereDistance> {
    /// What kind of geometry it is, and whether that is open.
    fn contents(&self) -> InstanceBounds;
}

/// A view with back-face culling turned off, since inside tests need the back faces.
pub(crate) struct Unculled<V>(pub V);

impl<V: View> Resolve for Unculled<V> {
    type Target = V::Target;
    type Tally = V::Tally;

    const HAS_OPTIONS: bool = V::HAS_OPTIONS;

    #[cfg_attr(optimized, inline(always))]
    fn target(&self) -> &V::Target {
        self.0.target()
    }

    fn counters_of(view: &Self) -> V::Tally {
        V::counters_of(&view.0)
    }

    #[cfg_attr(optimized, inline(always))]
    fn options(&self) -> Options<'_> {
        Options { cull_back_faces: false, ..self.0.options() }
    }
}

impl<V: View> Enclosure for Unculled<V> {
    fn contents(&self) -> InstanceBounds {
        self.target().instance_bounds()
    }
}

/// The winding number of the meshes at `point`, plus 1 if that is within a solid or a voxel.
pub(crate) fn winding_number(view: &dyn Enclosure, point: [f32; 3]) -> f32 {
    let InstanceBounds { kind, may_be_open, .. } = view.contents();
    let Some(winding) = Winding::new(point, false, may_be_open) else { return 0.0 };
    view.search(&winding, &mut false);
    let mut deepest = Deepest::default();
    if kind != ColliderKind::Mesh {
        near_sphere(view, Sphere::new(point, 0.0), 0.0, &mut deepest);
    }
    (winding.total() + f64::from(deepest.0.is_some_and(|hit| hit.depth > 0.0))) as f32
}

/// Whether the meshes wind round `point`, which is not on one.
///
/// Open ground lowers the winding number above it by about a half: a little less if it is flat, and a
/// little more in a valley. Each further floor lowers it by another half. The test must not count that
/// air as inside, nor the inside of what stands there as outside.
fn is_enclosed(view: &dyn Enclosure, point: [f32; 3]) -> bool {
    /// More than the rounding of the half that a flat floor takes.
    const ROUNDING: f64 = 1.0 / (1 << 16) as f64;
    /// The most that a valley is taken to add to that half.
    const VALLEY: f64 = 0.1;

    let may_be_open = view.contents().may_be_open;
    let Some(winding) = Winding::new(point, true, may_be_open) else { return false };
    view.search(&winding, &mut false);
    // Counts the diagonals on which back faces minus front faces is within `surplus`.
    let diagonals = |surplus: RangeInclusive<i64>| {
        let all = (0..8).map(|octant| faces_along(view, point, octant));
        all.filter(|[backs, fronts]| surplus.contains(&(backs - fronts))).count()
    };
    let is_wound = match winding.total() + ROUNDING {
        total if total > 0.5 - VALLEY => total > 0.5 || winding.is_in_closed_mesh(),
        total if total > -0.5 - VALLEY => total < -0.5 && diagonals(0..=i64::MAX) == 0,
        // Strongly negative is inside, unless this is open air above several floors.
        _ => !may_be_open || diagonals(0..=i64::MAX) < 2 || diagonals(i64::MIN..=-2) < 4,
    };
    is_wound || may_be_open && is_in_shell_over_ground(view, point)
}

/// Whether every diagonal leaves through the back of a face, and the four on one side, which meet no
/// ground, leave more often than they enter.
fn is_in_shell_over_ground(view: &dyn Enclosure, point: [f32; 3]) -> bool {
    const SIDES: [u8; 6] = [0x55, 0xAA, 0x33, 0xCC, 0x0F, 0xF0];
    let leaving = (0..8).try_fold(0, |leaving, octant| {
        let [backs, fronts] = faces_along(view, point, octant);
        (backs > 0).then_some(leaving | u8::from(backs > fronts) << octant)
    });
    leaving.is_some_and(|leaving| SIDES.into_iter().any(|side| side & !leaving == 0))
}

/// How many backs and fronts of meshes a ray from `point` meets along one of the eight diagonals. It is
/// a little askew, to keep off the edges of boxes.
fn faces_along(view: &dyn Enclosure, point: [f32; 3], octant: u8) -> [i64; 2] {
    let direction = [(1, 1.0), (2, 0.947), (4, 1.061)];
    let direction = direction.map(|(bit, x): (u8, f32)| if octant & bit == 0 { x } else { -x });
    let mut counts = [0; 2];
    let count = |hit: &Hit| {
        // The triangles of a set of solids are not part of any mesh.
        let is_mesh = hit.barycentrics != [0.0; 3] && hit.solid == 0;
        counts[usize::from(hit.front_face)] += i64::from(is_mesh);
    };
    view.search(&Ray::new(point, direction), &mut Callback::new(count));
    counts
}

/// Whether `point` is on a surface, in a solid, or enclosed by triangles.
pub(crate) fn contains(view: &dyn Enclosure, point: [f32; 3]) -> bool {
    let mut touches = false;
    near_sphere(view, Sphere::new(point, 0.0), 0.0, &mut touches);
    touches || is_enclosed(view, point)
}

/// The distance to the nearest surface no farther than `within`, negative inside.
pub(crate) fn signed_distance(view: &dyn Enclosure, point: [f32; 3], within: f32) -> Option<f32> {
    let mut nearest: Option<Hit> = None;
    near_sphere(view, Sphere::new(point, 0.0), within, &mut nearest);
    let Hit { t, depth, .. } = nearest?;
    if t == 0.0 {
        return (depth <= within).then_some(0.0 - depth);
    }
    Some(if is_enclosed(view, point) { -t } else { t })
}
