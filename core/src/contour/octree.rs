//! Which chunks make up a terrain, and which pieces a change calls for.
//!
//! Only the split nodes are stored, as sorted keys; a chunk is a child of one that is not itself
//! split. Chunks that touch, even at a corner, are at most one level apart.

use super::detail::Detail;
use super::edit::Edit;
use super::error::{BufferKind, ContourError};
use super::grid::Grid;
use super::key::ChunkKey;
use super::piece::{Neighbour, Neighbours, Part, Piece};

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
        mut storage: S,
    ) -> Result<Self, ContourError> {
        let previous = previous.map_or(&[][..], Self::splits);
        let len = split_around(&grid, camera.into(), detail, previous, storage.as_mut())?;
        Ok(Self { grid, storage, len })
    }

    /// The chunks that come of splitting, from the root down to level 0, each node for which
    /// `split` is true, and then any that has a neighbour two levels finer.
    ///
    /// # Errors
    /// `storage` is too small. The rest of the tree is then unknown, so the length that the
    /// error names is only the next to try.
    pub fn from_fn(
        grid: Grid,
        mut storage: S,
        mut split: impl FnMut(ChunkKey) -> bool,
    ) -> Result<Self, ContourError> {
        let len = split_where(&grid, storage.as_mut(), &mut split)?;
        Ok(Self { grid, storage, len })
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
        is_split(self.splits(), node)
    }

    /// Whether `node` is one of the chunks.
    pub fn is_chunk(&self, node: ChunkKey) -> bool {
        is_chunk(self.splits(), node)
    }

    /// The chunks, which fill the grid, in the order of their keys.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkKey> {
        let below_root = self.splits().iter().flat_map(|node| node.children());
        [ChunkKey::ROOT].into_iter().chain(below_root).filter(|&node| !self.is_split(node))
    }

    /// The body and the seam of every chunk, in order. Together their meshes are the surface.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        self.chunks().flat_map(|chunk| pieces_of(self.splits(), chunk))
    }

    /// The pieces that `other` lacks. `new.pieces_not_in(&old)` are those to mesh after the
    /// camera moves, and `old.pieces_not_in(&new)` those to drop once that is done.
    pub fn pieces_not_in(&self, other: &Self) -> impl Iterator<Item = Piece> {
        self.pieces().filter(|piece| !has_piece(other.splits(), piece))
    }

    /// The pieces to mesh again after `edit`. The meshes of all others keep their bits.
    pub fn pieces_touched_by(&self, edit: &Edit) -> impl Iterator<Item = Piece> {
        self.chunks()
            .filter(|&chunk| edit.is_near(&self.grid, chunk))
            .flat_map(|chunk| pieces_of(self.splits(), chunk))
            .filter(|piece| edit.touches(&self.grid, piece))
    }

    fn splits(&self) -> &[ChunkKey] {
        &self.storage.as_ref()[..self.len]
    }
}

/// Octrees are equal when they divide the same grid into the same chunks.
impl<S: AsRef<[ChunkKey]>> PartialEq for Octree<S> {
    fn eq(&self, other: &Self) -> bool {
        self.grid == other.grid && self.splits() == other.splits()
    }
}

// The work is done on slices, so that it is compiled here and not for each kind of storage.

fn is_split(splits: &[ChunkKey], node: ChunkKey) -> bool {
    splits.binary_search(&node).is_ok()
}

fn is_chunk(splits: &[ChunkKey], node: ChunkKey) -> bool {
    !is_split(splits, node) && node.parent().is_none_or(|parent| is_split(splits, parent))
}

fn has_piece(splits: &[ChunkKey], piece: &Piece) -> bool {
    is_chunk(splits, piece.chunk()) && pieces_of(splits, piece.chunk()).contains(piece)
}

fn pieces_of(splits: &[ChunkKey], chunk: ChunkKey) -> [Piece; 2] {
    let neighbours = Neighbours::from_fn(|offset| match chunk.neighbour(offset) {
        None => Neighbour::Outside,
        Some(node) if is_split(splits, node) => Neighbour::Finer,
        Some(node) if is_chunk(splits, node) => Neighbour::Equal,
        Some(_) => Neighbour::Coarser,
    });
    [Piece::new(chunk, Part::Body), Piece::new(chunk, Part::Seam(neighbours))]
}

/// Writes the split nodes for a camera to `keys`, and returns their number.
fn split_around(
    grid: &Grid,
    camera: [f32; 3],
    detail: &Detail,
    previous: &[ChunkKey],
    keys: &mut [ChunkKey],
) -> Result<usize, ContourError> {
    detail.check(grid, camera)?;
    let needed = detail.storage_for(grid.depth());
    split_where(grid, keys, &mut |node| detail.splits(grid, node, camera, is_split(previous, node)))
        .map_err(|_| ContourError::TooSmall { buffer: BufferKind::Octree, needed })
}

/// Writes the split nodes of a balanced octree to `keys`, and returns their number.
fn split_where(
    grid: &Grid,
    keys: &mut [ChunkKey],
    split: &mut dyn FnMut(ChunkKey) -> bool,
) -> Result<usize, ContourError> {
    let mut split = |node| grid.level(node) > 0 && split(node);
    let (mut len, mut next) = (0, 0);
    if split(ChunkKey::ROOT) {
        insert(keys, &mut len, ChunkKey::ROOT)?;
    }
    while next < len {
        for child in keys[next].children().filter(|&child| split(child)) {
            insert(keys, &mut len, child)?;
        }
        next += 1;
    }

    // Give every split node neighbours of its own size. Deepest first: what is inserted is
    // shallower, so its turn is still to come.
    let mut done = 0;
    while done < len {
        let node = keys[len - 1 - done];
        // The parent's own neighbours on the three sides that this octant faces.
        let outward = [0, 1, 2].map(|axis| (node.code() >> axis & 1) as i32 * 2 - 1);
        for sides in 0..8 {
            let offset = [0, 1, 2].map(|axis| (sides >> axis & 1) * outward[axis]);
            if let Some(needed) = node.parent().and_then(|parent| parent.neighbour(offset)) {
                insert(keys, &mut len, needed)?;
            }
        }
        done += 1;
    }
    Ok(len)
}

/// Adds `node` to the first `len` of `keys`, which are sorted.
fn insert(keys: &mut [ChunkKey], len: &mut usize, node: ChunkKey) -> Result<(), ContourError> {
    let Err(at) = keys[..*len].binary_search(&node) else { return Ok(()) };
    if *len == keys.len() {
        return Err(ContourError::TooSmall { buffer: BufferKind::Octree, needed: 2 * *len + 1 });
    }
    keys.copy_within(at..*len, at + 1);
    keys[at] = node;
    *len += 1;
    Ok(())
}
