//! Baking, and opening what was baked.

use hitscan::baked::{Bake, BakedError, Buffer, File, Kind};
use hitscan::load::{self, Format};
use hitscan::mesh::{Attributes, Fast, Soup};
use hitscan::scene::{AsModel, Selection};
use hitscan::{Collider, Line, Mesh, MeshRef, Model, Pose, Ray, Shape, fixed_mesh};
use hitscan_tests::allocations::{self, Counting};
use hitscan_tests::files::{baked_samples, samples, ship};
use hitscan_tests::{Digest, shapes, workloads};

use crate::{Folder, asset};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Of the hits of rays and spheres, and their attributes.
fn answers(collider: &impl Collider) -> Digest {
    let mut digest = Digest::default();
    let mut hits = 0;
    for ray in workloads::outside_rays(collider.bounds(), 100, 1) {
        for hit in [collider.cast_ray(ray), collider.query().mask(2).cast_sphere(ray, 0.1)] {
            digest.hit(hit.as_ref());
            let Some(hit) = hit else { continue };
            digest.word(collider.material(&hit).unwrap_or(9) + collider.polygon(&hit).unwrap_or(9));
            digest.floats(&collider.uv(&hit).unwrap_or_default());
            hits += 1;
        }
    }
    assert!(hits > 10);
    digest
}

#[test]
fn a_baked_mesh_answers_in_place_as_the_built_one_does() {
    let mut mesh = Mesh::from_soup(&shapes::soup(500, 1)).unwrap();
    let numbers: Vec<u32> = (0..500).collect();
    let uvs = vec![[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]; 500];
    let attributes = Attributes::new().with_masks(&numbers).with_polygons(&numbers).with_uvs(&uvs);
    mesh.set_attributes(attributes).unwrap();
    let buffer = mesh.bake().unwrap();
    let mut view = <MeshRef>::EMPTY;
    assert_eq!(allocations::during(|| view = MeshRef::from_bytes(&buffer).unwrap()), 0);
    assert!(buffer.as_ptr_range().contains(&view.attributes().uvs().as_ptr().cast()));
    assert_eq!((view.attributes(), answers(&view)), (attributes, answers(&mesh)));
}

#[test]
fn a_baked_model_is_posed_without_a_heap() {
    let model = asset(ship().bytes(2301)).to_model().unwrap();
    let buffer = model.bake().unwrap();
    let shot = Ray::new([0.125, 20.0, 0.0], [0.0, -1.0, 0.0]);
    let allocated = allocations::during(|| {
        let file = File::open(&buffer).unwrap();
        assert_eq!((file.kind(), file.mesh_count()), (Kind::Model, 8));
        let full = file.model(&mut [<MeshRef>::EMPTY; 7]).unwrap_err();
        assert!(matches!(full, BakedError::Full { needed: 8, capacity: 7, .. }));
        let mut meshes = [<MeshRef>::EMPTY; 9];
        let view = file.model(&mut meshes).unwrap();
        assert_eq!(view.parts(), model.parts());
        let pose = <hitscan::fixed_pose!(_, 6)>::new(view).unwrap();
        let hit = pose.cast_ray(shot).unwrap();
        assert_eq!(
            (hit.t, file.part_names().unwrap().get(hit.part as usize)),
            (14.0, Some("turret01a"))
        );
        assert_eq!(pose.select(&Selection::new().shield()).cast_ray(shot).unwrap().t, 10.0);
    });
    assert_eq!(allocated, 0);
    let copy = <Model>::from_bytes(&buffer).unwrap();
    assert_eq!(
        (copy.part_names(), copy.material_names()),
        (model.part_names(), model.material_names())
    );
    assert_eq!(copy.as_model().invisible_materials(), [1]);
    assert_eq!(answers(&Pose::new(copy).unwrap()), answers(&Pose::new(model).unwrap()));
}

#[test]
fn every_kind_comes_back_from_a_file_and_bakes_to_the_same_bytes() {
    let folder = Folder::new("kinds");
    for shape in baked_samples() {
        let buffer = shape.bake().unwrap();
        let path = folder.write("shape.hsb", &buffer);
        assert_eq!(Buffer::read(&path).unwrap(), buffer);
        assert_eq!(Shape::open(&path).unwrap().bake().unwrap(), buffer);
    }
}

#[test]
fn a_baked_model_loads_as_the_asset_that_it_came_from() {
    for file in [Format::Gltf, Format::Pof].map(samples).concat() {
        let mut source = asset(file);
        let baked = load::parse(&source.to_model().unwrap().bake().unwrap()).unwrap();
        source.format = Format::Baked;
        source.turrets.clear();
        source.meshes.iter_mut().for_each(|mesh| mesh.groups.clear());
        source.parts.iter_mut().zip(0..).for_each(|(part, index)| part.source = index);
        assert_eq!(baked, source);
    }
}

#[test]
fn the_bytes_do_not_depend_on_what_memory_held() {
    let triangles = shapes::soup(40, 2);
    let mut dirty = vec![Line::ZERO; Fast::scratch_for(100).max(200)];
    Line::bytes_mut(&mut dirty).fill(0xa5);
    let mut fixed = <fixed_mesh!(100)>::new();
    fixed.rebuild(&Soup::new(&shapes::soup(100, 3)), &mut dirty.clone()).unwrap();
    fixed.rebuild(&Soup::new(&triangles), &mut dirty.clone()).unwrap();
    let fresh = Mesh::from_soup(&triangles).unwrap().bake().unwrap();
    assert_eq!(fixed.view().bake_into(&mut dirty).unwrap(), &fresh[..]);
    let needed = fixed.view().baked_lines();
    let full = fixed.view().bake_into(&mut dirty[..needed - 1]).unwrap_err();
    assert!(matches!(full, BakedError::Full { needed: said, .. } if said == fresh.len() / 64));
}

#[test]
fn empty_is_valid() {
    let mesh = Buffer::bake(&<MeshRef>::EMPTY).unwrap();
    assert_eq!(<MeshRef>::from_bytes(&mesh).unwrap().triangle_count(), 0);
    let model = <Model>::new(Vec::new(), Vec::new()).unwrap().bake().unwrap();
    assert!(<Model>::from_bytes(&model).unwrap().parts().is_empty());
    let error = <MeshRef>::from_bytes(&model).unwrap_err();
    assert_eq!(error.to_string(), "the file holds a model, but was opened as a mesh");
}

#[test]
fn any_alignment_answers_or_says_how_to_align() {
    let baked = Mesh::from_soup(&shapes::Q).unwrap().bake().unwrap();
    let down = Ray::new([1.0, 2.0, 5.0], [0.0, 0.0, -1.0]);
    for offset in 0..64 {
        let buffer = Buffer::from(&[&vec![0; offset][..], &baked, &[0xff; 7]].concat()[..]);
        let bytes = &buffer[offset..];
        assert_eq!(<Mesh>::from_bytes(bytes).unwrap().cast_ray(down).unwrap().t, 5.0);
        match <MeshRef>::from_bytes(bytes) {
            Ok(view) => assert_eq!((offset, view.cast_ray(down).unwrap().t), (0, 5.0)),
            Err(error) => {
                assert!(
                    matches!(error, BakedError::Misaligned { offset: said, .. } if said == offset)
                );
                assert!(
                    error.to_string().contains("aligned to 64")
                        && error.to_string().contains("include_baked!")
                );
            }
        }
    }
}

/// It takes a memory checker to see a read past either allocation.
#[test]
fn exact_allocations_are_enough() {
    let triangle: Box<[[f32; 3]; 3]> = Box::new(shapes::T);
    let indices: Box<[[u16; 3]]> = Box::new([[0, 1, 2]]);
    let built = Mesh::build(&triangle[..], &indices).unwrap();
    let baked = built.bake().unwrap();
    let down = Ray::new([1.0, 1.0, 5.0], [0.0, 0.0, -1.0]);
    for view in [built.view(), MeshRef::from_bytes(&baked).unwrap()] {
        for isa in hitscan::Isa::available() {
            let mut hits = [None];
            view.query().isa(isa).cast_rays(&[down], &mut hits).unwrap();
            assert_eq!(
                [hits[0], view.query().isa(isa).cast_ray(down)].map(|hit| hit.unwrap().t),
                [5.0; 2]
            );
            assert_eq!(view.query().isa(isa).cast_sphere(down, 1.0).unwrap().t, 4.0);
        }
    }
}
