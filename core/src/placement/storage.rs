//! The memory of a pose or a scene: a slot for each part or instance, and lines for the tree.

use super::top;
use crate::memory::Line;
use crate::tree::morton::MAX_ITEMS;

/// How many [`Line`]s the tree over this many parts or instances needs: about three each.
pub const fn tree_lines_for(slots: usize) -> usize {
    top::lines_for(slots)
}

/// What a pose keeps for one part, or a scene for one instance.
pub trait Slot {
    /// A slot to fill new storage with.
    const EMPTY: Self;
}

/// Memory for a [`StoredPose`](crate::scene::StoredPose) or a [`StoredScene`](crate::scene::StoredScene): [`Slices`], [`Fixed`], or one of
/// your own. It must keep what is written to it.
pub trait Storage<S> {
    /// The slots and the tree's lines.
    fn get(&self) -> (&[S], &[Line]);

    /// The same, to write to.
    fn get_mut(&mut self) -> (&mut [S], &mut [Line]);

    /// Grows, if it can, to at least this many slots and the lines that they need.
    fn reserve(&mut self, slots: usize) {
        let _ = slots;
    }
}

/// Makes room for `needed` slots, or returns how many there is room for.
pub(crate) fn make_room<S>(storage: &mut impl Storage<S>, needed: usize) -> Result<(), usize> {
    storage.reserve(needed.min(MAX_ITEMS));
    let (slots, lines) = storage.get();
    let most = needed.min(slots.len()).min(MAX_ITEMS);
    match (1..=most).rev().find(|&count| tree_lines_for(count) <= lines.len()).unwrap_or(0) {
        capacity if capacity < needed => Err(capacity),
        _ => Ok(()),
    }
}

/// Storage that the caller lends.
#[derive(Debug)]
pub struct Slices<'a, S> {
    slots: &'a mut [S],
    lines: &'a mut [Line],
}

impl<'a, S> Slices<'a, S> {
    /// `lines` should be as long as [`tree_lines_for`] the number of slots.
    pub const fn new(slots: &'a mut [S], lines: &'a mut [Line]) -> Self {
        Self { slots, lines }
    }
}

impl<S> Storage<S> for Slices<'_, S> {
    fn get(&self) -> (&[S], &[Line]) {
        (self.slots, self.lines)
    }

    fn get_mut(&mut self) -> (&mut [S], &mut [Line]) {
        (self.slots, self.lines)
    }
}

/// Storage of a fixed capacity, which can be a `static`. [`fixed_pose!`](crate::fixed_pose) and
/// [`fixed_scene!`](crate::fixed_scene) fill in `LINES`.
#[derive(Clone, Debug)]
pub struct Fixed<S, const SLOTS: usize, const LINES: usize> {
    slots: [S; SLOTS],
    lines: [Line; LINES],
}

impl<S: Slot, const SLOTS: usize, const LINES: usize> Fixed<S, SLOTS, LINES> {
    /// Empty storage.
    pub const fn new() -> Self {
        Self { slots: [const { S::EMPTY }; SLOTS], lines: [Line::ZERO; LINES] }
    }
}

impl<S: Slot, const SLOTS: usize, const LINES: usize> Default for Fixed<S, SLOTS, LINES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, const SLOTS: usize, const LINES: usize> Storage<S> for Fixed<S, SLOTS, LINES> {
    fn get(&self) -> (&[S], &[Line]) {
        (&self.slots, &self.lines)
    }

    fn get_mut(&mut self) -> (&mut [S], &mut [Line]) {
        (&mut self.slots, &mut self.lines)
    }
}

/// The type of a [`StoredPose`](crate::scene::StoredPose) of a `$model` with room for `$parts` parts.
#[macro_export]
macro_rules! fixed_pose {
    ($model:ty, $parts:expr) => {
        $crate::scene::StoredPose<
            $model,
            $crate::scene::Fixed<
                $crate::scene::PartSlot,
                { $parts },
                { $crate::scene::tree_lines_for($parts) },
            >,
        >
    };
}

/// The type of a [`StoredScene`](crate::scene::StoredScene) with room for `$instances` instances of `$item`.
#[macro_export]
macro_rules! fixed_scene {
    ($item:ty, $instances:expr) => {
        $crate::scene::StoredScene<
            $item,
            $crate::scene::Fixed<
                $crate::scene::InstanceSlot<$item>,
                { $instances },
                { $crate::scene::tree_lines_for($instances) },
            >,
        >
    };
}
