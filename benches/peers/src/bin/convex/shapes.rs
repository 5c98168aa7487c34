//! The shapes that move, and the meshes that they meet.

use glam::Vec3;
use hitscan::Mesh;
use peers::models::Model;

/// 1, 0.5 and 2% of a model's diagonal.
pub const HALF_SIZE: [f32; 3] = [1.0, 0.5, 2.0];

/// A model, as hitscan and Jolt hold it.
pub struct Ground {
    pub model: Model,
    pub mesh: Mesh,
    /// With the default of 8 triangles a leaf, and with 2.
    pub jolt: [jolt_peer::Mesh; 2],
}

impl Ground {
    pub fn new(model: Model) -> Ground {
        let mesh = Mesh::build(&model.vertices, &model.triangles).expect("the model is sound");
        let jolt = [8, 2].map(|leaf| jolt_peer::Mesh::new(&model.vertices, &model.triangles, leaf));
        Ground { model, mesh, jolt }
    }

    /// How many queries to time. The peers take up to milliseconds for each on a dense mesh.
    pub fn queries(&self) -> usize {
        (250_000_000 / self.model.triangles.len()).clamp(500, 4_000)
    }
}

pub fn box_corners() -> Vec<[f32; 3]> {
    let [x, y, z] = HALF_SIZE;
    let signed = |bit, half: f32| if bit == 0 { -half } else { half };
    (0..8).map(|i| [signed(i & 1, x), signed(i & 2, y), signed(i & 4, z)]).collect()
}

/// Points spread evenly over an ellipsoid, so that each is a corner. They reach as far as the box.
pub fn hull_corners(count: usize) -> Vec<[f32; 3]> {
    let golden_angle = std::f32::consts::PI * (3.0 - 5.0_f32.sqrt());
    let on_sphere = |i: usize| {
        let z = (2 * i + 1) as f32 / count as f32 - 1.0;
        (glam::Vec2::from_angle(i as f32 * golden_angle) * (1.0 - z * z).sqrt()).extend(z)
    };
    let reach = (0..count).map(on_sphere).fold(Vec3::ZERO, |reach, point| reach.max(point.abs()));
    (0..count).map(|i| (on_sphere(i) / reach * Vec3::from(HALF_SIZE)).to_array()).collect()
}

/// Panics if more than one answer in `one_in` differs by over 0.02. Jolt quantises its vertices, and
/// every peer stops iterating at a tolerance, so a graze may come out otherwise.
pub fn check_agreement(who: &str, ours: &[f32], theirs: &[f32], one_in: usize) {
    let differ =
        ours.iter().zip(theirs).filter(|&(a, b)| !(a == b || (a - b).abs() <= 0.02)).count();
    assert!(differ * one_in <= ours.len(), "{who} disagrees on {differ} of {} queries", ours.len());
}
