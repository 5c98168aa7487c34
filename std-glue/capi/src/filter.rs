//! Filters, and the macro that applies one to a collider for a query.

use std::ffi::c_void;

use hitscan::Scene;
use hitscan::scene::{Handle, SceneRef, Selection};

use crate::collider::wrong_kind;
use crate::hit::hs_hit;
use crate::item::{Item, View};
use crate::raw::{self, Growable, check_flags, check_reserved};
use crate::status::Result;
use crate::status::hs_status::HS_ERROR_ARGUMENT;
use crate::values::{hs_dvec3, hs_instance};

/// In `hs_filter.flags`: ignore faces that are met from behind.
pub const HS_FILTER_CULL_BACK_FACES: u32 = 1;
/// In `hs_filter.flags`: meet shields too, and whichever is nearer wins.
pub const HS_FILTER_HULL_AND_SHIELD: u32 = 2;
/// In `hs_filter.flags`: meet shields and nothing else.
pub const HS_FILTER_ONLY_SHIELD: u32 = 4;
/// In `hs_filter.flags`: meet triangles of invisible materials too.
pub const HS_FILTER_INVISIBLE: u32 = 8;
/// In `hs_filter.flags`: meet `part` alone.
pub const HS_FILTER_ONLY_PART: u32 = 16;
/// In `hs_filter.flags`: meet `part` and its descendants alone.
pub const HS_FILTER_ONLY_SUBTREE: u32 = 32;
/// In `hs_filter.flags`: meet a solid box round each part, instead of its triangles.
pub const HS_FILTER_PART_BOXES: u32 = 64;
/// In `hs_filter.flags`: meet one solid sphere round each model, instead of its triangles.
pub const HS_FILTER_BOUNDING_SPHERE: u32 = 128;
/// In `hs_filter.flags`: meet each instance and part of a scene where it is at `time`, and not at the end
/// of the step.
pub const HS_FILTER_AT_TIME: u32 = 256;
/// In `hs_filter.flags`: the `t` of a ray or a sweep is the time, from 0 to 1, and it meets each instance
/// and part of a scene where that is at the same moment.
pub const HS_FILTER_THROUGH_STEP: u32 = 512;

/// What a query meets. Every query takes null for the default: both sides of every visible triangle
/// of every hull, at full detail. Filters apply during the search, so a hit that they reject never
/// hides another.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_filter {
    pub size: usize,
    /// `HS_FILTER_` bits.
    pub flags: u32,
    /// An instance, part or triangle is passed through if every bit of its mask is among these. One
    /// that was given no mask has them all.
    pub skip_mask: u32,
    /// Null, or asked whether a hit counts. It may run other queries.
    pub predicate: Option<extern "C" fn(user: *mut c_void, hit: &hs_hit) -> bool>,
    pub user: *mut c_void,
    /// The level of detail of each part, or else its next finer one. Zero is the finest.
    pub detail: u32,
    /// For `HS_FILTER_ONLY_PART` and `HS_FILTER_ONLY_SUBTREE`.
    pub part: u32,
    /// Parts to pass through, though not their descendants.
    pub skip_parts: *const u32,
    pub skip_part_count: usize,
    /// Null, or the one instance to meet.
    pub only_instance: *const hs_instance,
    /// Instances to pass through: the shooter, say.
    pub skip_instances: *const hs_instance,
    pub skip_instance_count: usize,
    /// For a scene, the point of the world from which the query and its hits are measured. Near it, they
    /// are as accurate as they are near the origin.
    pub base: hs_dvec3,
    /// With `HS_FILTER_AT_TIME`, from 0 at the step's start to 1 at its end. Otherwise zero.
    pub time: f32,
    /// Zero.
    pub reserved: u32,
}

// SAFETY: it starts with its size, holds only numbers and nullable pointers, and ends with two 32-bit numbers.
unsafe impl Growable for hs_filter {}

impl hs_filter {
    /// The filter at a pointer, which may be null, and what it selects.
    ///
    /// # Safety
    /// The header's rules, for `filter`, during `'a`.
    #[inline]
    pub(crate) unsafe fn read<'a>(filter: *const Self) -> Result<(Self, Selection<'a>)> {
        if filter.is_null() {
            return Ok((Self::ZERO, Selection::new()));
        }
        // SAFETY: the caller's promise.
        unsafe { raw::read(filter, "filter").and_then(|filter| Ok((filter, filter.selection()?))) }
    }

    /// # Safety
    /// The header's rules, for its pointers, during `'a`.
    unsafe fn selection<'a>(&self) -> Result<Selection<'a>> {
        check_flags(self.flags, 2 * HS_FILTER_THROUGH_STEP - 1, "filter")?;
        check_reserved(self.reserved, "filter")?;
        self.either((), (HS_FILTER_AT_TIME, ()), (HS_FILTER_THROUGH_STEP, ()))?;
        if self.time != 0.0 && self.flags & HS_FILTER_AT_TIME == 0 {
            return Err(HS_ERROR_ARGUMENT.because("`filter` sets `time` without HS_FILTER_AT_TIME"));
        }
        // SAFETY: the caller's promise. A `Handle` is laid out as an `hs_instance` is.
        let (parts, instances, only) = unsafe {
            (
                raw::array(self.skip_parts, self.skip_part_count, "skip_parts")?,
                raw::array(
                    self.skip_instances.cast::<Handle>(),
                    self.skip_instance_count,
                    "skip_instances",
                )?,
                self.only_instance.as_ref(),
            )
        };
        let all = Selection::new().detail(self.detail.try_into().unwrap_or(u8::MAX));
        let all = all.skip_parts(parts).skip_instances(instances);
        let all = only.map_or(all, |only| all.only_instance(only.handle()));
        let all = if self.flags & HS_FILTER_INVISIBLE == 0 { all } else { all.invisible() };
        let all = self.either(
            all,
            (HS_FILTER_HULL_AND_SHIELD, all.hull_and_shield()),
            (HS_FILTER_ONLY_SHIELD, all.shield()),
        )?;
        let all = self.either(
            all,
            (HS_FILTER_ONLY_PART, all.only_part(self.part)),
            (HS_FILTER_ONLY_SUBTREE, all.only_subtree(self.part)),
        )?;
        self.either(
            all,
            (HS_FILTER_PART_BOXES, all.part_boxes()),
            (HS_FILTER_BOUNDING_SPHERE, all.bounding_sphere()),
        )
    }

    #[inline]
    fn has_base(&self) -> bool {
        <[f64; 3]>::from(self.base) != [0.0; 3]
    }

    /// An item with the filter's selection.
    #[inline]
    pub(crate) fn on_item<'a>(
        &self,
        item: &'a Item,
        selection: &'a Selection<'a>,
    ) -> Result<View<'a>> {
        if self.has_base() || self.flags & (HS_FILTER_AT_TIME | HS_FILTER_THROUGH_STEP) != 0 {
            return Err(wrong_kind("a scene, so `filter` can have no base or time"));
        }
        Ok(item.select(selection))
    }

    /// A scene with the filter's selection, base and moment.
    #[inline]
    pub(crate) fn on_scene<'a>(
        &self,
        scene: &'a Scene<Item>,
        selection: &'a Selection<'a>,
    ) -> SceneRef<'a, Item> {
        let view = scene.select(selection);
        let view = if self.has_base() { view.relative_to(self.base) } else { view };
        if self.flags & HS_FILTER_AT_TIME == 0 { view } else { view.at_time(self.time) }
    }

    /// The value paired with whichever of two exclusive flags is set, or else `neither`.
    #[inline]
    fn either<T>(&self, neither: T, first: (u32, T), second: (u32, T)) -> Result<T> {
        match (self.flags & first.0, self.flags & second.0) {
            (0, 0) => Ok(neither),
            (_, 0) => Ok(first.1),
            (0, _) => Ok(second.1),
            (a, b) => Err(HS_ERROR_ARGUMENT
                .because(format_args!("the flags {a} and {b} of `filter` exclude each other"))),
        }
    }
}

/// Evaluates `$body` with `$target` as the collider seen through the filter. The searches behind it
/// are shared: a predicate reaches them as `dyn`.
macro_rules! query {
    ($collider:expr, $filter:ident, |$target:ident| $body:expr) => {{
        use $crate::collider::{Content, hs_collider};
        // SAFETY: only functions of the API use this, with an argument that keeps the header's rules.
        let (filter, selection) = unsafe { $crate::filter::hs_filter::read($filter) }?;
        match hs_collider::ready($collider)? {
            Content::Item(item) => query!(@on filter.on_item(item, &selection)?, filter, $target, $body),
            Content::Scene(scene, _) => {
                let scene = filter.on_scene(scene, &selection);
                match filter.flags & $crate::filter::HS_FILTER_THROUGH_STEP {
                    0 => query!(@on scene, filter, $target, $body),
                    _ => query!(@on scene.through_step(), filter, $target, $body),
                }
            }
        }
    }};
    (@on $view:expr, $filter:ident, $target:ident, $body:expr) => {{
        let view = $view;
        let masked = view.query().mask(!$filter.skip_mask);
        let culls = $filter.flags & $crate::filter::HS_FILTER_CULL_BACK_FACES != 0;
        let $target = if culls { masked.cull_back_faces() } else { masked };
        match $filter.predicate {
            None => $body,
            Some(accepts) => {
                let $target = $target.filter(
                    |hit| $crate::hit::call_with_hit(accepts, $filter.user, hit),
                );
                $body
            }
        }
    }};
}
pub(crate) use query;
