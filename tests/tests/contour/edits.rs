//! Brushes, and what they leave alone.

use crate::support::*;
use hitscan::contour::*;
use hitscan::{Capsule, OrientedBox, Sphere};
use hitscan_tests::Rng;
use std::collections::HashSet;

#[test]
fn edits_apply_in_order_at_every_level() {
    let rock = Sphere::new([0.0; 3], 56.0).with_material(1);
    let dig = Edit::subtract(Sphere::new([0.0; 3], 40.0)).unwrap();
    let fill = Edit::add(Sphere::new([0.0; 3], 20.0), 2).unwrap();
    for (level, cells) in [(1, 64), (2, 32), (3, 16), (4, 8)] {
        let tree = tree_where(grid(level, cells), |_| false);
        let shells = |edits: &[Edit]| {
            let pieces = mesh_pieces(&tree, &rock, edits);
            let vertices = pieces.iter().flat_map(|(_, mesh)| &mesh.vertices);
            let shell =
                |v: &Vertex| ((distance(v.position, [0.0; 3]) / 19.0).round() as u32, v.material);
            vertices.map(shell).collect::<HashSet<_>>()
        };
        assert_eq!(shells(&[dig, fill]), [(1, 2), (2, 1), (3, 1)].into(), "level {level}");
        assert_eq!(shells(&[fill, dig]), [(2, 1), (3, 1)].into(), "level {level}");
    }
}

#[test]
fn dug_box_has_flat_walls_at_a_coarse_level() {
    let axes = rotation(&mut Rng::new(3));
    let shape = OrientedBox::new([1.0, 2.0, 3.0], [60.0, 50.0, 40.0]).with_axes(axes);
    let (tree, rock) = (tree_where(grid(3, 32), |_| false), Sphere::new([0.0; 3], 1000.0));
    let welded = mesh_tree(&tree, &rock, &[Edit::subtract(shape).unwrap()]);
    welded.assert_manifold();
    assert!((welded.volume() / (-8.0 * 60.0 * 50.0 * 40.0) - 1.0).abs() < 0.005);
    let on_walls = welded.positions.iter().filter(|&&p| value_at(&shape, p).abs() < 0.02).count();
    assert!(on_walls * 10 > welded.positions.len() * 9, "{on_walls} of {}", welded.positions.len());
}

#[test]
fn pieces_that_an_edit_does_not_touch_keep_their_bits() {
    let mut rng = Rng::new(11);
    let (grid, camera) = (grid(3, 8), [0.0, 24.0, 0.0]);
    let tree = tree_around(grid, camera, Detail::new().range(0.0), None);
    // Rough enough for tunnels, whose treatment depends on signs beyond the cell.
    let field = Sphere::new([0.0; 3], 22.0).displaced(Noise::new(1, 1.5, 3.0).octaves(1));
    let (mut edits, mut before) = (Vec::new(), mesh_pieces(&tree, &field, &[]));
    for _ in 0..8 {
        let way = rng.direction();
        let edit = random_edit(&mut rng, way.map(|c| c * 22.0), 2.5);
        edits.push(edit);
        let touched: HashSet<_> = tree.pieces_touched_by(&edit).collect();
        assert_eq!(touched, tree.pieces().filter(|piece| edit.touches(&grid, piece)).collect());
        assert!(touched.len() * 4 < before.len());

        let after = mesh_pieces(&tree, &field, &edits);
        for (old, new) in before.iter().zip(&after) {
            assert!(old == new || touched.contains(&new.0), "{:?} changed", new.0);
        }
        before = after;
    }
    assert!(before != mesh_pieces(&tree, &field, &[]));
}

#[test]
fn edit_in_the_middle_of_a_chunk_touches_only_its_body() {
    let tree = tree_where(grid(1, 64), |_| true);
    let touched = |center: [f32; 3]| {
        let edit = Edit::subtract(Sphere::new(center, 3.0)).unwrap();
        tree.pieces_touched_by(&edit).map(|piece| piece.is_seam()).collect::<Vec<_>>()
    };
    assert_eq!(touched([30.0; 3]), [false]);
    assert_eq!(touched([0.0, 30.0, 30.0]), [false, true, false, true]);
    assert_eq!(touched([300.0; 3]), [false; 0]);
}

#[test]
fn bad_brush_is_an_error() {
    let message = |brush: Brush| Edit::subtract(brush).unwrap_err().to_string();
    let unit = OrientedBox::new([0.0; 3], [1.0; 3]);
    assert!(message(Sphere::new([f32::NAN; 3], 1.0).into()).contains("position"));
    assert!(message(Capsule::new([0.0; 3], [f32::INFINITY; 3], 1.0).into()).contains("position"));
    assert!(message(Sphere::new([0.0; 3], -1.0).into()).contains("size"));
    assert!(message(OrientedBox::new([0.0; 3], [1.0, f32::NAN, 1.0]).into()).contains("size"));
    assert!(message(unit.with_axes([[1.0, 0.0, 0.0]; 3]).into()).contains("right angles"));
}
