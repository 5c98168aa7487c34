//! The signature of an edge: 64 bits that depend on its ends' positions, and change sign when it is
//! reversed. A sum of signatures is zero if the edges all cancel, and otherwise only by a chance of about 2⁻⁶⁰.

use hitscan_kernels::Block;

/// Hashes a vertex to a point in a plane.
#[cfg_attr(optimized, inline(always))]
pub(super) fn hash([x, y, z]: [f32; 3]) -> [u32; 2] {
    let mix = |word: u32| {
        let product = word.wrapping_mul(0x9E37_79B1);
        product ^ product >> 15
    };
    // Adding zero turns −0 into 0. The seed keeps the origin from hashing to (0, 0), where every edge
    // that touched it would sweep no area.
    let first = mix(0x2545_F491 ^ (x + 0.0).to_bits());
    let second = mix(first ^ (y + 0.0).to_bits());
    let third = mix(second ^ (z + 0.0).to_bits());
    [third, mix(third.wrapping_add(first)) ^ second]
}

/// An edge's signature, which is the area that it sweeps in that plane, and a key that is the same in
/// either direction.
#[cfg_attr(optimized, inline(always))]
pub(super) fn edge_signature(a: [u32; 2], b: [u32; 2]) -> (u64, u32) {
    let product = |a: u32, b: u32| u64::from(a) * u64::from(b);
    (product(a[0], b[1]).wrapping_sub(product(a[1], b[0])), a[1].wrapping_add(b[1]))
}

/// The signatures and keys of the edges from each corner of a block. Unused lanes' signatures are zero.
#[cfg_attr(optimized, inline(always))]
pub(super) fn block_signatures(block: &Block, count: usize) -> ([[u64; 8]; 3], [[u32; 8]; 3]) {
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
                edge_signature([s[lane], t[lane]], [u[lane], v[lane]]);
        }
    }
    (signatures, keys)
}
