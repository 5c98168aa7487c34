//! Models, poses and scenes.

mod brute_force;
mod cases;
mod contacts;
mod editing;
mod far;
mod first_hits;
mod living;
mod memory;
mod models;
mod motion;
mod primitives;
mod seams;
mod selections;
mod world;

use hitscan::{Collider, Isa, Mesh, Scene, Transform};
use hitscan_tests::{Triangle, allocations};

#[global_allocator]
static ALLOCATOR: allocations::Counting = allocations::Counting;

fn mesh(triangles: &[Triangle]) -> Mesh {
    Mesh::from_soup(triangles).unwrap()
}

/// A scene of these instances, which are numbered in order.
fn scene_of<T: Collider>(instances: impl IntoIterator<Item = (T, Transform)>) -> Scene<T> {
    let mut scene = Scene::new();
    let mut edit = scene.edit();
    for (item, transform) in instances {
        edit.insert(item, transform).unwrap();
    }
    edit.commit().unwrap();
    scene
}

/// The collider on each backend in turn.
fn on_each_backend(collider: &impl Collider) -> impl Iterator<Item = impl Collider> {
    Isa::available().map(|isa| collider.query().isa(isa))
}

fn at(offset: [f32; 3]) -> Transform {
    Transform::from_translation(offset)
}

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N]) {
    let is_near = |(a, b): (f32, f32)| (a - b).abs() <= 4e-6 * b.abs().max(1.0);
    assert!(found.into_iter().zip(expected).all(is_near), "{found:?} is not {expected:?}");
}
