//! Every query gives the bits that it gives in the fast layout.

use crate::{COMPACT, built, rays_at};
use hitscan::mesh::{Attributes, Builder, Layout};
use hitscan::slide::Character;
use hitscan::{Capsule, Collider, Hit, Isa, MeshRef, OrientedBox, Ray, Sphere, Sweep};
use hitscan_tests::{Digest, Rng, Triangle, allocations, data, shapes, wide, workloads};

/// A digest of each kind of query along one ray, by name.
fn answers<L: Layout>(
    mesh: MeshRef<'_, L>,
    isa: Isa,
    ray: Ray,
    size: f32,
) -> [(&'static str, Digest); 16] {
    let (plain, masked) = (mesh.query().isa(isa), mesh.query().isa(isa).mask(2).cull_back_faces());
    let one = |hit: Option<Hit>| Digest::of(hit.as_ref());
    let flag = |flag: bool| Digest(flag.into());
    let many = |query: &dyn Fn(&mut [Hit]) -> hitscan::Written| {
        let mut hits = [Hit::default(); 24];
        let written = query(&mut hits);
        let mut digest = flag(written.more);
        hits[..written.count].iter().for_each(|hit| digest.hit(Some(hit)));
        digest
    };
    let first = plain.cast_ray(ray);
    let near = first.map_or(ray.origin(), |hit| ray.at(0.99 * hit.t));
    let bounce = Ray::new(first.map_or(near, |hit| hit.point), [0.3, -0.5, 0.8]).leaving_surface();
    let half_axis = [size, -size, 0.5 * size];
    let (mut batch, mut blocked) = ([None; 2], [false; 2]);
    plain.cast_rays(&[bounce, ray], &mut batch).unwrap();
    plain.blocks_rays(&[bounce, ray], &mut blocked).unwrap();
    let moved = plain.move_and_slide(&Character::sphere(size), near, half_axis, &mut []).unwrap();
    let mut position = one(moved.ground);
    position.floats(&moved.position);
    [
        ("closest", one(first)),
        ("filtered", one(masked.cast_ray(ray))),
        ("any", flag(plain.blocks(ray))),
        ("batched", one(batch[1])),
        ("batched bounce", one(batch[0])),
        ("batched any", flag(blocked[0])),
        ("crossings", many(&|hits| plain.crossings(ray, hits))),
        ("sphere", one(masked.cast_sphere(ray, size))),
        ("capsule", one(plain.cast_capsule(ray, half_axis, size))),
        ("sweep hits", many(&|hits| plain.sweep_hits(Sweep::sphere(bounce, size), hits))),
        ("sphere overlap", many(&|hits| plain.overlap_hits(Sphere::new(near, size), hits))),
        ("capsule overlap", one(plain.deepest_overlap(Capsule::new(near, ray.origin(), size)))),
        ("box overlap", many(&|hits| plain.overlap_hits(OrientedBox::new(near, [size; 3]), hits))),
        ("closest point", one(plain.closest_point(ray.origin(), f32::INFINITY))),
        ("inside", flag(plain.contains_point(ray.origin()))),
        ("slide", position),
    ]
}

fn same_bits(triangles: &[Triangle], rays: usize) {
    let mut rng = Rng::new(5);
    let masks = Vec::from_iter(triangles.iter().map(|_| 1 + rng.below(3) as u32));
    let attributes = Attributes::new().with_masks(&masks);
    let fast = built(Builder::new(), triangles);
    let fast = fast.view().with_attributes(attributes).unwrap();
    let compact = [COMPACT, COMPACT.morton()].map(|builder| built(builder, triangles));
    let diagonal = wide(fast.bounds().size()).length() as f32;
    for (index, ray) in rays_at(triangles, rays).into_iter().enumerate() {
        let size = diagonal * rng.range(0.002, 0.04);
        let expected = answers(fast, Isa::detect(), ray, size);
        let mesh = compact[index % 2].view().with_attributes(attributes).unwrap();
        for isa in Isa::available() {
            for (got, expected) in answers(mesh, isa, ray, size).into_iter().zip(expected) {
                assert_eq!(got, expected, "{isa}: {ray:?}, size {size}");
            }
        }
    }
}

#[test]
fn every_query_has_the_bits_of_the_fast_layout() {
    for triangles in [shapes::blob(3, 1), shapes::soup(500, 2), shapes::grid(12), shapes::cube()] {
        same_bits(&triangles, 60);
    }
}

/// A gather fills its spare lanes from the next leaf, or from the zeros after the last.
#[test]
fn leaves_of_every_length_hide_their_spare_lanes() {
    (1..=34).for_each(|count| same_bits(&shapes::blob(1, 3)[..count], 4));
}

#[test]
#[ignore = "needs HITSCAN_DATA"]
fn real_meshes_have_the_bits_of_the_fast_layout() {
    for file in ["koala.obj", "stanford-bunny.obj", "fandisk.obj", "zdm2.glb"] {
        same_bits(&data::triangles(&format!("meshes/{file}")), 50);
    }
}

#[test]
fn nothing_leaks_from_a_closed_mesh() {
    let triangles = shapes::blob(4, 7);
    let (mesh, rays) = (built(COMPACT, &triangles), workloads::leak_rays(&triangles, [0.01; 3]));
    for isa in Isa::available() {
        let mut blocked = vec![false; rays.len()];
        mesh.query().isa(isa).blocks_rays(&rays, &mut blocked).unwrap();
        assert!(blocked.iter().all(|&blocked| blocked), "{isa}");
    }
}

#[test]
fn the_visitor_sees_each_triangle_once() {
    let triangles = shapes::blob(2, 1);
    let mesh = built(COMPACT, &triangles);
    for isa in Isa::available() {
        let mut seen = vec![0; triangles.len()];
        mesh.query().isa(isa).visit(Ray::new([0.0; 3], [0.0; 3]), 2.0, |triangle| {
            assert_eq!(triangle.corners, triangles[triangle.primitive as usize]);
            seen[triangle.primitive as usize] += 1;
        });
        assert!(seen.iter().all(|&times| times == 1), "{isa}");
    }
}

#[test]
fn queries_allocate_nothing() {
    let triangles = shapes::blob(2, 1);
    let (mesh, rays) = (built(COMPACT, &triangles), rays_at(&triangles, 5));
    let ask = |&ray: &Ray| _ = answers(mesh.view(), Isa::detect(), ray, 0.1);
    assert_eq!(allocations::during(|| rays.iter().for_each(ask)), 0);
}
