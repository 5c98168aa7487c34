//! What is stored beside the samples: each node's ranges of heights, and where the rims of holes are.
//!
//! Both follow from the samples and the materials alone. So building, editing and checking are one
//! computation, and a field's bytes do not depend on how it came to be.

use super::error::HeightError;
use super::grid::Grid;
use super::level::{FIRST_STORED, Patch, blocks, shifts};
use super::sample::{HOLE, Sample, SampleImpl, Samples, typed, union};
use crate::geometry::{Aabb, MAX_COORDINATE};
use crate::memory::{Line, lines_for};
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use core::ops::Range;

/// The lowest and then the highest sample of each child's triangles. A child with none is inverted.
pub(super) type Ranges<T> = [[T; 8]; 2];

/// Some columns and rows.
pub(super) type Rectangle = [Range<u32>; 2];

/// A field's grid, its bounds and the layout of its pyramid.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub(super) grid: Grid,
    /// The whole grid in x and z, and the triangles in y. Empty if there are none.
    pub(super) bounds: Aabb,
    /// The bytes of a sample.
    pub(crate) width: u32,
    /// As [`Grid::levels`] gives them.
    pub(super) top: u32,
    pub(super) starts: [u32; 9],
}

impl Header {
    /// Checks a field's inputs. Its bounds are left for [`Source::refresh`].
    pub(super) fn new(
        grid: Grid,
        samples: Samples,
        capacity: usize,
    ) -> Result<Header, HeightError> {
        grid.check()?;
        check_samples(&grid, samples, &grid.samples.map(|count| 0..count))?;
        let (needed, (starts, top)) = (grid.lines(samples.width()), grid.levels());
        if capacity < needed {
            return Err(HeightError::Full { needed, capacity });
        }
        Ok(Header { grid, bounds: Aabb::EMPTY, width: samples.width() as u32, top, starts })
    }

    /// Where a stored node is among them all.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn index(&self, Patch { level, at: [x, z] }: Patch) -> usize {
        let start = self.starts[level.wrapping_sub(FIRST_STORED) as usize % 8];
        (start + z * blocks(level, self.grid.cells())[0] + x) as usize
    }

    /// Where the flags for rims start, in bytes. Each node of the lowest stored level has one.
    pub(super) fn rims(&self) -> usize {
        let nodes = self.starts[(self.top + 1 - FIRST_STORED) as usize];
        lines_for::<[u8; 16]>((nodes * self.width) as usize) * size_of::<Line>()
    }

    /// The nodes of a level that hold any of these cells.
    pub(super) fn nodes(level: u32, [x, z]: &Rectangle) -> impl Iterator<Item = Patch> + use<> {
        let (shifts, ends) = (shifts(level), blocks(level, [x.end, z.end]));
        let ([x, z], patch) =
            ([x.start >> shifts[0], z.start >> shifts[1]], move |at| Patch { level, at });
        (z..ends[1]).flat_map(move |z| (x..ends[0]).map(move |x| patch([x, z])))
    }

    /// Every cell.
    pub(super) fn all(&self) -> Rectangle {
        self.grid.cells().map(|count| 0..count)
    }

    /// The cells of a patch that are in the grid.
    pub(super) fn cells_of(&self, patch: Patch) -> Rectangle {
        let (corner, shifts, cells) = (patch.corner(), shifts(patch.level), self.grid.cells());
        [0, 1].map(|axis| {
            corner[axis].min(cells[axis])..(corner[axis] + (1 << shifts[axis])).min(cells[axis])
        })
    }
}

/// Checks that there are `needed` of something.
pub(super) fn check_count(
    what: &'static str,
    found: usize,
    needed: usize,
) -> Result<(), HeightError> {
    if found == needed { Ok(()) } else { Err(HeightError::Count { what, found, needed }) }
}

/// Checks the samples that are to fill a rectangle.
pub(super) fn check_samples(
    grid: &Grid,
    samples: Samples,
    [x, z]: &Rectangle,
) -> Result<(), HeightError> {
    fn first_bad<T: Sample>(grid: &Grid, samples: &[T]) -> Option<usize> {
        let is_good = |&sample: &T| grid.height(sample).abs() <= MAX_COORDINATE;
        // With no early exit, this pass is vectorised.
        let are_good = samples.iter().fold(true, |all, sample| all & is_good(sample));
        if are_good { None } else { samples.iter().position(|sample| !is_good(sample)) }
    }
    check_count("samples", typed!(samples, samples => samples.len()), x.len() * z.len())?;
    let Some(bad) = typed!(samples, samples => first_bad(grid, samples)) else { return Ok(()) };
    let (column, row) = (x.start as usize + bad % x.len(), z.start as usize + bad / x.len());
    Err(HeightError::Height { column, row })
}

/// Each cell of a rectangle, row by row.
pub(super) fn cells_in([x, z]: Rectangle) -> impl Iterator<Item = [u32; 2]> {
    z.flat_map(move |z| x.clone().map(move |x| [x, z]))
}

/// The inputs from which the pyramid and the rim flags are computed.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub header: &'a Header,
    pub samples: Samples<'a>,
    /// One for each cell, or none.
    pub materials: &'a [u8],
}

impl Source<'_> {
    /// Whether a cell of the grid has no triangles.
    #[cfg_attr(optimized, inline(always))]
    pub fn is_hole(&self, [x, z]: [u32; 2]) -> bool {
        self.materials.get((z * self.header.grid.cells()[0] + x) as usize) == Some(&HOLE)
    }

    /// Whether the edge between a cell and the one before it on an axis is a rim: just one of them is a
    /// hole.
    pub fn has_rim(&self, cell: [u32; 2], axis: usize) -> bool {
        let mut before = cell;
        before[axis] = before[axis].saturating_sub(1);
        self.is_hole(cell) != self.is_hole(before)
    }

    /// Brings `lines` up to date with a change to some cells, and returns the field's bounds.
    pub fn refresh(&self, cells: &Rectangle, lines: &mut [Line]) -> Aabb {
        fn refresh<T: Sample>(
            source: &Source,
            samples: &[T],
            cells: &Rectangle,
            lines: &mut [Line],
        ) {
            let nodes: &mut [Ranges<T>] = cast_slice_mut(lines);
            for level in FIRST_STORED..=source.header.top {
                for node in Header::nodes(level, cells) {
                    nodes[source.header.index(node)] = source.ranges(samples, nodes, node);
                }
            }
        }
        typed!(self.samples, samples => refresh(self, samples, cells, lines));
        let rims = &mut Line::bytes_mut(lines)[self.header.rims()..];
        for node in Header::nodes(FIRST_STORED, cells) {
            rims[self.header.index(node)] = self.rim_flag(node);
        }
        self.bounds(lines)
    }

    /// Whether `lines` and the bounds are just what [`refresh`](Self::refresh) would make them.
    pub fn agrees_with(&self, lines: &[Line]) -> bool {
        fn agrees<T: Sample>(source: &Source, samples: &[T], lines: &[Line]) -> bool {
            let (nodes, header): (&[Ranges<T>], _) = (cast_slice(lines), source.header);
            let mut all =
                (FIRST_STORED..=header.top).flat_map(|level| Header::nodes(level, &header.all()));
            all.all(|node| nodes[header.index(node)] == source.ranges(samples, nodes, node))
        }
        let rims = &Line::bytes(lines)[self.header.rims()..];
        typed!(self.samples, samples => agrees(self, samples, lines))
            && Header::nodes(FIRST_STORED, &self.header.all())
                .zip(rims)
                .all(|(node, &flag)| flag == self.rim_flag(node))
            && self.bounds(lines) == self.header.bounds
    }

    /// A node's ranges, from the samples or from the level below.
    fn ranges<T: Sample>(&self, samples: &[T], nodes: &[Ranges<T>], node: Patch) -> Ranges<T> {
        let mut ranges = T::EMPTY_RANGE.map(|end| [end; 8]);
        #[expect(clippy::needless_range_loop, reason = "the index serves several rows")]
        for slot in 0..8 {
            let child = node.slot(slot as u32);
            let cells = self.header.cells_of(child);
            [ranges[0][slot], ranges[1][slot]] = if cells.iter().any(Range::is_empty) {
                continue;
            } else if child.level >= FIRST_STORED {
                merged_range(&nodes[self.header.index(child)])
            } else if self.has_holes(&cells) {
                let ground = cells_in(cells).filter(|&cell| !self.is_hole(cell));
                ground
                    .map(|[x, z]| self.range(samples, [x..x + 1, z..z + 1]))
                    .fold(T::EMPTY_RANGE, union)
            } else {
                self.range(samples, cells)
            };
        }
        ranges
    }

    /// The range of the corners of some cells.
    pub fn range<T: Sample>(&self, samples: &[T], [x, z]: Rectangle) -> [T; 2] {
        let mut range = T::EMPTY_RANGE;
        for row in z.start..z.end + 1 {
            for &sample in
                &samples[(row * self.header.grid.samples[0] + x.start) as usize..][..=x.len()]
            {
                range = union(range, [sample; 2]);
            }
        }
        range
    }

    fn has_holes(&self, [x, z]: &Rectangle) -> bool {
        let row =
            |z| &self.materials[(z * self.header.grid.cells()[0] + x.start) as usize..][..x.len()];
        !self.materials.is_empty() && z.clone().any(|z| row(z).contains(&HOLE))
    }

    fn rim_flag(&self, node: Patch) -> u8 {
        let cells = self.header.cells_of(node);
        let with_neighbours = cells.clone().map(|range| range.start.saturating_sub(1)..range.end);
        u8::from(
            self.has_holes(&with_neighbours)
                && cells_in(cells).any(|cell| self.has_rim(cell, 0) || self.has_rim(cell, 1)),
        )
    }

    /// The least and the greatest y of a patch, inverted if it has no triangles. Below the stored
    /// levels, holes count as ground.
    pub fn heights(&self, patch: Patch, lines: &[Line]) -> [f32; 2] {
        fn heights<T: Sample>(
            source: &Source,
            samples: &[T],
            patch: Patch,
            lines: &[Line],
        ) -> [f32; 2] {
            let range = match patch.level >= FIRST_STORED {
                true => merged_range(&cast_slice(lines)[source.header.index(patch)]),
                false => source.range(samples, source.header.cells_of(patch)),
            };
            range.map(|sample| source.header.grid.height(sample))
        }
        typed!(self.samples, samples => heights(self, samples, patch, lines))
    }

    fn bounds(&self, lines: &[Line]) -> Aabb {
        let top = Header::nodes(self.header.top, &self.header.all());
        let [low, high] = top.map(|node| self.heights(node, lines)).fold(f32::EMPTY_RANGE, union);
        let corner = |[x, z]: [u32; 2], y| {
            [self.header.grid.coordinate(0, x), y, self.header.grid.coordinate(1, z)]
        };
        if low > high {
            Aabb::EMPTY
        } else {
            Aabb::new(corner([0; 2], low), corner(self.header.grid.cells(), high))
        }
    }
}

/// The range of all a node's children.
fn merged_range<T: Sample>([low, high]: &Ranges<T>) -> [T; 2] {
    (0..8).map(|slot| [low[slot], high[slot]]).fold(T::EMPTY_RANGE, union)
}
