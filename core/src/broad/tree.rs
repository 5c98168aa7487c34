//! A tree that owns or borrows its memory, and is rebuilt or refitted in place.

use super::error::BroadError;
use super::input::Ids;
use super::layout::Layout;
use super::options::Options;
use super::query::Query;
use super::questions::{Between, Crossed, Touching, Within};
use super::ray::Ray64;
use super::storage::{Fixed, Slices, Storage};
use super::view::TreeRef;
use super::volume::{Encloses, Id, Output, Volume};
use crate::geometry::Aabb;

type View<'a, S> = TreeRef<'a, <S as Storage>::Volume, <S as Storage>::Id, <S as Storage>::Node>;

/// A broad-phase tree in the storage `S`. Rebuilding reuses that memory.
#[derive(Clone, Debug)]
pub struct StoredTree<S> {
    storage: S,
    options: Options,
    layout: Layout,
}

impl<S: Storage + Default> StoredTree<S> {
    /// An empty tree that will be built with these options.
    pub fn new(options: Options) -> Self {
        Self::new_in(S::default(), options)
    }
}

impl<S: Storage + Default> Default for StoredTree<S> {
    fn default() -> Self {
        Self::new(Options::new())
    }
}

impl<S: Storage<Id = u32, Node = Aabb> + Default> StoredTree<S> {
    /// A tree over `volumes` with the default options. Each id is the volume's place in the slice.
    ///
    /// # Errors
    /// As for [`Self::rebuild`].
    pub fn build(volumes: &[S::Volume]) -> Result<Self, BroadError> {
        let mut tree = Self::default();
        tree.rebuild(volumes).map(|()| tree)
    }
}

impl<V: Volume, I: Id, N: Encloses<V>, const LEAVES: usize, const GROUPS: usize>
    StoredTree<Fixed<V, I, N, LEAVES, GROUPS>>
{
    /// An empty tree of fixed capacity that will be built with these options.
    pub const fn fixed(options: Options) -> Self {
        Self::new_in(Fixed::EMPTY, options)
    }
}

impl<S: Storage> StoredTree<S> {
    /// An empty tree in `storage` that will be built with these options.
    pub const fn new_in(storage: S, options: Options) -> Self {
        Self { storage, options, layout: Layout::EMPTY }
    }

    /// Replaces the leaves with `volumes`. Each id is the volume's place in the slice.
    ///
    /// # Errors
    /// If a volume has a [`Flaw`](crate::broad::Flaw), an option is bad, or the storage is too small. The
    /// tree then stays as it was.
    pub fn rebuild(&mut self, volumes: &[S::Volume]) -> Result<(), BroadError> {
        self.write(volumes, Ids::Indices)
    }

    /// Replaces the leaves with `volumes`, which results will name by the matching `ids`.
    ///
    /// # Errors
    /// As for [`Self::rebuild`], and if the slices differ in length.
    pub fn rebuild_with_ids(
        &mut self,
        volumes: &[S::Volume],
        ids: &[S::Id],
    ) -> Result<(), BroadError> {
        self.write(volumes, Ids::Given(ids))
    }

    /// Moves the leaves to `volumes`, given in the order of the last rebuild, without sorting them.
    ///
    /// Results stay exact, but queries slow down as neighbours drift apart.
    ///
    /// # Errors
    /// If a volume has a [`Flaw`](crate::broad::Flaw), or their number has changed. The tree then stays as
    /// it was.
    pub fn refit(&mut self, volumes: &[S::Volume]) -> Result<(), BroadError> {
        if volumes.len() != self.layout.leaves {
            return Err(BroadError::LeafCount {
                volumes: volumes.len(),
                leaves: self.layout.leaves,
            });
        }
        self.write(volumes, Ids::Kept)
    }

    fn write(&mut self, volumes: &[S::Volume], ids: Ids<S::Id>) -> Result<(), BroadError> {
        let id_count = if let Ids::Given(ids) = ids { Some(ids.len()) } else { None };
        let input = Volume::check_input(volumes, id_count, &self.options)?;
        let Slices { leaves, groups, words } = self.storage.slices(volumes.len(), input.codes);
        Output { ids, leaves, groups, words }.build(&input)?;
        self.layout = input.layout;
        Ok(())
    }

    /// The tree to read: for its levels and nodes, or to start queries at another level.
    pub fn view(&self) -> View<'_, S> {
        TreeRef::new(self.storage.leaves(), self.storage.groups(), &self.layout)
    }

    /// See [`TreeRef::pairs`].
    pub fn pairs(&self) -> Query<'_, Within<'_, S::Volume, S::Id, S::Node>> {
        self.view().pairs()
    }

    /// See [`TreeRef::pairs_with`].
    #[allow(clippy::type_complexity, reason = "callers never write this type")]
    pub fn pairs_with<'a, W: Volume, J: Id>(
        &'a self,
        other: impl Into<TreeRef<'a, W, J, S::Node>>,
    ) -> Query<'a, Between<'a, S::Volume, S::Id, W, J, S::Node>> {
        self.view().pairs_with(other)
    }

    /// See [`TreeRef::crossed_by`].
    #[allow(clippy::type_complexity, reason = "callers never write this type")]
    pub fn crossed_by<'a, R: Copy + Into<Ray64>>(
        &'a self,
        rays: &'a [R],
    ) -> Query<'a, Crossed<'a, S::Volume, S::Id, S::Node, R>> {
        self.view().crossed_by(rays)
    }

    /// See [`TreeRef::touching`].
    #[allow(clippy::type_complexity, reason = "callers never write this type")]
    pub fn touching<W: Volume>(
        &self,
        volume: W,
    ) -> Query<'_, Touching<'_, S::Volume, S::Id, S::Node, W>> {
        self.view().touching(volume)
    }
}

impl<'a, S: Storage> From<&'a StoredTree<S>> for View<'a, S> {
    fn from(tree: &'a StoredTree<S>) -> Self {
        tree.view()
    }
}
