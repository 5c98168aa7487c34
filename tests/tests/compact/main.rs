//! The compact layout. Other tests hold the fast layout to the oracle, and these hold this one to it.

mod baked;
mod building;
mod placed;
mod queries;
mod refit;

use hitscan::mesh::{Builder, Compact, Layout, Soup};
use hitscan::{Collider, Isa, Mesh, MeshRef, Ray};
use hitscan_tests::allocations::Counting;
use hitscan_tests::{Digest, Rng, Triangle, workloads};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const COMPACT: Builder<Compact> = Builder::new().compact();

fn built<L: Layout>(builder: Builder<L>, triangles: &[Triangle]) -> Mesh<L> {
    let mesh = Mesh::build_with(builder, &Soup::new(triangles)).unwrap();
    assert!(mesh.view().validate().unwrap() <= 64);
    mesh
}

/// Rays from outside and inside, and at some of the corners, where triangles tie.
fn rays_at(triangles: &[Triangle], count: usize) -> Vec<Ray> {
    let (bounds, mut rng) = (hitscan_tests::shapes::bounds(triangles), Rng::new(3));
    let mut rays = workloads::outside_rays(bounds, count, 1);
    for i in 0..count {
        let corner = triangles[rng.below(triangles.len())][i % 3];
        rays.push(Ray::between(rays[i].origin(), corner).up_to(2.0));
    }
    rays.extend(workloads::inside_rays(bounds, count, 2));
    rays
}

/// Checks that a mesh holds exactly these triangles, and that rays meet them as in the fast layout.
fn holds(mesh: MeshRef<'_, Compact>, triangles: &[Triangle]) {
    assert!(mesh.validate().unwrap() <= 64);
    let mut held = Vec::from_iter(mesh.triangles().map(|each| (each.primitive, each.corners)));
    held.sort_by_key(|&(primitive, _)| primitive);
    assert!(held.into_iter().eq((0..).zip(triangles.iter().copied())));

    let fast = built(Builder::new().morton(), triangles);
    assert_eq!(mesh.bounds(), fast.bounds());
    for ray in rays_at(triangles, triangles.len().clamp(20, 1000)) {
        let expected = Digest::of(fast.cast_ray(ray).as_ref());
        for isa in Isa::available() {
            let hit = mesh.query().isa(isa).cast_ray(ray);
            assert_eq!(Digest::of(hit.as_ref()), expected, "{isa}: {ray:?} gave {hit:?}");
        }
    }
}
