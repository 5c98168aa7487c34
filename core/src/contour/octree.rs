//! Which chunks make up a terrain, and which pieces a change calls for.
//!
//! Only the split nodes are stored, as sorted keys; a chunk is a child of one that is not itself
//! split. Chunks that touch, even at a corner, are at most one level apart.

use super::piece::{Neighbour, Neighbours, Part};
use super::{BufferKind, ChunkKey, ContourError, Detail, Edit, Grid, Piece};

/// A division of a [`Grid`] into chunks of mixed levels.
///
/// `S` is where the keys are kept: an array, a mutable slice or a `Vec`. Size it with
/// [`Detail::storage_for`]. An octree does not change; to follow a camera, keep two stores and
/// build each tree from the last.
#[derive(Clone, Debug)]
pub struct Octree<S> {
    grid: Grid,
    storage: S,
    len: usize,
}

impl<S: AsRef<[ChunkKey]> + AsMut<[ChunkKey]>> Octree<S> {
    /// The chunks for a camera at `camera`, in the terrain's frame. With the `previous` octree,
    /// detail that it has is kept a little farther out: see [`Detail::hysteresis`].
    ///
    /// # Errors
    /// The camera is not finite, `detail` is out of range, or `storage` is too small.
    pub fn around(
        grid: Grid,
        camera: impl Into<[f32; 3]>,
        detail: &Detail,
        previous: Option<&Self>,
        storage: S,
    ) -> Result<Self, ContourError> {
        let camera = camera.into();
        detail.check(&grid, camera)?;
        let was_split = |node| previous.is_some_and(|tree| tree.is_split(node));
        Self::from_fn(grid, storage, |node| detail.splits(&grid, node, camera, was_split(node)))
            .map_err(|_| ContourError::TooSmall {
                buffer: BufferKind::Octree,
                needed: detail.storage_for(grid.depth()),
            })
    }

    /// The chunks that come of splitting, from the root down to level 0, each node for which
    /// `split` is true, and then any that has a neighbour two levels finer.
    ///
    /// # Errors
    /// `storage` is too small. The rest of the tree is then unknown, so the length that the
    /// error names is only the next to try.
    pub fn from_fn(
        grid: Grid,
        storage: S,
        mut split: impl FnMut(ChunkKey) -> bool,
    ) -> Result<Self, ContourError> {
        let mut tree = Self { grid, storage, len: 0 };
        let mut split = |node| grid.level(node) > 0 && split(node);
        if split(ChunkKey::ROOT) {
            tree.insert(ChunkKey::ROOT)?;
        }
        let mut next = 0;
        while let Some(&node) = tree.splits().get(next) {
            for child in node.children().filter(|&child| split(child)) {
                tree.insert(child)?;
            }
            next += 1;
        }
        tree.balance()?;
        Ok(tree)
    }

    /// Makes sure that every split node has neighbours of its own size.
    fn balance(&mut self) -> Result<(), ContourError> {
        // Deepest first: what is inserted is shallower, so its turn is still to come.
        let mut done = 0;
        while done < self.len {
            let node = self.splits()[self.len - 1 - done];
            // The parent's own neighbours on the three sides that this octant faces.
            let outward = [0, 1, 2].map(|axis| (node.code() >> axis & 1) as i32 * 2 - 1);
            for sides in 0..8 {
                let offset = [0, 1, 2].map(|axis| (sides >> axis & 1) * outward[axis]);
                if let Some(needed) = node.parent().and_then(|parent| parent.neighbour(offset)) {
                    self.insert(needed)?;
                }
            }
            done += 1;
        }
        Ok(())
    }

    fn insert(&mut self, node: ChunkKey) -> Result<(), ContourError> {
        let Err(at) = self.splits().binary_search(&node) else { return Ok(()) };
        let keys = self.storage.as_mut();
        if self.len == keys.len() {
            let needed = 2 * self.len + 1;
            return Err(ContourError::TooSmall { buffer: BufferKind::Octree, needed });
        }
        keys.copy_within(at..self.len, at + 1);
        keys[at] = node;
        self.len += 1;
        Ok(())
    }
}

impl<S: AsRef<[ChunkKey]>> Octree<S> {
    /// The grid that this divides.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Gives the storage back, for the next octree.
    pub fn into_storage(self) -> S {
        self.storage
    }

    /// Whether `node` is divided into finer chunks.
    pub fn is_split(&self, node: ChunkKey) -> bool {
        self.splits().binary_search(&node).is_ok()
    }

    /// Whether `node` is one of the chunks.
    pub fn is_chunk(&self, node: ChunkKey) -> bool {
        !self.is_split(node) && node.parent().is_none_or(|parent| self.is_split(parent))
    }

    /// The chunks, which fill the grid, in the order of their keys.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkKey> {
        let below_root = self.splits().iter().flat_map(|node| node.children());
        [ChunkKey::ROOT].into_iter().chain(below_root).filter(|&node| !self.is_split(node))
    }

    /// The body and the seam of every chunk, in order. Together their meshes are the surface.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        self.chunks().flat_map(|chunk| self.pieces_of(chunk))
    }

    /// The pieces that `other` lacks. `new.pieces_not_in(&old)` are those to mesh after the
    /// camera moves, and `old.pieces_not_in(&new)` those to drop once that is done.
    pub fn pieces_not_in(&self, other: &Self) -> impl Iterator<Item = Piece> {
        self.pieces().filter(|piece| {
            !(other.is_chunk(piece.chunk()) && other.pieces_of(piece.chunk()).contains(piece))
        })
    }

    /// The pieces to mesh again after `edit`. The meshes of all others keep their bits.
    pub fn pieces_touched_by(&self, edit: &Edit) -> impl Iterator<Item = Piece> {
        self.chunks()
            .filter(|&chunk| edit.is_near(&self.grid, chunk))
            .flat_map(|chunk| self.pieces_of(chunk))
            .filter(|piece| edit.touches(&self.grid, piece))
    }

    fn splits(&self) -> &[ChunkKey] {
        &self.storage.as_ref()[..self.len]
    }

    fn pieces_of(&self, chunk: ChunkKey) -> [Piece; 2] {
        let neighbours = Neighbours::from_fn(|offset| match chunk.neighbour(offset) {
            None => Neighbour::Outside,
            Some(node) if self.is_split(node) => Neighbour::Finer,
            Some(node) if self.is_chunk(node) => Neighbour::Equal,
            Some(_) => Neighbour::Coarser,
        });
        [Piece::new(chunk, Part::Body), Piece::new(chunk, Part::Seam(neighbours))]
    }
}

/// Octrees are equal when they divide the same grid into the same chunks.
impl<S: AsRef<[ChunkKey]>> PartialEq for Octree<S> {
    fn eq(&self, other: &Self) -> bool {
        self.grid == other.grid && self.splits() == other.splits()
    }
}
