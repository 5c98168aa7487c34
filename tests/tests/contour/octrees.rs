//! Keys, and the choice of levels.

use crate::support::*;
use hitscan::contour::*;
use hitscan_tests::Rng;
use std::collections::BTreeSet;

#[test]
fn keys_are_locational_codes() {
    let key = ChunkKey::new(3, [5, 0, 6]).unwrap();
    assert_eq!((key.code(), key.depth(), key.coordinates()), (0o1541, 3, [5, 0, 6]));
    assert_eq!(key.parent().map(ChunkKey::code), Some(key.code() >> 3));
    assert!(key.children().map(ChunkKey::code).eq(0o15410..=0o15417));
    assert_eq!((ChunkKey::from_code(0o1541), ChunkKey::from_code(0o2541)), (Some(key), None));
    assert_eq!((ChunkKey::ROOT.parent(), ChunkKey::from_code(0)), (None, None));
    assert_eq!((ChunkKey::new(3, [8, 0, 0]), ChunkKey::new(99, [0; 3])), (None, None));
    assert_eq!(ChunkKey::new(21, [7; 3]).unwrap().children().count(), 0);

    let grid = Grid::new(0.5, 4).unwrap();
    assert_eq!(grid.level(key), 1);
    assert_eq!(grid.bounds(key), hitscan::Aabb::new([64.0, -256.0, 128.0], [128.0, -192.0, 192.0]));
}

#[test]
fn chunks_fill_the_grid_follow_the_range_and_differ_by_one_level_where_they_touch() {
    let mut rng = Rng::new(1);
    let (grid, mut previous) = (grid(6, 8), None);
    for round in 0..16 {
        let range = [0.0, 0.7, 1.0, 2.0][round / 4];
        let camera = [(); 3].map(|()| rng.range(-270.0, 270.0));
        let tree =
            tree_around(grid, camera, Detail::new().range(range).levels(5), previous.as_ref());
        let chunks: Vec<_> = tree.chunks().map(|key| (grid.level(key), grid.bounds(key))).collect();
        assert_eq!(chunks.iter().map(|(level, _)| 8_u32.pow(*level)).sum::<u32>(), 8_u32.pow(6));
        for &(level, bounds) in &chunks {
            let nearest = [0, 1, 2].map(|a| camera[a].clamp(bounds.min[a], bounds.max[a]));
            assert!(level < 5);
            assert!(
                level == 0 || distance(camera, nearest) > f64::from(range) * f64::from(4 << level)
            );
            for (_, other) in chunks.iter().filter(|(other, _)| *other > level + 1) {
                assert!(
                    (0..3).any(|a| other.min[a] > bounds.max[a] || bounds.min[a] > other.max[a])
                );
            }
        }
        previous = Some(tree);
    }
}

#[test]
fn hovering_camera_changes_nothing_but_one_that_leaves_does() {
    let (grid, detail) = (grid(5, 8), Detail::new());
    // At x = 0 the nodes of 16 from x = 16 on come into range.
    let (near, far) = ([0.1, 4.0, 4.0], [-0.1, 4.0, 4.0]);
    assert!(tree_around(grid, near, detail, None) != tree_around(grid, far, detail, None));
    let settled = tree_around(grid, far, detail, Some(&tree_around(grid, near, detail, None)));
    for camera in [near, far] {
        assert!(tree_around(grid, camera, detail, Some(&settled)) == settled);
        assert!(tree_around(grid, camera, detail.hysteresis(0.0), Some(&settled)) != settled);
    }
    let away = [1e6, 0.0, 0.0];
    assert!(tree_around(grid, away, detail, Some(&settled)).chunks().eq([ChunkKey::ROOT]));
}

#[test]
fn a_move_calls_for_exactly_the_pieces_that_differ() {
    let (grid, detail) = (grid(5, 8), Detail::new());
    let old = tree_around(grid, [3.0, 4.0, 5.0], detail, None);
    let new = tree_around(grid, [13.0, 4.0, 5.0], detail, Some(&old));
    let [before, after] = [&old, &new].map(|tree| tree.pieces().collect::<BTreeSet<_>>());
    assert!(new.pieces_not_in(&old).eq(after.difference(&before).copied()));
    assert!(old.pieces_not_in(&new).eq(before.difference(&after).copied()));
    assert!((1..after.len() / 2).contains(&new.pieces_not_in(&old).count()));
}

#[test]
fn storage_from_the_sizing_function_holds_any_camera_and_less_is_an_error() {
    let mut rng = Rng::new(2);
    let grid = grid(9, 8);
    for range in [0.0, 1.0, 2.0, 3.1] {
        let (detail, mut tree) = (Detail::new().range(range).hysteresis(1.0), None);
        for _ in 0..12 {
            let camera = [(); 3].map(|()| rng.range(-40.0, 40.0));
            tree = Some(tree_around(grid, camera, detail, tree.as_ref()));
        }
        let error = Octree::around(grid, [0.0; 3], &detail, None, [ChunkKey::ROOT; 4]).unwrap_err();
        let expected = detail.storage_for(9);
        assert!(matches!(error, ContourError::TooSmall { needed, .. } if needed == expected));
    }
}

#[test]
fn bad_camera_or_detail_is_named() {
    let message = |camera: [f32; 3], detail: Detail| {
        Octree::around(grid(9, 8), camera, &detail, None, Vec::new()).unwrap_err().to_string()
    };
    assert_eq!(message([0.0, f32::NAN, 0.0], Detail::new()), "the camera must be finite");
    assert_eq!(
        message([0.0; 3], Detail::new().range(f32::NAN)),
        "the range must be between 0 and 16"
    );
    assert!(message([0.0; 3], Detail::new().hysteresis(-1.0)).contains("hysteresis"));
    assert!(message([0.0; 3], Detail::new().levels(3)).contains("number of levels"));
}
