//! Rays against meshes, and building meshes, on every backend.

mod building;
mod cases;
mod contract;
mod dispatch;
mod golden;
mod leaks;
mod packets;
mod properties;

use hitscan::mesh::{Builder, Compact, Layout, Soup};
use hitscan::{Collider, Hit, Isa, Mesh, Ray};
use hitscan_tests::allocations::Counting;
use hitscan_tests::{Digest, Triangle};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// A mesh whose every answer is checked to be the same in each layout and on each backend, alone and
/// in a batch.
struct Subject {
    mesh: Mesh,
    compact: Mesh<Compact>,
}

impl Subject {
    fn new(triangles: &[Triangle]) -> Subject {
        Subject {
            mesh: valid(Builder::new(), triangles),
            compact: valid(Builder::new().compact(), triangles),
        }
    }

    fn cast(&self, origin: [f32; 3], direction: [f32; 3]) -> Option<Hit> {
        self.cast_ray(Ray::new(origin, direction))
    }

    fn t(&self, origin: [f32; 3], direction: [f32; 3]) -> Option<f32> {
        self.cast(origin, direction).map(|hit| hit.t)
    }

    fn cast_ray(&self, ray: Ray) -> Option<Hit> {
        self.cast_all(&[ray])[0]
    }

    fn cast_all(&self, rays: &[Ray]) -> Vec<Option<Hit>> {
        let expected: Vec<_> = rays.iter().map(|&ray| self.mesh.cast_ray(ray)).collect();
        agrees(&self.mesh, rays, &expected);
        agrees(&self.compact, rays, &expected);
        expected
    }

    /// The crossings that fit in `room`, and whether there were more.
    fn crossings(&self, ray: Ray, room: usize) -> (Vec<Hit>, bool) {
        let both = |isa| {
            [
                crossings(&self.mesh.query().isa(isa), ray, room),
                crossings(&self.compact.query().isa(isa), ray, room),
            ]
        };
        let answers: Vec<_> = Isa::available().flat_map(both).collect();
        assert!(answers.iter().all(|answer| *answer == answers[0]), "{ray:?}: {answers:?}");
        answers[0].clone()
    }
}

fn valid<L: Layout>(builder: Builder<L>, triangles: &[Triangle]) -> Mesh<L> {
    let mesh = Mesh::build_with(builder, &Soup::new(triangles)).unwrap();
    assert!(mesh.view().validate().unwrap() <= 64);
    mesh
}

fn crossings(collider: &impl Collider, ray: Ray, room: usize) -> (Vec<Hit>, bool) {
    let mut hits = vec![Hit::default(); room];
    let written = collider.crossings(ray, &mut hits);
    hits.truncate(written.count);
    (hits, written.more)
}

/// Checks closest and any hit, single and batched, on each backend.
fn agrees(collider: &impl Collider, rays: &[Ray], expected: &[Option<Hit>]) {
    for isa in Isa::available() {
        let query = collider.query().isa(isa);
        // Stale results must be overwritten.
        let (mut hits, mut blocked) =
            (vec![Some(Hit::default()); rays.len()], vec![true; rays.len()]);
        query.cast_rays(rays, &mut hits).unwrap();
        query.blocks_rays(rays, &mut blocked).unwrap();
        for (i, (&ray, expected)) in rays.iter().zip(expected).enumerate() {
            for hit in [query.cast_ray(ray), hits[i]] {
                let same = Digest::of(hit.as_ref()) == Digest::of(expected.as_ref());
                assert!(same, "{isa}: {ray:?} gave {hit:?}, not {expected:?}");
            }
            assert_eq!([query.blocks(ray), blocked[i]], [expected.is_some(); 2], "{isa}: {ray:?}");
        }
    }
}

/// Every triangle tested alone, with no tree around it that could cull it: its own mesh has two
/// far-off points as well, so that the only box holds any ray of these tests.
struct OneByOne(Vec<Mesh>);

impl OneByOne {
    fn new(triangles: &[Triangle]) -> OneByOne {
        let corners = [[[-1e9; 3]; 3], [[1e9; 3]; 3]];
        let alone = |&triangle| Mesh::from_soup(&[triangle, corners[0], corners[1]]).unwrap();
        OneByOne(triangles.iter().map(alone).collect())
    }

    /// Every hit, in the order of the tie rule.
    fn hits(&self, ray: Ray) -> Vec<Hit> {
        let mut hits = Vec::new();
        for (primitive, mesh) in (0..).zip(&self.0) {
            mesh.for_each_hit(ray, |hit| {
                if hit.primitive == 0 {
                    hits.push(*hit);
                    hits.last_mut().unwrap().primitive = primitive;
                }
            });
        }
        hits.sort_by(|a, b| a.t.total_cmp(&b.t));
        hits
    }
}
