//! A stable radix sort of keys, in the caller's scratch.
//!
//! Sorting n well-spread keys takes only a few more than log2(n) of their leading bits. So two
//! counting passes order those bits, whatever the width of the code, and insertion sort does the rest.
//! Where keys crowd under one prefix, that run is sorted again on its own leading bits.

use super::key::Key;

/// Up to this many keys, insertion sort is faster than counting sort.
const FEW: usize = 24;

/// Sorts `keys` by code; equal codes keep their order. `scratch` must be at least as long.
pub(crate) fn sort<K: Key>(keys: &mut [K], scratch: &mut [K]) {
    let mut sorted_above = u64::BITS - 1;
    if keys.len() > FEW {
        let first = keys[0].code();
        let varying = keys.iter().fold(0, |bits, key| bits | (key.code() ^ first));
        let Some(highest) = varying.checked_ilog2() else { return };
        let scratch = &mut scratch[..keys.len()];
        // The counters live on the stack, of which small targets have little.
        sorted_above = if keys.len() > 4096 {
            sort_leading_bits::<K, 2048>(keys, scratch, highest + 1)
        } else if keys.len() > 128 {
            sort_leading_bits::<K, 256>(keys, scratch, highest + 1)
        } else {
            sort_leading_bits::<K, 64>(keys, scratch, highest + 1)
        };
    }
    if sorted_above > 0 {
        sort_runs(keys, scratch, sorted_above);
    }
}

/// Sorts by the two digits below bit `end`, and returns the lowest bit of those.
#[inline(never)]
fn sort_leading_bits<K: Key, const RADIX: usize>(
    keys: &mut [K],
    scratch: &mut [K],
    end: u32,
) -> u32 {
    let low_shift = end.saturating_sub(2 * RADIX.ilog2());
    let digits = |key: K| {
        let bits = (key.code() >> low_shift) as usize;
        (bits % RADIX, bits / RADIX % RADIX)
    };
    let (mut low, mut high) = ([0u32; RADIX], [0u32; RADIX]);
    for &key in &*keys {
        low[digits(key).0] += 1;
        high[digits(key).1] += 1;
    }
    let (mut low_total, mut high_total) = (0, 0);
    for (low, high) in low.iter_mut().zip(&mut high) {
        (*low, low_total) = (low_total, low_total + *low);
        (*high, high_total) = (high_total, high_total + *high);
    }
    scatter(keys, scratch, &mut low, |key| digits(key).0);
    scatter(scratch, keys, &mut high, |key| digits(key).1);
    low_shift
}

/// Moves each key to the next free place of its digit.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn scatter<K: Key, const RADIX: usize>(
    from: &[K],
    to: &mut [K],
    places: &mut [u32; RADIX],
    digit: impl Fn(K) -> usize,
) {
    for &key in from {
        let place = places[digit(key)];
        places[digit(key)] = place + 1;
        to[place as usize] = key;
    }
}

/// Finishes keys that are already in order from bit `sorted_above` up.
///
/// The recursion is at most six deep, as each round sorts twelve bits or more.
fn sort_runs<K: Key>(keys: &mut [K], scratch: &mut [K], sorted_above: u32) {
    let mut next = 1;
    while next < keys.len() {
        let key = keys[next];
        if keys[next - 1].code() <= key.code() {
            next += 1;
            continue;
        }
        let prefix = key.code() >> sorted_above;
        let in_run = |key: &&K| key.code() >> sorted_above == prefix;
        if keys.get(next + FEW).as_ref().is_some_and(in_run)
            || (next >= FEW && in_run(&&keys[next - FEW]))
        {
            let start = next - keys[..next].iter().rev().take_while(in_run).count();
            next += keys[next..].iter().take_while(in_run).count();
            sort(&mut keys[start..next], scratch);
            continue;
        }
        let mut place = next;
        while place > 0 && keys[place - 1].code() > key.code() {
            keys[place] = keys[place - 1];
            place -= 1;
        }
        keys[place] = key;
        next += 1;
    }
}
