//! The POF ships of the benchmarks, posed, and taken apart for the peers.

use crate::models::Model;
use hitscan::load::{self, Asset};
use hitscan::{Pose, Transform};
use hitscan_tests::{Rng, data, wide};

/// The files in `pof/`.
pub const NAMES: [&str; 5] =
    ["asura", "cruiser_escort_01", "frigate_gunship02", "p_plasmacola_a", "p_sunboms-blue"];

/// The ship of that name, scaled to this `diagonal`.
pub fn load(name: &str, diagonal: f32) -> Asset {
    let mut asset = load::open(data::path(&format!("pof/{name}.pof"))).expect("the ship is sound");
    let scale = (f64::from(diagonal) / wide(asset.flatten().bounds().size()).length()) as f32;
    let vertices = asset.meshes.iter_mut().flat_map(|mesh| &mut mesh.vertices);
    vertices.flatten().for_each(|coordinate| *coordinate *= scale);
    for part in &mut asset.parts {
        part.transform =
            Transform::from_translation(part.transform.translation().map(|x| x * scale));
    }
    asset
}

/// Every part but the root, turned by up to 45° either way.
pub fn posed(asset: &Asset) -> Pose {
    let mut pose = Pose::new(asset.to_model().expect("it is in range")).expect("it is sound");
    let (mut edit, mut rng) = (pose.edit(), Rng::new(1));
    for part in 1..asset.parts.len() as u32 {
        let angle = std::f32::consts::FRAC_PI_4 * rng.range(-1.0, 1.0);
        edit.set_rotation(part, Transform::from_axis_angle(rng.direction(), angle))
            .expect("it exists");
    }
    edit.commit().expect("the pose is sound");
    pose
}

/// Each part of the hull or the `shield` that collides, and its visible triangles.
pub fn pieces(asset: &Asset, pose: &Pose, shield: bool) -> Vec<(u32, Model)> {
    let piece = |(index, part): (u32, &hitscan::scene::Part)| {
        let mesh = &asset.meshes[part.mesh_at(0)? as usize];
        let is_hidden = |&material: &u32| asset.materials[material as usize].invisible;
        let collides = |&(triangle, _): &(usize, _)| {
            part.collides_invisible() || !mesh.materials.get(triangle).is_some_and(is_hidden)
        };
        let soup: Vec<_> = mesh.soup().enumerate().filter(collides).map(|(_, t)| t).collect();
        let is_met = pose.collides(index) && part.is_shield() == shield && !soup.is_empty();
        is_met.then(|| (index, Model::new("part", soup)))
    };
    (0..).zip(pose.model().parts()).filter_map(piece).collect()
}

/// The `pieces` of a pose as one mesh.
pub fn flattened(pose: &Pose, pieces: &[(u32, Model)]) -> Model {
    let placed = pieces.iter().flat_map(|(part, piece)| {
        let place = pose.part_to_model(*part).expect("it exists");
        piece.soup.iter().map(move |corners| corners.map(|corner| place.point(corner)))
    });
    Model::new("ship", placed.collect())
}
