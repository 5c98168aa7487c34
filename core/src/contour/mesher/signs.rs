//! Which of a chunk's lattice points are solid, one bit each.
//!
//! Values are not kept. The few that matter, at the ends of crossed edges, are sampled again,
//! which costs less than writing a megabyte and lets a block be skipped on its own points alone.

use super::sampler::Sampler;
use crate::contour::error::ContourError;
use crate::contour::field::Points;
use core::ops::Range;

/// A line of points along x: bit x is set where the point is solid.
pub(super) type Bits = u128;

/// A box of blocks. A block is 4×4×4 points, which is one batch.
type Blocks = [Range<i32>; 3];

/// The signs of the points from 0 to `cells` on each axis.
pub(super) struct Signs<'a> {
    lines: &'a mut [Bits],
    cells: i32,
}

impl<'a> Signs<'a> {
    /// How many lines a chunk has.
    pub const fn count(cells: usize) -> usize {
        (cells + 1) * (cells + 1)
    }

    /// Samples the whole chunk.
    pub fn of_chunk(sampler: &Sampler, lines: &'a mut [Bits]) -> Result<Self, ContourError> {
        let mut signs = Self::empty(sampler, lines);
        let all = 0..signs.cells / 4 + 1;
        signs.fill(sampler, [all.clone(), all.clone(), all])?;
        Ok(signs)
    }

    /// Samples the four outermost points on every side, and leaves the rest as not solid.
    pub fn of_shell(sampler: &Sampler, lines: &'a mut [Bits]) -> Result<Self, ContourError> {
        let mut signs = Self::empty(sampler, lines);
        let last = signs.cells / 4;
        let mut rest = [0..last + 1, 0..last + 1, 0..last + 1];
        for axis in 0..3 {
            for side in [0, last] {
                rest[axis] = side..side + 1;
                signs.fill(sampler, rest.clone())?;
            }
            rest[axis] = 1..last;
        }
        Ok(signs)
    }

    fn empty(sampler: &Sampler, lines: &'a mut [Bits]) -> Self {
        lines.fill(0);
        Self { lines, cells: sampler.frame.cells }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn line(&self, y: i32, z: i32) -> Bits {
        self.lines[(z * (self.cells + 1) + y) as usize]
    }

    /// Bit x is set where the edge from (x, y, z) along `axis` is crossed, and lies within the
    /// cube from `min` to `max`.
    #[cfg_attr(optimized, inline(always))]
    pub fn crossed(&self, axis: usize, y: i32, z: i32, (min, max): (i32, i32)) -> Bits {
        let line = self.line(y, z);
        match axis {
            0 => (line ^ line >> 1) & bits(min..max),
            1 if y < max => (line ^ self.line(y + 1, z)) & bits(min..max + 1),
            2 if z < max => (line ^ self.line(y, z + 1)) & bits(min..max + 1),
            _ => 0,
        }
    }

    /// The four lines round the row of cells at `y` and `z`, in the order of a case's bits.
    #[cfg_attr(optimized, inline(always))]
    pub fn around(&self, y: i32, z: i32) -> [Bits; 4] {
        [self.line(y, z), self.line(y + 1, z), self.line(y, z + 1), self.line(y + 1, z + 1)]
    }

    #[cfg_attr(optimized, inline(always))]
    fn mark(&mut self, y: i32, z: i32, solid: Bits) {
        self.lines[(z * (self.cells + 1) + y) as usize] |= solid;
    }

    /// A block's first point. The last block overlaps the one before, to end with the chunk.
    fn start(&self, block: i32) -> i32 {
        (4 * block).min(self.cells - 3)
    }

    /// Samples `blocks`, except where the bound gives the sign. Recurses at most five deep.
    fn fill(&mut self, sampler: &Sampler, blocks: Blocks) -> Result<(), ContourError> {
        let min = blocks.each_ref().map(|range| self.start(range.start));
        let max = blocks.each_ref().map(|range| self.start(range.end - 1) + 3);
        match sampler.uniformly_solid(min, max) {
            Some(false) => {}
            Some(true) => {
                for z in min[2]..max[2] + 1 {
                    (min[1]..max[1] + 1).for_each(|y| self.mark(y, z, bits(min[0]..max[0] + 1)));
                }
            }
            // Bounding a single block would cost about as much as sampling it.
            None if blocks.iter().all(|range| range.len() <= 2) => {
                for z in blocks[2].clone() {
                    for y in blocks[1].clone() {
                        for x in blocks[0].clone() {
                            self.sample(sampler, [self.start(x), self.start(y), self.start(z)])?;
                        }
                    }
                }
            }
            None => {
                let halves = blocks.map(|Range { start, end }| {
                    let middle = (start + ((end - start) / 4).max(1) * 2).min(end);
                    [start..middle, middle..end]
                });
                for octant in 0..8 {
                    let part = [0, 1, 2].map(|axis| halves[axis][octant >> axis & 1].clone());
                    if !part.iter().any(Range::is_empty) {
                        self.fill(sampler, part)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn sample(&mut self, sampler: &Sampler, [x, y, z]: [i32; 3]) -> Result<(), ContourError> {
        let frame = &sampler.frame;
        let mut stops = [[0.0; 4]; 3];
        for (step, i) in (0..4).zip(0..) {
            [stops[0][i], stops[1][i], stops[2][i]] =
                frame.position(frame.lattice([x + step, y + step, z + step]));
        }
        let solid = sampler.signs(&mut Points::lattice(stops))?;
        if solid != 0 {
            for line in 0..16 {
                self.mark(y + line % 4, z + line / 4, Bits::from(solid >> (4 * line) & 15) << x);
            }
        }
        Ok(())
    }
}

/// The line with just these bits set.
#[cfg_attr(optimized, inline(always))]
pub(super) fn bits(range: Range<i32>) -> Bits {
    (1 << range.end) - (1 << range.start)
}
