//! Builds a set in two steps. Planning checks the solids, sets the oversized solids apart and sorts the rest,
//! all in scratch. Writing then fills exactly the storage that the plan asks for.

use super::error::SolidError;
use super::form::{MAX_LINES, MAX_SOLIDS, Solid};
use super::layout::{Header, Sections};
use super::oversized::{Partition, set_apart};
use super::record;
use super::stored::StoredSet;
use crate::geometry::Aabb;
use crate::memory::{Line, lines_for, take_mut};
use crate::morton::{self, Axis, Key, Key63};
use crate::tree::morton::{Item, build, count_nodes, nodes_for};
use core::fmt;
use hitscan_kernels::Node;

/// Builds sets, with options.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Builder {
    ignored: Option<Axis>,
}

impl Builder {
    /// One that sorts along all three axes.
    pub const fn new() -> Self {
        Builder { ignored: None }
    }

    /// Sorts solids without regard to one axis: the one along which a top-down game looks, so that
    /// a query along it meets fewer nodes. No result changes.
    pub const fn ignore_axis(self, axis: Axis) -> Self {
        Builder { ignored: Some(axis) }
    }

    /// How many lines of scratch a build of so many solids needs.
    pub const fn scratch_for(solids: usize) -> usize {
        lines_for::<Item>(solids).saturating_add(lines_for::<[Key63; 2]>(solids))
    }

    /// How many lines of storage hold any set of so many solids, whose polygons have so many corners
    /// in all. Polygons of up to four corners need not be counted. Each hull takes its own
    /// [`storage_for`](crate::hull::Builder::storage_for) as well.
    pub const fn storage_for(solids: usize, corners: usize) -> usize {
        let nodes = lines_for::<Node<8>>(nodes_for(solids) + nodes_for(0));
        let records = solids.saturating_add(corners / 5);
        nodes.saturating_add(records).saturating_add(lines_for::<u32>(solids))
    }

    /// Builds a set in `storage`: a `&mut [Line]`, an array, or with std a box.
    ///
    /// # Errors
    /// If a solid is invalid, or if scratch or storage is too small.
    pub fn build<S: AsMut<[Line]>>(
        self,
        solids: &[Solid],
        storage: S,
        scratch: &mut [Line],
    ) -> Result<StoredSet<S>, SolidError> {
        self.plan(solids, scratch)?.write(storage)
    }

    /// Does all that needs no storage, and so finds how much these solids take.
    ///
    /// # Errors
    /// If a solid is invalid, or if scratch is too small.
    pub fn plan<'a>(
        self,
        solids: &'a [Solid<'a>],
        mut scratch: &'a mut [Line],
    ) -> Result<Plan<'a>, SolidError> {
        let count = solids.len();
        if count > MAX_SOLIDS {
            return Err(SolidError::TooManySolids { solids: count });
        }
        let (needed, given) = (Self::scratch_for(count), scratch.len());
        if given < needed {
            return Err(SolidError::ScratchTooSmall { needed, given });
        }
        let items = take_mut(&mut scratch, count);
        let (keys, spare) = take_mut::<Key63>(&mut scratch, 2 * count).split_at_mut(count);

        let mut header = check_solids(solids, items)?;
        let bounded = &mut items[..count - header.unbounded as usize];
        let Partition { first_oversized, first_listed } = set_apart(bounded, self.ignored);

        let (items, listed) = items.split_at(first_listed);
        let (main, oversized) = items.split_at(first_oversized);
        let (main_keys, oversized_keys) = keys[..first_listed].split_at_mut(first_oversized);
        let trees = [(oversized, oversized_keys), (main, main_keys)].map(|(items, keys)| {
            morton::order(keys, spare, self.ignored, |item| items[item].bounds.center());
            Sorted { items, keys }
        });
        header.nodes = trees.map(|tree| count_nodes(tree.keys.len(), |at| tree.code(at)) as u32);
        header.listed = listed.len() as u32;
        Ok(Plan { solids, header, trees, listed })
    }
}

/// Checks each solid and makes its item. Unbounded ones fill `items` from the back.
fn check_solids(solids: &[Solid], items: &mut [Item]) -> Result<Header, SolidError> {
    let (mut all, mut line, mut unbounded) = (Aabb::EMPTY, 0u32, 0);
    for (place, Solid { form, mask, .. }) in solids.iter().enumerate() {
        let item = Item { bounds: Aabb::EMPTY, mask: *mask, value: line };
        match form.checked_bounds().map_err(|flaw| SolidError::BadSolid { solid: place, flaw })? {
            Some(bounds) => {
                items[place - unbounded] = Item { bounds: bounds.padded(), ..item };
                all = all.union(bounds);
            }
            None => {
                unbounded += 1;
                items[solids.len() - unbounded] = item;
            }
        }
        line = line.saturating_add(record::lines_of(form) as u32);
        if line > MAX_LINES {
            return Err(SolidError::TooLarge);
        }
    }
    let (solids, unbounded) = (solids.len() as u32, unbounded as u32);
    Ok(Header { bounds: all, solids, unbounded, records: line, ..Header::EMPTY })
}

/// The items of one tree, and their Morton order.
#[derive(Clone, Copy)]
struct Sorted<'a> {
    items: &'a [Item],
    keys: &'a [Key63],
}

impl Sorted<'_> {
    #[cfg_attr(optimized, inline(always))]
    fn code(&self, rank: usize) -> u64 {
        self.keys[rank].code()
    }
}

/// A set that waits in scratch to be written out.
pub struct Plan<'a> {
    solids: &'a [Solid<'a>],
    header: Header,
    trees: [Sorted<'a>; 2],
    listed: &'a [Item],
}

impl Plan<'_> {
    /// How many lines of storage the set takes.
    pub fn lines(&self) -> usize {
        self.header.lines()
    }

    /// Writes the set at the start of `storage`.
    ///
    /// # Errors
    /// If that has fewer than [`lines`](Self::lines).
    pub fn write<S: AsMut<[Line]>>(&self, mut storage: S) -> Result<StoredSet<S>, SolidError> {
        Ok(StoredSet { header: self.write_to(storage.as_mut())?, storage })
    }

    fn write_to(&self, storage: &mut [Line]) -> Result<Header, SolidError> {
        let (needed, given) = (self.lines(), storage.len());
        let lines =
            storage.get_mut(..needed).ok_or(SolidError::StorageTooSmall { needed, given })?;
        // The list may not fill its last line, and baked bytes must not show what was there.
        lines.iter_mut().rev().take(1).for_each(|last| *last = Line::ZERO);

        let Sections { trees, mut records, listed } = self.header.sections_mut(lines);
        for (tree, nodes) in self.trees.iter().zip(trees) {
            let item = |rank: usize| tree.items[tree.keys[rank].index()];
            build(tree.keys.len(), |rank| tree.code(rank), item, nodes);
        }
        for (place, solid) in self.solids.iter().enumerate() {
            let own;
            (own, records) = records.split_at_mut(record::lines_of(&solid.form));
            record::write(solid, place, own);
        }
        listed.iter_mut().zip(self.listed).for_each(|(line, item)| *line = item.value);
        Ok(self.header)
    }
}

impl fmt::Debug for Plan<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan").field("header", &self.header).finish_non_exhaustive()
    }
}

impl<S: AsMut<[Line]>> StoredSet<S> {
    /// Replaces the solids, in the same storage.
    ///
    /// # Errors
    /// If a solid is invalid, or if scratch or storage is too small. The set is then unchanged.
    pub fn rebuild(&mut self, solids: &[Solid], scratch: &mut [Line]) -> Result<(), SolidError> {
        self.rebuild_with(Builder::new(), solids, scratch)
    }

    /// [`rebuild`](Self::rebuild) with a chosen builder.
    ///
    /// # Errors
    /// As for [`rebuild`](Self::rebuild).
    pub fn rebuild_with(
        &mut self,
        builder: Builder,
        solids: &[Solid],
        scratch: &mut [Line],
    ) -> Result<(), SolidError> {
        self.header = builder.plan(solids, scratch)?.write_to(self.storage.as_mut())?;
        Ok(())
    }
}
