//! Finds every hit of each query a batch at a time, so that any number of them fits in memory.
//!
//! A query with more hits than fit is searched again for each page of them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hitscan::{Hit, Written};
use rayon::prelude::*;

use crate::error::Result;

/// How many hits end a batch, and the most in a page.
pub const BUDGET: usize = 1 << 18;

/// A hit's place in the library's order, as far as it is needed to tell where a page ends.
/// Hits of one rank are on one page.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Rank {
    t: f32,
    part: u32,
    is_covered: bool,
    primitive: u32,
    cell: [i32; 3],
}

impl Rank {
    const FIRST: Self =
        Self { t: f32::NEG_INFINITY, part: 0, is_covered: false, primitive: 0, cell: [0; 3] };

    /// Only `t` counts, since the triangles that meet at a crossing must be merged in one search.
    pub fn of_crossing(hit: &Hit) -> Self {
        Self { t: hit.t, ..Self::FIRST }
    }

    pub fn of_contact(hit: &Hit) -> Self {
        let is_covered = hit.cell_before().is_none();
        Self { t: hit.t, part: hit.part, is_covered, primitive: hit.primitive, cell: hit.cell }
    }
}

/// Writes, in order, the first hits of a query that are of a given rank or later.
type Search<'a> = &'a (dyn Fn(usize, Rank, &mut [Hit]) -> Written + Sync);

/// The next hits of a query. It is empty only if the query has none.
pub struct Page {
    pub query: usize,
    pub hits: Vec<Hit>,
    /// Where the next page starts.
    next: Option<Rank>,
}

pub struct AllHits<'a> {
    search: Search<'a>,
    rank: fn(&Hit) -> Rank,
    budget: usize,
}

impl<'a> AllHits<'a> {
    pub fn new(search: Search<'a>, rank: fn(&Hit) -> Rank, budget: usize) -> Self {
        Self { search, rank, budget }
    }

    /// Gives `each` the pages of the first `count` queries, in order.
    pub fn for_each_batch(&self, count: usize, each: &mut dyn FnMut(&[Page]) -> Result) -> Result {
        // One for each thread. They keep their lengths, since growing one means searching again.
        let mut buffers = vec![Vec::new(); rayon::current_num_threads()];
        let next_query = AtomicUsize::new(0);
        while next_query.load(Relaxed) < count {
            let (held, share) = (AtomicUsize::new(0), self.budget.div_ceil(buffers.len()));
            let work = |buffer: &mut Vec<Hit>| {
                let mut pages = Vec::new();
                while held.load(Relaxed) < self.budget {
                    let query = next_query.fetch_add(1, Relaxed);
                    if query >= count {
                        break;
                    }
                    let page = self.page(query, Rank::FIRST, share, buffer);
                    held.fetch_add(page.hits.len(), Relaxed);
                    pages.push(page);
                }
                pages
            };
            let mut pages: Vec<Page> =
                buffers.par_iter_mut().with_max_len(1).flat_map_iter(work).collect();
            pages.sort_by_key(|page| page.query);

            for run in pages.split_inclusive(|page| page.next.is_some()) {
                each(run)?;
                let Page { query, mut next, .. } = run[run.len() - 1];
                while let Some(start) = next {
                    let page = self.page(query, start, self.budget, &mut buffers[0]);
                    next = page.next;
                    each(&[page])?;
                }
            }
        }
        Ok(())
    }

    /// The hits from `start` on. The buffer grows past `size` only to hold all those of one rank.
    fn page(&self, query: usize, start: Rank, size: usize, buffer: &mut Vec<Hit>) -> Page {
        let mut length = buffer.len().max(16).min(size);
        loop {
            buffer.resize(buffer.len().max(length), Hit::default());
            let Written { count, more, .. } = (self.search)(query, start, &mut buffer[..length]);
            let hits = &buffer[..count];
            if !more {
                return Page { query, hits: hits.to_vec(), next: None };
            }
            let last = (self.rank)(&hits[count - 1]);
            let whole = hits.partition_point(|hit| (self.rank)(hit) < last);
            if length >= size && whole > 0 {
                return Page { query, hits: hits[..whole].to_vec(), next: Some(last) };
            }
            length = if length < size { size.min(4 * length) } else { 2 * length };
        }
    }
}

#[cfg(test)]
mod tests {
    use hitscan::scene::Part;
    use hitscan::voxel::{CellBox, Lattice};
    use hitscan::{Collider, Mesh, Model, Pose, Ray, Shape, Sweep, VoxelGrid};

    use super::*;

    /// Three copies of a stack of squares, two of them in one place, and a block of voxels.
    fn shapes() -> [Shape; 2] {
        let square = |z: f32| {
            let [a, b, c, d] = [[0.0, 0.0, z], [4.0, 0.0, z], [4.0, 4.0, z], [0.0, 4.0, z]];
            [[a, b, c], [a, c, d]]
        };
        let stack = Mesh::from_soup(&Vec::from_iter((0..9u8).flat_map(|z| square(z.into()))));
        let parts = [0.0, 0.5, 0.0].map(|z| Part::new().at([0.0, 0.0, z]).mesh(0));
        let pose = Pose::new(Model::new(parts.into(), vec![stack.unwrap()]).unwrap()).unwrap();
        let mut grid = VoxelGrid::new(Lattice::new([0.0; 3], 1.0).unwrap());
        grid.fill_box(CellBox::new([-3; 3], [3; 3]), 2).unwrap();
        grid.fill_box(CellBox::new([1; 3], [2; 3]), 1).unwrap();
        [pose.into(), grid.into()]
    }

    #[test]
    fn pages_of_any_size_have_the_hits_of_one_search_in_its_order() {
        let down = |[x, z]: [f32; 2]| Ray::new([x, x, z], [0.0, 0.0, -1.0]);
        let rays = [[2.0, 20.0], [50.0, 0.0], [1.5, 4.0], [0.0, 3.5]].map(down);
        for (shape, is_sweep) in shapes().iter().flat_map(|shape| [(shape, false), (shape, true)]) {
            let rank = if is_sweep { Rank::of_contact } else { Rank::of_crossing };
            let search = |query: usize, start: Rank, hits: &mut [Hit]| {
                let ray = rays[query];
                let rest = shape.query().filter(|hit| rank(hit) >= start);
                match is_sweep {
                    true => rest.sweep_hits(Sweep::sphere(ray, 2.5), hits),
                    false => rest.crossings(ray, hits),
                }
            };
            let mut expected = Vec::new();
            for query in 0..rays.len() {
                let mut hits = vec![Hit::default(); 2000];
                let written = search(query, Rank::FIRST, &mut hits);
                assert!(!written.more && (written.count == 0) == (query == 1));
                expected.extend(hits[..written.count].iter().map(|&hit| (query, hit)));
            }
            for budget in [1, 7, 40, BUDGET] {
                let (mut found, mut empty) = (Vec::new(), Vec::new());
                let mut keep = |pages: &[Page]| {
                    for page in pages {
                        assert!(!is_sweep || page.hits.len() <= budget.max(2));
                        found.extend(page.hits.iter().map(|&hit| (page.query, hit)));
                        empty.extend(page.hits.is_empty().then_some(page.query));
                    }
                    Ok(())
                };
                AllHits::new(&search, rank, budget).for_each_batch(rays.len(), &mut keep).unwrap();
                assert!(found == expected && empty == [1], "sweep: {is_sweep}, budget {budget}");
            }
        }
    }
}
