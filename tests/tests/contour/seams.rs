//! Chunks joined to their neighbours.

use crate::support::*;
use crate::topology::Welded;
use hitscan::Plane;
use hitscan::Sphere;
use hitscan::contour::*;
use hitscan_tests::Rng;

/// Cells of 1 for x < 0, and of 2 for x ≥ 0.
pub fn fine_beside_coarse() -> Tree {
    let grid = grid(2, 8);
    tree_where(grid, |node| grid.bounds(node).min[0] < 0.0)
}

#[test]
fn sphere_across_two_levels_is_one_closed_shell() {
    let welded = mesh_tree(&fine_beside_coarse(), &Sphere::new([0.0; 3], 10.3), &[]);
    welded.assert_manifold();
    assert_eq!(welded.euler(), 2);
    assert!(welded.positions.iter().all(|&p| (distance(p, [0.0; 3]) - 10.3).abs() < 0.15));
    let fine = welded.positions.iter().filter(|p| p[0] < 0.0).count();
    assert!(fine > 3 * (welded.positions.len() - fine));
}

#[test]
fn ball_that_only_the_fine_side_sees_is_closed() {
    // In the middle of a coarse face, on a coarse edge, and where four chunks meet.
    for center in [[0.0, 1.0, 1.0], [0.0, 2.0, 1.0], [0.0, 0.0, 1.0]] {
        let welded = mesh_tree(&fine_beside_coarse(), &Sphere::new(center, 0.6), &[]);
        welded.assert_manifold();
        assert_eq!(welded.euler(), 2);
        assert!(welded.volume() > 0.0);
    }
}

#[test]
fn ball_on_an_edge_that_one_fine_chunk_shares_with_three_coarse_is_closed() {
    let tree = tree_where(grid(2, 8), |node| node.code() <= 8);
    let welded = mesh_tree(&tree, &Sphere::new([0.0, 0.0, -3.0], 0.6), &[]);
    welded.assert_closed();
    assert_eq!(welded.positions.len(), 5);
}

#[test]
fn equal_chunks_and_their_seams_are_the_mesh_of_one_large_chunk() {
    let mut rng = Rng::new(39);
    for choices in [&[-1.0, 1.0][..], &[-1.0, 0.0], &[-0.7, -0.2, 0.0, 0.4, 1.0]] {
        let field = random_samples(&mut rng, 8, choices);
        let welded = mesh_tree(&tree_where(grid(1, 8), |_| true), &field, &[]);
        welded.assert_manifold();
        assert!(welded.canonical() == Welded::of([&mesh_root(grid(0, 16), &field)]).canonical());
    }
    // This one runs out of the grid.
    let field = Plane::GROUND.displaced(Noise::new(4, 9.0, 9.0));
    let whole = Welded::of([&mesh_root(grid(0, 32), &field)]).canonical();
    assert!(mesh_tree(&tree_where(grid(2, 8), |_| true), &field, &[]).canonical() == whole);
    assert!(mesh_tree(&tree_where(grid(0, 32), |_| true), &field, &[]).canonical() == whole);
}

#[test]
fn random_signs_are_closed_for_every_way_that_two_levels_can_meet() {
    let mut rng = Rng::new(7);
    for fine_octants in 1..255 {
        let tree = tree_where(grid(2, 8), |node| {
            node.code() == 1 || fine_octants >> (node.code() & 7) & 1 != 0
        });
        let choices: &[f32] =
            [&[-1.0, 1.0][..], &[-1.0, 0.0, 0.5], &[-1.0, -0.5, 1.0]][fine_octants % 3];
        let near = hitscan::OrientedBox::new([0.0; 3], [3.5; 3]);
        let welded =
            mesh_tree(&tree, &random_samples(&mut rng, 4, choices).intersection(near), &[]);
        welded.assert_closed();
        assert!(welded.volume() > 0.0);
    }
}

#[test]
fn random_signs_are_closed_in_random_octrees() {
    let mut rng = Rng::new(8);
    for _ in 0..3 {
        let tree = tree_where(grid(3, 8), |node| {
            node.code() == 1 || rng.below(1 + node.depth().pow(4) as usize) == 0
        });
        mesh_tree(&tree, &random_samples(&mut rng, 20, &[-1.0, 1.0]), &[]).assert_closed();
    }
}
