//! The broad phase, over spheres or boxes.

use std::mem::MaybeUninit;

use hitscan::broad::{Encloses, Ray64, Tree, Volume};
use hitscan::{Aabb, Sphere};

use crate::buffers::collect;
use crate::raw::{self, non_null};
use crate::status::hs_status::HS_ERROR_KIND;
use crate::status::{Result, guard, hs_status};
use crate::values::{hs_aabb, hs_ray, hs_sphere};

/// A tree over many moving spheres or boxes, which finds those that touch. It keeps its memory from
/// one rebuild to the next.
pub struct hs_broad {
    spheres: Tree<Sphere>,
    boxes: Tree<Aabb>,
    /// Which of the two was last rebuilt.
    holds_boxes: bool,
}

/// Two things that touch.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_pair {
    pub first: u32,
    pub second: u32,
}

/// Evaluates `$body` with `$tree`, an `Option<&hs_broad>`, as whichever tree is in use.
macro_rules! with_tree {
    ($tree:ident, $body:expr) => {
        match non_null($tree, stringify!($tree))? {
            hs_broad { boxes: $tree, holds_boxes: true, .. } => $body,
            hs_broad { spheres: $tree, .. } => $body,
        }
    };
}

/// Makes an empty tree. Free it with `hs_broad_free`.
#[unsafe(no_mangle)]
pub extern "C" fn hs_broad_new(out: Option<&mut MaybeUninit<*mut hs_broad>>) -> hs_status {
    raw::create(out, || {
        Ok(hs_broad { spheres: Tree::default(), boxes: Tree::default(), holds_boxes: false })
    })
}

/// Frees a tree. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn hs_broad_free(broad: Option<Box<hs_broad>>) {
    drop(broad);
}

/// # Safety
/// The header's rules, for both arrays.
unsafe fn rebuild<V: Volume>(
    tree: &mut Tree<V>,
    volumes: *const V,
    ids: *const u32,
    count: usize,
) -> Result<()>
where
    Aabb: Encloses<V>,
{
    // SAFETY: the caller's promise.
    unsafe {
        let volumes = raw::array(volumes, count, "volumes")?;
        Ok(match ids.is_null() {
            true => tree.rebuild(volumes),
            false => tree.rebuild_with_ids(volumes, raw::array(ids, count, "ids")?),
        }?)
    }
}

/// Replaces the leaves with spheres. Results name them by `ids` or, if that is null, by their places
/// in the array. On an error the tree stays as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_broad_rebuild_spheres(
    broad: Option<&mut hs_broad>,
    volumes: *const hs_sphere,
    ids: *const u32,
    count: usize,
) -> hs_status {
    guard(|| {
        let broad = non_null(broad, "broad")?;
        // SAFETY: the header's rules. A `Sphere` is laid out as an `hs_sphere` is.
        unsafe { rebuild(&mut broad.spheres, volumes.cast(), ids, count) }?;
        broad.holds_boxes = false;
        Ok(())
    })
}

/// As `hs_broad_rebuild_spheres`, with boxes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_broad_rebuild_boxes(
    broad: Option<&mut hs_broad>,
    volumes: *const hs_aabb,
    ids: *const u32,
    count: usize,
) -> hs_status {
    guard(|| {
        let broad = non_null(broad, "broad")?;
        // SAFETY: the header's rules. An `Aabb` is laid out as an `hs_aabb` is.
        unsafe { rebuild(&mut broad.boxes, volumes.cast(), ids, count) }?;
        broad.holds_boxes = true;
        Ok(())
    })
}

fn holding(broad: Option<&mut hs_broad>, boxes: bool) -> Result<&mut hs_broad> {
    let broad = Some(non_null(broad, "broad")?).filter(|broad| broad.holds_boxes == boxes);
    broad.ok_or_else(|| HS_ERROR_KIND.because("the tree was built from the other kind of volume"))
}

/// Moves the leaves to spheres that are in the order of the last rebuild, without sorting them.
/// Results stay exact, but queries slow down as neighbours drift apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_broad_refit_spheres(
    broad: Option<&mut hs_broad>,
    volumes: *const hs_sphere,
    count: usize,
) -> hs_status {
    guard(|| {
        // SAFETY: as in `hs_broad_rebuild_spheres`.
        let volumes = unsafe { raw::array(volumes.cast(), count, "volumes") }?;
        Ok(holding(broad, false)?.spheres.refit(volumes)?)
    })
}

/// As `hs_broad_refit_spheres`, with boxes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_broad_refit_boxes(
    broad: Option<&mut hs_broad>,
    volumes: *const hs_aabb,
    count: usize,
) -> hs_status {
    guard(|| {
        // SAFETY: as in `hs_broad_rebuild_boxes`.
        let volumes = unsafe { raw::array(volumes.cast(), count, "volumes") }?;
        Ok(holding(broad, true)?.boxes.refit(volumes)?)
    })
}

impl From<(u32, u32)> for hs_pair {
    fn from((first, second): (u32, u32)) -> Self {
        Self { first, second }
    }
}

/// Every two leaves that touch: each pair of ids once, with the smaller first.
///
/// In this and the other queries of a tree, `found` gets the number of results. If that exceeds
/// `capacity`, the buffer is full and the status is `HS_ERROR_ROOM`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_broad_pairs(
    broad: Option<&hs_broad>,
    results: *mut hs_pair,
    capacity: usize,
    found: Option<&mut MaybeUninit<usize>>,
) -> hs_status {
    let search = |each: &mut dyn FnMut((u32, u32))| {
        with_tree!(broad, broad.pairs().for_each(each));
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { collect(results, capacity, found, search) }
}

/// Every leaf of `broad` with every leaf of `other` that it touches, as their ids in that order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_broad_pairs_with(
    broad: Option<&hs_broad>,
    other: Option<&hs_broad>,
    results: *mut hs_pair,
    capacity: usize,
    found: Option<&mut MaybeUninit<usize>>,
) -> hs_status {
    let search = |each: &mut dyn FnMut((u32, u32))| {
        with_tree!(broad, with_tree!(other, broad.pairs_with(other).for_each(each)));
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { collect(results, capacity, found, search) }
}

impl From<hs_ray> for Ray64 {
    fn from(ray: hs_ray) -> Self {
        ray.plain().into()
    }
}

/// Every leaf with every ray that has a point in it, as the leaf's id and the ray's place in `rays`.
/// The rays' flags play no part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_broad_crossed_by(
    broad: Option<&hs_broad>,
    rays: *const hs_ray,
    count: usize,
    results: *mut hs_pair,
    capacity: usize,
    found: Option<&mut MaybeUninit<usize>>,
) -> hs_status {
    let search = |each: &mut dyn FnMut((u32, u32))| {
        // SAFETY: the header's rules.
        let rays = unsafe { raw::array(rays, count, "rays") }?;
        u32::try_from(count).map_err(|_| {
            hs_status::HS_ERROR_ARGUMENT.because("a pair cannot number so many rays")
        })?;
        with_tree!(broad, broad.crossed_by(rays).for_each(|(leaf, ray)| each((leaf, ray as u32))));
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { collect(results, capacity, found, search) }
}

/// The id of every leaf that touches a sphere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_broad_touching_sphere(
    broad: Option<&hs_broad>,
    sphere: hs_sphere,
    results: *mut u32,
    capacity: usize,
    found: Option<&mut MaybeUninit<usize>>,
) -> hs_status {
    let sphere = Sphere::new(sphere.center, sphere.radius);
    let search = |each: &mut dyn FnMut(u32)| {
        with_tree!(broad, broad.touching(sphere).for_each(each));
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { collect(results, capacity, found, search) }
}

/// The id of every leaf that touches a box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_broad_touching_box(
    broad: Option<&hs_broad>,
    aabb: hs_aabb,
    results: *mut u32,
    capacity: usize,
    found: Option<&mut MaybeUninit<usize>>,
) -> hs_status {
    let aabb = Aabb::new(aabb.min, aabb.max);
    let search = |each: &mut dyn FnMut(u32)| {
        with_tree!(broad, broad.touching(aabb).for_each(each));
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { collect(results, capacity, found, search) }
}
