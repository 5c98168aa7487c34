//! Whether a point is inside a closed surface.

use super::bounds::ColliderKind;
use super::collector::Callback;
use super::hit::Hit;
use super::options::Options;
use super::region::near_sphere;
use super::shape::distance::SphereDistance;
use super::target::Target;
use super::view::{Resolve, Search, View};
use crate::geometry::{Ray, Sphere};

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

/// What an inside test asks of a view.
pub(crate) trait Enclosure: Search<Ray> + Search<SphereDistance> {
    /// Whether it may have triangles that enclose a volume.
    fn has_meshes(&self) -> bool;
}

/// A view whose back faces count whatever it says: without them nothing has an inside.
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
    fn has_meshes(&self) -> bool {
        self.target().instance_bounds().kind != ColliderKind::Rigid
    }
}

/// By how many more triangles a ray leaves than it enters, and whether it kept clear of their edges.
fn winding(view: &dyn Enclosure, ray: Ray) -> (i64, bool) {
    let (mut winding, mut is_clean) = (0, true);
    let count = |hit: &Hit| {
        // Only a mesh's triangles enclose anything. Those of a set of solids stand alone.
        if hit.barycentrics != [0.0; 3] && hit.solid == 0 {
            winding += if hit.front_face { -1 } else { 1 };
            is_clean &= hit.barycentrics.iter().all(|&weight| weight >= NEAR_EDGE);
        }
    };
    view.search(&ray, &mut Callback::new(count));
    (winding, is_clean)
}

/// Whether the triangles wind around `point`, which is not on one.
///
/// Closed surfaces give every ray the same winding, so two opposite rays that agree decide it. They
/// differ where one meets an open surface, and then all the directions vote.
fn is_enclosed(view: &dyn Enclosure, point: [f32; 3]) -> bool {
    if !view.has_meshes() {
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
