//! Grids made from meshes, and grids beside meshes in scenes.

use hitscan::voxel::{CellBox, Lattice, VoxelGrid};
use hitscan::{Collider, Counters, Mesh, Ray, Scene, Shape, Transform};
use hitscan_tests::{Triangle, V, shapes, wide};

use crate::oracle::{cells_in, corners};
use crate::world::{contents, grid_of};

/// How far apart a triangle and a box are along the axis that best separates them.
fn separation(triangle: &Triangle, [low, high]: [V; 2]) -> f64 {
    let [a, b, c] = triangle.map(|corner| wide(corner) - (low + high) / 2.0);
    let across =
        V::AXES.into_iter().flat_map(|axis| [b - a, c - b, a - c].map(|edge| edge.cross(axis)));
    let axes = across.chain(V::AXES).chain([(b - a).cross(c - a)]).filter_map(V::try_normalize);
    let gap = |axis: V| {
        let along = V::new(a.dot(axis), b.dot(axis), c.dot(axis));
        along.min_element().max(-along.max_element()) - axis.abs().dot(high - low) / 2.0
    };
    axes.map(gap).fold(f64::MIN, f64::max)
}

#[test]
fn cube_on_the_planes_of_the_lattice_touches_the_cells_on_both_sides() {
    let cube = Mesh::from_soup(&shapes::cuboid([3.0; 3])).unwrap();
    let (mut shell, mut solid) = (VoxelGrid::new(Lattice::UNIT), VoxelGrid::new(Lattice::UNIT));
    shell.fill_surface(&cube, 1).unwrap();
    solid.fill_volume(&cube, 1).unwrap();
    let (shell, solid) = (shell.view().census(), solid.view().census());
    assert_eq!((shell.voxels, solid.voxels), (8 * 8 * 8 - 4 * 4 * 4, 8 * 8 * 8));
    assert_eq!([shell.cells, solid.cells], [CellBox::new([-4; 3], [3; 3]); 2]);
}

#[test]
fn surface_is_every_cell_that_a_triangle_touches_and_filling_adds_the_inside() {
    let triangles = shapes::blob(1, 3);
    let (mesh, lattice) =
        (Mesh::from_soup(&triangles).unwrap(), Lattice::new([0.01, 0.02, 0.03], 0.19).unwrap());
    let (mut shell, mut solid) = (VoxelGrid::new(lattice), VoxelGrid::new(lattice));
    shell.fill_surface(&mesh, 4).unwrap();
    solid.fill_volume(&mesh, 4).unwrap();
    let mut counts = [0; 2];
    for cell in cells_in(CellBox::new([-8; 3], [7; 3])) {
        let planes = corners(cell, &lattice).map(V::from);
        let gap =
            triangles.iter().map(|triangle| separation(triangle, planes)).fold(f64::MAX, f64::min);
        // All of the blob is in sight of the origin.
        let to_cell = Ray::between([0.0; 3], lattice.cell_bounds(cell).center());
        let inside = triangles
            .iter()
            .all(|triangle| hitscan_tests::oracle::certain_hit(&to_cell, triangle).is_none());
        if gap.abs() > 1e-6 {
            assert_eq!(
                [shell.get(cell), solid.get(cell)],
                [gap < 0.0, gap < 0.0 || inside].map(|is| is.then_some(4))
            );
            counts[usize::from(gap < 0.0)] += usize::from(gap < 0.0 || inside);
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
    assert_eq!(contents(solid.view()).len(), counts[0] + counts[1]);
}

#[test]
fn grid_is_an_instance_that_can_be_turned_scaled_and_edited_but_not_squashed() {
    let mut scene: Scene = Scene::new();
    let mut edit = scene.edit();
    edit.insert(Mesh::from_soup(&shapes::cube()).unwrap().into(), Transform::IDENTITY).unwrap();
    // Doubled and turned so that its x is the world's y: the cells span y from 2 to 6, at x = 8 to 10.
    let turned = Transform::from_axis_angle([0.0, 0.0, 1.0], std::f32::consts::FRAC_PI_2);
    let placed = (turned * Transform::from_scale([2.0; 3])).translated([10.0, 0.0, 0.0]);
    let handle = edit.insert(Shape::from(grid_of(&[[1, 0, 0], [2, 0, 0]])), placed).unwrap();
    edit.commit().unwrap();

    let down = Ray::new([9.0, 20.0, 1.0], [0.0, -1.0, 0.0]);
    let hit = scene.cast_ray(down).unwrap();
    assert!((hit.t - 14.0).abs() < 1e-5 && wide(hit.normal).distance(V::Y) < 1e-6, "{hit:?}");
    assert_eq!(
        (hit.instance, hit.cell, hit.cell_before()),
        (handle.index(), [2, 0, 0], Some([3, 0, 0]))
    );
    assert_eq!(scene.material(&hit), Some(1));
    assert!((scene.cast_sphere(down, 0.5).unwrap().t - 13.5).abs() < 1e-5);
    assert!((scene.closest_point([13.0, 3.0, 1.0], 9.0).unwrap().t - 3.0).abs() < 1e-5);

    let mut edit = scene.edit();
    edit.get_mut(handle).unwrap().as_voxels_mut().unwrap().set([7, 0, 0], 2).unwrap();
    assert!(edit.set_transform(handle, Transform::from_scale([1.0, 2.0, 1.0])).is_err());
    edit.commit().unwrap();
    assert!((scene.cast_ray(down).unwrap().t - 4.0).abs() < 1e-5);
}

#[test]
fn a_solid_is_voxelised_at_the_cost_of_its_surface() {
    let block = hitscan::Aabb::new([0.5; 3], [63.5; 3]);
    let (set, counters) = (hitscan::SolidSet::build(&[block.into()]).unwrap(), Counters::new());
    let mut grid = VoxelGrid::new(Lattice::UNIT);
    grid.fill_volume(&set.query().count(&counters), 1).unwrap();
    let census = grid.view().census();
    assert_eq!((census.voxels, census.cells), (1 << 18, CellBox::new([0; 3], [63; 3])));
    // An edit may run twice, the first time to count its storage.
    assert!(counters.primitives() < 1 << 18, "{counters:?}");
}
