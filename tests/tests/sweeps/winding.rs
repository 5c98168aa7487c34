//! Winding numbers against a sum of solid angles in `f64`, and the inside test that rests on them.

use crate::{backends, everywhere, mesh, quad};
use hitscan::mesh::{Attributes, Builder, Soup};
use hitscan::scene::Part;
use hitscan::solid::Solid;
use hitscan::voxel::{CellBox, Lattice};
use hitscan::{
    Collider, Counters, Hit, Line, Mesh, MeshRef, Model, Pose, Scene, Shape, SolidSet, Sphere,
    Transform, VoxelGrid, include_baked,
};
use hitscan_tests::oracle::{distance, winding_number};
use hitscan_tests::shapes::{blob, cube, cuboid, grid, moved, soup, subdivided};
use hitscan_tests::{Rng, Triangle, allocations, wide};

fn holed(triangles: &[Triangle], one_in: usize, rng: &mut Rng) -> Vec<Triangle> {
    triangles.iter().copied().filter(|_| rng.below(one_in) != 0).collect()
}

fn inverted(triangles: &[Triangle]) -> Vec<Triangle> {
    triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

fn mapped(triangles: &[Triangle], map: impl Fn([f32; 3]) -> [f32; 3]) -> Vec<Triangle> {
    triangles.iter().map(|triangle| triangle.map(&map)).collect()
}

/// Closed, but half of the triangles are split and their neighbours are not.
fn with_t_junctions(triangles: &[Triangle]) -> Vec<Triangle> {
    let (split, whole) = triangles.split_at(triangles.len() / 2);
    [&subdivided(split)[..], whole].concat()
}

fn with_flipped_faces(triangles: &[Triangle]) -> Vec<Triangle> {
    let mut flipped = triangles.to_vec();
    flipped.iter_mut().step_by(17).for_each(|triangle| triangle.reverse());
    flipped
}

fn scene_of<T: Collider>(instances: impl IntoIterator<Item = (T, Transform)>) -> Scene<T> {
    let mut scene = Scene::new();
    let mut edit = scene.edit();
    for (item, transform) in instances {
        edit.insert(item, transform).unwrap();
    }
    edit.commit().unwrap();
    scene
}

/// The oracle's number and how far off ours may be, unless the point is all but on the surface.
fn expected(triangles: &[Triangle], point: [f32; 3], size: f64) -> Option<(f64, f64)> {
    let gaps = triangles.iter().map(|triangle| distance(wide(point), triangle));
    let gap = gaps.fold(f64::INFINITY, f64::min) / size;
    (gap > 1e-4).then(|| (winding_number(wide(point), triangles), 4e-6 + 1e-6 / gap))
}

#[track_caller]
fn check_number(collider: &impl Collider, triangles: &[Triangle], point: [f32; 3], size: f64) {
    let found = f64::from(collider.winding_number(point));
    assert!(found.is_finite());
    if let Some((number, tolerance)) = expected(triangles, point, size) {
        assert!((found - number).abs() <= tolerance, "{found} is not {number} at {point:?}");
    }
}

/// Checks the inside test too, where the number is clear of the halves.
#[track_caller]
fn check(collider: &impl Collider, triangles: &[Triangle], point: [f32; 3], size: f64) {
    check_number(collider, triangles, point, size);
    let clear = |&(number, _): &(f64, f64)| (number.abs() - 0.5).abs() > 0.11;
    if let Some((number, _)) = expected(triangles, point, size).filter(clear) {
        let signed = collider.signed_distance(point, f32::INFINITY).unwrap();
        let found = [collider.contains_point(point), signed < 0.0];
        assert_eq!(found, [number.abs() > 0.5; 2], "{number} at {point:?}");
    }
}

/// How many triangles and edges it takes to find that the origin is inside.
fn work(collider: &impl Collider) -> u64 {
    let counters = Counters::new();
    assert!(collider.query().count(&counters).contains_point([0.0; 3]));
    counters.primitives()
}

#[test]
fn numbers_agree_with_the_oracle_and_have_the_same_bits_in_any_form() {
    let mut rng = Rng::new(40);
    let fine = subdivided(&subdivided(&cube()));
    for triangles in [
        blob(2, 1),
        holed(&blob(3, 2), 30, &mut rng),
        inverted(&holed(&blob(2, 3), 4, &mut rng)),
        holed(&fine, 20, &mut rng),
        with_t_junctions(&fine),
        with_t_junctions(&blob(2, 4)),
        soup(60, 5),
        with_flipped_faces(&blob(2, 6)),
        [cube(), cube(), vec![[[0.0; 3], [0.5; 3], [1.0; 3]]]].concat(),
    ] {
        let built = mesh(&triangles);
        let morton = Mesh::build_with(Builder::new().morton(), &Soup::new(&triangles)).unwrap();
        let (baked, mut storage) = (built.bake().unwrap(), vec![Line::ZERO; 8 * triangles.len()]);
        let in_place = <MeshRef>::from_bytes(&baked).unwrap();
        let listed = in_place.with_open_edges(&mut storage).unwrap();
        // Two in three are in line with vertices, edges or faces along some axis.
        let points = [(); 60].map(|()| {
            let (point, vertex) = (rng.point(1.5), triangles[rng.below(triangles.len())][0]);
            let on_grid = point.map(|x| (4.0 * x).round() / 4.0);
            [point, on_grid, [vertex[0], vertex[1], point[2]]][rng.below(3)]
        });
        let bits = points.map(|point| built.winding_number(point).to_bits());
        points.iter().for_each(|&point| check(&built, &triangles, point, 1.0));
        for other in [morton.view(), in_place, listed] {
            let same = || assert_eq!(points.map(|at| other.winding_number(at).to_bits()), bits);
            assert_eq!(allocations::during(same), 0);
        }
        everywhere!(&triangles, |mesh| {
            assert_eq!(points.map(|point| mesh.winding_number(point).to_bits()), bits);
        });
    }
}

#[test]
fn numbers_hold_at_any_size_and_far_from_the_origin() {
    let mut rng = Rng::new(41);
    let triangles = blob(2, 1).split_off(3);
    let far = 2f32.powi(16);
    for (size, offset) in [(2f32.powi(-100), 0.0), (2f32.powi(38), 0.0), (1.0, far)] {
        let place = |point: [f32; 3]| point.map(|x| x * size + offset);
        let placed = mapped(&triangles, place);
        let unlisted = Mesh::build_with(Builder::new().morton().compact(), &Soup::new(&placed));
        let (mesh, unlisted) = (mesh(&placed), unlisted.unwrap());
        for point in [(); 40].map(|()| place(rng.point(1.5))) {
            check_number(&mesh, &placed, point, size.into());
            assert_eq!(unlisted.winding_number(point), mesh.winding_number(point));
        }
    }
    everywhere!(&triangles, |mesh| {
        for x in [f32::NAN, f32::INFINITY, f32::MAX] {
            assert_eq!(mesh.winding_number([0.0, x, 0.0]).to_bits(), 0);
        }
        assert!(mesh.winding_number([0.0, 0.0, -1e18]).abs() < 4e-6);
    });
    assert_eq!(mesh(&[]).query().filter(|_| true).winding_number([0.0; 3]).to_bits(), 0);
}

#[test]
fn any_one_hole_in_a_regular_mesh_is_found() {
    // The second has a corner at the origin.
    for offset in [0.0, 1.0] {
        let closed = mapped(&subdivided(&subdivided(&cube())), |corner| corner.map(|x| x + offset));
        for gone in 0..closed.len() {
            let mut triangles = closed.clone();
            triangles.remove(gone);
            check_number(&mesh(&triangles), &triangles, [0.1, 0.2, 0.3], 1.0);
        }
    }
}

#[test]
fn a_seam_between_the_two_zeros_is_closed() {
    let mut triangles = subdivided(&cube());
    let seam = triangles.iter_mut().step_by(2).flatten().flatten().filter(|x| **x == 0.0);
    seam.for_each(|x| *x = -*x);
    assert!(mesh(&triangles).view().with_open_edges(&mut []).is_some());
}

#[test]
fn a_stray_triangle_on_a_face_leaves_the_outside_outside() {
    let stray = [[-1.0, 2.0, -3.0], [-1.0, 2.0, 3.0], [-1.0, -2.0, -3.0]];
    everywhere!(&[&cuboid([1.0, 2.0, 3.0])[..], &[stray]].concat(), |mesh| {
        assert_eq!(mesh.signed_distance([-2.0, 0.5, -1.0], 9.0), Some(1.0));
        assert_eq!(mesh.signed_distance([-0.5, 0.5, -1.0], 9.0), Some(-0.5));
    });
}

#[test]
fn a_huge_floor_changes_nothing_even_just_above_it() {
    let floor = quad([[-1e5, -1e5, 0.0], [1e5, -1e5, 0.0], [1e5, 1e5, 0.0], [-1e5, 1e5, 0.0]]);
    let standing: Vec<_> = cube().into_iter().map(|each| moved(each, [0.0, 0.0, 1.0])).collect();
    let mut rng = Rng::new(42);
    for piece in [standing.clone(), inverted(&standing)] {
        for turn in 0..3 {
            let turned = |point: [f32; 3]| [0, 1, 2].map(|axis| point[(axis + turn) % 3]);
            let mesh = mesh(&mapped(&[&piece[..], &floor].concat(), turned));
            for _ in 0..50 {
                let ([x, y, _], z) = (rng.point(0.9), 2f32.powf(rng.range(-14.0, 0.0)));
                assert!(mesh.contains_point(turned([x, y, z])));
                assert!(!mesh.contains_point(turned([x + 3.0, y, z])));
            }
        }
    }
}

#[test]
fn several_floors_and_a_stray_triangle_in_one_mesh_change_nothing() {
    let floor = |z| quad([[-1e2, -1e2, z], [1e2, -1e2, z], [1e2, 1e2, z], [-1e2, 1e2, z]]);
    let stray = [[-2.0, -2.0, 5.0], [0.0, 2.0, 5.0], [2.0, -2.0, 5.0]];
    let mut rng = Rng::new(44);
    for (floors, turn) in (1..=4).flat_map(|floors| (0..3).map(move |turn| (floors, turn))) {
        let ground = (0..floors).flat_map(|floor_index| floor(-2.0 - floor_index as f32));
        let all: Vec<_> = cube().into_iter().chain(ground).chain([stray]).collect();
        let turned = |point: [f32; 3]| [0, 1, 2].map(|axis| point[(axis + turn) % 3]);
        let mesh = mesh(&mapped(&all, turned));
        for _ in 0..50 {
            let [x, y, z] = rng.point(0.9);
            assert!(mesh.contains_point(turned([x, y, z])), "{floors} floors");
            for air in [[x + 3.0, y, z], [x, y, z + 2.0], [x + 20.0, y, z + 10.0]] {
                assert!(!mesh.contains_point(turned(air)), "{air:?} over {floors} floors");
            }
        }
    }
}

#[test]
fn a_valley_neither_encloses_the_air_nor_empties_a_closed_mesh() {
    let bowl = |[x, y, _]: [f32; 3]| [x - 8.0, y - 8.0, (x - 8.0).hypot(y - 8.0) / 8.0];
    let (ground, closed) = (mesh(&mapped(&grid(16), bowl)), mesh(&cube()));
    let standing = Transform::from_translation([0.0, 0.0, 1.25]);
    let scene = scene_of([(&ground, Transform::IDENTITY), (&closed, standing)]);
    let (in_cube, in_air) = ([0.0, 0.0, 0.5], [2.0, 0.0, 0.5]);
    assert!(scene.winding_number(in_cube) < 0.5 && scene.winding_number(in_air) < -0.5);
    assert!(scene.contains_point(in_cube) && !scene.contains_point(in_air));
}

#[test]
fn refitting_opens_and_closes_a_mesh() {
    let (mut rng, closed) = (Rng::new(43), blob(3, 1));
    let mut refitted = mesh(&closed);
    for frame in 0..6 {
        let mut triangles = closed.clone();
        for _ in 0..frame % 3 * 4 {
            let torn = rng.below(closed.len());
            triangles[torn] = moved(triangles[torn], rng.point(0.5));
        }
        refitted.refit(&Soup::new(&triangles)).unwrap();
        for _ in 0..2 {
            (0..5).for_each(|_| check(&refitted, &triangles, rng.point(1.5), 1.0));
            refitted.list_open_edges();
            assert!(work(&refitted) < 200);
        }
    }
}

#[test]
fn work_follows_the_open_edges_and_not_the_triangles() {
    let closed = blob(4, 1);
    let baked = mesh(&closed).bake().unwrap();
    let in_place = <MeshRef>::from_bytes(&baked).unwrap();
    assert!(work(&in_place.with_open_edges(&mut []).unwrap()) < 100);
    assert!(work(&in_place.query().filter(|hit| hit.instance == 0)) < 200);

    let open = mesh(&closed[10..]);
    let baked = open.bake().unwrap();
    let in_place = <MeshRef>::from_bytes(&baked).unwrap();
    assert!(work(&in_place) > 3000 && in_place.with_open_edges(&mut []).is_none());
    assert!(work(&open) < 150 && work(&Mesh::from(in_place)) < 150);
    assert!(work(&open.query().filter(|hit| hit.instance == 0)) < 250);

    let ball = mesh(&closed);
    let row = (0..2000).map(|i| (&ball, Transform::from_translation([4.0 * i as f32, 0.0, 0.0])));
    let (scene, counters) = (scene_of(row), Counters::new());
    assert!(scene.query().count(&counters).contains_point([400.0, 0.0, 0.0]));
    assert!(counters.nodes() < 50, "{counters:?}");
}

#[test]
fn masks_and_filters_leave_out_their_triangles() {
    let mut rng = Rng::new(44);
    for triangles in [blob(2, 1), holed(&blob(2, 2), 9, &mut rng)] {
        let masks: Vec<_> = triangles.iter().map(|_| rng.below(4) as u32).collect();
        let kept = triangles.iter().zip(&masks).filter(|&(_, mask)| mask & 1 != 0);
        let kept: Vec<_> = kept.map(|(&triangle, _)| triangle).collect();
        let (plain, mut masked, alone) = (mesh(&triangles), mesh(&triangles), mesh(&kept));
        masked.set_attributes(Attributes::new().with_masks(&masks)).unwrap();
        let filter = |hit: &Hit| masks[hit.primitive as usize] & 1 != 0;
        for isa in backends() {
            for point in [(); 10].map(|()| rng.point(1.5)) {
                check_number(&masked.query().isa(isa).mask(1), &kept, point, 1.0);
                check_number(&plain.query().isa(isa).filter(filter), &kept, point, 1.0);
                assert_eq!(plain.query().mask(0).winding_number(point), 0.0);
                assert_eq!(
                    alone.query().cull_back_faces().winding_number(point),
                    alone.winding_number(point)
                );
            }
        }
    }
}

#[test]
fn the_inside_test_heeds_filters_that_drop_a_piece_or_cut_a_hole() {
    let apart: Vec<_> = cube().into_iter().map(|each| moved(each, [0.0, 0.0, 3.0])).collect();
    let centers = [[0.1, 0.2, 0.0], [0.1, 0.2, 3.0]];
    for second in [&apart[..], &apart[1..]] {
        everywhere!(&[&cube()[..], second].concat(), |mesh| {
            let inside = |keeps: &dyn Fn(&Hit) -> bool| {
                centers.map(|center| mesh.query().filter(keeps).contains_point(center))
            };
            assert_eq!(inside(&|hit| hit.primitive < 12), [true, false]);
            assert_eq!(inside(&|hit| hit.primitive >= 12), [false, true]);
            assert_eq!(inside(&|hit| hit.face_normal[2] < 0.5), [true, true]);
            assert_eq!(inside(&|hit| hit.point[2] == 4.0), [false, false]);
            assert_eq!(inside(&|_| false), [false, false]);
        });
    }
}

/// The triangles in the world, still facing as they did if the transform mirrors.
fn placed(triangles: &[Triangle], transform: Transform) -> Vec<Triangle> {
    let [x, y, z, _] = transform.columns().map(wide);
    let triangles = mapped(triangles, |point| transform.point(point));
    if x.dot(y.cross(z)) < 0.0 { inverted(&triangles) } else { triangles }
}

#[test]
fn posed_models_in_scenes_agree_under_mirrors_and_uneven_scale() {
    let mut rng = Rng::new(45);
    let transform = |rng: &mut Rng| {
        let scale = [(); 3].map(|()| rng.range(0.4, 2.0) * [1.0, -1.0][rng.below(2)]);
        let turn = Transform::from_axis_angle(rng.direction(), rng.range(0.0, 6.0));
        (turn * Transform::from_scale(scale)).translated(rng.point(1.5))
    };
    // The last three triangles of the open part are invisible.
    let (closed, open) = (cube(), holed(&blob(1, 1), 5, &mut rng));
    let (visible, mut glazed) = (&open[..open.len() - 3], mesh(&open));
    let materials: Vec<_> = (0..open.len()).map(|id| u32::from(id >= visible.len())).collect();
    glazed.set_attributes(Attributes::new().with_materials(&materials)).unwrap();
    let parts = vec![Part::new().mesh(0), Part::new().child_of(0).mesh(1)];
    let model = Model::new(parts, vec![mesh(&closed), glazed]).unwrap();
    let mut pose = Pose::new(model.with_invisible_materials(vec![1])).unwrap();
    for _ in 0..12 {
        let to_parent = transform(&mut rng);
        let mut edit = pose.edit();
        edit.set_transform(1, to_parent).unwrap();
        edit.commit().unwrap();
        let both = [closed.clone(), placed(visible, to_parent)].concat();
        let transforms = [(); 3].map(|()| transform(&mut rng));
        let scene = scene_of(transforms.map(|transform| (&pose, transform)));
        let all = transforms.map(|transform| placed(&both, transform)).concat();
        let some = placed(&both[12..], transforms[2]);
        for point in [(); 6].map(|()| rng.point(3.0)) {
            check_number(&pose, &both, point, 4.0);
            check_number(&scene, &all, point, 8.0);
            let filtered = scene.query().filter(|hit| (hit.instance, hit.part) == (2, 1));
            check_number(&filtered, &some, point, 8.0);
            let bits = scene.winding_number(point).to_bits();
            assert!(
                backends()
                    .all(|isa| scene.query().isa(isa).winding_number(point).to_bits() == bits)
            );
        }
    }
}

#[test]
fn separate_walls_enclose_a_room_and_one_may_be_masked_out() {
    let triangles = cube();
    let walls: Vec<_> = triangles.chunks(2).map(mesh).collect();
    let mut room = scene_of(walls.iter().map(|wall| (wall, Transform::IDENTITY)));
    let first = room.handle(0).unwrap();
    room.edit().set_mask(first, 2).unwrap();
    let mut rng = Rng::new(46);
    for point in [(); 50].map(|()| rng.point(1.5)) {
        check(&room, &triangles, point, 1.0);
        check(&room.query().mask(1), &triangles[2..], point, 1.0);
    }
}

#[test]
fn solids_and_voxels_count_as_inside_or_not() {
    let balls = [0.0, 0.5].map(|x| Solid::from(Sphere::new([x, 0.0, 0.0], 1.0)));
    let balls = SolidSet::build(&balls).unwrap();
    let mut rock = VoxelGrid::new(Lattice::UNIT);
    rock.fill_box(CellBox::new([-1; 3], [0; 3]), 3).unwrap();
    let shapes: [Shape; 3] = [balls.into(), rock.into(), mesh(&cube()).into()];
    for shape in &shapes {
        assert_eq!([[0.0; 3], [0.0, 3.0, 0.0]].map(|at| shape.winding_number(at)), [1.0, 0.0]);
    }
    let scene = scene_of(shapes.iter().map(|shape| (shape, Transform::IDENTITY)));
    let points = [[0.0; 3], [1.25, 0.0, 0.0], [2.0, 0.0, 0.0]];
    assert_eq!(points.map(|point| scene.winding_number(point)), [2.0, 1.0, 0.0]);
}

#[test]
fn released_files_answer_in_place() {
    let fast = <MeshRef>::from_bytes(include_baked!("../../fixtures/v1/ground.hsb")).unwrap();
    let compact: MeshRef<hitscan::mesh::Compact> =
        MeshRef::from_bytes(include_baked!("../../fixtures/v1/ground-compact.hsb")).unwrap();
    let fast_triangles: Vec<_> = fast.triangles().map(|each| each.corners).collect();
    let compact_triangles: Vec<_> = compact.triangles().map(|each| each.corners).collect();
    let mut rng = Rng::new(47);
    for point in [(); 30].map(|()| rng.point_in(fast.bounds().grown(1.0))) {
        check(&fast, &fast_triangles, point, 8.0);
        check(&compact, &compact_triangles, point, 8.0);
    }
}
