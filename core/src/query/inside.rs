//! Whether a point is inside a closed surface.

use super::proximity::near;
use super::rays::cast;
use super::sink::Each;
use super::{Hit, Search, Sink, View};
use crate::Ray;
use crate::scene::Kind;

/// Directions along which models seldom have an edge or a face.
const DIRECTIONS: [[f32; 3]; 5] = [
    [0.62, 0.71, 0.33],
    [-0.74, 0.29, 0.61],
    [0.37, -0.59, -0.72],
    [-0.53, -0.79, 0.31],
    [0.83, -0.23, 0.51],
];

/// A hit with a barycentric coordinate below this may be on two triangles, or on one with no area.
const NEAR_EDGE: f32 = 1.0 / (1 << 18) as f32;

/// By how many more triangles a ray leaves than it enters, and whether it kept clear of their edges.
fn winding(view: &impl View, ray: Ray) -> (i64, bool) {
    let (mut winding, mut is_clean) = (0, true);
    let count = |hit: &Hit| {
        // Only a mesh's triangles enclose anything. Those of a set of solids stand alone.
        if hit.barycentrics != [0.0; 3] && hit.solid == 0 {
            winding += if hit.front_face { -1 } else { 1 };
            is_clean &= hit.barycentrics.iter().all(|&weight| weight >= NEAR_EDGE);
        }
    };
    cast(&Unculled(view), &ray, &mut Each::new(count) as &mut dyn Sink);
    (winding, is_clean)
}

/// Whether the triangles wind around `point`, which is not on one.
///
/// Closed surfaces give every ray the same winding, so two opposite rays that agree settle it. They
/// differ where one meets an open surface, and then all the directions vote.
fn is_enclosed(view: &impl View, point: [f32; 3]) -> bool {
    if view.target().cover().kind == Kind::Rigid {
        return false;
    }
    let (mut outward, mut inward, mut total) = (0, 0, 0);
    for direction in DIRECTIONS {
        let [(ahead, is_clean), (behind, is_also_clean)] = [direction, direction.map(|x| -x)]
            .map(|direction| winding(view, Ray::new(point, direction)));
        let is_clean = is_clean && is_also_clean;
        if is_clean && ahead == behind {
            return ahead != 0;
        }
        // One clean pair outweighs all that are not.
        let weight = if is_clean { 2 * DIRECTIONS.len() } else { 1 };
        for winding in [ahead, behind] {
            outward += weight * usize::from(winding > 0);
            inward += weight * usize::from(winding < 0);
            total += weight;
        }
    }
    // A floor takes one from the winding of at most half the rays above it, which must neither empty
    // what stands on it nor enclose the air.
    2 * outward >= total || 2 * inward > total
}

/// Whether `point` is on a surface, in a solid, or enclosed by triangles.
#[inline]
pub(super) fn contains(view: &impl View, point: [f32; 3]) -> bool {
    let mut touches = false;
    near(&Unculled(view), point, 0.0, &mut touches);
    touches || is_enclosed(view, point)
}

/// The distance to the nearest surface no farther than `within`, negative inside.
#[inline]
pub(super) fn signed_distance(view: &impl View, point: [f32; 3], within: f32) -> Option<f32> {
    let mut nearest: Option<Hit> = None;
    near(&Unculled(view), point, within, &mut nearest);
    let Hit { t, depth, .. } = nearest?;
    if t == 0.0 {
        return (depth <= within).then_some(0.0 - depth);
    }
    Some(if is_enclosed(view, point) { -t } else { t })
}

/// A view whose back faces count whatever it says: without them nothing has an inside.
struct Unculled<'a, V>(&'a V);

impl<V: View> super::Resolve for Unculled<'_, V> {
    type Target = V::Target;
    type Tally = V::Tally;

    #[inline(always)]
    fn target(&self) -> &V::Target {
        self.0.target()
    }

    #[inline(always)]
    fn backend(&self) -> crate::Isa {
        self.0.backend()
    }

    #[inline(always)]
    fn options(&self) -> super::Options<'_, V::Tally> {
        super::Options { cull_back_faces: false, ..self.0.options() }
    }
}
