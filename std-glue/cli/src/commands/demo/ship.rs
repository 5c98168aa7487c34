//! The demo's warship, generated: a hull, a radar, turrets that can be wrecked, and a shield.

use std::f32::consts::{PI, TAU};

use hitscan::scene::Part;
use hitscan::{Mesh, Model};

use crate::error::Result;

/// Each turret's pivot on the hull. The ship points along +z, and +y is up.
const MOUNTS: [[f32; 3]; 8] = [
    [0.0, 2.5, 17.0],
    [0.0, 3.4, 10.0],
    [0.0, 3.9, 3.0],
    [0.0, 3.6, -18.0],
    [-5.0, 2.6, -3.0],
    [5.0, 2.6, -3.0],
    [-5.2, 2.7, -13.0],
    [5.2, 2.7, -13.0],
];

/// The parts of one turret.
pub struct Turret {
    pub base: u32,
    pub guns: u32,
}

pub struct Ship {
    pub model: Model,
    pub turrets: Vec<Turret>,
    pub radar: u32,
    pub shield: u32,
    pub triangles: usize,
}

impl Ship {
    pub fn generate() -> Result<Self> {
        let mut meshes = Vec::new();
        let mut mesh = |triangles: Soup| {
            meshes.push(triangles);
            meshes.len() as u32 - 1
        };
        let mut parts = Vec::new();
        let mut part = |part: Part| {
            parts.push(part);
            parts.len() as u32 - 1
        };

        let hull = part(Part::new().mesh(mesh(hull(48))).coarser(1, mesh(hull(8))));
        let dish = mesh(blob([0.0, 0.6, 0.0], [2.6, 0.7, 0.3], 0.6, 12));
        let radar = part(Part::new().child_of(hull).at([0.0, 9.4, -9.0]).mesh(dish));
        let dome = mesh(blob([0.0, 0.3, 0.0], [1.9, 1.3, 2.2], 0.5, 16));
        let barrel = |x| blob([x, 0.0, 3.0], [0.28, 0.28, 3.0], 0.3, 8);
        let barrels = mesh([barrel(-0.6), barrel(0.6)].concat());
        let stump = mesh(blob([0.0; 3], [1.7, 0.6, 1.7], 1.6, 6));
        let turrets = MOUNTS.map(|pivot| {
            let base = part(Part::new().child_of(hull).at(pivot).mesh(dome));
            let guns = part(Part::new().child_of(base).at([0.0, 0.8, 0.6]).mesh(barrels));
            part(Part::new().child_of(hull).at(pivot).mesh(stump).wreck_of(base));
            Turret { base, guns }
        });
        let bubble = mesh(blob([0.0, 1.5, 0.0], [15.0, 12.5, 35.0], 1.0, 48));
        let shield = part(Part::new().mesh(bubble).shield());

        let used = parts.iter().filter(|part| part.replaces().is_none());
        let triangles = used.filter_map(|part| Some(meshes[part.mesh_at(0)? as usize].len())).sum();
        let meshes = meshes.iter().map(|soup| Mesh::from_soup(soup));
        let model = Model::new(parts, meshes.collect::<std::result::Result<_, _>>()?)?;
        Ok(Self { model, turrets: turrets.into(), radar, shield, triangles })
    }
}

type Soup = Vec<[[f32; 3]; 3]>;

fn hull(steps: u32) -> Soup {
    let mut body = blob([0.0; 3], [7.0, 4.0, 27.0], 0.55, 2 * steps);
    for [x, y, z] in body.as_flattened_mut() {
        let bow = (z.max(0.0) / 27.0).powi(2);
        (*x, *y) = (*x * (1.0 - 0.7 * bow), *y * (1.0 - 0.55 * bow));
    }
    let tower = blob([0.0, 5.0, -9.0], [2.2, 4.5, 3.6], 0.3, steps / 2);
    let bridge = blob([0.0, 7.6, -7.8], [3.8, 0.9, 2.8], 0.3, steps / 2);
    let wings = blob([0.0, -0.8, -17.0], [10.0, 0.6, 4.5], 0.3, steps / 2);
    let engine = |x| blob([x, -0.8, -18.0], [1.9, 1.9, 7.5], 0.6, steps);
    [body, tower, bridge, wings, engine(-9.5), engine(9.5)].concat()
}

/// A closed superellipsoid, `steps` quads round its z axis: an ellipsoid if `roundness` is 1, and
/// ever more a box below that.
fn blob(center: [f32; 3], radii: [f32; 3], roundness: f32, steps: u32) -> Soup {
    let rings = steps / 2;
    let bend = |value: f32| value.abs().powf(roundness).copysign(value);
    let vertex = |ring: u32, step: u32| {
        let (sine, cosine) = (TAU * (step % steps) as f32 / steps as f32).sin_cos();
        let (girth, along) = (PI * ring as f32 / rings as f32).sin_cos();
        let girth = if ring == rings { 0.0 } else { bend(girth) };
        let unit = [girth * bend(cosine), girth * bend(sine), bend(along)];
        [0, 1, 2].map(|axis| center[axis] + radii[axis] * unit[axis])
    };
    let quads = (0..rings).flat_map(|ring| (0..steps).map(move |step| (ring, step)));
    let triangles = quads.flat_map(|(ring, step)| {
        let [a, b] = [vertex(ring, step), vertex(ring + 1, step)];
        let [c, d] = [vertex(ring + 1, step + 1), vertex(ring, step + 1)];
        [[a, b, c], [a, c, d]]
    });
    triangles.filter(|[a, b, c]| b != c && a != c).collect()
}
