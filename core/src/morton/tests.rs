extern crate std;

use std::{vec, vec::Vec};

use super::grid::{Axis, Coordinate};
use super::key::{Key, Key30, Key63};
use super::order::order;
use super::sort::sort;

fn random(state: &mut u64) -> u64 {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    (*state ^ *state >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

fn ordered<K: Key, T: Coordinate>(points: &[[T; 3]], ignored: Option<Axis>) -> Vec<K> {
    let mut keys = vec![K::zeroed(); points.len()];
    let mut scratch = keys.clone();
    order(&mut keys, &mut scratch, ignored, |item| points[item]);
    keys
}

fn check_interleaving<K: Key>() {
    let mut state = 1;
    for _ in 0..1000 {
        let cell = [(); 3].map(|()| (random(&mut state) >> (64 - K::AXIS_BITS)) as u32);
        let expected = (0..3 * K::AXIS_BITS)
            .map(|bit| u64::from(cell[2 - bit as usize % 3] >> (bit / 3) & 1) << bit)
            .sum::<u64>();
        assert_eq!(K::in_cell(cell, 7).code(), expected);
    }
}

#[test]
fn codes_interleave_the_bits_of_the_cell() {
    check_interleaving::<Key30>();
    check_interleaving::<Key63>();
}

fn check_sort<K: Key + PartialEq>() {
    let bits = 3 * K::AXIS_BITS;
    let mut state = 2;
    for length in (0..70).chain([200, 513, 4097, 20_000]) {
        // Even, crowded towards zero, few distinct codes, and all equal.
        for spread in 0..4 {
            let mut keys: Vec<K> = (0..length)
                .map(|index| {
                    let code = random(&mut state) >> (64 - bits);
                    let crowded = code >> ((random(&mut state) >> 32) % u64::from(bits));
                    K::new([code, crowded, code & (1 << (bits - 1) | 5), 9][spread], index)
                })
                .collect();
            let mut expected = keys.clone();
            expected.sort_by_key(|key| key.code());
            sort(&mut keys, &mut vec![K::zeroed(); length as usize]);
            assert!(keys == expected, "{length} keys of spread {spread}");
        }
    }
}

#[test]
fn sort_agrees_with_a_stable_comparison_sort() {
    check_sort::<Key30>();
    check_sort::<Key63>();
}

#[test]
fn corners_get_the_first_and_last_codes_at_any_scale() {
    for size in [1e-30, 1.0, f32::MAX] {
        let keys = ordered::<Key63, f32>(&[[size; 3], [-size; 3]], None);
        assert_eq!(keys, [Key63::new(0, 1), Key63::new((1 << 63) - 1, 0)]);
    }
    let keys = ordered::<Key30, f64>(&[[f64::MAX; 3], [f64::MIN; 3]], None);
    assert_eq!(keys, [Key30::new(0, 1), Key30::new((1 << 30) - 1, 0)]);
}

#[test]
fn an_ignored_axis_does_not_reach_the_code() {
    let keys =
        ordered::<Key30, f32>(&[[0.0, 900.0, 0.0], [1.0, 5.0, 1.0], [0.0; 3]], Some(Axis::Y));
    assert_eq!(keys, [Key30::new(0, 0), Key30::new(0, 2), Key30::new(0o5555555555, 1)]);
}

#[test]
fn a_far_off_point_does_not_disorder_the_rest() {
    let mut points: Vec<[f32; 3]> = (0..500).map(|i| [(i * 7 % 500) as f32, 0.0, 0.0]).collect();
    points.extend([[1e12, 0.0, 0.0], [1e30, 0.0, 0.0]]);
    let keys = ordered::<Key30, f32>(&points, None);
    assert!(keys.is_sorted_by_key(|key| points[key.index()][0]));
    assert!(keys.is_sorted_by_key(|key| key.code()));
}
