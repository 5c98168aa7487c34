//! A set of solids that owns its memory.

use super::labels::LabelLists;
use super::{
    Builder, Label, Labels, MAX_SOLIDS, Node, OptimizeError, Optimizer, Plan, SetRef, Solid,
    SolidError, StoredSet,
};
use crate::baked::{BakedError, Buffer, File, with_file};
use crate::memory::zeroed_lines;
use crate::{Collider, Hit, Line};

/// A set of solids with its tree, names and tags, on the heap. Query it through [`Collider`].
#[derive(Clone)]
pub struct SolidSet {
    tree: StoredSet<Box<[Line]>>,
    labels: LabelLists,
}

/// Scratch for so many solids. With too many, the builder must be left to say so.
pub(super) fn scratch_for(solids: usize) -> Box<[Line]> {
    zeroed_lines(if solids <= MAX_SOLIDS { Builder::scratch_for(solids) } else { 0 })
}

impl SolidSet {
    /// From solids that are already in one frame, and have no names.
    ///
    /// # Errors
    /// If a solid is unsound.
    pub fn build(solids: &[Solid]) -> Result<Self, SolidError> {
        Self::build_with(Builder::new(), solids)
    }

    /// As [`build`](Self::build), with a builder's options.
    ///
    /// # Errors
    /// If a solid is unsound.
    pub fn build_with(builder: Builder, solids: &[Solid]) -> Result<Self, SolidError> {
        let scratch = &mut scratch_for(solids.len());
        Ok(Self::from_plan(&builder.plan(solids, scratch)?, LabelLists::default()))
    }

    /// From a hierarchy, with the default options of [`Optimizer`].
    ///
    /// # Errors
    /// If a solid is unsound, or cannot take its transform. The error names its node.
    pub fn optimize(root: &Node) -> Result<Self, OptimizeError> {
        Optimizer::new().optimize(root)
    }

    pub(super) fn from_plan(plan: &Plan, labels: LabelLists) -> Self {
        let tree = plan.write(zeroed_lines(plan.lines())).expect("it has the lines it asked for");
        SolidSet { tree, labels }
    }

    /// The name and tags of the node that one of this set's hits is on, if either were kept.
    pub fn label(&self, hit: &Hit) -> Option<Label<'_>> {
        self.labels().node(hit.part)
    }

    /// The names and tags of all its nodes.
    pub fn labels(&self) -> Labels<'_> {
        self.labels.view()
    }

    /// How many solids there are.
    pub fn solid_count(&self) -> usize {
        self.view().solid_count()
    }

    /// The bytes that the trees, the solids, the names and the tags take.
    pub fn size_in_bytes(&self) -> usize {
        self.view().size_in_bytes() + self.labels.size_in_bytes()
    }

    /// The baked file of the set, with its names and tags.
    ///
    /// # Errors
    /// If the CPU is big-endian.
    pub fn bake(&self) -> Result<Buffer, BakedError> {
        Buffer::bake(&(self.view(), self.labels()))
    }

    /// A copy of a baked set, from bytes of any alignment. [`File::solid_set`] and [`File::labels`]
    /// copy nothing.
    ///
    /// # Errors
    /// If the bytes are damaged, or hold something else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BakedError> {
        with_file(bytes, Self::from_file)
    }

    pub(crate) fn from_file(file: &File) -> Result<Self, BakedError> {
        let SolidSet { tree, .. } = file.solid_set()?.into();
        Ok(SolidSet { tree, labels: file.labels()?.into() })
    }
}

impl From<SetRef<'_>> for SolidSet {
    /// Copies the trees and the solids.
    fn from(view: SetRef<'_>) -> Self {
        let tree = StoredSet::copy_of(view, zeroed_lines).expect("it has the lines it asked for");
        SolidSet { tree, labels: LabelLists::default() }
    }
}

impl Collider for SolidSet {
    type View<'a> = SetRef<'a>;

    #[inline]
    fn view(&self) -> SetRef<'_> {
        self.tree.view()
    }
}

impl std::fmt::Debug for SolidSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("SolidSet").field(&self.view()).finish()
    }
}
