//! Finds the edges that no edge in the opposite direction cancels, by their ends' positions.
//!
//! Each edge has a signature of 64 bits, which changes sign when the edge is reversed. A sum of
//! signatures is zero if the edges all cancel, and otherwise only by a chance of about 2⁻⁶⁰. So one
//! pass with no memory tells whether a mesh is closed, and sums in buckets tell where it is open.

use super::layout::for_each_block;
use super::view::{Layout, MeshRef};
use crate::memory::{Line, lines_for, take_mut};
use crate::tree::Stats;
use crate::triangles::Edges;
use core::array::from_fn;
use hitscan_kernels::{Backend, Block, Job};

type Edge = [[f32; 3]; 2];

/// Where a vertex is put in a plane, as if at random.
#[cfg_attr(optimized, inline(always))]
fn hash([x, y, z]: [f32; 3]) -> [u32; 2] {
    let mix = |word: u32| {
        let product = word.wrapping_mul(0x9E37_79B1);
        product ^ product >> 15
    };
    // Adding zero makes the two zeros one. The seed keeps the origin from going to the plane's, where
    // every edge that touched it would sweep no area.
    let first = mix(0x2545_F491 ^ (x + 0.0).to_bits());
    let second = mix(first ^ (y + 0.0).to_bits());
    let third = mix(second ^ (z + 0.0).to_bits());
    [third, mix(third.wrapping_add(first)) ^ second]
}

/// An edge's signature, which is the area that it sweeps in that plane, and a key that is the same in
/// either direction.
#[cfg_attr(optimized, inline(always))]
fn sign(a: [u32; 2], b: [u32; 2]) -> (u64, u32) {
    let product = |a: u32, b: u32| u64::from(a) * u64::from(b);
    (product(a[0], b[1]).wrapping_sub(product(a[1], b[0])), a[1].wrapping_add(b[1]))
}

/// The signatures and keys of the edges from each corner of a block. Unused lanes' signatures are zero.
#[cfg_attr(optimized, inline(always))]
fn sign_block(block: &Block, count: usize) -> ([[u64; 8]; 3], [[u32; 8]; 3]) {
    // A comparison with `count` in its place would keep the compiler from taking the hash in lanes.
    const USED: [[u32; 8]; 2] = [[u32::MAX; 8], [0; 8]];
    let used = &USED.as_flattened()[8 - count.min(8)..][..8];
    let ([x, y, z], mut hashes) = (&block.rows, [[[0; 8]; 2]; 3]);
    for corner in 0..3 {
        for lane in 0..8 {
            let [u, v] = hash([x[corner][lane], y[corner][lane], z[corner][lane]]);
            (hashes[corner][0][lane], hashes[corner][1][lane]) = (u, v & used[lane]);
        }
    }
    let (mut signatures, mut keys) = ([[0; 8]; 3], [[0; 8]; 3]);
    for corner in 0..3 {
        let ([s, t], [u, v]) = (&hashes[corner], &hashes[(corner + 1) % 3]);
        for lane in 0..8 {
            (signatures[corner][lane], keys[corner][lane]) =
                sign([s[lane], t[lane]], [u[lane], v[lane]]);
        }
    }
    (signatures, keys)
}

/// Whether a mesh has an open edge.
pub(super) struct IsOpen<'m, 'a, L: Layout>(pub &'m MeshRef<'a, L>);

impl<L: Layout> Job for IsOpen<'_, '_, L> {
    type Output = bool;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> bool {
        let mut sums = [0u64; Block::LANES];
        for_each_block::<L, B>(
            backend,
            &self.0.data(),
            Stats::NONE,
            #[cfg_attr(optimized, inline(always))]
            |block, count| {
                for signatures in &sign_block(block, count).0 {
                    for (sum, signature) in sums.iter_mut().zip(signatures) {
                        *sum = sum.wrapping_add(*signature);
                    }
                }
            },
        );
        sums.into_iter().fold(0, u64::wrapping_add) != 0
    }
}

/// Sums of signatures, by key. An edge in a bucket whose sum is zero is not open.
struct Buckets<'a> {
    sums: &'a mut [u64],
    /// Odd. Another deals the keys out afresh.
    factor: u32,
}

impl Buckets<'_> {
    #[cfg_attr(optimized, inline(always))]
    fn of(&mut self, key: u32) -> &mut u64 {
        let index = (u64::from(key.wrapping_mul(self.factor)) * self.sums.len() as u64) >> 32;
        &mut self.sums[index as usize]
    }

    #[cfg_attr(optimized, inline(always))]
    fn add(&mut self, (signature, key): (u64, u32)) {
        let sum = self.of(key);
        *sum = sum.wrapping_add(signature);
    }
}

/// Lists a mesh's open edges at the start of `storage`, and gives how many lines they take, unless
/// there is too little room. A few pairs that cancel are listed too.
pub(super) struct List<'m, 'a, L: Layout> {
    pub mesh: &'m MeshRef<'a, L>,
    pub storage: &'m mut [Line],
}

impl<L: Layout> Job for List<'_, '_, L> {
    type Output = Option<usize>;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> Option<usize> {
        let (data, mut storage) = (&self.mesh.data(), self.storage);
        // The list has room for one edge for each bucket.
        let groups = (storage.len() / 4).min(2 * self.mesh.triangle_count());
        let list = take_mut::<Edges>(&mut storage, Some(groups).filter(|&groups| groups > 0)?);
        let buckets = &mut Buckets { sums: take_mut(&mut storage, 8 * groups), factor: 1 };
        buckets.sums.fill(0);
        for_each_block::<L, B>(
            backend,
            data,
            Stats::NONE,
            #[cfg_attr(optimized, inline(always))]
            |block, count| {
                let (signatures, keys) = sign_block(block, count);
                for (&signature, &key) in signatures.as_flattened().iter().zip(keys.as_flattened())
                {
                    buckets.add((signature, key));
                }
            },
        );
        // The list would overflow, so spare the second pass.
        let open = buckets.sums.iter().filter(|&&sum| sum != 0).count() as u64;
        if open * 3 * self.mesh.triangle_count() as u64 > (8 * groups as u64).pow(2) {
            return None;
        }

        let mut len = 0;
        for_each_block::<L, B>(
            backend,
            data,
            Stats::NONE,
            #[cfg_attr(optimized, inline(always))]
            |block, count| {
                for (place, &key) in sign_block(block, count).1.as_flattened().iter().enumerate() {
                    if *buckets.of(key) != 0 && place % 8 < count {
                        let corners = block.triangle(place % 8);
                        set(list, len, [corners[place / 8], corners[(place / 8 + 1) % 3]]);
                        len += 1;
                    }
                }
            },
        );
        if len > 8 * groups {
            return None;
        }
        for factor in [0x85EB_CA6B, 0xC2B2_AE35] {
            let sums = &mut buckets.sums[..(8 * groups).min(16 * len + 1)];
            len = thin(list, len, &mut Buckets { sums, factor });
        }
        Some(lines_for::<Edges>(len.div_ceil(8)))
    }
}

/// Drops most of the edges that only shared a bucket with an open one, and returns how many are left.
#[inline(never)]
fn thin(list: &mut [Edges], len: usize, buckets: &mut Buckets) -> usize {
    let get = |list: &[Edges], index: usize| -> Edge {
        from_fn(|end| from_fn(|axis| list[index / 8][end][axis][index % 8]))
    };
    let signed = |[a, b]: Edge| sign(hash(a), hash(b));
    buckets.sums.fill(0);
    (0..len).for_each(|index| buckets.add(signed(get(list, index))));
    let mut kept = 0;
    for index in 0..len {
        let edge = get(list, index);
        set(list, kept, edge);
        kept += usize::from(*buckets.of(signed(edge).1) != 0);
    }
    // Only within the mesh's bounds is a vertex sure not to overflow.
    let [vertex, _] = get(list, 0);
    (kept..kept.next_multiple_of(8)).for_each(|index| set(list, index, [vertex; 2]));
    kept
}

/// Writes an edge, if the list reaches that far.
#[cfg_attr(optimized, inline(always))]
fn set(list: &mut [Edges], index: usize, edge: Edge) {
    if let Some(edges) = list.get_mut(index / 8) {
        for (row, &value) in edges.as_flattened_mut().iter_mut().zip(edge.as_flattened()) {
            row[index % 8] = value;
        }
    }
}
