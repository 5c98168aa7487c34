//! Rays and spheres at a scene that holds a baked model in a pose, with each query measured.

#![no_std]
#![no_main]

use core::hint::black_box;
use firmware::{fail, measure};
use hitscan_core::baked::File;
use hitscan_core::mesh::Compact;
use hitscan_core::scene::{
    InstanceSlot, PartSlot, Slices, Slot, StoredPose, StoredScene, tree_lines_for,
};
use hitscan_core::{Collider, Line, MeshRef, Ray, Transform, include_baked};
use semihosting::process::exit;

/// Ground over [0, 12]², with a tower on it that carries a turret.
static OUTPOST: &[u8] = include_baked!("../../../fixtures/v1/outpost-compact.hsb");

const ROOM: usize = 32768;

#[cortex_m_rt::entry]
fn main() -> ! {
    if run().is_some() { exit(0) } else { fail("a step was refused, or a cast missed the ground") }
}

fn run() -> Option<()> {
    let mut meshes = [MeshRef::<Compact>::EMPTY; 2];
    let model = File::open(black_box(OUTPOST)).and_then(|file| file.model(&mut meshes)).ok()?;
    let (mut parts, mut part_tree) = ([PartSlot::EMPTY; 3], [Line::ZERO; tree_lines_for(3)]);
    let mut pose = StoredPose::new_in(model, Slices::new(&mut parts, &mut part_tree)).ok()?;
    let mut edit = pose.edit();
    edit.set_rotation(2, Transform::from_axis_angle([0.0, 0.0, 1.0], black_box(0.6))).ok()?;
    edit.commit().ok()?;

    let (mut instances, mut tree) = ([InstanceSlot::EMPTY; 1], [Line::ZERO; tree_lines_for(1)]);
    let mut scene = StoredScene::new_in(Slices::new(&mut instances, &mut tree));
    scene.edit().insert(pose, black_box(Transform::from_translation([20.0, 0.0, 0.0]))).ok()?;

    for step in 0..100u8 {
        let target = [21.5 + f32::from(step % 10), 1.5 + f32::from(step / 10), -1.0];
        let (path, mut hits) = (black_box(Ray::between([26.0, 6.0, 12.0], target)), [None; 2]);
        measure("ray", ROOM, &mut || hits[0] = scene.cast_ray(path));
        measure("sphere", ROOM, &mut || hits[1] = scene.cast_sphere(path, black_box(0.25)));
        (hits[1]?.t < hits[0]?.t).then_some(())?;
    }
    Some(())
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    fail("panicked")
}
