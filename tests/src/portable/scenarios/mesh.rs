//! Queries of a generated mesh.

use super::super::{Digest, Rng};
use hitscan_core::mesh::{BuildError, Builder, Layout, StoredMesh, TriangleSource};
use hitscan_core::{Collider, Hit, Isa, Line, Ray};

const SIDE: usize = 12;

/// Rough ground over [0, 12]², with 100 loose triangles above it. It takes no memory.
#[derive(Debug)]
pub struct Ground;

impl TriangleSource for Ground {
    fn triangle_count(&self) -> usize {
        2 * SIDE * SIDE + 100
    }

    fn corners(&self, triangle: usize) -> Result<[[f32; 3]; 3], BuildError> {
        let (x, y) = (triangle / 2 % SIDE, triangle / 2 / SIDE);
        let post = |x: usize, y: usize| {
            [x as f32, y as f32, Rng::new((x * 99 + y) as u64).range(0.0, 0.6)]
        };
        let mut rng = Rng::new(triangle as u64);
        let [dx, dy, dz] = rng.point(6.0);
        Ok(match triangle % 2 {
            _ if y >= SIDE => [(); 3]
                .map(|()| rng.point(1.0))
                .map(|[x, y, z]| [x + dx + 6.0, y + dy + 6.0, z + dz / 4.0 + 3.0]),
            0 => [post(x, y), post(x + 1, y), post(x + 1, y + 1)],
            _ => [post(x, y), post(x + 1, y + 1), post(x, y + 1)],
        })
    }
}

/// Builds the ground at the start of `memory`, and returns the rest too.
pub fn ground<L: Layout>(
    builder: Builder<L>,
    memory: &mut [Line],
) -> (StoredMesh<&mut [Line], L>, &mut [Line]) {
    let (storage, scratch) = memory.split_at_mut(1024);
    (builder.build(&Ground, storage, scratch).expect("there is room"), scratch)
}

/// Rays from above the ground: at random, at its vertices, and straight down through its edges.
pub fn ray(rng: &mut Rng) -> Ray {
    let [x, y, z] = rng.point(6.0);
    let origin = [x + 6.0, y + 6.0, z + 8.0];
    let [vertex, ..] =
        Ground.corners(rng.below(Ground.triangle_count())).expect("it has no indices");
    match rng.below(4) {
        0 => Ray::new(origin, rng.direction()),
        1 => Ray::new([vertex[0], origin[1], 9.0], [0.0, 0.0, -1.0]),
        _ => Ray::between(origin, vertex).up_to(2.0),
    }
}

/// What [`digest_rays`] gives on the ground, however that was built.
pub const RAYS: u64 = 0x43bc_f96f_8e70_bfcc;

/// Digests every kind of ray query.
pub fn digest_rays(collider: &impl Collider) -> Digest {
    let (mut rng, mut digest) = (Rng::new(1), Digest::default());
    for _ in 0..20 {
        let (rays, mut batch) = ([(); 20].map(|()| ray(&mut rng)), [None; 20]);
        collider.query().cull_back_faces().cast_rays(&rays, &mut batch).expect("there is room");
        for (ray, culled) in rays.into_iter().zip(batch) {
            let hit = collider.cast_ray(ray);
            let bounce = hit.and_then(|hit| {
                collider.cast_ray(Ray::new(hit.point, rng.direction()).leaving_surface())
            });
            [hit, culled, bounce].iter().for_each(|hit| digest.hit(hit.as_ref()));
            let mut hits = [Hit::default(); 3];
            let written = collider.crossings(ray, &mut hits);
            hits[..written.count].iter().for_each(|hit| digest.hit(Some(hit)));
            digest.word(u32::from(written.more) + 2 * u32::from(collider.blocks(ray.up_to(0.9))));
        }
    }
    digest
}

pub(super) fn rays(isa: Isa, memory: &mut [Line]) -> Digest {
    digest_rays(&ground(Builder::new(), memory).0.query().isa(isa))
}

pub(super) fn compact_rays(isa: Isa, memory: &mut [Line]) -> Digest {
    digest_rays(&ground(Builder::new().compact(), memory).0.query().isa(isa))
}
