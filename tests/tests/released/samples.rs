//! The Rust samples of the README and the manual, each named for its page.

#[test]
fn readme_1() {
    use hitscan::{Collider, Mesh, Ray};

    let vertices = [[-9.0, 0.0, -9.0], [0.0, 0.0, 9.0], [9.0, 0.0, -9.0]];
    let floor = Mesh::build(&vertices, &[[0u32, 1, 2]]).unwrap();

    let shot = Ray::new([0.0, 5.0, 0.0], [0.0, -1.0, 0.0]).up_to(500.0);
    let hit = floor.cast_ray(shot).unwrap();
    assert_eq!((hit.t, hit.normal), (5.0, [0.0, 1.0, 0.0]));
    assert_eq!(floor.cast_sphere(shot, 0.5).unwrap().t, 4.5);
    assert!(!floor.blocks(Ray::between([0.0, 1.0, 0.0], [3.0, 2.0, 0.0])));
}

#[test]
fn baked_format_1() -> Result<(), Box<dyn std::error::Error>> {
    use hitscan::baked::Buffer;
    use hitscan::{Collider, Mesh, MeshRef, Ray};

    let mesh = Mesh::from_soup(&[[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]]])?;
    let file: Buffer = mesh.bake()?;

    let in_place = <MeshRef>::from_bytes(&file)?;
    assert!(in_place.blocks(Ray::between([1.0, 1.0, 5.0], [1.0, 1.0, -5.0])));
    Ok(())
}

#[test]
fn broad_phase_1() -> Result<(), hitscan::broad::BroadError> {
    use hitscan::broad::{Found, Tree};
    use hitscan::{Ray, Sphere};

    let mut balls = [0.0, 1.0, 5.0].map(|z| Sphere::new([0.0, 0.0, z], 0.5));
    let mut tree = Tree::build(&balls)?;
    let mut contacts = Found::new();
    contacts.fill(tree.pairs());
    assert_eq!(*contacts, [(0, 1)]); // Touching counts.

    balls[1].center[2] = 4.5;
    tree.rebuild(&balls)?;
    contacts.fill(tree.pairs());
    assert_eq!(*contacts, [(1, 2)]);

    let rays = [Ray::new([0.0, 0.0, 3.0], [0.0, 0.0, -1.0])];
    tree.crossed_by(&rays).for_each(|(ball, ray)| assert_eq!((ball, ray), (0, 0)));
    Ok(())
}

#[test]
fn broad_phase_2() -> Result<(), hitscan::broad::BroadError> {
    use hitscan::broad::{Found, Options, Tree};
    use hitscan::{Aabb, Threads};

    let crates = [0.0, 0.5, 1.0].map(|x| Aabb::new([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]));
    let mut tree = Tree::<Aabb, u64>::new(Options::new().workers(&Threads));
    tree.rebuild_with_ids(&crates, &[700, 701, 900])?;

    let mut contacts = Found::new();
    let report = contacts.par_fill(tree.pairs().filter(|(a, b)| a / 100 != b / 100));
    assert_eq!((report.candidates, report.found), (3, 2));
    Ok(())
}

#[test]
fn broad_phase_3() -> Result<(), hitscan::broad::BroadError> {
    use hitscan::Sphere;
    use hitscan::broad::{Options, Tree};

    let balls = [0.0, 1.0, 2.0, 4.0, 6.0].map(|z| Sphere::new([0.0, 0.0, z], 0.5));
    let mut tree: Tree = Tree::new(Options::new().up_to(2));
    tree.rebuild(&balls)?;
    let view = tree.view();
    assert_eq!((view.levels(), view.start_level(), view.nodes(3)?.len()), (4, 2, 3));
    assert_eq!(view.starting_at(3)?.pairs().for_each(drop).found, 2);
    assert!(view.starting_at(1).is_err());
    Ok(())
}

#[test]
fn broad_phase_4() -> Result<(), hitscan_core::broad::BroadError> {
    use hitscan_core::{Sphere, broad::Options, fixed_tree};

    let mut tree = <fixed_tree!(Sphere; 16)>::fixed(Options::new());
    tree.rebuild(&[0.0, 1.0, 5.0].map(|z| Sphere::new([0.0, 0.0, z], 0.5)))?;
    let mut pairs = [(0, 0); 8];
    let report = tree.pairs().write_to(&mut pairs)?;
    assert_eq!(pairs[..report.found as usize], [(0, 1)]);
    Ok(())
}

#[test]
fn compact_1() -> Result<(), Box<dyn std::error::Error>> {
    use hitscan::mesh::{Builder, Compact, Indexed};
    use hitscan::{Collider, Mesh, MeshRef, Ray};

    let vertices = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 4.0, 0.0], [0.0, 4.0, 0.0]];
    let square = Indexed::new(&vertices, &[[0u16, 1, 2], [0, 2, 3]]);
    let mesh: Mesh<Compact> = Mesh::build_with(Builder::new().compact(), &square)?;

    let bytes = mesh.bake()?;
    let baked = MeshRef::<Compact>::from_bytes(&bytes)?;
    let down = Ray::new([1.0, 2.0, 5.0], [0.0, 0.0, -1.0]);
    assert_eq!(baked.cast_ray(down), mesh.rebuilt(Builder::new())?.cast_ray(down));
    Ok(())
}

#[test]
fn embedding_1() -> Result<(), hitscan_core::baked::BakedError> {
    use hitscan_core::mesh::Compact;
    use hitscan_core::{Collider, MeshRef, Ray, include_baked};

    static GROUND: &[u8] = include_baked!("../../fixtures/v1/ground-compact.hsb");

    let ground = MeshRef::<Compact>::from_bytes(GROUND)?;
    let down = Ray::new([6.0, 6.0, 9.0], [0.0, 0.0, -1.0]);
    assert!(ground.cast_sphere(down, 0.5).unwrap().t < ground.cast_ray(down).unwrap().t);
    Ok(())
}

#[test]
fn embedding_2() -> Result<(), hitscan_core::mesh::BuildError> {
    use hitscan_core::mesh::{Compact, Soup};
    use hitscan_core::{Collider, Line, Ray, fixed_mesh};

    let mut mesh = <fixed_mesh!(100, Compact)>::new();
    let mut scratch = [Line::ZERO; Compact::scratch_for(100)];
    mesh.rebuild(&Soup::new(&[[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]]]), &mut scratch)?;
    assert!(mesh.blocks(Ray::between([1.0, 1.0, 5.0], [1.0, 1.0, -5.0])));
    Ok(())
}

#[test]
fn loading_1() -> Result<(), hitscan::load::LoadError> {
    use hitscan::load::Loader;
    use hitscan::{Collider, Ray};

    // From a path, this is `hitscan::Shape::open("level.glb")?`.
    let file = b"v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nusemtl stone\nf 1 2 3 4\n";
    let asset = Loader::new().parse(file)?;
    let shape = asset.to_shape()?;

    let hit = shape.cast_ray(Ray::new([1.0, 2.0, 5.0], [0.0, 0.0, -1.0])).unwrap();
    let material = shape.material(&hit).unwrap();
    assert_eq!(asset.materials[material as usize].name, "stone");
    assert_eq!(shape.polygon(&hit), Some(0));
    Ok(())
}

#[test]
fn loading_2() {
    use hitscan::load::{LoadErrorKind, Limits, Loader};

    let mut limits = Limits::default();
    limits.triangles = 1;
    let square = b"v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nf 1 2 3 4\n";
    let error = Loader::new().limits(limits).parse(square).unwrap_err();
    assert_eq!(error.kind(), LoadErrorKind::Limit);
}

#[test]
fn queries_1() -> Result<(), Box<dyn std::error::Error>> {
    use hitscan::mesh::Attributes;
    use hitscan::{Collider, Mesh, Ray};

    let vertices = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 4.0, 0.0], [0.0, 4.0, 0.0]];
    let mut mesh = Mesh::build(&vertices, &[[0u16, 1, 2], [0, 2, 3]])?;
    mesh.set_attributes(Attributes::new().with_materials(&[7, 9]))?;

    let hit = mesh.cast_ray(Ray::new([1.0, 3.0, 5.0], [0.0, 0.0, -1.0])).unwrap();
    assert_eq!((hit.t, hit.primitive, mesh.material(&hit)), (5.0, 1, Some(9)));
    Ok(())
}

#[test]
fn queries_2() -> Result<(), Box<dyn std::error::Error>> {
    use hitscan::{Collider, Counters, Mesh, Ray};
    let mesh = Mesh::from_soup(&[[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]]])?;
    let counters = Counters::new();
    let query = mesh.query().mask(0b01).cull_back_faces().filter(|hit| hit.primitive != 3);
    let hit = query.count(&counters).cast_ray(Ray::between([1.0, 1.0, 2.0], [1.0, 1.0, -2.0])).unwrap();
    assert_eq!((hit.t, counters.primitives()), (0.5, 1));

    // A bounce does not hit the surface that it leaves, and needs no offset.
    assert!(!mesh.blocks(Ray::new(hit.point, hit.normal).leaving_surface()));
    Ok(())
}

#[test]
fn scenes_1() -> Result<(), Box<dyn std::error::Error>> {
    use hitscan::scene::{Part, PartState, Selection};
    use hitscan::{Collider, Mesh, Model, Pose, Ray, Scene, Transform};

    let plate = Mesh::from_soup(&[[[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]]])?;
    let parts = vec![
        Part::new().mesh(0),                                             // 0: the hull
        Part::new().child_of(0).at([0.0, 0.0, 2.0]).mesh(0),             // 1: a turret
        Part::new().child_of(0).at([0.0, 0.0, 1.0]).mesh(0).wreck_of(1), // 2: its stump
        Part::new().at([0.0, 0.0, 3.0]).mesh(0).shield(),                // 3: the shield
    ];
    let model = Model::new(parts, vec![plate])?;

    let mut scene = Scene::new();
    let mut edit = scene.edit();
    let ship = edit.insert(Pose::new(model)?, Transform::from_translation([10.0, 0.0, 0.0]))?;
    edit.commit()?;

    // Each frame: pose the parts, move the instances, commit, then query.
    let mut edit = scene.edit();
    let mut parts = edit.get_mut(ship)?.edit();
    parts.set_rotation(1, Transform::from_axis_angle([0.0, 0.0, 1.0], 0.5))?;
    parts.commit()?;
    edit.set_transform(ship, Transform::from_translation([20.0, 0.0, 0.0]))?;
    edit.commit()?;

    let shot = Ray::new([20.0, 0.0, 5.0], [0.0, 0.0, -1.0]);
    let hit = scene.cast_ray(shot).unwrap();
    assert_eq!((scene.handle(hit.instance), hit.part, hit.t), (Some(ship), 1, 3.0));
    assert_eq!(scene.in_part_frame(&hit).unwrap().point, [0.0; 3]);

    let shields_up = Selection::new().hull_and_shield();
    assert_eq!(scene.select(&shields_up).cast_ray(shot).unwrap().part, 3);

    // The turret is blown off, and its stump takes its place.
    let mut edit = scene.edit();
    edit.get_mut(ship)?.edit().set_state(1, PartState::Destroyed)?;
    edit.commit()?;
    assert_eq!(scene.cast_ray(shot).unwrap().part, 2);
    Ok(())
}

#[test]
fn scenes_2() {
    use glam::{Affine3A, Mat4, Quat, Vec3};
    use hitscan::Transform;

    let (turn, place) = (Quat::from_rotation_y(0.5), Vec3::new(1.0, 2.0, 3.0));
    let affine = Transform::from(Affine3A::from_rotation_translation(turn, place).to_cols_array_2d());
    let matrix = Transform::from_matrix(Mat4::from_rotation_translation(turn, place).to_cols_array_2d());
    assert_eq!(Some(affine), matrix);
    assert_eq!(Transform::from_quaternion(turn).translated(place).translation(), [1.0, 2.0, 3.0]);
}

#[test]
fn scenes_3() -> Result<(), Box<dyn std::error::Error>> {
    use hitscan::scene::{ModelRef, Part, StoredPose, StoredScene};
    use hitscan::{Collider, Mesh, Ray, Transform, fixed_pose, fixed_scene};

    let plate = Mesh::from_soup(&[[[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]]])?;
    let (parts, meshes) = ([Part::new().mesh(0)], [plate.view()]);
    let ship: fixed_pose!(_, 8) = StoredPose::new(ModelRef::new(&parts, &meshes, &[])?)?;

    let mut scene: fixed_scene!(_, 16) = StoredScene::new();
    scene.edit().insert(&ship, Transform::from_scale([2.0, 1.0, 1.0]))?;
    assert!(scene.blocks(Ray::new([1.5, -0.9, 5.0], [0.0, 0.0, -1.0])));
    Ok(())
}

#[test]
fn solids_1() -> Result<(), Box<dyn std::error::Error>> {
    use hitscan::solid::{Node, Optimizer, Solid};
    use hitscan::{Collider, OrientedBox, Plane, Ray, Sphere, Transform};

    let crate_ = Node::new("crate")
        .with_transform(Transform::from_translation([5.0, 0.0, 1.0]))
        .with_tag("material", "wood")
        .with_solid(OrientedBox::new([0.0; 3], [1.0; 3]))
        .with_solid(Solid::from(Sphere::new([0.0; 3], 3.0)).with_mask(0b10).with_id(7));
    let level = Node::new("level")
        .with_tag("zone", "yard")
        .with_solid(Plane::new([0.0; 3], [0.0, 0.0, 1.0]))
        .with_child(crate_);
    let set = Optimizer::new().optimize(&level)?;

    let hit = set.query().mask(0b01).cast_ray(Ray::new([5.0, 0.0, 9.0], [0.0, 0.0, -1.0])).unwrap();
    let node = set.label(&hit).unwrap();
    assert_eq!((hit.t, node.name(), node.tag("material")), (7.0, Some("crate"), Some("wood")));
    assert_eq!(node.inherited_tag("zone"), Some("yard"));
    Ok(())
}

#[test]
fn solids_2() -> Result<(), Box<dyn std::error::Error>> {
    use hitscan_core::solid::{Builder, Solid};
    use hitscan_core::{Collider, Line, Ray, Sphere, fixed_solid_set};

    let solids = [Solid::inverse_sphere([0.0; 3], 50.0), Sphere::new([9.0, 0.0, 0.0], 1.0).into()];
    let mut set = <fixed_solid_set!(20)>::new();
    set.rebuild(&solids, &mut [Line::ZERO; Builder::scratch_for(20)])?;

    let wall = set.cast_sphere(Ray::new([0.0; 3], [0.0, 1.0, 0.0]), 2.0).unwrap();
    assert_eq!((wall.t, wall.primitive), (48.0, 0));
    Ok(())
}

#[test]
fn sweeps_1() -> Result<(), Box<dyn std::error::Error>> {
    use hitscan::{Collider, Feature, Mesh, Ray};

    let mesh = Mesh::from_soup(&[[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]]])?;
    let falling = Ray::new([2.0, -3.0, 10.0], [0.0, 0.0, -1.0]);

    let hit = mesh.cast_sphere(falling, 5.0).unwrap();
    assert_eq!((hit.t, hit.feature), (6.0, Feature::Edge(0)));
    assert_eq!(hit.point, [2.0, 0.0, 0.0]); // on the surface; the centre is at falling.at(hit.t)
    assert_eq!(hit.normal, [0.0, -0.6, 0.8]); // from there to the centre
    assert_eq!(hit.face_normal, [0.0, 0.0, 1.0]);

    assert_eq!(mesh.cast_capsule(falling, [0.0, 0.0, 2.0], 5.0).unwrap().t, 4.0);
    Ok(())
}

#[test]
fn sweeps_2() -> Result<(), Box<dyn std::error::Error>> {
    use hitscan::{Collider, Mesh, Ray};

    let floor = [[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0]];
    let wall = [[3.0, -9.0, -9.0], [3.0, 9.0, -9.0], [3.0, 0.0, 9.0]];
    let room = Mesh::from_soup(&[floor, wall])?;
    let rolling = Ray::new([0.0, 0.0, 0.5], [1.0, 0.0, 0.0]);

    assert_eq!(room.cast_sphere(rolling, 0.5).unwrap().t, 0.0);
    assert_eq!(room.cast_sphere(rolling.leaving_surface(), 0.5).unwrap().t, 2.5);
    Ok(())
}

#[test]
fn sweeps_3() -> Result<(), Box<dyn std::error::Error>> {
    use hitscan::{Collider, Mesh, Sphere};

    let corners = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0], [0.0, 0.0, 4.0]];
    let pyramid = Mesh::build(&corners, &[[0u32, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;

    let hit = pyramid.deepest_overlap(Sphere::new([1.0, 1.0, -0.75], 1.0)).unwrap();
    assert_eq!((hit.depth, hit.normal), (0.25, [0.0, 0.0, -1.0]));

    let nearest = pyramid.closest_point([1.0, -3.0, -4.0], f32::INFINITY).unwrap();
    assert_eq!((nearest.t, nearest.point), (5.0, [1.0, 0.0, 0.0]));
    assert_eq!(pyramid.signed_distance([1.0, 1.0, 0.25], 10.0), Some(-0.25));
    Ok(())
}

#[test]
fn sweeps_4() -> Result<(), Box<dyn std::error::Error>> {
    use hitscan::slide::{Character, Walk};
    use hitscan::{Collider, Hit, Mesh};

    let level = Mesh::from_soup(&[[[-9.0, 0.0, -9.0], [0.0, 0.0, 9.0], [9.0, 0.0, -9.0]]])?;
    let walk = Walk::new([0.0, 1.0, 0.0]).step_height(0.3).snap_distance(0.3);
    let player = Character::capsule([0.0, 0.5, 0.0], 0.4).walking(walk);

    let mut contacts = [Hit::default(); 8];
    let moved = level.move_and_slide(&player, [0.0, 1.0, 0.0], [1.0, -0.5, 0.0], &mut contacts)?;
    assert!(moved.ground.is_some() && moved.position[0] == 1.0);
    assert_eq!(contacts[..moved.contacts.count][0].normal, [0.0, 1.0, 0.0]);
    Ok(())
}

#[test]
fn terrain_1() -> Result<(), hitscan::contour::ContourError> {
    use hitscan::contour::{Budget, Detail, Edit, Field, Grid, Noise, Terrain};
    use hitscan::{Collider, Plane, Ray, Sphere};
    use std::time::Duration;

    let hills = Plane::GROUND.displaced(Noise::new(7, 60.0, 8.0)).with_material(1);
    let mut terrain = Terrain::new(hills, Grid::new(1.0, 2)?); // 2² chunks of 64 cells across
    terrain.set_detail(Detail::new().range(1.0))?;
    terrain.set_camera([0.0, 10.0, 0.0])?;
    terrain.update()?;

    let down = Ray::new([5.0, 50.0, 5.0], [0.0, -1.0, 0.0]);
    let ground = terrain.cast_ray(down).unwrap();
    terrain.apply(Edit::subtract(Sphere::new(ground.point, 3.0))?);

    // Once a frame:
    let changes = terrain.update_within(Budget::new().time(Duration::from_millis(4)))?;
    // Free what the renderer holds for `changes.removed`, and then upload the new meshes.
    for &piece in &changes.added {
        let mesh = terrain.mesh(piece).unwrap();
        println!("{} vertices, {} triangles", mesh.vertices.len(), mesh.triangles.len());
    }
    Ok(())
}

#[test]
fn terrain_2() -> Result<(), hitscan_core::contour::ContourError> {
    use hitscan_core::contour::{ChunkKey, Detail, FromFn, Grid, Mesher, Octree, Vertex};
    use hitscan_core::Line;

    let floor = FromFn::new(|[x, y, _]| y - 0.1 * x - 0.3).max_slope(1.1);
    let grid = Grid::with_chunk_cells(1.0, 3, 8)?;
    const DETAIL: Detail = Detail::new().range(1.0);
    let keys = [ChunkKey::ROOT; DETAIL.storage_for(3)];
    let octree = Octree::around(grid, [20.0, 0.0, 20.0], &DETAIL, None, keys)?;

    let (mut vertices, mut triangles) = ([Vertex::default(); 512], [[0; 3]; 1024]);
    let mut scratch = [Line::ZERO; Mesher::scratch_for(8, 512, 1024)];
    let mut mesher = Mesher::new(&mut vertices, &mut triangles, &mut scratch);
    for piece in octree.pieces() {
        let mesh = mesher.mesh(&grid, &floor, &[], piece)?;
        assert!(mesh.vertices.iter().all(|vertex| vertex.normal[1] > 0.99));
    }
    Ok(())
}

#[test]
fn voxels_1() -> Result<(), Box<dyn std::error::Error>> {
    use hitscan::voxel::{CellBox, Lattice};
    use hitscan::{Collider, Ray, Sphere, VoxelGrid};

    const STONE: u16 = 1;
    const WATER: u16 = 2;
    let mut world = VoxelGrid::new(Lattice::new([0.0; 3], 0.5)?);
    world.fill_box(CellBox::new([-200, -16, -200], [199, -1, 199]), STONE)?;
    world.fill_sphere(Sphere::new([10.0, 0.0, 0.0], 3.0), WATER)?;

    // Place a block against the face that the player looks at.
    let hit = world.cast_ray(Ray::new([0.25, 1.5, 0.25], [0.0, -1.0, 0.0]).up_to(4.0)).unwrap();
    assert_eq!((hit.t, hit.cell, hit.normal), (1.5, [0, -1, 0], [0.0, 1.0, 0.0]));
    world.set(hit.cell_before().unwrap(), STONE)?;

    let (eye, target) = ([5.0, 1.2, 0.1], [15.0, 1.2, 0.1]);
    assert!(!world.view().line_of_sight(eye, target));
    assert!(world.view().ignoring(&[WATER]).line_of_sight(eye, target));
    Ok(())
}

#[test]
fn voxels_2() -> Result<(), Box<dyn std::error::Error>> {
    use hitscan::baked::Buffer;
    use hitscan::voxel::{CellBox, FixedGrid, GridRef, Lattice, PoolSize};

    const ROOM: PoolSize = PoolSize::for_any_contents([16, 8, 16]);
    let mut board = FixedGrid::<{ ROOM.bricks }, { ROOM.pages }>::new(Lattice::UNIT);
    board.fill_with(CellBox::new([0; 3], [15, 7, 15]), |[x, y, z]| (y == 0).then_some((x + z) as u16 % 2))?;

    let file = Buffer::bake(&board)?;
    assert_eq!(GridRef::from_bytes(&file)?.census().voxels, 256);
    let editable = hitscan::VoxelGrid::from_bytes(&file)?;
    assert_eq!(editable.get([3, 0, 4]), Some(1));
    Ok(())
}
